//! UTF-16, in either byte order.

use crate::layout::Endian;
use crate::raw;
use alloc::string::String;
use alloc::vec;

/// How many UTF-16 units `text` has.
#[inline]
pub fn utf16_len(text: &str) -> usize {
    if raw::ascii(text.as_bytes()).is_some() {
        return text.len();
    }
    // A unit for each byte that starts a character, and another if that has four bytes.
    let units = |byte: &u8| u8::from(*byte as i8 >= -0x40) + u8::from(*byte >= 0xf0);
    text.as_bytes().chunks(96).map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>())).sum()
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn to_bytes(unit: u16, endian: Endian) -> [u8; 2] {
    if endian.is_big() { unit.to_be_bytes() } else { unit.to_le_bytes() }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn from_bytes(pair: &[u8; 2], endian: Endian) -> u16 {
    if endian.is_big() { u16::from_be_bytes(*pair) } else { u16::from_le_bytes(*pair) }
}

/// Fills `out`, which has two bytes for each unit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encode(text: &str, endian: Endian, out: &mut [u8]) {
    let out = out.as_chunks_mut().0;
    if out.len() == text.len() {
        out.iter_mut()
            .zip(text.bytes())
            .for_each(|(pair, byte)| *pair = to_bytes(byte.into(), endian));
    } else {
        out.iter_mut()
            .zip(text.encode_utf16())
            .for_each(|(pair, unit)| *pair = to_bytes(unit, endian));
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn decode(bytes: &[u8], endian: Endian) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    let units = pairs.iter().map(|pair| from_bytes(pair, endian));
    if units.clone().fold(0, |all, unit| all | unit) < 0x80 {
        return raw::into_string(units.map(|unit| unit as u8).collect());
    }
    let utf8_len = |unit: u16| {
        1 + usize::from(unit >= 0x80) + usize::from(unit >= 0x800 && unit >> 11 != 0x1b)
    };
    let mut out = vec![0; units.clone().map(utf8_len).sum()];
    let mut at = 0;
    for c in char::decode_utf16(units) {
        at += c.ok()?.encode_utf8(&mut out[at..]).len();
    }
    raw::into_string(out)
}
