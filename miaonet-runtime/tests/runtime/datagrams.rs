//! `Datagrams`, and `Codec` under tokio-util's `UdpFramed`.

use std::fmt::Debug;

use futures_util::{SinkExt, StreamExt};
use miaonet_runtime::{Codec, Datagrams, Error, PeerLimits};
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use tokio_util::udp::UdpFramed;

use crate::support::*;

/// The first `count` results from a socket that was sent `datagrams`. Both kinds must agree.
async fn receive<P>(limit: usize, datagrams: &[&[u8]], count: usize) -> Vec<Result<P, Error>>
where
    P: for<'de> Decode<'de> + Debug,
{
    let fed = async || {
        let (socket, itself) = udp_socket().await;
        for datagram in datagrams {
            socket.send_to(datagram, itself).await.unwrap();
        }
        socket
    };
    let packet = |received: Result<(P, _), Error>| received.map(|(packet, _)| packet);
    let own = Datagrams::<P, P>::new(fed().await).with_frame_limit(limit);
    let own: Vec<_> = own.take(count).map(packet).collect().await;
    let framed = UdpFramed::new(fed().await, Codec::<P, P>::new().with_frame_limit(limit));
    let framed: Vec<_> = framed.take(count).map(packet).collect().await;
    assert_eq!(format!("{own:?}"), format!("{framed:?}"));
    own
}

#[tokio::test]
async fn a_bad_datagram_gives_one_error_and_the_stream_goes_on() {
    let datagrams: [&[u8]; 6] =
        [b"\0\x01a\0\x01b", b"\0\x09cut", b"\0\x01c", b"\0\x01\xff\0\x01d", b"\xff\xff", b"\0\0"];
    let received = receive::<Text>(100, &datagrams, 7).await;
    assert_matches!(
        &received[..],
        [
            Ok(Text(a)),
            Ok(Text(b)),
            Err(Error::Truncated { received: 5 }),
            Ok(Text(c)),
            Err(Error::Malformed(_)),
            Err(Error::TooLarge { size: 65_537, limit: 100 }),
            Ok(Text(empty)),
        ] if [a, b, c, empty] == ["a", "b", "c", ""]
    );
}

#[tokio::test]
async fn a_packet_with_no_frame_fills_its_datagram() {
    let datagrams: [&[u8]; 5] = [b"a\0\0b\0\0", b"a\0\x02", b"", b"too long\0\0", b"c\0\0"];
    let received = receive::<Greeting>(8, &datagrams, 4).await;
    assert_matches!(
        &received[..],
        [
            Err(Error::Malformed(trailing)),
            Err(Error::Truncated { received: 3 }),
            Err(Error::TooLarge { size: 10, limit: 8 }),
            Ok(Greeting { name, .. }),
        ] if *trailing.kind() == ErrorKind::TrailingBytes(3) && name == "c"
    );
}

#[tokio::test]
async fn a_packet_too_large_for_a_datagram_does_not_jam_the_sink() {
    let (socket, itself) = udp_socket().await;
    let mut socket = UdpFramed::new(socket, Codec::<Blob, Blob>::for_datagrams());
    let refused = socket.send((Blob(vec![0; 65_504]), itself)).await;
    assert_matches!(refused, Err(Error::TooLarge { size: 65_508, limit: 65_507 | 9216 }));
    socket.send((Blob(vec![1]), itself)).await.unwrap();
    assert_eq!(socket.next().await.unwrap().unwrap().0, Blob(vec![1]));
}

#[tokio::test]
async fn a_datagram_that_the_system_refuses_gives_one_error() {
    let (socket, itself) = udp_socket().await;
    let mut socket = Datagrams::<Blob, Blob>::new(socket);
    let large = Blob(vec![0; 65_504]);
    assert_matches!(socket.send_to(&large, itself).await, Err(Error::TooLarge { .. }));

    let mut socket = socket.with_send_limit(usize::MAX);
    for (packet, peer) in [(large, itself), (Blob(vec![0]), WRONG_FAMILY)] {
        assert_matches!(socket.send_to(&packet, peer).await, Err(Error::Io(_)));
        socket.send_to(&Blob(vec![1]), itself).await.unwrap();
        assert_matches!(socket.send((packet, peer)).await, Err(Error::Io(_)));
        socket.send((Blob(vec![2]), itself)).await.unwrap();
        for expected in [1, 2] {
            assert_eq!(socket.recv_from().await.unwrap(), (Blob(vec![expected]), itself));
        }
    }
}

#[tokio::test]
async fn with_no_context_there_is_no_limit_on_peers() {
    let (socket, itself) = udp_socket().await;
    let limits = PeerLimits { peers: 0, ..PeerLimits::default() };
    let mut socket = Datagrams::<Text, Text>::new(socket).with_peer_limits(limits);
    socket.feed((text("fed"), itself)).await.unwrap();
    socket.send_to(&text("sent"), itself).await.unwrap();
    for expected in ["fed", "sent"] {
        assert_eq!(socket.recv_from().await.unwrap().0, text(expected));
    }
}
