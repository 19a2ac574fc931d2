//! The items of a list that ends with the first one that a closure picks.

use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::wire::nodes;
use crate::wire::*;

nodes! {
    /// The node `N` of such an item.
    Picked<N> has N::ATTRS;
}

/// The closure, in which arithmetic may fail.
type Picker<T> = fn(&T) -> Result<bool, ErrorKind>;

impl<T: Put<N>, N: Node> Put<Picked<N>> for T {
    type Args<'x> = (Picker<T>, Option<<T as Put<N>>::Args<'x>>);
    type Fallback = ();
    const INFO: Info = Info { is_derived: false, max_depth: None, ..<T as Put<N>>::SUMMARY };
    const SIZE: Size = <T as Put<N>>::SIZE;
    const FAULT: Fault = <T as Put<N>>::FAULT;
    const STACK: usize = <T as Put<N>>::STACK;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<Self::Args<'_>>,
    ) -> Done<M> {
        <T as Put<N>>::put_nested(self, w, scope, args.and_then(|args| args.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_last(&self, args: Option<Self::Args<'_>>) -> Result<bool, ErrorKind> {
        args.map_or(Ok(true), |(picks, _)| picks(self))
    }

    #[cfg(feature = "alloc")]
    fn shape(types: &mut Builder) -> Shape {
        <T as Put<N>>::shape(types)
    }
}

impl<'de, T: Get<'de, N>, N: Node> Get<'de, Picked<N>> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<<T as Put<Picked<N>>>::Args<'_>>,
    ) -> Got<T, M> {
        <T as Get<N>>::get_nested(r, scope, args.and_then(|args| args.1))
    }
}
