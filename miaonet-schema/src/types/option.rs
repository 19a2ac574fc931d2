//! `Option`, and the ways of saying whether it is there.

use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::layout::{Int, Origin, Presence, Source};
use crate::raw::Pod;
use crate::stack;
use crate::wire::custom::Coded;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::hint::select_unpredictable;
use core::marker::PhantomData;

/// An `Option<T>` with the attributes `N`.
struct Optional<T, N>(PhantomData<(T, N)>);

/// The most bytes that are moved whether they are there or not, to save a branch.
const SMALL: usize = 8;

impl<T: Put<N::Inside>, N: Node> Optional<T, N> {
    const PRESENCE: Presence = match N::ATTRS.presence {
        Some(presence) => presence,
        None => Presence::Byte,
    };

    /// How a [`Presence::Byte`] is stored.
    const FLAG: Int = N::ATTRS.int(Int::unsigned(if N::ATTRS.in_bits { 1 } else { 8 }));

    const INFO: Info = {
        let info = Info {
            lead: None,
            max_depth: None,
            is_derived: false,
            is_optional: true,
            runs_to_end: false,
            ..T::SUMMARY
        };
        match Self::PRESENCE {
            Presence::Byte => info.without(Takes::MID_BYTE.and(Takes::BIT_PREFIX)),
            _ => info,
        }
        .and(Takes::PRESENCE)
    };

    const SIZE: Size = match (Self::PRESENCE, T::SUMMARY.lead) {
        (Presence::Byte, _) => Self::FLAG.size().then(T::SIZE.optional()),
        (Presence::Unless(_), Some(lead))
            if T::SIZE.is_fixed() && T::SIZE.min_bits == lead.size().min_bits =>
        {
            T::SIZE
        }
        (Presence::Unless(_), Some(lead)) => lead.size().then(T::SIZE.optional()),
        (presence, _) => presence.size(T::SIZE),
    };

    const EXTENT: Extent = match (Self::PRESENCE, T::SIZE.fixed_len()) {
        (presence @ Presence::Bit { .. }, Some(len)) => Extent::Flagged(presence, len),
        _ => Extent::Unknown,
    };

    const FAULT: Fault = or(
        T::CHECK,
        match (Self::PRESENCE, T::SUMMARY.lead) {
            (Presence::Unless(none), Some(Source { origin: Origin::Prefix(int), .. }))
                if !int.holds(none) =>
            {
                Some("this `none` value does not fit the integer that would hold it")
            }
            (
                Presence::Unless(_),
                None | Some(Source { origin: Origin::Const(_) | Origin::Rest(_), .. }),
            ) => Some(
                "`none` needs an integer, or a value that starts with its length, count or tag: use `when` instead",
            ),
            _ => None,
        },
    );

    /// Whether presence is data, which a branch would often mispredict, and the value is small.
    const BRANCHLESS: Option<(Pod<T>, bool)> = match (Self::PRESENCE, T::BULK) {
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
        Self::put_presence(present, w, scope.locals.cells)?;
        if const { Self::BRANCHLESS.is_some() && !M::TRACED }
            && let Some((pod, swap)) = Self::BRANCHLESS
        {
            let zeros = pod.read(&[0; SMALL][..size_of::<T>()], false);
            return w.put_pod_if(present, pod, value.as_ref().unwrap_or(&zeros), swap);
        }
        if let Some(value) = value {
            let start = w.position();
            value.put_nested(w, scope, args)?;
            const { &Self::PRESENCE }.check_written(w, start)?;
        }
        w.rejoin_stream::<N>()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_presence<M: Mode>(present: bool, w: &mut Writer<'_, M>, cells: &[Cell]) -> Done<M> {
        match const { &(Self::PRESENCE, T::SUMMARY.lead) } {
            (Presence::Byte, _) if const { N::ATTRS.in_bits } => Self::FLAG.put(w, present.into()),
            (Presence::Byte, _) => w.put_array([present.into()]),
            (Presence::Unless(none), Some(lead)) if !present => lead.put_none(w, cells, *none),
            (presence, _) => presence.declare(present, w, cells),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<'de, M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Option<T>, M>
    where
        T: Get<'de, N::Inside>,
    {
        let present = Self::get_presence(r, scope.locals.cells)?;
        if const { Self::BRANCHLESS.is_some() && !M::TRACED }
            && let Some((pod, swap)) = Self::BRANCHLESS
        {
            // If it is absent, any bytes will do.
            let bytes = r.peek_clamped(size_of::<T>());
            r.take(usize::from(present) * size_of::<T>())?;
            let Some(bytes) = bytes else { return Ok(None) };
            return Ok(select_unpredictable(present, Some(pod.read(bytes, swap)), None));
        }
        if present { T::get_nested(r, scope, args).map(Some) } else { Ok(None) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_presence<M: Mode>(r: &mut Reader<'_, M>, cells: &[Cell]) -> Got<bool, M> {
        let present = match Self::PRESENCE {
            Presence::Byte => match Self::FLAG.get(r)? {
                byte @ (0 | 1) => byte == 1,
                byte => return Err(r.fail_at(r.offset() - 1, ErrorKind::InvalidBool(byte))),
            },
            Presence::Unless(none) => match const { &T::SUMMARY.lead } {
                Some(lead) if lead.take_if(r, cells, none) => false,
                _ => return Ok(true),
            },
            presence => return Ok(presence.holds(r, cells)),
        };
        r.note(Role::Presence, || Datum::Present(present));
        Ok(present)
    }
}

/// Implements `Option<$value>` for a node.
macro_rules! option {
    ([$($generics:tt)*] $value:ty, $node:ty) => {
        impl<$($generics)*, N: Node> Put<$node> for Option<$value>
        where
            $value: Put<N::Inside>,
        {
            type Args<'x> = <$value as Put<N::Inside>>::Args<'x>;
            type Fallback = ();
            const INFO: Info = Optional::<$value, N>::INFO;
            const SIZE: Size = Optional::<$value, N>::SIZE;
            const FAULT: Fault = Optional::<$value, N>::FAULT;
            const STACK: usize = stack::for_value(size_of::<Self>()).saturating_add(<$value as Put<N::Inside>>::STACK);
            const EXTENT: Extent = Optional::<$value, N>::EXTENT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Done<M> {
                Optional::<$value, N>::put(self, w, scope, args)
            }

            #[cfg(feature = "alloc")]
            fn shape(types: &mut Builder) -> Shape {
                let presence = Optional::<$value, N>::PRESENCE;
                Shape::Option(presence, Box::new(<$value as Put<N::Inside>>::describe(types)))
            }
        }

        impl<'de, $($generics)*, N: Node> Get<'de, $node> for Option<$value>
        where
            $value: Get<'de, N::Inside>,
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'de, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Got<Self, M> {
                Optional::<$value, N>::get(r, scope, args)
            }
        }
    };
}

option!([T] T, Own<N>);
option!([X, V] V, Coded<X, N, V>);
