//! Defaults, ranges of IDs, more ways for data to end, and the smallest attributes and types.

use crate::support::*;
use crate::tools::*;
use miaonet_schema::prelude::*;
use std::ffi::CString;
use std::net::SocketAddrV4;

#[test]
fn under_a_slots_bit_a_field_is_sent_only_if_it_is_not_its_default() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Options(
        #[packet(slot(has = u8), when = has.bit(0), default = 10)] u8,
        #[packet(when = has.bit(1), default = 0.0)] f32,
    );

    wire(Options(10, 0.0), "00");
    wire(Options(0, 0.0), "01 00");
    wire(Options(10, -0.0), "02 80000000");
    reads("01 0a", Options(10, 0.0));
    malformed::<Options>("04", "Options.has at byte 0: presence bits 0x4 belong to no field");
    shows::<Options>("01 07", &["0000 01 has (slot) 1", "0001 07 0 7"]);
}

#[test]
fn under_an_expression_a_value_that_cannot_be_sent_is_an_error() {
    #[derive(Packet, Debug, PartialEq)]
    struct Request(u8, #[packet(when = _0 >= 2, default = 10)] u8);

    wire(Request(1, 10), "01");
    wire(Request(2, 10), "02 0a");
    let cause = "the field's condition is false, but it is not its default";
    unencodable(Request(1, 11), "Request.1", cause);
}

#[test]
fn an_ignorable_field_is_dropped_and_later_expressions_see_the_default() {
    #[derive(Packet, Debug, PartialEq)]
    struct Request(
        u8,
        #[packet(when = _0 >= 2, default = 1, ignorable)] u8,
        #[packet(count = _1)] Vec<u8>,
    );

    wire(Request(2, 2, vec![7, 8]), "02 02 0708");
    writes(Request(1, 2, vec![7]), "01 07");
    reads("01 07", Request(1, 1, vec![7]));
    let cause = "the length, count or tag is 2, but its source says 1";
    unencodable(Request(1, 2, vec![7, 8]), "Request.2", cause);
}

#[test]
fn a_variant_takes_a_range_of_ids() {
    #[derive(Packet, Debug, PartialEq)]
    enum Value {
        #[packet(id = 0..=0x7f)]
        Small(u8),
        #[packet(id = 0x80..=0x8f)]
        Pair(u8, u8),
        #[packet(id = n @ 0xa0..=0xbf)]
        Text(#[packet(len = n - 0xa0)] String),
        Nil,
    }

    wire(Value::Small(0), "00");
    wire(Value::Small(0x7f), "7f");
    wire(Value::Pair(0x81, 7), "81 07");
    wire(Value::Text(String::new()), "a0");
    wire(Value::Text("a".repeat(31)), &format!("bf {}", "61".repeat(31)));
    wire(Value::Nil, "c0");
    malformed::<Value>("90", "Value at byte 0: unknown tag 144");
    unencodable(Value::Small(0x80), "Value.Small", "ID 128 is outside the variant's range");
    assert_eq!(
        Value::Text("a".repeat(32)).to_bytes().unwrap_err().to_string(),
        "Value.Text at byte 1: 32 does not fit its integer, which allows at most 31"
    );
    shows::<Value>("a1 61", &["0000 a1 (tag) Text (161)", "0001 61 Text \"a\""]);
}

#[test]
fn a_catch_all_may_not_hold_an_id_from_a_range() {
    #[derive(Packet, Debug, PartialEq)]
    enum Value {
        #[packet(id = 1..=9)]
        Digit(u8),
        #[packet(other)]
        Other(u8),
    }

    wire(Value::Other(10), "0a");
    unencodable(Value::Other(9), "Value.Other", "the catch-all variant holds the ID of Digit");
}

#[test]
fn an_id_of_bytes_keeps_their_order_in_any_format() {
    macro_rules! check {
        ($($format:ident)*) => {$({
            #[derive(Packet, Debug, PartialEq)]
            #[packet(format = $format, tag = u32)]
            enum Chunk {
                #[packet(id = b"IHDR")]
                Header(u8),
                #[packet(id = b"\xffend")]
                End,
            }

            wire(Chunk::Header(7), "49484452 07");
            wire(Chunk::End, "ff656e64");
            assert_eq!(Chunk::decode(b"RDHI\x07").unwrap_err().offset(), 0);
        })*};
    }

    check!(Be Le);
}

#[test]
fn fixed_fields_may_follow_all_but_the_last_bytes() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Response(u8, #[packet(len = rest - 2)] Vec<u8>, u16);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Held(#[packet(len = u8)] Response, u8);

    wire(Response(1, vec![0xaa, 0xbb], 0x9000), "01 aabb 9000");
    wire(Response(1, vec![], 0x9000), "01 9000");
    wire(Held(Response(1, vec![0xaa], 0x9000), 7), "04 01 aa 9000 07");
    assert_eq!(Response::decode(hex("01 90")).unwrap_err().needed(), Some(1));
    assert_eq!(Held::decode(hex("02 01 90 07")).unwrap_err().needed(), None);
}

#[test]
fn the_last_bytes_may_be_a_holders_but_must_all_be_there() {
    #[derive(Packet, Debug, PartialEq)]
    struct Body(#[packet(len = rest - 2)] Vec<u8>, u8);

    #[derive(Packet, Debug, PartialEq)]
    struct Whole(Body, u8);

    wire(Whole(Body(vec![1], 2), 3), "01 02 03");
    assert!(Body(vec![1], 2).to_bytes().is_err());
}

#[test]
fn a_list_ends_with_the_first_item_that_its_closure_picks() {
    #[derive(Packet, Debug, PartialEq, Clone, Copy)]
    struct Part {
        more: bool,
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Parts(#[packet(until = |part| !part.more, max = 3)] Vec<Part>, u8);

    let (more, last) = (Part { more: true }, Part { more: false });
    wire(Parts(vec![last], 7), "00 07");
    wire(Parts(vec![more, more, last], 7), "01 01 00 07");
    let cause = "the list must end with the first item that its `until` picks";
    unencodable(Parts(vec![], 7), "Parts.0", cause);
    for parts in [vec![more], vec![last, last], vec![last, more]] {
        unencodable(Parts(parts, 7), "Parts.0[0]", cause);
    }
    malformed::<Parts>("01 02", "Parts.0[1].more at byte 1: a bool must be 0 or 1, not 2");
    malformed::<Parts>(
        "01 01 01 00 07",
        "Parts.0 at byte 0: a count of 4 is above the maximum of 3",
    );
}

#[test]
fn or_end_leaves_out_and_refuses_a_terminator_that_nothing_follows() {
    #[derive(Packet, Debug, PartialEq)]
    struct Message(#[packet(until(0xff, or_end))] Vec<u8>, #[packet(len = rest)] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    struct Held(#[packet(len = u8)] Message, u8);

    wire(Message(vec![1], vec![2]), "01 ff 02");
    wire(Message(vec![], vec![0xff]), "ff ff");
    wire(Message(vec![1], vec![]), "01");
    wire(Message(vec![], vec![]), "");
    wire(Held(Message(vec![1], vec![]), 7), "01 01 07");
    assert!(Message::decode(hex("01 ff")).is_err());
    malformed::<Held>("02 01 ff 07", "Held.0.0 at byte 2: nothing follows the terminator");
    unencodable(Message(vec![0xff], vec![]), "Message.0", "the data holds its own terminator");
}

#[test]
fn a_value_under_remaining_is_more_than_a_terminator_that_may_be_left_out() {
    #[derive(Packet, Debug, PartialEq)]
    struct Note(u8, #[packet(when = remaining, until(0, or_end))] Option<String>);

    #[derive(Packet, Debug, PartialEq)]
    struct Name(u8, #[packet(when = remaining, default = vec![7], until(0, or_end))] Vec<u8>);

    let cause = "the value takes no bytes, so it cannot be counted";
    wire(Note(1, Some("a".into())), "01 61");
    wire(Note(1, None), "01");
    unencodable(Note(1, Some(String::new())), "Note.1", cause);
    unencodable(Name(1, vec![]), "Name.1", cause);
}

#[test]
fn fixed_text_ends_at_its_first_zero_or_fills_its_field() {
    #[derive(Packet, Debug, PartialEq)]
    struct Name(#[packet(len = 8, until = 0)] String, u8);

    #[derive(Packet, Debug, PartialEq)]
    struct Padded(#[packet(len = 8, pad = 0)] String);

    wire(Name("hi".into(), 7), "6869000000000000 07");
    wire(Name("abcdefgh".into(), 7), "6162636465666768 07");
    reads("6869 00 cdcdcdcdcd 07", Name("hi".into(), 7));
    unencodable(Name("a\0b".into(), 7), "Name.0", "the data holds its own terminator");
    let cause = "a byte length of 9 is above the maximum of 8";
    unencodable(Name("abcdefghi".into(), 7), "Name.0", cause);
    let rows = [
        "0000 68 69 0 \"hi\"",
        "0002 00 0 (terminator)",
        "0003 6f 6c 64 00 00 0 (padding)",
        "0008 07 1 7",
    ];
    shows::<Name>("6869 00 6f6c640000 07", &rows);

    let error = Padded::decode(hex("6869 00 6f6c640000")).unwrap_err();
    assert!(error.to_string().contains("write `until = 0`"), "{error}");
}

#[test]
fn any_padding_is_read_and_zeros_are_written() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Aligned(#[packet(align(4, any))] String, u8);

    wire(Aligned("a".into(), 7), "01 61 0000 07");
    reads("01 61 cdcd 07", Aligned("a".into(), 7));
}

#[test]
fn a_truthy_bool_takes_anything_but_zero_as_true() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Flags(#[packet(truthy = 0xff)] bool, #[packet(truthy = -1, repr = i16)] bool);

    wire(Flags(true, true), "ff ffff");
    wire(Flags(false, false), "00 0000");
    reads("02 0100", Flags(true, true));
    shows::<Flags>("02 0000", &["0000 02 0 true", "0001 00 00 1 false"]);
}

#[test]
fn a_sockets_port_is_in_the_formats_order_and_a_c_string_ends_at_zero() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Peers(SocketAddrV4, #[packet(endian = little)] SocketAddrV4, CString);

    let (peer, bytes) = ("192.0.2.1:80".parse().unwrap(), "c0000201 0050 c0000201 5000 61ff 00");
    wire(Peers(peer, peer, c"a\xff".into()), bytes);
    let rows = [
        "0000 c0 00 02 01 00 50 0 192.0.2.1:80",
        "0006 c0 00 02 01 50 00 1 192.0.2.1:80",
        "000c 61 ff 2 \"a\u{fffd}\"",
        "000e 00 2 (terminator)",
    ];
    shows::<Peers>(bytes, &rows);
}
