//! `Box`, `Rc` and `Arc`, which are transparent but for the limits on depth and memory.

use crate::budget::{Level, Provenance, is_bloated};
use crate::layout::{Builder, Origin, Presence, Repr, Shape, Source, Until};
use crate::wire::format::Format;
use crate::wire::*;
use alloc::boxed::Box;

/// A larger value goes into a `Box` first, which an array can do without being on the stack.
const SMALL: usize = 1024;

macro_rules! pointer {
    ($($pointer:ident)::+) => {
        impl<T: Put<Own<N>>, N: Node> Put<Own<N>> for $($pointer)::+<T> {
            type Args<'x> = T::Args<'x>;
            type Fallback = ();
            const INFO: Info = Info { is_derived: false, max_depth: None, ..T::INFO };
            const SIZE: Size = size::<T, N>();
            const FAULT: Fault = or(
                T::FAULT,
                fault_if(
                    T::SIZE.sees_end() && !size::<T, N>().sees_end() && N::ATTRS.len.is_none(),
                    "a pointer hides that this type runs to the end: write `len = rest` here too",
                ),
            );
            const INTEGER: Option<Repr> = T::INTEGER;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, args: Option<T::Args<'_>>) -> Done<M> {
                w.nested(const { &level_of::<T, N>() }, #[inline(always)] |w| T::put_nested(self, w, scope, args))?;
                charge::<T, N, M>(w)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put_int<M: Mode>(&self, w: &mut Writer<'_, M>, repr: &Repr, reserved: Option<i128>) -> Done<M> {
                T::put_int(self, w, repr, reserved)?;
                charge::<T, N, M>(w)
            }

            fn shape(types: &mut Builder) -> Shape {
                Shape::Pointer(Box::new(T::describe(types)))
            }
        }

        impl<'de, T: Get<'de, Own<N>>, N: Node> Get<'de, Own<N>> for $($pointer)::+<T> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, args: Option<T::Args<'_>>) -> Got<Self, M> {
                let value = r.nested(const { &level_of::<T, N>() }, #[inline(always)] |r| {
                    if const { size_of::<T>() <= SMALL } {
                        get_small::<T, N, Self, M>(r, scope, args)
                    } else {
                        T::get_boxed(r, scope, args).map(Self::from)
                    }
                })?;
                charge::<T, N, M>(r)?;
                Ok(value)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get_int<M: Mode>(r: &mut Reader<'de, M>, repr: &Repr) -> Got<Self, M> {
                let value = Self::new(T::get_int(r, repr)?);
                charge::<T, N, M>(r)?;
                Ok(value)
            }
        }
    };
}

/// It is a function of its own, so that an unoptimized caller has no room for a large `T`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn get_small<'de, T: Get<'de, Own<N>>, N: Node, P: From<T>, M: Mode>(
    r: &mut Reader<'de, M>,
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
) -> Got<P, M> {
    T::get_nested(r, scope, args).map(P::from)
}

/// What is known without the size of `T`, which may hold this very pointer.
const fn size<T: Put<Own<N>>, N: Node>() -> Size {
    let (lead, attrs) = (T::SUMMARY.lead, N::ATTRS);
    let least = Size {
        min_bits: if let Some(lead) = lead { lead.size().min_bits } else { 0 },
        ..Size::UNKNOWN
    };
    match (lead, attrs.until) {
        (Some(Source { origin: Origin::Rest(spare), .. }), _) => {
            least.reaching(End::Certain, 8 * spare)
        }
        _ if T::INFO.runs_to_end || matches!(attrs.presence, Some(Presence::Remaining)) => {
            least.reaching(End::Possible, 0)
        }
        (_, Some(Until { or_end: true, .. })) => least.or_end(),
        _ => least,
    }
}

const fn level_of<T: Put<Own<N>>, N: Node>() -> Level {
    level::<N>(
        T::INFO.holds_derived,
        size_of::<T>(),
        if size_of::<T>() <= SMALL { T::STACK } else { T::BOXED_STACK },
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn charge<T: Put<Own<N>>, N: Node, M: Mode>(io: &mut impl Io<M>) -> Done<M> {
    let is_inflated = M::TRACED && io.budget().bytes.provenance == Provenance::Inflated;
    if const { is_bloated(size_of::<T>(), T::SIZE.min_bits) } || is_inflated {
        io.charge(size_of::<T>(), const { N::Format::DEFAULTS.max_memory })?;
    }
    Ok(())
}

pointer!(Box);
pointer!(alloc::rc::Rc);
#[cfg(target_has_atomic = "ptr")]
pointer!(alloc::sync::Arc);
