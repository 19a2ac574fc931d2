//! `bits` types, in both orders.

use super::*;
use std::collections::BTreeMap;
use std::net::Ipv4Addr;

macro_rules! bit_streams {
    ($module:ident in $format:ty) => {
        pub mod $module {
            use super::*;

            specimens! { ALL in $format, ():
                #[packet(bits)]
                struct Small(bool, #[packet(repr = u3)] u8, #[packet(repr = i5)] Option<i8>);
                #[packet(bits)]
                struct Wide(bool, u8, i64, f32, u128, #[packet(repr = u57)] u64, Ipv4Addr, [bool; 3]);
                #[packet(bits)]
                struct Lists(#[packet(count = u3)] Vec<Small>, #[packet(count = u4)] Vec<bool>, #[packet(count = u5)] Vec<u8>, #[packet(count = u2, item(repr = u7))] Vec<Option<u8>>);
                #[packet(bits)]
                struct Text(bool, #[packet(count = u5)] String, #[packet(count = u4, encoding = utf16le)] Option<String>);
                #[packet(bits)]
                struct Varints(bool, #[packet(repr = varint)] u32, #[packet(repr = zigzag)] i64, #[packet(count = varint)] Vec<u16>);
                #[packet(bits)]
                struct Conditions(#[packet(slot(has = u2, n = u3), magic = u3(5), when = has.bit(0))] Option<Small>, #[packet(when = has.bit(1), default = 2, repr = u4)] u8, #[packet(count = n, key(repr = u2))] BTreeMap<u8, bool>, #[packet(repr = u3 + 1, none = 7)] Option<u8>);
                #[packet(bits, tag = u3)]
                enum Choice {
                    Empty,
                    Flag(bool),
                    More(Option<Box<Choice>>, Small),
                    #[packet(id = 4..=5)] Range(u8, #[packet(repr = u9)] u16),
                    #[packet(other)] Other(u8),
                }
                #[packet(bits)]
                struct VarintSlots(#[packet(repr = u3)] u8, #[packet(slot(a = varint, b = zigzag), count = a - 126)] Vec<bool>, #[packet(count = b)] Vec<bool>);
                #[packet(bits, tag = varint)]
                enum Counted {
                    #[packet(id = n @ 126..=130)] Short(#[packet(count = n - 126)] Vec<bool>),
                    #[packet(id = n @ 16_383..=16_385)] Long(#[packet(count = n - 16_383)] Vec<Counted>, VarintSlots),
                }
                struct InBytes(u8, Option<Choice>, Vec<Small>);
                struct InRegion(#[packet(len = varint)] Small, [Small; 2]);
                #[packet(bits, frame(len = u8), checksum(repr = u8, with = SUM, none = 0))]
                struct Framed(Small, Choice);
                struct Stuffed(#[packet(until = 0, via = Cobs)] Choice, #[packet(len = u8, via = TrimZeros)] Small);
            }
        }
    };
}

bit_streams!(big in Be);
bit_streams!(little in Le);
