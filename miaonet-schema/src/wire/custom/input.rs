//! Where a custom codec reads.

use super::Primitive;
use crate::budget::Level;
use crate::error::{Error, ErrorKind};
use crate::layout::Endian;
use crate::stack;
use crate::wire::packet::{DecodeWith, Packet};
use crate::wire::{Datum, Role};
use crate::wire::{Io, Reader, Traced, varint};
use core::ops::Range;

/// Where a custom codec reads. It ends where the enclosing `len` region does.
pub struct Input<'de> {
    pub(crate) reader: Reader<'de, Traced>,
    pub(crate) max_memory: usize,
}

/// A codec can recurse through a derived type with no container between, so each counts as one.
pub(super) fn level<T: Packet>(max_memory: usize) -> Level {
    Level::new(
        true,
        size_of::<T>(),
        T::OUTERMOST_STACK,
        T::FACTS.defaults.max_stack.min(stack::DEFAULT_MAX_STACK),
        max_memory,
    )
}

impl<'de> Input<'de> {
    /// The bytes not read yet.
    #[inline]
    pub fn peek(&self) -> &'de [u8] {
        self.reader.rest()
    }

    /// How many bytes of the message have been read. Inside a `via`, the message is what that gave.
    #[inline]
    pub fn position(&self) -> usize {
        self.reader.offset()
    }

    /// Takes `len` bytes.
    ///
    /// # Errors
    /// If there are fewer.
    #[inline]
    pub fn bytes(&mut self, len: usize) -> Result<&'de [u8], Error> {
        let bytes = self.reader.take(len)?;
        self.reader.note(Role::Value, || Datum::Bytes);
        Ok(bytes)
    }

    /// Takes `N` bytes.
    ///
    /// # Errors
    /// If there are fewer.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let bytes = self.reader.take_array()?;
        self.reader.note(Role::Value, || Datum::Bytes);
        Ok(bytes)
    }

    /// Reads a number of fixed width.
    ///
    /// # Errors
    /// If the input ends before it does.
    #[inline]
    pub fn number<T: Primitive>(&mut self, endian: Endian) -> Result<T, Error> {
        T::read(&mut self.reader, endian)
    }

    /// Reads a LEB128 number.
    ///
    /// # Errors
    /// If the input ends before it does, or it has more than 64 bits.
    #[inline]
    pub fn varint(&mut self) -> Result<u64, Error> {
        let number = varint::get(&mut self.reader, 64)?;
        self.reader.note(Role::Value, || Datum::Bytes);
        Ok(number as u64)
    }

    /// Bytes that have been read already, by their [positions](Self::position).
    ///
    /// Each look counts its length, and 16 more, towards `max_memory`. So pointers cannot make a small
    /// message take long, even if they form a loop.
    ///
    /// # Errors
    /// If the bytes do not all lie before the position, or the limit has been reached.
    pub fn earlier(&mut self, range: Range<usize>) -> Result<&'de [u8], Error> {
        const COST_OF_A_LOOK: usize = 16;

        let bytes = self.reader.input()[..self.position()].get(range);
        let bytes = bytes.ok_or_else(|| Error::custom("a pointer does not lead backwards"))?;
        self.reader.charge(bytes.len() + COST_OF_A_LOOK, self.max_memory)?;
        Ok(bytes)
    }

    /// The `S` that all codecs share for the length of this message. It starts as its default,
    /// and does so anew inside a `via` or [`read_from`](Self::read_from), as positions do.
    #[cfg(feature = "alloc")]
    pub fn state<S: Default + 'static>(&mut self) -> &mut S {
        super::state(&mut self.reader.notes().state)
    }

    /// Reads a derived type.
    ///
    /// # Errors
    /// If it does not decode.
    #[inline]
    pub fn read<T: DecodeWith<'de, ()>>(&mut self) -> Result<T, Error> {
        self.read_with(&mut ())
    }

    /// Reads a derived type that has a context.
    ///
    /// # Errors
    /// If it does not decode.
    #[inline]
    pub fn read_with<T: DecodeWith<'de, C>, C>(&mut self, context: &mut C) -> Result<T, Error> {
        self.reader.nested(&level::<T>(self.max_memory), |r| T::get_packet(r, context))
    }

    /// Reads a derived type that fills `bytes`, such as those that the codec has decrypted.
    ///
    /// Use this and never `T::decode`. It is part of the same message: it shares the limits, takes
    /// linear time however deep it nests, and shows in `explain`.
    ///
    /// # Errors
    /// If it does not decode. The error has the offset of the codec's field.
    #[inline]
    pub fn read_from<'b, T: DecodeWith<'b, ()>>(&mut self, bytes: &'b [u8]) -> Result<T, Error> {
        self.read_from_with(bytes, &mut ())
    }

    /// Like [`read_from`](Self::read_from), for a type that has a context.
    ///
    /// # Errors
    /// If it does not decode.
    pub fn read_from_with<'b, T: DecodeWith<'b, C>, C>(
        &mut self,
        bytes: &'b [u8],
        context: &mut C,
    ) -> Result<T, Error> {
        let (mut budget, level) = (self.reader.budget, level::<T>(self.max_memory));
        budget.bytes.origin = self.reader.progress();
        let outcome = self.reader.child(bytes, budget, 0, |inner| {
            let value = inner.nested(&level, |r| T::get_packet(r, context))?;
            match inner.rest().len() {
                0 => Ok(value),
                left => Err(ErrorKind::TrailingBytes(left).into()),
            }
        });
        outcome.map_err(Error::unplaced)
    }
}
