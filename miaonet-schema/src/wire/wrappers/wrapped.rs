//! A value inside a wrapper.

use super::{Contents, Point, Via, Wrapper};
use crate::error::ErrorKind;
use crate::layout::Repr;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::wire::node::nodes;
use crate::wire::*;
use core::marker::PhantomData;

/// A `T` with the node `I`.
pub struct Value<T, I>(PhantomData<(T, I)>);

impl<T: Put<I>, I: Node> Contents for Value<T, I> {
    const SIZE: Size = T::SIZE;
    const INFO: Info = T::SUMMARY;
    const INTEGER: Option<Repr> = T::INTEGER;
}

nodes! {
    /// The wrapper `W`, as the attributes `N` have it, around the node `I`.
    Wrapped<W, N, I> has N::ATTRS;
    /// The same for a transform, whose value is read from other bytes and so cannot borrow.
    Rebased<W, N, I> has N::ATTRS;
}

/// Makes `$body` a value inside `$wrapper`, by calling `$method` at the points around it.
macro_rules! around {
    ($wrapper:ident::$method:ident($io:ident, $scope:ident), $body:expr, $($after:ident),+) => {{
        let state = &mut Default::default();
        $wrapper::$method(Point::Place, state, $io, $scope.locals)?;
        $wrapper::$method(Point::Start, state, $io, $scope.locals)?;
        let value = $body?;
        $($wrapper::$method(Point::$after, state, $io, $scope.locals)?;)+
        Ok(value)
    }};
}

macro_rules! put {
    ($($node:ident)*) => {$(
        impl<T: Put<I>, W, N: Node, I: Node<Format = N::Format>> Put<$node<W, N, I>> for T
        where
            W: Wrapper<N, Value<T, I>>,
        {
            type Args<'x> = <T as Put<I>>::Args<'x>;
            type Fallback = ();
            const INFO: Info = if W::APPLIES {
                Info { is_derived: false, max_depth: None, ..W::INFO }
            } else {
                <T as Put<I>>::INFO
            };
            const SIZE: Size = if W::APPLIES { W::SIZE } else { <T as Put<I>>::SIZE };
            const FAULT: Fault = or(<T as Put<I>>::FAULT, if W::APPLIES { W::FAULT } else { None });
            const INTEGER: Option<Repr> = if W::IS_TRANSPARENT { or(W::REPR, <T as Put<I>>::INTEGER) } else { None };
            const BULK: Option<Bulk<T>> = if W::IS_TRANSPARENT { <T as Put<I>>::BULK } else { None };
            const STACK: usize = <T as Put<I>>::STACK.saturating_add(crate::stack::for_value(size_of::<T>()) / 2);
            const EXTENT: Extent = if W::APPLIES { W::EXTENT } else { <T as Put<I>>::EXTENT };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Done<M> {
                if let Some(repr) = const { &W::REPR } {
                    <T as Put<I>>::put_int(self, w, repr, const { N::ATTRS.reserved })
                } else if const { W::APPLIES } {
                    around!(W::write(w, scope), <T as Put<I>>::put_nested(self, w, scope, args), End, Fill)
                } else {
                    <T as Put<I>>::put(self, w, scope, args)
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put_int<M: Mode>(&self, w: &mut Writer<'_, M>, repr: &Repr, reserved: Option<i128>) -> Done<M> {
                <T as Put<I>>::put_int(self, w, repr, reserved)
            }

            fn is_last(&self, args: Option<Self::Args<'_>>) -> Result<bool, ErrorKind> {
                <T as Put<I>>::is_last(self, args)
            }

            #[cfg(feature = "alloc")]
            fn shape(types: &mut Builder) -> Shape {
                let inner = <T as Put<I>>::shape(types);
                if W::APPLIES { W::shape(inner) } else { inner }
            }
        }
    )*};
}

put!(Wrapped Rebased);

impl<'de, T: Get<'de, I>, W, N: Node, I: Node<Format = N::Format>> Get<'de, Wrapped<W, N, I>> for T
where
    W: Wrapper<N, Value<T, I>>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<<T as Put<I>>::Args<'_>>,
    ) -> Got<T, M> {
        if let Some(repr) = const { &W::REPR } {
            <T as Get<I>>::get_int(r, repr)
        } else if const { W::APPLIES } {
            around!(W::read(r, scope), <T as Get<I>>::get_nested(r, scope, args), End)
        } else {
            <T as Get<I>>::get(r, scope, args)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_int<M: Mode>(r: &mut Reader<'de, M>, repr: &Repr) -> Got<T, M> {
        <T as Get<I>>::get_int(r, repr)
    }
}

impl<'de, T, N: Node, I: Node<Format = N::Format>> Get<'de, Rebased<Via, N, I>> for T
where
    T: for<'inner> Get<'inner, I>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<<T as Put<I>>::Args<'_>>,
    ) -> Got<T, M> {
        if const { <Via as Wrapper<N, Value<T, I>>>::APPLIES } {
            Via::read_through::<N, Value<T, I>, T, M>(r, scope.locals, |r| {
                <T as Get<I>>::get_nested(r, scope, args)
            })
        } else {
            <T as Get<I>>::get(r, scope, args)
        }
    }
}
