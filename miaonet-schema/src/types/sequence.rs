//! Vectors, slices behind pointers, and deques.

use super::blob::Blob;
use super::list::{Items, List, Reading};
use crate::Format;
use crate::layout::{Int, Shape};
use crate::raw::Pod;
use crate::wire::*;
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// A list of `T` with the attributes `N`.
pub struct Sequence<T, N>(PhantomData<(T, N)>);

impl<T: Put<N::Item>, N: Node> Items for Sequence<T, N> {
    type Node = N;
    const TAKES: Takes = Field::<T, N::Item>::TAKES;
    const SIZE: Size = Field::<T, N::Item>::SIZE;
    const FAULT: Fault = Field::<T, N::Item>::FAULT;
    const INTEGER: Option<Int> = Field::<T, N::Item>::INTEGER;
    const MEMORY: usize = size_of::<T>();
}

impl<T: Put<N::Item>, N: Node> Sequence<T, N> {
    pub const INFO: Info =
        Info { takes: List::<Self>::INFO.takes.and(Takes::ITEM), ..List::<Self>::INFO };

    /// It must not ask for the size of a derived item, which may hold this very list.
    pub const LIST_SIZE: Size = List::<Self>::ENDING.size(match Field::<T, N::Item>::BULK {
        Some(Bulk { form: BulkForm::Copy { .. }, .. }) => Some(size_of::<T>()),
        _ => None,
    });

    /// Single bytes end in the ways that text does.
    const BYTES: &'static Option<Blob> = &match Field::<T, N::Item>::BULK {
        Some(_) if size_of::<T>() == 1 => Some(Blob::of_bytes(&N::ATTRS, N::Format::DEFAULTS.list)),
        _ => None,
    };

    /// Whether the items can be converted together, with no need to look at each.
    const IS_BULK: bool =
        Field::<T, N::Item>::BULK.is_some() && List::<Self>::ENDING.has_plain_source();

    /// Whether the items are read one by one, but all take the same whole bytes.
    const IS_EVEN: bool = !Self::IS_BULK
        && List::<Self>::ENDING.has_plain_source()
        && matches!(<Self as Items>::SIZE.fixed_len(), Some(len @ 1..) if !is_bloated(size_of::<T>(), len));

    pub fn shape(unique: bool) -> Shape {
        let (ending, bounds) = (*List::<Self>::ENDING, *List::<Self>::BOUNDS);
        Shape::List { ending, bounds, unique, item: Box::new(Field::<T, N::Item>::shape()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_each<'t, M: Mode>(
        items: impl ExactSizeIterator<Item = &'t T>,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M>
    where
        T: 't,
    {
        let mut list = List::<Self>::open_write(w, scope.slots, items.len())?;
        for (index, item) in items.enumerate() {
            let start = list.begin(w);
            at_index::<_, M>(Field::<T, N::Item>::put(item, w, scope, args), index)?;
            at_index::<_, M>(list.end(w, start), index)?;
        }
        list.close(w, scope.slots)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice<M: Mode>(
        items: &[T],
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        if const { !Self::IS_BULK && Self::BYTES.is_none() } {
            return Self::put_each(items.iter(), w, scope, args);
        }
        let Some(Bulk { pod, form }) = Field::<T, N::Item>::BULK else {
            unreachable!("both need it")
        };
        if let Some(blob) = Self::BYTES {
            return blob.put(w, scope.slots, pod.bytes(items));
        }
        let list = List::<Self>::open_write(w, scope.slots, items.len())?;
        match form {
            BulkForm::Copy { swap } => w.put_pod(pod, items, swap)?,
            BulkForm::Varint { zigzag } => {
                varint::put_all(w, pod.bytes(items).as_chunks().0, zigzag)?
            }
        }
        list.close(w, scope.slots)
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
            return Self::get_bytes(r, scope.slots);
        }
        if const { Self::IS_EVEN && !M::TRACED } {
            return Self::get_even(r, scope, args);
        }
        let mut list = lean_try!(List::<Self>::open_read(r, scope.slots));
        let mut items = Self::first_items(r, &mut list);
        while lean_try!(list.more(r)) {
            let start = r.offset();
            let item = Field::<T, N::Item>::get(r, scope, args);
            items.push(lean_try!(list.end(r, start, item)));
        }
        lean_try!(list.close(r));
        Ok(items)
    }

    /// The items that can be read in bulk, or else room for them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn first_items<M: Mode>(r: &mut Reader<'de, M>, list: &mut Reading<'de, Self>) -> Vec<T> {
        if const { Self::IS_BULK }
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
        let len = const { <Self as Items>::SIZE.min_len() };
        let mut list = List::<Self>::open_read(r, scope.slots)?;
        let count = list.known_count(r, |bytes| Some(bytes.len() / len)).ok_or_else(M::retry)?;
        let (bytes, after) = (r.take(count * len)?, r.rest());
        let mut items = Vec::with_capacity(count);
        for bytes in bytes.chunks_exact(len) {
            r.set_rest(bytes);
            let item = Field::<T, N::Item>::get(r, scope, args)?;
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
    fn get_bytes<M: Mode>(r: &mut Reader<'de, M>, slots: &[Slot]) -> Got<Vec<T>, M> {
        let (Some(blob), Some(Bulk { pod, .. })) = (Self::BYTES, Field::<T, N::Item>::BULK) else {
            unreachable!("the caller checked")
        };
        Ok(pod.read_vec(blob.get_bytes(r, slots)?, false))
    }

    /// Reads as many items as it can at once. The rest, if they are bad, are read one by one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_bulk<M: Mode>(r: &mut Reader<'de, M>, list: &mut Reading<'de, Self>) -> Option<Vec<T>> {
        let Bulk { pod, form } = Field::<T, N::Item>::BULK.filter(|_| !r.is_watched())?;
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
            const INFO: Info = Sequence::<T, N>::INFO;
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

            fn shape() -> Shape {
                Sequence::<T, N>::shape(false)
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
sequence!(VecDeque<T>, |items| put_each(items.iter()));
