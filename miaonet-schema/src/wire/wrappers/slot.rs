//! A hidden integer, to which later fields give its value.

use super::{Contents, Effect, Point, Wrapper};
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::Step;
use crate::layout::{Int, Source};
use crate::wire::*;

#[derive(Clone, Copy)]
pub struct Slot {
    pub cell: usize,
    pub name: &'static str,
    pub int: Int,
    /// The bits that `when` attributes claim. If there are any, no other may be set.
    pub bits: &'static [i128],
}

const fn slot<N: Node>() -> Slot {
    let slot = N::ATTRS.slot.expect("the node has `slot`");
    Slot { int: N::ATTRS.int(slot.int), ..slot }
}

impl Slot {
    /// The bits that may be set, and whether the slot has them all.
    const fn mask(&self) -> (Option<u128>, bool) {
        let (mut mask, mut bits, mut fit) = (0, self.bits, true);
        while let [bit, rest @ ..] = bits {
            fit &= 0 <= *bit && *bit < self.int.bits as i128;
            (mask, bits) = (mask | 1u128.unbounded_shl(*bit as u32), rest);
        }
        (if self.bits.is_empty() { None } else { Some(mask) }, fit)
    }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Slot {
    const PLACED: Size = slot::<N>().int.size();
    const FAULT: Fault = or(
        fault_if(
            !slot::<N>().mask().1,
            "the slot has no such bit: widen the slot, or use a lower bit",
        ),
        Source::prefix(slot::<N>().int).fault(),
    );
    const EFFECT: Effect = Effect::Slot(slot::<N>().cell);

    type Writing = Hole;
    type Reading<'de> = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        hole: &mut Hole,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        let Self { cell, int, .. } = const { &slot::<N>() };
        if matches!(at, Point::Place) {
            *hole = int.reserve(w)?;
            return Ok(());
        }
        // A mask may use the sign bit of a signed slot.
        let cell = &locals.cells[*cell];
        int.fill(w, *hole, cell.number().unwrap_or_else(|| int.wrap(cell.value() as u128)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(_: Point, (): &mut (), r: &mut Reader<'_, M>, locals: Locals<'_>) -> Done<M> {
        let (Self { cell, int, .. }, start) = (const { &slot::<N>() }, r.offset());
        let value = int.get(r)?;
        r.note(Role::Slot, || Datum::integer(value, int.is_beyond_i128(value)));
        locals.cells[*cell].set(Wide(Some(value)));
        match const { slot::<N>().mask().0 }.map(|mask| int.truncate(value as u128) & !mask) {
            None | Some(0) => Ok(()),
            Some(unclaimed) => Err(r.fail_at(start, ErrorKind::UnclaimedBits(unclaimed))),
        }
    }

    #[cfg(feature = "alloc")]
    fn step(_: usize, _: Point) -> Option<Step> {
        let slot @ Self { cell, name, int, .. } = slot::<N>();
        Some(Step::Slot { index: cell, name, int, mask: slot.mask().0 })
    }
}
