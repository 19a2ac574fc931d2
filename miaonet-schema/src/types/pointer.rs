//! `Box`, `Rc` and `Arc`, which are transparent but for the limits on depth and memory.

use crate::Format;
use crate::layout::{Origin, Presence, Shape, Source};
use crate::wire::*;
use alloc::boxed::Box;

macro_rules! pointer {
    ($($pointer:ident)::+) => {
        impl<T: Put<Own<N>>, N: Node> Put<Own<N>> for $($pointer)::+<T> {
            type Args<'x> = T::Args<'x>;
            const INFO: Info = Info {
                lead: Field::<T, Own<N>>::LEAD,
                ..Info::taking(Field::<T, Own<N>>::TAKES.and(Takes::FORWARDS))
            };
            const SIZE: Size = size::<T, N>();
            const FAULT: Fault = or(
                Field::<T, Own<N>>::FAULT,
                if Field::<T, Own<N>>::SIZE.open && !size::<T, N>().open {
                    Some("a pointer hides that this type runs to the end: write `len = rest` here too")
                } else {
                    None
                },
            );

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<T::Args<'_>>,
            ) -> Done<M> {
                if is_derived::<T, N>() {
                    w.descend(size_of::<T>())?;
                }
                Field::<T, Own<N>>::put(self, w, scope, args)?;
                let position = w.position();
                let outcome = close::<T, N>(&mut w.limits, position);
                w.check(outcome)
            }

            fn shape() -> Shape {
                Field::<T, Own<N>>::shape()
            }
        }

        impl<'de, T: Get<'de, Own<N>>, N: Node> Get<'de, Own<N>> for $($pointer)::+<T> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'de, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<T::Args<'_>>,
            ) -> Got<Self, M> {
                if is_derived::<T, N>() {
                    r.descend(size_of::<T>())?;
                }
                let value = Field::<T, Own<N>>::get(r, scope, args)?;
                let offset = r.offset();
                let outcome = close::<T, N>(&mut r.limits, offset);
                r.check(offset, outcome)?;
                Ok(Self::new(value))
            }
        }
    };
}

/// What is known without the size of `T`, which may hold this very pointer.
const fn size<T: Put<Own<N>>, N: Node>() -> Size {
    let lead = Field::<T, Own<N>>::LEAD;
    let open = match or(N::ATTRS.len, lead) {
        Some(Source { origin: Origin::Rest, .. }) => true,
        _ => N::ATTRS.len.is_none() && T::INFO.takes.has(Takes::OPEN),
    };
    Size {
        min_bits: if let Some(lead) = lead { lead.size().min_bits } else { 0 },
        fixed: false,
        open: open || matches!(N::ATTRS.presence, Some(Presence::Remaining)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_derived<T: Put<Own<N>>, N: Node>() -> bool {
    const { T::INFO.takes.has(Takes::DERIVED) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn close<T: Put<Own<N>>, N: Node>(
    limits: &mut Limits,
    position: usize,
) -> Result<(), crate::ErrorKind> {
    if is_derived::<T, N>() {
        limits.ascend();
    }
    if const { is_bloated(size_of::<T>(), Field::<T, Own<N>>::SIZE.min_len()) } {
        limits.charge(size_of::<T>(), position, N::Format::DEFAULTS.max_memory)?;
    }
    Ok(())
}

pointer!(Box);
pointer!(alloc::rc::Rc);
#[cfg(target_has_atomic = "ptr")]
pointer!(alloc::sync::Arc);
