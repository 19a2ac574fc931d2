//! The first member of a family is a declaration, and the others are edits of it.

#![allow(clippy::redundant_allocation, reason = "a second pointer is one of the edits")]

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

use bitflags::bitflags;
use miaonet_schema::checksum::{SUM, XOR};
use miaonet_schema::transform::{TrimZeros, Xor};

use super::families;
use crate::codecs::{Fixed, v1, v2};

families! {
    numbers:
        { struct P { a: u16 } },
        { struct P { a: i16 } },
        { struct P { #[packet(endian = big)] a: u16 } },
        { struct P { #[packet(max = 700)] a: u16 } },
        { struct P { #[packet(repr = u16)] a: u8 } },
        { struct P { a: NonZero<u16> } },
        { struct P { a: Id } struct Id(u16); },
        { struct P { a: [u8; 2] } },
        { struct P { a: At } struct At { x: u8, y: u8 } },
        { struct P { a: At } struct At { y: u8, x: u8 } };
    varints:
        { struct P { #[packet(repr = varint)] a: u8 } },
        { struct P { #[packet(repr = varint)] a: i8 } },
        { struct P { #[packet(repr = varint)] a: u16 } },
        { struct P { #[packet(repr = varint)] a: i16 } },
        { struct P { #[packet(repr = varint, max = 200)] a: u16 } },
        { struct P { #[packet(repr = zigzag)] a: u8 } },
        { struct P { #[packet(repr = zigzag)] a: i8 } },
        { struct P { #[packet(repr = zigzag)] a: i16 } };
    lists:
        { struct P { #[packet(count = u8)] a: Vec<u8> } },
        { struct P { #[packet(len = u8)] a: Vec<Byte> } struct Byte(u8); },
        { struct P { #[packet(count = u8)] a: Vec<Byte> } struct Byte(#[packet(max = 9)] u8); },
        { struct P { #[packet(count = u8)] a: Vec<i8> } },
        { struct P { #[packet(count = u8)] a: BTreeSet<u8> } },
        { struct P { #[packet(count = u8, max = 2)] a: Vec<u8> } },
        { struct P { #[packet(count = u8)] a: Vec<[u8; 2]> } },
        { struct P { #[packet(len = u8)] a: Vec<(u8, u8)> } };
    keys:
        { struct P { a: BTreeSet<(u8, u8, u8)> } },
        { struct P { a: Vec<(u8, u8, u8)> } },
        { struct P { a: BTreeMap<(u8, u8), u8> } },
        { struct P { a: BTreeMap<u8, (u8, u8)> } },
        { struct P { a: BTreeMap<u8, [u8; 2]> } },
        { struct P { a: BTreeMap<[u8; 2], u8> } };
    terminators:
        { struct P { #[packet(until = 0)] a: Vec<u16> } },
        { struct P { #[packet(until = 1)] a: Vec<u16> } },
        { struct P { #[packet(until = 0)] a: Vec<Item> } struct Item { id: u16 } },
        { struct P { #[packet(until = 0)] a: Vec<Item> } struct Item { id: u16, #[packet(skip)] seen: () } },
        { struct P { #[packet(until = 0)] a: Vec<(u16,)> } },
        { struct P { #[packet(until = 0)] a: Vec<[u16; 1]> } };
    added_fields:
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(when = has.bit(1))] b: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(1))] b: Option<u8>, #[packet(when = has.bit(0))] a: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(when = has.bit(0))] b: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(when = !has.bit(1))] b: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(magic = [1], when = has.bit(1))] b: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, #[packet(when = remaining)] b: Option<u8> } },
        { struct P { #[packet(slot(has = u8), when = has.bit(0))] a: Option<u8>, b: Option<u8> } };
    what_follows_an_added_field:
        { struct P { s: S } struct S { a: u8 } },
        { struct P { s: S } struct S { a: u8, #[packet(when = remaining)] b: Option<u8> } },
        { struct P { s: S } #[packet(frame(len = u8))] struct S { a: u8 } },
        { struct P { s: S } #[packet(frame(len = u8))] struct S { a: u8, #[packet(when = remaining)] b: Option<u8> } },
        { enum P { A { a: u8 } } },
        { enum P { A { a: u8, #[packet(when = remaining)] b: Option<u8> } } };
    variants:
        { enum P { A(u8), B(u8) } },
        { enum P { B(u8), A(u8) } },
        { enum P { A(u8), B(u8), C } },
        { enum P { A(u8), C, B(u8) } },
        { enum P { #[packet(id = 1)] B(u8), #[packet(id = 0)] A(u8) } },
        { enum P { A(u8), Renamed(u8) } },
        { #[packet(tag = varint)] enum P { A(u8), B(u8) } };
    newtypes:
        { enum P { A { a: User, b: Room }, B { c: User } } struct User(u8); struct Room(u8); },
        { enum P { A { a: Room, b: User }, B { c: User } } struct User(u8); struct Room(u8); },
        { enum P { A { a: Who, b: Room }, B { c: Who } } struct Who(u8); struct Room(u8); };
    conditions:
        { struct P { f: F, #[packet(when = !f.contains(F::X))] o: Option<u8> } struct F(u8); }
        with { bitflags! { impl F: u8 { const X = 3; } } },
        { struct P { f: F, #[packet(when = !f.contains(F::Y))] o: Option<u8> } struct F(u8); }
        with { bitflags! { impl F: u8 { const Y = 3; const Z = 4; } } },
        { struct P { f: F, #[packet(when = (!f).contains(F::X))] o: Option<u8> } #[derive(Clone, Copy)] struct F(u8); }
        with { bitflags! { impl F: u8 { const X = 3; } } },
        { struct P { f: F, #[packet(when = f.is_all())] o: Option<u8> } struct F(u8); }
        with { bitflags! { impl F: u8 { const X = 3; } } },
        { struct P { f: F, #[packet(when = f.is_all())] o: Option<u8> } struct F(u8); }
        with { bitflags! { impl F: u8 { const X = 3; const Z = 4; } } };
    widths_in_conditions:
        { struct P { a: u8, #[packet(when = !a > 253)] o: Option<u8> } },
        { struct P { #[packet(repr = u8)] a: u16, #[packet(when = !a > 253)] o: Option<u8> } },
        { struct P { a: u8, #[packet(when = a.leading_zeros() > 6)] o: Option<u8> } },
        { struct P { #[packet(repr = u8)] a: u16, #[packet(when = a.leading_zeros() > 6)] o: Option<u8> } },
        { struct P { a: u8, #[packet(when = a * 2 > 3)] o: Option<u8> } },
        { struct P { #[packet(repr = u8)] a: u16, #[packet(when = a * 2 > 3)] o: Option<u8> } },
        { struct P { a: u8, #[packet(when = a > 1)] o: Option<u8> } },
        { struct P { #[packet(repr = u8)] a: u16, #[packet(when = a > 1)] o: Option<u8> } };
    constants:
        { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Write } },
        { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Write, Seek } },
        { struct P { op: u8, #[packet(when = op == Op::Write as u8)] o: Option<u8> } } with { enum Op { Read, Seek, Write } },
        { struct P { n: u8, #[packet(len = n as usize + size_of::<Header>())] a: Vec<u8> } } with { struct Header(u8); },
        { struct P { n: u8, #[packet(len = n as usize + size_of::<Header>())] a: Vec<u8> } } with { struct Header(u16); };
    orders_and_casts:
        { struct P { v: V, #[packet(when = v >= V::Two)] o: Option<u8> } #[derive(PartialEq, PartialOrd)] enum V { One, Two } },
        { struct P { v: V, #[packet(when = v >= V::Two)] o: Option<u8> } #[derive(PartialEq, PartialOrd)] enum V { One, Two, Three } },
        { struct P { v: V, #[packet(when = v >= V::Two)] o: Option<u8> }
          #[derive(PartialEq, PartialOrd)] enum V { #[packet(id = 1)] Two, #[packet(id = 0)] One } },
        { struct P { v: V, #[packet(when = v as u8 == 1)] o: Option<u8> } #[derive(Clone, Copy)] enum V { One, Two } },
        { struct P { v: V, #[packet(when = v as u8 == 1)] o: Option<u8> } #[derive(Clone, Copy)] enum V { One, Two, Three } },
        { struct P { v: V, #[packet(when = v as u8 == 1)] o: Option<u8> }
          #[derive(Clone, Copy)] enum V { #[packet(id = 2)] Three, #[packet(id = 0)] One, Two } };
    args:
        { struct P { a: u8, b: u8, #[packet(args(a))] s: [S; 1] } #[packet(args(x: u8))] struct S(#[packet(when = x > 1)] Option<u8>); },
        { struct P { a: u8, b: u8, #[packet(args(b))] s: [S; 1] } #[packet(args(x: u8))] struct S(#[packet(when = x > 1)] Option<u8>); },
        { struct P { a: u8, b: u8, #[packet(args(a))] s: [S; 1] } #[packet(args(y: u8))] struct S(#[packet(when = y > 1)] Option<u8>); };
    members_of_args:
        { struct P { h: H, #[packet(args(h))] s: S } #[derive(Clone, Copy)] struct H { a: u8, b: u8 }
          #[packet(args(h: H))] struct S(#[packet(when = h.a > 1)] Option<u8>); },
        { struct P { h: H, #[packet(args(h))] s: S } #[derive(Clone, Copy)] struct H { a: u8, b: u8 }
          #[packet(args(h: H))] struct S(#[packet(when = h.b > 1)] Option<u8>); },
        { struct P { h: H, #[packet(args(h))] s: S } #[derive(Clone, Copy)] struct H { c: u8, b: u8 }
          #[packet(args(h: H))] struct S(#[packet(when = h.c > 1)] Option<u8>); },
        { struct P { h: H, #[packet(args(h))] s: S } #[derive(Clone, Copy)] struct H { a: u8, d: u8 }
          #[packet(args(h: H))] struct S(#[packet(when = h.a > 1)] Option<u8>); };
    codecs:
        { struct P { #[packet(with = Fixed<4096>)] a: f64 } },
        { struct P { #[packet(with = Fixed<4096>)] b: f64 } },
        { struct P { #[packet(with = Fixed<8192>)] a: f64 } },
        { struct P { #[packet(with = v1::Time)] a: u64, b: u8 } },
        { struct P { #[packet(with = v2::Time)] a: u64, b: u8 } };
    checksums:
        { #[packet(checksum(repr = u8, with = sum))] struct P { a: u8 } }
        with { fn sum(bytes: &[u8]) -> u8 { bytes.iter().map(|byte| i32::from(*byte)).sum::<i32>().rem_euclid(3) as u8 } },
        { #[packet(checksum(repr = u8, with = total))] struct P { a: u8 } }
        with { fn total(bytes: &[u8]) -> u8 { bytes.iter().fold(0, |sum, byte| (sum + byte % 3) % 3) } },
        { #[packet(checksum(repr = u8, with = sum))] struct P { a: u8 } }
        with { fn sum(bytes: &[u8]) -> u8 { bytes.iter().map(|byte| i32::from(byte.cast_signed())).sum::<i32>().rem_euclid(3) as u8 } };
    depths:
        { #[packet(max_depth = 2)] struct P { next: Option<Box<P>> } },
        { #[packet(max_depth = 3)] struct P { next: Option<Box<P>> } },
        { #[packet(max_depth = 3)] struct P { next: Option<Box<std::rc::Rc<P>>> } };
    ranges:
        { struct P { #[packet(length(repr = u8, over = a..=a))] a: u8, b: u8 } },
        { struct P { #[packet(length(repr = u8, over = c..=c))] c: u8, b: u8 } },
        { struct P { #[packet(length(repr = u8, over = a..))] a: u8, b: u8 } },
        { struct P { #[packet(length(repr = u8, over = a..))] a: u8, b: u8, #[packet(when = remaining)] c: Option<u8> } },
        { struct P { #[packet(length(repr = u8, over = ..))] a: u8, b: u8 } },
        { struct P { #[packet(checksum(repr = u8, with = SUM, over = a..))] a: u8, b: u8 } },
        { struct P { #[packet(checksum(repr = u8, with = SUM, over = b..))] a: u8, b: u8 } },
        { struct P { #[packet(checksum(repr = u8, with = XOR, over = a..))] a: u8, b: u8 } },
        { #[packet(checksum(repr = u8, with = XOR))] struct P { a: u8 } },
        { #[packet(checksum(repr = u8, with = XOR))] struct P { a: u8, #[packet(when = remaining)] c: Option<u8> } };
    transforms:
        { struct P { #[packet(len = u8, via = Xor([1]))] a: u8 } },
        { struct P { #[packet(len = u8, via = Xor([2]))] a: u8 } },
        { struct P { #[packet(len = u8, via = Xor([1]))] a: S } struct S(u8, #[packet(when = remaining)] Option<u8>); },
        { struct P { #[packet(len = u8, via = TrimZeros)] a: u8 } },
        { struct P { #[packet(len = u8)] a: u8 } };
    bit_streams:
        { #[packet(bits)] struct P { a: bool, #[packet(repr = u3)] b: u8 } },
        { #[packet(bits)] struct P { s: S, #[packet(repr = u3)] b: u8 } #[packet(bits)] struct S { a: bool } },
        { struct P { s: S, t: T } #[packet(bits)] struct S { a: bool } #[packet(bits)] struct T { #[packet(repr = u3)] b: u8 } },
        { #[packet(bits)] struct P { a: bool, #[packet(repr = u3 + 1)] b: u8 } },
        { #[packet(bits)] struct P { a: bool, #[packet(repr = u3 / 2)] b: f32 } },
        { #[packet(bits)] struct P { a: bool, #[packet(repr = u3 * 1)] b: f32 } };
    defaults_and_ids:
        { enum P { #[packet(id = 0..=1)] A(u8, bool, #[packet(when = _1, default = 9)] u8) } },
        { enum P { #[packet(id = 0..=1)] A(u8, bool, #[packet(when = _1, default = 8)] u8) } },
        { enum P { #[packet(id = 0..=2)] A(u8, bool, #[packet(when = _1, default = 9)] u8) } },
        { enum P { #[packet(id = 1..=2)] A(u8, bool, #[packet(when = _1, default = 9)] u8) } },
        { enum P { #[packet(id = 0..=1)] A(u8, #[packet(truthy = 2)] bool, #[packet(when = _1, default = 9)] u8) } };
}
