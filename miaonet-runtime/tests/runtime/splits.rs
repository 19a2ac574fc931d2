//! However the bytes are split, and wherever a call is cancelled, nothing is lost or repeated.

use std::fmt::Debug;

use fastrand::Rng;
use futures_util::FutureExt;
use miaonet_runtime::Error;
use miaonet_schema::prelude::*;
use tokio::io::AsyncWriteExt;

use crate::support::*;

const ABC_THEN_Z: &[u8] = b"\0\x03abc\0\x01z";

#[tokio::test]
async fn a_fresh_recv_after_each_byte_loses_nothing() {
    let (mut connection, mut far) = fed::<Text>(&[]).await;
    let mut arrivals = Vec::new();
    for (position, &byte) in ABC_THEN_Z.iter().enumerate() {
        far.write_u8(byte).await.unwrap();
        arrivals.extend(connection.recv().now_or_never().map(|got| (position, got.unwrap())));
    }
    assert_eq!(arrivals, [(4, Some(text("abc"))), (7, Some(text("z")))]);
}

#[tokio::test]
async fn an_end_is_clean_only_between_frames() {
    let bytes_into_a_frame = [0, 1, 2, 3, 4, 0, 1, 2, 0];
    for (cut, expected) in bytes_into_a_frame.into_iter().enumerate() {
        let (mut connection, _) = fed::<Text>(&ABC_THEN_Z[..cut]).await;
        let received = loop {
            match connection.recv().await {
                Ok(Some(_)) => {}
                Ok(None) => break 0,
                Err(Error::Truncated { received: received @ 1.. }) => break received,
                Err(error) => panic!("cut at {cut}: {error}"),
            }
        };
        assert_eq!(received, expected, "cut at {cut}");
    }
}

#[tokio::test]
async fn an_end_inside_a_packet_with_no_frame_is_a_truncation() {
    let (mut connection, _) = fed::<Greeting>(b"Theo\0\x02\x01\0").await;
    assert_matches!(connection.recv().await, Err(Error::Truncated { received: 8 }));
}

#[tokio::test]
async fn a_cancelled_send_goes_out_whole_before_the_next() {
    let (mut near, far) = pair::<Text, Text>(2);
    assert!(near.send(&text("abc")).now_or_never().is_none());
    let send_another = async move { near.send(&text("z")).await.unwrap() };
    assert_eq!(tokio::join!(send_another, receive_all(far)).1, ["abc", "z"].map(text));
}

/// Moves `packets` through a narrow pipe, in a random order of calls that are each polled only once.
async fn cross_with_cancellations<P>(packets: &[P], rng: &mut Rng)
where
    P: Encode + for<'de> Decode<'de> + Debug + PartialEq,
{
    let capacity = [1, 2, 3, 7, 64, 5000][rng.usize(..6)];
    let (mut near, mut far) = pair::<P, P>(capacity);
    let (mut unsent, mut received) = (packets.iter(), Vec::new());
    loop {
        let sent = match rng.u8(..8) {
            0 => unsent.next().and_then(|packet| near.send(packet).now_or_never()),
            1 => unsent.next().and_then(|packet| near.feed(packet).now_or_never()),
            2 | 3 if unsent.len() == 0 => near.shutdown().now_or_never(),
            2 | 3 => near.flush().now_or_never(),
            // Renews tokio's budget, whose running out cancels calls at yet other places.
            4 if rng.u8(..16) == 0 => tokio::task::yield_now().map(|()| None).await,
            _ => {
                match far.recv().now_or_never().map(Result::unwrap) {
                    Some(None) => break,
                    packet => received.extend(packet.flatten()),
                }
                None
            }
        };
        sent.transpose().unwrap();
    }
    assert_eq!(received, packets, "through {capacity} bytes");
}

fn random_word(rng: &mut Rng) -> String {
    let longest = if rng.u8(..8) == 0 { 300 } else { 6 };
    (0..rng.usize(..longest)).map(|_| rng.char('a'..='ž')).collect()
}

#[tokio::test]
async fn framed_packets_survive_any_split_and_cancellation() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let random_message = |_| match rng.u8(..3) {
            0 => Message::Ping,
            1 => Message::Delivered(rng.u32(..)),
            _ => publish(&random_word(rng)).into(),
        };
        let packets: Vec<_> = (0..30).map(random_message).collect();
        cross_with_cancellations(&packets, rng).await;
    }
}

#[tokio::test]
async fn packets_with_no_frame_survive_any_split_and_cancellation() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let random_greeting = |_| Greeting {
            name: random_word(rng),
            lucky_numbers: (0..rng.u8(..5)).map(|_| rng.u16(..)).collect(),
        };
        let packets: Vec<_> = (0..15).map(random_greeting).collect();
        cross_with_cancellations(&packets, rng).await;
    }
}

#[tokio::test]
async fn packets_of_every_size_survive_the_buffers_growing_and_shrinking() {
    let rng = &mut Rng::with_seed(1);
    let sizes = (0..120).map(|_| rng.usize(..1 << 19) >> rng.u8(..19));
    let packets: Vec<_> = sizes.zip(0..).map(|(size, fill)| Blob(vec![fill; size])).collect();
    for capacity in [1000, 40_000, 1 << 20] {
        let (mut near, far) = pair::<Blob, Blob>(capacity);
        let send_all = async {
            for packet in &packets {
                near.feed(packet).await.unwrap();
            }
            near.shutdown().await.unwrap();
        };
        assert!(tokio::join!(send_all, receive_all(far)).1 == packets, "through {capacity} bytes");
    }
}
