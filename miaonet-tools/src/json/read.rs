//! From JSON to a value of a given type.

use std::borrow::Cow;
use std::fmt;

use miaonet_schema::json::Tagging;
use miaonet_schema::layout::IntType;
use miaonet_schema::reflect::{Declaration, Member, Type, Value, Variant, deeper};

use super::document::Node;
use super::form::{self, Body};
use super::{Error, scalar};

const A_MESSAGE: &str = r#"an object, as in {"packet": …, "value": …}"#;

pub(super) fn packet_name<'t>(message: Node<'_, 't>) -> Result<Cow<'t, str>, Error> {
    required(message, "packet")?.text("the name of a packet")
}

/// Keys that mean nothing here are ignored, so that a line may say more of its message.
pub(super) fn message(ty: Type, node: Node<'_, '_>) -> Result<Value, Error> {
    match ty {
        Type::Derived(root) if root.is_registry => tagged(root, node, true),
        _ => value(ty, required(node, "value")?),
    }
}

fn required<'d, 't>(message: Node<'d, 't>, name: &str) -> Result<Node<'d, 't>, Error> {
    let ([value], _) = picked(message, [name], A_MESSAGE)?;
    value.ok_or_else(|| missing(message, name))
}

/// The values of some keys of an object, and the first other key.
#[inline]
fn picked<'d, 't, const N: usize>(
    object: Node<'d, 't>,
    names: [&str; N],
    expected: impl fmt::Display,
) -> Result<([Option<Node<'d, 't>>; N], Option<Node<'d, 't>>), Error> {
    let (mut values, mut stray) = ([None; N], None);
    for (key, value) in object.members(expected)? {
        let name = key.text("a key")?;
        match names.iter().position(|known| *known == name) {
            Some(index) if values[index].is_some() => return Err(repeated(key)),
            Some(index) => values[index] = Some(value),
            None => stray = stray.or(Some(key)),
        }
    }
    Ok((values, stray))
}

pub(super) fn value(ty: Type, node: Node<'_, '_>) -> Result<Value, Error> {
    match ty {
        Type::Bool => scalar::boolean(node),
        Type::Int(int) => scalar::integer(node, int, true),
        Type::NonZero(int) => scalar::integer(node, int, false),
        Type::F32 => scalar::float(node, 32),
        Type::F64 => scalar::float(node, 64),
        Type::Char => scalar::parsed(node, "one character").map(Value::Char),
        Type::Text => Ok(Value::Text(node.text("a string")?.into())),
        Type::Bytes(len) => scalar::bytes(node, len).map(Value::Bytes),
        Type::CString => match scalar::bytes(node, None)? {
            bytes if bytes.contains(&0) => Err(node.wrong_value("the hex of bytes other than 0")),
            bytes => Ok(Value::Bytes(bytes)),
        },
        Type::Address(kind) => scalar::address(node, kind),
        Type::Option(_) if node.is_null() => Ok(Value::Option(None)),
        Type::Option(inner) => some(inner(), node),
        Type::List(item, len) => list(node, len, |node| value(item(), node)).map(Value::List),
        Type::Set(item) => list(node, None, |node| value(item(), node)).map(Value::Set),
        Type::Map(key, item) => list(node, None, |it| entry(key(), item(), it)).map(Value::Map),
        Type::Tuple(members) => tuple(members, node),
        Type::Derived(declaration) => deeper(|| record(declaration, node)),
        Type::Foreign(foreign) => Err(node.fault(foreign)),
    }
}

fn some(inner: Type, node: Node<'_, '_>) -> Result<Value, Error> {
    let node =
        if form::is_nullable(inner) { exactly(node, 1)?.next().unwrap_or(node) } else { node };
    Ok(Value::Option(Some(Box::new(value(inner, node)?))))
}

/// The items of an array that must have `len`.
fn exactly<'d, 't>(
    node: Node<'d, 't>,
    len: usize,
) -> Result<impl Iterator<Item = Node<'d, 't>>, Error> {
    let items = node.items(fmt::from_fn(move |f| write!(f, "an array of {len}")))?;
    match items.clone().count() {
        found if found == len => Ok(items),
        found => {
            Err(node.fault(format_args!("invalid length {found}, expected an array of {len}")))
        }
    }
}

fn list<T>(
    node: Node<'_, '_>,
    len: Option<usize>,
    read: impl Fn(Node<'_, '_>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    len.map(|len| exactly(node, len)).transpose()?;
    let items = node.items("an array")?.enumerate();
    items.map(|(index, item)| read(item).map_err(|error| error.at(index))).collect()
}

fn entry(key: Type, item: Type, node: Node<'_, '_>) -> Result<(Value, Value), Error> {
    let mut pair = exactly(node, 2)?;
    let mut next = |ty, name| value(ty, pair.next().unwrap_or(node)).map_err(|it| it.within(name));
    Ok((next(key, "key")?, next(item, "value")?))
}

fn tuple(members: &[fn() -> Type], node: Node<'_, '_>) -> Result<Value, Error> {
    let members = exactly(node, members.len())?.zip(members).enumerate();
    let values = members
        .map(|(index, (node, ty))| value(ty(), node).map_err(|it| it.within(&index.to_string())));
    values.collect::<Result<_, _>>().map(Value::Tuple)
}

fn record(declaration: &'static Declaration, node: Node<'_, '_>) -> Result<Value, Error> {
    if declaration.is_just_an_id {
        let (index, id) = choose(declaration, node)?;
        return match (declaration.variant(index).fields, id) {
            ([], _) => Ok(Value::Record(index, Vec::new())),
            ([id, ..], Some(_)) => Ok(Value::Record(
                index,
                id.ty.map(|ty| value(ty(), node)).into_iter().collect::<Result<_, _>>()?,
            )),
            (_, None) => Err(node.wrong_value("an ID, since this variant has several")),
        };
    }
    if declaration.is_enum() {
        return tagged(declaration, node, false);
    }
    let variant = &declaration.variant(0);
    let is_lone = matches!(Body::of(declaration, variant), Body::Lone(_));
    if is_lone && form::unwrapped(Type::Derived(declaration)).is_none() {
        return Err(node.fault("this type holds only itself, and so has no values"));
    }
    body(declaration, variant, node).map(|fields| Value::Record(0, fields))
}

/// The position of the variant that a name or an ID stands for, and that ID.
fn choose(declaration: &Declaration, tag: Node<'_, '_>) -> Result<(usize, Option<i128>), Error> {
    if tag.is_number() {
        let id = number(tag)?;
        let unknown =
            || tag.fault(format_args!("`{}` has no variant with the ID {id}", declaration.name));
        return Ok((declaration.variant_for(id).ok_or_else(unknown)?, Some(id)));
    }
    let name = tag.text("the name or the ID of a variant")?;
    let is_snake =
        declaration.style.tagging == Some(Tagging::SnakeCase) && !declaration.is_registry;
    let is_it = |variant: Variant| match is_snake {
        true => form::snake_case(variant.name).eq(name.bytes()),
        false => variant.name == name,
    };
    let index = declaration.variants().position(is_it).ok_or_else(|| {
        let spelled = |variant: Variant| match is_snake {
            true => String::from_utf8_lossy(&Vec::from_iter(form::snake_case(variant.name))).into(),
            false => variant.name.to_owned(),
        };
        unknown("variant", tag, declaration.variants().map(spelled))
    })?;
    Ok((index, None))
}

fn number(node: Node<'_, '_>) -> Result<i128, Error> {
    match scalar::integer(node, IntType { bits: 128, signed: true }, true) {
        Ok(Value::Int(number)) => Ok(number),
        _ => Err(node.wrong_value("an ID")),
    }
}

/// Reads an enum with data. If it `is_message`, it may have other keys.
fn tagged(declaration: &Declaration, node: Node<'_, '_>, is_message: bool) -> Result<Value, Error> {
    let key = form::tag_key(declaration);
    let expected = fmt::from_fn(|f| write!(f, r#"an object, as in {{"{key}": …, "value": …}}"#));
    let own: &[_] = if declaration.is_registry { &[key, "id"] } else { &[key] };
    // Only a registry has an `id`. For the others `key` stands twice, and the second is never picked.
    let ([tag, id, content], stray) = picked(node, [key, own[own.len() - 1], "value"], expected)?;
    let (index, claimed) = choose(declaration, tag.ok_or_else(|| missing(node, key))?)?;
    let claimed = id.filter(|id| !id.is_null()).map(number).transpose()?.or(claimed);
    let variant = &declaration.variant(index);
    let fields = match (content, stray.filter(|_| !is_message)) {
        _ if form::is_inline(declaration, variant) => members(declaration, variant, node, own)?,
        (_, Some(stray)) => return Err(unknown("field", stray, own.iter().chain(&["value"]))),
        (Some(content), _) => body(declaration, variant, content)?,
        (None, _) if form::shown(variant).next().is_none() => blanks(variant),
        (None, _) => return Err(missing(node, "value").within(variant.name)),
    };
    let id = match (fields.first(), variant.ids) {
        (Some(&Value::Int(id)), _) if variant.holds_id => Some(id),
        (_, ids) => ids.map(|ids| claimed.filter(|id| ids.contains(*id)).unwrap_or(ids.first)),
    };
    match id.zip(claimed) {
        Some((id, claimed)) if id != claimed => {
            Err(Error::new(format_args!("the ID of {} is {id}, not {claimed}", variant.name), None))
        }
        _ => Ok(Value::Record(index, fields)),
    }
}

/// The fields, with the values of those that JSON leaves out.
fn blanks(variant: &Variant) -> Vec<Value> {
    let fields = variant.fields.iter();
    fields.map(|field| field.ty.map_or(Value::Absent, |_| Value::Tuple(Vec::new()))).collect()
}

fn field(variant: &Variant, index: usize, ty: Type, node: Node<'_, '_>) -> Result<Value, Error> {
    value(ty, node).map_err(|error| error.within(variant.label(index)).within(variant.name))
}

fn body(
    declaration: &Declaration,
    variant: &Variant,
    node: Node<'_, '_>,
) -> Result<Vec<Value>, Error> {
    let mut items = match Body::of(declaration, variant) {
        Body::Object => return members(declaration, variant, node, &[]),
        Body::Lone(_) => None,
        Body::Array => Some(
            exactly(node, form::shown(variant).count()).map_err(|it| it.within(variant.name))?,
        ),
    };
    let mut fields = blanks(variant);
    for (index, _, ty) in form::shown(variant) {
        let node = items.as_mut().and_then(Iterator::next).unwrap_or(node);
        fields[index] = field(variant, index, ty, node)?;
    }
    Ok(fields)
}

/// Reads the fields in an object, which may also have the keys of a `tag`.
fn members(
    declaration: &Declaration,
    variant: &Variant,
    node: Node<'_, '_>,
    tag: &[&str],
) -> Result<Vec<Value>, Error> {
    let within = |error: Error| error.within(variant.name);
    let (mut fields, mut next) = (Vec::new(), 0);
    fields.resize_with(variant.fields.len(), || Value::Absent);
    for (key, content) in node.members("an object").map_err(within)? {
        let name = key.text("a key")?;
        if tag.contains(&&*name) {
            continue;
        }
        // Keys are mostly in order.
        let index = (next..fields.len()).chain(0..next).find(|it| variant.fields[*it].name == name);
        let Some((index, ty)) =
            index.and_then(|it| Some((it, form::shown_type(&variant.fields[it])?)))
        else {
            return Err(within(unknown(
                "field",
                key,
                form::shown(variant).map(|(_, name, _)| name),
            )));
        };
        if !matches!(fields[index], Value::Absent) {
            return Err(within(repeated(key)));
        }
        (fields[index], next) = (field(variant, index, ty, content)?, index + 1);
    }
    for (value, Member { name, ty, .. }) in fields.iter_mut().zip(variant.fields) {
        let (Value::Absent, Some(ty)) = (&value, ty) else { continue };
        *value = match (ty(), declaration.style.sparse.contains(name)) {
            (Type::Tuple([]), _) => Value::Tuple(Vec::new()),
            (Type::Option(_), _) => Value::Option(None),
            (Type::Text, true) => Value::Text(String::new()),
            (Type::Bytes(_) | Type::CString, true) => Value::Bytes(Vec::new()),
            (Type::List(..), true) => Value::List(Vec::new()),
            (Type::Set(_), true) => Value::Set(Vec::new()),
            (Type::Map(..), true) => Value::Map(Vec::new()),
            _ => return Err(within(missing(node, name))),
        };
    }
    Ok(fields)
}

#[cold]
fn missing(object: Node<'_, '_>, name: &str) -> Error {
    object.fault(format_args!("missing field `{name}`"))
}

#[cold]
fn repeated(key: Node<'_, '_>) -> Error {
    key.fault(format_args!("duplicate field `{}`", key.quoted()))
}

#[cold]
fn unknown(what: &str, name: Node<'_, '_>, known: impl IntoIterator<Item: fmt::Display>) -> Error {
    let known: Vec<_> = known.into_iter().map(|name| format!("`{name}`")).collect();
    let expected = match &known[..] {
        [] => format!("there are no {what}s"),
        [only] => format!("expected {only}"),
        _ => format!("expected one of {}", known.join(", ")),
    };
    name.fault(format_args!("unknown {what} `{}`, {expected}", name.quoted()))
}
