//! The receiving half of a connection that has an outbox.

use std::future::poll_fn;
use std::io::ErrorKind;
use std::pin::pin;
use std::sync::Arc;
use std::task::{self, Poll};

use miaonet_schema::stream::Layer;
use miaonet_schema::{DecodeWith, Lend};
use tokio::io::AsyncRead;
use tokio::net::TcpStream;
use tokio::task::{JoinHandle, coop};
use tokio_util::task::AbortOnDropHandle;

use super::queue::{Queue, Stop};
use super::transport::Shared;
use crate::connection::Receiver;
use crate::linger::linger;
use crate::{ByteStream, Error, Framing};

/// Receives from a peer that has an [`Outbox`](crate::Outbox), and owns the connection.
///
/// Dropping it cuts the connection at once, whatever is queued: [`close`](Self::close) is the
/// orderly way out.
#[derive(Debug)]
#[must_use = "dropping the inbox cuts the connection"]
pub struct Inbox<In, Io = TcpStream, Context = (), F = ByteStream> {
    reader: Receiver<In, Shared<Io>, Context, F>,
    queue: CloseOnDrop,
    writing: AbortOnDropHandle<Result<(), ErrorKind>>,
}

/// Keeps the outboxes that outlive a connection from holding or taking packets for it.
#[derive(Debug)]
struct CloseOnDrop(Arc<Queue>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.abandon(ErrorKind::NotConnected.into());
    }
}

impl<In, Io, Context, F: Framing> Inbox<In, Io, Context, F> {
    pub(super) fn new(
        reader: Receiver<In, Shared<Io>, Context, F>,
        queue: Arc<Queue>,
        writing: JoinHandle<Result<(), ErrorKind>>,
    ) -> Self {
        Self { reader, queue: CloseOnDrop(queue), writing: AbortOnDropHandle::new(writing) }
    }

    pub(crate) fn queue(&self) -> &Arc<Queue> {
        &self.queue.0
    }

    /// Changes the type that it receives, and keeps the bytes already read and all else.
    pub fn switch<In2>(self) -> Inbox<In2, Io, Context, F> {
        Inbox { reader: self.reader.switch(), queue: self.queue, writing: self.writing }
    }

    /// See [`Connection::set_incoming_layer`](crate::Connection::set_incoming_layer).
    pub fn set_layer(&mut self, layer: Layer) {
        self.reader.set_incoming_layer(layer);
    }

    /// Lets `work` at the stream, for its addresses and options. The outbox's writer waits meanwhile.
    pub fn with_transport<R>(&self, work: impl FnOnce(&mut Io) -> R) -> R {
        self.reader.get_ref().with(work)
    }

    /// The size of all the packets received so far.
    pub fn bytes_received(&self) -> u64 {
        self.reader.bytes_received()
    }

    /// How many bytes have been skipped so far, as noise or as malformed frames.
    pub fn bytes_skipped(&self) -> u64 {
        self.reader.bytes_skipped()
    }

    /// The incoming context.
    pub fn context_mut(&mut self) -> &mut Context {
        self.reader.contexts_mut().0
    }

    /// Waits, without reading, until the outbox overflows, fails or is closed. Cancel-safe.
    pub async fn stopped(&mut self) -> Error {
        let queue = self.queue();
        poll_fn(|cx| queue.poll_stop(cx)).await;
        queue.take_fault()
    }
}

impl<In, Io: AsyncRead + Unpin, Context, F: Framing> Inbox<In, Io, Context, F> {
    /// Like [`recv`](Self::recv), for a `T` that may borrow from the read buffer.
    /// See [`Connection::recv_borrowed`](crate::Connection::recv_borrowed).
    pub async fn recv_borrowed<'a, T: Lend<Context, At<'a> = T>>(
        &'a mut self,
    ) -> Result<Option<T>, Error> {
        let (queue, mut next) = (&self.queue.0, pin!(self.reader.recv_borrowed()));
        poll_fn(|cx| poll_unless_stopped(queue, cx, |cx| next.as_mut().poll(cx))).await
    }

    /// Closes the outbox, waits for what is queued to be written, and lets the peer read it.
    ///
    /// Takes [`close_timeout`](crate::OutboxConfig::close_timeout) at most, and fails if the
    /// writing did not finish.
    pub async fn close(self) -> Result<(), Error> {
        let Self { reader, queue, writing } = self;
        queue.0.close();
        let writing = async {
            writing.await.map_err(|_| Error::Closed)?.map_err(|kind| Error::Io(kind.into()))
        };
        linger(writing, reader.into_parts().0, queue.0.config.close_timeout).await
    }
}

impl<In, Io, Context, F: Framing> Inbox<In, Io, Context, F>
where
    In: for<'de> DecodeWith<'de, Context>,
    Io: AsyncRead + Unpin,
{
    /// The next packet, or `None` if the peer closed between packets. Cancel-safe.
    ///
    /// Also reports the end of the sending half: [`Error::Overflow`] or [`Error::Closed`] at once,
    /// and a failed write after the packets that had already arrived.
    pub fn recv(&mut self) -> impl Future<Output = Result<Option<In>, Error>> {
        poll_fn(|cx| poll_unless_stopped(&self.queue.0, cx, |cx| self.reader.poll_recv(cx)))
    }
}

/// Polls `recv`, or reports the end of the sending half.
#[inline]
fn poll_unless_stopped<T>(
    queue: &Queue,
    cx: &mut task::Context<'_>,
    mut recv: impl FnMut(&mut task::Context<'_>) -> Poll<Result<Option<T>, Error>>,
) -> Poll<Result<Option<T>, Error>> {
    match queue.poll_stop(cx) {
        Poll::Pending => recv(cx),
        Poll::Ready(Stop::Dismissed) => Poll::Ready(Err(queue.take_fault())),
        // Reads on after a failed write, since the peer may have said why it left.
        Poll::Ready(Stop::Broken) => after_failed_write(queue, recv(cx)),
    }
}

#[cold]
fn after_failed_write<T>(
    queue: &Queue,
    received: Poll<Result<Option<T>, Error>>,
) -> Poll<Result<Option<T>, Error>> {
    match received {
        Poll::Pending if coop::has_budget_remaining() => Poll::Ready(Err(queue.take_fault())),
        // A socket reports its error once, so a read after the failed write looks clean.
        // Only a broken pipe means that the peer did close first.
        Poll::Ready(Ok(None)) => Poll::Ready(match queue.take_fault() {
            Error::Io(error) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            fault => Err(fault),
        }),
        other => other,
    }
}
