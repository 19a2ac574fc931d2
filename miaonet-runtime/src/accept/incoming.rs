//! A peer that has been accepted but has not yet shown who it is.

use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::Limits;
use crate::Error;

/// A new peer, as an [`Acceptor`](crate::Acceptor)'s handler gets it.
///
/// It holds one of the [`Limits::handshakes`] until its stream has been taken.
#[derive(Debug)]
pub struct Incoming<Io = TcpStream> {
    stream: Io,
    peer: SocketAddr,
    slot: OwnedSemaphorePermit,
    accepted: Instant,
    handshake_timeout: Duration,
    stopping: CancellationToken,
}

impl<Io> Incoming<Io> {
    pub(super) fn new(
        stream: Io,
        peer: SocketAddr,
        slot: OwnedSemaphorePermit,
        limits: &Limits,
        stopping: CancellationToken,
    ) -> Self {
        let handshake_timeout = limits.handshake_timeout;
        Self { stream, peer, slot, accepted: Instant::now(), handshake_timeout, stopping }
    }

    /// The peer's address.
    pub fn peer(&self) -> SocketAddr {
        self.peer
    }

    /// A token that is cancelled when the server begins to shut down.
    pub fn shutdown(&self) -> CancellationToken {
        self.stopping.clone()
    }

    /// Runs the opening exchange, TLS included, on the peer's stream.
    ///
    /// Fails with [`Error::TimedOut`] at [`Limits::handshake_timeout`], and with [`Error::Closed`]
    /// if the server shuts down first.
    pub async fn handshake<T, Exchange>(
        self,
        exchange: impl FnOnce(Io) -> Exchange,
    ) -> Result<T, Error>
    where
        Exchange: Future<Output = Result<T, Error>>,
    {
        let _slot = self.slot;
        let time_left = self.handshake_timeout.saturating_sub(self.accepted.elapsed());
        let exchange = timeout(time_left, exchange(self.stream));
        let finished = self.stopping.run_until_cancelled(exchange).await.ok_or(Error::Closed)?;
        finished.map_err(|_| Error::TimedOut)?
    }

    /// The stream, for a protocol with no handshake. No deadline applies.
    pub fn into_stream(self) -> Io {
        self.stream
    }
}
