//! The cursor that all encoding goes through, in one pass.

mod bits;
mod insertions;
mod lending;
mod tail;

pub use tail::Tail;

use super::{Done, Got, Io, Mode, Watch};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind};
use crate::heap::Held;
use crate::raw::{Buffer, Cursor, Pod};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

/// It has no destructor, and an untraced one is never lent to a function that is not inlined.
/// Either would keep its fields in memory and not in registers.
pub struct Writer<'w, M> {
    cursor: Cursor<'w>,
    /// Bytes that count towards the position but are not in the cursor: all of them when
    /// measuring, and otherwise those of waiting insertions.
    unwritten: usize,
    /// The bits that have not been stored yet, and their number.
    partial: (u64, u32),
    /// How many of those a stream has added since it last stored any.
    gathered: u32,
    tail: Tail,
    /// How many bytes have been moved to widen prefixes.
    moved: usize,
    /// Whether an untraced run has given up for want of room.
    pub(super) is_full: bool,
    pub(super) watch: Watch,
    /// When measuring, a digest of where floats were -0.0.
    pub(crate) negative_zeros: usize,
    pub(crate) budget: Budget,
    /// Only a traced writer has them, and whoever makes one must end with [`finish`](Self::finish).
    extras: ManuallyDrop<Option<Held<Extras>>>,
    mode: PhantomData<M>,
}

#[derive(Default)]
pub(crate) struct Extras {
    #[cfg(feature = "alloc")]
    insertions: alloc::vec::Vec<insertions::Insertion>,
    /// What codecs keep for the length of the message.
    pub state: super::custom::States,
    /// The last mark at which a codec asked for its position.
    pub positioned: Option<usize>,
}

impl<M> Default for Writer<'_, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self {
            cursor: Cursor::default(),
            unwritten: 0,
            partial: (0, 0),
            gathered: 0,
            tail: Tail::default(),
            moved: 0,
            is_full: false,
            watch: Watch::default(),
            negative_zeros: 0,
            budget: Budget::default(),
            extras: ManuallyDrop::new(None),
            mode: PhantomData,
        }
    }
}

impl<M: Mode> Io<M> for Writer<'_, M> {
    /// A fast run would keep more of each type in memory, and seldom gets far into a deep message.
    const GOES_DEEP: bool = M::TRACED || M::MEASURES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn progress(&self) -> usize {
        self.position()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn refuse(&self, kind: ErrorKind) -> M::Error {
        self.fail(kind)
    }
}

impl<'w, M: Mode> Writer<'w, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn appending_to(buffer: &'w mut impl Buffer) -> Self {
        Self { cursor: Cursor::new(buffer), ..Self::default() }
    }

    /// Ends the message. If its `outcome` is good, the buffer gets it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish(mut self, outcome: Done<M>) -> Done<M> {
        let outcome = match outcome {
            Ok(()) => self.close_message(),
            failure => failure,
        };
        if M::TRACED {
            *self.extras = None;
        }
        outcome.map(|()| self.cursor.commit())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close_message(&mut self) -> Done<M> {
        self.close_region(Tail::default())?;
        self.settle(0)
    }

    /// The length of the message so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> usize {
        self.cursor.len() + self.unwritten
    }

    /// A place to come back to, with [`since`](Self::since).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark(&self) -> usize {
        if M::MEASURES { self.unwritten } else { self.cursor.len() }
    }

    /// The finished bytes after `mark`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn since(&mut self, mark: usize) -> Got<&mut [u8], M> {
        Ok(&mut self.finished_after(mark)?[mark..])
    }

    /// All bytes so far, of which those after `mark` are finished.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finished_after(&mut self, mark: usize) -> Got<&mut [u8], M> {
        if M::MEASURES {
            return Err(M::retry());
        }
        self.settle(mark)?;
        Ok(self.cursor.written())
    }

    /// Takes the last `len` bytes back. They must be finished.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn retract(&mut self, len: usize) {
        if M::MEASURES {
            self.unwritten -= len;
        } else {
            self.cursor.truncate(self.cursor.len() - len);
        }
    }

    /// Up to `len` finished bytes after `mark`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn first_bytes(&mut self, mark: usize, len: usize) -> Got<&[u8], M> {
        // Widening a prefix never changes its first byte.
        let bytes = if len == 1 && !M::MEASURES { self.unsettled(mark) } else { self.since(mark)? };
        Ok(&bytes[..len.min(bytes.len())])
    }

    /// The bytes after `mark`, in which widened prefixes may still be one byte long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn unsettled(&mut self, mark: usize) -> &mut [u8] {
        &mut self.cursor.written()[mark..]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fail(&self, kind: ErrorKind) -> M::Error {
        self.fail_at(self.position() + self.partial.1 as usize / 8, kind)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fail_at(&self, position: usize, kind: ErrorKind) -> M::Error {
        M::fail(|| Error::new(kind, position))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check<T>(&self, outcome: Result<T, ErrorKind>) -> Got<T, M> {
        match outcome {
            Ok(value) => Ok(value),
            Err(kind) => Err(self.fail(kind)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn limit_depth(&mut self, max_depth: Option<u32>) {
        self.budget.limit_depth(max_depth);
    }

    /// Checks once for room for `len` bytes, which lets the optimizer drop the checks within them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect(&mut self, len: usize) -> Done<M> {
        if M::MEASURES || self.cursor.room() >= len || M::TRACED && self.cursor.grow(len) {
            Ok(())
        } else {
            Err(self.full())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn full(&mut self) -> M::Error {
        if !M::TRACED {
            // Otherwise the optimizer works the flag out beforehand, on the path that succeeds.
            core::hint::black_box(());
            self.is_full = true;
        }
        self.fail(ErrorKind::BufferFull)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append(&mut self, len: usize, put: impl FnOnce(&mut Cursor<'w>) -> bool) -> Done<M> {
        if M::MEASURES {
            self.unwritten += len;
            return Ok(());
        }
        if M::TRACED {
            self.expect(len)?;
        }
        // A traced run has made room by now.
        if put(&mut self.cursor) || M::TRACED { Ok(()) } else { Err(self.full()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put(&mut self, bytes: &[u8]) -> Done<M> {
        self.append(
            bytes.len(),
            #[inline(always)]
            |cursor| cursor.put(bytes),
        )
    }

    /// Like [`put`](Self::put), for bytes whose length is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_fixed(&mut self, bytes: &[u8]) -> Done<M> {
        self.append(bytes.len(), |cursor| cursor.put_fixed(bytes))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_array<const N: usize>(&mut self, bytes: [u8; N]) -> Done<M> {
        self.append(N, |cursor| cursor.put_part(bytes, N))
    }

    /// Writes the first `len` of `bytes`, with no branch on `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_part<const N: usize>(&mut self, bytes: [u8; N], len: usize) -> Done<M> {
        // The last bytes of a buffer of just the right size must not make it grow.
        if M::TRACED && self.cursor.room() < N {
            return self.put_exactly(&bytes[..len]);
        }
        self.append(len, |cursor| cursor.put_part(bytes, len))
    }

    #[cold]
    fn put_exactly(&mut self, bytes: &[u8]) -> Done<M> {
        self.put(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_pod<T>(&mut self, pod: Pod<T>, items: &[T], swap: bool) -> Done<M> {
        self.append(
            size_of_val(items),
            #[inline(always)]
            |cursor| cursor.put_pod(pod, items, swap),
        )
    }

    /// Writes `value` if it is `present`, with no branch. It needs the room either way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_pod_if<T>(
        &mut self,
        present: bool,
        pod: Pod<T>,
        value: &T,
        swap: bool,
    ) -> Done<M> {
        debug_assert!(present || !M::TRACED, "a traced run makes room only for what it keeps");
        let len = usize::from(present) * size_of::<T>();
        self.append(
            len,
            #[inline(always)]
            |cursor| cursor.put_pod_if(present, pod, value, swap),
        )
    }

    /// Writes `len` zeros, and lets `fill` replace them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_filled(&mut self, len: usize, fill: impl FnOnce(&mut [u8])) -> Done<M> {
        let mark = self.mark();
        self.append(len, |cursor| cursor.put_zeros(len))?;
        if !M::MEASURES {
            fill(self.unsettled(mark));
        }
        Ok(())
    }

    /// Counts `len` bytes without working them out, if that is all this mode does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn only_count(&mut self, len: impl FnOnce() -> usize) -> bool {
        if M::MEASURES {
            self.unwritten += len();
        }
        M::MEASURES
    }
}
