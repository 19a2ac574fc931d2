//! Changes to a good message.

use corpus::Root;
use fastrand::Rng;
use miaonet_schema::{ErrorKind, Role};

/// Ends of ranges, varints that are padded or overflow, and text that some decoders let through.
const PATTERNS: &[&[u8]] = &[
    b"\0",
    b"\x01",
    b"\x02",
    b"\x7f",
    b"\x80",
    b"\xff",
    b"\0\0",
    b"\xff\xff",
    b"\x80\0",
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\x7f\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\x80\0\0\0",
    b"\0\0\0\x80",
    b"\xff\xff\xff\xff\x07",
    b"\xff\xff\xff\xff\x0f",
    b"\xff\xff\xff\xff\x1f",
    b"\x81\x80\x80\x80\0",
    b"\x81\x80\x80\x80\x80\0",
    b"\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02",
    b"\xc0\x80",
    b"\xc1\x81",
    b"\xed\xa0\x80",
    b"\xef\xbb\xbf",
    b"\xf0\x9f\x98\x80",
    b"\xf4\x90\x80\x80",
    b"\xd8\0",
    b"\0\xdc",
];

/// `count` corruptions of `message`. Half are at a hidden integer, such as a length or a tag.
pub fn corruptions(root: &Root, message: &[u8], count: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    let explanation = (root.codec)().explain(message);
    let hidden = explanation.spans().iter().filter(|span| span.role != Role::Value);
    let hidden: Vec<_> = hidden.map(|span| span.bits.start / 8).collect();
    let corruption = |_| {
        let mut bytes = message.to_vec();
        for _ in 0..rng.choice([1, 1, 1, 2, 3]).unwrap_or(1) {
            let aimed = rng.choice(&hidden).filter(|_| rng.bool());
            let at = aimed.copied().unwrap_or_else(|| rng.usize(..=bytes.len())).min(bytes.len());
            change(&mut bytes, at, rng);
        }
        if rng.bool() {
            repair_checksums(root, &mut bytes);
        }
        bytes
    };
    (0..count).map(corruption).collect()
}

fn change(bytes: &mut Vec<u8>, at: usize, rng: &mut Rng) {
    let pattern = PATTERNS[rng.usize(..PATTERNS.len())];
    let end = |len: usize| bytes.len().min(at + len);
    let byte = bytes.get(at).copied().unwrap_or(0);
    let (replaced, new) = match rng.u8(..12) {
        0 | 1 => (end(1), vec![byte ^ 1 << rng.u8(..8)]),
        2 => (end(1), vec![byte.wrapping_add(1)]),
        3 => (end(1), vec![byte.wrapping_sub(1)]),
        4 => (end(1), vec![rng.u8(..)]),
        5 | 6 => (end(pattern.len()), pattern.into()),
        7 => (end(1), pattern.into()),
        8 => (end(rng.usize(1..4)), Vec::new()),
        // The same varint, with a group of padding.
        9 => (end(1), vec![byte | 0x80, 0]),
        // A key again, or more levels.
        10 => {
            (at, bytes[at..end(rng.usize(1..5))].repeat(rng.choice([1, 1, 20, 140]).unwrap_or(1)))
        }
        _ => {
            let (len, from) = (rng.usize(1..5), rng.usize(..=bytes.len()));
            (end(len), bytes[from..bytes.len().min(from + len)].into())
        }
    };
    bytes.splice(at..replaced, new);
}

/// Stores the sums that Rust computes, so that the fields behind them are read.
fn repair_checksums(root: &Root, bytes: &mut [u8]) {
    const MOST_SUMS: usize = 3;

    for _ in 0..MOST_SUMS {
        let Err(error) = (root.codec)().decode(bytes) else { return };
        let &ErrorKind::BadChecksum { stored, computed } = error.kind() else { return };
        let forms = |sum: i128, width: usize| {
            [sum.to_le_bytes()[..width].to_vec(), sum.to_be_bytes()[16 - width..].to_vec()]
        };
        let widths = (1..=8).filter(|width| (stored | computed) >> (8 * width) <= 0);
        let mut pairs =
            widths.flat_map(|width| forms(stored, width).into_iter().zip(forms(computed, width)));
        let place = &mut bytes[error.offset()..];
        let Some((_, right)) = pairs.find(|(wrong, _)| place.starts_with(wrong)) else { return };
        place[..right.len()].copy_from_slice(&right);
    }
}
