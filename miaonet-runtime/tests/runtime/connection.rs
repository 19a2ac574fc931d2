//! Sending, receiving, errors, limits, `switch` and `split`.

use std::io;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt, stream};
use miaonet_runtime::{Codec, Connection, Error, listen};
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use tokio::io::AsyncWriteExt;
use tokio::time::Instant;
use tokio_util::codec::Framed;

use crate::support::*;

#[tokio::test]
async fn a_registry_carries_its_members_and_itself() {
    let (server, mut client) = pair::<ToServer, ToClient>(1024);
    client.send(&publish("a")).await.unwrap();
    client.send(&ToServer::Ping).await.unwrap();
    drop(client);
    assert_eq!(receive_all(server).await, [publish("a").into(), ToServer::Ping]);
}

#[tokio::test]
async fn fed_packets_share_one_write() {
    let (mut near, far, wiretap) = tapped::<Text>(1024);
    for word in ["a", "bc", "def"] {
        near.feed(&text(word)).await.unwrap();
    }
    assert_eq!(wiretap.lock().unwrap().writes.len(), 0);
    near.shutdown().await.unwrap();
    assert_matches!(wiretap.lock().unwrap().writes[..], [(_, 12)]);
    assert_eq!(receive_all(far).await, ["a", "bc", "def"].map(text));
}

#[tokio::test]
async fn feeding_waits_for_a_peer_that_does_not_read() {
    let (mut near, _far) = pair::<Text, Text>(16);
    let kibibyte = text("x".repeat(1022));
    let fed = (0..1000).take_while(|_| near.feed(&kibibyte).now_or_never().is_some()).count();
    assert_eq!(fed, 31);
}

#[tokio::test]
async fn it_is_a_stream_and_a_sink_and_agrees_with_the_codec() {
    let (near, far) = tokio::io::duplex(64);
    let (to_echo, from_echo) = StreamExt::split(Pipe::<Text>::new(near));
    let (echo_out, echo_in) = Framed::new(far, Codec::<Text, Text>::new()).split();
    let packets = || (0..200).map(text);
    let (sent, echoed, received) = tokio::join!(
        stream::iter(packets()).map(Ok).forward(to_echo),
        echo_in.forward(echo_out),
        from_echo.map(Result::unwrap).collect::<Vec<_>>(),
    );
    assert_matches!((sent, echoed), (Ok(()), Ok(())));
    assert_eq!(received, packets().collect::<Vec<_>>());
}

#[tokio::test]
async fn a_malformed_packet_says_where_and_ends_only_the_receiving_half() {
    let bad_then_ping = [1, 6, 0, 1, b'a', 2, 1, 9, 3, 0];
    let (mut connection, far) = fed::<Message>(&bad_then_ping).await;
    let Err(Error::Malformed(error)) = connection.recv().await else { panic!("it was accepted") };
    assert_eq!((error.path(), error.offset()), ("Publish.tags[1]", 7));
    assert_matches!(connection.recv().await, Err(Error::Closed));
    assert_matches!(connection.next().await, None);

    let mut connection: Pipe<Message> = connection.switch();
    assert_matches!(connection.recv().await, Err(Error::Closed));
    connection.send(&Message::Ping).await.unwrap();
    assert_eq!(Pipe::<Message>::new(far).recv().await.unwrap(), Some(Message::Ping));
}

#[tokio::test]
async fn a_packet_in_the_wrong_direction_is_malformed() {
    let (mut server, _far) = fed::<ToServer>(&Message::Delivered(1).to_bytes().unwrap()).await;
    let Err(Error::Malformed(error)) = server.recv().await else { panic!("it was accepted") };
    assert_matches!(error.kind(), ErrorKind::WrongDirection("Delivered"));
}

#[tokio::test]
async fn a_body_that_outruns_its_frame_is_malformed_and_not_awaited() {
    let (mut connection, _far) = fed::<Message>(&[1, 3, 0, 9, b'a']).await;
    assert_matches!(connection.recv().now_or_never(), Some(Err(Error::Malformed(_))));
}

#[tokio::test]
async fn a_transport_error_is_io() {
    let (mut near, _far, wiretap) = tapped::<Text>(64);
    wiretap.lock().unwrap().fail_writes_with = Some(io::ErrorKind::HostUnreachable);
    let result = near.send(&text("a")).await;
    assert_matches!(&result, Err(Error::Io(e)) if e.kind() == io::ErrorKind::HostUnreachable);
}

#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big, frame(tag = u8, len = i32 - 4))]
enum SelfCounting {
    #[packet(id = b'S')]
    Sync(#[packet(len = rest)] Vec<u8>),
}

#[tokio::test]
async fn a_length_that_counts_itself_is_checked() {
    async fn receive(length: i32) -> Result<Option<SelfCounting>, Error> {
        let (mut connection, _far) = fed(&[&b"S"[..], &length.to_be_bytes()].concat()).await;
        connection.recv().now_or_never().expect("the header is enough to tell")
    }

    assert_eq!(receive(4).await.unwrap(), Some(SelfCounting::Sync(vec![])));
    for length in [3, 0, -1, i32::MIN] {
        let Err(Error::Malformed(error)) = receive(length).await else { panic!("{length}") };
        assert_matches!(error.kind(), ErrorKind::BadLength(_));
    }
    let too_large = receive(i32::MAX).await;
    assert_matches!(too_large, Err(Error::TooLarge { size: 0x8000_0000, limit: 0x10_0000 }));
}

#[tokio::test]
async fn the_limit_counts_the_header_and_holds_when_the_frame_is_all_there() {
    let (connection, _far) = fed::<Text>(b"\0\x03abc\0\x04abcd").await;
    let mut connection: Pipe<Text> = connection.with_frame_limit(5).switch();
    assert_eq!(connection.recv().await.unwrap(), Some(text("abc")));
    assert_matches!(connection.recv().await, Err(Error::TooLarge { size: 6, limit: 5 }));
    assert_eq!(connection.bytes_received(), 5);
}

#[tokio::test]
async fn a_type_with_no_frame_has_a_lower_limit() {
    let (mut endless, _far) = fed::<Greeting>(&vec![b'a'; 70_000]).await;
    assert_matches!(endless.recv().await, Err(Error::TooLarge { limit: 65_536, .. }));
}

#[tokio::test]
async fn an_encode_error_sends_nothing_and_the_next_packet_is_intact() {
    let (mut client, server) = pair::<ToClient, ToServer>(1 << 17);
    let longest = publish(&"a".repeat(65_535));
    client.feed(&ToServer::Ping).await.unwrap();
    for (packet, path) in [
        (publish(&"a".repeat(65_536)), "Publish.topic"),
        (publish(&"é".repeat(32_768)), "Publish.topic"),
        (Publish { topic: "a".into(), tags: vec![false; 256] }, "Publish.tags"),
    ] {
        assert_matches!(&client.send(&packet).await, Err(Error::Encode(e)) if e.path() == path);
        let through_sink = SinkExt::send(&mut client, packet.into()).await;
        assert_matches!(through_sink, Err(Error::Encode(_)));
    }
    client.send(&longest).await.unwrap();
    drop(client);
    assert_eq!(receive_all(server).await, [ToServer::Ping, longest.into()]);
}

#[tokio::test]
async fn switch_keeps_the_bytes_of_both_directions() {
    let (mut connection, far) = fed::<Greeting>(b"Theo\0\0\0\x02hi").await;
    let greeting = connection.recv().await.unwrap().unwrap();
    connection.feed(&greeting).await.unwrap();

    let mut connection: Pipe<Text> = connection.switch();
    assert_eq!(connection.recv().now_or_never().unwrap().unwrap(), Some(text("hi")));
    connection.send(&text("ho")).await.unwrap();

    let mut far = Pipe::<Greeting>::new(far);
    assert_eq!(far.recv().await.unwrap(), Some(greeting));
    assert_eq!(far.into_parts().1, b"\0\x02ho"[..]);
}

#[tokio::test]
async fn switch_looks_again_at_bytes_that_the_old_type_found_too_few() {
    let (mut connection, _far) = fed::<Greeting>(b"\x01\x01").await;
    assert!(connection.recv().now_or_never().is_none());

    #[derive(Packet, Debug, PartialEq)]
    struct Flags(bool, bool);
    let mut connection: Pipe<Flags> = connection.switch();
    assert_eq!(connection.recv().now_or_never().unwrap().unwrap(), Some(Flags(true, true)));
}

#[tokio::test]
async fn the_halves_keep_their_buffers_and_work_in_different_tasks() {
    let (mut connection, far) = fed::<Text>(b"\0\x01a\0\x01b").await;
    assert_eq!(connection.recv().await.unwrap(), Some(text("a")));
    connection.feed(&text("c")).await.unwrap();

    let (mut reader, mut writer) = connection.split();
    let writing = tokio::spawn(async move {
        writer.send(&text("d")).await.unwrap();
        writer.shutdown().await.unwrap();
        writer.send(&text("e")).await
    });
    assert_eq!(reader.recv().await.unwrap(), Some(text("b")));
    assert_eq!(receive_all(Pipe::<Text>::new(far)).await, ["c", "d"].map(text));
    assert_matches!(writing.await.unwrap(), Err(Error::Closed));
}

#[tokio::test]
async fn a_flood_lets_other_tasks_run() {
    let (mut flooded, _far) = fed::<Text>(&vec![0; 200_000]).await;
    let other = tokio::spawn(async {});
    let mut received = 0;
    while !other.is_finished() {
        flooded.recv().await.unwrap();
        received += 1;
    }
    assert!(received <= 2048, "{received} packets before the first yield");
}

#[tokio::test(start_paused = true)]
async fn close_has_a_deadline_and_fails_only_if_packets_are_left() {
    for (capacity, is_written) in [(64, true), (2, false)] {
        let (mut near, _far) = pair::<Text, Text>(capacity);
        near.feed(&text("goodbye")).await.unwrap();
        let start = Instant::now();
        let result = near.close(millis(500)).await;
        assert_matches!((result, is_written), (Ok(()), true) | (Err(Error::TimedOut), false));
        assert_eq!(start.elapsed(), millis(500));
    }
}

#[tokio::test]
async fn close_does_not_reset_a_tcp_peer_whose_input_is_unread() {
    let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let client = Connection::<Text, Text>::connect(listener.local_addr().unwrap()).await.unwrap();
    assert!(client.get_ref().nodelay().unwrap());
    let (mut client, _) = client.into_parts();
    client.write_all(&[0; 20_000]).await.unwrap();

    let mut server = Connection::<Text, Text>::new(listener.accept().await.unwrap().0);
    server.feed(&text("denied")).await.unwrap();
    let closing = tokio::spawn(server.close(Duration::MAX));

    let mut client = Connection::<Text, Text>::new(client);
    assert_eq!(client.recv().await.unwrap(), Some(text("denied")));
    assert_eq!(client.recv().await.unwrap(), None);
    client.send(&text("a reset would make this fail")).await.unwrap();
    drop(client);
    closing.await.unwrap().unwrap();
}
