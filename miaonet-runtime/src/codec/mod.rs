//! Packets to bytes and back, with no I/O.

pub(crate) mod buffer;
mod decoding;
mod encoding;

use std::marker::PhantomData;

use bytes::BytesMut;
use miaonet_schema::stream::Scanner;
use miaonet_schema::{Carries, DecodeWith};
use tokio_util::codec::{Decoder, Encoder};

use crate::Error;
use crate::datagrams::MAX_DATAGRAM;
pub(crate) use decoding::ReadBuffer;
pub(crate) use encoding::{Encoding, encode_within};

/// macOS refuses more, unless the socket's send buffer is raised.
const SAFE_DATAGRAM: usize = if cfg!(target_vendor = "apple") { 9216 } else { MAX_DATAGRAM };

/// A tokio-util codec that decodes `In` and encodes `Out`, for `Framed` and `UdpFramed`.
///
/// On a stream, prefer [`Connection`](crate::Connection), and on UDP
/// [`Datagrams`](crate::Datagrams), whose rules for a datagram it follows.
#[derive(Debug)]
pub struct Codec<In, Out, InContext = (), OutContext = ()> {
    scanner: Scanner<InContext>,
    encoding: Encoding<Out, OutContext>,
    send_limit: Option<SendLimit<OutContext>>,
    incoming: PhantomData<fn() -> In>,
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
        let (scanner, encoding) = (Scanner::with_context(incoming), Encoding::new(outgoing));
        Self { scanner, encoding, send_limit: None, incoming: PhantomData }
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
        (self.scanner.context_mut(), &mut self.encoding.context)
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
        self.scanner.next_in_stream(&mut ReadBuffer(input), false)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<In>, Error> {
        decoding::next_in_datagram(&mut self.scanner, input)
    }
}

impl<In, Out, InContext, OutContext> Encoder<Out> for Codec<In, Out, InContext, OutContext>
where
    Out: Carries<Out, OutContext>,
{
    type Error = Error;

    #[inline]
    fn encode(&mut self, packet: Out, output: &mut BytesMut) -> Result<(), Error> {
        match (&self.send_limit, &mut self.encoding) {
            (Some(limit), Encoding { context, closed: false, .. }) => {
                let saved = Out::HAS_CONTEXT.then(|| (limit.copy)(context));
                let encoded = encode_within::<Out, _, _>(&packet, output, context, limit.bytes);
                if let (Err(_), Some(saved)) = (&encoded, saved) {
                    *context = saved;
                }
                encoded
            }
            (_, encoding) => encoding.encode(&packet, output),
        }
    }
}
