//! Reading and writing a length, count or tag, wherever it is stored.

use super::size::End;
use super::{Cell, Done, Fault, Got, Hole, Mode, Reader, Size, Writer, fault_if};
use super::{Datum, Role};
use crate::error::{Error, ErrorKind};
use crate::layout::{Int, IntForm, Interval, Origin, Scale, Source};

impl Scale {
    /// What a decoder makes of `stored`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn apply(&self, stored: i128) -> Option<i128> {
        if self.is_none() {
            return Some(stored);
        }
        let units = match self.unit {
            1 => stored,
            unit => i128::try_from(u128::try_from(stored).ok()?.div_ceil(unit as u128)).ok()?,
        };
        let scaled = units.checked_mul(self.mul)?.checked_add(self.add)?;
        (scaled % self.div == 0).then(|| scaled / self.div)
    }

    /// The number to store for `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn undo(&self, value: i128) -> Option<i128> {
        if self.is_none() {
            return Some(value);
        }
        let scaled = value.checked_mul(self.div)?.checked_sub(self.add)?;
        let units = (scaled.checked_rem(self.mul)? == 0).then(|| scaled / self.mul)?;
        units.checked_mul(self.unit).filter(|stored| self.unit == 1 || *stored >= 0)
    }

    pub(crate) const fn fault(&self) -> Fault {
        fault_if(
            self.mul == 0 || self.div <= 0 || self.unit > u32::MAX as i128,
            "an encoder cannot undo this arithmetic: multiply by anything but zero, and divide by a positive number",
        )
    }

    /// The error for a `value` whose stored number is outside `range`.
    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline(always))]
    pub(crate) fn misfit(
        &self,
        value: i128,
        stored: i128,
        range: Interval,
        offset: usize,
    ) -> Error {
        let error = Error::new(ErrorKind::DoesNotFit(stored), offset);
        if cfg!(not(feature = "alloc")) {
            return error;
        }
        let (end, inwards) = if stored < range.first { (range.first, 1) } else { (range.last, -1) };
        // The nearest number that an encoder would store.
        let mut nearby = (0..0x1000).map(|step| end + step * inwards);
        let limit = nearby
            .find_map(|stored| self.apply(stored).filter(|it| self.undo(*it) == Some(stored)));
        let Some(limit) = limit else { return error };
        let side = if value < limit { "least" } else { "most" };
        error.worded(format_args!(
            "{value} does not fit its integer, which allows at {side} {limit}"
        ))
    }
}

#[doc(hidden)]
impl Source {
    pub(crate) const fn fault(&self) -> Fault {
        match self.origin {
            Origin::Prefix(int) if int.is_streamed() && matches!(int.form, IntForm::Custom(_)) => {
                Some("an integer of your own needs whole bytes, so a `bits` type cannot hold it")
            }
            _ => self.scale.fault(),
        }
    }

    /// The size of the source itself.
    pub(crate) const fn size(&self) -> Size {
        match self.origin {
            Origin::Prefix(int) => int.size(),
            _ => Size::ZERO,
        }
    }

    /// The size of the bytes that it measures, which hold `contents`.
    pub(crate) const fn measured(&self, contents: Size) -> Size {
        match self.origin {
            Origin::Const(len) => Size::bytes(len as usize),
            Origin::Rest(spare) => contents.closed().reaching(End::Certain, 8 * spare),
            _ => contents.closed(),
        }
    }

    /// Writes or checks a value that is known before its data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<M: Mode>(&self, w: &mut Writer<'_, M>, cells: &[Cell], value: i128) -> Done<M> {
        let stored = self.stored_for(w, value)?;
        match self.origin {
            // Few lengths take more than two bytes, so this branch is well predicted.
            Origin::Prefix(int @ Int { form: IntForm::Varint, .. })
                if (0x80..0x4000).contains(&stored) && !int.is_streamed() =>
            {
                w.put_array([stored as u8 | 0x80, (stored >> 7) as u8])
            }
            Origin::Prefix(int) => int.put(w, stored),
            _ => w.check(self.claim(cells, stored, self.scale.unit)),
        }
    }

    /// Writes the `reserved` number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_none<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        none: i128,
    ) -> Done<M> {
        match self.origin {
            Origin::Prefix(int) => int.put(w, none),
            _ => w.check(self.claim(cells, none, 1)),
        }
    }

    /// Leaves room for a value that is known only after its data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserve<M: Mode>(&self, w: &mut Writer<'_, M>) -> Got<Hole, M> {
        match self.origin {
            Origin::Prefix(int) => int.reserve(w),
            _ => Ok(Hole::default()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        hole: Hole,
        value: i128,
    ) -> Done<M> {
        let stored = self.stored_for(w, value)?;
        match self.origin {
            Origin::Prefix(int) => int.fill(w, hole, stored),
            _ => w.check(self.claim(cells, stored, self.scale.unit)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored_for<M: Mode>(&self, w: &Writer<'_, M>, value: i128) -> Got<i128, M> {
        let Some(stored) = self.scale.undo(value) else {
            return Err(w.fail(ErrorKind::Remainder(value)));
        };
        match self.origin {
            _ if Some(stored) == self.reserved => Err(w.fail(ErrorKind::ReservedValue(stored))),
            Origin::Prefix(int) if !int.holds(stored) => {
                Err(M::fail(|| self.scale.misfit(value, stored, int.range(), w.position())))
            }
            Origin::Slot(_, range) if !range.contains(stored) => {
                Err(M::fail(|| self.scale.misfit(value, stored, range, w.position())))
            }
            _ => Ok(stored),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn claim(&self, cells: &[Cell], found: i128, unit: i128) -> Result<(), ErrorKind> {
        let slack = if found > 0 { unit as u32 - 1 } else { 0 };
        let expected = match self.origin {
            Origin::Slot(index, _) if !cells[index].claim(found, slack) => cells[index].value(),
            Origin::Expr(index) => cells[index].computed()?,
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
        cells: &[Cell],
        role: Role,
        show: impl FnOnce(i128) -> Datum,
    ) -> Got<i128, M> {
        let start = r.offset();
        let stored = match self.origin {
            Origin::Prefix(int) => int.get(r)?,
            Origin::Slot(index, _) => cells[index].value(),
            Origin::Expr(index) => r.check(start, cells[index].computed())?,
            Origin::Const(value) => value,
            Origin::Rest(spare) => match r.rest().len().checked_sub(spare) {
                Some(len) => len as i128,
                None => return Err(r.short_of(spare)),
            },
        };
        let (is_tag, is_beyond) = (matches!(role, Role::Tag), self.is_beyond_i128(stored));
        match self.scale.apply(stored).filter(|_| !is_beyond || is_tag && self.scale.is_none()) {
            Some(value) if is_tag || usize::try_from(value).is_ok() => {
                if matches!(self.origin, Origin::Prefix(_)) {
                    r.note(role, || show(value));
                }
                Ok(value)
            }
            _ => {
                Err(M::fail(|| Error::about_number(ErrorKind::BadLength, stored, is_beyond, start)))
            }
        }
    }

    /// Whether `stored` holds the bits of a `u128` that no `i128` equals.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn is_beyond_i128(&self, stored: i128) -> bool {
        match self.origin {
            Origin::Prefix(int) => int.is_beyond_i128(stored),
            Origin::Slot(_, range) => range.first == 0 && range.last == i128::MAX && stored < 0,
            _ => false,
        }
    }

    /// Reads a length or a count.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_len<M: Mode>(
        &self,
        r: &mut Reader<'_, M>,
        cells: &[Cell],
        role: Role,
    ) -> Got<usize, M> {
        Ok(self.get(r, cells, role, Datum::Int)? as usize)
    }

    /// Whether the stored number is `wanted`. If so, it is taken.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_if<M: Mode>(
        &self,
        r: &mut Reader<'_, M>,
        cells: &[Cell],
        wanted: i128,
    ) -> bool {
        match self.origin {
            Origin::Prefix(int) => int.take_if(r, wanted),
            Origin::Slot(index, _) | Origin::Expr(index) => cells[index].value() == wanted,
            Origin::Const(_) | Origin::Rest(_) => false,
        }
    }
}
