//! Transforms, bit streams, defaults and ranges of IDs, beside what they cannot go with.

use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Transforms(
    #[packet(via = Cobs)] u8,
    #[packet(via = Cobs, count = u8)] Vec<u8>,
    #[packet(len = 8, pad = 0, via = Cobs)] u8,
    #[packet(len = u8, via = Xor(_4))] u8,
    [u8; 4],
);

#[derive(Packet)]
#[packet(bits)]
struct Bytewise(
    #[packet(endian = big)] u16,
    #[packet(align = 2)] u8,
    #[packet(len = u8, via = Cobs)] u8,
    #[packet(length(repr = u8, over = ..))] u8,
    #[packet(checksum(repr = u8, with = sum, over = ..))] u8,
);

#[derive(Packet)]
struct Scaled(
    #[packet(wrapping)] f32,
    #[packet(repr = u8 * _0)] f32,
    #[packet(repr = u8 % 4)] u8,
    #[packet(repr = 256 / u8)] f32,
    #[packet(repr = u8 * u8)] u16,
);

#[derive(Packet)]
struct Defaults(
    #[packet(default = 1)] u8,
    #[packet(when = _0 > 1, ignorable)] Option<u8>,
    #[packet(slot(has = u8), when = has.bit(0), default = 1, ignorable)] u8,
    #[packet(item(when = _0 > 1, default = 1))] Vec<u8>,
    #[packet(when = _0 > 1, default = _5)] u8,
    u8,
);

#[derive(Packet)]
struct Qualifiers(
    #[packet(until(0, or_eof))] String,
    #[packet(align(4, zeros))] u8,
    #[packet(until(|item| *item == 0, or_end))] Vec<u8>,
    #[packet(until = |item| *item == 0, count = u8)] Vec<u8>,
);

#[derive(Packet)]
struct Rests(
    u8,
    #[packet(len = rest + 2)] String,
    #[packet(len = rest - _0)] String,
    #[packet(len = rest / 2)] String,
    #[packet(count = rest - 2)] String,
);

#[derive(Packet)]
enum Ids {
    #[packet(id = 0..=9)]
    NoField,
    #[packet(id = n @ 10..=19)]
    UnusedSlot(String),
    #[packet(id = 20..=29)]
    Stored(#[packet(repr = u16)] u8),
}

fn main() {}
