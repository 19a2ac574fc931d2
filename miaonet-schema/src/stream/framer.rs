//! The sending side: whole packets or nothing, and what is left to write.

use super::memory::Outgoing;
use super::{DefaultMemory, Memory, SendError};
use crate::{Buffer, Carries};

/// A [`Framer`] without the buffer: an outgoing context, and whether it can still be used.
#[derive(Debug)]
pub struct Emitter<C = ()> {
    context: C,
    is_closed: bool,
}

impl<C> Emitter<C> {
    /// An emitter that starts with `context`.
    pub const fn with_context(context: C) -> Self {
        Self { context, is_closed: false }
    }

    /// Appends an `Out`, or any member of the registry `Out`.
    ///
    /// # Errors
    /// If it is closed, or the packet does not encode. With a context, that closes it.
    #[inline]
    pub fn encode<Out: Carries<P, C>, P>(
        &mut self,
        packet: &P,
        out: &mut impl Buffer,
    ) -> Result<(), SendError> {
        self.attempt(Out::HAS_CONTEXT, |context| Out::encode_packet(packet, out, context))
    }

    #[inline]
    fn attempt(
        &mut self,
        has_context: bool,
        encode: impl FnOnce(&mut C) -> Result<(), crate::Error>,
    ) -> Result<(), SendError> {
        if self.is_closed {
            return Err(SendError::Closed);
        }
        // Until this packet is whole, a context may be ahead of the peer's. An error or a panic
        // leaves it so for good.
        self.is_closed = has_context;
        encode(&mut self.context).map_err(SendError::Encode)?;
        self.is_closed = false;
        Ok(())
    }

    /// Refuses further packets.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// Whether further packets are refused.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The context.
    pub fn context_mut(&mut self) -> &mut C {
        &mut self.context
    }
}

/// Takes packets, and gives the bytes of a stream, to be written in pieces of any size.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_schema::stream::Framer;
///
/// #[derive(Packet)]
/// #[packet(frame(len = u8))]
/// struct Line<'a>(#[packet(len = rest)] &'a str);
///
/// let mut frames = Framer::new();
/// frames.push::<Line<'_>, _>(&Line("miao"))?;
/// frames.advance(2);
/// assert_eq!(frames.pending(), b"iao");
/// # Ok::<(), miaonet_schema::stream::SendError>(())
/// ```
#[derive(Debug)]
pub struct Framer<C = (), M: Memory = DefaultMemory> {
    pub(super) emitter: Emitter<C>,
    pub(super) buffer: M::Outgoing,
}

impl<C, M: Memory> Framer<C, M> {
    /// A framer in any kind of memory, with `context`.
    pub const fn in_memory(context: C) -> Self {
        Self { emitter: Emitter::with_context(context), buffer: M::Outgoing::EMPTY }
    }

    /// Goes on from the same place with another context.
    pub fn replace_context<New>(self, context: New) -> Framer<New, M> {
        let emitter = Emitter { context, is_closed: self.emitter.is_closed };
        Framer { emitter, buffer: self.buffer }
    }

    /// Adds an `Out`, or any member of the registry `Out`.
    ///
    /// # Errors
    /// If it is closed, or the packet does not encode. With a context, that closes it.
    #[inline]
    pub fn push<Out: Carries<P, C>, P>(&mut self, packet: &P) -> Result<(), SendError> {
        let Self { emitter, buffer } = self;
        emitter.attempt(Out::HAS_CONTEXT, |context| buffer.push::<Out, P, C>(packet, context))
    }

    /// The bytes that are still to be written.
    #[inline]
    pub fn pending(&self) -> &[u8] {
        self.buffer.pending()
    }

    /// Whether it is time to write: at 32 KiB on the heap, and after each packet in an array.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.buffer.is_full()
    }

    /// Says that the first `len` pending bytes have been written.
    ///
    /// # Panics
    /// If there are fewer.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        assert!(len <= self.pending().len(), "more was written than was pending");
        self.buffer.advance(len);
    }

    /// Gives back the memory that a large packet took, if nothing is pending.
    #[inline]
    pub fn shrink(&mut self) {
        self.buffer.shrink();
    }

    /// Refuses further packets.
    pub fn close(&mut self) {
        self.emitter.close();
    }

    /// Whether further packets are refused.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.emitter.is_closed
    }

    /// The context.
    pub fn context_mut(&mut self) -> &mut C {
        &mut self.emitter.context
    }
}
