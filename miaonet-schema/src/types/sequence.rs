//! What all sequences do alike, whatever holds their items.

use super::blob::Blob;
use super::list::{Items, List, Reading, Storage};
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Collection, Order, Shape};
use crate::layout::{Ending, Repr};
use crate::wire::format::Format;
use crate::wire::*;
use core::marker::PhantomData;

/// A list of `T` with the attributes `N`.
pub struct Sequence<T, N>(PhantomData<(T, N)>);

impl<T: Put<N::Item>, N: Node> Items for Sequence<T, N> {
    type Node = N;
    const INFO: Info = T::SUMMARY;
    const SIZE: Size = T::SIZE;
    const FAULT: Fault = T::CHECK;
    const INTEGER: Option<Repr> = T::INTEGER;
    const MEMORY: usize = size_of::<T>();
    const STACK: usize = T::STACK;
    const STORAGE: Storage =
        if N::ATTRS.capacity.is_some() { Storage::Inline } else { Storage::Contiguous };
    const IS_BULK: bool = T::BULK.is_some();
}

impl<T: Put<N::Item>, N: Node> Sequence<T, N> {
    pub const LIST_INFO: Info = List::<Self>::INFO.and(Takes::ITEM).and(Takes::LAST);

    pub const LIST_SIZE: Size = match Self::BYTES {
        Some(blob) => blob.size(),
        None => List::<Self>::BLOB.size_with(Bulk::size(T::BULK)),
    };

    /// Single bytes end in the ways that text does.
    pub const BYTES: &'static Option<Blob> = &match T::BULK {
        Some(_) if size_of::<T>() == 1 => Some(Blob::of_bytes(&N::ATTRS, N::Format::DEFAULTS.list)),
        _ => None,
    };

    /// Whether the items can be converted together, with no need to look at each.
    pub const IS_WHOLESALE: bool = T::BULK.is_some() && List::<Self>::ENDING.has_plain_source();

    #[cfg(feature = "alloc")]
    pub fn shape(types: &mut Builder) -> Shape {
        let ending = Self::BYTES.map_or(*List::<Self>::ENDING, |blob| blob.ending);
        List::<Self>::shape(Collection::Sequence, Order::Kept, ending, T::describe(types))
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
        w.nested(
            List::<Self>::LEVEL,
            #[inline(always)]
            |w| {
                let (count, is_picked) =
                    (items.len(), matches!(List::<Self>::ENDING, Ending::Last(_)));
                if is_picked && count == 0 {
                    return Err(w.fail(ErrorKind::NotEndedByLast));
                }
                let mut list = List::<Self>::open_write(w, scope.locals.cells, count)?;
                for (index, item) in items.enumerate() {
                    let (start, outer) =
                        (list.begin(w), w.watch(is_picked && const { T::INFO.may_lose() }));
                    at_index::<_, M>(item.put_nested(w, scope, args), index)?;
                    if is_picked {
                        at_index::<_, M>(
                            Self::check_pick(item, w, outer, args, index + 1 == count),
                            index,
                        )?;
                    }
                    at_index::<_, M>(list.end(w, index, start), index)?;
                }
                list.close(w, scope.locals.cells)
            },
        )
    }

    /// Checks that the list's closure picks `item` just if it `is_last`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_pick<M: Mode>(
        item: &T,
        w: &mut Writer<'_, M>,
        outer: Option<Watch>,
        args: Option<T::Args<'_>>,
        is_last: bool,
    ) -> Done<M> {
        if w.unwatch(outer)? {
            return cannot_read_back(w);
        }
        if w.check(item.is_last(args))? == is_last {
            Ok(())
        } else {
            Err(w.fail(ErrorKind::NotEndedByLast))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_slice<M: Mode>(
        items: &[T],
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        if const { !Self::IS_WHOLESALE && Self::BYTES.is_none() } {
            return Self::put_each(items.iter(), w, scope, args);
        }
        let Some(Bulk { pod, form }) = T::BULK else { unreachable!("both need it") };
        if let Some(blob) = Self::BYTES {
            return blob.put(w, scope.locals.cells, pod.bytes(items));
        }
        let list = List::<Self>::open_write(w, scope.locals.cells, items.len())?;
        match form {
            BulkForm::Copy { swap } => w.put_pod(pod, items, swap)?,
            BulkForm::Varint { zigzag } => {
                varint::put_all(w, pod.bytes(items).as_chunks().0, zigzag)?
            }
        }
        list.close(w, scope.locals.cells)
    }
}

impl<'de, T: Get<'de, N::Item>, N: Node> Sequence<T, N> {
    /// Reads the item that `list` has said there is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_item<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
        list: &mut Reading<'de, Self>,
    ) -> Got<T, M> {
        let start = r.bit_offset();
        let item = T::get_nested(r, scope, args);
        let item = list.end(r, start, item)?;
        if matches!(List::<Self>::ENDING, Ending::Last(_)) {
            list.has_ended =
                at_index::<_, M>(r.check(start / 8, item.is_last(args)), list.index - 1)?;
        }
        Ok(item)
    }
}
