//! How a read buffer grows and shrinks.

use super::{BATCH, RETAINED};
use crate::wire::{Owner, Shareable};
use alloc::vec::Vec;
use core::ops::Range;

/// What a quiet stream reads at a time, at least.
const SMALL_READ: usize = 4 * 1024;
/// How many packets a flood of large ones is read at a time, up to `FLOOD_BYTES`. It is few enough
/// for a field that fills one to share the buffer.
const FLOOD_PACKETS: usize = 3;
const FLOOD_BYTES: usize = 256 * 1024;

#[derive(Debug)]
pub(super) struct ReadBuffer {
    /// Past `pending` it may hold stale bytes, which spare a reader the zeroing of its room.
    bytes: Shareable,
    pending: Range<usize>,
    /// The most that it has held.
    peak: usize,
}

impl ReadBuffer {
    pub const EMPTY: Self = Self { bytes: Shareable::EMPTY, pending: 0..0, peak: 0 };

    #[inline]
    pub fn pending(&self) -> &[u8] {
        &self.bytes.bytes()[self.pending.clone()]
    }

    /// The last `len` pending bytes.
    pub fn tail_mut(&mut self, len: usize) -> &mut [u8] {
        if self.bytes.is_shared() {
            self.move_to(self.bytes.capacity());
        }
        &mut self.bytes.make_mut()[self.pending.end - len..self.pending.end]
    }

    /// What a scanner takes: the bytes, how many of them are used, and their owner.
    #[inline]
    pub fn lend(&mut self) -> (&[u8], &mut usize, Owner<'_>) {
        (&self.bytes.bytes()[..self.pending.end], &mut self.pending.start, self.bytes.as_owner())
    }

    pub fn advance(&mut self, len: usize) {
        self.pending.start += len;
    }

    /// Lets `append` add to the pending bytes.
    #[inline]
    pub fn append<R>(&mut self, append: impl FnOnce(&mut Vec<u8>) -> R) -> R {
        let bytes = self.bytes.make_mut();
        bytes.truncate(self.pending.end);
        let outcome = append(bytes);
        self.pending.end = bytes.len();
        outcome
    }

    pub fn room(&mut self) -> &mut [u8] {
        let bytes = self.bytes.make_mut();
        bytes.resize(bytes.capacity(), 0);
        &mut bytes[self.pending.end..]
    }

    pub fn fill(&mut self, len: usize) {
        self.pending.end += len;
    }

    /// Readies it to take `len` bytes that have come.
    pub fn prepare_push(&mut self, len: usize) {
        let needed = self.pending.len() + len;
        if self.bytes.is_shared() || self.bytes.capacity() > RETAINED.max(4 * needed) {
            self.move_to(needed);
        } else if self.pending.start >= self.pending.len() {
            // Moving no more than was used up keeps the copying linear.
            self.move_to_front();
        }
    }

    /// Readies it for a read, when it holds the start of a packet of `wanted` bytes or more.
    #[inline]
    pub fn prepare_read(&mut self, wanted: usize) {
        let (held, capacity) = (self.pending.len(), self.bytes.capacity());
        let wanted = wanted.max(held + 1);
        self.peak = self.peak.max(self.pending.end);
        let size = self.size_for(wanted);
        if size != capacity || self.bytes.is_shared() {
            self.move_to(size);
        } else if self.pending.start >= held || capacity - self.pending.start < wanted {
            self.move_to_front();
        }
    }

    pub fn is_large(&self) -> bool {
        self.bytes.capacity() > RETAINED
    }

    #[inline]
    fn size_for(&self, wanted: usize) -> usize {
        let capacity = self.bytes.capacity();
        let last_read_filled_it = capacity > 0 && self.pending.end == capacity;
        if last_read_filled_it {
            let useful = if self.pending.start > 0 {
                wanted.saturating_mul(FLOOD_PACKETS).min(FLOOD_BYTES)
            } else {
                // A packet with no length in its header wants one byte more each time. Growing by a
                // factor keeps its copying linear.
                capacity.saturating_mul(2)
            };
            // A claimed length is believed only in proportion to the bytes that have come.
            let earned = capacity.saturating_mul(4).max(self.peak);
            let size = useful.max(wanted).min(earned).max(BATCH);
            if size > capacity { size + SMALL_READ } else { capacity }
        } else if capacity == 0 || self.is_large() && wanted <= BATCH {
            self.pending.len() + 2 * SMALL_READ
        } else {
            capacity
        }
    }

    #[inline]
    fn move_to_front(&mut self) {
        if self.pending.start > 0 && !self.pending.is_empty() {
            self.bytes.make_mut().copy_within(self.pending.clone(), 0);
        }
        self.pending = 0..self.pending.len();
    }

    fn move_to(&mut self, capacity: usize) {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(self.pending());
        (self.pending, self.bytes) = (0..bytes.len(), Shareable::new(bytes));
    }
}
