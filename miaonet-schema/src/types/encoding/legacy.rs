//! The encodings of encoding_rs.

use alloc::vec::Vec;
use encoding_rs::{EncoderResult, Encoding};

/// The bytes of `text`, or its first character that would not come back from them.
pub fn encode(encoding: &'static Encoding, text: &str) -> Result<Vec<u8>, char> {
    let mut encoder = encoding.new_encoder();
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len() + 8), text);
    loop {
        match encoder.encode_from_utf8_to_vec_without_replacement(rest, &mut bytes, true) {
            (EncoderResult::InputEmpty, _) => break,
            (EncoderResult::Unmappable(c), _) => return Err(c),
            (EncoderResult::OutputFull, read) => {
                rest = &rest[read..];
                bytes.reserve(rest.len() + 16);
            }
        }
    }
    // Some characters map one way only: Shift_JIS writes `¥` as the byte that it reads as `\`.
    let read_back = encoding.decode_without_bom_handling(&bytes).0;
    if read_back == text {
        return Ok(bytes);
    }
    let changed = text.chars().zip(read_back.chars()).find(|(written, read)| written != read);
    Err(changed.map_or(char::REPLACEMENT_CHARACTER, |(written, _)| written))
}
