//! Constants that do not fit, and types that cannot hold one another.

use miaonet_schema::prelude::*;

const ONE: u8 = 1;

#[derive(Packet)]
#[packet(registry, to_server = ToServer, to_client = ToClient)]
enum Duplicate {
    #[packet(id = 1)]
    First,
    #[packet(id = ONE)]
    Second,
}

#[derive(Packet)]
enum TooBig {
    #[packet(id = 255)]
    Last,
    Beyond,
}

#[derive(Packet)]
#[packet(registry, tag = i8)]
enum Negative {
    #[packet(id = -1)]
    Minus,
}

#[derive(Packet)]
enum Nine {
    #[packet(id = 9)]
    Only,
}

#[derive(Packet)]
struct NarrowTag(#[packet(tag = u3)] Nine, #[packet(repr = u5)] u8);

#[derive(Packet)]
#[packet(magic = u8(256))]
struct Magic(u8);

#[derive(Packet)]
struct Bit(#[packet(slot(has = u8), when = has.bit(8))] Option<u8>);

#[derive(Packet)]
struct Zero(#[packet(len = u8 * 0)] String);

#[derive(Packet)]
#[packet(frame(len = u8 / 0))]
struct Divided(u8);

#[derive(Packet)]
#[packet(frame(len = 3))]
struct Short(u32);

#[derive(Packet)]
struct Crossed(#[packet(min = 2, max = ONE)] u8);

#[derive(Packet)]
struct Unstated(u16);

#[derive(Packet)]
#[packet(text(len = u8))]
struct Unordered(u16);

#[derive(Packet)]
#[packet(endian = big, args(size: u8))]
struct Sized(#[packet(len = size)] String);

#[derive(Packet)]
#[packet(endian = big)]
struct HoldsUnstated(Unstated);

#[derive(Packet)]
#[packet(endian = big)]
struct HoldsUnordered(Unordered);

#[derive(Packet)]
#[packet(endian = big)]
struct HandsNoArgs(Sized);

fn main() {}
