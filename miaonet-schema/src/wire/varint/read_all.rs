//! Reading many varints of 32 bits at once.

use super::{BATCH, TOP_BITS};
use alloc::vec::Vec;
use multiversion::multiversion;

/// The ends of varints are found in this many bytes at once.
const BLOCK: usize = 64;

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
