//! LEB128: seven bits a byte, lowest first, with the top bit set on all but the last.

#[cfg(feature = "alloc")]
mod read_all;
mod write_all;

#[cfg(feature = "alloc")]
pub use read_all::{count, read_all};
pub use write_all::put_all;

use super::{Done, Got, Mode, Reader, Writer};
use crate::error::ErrorKind;
use crate::layout::Endian;
use crate::raw::IS_BARE_METAL;

const TOP_BITS: u64 = 0x8080_8080_8080_8080;

/// With fewer values, setting a batch up costs more than it saves.
pub const FEW: usize = 12;

/// Values are converted this many at a time, in loops that vectorize.
const BATCH: usize = 128;

/// Writes `value` at the start of `out`, and returns its length.
#[inline]
pub fn write(mut value: u128, out: &mut [u8; 32]) -> usize {
    let mut len = 0;
    while value >= 0x80 {
        out[len] = value as u8 | 0x80;
        value >>= 7;
        len += 1;
    }
    out[len] = value as u8;
    len + 1
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put<M: Mode>(w: &mut Writer<'_, M>, value: u64) -> Done<M> {
    if value < 0x80 {
        return w.put_array([value as u8]);
    }
    if IS_BARE_METAL {
        let bytes = &mut [0; 32];
        let len = write(value.into(), bytes);
        return w.put(&bytes[..len]);
    }
    if value < 1 << 56 {
        let (bytes, len) = word(value);
        return w.put_part(bytes, len);
    }
    w.put_array((spread(value) | TOP_BITS).to_le_bytes())?;
    let last = (value >> 63) as u8;
    w.put_part([(value >> 56) as u8, last], 1 + usize::from(last))
}

/// The bytes of a value of 8 to 56 bits, and how many they are.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn word(value: u64) -> ([u8; 8], usize) {
    let len = len_of(value);
    ((spread(value) | TOP_BITS >> (72 - 8 * len)).to_le_bytes(), len)
}

/// Reads a varint of at most `bits` bits.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get<M: Mode>(r: &mut Reader<'_, M>, bits: u32) -> Got<u128, M> {
    let rest = r.rest();
    if let [first @ ..0x80, rest @ ..] = rest {
        r.set_rest(rest);
        return Ok(u128::from(*first));
    }
    if let Some(word) = rest.first_chunk().filter(|_| !IS_BARE_METAL) {
        let word = u64::from_le_bytes(*word);
        let (value, len) = (gather(word), (!word & TOP_BITS).trailing_zeros() / 8 + 1);
        if len <= bits.div_ceil(7).min(8) && u128::from(value) >> bits.min(64) == 0 {
            r.set_rest(&rest[len as usize..]);
            return Ok(value.into());
        }
    }
    match read(rest, bits) {
        Read::Value(value, len) => {
            r.set_rest(&rest[len..]);
            Ok(value & u128::MAX >> (128 - bits))
        }
        Read::Cut => Err(r.short_of(rest.len() + 1)),
        Read::Overflow => Err(r.fail(ErrorKind::VarintOverflow)),
    }
}

/// Like [`get`], from any bit.
#[inline]
pub fn get_unaligned<M: Mode>(r: &mut Reader<'_, M>, bits: u32, endian: Endian) -> Got<u128, M> {
    let (start, mut value) = (r.offset(), 0);
    for shift in (0..bits).step_by(7) {
        let byte = r.take_streamed(8, endian)?;
        if bits - shift <= 7 && byte >> (bits - shift) != 0 {
            break;
        }
        value |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(r.fail_at(start, ErrorKind::VarintOverflow))
}

enum Read {
    Value(u128, usize),
    Cut,
    Overflow,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read(bytes: &[u8], bits: u32) -> Read {
    let mut value = 0;
    let last = bits.div_ceil(7) as usize - 1;
    for index in 0..last {
        let Some(&byte) = bytes.get(index) else { return Read::Cut };
        value |= u128::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Read::Value(value, index + 1);
        }
    }
    match bytes.get(last) {
        Some(&byte) if byte >> (bits as usize - 7 * last) == 0 => {
            Read::Value(value | u128::from(byte) << (7 * last), last + 1)
        }
        Some(_) => Read::Overflow,
        None => Read::Cut,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn len_of(value: u64) -> usize {
    // The same as dividing by 7, for these few values.
    (value | 1).ilog2() as usize * 37 / 256 + 1
}

/// The lowest 56 bits, seven to a byte.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spread(value: u64) -> u64 {
    let halves = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
    let quarters = halves & 0x0000_3fff_0000_3fff | (halves & 0x0fff_c000_0fff_c000) << 2;
    quarters & 0x007f_007f_007f_007f | (quarters & 0x3f80_3f80_3f80_3f80) << 1
}

/// The value of the varint at the bottom of `word`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn gather(word: u64) -> u64 {
    let ends = !word & TOP_BITS;
    let own = word & (ends ^ ends.wrapping_sub(1));
    let quarters = own & 0x007f_007f_007f_007f | (own & 0x7f00_7f00_7f00_7f00) >> 1;
    let halves = quarters & 0x0000_3fff_0000_3fff | (quarters & 0x3fff_0000_3fff_0000) >> 2;
    halves & 0x0fff_ffff | (halves & 0x0fff_ffff_0000_0000) >> 4
}
