//! Wrong guesses at the syntax, which must not be left for the compiler to fail to cast.

use miaonet_schema::prelude::*;

const NAME: &str = "IHDR";
const SIZES: [u8; 2] = [1, 2];

include!("crowd.in");

#[derive(Packet)]
struct UntilTuple(#[packet(until = (0, 0))] String);

#[derive(Packet)]
struct PadArray(#[packet(len = 4, pad = [0])] String);

#[derive(Packet)]
struct NoneIsNone(#[packet(none = None)] Option<u8>);

#[derive(Packet)]
struct NoneIsBytes(#[packet(none = b"\xff")] Option<u8>);

#[derive(Packet)]
struct NoneIsSome(#[packet(none = Some(0))] Option<u8>);

#[derive(Packet)]
struct MaxRange(#[packet(max = 1..=9)] u8);

#[derive(Packet)]
struct MaxArray(#[packet(max = SIZES)] u8);

#[derive(Packet)]
struct MaxDuration(#[packet(max = std::time::Duration::ZERO)] u8);

#[derive(Packet)]
struct LenRange(#[packet(len = 1..=9)] String);

#[derive(Packet)]
struct LenClosure(u8, #[packet(len = |this| this.0)] String);

#[derive(Packet)]
struct LenArray(#[packet(len = SIZES)] String);

#[derive(Packet)]
struct LenBytes(#[packet(len = b"\x04")] String);

#[derive(Packet)]
struct FloatStep(#[packet(repr = u8 * 0.5)] f32);

#[derive(Packet)]
struct AlignPair(#[packet(align = (4, 0))] u8);

#[derive(Packet)]
struct AlignText(#[packet(align = NAME)] u8);

#[derive(Packet)]
struct TruthyBytes(#[packet(truthy = b"Y")] bool);

#[derive(Packet)]
struct MagicText(#[packet(magic = u32(NAME))] u8);

#[derive(Packet)]
struct BitRange(#[packet(slot(has = u8), when = has.bit(0..2))] Option<u8>);

#[derive(Packet)]
struct WhenClosure(u8, #[packet(when = |this| this.0 > 1)] Option<u8>);

#[derive(Packet)]
struct SumNone(#[packet(checksum(repr = u8, with = |_| 0, over = .., none = None))] u8);

#[derive(Packet)]
struct LengthMax(#[packet(length(repr = u8, over = .., max = ..9))] u8);

#[derive(Packet)]
#[packet(frame(len = u8, max = ..9))]
struct FrameMax(u8);

#[derive(Packet)]
#[packet(max_depth = None)]
struct NoDepth(u8);

#[derive(Packet)]
#[packet(max_memory = NAME)]
struct TextMemory(u8);

#[derive(Packet)]
enum IdText {
    #[packet(id = "IHDR")]
    Only,
}

#[derive(Packet)]
enum IdConstantText {
    #[packet(id = NAME)]
    Only,
}

#[derive(Packet)]
enum IdArray {
    #[packet(id = [1, 2])]
    Only,
}

#[derive(Packet)]
enum IdTuple {
    #[packet(id = (1, 2))]
    Only,
}

fn main() {}
