//! The types of a layout, as generated code has them.

use miaonet_schema::layout::*;
use serde_json::{Value as Json, json};

/// A field that generated code keeps.
pub struct Member {
    /// Its position among all the fields in Rust.
    pub index: usize,
    pub name: Option<&'static str>,
    pub ty: ValueType,
}

/// The members of a struct or of an enum's variant, in order of declaration.
pub fn members(of: &Definition, variant: usize) -> Vec<Member> {
    let variant = of.variants.get(variant);
    let id = match variant.and_then(|variant| variant.keeps_id) {
        Some(KeptId::Field(name, int)) => Some(Member { index: 0, name, ty: ValueType::Int(int) }),
        _ => None,
    };
    let fields = fields(variant.map_or(&of.steps, |variant| &variant.steps));
    let fields = fields.map(|field| Member {
        index: field.index,
        name: field.name,
        ty: type_of(&field.shape),
    });
    id.into_iter()
        .chain(fields)
        .filter(|member| member.ty != ValueType::Tuple(Vec::new()))
        .collect()
}

fn fields(steps: &[Step]) -> impl Iterator<Item = &Field> {
    steps.iter().filter_map(|step| if let Step::Field(field) = step { Some(field) } else { None })
}

pub const BYTE: ValueType = ValueType::Int(IntType { bits: 8, signed: false });

/// Like [`Shape::value_type`], but a `CString` is bytes and a `NonZero` its integer.
fn type_of(shape: &Shape) -> ValueType {
    match shape.core() {
        Shape::Text { encoding: Encoding::Opaque, .. } => ValueType::List(BYTE.into()),
        Shape::List { kind: Collection::Sequence, item, .. } => {
            ValueType::List(type_of(item).into())
        }
        Shape::List { kind: Collection::Set, item, .. } => ValueType::Set(type_of(item).into()),
        Shape::List { kind: Collection::Map, item, .. } => {
            let [key, value] = [0, 1].map(|half| type_of(&item.children()[half]).into());
            ValueType::Map(key, value)
        }
        Shape::Array(len, item) => ValueType::Array(*len, type_of(item).into()),
        Shape::Tuple(members) => ValueType::Tuple(members.iter().map(type_of).collect()),
        Shape::NonZero(number) => ValueType::Int(number.ty),
        Shape::Option(_, inner) => ValueType::Option(type_of(inner).into()),
        other => other.value_type(),
    }
}

/// Whether any shape in any of the types is one that is wanted.
pub fn has_shape(table: &Table, is_wanted: fn(&Shape) -> bool) -> bool {
    fn holds(shape: &Shape, is_wanted: fn(&Shape) -> bool) -> bool {
        is_wanted(shape) || shape.children().iter().any(|child| holds(child, is_wanted))
    }

    let in_variants = table.types.iter().flat_map(|of| &of.variants).map(|variant| &variant.steps);
    let bodies = table.types.iter().map(|of| &of.steps).chain(in_variants);
    bodies.flat_map(|steps| fields(steps)).any(|field| holds(&field.shape, is_wanted))
}

/// What a driver needs if its language has no types at run time.
pub fn describe(table: &Table, root_names: &[String]) -> Json {
    let roots = root_names.iter().cloned().zip(table.roots.iter().map(|root| json!(root.0)));
    let types: Vec<_> = table.types.iter().map(describe_type).collect();
    json!({ "roots": Json::from_iter(roots), "types": types })
}

fn describe_type(of: &Definition) -> Json {
    let describe_variant = |(index, variant): (usize, &Variant)| {
        let id = variant.ids.filter(|ids| ids.first == ids.last).map(|ids| ids.first.to_string());
        json!({ "name": variant.name, "id": id, "members": describe_members(of, index) })
    };
    let variants: Vec<_> = of.variants.iter().enumerate().map(describe_variant).collect();
    let is_bare = |variant: &Json| !variant["id"].is_null() && variant["members"] == json!([]);
    let (kind, members) = match (variants.is_empty(), of.flags.is_empty()) {
        (true, true) => ("record", describe_members(of, 0)),
        (true, false) => ("flags", describe_members(of, 0)),
        _ => (if variants.iter().all(is_bare) { "enum" } else { "union" }, Vec::new()),
    };
    json!({ "name": of.name, "context": of.context, "kind": kind, "members": members, "variants": variants })
}

fn describe_members(of: &Definition, variant: usize) -> Vec<Json> {
    let members = members(of, variant);
    let describe = |(position, member): (usize, &Member)| {
        let name = match (member.name, members.len()) {
            (Some(name), _) => name.into(),
            (None, 1) => "value".into(),
            (None, _) => format!("item{}", position + 1),
        };
        json!({ "name": name, "type": member.ty })
    };
    members.iter().enumerate().map(describe).collect()
}
