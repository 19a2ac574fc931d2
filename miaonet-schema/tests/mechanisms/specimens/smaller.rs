//! Scaled numbers, and the smaller attributes.

use super::*;
use std::collections::VecDeque;
use std::ffi::CString;
use std::net::SocketAddrV4;

specimens! { ALL in Be, ():
    struct Offsets(#[packet(repr = varint - 1)] i32, #[packet(repr = u8 * 2 + 1)] u16, #[packet(repr = 3 - i8)] Option<i16>, #[packet(repr = u8 + 1, none = 0)] Option<u8>);
    struct Defaults(#[packet(slot(has = u8), when = has.bit(0), default = 1)] u8, #[packet(when = !has.bit(1), default = String::new())] String, #[packet(when = remaining, default = 2)] u16);
    struct Versioned(u8, #[packet(when = _0 > 1, default = 1)] u8, #[packet(count = _1 % 3)] Vec<u8>);
    enum Ranges {
        #[packet(id = 0..=0x7f)] Small(u8),
        #[packet(id = n @ 0xa0..=0xbf)] Text(#[packet(len = n - 0xa0)] String),
        #[packet(id = n @ 0x90..=0x9f)] List(#[packet(count = n - 0x90)] Vec<Ranges>),
        #[packet(id = 0xc0)] Nil,
        #[packet(other)] Other(u8),
    }
    struct Selected(#[packet(slot(kind = u8))] bool, #[packet(tag = kind)] Ranges);
    #[packet(frame(len = u16, tag = u32))]
    enum Chunks { #[packet(id = b"IHDR")] Header(u8), #[packet(id = b"IEND")] End, #[packet(other)] Other(u32, #[packet(len = rest)] Vec<u8>) }
    struct AllBut(u8, #[packet(len = rest - 3)] Vec<u16>, u16, bool);
    struct Last(#[packet(until = |item| !item.0)] Vec<(bool, u8)>, #[packet(until = |item| *item + 1 > 1, max = 3)] VecDeque<u8>);
    struct OrEnd(#[packet(until(0xff, or_end))] Vec<u8>, #[packet(len = rest)] Vec<u8>);
    struct OrEnds(#[packet(len = varint)] OrEnd, #[packet(until(0, or_end))] String, #[packet(until(0, or_end))] Vec<u16>, #[packet(when = remaining)] Option<u8>);
    struct Arrays(#[packet(len = 4, until = 0)] String, #[packet(len = 4, until = 0, encoding = utf16be)] Option<String>, #[packet(item(len = 2, until = 0))] Vec<Vec<u8>>);
    struct Aligned(#[packet(align(4, any))] String, #[packet(item(align(3, any)))] Vec<u8>);
    struct Truthy(#[packet(truthy = 0xff)] bool, #[packet(truthy = -1, repr = i16)] Option<bool>, #[packet(item(truthy = 2))] Vec<bool>);
    struct Builtin(SocketAddrV4, #[packet(endian = little)] SocketAddrV4, CString, Vec<CString>);
}

/// As `specimens!`, for types that may lose something.
macro_rules! lossy_specimens {
    ($($(#[$($attr:tt)*])* struct $name:ident $fields:tt;)*) => {
        $(
            specimens!(@declare [#[packet(format = Be)] $(#[$($attr)*])* struct $name] $fields);
        )*
        pub const LOSSY: &[Specimen] = &[$(Specimen::lossy::<$name>()),*];
    };
}

lossy_specimens! {
    struct Steps(#[packet(repr = i16 / 64)] f32, #[packet(repr = u8 * 360 / 256, wrapping)] f32, #[packet(repr = (i24 - 7) / 10)] Option<f64>);
    struct BoundedSteps(#[packet(repr = i8 * 3, min = -4, max = 100)] f32, #[packet(item(repr = i16 / 3))] Vec<f64>);
    #[packet(bits)]
    struct Entity(#[packet(repr = i18 / 64)] f32, #[packet(repr = i5 * 360 / 32, wrapping)] Option<f32>);
    struct Rounded(#[packet(repr = i8 * 2)] f32, #[packet(when = _0 > 0.5)] Option<u8>);
    struct Dropped(u8, #[packet(when = _0 > 1, default = 1, ignorable)] u8, #[packet(count = _1 % 3)] Vec<u8>);
    struct Holder(Dropped, #[packet(when = _0.1 == 1)] Option<u8>);
}
