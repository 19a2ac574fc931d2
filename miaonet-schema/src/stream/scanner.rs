//! The rules of framing, over bytes that someone else holds.

use super::{Error, Unread, extent};
use crate::{DecodeWith, Packet};
use core::any::type_name;

const FRAMED_LIMIT: usize = 1024 * 1024;
/// Lower, since a packet with no frame is decoded again each time that more of it arrives.
const UNFRAMED_LIMIT: usize = 64 * 1024;

/// A [`Deframer`](super::Deframer) without the buffer.
///
/// Each call takes the bytes not yet used, and moves the slice past those that it uses. The next
/// call must start with what is left.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_schema::stream::Scanner;
///
/// #[derive(Packet, Debug, PartialEq)]
/// #[packet(frame(len = u8))]
/// struct Line<'a>(#[packet(len = rest)] &'a str);
///
/// let (mut scanner, mut unread) = (Scanner::new(), &b"\x02hi\x04mi"[..]);
/// assert_eq!(scanner.next(&mut unread)?, Some(Line("hi")));
/// assert_eq!(scanner.next::<Line<'_>>(&mut unread)?, None);
/// assert_eq!(unread, b"\x04mi");
/// # Ok::<(), miaonet_schema::stream::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scanner<C = ()> {
    context: C,
    /// `None` is the default of whichever type is being decoded.
    limit: Option<usize>,
    recovery: Recovery<C>,
    /// The next packet takes at least this many bytes, if it is of the type named `wanted_by`.
    wanted: usize,
    wanted_by: &'static str,
    received: u64,
    skipped: u64,
}

/// What follows bytes that do not decode. Going on takes a copy of the context from before them.
#[derive(Clone, Debug)]
enum Recovery<C> {
    Stop,
    SkipFrame(fn(&C) -> C),
    SkipByte(fn(&C) -> C),
}

/// Whether more bytes may follow the input.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Open,
    Final,
}

impl Scanner {
    /// A scanner with the default limit, which stops at bytes that do not decode.
    pub const fn new() -> Self {
        Self::with_context(())
    }
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Scanner<C> {
    /// A scanner for types whose format has a `context`.
    pub const fn with_context(context: C) -> Self {
        let recovery = Recovery::Stop;
        Self { context, limit: None, recovery, wanted: 1, wanted_by: "", received: 0, skipped: 0 }
    }

    /// Goes on from the same place, and under the same limit, with another context.
    ///
    /// It then stops at bytes that do not decode, since the new context may not be `Clone`.
    pub fn replace_context<New>(self, context: New) -> Scanner<New> {
        let Self { limit, received, skipped, .. } = self;
        Scanner { limit, received, skipped, ..Scanner::with_context(context) }
    }

    /// See [`Deframer::with_limit`](super::Deframer::with_limit).
    #[must_use]
    pub fn with_limit(mut self, bytes: usize) -> Self {
        self.set_limit(bytes);
        self
    }

    /// Changes the [limit](Self::with_limit).
    pub fn set_limit(&mut self, bytes: usize) {
        (self.limit, self.wanted) = (Some(bytes), 1);
    }

    /// See [`Deframer::resynchronizing`](super::Deframer::resynchronizing).
    #[must_use]
    pub fn resynchronizing(self) -> Self
    where
        C: Clone,
    {
        Self { recovery: Recovery::SkipByte(C::clone), ..self }
    }

    /// See [`Deframer::skipping_malformed`](super::Deframer::skipping_malformed).
    #[must_use]
    pub fn skipping_malformed(self) -> Self
    where
        C: Clone,
    {
        Self { recovery: Recovery::SkipFrame(C::clone), ..self }
    }

    /// Whether it is [resynchronizing](Self::resynchronizing).
    pub fn is_resynchronizing(&self) -> bool {
        matches!(self.recovery, Recovery::SkipByte(_))
    }

    /// Whether it is [skipping malformed frames](Self::skipping_malformed).
    pub fn is_skipping_malformed(&self) -> bool {
        matches!(self.recovery, Recovery::SkipFrame(_))
    }

    /// The length that the input is known to need before it holds a `T`: at least 1.
    #[inline]
    pub fn wanted<T>(&self) -> usize {
        if self.wanted > 1 && self.wanted_by == type_name::<T>() { self.wanted } else { 1 }
    }

    /// The context.
    pub fn context_mut(&mut self) -> &mut C {
        &mut self.context
    }

    /// The size of all the packets given so far.
    pub fn bytes_received(&self) -> u64 {
        self.received
    }

    /// How many bytes have been skipped so far.
    pub fn bytes_skipped(&self) -> u64 {
        self.skipped
    }

    /// The packet at the front of `input`, or `None` until all of it is there.
    ///
    /// # Errors
    /// As for [`Deframer::next`](super::Deframer::next).
    #[inline]
    pub fn next<'de, T: DecodeWith<'de, C>>(
        &mut self,
        input: &mut &'de [u8],
    ) -> Result<Option<T>, Error> {
        self.next_in_stream(input, false)
    }

    /// Like [`next`](Self::next), for any buffer. If `is_finished`, nothing will follow `input`, so `None` means
    /// that all of it is used.
    ///
    /// It gives the caller's own error type, since converting the result would move every packet.
    ///
    /// # Errors
    /// As for [`Deframer::next`](super::Deframer::next).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_in_stream<T: Packet, E: From<Error>>(
        &mut self,
        input: &mut impl Unread<T, C>,
        is_finished: bool,
    ) -> Result<Option<T>, E> {
        const {
            assert!(
                T::FRAMED || !T::OPEN_ENDED,
                "a stream cannot tell where `rest` or `remaining` ends: give the type a `frame`"
            );
            assert!(
                T::FRAMED || !T::HAS_CONTEXT,
                "a partial packet would change the context: give the type a `frame`"
            );
            assert!(
                !matches!(T::FIXED_LEN, Some(0)),
                "a stream cannot carry packets of no bytes: give the type a `frame`"
            );
        }
        self.take_first(input, if is_finished { Ending::Final } else { Ending::Open })
    }

    /// The next packet of a datagram, or `None` once it is used up.
    ///
    /// A datagram holds any number of packets with a `frame`, or exactly one without, which may
    /// end in `rest` or have a context.
    ///
    /// # Errors
    /// As for [`Deframer::next`](super::Deframer::next), but any error other than
    /// [`Skipped`](Error::Skipped) uses up the datagram.
    pub fn next_in_datagram<'de, T: DecodeWith<'de, C>>(
        &mut self,
        input: &mut &'de [u8],
    ) -> Result<Option<T>, Error> {
        let taken =
            if T::FRAMED { self.take_first(input, Ending::Final) } else { self.take_all(input) };
        if !matches!(taken, Ok(_) | Err(Error::Skipped { .. })) {
            self.skip::<T>(input, input.len());
        }
        taken
    }

    fn limit<T: Packet>(&self) -> usize {
        self.limit.unwrap_or(if T::FRAMED { FRAMED_LIMIT } else { UNFRAMED_LIMIT })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_first<T: Packet, E: From<Error>>(
        &mut self,
        input: &mut impl Unread<T, C>,
        ending: Ending,
    ) -> Result<Option<T>, E> {
        loop {
            let held = input.bytes().len();
            if held < self.wanted
                && (held == 0 || ending == Ending::Open && held < self.wanted::<T>())
            {
                input.wait_for(self.wanted);
                return Ok(None);
            }
            let (seen, saved) = (held.min(self.limit::<T>()), self.save::<T>());
            match input.decode_prefix(seen, &mut self.context) {
                Ok((packet, rest)) => {
                    let size = seen - rest.len();
                    input.advance(size);
                    self.received += size as u64;
                    self.wanted = 1;
                    return Ok(Some(packet));
                }
                Err(cause) => self.wait_or_recover(input, ending, cause, saved)?,
            }
        }
    }

    fn take_all<'de, T: DecodeWith<'de, C>>(
        &mut self,
        input: &mut &'de [u8],
    ) -> Result<Option<T>, Error> {
        let (size, limit) = (input.len(), self.limit::<T>());
        if size == 0 {
            return Ok(None);
        }
        if size > limit {
            return Err(Error::TooLarge { size, limit });
        }
        let saved = self.save::<T>();
        match T::decode_with(input, &mut self.context) {
            Ok(packet) => {
                *input = &[];
                self.received += size as u64;
                Ok(Some(packet))
            }
            Err(cause) => {
                self.restore(saved);
                Err(classify(cause, size, limit))
            }
        }
    }

    /// After `cause`, raises `wanted` or skips some of `input`, or else gives the error.
    #[cold]
    fn wait_or_recover<T: Packet>(
        &mut self,
        input: &mut impl Unread<T, C>,
        ending: Ending,
        cause: crate::Error,
        saved: Option<C>,
    ) -> Result<(), Error> {
        let limit = self.limit::<T>();
        let seen = input.bytes().len().min(limit);
        let outcome = match (classify(cause, seen, limit), &self.recovery) {
            (Error::Truncated { received, cause }, _) if ending == Ending::Open => {
                self.wanted = received.saturating_add(cause.needed().unwrap_or(0).max(1));
                self.wanted_by = type_name::<T>();
                Ok(())
            }
            (_, Recovery::SkipByte(_)) => {
                self.skip(input, 1);
                Ok(())
            }
            (Error::Malformed(cause), Recovery::SkipFrame(_))
                if extent::is_in_body::<T>(&cause) =>
            {
                let len = extent::bad_packet_len(input, &mut self.context);
                let frame = input.bytes()[..len].to_vec();
                self.skip(input, len);
                Err(Error::Skipped { frame, cause })
            }
            (error, _) => Err(error),
        };
        self.restore(saved);
        outcome
    }

    fn skip<T>(&mut self, input: &mut impl Unread<T, C>, len: usize) {
        input.advance(len);
        self.skipped += len as u64;
        self.wanted = 1;
    }

    /// A copy of the context, if a failure could change it and the stream would then go on.
    #[inline]
    fn save<T: Packet>(&self) -> Option<C> {
        match self.recovery {
            Recovery::SkipFrame(copy) | Recovery::SkipByte(copy) if T::HAS_CONTEXT => {
                Some(copy(&self.context))
            }
            _ => None,
        }
    }

    fn restore(&mut self, saved: Option<C>) {
        if let Some(context) = saved {
            self.context = context;
        }
    }
}

/// What it means for a stream that decoding `received` bytes failed with `cause`.
fn classify(cause: crate::Error, received: usize, limit: usize) -> Error {
    match cause.needed().map(|needed| received.saturating_add(needed.max(1))) {
        None => Error::Malformed(cause),
        Some(size) if size > limit => Error::TooLarge { size, limit },
        Some(_) => Error::Truncated { received, cause },
    }
}
