//! A protocol that uses every word of a version 1 wire record.

#![allow(dead_code, reason = "only its layout is used")]

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::Uuid;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u16), max_depth = 8)]
pub struct Net;

/// Every packet. See [`Header`] and [`the guide`](crate::guide), or [`RFC 1`](https://example.com/1).
///
/// # Framing
/// A Vec<u8> is not a tag, and nor is `Vec<u8>`.
/// ```
/// let example = "left out";
/// ```
#[derive(Packet)]
#[packet(format = Net, registry, magic = b"S;\n", frame(tag = u8, len = u16 - 2, max = 900))]
pub enum Sampler {
    /// Either | or.
    ///
    /// A second paragraph.
    #[packet(to_server, id = 1)]
    Numbers(Numbers),
    #[packet(to_client)]
    Containers(Containers),
    Conditions {
        header: Header,
        /// Only in long messages.
        #[packet(when = header.flags.contains(Flags::LONG) && header.version >= FIRST_LONG)]
        long: Option<u64>,
        #[packet(slot(has = u8), when = has.bit(0), args(header.version))]
        tree: Option<Tree<u8>>,
        #[packet(none = -1)]
        parent: Option<i32>,
        #[packet(when = remaining)]
        last: Option<Option<bool>>,
    },
    Ping,
    #[packet(other)]
    Unknown(u8, #[packet(len = rest)] Vec<u8>),
}

const FIRST_LONG: u8 = 2;

#[derive(Packet)]
#[packet(format = Net)]
pub struct Header {
    #[packet(magic = u2(1), repr = u6)]
    version: u8,
    #[packet(repr = u8)]
    flags: Flags,
}

#[derive(Packet, Clone, Copy)]
#[packet(format = Net)]
pub struct Flags(u16);

bitflags::bitflags! {
    impl Flags: u16 {
        const LONG = 1;
        const URGENT = 0x10;
    }
}

#[derive(Packet)]
#[packet(format = Net, validate = Self::check, checksum(repr = u8, with = xor))]
pub struct Numbers {
    #[packet(endian = little, min = 1, max = 9)]
    small: u16,
    #[packet(repr = varint)]
    signed: i64,
    #[packet(repr = zigzag)]
    delta: i32,
    #[packet(min = 0.0, max = 1.5)]
    ratio: f32,
    count: NonZero<u8>,
    letter: char,
    id: Uuid,
    #[packet(with = Opaque)]
    secret: u8,
}

impl Numbers {
    fn check(&self) -> Result<(), &'static str> {
        if self.delta == i32::MIN { Err("too far") } else { Ok(()) }
    }
}

fn xor(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}

#[derive(Packet)]
#[packet(format = Net)]
pub struct Containers {
    #[packet(slot(words = u8), encoding = utf16le, until = 0, max_utf16 = 20)]
    title: String,
    #[packet(len = 8, pad = 0, encoding = ascii)]
    code: String,
    #[packet(len = words * 4)]
    header: Header,
    #[packet(until = b"\r\n")]
    lines: Vec<[u16; 2]>,
    names: BTreeMap<u8, String>,
    seen: BTreeSet<u32>,
}

#[derive(Packet)]
#[packet(format = Net, args(version: u8))]
pub enum Tree<T> {
    Leaf(T, #[packet(when = matches!(version, 1 | 3..=5))] Option<u8>),
    Branch(#[packet(args(version))] Vec<Tree<T>>),
}

/// Writes 0 for any value.
pub struct Opaque;

impl EncodeAs for Opaque {
    type Value = u8;

    fn encode(_: &u8, out: &mut Output<'_>, (): &mut ()) -> Result<(), Error> {
        out.bytes(&[0])
    }
}

impl DecodeAs<'_> for Opaque {
    fn decode(input: &mut Input<'_>, (): &mut ()) -> Result<u8, Error> {
        input.array().map(|[byte]| byte)
    }
}
