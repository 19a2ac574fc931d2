//! How the plain sums are computed.

use super::{Operand, Sum};

pub trait Algorithm: 'static {
    type Output: Operand;
    /// The narrowest integer that may store it.
    const LEAST_BITS: u32 = 8;

    fn sum<'b>(parts: impl Iterator<Item = &'b [u8]>) -> Self::Output;
    fn layout() -> Sum;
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
        let halves = total.wrapping_add(total.rotate_left(32)) >> 32;
        let halves = halves as u32;
        !((halves.wrapping_add(halves.rotate_left(16)) >> 16) as u16).swap_bytes()
    }

    fn layout() -> Sum {
        Sum::Internet
    }
}

#[inline(always)]
fn add_with_carry(left: u64, right: u64) -> u64 {
    let (sum, carry) = left.overflowing_add(right);
    sum + u64::from(carry)
}

/// The ones' complement sum of `bytes`, as little-endian words. Any width gives the same in the end.
#[inline(always)]
fn little_endian_words(bytes: &[u8]) -> u64 {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let mut sum = if blocks.is_empty() { 0 } else { long_sum(blocks) };
    let (words, rest) = rest.as_chunks();
    for word in words {
        sum = add_with_carry(sum, u64::from_le_bytes(*word));
    }
    let (halves, rest) = rest.as_chunks();
    let (pairs, rest) = rest.as_chunks();
    let last = halves.first().map_or(0, |half| u64::from(u32::from_le_bytes(*half)))
        + pairs.first().map_or(0, |pair| u64::from(u16::from_le_bytes(*pair)))
        + rest.first().map_or(0, |byte| u64::from(*byte));
    add_with_carry(sum, last)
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

    fn layout() -> Sum {
        Sum::Xor
    }
}
