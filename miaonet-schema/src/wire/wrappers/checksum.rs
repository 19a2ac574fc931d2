//! A hidden integer that is computed from a range of a type's bytes.

use super::{Contents, Effect, Ends, Point, Wrapper};
use crate::checksum::{Covered, Summer};
use crate::error::ErrorKind;
use crate::layout::Int;
#[cfg(feature = "alloc")]
use crate::layout::{Step, Sum};
use crate::wire::format::Format;
use crate::wire::reach::Reach;
use crate::wire::reader::Outside;
use crate::wire::writer::Tail;
use crate::wire::*;

#[derive(Clone, Copy)]
pub struct Checksum {
    /// Its number among the type's wrappers.
    pub id: usize,
    /// It has a fixed number of whole bytes.
    pub int: Int,
    pub ends: Ends,
    pub is_trailer: bool,
    pub none: Option<i128>,
    /// The width that its sum needs, as far as that is known.
    pub least_bits: u32,
}

/// Where a checksum and its range are.
#[derive(Clone, Copy, Default)]
pub struct Offsets {
    place: usize,
    start: usize,
    end: usize,
}

#[derive(Default)]
pub struct Writing {
    /// They are positions at first, and on the way back become distances from the type's end.
    offsets: Offsets,
    /// The mark of whichever comes first.
    mark: Option<usize>,
    outer: Tail,
}

#[derive(Default)]
pub struct Reading<'de> {
    offsets: Offsets,
    region_end: usize,
    is_verified: bool,
    outside: Outside<'de>,
}

const fn checksum<N: Node>() -> Checksum {
    let checksum = N::ATTRS.checksum.expect("the node has `checksum`");
    Checksum { int: checksum.int.ordered(N::ATTRS.order()), ..checksum }
}

/// How to find a point of the checksum: `Some(None)` if it has been passed, and `None` if not at all.
const fn reach<N: Node, C: Contents>(point: Point) -> Option<Option<Reach>> {
    let (route, at) = C::ROUTE;
    match route.find(checksum::<N>().id, point) {
        Some(target) if target >= at => match route.reach(at, target) {
            Some(reach) => Some(Some(reach)),
            None => None,
        },
        _ => Some(None),
    }
}

/// Whether `point` is among the checksum's steps, and the checksum itself comes before it.
const fn is_before<N: Node, C: Contents>(point: Point) -> bool {
    let (route, id) = (C::ROUTE.0, checksum::<N>().id);
    matches!(
        (route.find(id, Point::Place), route.find(id, point)),
        (Some(place), Some(point)) if place < point
    )
}

/// Whether the checksum lies in its own range.
const fn is_inside<N: Node, C: Contents>() -> bool {
    // A variant's range that starts before the tag has no start among the variant's steps.
    is_before::<N, C>(Point::End) && !is_before::<N, C>(Point::Start)
}

/// Whether the fields run to the end, so that the checksum is kept out of their reach.
const fn holds_back<N: Node, C: Contents>() -> bool {
    checksum::<N>().is_trailer && C::ROUTE.0.holds_back()
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn summer(locals: Locals<'_>) -> &dyn Summer {
    let [Callback::Sum(summer)] = locals.callbacks else {
        unreachable!("a checksum has its function")
    };
    *summer
}

impl Checksum {
    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn len(&self) -> usize {
        self.int.bits as usize / 8
    }

    /// What to store for `bytes`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn compute(&self, bytes: Covered<'_>, locals: Locals<'_>) -> i128 {
        let summer = summer(locals);
        let sum = summer.sum(bytes);
        let sum = if summer.is_built_in() { self.int.wrap(sum as u128) } else { sum };
        if Some(sum) == self.none { self.int.wrap(u128::MAX) } else { sum }
    }

    /// Returns whether it could be verified, which it cannot be if the input ends too soon.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn verify<F: Format, M: Mode>(
        &self,
        r: &Reader<'_, M>,
        Offsets { place, start, end }: Offsets,
        is_inside: bool,
        locals: Locals<'_>,
    ) -> Got<bool, M> {
        let stored = r.input().get(place..).and_then(|bytes| bytes.get(..self.len()));
        let (Some(stored), Some(range)) = (stored, r.input().get(start..end)) else {
            return Ok(false);
        };
        let stored = self.int.wrap(self.int.fixed_value(stored));
        if Some(stored) == self.none {
            return Ok(true);
        }
        let covered = match is_inside {
            // In input that is too short, a place counted back from the end may be before the start.
            true => Covered::around(range, place.wrapping_sub(start), self.len()),
            false => Some(range.into()),
        };
        // A range too short for its own checksum is refused when that is read.
        let Some(covered) = covered else { return Ok(false) };
        let computed = if is_inside && summer(locals).needs_a_slice() {
            r.check(place, scratch::check_len::<F>(covered.len()))?;
            scratch::with::<F, _>(|joined| {
                joined.reserve(covered.len());
                covered.parts().iter().for_each(|part| joined.extend_from_slice(part));
                self.compute(joined[..].into(), locals)
            })
        } else {
            self.compute(covered, locals)
        };
        match computed {
            computed if computed == stored => Ok(true),
            computed => Err(r.fail_at(place, ErrorKind::BadChecksum { stored, computed })),
        }
    }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Checksum {
    const PLACED: Size = checksum::<N>().int.size();
    const FAULT: Fault = or(
        fault_if(
            matches!(checksum::<N>(), Self { int, none: Some(none), .. } if !int.holds(none)),
            "this `none` value does not fit the integer that would hold it",
        ),
        fault_if(
            checksum::<N>().int.bits < checksum::<N>().least_bits,
            "this sum has more bits than its `repr`: use a wider one",
        ),
    );
    const EFFECT: Effect = Effect::Sum { is_trailer: checksum::<N>().is_trailer };

    type Writing = Writing;
    type Reading<'de> = Reading<'de>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        state: &mut Writing,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        let (checksum, holds_back) = (const { &checksum::<N>() }, const { holds_back::<N, C>() });
        let Offsets { place, start, end } = &mut state.offsets;
        match at {
            Point::Fields if holds_back => state.outer = w.open_region(),
            Point::Start => (*start, state.mark) = (w.position(), state.mark.or(Some(w.mark()))),
            // A terminator that would be left out later is left out now, or the sum would be wrong.
            Point::End => {
                // A checksum that comes later follows the terminator, which therefore stays.
                if holds_back || const { is_before::<N, C>(Point::End) } {
                    w.drop_terminator()?;
                }
                *end = w.position();
                // An empty range may have started behind that terminator.
                if const { !is_inside::<N, C>() } && w.is_sealed() {
                    *start = (*start).min(*end);
                }
            }
            Point::Place => {
                if holds_back {
                    w.close_region(state.outer)?;
                    w.seal(checksum.len())?;
                }
                (*place, state.mark) = (w.position(), state.mark.or(Some(w.mark())));
                checksum.int.put(w, 0)?;
            }
            Point::BackAtEnd => *end = w.position() - *end,
            Point::BackAtStart => *start = w.position() - *start,
            Point::Fill => *place = w.position() - *place,
            Point::Finish => {
                if const { is_inside::<N, C>() } && summer(locals).needs_a_slice() {
                    w.check(scratch::check_len::<N::Format>(*start - *end))?;
                }
                let bytes = w.finished_after(state.mark.unwrap_or(0))?;
                let len = bytes.len();
                let sum = checksum.compute(bytes[len - *start..len - *end].into(), locals);
                bytes[len - *place..][..checksum.len()]
                    .copy_from_slice(&checksum.int.fixed_bytes(sum)[..checksum.len()]);
                if !checksum.int.holds(sum) {
                    return Err(w.fail(ErrorKind::DoesNotFit(sum)));
                }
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
        let (checksum, holds_back) = (const { &checksum::<N>() }, const { holds_back::<N, C>() });
        match at {
            Point::Begin => state.region_end = r.offset() + r.rest().len(),
            Point::Start => state.offsets.start = r.offset(),
            Point::End => state.offsets.end = r.offset(),
            Point::Fields if holds_back => {
                let Some(len) = r.rest().len().checked_sub(checksum.len()) else {
                    return Err(r.short_of(checksum.len()));
                };
                state.outside = r.confine(len, false)?;
            }
            Point::Place => {
                if holds_back {
                    r.release(state.outside)?;
                }
                state.offsets.place = r.offset();
                let stored = checksum.int.get(r)?;
                r.note(Role::Checksum, || Datum::Sum(stored));
            }
            Point::Check if !state.is_verified => {
                let reaches = const { &(reach::<N, C>(Point::Place), reach::<N, C>(Point::End)) };
                let (Some(to_place), Some(to_end)) = reaches else { return Ok(()) };
                let Offsets { place, start, end } = state.offsets;
                let place = match to_place {
                    Some(reach) => reach.offset(r, locals.cells, state.region_end),
                    None => Some(place),
                };
                let end = match to_end {
                    Some(reach) => reach.offset(r, locals.cells, state.region_end),
                    None => Some(end),
                };
                if let (Some(place), Some(end)) = (place, end) {
                    state.is_verified = checksum.verify::<N::Format, M>(
                        r,
                        Offsets { place, start, end },
                        const { is_inside::<N, C>() },
                        locals,
                    )?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn step(id: usize, at: Point) -> Option<Step> {
        let Self { int, ends, is_trailer, none, .. } = checksum::<N>();
        match at {
            // Its function is code, so the type's `details` say what the sum is.
            Point::Place => {
                Some(Step::Checksum { int, sum: Sum::Add, over: ends.over(id), is_trailer, none })
            }
            _ => ends.step(id, at),
        }
    }
}
