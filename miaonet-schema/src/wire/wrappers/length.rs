//! A hidden integer that measures a range of a type's steps: a `frame`, or a `length`.

use super::{Contents, Effect, Ends, Point, Wrapper};
use crate::error::{ErrorKind, Unit};
use crate::layout::Source;
#[cfg(feature = "alloc")]
use crate::layout::Step;
use crate::wire::reader::Outside;
use crate::wire::writer::Tail;
use crate::wire::*;

#[derive(Clone, Copy)]
pub struct Length {
    pub len: Source,
    /// `None` for a frame, which measures from the end of its header to the end of the type.
    pub ends: Option<Ends>,
    /// The cell for the offset at which the range ends, and whether any step will ask for that.
    pub end: (usize, bool),
}

#[derive(Default)]
pub struct Writing {
    hole: Hole,
    /// The length so far. It wraps while only one end has been counted.
    len: usize,
    outer: Tail,
}

#[derive(Default)]
pub struct Reading<'de> {
    start: usize,
    len: usize,
    outside: Outside<'de>,
}

const fn length<N: Node>() -> Length {
    let length = N::ATTRS.length.expect("the node has `length`");
    // A header is whole bytes, even in a `bits` type.
    Length { len: length.len.in_field(N::ATTRS.order(), false), ..length }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Length {
    const PLACED: Size = length::<N>().len.size();
    const FAULT: Fault = N::ATTRS.fault(Takes::ANYTHING, length::<N>().len.fault());
    const EFFECT: Effect = {
        let Self { len, ends, end } = length::<N>();
        Effect::Range { len, is_frame: ends.is_none(), end: end.0 }
    };

    type Writing = Writing;
    type Reading<'de> = Reading<'de>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        state: &mut Writing,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        let len = const { &length::<N>().len };
        match at {
            Point::Place => state.hole = len.reserve(w)?,
            Point::Start => {
                (state.len, state.outer) = (w.position().wrapping_neg(), w.open_region())
            }
            Point::End => {
                w.close_region(state.outer)?;
                state.len = state.len.wrapping_add(w.position());
                len.end_region(w)?;
            }
            // Between these two, the holes in the range are filled and may grow.
            Point::BackAtEnd => state.len = state.len.wrapping_sub(w.position()),
            Point::BackAtStart => state.len = state.len.wrapping_add(w.position()),
            Point::Fill => {
                w.check(const { &N::ATTRS.bounds() }.check(state.len as i128, Unit::Bytes))?;
                len.fill(w, locals.cells, state.hole, state.len as i128)?;
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de, M: Mode>(
        at: Point,
        state: &mut Reading<'de>,
        r: &mut Reader<'de, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        let Self { len, end: (end, is_asked_for), .. } = const { &length::<N>() };
        let here = r.offset();
        match at {
            Point::Enter => {
                let Some(left) = state.len.checked_sub(here.wrapping_sub(state.start)) else {
                    return Err(r.fail(ErrorKind::Overrun));
                };
                state.outside = r.confine(left, !len.is_rest())?;
                return Ok(());
            }
            Point::End => return r.release(state.outside),
            Point::Start => state.start = here,
            _ => {}
        }
        // The length of `rest` is known only once the header has been read.
        if matches!(at, Point::Start) == len.is_rest() {
            state.len = len.get_len(r, locals.cells, Role::Len)?;
            r.check(here, const { &N::ATTRS.bounds() }.check(state.len as i128, Unit::Bytes))?;
        }
        if *is_asked_for {
            locals.cells[*end].set(Wide(Some(state.start as i128 + state.len as i128)));
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn step(id: usize, at: Point) -> Option<Step> {
        let (Self { len, ends, .. }, bounds) = (length::<N>(), N::ATTRS.bounds());
        match (at, ends) {
            (Point::Place, None) => Some(Step::FrameLen { len, bounds }),
            (Point::Start, None) => Some(Step::FrameBody),
            (Point::Place, Some(ends)) => Some(Step::Length { len, bounds, over: ends.over(id) }),
            _ => ends?.step(id, at),
        }
    }
}
