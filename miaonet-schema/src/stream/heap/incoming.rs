//! The way in: the cipher, the transform, the scanner and the tap, in that order.

use super::buffer::ReadBuffer;
use super::{BoxedTransform, Cipher, FrameTransform, Heap, Layer, RETAINED, Tap};
use crate::stream::memory::Incoming;
use crate::stream::scanner::Ending;
use crate::stream::{Deframer, Error, Scanner, extent};
use crate::{Decode, DecodeWith, ErrorKind};
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;

pub struct Received {
    stream: ReadBuffer,
    layers: Option<Box<Layers>>,
}

struct Layers {
    cipher: Option<Cipher>,
    /// The latest bytes before deciphering, all the pending ones among them. A new cipher starts
    /// again from those.
    enciphered: VecDeque<u8>,
    transform: Option<BoxedTransform>,
    /// How many pending bytes the transform has searched in vain for the end of their frame.
    seen: usize,
    /// What is left of the last frame that the transform gave.
    unwrapped: ReadBuffer,
    tap: Option<Tap>,
}

/// Where the next packet is.
enum Source {
    Stream,
    /// The stream still has the frame's `held` bytes, until a packet shows that it was no false start.
    Unwrapped {
        held: usize,
    },
    NotHereYet,
}

impl Received {
    /// Deciphers the bytes that have come since `held` were pending.
    #[inline]
    fn admit(&mut self, held: usize) {
        if let Some(layers) = &mut self.layers {
            layers.decipher(&mut self.stream, held);
        }
    }

    fn set_layer(&mut self, layer: Layer) {
        let layers = self.layers.get_or_insert_with(|| {
            Box::new(Layers {
                cipher: None,
                enciphered: VecDeque::new(),
                transform: None,
                seen: 0,
                unwrapped: ReadBuffer::EMPTY,
                tap: None,
            })
        });
        layers.seen = 0;
        match layer {
            Layer::Transform(transform) => layers.transform = Some(transform),
            Layer::Tap(tap) => layers.tap = Some(tap),
            Layer::Cipher(cipher) => {
                let held = self.stream.pending().len();
                let as_they_came = layers.enciphered.iter().rev();
                let pending = self.stream.tail_mut(held).iter_mut().rev();
                pending.zip(as_they_came).for_each(|(byte, original)| *byte = *original);
                layers.cipher = Some(cipher);
                layers.decipher(&mut self.stream, 0);
            }
        }
    }
}

impl Layers {
    fn decipher(&mut self, stream: &mut ReadBuffer, held: usize) {
        let Some(cipher) = &mut self.cipher else { return };
        let new = stream.tail_mut(stream.pending().len() - held);
        self.enciphered.drain(..self.enciphered.len() - held);
        self.enciphered.shrink_to(RETAINED.max(2 * (held + new.len())));
        self.enciphered.extend(&*new);
        if !new.is_empty() {
            cipher(new);
        }
    }

    /// Unwraps a frame, if there is a transform and the last one is used up.
    #[inline(never)]
    fn find_source<C>(
        &mut self,
        stream: &mut ReadBuffer,
        scanner: &mut Scanner<C>,
        ending: Ending,
        limit: usize,
        is_framed: bool,
    ) -> Result<Source, Error> {
        scanner.is_on_trial = false;
        let Self { transform: Some(transform), seen, unwrapped, .. } = self else {
            return Ok(Source::Stream);
        };
        while unwrapped.pending().is_empty() {
            unwrapped.prepare_push(0);
            let input = stream.pending();
            if input.is_empty() {
                return Ok(Source::NotHereYet);
            }
            let (error, whole_frame) = match measure(transform, input, seen, limit) {
                Ok(len) if len > input.len() && ending == Ending::Open => {
                    scanner.expect(len);
                    return Ok(Source::NotHereYet);
                }
                Ok(len) if len > input.len() => {
                    let cause = ErrorKind::Truncated { needed: len - input.len() }.into();
                    (Error::Truncated { received: input.len(), cause }, None)
                }
                Ok(len) => {
                    let frame = &input[..len];
                    match unwrapped.append(|out| unwrap(transform, frame, out, limit)) {
                        // An empty result holds no frames, but may be a packet that has none.
                        Ok(()) if is_framed && unwrapped.pending().is_empty() => {
                            stream.advance(len);
                            continue;
                        }
                        Ok(()) => {
                            scanner.is_on_trial = scanner.is_resynchronizing()
                                && transform.message_prefix_len().is_none();
                            let held = if scanner.is_on_trial { len } else { 0 };
                            stream.advance(len - held);
                            return Ok(Source::Unwrapped { held });
                        }
                        Err(error) => (error, Some(frame)),
                    }
                }
                Err(error) => (error, None),
            };
            *seen = 0;
            let (skipped, outcome) = match whole_frame.zip(transform.message_prefix_len()) {
                Some((frame, prefix)) => {
                    let (is_skipped, outcome) = scanner.recover_message(error, &frame[prefix..]);
                    (if is_skipped { frame.len() } else { 0 }, outcome)
                }
                None => scanner.recover(error, whole_frame),
            };
            stream.advance(skipped);
            outcome?;
        }
        Ok(Source::Unwrapped { held: 0 })
    }
}

/// The least that the frame at the start of `input` takes on the wire. It updates `seen`.
fn measure(
    transform: &BoxedTransform,
    input: &[u8],
    seen: &mut usize,
    limit: usize,
) -> Result<usize, Error> {
    let wire_limit = match transform.message_prefix_len() {
        Some(_) => usize::MAX,
        // What does not compress grows a little, and a packet at the limit must still pass.
        None => limit.saturating_add(limit / 8 + 64),
    };
    // Resynchronizing measures at each byte, so the search must not go as far as all that has come.
    let window = &input[..input.len().min(wire_limit)];
    let size = transform.measure(window, window.len().min(*seen)).map_err(Error::Malformed)?;
    *seen = if size.is_none() { window.len() } else { 0 };
    match size.unwrap_or(window.len() + 1) {
        size if size > wire_limit => Err(Error::TooLarge { size, limit }),
        size => Ok(size.max(1)),
    }
}

/// Unwraps `frame` into `out`, which an error leaves empty.
fn unwrap(
    transform: &BoxedTransform,
    frame: &[u8],
    out: &mut Vec<u8>,
    limit: usize,
) -> Result<(), Error> {
    let error = match transform.unwrap(frame, out, limit) {
        Ok(()) if out.len() <= limit => return Ok(()),
        Ok(()) => Error::TooLarge { size: out.len(), limit },
        Err(cause) if matches!(cause.kind(), ErrorKind::TooMuchMemory(_)) => {
            Error::TooLarge { size: limit.saturating_add(1), limit }
        }
        Err(cause) => Error::Malformed(cause),
    };
    out.clear();
    Err(error)
}

impl Incoming for Received {
    const EMPTY: Self = Self { stream: ReadBuffer::EMPTY, layers: None };

    fn pending(&self) -> &[u8] {
        self.stream.pending()
    }

    fn room(&mut self, wanted: usize) -> &mut [u8] {
        self.stream.prepare_read(wanted);
        self.stream.room()
    }

    fn fill(&mut self, len: usize) {
        let held = self.stream.pending().len();
        self.stream.fill(len);
        self.admit(held);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take<'a, T: DecodeWith<'a, C>, C, E: From<Error>>(
        &'a mut self,
        scanner: &mut Scanner<C>,
        mut ending: Ending,
        frame: &mut &'a [u8],
    ) -> Result<Option<T>, E> {
        let (mut source, mut tap, mut wire) = (&mut self.stream, None, None);
        if let Some(layers) = &mut self.layers {
            let limit = scanner.limit::<T>();
            match layers.find_source(source, scanner, ending, limit, T::FRAMED)? {
                Source::Stream => {}
                Source::Unwrapped { held } => {
                    wire = Some((core::mem::replace(&mut source, &mut layers.unwrapped), held));
                    ending = Ending::Message;
                }
                Source::NotHereYet => return Ok(None),
            }
            tap = layers.tap.as_mut();
        }
        let (bytes, used, owner) = source.lend();
        scanner.scan(bytes, used, owner, ending, |bytes, is_sound| {
            *frame = bytes;
            if let Some((stream, held)) = &mut wire {
                stream.advance(if is_sound { *held } else { (*held).min(1) });
            }
            if let Some(tap) = &mut tap {
                tap(bytes);
            }
        })
    }
}

impl fmt::Debug for Received {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.stream.pending().len())
    }
}

impl Deframer<(), Heap> {
    /// A deframer with the default limit, which stops at bytes that do not decode.
    pub const fn new() -> Self {
        Self::with_context(())
    }

    /// After an error, the bytes of the packet at fault without those behind it, for
    /// [`explain`](crate::explain()).
    pub fn bad_packet<'a, T: Decode<'a>>(&'a self) -> &'a [u8] {
        let unwrapped = self.buffer.layers.as_ref().map(|layers| layers.unwrapped.pending());
        let input = unwrapped.filter(|bytes| !bytes.is_empty()).unwrap_or(self.pending());
        &input[..extent::bad_packet_len::<T, ()>(input, &mut ())]
    }
}

impl Default for Deframer<(), Heap> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Deframer<C, Heap> {
    /// A deframer for types whose format has a `context`.
    pub const fn with_context(context: C) -> Self {
        Self::in_memory(context)
    }

    /// Adds the next bytes of the stream.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.stream.prepare_push(bytes.len());
        self.append(|buffer| buffer.extend_from_slice(bytes));
    }

    /// Lets `read` append the next bytes of the stream to a vector with room for them, which it
    /// must not otherwise change. Unlike [`room`](Self::room), this zeroes nothing.
    #[inline]
    pub fn read_with<R>(&mut self, read: impl FnOnce(&mut Vec<u8>) -> R) -> R {
        let wanted = self.scanner.last_wanted();
        self.buffer.stream.prepare_read(wanted);
        let (outcome, has_grown) = self.append(read);
        if !has_grown && self.buffer.stream.is_large() {
            // The stream has gone quiet, so this shrinks it.
            self.buffer.stream.prepare_read(wanted);
        }
        outcome
    }

    #[inline]
    fn append<R>(&mut self, append: impl FnOnce(&mut Vec<u8>) -> R) -> (R, bool) {
        let held = self.pending().len();
        let outcome = self.buffer.stream.append(append);
        let has_grown = self.pending().len() > held;
        self.is_finished &= !has_grown;
        self.buffer.admit(held);
        (outcome, has_grown)
    }

    /// Applies `layer` to all that follows the last packet given, the bytes that are already here
    /// included. It replaces an earlier layer of its kind.
    pub fn set_layer(&mut self, layer: Layer) {
        self.scanner.is_tapped |= matches!(layer, Layer::Tap(_));
        self.buffer.set_layer(layer);
        self.scanner.expect(1);
    }
}
