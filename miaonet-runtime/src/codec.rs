//! A codec for tokio-util.

use std::marker::PhantomData;

use bytes::{Buf, BytesMut};
use miaonet_schema::stream::{Emitter, Scanner};
use miaonet_schema::{Carries, DecodeWith};
use tokio_util::codec::{Decoder, Encoder};

use crate::Error;
use crate::datagrams::MAX_DATAGRAM;

/// macOS refuses more, unless the socket's send buffer is raised.
const SAFE_DATAGRAM: usize = if cfg!(target_vendor = "apple") { 9216 } else { MAX_DATAGRAM };

/// A tokio-util codec that decodes `In` and encodes `Out`, for `Framed` and `UdpFramed`.
///
/// On a stream, prefer [`Connection`](crate::Connection), and on UDP
/// [`Datagrams`](crate::Datagrams), whose rules for a datagram it follows.
#[derive(Debug)]
pub struct Codec<In, Out, InContext = (), OutContext = ()> {
    scanner: Scanner<InContext>,
    emitter: Emitter<OutContext>,
    send_limit: Option<SendLimit<OutContext>>,
    packets: PhantomData<fn(Out) -> In>,
}

/// A packet's size is known only once it is encoded, so refusing it takes a copy of the context.
#[derive(Debug)]
struct SendLimit<Context> {
    bytes: usize,
    copy: fn(&Context) -> Context,
}

impl<In, Out> Codec<In, Out> {
    /// A codec with the default limits.
    pub fn new() -> Self {
        Self::with_contexts((), ())
    }

    /// A codec that refuses to encode more than a datagram holds.
    ///
    /// Use this one with `UdpFramed`, which never gets past a packet that the socket refuses.
    pub fn for_datagrams() -> Self {
        Self::new().with_send_limit(SAFE_DATAGRAM)
    }
}

impl<In, Out> Default for Codec<In, Out> {
    fn default() -> Self {
        Self::new()
    }
}

impl<In, Out, InContext, OutContext> Codec<In, Out, InContext, OutContext> {
    /// A codec for types whose format has a `context`.
    pub fn with_contexts(incoming: InContext, outgoing: OutContext) -> Self {
        let (scanner, emitter) = (Scanner::with_context(incoming), Emitter::with_context(outgoing));
        Self { scanner, emitter, send_limit: None, packets: PhantomData }
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other.
    #[must_use]
    pub fn with_frame_limit(self, bytes: usize) -> Self {
        Self { scanner: self.scanner.with_limit(bytes), ..self }
    }

    /// Sets the size of the largest packet to encode, header included. By default there is none.
    ///
    /// A packet that is over it, or does not encode, then fails alone: the outgoing context is
    /// cloned for each packet, and put back.
    #[must_use]
    pub fn with_send_limit(self, bytes: usize) -> Self
    where
        OutContext: Clone,
    {
        Self { send_limit: Some(SendLimit { bytes, copy: Clone::clone }), ..self }
    }

    /// The incoming and the outgoing context.
    pub fn contexts_mut(&mut self) -> (&mut InContext, &mut OutContext) {
        (self.scanner.context_mut(), self.emitter.context_mut())
    }
}

impl<In, Out, InContext, OutContext> Decoder for Codec<In, Out, InContext, OutContext>
where
    In: for<'de> DecodeWith<'de, InContext>,
{
    type Item = In;
    type Error = Error;

    #[inline]
    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        let mut turn = Turn { scanner: &mut self.scanner, input, used: 0 };
        turn.scanner.next_after(turn.input, &mut turn.used)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        let mut rest = &input[..];
        let packet = self.scanner.next_in_datagram(&mut rest);
        input.advance(input.len() - rest.len());
        Ok(packet?)
    }
}

impl<In, Out, InContext, OutContext> Encoder<Out> for Codec<In, Out, InContext, OutContext>
where
    Out: Carries<Out, OutContext>,
{
    type Error = Error;

    #[inline]
    fn encode(&mut self, packet: Out, output: &mut BytesMut) -> Result<(), Error> {
        match &self.send_limit {
            Some(limit) if !self.emitter.is_closed() => {
                let context = self.emitter.context_mut();
                let saved = Out::HAS_CONTEXT.then(|| (limit.copy)(context));
                let encoded = encode_within::<Out, _, _>(&packet, output, context, limit.bytes);
                if let (Err(_), Some(saved)) = (&encoded, saved) {
                    *context = saved;
                }
                encoded
            }
            _ => Ok(self.emitter.encode::<Out, _>(&packet, output)?),
        }
    }
}

/// Appends `packet` unless it is over `limit`. After an error, `context` may have changed.
#[inline]
pub(crate) fn encode_within<Out: Carries<P, Context>, P, Context>(
    packet: &P,
    output: &mut BytesMut,
    context: &mut Context,
    limit: usize,
) -> Result<(), Error> {
    let start = output.len();
    Out::encode_packet(packet, output, context).map_err(Error::Encode)?;
    let size = output.len() - start;
    if size > limit {
        output.truncate(start);
        return Err(Error::TooLarge { size, limit });
    }
    Ok(())
}

/// One look at `Framed`'s buffer. It tidies up when dropped, once the packet is in its final place:
/// doing so any earlier would have the packet copied.
struct Turn<'a, Context> {
    scanner: &'a mut Scanner<Context>,
    input: &'a mut BytesMut,
    used: usize,
}

impl<Context> Drop for Turn<'_, Context> {
    #[inline]
    fn drop(&mut self) {
        match self.used {
            0 => prepare_read(self.input, self.scanner.last_wanted()),
            used => self.input.advance(used),
        }
    }
}

/// Sizes a buffer that holds the start of a packet of `wanted` bytes or more. Left alone, `Framed`
/// would read into ever less room, and stay at its largest.
fn prepare_read(input: &mut BytesMut, wanted: usize) {
    const READ: usize = 4 * 1024;
    const RETAINED: usize = 64 * 1024;

    // `capacity` omits what was consumed from the front, though it is still allocated.
    if wanted <= RETAINED / 4 && input.try_reclaim(RETAINED + 1) {
        *input = BytesMut::from(&input[..]);
    }
    input.reserve(READ);
}
