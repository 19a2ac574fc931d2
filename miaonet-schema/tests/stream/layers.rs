//! zlib above a threshold, and what a tap sees.

use miaonet_schema::Transform;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{Deframer, Error, Framer, Layer, SendError};
use miaonet_schema::transform::Zlib;

#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = varint))]
struct Line(#[packet(len = rest)] String);

/// A compressed frame, which may lie about its size.
#[derive(Packet)]
#[packet(frame(len = varint))]
struct Wire(#[packet(repr = varint)] u32, #[packet(len = rest)] Vec<u8>);

fn compressed(claim: u32, body: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    Zlib.encode(body, &mut deflated).unwrap();
    Wire(claim, deflated).to_bytes().unwrap()
}

fn inflating(stream: &[u8]) -> Deframer {
    let mut frames = Deframer::new();
    frames.push(stream);
    frames.set_layer(Layer::zlib(4));
    frames
}

#[test]
fn a_body_is_compressed_from_the_threshold_on() {
    let mut frames = Framer::new();
    let mut push = |text: &str| frames.push::<Line, _>(&Line(text.into())).unwrap();
    push("plain");
    frames.set_layer(Layer::zlib(4));
    for text in ["abc", "abcd"] {
        frames.push::<Line, _>(&Line(text.into())).unwrap();
    }
    assert_eq!(frames.pending(), [b"\x05plain\x04\0abc", &compressed(4, b"abcd")[..]].concat());
}

#[test]
fn a_frame_from_pythons_zlib_inflates() {
    let mut frames = inflating(&hex::decode("0c0a789c4b4c84010014e103cb").unwrap());
    assert_eq!(frames.next(), Ok(Some(Line("a".repeat(10)))));
}

#[test]
fn a_type_with_another_header_is_refused_and_nothing_is_sent() {
    #[derive(Packet)]
    #[packet(frame(len = u16))]
    struct Wide(u8);

    let mut frames = Framer::new();
    frames.set_layer(Layer::zlib(4));
    let Err(SendError::Encode(error)) = frames.push::<Wide, _>(&Wide(1)) else { panic!() };
    assert_eq!(error.to_string(), "`Layer::zlib` needs a type with `frame(len = varint)`");
    assert_eq!(frames.pending(), b"");
}

#[test]
fn a_bomb_takes_no_more_memory_than_it_claims_and_may_claim_only_the_limit() {
    let zeros = vec![0; 3 << 20];
    for (claim, expected) in [
        (3 << 20, "a packet of at least 1048577 bytes is over the limit of 1048576"),
        (1000, "malformed packet: invalid frame: inflates to another size"),
    ] {
        let mut frames = inflating(&compressed(claim, &zeros));
        let used = allocation_counter::measure(|| {
            assert_eq!(frames.next::<Line>().unwrap_err().to_string(), expected);
        });
        // Most of this is the decompressor's own window.
        assert!(used.bytes_max < 64 * 1024, "{used:?}");
    }
    let claim = inflating(b"\xff\xff\xff\x7f").next::<Line>();
    assert!(matches!(claim, Err(Error::TooLarge { .. })), "{claim:?}");
}

#[test]
fn a_bad_frame_stops_the_stream_or_is_skipped() {
    let wrong_size = compressed(5, b"abcd");
    let below_the_threshold = compressed(3, b"abc");
    for bad in [&wrong_size[..], &below_the_threshold, b"\x03\x09no", b"\0"] {
        let stream = [bad, b"\x02\0a"].concat();
        let mut frames = inflating(&stream);
        for _ in 0..2 {
            assert!(matches!(frames.next::<Line>(), Err(Error::Malformed(_))), "{bad:?}");
        }

        let mut frames = inflating(&stream).skipping_malformed();
        assert!(matches!(frames.next::<Line>(), Err(Error::Skipped { frame, .. }) if frame == bad));
        assert_eq!(frames.next(), Ok(Some(Line("a".into()))));
    }
}

#[test]
fn resynchronizing_finds_a_compressed_frame_behind_noise() {
    let stream = [b"\x05\x09\x7f", &compressed(4, b"abcd")[..]].concat();
    let mut frames = inflating(&stream).resynchronizing();
    frames.finish();
    assert_eq!((frames.next(), frames.bytes_skipped()), (Ok(Some(Line("abcd".into()))), 3));
}

#[test]
fn resynchronizing_loses_no_frame_inside_a_false_start_that_unwraps() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(frame(len = varint))]
    struct Byte(u8);

    for piece in 1..=8 {
        let (mut frames, mut found) = (inflating(&[]).resynchronizing(), Vec::new());
        for bytes in b"\x04\0\x02\0\x07\x02\0\x08".chunks(piece) {
            frames.push(bytes);
            while let Some(outcome) = frames.next::<Byte>().transpose() {
                found.push(outcome.ok());
            }
        }
        assert_eq!((found, frames.bytes_skipped()), (vec![None, Some(Byte(7)), Some(Byte(8))], 2));
    }
}

#[test]
fn an_end_inside_a_compressed_frame_is_a_truncation() {
    let mut frames = inflating(&compressed(4, b"abcd")[..6]);
    assert_eq!(frames.next::<Line>(), Ok(None));
    frames.finish();
    assert!(matches!(frames.next::<Line>(), Err(Error::Truncated { received: 6, .. })));
}

#[test]
fn a_tap_sees_a_frame_that_is_malformed() {
    for mut frames in [inflating(b"\x02\0a\x02\0\xff\x02\0b"), Deframer::new()] {
        if frames.pending().is_empty() {
            frames.push(b"\x01a\x01\xff\x01b");
        }
        let (tap, seen) = std::sync::mpsc::channel();
        frames.set_layer(Layer::tap(move |frame| tap.send(frame.to_vec()).unwrap()));
        assert_eq!(frames.next(), Ok(Some(Line("a".into()))));
        assert!(matches!(frames.next::<Line>(), Err(Error::Malformed(_))));
        assert_eq!(Vec::from_iter(seen.try_iter()), [b"\x01a", b"\x01\xff"]);
        assert_eq!(frames.bad_packet::<Line>(), b"\x01\xff");
    }
}
