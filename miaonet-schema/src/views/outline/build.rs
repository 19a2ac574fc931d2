//! The walk from a layout's types to their outline.

use super::path::{Path, is_in_name, relative_to, short_name};
use super::stored::order_word;
use super::terms::Holder;
use super::{Key, Layer, Outline, Part, Piece, Statement};
use crate::layout::{
    Definition, Direction, Hook, Int, Interval, KeptId, Shape, Source, Step, Table,
};
use crate::layout::{Type, TypeRef, Variant};
use crate::wire::Size;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

impl Outline {
    /// The `max_memory` of a definition that states none. Stored records rely on it, so it must not
    /// follow the codec's default.
    pub const USUAL_MAX_MEMORY: i128 = 16 << 20;
    /// Likewise its `max_depth`.
    pub const USUAL_MAX_DEPTH: i128 = 128;

    pub fn of(messages: impl IntoIterator<Item = Type>) -> Self {
        let table = &Table::of(messages);
        let mut builder = Builder {
            table,
            mentioned: Vec::new(),
            names: BTreeMap::new(),
            namesakes: BTreeMap::new(),
        };
        let message =
            |&root| Part::new("message", builder.mention(root, None, holder(table, root)));
        let messages = table.roots.iter().map(message).collect();
        let mut types = Vec::new();
        while let Some(&of) = builder.mentioned.get(types.len()) {
            types.push(builder.define(of));
        }
        Self::new(messages, types)
    }
}

pub(super) struct Builder<'a> {
    table: &'a Table,
    /// The derived types seen so far, in order.
    mentioned: Vec<TypeRef>,
    /// What the outline calls each.
    names: BTreeMap<TypeRef, String>,
    /// The same types, by their names without modules.
    namesakes: BTreeMap<String, Vec<TypeRef>>,
}

fn holder(table: &Table, of: TypeRef) -> Holder<'_> {
    Holder { table, definition: &table[of], steps: &table[of].steps, keeps_id: None }
}

impl Builder<'_> {
    pub fn mention(&mut self, of: TypeRef, tag: Option<Source>, holder: Holder<'_>) -> Layer {
        let layer = Layer::new(Key::Type, &*self.name(of));
        match tag.or(movable_tag(&self.table[of]).map(Source::prefix)) {
            Some(tag) => layer.sourced(Key::Tag, tag, holder),
            None => layer,
        }
    }

    fn name(&mut self, of: TypeRef) -> String {
        if let Some(name) = self.names.get(&of) {
            return name.clone();
        }
        let short = short_name(self.table[of].rust_name);
        let namesakes = self.namesakes.entry(short.clone()).or_default();
        namesakes.push(of);
        let name = match namesakes.len() {
            1 => short,
            count => format!("{short} #{count}"),
        };
        self.mentioned.push(of);
        self.names.insert(of, name.clone());
        name
    }

    /// The name of an earlier type whose full Rust name is the same, as in two blocks of a function.
    fn twin(&self, of: TypeRef) -> Option<&str> {
        let rust_name = self.table[of].rust_name;
        let mut earlier = self.namesakes[&short_name(rust_name)].iter().take_while(|it| **it != of);
        earlier.find(|it| self.table[**it].rust_name == rust_name).map(|twin| &*self.names[twin])
    }

    fn define(&mut self, of: TypeRef) -> Part {
        let holder @ Holder { definition, .. } = holder(self.table, of);
        let max_memory = definition.max_memory as i128;
        let layer =
            Layer::new(if definition.variants.is_empty() { Key::Struct } else { Key::Enum }, "")
                .with(Key::Bits, definition.bits.map(order_word))
                .with(Key::MaxDepth, definition.max_depth.map(i128::from))
                .with(
                    Key::MaxMemory,
                    Some(max_memory).filter(|max| *max != Outline::USUAL_MAX_MEMORY),
                )
                .with(Key::Validate, definition.validate.map(|hook| validator(hook, definition)))
                .with(Key::Twin, self.twin(of));
        let mut parts =
            if movable_tag(definition).is_some() { Vec::new() } else { self.steps(holder) };
        parts.extend(definition.variants.iter().map(|variant| self.variant(variant, of)));
        if let Some(integer) = parts.iter_mut().rfind(|part| !part.is(Key::Padding)) {
            let flag =
                |&(name, bits)| Part::new(name, Layer::new(Key::Flag, &*format!("{bits:#x}")));
            integer.parts.extend(definition.flags.iter().map(flag));
        }
        let size = definition.fixed_len.map_or(Size::at_least(definition.min_len), Size::bytes);
        Part { parts, doc: definition.doc, size: Some(size), ..Part::new(&self.names[&of], layer) }
    }

    fn variant(&mut self, variant: &Variant, of: TypeRef) -> Part {
        let direction = match variant.direction {
            Direction::ToServer => Some("server"),
            Direction::ToClient => Some("client"),
            Direction::Both => None,
        };
        let id: Statement = match variant.ids {
            None => "other".into(),
            Some(Interval { first, last }) if first == last => first.into(),
            Some(ids) => Piece::Ids(ids).into(),
        };
        let layer = Layer::new(Key::Variant, id)
            .with(Key::Direction, direction)
            .with(Key::Holds, self.caught_ids(variant, of).map(Piece::Ids));
        let parts = self.steps(Holder {
            steps: &variant.steps,
            keeps_id: variant.keeps_id,
            ..holder(self.table, of)
        });
        let size = parts.iter().filter_map(|part| part.size).fold(Size::ZERO, Size::then);
        Part { parts, doc: variant.doc, size: Some(size), ..Part::new(variant.name, layer) }
    }

    /// The IDs that a catch-all can hold, if a tag might have others.
    fn caught_ids(&self, variant: &Variant, of: TypeRef) -> Option<Interval> {
        fn retags(shape: &Shape, wanted: TypeRef) -> bool {
            matches!(shape, Shape::Derived { of, tag: Some(_), .. } if *of == wanted)
                || shape.children().iter().any(|child| retags(child, wanted))
        }

        let (None, Some(KeptId::Field(_, ty))) = (variant.ids, variant.keeps_id) else {
            return None;
        };
        let held = Int { signed: ty.signed, ..Int::unsigned(ty.bits) }.range();
        let mut steps = self.table.types.iter().flat_map(|definition| {
            definition
                .steps
                .iter()
                .chain(definition.variants.iter().flat_map(|variant| &variant.steps))
        });
        let holds = |ids: Interval| held.contains(ids.first) && held.contains(ids.last);
        let holds_all = |step: &Step| matches!(step, Step::Tag(tag) if holds(tag.range()));
        let is_retagged =
            steps.any(|step| matches!(step, Step::Field(field) if retags(&field.shape, of)));
        (is_retagged || !self.table[of].steps.iter().any(holds_all)).then_some(held)
    }

    fn steps(&mut self, holder: Holder<'_>) -> Vec<Part> {
        holder.steps.iter().filter_map(|step| self.step(step, holder)).collect()
    }

    pub fn value(&mut self, name: String, shape: &Shape, holder: Holder<'_>) -> Part {
        let (mut part, mut next) = (Part { name, ..Part::default() }, Some(shape));
        while let Some(mut shape) = next {
            let mut boxes = 0;
            while let Shape::Pointer(inner) = shape {
                (shape, boxes) = (inner, boxes + 1);
            }
            let (layer, inner, members) = self.layer(shape, holder);
            let member = |(index, shape): (usize, _)| self.value(index.to_string(), shape, holder);
            part.parts = members.iter().enumerate().map(member).collect();
            part.layers.push(
                layer.with(Key::Boxed, Some(boxes).filter(|boxes| *boxes > 0 && nests(shape))),
            );
            next = inner;
        }
        part
    }
}

/// Whether a pointer to `shape` counts towards `max_depth`.
fn nests(shape: &Shape) -> bool {
    matches!(shape, Shape::Derived { .. }) || shape.children().iter().any(nests)
}

/// The tag of an enum that has nothing else of its own. Fields may replace it, so each states it.
fn movable_tag(definition: &Definition) -> Option<Int> {
    if let [Step::Tag(int)] = definition.steps[..] { Some(int) } else { None }
}

/// A `validate` function may be renamed or moved, so it is known by what the attribute calls it.
fn validator(Hook { path, text, .. }: Hook, definition: &Definition) -> Statement {
    if path.ends_with("{{closure}}") {
        // The fields that it names may be renamed too.
        let word = |word: &str| {
            let is_name = word.starts_with(|c| is_in_name(c) && !char::is_ascii_digit(&c));
            if is_name { ["_", word.trim_start_matches(is_in_name)].concat() } else { word.into() }
        };
        let blanked: String = text.split_inclusive(|c| !is_in_name(c)).map(word).collect();
        return Statement::both(text, &*blanked);
    }
    let called = relative_to(definition.name, text.split("::<").next().unwrap_or(text));
    let full = Path::new(&relative_to(definition.rust_name, path));
    let arguments = if full.0.ends_with('>') { full.split().1 } else { "" };
    Statement::both(text, Piece::code(&(called + arguments)))
}
