//! Tags, IDs and catch-alls.

use crate::support::*;
use miaonet_schema::prelude::*;

const SEVEN: u8 = 7;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
enum Value<'a> {
    #[packet(id = b'A')]
    Number(u16),
    Text {
        text: &'a str,
    },
    #[packet(id = SEVEN, magic = b"!")]
    Empty,
    Next,
}

#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[packet(format = Be)]
enum Side {
    A,
    B,
    #[packet(other)]
    Other(u8),
}

#[test]
fn ids_count_up_from_the_last_that_was_given() {
    wire(Value::Number(1), "41 0001");
    wire(Value::Text { text: "a" }, "42 0161");
    wire(Value::Empty, "07 21");
    wire(Value::Next, "08");
    assert_eq!(Value::Next.id(), 8u8);
    malformed::<Value>("09", "Value at byte 0: unknown tag 9");
    malformed::<Value>("42 01ff", "Value.Text.text at byte 2: invalid UTF-8");
    malformed::<Value>("07 22", "Value.Empty at byte 1: wrong magic: expected 21");
}

#[test]
fn a_catch_all_holds_only_unknown_ids() {
    wire(Side::Other(9), "09");
    unencodable(Side::Other(1), "Side.Other", "the catch-all variant holds the ID of B");
    assert_eq!((Side::from(1), Side::from(2), u8::from(Side::A)), (Side::B, Side::Other(2), 0));
    assert_eq!(Side::FIXED_LEN, Some(1));
}

#[test]
fn a_closed_enum_converts_with_its_formats_integer() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    enum Closed {
        One = 1,
    }

    assert_eq!((Closed::try_from(1), u8::from(Closed::One)), (Ok(Closed::One), 1));
    assert_eq!(Closed::try_from(2).unwrap_err().to_string(), "Closed: unknown tag 2");
}

#[test]
fn a_varint_tag_can_be_negative() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(tag = varint)]
    enum Signed {
        #[packet(id = -1)]
        Minus,
        #[packet(other)]
        Other(i32),
    }

    wire(Signed::Minus, "ffffffff0f");
    wire(Signed::Other(-2), "feffffff0f");
}

#[test]
fn a_tag_can_come_from_a_slot_or_a_field() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Tagged<'a> {
        #[packet(slot(kind = u8), item(tag = kind))]
        same: Vec<Value<'a>>,
        id: u8,
        #[packet(tag = id + 1)]
        side: Side,
    }

    wire(
        Tagged { same: vec![Value::Number(1), Value::Number(2)], id: 0, side: Side::B },
        "41 02 0001 0002 00",
    );
    wire(Tagged { same: vec![], id: 8, side: Side::Other(9) }, "00 00 08");
    let mixed = Tagged { same: vec![Value::Number(0), Value::Empty], id: 0, side: Side::B };
    unencodable(mixed, "Tagged.same[1]", "the length, count or tag is 7, but its source says 65");
}

#[test]
fn an_id_in_parentheses_has_the_bits_of_both_numbers() {
    const REPLY: u8 = 0x80;

    #[derive(Packet, Debug, PartialEq)]
    #[deny(unused_parens)]
    enum Function {
        #[packet(id = (0x40 | 1))]
        Literal,
        #[packet(id = (REPLY | 3))]
        Named,
    }

    wire(Function::Literal, "41");
    wire(Function::Named, "83");
}
