//! Wire formats as data, from [`Packet::layout`](crate::Packet::layout).
//!
//! The encoder and the decoder run on these same [`Int`], [`Source`] and [`Ending`] values, as
//! constants. The tree around them is built only when it is asked for.

mod expr;
mod int;
#[doc(hidden)]
pub mod probe;
mod source;

pub use crate::encoding::Encoding;
pub use expr::{Constant, Expr};
pub use int::{Endian, Int, IntForm, OwnInt, Place};
pub use source::{Bound, Bounds, Ending, Magic, Origin, Presence, Scale, Source, Until};

use crate::Direction;
use crate::wire::Size;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// The layout of a derived type.
#[derive(Clone, Debug)]
pub struct Type {
    /// Its name, without a module or generic arguments.
    pub name: &'static str,
    /// Its [full name](core::any::type_name), which tells when a layout recurses.
    pub rust_name: &'static str,
    /// Its doc comment, a line each.
    pub doc: &'static [&'static str],
    /// Its length, if every value has the same.
    pub fixed_len: Option<usize>,
    /// The least length that it can have.
    pub min_len: usize,
    /// The names of its `args`.
    pub args: &'static [&'static str],
    /// Its `validate` function.
    pub validate: Option<&'static str>,
    /// Its format's `max_depth`, if that sets one.
    pub max_depth: Option<u32>,
    /// Whether it is a registry.
    pub registry: bool,
    /// The named flags of a bitflags newtype.
    pub flags: Vec<(&'static str, u128)>,
    /// All of a struct; or what an enum's variants have in common. That ends with the tag and any
    /// frame header, unless the variants finish the tag's byte: then the header goes on in them.
    pub steps: Vec<Step>,
    /// An enum's variants, in order of declaration.
    pub variants: Vec<Variant>,
}

/// A variant of an enum.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment, a line each.
    pub doc: &'static [&'static str],
    /// Its ID, or `None` for the catch-all.
    pub id: Option<i128>,
    /// Which way it travels.
    pub direction: Direction,
    /// What follows the enum's own steps.
    pub steps: Vec<Step>,
}

/// One part of a struct or variant. Steps are listed in wire order; `skip` fields have none.
#[derive(Clone, Debug)]
pub enum Step {
    /// A constant.
    Magic(Magic),
    /// A hidden integer, which later [`Origin::Slot`]s name by `index`.
    Slot {
        /// Its number within the struct or variant.
        index: usize,
        /// Its name.
        name: &'static str,
        /// How it is stored.
        int: Int,
    },
    /// An expression, which later [`Origin::Expr`]s name by `index`. It takes no bytes.
    Let {
        /// Its number within the struct or variant.
        index: usize,
        /// What it computes.
        expr: Expr,
    },
    /// An enum's tag.
    Tag(Int),
    /// A frame's length, which measures from [`Step::FrameBody`] to the end of the type.
    FrameLen {
        /// Where it comes from.
        len: Source,
        /// The bounds on it.
        bounds: Bounds,
    },
    /// The end of a frame's header. It takes no bytes.
    FrameBody,
    /// A field.
    Field {
        /// Its position in the declaration, which [`Expr::Field`] names.
        index: usize,
        /// Its name, or `None` in a tuple.
        name: Option<&'static str>,
        /// Its doc comment, a line each.
        doc: &'static [&'static str],
        /// The `args` that it hands on.
        args: Vec<Expr>,
        /// How it is stored.
        shape: Shape,
        /// The least number of bits that it takes.
        min_bits: usize,
        /// Whether it always takes just that many.
        fixed: bool,
    },
    /// A checksum of the type's other bytes.
    Checksum {
        /// How it is stored.
        int: Int,
        /// The path of its function.
        function: &'static str,
        /// What the function gives for `b"123456789"`, the usual check value of a CRC.
        check: i128,
    },
}

impl Step {
    #[doc(hidden)]
    pub fn field<const ARGS: usize>(
        index: usize,
        name: Option<&'static str>,
        doc: &'static [&'static str],
        args: [Expr; ARGS],
        shape: fn() -> Shape,
        Size { min_bits, fixed, .. }: Size,
    ) -> Self {
        Self::Field { index, name, doc, args: args.into(), shape: shape(), min_bits, fixed }
    }
}

/// How a value is stored.
#[derive(Clone, Debug)]
pub enum Shape {
    /// An integer, with bounds on its value.
    Int(Int, Bounds),
    /// An integer that is never 0.
    NonZero(Int, Bounds),
    /// A `char`, as the integer of its code point.
    Char(Int, Bounds),
    /// A `bool`, as an integer that is 0 or 1.
    Bool(Int),
    /// An IEEE 754 float, with its bits stored as this integer.
    Float(Int, Bounds),
    /// A UUID, in the order of its text.
    Uuid,
    /// Text.
    Text {
        /// Its encoding.
        encoding: Encoding,
        /// How its end is found.
        ending: Ending,
        /// Bounds on its bytes.
        bounds: Bounds,
        /// The bound on its UTF-16 units.
        max_utf16: Option<i128>,
    },
    /// A sequence or set, or a map as a sequence of [`Shape::Tuple`] pairs.
    List {
        /// How its end is found.
        ending: Ending,
        /// Bounds on its items.
        bounds: Bounds,
        /// Whether items, or a map's keys, must differ.
        unique: bool,
        /// Each item.
        item: Box<Shape>,
    },
    /// This many items, and nothing else.
    Array(usize, Box<Shape>),
    /// Members, one after another.
    Tuple(Vec<Shape>),
    /// A value that may be absent.
    Option(Presence, Box<Shape>),
    /// A value that fills a number of bytes.
    Region {
        /// Where the number comes from.
        len: Source,
        /// The byte that fills what the value leaves.
        pad: Option<i128>,
        /// The value.
        inner: Box<Shape>,
    },
    /// A value, then zeros until its size is a multiple of this many bytes.
    Aligned(usize, Box<Shape>),
    /// A constant, then a value.
    Magic(Magic, Box<Shape>),
    /// A derived type. Its layout is behind a function because it may hold itself.
    Derived {
        /// Its layout.
        layout: fn() -> Type,
        /// What replaces an enum's own [`Step::Tag`].
        tag: Option<Source>,
        /// What replaces a newtype's own integer.
        repr: Option<Int>,
    },
    /// Whatever a custom codec writes.
    Custom {
        /// The codec's [full name](core::any::type_name).
        codec: &'static str,
        /// What it says of itself.
        layout: fn() -> Option<Type>,
    },
}

impl Shape {
    /// Applies a `repr`. The range of the value's own type lives on as bounds.
    pub(crate) fn store_as(&mut self, stored: Int) {
        match self {
            Self::Derived { repr, .. } => *repr = Some(stored),
            Self::Bool(int) => *int = stored,
            Self::Int(int, bounds) | Self::NonZero(int, bounds) | Self::Char(int, bounds) => {
                let (own, wire) = (int.range(), stored.range());
                let bound = |value: i128| Bound::new(value, value as f64);
                if own.start() > wire.start() {
                    bounds.min.get_or_insert(bound(*own.start()));
                }
                if own.end() < wire.end() {
                    bounds.max.get_or_insert(bound(*own.end()));
                }
                *int = stored;
            }
            _ => {}
        }
    }
}
