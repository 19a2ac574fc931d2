//! Stepping over whole frames that are malformed.

use std::fmt::Debug;

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{Deframer, Error};

use crate::support::*;

#[test]
fn any_split_gives_the_good_packets_and_the_bytes_of_the_bad() {
    let bad: [&[u8]; 6] = [
        b"\x09\x00",
        b"\x09\x03abc",
        b"\x00\x01\x00",
        b"\x01\x02\xff\xff",
        b"\x02\x03\x07\0\0",
        b"\x02\x01\x01",
    ];
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let item = |_| if rng.bool() { Ok(message(rng)) } else { Err(bad[rng.usize(..6)].into()) };
        let items: Vec<Result<Message, Vec<u8>>> = (0..20).map(item).collect();
        let bytes = |item: &Result<Message, Vec<u8>>| match item {
            Ok(message) => message.to_bytes().unwrap(),
            Err(frame) => frame.clone(),
        };
        let stream: Vec<_> = items.iter().flat_map(bytes).collect();

        let frames = &mut Deframer::new().skipping_malformed();
        let found = deframe(frames, &stream, rng).into_iter().map(|result| match result {
            Err(Error::Skipped { frame, .. }) => Err(frame),
            other => Ok(other.unwrap()),
        });
        assert_eq!(found.collect::<Vec<_>>(), items, "seed {seed}");
        let skipped: usize = items.iter().filter_map(|item| Some(item.as_ref().err()?.len())).sum();
        assert_eq!(frames.bytes_skipped(), skipped as u64);
    }
}

/// How many bytes of `stream` are skipped as a frame, or `None` if it stops there.
fn skipped<T: for<'de> Decode<'de> + Debug>(stream: &[u8]) -> Option<usize> {
    let mut frames = Deframer::new().skipping_malformed();
    frames.push(stream);
    frames.push(&[0; 20]);
    match frames.next::<T>() {
        Err(Error::Skipped { frame, .. }) => Some(frame.len()),
        Err(Error::Malformed(_)) if frames.bytes_skipped() == 0 => None,
        other => panic!("{other:?}"),
    }
}

#[derive(Packet, Debug)]
#[packet(magic = [0x7e], frame(len = u8 - 1, max = 9))]
struct Bounded {
    #[packet(magic = [0x55], max = 3)]
    level: u8,
}

#[derive(Packet, Debug)]
#[packet(registry, magic = [0x7e], frame(len = u8, tag = u8, max = 9))]
enum Registered {
    Level(#[packet(max = 3)] u8),
}

#[derive(Packet, Debug)]
#[packet(frame(len = u8))]
struct Small(#[packet(max = 2)] u8);

#[test]
fn a_frame_is_skipped_only_if_its_header_says_where_it_ends() {
    assert_eq!(skipped::<Bounded>(b"\x7f\x03\x55\x01"), None, "wrong magic");
    assert_eq!(skipped::<Bounded>(b"\x7e\x00"), None, "a negative length");
    assert_eq!(skipped::<Bounded>(b"\x7e\x0b"), None, "a length over the maximum");
    assert_eq!(skipped::<Registered>(b"\x7f\x01\x00\x01"), None, "wrong magic");
    assert_eq!(skipped::<Registered>(b"\x7e\x0a\x00"), None, "a length over the maximum");
    assert_eq!(skipped::<Message>(b"\x01\xff\xff\xff\xff\xff\x7f"), None, "an overlong varint");
    assert_eq!(skipped::<Greeting>(b"\xff\0\0"), None, "no frame");

    assert_eq!(skipped::<Bounded>(b"\x7e\x03\x56\x01"), Some(4), "a field's magic");
    assert_eq!(skipped::<Bounded>(b"\x7e\x03\x55\x04"), Some(4), "a field's maximum");
    assert_eq!(skipped::<Bounded>(b"\x7e\x01"), Some(2), "shorter than any value");
    assert_eq!(skipped::<Registered>(b"\x7e\x01\x00\x04"), Some(4), "a field's maximum");
    assert_eq!(skipped::<Small>(b"\x01\x03"), Some(2), "the only field's maximum");
    assert_eq!(skipped::<Serial>(b"\xfe\x02\x07\x00"), Some(4), "a bad checksum");
}
