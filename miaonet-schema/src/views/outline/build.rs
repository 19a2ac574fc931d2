//! The walk from a layout to its outline.

use super::phrase::phrase;
use super::scope::{self, Scope};
use super::{Key, Layer, Outline, Part, Phrase};
use crate::Direction;
use crate::layout::{Bounds, Encoding, Ending, Int, Magic, Origin, Scale, Shape, Source};
use crate::layout::{Step, Type, Variant};
use crate::wire::Size;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

impl Outline {
    pub fn of(messages: impl IntoIterator<Item = Type>) -> Self {
        let mut builder = Builder::default();
        let message = |ty| Part::new("message", builder.mention(ty, None, Scope(&[])));
        let messages = messages.into_iter().map(message).collect();
        let mut types = Vec::new();
        while let Some((name, ty)) = builder.mentioned.get(types.len()).cloned() {
            types.push(builder.define(name, &ty));
        }
        Self { messages, types }
    }
}

#[derive(Default)]
struct Builder {
    /// Each derived type seen so far, with the name that the outline gives it.
    mentioned: Vec<(String, Type)>,
}

impl Builder {
    fn mention(&mut self, ty: Type, tag: Option<Source>, scope: Scope<'_>) -> Layer {
        let tag = tag.or(movable_tag(&ty).map(Source::prefix));
        Layer::new(Key::Type, &*self.name(ty)).with(Key::Tag, tag.map(|tag| scope.source(tag)))
    }

    fn name(&mut self, ty: Type) -> String {
        if let Some(known) = self.mentioned.iter().find(|known| known.1.rust_name == ty.rust_name) {
            return known.0.clone();
        }
        let short = short_name(ty.rust_name);
        let name = match self
            .mentioned
            .iter()
            .filter(|known| short_name(known.1.rust_name) == short)
            .count()
        {
            0 => short,
            namesakes => format!("{short} #{}", namesakes + 1),
        };
        self.mentioned.push((name.clone(), ty));
        name
    }

    fn define(&mut self, name: String, ty: &Type) -> Part {
        let layer = Layer::new(if ty.variants.is_empty() { Key::Struct } else { Key::Enum }, "")
            .with(Key::MaxDepth, ty.max_depth.map(i128::from))
            .with(Key::Validate, ty.validate);
        let mut parts = if movable_tag(ty).is_some() { Vec::new() } else { self.steps(&ty.steps) };
        parts.extend(ty.variants.iter().map(|variant| self.variant(variant)));
        if let Some(integer) = parts.last_mut() {
            let flag = |&(name, bits)| Part::new(name, Layer::new(Key::Flag, phrase!("{bits:#x}")));
            integer.parts.extend(ty.flags.iter().map(flag));
        }
        let size = ty.fixed_len.map_or(Size::at_least(ty.min_len), Size::bytes);
        Part { parts, doc: ty.doc, size: Some(size), ..Part::new(name, layer) }
    }

    fn variant(&mut self, variant: &Variant) -> Part {
        let direction = match variant.direction {
            Direction::ToServer => Some("server"),
            Direction::ToClient => Some("client"),
            Direction::Both => None,
        };
        let id = variant.id.map_or(Layer::CATCH_ALL.into(), Phrase::from);
        let layer = Layer::new(Key::Variant, id).with(Key::Direction, direction);
        let parts = self.steps(&variant.steps);
        let size = parts.iter().filter_map(|part| part.size).fold(Size::ZERO, Size::then);
        Part { parts, doc: variant.doc, size: Some(size), ..Part::new(variant.name, layer) }
    }

    fn steps(&mut self, steps: &[Step]) -> Vec<Part> {
        steps.iter().filter_map(|step| self.step(step, Scope(steps))).collect()
    }

    fn step(&mut self, step: &Step, scope: Scope<'_>) -> Option<Part> {
        Some(match step {
            Step::Let { .. } => return None,
            Step::Magic(magic) => hidden(magic_layer(*magic), magic.size()),
            Step::Slot { name, int, .. } => Part {
                name: (*name).into(),
                ..hidden(Layer::new(Key::Slot, scope::int(*int)), int.size())
            },
            Step::Tag(int) => hidden(Layer::new(Key::Tag, scope::int(*int)), int.size()),
            Step::FrameLen { len, bounds } => {
                let layer = Layer::new(Key::Frame, "").with(Key::Len, Some(scope.source(*len)));
                hidden(layer.bounded(*bounds, range_of(*len)), len.size())
            }
            Step::FrameBody => hidden(Layer::new(Key::Body, "starts here"), Size::ZERO),
            Step::Checksum { int, function, check } => {
                let check = Phrase::named(function, format_args!("{check:#x}"));
                hidden(
                    Layer::new(Key::Checksum, scope::int(*int)).with(Key::Check, Some(check)),
                    int.size(),
                )
            }
            &Step::Field { index, name, doc, ref args, ref shape, min_bits, fixed } => {
                let mut part = self.value(scope::field_name(index, name), shape, scope);
                let args = (!args.is_empty()).then(|| scope.list(args));
                part.layers[0] = part.outer().clone().with(Key::Args, args);
                Part { doc, size: Some(Size { min_bits, fixed, open: false }), ..part }
            }
        })
    }

    fn value(&mut self, name: String, shape: &Shape, scope: Scope<'_>) -> Part {
        let (mut part, mut next) = (Part { name, ..Part::default() }, Some(shape));
        while let Some(shape) = next {
            if let Shape::Tuple(members) = shape {
                let member =
                    |(index, shape): (usize, _)| self.value(index.to_string(), shape, scope);
                part.parts = members.iter().enumerate().map(member).collect();
            }
            let layer;
            (layer, next) = self.layer(shape, scope);
            part.layers.push(layer);
        }
        part
    }

    /// The outermost layer of `shape`, and what that holds. Rust types with the same bytes, such
    /// as an array and a `Vec` with a constant count, get the same words.
    fn layer<'s>(&mut self, shape: &'s Shape, scope: Scope<'_>) -> (Layer, Option<&'s Shape>) {
        let number =
            |int, bounds| Layer::new(Key::Number, scope::int(int)).bounded(bounds, Int::range(int));
        let value = match *shape {
            Shape::Option(presence, ref inner) => {
                return (Layer::new(Key::Optional, scope.presence(presence)), Some(inner));
            }
            Shape::Region { len, pad, ref inner } => {
                let layer = Layer::new(Key::Region, "").with(Key::Len, Some(scope.source(len)));
                return (layer.with(Key::Pad, pad), Some(inner));
            }
            Shape::Aligned(multiple, ref inner) => {
                return (Layer::new(Key::Aligned, multiple as i128), Some(inner));
            }
            Shape::Magic(magic, ref inner) => return (magic_layer(magic), Some(inner)),
            Shape::List { ending, bounds, unique, ref item } => {
                let (layer, item) = list(ending, bounds, item, scope);
                return (layer.with(Key::Unique, unique.then_some("")), item);
            }
            Shape::Array(len, ref item) => {
                let count = Ending::Count(Source::new(Origin::Const(len as i128)));
                return list(count, Bounds::NONE, item, scope);
            }
            Shape::Tuple(_) => Layer::new(Key::Tuple, ""),
            Shape::Int(int, bounds) => number(int, bounds),
            Shape::NonZero(int, bounds) => number(int, bounds).with(Key::NonZero, Some("")),
            Shape::Char(int, bounds) => number(int, bounds).with(Key::Char, Some("")),
            Shape::Bool(int) => Layer::new(Key::Bool, scope::int(int)),
            Shape::Float(int, Bounds { min, max }) => {
                Layer::new(Key::Number, phrase!("f{}{}", int.bits, scope::order(int)))
                    .with(Key::Min, min.map(|min| phrase!("{:?}", min.float)))
                    .with(Key::Max, max.map(|max| phrase!("{:?}", max.float)))
            }
            Shape::Uuid => Layer::new(Key::Uuid, ""),
            Shape::Text { encoding, ending, bounds, max_utf16 } => {
                let ending =
                    if matches!(encoding, Encoding::Utf16(_)) { ending } else { in_bytes(ending) };
                Layer::new(Key::Text, encoding.name())
                    .ended(ending, scope)
                    .bounded(
                        bounds,
                        if let Ending::Len(len, _) = ending { range_of(len) } else { ANY_LENGTH },
                    )
                    .with(Key::MaxUtf16, max_utf16)
            }
            Shape::Derived { layout, tag, repr } => {
                self.mention(layout(), tag, scope).with(Key::Repr, repr.map(scope::int))
            }
            Shape::Custom { codec, layout } => match layout() {
                Some(ty) => self.mention(ty, None, scope),
                None => Layer::new(Key::Custom, &*short_name(codec)),
            },
        };
        (value, None)
    }
}

const ANY_LENGTH: RangeInclusive<i128> = 0..=i128::MAX;

impl Layer {
    /// What a catch-all has in place of an ID.
    pub const CATCH_ALL: &str = "other";

    fn ended(self, ending: Ending, scope: Scope<'_>) -> Self {
        match ending {
            Ending::Len(len, pad) => {
                self.with(Key::Len, Some(scope.source(len))).with(Key::Pad, pad)
            }
            Ending::Count(count) => self.with(Key::Count, Some(scope.source(count))),
            Ending::Until(until) => self.with(Key::Until, Some(scope::until(until))),
        }
    }

    /// Adds those bounds that refuse some of what the wire can hold.
    fn bounded(self, Bounds { min, max }: Bounds, possible: RangeInclusive<i128>) -> Self {
        self.with(Key::Min, min.map(|min| min.int).filter(|min| min > possible.start()))
            .with(Key::Max, max.map(|max| max.int).filter(|max| max < possible.end()))
    }
}

/// A part that is no field of the Rust type.
fn hidden(layer: Layer, size: Size) -> Part {
    let (name, doc): (_, &[_]) = match layer.kind.key {
        Key::Frame => ("len", &["The length of the body."]),
        Key::Body => ("body", &["The end of the header. The body is all that follows."]),
        Key::Tag => ("tag", &["The ID of the variant."]),
        Key::Slot => ("slot", &["A number that later fields refer to."]),
        Key::Checksum => {
            ("checksum", &["Of the type's other bytes. `check` is its value for `123456789`."])
        }
        other => (other.word(), &[]),
    };
    Part { doc, size: Some(size), ..Part::new(format!("({name})"), layer) }
}

fn magic_layer(magic: Magic) -> Layer {
    Layer::new(Key::Magic, scope::magic(magic))
}

fn list<'s>(
    ending: Ending,
    bounds: Bounds,
    item: &'s Shape,
    scope: Scope<'_>,
) -> (Layer, Option<&'s Shape>) {
    let is_byte =
        matches!(item, Shape::Int(int, Bounds::NONE) if scope::int(*int).as_str() == "u8");
    let counts = match ending {
        Ending::Count(source) | Ending::Len(source, _) => range_of(source),
        Ending::Until(_) => ANY_LENGTH,
    };
    let (key, ending) = if is_byte { (Key::Bytes, in_bytes(ending)) } else { (Key::List, ending) };
    let counts = if is_byte || matches!(ending, Ending::Count(_)) { counts } else { ANY_LENGTH };
    (Layer::new(key, "").ended(ending, scope).bounded(bounds, counts), (!is_byte).then_some(item))
}

/// A count of bytes is a length.
fn in_bytes(ending: Ending) -> Ending {
    if let Ending::Count(count) = ending { Ending::Len(count, None) } else { ending }
}

/// The lengths that `source` can give, or more.
fn range_of(source: Source) -> RangeInclusive<i128> {
    match (source.origin, source.scale) {
        (Origin::Prefix(int), Scale::NONE) => 0..=*int.range().end(),
        _ => ANY_LENGTH,
    }
}

/// The tag of an enum that has nothing else of its own. Fields may replace it, so each states it.
fn movable_tag(ty: &Type) -> Option<Int> {
    if let [Step::Tag(int)] = ty.steps[..] { Some(int) } else { None }
}

/// `a::B<'_, [c::D; 2]>` as `B<[D, 2]>`.
fn short_name(rust_name: &str) -> String {
    let words = rust_name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', ' ', '&']);
    let short: String = words.filter_map(|word| word.rsplit("::").next()).collect();
    short.replace("'_, ", "").replace("<'_>", "").replace("&'_ ", "&").replace(';', ",")
}
