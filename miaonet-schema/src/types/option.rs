//! `Option`, and the ways of saying whether it is there.

use crate::custom::Via;
use crate::layout::{Int, Origin, Presence, Shape, Source};
use crate::raw::Pod;
use crate::wire::*;
use crate::{ErrorKind, Role};
use alloc::boxed::Box;
use alloc::string::ToString;
use core::hint::select_unpredictable;
use core::marker::PhantomData;

/// An `Option<T>` with the attributes `N`, whose `T` has the node `I`.
struct Optional<T, N, I>(PhantomData<(T, N, I)>);

/// The most bytes that are moved whether they are there or not, to save a branch.
const SMALL: usize = 8;

impl<T: Put<I>, N: Node, I: Node<Format = N::Format>> Optional<T, N, I> {
    const PRESENCE: Presence = match N::ATTRS.presence {
        Some(presence) => presence,
        None => Presence::Byte,
    };

    const INFO: Info = {
        let takes =
            Field::<T, I>::TAKES.without(Takes::FORWARDS).and(Takes::PRESENCE).and(Takes::LEN);
        match Self::PRESENCE {
            Presence::Byte => Info::taking(takes.without(Takes::MID_BYTE.and(Takes::BIT_PREFIX))),
            _ => Info::taking(takes),
        }
    };

    const SIZE: Size = {
        let inner = Field::<T, I>::SIZE;
        match (Self::PRESENCE, Field::<T, I>::LEAD) {
            (Presence::Byte, _) => Size::bytes(1).then(inner.optional()),
            (Presence::Remaining, _) => Size::REST,
            (Presence::Unless(_), Some(lead))
                if inner.fixed && inner.min_bits == lead.size().min_bits =>
            {
                inner
            }
            (Presence::Unless(_), Some(lead)) => lead.size().then(inner.optional()),
            _ => inner.optional(),
        }
    };

    const FAULT: Fault = or(
        Field::<T, I>::FAULT,
        match (Self::PRESENCE, Field::<T, I>::LEAD) {
            (Presence::Unless(none), Some(Source { origin: Origin::Prefix(int), .. }))
                if !int.holds(none) =>
            {
                Some("this `none` value does not fit the integer that would hold it")
            }
            (
                Presence::Unless(_),
                None | Some(Source { origin: Origin::Const(_) | Origin::Rest, .. }),
            ) => Some(
                "`none` needs an integer, or a value that starts with its length, count or tag: use `when` instead",
            ),
            _ => None,
        },
    );

    /// Whether presence is data, which a branch would often mispredict, and the value is small.
    const BRANCHLESS: Option<(Pod<T>, bool)> = match (Self::PRESENCE, Field::<T, I>::BULK) {
        (Presence::Remaining | Presence::Unless(_), _) => None,
        (_, Some(Bulk { pod, form: BulkForm::Copy { swap } })) if size_of::<T>() <= SMALL => {
            Some((pod, swap))
        }
        _ => None,
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        value: &Option<T>,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        let present = value.is_some();
        Self::put_presence(present, w, scope.slots)?;
        if const { Self::BRANCHLESS.is_some() && !M::TRACED }
            && let Some((pod, swap)) = Self::BRANCHLESS
        {
            let zeros = pod.read(&[0; SMALL][..size_of::<T>()], false);
            return w.put_pod_if(present, pod, value.as_ref().unwrap_or(&zeros), swap);
        }
        let Some(value) = value else { return Ok(()) };
        let start = w.position();
        Field::<T, I>::put(value, w, scope, args)?;
        if matches!(Self::PRESENCE, Presence::Remaining) && w.position() == start {
            return Err(w.fail(ErrorKind::EmptyItem));
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_presence<M: Mode>(present: bool, w: &mut Writer<'_, M>, slots: &[Slot]) -> Done<M> {
        let agrees = match Self::PRESENCE {
            Presence::Byte => return w.put_array([present.into()]),
            Presence::Bit { slot, bit, when_set } => {
                slots[slot].claim(1 << bit, i128::from(present == when_set) << bit)
            }
            Presence::Expr(index) => present == (slots[index].value() != 0),
            Presence::Remaining if !present => return w.seal(),
            Presence::Unless(none) if !present => {
                return Field::<T, I>::LEAD.map_or(Ok(()), |lead| lead.put_stored(w, slots, none));
            }
            Presence::Remaining | Presence::Unless(_) => true,
        };
        if agrees { Ok(()) } else { Err(w.fail(ErrorKind::PresenceMismatch { present })) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<'de, M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Option<T>, M>
    where
        T: Get<'de, I>,
    {
        let present = Self::get_presence(r, scope.slots)?;
        if const { Self::BRANCHLESS.is_some() && !M::TRACED }
            && let Some((pod, swap)) = Self::BRANCHLESS
        {
            // If it is absent, any bytes will do.
            let bytes = r.peek_clamped(size_of::<T>());
            r.take(usize::from(present) * size_of::<T>())?;
            let Some(bytes) = bytes else { return Ok(None) };
            return Ok(select_unpredictable(present, Some(pod.read(bytes, swap)), None));
        }
        if present { Field::<T, I>::get(r, scope, args).map(Some) } else { Ok(None) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_presence<M: Mode>(r: &mut Reader<'_, M>, slots: &[Slot]) -> Got<bool, M> {
        let present = match Self::PRESENCE {
            Presence::Bit { slot, bit, when_set } => {
                return Ok((slots[slot].value() >> bit & 1 == 1) == when_set);
            }
            Presence::Expr(index) => return Ok(slots[index].value() != 0),
            Presence::Remaining => return Ok(!r.rest().is_empty()),
            Presence::Byte => match Int::unsigned(8).get(r)? {
                byte @ (0 | 1) => byte == 1,
                byte => return Err(r.fail_at(r.offset() - 1, ErrorKind::InvalidBool(byte))),
            },
            Presence::Unless(none) => match const { &Field::<T, I>::LEAD } {
                Some(lead) if lead.take_if(r, slots, none) => false,
                _ => return Ok(true),
            },
        };
        r.note(Role::Presence, || if present { "Some" } else { "None" }.to_string());
        Ok(present)
    }
}

/// Implements `Option<$value>` for a node, given the node of what it holds.
macro_rules! option {
    ([$($generics:tt)*] $value:ty, $node:ty, $inner:ty) => {
        impl<$($generics)*, N: Node> Put<$node> for Option<$value>
        where
            $value: Put<$inner>,
        {
            type Args<'x> = <$value as Put<$inner>>::Args<'x>;
            const INFO: Info = Optional::<$value, N, $inner>::INFO;
            const SIZE: Size = Optional::<$value, N, $inner>::SIZE;
            const FAULT: Fault = Optional::<$value, N, $inner>::FAULT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Done<M> {
                Optional::<$value, N, $inner>::put(self, w, scope, args)
            }

            fn shape() -> Shape {
                let presence = Optional::<$value, N, $inner>::PRESENCE;
                Shape::Option(presence, Box::new(Field::<$value, $inner>::shape()))
            }
        }

        impl<'de, $($generics)*, N: Node> Get<'de, $node> for Option<$value>
        where
            $value: Get<'de, $inner>,
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'de, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Got<Self, M> {
                Optional::<$value, N, $inner>::get(r, scope, args)
            }
        }
    };
}

option!([T] T, Own<N>, Own<N::Inner>);
option!([X, V] V, Via<X, N, V>, Via<X, N::Inner, V>);
