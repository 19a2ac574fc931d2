//! Checking and copying text, without a call if it is short.

use super::{IS_BARE_METAL, piece_offsets};
#[cfg(feature = "alloc")]
use alloc::string::String;
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::array;

/// simdutf8 leaves anything shorter than this to the standard library.
const BLOCK: usize = 64;

/// `bytes` as text, if they are ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn ascii(bytes: &[u8]) -> Option<&str> {
    let valid = match bytes.last_chunk::<BLOCK>() {
        _ if IS_BARE_METAL => bytes.is_ascii(),
        Some(last) => bytes.as_chunks().0.iter().chain([last]).all(|block| is_short_ascii(block)),
        None => is_short_ascii(bytes),
    };
    // SAFETY: ASCII is valid UTF-8.
    valid.then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// `bytes` as text, if they are UTF-8.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn utf8(bytes: &[u8]) -> Option<&str> {
    if IS_BARE_METAL {
        return str::from_utf8(bytes).ok();
    }
    if bytes.len() >= BLOCK {
        return simdutf8::basic::from_utf8(bytes).ok();
    }
    // SAFETY: either check shows that the bytes are valid UTF-8.
    (is_short_ascii(bytes) || is_short_utf8(bytes))
        .then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// `text.to_owned()`.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn string(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    super::copy(text.as_bytes(), bytes.spare_capacity_mut());
    // SAFETY: `copy` initialized that many bytes, with valid UTF-8.
    unsafe {
        bytes.set_len(text.len());
        String::from_utf8_unchecked(bytes)
    }
}

/// `String::from_utf8(bytes).ok()`.
#[cfg(feature = "alloc")]
#[inline]
pub fn into_string(bytes: Vec<u8>) -> Option<String> {
    utf8(&bytes)?;
    // SAFETY: just checked.
    Some(unsafe { String::from_utf8_unchecked(bytes) })
}

/// Whether `bytes` have a zero. It branches on their length just as a copy does.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn has_zero(bytes: &[u8]) -> bool {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn least(blocks: &[[u8; 16]]) -> [u8; 16] {
        blocks.iter().fold([!0; 16], |least, block| array::from_fn(|at| least[at].min(block[at])))
    }

    let any = |bytes: &[u8]| bytes.iter().fold(false, |any, byte| any | (*byte == 0));
    match bytes.len() {
        _ if IS_BARE_METAL => bytes.contains(&0),
        0 => false,
        1..4 => any(pieces::<1>(bytes).as_flattened()),
        4..16 => {
            // Only a zero borrows into a top bit that was clear.
            let borrows = |word: u32| word.wrapping_sub(0x0101_0101) & !word;
            let words = pieces::<4>(bytes).map(u32::from_ne_bytes);
            words.into_iter().fold(0, |all, word| all | borrows(word)) & 0x8080_8080 != 0
        }
        16..=BLOCK => any(&least(&pieces(bytes))),
        len => {
            // The last block overlaps the one before it, and is left out of `blocks` if it is whole.
            let (blocks, last) = (bytes[..len - 1].as_chunks::<BLOCK>().0, &bytes[len - BLOCK..]);
            let with = |so_far, block: &[u8; BLOCK]| least(&[so_far, least(block.as_chunks().0)]);
            any(&blocks.iter().fold(least(last.as_chunks().0), with))
        }
    }
}

/// Four pieces, of which the last ends `bytes`. They cover up to `4 * N`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pieces<const N: usize>(bytes: &[u8]) -> [[u8; N]; 4] {
    let [a, b, c, d] = piece_offsets::<N>(bytes.len());
    [piece(bytes, a), piece(bytes, b), piece(bytes, c), piece(bytes, d)]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn piece<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes[at..][..N].as_chunks().0[0]
}

/// For at most [`BLOCK`] bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_short_ascii(bytes: &[u8]) -> bool {
    // The pieces would leave gaps in anything longer, and callers trust the answer for soundness.
    assert!(bytes.len() <= BLOCK);
    match bytes.len() {
        0 => true,
        1..4 => pieces(bytes).iter().fold(0, |all, [byte]| all | byte).is_ascii(),
        4..16 => {
            pieces(bytes).iter().fold(0, |all, word| all | u32::from_ne_bytes(*word)) & 0x8080_8080
                == 0
        }
        _ => {
            let all = pieces(bytes).iter().fold(0, |all, words| all | u128::from_ne_bytes(*words));
            (all as u64 | (all >> 64) as u64) & 0x8080_8080_8080_8080 == 0
        }
    }
}

/// Pads with zeros to a whole block. They can neither complete nor break a character.
#[inline]
fn is_short_utf8(bytes: &[u8]) -> bool {
    let mut block = [0; BLOCK];
    super::copy_over(bytes, &mut block);
    simdutf8::basic::from_utf8(&block).is_ok()
}
