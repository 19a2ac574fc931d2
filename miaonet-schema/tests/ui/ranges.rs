//! Lengths and checksums that are incomplete, or whose ranges cannot be.

use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Incomplete(
    #[packet(length(repr = u8))] u8,
    #[packet(length(over = ..))] u8,
    #[packet(length = u8)] u8,
    #[packet(checksum(repr = u8, with = sum))] u8,
    #[packet(checksum(with = sum, over = _4..=_4))] u8,
    #[packet(checksum(repr = varint, with = sum, over = _5..=_5))] u8,
    #[packet(checksum(repr = u12, with = sum, over = _6..=_6))] u8,
    #[packet(item(length(repr = u8, over = ..)))] Vec<u8>,
);

#[derive(Packet)]
struct NotRanges {
    #[packet(length(repr = u8, over = a..b))]
    a: u8,
    #[packet(length(repr = u8, over = b))]
    b: u8,
    #[packet(length(repr = u8, over = [c, d]))]
    c: u8,
    #[packet(checksum(repr = u8, with = sum, over = 0..4))]
    d: u8,
}

#[derive(Packet)]
struct Unknown {
    #[packet(length(repr = u8, over = ..=playload))]
    payload: u8,
}

#[derive(Packet)]
struct Backwards(#[packet(length(repr = u8, over = _1..=_0))] u8, u8);

#[derive(Packet)]
struct AfterItsRange(u8, u8, #[packet(length(repr = u8, over = ..=_0))] u8);

#[derive(Packet)]
struct Overlapping(
    #[packet(length(repr = u8, over = _0..=_1))] u8,
    #[packet(length(repr = u8, over = _1..=_2))] u8,
    u8,
);

#[derive(Packet)]
struct NotStored(u8, #[packet(length(repr = _0, over = _1..))] u8);

#[derive(Packet)]
struct MidByte(#[packet(repr = u4, length(repr = u8, over = _1..))] u8, #[packet(repr = u4)] u8);

#[derive(Packet)]
struct EndsMidByte(
    #[packet(repr = u4, checksum(repr = u8, with = sum, over = _0..=_0))] u8,
    #[packet(repr = u4)] u8,
);

#[derive(Packet)]
struct EachInTheOther(
    #[packet(checksum(repr = u8, with = sum, over = ..))] u8,
    #[packet(checksum(repr = u8, with = sum, over = ..))] u8,
);

#[derive(Packet)]
struct SeesItsRange(u8, #[packet(checksum(repr = u8, with = |bytes| bytes[0] ^ _0, over = ..))] u8);

#[derive(Packet)]
#[packet(length(repr = u8, over = ..))]
struct OnTheType(u8);

#[derive(Packet)]
#[packet(checksum(repr = u8, with = sum, over = _0..))]
enum OverAVariant {
    Only(u8),
}

fn main() {}
