//! Tuples, which are their members, and the types that are nothing at all.

#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::stack;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::vec;
use core::marker::PhantomData;

macro_rules! tuple {
    ($($member:ident $index:tt)+) => {
        impl<N: Node, $($member: Put<N::Item>),+> Put<Own<N>> for ($($member,)+) {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = Info::taking(Takes::IN_BITS)$(.holding($member::SUMMARY))+.without(Takes::ARGS);
            const SIZE: Size = Size::ZERO$(.then($member::SIZE))+;
            const FAULT: Fault = {
                let (mut fault, mut _size) = (None, Size::ZERO);
                $((fault, _size) = (or(fault, or($member::CHECK, _size.fault_before(&$member::SIZE))), _size.then($member::SIZE));)+
                fault
            };
            const STACK: usize = stack::for_value(size_of::<Self>())$(.saturating_add($member::STACK))+;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                $(self.$index.put_named(w, scope, None, stringify!($index))?;)+
                Ok(())
            }

            #[cfg(feature = "alloc")]
            fn shape(types: &mut Builder) -> Shape {
                Shape::Tuple(vec![$($member::describe(types)),+])
            }
        }

        impl<'de, N: Node, $($member: Get<'de, N::Item>),+> Get<'de, Own<N>> for ($($member,)+) {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                Ok(($($member::get_named(r, scope, None, stringify!($index))?,)+))
            }
        }
    };
}

/// Implements each tuple from the members in brackets up to all of them.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $member:ident $index:tt $($more:tt)*) => {
        tuple!($($done)* $member $index);
        tuples!([$($done)* $member $index] $($more)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

macro_rules! nothing {
    ([$($generics:tt)*] $type:ty, $value:expr) => {
        impl<N: Node, $($generics)*> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = Info::taking(Takes::MID_BYTE.and(Takes::IN_BITS));
            const SIZE: Size = Size::ZERO;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, _: &mut Writer<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                Ok(())
            }

            #[cfg(feature = "alloc")]
            fn shape(_: &mut Builder) -> Shape {
                Shape::Tuple(vec![])
            }
        }

        impl<N: Node, $($generics)*> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(_: &mut Reader<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                Ok($value)
            }
        }
    };
}

nothing!([](), ());
nothing!([T: ?Sized] PhantomData<T>, PhantomData);
