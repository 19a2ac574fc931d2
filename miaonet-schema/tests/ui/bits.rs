//! Bit runs that do not add up.

use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Unfinished(#[packet(repr = u3)] u8, #[packet(repr = u4)] u8);

#[derive(Packet)]
struct Inside(
    #[packet(repr = u4)] u8,
    #[packet(repr = varint)] u32,
    #[packet(count = u3)] Vec<u8>,
    #[packet(repr = u4)] u8,
    #[packet(magic = b"!")] u8,
);

#[derive(Packet)]
struct Mixed(#[packet(repr = u4)] u8, #[packet(repr = u4, endian = big)] u8);

#[derive(Packet)]
struct Moving(
    bool,
    #[packet(when = _0, repr = u4)] Option<u8>,
    #[packet(repr = u4)] u8,
    #[packet(len = u8, repr = u4)] u8,
);

#[derive(Packet)]
struct Aligned(#[packet(repr = u4)] u8, #[packet(repr = u4, align = 2)] u8);

#[derive(Packet)]
#[packet(tag = u4)]
enum Narrow {
    First,
    Second,
    Third,
}

#[derive(Packet)]
#[packet(tag = u4)]
enum OneForgotten {
    #[packet(magic = u4(0))]
    Finished,
    Forgotten,
}

#[derive(Packet)]
#[packet(magic = u4(1))]
enum BeforeTheTag {
    Only,
}

#[derive(Packet)]
#[packet(frame(len = u12))]
struct Header(u8);

#[derive(Packet)]
#[packet(frame(tag = u4, len = u8))]
enum InHeader {
    Only(#[packet(count = u4)] Vec<u8>),
}

#[derive(Packet)]
#[packet(bits)]
struct Remaining {
    #[packet(when = remaining, default = 0)]
    defaulted: u8,
    #[packet(when = remaining)]
    optional: Option<bool>,
}

fn main() {}
