//! Typed packets over one byte stream.
//!
//! It drives its buffers itself. tokio-util's `Framed` reports a clean end after an error and then
//! reads on from mid-frame, keeps its buffers at their largest, and is slower for small packets.

mod framing;
mod receiving;
mod sending;

use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::BytesMut;
use futures_core::Stream;
use futures_sink::Sink;
use miaonet_schema::stream::{Deframer, Framer, Layer};
use miaonet_schema::{Carries, DecodeWith, Lend, Reborrow};
use tokio::io::{AsyncRead, AsyncWrite, ReadHalf, WriteHalf};
use tokio::net::{TcpStream, ToSocketAddrs};

use crate::linger::linger;
use crate::{Error, socket};
#[cfg(feature = "websocket")]
pub(crate) use framing::Sealed;
use framing::assert_receivable;
pub use framing::{ByteStream, Framing};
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
pub struct Connection<In, Out, Io = TcpStream, InContext = (), OutContext = (), F = ByteStream> {
    io: Io,
    receiving: Receiving<InContext>,
    sending: Sending<OutContext>,
    packets: PhantomData<fn(Out, F) -> In>,
}

/// The receiving half of a [`Connection`], from [`split`](Connection::split).
pub type Reader<In, Io = TcpStream, Context = (), F = ByteStream> =
    Connection<In, (), ReadHalf<Io>, Context, (), F>;

pub(crate) type Receiver<In, Io, Context, F> = Connection<In, (), Io, Context, (), F>;

/// The sending half of a [`Connection`], from [`split`](Connection::split).
pub type Writer<Out, Io = TcpStream, Context = (), F = ByteStream> =
    Connection<(), Out, WriteHalf<Io>, (), Context, F>;

impl<In, Out> Connection<In, Out> {
    /// Connects over TCP, with `TCP_NODELAY` and the default of
    /// [`Limits::keep_alive`](crate::Limits::keep_alive).
    pub async fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        Ok(Self::new(socket::connect(address).await?))
    }
}

impl<In, Out, Io> Connection<In, Out, Io> {
    /// Takes over a stream that is already connected.
    pub fn new(io: Io) -> Self {
        Self::assemble(io, Receiving::new(), Sending::new())
    }
}

impl<In, Out, Io, InContext, OutContext, F: Framing>
    Connection<In, Out, Io, InContext, OutContext, F>
{
    fn assemble(io: Io, receiving: Receiving<InContext>, sending: Sending<OutContext>) -> Self {
        Self { io, receiving, sending, packets: PhantomData }
    }

    /// Changes the packet types, as after a handshake.
    ///
    /// Keeps the bytes already read, the packets not yet flushed, the limits, the contexts and the layers.
    pub fn switch<In2, Out2>(self) -> Connection<In2, Out2, Io, InContext, OutContext, F> {
        Connection::assemble(self.io, self.receiving, self.sending)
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
    ) -> Connection<In, Out, Io, InContext2, OutContext2, F> {
        let receiving = self.receiving.map(|frames| frames.replace_context(incoming));
        Connection::assemble(self.io, receiving, self.sending.replace_context(outgoing))
    }

    /// Sets the size of the largest packet to accept, header included.
    ///
    /// The default is 1 MiB for a type with a `frame`, and 64 KiB for any other. Under a transform it
    /// counts the unwrapped bytes.
    #[must_use]
    pub fn with_frame_limit(self, bytes: usize) -> Self {
        Self { receiving: self.receiving.map(|frames| frames.with_limit(bytes)), ..self }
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
        Self { receiving: self.receiving.map(Deframer::resynchronizing), ..self }
    }

    /// Gives [`Error::Skipped`] for a whole frame that does not decode, and then goes on.
    /// See [`Deframer::skipping_malformed`](miaonet_schema::stream::Deframer::skipping_malformed).
    #[must_use]
    pub fn skipping_malformed(self) -> Self
    where
        InContext: Clone,
    {
        Self { receiving: self.receiving.map(Deframer::skipping_malformed), ..self }
    }

    /// Sets how many bytes may wait, left by cancelled sends, before a further packet is refused
    /// with [`Error::Overflow`]. The default is 1 MiB, and the least is the 32 KiB that
    /// [`feed`](Self::feed) gathers. It does not limit the size of a packet.
    #[must_use]
    pub fn with_backlog_limit(mut self, bytes: usize) -> Self {
        self.sending.set_backlog_limit(bytes);
        self
    }

    /// Switches on a [`Layer`] in each direction.
    ///
    /// # Panics
    /// If one is a cipher, and this is a WebSocket.
    pub fn set_layers(&mut self, incoming: Layer, outgoing: Layer) {
        self.set_incoming_layer(incoming);
        self.set_outgoing_layer(outgoing);
    }

    /// Applies `layer` to all that follows the last packet received, the bytes already read included.
    /// It replaces an earlier layer of its kind.
    pub fn set_incoming_layer(&mut self, layer: Layer) {
        self.receiving.frames.set_layer(F::adapt(layer));
    }

    /// Applies `layer` to the packets sent from now on, and not to those that wait to be flushed.
    /// It replaces an earlier layer of its kind.
    pub fn set_outgoing_layer(&mut self, layer: Layer) {
        self.sending.frames.set_layer(F::adapt(layer));
    }

    /// The incoming and the outgoing context.
    pub fn contexts_mut(&mut self) -> (&mut InContext, &mut OutContext) {
        (self.receiving.frames.context_mut(), self.sending.frames.context_mut())
    }

    /// The size of all the packets received so far.
    pub fn bytes_received(&self) -> u64 {
        self.receiving.frames.bytes_received()
    }

    /// How many bytes have been skipped so far, as noise or as malformed frames.
    pub fn bytes_skipped(&self) -> u64 {
        self.receiving.frames.bytes_skipped()
    }

    /// The stream, for its addresses and options.
    pub fn get_ref(&self) -> &Io {
        &self.io
    }

    /// The stream, as for a serial port's settings. Reading or writing it bypasses the buffers and
    /// the layers.
    pub fn get_mut(&mut self) -> &mut Io {
        &mut self.io
    }

    /// The stream, and the bytes read from it but not yet decoded. [Flush](Self::flush) first.
    ///
    /// Before starting TLS on the stream, check that there are no such bytes. They have been through
    /// a cipher, and not through a transform.
    pub fn into_parts(self) -> (Io, BytesMut) {
        (self.io, self.receiving.frames.pending().into())
    }

    /// Parts with the sending side, and with the share of the stream that `divide` gives second.
    pub(crate) fn detach_sending<Input, Output>(
        self,
        divide: impl FnOnce(Io) -> (Input, Output),
    ) -> (Receiver<In, Input, InContext, F>, Output, Framer<OutContext>) {
        let (input, output) = divide(self.io);
        (Connection::assemble(input, self.receiving, Sending::new()), output, self.sending.frames)
    }

    #[cfg(feature = "websocket")]
    pub(crate) fn with_framing<G: Framing>(
        self,
    ) -> Connection<In, Out, Io, InContext, OutContext, G> {
        Connection::assemble(self.io, self.receiving, self.sending)
    }
}

impl<In, Out, Io, InContext, OutContext, F: Framing>
    Connection<In, Out, Io, InContext, OutContext, F>
where
    Io: AsyncRead + AsyncWrite + Unpin,
{
    /// Splits into halves that different tasks can use. The stream closes when both are dropped.
    #[expect(clippy::type_complexity, reason = "an alias would hide the two halves")]
    pub fn split(self) -> (Reader<In, Io, InContext, F>, Writer<Out, Io, OutContext, F>) {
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

impl<In, Out, Io, InContext, OutContext, F: Framing>
    Connection<In, Out, Io, InContext, OutContext, F>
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
        const { assert_receivable::<In, F>() }
        self.receiving.poll_next(&mut self.io, cx)
    }
}

impl<In, Out, Io, InContext, OutContext, F: Framing>
    Connection<In, Out, Io, InContext, OutContext, F>
where
    Io: AsyncRead + Unpin,
{
    /// Like [`recv`](Self::recv), for a `T` that may borrow from the read buffer. `In` plays no part.
    ///
    /// The packet borrows the connection, so [`split`](Self::split) that to send while holding one.
    #[inline]
    pub fn recv_borrowed<'a, T: Lend<InContext, At<'a> = T>>(
        &'a mut self,
    ) -> impl Future<Output = Result<Option<T>, Error>> {
        const { assert_receivable::<T, F>() }
        self.receiving.next_borrowed(&mut self.io)
    }
}

impl<In, Out, Io, InContext, OutContext, F: Framing>
    Connection<In, Out, Io, InContext, OutContext, F>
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
    pub fn feed<P>(&mut self, packet: &P) -> impl Future<Output = Result<(), Error>>
    where
        Out: Carries<P, OutContext>,
    {
        self.feed_as::<Out, P>(packet)
    }

    /// Like [`send`](Self::send), for a packet that borrows for less time than `Out` says.
    pub async fn send_borrowed<'p, P>(&mut self, packet: &P) -> Result<(), Error>
    where
        Out: Reborrow<'p, Type: Carries<P, OutContext>>,
    {
        self.feed_borrowed(packet).await?;
        self.flush().await
    }

    /// Like [`feed`](Self::feed), for a packet that borrows for less time than `Out` says.
    #[inline]
    pub fn feed_borrowed<'p, P>(&mut self, packet: &P) -> impl Future<Output = Result<(), Error>>
    where
        Out: Reborrow<'p, Type: Carries<P, OutContext>>,
    {
        self.feed_as::<Out::Type, P>(packet)
    }

    #[inline]
    async fn feed_as<As: Carries<P, OutContext>, P>(&mut self, packet: &P) -> Result<(), Error> {
        if self.sending.is_over_limit() {
            poll_fn(|cx| Poll::Ready(self.sending.make_room(&mut self.io, cx))).await?;
        }
        // The usual case returns at once: a result that is kept across an await is slow to copy out.
        let refusal = match self.sending.frames.push::<As, P>(packet) {
            Ok(()) if !self.sending.must_flush() => return Ok(()),
            // A refusal does not wait for the peer, since a time-out would hide it.
            Err(refusal) if !self.sending.frames.is_closed() => return Err(refusal.into()),
            queued => queued.err(),
        };
        let flushed = poll_fn(|cx| self.poll_write_out(cx)).await;
        refusal.map_or(flushed, |refusal| Err(refusal.into()))
    }

    /// Writes every queued packet. Cancel-safe.
    pub async fn flush(&mut self) -> Result<(), Error> {
        poll_fn(|cx| self.sending.poll_flush(&mut self.io, cx)).await
    }

    /// Flushes and closes the sending half, so that the peer sees a clean end. Receiving still works.
    pub async fn shutdown(&mut self) -> Result<(), Error> {
        self.sending.frames.close();
        self.flush().await
    }

    fn poll_write_out(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.sending.poll_write_out(&mut self.io, cx)
    }
}

// Nothing but the stream is ever pinned.
impl<In, Out, Io: Unpin, InContext, OutContext, F> Unpin
    for Connection<In, Out, Io, InContext, OutContext, F>
{
}

/// Ends after its first error other than [`Error::Skipped`].
impl<In, Out, Io, InContext, OutContext, F: Framing> Stream
    for Connection<In, Out, Io, InContext, OutContext, F>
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

impl<In, Out, Io, InContext, OutContext, F: Framing> Sink<Out>
    for Connection<In, Out, Io, InContext, OutContext, F>
where
    Out: Carries<Out, OutContext>,
    Io: AsyncWrite + Unpin,
{
    type Error = Error;

    fn poll_ready(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        if self.sending.must_flush() { self.poll_write_out(cx) } else { Poll::Ready(Ok(())) }
    }

    fn start_send(self: Pin<&mut Self>, packet: Out) -> Result<(), Error> {
        Ok(Pin::into_inner(self).sending.frames.push::<Out, Out>(&packet)?)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        let Self { sending, io, .. } = Pin::into_inner(self);
        sending.poll_flush(io, cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.sending.frames.close();
        self.poll_write_out(cx)
    }
}
