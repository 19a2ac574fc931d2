//! Where a custom codec writes.

use super::Primitive;
use super::input::level;
use crate::error::Error;
use crate::layout::Endian;
use crate::wire::packet::EncodeWith;
use crate::wire::{Io, Traced, Writer, varint};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// Where a custom codec writes.
pub struct Output<'w> {
    pub(crate) writer: Writer<'w, Traced>,
    pub(crate) max_memory: usize,
}

impl Output<'_> {
    /// Appends bytes.
    ///
    /// # Errors
    /// If the buffer is full, and cannot grow.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.writer.put(bytes)
    }

    /// Appends a number of fixed width.
    ///
    /// # Errors
    /// As for [`bytes`](Self::bytes).
    #[inline]
    pub fn number(&mut self, number: impl Primitive, endian: Endian) -> Result<(), Error> {
        number.write(&mut self.writer, endian)
    }

    /// Appends a LEB128 number.
    ///
    /// # Errors
    /// As for [`bytes`](Self::bytes).
    #[inline]
    pub fn varint(&mut self, number: u64) -> Result<(), Error> {
        varint::put(&mut self.writer, number)
    }

    /// How many bytes of the message have been written, as [`Input::position`](super::Input::position)
    /// will have it. If a varint before here then outgrows one byte, encoding fails.
    pub fn position(&mut self) -> usize {
        self.writer.extras().positioned = Some(self.writer.mark());
        self.writer.position() - self.writer.budget.bytes.origin
    }

    /// The `S` that all codecs share for the length of this message. It starts as its default.
    #[cfg(feature = "alloc")]
    pub fn state<S: Default + 'static>(&mut self) -> &mut S {
        super::state(&mut self.writer.extras().state)
    }

    /// Appends a derived type.
    ///
    /// # Errors
    /// If it does not encode.
    #[inline]
    pub fn write<T: EncodeWith<()>>(&mut self, value: &T) -> Result<(), Error> {
        self.write_with(value, &mut ())
    }

    /// Appends a derived type that has a context.
    ///
    /// # Errors
    /// If it does not encode.
    #[inline]
    pub fn write_with<T: EncodeWith<C>, C>(
        &mut self,
        value: &T,
        context: &mut C,
    ) -> Result<(), Error> {
        self.writer.nested(&level::<T>(self.max_memory), |w| T::put_packet(value, w, context))
    }

    /// The bytes of a derived type, for the codec to change before it writes them. It is the other
    /// half of [`Input::read_from`](super::Input::read_from), and shares the limits as that does.
    ///
    /// # Errors
    /// If it does not encode.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn bytes_of<T: EncodeWith<()>>(&mut self, value: &T) -> Result<Vec<u8>, Error> {
        self.bytes_of_with(value, &mut ())
    }

    /// Like [`bytes_of`](Self::bytes_of), for a type that has a context.
    ///
    /// # Errors
    /// If it does not encode.
    #[cfg(feature = "alloc")]
    pub fn bytes_of_with<T: EncodeWith<C>, C>(
        &mut self,
        value: &T,
        context: &mut C,
    ) -> Result<Vec<u8>, Error> {
        let level = level::<T>(self.max_memory);
        let outcome = self.writer.aside(|w| w.nested(&level, |w| T::put_packet(value, w, context)));
        let (bytes, budget) = outcome.map_err(Error::unplaced)?;
        self.writer.budget.settle(&budget);
        Ok(bytes)
    }
}
