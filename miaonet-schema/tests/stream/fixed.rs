//! A deframer in an array.

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{Deframer, Error};

use crate::support::*;

#[test]
fn any_split_of_a_noisy_stream_gives_what_a_growing_buffer_finds() {
    let mut found = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut stream = Vec::new();
        for number in 0..20 {
            stream.extend((0..rng.u8(..5)).map(|_| [0xfe, rng.u8(..40)][rng.usize(..2)]));
            Serial(vec![number; rng.usize(..16)]).encode(&mut stream).unwrap();
        }
        let growing = &mut Deframer::new().with_limit(16).resynchronizing();
        let expected = packets::<Serial, _>(growing, &stream, rng);

        let mut frames = Deframer::fixed::<16>().with_limit(999).resynchronizing();
        let mut packets: Vec<Serial> = Vec::new();
        for mut piece in stream.chunks(rng.usize(1..40)) {
            while !piece.is_empty() {
                piece = frames.push(piece);
                packets.extend(std::iter::from_fn(|| frames.next().unwrap()));
            }
        }
        frames.finish();
        packets.extend(std::iter::from_fn(|| frames.next().unwrap()));
        assert_eq!(packets, expected, "seed {seed}");
        assert_eq!(frames.bytes_skipped(), growing.bytes_skipped());
        found += packets.len();
    }
    assert!(found > 3000, "{found}");
}

#[test]
fn a_packet_may_fill_the_array_and_a_larger_one_is_refused_from_its_header() {
    let mut frames = Deframer::fixed::<4>();
    assert_eq!(frames.push(b"\x01\x02hi\x01\x03"), b"\x01\x03");
    assert_eq!(frames.next(), Ok(Some(Message::Say("hi".into()))));
    assert_eq!(frames.push(b"\x01\x03"), b"");
    assert_eq!(frames.next::<Message>(), Err(Error::TooLarge { size: 5, limit: 4 }));
}

#[test]
fn a_skipped_frame_is_still_in_the_array() {
    let mut frames = Deframer::fixed::<16>().skipping_malformed();
    assert_eq!(frames.push(b"\0\0\x09\x01a\0\0"), b"");
    assert_eq!(frames.next(), Ok(Some(Message::Ping)));
    assert!(matches!(frames.next::<Message>(), Err(Error::Skipped { .. })));
    assert_eq!(frames.skipped_frame(), b"\x09\x01a");
    assert_eq!(frames.next(), Ok(Some(Message::Ping)));
}
