//! `Codec` under tokio-util's `UdpFramed`.

use futures_util::{SinkExt, StreamExt};
use miaonet_runtime::{Codec, Error};
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use tokio::net::UdpSocket;
use tokio_util::udp::UdpFramed;

use crate::support::*;

/// The first `count` results from a socket that was sent `datagrams`.
async fn receive<P>(codec: Codec<P, P>, datagrams: &[&[u8]], count: usize) -> Vec<Result<P, Error>>
where
    P: for<'de> Decode<'de>,
{
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    for datagram in datagrams {
        socket.send_to(datagram, socket.local_addr().unwrap()).await.unwrap();
    }
    let packets = UdpFramed::new(socket, codec).take(count);
    packets.map(|received| received.map(|(packet, _)| packet)).collect().await
}

#[tokio::test]
async fn a_bad_datagram_gives_one_error_and_the_stream_goes_on() {
    let datagrams: [&[u8]; 6] =
        [b"\0\x01a\0\x01b", b"\0\x09cut", b"\0\x01c", b"\0\x01\xff\0\x01d", b"\xff\xff", b"\0\0"];
    let received = receive::<Text>(Codec::new().with_frame_limit(100), &datagrams, 7).await;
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
    let received = receive::<Greeting>(Codec::new().with_frame_limit(8), &datagrams, 4).await;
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
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let itself = socket.local_addr().unwrap();
    let mut socket = UdpFramed::new(socket, Codec::<Blob, Blob>::for_datagrams());
    let refused = socket.send((Blob(vec![0; 65_504]), itself)).await;
    assert_matches!(refused, Err(Error::TooLarge { size: 65_508, limit: 65_507 }));
    socket.send((Blob(vec![1]), itself)).await.unwrap();
    assert_eq!(socket.next().await.unwrap().unwrap().0, Blob(vec![1]));
}
