//! `bits` types.

use crate::support::*;
use crate::tools::*;
use fastrand::Rng;
use miaonet_schema::checksum::SUM;
use miaonet_schema::prelude::*;

/// Hex for big-endian bits, with zeros to fill the last byte.
fn bits(text: &str) -> String {
    let digits = text.replace(' ', "");
    let byte = |digits: &[u8]| {
        u8::from_str_radix(&format!("{:0<8}", str::from_utf8(digits).unwrap()), 2).unwrap()
    };
    hex::encode(digits.as_bytes().chunks(8).map(byte).collect::<Vec<_>>())
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be, bits)]
struct Item {
    #[packet(repr = u3, max = 5)]
    kind: u8,
    worn: bool,
    #[packet(repr = u2)]
    charges: Option<u8>,
}

const PLAIN: Item = Item { kind: 5, worn: true, charges: None };
const CHARGED: Item = Item { kind: 1, worn: false, charges: Some(3) };

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be, bits)]
struct Entity {
    #[packet(repr = u10)]
    id: u16,
    #[packet(count = u3)]
    items: Vec<Item>,
    health: u8,
}

#[test]
fn nothing_is_aligned_and_an_inner_type_takes_just_its_bits() {
    let entity = |items| Entity { id: 0x201, items, health: 0x81 };
    wire(entity(vec![]), &bits("1000000001 000 10000001"));
    wire(entity(vec![PLAIN, CHARGED]), &bits("1000000001 010 10110 0010111 10000001"));
    malformed::<Entity>(
        &bits("1000000001 010 10110 11100 10000001"),
        "Entity.items[1].kind at byte 2: 7 is above the maximum of 5",
    );
    unencodable(
        entity((0..8).map(|_| PLAIN).collect()),
        "Entity.items",
        "8 does not fit its integer",
    );
}

#[test]
fn anywhere_else_zeros_fill_its_last_byte_and_are_checked() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Bytes(Item, Vec<Item>, Option<Item>);

    wire(PLAIN, "b0");
    wire(Bytes(PLAIN, vec![CHARGED, PLAIN], Some(CHARGED)), "b0 02 2e b0 01 2e");
    malformed::<Item>("b1", "Item at byte 0: the padding holds other bytes");
    malformed::<Bytes>("b0 02 2e b4 00", "Bytes.1[1] at byte 3: the padding holds other bytes");
    malformed::<Item>("b0 00", "Item at byte 1: 1 byte is left over");
}

#[test]
fn explain_shows_each_fields_bits() {
    let rows = [
        "0000 001..... kind 1",
        "0000 ...0.... worn false",
        "0000 ....1... charges (presence) Some",
        "0000 .....11. charges 3",
        "0000 .......0 (padding)",
    ];
    shows::<Item>("2e", &rows);
}

#[test]
fn enums_conditions_text_and_varints_go_unaligned() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, bits, tag = u2)]
    enum Event {
        Idle,
        Say(#[packet(count = u3)] String),
        Move(bool, #[packet(when = _0, repr = i3)] Option<i8>, #[packet(repr = varint)] u16),
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, bits)]
    struct Events([Event; 2]);

    wire(Events([Event::Idle, Event::Say("a".into())]), &bits("00 01 001 01100001"));
    let moves = [Event::Move(true, Some(-2), 300), Event::Move(false, None, 1)];
    wire(Events(moves), &bits("10 1 110 10101100 00000010  10 0 00000001"));
    malformed::<Events>(&bits("00 11"), "Events[1] at byte 0: unknown tag 3");
    malformed::<Events>(&bits("00 01 001 11111111"), "Events[1].Say at byte 0: invalid UTF-8");
}

#[test]
fn a_frame_and_a_checksum_hold_the_padded_bytes() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, bits, frame(len = u8), checksum(repr = u8, with = SUM))]
    struct Sealed(Item, Item);

    wire(Sealed(PLAIN, CHARGED), "03 b170 24");
}

#[test]
fn both_orders_match_a_writer_of_single_bits() {
    macro_rules! check {
        ($format:ident, $is_big:literal) => {{
            #[derive(Packet, Debug, PartialEq)]
            #[packet(format = $format, bits)]
            struct Mixed(
                #[packet(count = u4)] Vec<bool>,
                #[packet(repr = i13)] Option<i16>,
                u64,
                #[packet(count = u3)] Vec<u8>,
                #[packet(repr = u100)] u128,
            );

            let mut rng = Rng::with_seed(5);
            for _ in 0..500 {
                let value = Mixed(
                    (0..rng.usize(..16)).map(|_| rng.bool()).collect(),
                    rng.bool().then(|| rng.i16(-4096..4096)),
                    rng.u64(..),
                    (0..rng.usize(..8)).map(|_| rng.u8(..)).collect(),
                    rng.u128(..1 << 100),
                );
                let mut numbers = vec![(value.0.len() as u128, 4)];
                numbers.extend(value.0.iter().map(|flag| (u128::from(*flag), 1)));
                numbers.push((value.1.is_some().into(), 1));
                numbers.extend(value.1.map(|number| (number as u128, 13)));
                numbers.extend([(value.2.into(), 64), (value.3.len() as u128, 3)]);
                numbers.extend(value.3.iter().map(|byte| (u128::from(*byte), 8)));
                numbers.push((value.4, 100));
                wire(value, &hex::encode(bit_by_bit(&numbers, $is_big)));
            }
        }};
    }

    fn bit_by_bit(numbers: &[(u128, usize)], is_big: bool) -> Vec<u8> {
        let place = move |index, width| if is_big { width - 1 - index } else { index };
        let stream = numbers.iter().flat_map(|&(number, width)| {
            (0..width).map(move |index| (number >> place(index, width)) as u8 & 1)
        });
        let byte =
            |bits: &[u8]| (0..).zip(bits).map(|(index, bit)| bit << place(index, 8)).sum::<u8>();
        stream.collect::<Vec<_>>().chunks(8).map(byte).collect()
    }

    check!(Be, true);
    check!(Le, false);
}

#[test]
fn a_run_leaves_nothing_for_a_stream_of_the_other_order() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Le, bits)]
    struct Stream(u16);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Both(#[packet(repr = u7)] u8, #[packet(repr = u1)] u8, Stream);

    wire(Both(0x7f, 0, Stream(0)), "fe 0000");
}

#[test]
fn a_varint_that_is_known_late_moves_the_rest_of_the_stream() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, bits, tag = varint)]
    enum Counted {
        #[packet(id = n @ 126..=129)]
        Flags(#[packet(count = n - 126)] Vec<bool>),
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be, bits)]
    struct Stream(bool, Counted, #[packet(slot(n = varint), count = n - 127)] Vec<bool>);

    let stream =
        |tagged, counted| Stream(true, Counted::Flags(vec![true; tagged]), vec![true; counted]);
    wire(stream(1, 0), &bits("1 01111111 1 01111111"));
    wire(stream(3, 0), &bits("1 10000001 00000001 111 01111111"));
    wire(stream(2, 2), &bits("1 10000000 00000001 11 10000001 00000001 11"));
}
