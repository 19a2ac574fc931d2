//! Sums, transforms, defaults and closures of the wrong type.

use miaonet_schema::prelude::*;
use miaonet_schema::transform::Xor;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

struct Plain;

impl EncodeAs for Plain {
    type Value = u8;

    fn encode(byte: &u8, out: &mut Output, _: &mut ()) -> Result<(), Error> {
        out.bytes(&[*byte])
    }
}

impl DecodeAs<'_> for Plain {
    fn decode(input: &mut Input, _: &mut ()) -> Result<u8, Error> {
        input.array().map(|[byte]| byte)
    }
}

include!("crowd.in");

#[derive(Packet)]
#[packet(checksum(repr = u8, with = Plain))]
struct NotASum(u8);

#[derive(Packet)]
#[packet(checksum(repr = u8, with = |bytes| bytes.to_vec()))]
struct SumsToBytes(u8);

#[derive(Packet)]
struct NotATransform(#[packet(len = u8, via = Plain)] u8);

#[derive(Packet)]
struct NotAKey(u32, #[packet(len = u8, via = Xor(_0))] u8);

#[derive(Packet)]
struct BorrowsTransformed<'a>(#[packet(until = 0, via = Cobs)] &'a str);

#[derive(Packet)]
struct TakesNoArgs(u8, #[packet(with = Plain, args(_0))] u8);

#[derive(Packet)]
struct WrongDefault(bool, #[packet(when = _0, default = "ten")] u8);

#[derive(Packet)]
struct NotAPicker(#[packet(until = |item| *item)] Vec<u8>);

#[derive(Packet)]
struct PicksInText(#[packet(until = |item| *item == 0)] String);

#[derive(Packet)]
struct PicksInNumber(#[packet(until = |item| *item == 0)] u8);

// The crowd also keeps the transforms of the feature `flate` out of the compiler's list.
macro_rules! transforms {
    ($($name:ident)*) => {$(
        impl miaonet_schema::Transform for $name {
            fn encode(&self, _: &[u8], _: &mut Vec<u8>) -> Result<(), Error> { Ok(()) }
            fn decode(&self, _: &[u8], _: &mut Vec<u8>, _: usize) -> Result<(), Error> { Ok(()) }
        }
    )*};
}

transforms!(A0 A1 A2 A3 A4 A5 A6 A7 A8 A9);

#[derive(Packet)]
enum Alternatives {
    #[packet(id = 30 | 31)]
    Either,
    #[packet(id = 40..=41 | 44)]
    RangeOrOne(u8),
    Markers(#[packet(none = 0 | 1)] Option<u8>, #[packet(until = 10 | 13)] String),
}

fn main() {}
