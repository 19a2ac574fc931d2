//! Buffers of a fixed size, which need no allocator.

use super::memory::{Incoming, Outgoing};
use super::scanner::Ending;
use super::{Deframer, Error, Memory, Scanner};
use crate::wire::Owner;
use crate::{Carries, DecodeWith};
use core::ops::Range;

/// An array of `N` bytes for each direction, which is also the limit on a packet.
#[derive(Debug)]
pub enum Fixed<const N: usize> {}

impl<const N: usize> Memory for Fixed<N> {
    type Incoming = Array<N>;
    type Outgoing = Array<N>;
    const CAPACITY: Option<usize> = Some(N);
}

#[derive(Debug)]
pub struct Array<const N: usize> {
    bytes: [u8; N],
    pending: Range<usize>,
    /// The size of the frame that ends where `pending` starts, while it is still there.
    last_frame: usize,
}

impl<const N: usize> Array<N> {
    const EMPTY: Self = Self { bytes: [0; N], pending: 0..0, last_frame: 0 };

    fn move_to_front(&mut self) {
        self.bytes.copy_within(self.pending.clone(), 0);
        (self.pending, self.last_frame) = (0..self.pending.len(), 0);
    }
}

impl<const N: usize> Incoming for Array<N> {
    const EMPTY: Self = Self::EMPTY;

    fn pending(&self) -> &[u8] {
        &self.bytes[self.pending.clone()]
    }

    fn room(&mut self, _: usize) -> &mut [u8] {
        if self.pending.start > 0 {
            self.move_to_front();
        }
        &mut self.bytes[self.pending.end..]
    }

    fn fill(&mut self, len: usize) {
        self.pending.end += len;
    }

    #[inline]
    fn take<'a, T: DecodeWith<'a, C>, C, E: From<Error>>(
        &'a mut self,
        scanner: &mut Scanner<C>,
        ending: Ending,
        frame: &mut &'a [u8],
    ) -> Result<Option<T>, E> {
        let Self { bytes, pending: Range { start, end }, last_frame } = self;
        let on_frame = |bytes: &'a [u8], _| (*frame, *last_frame) = (bytes, bytes.len());
        scanner.scan(&bytes[..*end], start, Owner::default(), ending, on_frame)
    }
}

impl<const N: usize> Outgoing for Array<N> {
    const EMPTY: Self = Self::EMPTY;

    fn pending(&self) -> &[u8] {
        Incoming::pending(self)
    }

    /// After any packet, since the next may need the whole array.
    fn is_full(&self) -> bool {
        !self.pending.is_empty()
    }

    fn push<Out: Carries<P, C>, P, C>(
        &mut self,
        packet: &P,
        context: &mut C,
    ) -> Result<(), crate::Error> {
        let len = Out::encode_packet_to_slice(packet, self.room(0), context)?;
        self.fill(len);
        Ok(())
    }

    fn advance(&mut self, len: usize) {
        self.pending.start += len;
    }
}

impl Deframer<(), Fixed<0>> {
    /// A deframer in an array of `N` bytes, which is also its limit.
    ///
    /// ```
    /// use miaonet_schema::prelude::*;
    /// use miaonet_schema::stream::Deframer;
    ///
    /// #[derive(Packet)]
    /// #[packet(frame(len = u8))]
    /// struct Line<'a>(#[packet(len = rest)] &'a str);
    ///
    /// let (mut frames, mut input) = (Deframer::fixed::<5>(), &b"\x04miao\x04miao"[..]);
    /// while !input.is_empty() {
    ///     input = frames.push(input);
    ///     while let Some(Line(text)) = frames.next()? {
    ///         assert_eq!(text, "miao");
    ///     }
    /// }
    /// # Ok::<(), miaonet_schema::stream::Error>(())
    /// ```
    pub const fn fixed<const N: usize>() -> Deframer<(), Fixed<N>> {
        const { assert!(N > 0, "a deframer needs room for a packet") }
        Deframer::in_memory(())
    }
}

impl<C, const N: usize> Deframer<C, Fixed<N>> {
    /// Adds as many of `bytes` as fit, and returns the others. Once [`next`](Self::next) has given
    /// `None`, at least one fits.
    #[must_use = "these bytes did not fit: take the packets, and push them again"]
    pub fn push<'b>(&mut self, bytes: &'b [u8]) -> &'b [u8] {
        let room = self.room();
        let (taken, rest) = bytes.split_at(room.len().min(bytes.len()));
        room[..taken.len()].copy_from_slice(taken);
        self.fill(taken.len());
        rest
    }

    /// The frame's bytes, right after [`Error::Skipped`]. Without `alloc`, the error lacks them.
    pub fn skipped_frame(&self) -> &[u8] {
        let Array { bytes, pending, last_frame } = &self.buffer;
        &bytes[pending.start.saturating_sub(*last_frame)..pending.start]
    }
}
