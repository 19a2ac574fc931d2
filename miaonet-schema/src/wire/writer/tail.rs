//! What the bytes so far demand of the end of their region.

use super::Writer;
use crate::error::ErrorKind;
use crate::wire::{Done, Mode};
use core::mem;

#[derive(Clone, Copy, Default)]
pub struct Tail {
    /// One more than the position at which the region must end, or 0 if it may end anywhere.
    seal: usize,
    /// Where a terminator ends that is left out if nothing follows it, and how long that is.
    droppable: (usize, usize),
}

impl Tail {
    /// Follows bytes that were put in before all that it refers to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn shift(&mut self, by: usize) {
        if !self.is_clear() {
            core::hint::cold_path();
            self.seal += if self.seal == 0 { 0 } else { by };
            self.droppable.0 += by;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_clear(&self) -> bool {
        self.seal | self.droppable.1 == 0
    }
}

impl<M: Mode> Writer<'_, M> {
    /// Says that just `spare` more bytes may be written in this region.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn seal(&mut self, spare: usize) -> Done<M> {
        self.check_seal(self.position() + spare)?;
        self.tail.seal = self.position() + spare + 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_sealed(&self) -> bool {
        self.tail.seal != 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_seal(&self, end: usize) -> Done<M> {
        match self.tail.seal.checked_sub(1) {
            Some(seal) if seal != end => {
                Err(self.fail_at(seal.min(self.position()), ErrorKind::AfterRest))
            }
            _ => Ok(()),
        }
    }

    /// Says that the last `len` bytes are to be left out if nothing follows them in this region.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unless_last(&mut self, len: usize) {
        let ((end, earlier), position) = (self.tail.droppable, self.position());
        self.tail.droppable = (position, if end + len == position { earlier + len } else { len });
    }

    /// The position, less any such bytes that are the last so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn least_position(&self) -> usize {
        let ((end, len), position) = (self.tail.droppable, self.position());
        if end == position { position - len } else { position }
    }

    /// Leaves such bytes out now, if they are the last so far. Nothing may then follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn drop_terminator(&mut self) -> Done<M> {
        let (end, len) = self.tail.droppable;
        if len > 0 && end == self.position() {
            self.check_seal(end)?;
            self.retract(len);
            self.tail = Tail { seal: end - len + 1, ..Tail::default() };
        }
        Ok(())
    }

    /// Starts a region, and returns the tail of the one around it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open_region(&mut self) -> Tail {
        if self.tail.is_clear() { Tail::default() } else { mem::take(&mut self.tail) }
    }

    /// The same, where a prefix has just been written, so that no earlier terminator is the last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open_prefixed_region(&mut self) -> Tail {
        Tail { droppable: (0, 0), ..self.open_region() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn close_region(&mut self, outer: Tail) -> Done<M> {
        if !(self.tail.is_clear() && outer.is_clear()) {
            self.drop_terminator()?;
            self.check_seal(self.position())?;
            self.tail = outer;
        }
        Ok(())
    }
}
