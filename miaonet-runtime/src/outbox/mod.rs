//! Sending without waiting.
//!
//! An [`Outbox`] appends encoded packets to a `Queue`; a task of its own writes them out in batches;
//! the [`Inbox`] reads from the peer, and owns that task.

mod batch;
mod encoded;
mod encoder;
mod inbox;
mod packets;
mod queue;
mod transport;
mod writer;

use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, slice};

use miaonet_schema::Carries;
use miaonet_schema::stream::Layer;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::{Connection, Error, Framing, lock};
pub use encoded::Encoded;
use encoder::Encoder;
pub use inbox::Inbox;
use packets::Packets;
use queue::Priority;
pub(crate) use queue::Queue;
use transport::Shared;

/// The most that each of an outbox's buffers keeps between uses. A server has thousands.
const RETAINED: usize = 4 * 1024;

/// How much an [`Outbox`] holds, and how often it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutboxConfig {
    /// The most bytes that may wait for the peer, not counting expendable packets. Default 1 MiB.
    pub limit: usize,
    /// Expendable packets are skipped while more than this many bytes wait. Default 64 KiB.
    pub lag: usize,
    /// The rest after each write, in which packets gather for the next. Default 1 ms; zero is none.
    ///
    /// It trades delay on a busy connection for system calls. Tokio's timers add up to 1 ms.
    /// The rest ends early once half of `lag` or `limit` has gathered.
    pub interval: Duration,
    /// The longest that [`Inbox::close`] takes. Default 5 s.
    pub close_timeout: Duration,
}

impl Default for OutboxConfig {
    fn default() -> Self {
        Self {
            limit: 1024 * 1024,
            lag: 64 * 1024,
            interval: Duration::from_millis(1),
            close_timeout: Duration::from_secs(5),
        }
    }
}

/// What became of a packet that may be expendable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sent {
    /// It goes out after the packets before it.
    Queued,
    /// It is expendable and the peer lags, so it was left out.
    Skipped,
}

/// Sends packets to one peer without ever waiting. Clones share one queue, and order is kept.
///
/// The packet that would pass [`OutboxConfig::limit`] fails with [`Error::Overflow`], which the
/// [`Inbox`] reports too. The packets that were still waiting are then dropped, and later ones fail
/// with [`Error::Closed`]: all that the peer can still be sent is [last words](Self::close_with).
/// So whoever sends to many peers can ignore both errors, and leave them to each peer's owner.
///
/// ```
/// # use miaonet_runtime::{Connection, Encoded, OutboxConfig};
/// # use miaonet_schema::prelude::*;
/// #[derive(Packet, Debug, PartialEq)]
/// struct Position(i16, i16);
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), miaonet_runtime::Error> {
/// # let (near, far) = tokio::io::duplex(1024);
/// # let connection: Connection<Position, Position, _> = Connection::new(near);
/// # let mut peer: Connection<Position, Position, _> = Connection::new(far);
/// let (inbox, outbox) = connection.split_with_outbox(OutboxConfig::default());
/// outbox.send(&Position(0, 0))?;
///
/// let moved = Encoded::expendable(&Position(3, 4))?;
/// # let viewers = [outbox];
/// for viewer in &viewers {
///     let _ = viewer.send_encoded(&moved);
/// }
/// assert_eq!(peer.recv().await?, Some(Position(0, 0)));
/// assert_eq!(peer.recv().await?, Some(Position(3, 4)));
/// # Ok(())
/// # }
/// ```
pub struct Outbox<Out, Context = ()> {
    queue: Arc<Queue>,
    encoder: Arc<Mutex<Encoder<Context>>>,
    /// That of the connection's [`Framing`].
    adapt: fn(Layer) -> Layer,
    /// Covariant, so that it takes a packet that borrows for less time than `Out` says.
    packet: PhantomData<fn() -> Out>,
}

impl<In, Out, Io, InContext, OutContext, F: Framing>
    Connection<In, Out, Io, InContext, OutContext, F>
where
    Io: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    /// Splits into a half that receives and a half that sends without waiting.
    ///
    /// Spawns the task that writes, so it panics outside a tokio runtime.
    pub fn split_with_outbox(
        self,
        config: OutboxConfig,
    ) -> (Inbox<In, Io, InContext, F>, Outbox<Out, OutContext>) {
        let (reader, output, frames) = self.detach_sending(Shared::pair);
        let (unsent, emitter, layers) = frames.into_parts();
        let queue = Arc::new(Queue::new(config, &Packets::new(unsent)));
        if emitter.is_closed() {
            queue.shutdown();
        }
        let mut encoder = Encoder::new(emitter);
        layers.for_each(|layer| encoder.set_layer(&queue, layer));
        let writing = tokio::spawn(writer::run(Arc::clone(&queue), output));
        let inbox = Inbox::new(reader, Arc::clone(&queue), writing);
        let encoder = Arc::new(Mutex::new(encoder));
        (inbox, Outbox { queue, encoder, adapt: F::adapt, packet: PhantomData })
    }
}

impl<Out, Context> Outbox<Out, Context> {
    /// Queues an `Out`, or any member of the registry `Out`.
    pub fn send<P>(&self, packet: &P) -> Result<(), Error>
    where
        Out: Carries<P, Context>,
    {
        self.encode(slice::from_ref(packet), Priority::Essential).map(drop)
    }

    /// Queues a packet that the peer can do without, unless the peer [lags](OutboxConfig::lag).
    ///
    /// Such packets never cause an overflow. But one that touches the context is sent as by
    /// [`send`](Self::send), since the peer may need it to read the next.
    pub fn send_expendable<P>(&self, packet: &P) -> Result<Sent, Error>
    where
        Out: Carries<P, Context>,
    {
        lock(&self.encoder).send_expendable::<Out, P>(&self.queue, packet)
    }

    /// Queues what was encoded once for many peers: all of it, or none.
    #[inline]
    pub fn send_encoded(&self, packet: &Encoded<Out>) -> Result<Sent, Error> {
        let (packets, priority) = (&packet.packets, packet.priority());
        let sent = self.queue.bypass(packets, priority);
        sent.unwrap_or_else(|| self.send_through_layers(packets, priority))
    }

    #[inline(never)]
    fn send_through_layers(&self, packets: &Packets, priority: Priority) -> Result<Sent, Error> {
        lock(&self.encoder).admit(&self.queue, packets, priority)
    }

    /// [`Encoded::new`] for a format with a context. It sends nothing and changes nothing.
    ///
    /// It gives `None` if the packet touches the context, by an expression with `ctx` or by a codec.
    /// Such a packet has other bytes for each peer, so [`send`](Self::send) it to each.
    pub fn encode_for_many<P>(&self, packet: &P) -> Result<Option<Encoded<Out>>, Error>
    where
        Out: Carries<P, Context>,
    {
        let mut packets = Packets::default();
        let is_encoded =
            lock(&self.encoder).encode_if_context_free::<Out, P>(packet, &mut packets)?;
        Ok(is_encoded.then(|| Encoded::of(packets)))
    }

    /// Applies `layer` to the packets that any clone sends from now on. It replaces an earlier layer
    /// of its kind. A tap sees the packets that are queued, and must not use this outbox.
    ///
    /// # Panics
    /// If it is a cipher, and this is a WebSocket.
    pub fn set_layer(&self, layer: Layer) {
        let layer = (self.adapt)(layer);
        lock(&self.encoder).set_layer(&self.queue, layer);
    }

    /// Changes the type that this clone sends, and keeps all else.
    pub fn switch<Out2>(self) -> Outbox<Out2, Context> {
        let Self { queue, encoder, adapt, .. } = self;
        Outbox { queue, encoder, adapt, packet: PhantomData }
    }

    /// Queues `last_words`, whatever the limit and also after an overflow, and [closes](Self::close).
    ///
    /// If one of them does not encode, it closes without any.
    pub fn close_with(&self, last_words: &[Out]) -> Result<(), Error>
    where
        Out: Carries<Out, Context>,
    {
        self.encode(last_words, Priority::Last).map(drop).inspect_err(|_| self.close())
    }

    /// Refuses further packets, and closes the sending half after the queued ones.
    ///
    /// [`Inbox::recv`] gives [`Error::Closed`] from now on, which tells the connection's owner.
    pub fn close(&self) {
        self.queue.close();
    }

    /// Like [`close`](Self::close), but the [`Inbox`] goes on receiving until the peer closes too.
    pub fn shutdown(&self) {
        self.queue.shutdown();
    }

    /// Whether further packets are refused.
    pub fn is_closed(&self) -> bool {
        !self.queue.is_open()
    }

    /// The bytes held for the peer: those that wait, and the rest of the batch being written.
    pub fn backlog(&self) -> usize {
        self.queue.backlog()
    }

    fn encode<P>(&self, packets: &[P], priority: Priority) -> Result<Sent, Error>
    where
        Out: Carries<P, Context>,
    {
        lock(&self.encoder).send::<Out, P>(&self.queue, packets, priority)
    }
}

impl<Out, Context> Clone for Outbox<Out, Context> {
    fn clone(&self) -> Self {
        Self { queue: Arc::clone(&self.queue), encoder: Arc::clone(&self.encoder), ..*self }
    }
}

impl<Out, Context> fmt::Debug for Outbox<Out, Context> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.queue.fmt(f)
    }
}
