//! The checked cursor that all decoding goes through.

use super::{Done, Got, Limits, Mode, Traced};
use crate::layout::Endian;
use crate::trace::Recorder;
use crate::{Error, ErrorKind, Input, Role, Span};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

pub struct Reader<'de, M> {
    rest: &'de [u8],
    /// How many bits of `rest[0]` a bit run has read.
    bit: u32,
    input: &'de [u8],
    /// Whether `rest` ends where a region does, so that more input could not extend it.
    pub(super) bounded: bool,
    /// Bytes that no list has yet reserved memory for. Nested lists cannot each claim them all.
    pub(crate) unclaimed: usize,
    pub(crate) limits: Limits,
    /// A destructor would keep the reader in memory and not in registers, so whoever starts a
    /// recording must end it.
    recorder: ManuallyDrop<Option<Box<Recorder>>>,
    mode: PhantomData<M>,
}

impl<'de> Reader<'de, Traced> {
    pub(crate) fn recording(bytes: &'de [u8]) -> Self {
        Self { recorder: ManuallyDrop::new(Some(Box::default())), ..Self::new(bytes) }
    }

    pub(crate) fn into_spans(mut self) -> Vec<Span> {
        self.recorder.take().map(|recorder| recorder.spans).unwrap_or_default()
    }
}

impl<'de, M: Mode> Reader<'de, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        Self {
            rest: bytes,
            bit: 0,
            input: bytes,
            bounded: false,
            unclaimed: bytes.len(),
            limits: Limits::default(),
            recorder: ManuallyDrop::new(None),
            mode: PhantomData,
        }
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
    pub(crate) fn input_len(&self) -> usize {
        self.input.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_aligned(&self) -> bool {
        self.bit == 0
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
    pub(crate) fn check_empty(&self) -> Done<M> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(self.fail(ErrorKind::TrailingBytes(left))),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn descend(&mut self, size: usize) -> Done<M> {
        let outcome = self.limits.descend(size);
        self.check(self.offset(), outcome)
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

    /// Says what is already so, to make it a constant for the run that starts here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn start_run(&mut self) {
        self.bit = 0;
    }

    /// Takes 1 to 56 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_bits(&mut self, width: u32, endian: Endian) -> Got<u64, M> {
        let end = self.bit + width;
        let len = end.div_ceil(8) as usize;
        let Some(bytes) = self.rest.get(..len) else { return Err(self.short_of(len)) };
        let mut word = [0; 8];
        word[..len].copy_from_slice(bytes);
        let value = match endian {
            Endian::Big => u64::from_be_bytes(word) >> (64 - end),
            Endian::Little => u64::from_le_bytes(word) >> self.bit,
        };
        self.rest = &self.rest[end as usize / 8..];
        self.bit = end % 8;
        self.record(|recorder| recorder.bit_order = Some(endian));
        Ok(value & ((1 << width) - 1))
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

    /// Lets a user's code read. Unless `watched`, the recorder does not see it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend<T>(
        &mut self,
        watched: bool,
        read: impl FnOnce(&mut Input<'de>) -> Result<T, Error>,
    ) -> Got<T, M> {
        let Self { rest, bit, input, bounded, unclaimed, limits, .. } = *self;
        let (start, recorder) =
            (self.offset(), ManuallyDrop::new(self.recorder.take_if(|_| watched)));
        let mode = PhantomData;
        let mut input =
            Input(Reader { rest, bit, input, bounded, unclaimed, limits, recorder, mode });
        let outcome = read(&mut input);
        // A codec that recovers from an error may not have left its regions, containers or runs.
        let read = input.0.offset().wrapping_sub(start);
        self.rest = rest.get(read..).unwrap_or(rest);
        self.unclaimed = input.0.unclaimed;
        self.limits = input.0.limits;
        self.limits.depth = limits.depth;
        if watched {
            self.recorder = input.0.recorder;
        }
        outcome.map_err(|error| M::fail(|| error.or_at(start)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_watched(&self) -> bool {
        M::TRACED && self.recorder.is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(&mut self, event: impl FnOnce(&mut Recorder)) {
        if M::TRACED
            && let Some(recorder) = &mut *self.recorder
        {
            core::hint::cold_path();
            event(recorder);
        }
    }

    /// Tells the recorder what the bits read since the last note were.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note(&mut self, role: Role, value: impl FnOnce() -> String) {
        self.note_back(0, role, value);
    }

    /// Like [`note`](Self::note), but leaves the last `bytes` to the next note.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_back(&mut self, bytes: usize, role: Role, value: impl FnOnce() -> String) {
        if self.is_watched() {
            let end = (self.offset() - bytes) * 8 + self.bit as usize;
            self.record(|recorder| recorder.note(end, role, value()));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn name_flags(&mut self, flags: impl FnOnce() -> Vec<(&'static str, u128)>) {
        self.record(|recorder| recorder.name_flags(&flags()));
    }

    /// Runs `read` as the part `name`, for the recorder and for errors.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn named<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Got<T, M>) -> Got<T, M> {
        self.enter(name);
        let value = read(self);
        self.leave();
        M::within(value, name)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&mut self, name: &str) {
        self.record(|recorder| recorder.enter(name));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter_item(&mut self, index: usize) {
        self.record(|recorder| recorder.enter(&format!("[{index}]")));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn leave(&mut self) {
        self.record(Recorder::leave);
    }
}
