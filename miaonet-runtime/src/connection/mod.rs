//! Typed packets over one byte stream.
//!
//! It drives its buffers itself. tokio-util's `Framed` reports a clean end after an error and then
//! reads on from mid-frame, keeps its buffers at their largest, and is slower for small packets.

mod lending;
mod receiving;
mod sending;

use std::convert::identity;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::BytesMut;
use futures_core::Stream;
use futures_sink::Sink;
use miaonet_schema::stream::Scanner;
use miaonet_schema::{Carries, DecodeWith};
use tokio::io::{AsyncRead, AsyncWrite, ReadHalf, WriteHalf};
use tokio::net::{TcpStream, ToSocketAddrs};

use crate::codec::Encoding;
use crate::linger::linger;
use crate::{Error, socket};
use receiving::Receiving;
use sending::Sending;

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
    receiving: Receiving<InContext>,
    sending: Sending<Out, OutContext>,
    incoming: PhantomData<fn() -> In>,
}

/// The receiving half of a [`Connection`], from [`split`](Connection::split).
pub type Reader<In, Io = TcpStream, Context = ()> = Connection<In, (), ReadHalf<Io>, Context, ()>;

/// The sending half of a [`Connection`], from [`split`](Connection::split).
pub type Writer<Out, Io = TcpStream, Context = ()> =
    Connection<(), Out, WriteHalf<Io>, (), Context>;

impl<In, Out> Connection<In, Out> {
    /// Connects over TCP, with `TCP_NODELAY` and the default of
    /// [`Limits::keep_alive`](crate::Limits::keep_alive).
    pub async fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        let stream = TcpStream::connect(address).await?;
        socket::configure((&stream).into(), Some(socket::DEFAULT_KEEP_ALIVE), None);
        Ok(Self::new(stream))
    }
}

impl<In, Out, Io> Connection<In, Out, Io> {
    /// Takes over a stream that is already connected.
    pub fn new(io: Io) -> Self {
        Self::assemble(io, Receiving::new(), Sending::new())
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext> {
    fn assemble(
        io: Io,
        receiving: Receiving<InContext>,
        sending: Sending<Out, OutContext>,
    ) -> Self {
        Self { io, receiving, sending, incoming: PhantomData }
    }

    /// Changes the packet types, as after a handshake.
    ///
    /// Keeps the bytes already read, the packets not yet flushed, the limits and the contexts.
    pub fn switch<In2, Out2>(self) -> Connection<In2, Out2, Io, InContext, OutContext> {
        Connection::assemble(self.io, self.receiving, self.sending.convert(identity))
    }

    /// Gives each direction the `context` that its format needs.
    ///
    /// # Panics
    /// After [`resynchronizing`](Self::resynchronizing) or
    /// [`skipping_malformed`](Self::skipping_malformed), which need to know the context's type.
    pub fn with_contexts<InContext2, OutContext2>(
        self,
        incoming: InContext2,
        outgoing: OutContext2,
    ) -> Connection<In, Out, Io, InContext2, OutContext2> {
        let scanner = &self.receiving.scanner;
        assert!(
            !scanner.is_resynchronizing() && !scanner.is_skipping_malformed(),
            "call `with_contexts` before `resynchronizing` or `skipping_malformed`"
        );
        let receiving = self.receiving.with_scanner(|scanner| scanner.replace_context(incoming));
        Connection::assemble(self.io, receiving, self.sending.convert(|_| outgoing))
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other.
    #[must_use]
    pub fn with_frame_limit(self, bytes: usize) -> Self {
        Self { receiving: self.receiving.with_scanner(|scanner| scanner.with_limit(bytes)), ..self }
    }

    /// Skips a byte at a time past whatever does not decode, as on a noisy serial line.
    /// See [`Deframer::resynchronizing`](miaonet_schema::stream::Deframer::resynchronizing).
    ///
    /// The end of the stream, clean or not, first releases the packets behind a false start.
    #[must_use]
    pub fn resynchronizing(self) -> Self
    where
        InContext: Clone,
    {
        Self { receiving: self.receiving.with_scanner(Scanner::resynchronizing), ..self }
    }

    /// Gives [`Error::Skipped`] for a whole frame that does not decode, and then goes on.
    /// See [`Deframer::skipping_malformed`](miaonet_schema::stream::Deframer::skipping_malformed).
    #[must_use]
    pub fn skipping_malformed(self) -> Self
    where
        InContext: Clone,
    {
        Self { receiving: self.receiving.with_scanner(Scanner::skipping_malformed), ..self }
    }

    /// Sets how many bytes may wait, left by cancelled sends, before a further packet is refused
    /// with [`Error::Overflow`]. The default is 1 MiB, and the least is the 32 KiB that
    /// [`feed`](Self::feed) gathers. It does not limit the size of a packet.
    #[must_use]
    pub fn with_backlog_limit(mut self, bytes: usize) -> Self {
        self.sending.set_backlog_limit(bytes);
        self
    }

    /// The incoming and the outgoing context.
    pub fn contexts_mut(&mut self) -> (&mut InContext, &mut OutContext) {
        (self.receiving.scanner.context_mut(), &mut self.sending.encoding.context)
    }

    /// The size of all the packets received so far.
    pub fn bytes_received(&self) -> u64 {
        self.receiving.scanner.bytes_received()
    }

    /// How many bytes have been skipped so far, as noise or as malformed frames.
    pub fn bytes_skipped(&self) -> u64 {
        self.receiving.scanner.bytes_skipped()
    }

    /// The stream, for its addresses and options.
    pub fn get_ref(&self) -> &Io {
        &self.io
    }

    /// The stream, and the bytes read from it but not yet decoded. [Flush](Self::flush) first.
    ///
    /// Before starting TLS on the stream, check that there are no such bytes.
    pub fn into_parts(self) -> (Io, BytesMut) {
        (self.io, self.receiving.into_unread())
    }

    /// The stream, the bytes not yet written to it, and what encodes the next ones.
    pub(crate) fn into_sending_parts(self) -> (Io, BytesMut, Encoding<Out, OutContext>) {
        (self.io, self.sending.unsent, self.sending.encoding)
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    Io: AsyncRead + AsyncWrite + Unpin,
{
    /// Splits into halves that different tasks can use. The stream closes when both are dropped.
    pub fn split(self) -> (Reader<In, Io, InContext>, Writer<Out, Io, OutContext>) {
        let (input, output) = tokio::io::split(self.io);
        (
            Connection::assemble(input, self.receiving, Sending::new()),
            Connection::assemble(output, Receiving::new(), self.sending),
        )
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
    /// The next packet, or `None` if the peer closed between packets. Over TLS that takes the
    /// peer's closing message: without it the stream may have been cut, which is [`Error::Io`].
    ///
    /// Any error but [`Error::Skipped`] ends the receiving half: later calls give
    /// [`Error::Closed`]. Sending still works.
    ///
    /// Cancel-safe: dropping the future loses nothing.
    pub fn recv(&mut self) -> impl Future<Output = Result<Option<In>, Error>> {
        poll_fn(|cx| self.poll_recv(cx))
    }

    #[inline]
    pub(crate) fn poll_recv(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<In>, Error>> {
        self.receiving.poll_next(&mut self.io, cx)
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    Io: AsyncRead + Unpin,
{
    /// Like [`recv`](Self::recv), for a `T` that may borrow from the read buffer. `In` plays no part.
    ///
    /// The packet borrows the connection, so [`split`](Self::split) that to send while holding one.
    /// `T` must have a `frame`, or the program does not build:
    ///
    /// ```compile_fail,E0080
    /// # use miaonet_runtime::Connection;
    /// # use miaonet_schema::prelude::*;
    /// #[derive(Packet)]
    /// struct Unframed<'a>(&'a str);
    ///
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() {
    /// let mut connection: Connection<(), (), _> = Connection::new(tokio::io::empty());
    /// let _ = connection.recv_borrowed::<Unframed<'_>>().await;
    /// # }
    /// ```
    ///
    /// # Panics
    /// If the connection is [resynchronizing](Self::resynchronizing). A
    /// [`Deframer`](miaonet_schema::stream::Deframer) can do both.
    #[inline]
    pub fn recv_borrowed<'a, T: DecodeWith<'a, InContext>>(
        &'a mut self,
    ) -> impl Future<Output = Result<Option<T>, Error>> {
        self.receiving.next_borrowed(&mut self.io)
    }
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    Io: AsyncWrite + Unpin,
{
    /// Sends an `Out`, or any member of the registry `Out`, and flushes.
    ///
    /// Cancel-safe: the first poll queues the whole packet, and whatever is left of it goes with
    /// the next `send` or [`flush`](Self::flush). Do not send it again. Past the
    /// [backlog limit](Self::with_backlog_limit), that poll fails and queues nothing.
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
        if self.sending.is_over_limit() {
            poll_fn(|cx| Poll::Ready(self.sending.make_room(&mut self.io, cx))).await?;
        }
        let queued = self.sending.queue(packet);
        // A refusal does not wait for the peer, since a time-out would hide it.
        if self.sending.encoding.closed || queued.is_ok() && self.sending.must_flush() {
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
        self.sending.encoding.closed = true;
        self.flush().await
    }

    fn poll_write_out(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.sending.poll_write_out(&mut self.io, cx)
    }
}

// Nothing but the stream is ever pinned.
impl<In, Out, Io: Unpin, InContext, OutContext> Unpin
    for Connection<In, Out, Io, InContext, OutContext>
{
}

/// Ends after its first error other than [`Error::Skipped`].
impl<In, Out, Io, InContext, OutContext> Stream for Connection<In, Out, Io, InContext, OutContext>
where
    In: for<'de> DecodeWith<'de, InContext>,
    Io: AsyncRead + Unpin,
{
    type Item = Result<In, Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.receiving.has_failed() {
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
        if self.sending.must_flush() { self.poll_write_out(cx) } else { Poll::Ready(Ok(())) }
    }

    fn start_send(self: Pin<&mut Self>, packet: Out) -> Result<(), Error> {
        self.get_mut().sending.queue(&packet)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.poll_write_out(cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.sending.encoding.closed = true;
        self.poll_write_out(cx)
    }
}
