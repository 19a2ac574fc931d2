//! Attributes of a field that do not go together, and names that an expression cannot use.

use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Conflicts {
    #[packet(none = 0, when = remaining)]
    a: Option<u8>,
    #[packet(count = u8, until = 0, item(repr = u8), key(repr = u8))]
    b: Vec<u8>,
    #[packet(tag = u8, repr = u8)]
    c: u8,
    #[packet(with = Codec, max = 3)]
    d: u8,
    #[packet(skip, len = u8)]
    e: String,
    #[packet(pad = 0, min = 3, max = 2)]
    f: String,
    #[packet(len = 4, pad = b"  ")]
    g: String,
    #[packet(args(1), item(args(2), slot(n = u8)))]
    h: Vec<u8>,
}

#[derive(Packet)]
#[packet(args(size: u8, size: u16))]
struct Names {
    a: u8,
    #[packet(skip)]
    skipped: u8,
    #[packet(len = last + skipped, max = a)]
    b: String,
    #[packet(len = self.a, count = *a)]
    c: String,
    #[packet(count = later, len = rest * 4)]
    d: String,
    #[packet(slot(later = u8, a = u8), when = a > 0 && remaining)]
    e: Option<u8>,
    #[packet(when = later > 1)]
    f: Option<u8>,
    last: u8,
}

#[derive(Packet)]
struct Sources {
    a: u8,
    #[packet(len = u8 + a, count = u8 % 2)]
    b: String,
    #[packet(slot(both = u8), when = both.bit(0), count = both)]
    c: Option<String>,
}

fn main() {}
