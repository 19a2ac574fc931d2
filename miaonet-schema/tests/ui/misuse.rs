//! Attributes that do not suit the type of their field, which only the compiler knows.
//! A type reports only the first, so each has a type of its own.

use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Inner(u8, u8);

#[derive(Packet)]
#[packet(frame(len = u8))]
enum Framed {
    Only,
}

#[derive(Packet)]
#[packet(tag = varint)]
enum Varint {
    Only,
}

#[derive(Packet)]
struct Number(#[packet(repr = varint)] u32);

#[derive(Packet)]
struct Tail(#[packet(len = rest)] Vec<u8>);

#[derive(Packet)]
struct Wrapped(Tail);

#[derive(Packet)]
struct Presence(#[packet(when = remaining)] u8);

#[derive(Packet)]
struct Endian(#[packet(endian = big)] Inner);

#[derive(Packet)]
struct Repr(#[packet(repr = u8)] Inner);

#[derive(Packet)]
struct Tag(#[packet(tag = u16)] Framed);

#[derive(Packet)]
struct Args(#[packet(args())] Inner);

#[derive(Packet)]
struct Encoding(#[packet(encoding = ascii)] Inner);

#[derive(Packet)]
struct MaxUtf16(#[packet(max_utf16 = 3)] Vec<u8>);

#[derive(Packet)]
struct Bounds(#[packet(max = 3)] [u8; 2]);

#[derive(Packet)]
struct Count(#[packet(count = u8)] Inner);

#[derive(Packet)]
struct Until(#[packet(until = 0)] u8);

#[derive(Packet)]
struct Item(#[packet(item(repr = u8))] String);

#[derive(Packet)]
struct Key(#[packet(key(repr = u8))] Vec<u8>);

#[derive(Packet)]
struct PointerSized(usize);

#[derive(Packet)]
struct EndsMidByte(#[packet(repr = u4)] Vec<u8>, #[packet(repr = u4)] u8);

#[derive(Packet)]
struct StartsMidByte(#[packet(repr = u4)] u8, #[packet(repr = u4)] Vec<u8>);

#[derive(Packet)]
struct PresenceInRun(#[packet(slot(a = u4), len = u4)] Option<String>);

#[derive(Packet)]
struct VarintInRun(#[packet(magic = u4(0))] Number, #[packet(repr = u4)] u8);

#[derive(Packet)]
struct VarintTagInRun(#[packet(magic = u4(0))] Varint, #[packet(repr = u4)] u8);

#[derive(Packet)]
struct OddArray(#[packet(item(repr = u3))] [u8; 3]);

#[derive(Packet)]
struct NarrowUntil(#[packet(until = 0, item(repr = u4))] Vec<u8>);

#[derive(Packet)]
struct NoneTooBig(#[packet(none = 256)] Option<u8>);

#[derive(Packet)]
struct NoneNowhere(#[packet(none = 0)] Option<Inner>);

#[derive(Packet)]
struct UntilTooBig(#[packet(until = 256)] String);

#[derive(Packet)]
struct UntilNothing(#[packet(until = b"")] String);

#[derive(Packet)]
struct PadTooBig(#[packet(len = 2, pad = 256)] String);

#[derive(Packet)]
struct PadNotAByte(#[packet(len = 4, pad = -1)] Inner);

#[derive(Packet)]
struct WrongLen(#[packet(len = 3)] Inner);

#[derive(Packet)]
struct Negative(#[packet(count = -1)] String);

#[derive(Packet)]
struct OddUtf16(#[packet(len = 3, encoding = utf16le)] String);

#[derive(Packet)]
struct Borrowed<'a>(#[packet(encoding = latin1)] &'a str);

#[derive(Packet)]
struct EmptyItems(Vec<()>);

#[derive(Packet)]
struct OpenItems(Vec<Tail>);

#[derive(Packet)]
struct OpenMember((Tail, u8));

#[derive(Packet)]
struct OpenArray([(u8, Tail); 2]);

#[derive(Packet)]
struct OpenPointer(Box<Wrapped>);

#[derive(Packet)]
struct AfterRest(Tail, u8);

#[derive(Packet)]
struct AlignZero(#[packet(align = 0)] u8);

#[derive(Packet)]
struct AlignOpen(#[packet(align = 4)] Tail);

fn main() {}
