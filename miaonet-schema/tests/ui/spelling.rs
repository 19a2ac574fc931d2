//! Attributes that are misspelt, misplaced or in the wrong form.

use miaonet_schema::prelude::*;

#[derive(Format)]
#[format(endain = big, text(len = u8, encodign = utf8))]
struct Misspelt;

#[derive(Packet)]
#[packet(len = u8, frame(lenn = u16), checksum(repr = u32))]
struct Keys {
    #[packet(cuont = u8)]
    a: Vec<u8>,
    #[packet(bits = 4, frobnicate)]
    b: u8,
    #[packet(max = 1, max = 2, "min")]
    c: u8,
    #[packet(item(id = 1))]
    d: Vec<u8>,
}

#[derive(Packet)]
#[packet(args(width), endian = bog)]
struct Values {
    #[packet(encoding = utf_16le, until = "\n")]
    a: String,
    #[packet(repr = f32)]
    b: u8,
    #[packet(repr = u129, magic = 7)]
    c: u8,
    #[packet(when = "b > 0")]
    d: Option<u8>,
}

#[derive(Packet)]
#[packet]
struct Forms {
    #[packet(len(u8), item = u8)]
    a: Vec<u8>,
    #[packet(skip = true)]
    b: u8,
    #[packet(slot(n: u8))]
    c: u8,
}

fn main() {}
