//! Puts a checksum's function into words. It is known by what it gives, so it may be renamed,
//! rewritten or replaced with a built-in one.

use super::phrase::say;
use super::terms::Holder;
use super::{Piece, Statement};
use crate::checksum::{INTERNET, SUM, XOR};
use crate::layout::{Int, Sum};
use alloc::format;
use alloc::vec::Vec;

/// The usual check of a CRC.
const CHECK: &[u8] = b"123456789";
/// The lengths of the other probes. A sum of 250 bytes does not yet overflow a `u16`, which would
/// make the record depend on the build profile.
const LENGTHS: [usize; 4] = [9, 33, 64, 250];

impl Holder<'_> {
    pub fn sum(self, sum: &Sum, int: Int) -> Statement {
        let (name, formula) = match sum {
            Sum::Internet => ("INTERNET".into(), None),
            Sum::Add => ("SUM".into(), None),
            Sum::Xor => ("XOR".into(), None),
            Sum::Crc(crc) => (crc.name.into(), None),
            Sum::Own { formula, .. } => {
                let formula = self.formula(formula);
                (formula.worded.as_written(), Some(formula))
            }
        };
        let probe = |bytes: &[u8]| guarded(bytes, || compute(sum, bytes, int));
        let check = probe(CHECK);
        let results: Vec<_> =
            [check].into_iter().chain(LENGTHS.map(|len| probe(&noise(len)))).collect();
        match formula {
            Some(formula) if results.iter().all(Option::is_none) => formula,
            _ => {
                let word = |result: &Option<i128>| {
                    result.map_or(Piece::text("?"), |sum| Piece::text(format!("{sum:#x}")))
                };
                let worded = check.map_or(Piece::text(&name), |check| {
                    Piece::named(&name, format_args!("{check:#x}"))
                });
                Statement::both(
                    worded,
                    say!["gives ", Statement::join(results.iter().map(word), " ")],
                )
            }
        }
    }
}

/// `None` if it needs more than the bytes.
fn compute(sum: &Sum, bytes: &[u8], int: Int) -> Option<i128> {
    let built_in: u128 = match sum {
        Sum::Internet => INTERNET(bytes).into(),
        Sum::Add => SUM(bytes).into(),
        Sum::Xor => XOR(bytes).into(),
        Sum::Crc(crc) => (crc.call)(bytes),
        Sum::Own { call, .. } => return call.map(|call| call(bytes)),
    };
    Some(int.wrap(built_in))
}

/// Bytes of every sort, with no pattern for two sums to agree on. Records depend on them.
fn noise(len: usize) -> Vec<u8> {
    let step = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    core::iter::successors(Some(0xdead_beef), step)
        .map(|state| state.to_be_bytes()[0])
        .take(len)
        .collect()
}

/// A user's function may panic on bytes that its type could never give it.
#[cfg(all(feature = "std", panic = "unwind"))]
fn guarded(_: &[u8], sum: impl FnOnce() -> Option<i128>) -> Option<i128> {
    std::panic::catch_unwind(core::panic::AssertUnwindSafe(sum)).ok()?
}

/// Where a panic cannot be caught, it gets only as many bytes as the check has.
#[cfg(not(all(feature = "std", panic = "unwind")))]
fn guarded(bytes: &[u8], sum: impl FnOnce() -> Option<i128>) -> Option<i128> {
    (bytes.len() == CHECK.len()).then(sum)?
}
