//! Packets that borrow from the read buffer.

use fastrand::Rng;
use futures_util::FutureExt;
use miaonet_runtime::{Connection, Error, OutboxConfig};
use miaonet_schema::prelude::*;
use tokio::io::{AsyncWriteExt, duplex};

use crate::stateful::*;
use crate::support::*;

/// The same bytes as a [`Text`].
#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big, frame(len = u16))]
struct Line<'a>(#[packet(len = rest)] &'a str);

/// A header of many steps, each of which may be cut.
#[derive(Packet, Debug, PartialEq)]
#[packet(magic = b"MI", frame(tag = varint, len = varint))]
enum Lent<'a> {
    #[packet(id = 70_000)]
    Data(#[packet(len = rest)] &'a [u8]),
}

#[derive(Packet, Debug, PartialEq)]
#[packet(magic = b"MI", frame(tag = varint, len = varint))]
enum Owned {
    #[packet(id = 70_000)]
    Data(#[packet(len = rest)] Vec<u8>),
}

#[tokio::test]
async fn any_split_cancellation_and_mix_with_recv_loses_and_repeats_nothing() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (piece, largest) = [(1, 200), (3, 200), (50, 2000), (60_000, 200_000)][rng.usize(..4)];
        let payload = |fill| vec![fill; rng.usize(..largest) >> rng.u8(..8)];
        let payloads: Vec<_> = (0..20).map(payload).collect();
        let frames = payloads.iter().map(|payload| Lent::Data(payload).to_bytes().unwrap());
        let stream = frames.collect::<Vec<_>>().concat();

        let (near, mut far) = duplex(stream.len());
        let (mut near, mut unsent) = (Connection::<Owned, (), _>::new(near), &stream[..]);
        let mut received = Vec::new();
        while received.len() < payloads.len() {
            let len = rng.usize(..=piece).min(unsent.len());
            far.write_all(unsent.split_off(..len).unwrap()).await.unwrap();
            if rng.u8(..5) == 0 {
                let packet = near.recv().now_or_never().and_then(Result::unwrap);
                received.extend(packet.map(|Owned::Data(bytes)| bytes));
            } else {
                let packet = near.recv_borrowed().now_or_never().and_then(Result::unwrap);
                received.extend(packet.map(|Lent::Data(bytes)| bytes.to_vec()));
            }
            tokio::task::coop::consume_budget().await;
        }
        assert!(received == payloads, "seed {seed}");
        assert_eq!(near.bytes_received(), stream.len() as u64);
        drop(far);
        assert_eq!(near.recv_borrowed::<Lent<'_>>().await.unwrap(), None);
    }
}

#[tokio::test]
async fn one_call_outlasts_a_header_that_comes_a_byte_at_a_time() {
    let (mut near, mut far) = pair::<Owned, Owned>(1);
    let receiving = tokio::spawn(async move {
        for fill in 0..3 {
            assert_eq!(far.recv_borrowed().await.unwrap(), Some(Lent::Data(&[fill; 200])));
        }
    });
    for fill in 0..3 {
        near.send(&Owned::Data(vec![fill; 200])).await.unwrap();
    }
    receiving.await.unwrap();
}

#[tokio::test]
async fn errors_are_those_of_recv() {
    for stream in [&b"\0\x05cut"[..], b"\0", b"\0\x01\xff", b"\x01\0"] {
        let open = async || fed::<Text>(stream).await.0.with_frame_limit(100);
        let (expected, mut connection) = (open().await.recv().await.unwrap_err(), open().await);
        let error = connection.recv_borrowed::<Line<'_>>().await.unwrap_err();
        assert_eq!(error.to_string(), expected.to_string().replace("Text", "Line"));
        assert_matches!(connection.recv_borrowed::<Line<'_>>().await, Err(Error::Closed));
    }
}

#[tokio::test]
async fn a_skipped_frame_does_not_end_it() {
    let mut connection = fed::<Text>(b"\0\x01\xff\0\x01a").await.0.skipping_malformed();
    let skipped = connection.recv_borrowed::<Line<'_>>().await;
    assert_matches!(skipped, Err(Error::Skipped { frame, .. }) if frame == b"\0\x01\xff");
    assert_eq!(connection.recv_borrowed().await.unwrap(), Some(Line("a")));
}

#[tokio::test]
async fn the_unread_bytes_outlast_a_switch_a_split_and_into_parts() {
    let (mut connection, _far) = fed::<Text>(b"\0\x01a\0\x01b\0\x01c\0\x09d").await;
    assert_eq!(connection.recv_borrowed().await.unwrap(), Some(Line("a")));
    let mut connection = connection.switch::<(), ()>();
    assert_eq!(connection.recv_borrowed().await.unwrap(), Some(Line("b")));
    let (mut reader, _writer) = connection.split();
    assert_eq!(reader.recv_borrowed().await.unwrap(), Some(Line("c")));
    assert!(reader.recv_borrowed::<Line<'_>>().now_or_never().is_none());
    assert_eq!(reader.into_parts().1, &b"\0\x09d"[..]);
}

#[tokio::test]
async fn a_context_sees_each_frame_once() {
    let (near, mut far) = duplex(2);
    tokio::spawn(async move { far.write_all(b"\x02\x05\x00\x02\x03\x00").await });
    let mut connection = Connection::<(), (), _>::new(near).with_contexts(Previous(1), ());
    for level in [6, 9] {
        assert_eq!(connection.recv_borrowed::<Sample>().await.unwrap().unwrap().level, level);
    }
}

#[tokio::test]
async fn an_inbox_lends_packets_while_its_outbox_sends_and_hears_of_a_close() {
    let (near, mut far) = pair::<Text, Text>(3);
    let (mut inbox, outbox) =
        near.switch::<(), Line<'static>>().split_with_outbox(OutboxConfig::default());
    let closer = outbox.clone();
    let echoing = tokio::spawn(async move {
        loop {
            match inbox.recv_borrowed::<Line<'_>>().await {
                Ok(line) => outbox.send(&line.unwrap()).unwrap(),
                Err(error) => return error,
            }
        }
    });
    for word in ["strawberry", "pie"] {
        far.send(&text(word)).await.unwrap();
        assert_eq!(far.recv().await.unwrap(), Some(text(word)));
    }
    closer.close();
    assert_matches!(echoing.await.unwrap(), Error::Closed);
}

/// The same bytes as a [`Greeting`].
#[derive(Packet, Debug, PartialEq)]
struct LentGreeting<'a> {
    #[packet(until = 0)]
    name: &'a str,
    lucky_numbers: Vec<u16>,
}

#[tokio::test]
async fn a_type_needs_no_frame() {
    let (mut near, mut far) = pair::<Greeting, Greeting>(1);
    let name = "Madeline".repeat(50);
    let greeting = Greeting { name: name.clone(), lucky_numbers: vec![3, 7] };
    tokio::spawn(async move { near.send(&greeting).await });
    let expected = LentGreeting { name: &name, lucky_numbers: vec![3, 7] };
    assert_eq!(far.recv_borrowed().await.unwrap(), Some(expected));
}

#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = u8))]
struct Envelope<T: Clone, const N: usize>([u8; N], T)
where
    Self: Sized;

#[expect(dead_code, reason = "it need only compile")]
#[derive(Packet)]
struct Bounded<'a, 'c: 'a, Item: IntoIterator<Item = u8> + 'c, U: ?Sized = str>(
    &'a str,
    #[packet(skip)] std::marker::PhantomData<(&'c Item, &'a U)>,
)
where
    Item::IntoIter: Clone,
    for<'x> &'x Item: Sized;

#[tokio::test]
async fn a_type_may_borrow_through_its_arguments() {
    let (mut connection, _far) = fed::<()>(b"\x05\x09\x01\x01a\x07").await;
    let receiving = tokio::spawn(async move {
        let packet = connection.recv_borrowed::<Envelope<(Option<&str>, u8), 1>>().await;
        assert_eq!(packet.unwrap(), Some(Envelope([9], (Some("a"), 7))));
    });
    receiving.await.unwrap();
}

#[tokio::test]
async fn a_packet_that_was_lent_can_be_sent_on() {
    let (near, mut far) = pair::<Text, Text>(64);
    let (mut reader, mut writer) = near.switch::<(), Line<'static>>().split();
    tokio::spawn(async move {
        while let Some(line) = reader.recv_borrowed::<Line<'_>>().await.unwrap() {
            writer.send_borrowed(&line).await.unwrap();
        }
    });
    far.send(&text("echo")).await.unwrap();
    assert_eq!(far.recv().await.unwrap(), Some(text("echo")));
}
