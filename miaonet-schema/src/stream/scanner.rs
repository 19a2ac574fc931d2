//! The rules of framing, over bytes that someone else holds.

use super::{Error, assert_delimited, extent};
use crate::wire::Owner;
use crate::wire::passes::decode;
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
    pub(super) is_tapped: bool,
    /// Whether the input was unwrapped from what may be a false start, of which just one byte is skipped.
    pub(super) is_on_trial: bool,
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
pub enum Ending {
    Open,
    Final,
    /// It is one message: any number of framed packets, or exactly one of another type.
    Message,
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
        Self {
            context,
            limit: None,
            recovery: Recovery::Stop,
            is_tapped: false,
            is_on_trial: false,
            wanted: 1,
            wanted_by: "",
            received: 0,
            skipped: 0,
        }
    }

    /// Goes on from the same place, and under the same limit, with another context.
    ///
    /// # Panics
    /// As for [`Deframer::replace_context`](super::Deframer::replace_context).
    pub fn replace_context<New>(self, context: New) -> Scanner<New> {
        assert!(
            matches!(self.recovery, Recovery::Stop),
            "give the context before calling `resynchronizing` or `skipping_malformed`"
        );
        let Self { limit, is_tapped, received, skipped, .. } = self;
        Scanner { limit, is_tapped, received, skipped, ..Scanner::with_context(context) }
    }

    /// See [`Deframer::with_limit`](super::Deframer::with_limit).
    #[must_use]
    pub fn with_limit(mut self, bytes: usize) -> Self {
        self.set_limit(bytes);
        self
    }

    /// Changes the [limit](Self::with_limit).
    pub const fn set_limit(&mut self, bytes: usize) {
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

    pub(super) fn is_resynchronizing(&self) -> bool {
        matches!(self.recovery, Recovery::SkipByte(_))
    }

    /// The length that the input is known to need before it holds a `T`: at least 1.
    #[inline]
    fn wanted<T>(&self) -> usize {
        if self.wanted > 1 && self.wanted_by == type_name::<T>() { self.wanted } else { 1 }
    }

    /// The least that the last attempt found its packet to take, for sizing a buffer.
    #[doc(hidden)]
    #[inline]
    pub fn last_wanted(&self) -> usize {
        self.wanted
    }

    /// Has the buffer sized for `len` bytes. No type asked for them, so no decoding waits for them.
    pub(super) fn expect(&mut self, len: usize) {
        (self.wanted, self.wanted_by) = (len, "");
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

    /// Like [`next`](Self::next). If `is_finished`, nothing will follow `input`, so `None` means that
    /// all of it is used.
    ///
    /// It gives the caller's own error type, since converting the result would move every packet.
    ///
    /// # Errors
    /// As for [`Deframer::next`](super::Deframer::next).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_in_stream<'de, T: DecodeWith<'de, C>, E: From<Error>>(
        &mut self,
        input: &mut &'de [u8],
        is_finished: bool,
    ) -> Result<Option<T>, E> {
        const { assert_delimited::<T>() }
        self.scan_slice(input, if is_finished { Ending::Final } else { Ending::Open })
    }

    /// Like [`next`](Self::next), starting at `used` in `bytes`. It moves `used` on.
    ///
    /// # Errors
    /// As for [`Deframer::next`](super::Deframer::next).
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_after<'de, T: DecodeWith<'de, C>, E: From<Error>>(
        &mut self,
        bytes: &'de [u8],
        used: &mut usize,
    ) -> Result<Option<T>, E> {
        const { assert_delimited::<T>() }
        self.scan(bytes, used, Owner::default(), Ending::Open, |_, _| {})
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
            if T::FRAMED { self.scan_slice(input, Ending::Final) } else { self.take_all(input) };
        if !matches!(taken, Ok(_) | Err(Error::Skipped { .. })) {
            self.skip(input.len());
            *input = &[];
        }
        taken
    }

    pub(super) fn limit<T: Packet>(&self) -> usize {
        self.limit.unwrap_or(if T::FRAMED { FRAMED_LIMIT } else { UNFRAMED_LIMIT })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scan_slice<'de, T: DecodeWith<'de, C>, E: From<Error>>(
        &mut self,
        input: &mut &'de [u8],
        ending: Ending,
    ) -> Result<Option<T>, E> {
        let mut used = 0;
        let packet = self.scan(input, &mut used, Owner::default(), ending, |_, _| {});
        *input = input.get(used..).unwrap_or_default();
        packet
    }

    /// The next packet after the `used` part of `bytes`. `on_frame` is shown its bytes, or those of a
    /// whole frame that is malformed, and whether they decoded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn scan<'de, T: DecodeWith<'de, C>, E: From<Error>>(
        &mut self,
        bytes: &'de [u8],
        used: &mut usize,
        owner: Owner<'de>,
        ending: Ending,
        mut on_frame: impl FnMut(&'de [u8], bool),
    ) -> Result<Option<T>, E> {
        loop {
            let input = &bytes[*used..];
            let held = input.len();
            if held < self.wanted
                && ending != Ending::Message
                && (held == 0 || ending == Ending::Open && held < self.wanted::<T>())
            {
                return Ok(None);
            }
            let is_alone = !T::FRAMED && ending == Ending::Message;
            let seen = if is_alone { input } else { &input[..held.min(self.limit::<T>())] };
            let (saved, mut rest) = (self.save::<T>(), seen);
            match decode(seen, owner, &mut self.context, is_alone, &mut rest) {
                Ok(packet) => {
                    let size = seen.len() - rest.len();
                    (*used, self.wanted) = (*used + size, 1);
                    self.received += size as u64;
                    on_frame(input.get(..size).unwrap_or_default(), true);
                    return Ok(Some(packet));
                }
                Err(cause) => {
                    let (frame, outcome) =
                        self.wait_or_recover::<T>(input, used, ending, cause, saved);
                    frame.into_iter().for_each(|frame| on_frame(frame, false));
                    outcome?;
                }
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

    /// Handles a failed attempt: notes how many bytes to wait for, skips some of `input`, or gives
    /// the error. It also gives the frame at fault, if that is whole.
    #[cold]
    fn wait_or_recover<'de, T: DecodeWith<'de, C>>(
        &mut self,
        input: &'de [u8],
        used: &mut usize,
        ending: Ending,
        cause: crate::Error,
        saved: Option<C>,
    ) -> (Option<&'de [u8]>, Result<(), Error>) {
        let limit = self.limit::<T>();
        let error = classify(cause, input.len().min(limit), limit);
        // Finding the frame's end decodes it again, which a context would notice.
        let wants_frame = match self.recovery {
            Recovery::Stop => self.is_tapped,
            Recovery::SkipFrame(_) => true,
            Recovery::SkipByte(_) => ending == Ending::Message,
        };
        let frame = match &error {
            Error::Malformed(cause) if wants_frame && extent::is_in_body::<T>(cause) => {
                Some(&input[..extent::bad_packet_len::<T, C>(input, &mut self.context)])
            }
            _ => (ending == Ending::Message).then_some(input),
        };
        self.restore(saved);
        if let (Error::Truncated { received, cause }, Ending::Open) = (&error, ending) {
            self.wanted = received.saturating_add(cause.needed().unwrap_or(0).max(1));
            self.wanted_by = type_name::<T>();
            return (None, Ok(()));
        }
        let (len, outcome) = match (frame, &self.recovery) {
            (Some(_), _) if self.is_on_trial => {
                self.skip(1);
                (input.len(), Err(skipped(input, error)))
            }
            // The next message is a better place to go on than the next byte.
            (Some(frame), Recovery::SkipByte(_) | Recovery::SkipFrame(_)) => {
                self.skip_frame(frame, error)
            }
            _ => self.recover(error, None),
        };
        *used += len;
        (frame, outcome)
    }

    /// How many bytes to skip after `error`, and what to report. `frame` is the one at fault, if it
    /// is whole.
    pub(super) fn recover(
        &mut self,
        error: Error,
        frame: Option<&[u8]>,
    ) -> (usize, Result<(), Error>) {
        match (&self.recovery, &error, frame) {
            (Recovery::SkipByte(_), ..) => (self.skip(1), Ok(())),
            (Recovery::SkipFrame(_), Error::Malformed(_), Some(frame)) => {
                self.skip_frame(frame, error)
            }
            _ => (0, Err(error)),
        }
    }

    /// Like [`recover`](Self::recover), for a `message` that can only be skipped whole. Says whether
    /// it is.
    pub(super) fn recover_message(
        &mut self,
        error: Error,
        message: &[u8],
    ) -> (bool, Result<(), Error>) {
        if self.is_resynchronizing() {
            self.skip(message.len());
            return (true, Ok(()));
        }
        let (_, outcome) = self.recover(error, Some(message));
        (matches!(outcome, Err(Error::Skipped { .. })), outcome)
    }

    fn skip_frame(&mut self, frame: &[u8], error: Error) -> (usize, Result<(), Error>) {
        (self.skip(frame.len()), Err(skipped(frame, error)))
    }

    fn skip(&mut self, len: usize) -> usize {
        self.skipped += len as u64;
        self.wanted = 1;
        len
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

#[cfg_attr(not(feature = "alloc"), expect(unused_variables))]
fn skipped(frame: &[u8], cause: Error) -> Error {
    Error::Skipped {
        #[cfg(feature = "alloc")]
        frame: frame.to_vec(),
        cause: cause.into(),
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
