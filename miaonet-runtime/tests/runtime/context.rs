//! Formats with state that lasts as long as one direction of a connection.

use futures_util::{SinkExt, TryStreamExt};
use miaonet_runtime::{Connection, Error, OutboxConfig};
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
