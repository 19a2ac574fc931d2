//! Writing many varints of 32 bits at once.

use super::{BATCH, FEW, len_of, put};
use crate::raw::IS_BARE_METAL;
use crate::wire::{Done, Mode, Writer};
use multiversion::multiversion;

#[cfg_attr(not(debug_assertions), inline(always))]
fn to_wire(word: &[u8; 4], zigzag: bool) -> u32 {
    let value = u32::from_ne_bytes(*word);
    if zigzag { value << 1 ^ (value as i32 >> 31) as u32 } else { value }
}

/// Writes the 32-bit numbers whose native bytes are `words`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_all<M: Mode>(w: &mut Writer<'_, M>, words: &[[u8; 4]], zigzag: bool) -> Done<M> {
    let is_few = words.len() < FEW || IS_BARE_METAL;
    let few_len = || words.iter().map(|word| len_of(to_wire(word, zigzag).into())).sum();
    if w.only_count(|| if is_few { few_len() } else { total_len(words, zigzag) }) {
        return Ok(());
    }
    if is_few {
        for word in words {
            put(w, to_wire(word, zigzag).into())?;
        }
        return Ok(());
    }
    let mut out = [0; STAGE];
    for batch in words.chunks(BATCH) {
        let len = write_batch(batch, zigzag, &mut out);
        w.put(&out[..len])?;
    }
    Ok(())
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn total_len(words: &[[u8; 4]], zigzag: bool) -> usize {
    let mut total = 0;
    // Narrow sums vectorize better, and that of a chunk fits one.
    for chunk in words.chunks(1 << 16) {
        let mut len = 0;
        for word in chunk {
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
