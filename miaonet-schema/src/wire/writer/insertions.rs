//! Widening a prefix once its value is known.

use super::Writer;
use crate::error::ErrorKind;
use crate::wire::{Done, Mode};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

#[cfg(feature = "alloc")]
const MOVES_PER_BYTE: usize = 8;

/// Bytes that have yet to be put in before `at`.
#[cfg(feature = "alloc")]
pub(super) struct Insertion {
    at: usize,
    bytes: Vec<u8>,
}

impl<M: Mode> Writer<'_, M> {
    /// Puts `bytes` in before the mark `at`, to widen a prefix. Marks after `at` become invalid.
    ///
    /// Moving what follows for each of many nested prefixes would take quadratic time. So once
    /// the moves outweigh the message, insertions wait, to be made together.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert(&mut self, at: usize, bytes: &[u8]) -> Done<M> {
        if M::TRACED && self.extras.as_ref().is_some_and(|extras| extras.positioned >= Some(at)) {
            return Err(self.fail(ErrorKind::PositionMoved));
        }
        self.tail.shift(bytes.len());
        if self.only_count(|| bytes.len()) {
            return Ok(());
        }
        let end = self.mark();
        // With no heap, prefixes cannot nest deeply.
        #[cfg(feature = "alloc")]
        if self.moved > end.saturating_mul(MOVES_PER_BYTE) || self.waits_after(at) {
            if !M::TRACED {
                return Err(M::retry());
            }
            self.unwritten += bytes.len();
            self.extras
                .get_or_insert_default()
                .insertions
                .push(Insertion { at, bytes: bytes.into() });
            return Ok(());
        }
        self.moved += end - at;
        self.put(bytes)?;
        widen(self.unsettled(at), bytes);
        Ok(())
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn waits_after(&self, mark: usize) -> bool {
        M::TRACED
            && self
                .extras
                .as_ref()
                .and_then(|extras| extras.insertions.last())
                .is_some_and(|last| last.at > mark)
    }

    /// Makes the insertions that wait after `_mark`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn settle(&mut self, _mark: usize) -> Done<M> {
        #[cfg(feature = "alloc")]
        if self.waits_after(_mark) {
            return self.make_insertions(_mark);
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    #[cold]
    fn make_insertions(&mut self, mark: usize) -> Done<M> {
        let Some(all) = self.extras.as_mut().map(|extras| &mut extras.insertions) else {
            return Ok(());
        };
        let first = all.iter().rposition(|it| it.at <= mark).map_or(0, |last| last + 1);
        let mut insertions = all.split_off(first);
        insertions.sort_unstable_by_key(|insertion| insertion.at);
        let mut shift = insertions.iter().map(|insertion| insertion.bytes.len()).sum();
        let mut end = self.mark();
        self.put_filled(shift, |_| {})?;
        self.unwritten -= shift;
        let written = self.cursor.written();
        for Insertion { at, bytes } in insertions.into_iter().rev() {
            written.copy_within(at..end, at + shift);
            shift -= bytes.len();
            written[at + shift..][..bytes.len()].copy_from_slice(&bytes);
            end = at;
        }
        Ok(())
    }
}

/// Moves `tail` up by the length of `bytes`, over its own end, and puts them at its start.
#[inline(never)]
fn widen(tail: &mut [u8], bytes: &[u8]) {
    tail.copy_within(..tail.len() - bytes.len(), bytes.len());
    tail[..bytes.len()].copy_from_slice(bytes);
}
