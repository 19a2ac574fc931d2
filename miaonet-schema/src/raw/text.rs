//! Checking and copying text, without a call if it is short.

use super::{copy, piece_offsets};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// simdutf8 leaves anything shorter than this to the standard library.
const BLOCK: usize = 64;

/// `bytes` as text, if they are ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn ascii(bytes: &[u8]) -> Option<&str> {
    let valid = if bytes.len() > BLOCK { bytes.is_ascii() } else { is_short_ascii(bytes) };
    // SAFETY: ASCII is valid UTF-8.
    valid.then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// `bytes` as text, if they are UTF-8.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn utf8(bytes: &[u8]) -> Option<&str> {
    if bytes.len() >= BLOCK {
        return simdutf8::basic::from_utf8(bytes).ok();
    }
    // SAFETY: either check shows that the bytes are valid UTF-8.
    (is_short_ascii(bytes) || is_short_utf8(bytes))
        .then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// `text.to_owned()`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn string(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    copy(text.as_bytes(), bytes.spare_capacity_mut());
    // SAFETY: `copy` initialized that many bytes, with valid UTF-8.
    unsafe {
        bytes.set_len(text.len());
        String::from_utf8_unchecked(bytes)
    }
}

/// `String::from_utf8(bytes).ok()`.
#[inline]
pub fn into_string(bytes: Vec<u8>) -> Option<String> {
    utf8(&bytes)?;
    // SAFETY: just checked.
    Some(unsafe { String::from_utf8_unchecked(bytes) })
}

/// For at most [`BLOCK`] bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_short_ascii(bytes: &[u8]) -> bool {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pieces<const N: usize>(bytes: &[u8]) -> bool {
        let mut all = [0; N];
        for at in piece_offsets::<N>(bytes.len()) {
            // SAFETY: `at + N` is at most `bytes.len()`, and an array of bytes needs no alignment.
            let piece = unsafe { bytes.as_ptr().add(at).cast::<[u8; N]>().read() };
            all = core::array::from_fn(|i| all[i] | piece[i]);
        }
        all.iter().fold(true, |ascii, byte| ascii & byte.is_ascii())
    }

    match bytes.len() {
        0 => true,
        1..4 => pieces::<1>(bytes),
        4..16 => pieces::<4>(bytes),
        _ => pieces::<16>(bytes),
    }
}

/// Pads with zeros to a whole block. They can neither complete nor break a character.
#[inline]
fn is_short_utf8(bytes: &[u8]) -> bool {
    let mut block = [MaybeUninit::new(0); BLOCK];
    copy(bytes, &mut block);
    // SAFETY: the block was initialized when it was made.
    simdutf8::basic::from_utf8(unsafe { block.assume_init_ref() }).is_ok()
}
