//! What the fuzz targets have in common.

#[path = "../../miaonet-schema/tests/laws/oracle.rs"]
pub mod oracle;
#[path = "../../miaonet-schema/tests/stream/stuffed.rs"]
pub mod stuffed;

use std::io::{self, Read};

/// Gives some bytes, at most this many at a time.
pub struct Pieces<'a>(pub &'a [u8], pub usize);

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.1.min(buffer.len());
        self.0.read(&mut buffer[..len])
    }
}

/// Makes dice of the fuzzer's input: each call gives a number below its argument, and zeros once
/// the input has run out.
pub fn roll(input: &mut &[u8], sides: usize) -> usize {
    let width = if sides > 256 { 2 } else { 1 };
    let bytes = input.split_off(..width).unwrap_or_else(|| std::mem::take(input));
    bytes.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)) % sides
}

/// `text` with a few parts replaced, by bytes of `recipe` or by other parts of itself. It takes the
/// fuzzer far into a format that random bytes would seldom enter.
pub fn edited(text: &[u8], mut recipe: &[u8]) -> Vec<u8> {
    let (mut text, recipe) = (text.to_vec(), &mut recipe);
    let part = |recipe: &mut &[u8], len: usize| {
        let start = roll(recipe, len + 1);
        start..len.min(start + roll(recipe, 64))
    };
    while !recipe.is_empty() {
        let old = part(recipe, text.len());
        let new = match roll(recipe, 32) {
            len @ ..16 => recipe.split_off(..len.min(recipe.len())).unwrap().to_vec(),
            _ => text[part(recipe, text.len())].to_vec(),
        };
        text.splice(old, new);
    }
    text
}

/// `input` as the ID and payload of a MiaoNet frame, since a mutation seldom keeps a length right.
pub fn miaonet_frame(input: &[u8]) -> Vec<u8> {
    [&(input.len().saturating_sub(2) as u16).to_le_bytes(), input].concat()
}
