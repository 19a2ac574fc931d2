//! Types that lack a trait.

use miaonet_schema::prelude::*;

struct Plain;

#[derive(Packet)]
struct NoFormat(Plain);

#[derive(Packet)]
#[packet(registry, to_server = Up)]
enum NoFormatInside {
    Only(bool, #[packet(when = _0)] Option<Vec<Plain>>),
}

#[derive(Packet)]
#[packet(format = Plain)]
struct NotAFormat(u8, #[packet(repr = u16)] u8);

#[derive(Packet)]
struct NotACodec(#[packet(with = Plain)] u8);

#[derive(Packet)]
struct NotAnInteger(#[packet(len = with(Plain))] String);

#[derive(Packet)]
struct NotANumber(f32, #[packet(len = _0)] String);

#[derive(Packet)]
struct NoArithmetic(bool, #[packet(when = _0 + _0)] Option<u8>);

#[derive(Format)]
#[format(context = u64)]
struct Stateful;

#[derive(Packet)]
#[packet(format = Stateful)]
struct NeedsContext(u8);

#[derive(Packet)]
struct HasNoContext(NeedsContext);

#[derive(Packet)]
struct NoDecoder(#[packet(with = WriteOnly)] u8, u8);

struct WriteOnly;

impl miaonet_schema::EncodeAs for WriteOnly {
    type Value = u8;

    fn encode(_: &u8, _: &mut miaonet_schema::Output, _: &mut ()) -> Result<(), miaonet_schema::Error> {
        Ok(())
    }
}

include!("crowd.in");

fn main() {}
