//! Where lengths, counts, tags and conditions come from, and what bounds them.

use super::{Endian, Int, Interval};

data! {
    /// Where a length, count or tag comes from.
    #[derive(Copy)]
    pub struct Source {
        /// Where the number is.
        pub origin: Origin,
        /// The arithmetic that a decoder does on it.
        pub scale: Scale,
        /// A number that means `None`, and so may not be written for `Some`.
        pub reserved: Option<i128>,
    }

    /// Where a [`Source`] finds its number.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum Origin {
        /// In an integer just before the data.
        Prefix(Int),
        /// In the [`Step::Slot`](super::Step::Slot) with this index, which holds these numbers.
        Slot(usize, Interval),
        /// In the [`Step::Let`](super::Step::Let) with this index.
        Expr(usize),
        /// Nowhere: it is always this.
        Const(i128),
        /// At the end of the enclosing region, but for this many bytes.
        Rest(usize),
    }

    /// The arithmetic `(ceil(stored / unit) * mul + add) / div`, whose last division must leave no
    /// remainder. An encoder stores a multiple of `unit`.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Scale {
        /// What `(n + unit - 1) / unit` rounds up to. It is 1 if nothing rounds.
        pub unit: i128,
        /// The factor.
        pub mul: i128,
        /// The offset.
        pub add: i128,
        /// The divisor.
        pub div: i128,
    }

    /// How the end of text or of a sequence is found.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum Ending {
        /// By its length in bytes, less any trailing units of this padding.
        Len(Source, Option<i128>),
        /// By its number of items or code units.
        Count(Source),
        /// By a terminator.
        Until(Until),
        /// By the first item for which the [`Step::Let`](super::Step::Let) with this index is true.
        Last(usize),
    }

    /// A terminator, and when it may be left out.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Until {
        /// What ends the data.
        pub terminator: Terminator,
        /// Whether it is left out, and refused, when nothing follows it in the region.
        pub or_end: bool,
        /// Set for a C array of this many bytes, which is the enclosing region. Data that fills it
        /// has no terminator. What follows one is ignored, and written as zeros.
        pub within: Option<usize>,
    }

    /// What ends text or a sequence.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Terminator {
        /// A code unit of text, or the `unit` of a [`Shape::List`](super::Shape::List).
        Unit(i128),
        /// These bytes.
        Bytes(&'static [u8]),
    }

    /// A constant on the wire.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum Magic {
        /// These bytes.
        Bytes(&'static [u8]),
        /// An integer with this value.
        Int(Int, i128),
    }

    /// What says whether a value is there.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Presence {
        /// A `bool` before it: a byte or, in a `bits` type, a bit.
        Byte,
        /// A bit of a slot.
        Bit {
            /// The index of the [`Step::Slot`](super::Step::Slot).
            slot: usize,
            /// The bit, counted from the lowest.
            bit: u32,
            /// Whether a set bit means that it is there.
            when_set: bool,
        },
        /// The [`Step::Let`](super::Step::Let) with this index.
        Expr(usize),
        /// Whether any bytes remain in the enclosing region.
        Remaining,
        /// Whether its first integer is anything but this.
        Unless(i128),
    }

    /// A `min` and a `max`, both included.
    #[derive(Copy, PartialEq)]
    pub struct Bounds {
        /// The least.
        pub min: Option<Bound>,
        /// The greatest.
        pub max: Option<Bound>,
    }

    /// One bound, in both of the forms that it may be compared in.
    #[derive(Copy, PartialEq)]
    pub struct Bound {
        /// For integers, lengths and counts.
        pub int: i128,
        /// For floats.
        pub float: f64,
    }
}

impl Scale {
    /// No arithmetic.
    pub const NONE: Self = Self { unit: 1, mul: 1, add: 0, div: 1 };

    /// Whether it is [`Scale::NONE`].
    #[inline]
    pub const fn is_none(&self) -> bool {
        matches!(*self, Self::NONE)
    }
}

#[doc(hidden)]
impl Scale {
    pub const fn times(self, factor: i128) -> Self {
        Self { mul: self.mul * factor, add: self.add * factor, ..self }
    }

    pub const fn plus(self, offset: i128) -> Self {
        Self { add: self.add + offset * self.div, ..self }
    }

    pub const fn over(self, divisor: i128) -> Self {
        Self { div: self.div * divisor, ..self }
    }

    /// Like [`over`](Self::over), but `(n + d - 1) / d` rounds up.
    pub const fn over_rounding(self, divisor: i128) -> Self {
        match self {
            Self { unit: 1, mul: 1, add: 1.., div: 1 } if self.add == divisor - 1 => {
                Self { unit: divisor, ..Self::NONE }
            }
            _ => self.over(divisor),
        }
    }
}

#[doc(hidden)]
impl Source {
    pub const fn new(origin: Origin, scale: Scale) -> Self {
        Self { origin, scale, reserved: None }
    }

    pub const fn prefix(int: Int) -> Self {
        Self::new(Origin::Prefix(int), Scale::NONE)
    }

    pub(crate) const REST: Self = Self::new(Origin::Rest(0), Scale::NONE);

    /// The source in a field with this byte order, which is `streamed` in a `bits` type.
    pub(crate) const fn in_field(mut self, endian: Endian, streamed: bool) -> Self {
        if let Origin::Prefix(int) = self.origin {
            self.origin = Origin::Prefix(int.in_field(endian, streamed));
        }
        self
    }

    pub(crate) const fn allowing(mut self, negative: bool) -> Self {
        if let Origin::Prefix(int) = self.origin {
            self.origin = Origin::Prefix(int.allowing(negative));
        }
        self
    }

    pub(crate) const fn reserving(self, reserved: Option<i128>) -> Self {
        match reserved {
            Some(value) => Self { reserved, ..self.allowing(value < 0) },
            None => self,
        }
    }

    pub(crate) const fn is_ordered(&self) -> bool {
        matches!(self.origin, Origin::Prefix(int) if int.is_ordered())
    }
}

#[doc(hidden)]
impl Magic {
    pub const fn int(int: Int, value: i128) -> Self {
        Self::Int(int.allowing(value < 0), value)
    }
}

impl Bounds {
    /// No bounds.
    pub const NONE: Self = Self { min: None, max: None };

    pub(crate) const fn is_none(&self) -> bool {
        self.min.is_none() && self.max.is_none()
    }
}

impl Bound {
    #[doc(hidden)]
    pub const fn new(int: i128, float: f64) -> Self {
        // A `u128` beyond `i128` wraps when it is cast.
        Self { int: if int < 0 && float > 0.0 { i128::MAX } else { int }, float }
    }
}
