//! Types that between them use every attribute, built-in type and encoding, alone and in mixes.
//! The fuzz targets and the conformance corpus include this file too, so it may use only `specimen`.

#![allow(
    clippy::box_collection,
    clippy::type_complexity,
    clippy::vec_box,
    reason = "odd on purpose"
)]

use crate::specimen::*;
use miaonet_schema::prelude::*;
use miaonet_schema::{CustomInt, DecodeAs, EncodeAs, Error, Input, Output};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8), max_depth = 12)]
struct Be;

#[derive(Format)]
#[format(endian = little, tag = varint)]
struct Le;

specimens! { NUMBERS in Be, ():
    struct Unsigned(u8, u16, u32, u64, u128);
    struct Signed(i8, i16, i32, i64, #[packet(endian = little)] i128);
    struct Floats(f32, #[packet(endian = little)] f64, #[packet(min = -1, max = 2.5)] f32);
    struct Scalars(bool, char, NonZero<u16>, Ipv4Addr, Ipv6Addr, (), PhantomData<u8>);
    struct Narrowed(#[packet(repr = u24)] u32, #[packet(repr = i24)] i64, #[packet(repr = u8)] char);
    struct Widened(#[packet(repr = i32)] u8, #[packet(repr = u16)] bool, #[packet(repr = u128)] i128);
    struct PointerSized(#[packet(repr = u16)] usize, #[packet(repr = zigzag)] isize);
    struct Varints(#[packet(repr = varint)] (u8, (i16, (i32, (u64, i128)))));
    struct Zigzags(#[packet(repr = zigzag)] (i8, (u32, (i64, (u64, u128)))));
    struct CustomInts(#[packet(repr = with(Escaped))] i32, #[packet(len = with(Escaped))] String);
    struct Bounded(#[packet(min = -2, max = 100)] i16, #[packet(repr = varint, max = 1 << 40)] u64);
    struct Newtype(#[packet(repr = i8)] i32);
    struct Restored(#[packet(repr = i24)] Newtype, #[packet(repr = varint, none = -1)] Option<Newtype>);
}

macro_rules! bit_runs {
    ($module:ident in $format:ty) => {
        pub mod $module {
            use super::*;

            specimens! { ALL in $format, ():
                struct Run(#[packet(repr = u3)] u8, #[packet(repr = i12)] i16, #[packet(repr = u1)] bool);
                struct Wide(#[packet(repr = u1)] bool, f32, u128, #[packet(repr = i71)] i128);
                struct Constants(#[packet(magic = u3(5), repr = u2)] u8, #[packet(magic = i3(-1))] u8);
                struct Prefixes(#[packet(repr = u2)] u8, #[packet(len = u14)] (u8, String));
                struct Slots(
                    #[packet(slot(has = u2, n = u70), when = has.bit(1))] Option<u8>,
                    #[packet(count = n, when = !has)] Option<Vec<u16>>,
                );
                struct Absent(#[packet(repr = u4, none = 3)] Option<u8>, #[packet(tag = u4)] Open);
                struct Items(#[packet(item(repr = u1))] [bool; 8], #[packet(item(repr = i12))] Vec<i16>);
                struct Filled(#[packet(len = u8, item(tag = u4, none = 3))] Vec<Option<Open>>);
                struct Boxed(#[packet(item(repr = u12))] Vec<Box<u16>>);
                #[packet(tag = u3)]
                enum Finished {
                    Short(#[packet(repr = u5)] u8),
                    #[packet(magic = u5(9))] Empty,
                    #[packet(other)] Other(u8, #[packet(count = u5)] Vec<u8>),
                }
            }
        }
    };
}

bit_runs!(big in Be);
bit_runs!(little in Le);

specimens! { OPTIONS in Be, ():
    struct Plain(Option<u8>, Option<Option<[u16; 2]>>, Option<String>, Option<f64>);
    struct Masked(#[packet(slot(has = i8), when = has.bit(7))] Option<u16>, #[packet(when = !has.bit(0))] Option<String>);
    struct Shared(#[packet(slot(has = varint), when = has.bit(9))] Option<u8>, #[packet(item(when = has.bit(9)))] [Option<u8>; 2]);
    struct Conditional { kind: u8, #[packet(when = matches!(kind, 1 | 2) || kind * 2 > 200)] value: Option<u32> }
    struct Indexed(Vec<u8>, #[packet(when = _0[1] > 1)] Option<u8>);
    struct Trailing(u8, #[packet(when = remaining)] Option<u8>, #[packet(when = remaining, len = rest)] Option<String>);
    struct NoneValue(#[packet(none = 0)] Option<u8>, #[packet(none = -1, repr = varint)] Option<Box<i64>>);
    struct NonePrefix(#[packet(none = -1, len = i16 - 2)] Option<(u8, String)>, #[packet(none = 2)] Option<Vec<u16>>);
    struct NoneElsewhere(#[packet(slot(n = i8), none = 1)] Option<Open>, #[packet(none = -1, count = n)] Option<String>);
}

specimens! { SOURCES in Le, ():
    struct Scaled(#[packet(len = u8 * 2 + 1)] String, #[packet(count = 9 - i8 / 2)] Vec<u8>);
    struct Constant(#[packet(len = 2)] String, #[packet(count = 1)] Vec<u16>);
    struct Computed(u8, Vec<bool>, #[packet(count = _1.len() + _0 / 3 - 1)] Vec<u8>);
    struct Agreeing(#[packet(slot(n = varint, size = varint), count = n)] Vec<u8>, #[packet(len = size)] Vec<String>, #[packet(count = n)] String);
    struct Regions(#[packet(len = varint)] (u8, Nested), #[packet(len = 6, pad = 0xff)] Option<String>);
    struct Nested(#[packet(len = varint, count = varint, item(len = varint))] Vec<Vec<u8>>);
    struct Rest(#[packet(len = u16)] Tail, #[packet(magic = b"\x01")] Tail);
    struct Tail(#[packet(magic = varint(300))] u8, #[packet(len = rest)] Vec<u16>);
    struct BoxedRest(u8, #[packet(len = rest)] Box<String>);
    struct Aligned(#[packet(len = varint, align = 4)] Box<String>, #[packet(item(align = 3))] Vec<u16>, #[packet(none = 0, align = 2)] Option<u8>);
    #[packet(text(len = u8, until = 0), list(len = varint, count = u8))]
    struct Wrapped(String, #[packet(none = 2)] Option<Vec<Box<str>>>, #[packet(none = 3)] Option<String>, Box<Vec<u8>>);
}

specimens! { CONTAINERS in Le, ():
    struct Sequences(Box<[i16]>, Rc<[f32]>, Arc<[bool]>, VecDeque<u8>, #[packet(endian = big)] Vec<[u32; 2]>);
    struct Buffers(bytes::Bytes, #[packet(until = b"\0\0")] bytes::BytesMut, #[packet(len = 3, pad = 1)] Vec<i8>);
    struct Strings(Box<str>, Rc<str>, Arc<str>, #[packet(min = 1, max = 5, max_utf16 = 2)] String);
    struct Pointers(Box<u8>, Rc<Option<Nested>>, #[packet(len = u8)] Arc<Vec<u16>>);
    struct Packed(#[packet(repr = varint)] Vec<u32>, #[packet(len = varint, repr = zigzag)] Vec<i32>);
    struct Limited(#[packet(min = 1, max = 2, item(max = 2))] Vec<u8>, #[packet(len = u8, max = 2)] Vec<u16>);
    struct UntilItem(#[packet(until = 0)] Vec<u16>, #[packet(until = 1, repr = varint, max = 70)] VecDeque<u32>);
    struct UntilBytes(#[packet(until = b"\x01\x01\0")] Vec<Option<u8>>, #[packet(until = 0, item(until = 0))] Vec<String>);
    struct UntilPrefix(#[packet(until = b"\x02\x01", item(len = varint))] Vec<Vec<u8>>);
    struct PaddedItems(#[packet(len = 6, pad = 0)] Vec<u16>, #[packet(len = 4, pad = 1)] VecDeque<Option<u8>>);
    struct Marked(#[packet(item(magic = u16(1), endian = big))] Vec<u8>, #[packet(item(item(repr = varint)))] [[u64; 2]; 2]);
    struct Ordered(#[packet(until = 0, value(repr = zigzag))] BTreeMap<u16, i32>, #[packet(len = u8)] BTreeSet<String>);
    struct Hashed(#[packet(key(until = 0))] HashMap<String, u8, Unseeded>, HashSet<u8, Unseeded>);
    struct Tree(u8, #[packet(len = varint)] Vec<Tree>);
    #[packet(max_depth = 2)]
    struct Chain(Option<Box<Chain>>);
    #[packet(max_memory = 1000)]
    struct Sparse(#[packet(count = u16)] Vec<Option<[u8; 200]>>);
}

specimens! { ENUMS in Be, ():
    enum Open { A, #[packet(id = 2)] B, #[packet(other)] Other(u8) }
    #[packet(tag = varint)]
    enum Negative { #[packet(id = -1)] Minus, Zero(u8), #[packet(other)] Other(i32) }
    enum Value {
        #[packet(id = 1)] Number(i16),
        #[packet(magic = b"\x01")] Text(String),
        List(#[packet(slot(kind = u8), item(tag = kind))] Vec<Value>),
        Pair(#[packet(until = 0)] Vec<(Value, bool)>),
    }
    struct Selected(u8, #[packet(tag = _0 + 1)] Value, #[packet(tag = u16 * 2, endian = little)] Open);
    struct Width(u8, #[packet(args(_0))] Vec<Cell>, #[packet(value(args(_0 + 1)))] BTreeMap<u8, Cell>);
    #[packet(validate = Self::check)]
    struct Validated(u8, u8, #[packet(skip)] Unsent);
    struct Coded(#[packet(with = Reversed)] String, #[packet(when = remaining, len = u8, with = Reversed)] Option<String>);
}

specimens! { FRAMES in Be, ():
    #[packet(magic = b"\x01", frame(len = varint, min = 2, max = 200), checksum(repr = u16, with = sum, endian = little))]
    struct Checked(u8, #[packet(len = rest)] Vec<u8>);
    #[packet(checksum(repr = u16, with = sum))]
    struct Trailer(Vec<Checked>, #[packet(when = remaining)] Option<u8>);
    #[packet(checksum(repr = u16, with = sum))]
    struct BoxedTrailer(#[packet(len = rest)] Box<Vec<u8>>);
    struct AfterTrailer(#[packet(when = remaining)] Option<Trailer>, #[packet(len = rest)] Vec<u8>);
    #[packet(frame(len = rest, max = 4))]
    struct Datagram(String);
    #[packet(registry, frame(tag = u8, len = i32 - 4))]
    enum Header { Empty, Text(#[packet(until = 0)] String), #[packet(other)] Other(u8, #[packet(len = rest)] Vec<u8>) }
    #[packet(registry, tag = varint, frame(len = with(Escaped)))]
    enum Measured { #[packet(id = 127)] Bytes(Vec<u8>), Inner(Header) }
    #[packet(frame(tag = u4, len = varint), checksum(repr = u16, with = sum))]
    enum Split {
        #[packet(magic = u4(2))] Ping,
        Publish(#[packet(slot(has = u1), repr = u3)] u8, #[packet(when = has)] Option<u16>, #[packet(len = rest)] String),
    }
}

specimens! { CONTEXTS in Stateful, Session:
    struct Ticks(#[packet(item(with = Delta))] Vec<u8>, #[packet(when = ctx.last > 1)] Option<Open>);
    #[packet(frame(len = varint))]
    struct Framed(#[packet(with = Delta)] u8, #[packet(count = ctx.last % 4)] Vec<Ticks>);
}

macro_rules! encodings {
    ($list:ident, $context:ty: $($encoding:ident)*) => {
        $(mod $encoding {
            use super::*;

            #[derive(Format)]
            #[format(text(encoding = $encoding))]
            struct Text;

            specimens! { ALL in Text, $context:
                struct Prefixed(String, #[packet(count = u8)] String);
                struct Terminated(#[packet(until = 0)] String, #[packet(until = b"\r\n\r\n")] String);
                struct Padded(#[packet(len = 8, pad = b' ')] String, #[packet(len = rest)] String);
            }
        })*
        pub const $list: &[&[Specimen]] = &[$($encoding::ALL),*];
    };
}

encodings!(ENCODINGS, (): utf8 utf16le utf16be ascii latin1 mutf8);
#[cfg(feature = "legacy")]
encodings!(LEGACY, Legacy: gbk gb18030 shift_jis iso_2022_jp windows_1252);

/// A legacy encoding may read characters that it does not write, or writes at greater length.
#[cfg(feature = "legacy")]
#[derive(Default)]
struct Legacy;

#[cfg(feature = "legacy")]
impl Context for Legacy {
    const ALWAYS_ENCODES: bool = false;
}

#[cfg(all(feature = "compact_str", feature = "indexmap", feature = "uuid"))]
specimens! { FOREIGN in Be, ():
    struct Foreign(uuid::Uuid, compact_str::CompactString, indexmap::IndexMap<u8, bool>, indexmap::IndexSet<i16>);
}

pub fn all() -> impl Iterator<Item = &'static Specimen> {
    let groups: &[&[&[Specimen]]] = &[
        &[NUMBERS, big::ALL, little::ALL, OPTIONS, SOURCES, CONTAINERS, ENUMS, FRAMES, CONTEXTS],
        ENCODINGS,
        #[cfg(feature = "legacy")]
        LEGACY,
        #[cfg(all(feature = "compact_str", feature = "indexmap", feature = "uuid"))]
        &[FOREIGN],
    ];
    groups.iter().copied().flatten().copied().flatten()
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be, args(width: u8))]
struct Cell(#[packet(count = width % 2)] Vec<u8>);

#[derive(Debug, Default, PartialEq)]
struct Unsent;

impl Validated {
    fn check(&self) -> Result<(), &'static str> {
        if self.0 <= self.1 { Ok(()) } else { Err("out of order") }
    }
}

fn sum(bytes: &[u8]) -> u16 {
    bytes.iter().fold(0, |sum, byte| sum.rotate_left(1) ^ u16::from(*byte))
}

/// One byte below 255; otherwise 255 and two more.
struct Escaped;

impl CustomInt for Escaped {
    const NAME: &str = "escaped";

    fn encode(value: i128, out: &mut [u8; 32]) -> Option<usize> {
        let [high, low] = u16::try_from(value).ok()?.to_be_bytes();
        let bytes: &[u8] = if value < 255 { &[low] } else { &[255, high, low] };
        out[..bytes.len()].copy_from_slice(bytes);
        Some(bytes.len())
    }

    fn decode(input: &mut Input<'_>) -> Result<i128, Error> {
        let [first] = input.array()?;
        Ok(if first < 255 { first.into() } else { u16::from_be_bytes(input.array()?).into() })
    }
}

/// Text backwards, through a derived type.
struct Reversed;

#[derive(Packet)]
struct Backwards(String);

impl EncodeAs for Reversed {
    type Value = String;

    fn encode(text: &String, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        out.write(&Backwards(text.chars().rev().collect()))
    }
}

impl DecodeAs<'_> for Reversed {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<String, Error> {
        Ok(input.read::<Backwards>()?.0.chars().rev().collect())
    }
}

#[derive(Default)]
struct Session {
    last: u8,
}

impl Context for Session {}

#[derive(Format)]
#[format(context = Session)]
struct Stateful;

/// A byte, as its exclusive or with the one before it.
struct Delta;

impl EncodeAs<Session> for Delta {
    type Value = u8;

    fn encode(byte: &u8, out: &mut Output<'_>, session: &mut Session) -> Result<(), Error> {
        out.bytes(&[byte ^ std::mem::replace(&mut session.last, *byte)])
    }
}

impl DecodeAs<'_, Session> for Delta {
    fn decode(input: &mut Input<'_>, session: &mut Session) -> Result<u8, Error> {
        session.last ^= input.bytes(1)?[0];
        Ok(session.last)
    }
}
