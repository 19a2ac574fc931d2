//! A hidden last field, computed from a type's other bytes.

use super::{Done, Got, Mode, OpenRead, Operand, Reader, Size, Writer};
use crate::layout::{Int, Step};
use crate::{ErrorKind, Role};
use alloc::format;

/// Holds an integer of a fixed number of whole bytes.
#[derive(Clone, Copy)]
pub struct Checksum(pub Int);

impl Checksum {
    pub const fn size(self) -> Size {
        self.0.size()
    }

    pub fn step<T: Operand>(self, function: &'static str, sum: impl FnOnce(&[u8]) -> T) -> Step {
        Step::Checksum { int: self.0, function, check: sum(b"123456789").bits() }
    }

    /// The mark where a type with a checksum starts. It takes bytes even if its fields take none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start<M: Mode>(w: &mut Writer<'_, M>) -> Got<usize, M> {
        match w.replace_seal(None) {
            Some(seal) => Err(w.fail_at(seal, ErrorKind::AfterRest)),
            None => Ok(w.mark()),
        }
    }

    /// Appends the checksum of all since `start`, in a type that is `open` if it may run to the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<M: Mode, T: Operand>(
        self,
        w: &mut Writer<'_, M>,
        start: usize,
        open: bool,
        sum: impl FnOnce(&[u8]) -> T,
    ) -> Done<M> {
        // Decoding then takes it from the very end: it may follow `rest`, and nothing may follow it.
        if open {
            w.check_seal()?;
            w.replace_seal(None);
        }
        let value = sum(w.since(start)?).bits();
        self.0.put(w, value)?;
        if open { w.seal() } else { Ok(()) }
    }

    /// Keeps the checksum out of reach of `fields`, if they run to the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn hold_back<'de, M: Mode>(
        self,
        r: &mut Reader<'de, M>,
        fields: Size,
    ) -> Got<Option<OpenRead<'de>>, M> {
        if !fields.open {
            return Ok(None);
        }
        match r.rest().len().checked_sub(self.size().min_len()) {
            Some(len) => OpenRead::new(r, len).map(Some),
            None => Err(r.short_of(self.size().min_len())),
        }
    }

    /// Checks the checksum of all that has been read since the reader had `start` left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<'de, M: Mode, T: Operand>(
        self,
        r: &mut Reader<'de, M>,
        start: &[u8],
        held_back: Option<OpenRead<'de>>,
        sum: impl FnOnce(&[u8]) -> T,
    ) -> Done<M> {
        if let Some(fields) = held_back {
            r.check_empty()?;
            fields.close(r);
        }
        let (offset, covered) = (r.offset(), r.rest().as_ptr().addr() - start.as_ptr().addr());
        let stored = self.0.get(r)?;
        r.note(Role::Checksum, || format!("{stored:#x}"));
        let computed = sum(&start[..covered]).bits();
        if stored == computed {
            Ok(())
        } else {
            Err(r.fail_at(offset, ErrorKind::BadChecksum { stored, computed }))
        }
    }
}
