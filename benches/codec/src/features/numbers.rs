//! Lists of numbers.

use super::{Net, Table, by_hand, len16};
use crate::harness::{Error, Result};
use crate::peers::plain::{list, put_varint, varint};
use bytes::{Buf, BufMut};
use miaonet_schema::prelude::*;

macro_rules! lists {
    ($($name:ident: $label:literal, $type:ty, [$($attrs:tt)*], $size:literal, |$rng:ident| $generate:expr, $put:expr, $get:expr;)*) => {
        $(
            #[derive(Packet, Clone, Debug, PartialEq)]
            #[packet(format = Net)]
            struct $name(#[packet(item($($attrs)*))] Vec<$type>);

            by_hand!(
                $name, $label,
                |rng| Self(rng.list(1, 200, |$rng| $generate as $type)),
                |Self(items), out| {
                    out.put_u16(len16(items.len())?);
                    items.iter().for_each(|item| ($put)(out, *item))
                },
                |buf| {
                    let count = buf.try_get_u16()?.into();
                    Self(list(buf, count, $size, $get)?)
                },
            );
        )*

        pub fn add(table: &mut Table) {
            $(table.add::<$name>();)*
        }
    };
}

lists! {
    Le16: "u16-le", u16, [endian = little], 2, |rng| rng.next(), Vec::put_u16_le, |buf| Ok(buf.get_u16_le());
    Be16: "u16-be", u16, [], 2, |rng| rng.next(), Vec::put_u16, |buf| Ok(buf.get_u16());
    Le32: "u32-le", u32, [endian = little], 4, |rng| rng.next(), Vec::put_u32_le, |buf| Ok(buf.get_u32_le());
    Be32: "u32-be", u32, [], 4, |rng| rng.next(), Vec::put_u32, |buf| Ok(buf.get_u32());
    Le64: "u64-le", u64, [endian = little], 8, |rng| rng.next(), Vec::put_u64_le, |buf| Ok(buf.get_u64_le());
    Be64: "u64-be", u64, [], 8, |rng| rng.next(), Vec::put_u64, |buf| Ok(buf.get_u64());
    Be128: "u128-be", u128, [], 16, |rng| rng.next(), Vec::put_u128, |buf| Ok(buf.get_u128());
    Be24: "u24-be", u32, [repr = u24], 3, |rng| rng.next() >> 40, put_u24, |buf| Ok(buf.get_uint(3) as u32);
    Zigzag32: "zigzag-32", i32, [repr = zigzag], 1, |rng| rng.next() as i32 >> rng.range(0, 31), put_zigzag, zigzag;
    Zigzag64: "zigzag-64", i64, [repr = zigzag], 1, |rng| rng.next() as i64 >> rng.range(0, 63), put_zigzag64, zigzag64;
}

fn put_u24(out: &mut Vec<u8>, value: u32) {
    assert!(value < 1 << 24);
    out.put_slice(&value.to_be_bytes()[1..]);
}

fn put_zigzag(out: &mut Vec<u8>, value: i32) {
    put_varint((value << 1 ^ value >> 31) as u32, out);
}

fn zigzag(buf: &mut &[u8]) -> Result<i32> {
    varint(buf).map(|raw| (raw >> 1) as i32 ^ -(raw as i32 & 1))
}

fn put_zigzag64(out: &mut Vec<u8>, value: i64) {
    let mut raw = (value << 1 ^ value >> 63) as u64;
    while raw >= 0x80 {
        out.put_u8(raw as u8 | 0x80);
        raw >>= 7;
    }
    out.put_u8(raw as u8);
}

fn zigzag64(buf: &mut &[u8]) -> Result<i64> {
    let mut raw = 0;
    for shift in (0..64).step_by(7) {
        let byte = buf.try_get_u8()?;
        raw |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 && (shift < 63 || byte < 2) {
            return Ok((raw >> 1) as i64 ^ -(raw as i64 & 1));
        }
    }
    Err(Error::Invalid)
}
