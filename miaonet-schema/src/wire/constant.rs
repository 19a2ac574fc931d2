//! Turning a user's constants into the engine's, with a plain error if one has the wrong type.

use super::{IsStruct, packet::Packet};
use crate::layout::Terminator;
use core::marker::PhantomData;
use core::num::NonZero;
use core::ops::{Range, RangeInclusive};
use core::time::Duration;

/// A named constant in an `until`, which may be a code unit or bytes.
pub struct NamedTerminator<T: 'static>(pub &'static T);

macro_rules! terminators {
    ($variant:ident as $held:ty: $($type:ty $(| $len:ident)?),*) => {$(
        impl$(<const $len: usize>)? NamedTerminator<$type> {
            pub const fn get(self) -> Terminator {
                Terminator::$variant(*self.0 as $held)
            }
        }
    )*};
}

terminators!(Unit as i128: u8, u16, u32, u64, usize, i8, i16, i32, i64, char);
terminators!(Bytes as &[u8]: &'static [u8], &'static [u8; N] | N);

impl<const N: usize> NamedTerminator<[u8; N]> {
    pub const fn get(self) -> Terminator {
        Terminator::Bytes(self.0)
    }
}

impl NamedTerminator<&'static str> {
    pub const fn get(self) -> Terminator {
        Terminator::Bytes(self.0.as_bytes())
    }
}

/// The `n` of `rest - n`.
#[track_caller]
pub const fn spare(len: i128) -> usize {
    assert!(0 <= len && len <= 1 << 16, "`rest` can leave from 0 to 65536 bytes");
    len as usize
}

/// Stands before an `as i128`: `Cast::of(&X).number(X) as i128`.
///
/// No bound can name all that `as` takes, since that includes any plain enum. So the usual wrong
/// types are listed instead. For those, a trait's method is found before this type's own.
pub struct Cast<T>(PhantomData<T>);

impl<T> Cast<T> {
    pub const fn of(_: &T) -> Self {
        Self(PhantomData)
    }

    pub const fn number(&self, value: T) -> T {
        value
    }
}

#[diagnostic::on_unimplemented(
    message = "this attribute needs a number, and not a `{Self}`",
    note = "give it an integer, a `char` or a variant of a plain enum; for a newtype or flags, its integer"
)]
pub trait Number {}

pub trait NotANumber: Sized {
    fn number<U: Number>(self, _: U) -> i128 {
        0
    }
}

pub trait NotAPacketEither: Sized {
    fn number<U: Number>(self, _: U) -> i128 {
        0
    }
}

impl<T: ?Sized> NotANumber for Cast<&T> {}
impl<T, const N: usize> NotANumber for Cast<[T; N]> {}
impl<T> NotANumber for Cast<Option<T>> {}
impl<T> NotANumber for Cast<Range<T>> {}
impl<T> NotANumber for Cast<RangeInclusive<T>> {}
impl<A, B> NotANumber for Cast<(A, B)> {}
impl NotANumber for Cast<Duration> {}
impl<T: Packet<Kind = IsStruct>> NotAPacketEither for Cast<T> {}

macro_rules! non_zero {
    ($($type:ty)*) => { $(impl NotANumber for Cast<NonZero<$type>> {})* };
}

non_zero!(u8 u16 u32 u64 usize);
