//! How the plain sums are computed.

use super::{Covered, Operand};
#[cfg(feature = "alloc")]
use crate::layout::Sum;

pub trait Algorithm: 'static {
    type Output: Operand;
    /// The narrowest integer that may store it.
    const LEAST_BITS: u32 = 8;

    fn sum<'b>(parts: impl Iterator<Item = &'b [u8]>) -> Self::Output;
    #[cfg(feature = "alloc")]
    fn layout() -> Sum;

    #[inline(always)]
    fn after(first: &[u8], range: Covered<'_>) -> Self::Output {
        by_parts::<Self>(first, range)
    }
}

#[inline]
fn by_parts<A: Algorithm + ?Sized>(first: &[u8], range: Covered<'_>) -> A::Output {
    A::sum([first].into_iter().chain(range.parts()))
}

pub struct Internet;
pub struct Add;
pub struct Xor;

impl Algorithm for Internet {
    type Output = u16;
    const LEAST_BITS: u32 = 16;

    #[inline(always)]
    fn sum<'b>(parts: impl Iterator<Item = &'b [u8]>) -> u16 {
        let (mut total, mut is_odd) = (0u64, false);
        for part in parts {
            // Shifting a part by a byte shifts its sum by one, as the carries wrap around.
            let sum = little_endian_words(part);
            total = add_with_carry(total, if is_odd { sum.rotate_left(8) } else { sum });
            is_odd ^= part.len() % 2 == 1;
        }
        folded(total)
    }

    /// Sums the range in one pass, and takes the stored checksum out again.
    #[inline(always)]
    fn after(first: &[u8], range: Covered<'_>) -> u16 {
        // It takes the parts one by one, so that they need not be put in memory beforehand.
        #[cold]
        #[inline(never)]
        fn apart(first: &[u8], whole: &[u8], place: usize, zeros: usize) -> u16 {
            by_parts::<Internet>(first, Covered { whole, place, zeros })
        }

        let slowly = || apart(first, range.whole, range.place, range.zeros);
        let stored = match range.whole[range.place..].first_chunk() {
            _ if first.len() % 2 == 1 || range.place % 2 == 1 => return slowly(),
            Some(stored) if range.zeros == 2 => u16::from_le_bytes(*stored),
            _ if range.zeros == 0 => 0,
            _ => return slowly(),
        };
        // `first` has just been written piece by piece, and a wider load would have to wait for that.
        let pairs = first.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair));
        let rest = pairs.map(u64::from).sum::<u64>() + u64::from(!stored);
        match folded(add_with_carry(rest, little_endian_words(range.whole))) {
            // Taking out cannot tell the two zeros of ones' complement apart.
            0 => slowly(),
            sum => sum,
        }
    }

    #[cfg(feature = "alloc")]
    fn layout() -> Sum {
        Sum::Internet
    }
}

/// The checksum of words whose little-endian sum is `total`.
#[inline(always)]
fn folded(total: u64) -> u16 {
    let halves = (total.wrapping_add(total.rotate_left(32)) >> 32) as u32;
    !((halves.wrapping_add(halves.rotate_left(16)) >> 16) as u16).swap_bytes()
}

#[inline(always)]
fn add_with_carry(left: u64, right: u64) -> u64 {
    let (sum, carry) = left.overflowing_add(right);
    sum + u64::from(carry)
}

/// The ones' complement sum of `bytes`, as little-endian words. Any width gives the same in the end.
#[inline(always)]
fn little_endian_words(bytes: &[u8]) -> u64 {
    /// From `n` on, this keeps the last `n` bytes of 16.
    const MASKS: [[u8; 16]; 2] = [[0; 16], [0xff; 16]];

    let halves = |wide: u128| add_with_carry(wide as u64, (wide >> 64) as u64);
    // The last bytes are read with an overlap, so that no branch depends on how many are left over.
    let Some(last) = bytes.last_chunk() else {
        let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) else {
            return bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte));
        };
        let last = u64::from_le_bytes(*last).unbounded_shr(8 * (16 - bytes.len() as u32));
        return add_with_carry(u64::from_le_bytes(*first), last);
    };
    let mask = MASKS.as_flattened()[bytes.len() % 16..].first_chunk().expect("16 of 32 bytes");
    let last = halves(u128::from_le_bytes(*last) & u128::from_le_bytes(*mask));
    let (mut sum, mut rest) = (last.rotate_left(8 * (bytes.len() as u32 % 2)), bytes);
    if rest.len() >= 128 {
        let blocks;
        (blocks, rest) = rest.as_chunks();
        sum = add_with_carry(sum, long_sum(blocks));
    }
    for wide in rest.as_chunks().0 {
        sum = add_with_carry(sum, halves(u128::from_le_bytes(*wide)));
    }
    sum
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn long_sum(blocks: &[[u8; 64]]) -> u64 {
    /// So few words of 32 bits cannot overflow their sum.
    const AT_ONCE: usize = 1 << 24;

    let mut total = 0;
    for blocks in blocks.chunks(AT_ONCE) {
        let mut sum = 0;
        for word in blocks.as_flattened().as_chunks().0 {
            sum += u64::from(u32::from_le_bytes(*word));
        }
        total = add_with_carry(total, sum);
    }
    total
}

impl Algorithm for Add {
    type Output = u64;

    #[inline]
    fn sum<'b>(parts: impl Iterator<Item = &'b [u8]>) -> u64 {
        parts.map(|part| part.iter().map(|byte| u64::from(*byte)).sum::<u64>()).sum()
    }

    #[cfg(feature = "alloc")]
    fn layout() -> Sum {
        Sum::Add
    }
}

impl Algorithm for Xor {
    type Output = u8;

    #[inline]
    fn sum<'b>(parts: impl Iterator<Item = &'b [u8]>) -> u8 {
        parts.fold(0, |sum, part| part.iter().fold(sum, |sum, byte| sum ^ byte))
    }

    #[cfg(feature = "alloc")]
    fn layout() -> Sum {
        Sum::Xor
    }
}
