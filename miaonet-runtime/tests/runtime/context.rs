//! Formats with state that lasts as long as one direction of a connection.

use futures_util::{SinkExt, StreamExt, TryStreamExt};
use miaonet_runtime::{Connection, Error, Outbox, OutboxConfig, Sent};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::Cobs;
use tokio::io::DuplexStream;

use crate::stateful::*;
use crate::support::*;

type End = Connection<Sample, Sample, DuplexStream, Previous, Previous>;

fn ends(capacity: usize) -> (End, End) {
    let (near, far) = pair(capacity);
    (near.with_contexts(Previous(1), Previous(2)), far.with_contexts(Previous(2), Previous(1)))
}

async fn levels(end: &mut End) -> Vec<u8> {
    end.map_ok(|sample| sample.level).try_collect().await.unwrap()
}

async fn send_levels(end: &mut End, levels: &[u8]) {
    for &level in levels {
        end.send(&sample(level)).await.unwrap();
    }
    end.shutdown().await.unwrap();
}

#[tokio::test]
async fn each_direction_has_its_own_and_partial_frames_leave_it_alone() {
    let (mut near, mut far) = ends(1);
    assert_eq!(tokio::join!(send_levels(&mut near, &[10, 7]), levels(&mut far)).1, [10, 7]);
    assert_eq!(tokio::join!(send_levels(&mut far, &[50, 3]), levels(&mut near)).1, [50, 3]);

    let mut near: End = near.switch();
    assert_eq!(near.contexts_mut(), (&mut Previous(3), &mut Previous(7)));
}

#[tokio::test]
async fn an_encode_error_closes_the_sending_half_after_the_earlier_packets() {
    let (mut near, mut far) = ends(64);
    near.feed(&sample(10)).await.unwrap();
    assert_matches!(near.feed(&unencodable()).await, Err(Error::Encode(_)));
    assert_eq!(levels(&mut far).await, [10]);
    assert_matches!(near.send(&sample(11)).await, Err(Error::Closed));

    far.send(&sample(5)).await.unwrap();
    assert_eq!(near.recv().await.unwrap(), Some(sample(5)));
}

#[tokio::test]
async fn an_encode_error_closes_a_sink_too() {
    let (mut near, mut far) = ends(64);
    assert_matches!(SinkExt::send(&mut near, unencodable()).await, Err(Error::Encode(_)));
    assert_matches!(SinkExt::send(&mut near, sample(1)).await, Err(Error::Closed));
    assert_eq!(levels(&mut far).await, []);
}

#[tokio::test]
async fn an_outbox_carries_the_context_on_and_closes_on_an_encode_error() {
    let (mut near, mut far) = ends(64);
    near.feed(&sample(10)).await.unwrap();
    let (mut inbox, outbox) = near.split_with_outbox(OutboxConfig::default());
    outbox.send(&sample(20)).unwrap();
    assert_matches!(outbox.send(&unencodable()), Err(Error::Encode(_)));
    assert_matches!(outbox.send(&sample(30)), Err(Error::Closed));
    assert_matches!(inbox.recv().await, Err(Error::Closed));
    assert_eq!(levels(&mut far).await, [10, 20]);
}

#[tokio::test]
async fn no_last_words_follow_an_overflow_since_the_peer_would_misread_them() {
    let (near, mut far) = ends(64);
    let config = OutboxConfig { limit: 8, ..OutboxConfig::default() };
    let (mut inbox, outbox) = near.split_with_outbox(config);
    outbox.send(&sample(10)).unwrap();
    assert_matches!(outbox.send(&sample(20)), Err(Error::Overflow { limit: 8 }));
    assert_matches!(outbox.close_with(&[sample(30)]), Err(Error::Closed));
    assert_matches!(inbox.recv().await, Err(Error::Overflow { limit: 8 }));
    assert_eq!(levels(&mut far).await, []);
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Stateful, frame(len = u8))]
enum Mixed {
    Moved(u8),
    /// Changes the context, if it has any items.
    Levels(#[packet(count = u8, item(with = Delta))] Vec<u8>),
    /// Only reads it.
    Versioned(#[packet(when = ctx.0 > 1)] Option<u8>),
    Wrapped(#[packet(len = rest, via = Cobs)] Sample),
}

fn mixed_peer(
    start: u8,
    config: OutboxConfig,
) -> (impl Sized, Outbox<Mixed, Previous>, impl Future<Output = Vec<Mixed>>) {
    let (near, far) = pair::<Mixed, Mixed>(256);
    let (inbox, outbox) = near.with_contexts((), Previous(start)).split_with_outbox(config);
    (inbox, outbox, far.with_contexts(Previous(start), ()).map(Result::unwrap).collect())
}

#[tokio::test]
async fn a_packet_that_does_not_touch_the_context_is_encoded_once_for_many() {
    let peers = [2, 50].map(|start| mixed_peer(start, OutboxConfig::default()));
    let packets = [
        (Mixed::Moved(3), true),
        (Mixed::Levels(vec![9, 4]), false),
        (Mixed::Levels(vec![]), true),
        (Mixed::Versioned(Some(1)), false),
        (Mixed::Wrapped(sample(8)), false),
    ];
    for (packet, is_free) in &packets {
        let encoded = peers[0].1.encode_for_many(packet).unwrap();
        assert_eq!(encoded.is_some(), *is_free, "{packet:?}");
        for (_, outbox, _) in &peers {
            match &encoded {
                Some(encoded) => _ = outbox.send_encoded(encoded).unwrap(),
                None => outbox.send(packet).unwrap(),
            }
        }
    }
    for (_inbox, outbox, received) in peers {
        outbox.close();
        assert!(received.await.iter().eq(packets.iter().map(|(packet, _)| packet)));
    }
}

#[tokio::test]
async fn only_a_packet_that_does_not_touch_the_context_is_expendable() {
    let config = OutboxConfig { lag: 0, ..OutboxConfig::default() };
    let (_inbox, outbox, received) = mixed_peer(1, config);
    let packets =
        [Mixed::Moved(1), Mixed::Moved(2), Mixed::Levels(vec![9]), Mixed::Levels(vec![4])];
    let sent = packets.each_ref().map(|packet| outbox.send_expendable(packet).unwrap());
    assert_eq!(sent, [Sent::Queued, Sent::Skipped, Sent::Queued, Sent::Queued]);
    outbox.close();
    let [first, _, third, fourth] = packets;
    assert_eq!(received.await, [first, third, fourth]);
}

#[tokio::test]
async fn no_last_words_follow_an_overflow_by_a_shared_packet_either() {
    let config = OutboxConfig { limit: 6, ..OutboxConfig::default() };
    let (_inbox, outbox, received) = mixed_peer(1, config);
    outbox.send(&Mixed::Levels(vec![9])).unwrap();
    let shared = outbox.encode_for_many(&Mixed::Moved(1)).unwrap().unwrap();
    assert_matches!(outbox.send_encoded(&shared), Err(Error::Overflow { .. }));
    assert_matches!(outbox.close_with(&[Mixed::Levels(vec![4])]), Err(Error::Closed));
    assert_eq!(received.await, []);
}

#[tokio::test]
async fn a_malformed_frame_reaches_the_context_once() {
    let (connection, _far) = fed::<Sample>(b"\x03\x05\x01\xff\x02\x03\x00").await;
    let mut connection = connection.with_contexts(Previous(1), ());
    assert_matches!(connection.recv().await, Err(Error::Malformed(_)));
    assert_eq!(connection.contexts_mut().0, &Previous(6));
}
