//! The `Vec` and `String` of heapless, whose capacity is a `max`.

use super::list::List;
use super::sequence::Sequence;
use super::text::Text;
use crate::layout::Bounds;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::stack;
use crate::wire::*;
use core::marker::PhantomData;
use core::slice;
use heapless::{LenType, String, Vec};

/// The attributes `N`, on a container with room for `CAPACITY` items or bytes.
pub struct Capped<N, const CAPACITY: usize>(PhantomData<N>);

impl<N: Node, const CAPACITY: usize> Node for Capped<N, CAPACITY> {
    type Format = N::Format;
    type Item = N::Item;
    type Key = N::Key;
    type Inside = N::Inside;
    const ATTRS: Attrs = Attrs { capacity: Some(CAPACITY), ..N::ATTRS };
}

const fn fault(bounds: &Bounds) -> Fault {
    fault_if(bounds.is_empty(), "`min` is above this type's capacity, so no value would do")
}

type Items<T, N, const CAPACITY: usize> = Sequence<T, Capped<N, CAPACITY>>;

impl<T: Put<N::Item>, N: Node, const CAPACITY: usize, L: LenType> Put<Own<N>>
    for Vec<T, CAPACITY, L>
{
    type Args<'x> = T::Args<'x>;
    type Fallback = ();
    const INFO: Info = Items::<T, N, CAPACITY>::LIST_INFO;
    const SIZE: Size = Items::<T, N, CAPACITY>::LIST_SIZE;
    const FAULT: Fault = or(
        List::<Items<T, N, CAPACITY>>::FAULT,
        fault(&List::<Items<T, N, CAPACITY>>::BLOB.bounds),
    );
    const STACK: usize = stack::for_value(size_of::<Self>()).saturating_add(T::STACK);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        Items::<T, N, CAPACITY>::put_slice(self, w, scope, args)
    }

    #[cfg(feature = "alloc")]
    fn shape(types: &mut Builder) -> Shape {
        Items::<T, N, CAPACITY>::shape(types)
    }
}

/// The capacity is among the bounds, which are checked before any item that would not fit is read.
impl<'de, T: Get<'de, N::Item>, N: Node, const CAPACITY: usize, L: LenType> Get<'de, Own<N>>
    for Vec<T, CAPACITY, L>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Self, M> {
        let mut items = Self::new();
        if let (Some(blob), Some(Bulk { pod, .. })) = (Items::<T, N, CAPACITY>::BYTES, T::BULK) {
            for byte in blob.get_bytes(r, scope.locals.cells)? {
                _ = items.push(pod.read(slice::from_ref(byte), false));
            }
            return Ok(items);
        }
        r.nested(
            List::<Items<T, N, CAPACITY>>::LEVEL,
            #[inline(always)]
            |r| {
                let mut list = List::<Items<T, N, CAPACITY>>::open_read(r, scope.locals.cells)?;
                while list.more(r)? {
                    _ = items.push(Items::<T, N, CAPACITY>::get_item(r, scope, args, &mut list)?);
                }
                list.close(r)
            },
        )?;
        Ok(items)
    }
}

impl<N: Node, const CAPACITY: usize, L: LenType> Put<Own<N>> for String<CAPACITY, L> {
    type Args<'x> = ();
    type Fallback = ();
    const INFO: Info = Text::of::<Capped<N, CAPACITY>>().info(true);
    const SIZE: Size = Text::of::<Capped<N, CAPACITY>>().blob.size();
    const FAULT: Fault = {
        let text = Text::of::<Capped<N, CAPACITY>>();
        let complaint =
            "a heapless `String` holds only UTF-8 or ASCII: use `String` for this encoding";
        or(text.plain_fault(complaint), fault(&text.blob.bounds))
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        _: NoArgs,
    ) -> Done<M> {
        const { &Text::of::<Capped<N, CAPACITY>>() }.put_plain::<N, M>(self, w, scope.locals.cells)
    }

    #[cfg(feature = "alloc")]
    fn shape(_: &mut Builder) -> Shape {
        Text::of::<Capped<N, CAPACITY>>().shape()
    }
}

impl<N: Node, const CAPACITY: usize, L: LenType> Get<'_, Own<N>> for String<CAPACITY, L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(r: &mut Reader<'_, M>, scope: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
        let stored = const { &Text::of::<Capped<N, CAPACITY>>() };
        let decode = |bytes: &[u8]| Self::try_from(stored.encoding.decode_plain(bytes)?).ok();
        if const { N::ATTRS.in_bits } {
            stored.get_streamed::<N, Vec<u8, CAPACITY, L>, _, M>(r, scope.locals.cells, decode)
        } else {
            stored.get(r, scope.locals.cells, |_, bytes| decode(bytes))
        }
    }
}
