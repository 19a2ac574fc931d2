//! Widening a prefix once its value is known.

use super::Writer;
use crate::error::ErrorKind;
use crate::wire::{Done, Mode};

/// Bytes that have yet to be put in before `at`.
#[cfg(feature = "alloc")]
pub(super) struct Insertion {
    at: usize,
    len: usize,
    bytes: [u8; 32],
}

impl<M: Mode> Writer<'_, M> {
    /// Puts `bytes` in place of the one byte at the mark `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn widen(&mut self, at: usize, bytes: &[u8]) -> Done<M> {
        if !M::MEASURES {
            self.unsettled(at)[0] = bytes[0];
        }
        if bytes.len() > 1 { self.insert(at + 1, &bytes[1..]) } else { Ok(()) }
    }

    /// Puts `bytes` in before the mark `at`, to widen a prefix. Marks after `at` become invalid.
    ///
    /// Moving what follows for each of many nested prefixes would take quadratic time. So once
    /// the moves outweigh the message, insertions wait, to be made together.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn insert(&mut self, at: usize, bytes: &[u8]) -> Done<M> {
        if M::TRACED && self.extras.as_ref().is_some_and(|extras| extras.positioned >= Some(at)) {
            return Err(self.fail(ErrorKind::PositionMoved));
        }
        self.tail.shift(bytes.len());
        let end = self.mark();
        if self.only_count(|| bytes.len()) {
            self.moved = self.moved.wrapping_add(end - at);
            return Ok(());
        }
        // With no heap, prefixes cannot nest deeply.
        #[cfg(feature = "alloc")]
        if self.has_moved_too_much() || self.waits_after(at) {
            if !M::TRACED {
                return Err(M::retry());
            }
            self.unwritten += bytes.len();
            let mut insertion = Insertion { at, len: bytes.len(), bytes: [0; 32] };
            insertion.bytes[..bytes.len()].copy_from_slice(bytes);
            self.extras.get_or_insert_default().insertions.push(insertion);
            return Ok(());
        }
        self.moved += end - at;
        self.put(bytes)?;
        shift_in(self.unsettled(at), bytes);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn has_moved_too_much(&self) -> bool {
        // An untraced run cannot let insertions wait, and would have to start again.
        let moves_per_byte = if M::TRACED { 4 } else { 8 };
        self.moved / moves_per_byte > self.mark()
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
        let mut shift = insertions.iter().map(|insertion| insertion.len).sum();
        let mut end = self.mark();
        self.put_filled(shift, |_| {})?;
        self.unwritten -= shift;
        let written = self.cursor.written();
        for &Insertion { at, len, ref bytes } in insertions.iter().rev() {
            written.copy_within(at..end, at + shift);
            shift -= len;
            written[at + shift..][..len].copy_from_slice(&bytes[..len]);
            end = at;
        }
        Ok(())
    }
}

/// Moves `tail` up by the length of `bytes`, over its own end, and puts them at its start.
#[inline(never)]
fn shift_in(tail: &mut [u8], bytes: &[u8]) {
    tail.copy_within(..tail.len() - bytes.len(), bytes.len());
    tail[..bytes.len()].copy_from_slice(bytes);
}
