//! A terminator after the bytes of a transform, whatever type they hold.

use super::{Contents, Point, Wrapper};
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::Shape;
use crate::layout::{Int, Terminator, Until};
use crate::wire::reader::Outside;
use crate::wire::writer::Tail;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;

/// These are for text and sequences too, whose terminator is made of code units or items.
impl Until {
    /// The size of the data and its terminator.
    pub(crate) const fn size(&self) -> Size {
        match self.terminator {
            _ if self.or_end => Size::UNKNOWN.or_end(),
            _ if self.within.is_some() => Size::UNKNOWN,
            Terminator::Bytes(bytes) => Size::at_least(bytes.len()),
            Terminator::Unit(_) => Size::at_least(1),
        }
    }

    pub(crate) const fn fault(&self, unit: Int) -> Fault {
        match self.terminator {
            Terminator::Unit(value) if !unit.holds(value) => Some(
                "this `until` does not fit one code unit or item: write it as bytes, as in `until = b\"\\r\\n\"`",
            ),
            Terminator::Bytes([]) => Some("`until` needs at least one byte"),
            _ => None,
        }
    }

    /// The terminator's bytes, in `buffer` if need be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bytes<'b>(
        &self,
        unit: Int,
        buffer: &'b mut [u8; 32],
    ) -> Result<&'b [u8], ErrorKind> {
        let len = match self.terminator {
            Terminator::Bytes(bytes) => return Ok(bytes),
            Terminator::Unit(value) if unit.is_fixed() => {
                buffer[..16].copy_from_slice(&unit.fixed_bytes(value));
                unit.size().min_len()
            }
            Terminator::Unit(value) => unit.variable_bytes(value, buffer)?,
        };
        Ok(&buffer[..len])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put<M: Mode>(&self, w: &mut Writer<'_, M>, terminator: &[u8]) -> Done<M> {
        w.put_fixed(terminator)?;
        if self.or_end {
            w.unless_last(terminator.len());
        }
        Ok(())
    }

    /// Checks what follows a terminator that started at `offset`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_taken<M: Mode>(&self, r: &Reader<'_, M>, offset: usize) -> Done<M> {
        match self.or_end && r.rest().is_empty() {
            true if r.is_bounded() => Err(r.fail_at(offset, ErrorKind::StrayTerminator)),
            true => Err(r.short_of(1)),
            false => Ok(()),
        }
    }
}

const BYTE: Int = Int::unsigned(8);

const fn until<N: Node>() -> Until {
    N::ATTRS.until.expect("the node has `until`")
}

impl<N: Node, C: Contents> Wrapper<N, C> for Until {
    const APPLIES: bool = !C::INFO.is_optional;
    const SIZE: Size = until::<N>().size();
    const INFO: Info = Info { lead: None, runs_to_end: false, ..C::INFO.and(Takes::UNTIL) };
    const FAULT: Fault = until::<N>().fault(BYTE);

    /// The mark where the data starts.
    type Writing = (usize, Tail);
    type Reading<'de> = Outside<'de>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        state: &mut (usize, Tail),
        w: &mut Writer<'_, M>,
        _: Locals<'_>,
    ) -> Done<M> {
        let (until, buffer) = (const { &until::<N>() }, &mut [0; 32]);
        match at {
            Point::Start => *state = (w.mark(), w.open_region()),
            Point::End => {
                w.close_region(state.1)?;
                let terminator = w.check(until.bytes(BYTE, buffer))?;
                let is_kept_out = const {
                    matches!(N::ATTRS.via, Some(via) if via.keeps_out(self::until::<N>().terminator))
                };
                if !is_kept_out && search::holds(w.since(state.0)?, terminator, 1) {
                    return Err(w.fail(ErrorKind::HoldsTerminator));
                }
                until.put(w, terminator)?;
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de, M: Mode>(
        at: Point,
        outside: &mut Outside<'de>,
        r: &mut Reader<'de, M>,
        _: Locals<'_>,
    ) -> Done<M> {
        let (until, buffer, here) = (const { &until::<N>() }, &mut [0; 32], r.offset());
        let terminator = r.check(here, until.bytes(BYTE, buffer))?;
        match at {
            Point::Start => {
                *outside = match search::find(r.rest(), terminator, 1) {
                    Some(len) => r.confine(len, true)?,
                    None if until.or_end => r.confine(r.rest().len(), false)?,
                    None => return Err(r.short_of(r.rest().len() + 1)),
                }
            }
            Point::End => {
                r.release(*outside)?;
                if !r.rest().is_empty() {
                    r.take(terminator.len())?;
                    r.note(Role::Terminator, || Datum::Bytes);
                    until.check_taken(r, here)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn shape(inner: Shape) -> Shape {
        Shape::Delimited(until::<N>(), Box::new(inner))
    }
}
