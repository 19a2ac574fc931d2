//! Every word of an outline: how it is spelled, how the lock judges a change in it, and which steps
//! and shapes get it. An attribute needs nothing in the views but its lines in this file.

use super::build::Builder;
use super::phrase::say;
use super::terms::{self, Holder};
use super::{Layer, Part, Piece, Statement, Stored, short_name, terminator};
use crate::layout::{Address, Bounds, Collection, Encoding, Ending, Field, Int, Interval, Number};
use crate::layout::{Origin, Over, Repr, Shape, Source, Step, Terminator, TransformKind, Until};
use crate::wire::Size;
use alloc::format;
use effects::*;

/// What old peers would see.
pub(crate) mod effects {
    pub const MISREAD: &str = "old peers would misread it and all that follows";
    pub const REFUSED: &str = "old peers may send values that are now refused";
    pub const OTHER_VALUE: &str = "old peers would take the same bytes for another value";
    pub const OTHER_END: &str = "old peers would look for its end in the wrong place";
    pub const CORRUPT: &str = "old peers would refuse the message";
    pub const UNVOUCHED: &str =
        "nothing shows that old peers would read it: give the codec a `layout`";
}

/// Where a word appears.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shown {
    /// In a reference and in a record. Any new attribute is such, so that no older record passes it.
    Always,
    /// Only in a record, from version 2 on.
    Detail,
    /// Likewise, on a declaration whose bytes are no longer those that version 1 stood for.
    Correction,
}

/// Which changes in a fact are harmless.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    /// None.
    Same,
    /// It may go.
    Restricts,
    /// It may come.
    Permits,
    /// It may fall, or go.
    Least,
    /// It may rise, or go.
    Most,
    /// Its range may grow, or go.
    Covers,
    /// Any, as far as its own layer goes. Either the decoder ignores it, or it takes more to judge.
    Free,
}

macro_rules! keys {
    ($($key:ident = $word:literal, $shown:ident, $rule:ident, $effect:expr;)*) => {
        /// What a [`Fact`](super::Fact) is about. The words are in users' records, so they must not change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Key {
            $($key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key),*];

            pub fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }

            pub fn shown(self) -> Shown {
                [$(Shown::$shown),*][self as usize]
            }

            pub fn rule(self) -> Rule {
                [$(Rule::$rule),*][self as usize]
            }

            /// What old peers would see after a change that breaks its rule.
            pub fn effect(self) -> &'static str {
                [$($effect),*][self as usize]
            }
        }
    };
}

keys! {
    // Definitions, and what they list.
    Struct = "struct", Always, Same, MISREAD;
    Enum = "enum", Always, Same, MISREAD;
    Bits = "bits", Always, Same, MISREAD;
    MaxDepth = "max_depth", Always, Free, REFUSED;
    MaxMemory = "max_memory", Detail, Free, REFUSED;
    Validate = "validate", Always, Free, REFUSED;
    Twin = "twin_of", Detail, Free, MISREAD;
    Variant = "id", Always, Free, MISREAD;
    Direction = "to", Always, Same,
        "old and new peers would disagree on who may send it, and refuse it from the other";
    Holds = "holds", Detail, Covers, REFUSED;
    Flag = "flag", Always, Same, "old peers would see another flag, or none";
    // Hidden parts. A tag may also be a fact of the field that holds its enum.
    Magic = "magic", Always, Same, CORRUPT;
    Slot = "slot", Always, Same, MISREAD;
    Tag = "tag", Always, Same, "old peers would take it for another variant";
    Frame = "frame", Always, Same, MISREAD;
    Body = "body", Always, Same, MISREAD;
    Length = "length", Always, Same, OTHER_END;
    Over = "over", Always, Same, "old peers would compute it over other bytes";
    Checksum = "checksum", Always, Same, CORRUPT;
    Check = "check", Always, Same, CORRUPT;
    Unchecked = "none", Always, Same, CORRUPT;
    Padding = "padding", Always, Same, MISREAD;
    // Containers and wrappers.
    Optional = "optional", Always, Same,
        "old peers would expect it when it is absent, or miss it when it is there";
    Default = "default", Always, Same, "old peers would leave it out to mean another value";
    Ignorable = "ignorable", Always, Free, MISREAD;
    Aligned = "align", Always, Same, OTHER_END;
    AnyPadding = "any", Always, Permits, REFUSED;
    Region = "region", Always, Same, MISREAD;
    Via = "via", Always, Same, "old peers would transform its bytes in another way";
    List = "list", Always, Same, MISREAD;
    Unique = "unique", Always, Restricts, REFUSED;
    Map = "map", Detail, Free, "old peers may send entries that now have the same key";
    Tuple = "tuple", Always, Same, MISREAD;
    Boxed = "boxed", Detail, Free, "old peers may send values that now nest too deep";
    // Values.
    Number = "", Always, Same, MISREAD;
    Scaled = "scaled", Always, Same, OTHER_VALUE;
    Wrapping = "wrapping", Always, Free, MISREAD;
    Bool = "bool", Always, Same, MISREAD;
    Truthy = "truthy", Always, Permits, REFUSED;
    True = "true", Always, Same, "old peers would write, and may expect, another number for true";
    Uuid = "uuid", Always, Same, MISREAD;
    Socket = "socket", Always, Same, MISREAD;
    Text = "text", Always, Same, "old peers would read other characters, or refuse the text";
    Bytes = "bytes", Always, Same, MISREAD;
    Type = "type", Always, Free, MISREAD;
    Repr = "repr", Always, Same, MISREAD;
    Args = "args", Always, Same, MISREAD;
    Custom = "custom", Always, Same, UNVOUCHED;
    Codec = "codec", Detail, Free, "old peers may take the same bytes for another value";
    // How an end is found.
    Len = "len", Always, Same, OTHER_END;
    Count = "count", Always, Same, OTHER_END;
    Pad = "pad", Always, Same, OTHER_END;
    Until = "until", Always, Same, OTHER_END;
    Unit = "unit", Detail, Same, OTHER_END;
    OrEnd = "or_end", Always, Same, OTHER_END;
    CArray = "c_array", Detail, Permits, REFUSED;
    Last = "last", Always, Same, OTHER_END;
    // Which values are refused.
    Min = "min", Always, Least, REFUSED;
    Max = "max", Always, Most, REFUSED;
    MaxUtf16 = "max_utf16", Always, Most, REFUSED;
    NonZero = "nonzero", Always, Restricts, REFUSED;
    Char = "char", Always, Restricts, REFUSED;
    // Bytes that version 1 had otherwise.
    RoundsUp = "rounds_up", Correction, Free,
        "`(n + d - 1) / d` now rounds up and writes a multiple of `d`, which old peers refuse";
    WideTerminator = "wide_terminator", Correction, Free,
        "its terminator was one byte, and is now stored like the integer in the item";
}

/// A layer, the shape that it holds, and the members of a tuple.
type Outermost<'s> = (Layer, Option<&'s Shape>, &'s [Shape]);

const ANY_LENGTH: Interval = Interval { first: 0, last: i128::MAX };

impl Builder<'_> {
    pub fn step(&mut self, step: &Step, holder: Holder<'_>) -> Option<Part> {
        let hidden = |name: &str, doc, layer, size| Part {
            doc,
            size: Some(size),
            ..Part::new(format!("({name})"), layer)
        };
        Some(match *step {
            Step::Let { .. } | Step::Mark(_) => return None,
            Step::Magic { magic, .. } => {
                hidden("magic", &[], Layer::new(Key::Magic, terms::magic(magic)), magic.size())
            }
            Step::Slot { name, int, .. } => {
                let layer = Layer::new(Key::Slot, terms::int(int));
                Part {
                    name: name.into(),
                    ..hidden("", &["A number that later fields refer to."], layer, int.size())
                }
            }
            Step::Tag(int) => hidden(
                "tag",
                &["The ID of the variant."],
                Layer::new(Key::Tag, terms::int(int)),
                int.size(),
            ),
            Step::FrameLen { len, bounds } => {
                let layer = Layer::new(Key::Frame, "").sourced(Key::Len, len, holder);
                hidden(
                    "len",
                    &["The length of the body."],
                    layer.bounded(bounds, range_of(len)),
                    len.size(),
                )
            }
            Step::FrameBody => {
                let doc = &["The end of the header. The body is all that follows."];
                hidden("body", doc, Layer::new(Key::Body, "starts here"), Size::ZERO)
            }
            Step::Length { len, bounds, over } => {
                let layer = Layer::new(Key::Length, holder.source(len))
                    .with(Key::Over, Some(holder.over(over)));
                hidden(
                    "length",
                    &["The length of its range, in bytes."],
                    layer.bounded(bounds, range_of(len)),
                    len.size(),
                )
            }
            Step::Checksum { int, ref sum, over, is_trailer, none } => {
                let is_of_the_rest = is_trailer && over == Over { start: None, end: None };
                let layer = Layer::new(Key::Checksum, terms::int(int))
                    .with(Key::Check, Some(holder.sum(sum, int)))
                    .with(
                        Key::Over,
                        (!is_of_the_rest).then(|| {
                            say![
                                holder.over(over),
                                if is_trailer && over.end.is_none() { " up to itself" } else { "" }
                            ]
                        }),
                    )
                    .with(Key::Unchecked, none);
                let doc: &[_] = if is_of_the_rest {
                    &["Of the type's other bytes. `check` is its value for `123456789`."]
                } else {
                    &[
                        "Of its range; inside that, it counts as zeros. `check` is its value for `123456789`.",
                    ]
                };
                hidden("checksum", doc, layer, int.size())
            }
            Step::Pad => {
                let doc =
                    &["Zeros up to the next byte, unless the holder is a stream of bits too."];
                hidden("padding", doc, Layer::new(Key::Padding, ""), Size::UNKNOWN)
            }
            Step::Field(ref field @ Field { doc, min_bits, fixed, .. }) => {
                let mut part = self.value(terms::field_name(field), &field.shape, holder);
                part.layers[0] = part.outer().clone().with(Key::Args, holder.args(field));
                let more = if fixed { Size::ZERO } else { Size::UNKNOWN };
                Part { doc, size: Some(Size::bits(min_bits).then(more)), ..part }
            }
        })
    }

    /// Rust types with the same bytes, such as an array and a `Vec` with a constant count, get the
    /// same words.
    pub fn layer<'s>(&mut self, shape: &'s Shape, holder: Holder<'_>) -> Outermost<'s> {
        let around = |layer, inner: &'s Shape| (layer, Some(inner), &[][..]);
        let value = match *shape {
            Shape::Option(presence, ref inner) => {
                return around(Layer::new(Key::Optional, holder.presence(presence)), inner);
            }
            Shape::Defaulted { presence, default, ignorable, ref inner } => {
                let layer = Layer::new(Key::Optional, holder.presence(presence));
                return around(
                    layer
                        .with(Key::Default, Some(holder.cell(default)))
                        .marked(Key::Ignorable, ignorable),
                    inner,
                );
            }
            Shape::Pointer(ref inner) => return self.layer(inner, holder),
            Shape::Region { len, pad, ref inner } => {
                return around(
                    Layer::new(Key::Region, "").ended(Ending::Len(len, pad), holder),
                    inner,
                );
            }
            Shape::Delimited(until, ref inner) => {
                return around(
                    Layer::new(Key::Region, "").ended(Ending::Until(until), holder),
                    inner,
                );
            }
            Shape::Transformed { kind, by, ref inner, .. } => {
                return around(Layer::new(Key::Via, transform(kind, by, holder)), inner);
            }
            Shape::Aligned(align, ref inner) => {
                return around(
                    Layer::new(Key::Aligned, align.multiple).marked(Key::AnyPadding, align.any),
                    inner,
                );
            }
            Shape::Magic(magic, ref inner) => {
                return around(Layer::new(Key::Magic, terms::magic(magic)), inner);
            }
            Shape::List { kind, ending, unit, bounds, ref item, .. } => {
                let (layer, inner, _) = list(ending, bounds, item, holder);
                let layer = layer
                    .marked(Key::Unique, kind != Collection::Sequence)
                    .marked(Key::Map, kind == Collection::Map);
                let Ending::Until(Until { terminator: Terminator::Unit(value), .. }) = ending
                else {
                    return (layer, inner, &[]);
                };
                let key = if kind == Collection::Map { &item.children()[0] } else { item };
                let has_grown = terminator::has_grown(key, unit, value, holder.table);
                let unit = (!terms::is_byte(unit)).then(|| terms::int(unit));
                return (
                    layer.with(Key::Unit, unit).marked(Key::WideTerminator, has_grown),
                    inner,
                    &[],
                );
            }
            Shape::Array(len, ref item) => {
                return list(Ending::Count(constant(len)), Bounds::NONE, item, holder);
            }
            Shape::Tuple(ref members) => return (Layer::new(Key::Tuple, ""), None, members),
            Shape::Int(int) => number(int),
            Shape::NonZero(int) => number(int).marked(Key::NonZero, true),
            Shape::Char(int) => number(int).marked(Key::Char, true),
            Shape::Bool { repr, truthy } => Layer::new(Key::Bool, terms::repr(repr))
                .marked(Key::Truthy, truthy.is_some())
                .with(Key::True, truthy.filter(|written| *written != 1)),
            Shape::Float(int, bounds) => {
                Layer::new(Key::Number, Stored::float(int.bits, Some(int.endian)))
                    .float_bounded(bounds)
            }
            Shape::Scaled { bits, repr, wrapping, bounds } => {
                Layer::new(Key::Number, terms::repr(repr))
                    .with(Key::Scaled, Some(Stored::float(bits, None)))
                    .marked(Key::Wrapping, wrapping)
                    .float_bounded(bounds)
            }
            Shape::Address(Address::Ipv4, _) => {
                Layer::new(Key::Bytes, "").sourced(Key::Len, constant(4), holder)
            }
            Shape::Address(Address::Ipv6, _) => {
                Layer::new(Key::Bytes, "").sourced(Key::Len, constant(16), holder)
            }
            Shape::Address(Address::Uuid, _) => Layer::new(Key::Uuid, ""),
            Shape::Address(Address::SocketV4, endian) => Layer::new(
                Key::Socket,
                say![
                    "IPv4, port ",
                    &*terms::int(Int { endian, ..Int::unsigned(16) }).worded.plain()
                ],
            ),
            Shape::Text { encoding, ending, bounds, max_utf16 } => {
                let ending =
                    if matches!(encoding, Encoding::Utf16(_)) { ending } else { in_bytes(ending) };
                let lengths =
                    if let Ending::Len(len, _) = ending { range_of(len) } else { ANY_LENGTH };
                Layer::new(Key::Text, encoding.name())
                    .ended(ending, holder)
                    .bounded(bounds, lengths)
                    .with(Key::MaxUtf16, max_utf16)
            }
            Shape::Derived { of, tag, repr, .. } => {
                self.mention(of, tag, holder).with(Key::Repr, repr.map(terms::repr))
            }
            Shape::Custom { codec, layout, .. } => {
                let layer = match layout {
                    Some(of) => self.mention(of, None, holder),
                    None => Layer::new(Key::Custom, &*short_name(codec.path)),
                };
                layer.with(Key::Codec, Some(Piece::code(codec.path)))
            }
        };
        (value, None, &[])
    }
}

impl Layer {
    /// Whether a region ends where this container's contents do, given whether one ends where it does.
    pub fn ends_its_contents(&self, is_at_an_end: bool) -> bool {
        match self.kind.key {
            Key::Region => !self.has(Key::Pad),
            Key::Via => true,
            Key::Optional | Key::Magic => is_at_an_end,
            _ => false,
        }
    }

    /// Whether this hidden part depends on where its type starts or ends.
    pub fn spans_its_type(&self) -> bool {
        matches!(self.kind.key, Key::Frame | Key::Length | Key::Checksum)
    }

    /// Whether this hidden part makes a region that ends with its type.
    pub fn ends_its_type(&self) -> bool {
        let is_open = |over: &super::Phrase| !matches!(over.0.last(), Some(Piece::End(_)));
        self.is(Key::Frame) || self.is(Key::Length) && self.get(Key::Over).is_some_and(is_open)
    }

    pub fn is_when_bytes_remain(&self) -> bool {
        self.is(Key::Optional) && self.kind.value.exact.as_text() == Some(terms::REMAINING)
    }

    pub fn takes_the_rest(&self) -> bool {
        self.get(Key::Len).is_some_and(|len| len.as_text() == Some(terms::REST))
    }

    pub(super) fn sourced(self, key: Key, source: Source, holder: Holder<'_>) -> Self {
        self.with(key, Some(holder.source(source))).marked(Key::RoundsUp, source.scale.unit > 1)
    }

    fn ended(self, ending: Ending, holder: Holder<'_>) -> Self {
        match ending {
            Ending::Len(len, pad) => self.sourced(Key::Len, len, holder).with(Key::Pad, pad),
            Ending::Count(count) => self.sourced(Key::Count, count, holder),
            Ending::Until(Until { terminator, or_end, within }) => self
                .with(Key::Until, Some(terms::terminator(terminator)))
                .marked(Key::OrEnd, or_end)
                .marked(Key::CArray, within.is_some()),
            Ending::Last(index) => self.with(Key::Last, Some(say!["when ", holder.cell(index)])),
        }
    }

    /// Adds those bounds that refuse some of what the wire can hold.
    fn bounded(self, Bounds { min, max }: Bounds, possible: Interval) -> Self {
        self.with(Key::Min, min.map(|min| min.int).filter(|min| *min > possible.first))
            .with(Key::Max, max.map(|max| max.int).filter(|max| *max < possible.last))
    }

    fn float_bounded(self, Bounds { min, max }: Bounds) -> Self {
        self.with(Key::Min, min.map(|min| Piece::Float(min.float)))
            .with(Key::Max, max.map(|max| Piece::Float(max.float)))
    }
}

fn number(Number { repr: repr @ Repr { int, scale }, bounds, .. }: Number) -> Layer {
    let Interval { first, last } = int.range();
    let [first, last] = [first, last]
        .map(|end| end.saturating_mul(scale.mul).saturating_add(scale.add) / scale.div);
    let possible = Interval { first: first.min(last), last: first.max(last) };
    Layer::new(Key::Number, terms::repr(repr)).bounded(bounds, possible)
}

fn list<'s>(ending: Ending, bounds: Bounds, item: &'s Shape, holder: Holder<'_>) -> Outermost<'s> {
    let is_byte = matches!(item.pointee(), Shape::Int(Number { repr, bounds: Bounds::NONE, .. })
        if terms::is_byte(repr.int) && repr.scale.is_none());
    let (key, ending) = if is_byte { (Key::Bytes, in_bytes(ending)) } else { (Key::List, ending) };
    let counts = match ending {
        Ending::Count(count) => range_of(count),
        Ending::Len(len, _) if is_byte => range_of(len),
        Ending::Len(..) | Ending::Until(_) | Ending::Last(_) => ANY_LENGTH,
    };
    (
        Layer::new(key, "").ended(ending, holder).bounded(bounds, counts),
        (!is_byte).then_some(item),
        &[],
    )
}

/// A count of bytes is a length.
fn in_bytes(ending: Ending) -> Ending {
    if let Ending::Count(count) = ending { Ending::Len(count, None) } else { ending }
}

fn constant(len: usize) -> Source {
    Source { origin: Origin::Const(len as i128), ..Source::REST }
}

/// The lengths that `source` can give, or more.
fn range_of(source: Source) -> Interval {
    match source.origin {
        Origin::Prefix(int) if source.scale.is_none() => Interval { first: 0, ..int.range() },
        _ => ANY_LENGTH,
    }
}

fn transform(kind: TransformKind, by: usize, holder: Holder<'_>) -> Statement {
    match kind {
        TransformKind::Cobs => "Cobs".into(),
        TransformKind::Slip => "Slip".into(),
        TransformKind::Xor => say!["Xor(", holder.cell(by), ")"],
        TransformKind::TrimZeros => "TrimZeros".into(),
        TransformKind::Deflate => "Deflate".into(),
        TransformKind::Zlib => "Zlib".into(),
        TransformKind::Gzip => "Gzip".into(),
        TransformKind::Own => holder.own_transform(by),
    }
}
