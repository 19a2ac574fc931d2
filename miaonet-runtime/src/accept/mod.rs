//! The accept loop.

mod census;
mod incoming;
mod listener;

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{Id, JoinError, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::Error;
use crate::socket::DEFAULT_KEEP_ALIVE;
use census::Census;
pub use census::Refusal;
pub use incoming::Incoming;
pub use listener::{Listener, listen};

const FIRST_BACK_OFF: Duration = Duration::from_millis(10);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(1);

/// What an [`Acceptor`] allows its peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most connections at once. Further ones are closed at once. Default 4,096.
    pub connections: usize,
    /// The same for one IPv4 address or IPv6 /64 network. Loopback is exempt. Default 32.
    pub per_address: usize,
    /// The most [handshakes](Incoming::handshake) at once, at least 1. Further peers wait in the
    /// listener's queue. Default 256.
    pub handshakes: usize,
    /// The time from the accept to the end of the handshake. Default 5 s.
    pub handshake_timeout: Duration,
    /// The silence after which TCP probes a peer, in whole seconds. One that has vanished is given
    /// up after about twice this. So, on Linux, is one that takes none of what it is sent for that
    /// long. Default 30 s.
    pub keep_alive: Option<Duration>,
    /// The size of each socket's send buffer. The default is the system's, which may hide megabytes
    /// of lag from an [`Outbox`](crate::Outbox).
    pub send_buffer: Option<usize>,
    /// The time that handlers get to finish at shutdown. Default 10 s.
    pub shutdown_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 4096,
            per_address: 32,
            handshakes: 256,
            handshake_timeout: Duration::from_secs(5),
            keep_alive: Some(DEFAULT_KEEP_ALIVE),
            send_buffer: None,
            shutdown_timeout: Duration::from_secs(10),
        }
    }
}

/// Accepts peers within [`Limits`], and runs a handler for each in a task of its own.
///
/// ```no_run
/// # use miaonet_runtime::{Acceptor, Connection, listen};
/// # use miaonet_schema::prelude::*;
/// # #[derive(Packet)]
/// # struct Line(String);
/// # async fn echo(stop: impl Future) -> std::io::Result<()> {
/// let listener = listen(([127, 0, 0, 1], 7000).into())?;
/// Acceptor::new(listener)
///     .run(stop, |incoming| async move {
///         let mut peer = Connection::<Line, Line>::new(incoming.into_stream());
///         while let Some(line) = peer.recv().await? {
///             peer.send(&line).await?;
///         }
///         Ok(())
///     })
///     .await;
/// # Ok(())
/// # }
/// ```
pub struct Acceptor<L = TcpListener> {
    listener: L,
    limits: Limits,
    on_refusal: Box<dyn FnMut(SocketAddr, Refusal) + Send>,
}

impl<L: Listener> Acceptor<L> {
    /// An acceptor with the default limits.
    pub fn new(listener: L) -> Self {
        Self { listener, limits: Limits::default(), on_refusal: Box::new(|_, _| ()) }
    }

    /// Replaces the limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Has `observer` called for each peer that is turned away, to count or log them.
    #[must_use]
    pub fn on_refusal(self, observer: impl FnMut(SocketAddr, Refusal) + Send + 'static) -> Self {
        Self { on_refusal: Box::new(observer), ..self }
    }

    /// Serves until `shutdown` completes. Then it closes the listener, [tells](Incoming::shutdown)
    /// the handlers, waits for them, and aborts those that outlast [`Limits::shutdown_timeout`].
    ///
    /// A handler's error or panic is logged through `tracing`, and ends only its own connection.
    /// Dropping this future aborts every handler.
    pub async fn run<Handling>(
        self,
        shutdown: impl Future,
        mut handler: impl FnMut(Incoming<L::Io>) -> Handling,
    ) where
        Handling: Future<Output = Result<(), Error>> + Send + 'static,
    {
        let Self { mut listener, limits, mut on_refusal } = self;
        let slots = Arc::new(Semaphore::new(limits.handshakes.clamp(1, Semaphore::MAX_PERMITS)));
        let stopping = CancellationToken::new();
        let mut handlers = Handlers::default();
        let mut shutdown = pin!(shutdown);

        'serving: loop {
            let mut next = pin!(next_peer(&mut listener, &limits, &slots));
            let (stream, peer, slot) = loop {
                // In this order, so that peers that have left make room before others are judged.
                tokio::select! {
                    biased;
                    _ = &mut shutdown => break 'serving,
                    Some(ended) = handlers.tasks.join_next_with_id() => handlers.retire(ended),
                    accepted = &mut next => break accepted,
                }
            };
            if let Some(refusal) = handlers.census.refusal(peer, &limits) {
                tracing::debug!(%peer, %refusal, "refused a connection");
                on_refusal(peer, refusal);
                continue;
            }
            let incoming = Incoming::new(stream, peer, slot, &limits, stopping.child_token());
            match catch_unwind(AssertUnwindSafe(|| handler(incoming))) {
                Ok(handling) => handlers.census.add(handlers.tasks.spawn(handling).id(), peer),
                Err(_) => tracing::error!(%peer, "a handler panicked"),
            }
        }

        drop(listener);
        stopping.cancel();
        handlers.drain(limits.shutdown_timeout).await;
    }
}

/// Waits for a free handshake slot, then for a peer, through any errors.
async fn next_peer<L: Listener>(
    listener: &mut L,
    limits: &Limits,
    slots: &Arc<Semaphore>,
) -> (L::Io, SocketAddr, OwnedSemaphorePermit) {
    let slot = Arc::clone(slots).acquire_owned().await.expect("the semaphore is never closed");
    let mut back_off = FIRST_BACK_OFF;
    loop {
        match listener.accept(limits).await {
            Ok((stream, peer)) => return (stream, peer, slot),
            // That one peer left before it was accepted.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset
                ) => {}
            // Most likely descriptors have run out, and trying again at once would spin.
            Err(error) => {
                tracing::warn!(%error, ?back_off, "cannot accept a connection");
                sleep(back_off).await;
                back_off = (back_off * 2).min(LONGEST_BACK_OFF);
            }
        }
    }
}

#[derive(Default)]
struct Handlers {
    tasks: JoinSet<Result<(), Error>>,
    census: Census,
}

impl Handlers {
    fn retire(&mut self, ended: Result<(Id, Result<(), Error>), JoinError>) {
        let task = ended.as_ref().map_or_else(JoinError::id, |(task, _)| *task);
        let peer = self.census.remove(task).map(tracing::field::display);
        match ended {
            Ok((_, Ok(()))) => {}
            // Quoted, since the message may hold a peer's text.
            Ok((_, Err(error))) => tracing::debug!(peer, error = ?error.to_string(), "peer lost"),
            Err(_) => tracing::error!(peer, "a handler panicked"),
        }
    }

    async fn drain(mut self, deadline: Duration) {
        let all_ended = async {
            while let Some(ended) = self.tasks.join_next_with_id().await {
                self.retire(ended);
            }
        };
        if timeout(deadline, all_ended).await.is_err() {
            tracing::warn!(
                count = self.tasks.len(),
                "cutting connections at the shutdown deadline"
            );
            self.tasks.shutdown().await;
        }
    }
}
