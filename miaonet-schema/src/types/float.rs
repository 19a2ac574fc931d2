//! Floats, as their bits or as a whole number of steps.

use super::number::{bulk, info, put_ordered};
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::layout::{Int, Interval, Repr, Scale};
use crate::raw::Pod;
use crate::wire::*;

/// A float that is stored as a number of steps.
#[derive(Clone, Copy)]
struct Scaled {
    repr: Repr,
    wrapping: bool,
}

impl Scaled {
    /// A `repr` that only reaches a float through a container is for the integers beside it, unless
    /// it has arithmetic.
    const fn of(attrs: &Attrs) -> Option<Self> {
        match attrs.repr {
            Some(Repr { int, scale }) if attrs.stated.has(Takes::REPR) || !scale.is_none() => {
                Some(Self { repr: Repr { int: attrs.int(int), scale }, wrapping: attrs.wrapping })
            }
            _ => None,
        }
    }

    const fn fault(&self) -> Fault {
        let Repr { int, .. } = self.repr;
        let width = fault_if(
            int.is_fixed() && int.bits > 53,
            "a float has no more than 53 bits of steps: use a narrower `repr`",
        );
        or(
            or(self.repr.fault(), width),
            fault_if(self.wrapping && !int.is_fixed(), "`wrapping` needs a `repr` of fixed width"),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&self, steps: i128) -> f64 {
        let Scale { mul, add, div, .. } = self.repr.scale;
        let scaled = steps as i64 as f64 * mul as f64;
        (if add == 0 && mul > 0 { scaled } else { scaled + add as f64 }) / div as f64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn steps(&self, value: f64, is_single: bool) -> Result<i128, ErrorKind> {
        /// Adding this to a smaller float leaves no room for a fraction, so that rounds, ties to even.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        const MOST: i128 = 1 << 62;

        let Repr { int, scale: Scale { mul, add, div, .. } } = self.repr;
        let exact = (value * div as f64 - add as f64) / mul as f64;
        // In this sum's low bits is the nearest integer, if that is small. Any other gives a large one.
        let near = (exact + 1.5 * ROUNDER).to_bits().wrapping_sub((1.5 * ROUNDER).to_bits()) as i64;
        if int.bits <= 50 && !self.wrapping && int.holds(near.into()) {
            return Ok(near.into());
        }
        if self.wrapping && near.unsigned_abs() < 1 << 50 {
            return Ok(int.wrap(near as u128));
        }
        let rounded = if exact.abs() < ROUNDER {
            ((exact.abs() + ROUNDER) - ROUNDER).copysign(exact)
        } else {
            exact
        };
        let Interval { first, last } =
            if self.wrapping { Interval { first: -MOST, last: MOST } } else { int.range() };
        if !(first.max(-MOST) as f64 <= rounded && rounded <= last.min(MOST) as f64) {
            // An end of the range may read as a float that is just beyond it.
            let end = if rounded < 0.0 { first } else { last };
            let read = if is_single { f64::from(self.value(end) as f32) } else { self.value(end) };
            return if read == value && !self.wrapping {
                Ok(end)
            } else {
                Err(ErrorKind::FloatOutOfBounds)
            };
        }
        Ok(int.wrap(rounded as i64 as u128))
    }
}

const fn own_bits<T>(attrs: &Attrs) -> Int {
    attrs.own_int(Int::unsigned(8 * size_of::<T>() as u32))
}

const fn stored<T>(attrs: &Attrs) -> Int {
    match Scaled::of(attrs) {
        Some(scaled) => scaled.repr.int,
        None => own_bits::<T>(attrs),
    }
}

macro_rules! floats {
    ($($type:ty as $bits:ty, $datum:ident;)*) => {$(
        impl<N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = {
                let rounds = Scaled::of(&N::ATTRS).is_some();
                let takes = Takes::MID_BYTE.and(Takes::IN_BITS).and_if(rounds, Takes::REPR.and(Takes::WRAPPING));
                Info { rounds, ..info(stored::<Self>(&N::ATTRS)).and(takes) }
            };
            const SIZE: Size = stored::<Self>(&N::ATTRS).size();
            const FAULT: Fault = match Scaled::of(&N::ATTRS) {
                Some(scaled) => scaled.fault(),
                None => None,
            };
            const BULK: Option<Bulk<Self>> = match Scaled::of(&N::ATTRS) {
                Some(_) => None,
                None => bulk(Pod::<Self>::NUMBER, own_bits::<Self>(&N::ATTRS), &Attrs { repr: None, ..N::ATTRS }),
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                let check = |value: Self| const { N::ATTRS.bounds() }.check_float(value.into(), |bound| (bound as Self).into());
                if const { !N::ATTRS.bounds().is_none() } {
                    w.check(check(*self))?;
                }
                if let Some(scaled) = const { &Scaled::of(&N::ATTRS) } {
                    let steps = w.check(scaled.steps((*self).into(), size_of::<Self>() == 4))?;
                    w.check(check(scaled.value(steps) as Self))?;
                    w.lose(|| (scaled.value(steps) as Self).to_bits() != self.to_bits())?;
                    return scaled.repr.int.put(w, steps);
                }
                if M::MEASURES && self.to_bits() == (-0.0 as Self).to_bits() {
                    w.negative_zeros = w.negative_zeros.wrapping_mul(31).wrapping_add(w.bit_position() + 1);
                }
                if const { own_bits::<Self>(&N::ATTRS).is_aligned() } {
                    put_ordered(w, const { N::ATTRS.order() }, self.to_le_bytes(), self.to_be_bytes())
                } else {
                    const { own_bits::<Self>(&N::ATTRS) }.put(w, self.to_bits().into())
                }
            }

            #[cfg(feature = "alloc")]
            fn shape(_: &mut Builder) -> Shape {
                let bounds = N::ATTRS.bounds();
                match Scaled::of(&N::ATTRS) {
                    Some(Scaled { repr, wrapping }) => Shape::Scaled { bits: <$bits>::BITS, repr, wrapping, bounds },
                    None => Shape::Float(own_bits::<Self>(&N::ATTRS), bounds),
                }
            }
        }

        impl<N: Node> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                let start = r.offset();
                let value = if let Some(scaled) = const { &Scaled::of(&N::ATTRS) } {
                    scaled.value(scaled.repr.int.get(r)?) as Self
                } else if const { !own_bits::<Self>(&N::ATTRS).is_aligned() } {
                    Self::from_bits(const { own_bits::<Self>(&N::ATTRS) }.get(r)? as $bits)
                } else if const { N::ATTRS.order().is_big() } {
                    Self::from_be_bytes(r.take_array()?)
                } else {
                    Self::from_le_bytes(r.take_array()?)
                };
                if const { !N::ATTRS.bounds().is_none() } {
                    r.check(start, const { N::ATTRS.bounds() }.check_float(value.into(), |bound| (bound as Self).into()))?;
                }
                r.note(Role::Value, || Datum::$datum(value));
                Ok(value)
            }
        }
    )*};
}

floats! {
    f32 as u32, F32;
    f64 as u64, F64;
}
