//! What is allocated, counted by the allocator. The runtime has one thread, so it sees every task.

use allocation_counter::AllocationInfo;
use futures_util::FutureExt;
use miaonet_runtime::{Encoded, Error, OutboxConfig};
use miaonet_schema::prelude::*;
use tokio::io::AsyncWriteExt;
use tokio::runtime::{Builder, Runtime};
use tokio::task::coop::unconstrained;

use crate::support::*;

const KIB: u64 = 1024;
const LARGE: usize = 1_000_000;

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_time().start_paused(true).build().unwrap()
}

fn measure(runtime: &Runtime, work: impl Future<Output = ()>) -> AllocationInfo {
    allocation_counter::measure(|| runtime.block_on(work))
}

#[test]
fn a_header_reserves_nothing_whatever_it_claims() {
    let runtime = runtime();
    for (claim, is_refused) in [(u32::MAX, true), (LARGE as u32, false)] {
        let (mut connection, mut far) = runtime.block_on(fed::<Blob>(&[]));
        assert!(connection.recv().now_or_never().is_none());
        runtime.block_on(far.write_u32(claim)).unwrap();
        let used = measure(&runtime, async {
            let outcome = (connection.recv().now_or_never(), is_refused);
            assert_matches!(outcome, (Some(Err(Error::TooLarge { .. })), true) | (None, false));
        });
        assert!(used.bytes_total < KIB, "{used:?}");
    }
}

#[test]
fn a_large_frame_that_trickles_in_is_decoded_once_and_copied_a_bounded_number_of_times() {
    let runtime = runtime();
    let bytes = Blob(vec![7; LARGE]).to_bytes().unwrap();
    let (mut connection, mut far) = runtime.block_on(fed::<Blob>(&[]));
    let used = measure(&runtime, async {
        let (most, last) = bytes.split_at(LARGE);
        for piece in most.chunks(50) {
            far.write_all(piece).await.unwrap();
            assert!(connection.recv().now_or_never().is_none());
        }
        far.write_all(last).await.unwrap();
        assert_eq!(connection.recv().await.unwrap().unwrap().0.len(), LARGE);
    });
    // Every attempt to decode too early would allocate an error, and every move a new buffer.
    assert!(used.count_total < 40, "{used:?}");
    assert!(used.bytes_total < 5 * LARGE as u64, "{used:?}");
}

#[test]
fn buffers_shrink_after_a_large_frame() {
    let runtime = runtime();
    let (mut near, mut far) = pair::<Blob, Blob>(4096);
    let used = measure(&runtime, async {
        let large = Blob(vec![7; LARGE]);
        let (sent, received) = tokio::join!(near.send(&large), far.recv());
        assert_matches!((sent, received), (Ok(()), Ok(Some(_))));
        assert!(far.recv().now_or_never().is_none());
    });
    assert!(used.bytes_max > 2 * LARGE as u64, "{used:?}");
    assert!(used.bytes_current < 48 * KIB as i64, "{used:?}");
}

/// The same bytes as a [`Blob`].
#[derive(Packet, Debug)]
#[packet(endian = big, frame(len = u32))]
struct Lent<'a>(#[packet(len = rest)] &'a [u8]);

#[test]
fn borrowed_packets_allocate_nothing() {
    let runtime = runtime();
    let (mut near, mut far) = pair::<Blob, Blob>(4096);
    let packet = Blob(vec![7; 1000]);
    let mut rounds = async |count| {
        for _ in 0..count {
            near.send(&packet).await.unwrap();
            assert_eq!(far.recv_borrowed::<Lent<'_>>().await.unwrap().unwrap().0, packet.0);
        }
    };
    runtime.block_on(rounds(10));
    // Tokio itself allocates when it first makes a task yield.
    assert_eq!(measure(&runtime, unconstrained(rounds(100))).count_total, 0);
}

#[test]
fn a_large_borrowed_frame_is_copied_a_bounded_number_of_times_and_its_buffers_shrink() {
    let runtime = runtime();
    let bytes = Blob(vec![7; LARGE]).to_bytes().unwrap();
    let (mut connection, mut far) = runtime.block_on(fed::<Blob>(&[]));
    let stream = bytes.repeat(2);
    let used = measure(&runtime, async {
        let mut received = 0;
        for piece in stream.chunks(999) {
            far.write_all(piece).await.unwrap();
            // Each call is cancelled when it has nothing to read.
            while let Some(packet) = unconstrained(connection.recv_borrowed()).now_or_never() {
                assert_matches!(packet.unwrap(), Some(Lent(bytes)) if bytes.len() == LARGE);
                received += 1;
            }
        }
        assert_eq!(received, 2);
    });
    assert!(used.count_total < 60 && used.bytes_total < 10 * LARGE as u64, "{used:?}");
    assert!(used.bytes_current < 48 * KIB as i64, "{used:?}");
}

#[test]
fn an_outbox_shrinks_after_a_burst() {
    let runtime = runtime();
    let _context = runtime.enter();
    let (near, far) = pair::<Blob, Blob>(4096);
    let (_inbox, outbox) = near.split_with_outbox(OutboxConfig::default());
    let mut far = far.into_parts().0;
    runtime.spawn(async move { tokio::io::copy(&mut far, &mut tokio::io::sink()).await });
    runtime.block_on(settle());
    let used = measure(&runtime, async {
        for size in [LARGE, 1000, 1000, LARGE] {
            (0..LARGE / size).for_each(|_| outbox.send(&Blob(vec![7; size])).unwrap());
            settle().await;
        }
    });
    assert!(used.bytes_current < 16 * KIB as i64, "{used:?}");
}

#[test]
fn a_reader_that_never_reads_holds_bounded_memory() {
    let runtime = runtime();
    let _context = runtime.enter();
    let config = OutboxConfig::default();
    for (expendable, bound) in [(true, config.lag), (false, config.limit)] {
        let (near, _never_reads) = pair::<Blob, Blob>(4096);
        let (_inbox, outbox) = near.split_with_outbox(config);
        let mut packet = Encoded::new(&Blob(vec![7; 1020])).unwrap();
        packet.set_expendable(expendable);
        let used = measure(&runtime, async {
            for _ in 0..20_000 {
                let _ = outbox.send_encoded(&packet);
                tokio::task::yield_now().await;
            }
        });
        assert_eq!(outbox.is_closed(), !expendable);
        // A buffer that doubles briefly holds both its old and its new memory.
        assert!(used.bytes_max < 3 * bound as u64 + 16 * KIB, "{used:?}");
    }
}

#[test]
fn a_large_broadcast_is_held_once() {
    let runtime = runtime();
    let _context = runtime.enter();
    let peers = (0..20).map(|_| pair::<Blob, Blob>(64));
    let peers: Vec<_> =
        peers.map(|(near, far)| (near.split_with_outbox(OutboxConfig::default()), far)).collect();
    let packet = Encoded::new(&Blob(vec![7; LARGE])).unwrap();
    let used = measure(&runtime, async {
        peers.iter().for_each(|((_, outbox), _)| _ = outbox.send_encoded(&packet).unwrap());
        settle().await;
    });
    assert!(peers.iter().all(|((_, outbox), _)| outbox.backlog() == LARGE + 4 - 64));
    assert!(used.bytes_max < 16 * KIB, "{used:?}");
}

#[test]
fn a_steady_fan_out_allocates_nothing() {
    let runtime = runtime();
    let _context = runtime.enter();
    let (peers, mut fars): (Vec<_>, Vec<_>) = (0..20)
        .map(|_| pair::<Message, Message>(1024))
        .map(|(near, far)| (near.split_with_outbox(OutboxConfig::default()), far))
        .unzip();
    let mut packet = Encoded::default();
    let mut rounds = async |count| {
        for number in 0..count {
            packet.clear();
            packet.push(&Message::Delivered(number)).unwrap();
            peers.iter().for_each(|(_, outbox)| _ = outbox.send_encoded(&packet).unwrap());
            for far in &mut fars {
                assert_eq!(far.recv().await.unwrap(), Some(Message::Delivered(number)));
            }
        }
    };
    runtime.block_on(rounds(10));
    assert_eq!(measure(&runtime, rounds(100)).count_total, 0);
}
