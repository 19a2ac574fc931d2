//! Expressions with closures, loops and borrows, which the layout must also be able to type.

use crate::support::*;
use miaonet_schema::prelude::*;

const SIZES: [u8; 3] = [1, 2, 3];

#[test]
fn closures_and_loops_see_earlier_fields() {
    #[derive(Packet, Debug, PartialEq, Clone, Copy)]
    #[repr(C, packed)]
    struct Header(u8, u16);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(validate = |all: &Self| if SIZES[all.width as usize] > 0 { Ok(()) } else { Err("empty") })]
    struct Table {
        header: Header,
        width: u8,
        mask: u8,
        sizes: Vec<u8>,
        #[packet(when = header.1 > 1 && ((1 << width) - 1) & mask != 0)]
        flagged: Option<u8>,
        #[packet(count = sizes.iter().map(|size| *size as usize * 2).sum::<usize>())]
        doubled: Vec<u8>,
        #[packet(count = { let mut sum = 0; for size in &sizes { sum += usize::from(*size); } sum })]
        summed: Vec<u8>,
    }

    let table = Table {
        header: Header(7, 2),
        width: 1,
        mask: 3,
        sizes: vec![1],
        flagged: Some(4),
        doubled: vec![5, 6],
        summed: vec![8],
    };
    wire(table, "07 0200 01 03 0101 04 0506 08");
    let error = Table::decode(&[7, 0, 0, 3, 0, 0]).unwrap_err();
    assert_eq!(error.kind(), &miaonet_schema::ErrorKind::BadIndex);
}

#[test]
fn an_arg_may_borrow_another_or_a_temporary() {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(args(base: &u8, extra: &[u8], change: fn(u8) -> u8))]
    struct Items(#[packet(count = (change)(*base) as usize + extra.len())] Vec<u8>);

    #[derive(Packet, Debug, PartialEq)]
    #[packet(args(base: u8))]
    struct Pair(
        Vec<u8>,
        #[packet(args(&base, &_0[1..], |same| same))] Items,
        #[packet(args(&(base + 1), &_0.clone(), u8::swap_bytes))] Items,
    );

    #[derive(Packet, Debug, PartialEq)]
    struct Message(#[packet(args(1))] Pair);

    wire(Message(Pair(vec![9], Items(vec![1]), Items(vec![2, 3, 4]))), "0109 01 020304");
    assert_eq!(Message::layout().table().root().name, "Message");
}

#[test]
fn a_modules_own_from_is_not_taken_for_a_conversion() {
    mod units {
        pub fn from(words: u8) -> u8 {
            2 * (words & 3)
        }
    }

    #[derive(Packet, Debug, PartialEq)]
    struct Words(u8, #[packet(len = units::from(_0))] Vec<u8>);

    wire(Words(1, vec![2, 3]), "01 0203");
}
