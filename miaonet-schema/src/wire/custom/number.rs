//! The numbers that a codec can read and write with no derived type around them.

use crate::error::Error;
use crate::layout::Endian;
use crate::wire::{Datum, Role};
use crate::wire::{Reader, Traced, Writer};

/// A number of fixed width: `u8` to `u128`, `i8` to `i128`, `f32` or `f64`.
pub trait Primitive: Sealed {}

/// Unnameable outside this crate.
pub trait Sealed: Sized {
    fn read(r: &mut Reader<'_, Traced>, endian: Endian) -> Result<Self, Error>;
    fn write(self, w: &mut Writer<'_, Traced>, endian: Endian) -> Result<(), Error>;
}

macro_rules! primitives {
    ($($type:ty)*) => {$(
        impl Primitive for $type {}

        impl Sealed for $type {
            #[inline]
            fn read(r: &mut Reader<'_, Traced>, endian: Endian) -> Result<Self, Error> {
                let bytes = r.take_array()?;
                let number = if endian.is_big() { Self::from_be_bytes(bytes) } else { Self::from_le_bytes(bytes) };
                r.note(Role::Value, || Datum::Bytes);
                Ok(number)
            }

            #[inline]
            fn write(self, w: &mut Writer<'_, Traced>, endian: Endian) -> Result<(), Error> {
                w.put_array(if endian.is_big() { self.to_be_bytes() } else { self.to_le_bytes() })
            }
        }
    )*};
}

primitives!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64);
