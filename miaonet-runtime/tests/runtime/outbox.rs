//! Pacing, lag, overflow, fan-out and closing.

use std::io::ErrorKind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use miaonet_runtime::{Encoded, Error, Inbox, Outbox, OutboxConfig, Sent};
use miaonet_schema::prelude::*;
use tokio::io::DuplexStream;
use tokio::time::{Instant, sleep};

use crate::support::*;

const SMALL: OutboxConfig =
    OutboxConfig { limit: 100, lag: 30, interval: millis(8), close_timeout: millis(500) };

/// Ten bytes on the wire.
fn numbered(number: usize) -> Text {
    text(format!("{number:8}"))
}

fn outbox_to_pipe(capacity: usize) -> (Inbox<Text, DuplexStream>, Outbox<Text>, Pipe<Text>) {
    let (near, far) = pair(capacity);
    let (inbox, outbox) = near.split_with_outbox(SMALL);
    (inbox, outbox, far)
}

/// The writes, as (millisecond, bytes), when a packet is sent after each of `pauses`.
async fn writes_for(config: OutboxConfig, pauses: &[u64]) -> Vec<(u128, usize)> {
    let (near, _far, wiretap) = tapped::<Text>(1024);
    let (_inbox, outbox) = near.split_with_outbox(config);
    for &pause in pauses {
        sleep(millis(pause)).await;
        outbox.send(&numbered(0)).unwrap();
    }
    settle().await;
    wiretap.lock().unwrap().writes.clone()
}

#[tokio::test(start_paused = true)]
async fn a_quiet_connection_writes_at_once_and_a_busy_one_once_an_interval() {
    let config = OutboxConfig { interval: millis(10), ..OutboxConfig::default() };
    let writes = writes_for(config, &[5, 3, 3, 3, 3, 3, 3, 50, 11]).await;
    assert_eq!(writes, [(5, 10), (15, 30), (25, 30), (73, 10), (84, 10)]);

    let unpaced = OutboxConfig { interval: Duration::ZERO, ..config };
    assert_eq!(writes_for(unpaced, &[1, 1, 1]).await, [(1, 10), (2, 10), (3, 10)]);
}

#[tokio::test(start_paused = true)]
async fn the_rest_ends_early_before_a_prompt_peer_could_look_slow() {
    assert_eq!(writes_for(SMALL, &[1; 5]).await, [(1, 10), (3, 20), (5, 20)]);
}

#[tokio::test(start_paused = true)]
async fn what_a_peer_has_read_of_a_batch_no_longer_counts_against_it() {
    let (_inbox, outbox, mut far) = outbox_to_pipe(10);
    (0..10).for_each(|number| outbox.send(&numbered(number)).unwrap());
    for number in 0..100 {
        assert_eq!(far.recv().await.unwrap(), Some(numbered(number)));
        settle().await;
        outbox.send(&numbered(number + 10)).unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_lagging_peer_misses_only_expendable_packets_and_order_is_kept() {
    let (_inbox, outbox, mut far) = outbox_to_pipe(2);
    for number in 0..20 {
        if number % 5 == 0 {
            outbox.send(&numbered(number)).unwrap();
        } else {
            let expected = if number < 4 { Sent::Queued } else { Sent::Skipped };
            assert_eq!(outbox.send_expendable(&numbered(number)).unwrap(), expected);
        }
        settle().await;
    }
    assert_eq!(outbox.backlog(), 70 - 2, "the pipe holds two bytes");
    for number in [0, 1, 2, 3, 5, 10, 15] {
        assert_eq!(far.recv().await.unwrap(), Some(numbered(number)));
    }

    settle().await;
    assert_eq!(outbox.backlog(), 0);
    assert_eq!(outbox.send_expendable(&numbered(20)).unwrap(), Sent::Queued);
}

#[tokio::test(start_paused = true)]
async fn expendable_packets_take_nothing_from_the_limit() {
    let (_inbox, outbox, _far) = outbox_to_pipe(2);
    assert_eq!(outbox.send_expendable(&text("x".repeat(99))).unwrap(), Sent::Skipped);
    while outbox.send_expendable(&numbered(0)).unwrap() == Sent::Queued {}
    for number in 0..10 {
        outbox.send(&numbered(number)).unwrap();
        settle().await;
    }
    assert_matches!(outbox.send(&text("")), Err(Error::Overflow { limit: 100 }));
}

#[tokio::test(start_paused = true)]
async fn an_overflow_tells_the_owner_and_leaves_room_for_last_words() {
    let (mut inbox, outbox, far) = outbox_to_pipe(3);
    let sender = outbox.clone();
    tokio::spawn(async move {
        while sender.send(&numbered(0)).is_ok() {
            settle().await;
        }
    });
    assert_matches!(inbox.recv().await, Err(Error::Overflow { limit: 100 }));
    assert_matches!(inbox.recv().await, Err(Error::Closed));
    assert_matches!(outbox.send(&text("")), Err(Error::Closed));

    let farewell = [text("too slow"), text("x".repeat(200))];
    outbox.close_with(&farewell).unwrap();
    let (closed, received) = tokio::join!(inbox.close(), receive_all(far));
    closed.unwrap();
    // The frame that was partly written is finished first.
    assert_eq!(received, [&[numbered(0)], &farewell[..]].concat());
}

#[tokio::test(start_paused = true)]
async fn a_reader_that_never_reads_delays_nobody() {
    let (mut stalled, to_stalled, _never_reads) = outbox_to_pipe(16);
    let (_inbox, to_prompt, mut prompt) = outbox_to_pipe(16);
    for number in 0..100 {
        sleep(millis(16)).await;
        let (packet, sent_at) = (Encoded::new(&numbered(number)).unwrap(), Instant::now());
        for peer in [&to_stalled, &to_prompt] {
            let _ = peer.send_encoded(&packet);
        }
        assert_eq!(prompt.recv().await.unwrap(), Some(numbered(number)));
        assert_eq!(sent_at.elapsed(), Duration::ZERO);
        assert!(to_stalled.backlog() <= SMALL.limit);
    }
    assert_matches!(stalled.stopped().await, Error::Overflow { .. });
}

#[tokio::test(start_paused = true)]
async fn fan_out_encodes_once() {
    static ENCODINGS: AtomicUsize = AtomicUsize::new(0);

    fn count(_: &Counted) -> Result<(), &'static str> {
        ENCODINGS.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    #[derive(Packet)]
    #[packet(endian = big, frame(len = u16), validate = count)]
    struct Counted(u8);

    let mut packets = Encoded::new(&Counted(b'a')).unwrap();
    packets.push(&Counted(b'b')).unwrap();
    for _ in 0..10 {
        let (near, far) = pair::<Text, Counted>(64);
        let (_inbox, outbox) = near.split_with_outbox(SMALL);
        outbox.send_encoded(&packets).unwrap();
        outbox.close();
        assert_eq!(receive_all::<Text, Text>(far.switch()).await, ["a", "b"].map(text));
    }
    assert_eq!(ENCODINGS.load(Ordering::Relaxed), 2);
}

#[tokio::test(start_paused = true)]
async fn large_and_small_packets_keep_their_order_and_refilling_disturbs_none() {
    let (near, far) = pair::<Blob, Blob>(1000);
    let (_inbox, outbox) = near.split_with_outbox(OutboxConfig::default());
    let sizes = [20_000, 1, 2, 30_000, 40_000, 3, 50_000, 60_000, 4];
    let packets: Vec<_> = sizes.into_iter().zip(0..).map(|(size, n)| Blob(vec![n; size])).collect();
    let mut encoded = Encoded::default();
    for packet in &packets {
        outbox.send(packet).unwrap();
        encoded.clear();
        encoded.push(packet).unwrap();
        outbox.send_encoded(&encoded).unwrap();
        encoded.push(&Blob(b"never sent".into())).unwrap();
    }
    outbox.close();
    assert!(receive_all(far).await.iter().eq(packets.iter().flat_map(|packet| [packet; 2])));
}

#[tokio::test(start_paused = true)]
async fn an_encode_error_queues_nothing_and_leaves_the_outbox_open() {
    let (_inbox, outbox, far) = outbox_to_pipe(64);
    let too_long = text("x".repeat(65_536));
    assert_matches!(outbox.send(&too_long), Err(Error::Encode(_)));
    assert_matches!(Encoded::<Text>::new(&too_long), Err(Error::Encode(_)));
    outbox.send(&text("a")).unwrap();
    assert_matches!(outbox.close_with(&[text("b"), too_long]), Err(Error::Encode(_)));
    assert_eq!(receive_all(far).await, [text("a")]);
}

#[tokio::test(start_paused = true)]
async fn a_panic_while_encoding_leaves_no_bytes_and_no_poison() {
    fn explode_on_zero(packet: &Fragile) -> Result<(), &'static str> {
        assert_ne!(packet.0, 0);
        Ok(())
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(validate = explode_on_zero)]
    struct Fragile(u8);

    let (near, far) = pair::<Fragile, Fragile>(64);
    let (_inbox, outbox) = near.split_with_outbox(SMALL);
    std::panic::catch_unwind(|| outbox.close_with(&[Fragile(1), Fragile(0)])).unwrap_err();
    outbox.close_with(&[Fragile(2)]).unwrap();
    assert_eq!(receive_all(far).await, [Fragile(2)]);
}

#[tokio::test(start_paused = true)]
async fn closing_wakes_the_owner_skips_the_rest_and_ignores_further_input() {
    let (mut inbox, outbox, mut far) = outbox_to_pipe(64);
    let start = Instant::now();
    outbox.send(&text("a")).unwrap();
    let kick = async {
        assert_eq!(far.recv().await.unwrap(), Some(text("a")));
        far.send(&text("ignored")).await.unwrap();
        outbox.close_with(&[text("b")]).unwrap();
    };
    assert_matches!(tokio::join!(inbox.recv(), kick).0, Err(Error::Closed));
    let (closed, received) = tokio::join!(inbox.close(), receive_all(far));
    assert_matches!(closed, Ok(()));
    assert_eq!((received, start.elapsed()), (vec![text("b")], Duration::ZERO));
}

#[tokio::test(start_paused = true)]
async fn after_a_shutdown_the_inbox_still_receives_until_it_is_closed() {
    let (mut inbox, outbox, mut far) = outbox_to_pipe(64);
    outbox.send(&text("question")).unwrap();
    outbox.shutdown();
    assert_matches!(outbox.send(&text("another")), Err(Error::Closed));
    assert_eq!(far.recv().await.unwrap(), Some(text("question")));
    assert_eq!(far.recv().await.unwrap(), None);
    far.send(&text("answer")).await.unwrap();
    assert_eq!(inbox.recv().await.unwrap(), Some(text("answer")));

    assert_matches!(outbox.close_with(&[text("too late")]), Err(Error::Closed));
    assert_matches!(inbox.recv().await, Err(Error::Closed));
}

#[tokio::test(start_paused = true)]
async fn closing_gives_up_on_a_stalled_peer_at_the_deadline() {
    let (inbox, outbox, mut far) = outbox_to_pipe(3);
    outbox.send(&numbered(0)).unwrap();
    let start = Instant::now();
    assert_matches!(inbox.close().await, Err(Error::TimedOut));
    assert_eq!(start.elapsed(), SMALL.close_timeout);
    assert_matches!(far.recv().await, Err(Error::Truncated { received: 3 }));
}

#[tokio::test(start_paused = true)]
async fn dropping_the_inbox_ends_the_connection_though_outboxes_remain() {
    let (inbox, outbox, mut far) = outbox_to_pipe(64);
    outbox.send(&text("never written")).unwrap();
    drop(inbox);
    assert_eq!(far.recv().await.unwrap(), None);
    assert_matches!(outbox.send(&text("a")), Err(Error::Closed));
    assert_eq!(outbox.backlog(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_failed_write_is_reported_after_the_packets_that_had_arrived() {
    for (failure, peer_closes, is_clean) in [
        (ErrorKind::TimedOut, false, false),
        (ErrorKind::TimedOut, true, false),
        (ErrorKind::BrokenPipe, false, false),
        (ErrorKind::BrokenPipe, true, true),
    ] {
        let (near, mut far, wiretap) = tapped::<Text>(1 << 16);
        let (mut inbox, outbox) = near.split_with_outbox(SMALL);
        // More than tokio lets a task take without yielding.
        for number in 0..3000 {
            far.feed(&numbered(number)).await.unwrap();
        }
        if peer_closes { far.shutdown().await } else { far.flush().await }.unwrap();
        wiretap.lock().unwrap().fail_writes_with = Some(failure);
        outbox.send(&text("a")).unwrap();
        settle().await;

        assert_matches!(outbox.send(&text("b")), Err(Error::Closed));
        for number in 0..3000 {
            assert_eq!(inbox.recv().await.unwrap(), Some(numbered(number)));
        }
        match inbox.recv().await {
            Ok(None) => assert!(is_clean),
            end => assert_matches!(&end, Err(Error::Io(e)) if e.kind() == failure && !is_clean),
        }
        assert_matches!(&inbox.close().await, Err(Error::Io(e)) if e.kind() == failure);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn threads_that_share_an_outbox_each_keep_their_order() {
    const EACH: u32 = 5000;
    let (near, far) = pair::<Message, Message>(256);
    let config = OutboxConfig { interval: Duration::ZERO, ..OutboxConfig::default() };
    let (_inbox, outbox) = near.split_with_outbox(config);
    let receiving = tokio::spawn(receive_all(far));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let outbox = &outbox;
            scope.spawn(move || (0..EACH).for_each(|n| outbox.send(&(n * 4 + thread)).unwrap()));
        }
    });
    outbox.close();

    let mut next = [0, 1, 2, 3];
    for packet in receiving.await.unwrap() {
        let Message::Delivered(number) = packet else { panic!("{packet:?}") };
        assert_eq!(number, next[number as usize % 4]);
        next[number as usize % 4] += 4;
    }
    assert_eq!(next.map(|number| number / 4), [EACH; 4]);
}

#[tokio::test]
async fn shared_and_copied_packets_keep_their_order_however_the_writes_are_cut() {
    let rng = &mut fastrand::Rng::with_seed(0);
    for capacity in [999, 16 * 1024 + 4, 50_000, 1 << 22] {
        let blob = |fill| Blob(vec![fill; [0, 9, 16 * 1024, 20_000][rng.usize(..4)]]);
        let packets: Vec<_> = (0..80).map(blob).collect();
        let (near, far) = pair::<Blob, Blob>(capacity);
        let (_inbox, outbox) =
            near.split_with_outbox(OutboxConfig { limit: 1 << 22, ..OutboxConfig::default() });
        packets.iter().for_each(|packet| outbox.send(packet).unwrap());
        outbox.close();
        assert!(receive_all(far).await == packets, "through {capacity} bytes");
    }
}
