//! Nesting at and past its limit, counts with nothing behind them, and bombs.

use crate::{Root, unhex};
use miaonet_schema::Transform;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Deflate, Gzip, TrimZeros, Xor, Zlib};
use std::collections::BTreeMap;

/// One variant for each way to go a level down.
#[derive(Packet)]
#[packet(endian = big, list(count = u8))]
enum Nest {
    End,
    Boxed(Box<Nest>),
    Listed(Vec<Nest>),
    Keyed(BTreeMap<u8, Nest>),
    Measured(#[packet(len = u32)] Box<Nest>),
    Masked(#[packet(len = u32, via = Xor([0]))] Box<Nest>),
    Limited(Shallow),
}

#[derive(Packet)]
#[packet(endian = big, max_depth = 3)]
struct Shallow(Option<Box<Nest>>);

#[derive(Packet)]
#[packet(max_depth = 1000)]
struct Deep(Option<Box<Deep>>);

#[derive(Packet)]
#[packet(endian = big, list(count = u32), text(len = u32))]
enum Claim {
    Bytes(Vec<u8>),
    Longs(Vec<u64>),
    Text(String),
    Units(#[packet(count = u32, encoding = utf16le)] String),
    Lists(Vec<Vec<Vec<u16>>>),
    Map(BTreeMap<u8, String>),
    Flags(#[packet(item(repr = u1))] Vec<bool>),
    Arrays(Vec<[u8; 100]>),
    Trimmed(#[packet(len = u8, via = TrimZeros, count = u32)] Vec<u64>),
}

#[derive(Packet)]
#[packet(endian = big, max_memory = 1 << 20)]
enum Packed {
    Deflate(#[packet(len = rest, via = Deflate)] Vec<u8>),
    Zlib(#[packet(len = rest, via = Zlib)] Vec<u8>),
    Gzip(#[packet(len = rest, via = Gzip)] Vec<u8>),
    Again(#[packet(len = rest, via = Deflate)] Box<Packed>),
    Several(#[packet(count = u16, item(len = u16))] Vec<Packed>),
}

/// An `End` inside `levels` of a variant that starts with `head`, and perhaps a length.
fn nest(head: &str, has_len: bool, levels: usize) -> Vec<u8> {
    let head = unhex(head);
    let level = |inside: usize| {
        let len = (inside * (head.len() + 4) + 1) as u32;
        [&head[..], &len.to_be_bytes()[..if has_len { 4 } else { 0 }]].concat()
    };
    (0..levels).rev().flat_map(level).chain([0]).collect()
}

fn packed(tag: u8, transform: impl Transform, plain: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    transform.encode(plain, &mut bytes).expect("any bytes compress");
    [vec![tag], bytes].concat()
}

pub fn roots() -> Vec<Root> {
    let ways = [("01", false), ("0201", false), ("030107", false), ("04", true), ("05", true)];
    let nests =
        ways.map(|(head, has_len)| [128, 129, 20_000].map(|levels| nest(head, has_len, levels)));
    let counts = ["ffffffff", "80000000", "7fffffff", "7ffffff0", "20000001", "10000000"];
    let claims = (0..9).flat_map(|tag| {
        let len = if tag == 8 { "04" } else { "" };
        counts.map(|count| {
            unhex(&format!("{tag:02x} {len} {count} {}", if tag == 8 { "" } else { "00000001 01" }))
        })
    });

    let zeros = vec![0; 16 << 20];
    let most = packed(0, Deflate, &zeros[..900 << 10]);
    let item = [&(most.len() as u16).to_be_bytes()[..], &most].concat();
    vec![
        Root::of::<Nest>().inputs(nests.into_iter().flatten()).hex(&[
            "06 01 01 01 00",
            "06 01 01 01 01 00",
            "06 01 06 01 06 01 06 01 00",
        ]),
        Root::of::<Deep>().inputs([1000, 1001, 100_000].map(|levels| nest("01", false, levels))),
        Root::of::<Claim>().inputs(claims),
        Root::of::<Packed>()
            .inputs([packed(1, Zlib, &zeros[..20_000])])
            .bomb(packed(0, Deflate, &zeros))
            .bomb(packed(1, Zlib, &zeros))
            .bomb(packed(2, Gzip, &zeros))
            .bomb(packed(3, Deflate, &packed(0, Deflate, &zeros)))
            .bomb([vec![4, 0, 100], item.repeat(100)].concat()),
    ]
}
