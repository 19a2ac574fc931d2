//! Typed packets over one byte stream.
//!
//! It drives the [`Codec`] itself. tokio-util's `Framed` reports a clean end after an error and then
//! reads on from mid-frame, keeps its buffers at their largest, and is slower for small packets.

use std::convert::identity;
use std::future::poll_fn;
use std::io::ErrorKind;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::BytesMut;
use futures_core::Stream;
use futures_sink::Sink;
use miaonet_schema::{Carries, DecodeWith};
use tokio::io::{AsyncRead, AsyncWrite, ReadHalf, WriteHalf};
use tokio::net::{TcpStream, ToSocketAddrs};
use tokio::task::coop;
use tokio_util::codec::Decoder;
use tokio_util::io::{poll_read_buf, poll_write_buf};

use crate::codec::{Decoding, Encoding, buffer};
use crate::linger::linger;
use crate::{Codec, Error};

/// Tokio makes a task yield after 128 reads, which may hold a million small packets. Charging for
/// packets too keeps a flood from holding up other tasks; charging for each would slow it down.
const PACKETS_PER_CHARGE: u8 = 8;

/// Receives `In` and sends `Out` over any byte stream. Also a [`Stream`] and a [`Sink`].
///
/// The two contexts are for formats that have one: see [`with_contexts`](Self::with_contexts).
///
/// A stream must be able to tell where an `In` ends. One with no `frame` that ends in `rest` or
/// `remaining`, has a context, or takes no bytes is refused when the program is built:
///
/// ```compile_fail,E0080
/// # use miaonet_runtime::Connection;
/// # use miaonet_schema::prelude::*;
/// #[derive(Packet)]
/// struct Endless(#[packet(len = rest)] String);
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let mut connection: Connection<Endless, (), _> = Connection::new(tokio::io::empty());
/// let _ = connection.recv().await;
/// # }
/// ```
#[derive(Debug)]
pub struct Connection<In, Out, Io = TcpStream, InContext = (), OutContext = ()> {
    io: Io,
    codec: Codec<In, Out, InContext, OutContext>,
    unread: BytesMut,
    unsent: BytesMut,
    read_failed: bool,
    prepaid_packets: u8,
}

/// The receiving half of a [`Connection`], from [`split`](Connection::split).
pub type Reader<In, Io = TcpStream, Context = ()> = Connection<In, (), ReadHalf<Io>, Context, ()>;

/// The sending half of a [`Connection`], from [`split`](Connection::split).
pub type Writer<Out, Io = TcpStream, Context = ()> =
    Connection<(), Out, WriteHalf<Io>, (), Context>;

impl<In, Out> Connection<In, Out> {
    /// Connects over TCP, with `TCP_NODELAY`.
    pub async fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self::new(stream))
    }
}

impl<In, Out, Io> Connection<In, Out, Io> {
    /// Takes over a stream that is already connected.
    pub fn new(io: Io) -> Self {
        Self::with_codec(io, Codec::new())
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext> {
    fn with_codec(io: Io, codec: Codec<In, Out, InContext, OutContext>) -> Self {
        let (unread, unsent) = Default::default();
        Self { io, codec, unread, unsent, read_failed: false, prepaid_packets: 0 }
    }

    fn convert<In2, Out2, InContext2, OutContext2>(
        self,
        incoming: impl FnOnce(InContext) -> InContext2,
        outgoing: impl FnOnce(OutContext) -> OutContext2,
    ) -> Connection<In2, Out2, Io, InContext2, OutContext2> {
        let Self { io, codec: Codec { decoding, encoding }, unread, unsent, read_failed, .. } =
            self;
        let codec =
            Codec { decoding: decoding.convert(incoming), encoding: encoding.convert(outgoing) };
        Connection { unread, unsent, read_failed, ..Connection::with_codec(io, codec) }
    }

    /// Changes the packet types, as after a handshake.
    ///
    /// Keeps the bytes already read, the packets not yet flushed, the limit and the contexts.
    pub fn switch<In2, Out2>(self) -> Connection<In2, Out2, Io, InContext, OutContext> {
        self.convert(identity, identity)
    }

    /// Gives each direction the `context` that its format needs.
    pub fn with_contexts<InContext2, OutContext2>(
        self,
        incoming: InContext2,
        outgoing: OutContext2,
    ) -> Connection<In, Out, Io, InContext2, OutContext2> {
        self.convert(|_| incoming, |_| outgoing)
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other.
    #[must_use]
    pub fn with_frame_limit(mut self, bytes: usize) -> Self {
        self.codec.decoding.set_limit(bytes);
        self
    }

    /// The incoming and the outgoing context.
    pub fn contexts_mut(&mut self) -> (&mut InContext, &mut OutContext) {
        self.codec.contexts_mut()
    }

    /// The size of all the packets received so far.
    pub fn bytes_received(&self) -> u64 {
        self.codec.decoding.consumed()
    }

    /// The stream, for its addresses and options.
    pub fn get_ref(&self) -> &Io {
        &self.io
    }

    /// The stream, and the bytes read from it but not yet decoded. [Flush](Self::flush) first.
    ///
    /// Before starting TLS on the stream, check that there are no such bytes.
    pub fn into_parts(self) -> (Io, BytesMut) {
        (self.io, self.unread)
    }

    /// The stream, the bytes not yet written to it, and what encodes the next ones.
    pub(crate) fn into_sending_parts(self) -> (Io, BytesMut, Encoding<Out, OutContext>) {
        (self.io, self.unsent, self.codec.encoding)
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    Io: AsyncRead + AsyncWrite + Unpin,
{
    /// Splits into halves that different tasks can use. The stream closes when both are dropped.
    pub fn split(self) -> (Reader<In, Io, InContext>, Writer<Out, Io, OutContext>) {
        let Self { io, codec: Codec { decoding, encoding }, unread, unsent, read_failed, .. } =
            self;
        let (input, output) = tokio::io::split(io);
        let reader = Connection::with_codec(input, Codec { decoding, encoding: Encoding::new(()) });
        let writer =
            Connection::with_codec(output, Codec { decoding: Decoding::new(()), encoding });
        (Connection { unread, read_failed, ..reader }, Connection { unsent, ..writer })
    }

    /// [Shuts down](Self::shutdown), then discards input until the peer closes too.
    ///
    /// Dropping a connection that has unread input resets it, and the peer may lose the last
    /// packets; this does not. It takes `timeout` at most, and fails if the writing did not finish.
    pub async fn close(self, timeout: Duration) -> Result<(), Error> {
        let (reader, mut writer) = self.split();
        linger(writer.shutdown(), reader.into_parts().0, timeout).await
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    In: for<'de> DecodeWith<'de, InContext>,
    Io: AsyncRead + Unpin,
{
    /// The next packet, or `None` if the peer closed between packets.
    ///
    /// An error ends the receiving half: later calls give [`Error::Closed`]. Sending still works.
    ///
    /// Cancel-safe: dropping the future loses nothing.
    pub fn recv(&mut self) -> impl Future<Output = Result<Option<In>, Error>> {
        poll_fn(|cx| self.poll_recv(cx))
    }

    #[inline]
    pub(crate) fn poll_recv(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<In>, Error>> {
        if self.read_failed {
            return Poll::Ready(Err(Error::Closed));
        }
        if self.prepaid_packets == 0 {
            ready!(coop::poll_proceed(cx)).made_progress();
            self.prepaid_packets = PACKETS_PER_CHARGE;
        }
        loop {
            let error = match self.codec.decode(&mut self.unread) {
                Ok(Some(packet)) => {
                    self.prepaid_packets -= 1;
                    return Poll::Ready(Ok(Some(packet)));
                }
                Ok(None) => {
                    match ready!(poll_read_buf(Pin::new(&mut self.io), cx, &mut self.unread)) {
                        Ok(0) if self.unread.is_empty() => return Poll::Ready(Ok(None)),
                        Ok(0) => Error::Truncated { received: self.unread.len() },
                        Ok(_) => continue,
                        Err(error) => Error::Io(error),
                    }
                }
                Err(error) => error,
            };
            self.read_failed = true;
            return Poll::Ready(Err(error));
        }
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    Io: AsyncWrite + Unpin,
{
    /// Sends an `Out`, or any member of the registry `Out`, and flushes.
    ///
    /// Cancel-safe: the first poll queues the whole packet, and whatever is left of it goes with
    /// the next `send` or [`flush`](Self::flush). Do not send it again.
    pub async fn send<P>(&mut self, packet: &P) -> Result<(), Error>
    where
        Out: Carries<P, OutContext>,
    {
        self.feed(packet).await?;
        self.flush().await
    }

    /// Like [`send`](Self::send), but writes only once 32 KiB have gathered.
    /// Follow the last packet with [`flush`](Self::flush).
    #[inline]
    pub async fn feed<P>(&mut self, packet: &P) -> Result<(), Error>
    where
        Out: Carries<P, OutContext>,
    {
        let queued = self.codec.encoding.encode(packet, &mut self.unsent);
        if self.must_flush() {
            let flushed = self.flush().await;
            return queued.and(flushed);
        }
        queued
    }

    /// Writes every queued packet. Cancel-safe.
    pub async fn flush(&mut self) -> Result<(), Error> {
        poll_fn(|cx| self.poll_write_out(cx)).await
    }

    /// Flushes and closes the sending half, so that the peer sees a clean end. Receiving still works.
    pub async fn shutdown(&mut self) -> Result<(), Error> {
        self.codec.encoding.closed = true;
        self.flush().await
    }

    fn must_flush(&self) -> bool {
        self.codec.encoding.closed || self.unsent.len() >= buffer::BATCH
    }

    /// Flushes, and closes the sending half if nothing more can follow.
    fn poll_write_out(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        let mut io = Pin::new(&mut self.io);
        while !self.unsent.is_empty() {
            if ready!(poll_write_buf(io.as_mut(), cx, &mut self.unsent))? == 0 {
                return Poll::Ready(Err(Error::Io(ErrorKind::WriteZero.into())));
            }
        }
        buffer::shrink(&mut self.unsent);
        // A shutdown implies a flush.
        let done =
            if self.codec.encoding.closed { io.poll_shutdown(cx) } else { io.poll_flush(cx) };
        done.map_err(Error::Io)
    }
}

// Nothing but the stream is ever pinned.
impl<In, Out, Io: Unpin, InContext, OutContext> Unpin
    for Connection<In, Out, Io, InContext, OutContext>
{
}

/// Ends after its first error.
impl<In, Out, Io, InContext, OutContext> Stream for Connection<In, Out, Io, InContext, OutContext>
where
    In: for<'de> DecodeWith<'de, InContext>,
    Io: AsyncRead + Unpin,
{
    type Item = Result<In, Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.read_failed {
            return Poll::Ready(None);
        }
        self.poll_recv(cx).map(Result::transpose)
    }
}

impl<In, Out, Io, InContext, OutContext> Sink<Out>
    for Connection<In, Out, Io, InContext, OutContext>
where
    Out: Carries<Out, OutContext>,
    Io: AsyncWrite + Unpin,
{
    type Error = Error;

    fn poll_ready(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        if self.must_flush() { self.poll_write_out(cx) } else { Poll::Ready(Ok(())) }
    }

    fn start_send(self: Pin<&mut Self>, packet: Out) -> Result<(), Error> {
        let this = self.get_mut();
        this.codec.encoding.encode(&packet, &mut this.unsent)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.poll_write_out(cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.codec.encoding.closed = true;
        self.poll_write_out(cx)
    }
}
