//! Wrong bytes, values and panics that other codecs have had, each with its public report.
//! Declarations that they refused are in `declarations`, and huge counts in `limits`.

use crate::support::*;
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;

/// <https://github.com/sharksforarms/deku/issues/564> and 236.
#[test]
fn a_bit_field_holds_negative_numbers() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Run {
        #[packet(repr = u4)]
        a: u8,
        #[packet(repr = i12)]
        b: i16,
    }

    wire(Run { a: 1, b: -3 }, "1ffd");
    wire(Run { a: 0, b: -2048 }, "0800");
    wire(Run { a: 15, b: 2047 }, "f7ff");
    unencodable(Run { a: 0, b: 2048 }, "Run.b", "2048 does not fit its integer");
    unencodable(Run { a: 0, b: -2049 }, "Run.b", "-2049 does not fit its integer");
    unencodable(Run { a: 16, b: 0 }, "Run.a", "16 does not fit its integer");
}

/// <https://github.com/sharksforarms/deku/issues/603>.
#[test]
fn little_endian_bits_cross_bytes_from_the_bottom() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Le)]
    struct Run(#[packet(repr = u12)] u16, #[packet(repr = u20)] u32);

    wire(Run(0x321, 0x87654), "21436587");
}

/// <https://github.com/eclipse-paho/paho.mqtt.golang/issues/730> and 787.
#[test]
fn what_outgrows_its_prefix_is_neither_wrapped_nor_cut() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Publish {
        #[packet(len = u16)]
        topic: String,
        #[packet(len = rest)]
        body: Vec<u8>,
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct List {
        items: Vec<u16>,
    }

    let publish = |unit: &str, times| Publish { topic: unit.repeat(times), body: vec![1] };
    wire(publish("a", 65_535), &format!("ffff {} 01", "61".repeat(65_535)));
    unencodable(publish("a", 65_536), "Publish.topic", "65536 does not fit its integer");
    unencodable(publish("é", 32_768), "Publish.topic", "65536 does not fit its integer");
    wire(List { items: vec![0; 255] }, &format!("ff {}", "0000".repeat(255)));
    unencodable(List { items: vec![0; 256] }, "List.items", "256 does not fit its integer");
}

/// <https://github.com/Pumpkin-MC/Pumpkin/pull/3536>.
#[test]
fn the_spare_bits_of_a_varint_are_an_overflow() {
    #[derive(Packet, Debug, PartialEq)]
    struct Varint<T>(#[packet(repr = varint)] T);

    wire(Varint(u32::MAX), "ffffffff0f");
    wire(Varint(u64::MAX), "ffffffffffffffffff01");
    let overflow = "Varint at byte 0: the varint overflows its type";
    // With eight bytes at hand the decoder takes another path.
    for more in ["", "0000000000000000"] {
        malformed::<Varint<u32>>(&format!("8180808020 {more}"), overflow);
        malformed::<Varint<u32>>(&format!("808080808000 {more}"), overflow);
        malformed::<Varint<u64>>(&format!("ffffffffffffffffff02 {more}"), overflow);
    }
    assert_eq!(Varint::<u32>::decode(hex("8080")).unwrap_err().needed(), Some(1));
    assert_eq!(Varint::decode(hex("8000")), Ok(Varint(0u32)));
}

/// <https://github.com/pgdogdev/pgdog/issues/1226>.
#[test]
fn a_length_that_counts_itself_cannot_be_too_small() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, frame(tag = u8, len = i32 - 4, max = 1 << 20))]
    enum Message {
        #[packet(id = b'S')]
        Data(#[packet(len = rest)] Vec<u8>),
    }

    wire(Message::Data(vec![]), "53 00000004");
    let refusal =
        |len: i32| Message::decode(&[&b"S"[..], &len.to_be_bytes()].concat()).unwrap_err();
    for len in [3, 0, -1, i32::MIN] {
        assert_eq!(refusal(len).kind(), &ErrorKind::BadLength(len.into()));
    }
    assert!(matches!(refusal(i32::MAX).kind(), ErrorKind::AboveMax { max: 0x10_0000, .. }));
}
