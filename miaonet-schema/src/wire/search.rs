//! Finding terminators.

use crate::raw::IS_BARE_METAL;
use memchr::memmem;

/// Whether a terminator after `bytes` would be found before the end of them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn holds(bytes: &[u8], terminator: &[u8], unit: usize) -> bool {
    // A match may also start in the data and end in the terminator.
    let straddles =
        |(head, tail): (&[u8], &[u8])| bytes.ends_with(head) && terminator.starts_with(tail);
    find(bytes, terminator, unit).is_some()
        || (unit..terminator.len()).step_by(unit).any(|at| straddles(terminator.split_at(at)))
}

/// The first match of `needle` at a multiple of `unit`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn find(bytes: &[u8], needle: &[u8], unit: usize) -> Option<usize> {
    let plainly = || (0..bytes.len()).step_by(unit).find(|at| bytes[*at..].starts_with(needle));
    match (needle, unit) {
        _ if IS_BARE_METAL => plainly(),
        (&[byte], 1) => memchr::memchr(byte, bytes),
        (&[first, second], 2) => find_pair(bytes.as_chunks().0, [first, second]).map(|at| 2 * at),
        (&[first, ..], _) if needle.len() <= 4 => {
            let mut from = 0;
            loop {
                let at = from + memchr::memchr(first, &bytes[from..])?;
                if at.is_multiple_of(unit) && bytes[at..].starts_with(needle) {
                    return Some(at);
                }
                from = at + 1;
            }
        }
        (_, 1) => memmem::find(bytes, needle),
        _ => plainly(),
    }
}

/// How many bytes at the end of `bytes` are repeats of `unit`, which has one byte or two.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn padding(bytes: &[u8], unit: &[u8]) -> usize {
    let block: [u8; 16] = core::array::from_fn(|at| unit[at % unit.len()]);
    let (first, blocks) = if IS_BARE_METAL { (bytes, &[][..]) } else { bytes.as_rchunks() };
    for (index, found) in blocks.iter().rev().enumerate() {
        if *found != block {
            let same = (u128::from_le_bytes(*found) ^ u128::from_le_bytes(block)).leading_zeros();
            return 16 * index + same as usize / 8 / unit.len() * unit.len();
        }
    }
    let units = first.rchunks_exact(unit.len()).take_while(|found| *found == unit).count();
    16 * blocks.len() + unit.len() * units
}

#[inline]
fn find_pair(pairs: &[[u8; 2]], wanted: [u8; 2]) -> Option<usize> {
    /// Testing a block with no early exit lets the loop vectorize.
    const BLOCK: usize = 16;

    let holds_it =
        |block: &[[u8; 2]; BLOCK]| block.iter().fold(false, |any, pair| any | (*pair == wanted));
    let skipped = BLOCK * pairs.as_chunks().0.iter().take_while(|block| !holds_it(block)).count();
    pairs[skipped..].iter().position(|pair| *pair == wanted).map(|at| skipped + at)
}
