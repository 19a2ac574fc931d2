//! Declarations whose version 1 records and references are kept in `data/version-1`. They must not change.

#![allow(
    dead_code,
    clippy::large_enum_variant,
    clippy::vec_box,
    reason = "only their layouts are used"
)]

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::rc::Rc;

use miaonet_schema::prelude::*;
use miaonet_schema::{CustomInt, Error, Input};

use crate::codecs::{Fixed, v1};

#[derive(Packet)]
pub enum Idioms {
    Expressions(Expressions),
    Sources(Sources),
    Values(Values),
    Twins(Twins),
    Nested(Box<Idioms>),
    #[packet(other)]
    Other(u8, #[packet(when = _0 > 9)] Option<u8>),
}

const LIMIT: u8 = 9;
const KEY: &str = "a;{b} -> $0";
const SIZES: [usize; 3] = [1, 2, 4];
const RATIO: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Op {
    Read,
    Write,
}

fn is_even(number: u8) -> bool {
    number.is_multiple_of(2)
}

#[derive(Packet, Clone, Copy, PartialEq, PartialOrd)]
pub enum Kind {
    One = 1,
    Two,
}

#[derive(Packet)]
pub enum Body {
    Empty,
    Data(u8),
    Named { at: u8 },
}

#[derive(Packet, Clone, Copy)]
pub struct Id(u16);

#[derive(Packet, Clone, Copy)]
pub struct Flags(u8);

bitflags::bitflags! {
    impl Flags: u8 {
        const A = 1;
        const B = 2;
    }
}

#[derive(Packet, Clone, Copy)]
pub struct Header {
    id: Id,
    pair: (u8, u8),
    flags: Flags,
}

impl Header {
    fn is_long(&self) -> bool {
        self.id.0 > 9
    }
}

#[derive(Packet)]
#[packet(args(header: &Header, wide: bool))]
pub struct Inner(#[packet(when = header.id.0 > 1 && !wide)] Option<u8>);

#[derive(Packet)]
pub struct Expressions {
    a: u8,
    b: i16,
    on: bool,
    c: char,
    x: f32,
    s: String,
    kind: Kind,
    body: Body,
    header: Header,
    boxed: Box<Header>,
    list: Vec<u8>,
    maybe: Option<u8>,
    r#type: u8,
    #[packet(when = on)]
    e0: Option<u8>,
    #[packet(when = !on || (a > 0x10 && b < -3))]
    e1: Option<u8>,
    #[packet(when = a & 1 != 0 && (a >> 4) + 1 == LIMIT)]
    e2: Option<u8>,
    #[packet(when = c == 'é' || c == ';' || a == b'\n' || on == true)]
    e3: Option<u8>,
    #[packet(when = x > 0.5 && x < RATIO && x != -1e3)]
    e4: Option<u8>,
    #[packet(when = s == KEY || s == "x$1" || s.starts_with('a') || s.is_empty())]
    e5: Option<u8>,
    #[packet(when = kind == Kind::One || kind >= Kind::Two || kind as u8 == 2)]
    e6: Option<u8>,
    #[packet(when = matches!(body, Body::Empty | Body::Data(_) | Body::Named { .. }))]
    e7: Option<u8>,
    #[packet(when = matches!(body, Body::Data(n) if n > LIMIT))]
    e8: Option<u8>,
    #[packet(when = header.id.0 > 1 && header.pair.1 == 0 && boxed.id.0 == 2 && header.is_long())]
    e9: Option<u8>,
    #[packet(when = !header.flags.contains(Flags::A | Flags::B) && (!header.flags).intersects(Flags::A))]
    e10: Option<u8>,
    #[packet(when = a == Op::Write as u8 || usize::from(a) > size_of::<Header>())]
    e11: Option<u8>,
    #[packet(when = is_even(a) && (1..LIMIT).contains(&a) && a < u8::MAX)]
    e12: Option<u8>,
    #[packet(when = match a { 0 => false, LIMIT => on, 1..=3 | 7 => true, _ => b > 0 })]
    e13: Option<u8>,
    #[packet(when = list.iter().any(|item| *item > LIMIT) && list[0] == 1 && list.len() > 2)]
    e14: Option<u8>,
    #[packet(when = maybe.is_some() && maybe != Some(3) && !matches!(maybe, None | Some(0)))]
    e15: Option<u8>,
    #[packet(when = { const N: u8 = 1; a > N })]
    e16: Option<u8>,
    #[packet(when = matches!(r#type, 1 | LIMIT | 20..=30 | 200..))]
    e17: Option<u8>,
    #[packet(when = if on { a > 1 } else { -b > 2 * 3 })]
    e18: Option<u8>,
    #[packet(args(&header, a > 1))]
    inner: Vec<Inner>,
}

#[derive(Packet)]
#[packet(endian = big)]
pub struct Sources {
    #[packet(slot(words = u8, odd = u8))]
    n: u8,
    #[packet(len = n * 4 + 1)]
    a: Vec<u8>,
    #[packet(count = SIZES[n as usize])]
    b: Vec<u16>,
    #[packet(len = (words - 5) * 4)]
    c: String,
    #[packet(len = u16 / 2, max = 70000)]
    d: Vec<u16>,
    #[packet(len = (n + 7) / 8)]
    e: Vec<u8>,
    #[packet(count = a.len() - 1, when = !odd)]
    f: Option<Vec<Box<u8>>>,
    #[packet(len = LIMIT, pad = b' ')]
    g: String,
    #[packet(len = 8, until = 0)]
    h: String,
    #[packet(len = varint, none = -1, align = 4)]
    i: Option<(u8, String)>,
    #[packet(len = with(Escaped), item(magic = [1], len = u8 - 1))]
    j: Vec<u16>,
    #[packet(until = 0)]
    k: Vec<u32>,
    #[packet(until = 0)]
    l: Vec<Box<u8>>,
    #[packet(until = 0xff, key(repr = u16))]
    m: BTreeMap<u8, u8>,
    #[packet(until = 0, item(repr = u24))]
    o: Vec<Box<u32>>,
    #[packet(count = (u8 + 1) / 3)]
    p: Vec<u16>,
}

#[derive(Packet)]
#[packet(validate = check, checksum(repr = u16, with = sums::weighted))]
pub struct Values {
    v4: Ipv4Addr,
    v6: Ipv6Addr,
    shared: Rc<Header>,
    #[packet(with = Fixed::<4096>)]
    fixed: f64,
    #[packet(with = v1::Time)]
    time: Option<u64>,
    #[packet(repr = with(Escaped))]
    escaped: u16,
    #[packet(repr = u32)]
    narrow: u8,
    #[packet(repr = zigzag)]
    unsigned: u32,
    #[packet(repr = varint)]
    size: usize,
    #[packet(repr = varint)]
    id: Id,
    #[packet(repr = u1)]
    bit: bool,
    #[packet(repr = i7)]
    rest: i8,
    #[packet(item(repr = u4))]
    digits: [u8; 2],
    n: u8,
    #[packet(tag = n + 1)]
    body: Body,
    #[packet(tag = varint)]
    kind: Kind,
    nothing: (),
    large: u128,
    precise: f64,
}

fn check(_: &Values) -> Result<(), &'static str> {
    Ok(())
}

mod sums {
    pub fn weighted(bytes: &[u8]) -> u16 {
        bytes.iter().fold(0, |sum, byte| sum.rotate_left(1) ^ u16::from(*byte))
    }
}

/// Two types with one full name, as from two versions of a crate.
#[derive(Packet)]
#[packet(validate = |twins: &Self| if twins.0.0 > LIMIT { Err("high") } else { Ok(()) })]
#[packet(checksum(repr = u8, with = |bytes: &[u8]| bytes[0] ^ LIMIT))]
pub struct Twins(<u8 as Has>::Pos, <u16 as Has>::Pos);

pub trait Has {
    type Pos;
}

macro_rules! twins {
    ($($number:ty)*) => {$(
        const _: () = {
            #[derive(Packet)]
            pub struct Pos(pub $number);

            impl Has for $number {
                type Pos = Pos;
            }
        };
    )*};
}

twins!(u8 u16);

struct Escaped;

impl CustomInt for Escaped {
    const NAME: &str = "escaped";

    fn encode(value: i128, out: &mut [u8; 32]) -> Option<usize> {
        out[0] = value.try_into().ok()?;
        Some(1)
    }

    fn decode(input: &mut Input<'_>) -> Result<i128, Error> {
        input.array().map(|[byte]| byte.into())
    }
}

/// Its bytes are not those that its version 1 record stood for.
#[derive(Packet)]
pub struct Corrected {
    #[packet(len = (u16 + 7) / 8)]
    bits: Vec<u8>,
    #[packet(until = 0)]
    boxed: Vec<Box<u16>>,
    #[packet(until = 0)]
    cached: BTreeMap<Cached, u8>,
    #[packet(count = (u8 + 3) / 4 * 2)]
    scaled: Vec<u16>,
}

#[derive(Packet, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cached(u16, #[packet(skip)] ());
