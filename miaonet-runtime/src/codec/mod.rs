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
pub(crate) use decoding::ReadBuffer;
pub(crate) use encoding::Encoding;

/// The most that a UDP datagram carries over IPv4.
const MAX_DATAGRAM: usize = 65_507;

/// A tokio-util codec that decodes `In` and encodes `Out`, for `Framed` and `UdpFramed`.
///
/// On a stream, prefer [`Connection`](crate::Connection).
///
/// On UDP a datagram holds any number of packets of a type with a `frame`, or exactly one of any
/// other type, which may then end in `rest`. A bad datagram gives one error and the stream goes on.
#[derive(Debug)]
pub struct Codec<In, Out, InContext = (), OutContext = ()> {
    scanner: Scanner<InContext>,
    encoding: Encoding<Out, OutContext>,
    incoming: PhantomData<fn() -> In>,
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
        Self::new().with_send_limit(MAX_DATAGRAM)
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
        Self { scanner, encoding, incoming: PhantomData }
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other.
    #[must_use]
    pub fn with_frame_limit(self, bytes: usize) -> Self {
        Self { scanner: self.scanner.with_limit(bytes), ..self }
    }

    /// Sets the size of the largest packet to encode, header included. By default there is none.
    #[must_use]
    pub fn with_send_limit(mut self, bytes: usize) -> Self {
        self.encoding.limit = bytes;
        self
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
        self.encoding.encode(&packet, output)
    }
}
