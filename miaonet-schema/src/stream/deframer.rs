//! A scanner with a buffer of its own.

use super::memory::Incoming;
use super::scanner::Ending;
use super::{DefaultMemory, Error, Memory, Scanner, assert_delimited};
use crate::raw::{Family, lend_or_keep};
use crate::{DecodeWith, Lend};
use core::marker::PhantomData;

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
#[derive(Debug)]
pub struct Deframer<C = (), M: Memory = DefaultMemory> {
    pub(super) scanner: Scanner<C>,
    pub(super) buffer: M::Incoming,
    pub(super) is_finished: bool,
}

/// What [`Deframer::lend`] gives.
#[doc(hidden)]
#[derive(Debug)]
pub enum Attempt<T, D> {
    /// The next packet.
    Packet(T),
    /// The deframer again, since it needs more bytes.
    Wanting(D),
}

struct Lent<T, C>(PhantomData<(T, C)>);

impl<T: Lend<C>, C> Family for Lent<T, C> {
    type At<'b> = T::At<'b>;
}

impl<C, M: Memory> Deframer<C, M> {
    /// A deframer in any kind of memory, with `context`.
    pub const fn in_memory(context: C) -> Self {
        let mut scanner = Scanner::with_context(context);
        if let Some(capacity) = M::CAPACITY {
            scanner.set_limit(capacity);
        }
        Self { scanner, buffer: M::Incoming::EMPTY, is_finished: false }
    }

    /// Goes on from the same place with another context.
    ///
    /// # Panics
    /// After [`resynchronizing`](Self::resynchronizing) or
    /// [`skipping_malformed`](Self::skipping_malformed), which need to know the context's type.
    pub fn replace_context<New>(self, context: New) -> Deframer<New, M> {
        let Self { scanner, buffer, is_finished } = self;
        Deframer { scanner: scanner.replace_context(context), buffer, is_finished }
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other. In an array, the
    /// default and the most is its size. Under a transform it counts the unwrapped bytes.
    #[must_use]
    pub fn with_limit(self, bytes: usize) -> Self {
        Self {
            scanner: self.scanner.with_limit(bytes.min(M::CAPACITY.unwrap_or(usize::MAX))),
            ..self
        }
    }

    /// Skips a byte at a time past whatever does not decode or is over the limit, as on a noisy
    /// serial line. [`next`](Self::next) then never fails, but for [`Error::Skipped`] if a transform
    /// unwraps a frame that does not decode.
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

    /// Whether it is [resynchronizing](Self::resynchronizing).
    pub fn is_resynchronizing(&self) -> bool {
        self.scanner.is_resynchronizing()
    }

    /// A place to read the next bytes into, which saves the copy that `push` makes. Once
    /// [`next`](Self::next) has given `None`, it is not empty.
    pub fn room(&mut self) -> &mut [u8] {
        self.buffer.room(self.scanner.last_wanted())
    }

    /// Adds the first `len` bytes of the [room](Self::room) that was last given, which must have
    /// that many.
    pub fn fill(&mut self, len: usize) {
        self.buffer.fill(len);
        self.is_finished &= len == 0;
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
        const { assert_delimited::<T>() }
        self.take()
    }

    /// Like [`next`](Self::next), with the packet's bytes, header included.
    ///
    /// # Errors
    /// As for [`next`](Self::next).
    #[inline]
    pub fn next_with_bytes<'a, T: DecodeWith<'a, C>>(
        &'a mut self,
    ) -> Result<Option<(T, &'a [u8])>, Error> {
        const { assert_delimited::<T>() }
        let (ending, mut frame) = (self.ending(), &[][..]);
        let packet = self.buffer.take::<T, C, Error>(&mut self.scanner, ending, &mut frame)?;
        Ok(packet.map(|packet| (packet, frame)))
    }

    /// [`next`](Self::next) for a connection. It gives the caller's error type, since converting the
    /// result would move the packet. The caller must [`assert_delimited`], unless it has messages.
    ///
    /// # Errors
    /// As for [`next`](Self::next).
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take<'a, T: DecodeWith<'a, C>, E: From<Error>>(&'a mut self) -> Result<Option<T>, E> {
        let ending = self.ending();
        self.buffer.take(&mut self.scanner, ending, &mut &[][..])
    }

    /// Like [`take`](Self::take), for a loop that reads until it can return a packet that borrows.
    ///
    /// # Errors
    /// As for [`next`](Self::next), but never when resynchronizing.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend<T: Lend<C>>(&mut self) -> Result<Attempt<T::At<'_>, &mut Self>, Error> {
        let mut frames = self;
        loop {
            let attempt = lend_or_keep::<Lent<T, C>, _, _>(
                frames,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |frames| frames.take::<_, Error>()?.ok_or(None),
            );
            frames = match attempt {
                Ok(packet) => return Ok(Attempt::Packet(packet)),
                Err((None, frames)) => return Ok(Attempt::Wanting(frames)),
                Err((Some(_), frames)) if frames.is_resynchronizing() => frames,
                Err((Some(error), _)) => return Err(error),
            };
        }
    }

    #[inline]
    fn ending(&self) -> Ending {
        if self.is_finished { Ending::Final } else { Ending::Open }
    }

    /// The bytes that have been pushed, but neither decoded nor skipped.
    pub fn pending(&self) -> &[u8] {
        self.buffer.pending()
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
