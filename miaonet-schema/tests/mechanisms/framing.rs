//! Types that are framed with no `frame`, since a header of fixed size tells their end.

use crate::support::*;
use crate::tools::*;
use miaonet_schema::checksum::SUM;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::Deframer;
use std::fmt::Debug;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Counting)]
struct Items(#[packet(item(with = Counted))] Vec<u8>);

/// Asserts that part of `value` never reaches a context, and that past its `header` it is known how
/// much is missing.
#[track_caller]
fn waits_for_its_end<T>(value: T, header: usize)
where
    T: EncodeWith<Reads> + for<'de> DecodeWith<'de, Reads> + PartialEq + Debug,
{
    assert!(T::FRAMED);
    let (bytes, mut reads) = (counted_bytes(&value), Reads(0));
    for cut in 0..bytes.len() {
        let needed =
            T::decode_prefix_with(&bytes[..cut], &mut reads).unwrap_err().needed().unwrap();
        assert_eq!(reads, Reads(0), "after {cut} bytes");
        assert!(cut < header || needed == bytes.len() - cut, "{cut} bytes need {needed}");
    }
    assert_eq!(T::decode_with(&bytes, &mut reads), Ok(value));
    assert_eq!(reads, Reads(3));
}

#[test]
fn an_incomplete_message_leaves_the_context_untouched() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct ByLength(u16, #[packet(length(repr = u16, over = _1..))] u8, Items);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting, checksum(repr = u16, with = SUM))]
    struct WithTrailer(#[packet(length(repr = u8, over = _0..=_0))] Items, u32);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct BySlots(
        #[packet(slot(a = u8, b = u8, has = u8), len = a)] Items,
        #[packet(len = b)] String,
        #[packet(when = has.bit(0))] Option<u32>,
    );

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    enum ByVariant {
        Fixed(u8),
        Measured(#[packet(length(repr = u8, over = _0..=_0))] Items, u16),
    }

    let items = || Items(vec![1, 2, 3]);
    waits_for_its_end(ByLength(1, 2, items()), 6);
    waits_for_its_end(BySlots(items(), "abc".into(), Some(1)), 4);
    waits_for_its_end(WithTrailer(items(), 9), 8);
    waits_for_its_end(ByVariant::Measured(items(), 9), 5);
}

#[test]
fn a_prefixed_field_frames_its_type() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct Last(u8, #[packet(len = u8)] Items);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Counting)]
    struct BeforeFixed(u8, #[packet(len = u8)] Items, u16);

    waits_for_its_end(Last(1, Items(vec![1, 2, 3])), 3);
    waits_for_its_end(BeforeFixed(1, Items(vec![1, 2, 3]), 9), 5);
}

#[test]
fn a_type_whose_end_depends_on_its_body_is_not_framed() {
    #[derive(Packet)]
    #[packet(format = Be)]
    struct Beyond(#[packet(length(repr = u8, over = _0..=_0))] String, String);

    #[derive(Packet)]
    #[packet(format = Be)]
    struct Late(#[packet(until = 0)] String, #[packet(length(repr = u8, over = _1..))] String);

    #[derive(Packet)]
    #[packet(format = Be)]
    struct Open(#[packet(length(repr = u8, over = _0..=_0))] u8, #[packet(len = rest)] String);

    #[derive(Packet)]
    #[packet(format = Be)]
    enum OneLoose {
        Measured(#[packet(length(repr = u8, over = _0..))] String),
        Loose(#[packet(until = 0)] String),
    }

    assert_eq!([Beyond::FRAMED, Late::FRAMED, Open::FRAMED, OneLoose::FRAMED], [false; 4]);
}

#[test]
fn a_stream_is_split_by_a_length() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, checksum(repr = u8, with = SUM))]
    struct Note(u8, #[packet(length(repr = u8, over = ..=_1), len = rest)] String);

    let (mut frames, mut notes) = (Deframer::new(), Vec::new());
    for byte in hex("01 03 61 65  02 02 04") {
        frames.push(&[*byte]);
        notes.extend(frames.next::<Note>().unwrap());
    }
    assert_eq!(notes, [Note(1, "a".into()), Note(2, String::new())]);
}
