//! Lengths and checksums. Most sums have a `none`, so that changed bytes can get past them.

use super::*;
use miaonet_schema::checksum::Covered;

specimens! { LENGTHS in Be, ():
    struct Ahead(#[packet(length(repr = u8, over = _1..=_2))] String, bool, #[packet(len = rest)] Vec<u16>, u8);
    struct Whole(u8, #[packet(length(repr = u16, over = ..))] Vec<String>, #[packet(when = remaining)] Option<u8>);
    #[packet(magic = u4(4))]
    struct Header(#[packet(length(repr = u4 * 2, over = ..=_2))] u8, #[packet(length(repr = u16, over = ..))] (), #[packet(len = rest)] Vec<u8>, #[packet(len = rest)] String);
    struct Growing(#[packet(length(repr = varint, over = _0..))] (), #[packet(slot(n = varint), length(repr = varint + 1, over = _2..=_2), len = n)] String, #[packet(len = varint, item(len = varint))] Vec<String>);
    struct FromSlot(#[packet(length(repr = i16 - 2, over = n.., max = 40, endian = little))] (), #[packet(slot(n = u8), magic = b"\x01", count = n, align = 4)] Vec<u16>);
    struct InTurn(#[packet(length(repr = varint, over = _1..=_1))] (), #[packet(length(repr = varint, over = _2..=_2), len = rest)] String, #[packet(len = rest)] Vec<u8>);
    enum Variants {
        Empty,
        Own(#[packet(length(repr = varint, over = _0..), len = rest)] String),
        WithTag(#[packet(length(repr = u8, over = ..))] Option<Ahead>),
        #[packet(other)] Other(u8, #[packet(length(repr = u8, over = _1..=_1))] Vec<Whole>),
    }
    #[packet(frame(len = varint))]
    struct InFrame(#[packet(length(repr = u8, over = _0..=_0))] Vec<Variants>, #[packet(len = rest)] Vec<u8>);
    struct Tree(#[packet(length(repr = varint, over = _0..))] bool, #[packet(len = rest)] Vec<Tree>);
}

specimens! { CHECKSUMS in Le, ():
    struct Before(#[packet(checksum(repr = u8, with = SUM, over = _0..=_1, none = 0))] bool, String, u8);
    struct Inside(u8, #[packet(checksum(repr = u16, with = INTERNET, over = .., none = 0, endian = big))] bool, #[packet(len = rest)] Vec<u8>);
    struct After(#[packet(len = varint)] Vec<String>, #[packet(checksum(repr = i8, with = XOR, over = ..=_0, none = 1))] Option<u8>);
    struct Salted(u8, #[packet(checksum(repr = u8, with = |bytes| XOR(bytes) ^ _0, over = _1..))] Option<u8>);
    struct Pseudo([u8; 3], #[packet(slot(n = u8), checksum(repr = u16, with = |range: Covered| INTERNET.after(&_0, range), over = n..), len = n)] String);
    struct Layered(#[packet(checksum(repr = u16, with = SUM, over = .., none = 0))] (), #[packet(length(repr = varint, over = _1..), checksum(repr = u8, with = XOR, over = _1..=_1, none = 0), len = varint)] Vec<u8>, Vec<Before>);
    #[packet(magic = b"\xfe", checksum(repr = u16, with = SUM, over = n.., none = 0))]
    struct Flagged(#[packet(slot(n = u8, has = u8))] u8, #[packet(len = n)] String, #[packet(when = has.bit(0))] Option<u16>);
    #[packet(frame(tag = u8, len = varint), checksum(repr = u8, with = SUM, none = 0))]
    enum Sealed {
        Empty,
        Summed(#[packet(checksum(repr = u8, with = XOR, over = _0.., none = 0), len = rest)] String),
        Nested(Option<Box<Sealed>>),
    }
    enum OverTag { Empty, Summed(#[packet(checksum(repr = u8, with = SUM, over = ..=_0, none = 0))] u8, bool) }
    #[packet(bits, tag = u5, checksum(repr = u8, with = SUM, none = 0))]
    enum Padded { Off, On, Dimmed(#[packet(repr = u6)] u8) }
    #[packet(checksum(repr = u8, with = SUM, over = _1.., none = 0))]
    struct BehindEnded(#[packet(until(0xff, or_end))] Vec<u8>, #[packet(len = rest)] Vec<u8>);
    struct EndedIfThere(u8, #[packet(when = remaining, until(0, or_end))] Option<String>);
    struct Ended(#[packet(checksum(repr = u8, with = SUM, over = _0.., none = 0), until(0xff, or_end))] Vec<u8>, #[packet(len = rest)] Vec<u8>);
    enum EndedVariant { Empty, Summed(#[packet(checksum(repr = u8, with = SUM, over = _0..=_0, none = 0), until(0xff, or_end))] Vec<u8>) }
    #[packet(frame(len = u8, tag = u8))]
    enum FramedApart { Empty, Summed(#[packet(checksum(repr = u8, with = SUM, over = _0..=_0, none = 0))] u8) }
    struct SumBehindEnded(#[packet(until(0xff, or_end))] Vec<u8>, #[packet(when = remaining)] Option<OnlySum>);
    struct BeforeLast(#[packet(len = rest - 2)] Vec<u8>, #[packet(checksum(repr = u8, with = SUM, over = ..=_0, none = 0))] u8);
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be, checksum(repr = u8, with = SUM, none = 1))]
struct OnlySum;

#[cfg(feature = "crc")]
specimens! { CRCS in Be, ():
    struct Batch(#[packet(length(repr = u32, over = _0..))] u8, #[packet(checksum(repr = u32, with = miaonet_schema::checksum::CRC_32_ISCSI, over = _1..))] Vec<String>);
}
