//! Reading and writing a length, count or tag, wherever it is stored.

use super::{Done, Got, Hole, Mode, Reader, Size, Slot, Writer};
use crate::layout::{Origin, Scale, Source};
use crate::{ErrorKind, Role};
use alloc::string::{String, ToString};

impl Scale {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, stored: i128) -> Option<i128> {
        let scaled = stored.checked_mul(self.mul)?.checked_add(self.add)?;
        (scaled % self.div == 0).then(|| scaled / self.div)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn undo(self, value: i128) -> Option<i128> {
        let scaled = value.checked_mul(self.div)?.checked_sub(self.add)?;
        (scaled.checked_rem(self.mul)? == 0).then(|| scaled / self.mul)
    }
}

#[doc(hidden)]
impl Source {
    pub(crate) const fn fault(&self) -> super::Fault {
        if self.scale.mul == 0 || self.scale.div <= 0 {
            Some(
                "an encoder cannot undo this arithmetic: multiply by anything but zero, and divide by a positive number",
            )
        } else {
            None
        }
    }

    /// The size of the source itself.
    pub(crate) const fn size(&self) -> Size {
        match self.origin {
            Origin::Prefix(int) => int.size(),
            _ => Size::ZERO,
        }
    }

    /// The size of the source and of `inner`, whose bytes it measures.
    pub(crate) const fn size_with(&self, inner: Size) -> Size {
        match self.origin {
            Origin::Const(len) => Size::bytes(len as usize),
            Origin::Rest => Size { open: true, ..inner },
            _ => self.size().then(Size { open: false, ..inner }),
        }
    }

    /// Writes or checks a value that is known before its data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<M: Mode>(&self, w: &mut Writer<'_, M>, slots: &[Slot], value: i128) -> Done<M> {
        let stored = w.check(self.stored_for(value))?;
        self.put_stored(w, slots, stored)
    }

    /// Like [`put`](Self::put), with no arithmetic.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_stored<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        slots: &[Slot],
        stored: i128,
    ) -> Done<M> {
        match self.origin {
            Origin::Prefix(int) => int.put(w, stored),
            _ => w.check(self.claim(slots, stored)),
        }
    }

    /// Leaves room for a value that is known only after its data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn reserve<M: Mode>(&self, w: &mut Writer<'_, M>) -> Got<Hole, M> {
        match self.origin {
            Origin::Prefix(int) => int.reserve(w),
            _ => Ok(Hole::default()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        slots: &[Slot],
        hole: Hole,
        value: i128,
    ) -> Done<M> {
        let stored = w.check(self.stored_for(value))?;
        match self.origin {
            Origin::Prefix(int) => int.fill(w, hole, stored),
            _ => w.check(self.claim(slots, stored)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored_for(&self, value: i128) -> Result<i128, ErrorKind> {
        let stored = if self.scale == Scale::NONE { Some(value) } else { self.scale.undo(value) };
        match stored {
            None => Err(ErrorKind::Remainder(value)),
            Some(stored) if Some(stored) == self.reserved => Err(ErrorKind::ReservedValue(stored)),
            Some(stored) => Ok(stored),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn claim(&self, slots: &[Slot], found: i128) -> Result<(), ErrorKind> {
        let expected = match self.origin {
            Origin::Slot(index) if !slots[index].claim(!0, found) => slots[index].value(),
            Origin::Expr(index) => slots[index].computed()?,
            Origin::Const(value) => value,
            _ => found,
        };
        if expected == found { Ok(()) } else { Err(ErrorKind::Mismatch { expected, found }) }
    }

    /// Reads the value, and tells the recorder what `show` makes of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get<M: Mode>(
        &self,
        r: &mut Reader<'_, M>,
        slots: &[Slot],
        role: Role,
        show: impl FnOnce(i128) -> String,
    ) -> Got<i128, M> {
        let start = r.offset();
        let stored = match self.origin {
            Origin::Prefix(int) => int.get(r)?,
            Origin::Slot(index) => slots[index].value(),
            Origin::Expr(index) => r.check(start, slots[index].computed())?,
            Origin::Const(value) => value,
            Origin::Rest => r.rest().len() as i128,
        };
        let value = if self.scale == Scale::NONE { Some(stored) } else { self.scale.apply(stored) };
        match value {
            Some(value) if matches!(role, Role::Tag) || usize::try_from(value).is_ok() => {
                if matches!(self.origin, Origin::Prefix(_)) {
                    r.note(role, || show(value));
                }
                Ok(value)
            }
            _ => Err(r.fail_at(start, ErrorKind::BadLength(stored))),
        }
    }

    /// Reads a length or a count.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_len<M: Mode>(
        &self,
        r: &mut Reader<'_, M>,
        slots: &[Slot],
        role: Role,
    ) -> Got<usize, M> {
        Ok(self.get(r, slots, role, |len| len.to_string())? as usize)
    }

    /// Whether the stored number is `wanted`. If so, it is taken.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_if<M: Mode>(
        &self,
        r: &mut Reader<'_, M>,
        slots: &[Slot],
        wanted: i128,
    ) -> bool {
        match self.origin {
            Origin::Prefix(int) => int.take_if(r, wanted),
            Origin::Slot(index) | Origin::Expr(index) => slots[index].value() == wanted,
            Origin::Const(_) | Origin::Rest => false,
        }
    }
}
