//! The options of real TCP sockets.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use miaonet_runtime::{Connection, Limits, Listener, listen};
use socket2::SockRef;
use tokio::net::TcpStream;

use crate::support::*;

/// `seconds` are those before the first probe, and before the peer is given up.
fn assert_options(stream: &TcpStream, seconds: Option<(u64, u64)>) {
    let socket = SockRef::from(stream);
    assert!(socket.tcp_nodelay().unwrap());
    assert_eq!(socket.keepalive().unwrap(), seconds.is_some());
    #[cfg(target_os = "linux")]
    {
        let silence = socket.tcp_keepalive_time().unwrap().as_secs();
        let patience = socket.tcp_user_timeout().unwrap();
        assert_eq!(patience.map(|patience| (silence, patience.as_secs())), seconds);
    }
}

#[tokio::test]
async fn both_ends_get_their_socket_options() {
    let mut listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    for (keep_alive, expected) in [
        (Limits::default().keep_alive, Some((30, 60))),
        (Some(Duration::ZERO), Some((1, 4))),
        (Some(Duration::MAX), Some((32_767, 65_533))),
        (None, None),
    ] {
        let client = Connection::<Text, Text>::connect(address).await.unwrap();
        assert_options(client.get_ref(), Some((30, 60)));

        let limits = Limits { keep_alive, send_buffer: Some(20_000), ..Limits::default() };
        let (stream, _) = Listener::accept(&mut listener, &limits).await.unwrap();
        assert_options(&stream, expected);
        // Linux doubles it, for its own bookkeeping.
        assert_matches!(SockRef::from(&stream).send_buffer_size().unwrap(), 20_000..=40_000);
    }
}

#[tokio::test]
async fn the_unspecified_ipv6_address_takes_ipv4_peers_too() {
    let listener = listen((Ipv6Addr::UNSPECIFIED, 0).into()).unwrap();
    let port = listener.local_addr().unwrap().port();
    let _client = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.unwrap();
    assert_eq!(listener.accept().await.unwrap().1.ip().to_canonical(), Ipv4Addr::LOCALHOST);
}

#[tokio::test]
async fn the_socket_can_be_reached_through_a_connection_and_an_inbox() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let mut connection = miaonet_runtime::Connection::<(), ()>::connect(address).await.unwrap();
    connection.get_mut().set_ttl(42).unwrap();
    let (inbox, _outbox) = connection.split_with_outbox(Default::default());
    let seen = inbox.with_transport(|socket| (socket.peer_addr().unwrap(), socket.ttl().unwrap()));
    assert_eq!(seen, (address, 42));
}
