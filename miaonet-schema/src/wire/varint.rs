//! LEB128: seven bits a byte, lowest first, with the top bit set on all but the last.

use super::{Done, Got, Mode, Reader, Writer};
use crate::error::ErrorKind;
use crate::layout::Endian;
use alloc::vec::Vec;
use multiversion::multiversion;

const TOP_BITS: u64 = 0x8080_8080_8080_8080;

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
    if value < 1 << 56 {
        let len = len_of(value);
        return w.put_part((spread(value) | TOP_BITS >> (72 - 8 * len)).to_le_bytes(), len);
    }
    w.put_array((spread(value) | TOP_BITS).to_le_bytes())?;
    let last = (value >> 63) as u8;
    w.put_part([(value >> 56) as u8, last], 1 + usize::from(last))
}

/// Reads a varint of at most `bits` bits.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get<M: Mode>(r: &mut Reader<'_, M>, bits: u32) -> Got<u128, M> {
    let rest = r.rest();
    if let [first @ ..0x80, rest @ ..] = rest {
        r.set_rest(rest);
        return Ok(u128::from(*first));
    }
    if let Some(word) = rest.first_chunk() {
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

/// The ends of varints are found in this many bytes at once.
const BLOCK: usize = 64;

/// With fewer values, setting a batch up costs more than it saves.
pub const FEW: usize = 12;

/// Values are converted this many at a time, in loops that vectorize.
const BATCH: usize = 128;

#[cfg_attr(not(debug_assertions), inline(always))]
fn to_wire(word: &[u8; 4], zigzag: bool) -> u32 {
    let value = u32::from_ne_bytes(*word);
    if zigzag { value << 1 ^ (value as i32 >> 31) as u32 } else { value }
}

/// Writes the 32-bit numbers whose native bytes are `words`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_all<M: Mode>(w: &mut Writer<'_, M>, words: &[[u8; 4]], zigzag: bool) -> Done<M> {
    if words.len() < FEW {
        return words.iter().try_for_each(
            #[inline(always)]
            |word| put(w, to_wire(word, zigzag).into()),
        );
    }
    if w.only_count(|| total_len(words, zigzag)) {
        return Ok(());
    }
    let mut out = [0; STAGE];
    for batch in words.chunks(BATCH) {
        let len = write_batch(batch, zigzag, &mut out);
        w.put(&out[..len])?;
    }
    Ok(())
}

#[multiversion(targets("x86_64+avx2"))]
fn total_len(words: &[[u8; 4]], zigzag: bool) -> usize {
    let mut total = 0;
    for batch in words.chunks(BATCH) {
        let mut len = 0;
        for word in batch {
            len += len_of_u32(to_wire(word, zigzag));
        }
        total += len as usize;
    }
    total
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn len_of_u32(value: u32) -> u32 {
    let exceeds = |bits: u32| u32::from(value >> bits != 0);
    1 + exceeds(7) + exceeds(14) + exceeds(21) + exceeds(28)
}

/// Holds a batch at five bytes each, rounded up so that a mask can stand for a bounds check.
const STAGE: usize = 1024 + 8;

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn write_batch(words: &[[u8; 4]], zigzag: bool, out: &mut [u8; STAGE]) -> usize {
    // Each varint's first four bytes; then its fifth, with its length in the top byte.
    let mut encoded = [[0u32; 2]; BATCH];
    for (encoded, word) in encoded.iter_mut().zip(words) {
        let value = to_wire(word, zigzag);
        let halves = value & 0x3fff | (value & 0x0fff_c000) << 2;
        let groups = halves & 0x007f_007f | (halves & 0x3f80_3f80) << 1;
        let more = |index: u32| if value >> (7 * index + 7) == 0 { 0 } else { 0x80 << (8 * index) };
        *encoded =
            [groups | more(0) | more(1) | more(2) | more(3), value >> 28 | len_of_u32(value) << 24];
    }
    let mut len = 0;
    for &[low, high] in &encoded[..words.len().min(BATCH)] {
        let word = u64::from(low) | u64::from(high) << 32;
        out[len % 1024..][..8].copy_from_slice(&word.to_le_bytes());
        len += (word >> 56) as usize;
    }
    len
}

/// How many varints end in `bytes`.
#[inline]
pub fn count(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte < 0x80).count()
}

/// Reads `count` varints of 32 bits, and returns them with what follows. `None` if any is bad.
///
/// Finding the ends of a whole block first means that no position waits for the load before it.
#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
pub fn read_all(mut bytes: &[u8], count: usize, zigzag: bool) -> Option<(Vec<u32>, &[u8])> {
    let mut values = Vec::with_capacity(count);
    let (mut words, mut padded) = ([0u64; BATCH + BLOCK + 8], [0; BLOCK + 8]);
    while values.len() < count {
        let (mut held, wanted) = (0, count - values.len());
        // Each block's place depends on the last, so uncached input would come a line at a time.
        // Touching the lines ahead fetches them together.
        let ahead = &bytes[..bytes.len().min(wanted).min(8 * BATCH)];
        core::hint::black_box(ahead.iter().step_by(BLOCK).fold(0, |all, byte| all | byte));
        while held < wanted.min(BATCH) {
            let block = bytes.first_chunk().unwrap_or_else(|| {
                // Padding that ends no varint.
                padded.fill(0x80);
                padded[..bytes.len()].copy_from_slice(bytes);
                &padded
            });
            let mut ends = ends_in(block);
            for _ in wanted - held..ends.count_ones() as usize {
                ends ^= 1 << ends.ilog2();
            }
            bytes = &bytes[ends.checked_ilog2()? as usize + 1..];
            let (mut start, mut next) = (0, held);
            held += ends.count_ones() as usize;
            // Eight at a time, past the end if need be, since an exact count would mispredict.
            while ends != 0 {
                for word in &mut words[next.min(BATCH + BLOCK)..][..8] {
                    *word = u64::from_le_bytes(*block[start % BLOCK..].first_chunk()?);
                    start = ends.trailing_zeros() as usize + 1;
                    ends &= ends.wrapping_sub(1);
                }
                next += 8;
            }
        }
        let mut overflow = 0;
        values.extend(words[..held].iter().map(|&word| {
            let (low, fifth) = (word as u32, (word >> 32) as u32 & 0xff);
            let ends = !low & 0x8080_8080;
            let fifth = if ends == 0 { fifth } else { 0 };
            overflow |= fifth >> 4;
            let own = low & (ends ^ ends.wrapping_sub(1));
            let halves = own & 0x007f_007f | (own & 0x7f00_7f00) >> 1;
            halves & 0x3fff | (halves & 0x3fff_0000) >> 2 | fifth << 28
        }));
        if overflow != 0 {
            return None;
        }
    }
    if zigzag {
        values.iter_mut().for_each(|value| *value = *value >> 1 ^ (*value & 1).wrapping_neg());
    }
    Some((values, bytes))
}

/// A bit for each of the first 64 bytes, set if it ends a varint.
#[cfg_attr(not(debug_assertions), inline(always))]
fn ends_in(block: &[u8; 72]) -> u64 {
    /// Multiplying by this gathers the top bit of each byte in the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;

    let mut ends = 0;
    for (index, word) in block.as_chunks().0[..8].iter().enumerate() {
        ends |= (!u64::from_le_bytes(*word) & TOP_BITS).wrapping_mul(GATHER) >> 56 << (8 * index);
    }
    ends
}
