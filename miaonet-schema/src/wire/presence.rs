//! Saying whether a value is there, for an `Option` and for a field with a `default` alike.

use super::size::End;
use super::{Cell, Done, Got, Mode, Reader, Size, Writer};
use crate::error::ErrorKind;
use crate::layout::Presence;

/// These are for the kinds of `when`, which store nothing of their own.
#[doc(hidden)]
impl Presence {
    pub(crate) const fn size(&self, value: Size) -> Size {
        match self {
            Self::Remaining => value.optional().reaching(End::Possible, 0),
            _ => value.optional(),
        }
    }

    /// Says that the value is `present`, or that it is not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn declare<M: Mode>(
        &self,
        present: bool,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
    ) -> Done<M> {
        let agrees = match *self {
            Self::Bit { slot, bit, when_set } => {
                cells[slot].claim_bits(1 << bit, i128::from(present == when_set) << bit)
            }
            Self::Expr(index) => present == (cells[index].value() != 0),
            Self::Remaining if !present => return w.seal(0),
            _ => true,
        };
        if agrees { Ok(()) } else { Err(w.fail(ErrorKind::PresenceMismatch { present })) }
    }

    /// Checks that a decoder is sure to see the value that was written from `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_written<M: Mode>(&self, w: &Writer<'_, M>, start: usize) -> Done<M> {
        let is_unseen = matches!(self, Self::Remaining) && w.least_position() <= start;
        if is_unseen { Err(w.fail(ErrorKind::EmptyItem)) } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn holds<M: Mode>(&self, r: &Reader<'_, M>, cells: &[Cell]) -> bool {
        match *self {
            Self::Bit { slot, bit, when_set } => (cells[slot].value() >> bit & 1 == 1) == when_set,
            Self::Expr(index) => cells[index].value() != 0,
            _ => !r.rest().is_empty(),
        }
    }
}

/// A field with a `when` and a `default`.
#[derive(Clone, Copy)]
pub struct Defaulted {
    pub presence: Presence,
    /// The index of the expression that gives the default.
    pub default: usize,
    pub ignorable: bool,
}

impl Defaulted {
    /// Whether to write the field. `is_needed` is whether leaving it out would lose anything.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_sent<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        cells: &[Cell],
        is_needed: bool,
    ) -> Got<bool, M> {
        let Presence::Expr(index) = self.presence else {
            return self.presence.declare(is_needed, w, cells).map(|()| is_needed);
        };
        match (cells[index].value() != 0, is_needed) {
            (false, true) if !self.ignorable => Err(w.fail(ErrorKind::NotDefault)),
            (false, true) => w.lose(|| true).map(|()| false),
            (is_sent, _) => Ok(is_sent),
        }
    }
}
