//! The checked cursor that all decoding goes through.

mod bits;
mod lending;
#[cfg_attr(not(feature = "alloc"), path = "no_notes.rs")]
mod notes;

use super::{Datum, Done, Got, Io, Mode, Owner, Role};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind};
use crate::heap::Held;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use notes::Notes;

pub struct Reader<'de, M> {
    rest: &'de [u8],
    /// How many bits of `rest[0]` have been read.
    bit: u32,
    input: &'de [u8],
    /// Whether `rest` ends where a region does, so that more input could not extend it.
    bounded: bool,
    /// Bytes that no list has yet reserved memory for. Nested lists cannot each claim them all.
    pub(crate) unclaimed: usize,
    pub(crate) budget: Budget,
    /// The buffer that holds `input`.
    pub(crate) owner: Owner<'de>,
    /// A destructor would keep the reader in memory and not in registers. So only a traced reader
    /// has these, and whoever makes one must end with [`take_notes`](Self::take_notes).
    notes: ManuallyDrop<Option<Held<Notes>>>,
    mode: PhantomData<M>,
}

/// What lies outside the region that a reader is in.
#[derive(Clone, Copy, Default)]
pub struct Outside<'de> {
    after: &'de [u8],
    bounded: bool,
}

impl<M: Mode> Io<M> for Reader<'_, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn progress(&self) -> usize {
        self.budget.bytes.origin + self.offset()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn refuse(&self, kind: ErrorKind) -> M::Error {
        self.fail(kind)
    }
}

impl<'de, M: Mode> Reader<'de, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        Self { bounded: false, ..Self::over(bytes, Budget::default()) }
    }

    /// A reader of `bytes` that are whole, and a part of a message with this `budget`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn over(bytes: &'de [u8], budget: Budget) -> Self {
        let (notes, mode) = (ManuallyDrop::new(None), PhantomData);
        Self {
            rest: bytes,
            bit: 0,
            input: bytes,
            bounded: true,
            unclaimed: bytes.len(),
            budget,
            owner: Owner::default(),
            notes,
            mode,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_notes(&mut self) -> Option<Held<Notes>> {
        self.notes.take()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rest(&self) -> &'de [u8] {
        self.rest
    }

    /// `rest` must be a part of the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set_rest(&mut self, rest: &'de [u8]) {
        self.rest = rest;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn offset(&self) -> usize {
        self.rest.as_ptr().addr().wrapping_sub(self.input.as_ptr().addr())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn input(&self) -> &'de [u8] {
        self.input
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_bounded(&self) -> bool {
        self.bounded
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fail(&self, kind: ErrorKind) -> M::Error {
        self.fail_at(self.offset(), kind)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fail_at(&self, offset: usize, kind: ErrorKind) -> M::Error {
        M::fail(|| Error::new(kind, offset))
    }

    /// Places the outcome of a check at `offset`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check<T>(&self, offset: usize, outcome: Result<T, ErrorKind>) -> Got<T, M> {
        match outcome {
            Ok(value) => Ok(value),
            Err(kind) => Err(self.fail_at(offset, kind)),
        }
    }

    /// The error for wanting `len` bytes when there are fewer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn short_of(&self, len: usize) -> M::Error {
        let needed = len.wrapping_sub(self.rest.len());
        self.fail(if self.bounded { ErrorKind::Overrun } else { ErrorKind::Truncated { needed } })
    }

    /// Checks once for the next `len` bytes, which lets the optimizer drop the checks within them.
    /// A traced run goes on, to find the field that is cut.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect(&self, len: usize) -> Done<M> {
        if !M::TRACED && self.rest.len() < len { Err(M::retry()) } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_empty(&self) -> Done<M> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(self.fail(ErrorKind::TrailingBytes(left))),
        }
    }

    /// Confines the reader to its next `len` bytes. Unless they `are_whole`, more input would extend
    /// them if it would extend what holds them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn confine(&mut self, len: usize, are_whole: bool) -> Got<Outside<'de>, M> {
        let inside = self.take(len)?;
        let outside = Outside { after: self.rest, bounded: self.bounded };
        (self.rest, self.bounded) = (inside, self.bounded | are_whole);
        Ok(outside)
    }

    /// Leaves a region, which must have been read to its end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn release(&mut self, outside: Outside<'de>) -> Done<M> {
        self.check_empty()?;
        (self.rest, self.bounded) = (outside.after, outside.bounded);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&mut self, len: usize) -> Got<&'de [u8], M> {
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else {
            return Err(self.short_of(len));
        };
        self.rest = rest;
        Ok(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_array<const N: usize>(&mut self) -> Got<[u8; N], M> {
        let Some((bytes, rest)) = self.rest.split_first_chunk() else {
            return Err(self.short_of(N));
        };
        self.rest = rest;
        Ok(*bytes)
    }

    /// The next `len` bytes or, if the input ends before them, its last `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn peek_clamped(&self, len: usize) -> Option<&'de [u8]> {
        let start = self.offset().min(self.input.len().checked_sub(len)?);
        Some(&self.input[start..][..len])
    }

    /// Runs `read`, and goes back to where it started unless that returns `true`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_if(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = (self.rest, self.bit);
        let taken = read(self);
        if !taken {
            (self.rest, self.bit) = before;
        }
        taken
    }

    /// Tells the recorder what the bits read since the last note were.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note(&mut self, role: Role, value: impl FnOnce() -> Datum) {
        self.note_back(0, role, value);
    }

    /// Runs `read` as the part `name`, for the recorder and for errors.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn named<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Got<T, M>) -> Got<T, M> {
        self.enter(name);
        let value = read(self);
        self.leave();
        M::within(value, name)
    }
}
