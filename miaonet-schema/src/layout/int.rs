//! How an integer is stored.

use super::Interval;
use crate::budget::Budget;
use crate::error::Error;
use core::fmt;

data! {
    /// A byte order. In a bit run it is also the order of the bits.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Endian {
        /// The lowest byte first; bits fill each byte from the bottom.
        Little,
        /// The highest byte first; bits fill each byte from the top.
        Big,
    }

    /// How an integer is stored. It prints as it is declared: `u16`, `varint`.
    #[derive(Copy)]
    pub struct Int {
        /// Fixed or variable in width.
        pub form: IntForm,
        /// Its width, or for a varint that of the widest value.
        pub bits: u32,
        /// Whether it holds negative values.
        pub signed: bool,
        /// The order of a fixed integer, and of any integer's bits in a `bits` type.
        pub endian: Endian,
        /// Whether it shares a byte with a neighbour.
        pub place: Place,
    }

    /// A primitive integer type.
    #[derive(Copy, PartialEq, Eq)]
    pub struct IntType {
        /// Its width.
        pub bits: u32,
        /// Whether it holds negative values.
        pub signed: bool,
    }

    /// The family of an [`Int`].
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum IntForm {
        /// Two's complement, in a fixed number of bits.
        Fixed,
        /// LEB128 of the two's complement.
        Varint,
        /// LEB128 with the sign in the lowest bit.
        Zigzag,
        /// A user's own, which is a hook.
        Custom(&'static OwnInt),
    }

    /// Where an [`Int`] lies among the bytes.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Place {
        /// It starts and ends on byte boundaries.
        Aligned,
        /// It starts on a byte boundary and ends within a byte.
        StartsRun,
        /// It may start within a byte.
        InRun,
        /// It is in a `bits` type, where only the data says at which bit it starts.
        Streamed,
    }
}

impl Endian {
    #[inline]
    pub(crate) const fn is_big(self) -> bool {
        matches!(self, Self::Big)
    }
}

/// A [`CustomInt`](crate::CustomInt), without its type.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct OwnInt {
    /// Its [`NAME`](crate::CustomInt::NAME).
    pub name: &'static str,
    #[cfg_attr(feature = "serde", serde(serialize_with = "serialize_path"))]
    pub(crate) path: fn() -> &'static str,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) encode: fn(i128, &mut [u8; 32]) -> Option<usize>,
    /// Reads it from the start of the bytes, and advances them.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) decode: fn(&mut &[u8], &mut Budget) -> Result<i128, Error>,
}

impl OwnInt {
    /// The [full name](core::any::type_name) of its type.
    pub fn path(&self) -> &'static str {
        (self.path)()
    }
}

#[cfg(feature = "serde")]
fn serialize_path<S: serde::Serializer>(
    path: &fn() -> &'static str,
    to: S,
) -> Result<S::Ok, S::Error> {
    to.serialize_str(path())
}

#[doc(hidden)]
impl Int {
    pub const VARINT: Self = Self { form: IntForm::Varint, ..Self::unsigned(32) };
    pub const ZIGZAG: Self = Self { form: IntForm::Zigzag, ..Self::signed(32) };

    #[inline]
    pub const fn unsigned(bits: u32) -> Self {
        let place = if bits.is_multiple_of(8) { Place::Aligned } else { Place::InRun };
        Self { form: IntForm::Fixed, bits, signed: false, endian: Endian::Little, place }
    }

    #[inline]
    pub const fn signed(bits: u32) -> Self {
        Self { signed: true, ..Self::unsigned(bits) }
    }

    #[inline]
    pub const fn placed(self, place: Place) -> Self {
        Self { place, ..self }
    }

    #[inline]
    pub const fn ordered(self, endian: Endian) -> Self {
        Self { endian, ..self }
    }

    /// The integer in a field with this byte order, which is `streamed` in a `bits` type.
    #[inline]
    pub(crate) const fn in_field(self, endian: Endian, streamed: bool) -> Self {
        Self { endian, place: if streamed { Place::Streamed } else { self.place }, ..self }
    }

    /// A varint takes the width and sign of the integer type that it stores.
    #[inline]
    pub(crate) const fn storing(self, bits: u32, signed: bool) -> Self {
        match self.form {
            IntForm::Varint => Self { bits, signed, ..self },
            IntForm::Zigzag if signed || bits == 128 => Self { bits, ..self },
            IntForm::Zigzag => Self { bits: bits + 1, ..self },
            IntForm::Fixed | IntForm::Custom(_) => self,
        }
    }

    /// Lets a 32-bit varint stand for negative IDs or a negative `none`, if `negative`.
    #[inline]
    pub(crate) const fn allowing(self, negative: bool) -> Self {
        match self.form {
            IntForm::Varint if negative => Self { signed: true, ..self },
            _ => self,
        }
    }

    #[inline]
    pub(crate) const fn is_fixed(self) -> bool {
        matches!(self.form, IntForm::Fixed)
    }

    #[inline]
    pub(crate) const fn is_aligned(self) -> bool {
        matches!(self.place, Place::Aligned)
    }

    #[inline]
    pub(crate) const fn is_streamed(self) -> bool {
        matches!(self.place, Place::Streamed)
    }

    /// Whether byte order changes its bytes.
    pub const fn is_ordered(self) -> bool {
        self.is_streamed() || self.is_fixed() && !(self.bits == 8 && self.is_aligned())
    }

    /// The values that it holds, as far as an `i128` goes.
    pub const fn range(self) -> Interval {
        let unused = 128 - self.bits;
        match (self.signed, unused) {
            (true, _) => Interval { first: i128::MIN >> unused, last: i128::MAX >> unused },
            (false, 0) => Interval { first: 0, last: i128::MAX },
            (false, _) => Interval { first: 0, last: (u128::MAX >> unused) as i128 },
        }
    }

    /// Whether `bits` stand for a `u128` that no `i128` equals.
    #[inline]
    pub(crate) const fn is_beyond_i128(self, bits: i128) -> bool {
        self.bits == 128 && !self.signed && bits < 0
    }

    /// Whether `value` is in range. A `u128` travels as the `i128` with the same bits.
    #[inline]
    pub(crate) const fn holds(self, value: i128) -> bool {
        // In 64 bits where that will do, since the optimizer does not narrow a signed check.
        if self.signed && self.bits < 64 {
            let (narrow, unused) = (value as i64, 64 - self.bits);
            return narrow as i128 == value && narrow << unused >> unused == narrow;
        }
        self.wrap(value as u128) == value
    }

    /// The value that the lowest bits of `raw` stand for.
    #[inline]
    pub(crate) const fn wrap(self, raw: u128) -> i128 {
        let unused = 128 - self.bits;
        if self.signed { (raw << unused) as i128 >> unused } else { self.truncate(raw) as i128 }
    }

    #[inline]
    pub(crate) const fn truncate(self, raw: u128) -> u128 {
        raw & (u128::MAX >> (128 - self.bits))
    }
}

impl From<Int> for IntType {
    fn from(Int { bits, signed, .. }: Int) -> Self {
        Self { bits, signed }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            IntForm::Fixed => write!(f, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits),
            IntForm::Varint => f.write_str("varint"),
            IntForm::Zigzag => f.write_str("zigzag"),
            IntForm::Custom(own) => f.write_str(own.name),
        }
    }
}
