//! What each language's runtime provides.
//!
//! A reader and a writer both have a buffer, a *position* in it, and a number of bits (0 to 7) that
//! are done of the byte there. A reader also has an *end*: that of the innermost region. It is
//! *bounded* when no further input could move that end. Running out of bytes is then malformed input, and
//! before that it is incomplete input, whose error says how many more are needed.
//!
//! Parameters and results are `I32`s unless they say otherwise. `name` is the text for an error's path.
//! `big` is a `Bool` for the order of bits: from the top of each byte, or else from the bottom.
//!
//! A writer's region may have a *seal*: the position at which it must end, because something in it
//! will be read up to the end.

use super::Num;
use miaonet_schema::layout::{Address, Endian};

/// A method of the reader or the writer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    // Both have these.
    /// `() -> position`
    Position,
    /// `() -> bits`
    Bit,
    /// `(name)`: opens a container. It fails if no depth is left, which starts at 128, or if 1,024 are open.
    Descend,
    /// `()`
    Ascend,
    /// `(max) -> token`: the depth left becomes `max`, if that is less or no limit is in force yet.
    LimitDepth,
    /// `(token)`
    RestoreDepth,
    /// `(bytes, unit, from) -> distance`: from `from` to the first `bytes` at a multiple of `unit`, or -1.
    /// It looks up to the reader's end, or the writer's position.
    Find,
    /// `(bytes, at) -> count`: how many of `bytes` are there at `at`, up to the same end.
    Matching,
    /// `(unit: bytes, from, to) -> to`: less any copies of `unit` that end that range.
    Trim,
    /// `(from, to, hole, hole_len) -> sum`: that of RFC 1071. The hole, if it has a length, lies in the
    /// range and counts as zeros.
    InternetSum,
    /// `(from, to, hole, hole_len) -> I53`
    AddSum,
    /// `(from, to, hole, hole_len) -> sum`
    XorSum,
    /// `(crc, from, to, hole, hole_len) -> bits`: an `I32` for a CRC of up to 32 bits, else an `I64`.
    Crc(Num),
    /// `(from, to, hole, hole_len) -> bytes`: a copy, with zeros in the hole.
    Covered,

    // Both have these, each in its own sense.
    /// Reading, `(len, name) -> at`: passes `len` bytes, or runs out.
    /// Writing, `(len) -> at`: adds `len` bytes, each of which is then stored.
    Take,
    /// Reading, `(at) -> value`, as the [`Num::of`] its type, or a float with its bits unchanged.
    /// Writing, `(at, value)`: stores the low bits of an `I32` or, for 64 bits, of an `I64`; or a float.
    Number(Primitive),
    /// Reading, `(at, count) -> list`. Writing, `(list, name)`: adds them, and fails for one that
    /// [is invalid](Pure::IsInvalid). The items are `Int`s or floats of this very type, and never `u8`.
    Numbers(Primitive),
    /// Reading, `(at, len) -> bytes`: a copy. Writing, `(bytes)`: adds them.
    Bytes,
    /// Reading, `(at, len, name) -> text`. Writing, `(text, name)`: adds it. Both are strict: a lone
    /// surrogate, an overlong form or a character out of range fails, and U+FEFF is like any other.
    Text(Charset),
    /// Reading, `(width, big, name) -> bits`. Writing, `(bits, width, big)`. `width` is from 0 to 24, and
    /// `bits` has no others set.
    Bits,
    /// Reading, `(len, big, name) -> bytes`. Writing, `(bytes, big)`. They may start within a byte.
    Unaligned,
    /// LEB128 of an `I32` or `I64` taken as unsigned, or of a `Big` that is not negative. It may start
    /// within a byte. Reading, `(width, big, name) -> bits`: it fails if they outgrow `width`, or if more
    /// groups follow than `width` needs. Writing, `(bits, big)`.
    Varint(Num),
    /// Goes on in other bytes, where positions and the state of codecs start anew.
    /// Reading, `(bytes, is_inflated, at) -> Outer`: they are bounded, and an error in them has the
    /// offset of the outermost `at`. Writing, `() -> Outer`: they are a region, and start empty.
    Enter,
    /// Reading, `(Outer)`. Writing, `(Outer, name) -> bytes`: closes the region, and gives its bytes.
    Leave,
    /// Reading, `(bytes, …, name) -> bytes`: it fails unless all of `bytes` are well formed. `Xor` also
    /// takes its key, `TrimZeros` how many zeros to add, and the three that inflate the most that they
    /// may give. Writing is the same, except that those three take no limit, and that `TrimZeros` takes
    /// the most zeros to drop. It keeps one byte, and fails on none in either direction.
    Transform(Transform),

    // Only a reader has these.
    /// `() -> count`: the bytes from the position to the end.
    Left,
    /// `(len, name)`: runs out unless `len` bytes are left.
    Need,
    /// `(len, parts) -> at`: [`Op::Take`] for several fields. `parts` is text such as `x 4,y 4`: names and
    /// lengths. If it runs out, the error has the name and offset of the first that is cut.
    TakeRun,
    /// `(count, size, name) -> at`: [`Op::Take`] for `count` items of `size`, whose product may overflow. If it
    /// runs out, the error has the offset of the first that is cut, and its index in brackets after `name`.
    TakeItems,
    /// `(position, bits)`: goes back.
    Seek,
    /// `(len, bounds: Bool, name) -> token`: makes the next `len` bytes the region, or runs out. If
    /// `bounds`, the reader is bounded there.
    Confine,
    /// `(token, name)`: fails if bytes of the region are left over, and goes back to the one around it.
    Release,
    /// `(max: I53) -> count`: how much memory may still be spent, out of `max` and 64 bytes for each of
    /// the input.
    Allowance,
    /// `(size, max: I53, name)`: spends that much, or fails.
    Spend,
    /// `() -> Bool`: whether the bytes at hand, or any that they were made from, were inflated.
    IsInflated,

    // Only a writer has these.
    /// `(bytes, times)`: adds them that often.
    Repeat,
    /// `(at, skip, bits, width, big)`: sets bits that were written as zeros, `skip` bits after `at`.
    FillBits,
    /// `(at, bits, name) -> growth`: [`Op::Fill`] with the varint of an `I32`.
    FillVarint,
    /// `(at, bytes, name) -> growth`: puts `bytes` in place of the one at `at`, and moves what follows,
    /// with any seal and terminator there. It fails if that moves a position which a hook asked for.
    Fill,
    /// `(at, skip, bytes, big, name) -> growth`: [`Op::Fill`], in place of eight zeros `skip` bits after `at`.
    FillUnaligned,
    /// `()`: starts a region, with no seal and no terminator to drop.
    OpenRegion,
    /// `(name)`: drops a terminator, fails if there is a seal that is not at the position, and goes back
    /// to the region around it.
    CloseRegion,
    /// `(spare, name)`: the region must end just `spare` bytes on. It fails if it has another seal.
    Seal,
    /// `(len)`: the last `len` bytes are a terminator, to be dropped if nothing follows. If they follow
    /// another such, the two count as one.
    UnlessLast,
    /// `() -> len`: that of such a terminator, if it ends at the position, or else 0.
    Droppable,
    /// `(name)`: if such a terminator ends at the position, then it fails if there is a seal elsewhere,
    /// removes the terminator, and seals the region there.
    DropTerminator,
}

/// A number of 8, 16, 32 or 64 bits that lies in whole bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Primitive {
    pub bits: u32,
    pub is_signed: bool,
    pub is_float: bool,
    pub endian: Endian,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    Utf8,
    Utf16(Endian),
    Ascii,
    Latin1,
    /// Java's: each UTF-16 unit in its shortest form, but zero as `c0 80`. Surrogates come in pairs.
    Mutf8,
}

/// As in `miaonet_schema::transform`. Gzip takes several members, one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    Cobs,
    Slip,
    Xor,
    TrimZeros,
    Deflate,
    Zlib,
    Gzip,
}

/// An operation on values, which each printer spells in its own way. None has an effect but `Insert`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pure {
    /// `() -> option`
    None,
    /// `(value) -> option`
    Some,
    /// `(option) -> Bool`
    IsSome,
    /// `(option) -> value`, of one that is there.
    Unwrap,
    /// `(list, set or map) -> I32`
    Len,
    /// `(list, index) -> item`, for an index in range.
    Item,
    /// `(map, key) -> option`
    Lookup,
    /// `(set, item) -> Bool` or `(map, key, value) -> Bool`: adds it, and says whether it is new.
    Insert,
    /// `(set or map) -> Bool`: whether two keys are the [`Same`](Self::Same). It is false wherever the
    /// language's container sees to that.
    HasRepeats,
    /// `(capacity) -> builder`. One that is not sized takes nothing, and grows.
    Builder,
    /// `(builder) -> list`
    Build,
    /// `(a, b) -> Bool`: whether two values of one type are equal in all their parts, floats by their bits.
    Same,
    /// `(Int, Char, flags, enum or address) -> Bool`: whether the language let it be something that its Rust
    /// type cannot, such as 300 for a `u8`. It is false wherever the language sees to that. For a `Char`
    /// it need only refuse what [`Convert`](super::ExprKind::Convert) could not make an `I32`.
    IsInvalid,
    /// `(id) -> option` of a [`Kind::Enum`](super::Kind::Enum), from its `id` type.
    FromId,
    /// `(enum) -> id`
    IdOf,
    /// `(text) -> I32`: its length in UTF-8.
    Utf8Len,
    /// `(text) -> I32`
    Utf16Len,
    /// `(text) -> Bool`: whether it holds U+0000.
    HasZero,
    /// `(float) -> I32` or `I64`
    FloatBits,
    /// `(I32 or I64) -> float`
    FloatOf,
    /// `(Float(64)) -> Float(64)`: the nearest whole number, with ties to even.
    Round,
    /// `(bytes) -> address`, or `(bytes, port)` for a socket.
    AddressOf(Address),
    /// `(address) -> bytes`, without any port.
    Octets(Address),
    /// `(socket) -> I32`
    Port,
}

impl Op {
    /// The method's name, in `camelCase`.
    pub fn name(self) -> String {
        let width = |num| match num {
            Num::I32 => "32",
            Num::I64 => "64",
            _ => "Big",
        };
        match self {
            Self::Number(primitive) => primitive.name(),
            Self::Numbers(primitive) => format!("{}List", primitive.name()),
            Self::Text(Charset::Utf16(endian)) => format!("utf16{}", suffix(endian)),
            Self::Text(charset) => format!("{charset:?}").to_lowercase(),
            Self::Crc(num) => format!("crc{}", width(num)),
            Self::Varint(num) => format!("varint{}", width(num)),
            Self::Transform(transform) => {
                heck::AsLowerCamelCase(format!("{transform:?}")).to_string()
            }
            _ => heck::AsLowerCamelCase(format!("{self:?}")).to_string(),
        }
    }
}

impl Primitive {
    /// Such as `u8`, `i16le` or `f32be`. The plan stores any single integer as a signed one.
    pub fn name(self) -> String {
        let letter = match (self.is_float, self.is_signed) {
            (true, _) => 'f',
            (_, true) => 'i',
            _ => 'u',
        };
        format!("{letter}{}{}", self.bits, if self.bits == 8 { "" } else { suffix(self.endian) })
    }
}

fn suffix(endian: Endian) -> &'static str {
    match endian {
        Endian::Little => "le",
        Endian::Big => "be",
    }
}
