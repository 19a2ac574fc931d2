//! A scanner with a buffer of its own.

use super::{Error, Scanner, extent};
use crate::{Decode, DecodeWith};
use alloc::vec::Vec;

/// The room that a buffer keeps once the large packet that stretched it is gone.
const RETAINED: usize = 64 * 1024;

/// Takes the bytes of a stream in pieces of any size, and gives its packets.
///
/// A stream must be able to tell where a packet ends. A type with no `frame` that ends in `rest`
/// or `remaining`, has a context, or takes no bytes is refused when the program is built:
///
/// ```compile_fail,E0080
/// # use miaonet_schema::prelude::*;
/// #[derive(Packet)]
/// struct Endless(#[packet(len = rest)] String);
///
/// let _ = miaonet_schema::stream::Deframer::new().next::<Endless>();
/// ```
#[derive(Clone, Debug)]
pub struct Deframer<C = ()> {
    scanner: Scanner<C>,
    buffer: Vec<u8>,
    /// How much of the buffer's front is used up.
    used: usize,
    is_finished: bool,
}

impl Deframer {
    /// A deframer with the default limit, which stops at bytes that do not decode.
    pub const fn new() -> Self {
        Self::with_context(())
    }

    /// After an error, the bytes of the packet at fault without those behind it, for
    /// [`explain`](crate::explain()).
    pub fn bad_packet<'a, T: Decode<'a>>(&'a self) -> &'a [u8] {
        let pending = self.pending();
        &pending[..extent::bad_packet_len::<T, ()>(&pending, &mut ())]
    }
}

impl Default for Deframer {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Deframer<C> {
    /// A deframer for types whose format has a `context`.
    pub const fn with_context(context: C) -> Self {
        let scanner = Scanner::with_context(context);
        Self { scanner, buffer: Vec::new(), used: 0, is_finished: false }
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other.
    #[must_use]
    pub fn with_limit(self, bytes: usize) -> Self {
        Self { scanner: self.scanner.with_limit(bytes), ..self }
    }

    /// Skips a byte at a time past whatever does not decode or is over the limit, as on a noisy
    /// serial line. [`next`](Self::next) then never fails.
    ///
    /// A false start holds back the packets behind it until as many bytes have come as it claims,
    /// or until [`finish`](Self::finish). So set the [limit](Self::with_limit) to the largest packet.
    ///
    /// A context is cloned for each attempt, and put back if that fails.
    /// This replaces [`skipping_malformed`](Self::skipping_malformed).
    #[must_use]
    pub fn resynchronizing(self) -> Self
    where
        C: Clone,
    {
        Self { scanner: self.scanner.resynchronizing(), ..self }
    }

    /// Steps over a whole frame that does not decode, and hands it over in [`Error::Skipped`].
    ///
    /// A bad header, a frame over the limit and a type with no `frame` still stop the stream.
    ///
    /// A context is cloned for each attempt, and put back if that fails.
    /// This replaces [`resynchronizing`](Self::resynchronizing).
    #[must_use]
    pub fn skipping_malformed(self) -> Self
    where
        C: Clone,
    {
        Self { scanner: self.scanner.skipping_malformed(), ..self }
    }

    /// Adds the next bytes of the stream.
    pub fn push(&mut self, bytes: &[u8]) {
        // Moving no more than was used up keeps the copying linear.
        if self.used >= self.pending().len() {
            self.buffer.drain(..self.used);
            self.used = 0;
            self.buffer.shrink_to(RETAINED.max(2 * (self.buffer.len() + bytes.len())));
        }
        self.buffer.extend_from_slice(bytes);
        self.is_finished &= bytes.is_empty();
    }

    /// Says that no more bytes will come, so that [`next`](Self::next) waits for none.
    ///
    /// Pushing more takes that back, so it also suits a line that has gone quiet.
    pub fn finish(&mut self) {
        self.is_finished = true;
    }

    /// The next packet, or `None` until all of it has come. It may borrow from the deframer, and
    /// each call may ask for another type.
    ///
    /// # Errors
    /// If the packet is malformed, is over the limit, or is cut short by [`finish`](Self::finish).
    /// Unless this deframer goes on after bad bytes, the contents of a context are then unspecified.
    #[inline]
    pub fn next<'a, T: DecodeWith<'a, C>>(&'a mut self) -> Result<Option<T>, Error> {
        Ok(self.next_with_bytes()?.map(|(packet, _)| packet))
    }

    /// Like [`next`](Self::next), with the packet's bytes, header included.
    ///
    /// # Errors
    /// As for [`next`](Self::next).
    #[inline]
    pub fn next_with_bytes<'a, T: DecodeWith<'a, C>>(
        &'a mut self,
    ) -> Result<Option<(T, &'a [u8])>, Error> {
        let (mut rest, before) = (&self.buffer[self.used..], self.scanner.bytes_received());
        let packet = self.scanner.next_in_stream::<T, Error>(&mut rest, self.is_finished);
        self.used = self.buffer.len() - rest.len();
        let size = (self.scanner.bytes_received() - before) as usize;
        Ok(packet?.map(|packet| (packet, &self.buffer[self.used - size..self.used])))
    }

    /// The bytes that have been pushed, but neither decoded nor skipped.
    pub fn pending(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    /// The context.
    pub fn context_mut(&mut self) -> &mut C {
        self.scanner.context_mut()
    }

    /// The size of all the packets given so far.
    pub fn bytes_received(&self) -> u64 {
        self.scanner.bytes_received()
    }

    /// How many bytes have been skipped so far.
    pub fn bytes_skipped(&self) -> u64 {
        self.scanner.bytes_skipped()
    }
}
