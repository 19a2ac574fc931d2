//! Connections over WebSocket, against tungstenite's own messages.

use futures_util::{FutureExt, SinkExt, StreamExt};
use miaonet_runtime::websocket::tokio_tungstenite::tungstenite::Message as Ws;
use miaonet_runtime::websocket::tokio_tungstenite::{WebSocketStream, client_async};
use miaonet_runtime::{Encoded, Error, Layer, OutboxConfig, websocket};
use miaonet_schema::prelude::*;
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};

use crate::support::*;

/// Only a message can tell where it ends.
#[derive(Packet, Debug, PartialEq)]
struct Note(#[packet(len = rest)] String);

#[derive(Packet, Debug, PartialEq)]
struct LentNote<'a>(#[packet(len = rest)] &'a str);

/// It has the frame that `Layer::zlib` needs.
#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = varint))]
struct Body(#[packet(len = rest)] Vec<u8>);

type Server<P> = websocket::Connection<P, P, DuplexStream>;
type Browser = WebSocketStream<DuplexStream>;

async fn open<P>(capacity: usize) -> (Server<P>, Browser) {
    let (near, far) = duplex(capacity);
    let (server, browser) = tokio::join!(websocket::accept(near), client_async("ws://test", far));
    (server.unwrap(), browser.unwrap().0)
}

async fn after<P>(messages: &[&'static [u8]]) -> (Server<P>, Browser) {
    let (server, mut browser) = open(4096).await;
    for &message in messages {
        browser.send(Ws::binary(message)).await.unwrap();
    }
    (server, browser)
}

#[tokio::test]
async fn each_packet_is_one_message_whatever_its_size_and_however_it_is_cancelled() {
    let notes = [0, 1, 7, 8, 9, 5000, 70_000, 0, 3].map(|len| "x".repeat(len));
    for capacity in [200, 1 << 20] {
        let (mut server, mut browser) = open::<Note>(capacity).await;
        let serving = async {
            for note in &notes {
                server.feed(&Note(note.clone())).now_or_never().transpose().unwrap();
            }
            server.flush().await.unwrap();
            for note in &notes {
                let echo = loop {
                    match server.recv_borrowed::<LentNote<'_>>().now_or_never() {
                        Some(echo) => break echo.unwrap().unwrap().0.to_owned(),
                        None => tokio::task::yield_now().await,
                    }
                };
                assert_eq!(&echo, note);
            }
        };
        let echoing = async {
            let messages: Vec<_> = (&mut browser).take(notes.len()).collect().await;
            for (message, note) in messages.into_iter().map(Result::unwrap).zip(&notes) {
                assert_eq!(message, Ws::binary(note.clone()));
                browser.send(message).await.unwrap();
            }
        };
        tokio::join!(serving, echoing);
    }
}

#[tokio::test]
async fn a_message_holds_many_frames_or_one_packet() {
    let (mut server, _browser) = after::<Text>(&[b"\0\x01a\0\x01b", b"", b"\0\x02c", b"d"]).await;
    assert_eq!(server.recv().await.unwrap(), Some(text("a")));
    assert_eq!(server.recv().await.unwrap(), Some(text("b")));
    assert_matches!(server.recv().await, Err(Error::Truncated { received: 3 }));

    let (server, _browser) = after::<Greeting>(&[b"a\0\0b\0\0", b"c", b"d\0\0"]).await;
    let results: Vec<_> = server.skipping_malformed().take(3).collect().await;
    assert_matches!(
        &results[..],
        [Err(Error::Skipped { frame, .. }), Err(Error::Skipped { .. }), Ok(Greeting { name, .. })]
            if frame == b"a\0\0b\0\0" && name == "d"
    );

    let (mut server, _browser) = after::<Note>(&[b"\xff", b"a", b"\xff", b"b"]).await;
    server = server.resynchronizing();
    assert_eq!(server.recv().await.unwrap(), Some(Note("a".into())));
    assert_eq!(server.recv_borrowed().await.unwrap(), Some(LentNote("b")));
}

#[tokio::test]
async fn a_ping_and_a_close_are_answered() {
    let (mut server, mut browser) = open::<Note>(4096).await;
    browser.send(Ws::Ping("there?".into())).await.unwrap();
    assert!(server.recv().now_or_never().is_none());
    assert_eq!(browser.next().await.unwrap().unwrap(), Ws::Pong("there?".into()));

    browser.close(None).await.unwrap();
    assert_eq!(server.recv().await.unwrap(), None);
    assert_eq!(browser.next().await.unwrap().unwrap(), Ws::Close(None));
    server.close(millis(1000)).await.unwrap();
}

#[tokio::test]
async fn text_a_message_over_the_limit_and_a_cut_are_errors() {
    let (mut server, mut browser) = open::<Note>(4096).await;
    browser.send(Ws::text("hi")).await.unwrap();
    let error = server.recv().await.unwrap_err().to_string();
    assert_eq!(error, "malformed packet: a text message, not a binary one");

    let (mut server, mut browser) = open::<Note>(4096).await;
    assert!(browser.send(Ws::binary(vec![0; (1 << 20) + 1])).now_or_never().is_none());
    assert_matches!(server.recv().await, Err(Error::TooLarge { size: 1_048_577, .. }));

    let mut server = after::<Note>(&[b"abc", b"abcd"]).await.0.with_frame_limit(3);
    assert_eq!(server.recv().await.unwrap(), Some(Note("abc".into())));
    assert_matches!(server.recv().await, Err(Error::TooLarge { size: 4, limit: 3 }));

    let (mut server, _) = open::<Note>(4096).await;
    let cut = server.recv().await;
    assert_matches!(cut, Err(Error::Io(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof);
}

#[tokio::test]
async fn one_encoding_goes_to_a_websocket_and_a_stream_alike() {
    let ((server, browser), (near, far)) = (open::<Text>(64).await, pair::<Text, Text>(64));
    let (inbox, to_browser) = server.split_with_outbox(OutboxConfig::default());
    let (_inbox, to_stream) = near.split_with_outbox(OutboxConfig::default());
    let mut packets = Encoded::new(&text("a")).unwrap();
    packets.push(&text("b")).unwrap();
    for outbox in [to_browser, to_stream] {
        outbox.send_encoded(&packets).unwrap();
        outbox.close_with(&[text("c")]).unwrap();
    }
    let closing = tokio::spawn(inbox.close());
    let messages: Vec<_> = browser.map(Result::unwrap).collect().await;
    let [a, b, c] = [b"\0\x01a", b"\0\x01b", b"\0\x01c"].map(|frame| Ws::binary(&frame[..]));
    assert_eq!(messages, [a, b, c, Ws::Close(None)]);
    assert_eq!(receive_all(far).await, ["a", "b", "c"].map(text));
    closing.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_transform_works_inside_the_messages() {
    let (mut server, mut browser) = open::<Body>(4096).await;
    server.set_layers(Layer::zlib(16), Layer::zlib(16));
    server.send(&Body(vec![7; 3000])).await.unwrap();
    let message = browser.next().await.unwrap().unwrap();
    assert!(message.len() < 100, "{message:?}");
    browser.send(message).await.unwrap();
    assert_eq!(server.recv().await.unwrap(), Some(Body(vec![7; 3000])));
}

#[tokio::test]
async fn resynchronizing_skips_a_refused_message_whole_and_holds_back_nothing() {
    let just_over_the_limit = &[1; 1001];
    let far_over_the_limit = &[1; 2000];
    let cases: [(&[u8], &[u8], _); 3] = [
        (just_over_the_limit, b"\x01\x07", None),
        (far_over_the_limit, b"\x01\x07", None),
        (b"not zlib", b"\x02\0\x07", Some(Layer::zlib(16))),
    ];
    for (bad, good, layer) in cases {
        let (server, _browser) = after::<Body>(&[bad, good]).await;
        let mut server = server.with_frame_limit(1000).resynchronizing();
        layer.into_iter().for_each(|layer| server.set_incoming_layer(layer));
        assert_matches!(server.recv().now_or_never(), Some(Ok(Some(Body(body)))) if body == [7]);
        assert_eq!(server.bytes_skipped(), bad.len() as u64);
    }
}

#[tokio::test]
async fn a_message_that_a_transform_refuses_is_handed_over_as_it_came() {
    let (server, _browser) = after::<Body>(&[b"not zlib", b"", b"\x02\0a"]).await;
    let mut server = server.skipping_malformed();
    server.set_incoming_layer(Layer::zlib(16));
    for message in [&b"not zlib"[..], b""] {
        assert_matches!(server.recv().await, Err(Error::Skipped { frame, .. }) if frame == message);
    }
    assert_eq!(server.recv().await.unwrap(), Some(Body(b"a".into())));
}

#[tokio::test]
async fn a_url_that_needs_tls_is_refused_before_connecting() {
    let error = websocket::connect::<Note, Note>("wss://127.0.0.1:1").await.unwrap_err();
    assert!(error.to_string().contains("websocket::over"), "{error}");
}

#[test]
fn a_peer_that_pings_and_never_reads_holds_bounded_memory() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let (mut server, mut browser) = runtime.block_on(open::<Note>(1 << 16));
    // Masked with zeros.
    let pings = [&[0x89, 0x80 | 125, 0, 0, 0, 0][..], &[7; 125]].concat().repeat(400);
    let flood = async {
        for _ in 0..200 {
            browser.get_mut().write_all(&pings).await.unwrap();
            assert!(server.recv().now_or_never().is_none());
        }
    };
    let used = allocation_counter::measure(|| runtime.block_on(tokio::task::unconstrained(flood)));
    // 10 MB were answered, and a buffer may have twice the room that it uses.
    assert!(used.bytes_current < 9 << 20, "{used:?}");
}
