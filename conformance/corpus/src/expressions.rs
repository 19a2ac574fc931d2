//! Each part of the closed set of expressions, at the widths where languages differ.

use crate::Root;
use crate::kinds::Be;
use crate::specimen::{Specimen, specimens};
use miaonet_schema::prelude::*;
use std::collections::BTreeMap;
use std::num::NonZero;

const SIZES: [u8; 3] = [0, 1, 2];

#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[packet(format = Be)]
enum Level {
    Low = 1,
    Middle,
    High = 200,
}

bitflags::bitflags! {
    #[derive(Packet, Clone, Copy, Debug, PartialEq)]
    #[packet(format = Be)]
    struct Keys: u32 {
        const JUMP = 1;
        const DASH = 2;
        const TOP = 1 << 31;
    }
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct Header {
    level: Level,
    pair: (u8, bool),
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be, args(header: &Header, name: &str, is_long: bool, big: u64))]
struct Body(
    #[packet(when = header.pair.1 && is_long)] Option<u8>,
    #[packet(count = name.len() % 3)] Vec<u8>,
    #[packet(when = big > 1 << 63)] Option<u8>,
);

/// A type for each integer type, whose fields are there if an operator's result is odd or positive.
macro_rules! operators {
    ($($module:ident: $int:ty,)*) => {
        $(mod $module {
            use super::*;

            specimens! { ALL in Be, ():
                struct Sums($int, $int, #[packet(when = _0 + _1 > 2)] Option<()>, #[packet(when = (_0 - _1) & 1 == 1)] Option<()>);
                struct Products($int, $int, #[packet(when = _0 * _1 % 3 == 1)] Option<()>);
                struct Quotients($int, $int, #[packet(when = (_0 / _1) & 1 == 1)] Option<()>, #[packet(when = _0 % _1 > 0)] Option<()>);
                struct Shifts($int, u8, #[packet(when = (_0 >> _1) & 1 == 1)] Option<()>, #[packet(when = _0 << _1 > 5)] Option<()>);
                struct Masks($int, $int, #[packet(when = (!_0 ^ _1 | 1) > _1)] Option<()>, #[packet(when = _0 as i16 as u64 > 9)] Option<()>);
            }
        })*
        const OPERATORS: &[&[Specimen]] = &[$($module::ALL),*];
    };
}

operators!(byte: u8, int: i32, word: u32, long: i64, unsigned: u64, huge: i128,);

specimens! { ALL in Be, ():
    struct Negated(i8, i64, #[packet(when = -_0 > 0 || -_1 > 0)] Option<u8>);
    struct Lazy(u8, Vec<u8>, #[packet(when = _0 != 0 && 9 / _0 > 1 || !_1.is_empty() && _1[0] == 1)] Option<u8>);
    struct Casts(bool, char, Level, #[packet(count = (_0 as u32 + _1 as u32 + _2 as u32) % 3)] Vec<u8>);
    struct FloatCasts(f32, f64, u64, #[packet(when = _0 as u8 > 1)] Option<()>, #[packet(when = _1 as i64 % 2 == 0)] Option<()>, #[packet(when = _2 as f32 > _0)] Option<()>);
    struct FloatSums(f32, f64, #[packet(when = _0 * 0.1 + 1.0 >= 1.1)] Option<()>, #[packet(when = -_1 / 3.0 != _1)] Option<()>);
    struct Words(String, #[packet(count = _0.len() % 4)] Vec<u8>, #[packet(when = _0 == "a")] Option<u8>, #[packet(when = _0.is_empty())] Option<u8>);
    struct Levels(Level, #[packet(when = _0 == Level::Low)] Option<u8>, #[packet(when = _0 as u8 >= Level::Middle as u8)] Option<u8>, #[packet(len = match _0 { Level::Low => 0, Level::Middle | Level::High => 2 })] Vec<u8>);
    struct Flagged(Keys, #[packet(when = _0.contains(Keys::TOP))] Option<u8>, #[packet(when = _0.intersects(Keys::JUMP | Keys::DASH))] Option<u8>, #[packet(when = _0.is_empty())] Option<u8>, #[packet(count = _0.bits() >> 30)] Vec<u8>);
    struct Options(Option<u8>, #[packet(when = _0.is_some())] Option<u8>, #[packet(len = match _0 { Some(n) if n < 3 => SIZES[n as usize], Some(3..=9) => 1, _ => 0 })] Vec<u8>, #[packet(when = _1.is_none())] Option<u8>);
    struct Chosen(i16, char, #[packet(count = if _0 < 0 { 1 } else if matches!(_1, 'a'..='z' | '\0') { 2 } else { 0 })] Vec<u8>);
    struct Looked(u8, BTreeMap<u8, u8>, [u8; 2], #[packet(when = _1[&_0] > _2[_0 as usize % 3])] Option<u8>);
    struct Unwrapped(NonZero<u8>, u8, #[packet(len = (_0.get() << 8 | _1) % 5)] Vec<u8>);
    struct Handed(Header, String, u64, #[packet(args(&_0, &_1, _0.level != Level::Low, _2))] Body);
    struct Branch(#[packet(repr = u8 / 4)] f32, Vec<Branch>);
    enum Reading { Missing, Rough(#[packet(repr = u8 / 2)] f32), #[packet(other)] Other(u8, Vec<Branch>) }
    struct Rounded(
        Branch,
        #[packet(slot(kind = u8), tag = kind)] Reading,
        #[packet(value(repr = u8 / 2))] BTreeMap<u8, f32>,
        #[packet(when = _0.0 > 1.0 || !_0.1.is_empty() && _0.1[0].0 == 0.5)] Option<u8>,
        #[packet(when = matches!(_1, Reading::Missing))] Option<u8>,
        #[packet(when = _2.len() == 1 && _2[&0] > 0.5)] Option<u8>,
    );
    struct RoundsOnce(u8, #[packet(when = (0x1000_0010_0000_0000 + _0 as u64) as f32 > 1.152_921_5e18)] Option<()>);
    /// Generating this ends only if the work does not double with each arm.
    struct LongChain(u8, #[packet(count =
        if _0 == 0 { 0 } else if _0 == 1 { 1 } else if _0 == 2 { 2 } else if _0 == 3 { 3 } else if _0 == 4 { 0 }
        else if _0 == 5 { 1 } else if _0 == 6 { 2 } else if _0 == 7 { 3 } else if _0 == 8 { 0 } else if _0 == 9 { 1 }
        else if _0 == 10 { 2 } else if _0 == 11 { 3 } else if _0 == 12 { 0 } else if _0 == 13 { 1 } else if _0 == 14 { 2 }
        else if _0 == 15 { 3 } else if _0 == 16 { 0 } else if _0 == 17 { 1 } else if _0 == 18 { 2 } else if _0 == 19 { 3 }
        else if _0 == 20 { 0 } else if _0 == 21 { 1 } else if _0 == 22 { 2 } else if _0 == 23 { 3 } else if _0 == 24 { 0 }
        else if _0 == 25 { 1 } else if _0 == 26 { 2 } else if _0 == 27 { 3 } else if _0 == 28 { 0 } else if _0 == 29 { 1 } else { 2 }
    )] Vec<u8>);
    struct Dropped(bool, #[packet(when = _0, default = Vec::new(), ignorable)] Vec<u8>, #[packet(count = _1.len() % 3)] Vec<u8>);
    struct Defaults(
        #[packet(slot(has = u8), when = has.bit(0), default = Level::Middle)] Level,
        #[packet(when = has.bit(1), default = 0.0)] f32,
        #[packet(when = has.bit(2), default = u64::MAX)] u64,
        #[packet(when = has.bit(3), default = Keys::TOP)] Keys,
        #[packet(when = has.bit(4), default = true)] bool,
        #[packet(when = has.bit(5), default = 'x')] char,
    );
}

pub fn roots() -> Vec<Root> {
    OPERATORS.iter().copied().flatten().chain(ALL).map(Specimen::root).collect()
}
