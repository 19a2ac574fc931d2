//! Sends that time out, to a peer that does not read.

use futures_util::{FutureExt, SinkExt};
use miaonet_runtime::Error;
use tokio::time::timeout;

use crate::support::*;

const PIPE: usize = 4096;

/// 1 KiB on the wire.
fn numbered(number: usize) -> Blob {
    Blob([(number as u16).to_be_bytes(); 510].concat())
}

/// How many sends are queued before one is refused, and the limit that it names.
async fn fill(connection: &mut Pipe<Blob>) -> (usize, usize) {
    for number in 0..5000 {
        match timeout(millis(1), connection.send(&numbered(number))).await {
            Ok(Err(Error::Overflow { limit })) => return (number, limit),
            sent => assert_matches!(sent, Ok(Ok(())) | Err(_)),
        }
    }
    panic!("the backlog has no limit");
}

#[tokio::test(start_paused = true)]
async fn past_the_limit_a_send_fails_at_once_and_queues_nothing() {
    let (mut near, far) = pair::<Blob, Blob>(PIPE);
    let (queued, limit) = fill(&mut near).await;
    assert_eq!((queued, limit), (4 + 1024 + 1, 1024 * 1024));
    let refused = numbered(9999);
    assert_matches!(near.send(&refused).now_or_never(), Some(Err(Error::Overflow { .. })));
    assert_matches!(near.feed(&refused).now_or_never(), Some(Err(Error::Overflow { .. })));
    assert!(SinkExt::send(&mut near, refused).now_or_never().is_none(), "a sink waits for room");

    let (closed, received) = tokio::join!(near.shutdown(), receive_all(far));
    closed.unwrap();
    assert!(received == (0..queued).map(numbered).collect::<Vec<_>>());
}

#[tokio::test(start_paused = true)]
async fn the_limit_outlasts_a_switch_and_sends_work_again_once_the_peer_reads() {
    let (near, mut far) = pair::<Blob, Blob>(PIPE);
    let mut near = near.with_backlog_limit(0).switch();
    assert_eq!(fill(&mut near).await, (4 + 32 + 1, 32 * 1024));
    assert_eq!(far.recv().await.unwrap(), Some(numbered(0)));
    let send_last = async move { near.send(&numbered(37)).await.unwrap() };
    let received = tokio::join!(send_last, receive_all(far)).1;
    assert!(received == (1..=37).map(numbered).collect::<Vec<_>>());
}

#[tokio::test]
async fn one_packet_may_be_larger_than_the_limit() {
    let (near, far) = pair::<Blob, Blob>(PIPE);
    let (mut near, large) = (near.with_backlog_limit(0), vec![Blob(vec![7; 100_000]); 2]);
    let send_all = async {
        for packet in &large {
            near.feed(packet).await.unwrap();
        }
        near.shutdown().await.unwrap();
    };
    assert!(tokio::join!(send_all, receive_all(far)).1 == large);
}

#[tokio::test]
async fn a_packet_that_does_not_encode_says_so_however_much_waits() {
    let (mut near, _far) = pair::<Text, Text>(PIPE);
    assert!(near.send(&text("a".repeat(60_000))).now_or_never().is_none());
    let too_long = text("a".repeat(70_000));
    assert_matches!(near.send(&too_long).now_or_never(), Some(Err(Error::Encode(_))));
}
