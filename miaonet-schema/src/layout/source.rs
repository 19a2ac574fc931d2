//! Where lengths, counts, tags and conditions come from, and what bounds them.

use super::{Endian, Int};

/// Where a length, count or tag comes from.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// Where the number is.
    pub origin: Origin,
    /// The arithmetic that a decoder does on it.
    pub scale: Scale,
    /// A number that means `None`, and so may not be written for `Some`.
    pub reserved: Option<i128>,
}

/// Where a [`Source`] finds its number.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// In an integer just before the data.
    Prefix(Int),
    /// In the [`Step::Slot`](super::Step::Slot) with this index.
    Slot(usize),
    /// In the [`Step::Let`](super::Step::Let) with this index.
    Expr(usize),
    /// Nowhere: it is always this.
    Const(i128),
    /// At the end of the enclosing region.
    Rest,
}

/// The arithmetic `(stored * mul + add) / div`, which must leave no remainder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// The factor.
    pub mul: i128,
    /// The offset.
    pub add: i128,
    /// The divisor.
    pub div: i128,
}

impl Scale {
    /// No arithmetic.
    pub const NONE: Self = Self { mul: 1, add: 0, div: 1 };
}

#[doc(hidden)]
impl Source {
    pub const fn new(origin: Origin) -> Self {
        Self { origin, scale: Scale::NONE, reserved: None }
    }

    pub const fn prefix(int: Int) -> Self {
        Self::new(Origin::Prefix(int))
    }

    pub const fn times(mut self, factor: i128) -> Self {
        self.scale.mul *= factor;
        self.scale.add *= factor;
        self
    }

    pub const fn plus(mut self, offset: i128) -> Self {
        self.scale.add += offset * self.scale.div;
        self
    }

    pub const fn over(mut self, divisor: i128) -> Self {
        self.scale.div *= divisor;
        self
    }

    pub(crate) const fn ordered(mut self, endian: Endian) -> Self {
        if let Origin::Prefix(int) = self.origin {
            self.origin = Origin::Prefix(int.ordered(endian));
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

/// How the end of text or of a sequence is found.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// By its length in bytes, less any trailing units of this padding.
    Len(Source, Option<i128>),
    /// By its number of items or code units.
    Count(Source),
    /// By a terminator.
    Until(Until),
}

/// A terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// A code unit of text; an item, in a sequence of integers; or else a byte.
    Unit(i128),
    /// These bytes.
    Bytes(&'static [u8]),
}

/// A constant on the wire.
#[derive(Clone, Copy, Debug)]
pub enum Magic {
    /// These bytes.
    Bytes(&'static [u8]),
    /// An integer with this value.
    Int(Int, i128),
}

impl Magic {
    #[doc(hidden)]
    pub const fn int(int: Int, value: i128) -> Self {
        Self::Int(int.allowing(value < 0), value)
    }

    #[doc(hidden)]
    pub const fn ordered(self, endian: Endian) -> Self {
        match self {
            Self::Int(int, value) => Self::Int(int.ordered(endian), value),
            Self::Bytes(_) => self,
        }
    }
}

/// What says whether an `Option` is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// A `bool` before it.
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least.
    pub min: Option<Bound>,
    /// The greatest.
    pub max: Option<Bound>,
}

impl Bounds {
    /// No bounds.
    pub const NONE: Self = Self { min: None, max: None };

    pub(crate) const fn is_none(&self) -> bool {
        self.min.is_none() && self.max.is_none()
    }
}

/// One bound, in both of the forms that it may be compared in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// For integers, lengths and counts.
    pub int: i128,
    /// For floats.
    pub float: f64,
}

impl Bound {
    #[doc(hidden)]
    pub const fn new(int: i128, float: f64) -> Self {
        // A `u128` beyond `i128` wraps when it is cast.
        Self { int: if int < 0 && float > 0.0 { i128::MAX } else { int }, float }
    }
}
