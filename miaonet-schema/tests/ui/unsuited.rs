//! Ranges, transforms, bit streams and the smaller attributes, on types that they do not suit.
//! A type reports only the first, so each has a type of its own.

use miaonet_schema::checksum::{INTERNET, SUM};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{TrimZeros, Xor};

#[derive(Packet)]
struct Bytes(u8, u8);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct Big(bool);

#[derive(Packet)]
#[packet(bits, endian = big, frame(len = u8))]
struct Framed(bool);

#[derive(Packet)]
struct Tail(#[packet(len = rest)] Vec<u8>);

#[derive(Packet)]
struct LengthTimesZero(#[packet(length(repr = u8 * 0, over = ..))] u8);

#[derive(Packet)]
struct LengthBounds(#[packet(length(repr = u8, over = .., min = 3, max = 2))] u8);

#[derive(Packet)]
struct RestInsideRange(#[packet(length(repr = u8, over = _0..), len = rest)] String, u8);

#[derive(Packet)]
struct NoneTooBig(#[packet(checksum(repr = u8, with = SUM, over = .., none = 256))] u8);

#[derive(Packet)]
#[packet(checksum(repr = u8, with = INTERNET))]
struct SumTooWide(u8);

#[derive(Packet)]
struct TrimmedRest(#[packet(len = u8, via = TrimZeros)] Tail);

#[derive(Packet)]
struct TrimmedText(#[packet(len = u8, via = TrimZeros)] String);

#[derive(Packet)]
struct EmptyKey(#[packet(len = u8, via = Xor([]))] u8);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsHoldBytes(Bytes);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsHoldFrame(Framed);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsBorrow<'a>(#[packet(count = u4)] &'a [u8]);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsBorrowText<'a>(#[packet(count = u4)] &'a str);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsUntil(bool, #[packet(until = 0)] String);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsRest(bool, #[packet(len = rest)] Vec<bool>);

#[derive(Packet)]
#[packet(bits, endian = big)]
struct BitsOwnSlot(#[packet(slot(n = with(Own)), count = n)] Vec<bool>);

#[derive(Packet)]
#[packet(bits, endian = little)]
struct TwoOrders(Big);

#[derive(Packet)]
struct DividedByZero(#[packet(repr = u8 / 0)] f32);

#[derive(Packet)]
struct TooManySteps(#[packet(repr = u64 / 2)] f64);

#[derive(Packet)]
struct WrappingInteger(#[packet(repr = u8 * 2, wrapping)] u16);

#[derive(Packet)]
struct WrappingVarint(#[packet(repr = varint / 2, wrapping)] f32);

#[derive(Packet)]
struct ScaledText(#[packet(repr = u8 * 2)] String);

#[derive(Packet)]
struct TruthyNumber(#[packet(truthy = 0xff)] u8);

#[derive(Packet)]
struct TruthyZero(#[packet(truthy = 0)] bool);

#[derive(Packet)]
struct TruthyTooBig(#[packet(truthy = 256)] bool);

#[derive(Packet)]
struct TooMuchAfterRest(#[packet(len = rest - 2)] String, u32);

#[derive(Packet)]
struct UnfixedAfterRest(#[packet(len = rest - 2)] String, Option<u8>);

#[derive(Packet)]
struct OrEndOnNumber(#[packet(until(0, or_end))] u8);

#[derive(Packet)]
struct OrEndItems(#[packet(item(until(0, or_end)))] Vec<String>);

#[derive(Packet)]
struct AlignAnyZero(#[packet(align(0, any))] u8);

#[derive(Packet)]
enum Overlap {
    #[packet(id = 0..=9)]
    Low(u8),
    #[packet(id = 9..=19)]
    High(u8),
}

#[derive(Packet)]
enum EmptyRange {
    #[packet(id = 9..=0)]
    Only(u8),
}

#[derive(Packet)]
enum RangePastTag {
    #[packet(id = 0..=256)]
    Only(u16),
}

#[derive(Packet)]
#[packet(tag = u16)]
enum RangePastField {
    #[packet(id = 0..=256)]
    Only(u8),
}

#[derive(Packet)]
#[packet(tag = u16)]
enum BytesPastTag {
    #[packet(id = b"IHDR")]
    Only,
}

#[derive(Packet)]
#[packet(tag = u16)]
enum Spelled {
    #[packet(id = b"ok")]
    Only,
}

#[derive(Packet)]
struct Respelled(#[packet(tag = varint)] Spelled);

#[derive(Packet)]
struct RangeAfterOrEnd(
    #[packet(length(repr = u8, over = _1..), until(0xff, or_end))] Vec<u8>,
    #[packet(len = rest)] Vec<u8>,
);

struct Own;

impl miaonet_schema::CustomInt for Own {
    const NAME: &str = "own";

    fn encode(_: i128, _: &mut [u8; 32]) -> Option<usize> {
        None
    }

    fn decode(_: &mut miaonet_schema::Input<'_>) -> Result<i128, miaonet_schema::Error> {
        Ok(0)
    }
}

#[derive(Packet)]
struct AfterSummedOrEnd(
    #[packet(checksum(repr = u8, with = miaonet_schema::checksum::SUM, over = _0..=_0))]
    #[packet(until(0xff, or_end))]
    Vec<u8>,
    #[packet(len = rest)] Vec<u8>,
);

#[derive(Packet)]
struct SummedOrEnd(
    #[packet(checksum(repr = u8, with = miaonet_schema::checksum::SUM, over = ..))]
    #[packet(until(0, or_end))]
    String,
);

#[derive(Packet)]
struct AfterSummedType(SummedOrEnd, #[packet(when = remaining)] Option<u8>);

fn main() {}
