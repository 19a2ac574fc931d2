//! ISO 8859-1, for text that is not all ASCII.

use crate::raw;
use alloc::string::String;
use alloc::vec;

/// How many bytes `text` takes, or `None` if it has a character above U+00FF.
#[inline]
pub fn len(text: &str) -> Option<usize> {
    let highest = text.bytes().fold(0, u8::max);
    (highest <= 0xc3).then(|| text.chars().count())
}

/// Fills `out`, which has a byte for each character.
#[inline]
pub fn encode(text: &str, out: &mut [u8]) {
    // Every byte is stored, and the place moves on after the last byte of a character.
    let (mut at, mut previous) = (0, 0u8);
    for byte in text.bytes() {
        out[at] = if byte < 0x80 { byte } else { previous << 6 | byte & 0x3f };
        at += usize::from(byte < 0xc0);
        previous = byte;
    }
}

#[inline]
pub fn decode(bytes: &[u8]) -> Option<String> {
    let len = bytes.len() + bytes.iter().filter(|byte| !byte.is_ascii()).count();
    // Two bytes are stored for each character, and the second is kept only if it has two.
    let (mut out, mut at) = (vec![0; len + 1], 0);
    for &byte in bytes {
        let first = if byte.is_ascii() { byte } else { 0xc0 | byte >> 6 };
        out[at..at + 2].copy_from_slice(&[first, byte & 0xbf]);
        at += 1 + usize::from(byte >> 7);
    }
    out.truncate(len);
    raw::into_string(out)
}
