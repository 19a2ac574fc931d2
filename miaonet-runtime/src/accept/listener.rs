//! Where peers come from, and the socket options that they get.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::Limits;

/// The system may cap it lower.
const LISTEN_QUEUE: u32 = 4096;
const KEEP_ALIVE_PROBES: u32 = 3;
/// The range of keep-alive times that Linux accepts.
const SHORTEST_KEEP_ALIVE: Duration = Duration::from_secs(1);
const LONGEST_KEEP_ALIVE: Duration = Duration::from_secs(i16::MAX as u64);

/// Listens on `address` with a long queue.
///
/// [`TcpListener::bind`] queues only 128 peers, and the rest of a crowd retries a second later.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // Lets a restarted server bind at once. On Windows it would let others take the port.
    socket.set_reuseaddr(!cfg!(windows))?;
    socket.bind(address)?;
    socket.listen(LISTEN_QUEUE)
}

/// A source of peers for an [`Acceptor`](crate::Acceptor): a [`TcpListener`], another transport, or
/// in-memory pipes in a test.
pub trait Listener {
    /// One peer's stream.
    type Io;

    /// The next peer, with whichever socket options of `limits` apply to it.
    fn accept(
        &mut self,
        limits: &Limits,
    ) -> impl Future<Output = io::Result<(Self::Io, SocketAddr)>> + Send;
}

/// Sets `TCP_NODELAY`, [`Limits::keep_alive`] and [`Limits::send_buffer`].
impl Listener for TcpListener {
    type Io = TcpStream;

    async fn accept(&mut self, limits: &Limits) -> io::Result<(TcpStream, SocketAddr)> {
        let (stream, peer) = TcpListener::accept(self).await?;
        // Some systems refuse options once the peer has reset, which its handler will find out.
        if let Err(error) = configure(&SockRef::from(&stream), limits) {
            tracing::debug!(%peer, %error, "cannot set socket options");
        }
        Ok((stream, peer))
    }
}

fn configure(socket: &SockRef<'_>, limits: &Limits) -> io::Result<()> {
    socket.set_tcp_nodelay(true)?;
    if let Some(silence) = limits.keep_alive {
        let silence = silence.clamp(SHORTEST_KEEP_ALIVE, LONGEST_KEEP_ALIVE);
        let probing = TcpKeepalive::new()
            .with_time(silence)
            .with_interval((silence / KEEP_ALIVE_PROBES).max(SHORTEST_KEEP_ALIVE))
            .with_retries(KEEP_ALIVE_PROBES);
        socket.set_tcp_keepalive(&probing)?;
    }
    limits.send_buffer.map_or(Ok(()), |bytes| socket.set_send_buffer_size(bytes))
}
