//! The options that a TCP connection gets.

use std::io;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpStream, ToSocketAddrs};

pub(crate) const DEFAULT_KEEP_ALIVE: Duration = Duration::from_secs(30);

const KEEP_ALIVE_PROBES: u32 = 3;
/// The range of keep-alive times that Linux accepts.
const SHORTEST_KEEP_ALIVE: Duration = Duration::from_secs(1);
const LONGEST_KEEP_ALIVE: Duration = Duration::from_secs(i16::MAX as u64);

pub(crate) async fn connect(address: impl ToSocketAddrs) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    configure((&stream).into(), Some(DEFAULT_KEEP_ALIVE), None);
    Ok(stream)
}

/// Sets `TCP_NODELAY`, and the options of the same names in [`Limits`](crate::Limits).
pub(crate) fn configure(
    socket: SockRef<'_>,
    keep_alive: Option<Duration>,
    send_buffer: Option<usize>,
) {
    tolerate("TCP_NODELAY", socket.set_tcp_nodelay(true));
    if let Some(silence) = keep_alive {
        let silence = silence.clamp(SHORTEST_KEEP_ALIVE, LONGEST_KEEP_ALIVE);
        let interval = (silence / KEEP_ALIVE_PROBES).max(SHORTEST_KEEP_ALIVE);
        let probing = TcpKeepalive::new()
            .with_time(silence)
            .with_interval(interval)
            .with_retries(KEEP_ALIVE_PROBES);
        tolerate("SO_KEEPALIVE", socket.set_tcp_keepalive(&probing));
        // There are no probes while data is unacknowledged, and Linux resends that for 15 minutes.
        #[cfg(any(target_os = "linux", target_os = "android"))]
        tolerate(
            "TCP_USER_TIMEOUT",
            socket.set_tcp_user_timeout(Some(silence + interval * KEEP_ALIVE_PROBES)),
        );
    }
    if let Some(bytes) = send_buffer {
        tolerate("SO_SNDBUF", socket.set_send_buffer_size(bytes));
    }
}

/// A socket works without an option that its system lacks. Some systems also refuse options once
/// the peer has reset, which the first read finds out.
pub(crate) fn tolerate(option: &str, outcome: io::Result<()>) {
    if let Err(error) = outcome {
        tracing::debug!(option, %error, "cannot set a socket option");
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn an_option_that_is_refused_does_not_stop_the_rest() {
        let refuses_tcp_options = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        let socket = || SockRef::from(&refuses_tcp_options);
        assert!(socket().set_tcp_nodelay(true).is_err());
        configure(socket(), Some(DEFAULT_KEEP_ALIVE), Some(20_000));
        assert!(socket().keepalive().unwrap());
        // Linux doubles it, for its own bookkeeping.
        assert_eq!(socket().send_buffer_size().unwrap(), 40_000);
    }
}
