//! The task that reads for a caller, and the packets that it finds no call for.

use std::sync::Arc;

use miaonet_schema::DecodeWith;
use tokio::io::AsyncRead;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::JoinHandle;

use super::calls::Calls;
use crate::outbox::Queue;
use crate::{Error, Framing, Inbox};

/// How many bytes of packets may wait to be received before reading pauses.
const ROOM: u32 = 1024 * 1024;

/// A packet or a skipped frame with the room that it takes up, or what ended the connection.
type Delivery<In> = Result<(Result<In, Error>, OwnedSemaphorePermit), Error>;

/// The packets on a [`Caller`](crate::Caller)'s connection that answer no pending call, in order.
/// That includes late and unknown responses, and [skipped](Error::Skipped) frames.
///
/// Receive them or drop this, which discards them: while 1 MiB of them waits, nothing more is read,
/// so calls time out.
#[derive(Debug)]
pub struct Unsolicited<In> {
    deliveries: mpsc::UnboundedReceiver<Delivery<In>>,
    failed: bool,
    reading: JoinHandle<Result<(), Error>>,
    in_use: Arc<InUse>,
}

/// Closes the connection when its last user is gone, which also ends the task that reads.
#[derive(Debug)]
pub(super) struct InUse(pub(super) Arc<Queue>);

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl<In> Unsolicited<In> {
    pub(super) fn spawn<Io, Context, F: Framing>(
        mut inbox: Inbox<In, Io, Context, F>,
        calls: Arc<Calls<In>>,
        in_use: Arc<InUse>,
    ) -> Self
    where
        In: for<'de> DecodeWith<'de, Context> + Send + 'static,
        Io: AsyncRead + Send + Unpin + 'static,
        Context: Send + 'static,
    {
        let (sender, deliveries) = mpsc::unbounded_channel();
        let router = Router { calls, unsolicited: sender };
        let reading = tokio::spawn(async move {
            router.run(&mut inbox).await;
            inbox.close().await
        });
        Self { deliveries, failed: false, reading, in_use }
    }

    /// The next packet, or how the connection ended, as [`Inbox::recv`] gives it. Cancel-safe.
    pub async fn recv(&mut self) -> Result<Option<In>, Error> {
        match self.deliveries.recv().await {
            Some(delivery) => {
                self.failed = delivery.is_err();
                delivery.and_then(|(outcome, _room)| outcome.map(Some))
            }
            None if self.failed => Err(Error::Closed),
            None => Ok(None),
        }
    }

    /// Closes the connection as [`Inbox::close`] does. Pending calls fail.
    pub async fn close(self) -> Result<(), Error> {
        self.in_use.0.close();
        self.reading.await.unwrap_or(Err(Error::Closed))
    }
}

struct Router<In> {
    calls: Arc<Calls<In>>,
    unsolicited: mpsc::UnboundedSender<Delivery<In>>,
}

impl<In> Router<In> {
    async fn run<Io, Context, F: Framing>(self, inbox: &mut Inbox<In, Io, Context, F>)
    where
        In: for<'de> DecodeWith<'de, Context>,
        Io: AsyncRead + Unpin,
    {
        let room = Arc::new(Semaphore::new(ROOM as usize));
        let error = loop {
            let before = inbox.bytes_received();
            let (outcome, size) = match inbox.recv().await {
                Ok(Some(packet)) => match self.calls.answer(packet) {
                    Some(packet) => (Ok(packet), inbox.bytes_received() - before),
                    None => continue,
                },
                Ok(None) => return,
                Err(Error::Skipped { frame, cause }) => {
                    let size = (frame.len() + cause.path().len()) as u64;
                    (Err(Error::Skipped { frame, cause }), size)
                }
                Err(error) => break error,
            };
            let size = size + size_of::<Delivery<In>>() as u64;
            let share = size.min(ROOM.into()) as u32;
            tokio::select! {
                biased;
                Ok(share) = Arc::clone(&room).acquire_many_owned(share) => {
                    self.deliver(Ok((outcome, share)));
                }
                error = inbox.stopped() => break error,
            }
        };
        self.deliver(Err(error));
    }

    fn deliver(&self, delivery: Delivery<In>) {
        // With no receiver left, the user has chosen to discard these.
        let _ = self.unsolicited.send(delivery);
    }
}

/// However the task ends, a panic in a decoder included, no call is left waiting.
impl<In> Drop for Router<In> {
    fn drop(&mut self) {
        self.calls.close();
        if std::thread::panicking() {
            self.deliver(Err(Error::Closed));
        }
    }
}
