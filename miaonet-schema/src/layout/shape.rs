//! How one value is stored.

use super::*;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

data! {
    /// How a value is stored.
    #[non_exhaustive]
    pub enum Shape {
        /// An integer.
        Int(Number),
        /// An integer that is never 0.
        NonZero(Number),
        /// A `char`, as the integer of its code point.
        Char(Number),
        /// A `bool`, as an integer that is 0 or 1.
        Bool {
            /// How that is stored.
            repr: Repr,
            /// If set, anything but 0 is true, and true is written as this.
            truthy: Option<i128>,
        },
        /// An IEEE 754 float, with its bits stored as this integer.
        Float(Int, Bounds),
        /// A float, as a whole number of steps. The arithmetic is done in 64-bit floats, as
        /// `(stored * mul + add) / div`, and undone to the nearest step with ties to even.
        Scaled {
            /// The width of the float.
            bits: u32,
            /// How the steps are stored, and what they are worth.
            repr: Repr,
            /// Whether a number of steps that does not fit wraps around.
            wrapping: bool,
            /// Bounds on the value.
            bounds: Bounds,
        },
        /// An address or a UUID, and the byte order of any port.
        Address(Address, Endian),
        /// Text.
        Text {
            /// Its encoding.
            encoding: Encoding,
            /// How its end is found. With a `pad` of 0, no other code unit may be 0.
            ending: Ending,
            /// Bounds on its bytes.
            bounds: Bounds,
            /// The bound on its UTF-16 units.
            max_utf16: Option<i128>,
        },
        /// A sequence or set, or a map as a sequence of [`Shape::Tuple`] pairs.
        List {
            /// Which of those it is.
            kind: Collection,
            /// The order that it keeps its items in, and so writes them in. Any order decodes.
            order: Order,
            /// How its end is found.
            ending: Ending,
            /// How a [`Terminator::Unit`] is stored: like an item or key that is just an integer,
            /// and otherwise as a byte.
            unit: Int,
            /// Bounds on its items.
            bounds: Bounds,
            /// Each item.
            item: Box<Shape>,
        },
        /// This many items, and nothing else.
        Array(usize, Box<Shape>),
        /// Members, one after another.
        Tuple(Vec<Shape>),
        /// A value that may be absent.
        Option(Presence, Box<Shape>),
        /// A value that reads as its default when it is absent.
        Defaulted {
            /// What says whether it is there.
            presence: Presence,
            /// The index of the [`Step::Let`] that gives the default.
            default: usize,
            /// Whether a value that cannot be sent is dropped, and is no error.
            ignorable: bool,
            /// The value.
            inner: Box<Shape>,
        },
        /// A value behind a `Box`, an `Rc` or an `Arc`.
        Pointer(Box<Shape>),
        /// A value that fills a number of bytes.
        Region {
            /// Where the number comes from.
            len: Source,
            /// The byte that fills what the value leaves.
            pad: Option<i128>,
            /// The value.
            inner: Box<Shape>,
        },
        /// A value that fills the bytes before a terminator.
        Delimited(Until, Box<Shape>),
        /// A value that fills what a transform makes of the rest of the region.
        Transformed {
            /// Which transform it is.
            kind: TransformKind,
            /// The index of the [`Step::Let`] that gives the transform or, for `Xor(key)`, its key.
            by: usize,
            /// How many zeros a decoder puts after those bytes, which the value need not read. An
            /// encoder leaves out no more than that. It is 0 but for `TrimZeros`.
            zeros: usize,
            /// The value.
            inner: Box<Shape>,
        },
        /// A value, and then padding.
        Aligned(Align, Box<Shape>),
        /// A constant, then a value.
        Magic(Magic, Box<Shape>),
        /// A derived type.
        Derived {
            /// Its definition.
            of: TypeRef,
            /// What replaces an enum's own [`Step::Tag`].
            tag: Option<Source>,
            /// What replaces a newtype's own integer.
            repr: Option<Repr>,
            /// Which of [`Field::args`] it is handed.
            args: Range<usize>,
        },
        /// Whatever a custom codec writes.
        Custom {
            /// The codec.
            codec: Hook,
            /// What it decodes to.
            value: ValueType,
            /// What it says that it writes.
            layout: Option<TypeRef>,
            /// Which of [`Field::args`] it is handed.
            args: Range<usize>,
        },
    }

    /// An integer value.
    #[derive(Copy)]
    #[non_exhaustive]
    pub struct Number {
        /// Its type in Rust.
        pub ty: IntType,
        /// How it is stored.
        pub repr: Repr,
        /// Its `min` and `max`, and the ends of its type where the `repr` goes beyond them.
        pub bounds: Bounds,
    }

    /// What a [`Shape::List`] is in Rust.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Collection {
        /// Any items.
        Sequence,
        /// Items that all differ.
        Set,
        /// Pairs whose first members all differ.
        Map,
    }

    /// The order of the items of a [`Shape::List`].
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Order {
        /// That in which they were put in or read.
        Kept,
        /// That of their `Ord`, or in a map that of their keys'.
        Sorted,
        /// Any, as a hasher has it.
        Hashed,
    }
}

impl Number {
    pub(crate) fn new(int: Int, bounds: Bounds) -> Self {
        Self { ty: int.into(), repr: Repr::plain(int), bounds }
    }
}

impl Shape {
    /// The shape inside any layers that add only bytes, and nothing to the value.
    pub fn core(&self) -> &Self {
        match self {
            Self::Defaulted { inner, .. }
            | Self::Pointer(inner)
            | Self::Region { inner, .. }
            | Self::Delimited(_, inner)
            | Self::Transformed { inner, .. }
            | Self::Aligned(_, inner)
            | Self::Magic(_, inner) => inner.core(),
            _ => self,
        }
    }

    /// What it decodes to.
    pub fn value_type(&self) -> ValueType {
        let boxed = |shape: &Self| Box::new(shape.value_type());
        match self.core() {
            Self::Int(number) => ValueType::Int(number.ty),
            Self::NonZero(number) => ValueType::NonZero(number.ty),
            Self::Char(_) => ValueType::Char,
            Self::Bool { .. } => ValueType::Bool,
            Self::Float(Int { bits, .. }, _) | Self::Scaled { bits, .. } => ValueType::Float(*bits),
            Self::Address(address, _) => ValueType::Address(*address),
            Self::Text { .. } => ValueType::Text,
            Self::List { kind, item, .. } => match (kind, &**item) {
                (Collection::Map, Self::Tuple(pair)) => {
                    ValueType::Map(boxed(&pair[0]), boxed(&pair[1]))
                }
                (Collection::Set, _) => ValueType::Set(boxed(item)),
                _ => ValueType::List(boxed(item)),
            },
            Self::Array(len, item) => ValueType::Array(*len, boxed(item)),
            Self::Tuple(members) => {
                ValueType::Tuple(members.iter().map(Self::value_type).collect())
            }
            Self::Option(_, inner) => ValueType::Option(boxed(inner)),
            Self::Derived { of, .. } => ValueType::Derived(*of),
            Self::Custom { value, .. } => value.clone(),
            _ => unreachable!("`core` goes through the others"),
        }
    }

    /// Whether it is a level for `max_depth`: a list, even an empty one, or a pointer that holds
    /// derived types. A pointer to a newtype whose `repr` is replaced holds just an integer.
    pub fn nests(&self) -> bool {
        match self {
            Self::Pointer(_) if matches!(self.pointee(), Self::Derived { repr: Some(_), .. }) => {
                false
            }
            Self::Pointer(inner) | Self::List { item: inner, .. } => inner.holds_derived(),
            _ => false,
        }
    }

    /// The shape behind any pointers.
    pub(crate) fn pointee(&self) -> &Self {
        if let Self::Pointer(inner) = self { inner.pointee() } else { self }
    }

    fn holds_derived(&self) -> bool {
        matches!(self, Self::Derived { .. }) || self.children().iter().any(Self::holds_derived)
    }

    /// The shapes directly inside it.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Tuple(members) => members,
            Self::List { item: inner, .. }
            | Self::Array(_, inner)
            | Self::Option(_, inner)
            | Self::Defaulted { inner, .. }
            | Self::Pointer(inner)
            | Self::Region { inner, .. }
            | Self::Delimited(_, inner)
            | Self::Transformed { inner, .. }
            | Self::Aligned(_, inner)
            | Self::Magic(_, inner) => core::slice::from_ref(inner),
            _ => &[],
        }
    }
}
