//! Small changes to a message.

use fastrand::Rng;

/// Inserts, removes or changes a byte, or cuts the end off. A seed always makes the same change.
pub fn corrupt(bytes: &mut Vec<u8>, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let at = rng.u64(..=bytes.len() as u64) as usize;
    let byte = [0, 1, 2, 0x7f, 0x80, 0xff, rng.u8(..)][usize::from(rng.u8(..7))];
    match (rng.u8(..8), bytes.get_mut(at)) {
        (0, _) | (_, None) => bytes.insert(at, byte),
        (1, _) => _ = bytes.remove(at),
        (2, _) => bytes.truncate(at),
        (3, Some(old)) => *old ^= 1 << rng.u8(..8),
        (4, Some(old)) => *old = old.wrapping_add(1),
        (_, Some(old)) => *old = byte,
    }
}
