//! What the fuzz targets have in common.

#[path = "../../miaonet-schema/tests/laws/oracle.rs"]
pub mod oracle;

/// Makes dice of the fuzzer's input: each call gives a number below its argument, and zeros once
/// the input has run out.
pub fn roll(input: &mut &[u8], sides: usize) -> usize {
    let width = if sides > 256 { 2 } else { 1 };
    let bytes = input.split_off(..width).unwrap_or_else(|| std::mem::take(input));
    bytes.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)) % sides
}

/// `input` as the ID and payload of a MiaoNet frame, since a mutation seldom keeps a length right.
pub fn miaonet_frame(input: &[u8]) -> Vec<u8> {
    [&(input.len().saturating_sub(2) as u16).to_le_bytes(), input].concat()
}
