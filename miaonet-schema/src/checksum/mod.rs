//! The built-in sums, for `checksum(with = …)`.
//!
//! They are no hooks: the layout says what they are. They also need no copy of a range that holds its
//! own checksum. A closure can call one, as in `INTERNET(bytes)`, or on several parts:
//!
//! ```
//! use miaonet_schema::checksum::{INTERNET, XOR};
//!
//! assert_eq!(XOR(&[1, 2, 4]), 7);
//! assert_eq!(INTERNET.of([&[0x45, 0][..], &[0, 0x1c]]), !0x451c);
//! ```
//!
//! With the feature `crc`, all of the crc crate's catalogue is here too, such as `CRC_32_ISCSI`.

mod algorithm;
#[cfg(feature = "crc")]
mod catalogue;

#[cfg(feature = "crc")]
pub use catalogue::*;

#[cfg(feature = "alloc")]
use crate::layout::Sum;
use crate::number::Operand;
use algorithm::Algorithm;
use core::marker::PhantomData;
use core::ops::Deref;

/// RFC 1071: the inverted sum of big-endian 16-bit words, with the carries added back in.
pub const INTERNET: BuiltIn<algorithm::Internet> = BuiltIn(PhantomData);
/// The sum of the bytes. As a checksum's `with`, it wraps at the width of the `repr`.
pub const SUM: BuiltIn<algorithm::Add> = BuiltIn(PhantomData);
/// The exclusive or of the bytes.
pub const XOR: BuiltIn<algorithm::Xor> = BuiltIn(PhantomData);

/// The type of the built-in sums. It can be called like a `fn(&[u8]) -> integer`.
pub struct BuiltIn<A>(PhantomData<A>);

impl<A: Algorithm> BuiltIn<A> {
    /// The sum of these parts, one after another.
    #[inline]
    pub fn of<'b>(&self, parts: impl IntoIterator<Item = &'b [u8]>) -> A::Output {
        A::sum(parts.into_iter())
    }

    /// The sum of `first`, such as a pseudo-header, and then of a checksum's range.
    #[inline]
    pub fn after(&self, first: &[u8], range: Covered<'_>) -> A::Output {
        A::after(first, range)
    }
}

impl<A: Algorithm> Deref for BuiltIn<A> {
    type Target = fn(&[u8]) -> A::Output;

    #[inline]
    fn deref(&self) -> &Self::Target {
        const { &((|bytes| A::sum([bytes].into_iter())) as fn(&[u8]) -> A::Output) }
    }
}

/// The bytes of a checksum's range, with zeros for the checksum itself.
///
/// A closure that asks for this, as in `|bytes: Covered|`, is spared the copy that a `&[u8]` needs
/// when the checksum lies inside its range.
#[derive(Clone, Copy, Debug)]
pub struct Covered<'b> {
    whole: &'b [u8],
    /// Where the checksum is in `whole`, and how many bytes count as zeros there.
    place: usize,
    zeros: usize,
}

impl<'b> Covered<'b> {
    /// All of `whole` with `zeros` at `place`, if they fit.
    #[inline]
    pub(crate) fn around(whole: &'b [u8], place: usize, zeros: usize) -> Option<Self> {
        (whole.get(place..)?.len() >= zeros).then_some(Self { whole, place, zeros })
    }

    /// The bytes, in order. Any part may be empty.
    #[inline]
    pub fn parts(self) -> [&'b [u8]; 3] {
        let (before, rest) = self.whole.split_at(self.place);
        [before, &[0; 16][..self.zeros], &rest[self.zeros..]]
    }

    /// How many bytes there are.
    #[inline]
    pub fn len(self) -> usize {
        self.whole.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

impl<'b> From<&'b [u8]> for Covered<'b> {
    #[inline]
    fn from(bytes: &'b [u8]) -> Self {
        Self { whole: bytes, place: bytes.len(), zeros: 0 }
    }
}

/// What a checksum's `with` can be.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot compute a checksum",
    note = "`with` takes a `fn(&[u8]) -> integer`, a closure, or a constant from `miaonet_schema::checksum`"
)]
pub trait Summer {
    fn sum(&self, bytes: Covered<'_>) -> i128;

    #[inline]
    fn is_built_in(&self) -> bool {
        false
    }

    /// Whether it must be given bytes that are all in one part.
    #[inline]
    fn needs_a_slice(&self) -> bool {
        false
    }

    #[cfg(feature = "alloc")]
    fn built_in(&self) -> Option<Sum> {
        None
    }
}

impl<F: Fn(&[u8]) -> T, T: Operand> Summer for F {
    #[inline]
    fn sum(&self, bytes: Covered<'_>) -> i128 {
        self(bytes.whole).bits()
    }

    #[inline]
    fn needs_a_slice(&self) -> bool {
        true
    }
}

impl<A: Algorithm> Summer for BuiltIn<A> {
    #[inline(always)]
    fn sum(&self, bytes: Covered<'_>) -> i128 {
        A::after(&[], bytes).bits()
    }

    #[inline]
    fn is_built_in(&self) -> bool {
        true
    }

    #[cfg(feature = "alloc")]
    fn built_in(&self) -> Option<Sum> {
        Some(A::layout())
    }
}

/// Gives a closure the type of its parameter.
#[doc(hidden)]
#[inline]
pub fn of_bytes<T: Operand>(closure: impl Fn(&[u8]) -> T) -> impl Summer {
    closure
}

/// The same, for one that asks for [`Covered`].
#[doc(hidden)]
#[inline]
pub fn of_covered<T: Operand>(closure: impl Fn(Covered<'_>) -> T) -> impl Summer {
    struct Closure<F>(F);

    impl<F: Fn(Covered<'_>) -> T, T: Operand> Summer for Closure<F> {
        #[inline(always)]
        fn sum(&self, bytes: Covered<'_>) -> i128 {
            self.0(bytes).bits()
        }
    }

    Closure(closure)
}

/// A constant that may be a checksum's `with`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "`{Self}` cannot compute a checksum")]
pub trait Width {
    const LEAST_BITS: u32 = 0;
}

impl<F: Fn(&[u8]) -> T, T> Width for F {}

impl<A: Algorithm> Width for BuiltIn<A> {
    const LEAST_BITS: u32 = A::LEAST_BITS;
}

#[doc(hidden)]
pub const fn least_bits<W: Width>(_: &W) -> u32 {
    W::LEAST_BITS
}

/// The full name of `_function`, whose generic arguments may follow only from its taking bytes.
#[doc(hidden)]
pub fn name_of_sum<F: Summer>(_function: F) -> &'static str {
    core::any::type_name::<F>()
}
