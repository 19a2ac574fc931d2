//! Corners of the language where the obvious implementation gives wrong bytes, or none.

use crate::support::*;
use miaonet_schema::prelude::*;
use std::collections::BTreeMap;

#[test]
fn a_constant_made_of_literals_has_no_width() {
    const BITS: u32 = 40;

    #[derive(Packet, Debug, PartialEq)]
    #[packet(tag = u32)]
    enum Wide {
        #[packet(id = 1 << 31)]
        Top(#[packet(max = 1 << 31)] u32, #[packet(max = (1 << BITS) - 1, repr = u48)] u64),
    }

    wire(Wide::Top(1 << 31, (1 << 40) - 1), "00000080 00000080 ffffffffff00");
    let cause = "1099511627776 is above the maximum of 1099511627775";
    unencodable(Wide::Top(0, 1 << 40), "Wide.Top.1", cause);
}

#[test]
fn a_terminator_can_be_any_named_constant() {
    const SLICE: &[u8] = b"\r\n";
    const ARRAY: [u8; 2] = *b"--";
    const REFERENCE: &[u8; 1] = b";";
    const UNIT: u16 = 0x0102;

    #[derive(Packet, Debug, PartialEq)]
    struct Line(
        #[packet(until = SLICE)] String,
        #[packet(until = ARRAY)] String,
        #[packet(until = REFERENCE)] String,
        #[packet(until = UNIT)] Vec<u16>,
    );

    wire(Line("a".into(), "b".into(), "c".into(), vec![3]), "610d0a 622d2d 633b 03000201");
}

#[test]
fn an_index_into_a_peers_data_is_checked() {
    #[derive(Packet, Debug, PartialEq)]
    struct Table {
        sizes: Vec<u8>,
        flags: BTreeMap<u8, bool>,
        #[packet(when = flags[&1] && !sizes[1..].is_empty(), len = sizes[1] + 1)]
        data: Option<Vec<u8>>,
    }

    let table = |sizes, key| Table { sizes, flags: [(key, true)].into(), data: Some(vec![9]) };
    let cause = "an attribute indexes an item that is not there";
    wire(table(vec![5, 0], 1), "020500 010101 09");
    unencodable(table(vec![5, 0], 2), "Table.data", cause);
    malformed::<Table>("00 010101", &format!("Table.data at byte 4: {cause}"));
}

#[test]
fn a_slot_or_an_arg_can_be_named_like_a_keyword() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(args(remaining: bool))]
    struct Inner(#[packet(slot(rest = u8), when = remaining, len = rest)] Option<String>);

    #[derive(Packet, Debug, PartialEq)]
    struct Outer(#[packet(args(true))] Inner, u8);

    wire(Outer(Inner(Some("a".into())), 7), "01 61 07");
}

#[test]
fn a_pointer_hides_neither_bits_nor_an_open_end() {
    #[derive(Packet, Debug, PartialEq)]
    #[expect(clippy::vec_box)]
    struct Narrow(#[packet(item(repr = u12))] Vec<Box<u16>>);

    #[derive(Packet, Debug, PartialEq)]
    struct Tail(#[packet(len = rest)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(checksum(repr = u8, with = |bytes: &[u8]| bytes.len()))]
    struct Checked(Box<Tail>);

    unencodable(Narrow(vec![1.into()]), "Narrow", "the items do not end on a byte boundary");
    wire(Checked(Tail(vec![7, 7]).into()), "0707 02");
    const { assert!(Checked::OPEN_ENDED) };
}

#[test]
fn a_checksum_at_the_very_end_stays_there() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(checksum(repr = u8, with = <[u8]>::len))]
    struct Checked(#[packet(when = remaining)] Option<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Before(Checked, #[packet(len = rest)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct After(#[packet(len = rest)] Vec<u8>, #[packet(when = remaining)] Option<Checked>);

    let cause = "bytes follow a field that runs to the end";
    wire(Before(Checked(Some(7)), vec![]), "07 01");
    unencodable(Before(Checked(Some(7)), vec![9]), "Before.1", cause);
    unencodable(After(vec![], Some(Checked(None))), "After.1", cause);
}

#[test]
fn a_restored_newtype_cannot_collide_with_none() {
    #[derive(Packet, Debug, PartialEq)]
    struct Small(#[packet(repr = i8)] i32);

    #[derive(Packet, Debug, PartialEq)]
    struct Holder(#[packet(repr = varint, none = -1)] Option<Small>);

    wire(Holder(None), "ff01");
    wire(Holder(Some(Small(-2))), "fe01");
    unencodable(Holder(Some(Small(255))), "Holder", "255 does not fit its integer");
}

#[test]
fn an_items_magic_shares_its_byte_order() {
    #[derive(Packet, Debug, PartialEq)]
    struct Marked(#[packet(item(endian = big, magic = u4(0xa), repr = u12))] Vec<u16>);

    wire(Marked(vec![0x123]), "01 a123");
}

#[cfg(feature = "legacy")]
#[test]
fn a_legacy_encoding_can_be_a_default_and_ignores_byte_order_marks() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(text(len = u8, encoding = windows_1252))]
    struct Text(String);

    wire(Text("ÿþa€".into()), "04 fffe6180");
    wire(Text("ï»¿a".into()), "04 efbbbf61");
    unencodable(Text("猫".into()), "Text", "windows-1252 cannot hold '猫'");
}
