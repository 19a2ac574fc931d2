//! Resynchronizing.

use std::cell::Cell;

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::Deframer;

use crate::support::*;

#[test]
fn a_frame_behind_a_false_start_is_found_before_the_end() {
    for (stream, skipped) in [("fe03fe020707", 2), ("fe020700fe020707", 4)] {
        let mut frames = Deframer::new().with_limit(280).resynchronizing();
        frames.push(&hex::decode(stream).unwrap());
        assert_eq!(frames.next(), Ok(Some(Serial(vec![7]))));
        assert_eq!((frames.bytes_skipped(), frames.bytes_received()), (skipped, 4));
    }
}

#[test]
fn a_false_start_near_the_end_holds_nothing_back_after_finish() {
    let mut frames = Deframer::new().resynchronizing();
    frames.push(b"\xfe\x40\xfe\x02\x07\x07\xfe");
    assert_eq!(frames.next::<Serial>(), Ok(None));
    frames.finish();
    assert_eq!(frames.next_with_bytes(), Ok(Some((Serial(vec![7]), &b"\xfe\x02\x07\x07"[..]))));
    assert_eq!(frames.next::<Serial>(), Ok(None));
    assert_eq!((frames.bytes_skipped(), frames.pending()), (3, &[][..]));
}

#[test]
fn a_false_start_over_the_limit_is_not_waited_for() {
    let mut frames = Deframer::new().with_limit(8).resynchronizing();
    frames.push(b"\xfe\x07\xfe\x02\x07\x07");
    assert_eq!(frames.next(), Ok(Some(Serial(vec![7]))));
}

/// What trying every position of the whole stream finds.
fn by_brute_force<T: for<'de> Decode<'de>>(mut stream: &[u8], limit: usize) -> Vec<T> {
    let mut found = Vec::new();
    while !stream.is_empty() {
        match T::decode_prefix(stream) {
            Ok((packet, rest)) if stream.len() - rest.len() <= limit => {
                found.push(packet);
                stream = rest;
            }
            _ => stream = &stream[1..],
        }
    }
    found
}

#[test]
fn any_split_of_a_noisy_stream_gives_what_trying_every_position_finds() {
    let (mut sent, mut lost) = (0, 0);
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (mut stream, mut intact) = (Vec::new(), Vec::new());
        for number in 0..20 {
            stream.extend((0..rng.u8(..5)).map(|_| [0xfe, rng.u8(..40)][rng.usize(..2)]));
            intact.push(Serial(vec![number; rng.usize(1..12)]));
            intact.last().unwrap().encode(&mut stream).unwrap();
        }
        let frames = &mut Deframer::new().with_limit(32).resynchronizing();
        let found = packets::<Serial, _>(frames, &stream, rng);
        assert_eq!(found, by_brute_force(&stream, 32), "seed {seed}");
        assert_eq!(frames.bytes_received() + frames.bytes_skipped(), stream.len() as u64);
        sent += intact.len();
        lost += intact.iter().filter(|packet| !found.contains(packet)).count();

        let frames = &mut Deframer::new().with_limit(32).resynchronizing();
        let unframed = packets::<Greeting, _>(frames, &stream, rng);
        assert_eq!(unframed, by_brute_force(&stream, 32), "seed {seed}");
    }
    // Only a false start whose sum happens to be right, one in 256, can swallow a frame.
    assert!(lost * 100 < sent, "{lost} of {sent}");
}

thread_local!(static SUMMED: Cell<usize> = const { Cell::new(0) });

fn counted_sum(bytes: &[u8]) -> u8 {
    SUMMED.set(SUMMED.get() + bytes.len());
    sum(bytes)
}

#[derive(Packet, Debug, PartialEq)]
#[packet(magic = [0xfe], frame(len = u8), checksum(repr = u8, with = counted_sum))]
struct Counted(#[packet(len = rest)] Vec<u8>);

#[test]
fn work_and_memory_stay_in_proportion_when_every_byte_is_a_false_start() {
    const NOISE: usize = 5000;
    for piece in [1, NOISE] {
        let mut frames = Deframer::new().with_limit(256).resynchronizing();
        SUMMED.set(0);
        let used = allocation_counter::measure(|| {
            for piece in [0xfe; NOISE].chunks(piece) {
                frames.push(piece);
                assert_eq!(frames.next::<Counted>(), Ok(None));
            }
        });
        assert_eq!(frames.bytes_skipped(), NOISE as u64 - 255);
        // A failure may be decoded twice, the second time to say why.
        assert!((NOISE * 200..NOISE * 2 * 256).contains(&SUMMED.get()), "{}", SUMMED.get());
        assert!(used.bytes_max < piece as u64 + 4096, "{used:?}");
    }
}
