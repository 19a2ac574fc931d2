//! Typed packets over one UDP socket.
//!
//! It drives the socket itself. tokio-util's `UdpFramed` retries a datagram that the system refused
//! for ever, and does not tell its codec who the peer is.

mod contexts;
mod peers;

use std::fmt;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::BytesMut;
use futures_core::Stream;
use futures_sink::Sink;
use miaonet_schema::{Carries, DecodeWith};
use tokio::io::ReadBuf;
use tokio::net::UdpSocket;

use crate::Error;
use contexts::Contexts;
pub use peers::PeerLimits;

/// The most that a datagram carries over IPv4.
pub(crate) const MAX_DATAGRAM: usize = 65_507;
/// More than any datagram, so that none is cut.
const RECEIVE_BUFFER: usize = 64 * 1024;

/// Receives `In` and sends `Out` over UDP, with any number of peers. Also a [`Stream`] and a
/// [`Sink`] of packets with their addresses.
///
/// A datagram holds any number of packets of a type with a `frame`, or exactly one of any other
/// type, which may then end in `rest`. An error costs one datagram, and the socket goes on.
///
/// ```
/// use miaonet_runtime::Datagrams;
/// use miaonet_schema::prelude::*;
/// use tokio::net::UdpSocket;
///
/// #[derive(Packet, Debug, PartialEq)]
/// struct Note(#[packet(len = rest)] String);
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), miaonet_runtime::Error> {
/// let mut socket = Datagrams::<Note, Note>::new(UdpSocket::bind("127.0.0.1:0").await?);
/// let itself = socket.get_ref().local_addr()?;
/// socket.send_to(&Note("miao".into()), itself).await?;
/// assert_eq!(socket.recv_from().await?, (Note("miao".into()), itself));
/// # Ok(())
/// # }
/// ```
pub struct Datagrams<In, Out, InContext = (), OutContext = ()> {
    socket: UdpSocket,
    contexts: Contexts<InContext, OutContext>,
    received: Received,
    unsent: BytesMut,
    /// Where `unsent` goes, if it waits, and the context from before it.
    destination: Option<(SocketAddr, Option<OutContext>)>,
    frame_limit: usize,
    send_limit: usize,
    packets: PhantomData<fn(Out) -> In>,
}

/// The last datagram, whose bytes from `used` to `len` are still to be decoded.
struct Received {
    buffer: Box<[u8]>,
    used: usize,
    len: usize,
    sender: SocketAddr,
}

impl<In, Out> Datagrams<In, Out> {
    /// Takes over a socket that is already bound.
    pub fn new(socket: UdpSocket) -> Self {
        let (buffer, sender) = (vec![0; RECEIVE_BUFFER].into(), ([0; 4], 0).into());
        Self {
            socket,
            contexts: Contexts::none(),
            received: Received { buffer, used: 0, len: 0, sender },
            unsent: BytesMut::new(),
            destination: None,
            frame_limit: RECEIVE_BUFFER,
            send_limit: MAX_DATAGRAM,
            packets: PhantomData,
        }
    }

    /// Gives each peer a clone of these contexts, within the [`PeerLimits`].
    ///
    /// A packet that fails leaves its peer's context as it was, at the cost of a clone for each.
    pub fn with_contexts<InContext, OutContext>(
        self,
        incoming: InContext,
        outgoing: OutContext,
    ) -> Datagrams<In, Out, InContext, OutContext>
    where
        InContext: Clone + Send + Sync + 'static,
        OutContext: Clone + Send + Sync + 'static,
    {
        let socket = self.with_contexts_from(move |_| (incoming.clone(), outgoing.clone()));
        Datagrams { contexts: socket.contexts.restoring(), ..socket }
    }

    /// Gives each peer the incoming and the outgoing context that `start` makes for it, within the
    /// [`PeerLimits`].
    ///
    /// They need not be `Clone`, so a packet that fails leaves its context as far as it got.
    pub fn with_contexts_from<InContext, OutContext>(
        self,
        start: impl FnMut(SocketAddr) -> (InContext, OutContext) + Send + Sync + 'static,
    ) -> Datagrams<In, Out, InContext, OutContext> {
        let Self { socket, received, unsent, frame_limit, send_limit, packets, .. } = self;
        let mut contexts = Contexts::per_peer(start);
        contexts.limits = self.contexts.limits;
        let destination = self.destination.map(|(peer, _)| (peer, None));
        Datagrams {
            socket,
            contexts,
            received,
            unsent,
            destination,
            frame_limit,
            send_limit,
            packets,
        }
    }
}

impl<In, Out, InContext, OutContext> Datagrams<In, Out, InContext, OutContext> {
    /// Sets the size of the largest packet to accept. By default any that fits a datagram is.
    #[must_use]
    pub fn with_frame_limit(self, bytes: usize) -> Self {
        Self { frame_limit: bytes, ..self }
    }

    /// Sets the size of the largest packet to send. The default is 65,507 bytes.
    #[must_use]
    pub fn with_send_limit(self, bytes: usize) -> Self {
        Self { send_limit: bytes, ..self }
    }

    /// Sets how many peers' contexts are kept, and for how long.
    #[must_use]
    pub fn with_peer_limits(mut self, limits: PeerLimits) -> Self {
        self.contexts.limits = limits;
        self
    }

    /// The incoming and the outgoing context of `peer`, if it has any.
    pub fn contexts_mut(&mut self, peer: SocketAddr) -> Option<(&mut InContext, &mut OutContext)> {
        self.contexts.get_mut(peer)
    }

    /// Drops the contexts of `peer`, which starts anew with its next packet.
    pub fn forget(&mut self, peer: SocketAddr) {
        self.contexts.forget(peer);
        if let Some((_, saved)) = self.destination.as_mut().filter(|(to, _)| *to == peer) {
            *saved = None;
        }
    }

    /// The socket, for its address and options.
    pub fn get_ref(&self) -> &UdpSocket {
        &self.socket
    }

    /// Sends an `Out`, or any member of the registry `Out`, in a datagram of its own.
    ///
    /// If the future is dropped while the socket is busy, the datagram may go with the next send.
    pub async fn send_to<P>(&mut self, packet: &P, peer: SocketAddr) -> Result<(), Error>
    where
        Out: Carries<P, OutContext>,
    {
        poll_fn(|cx| self.poll_send(cx)).await?;
        self.queue(packet, peer)?;
        poll_fn(|cx| self.poll_send(cx)).await
    }

    fn queue<P>(&mut self, packet: &P, peer: SocketAddr) -> Result<(), Error>
    where
        Out: Carries<P, OutContext>,
    {
        self.unsent.clear();
        self.destination = None;
        let encoded =
            self.contexts.encode::<Out, P>(peer, packet, &mut self.unsent, self.send_limit);
        // Only a packet over the limit stretches it this far.
        if self.unsent.capacity() > 4 * RECEIVE_BUFFER {
            self.unsent = BytesMut::from(&self.unsent[..]);
        }
        self.destination = Some((peer, encoded?));
        Ok(())
    }

    /// Sends the datagram that waits, or drops it if the system refuses it.
    fn poll_send(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        let Some((peer, _)) = self.destination else { return Poll::Ready(Ok(())) };
        let sent = ready!(self.socket.poll_send_to(cx, &self.unsent, peer));
        let saved = self.destination.take().and_then(|(_, saved)| saved);
        if sent.is_err() {
            self.contexts.undo(peer, saved);
        }
        Poll::Ready(sent.map(drop).map_err(Error::Io))
    }
}

impl<In, Out, InContext, OutContext> Datagrams<In, Out, InContext, OutContext>
where
    In: for<'de> DecodeWith<'de, InContext>,
{
    /// The next packet, and who sent it. An empty datagram is ignored. Cancel-safe.
    pub fn recv_from(&mut self) -> impl Future<Output = Result<(In, SocketAddr), Error>> {
        poll_fn(|cx| self.poll_recv(cx))
    }

    fn poll_recv(&mut self, cx: &mut Context<'_>) -> Poll<Result<(In, SocketAddr), Error>> {
        let Received { buffer, used, len, sender } = &mut self.received;
        loop {
            while used == len {
                let mut datagram = ReadBuf::new(buffer);
                *sender = ready!(self.socket.poll_recv_from(cx, &mut datagram))?;
                (*used, *len) = (0, datagram.filled().len());
            }
            let mut rest = &buffer[*used..*len];
            let decoded = self.contexts.decode(*sender, &mut rest, self.frame_limit);
            *used = *len - rest.len();
            if let Some(packet) = decoded? {
                return Poll::Ready(Ok((packet, *sender)));
            }
        }
    }
}

impl<In, Out, InContext, OutContext> fmt::Debug for Datagrams<In, Out, InContext, OutContext> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Datagrams").field("socket", &self.socket).finish_non_exhaustive()
    }
}

// Nothing is ever pinned.
impl<In, Out, InContext, OutContext> Unpin for Datagrams<In, Out, InContext, OutContext> {}

/// Never ends.
impl<In, Out, InContext, OutContext> Stream for Datagrams<In, Out, InContext, OutContext>
where
    In: for<'de> DecodeWith<'de, InContext>,
{
    type Item = Result<(In, SocketAddr), Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.poll_recv(cx).map(Some)
    }
}

impl<In, Out, InContext, OutContext> Sink<(Out, SocketAddr)>
    for Datagrams<In, Out, InContext, OutContext>
where
    Out: Carries<Out, OutContext>,
{
    type Error = Error;

    fn poll_ready(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.poll_send(cx)
    }

    fn start_send(mut self: Pin<&mut Self>, item: (Out, SocketAddr)) -> Result<(), Error> {
        self.queue(&item.0, item.1)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.poll_send(cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.poll_send(cx)
    }
}
