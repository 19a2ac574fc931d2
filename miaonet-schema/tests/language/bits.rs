//! Bit runs.

use crate::support::*;
use miaonet_schema::prelude::*;

#[test]
fn a_big_endian_run_fills_from_the_top() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Run(#[packet(repr = u4)] u8, #[packet(repr = i12)] i16);

    wire(Run(1, -3), "1ffd");
    wire(Run(0, -2048), "0800");
    unencodable(Run(0, 2048), "Run.1", "2048 does not fit its integer");
    assert_eq!(Run::FIXED_LEN, Some(2));
}

#[test]
fn a_little_endian_run_fills_from_the_bottom() {
    #[derive(Packet, Debug, PartialEq)]
    struct Run(#[packet(repr = u12)] u16, #[packet(repr = u20)] u32);

    wire(Run(0x321, 0x87654), "21436587");
}

#[test]
fn whole_byte_and_wide_values_can_lie_across_a_run() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Run {
        #[packet(magic = u4(6))]
        class: u8,
        float: f32,
        wide: u128,
        #[packet(repr = u4)]
        last: u8,
    }

    let wide = 0x0011_2233_4455_6677_8899_aabb_ccdd_eeff;
    wire(
        Run { class: 0xab, float: 1.0, wide, last: 1 },
        "6ab 3f800000 00112233445566778899aabbccddeeff 1",
    );
}

#[test]
fn slots_prefixes_and_enums_share_a_run() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    enum Qos {
        Once,
        Twice = 2,
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Header {
        #[packet(slot(has = u1), tag = u2)]
        qos: Qos,
        #[packet(len = u13)]
        pair: (u8, String),
        #[packet(when = has)]
        id: Option<u8>,
    }

    wire(Header { qos: Qos::Twice, pair: (9, "a".into()), id: Some(5) }, "c003 090161 05");
    wire(Header { qos: Qos::Once, pair: (9, String::new()), id: None }, "0002 0900");
    malformed::<Header>("2002 0900", "Header.qos at byte 0: unknown tag 1");
}

#[test]
fn narrow_items_are_packed() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Packed(#[packet(item(repr = u1))] [bool; 8], #[packet(item(repr = u12))] Vec<u16>);

    let flags = [true, false, false, false, false, false, true, true];
    wire(Packed(flags, vec![0x123, 0x456]), "83 02 123456");
    unencodable(Packed(flags, vec![1]), "Packed.1", "the items do not end on a byte boundary");
    malformed::<Packed>(
        "83 01 1230",
        "Packed.1 at byte 3: the items do not end on a byte boundary",
    );
}
