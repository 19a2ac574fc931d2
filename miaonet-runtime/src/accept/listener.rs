//! Where peers come from, and the socket options that they get.

use std::io;
use std::net::SocketAddr;

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::Limits;
use crate::socket;

/// The system may cap it lower.
const LISTEN_QUEUE: u32 = 4096;

/// Listens on `address` with a long queue. `[::]` takes IPv4 peers too.
///
/// [`TcpListener::bind`] queues only 128 peers, and the rest of a crowd retries a second later.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // Lets a restarted server bind at once. On Windows it would let others take the port.
    socket.set_reuseaddr(!cfg!(windows))?;
    if address.is_ipv6() {
        // The default differs between systems.
        socket::tolerate("IPV6_V6ONLY", SockRef::from(&socket).set_only_v6(false));
    }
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
        socket::configure(SockRef::from(&stream), limits.keep_alive, limits.send_buffer);
        Ok((stream, peer))
    }
}
