//! UTF-16, in either byte order.

use crate::layout::Endian;
use crate::raw;
use alloc::string::String;
use core::hint::select_unpredictable;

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
    let (all_bits, has_surrogates) =
        units.clone().fold((0, false), |(all, any), unit| (all | unit, any | (unit >> 11 == 0x1b)));
    if all_bits < 0x80 {
        return raw::into_string(units.map(|unit| unit as u8).collect());
    }
    let mut text = String::with_capacity(3 * pairs.len());
    if has_surrogates {
        for c in char::decode_utf16(units) {
            text.push(c.ok()?);
        }
        return Some(text);
    }
    for batch in pairs.chunks(BATCH) {
        let mut staged = [0; STAGE];
        let len = transcode_batch(batch, endian, &mut staged);
        // The zeros after a short batch make it a whole block, which is checked the fastest.
        text.push_str(raw::utf8(&staged[..len.max(64)])?.get(..len)?);
    }
    Some(text)
}

const BATCH: usize = 64;
/// Holds a batch at three bytes each, rounded up so that a `u8` can stand for a bounds check.
const STAGE: usize = 256 + 4;

/// Writes units that are not surrogates as UTF-8, with no branch on how long each is.
#[cfg_attr(not(debug_assertions), inline(always))]
fn transcode_batch(pairs: &[[u8; 2]], endian: Endian, out: &mut [u8; STAGE]) -> usize {
    let mut len = 0u8;
    for pair in pairs {
        let unit = u32::from(from_bytes(pair, endian));
        let two = 0x80c0 | unit >> 6 | (unit & 0x3f) << 8;
        let three = 0x80_80e0 | unit >> 12 | (unit & 0xfc0) << 2 | (unit & 0x3f) << 16;
        let bytes =
            select_unpredictable(unit < 0x80, unit, select_unpredictable(unit < 0x800, two, three));
        out[len.into()..][..4].copy_from_slice(&bytes.to_le_bytes());
        len += 1 + u8::from(unit >= 0x80) + u8::from(unit >= 0x800);
    }
    len.into()
}
