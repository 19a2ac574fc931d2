//! Sending without waiting.
//!
//! An [`Outbox`] appends encoded packets to a `Queue`; a task of its own writes them out in batches;
//! the [`Inbox`] reads from the peer, and owns that task.

mod batch;
mod encoded;
mod inbox;
mod queue;
mod writer;

use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, slice};

use miaonet_schema::Carries;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::codec::Encoding;
use crate::{Connection, Error, lock};
use batch::Packets;
pub use encoded::Encoded;
pub use inbox::Inbox;
use queue::Priority;
pub(crate) use queue::Queue;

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
    /// Held until the bytes are queued, so that they are in the order that the context saw.
    encoder: Arc<Mutex<Encoder<Out, Context>>>,
}

struct Encoder<Out, Context> {
    encoding: Encoding<Out, Context>,
    scratch: Option<Packets>,
}

impl<In, Out, Io, InContext, OutContext> Connection<In, Out, Io, InContext, OutContext>
where
    Io: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    /// Splits into a half that receives and a half that sends without waiting.
    ///
    /// Spawns the task that writes, so it panics outside a tokio runtime.
    pub fn split_with_outbox(
        self,
        config: OutboxConfig,
    ) -> (Inbox<In, Io, InContext>, Outbox<Out, OutContext>) {
        let (reader, writer) = self.split();
        let (output, unsent, encoding) = writer.into_sending_parts();
        let queue = Arc::new(Queue::new(config, &Packets::new(unsent)));
        if encoding.closed {
            queue.shutdown();
        }
        let writing = tokio::spawn(writer::run(Arc::clone(&queue), output));
        let inbox = Inbox::new(reader, Arc::clone(&queue), writing);
        let encoder = Arc::new(Mutex::new(Encoder { encoding, scratch: None }));
        (inbox, Outbox { queue, encoder })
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
        let Encoder { encoding, scratch } = &mut *lock(&self.encoder);
        // Taken out, so that a panic in a codec cannot leave stray bytes for the next send.
        let mut encoded = scratch.take().unwrap_or_default();
        let bytes = encoded.bytes_mut();
        let sent = packets
            .iter()
            .try_for_each(|packet| encoding.encode(packet, bytes))
            .and_then(|()| self.queue.push(&encoded, priority));
        if Out::HAS_CONTEXT && sent.as_ref().is_err_and(|error| !matches!(error, Error::Closed)) {
            // The context has seen a packet that the peer never will.
            encoding.closed = true;
            self.queue.close();
        }
        scratch.insert(encoded).clear();
        sent
    }
}

/// With a context each packet depends on those before it, so none can be skipped or shared.
impl<Out> Outbox<Out> {
    /// Queues a packet that the peer can do without, unless the peer [lags](OutboxConfig::lag).
    ///
    /// Such packets never cause an overflow.
    pub fn send_expendable<P>(&self, packet: &P) -> Result<Sent, Error>
    where
        Out: Carries<P>,
    {
        self.encode(slice::from_ref(packet), Priority::Expendable)
    }

    /// Queues what was encoded once for many peers: all of it, or none.
    #[inline]
    pub fn send_encoded(&self, packet: &Encoded<Out>) -> Result<Sent, Error> {
        self.queue.push(&packet.packets, packet.priority())
    }
}

impl<Out, Context> Clone for Outbox<Out, Context> {
    fn clone(&self) -> Self {
        Self { queue: Arc::clone(&self.queue), encoder: Arc::clone(&self.encoder) }
    }
}

impl<Out, Context> fmt::Debug for Outbox<Out, Context> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.queue.fmt(f)
    }
}
