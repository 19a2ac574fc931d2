//! Vectors, slices behind pointers, and deques.

use super::list::{List, Reading};
use super::sequence::Sequence;
use crate::budget::{Provenance, is_bloated};
use crate::layout::{Builder, Shape};
use crate::raw::Pod;
use crate::wire::*;
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

impl<T: Put<N::Item>, N: Node> Sequence<T, N> {
    /// Whether the items are read one by one, but all take the same whole bytes.
    const IS_EVEN: bool = !Self::IS_WHOLESALE
        && List::<Self>::ENDING.has_plain_source()
        && !N::ATTRS.in_bits
        && matches!(T::SIZE.fixed_len(), Some(1..))
        && !is_bloated(size_of::<T>(), T::SIZE.min_bits);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_deque<M: Mode>(
        items: &VecDeque<T>,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        // Bytes are read as one run, so they are checked as one.
        if let (Some(blob), Some(Bulk { pod, .. }), (front, back)) =
            (Self::BYTES, T::BULK, items.as_slices())
        {
            return blob.put(
                w,
                scope.locals.cells,
                &[pod.bytes(front), pod.bytes(back)].concat()[..],
            );
        }
        Self::put_each(items.iter(), w, scope, args)
    }
}

impl<'de, T: Get<'de, N::Item>, N: Node> Sequence<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_vec<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Vec<T>, M> {
        if const { Self::BYTES.is_some() } {
            return Self::get_bytes(r, scope.locals.cells);
        }
        r.nested(
            List::<Self>::LEVEL,
            #[inline(always)]
            |r| {
                if const { Self::IS_EVEN && !M::TRACED } {
                    Self::get_even(r, scope, args)
                } else {
                    Self::get_each(r, scope, args)
                }
            },
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_each<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Vec<T>, M> {
        let mut list = List::<Self>::open_read(r, scope.locals.cells)?;
        let mut items = Self::first_items(r, &mut list);
        let is_charged = List::<Self>::IS_BLOATED
            || M::TRACED && r.budget.bytes.provenance == Provenance::Inflated;
        while list.more(r)? {
            let item = Self::get_item(r, scope, args, &mut list)?;
            if is_charged && items.len() == items.capacity() {
                Self::grow(
                    &mut items,
                    r.budget.left(r.progress(), List::<Self>::MAX_MEMORY).unwrap_or(0),
                );
            }
            items.push(item);
        }
        list.close(r)?;
        if is_charged {
            items.shrink_to_fit();
        }
        Ok(items)
    }

    /// Only items are charged for, so their spare room must stay small and within what is `left`.
    #[inline]
    fn grow(items: &mut Vec<T>, left: usize) {
        let (len, size) = (items.len(), size_of::<T>().max(1));
        items.reserve_exact(1 + (len / 8).max(len.min(1024 / size)).min(left / size).max(len / 64));
    }

    /// The items that can be read in bulk, or else room for them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn first_items<M: Mode>(r: &mut Reader<'de, M>, list: &mut Reading<'de, Self>) -> Vec<T> {
        if const { Self::IS_WHOLESALE }
            && let Some(items) = Self::get_bulk(r, list)
        {
            items
        } else {
            Vec::with_capacity(list.capacity(r))
        }
    }

    /// Gives each item a slice of constant length, in which every check for the end folds away.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_even<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Vec<T>, M> {
        let len = const { T::SIZE.min_len() };
        let mut list = List::<Self>::open_read(r, scope.locals.cells)?;
        let count = list.known_count(r, |bytes| Some(bytes.len() / len)).ok_or_else(M::retry)?;
        let (bytes, after) = (r.take(count * len)?, r.rest());
        let mut items = Vec::with_capacity(count);
        for bytes in bytes.chunks_exact(len) {
            r.set_rest(bytes);
            let item = T::get_nested(r, scope, args)?;
            // It is never full. Saying so spares the loop a call that could grow it.
            if items.len() == items.capacity() {
                return Err(M::retry());
            }
            items.push(item);
        }
        r.set_rest(after);
        list.index = count;
        list.close(r)?;
        Ok(items)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_bytes<M: Mode>(r: &mut Reader<'de, M>, cells: &[Cell]) -> Got<Vec<T>, M> {
        let (Some(blob), Some(Bulk { pod, .. })) = (Self::BYTES, T::BULK) else {
            unreachable!("the caller checked")
        };
        Ok(pod.read_vec(blob.get_bytes(r, cells)?, false))
    }

    /// Reads as many items as it can at once. The rest, if they are bad, are read one by one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_bulk<M: Mode>(r: &mut Reader<'de, M>, list: &mut Reading<'de, Self>) -> Option<Vec<T>> {
        let Bulk { pod, form } = T::BULK.filter(|_| !r.is_watched())?;
        let items = match form {
            BulkForm::Copy { swap } => {
                let count = list.known_count(r, |bytes| Some(bytes.len() / size_of::<T>()))?;
                pod.read_vec(r.take(count * size_of::<T>()).ok()?, swap)
            }
            BulkForm::Varint { zigzag } => {
                let count = list
                    .known_count(r, |bytes| Some(varint::count(bytes)))
                    .filter(|count| *count >= varint::FEW)?;
                let (values, rest) = varint::read_all(r.rest(), count, zigzag)?;
                r.set_rest(rest);
                Pod::<u32>::NUMBER.cast_vec(values, pod)
            }
        };
        list.index = items.len();
        Some(items)
    }
}

macro_rules! sequence {
    ($type:ty, |$items:ident| $put:ident($view:expr)) => {
        impl<T: Put<N::Item>, N: Node> Put<Own<N>> for $type {
            type Args<'x> = T::Args<'x>;
            type Fallback = ();
            const INFO: Info = Sequence::<T, N>::LIST_INFO;
            const SIZE: Size = Sequence::<T, N>::LIST_SIZE;
            const FAULT: Fault = List::<Sequence<T, N>>::FAULT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<T::Args<'_>>,
            ) -> Done<M> {
                let $items = self;
                Sequence::<T, N>::$put($view, w, scope, args)
            }

            fn shape(types: &mut Builder) -> Shape {
                Sequence::<T, N>::shape(types)
            }
        }

        impl<'de, T: Get<'de, N::Item>, N: Node> Get<'de, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'de, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<T::Args<'_>>,
            ) -> Got<Self, M> {
                Sequence::<T, N>::get_vec(r, scope, args).map(Self::from)
            }
        }
    };
}

sequence!(Vec<T>, |items| put_slice(items));
sequence!(Box<[T]>, |items| put_slice(items));
sequence!(alloc::rc::Rc<[T]>, |items| put_slice(items));
#[cfg(target_has_atomic = "ptr")]
sequence!(alloc::sync::Arc<[T]>, |items| put_slice(items));
sequence!(VecDeque<T>, |items| put_deque(items));
