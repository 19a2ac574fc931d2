//! The cursor that all encoding goes through, in one pass.

use super::{Done, Got, Limits, Mode, Traced};
use crate::layout::Endian;
use crate::raw::{Buffer, Cursor, Pod};
use crate::{Error, ErrorKind, Output};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;

/// It has no destructor, and an untraced one is never lent to a function that is not inlined.
/// Either would keep its fields in memory and not in registers.
pub struct Writer<'w, M> {
    cursor: Cursor<'w>,
    /// Bytes that count towards the position but are not in the cursor: all of them when
    /// measuring, and otherwise those of `insertions`.
    unwritten: usize,
    /// The bits of a run that have not been stored yet, and their number.
    partial: (u64, u32),
    /// The position of the end of a `rest` field, which must also be the end of its region.
    seal: Option<usize>,
    /// Only a traced run has them.
    insertions: Option<&'w mut Vec<Insertion>>,
    /// How many bytes have been moved to widen prefixes.
    moved: usize,
    pub(crate) limits: Limits,
    mode: PhantomData<M>,
}

/// Bytes that have yet to be put in before `at`.
pub(crate) struct Insertion {
    at: usize,
    bytes: Vec<u8>,
}

impl<M> Default for Writer<'_, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self {
            cursor: Cursor::default(),
            unwritten: 0,
            partial: (0, 0),
            seal: None,
            insertions: None,
            moved: 0,
            limits: Limits::default(),
            mode: PhantomData,
        }
    }
}

impl<'w> Writer<'w, Traced> {
    #[inline]
    pub(crate) fn traced(buffer: &'w mut impl Buffer, insertions: &'w mut Vec<Insertion>) -> Self {
        Self { insertions: Some(insertions), ..Self::appending_to(buffer) }
    }
}

impl<'w, M: Mode> Writer<'w, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn appending_to(buffer: &'w mut impl Buffer) -> Self {
        Self { cursor: Cursor::new(buffer), ..Self::default() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn commit(&mut self) -> Done<M> {
        self.check_seal()?;
        self.settle(0)?;
        self.cursor.commit();
        Ok(())
    }

    /// The length of the message so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> usize {
        self.cursor.len() + self.unwritten
    }

    /// A place to come back to, with [`since`](Self::since).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark(&self) -> usize {
        self.cursor.len()
    }

    /// The finished bytes after `mark`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn since(&mut self, mark: usize) -> Got<&mut [u8], M> {
        if M::MEASURES {
            return Err(M::retry());
        }
        self.settle(mark)?;
        Ok(&mut self.cursor.written()[mark..])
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

    /// How many bits there are after the [`mark`](Self::mark).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn partial_bits(&self) -> u32 {
        self.partial.1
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
    pub(crate) fn descend(&mut self, size: usize) -> Done<M> {
        let outcome = self.limits.descend(size);
        self.check(outcome)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn limit_depth(&mut self, max_depth: Option<u32>) {
        self.limits.limit_depth(max_depth);
    }

    /// Checks once for room for `len` bytes, which lets the optimizer drop the checks within them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect(&mut self, len: usize) -> Done<M> {
        if !M::MEASURES && self.cursor.room() < len {
            if !M::TRACED {
                return Err(M::retry());
            }
            self.cursor.grow(len);
        }
        Ok(())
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
        if put(&mut self.cursor) { Ok(()) } else { Err(M::retry()) }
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

    /// Says what is already so, to make it a constant for the run that starts here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn start_run(&mut self) {
        self.partial = (0, 0);
    }

    /// Writes 1 to 56 bits. `value` must have no others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn put_bits(&mut self, value: u64, width: u32, endian: Endian) -> Done<M> {
        if self.partial.1 + width > 64 {
            self.store_whole_bytes(endian)?;
        }
        let (bits, held) = self.partial;
        let bits = if endian.is_big() { bits << width | value } else { bits | value << held };
        self.partial = (bits, held + width);
        if self.partial.1.is_multiple_of(8) { self.store_whole_bytes(endian) } else { Ok(()) }
    }

    /// At least one byte must be held.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_whole_bytes(&mut self, endian: Endian) -> Done<M> {
        let (bits, held) = self.partial;
        let (bytes, left) = match endian {
            Endian::Big => ((bits << (64 - held)).to_be_bytes(), bits & ((1 << (held % 8)) - 1)),
            Endian::Little => (bits.to_le_bytes(), bits.unbounded_shr(held / 8 * 8)),
        };
        self.partial = (left, held % 8);
        self.put_part(bytes, held as usize / 8)
    }

    /// Says that nothing more may be written in this region.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn seal(&mut self) -> Done<M> {
        self.check_seal()?;
        self.seal = Some(self.position());
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_seal(&self) -> Done<M> {
        match self.seal {
            Some(seal) if seal != self.position() => Err(self.fail_at(seal, ErrorKind::AfterRest)),
            _ => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn replace_seal(&mut self, seal: Option<usize>) -> Option<usize> {
        mem::replace(&mut self.seal, seal)
    }

    /// Puts `bytes` in before the mark `at`, to widen a prefix. Marks after `at` become invalid.
    ///
    /// Moving what follows for each of many nested prefixes would take quadratic time. So once
    /// the moves outweigh the message, insertions wait, to be made together.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn insert(&mut self, at: usize, bytes: &[u8]) -> Done<M> {
        const MOVES_PER_BYTE: usize = 8;

        self.seal = self.seal.map(|seal| seal + bytes.len());
        if self.only_count(|| bytes.len()) {
            return Ok(());
        }
        let end = self.mark();
        if self.moved > end.saturating_mul(MOVES_PER_BYTE) || self.waits_after(at) {
            if !M::TRACED {
                return Err(M::retry());
            }
            if let Some(insertions) = &mut self.insertions {
                self.unwritten += bytes.len();
                insertions.push(Insertion { at, bytes: bytes.into() });
                return Ok(());
            }
        }
        self.moved += end - at;
        self.put(bytes)?;
        widen(self.unsettled(at), bytes);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn waits_after(&self, mark: usize) -> bool {
        M::TRACED
            && self
                .insertions
                .as_ref()
                .and_then(|all| all.last())
                .is_some_and(|last| last.at > mark)
    }

    /// Makes the insertions that wait after `mark`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle(&mut self, mark: usize) -> Done<M> {
        if self.waits_after(mark) { self.make_insertions(mark) } else { Ok(()) }
    }

    #[cold]
    fn make_insertions(&mut self, mark: usize) -> Done<M> {
        let Some(all) = &mut self.insertions else { return Ok(()) };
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

    /// Lets a user's code write.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend(
        &mut self,
        write: impl FnOnce(&mut Output<'w>) -> Result<(), Error>,
    ) -> Done<M> {
        if M::MEASURES {
            return Err(M::retry());
        }
        let start = self.position();
        let mut output = Output(mem::take(self).into_mode());
        let outcome = write(&mut output);
        *self = output.0.into_mode();
        outcome.map_err(|error| M::fail(|| error.or_at(start)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_mode<N>(self) -> Writer<'w, N> {
        let Self { cursor, unwritten, partial, seal, insertions, moved, limits, .. } = self;
        Writer { cursor, unwritten, partial, seal, insertions, moved, limits, mode: PhantomData }
    }
}

/// Moves `tail` up by the length of `bytes`, over its own end, and puts them at its start.
#[inline(never)]
fn widen(tail: &mut [u8], bytes: &[u8]) {
    tail.copy_within(..tail.len() - bytes.len(), bytes.len());
    tail[..bytes.len()].copy_from_slice(bytes);
}
