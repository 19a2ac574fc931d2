//! Kinds of type and value that the specimens lack, or that another language has trouble with.

use crate::specimen::{Specimen, specimens};
use crate::{Root, unhex};
use indexmap::{IndexMap, IndexSet};
use miaonet_schema::checksum::*;
use miaonet_schema::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::net::{Ipv4Addr, SocketAddrV4};
use std::num::NonZero;

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8))]
pub struct Be;

#[derive(Packet, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[packet(format = Be)]
enum ByteTag {
    Low,
    High = 200,
}

#[derive(Packet)]
#[packet(format = Be, tag = u32)]
enum WordTag {
    Low,
    #[packet(id = u32::MAX)]
    High,
}

#[derive(Packet)]
#[packet(format = Be)]
struct Unsigned(ByteTag, WordTag, Vec<u8>);

#[derive(Packet)]
#[packet(format = Be)]
struct Long<T>(T, i64, #[packet(repr = varint)] u64);

bitflags::bitflags! {
    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct LongFlags: u64 {
        const LOW = 1;
        const MIDDLE = 1 << 31;
        const HIGH = 1 << 63;
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct SignedFlags: i8 {
        const SIGN = i8::MIN;
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    struct HugeFlags: u128 {
        const HIGH = 1 << 127;
    }
}

#[derive(Packet)]
#[packet(format = Be)]
struct Text(String);

#[derive(Packet)]
#[packet(format = Be)]
struct Single(f32);

#[derive(Packet)]
#[packet(format = Be, frame(len = u16))]
struct TextFrame(#[packet(len = rest)] String);

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Row<T, const N: usize>([T; N]);

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
enum Either<L, R> {
    Left(L),
    Right(R),
}

#[derive(Packet, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[packet(format = Be)]
struct Key(Vec<u8>, Option<ByteTag>);

#[derive(Packet)]
#[packet(format = Be, registry, frame(len = u8, tag = u8), to_server = Up, to_client = Down)]
enum Duplex {
    #[packet(to_server)]
    Ask(u8),
    #[packet(to_client)]
    Answer {
        text: String,
    },
    Ping,
    #[packet(other)]
    Unknown(u8, #[packet(len = rest)] Vec<u8>),
}

specimens! { ALL in Be, ():
    struct Nothing {}
    struct Flags(SignedFlags, HugeFlags, #[packet(repr = varint)] LongFlags);
    struct Generics(Row<u8, 2>, Row<u8, 3>, Row<Option<String>, 1>, Row<u16, 0>, Either<Row<i8, 1>, Vec<bool>>);
    struct Addresses(Row<Ipv4Addr, 1>, Row<SocketAddrV4, 1>);
    struct Units(Option<()>, (u8, ()), (u8,), Option<Option<Option<bool>>>, Either<(), Nothing>);
    struct Twelve((u8, i8, u16, i16, u32, i32, u64, i64, bool, char, String, f64));
    struct NonZeros(NonZero<i8>, NonZero<u64>, #[packet(repr = varint)] NonZero<u32>, Option<NonZero<i128>>);
    struct Odd(#[packet(repr = u40)] u64, #[packet(repr = i48)] i64, #[packet(repr = u56)] u64, #[packet(repr = i72)] i128);
    struct Bulk(Vec<i8>, Vec<u16>, Vec<u32>, Vec<u64>, Vec<f64>, Vec<char>, Vec<u128>, [f32; 3]);
    struct BytesAsKeys(BTreeSet<Vec<u8>>, BTreeMap<[u8; 2], u8>, BTreeSet<Key>);
    struct OtherKeys(IndexSet<(u8, String)>, IndexMap<Ipv4Addr, u8>, IndexSet<u64>, IndexMap<ByteTag, Vec<u8>>, IndexSet<Option<bool>>);
    struct SingleByte(#[packet(encoding = koi8_r)] String, #[packet(encoding = windows_1251)] String);
    #[packet(tag = i64)]
    enum LongTag { #[packet(id = i64::MIN)] Least, #[packet(id = i64::MAX)] Most }
    #[packet(tag = u64)]
    enum LongerTag { #[packet(id = u64::MAX)] Most(u8), #[packet(id = 1..=1 << 60)] Range(u64), #[packet(other)] Other(u64) }
    struct LongPrefixes(#[packet(len = u64)] String, #[packet(count = i64)] Vec<u8>, #[packet(count = u128)] Vec<u16>);
    struct SmallCrcs(
        #[packet(checksum(repr = u8, with = CRC_5_USB, over = _0..=_0))] Vec<u8>,
        #[packet(checksum(repr = u8, with = CRC_7_MMC, over = _1..=_1))] Vec<u8>,
        #[packet(checksum(repr = u16, with = CRC_12_UMTS, over = _2..=_2))] Vec<u8>,
    );
    struct MiddleCrcs(
        #[packet(checksum(repr = u16, with = CRC_16_RIELLO, over = _0..=_0))] Vec<u8>,
        #[packet(checksum(repr = u24, with = CRC_24_OPENPGP, over = _1..=_1))] Vec<u8>,
        #[packet(checksum(repr = u32, with = CRC_32_BZIP2, over = _2..=_2))] Vec<u8>,
    );
    #[packet(bits, tag = varint)]
    enum TwoByteTag { Short, #[packet(other)] Other(u16, bool) }
    #[packet(bits)]
    struct MidByteTag(#[packet(repr = u5)] u8, TwoByteTag, bool);
    #[packet(bits)]
    struct UncountedText(#[packet(count = 1)] String, bool, #[packet(item(count = 2))] [String; 2]);
    #[packet(bits, frame(len = varint), tag = varint)]
    enum FramedLateTag { #[packet(id = n @ 126..=130)] Counted(#[packet(count = n - 126)] Vec<u8>, bool) }
    #[packet(frame(len = varint), checksum(repr = u16, with = SUM), tag = u8)]
    enum Trailed { Empty, Number(u8) }
    #[packet(frame(len = u8), checksum(repr = u8, with = SUM), tag = u8)]
    enum HeldBack { Empty, Open(#[packet(len = rest)] Vec<u8>) }
    #[packet(frame(len = u8), checksum(repr = u8, with = SUM), tag = u8)]
    enum HeldBackCounted { #[packet(id = n @ 0..=3)] Counted(#[packet(count = n)] Vec<u8>), Open(#[packet(len = rest)] Vec<u8>) }
    struct NoZeros(Vec<std::num::NonZero<u8>>, (std::ffi::CString, [std::ffi::CString; 1]));
    struct LongSums(
        #[packet(checksum(repr = u64, with = CRC_64_XZ, over = _0..=_0))] Vec<u8>,
        #[packet(checksum(repr = u64, with = CRC_64_WE, over = _1..=_1))] Vec<u8>,
        #[packet(checksum(repr = u32, with = SUM, over = _2..=_2))] Vec<u8>,
    );
}

pub fn roots() -> Vec<Root> {
    let long = "ffffffffffffffff ffdfffffffffffff 8180808080808010";
    let texts = [
        "04 efbbbf61",
        "03 efbfbd",
        "04 f48fbfbf",
        "02 c080",
        "03 e09fbf",
        "03 eda080",
        "06 eda080edb080",
        "04 f08fbfbf",
        "04 f4908080",
        "01 80",
        "02 e282",
        "05 f888808080",
    ];
    // Generated code has its own path for short text.
    let long_texts = texts.map(|text| {
        let text = [&[b'a'; 200], &unhex(text)[1..]].concat();
        [vec![text.len() as u8], text].concat()
    });
    let duplex = ["01 00 07", "02 01 0161", "00 02", "01 09 ff"];
    let chosen = [
        Root::of::<Unsigned>().inputs([[unhex("c8 ffffffff 80"), vec![0; 128]].concat()]),
        Root::of::<Long<u64>>().hex(&[long]),
        Root::of::<Long<LongFlags>>().hex(&[long]),
        Root::of::<Text>().hex(&texts).inputs(long_texts),
        Root::of::<Single>().hex(&["7fa00001", "ffc00000", "80000000"]),
        Root::of::<HeldBack>().hex(&["03 00 07 0a"]),
        Root::of::<HeldBackCounted>().hex(&["03 00 07 0a"]),
        Root::of::<TextFrame>().hex(&["0003 616263", "0001 7a"]),
        Root::of::<Duplex>().hex(&duplex),
        Root::of::<Up>().hex(&duplex),
        Root::of::<Down>().hex(&duplex),
    ];
    chosen.into_iter().chain(ALL.iter().map(Specimen::root)).collect()
}
