//! The zeros that fill the last byte of a `bits` type.

use super::{Contents, Effect, Point, Wrapper};
#[cfg(feature = "alloc")]
use crate::layout::Step;
use crate::wire::*;

/// Inside another `bits` type it is left out, unless it is `ALWAYS` there, as before a checksum.
pub struct Pad<const ALWAYS: bool>;

impl<N: Node, C: Contents, const ALWAYS: bool> Wrapper<N, C> for Pad<ALWAYS> {
    const EFFECT: Effect = if ALWAYS { Effect::Pad } else { Effect::None };

    type Writing = ();
    type Reading<'de> = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(_: Point, (): &mut (), w: &mut Writer<'_, M>, _: Locals<'_>) -> Done<M> {
        w.pad_bits(const { N::ATTRS.order() })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(_: Point, (): &mut (), r: &mut Reader<'_, M>, _: Locals<'_>) -> Done<M> {
        r.take_padding(const { N::ATTRS.order() })
    }

    #[cfg(feature = "alloc")]
    fn step(_: usize, _: Point) -> Option<Step> {
        Some(Step::Pad)
    }
}
