//! Arrays, which are their items.

#[cfg(feature = "alloc")]
use crate::budget::reservation;
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::raw::Pod;
use crate::stack;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

impl<T: Put<N::Item>, N: Node, const LEN: usize> Put<Own<N>> for [T; LEN] {
    type Args<'x> = T::Args<'x>;
    type Fallback = ();
    const INFO: Info = Info::taking(Takes::ITEM.and(Takes::IN_BITS)).holding(T::SUMMARY);
    const SIZE: Size = T::SIZE.times(LEN);
    const FAULT: Fault = or(
        or(T::CHECK, if LEN > 1 { T::SIZE.fault_before(&T::SIZE) } else { None }),
        fault_if(
            !N::ATTRS.in_bits && T::SIZE.times(LEN).min_bits % 8 != 0,
            "this array does not end on a byte boundary: change its length or its items' width",
        ),
    );
    const BULK: Option<Bulk<Self>> = match T::BULK {
        Some(Bulk { pod, form: form @ BulkForm::Copy { .. } }) if LEN > 0 => {
            Some(Bulk { pod: pod.array(), form })
        }
        _ => None,
    };
    const STACK: usize = stack::for_value(size_of::<[Option<T>; LEN]>()).saturating_add(T::STACK);
    const BOXED_STACK: usize = T::STACK;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Done<M> {
        if let Some(Bulk { pod, form: BulkForm::Copy { swap } }) = <Self as Put<Own<N>>>::BULK {
            return w.put_pod_if(true, pod, self, swap);
        }
        w.expect(const { <Self as Put<Own<N>>>::SIZE.min_len() })?;
        if const { !N::ATTRS.in_bits } {
            w.start_run();
        }
        for (index, item) in self.iter().enumerate() {
            at_index::<_, M>(item.put_nested(w, scope, args), index)?;
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn shape(types: &mut Builder) -> Shape {
        Shape::Array(LEN, Box::new(T::describe(types)))
    }
}

impl<'de, T: Get<'de, N::Item>, N: Node, const LEN: usize> Get<'de, Own<N>> for [T; LEN] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Self, M> {
        if let Some((pod, bytes, swap)) = take_whole::<T, N, M, LEN>(r)? {
            return Ok(pod.array().read(bytes, swap));
        }
        let mut items = [const { None }; LEN];
        for (index, item) in items.iter_mut().enumerate() {
            *item = Some(get_item::<T, N, M>(r, scope, args, index)?);
        }
        Ok(core::array::from_fn(|index| items[index].take().expect("the loop read every item")))
    }

    /// It never is on the stack, and so may have any size.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_boxed<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Box<Self>, M> {
        let items = if let Some((pod, bytes, swap)) = take_whole::<T, N, M, LEN>(r)? {
            pod.read_vec(bytes, swap)
        } else {
            let mut items = Vec::with_capacity(reservation(LEN, size_of::<T>(), r.rest().len()));
            for index in 0..LEN {
                items.push(get_item::<T, N, M>(r, scope, args, index)?);
            }
            items
        };
        Ok(items.try_into().unwrap_or_else(|_| unreachable!("every item was read")))
    }
}

/// How to convert an array's items together, their bytes, and whether to swap those.
type Whole<'de, T> = (Pod<T>, &'de [u8], bool);

/// Starts on an array, and takes all of it if its items can be converted together.
#[cfg_attr(not(debug_assertions), inline(always))]
fn take_whole<'de, T: Put<N::Item>, N: Node, M: Mode, const LEN: usize>(
    r: &mut Reader<'de, M>,
) -> Got<Option<Whole<'de, T>>, M> {
    let len = const { T::SIZE.times(LEN).min_len() };
    r.expect(len)?;
    // Bytes are shown as one span. Other items each get their own, and their own errors.
    if let Some(Bulk { pod, form: BulkForm::Copy { swap } }) = T::BULK
        && LEN > 0
        && (!M::TRACED || size_of::<T>() == 1 || (!r.is_watched() && r.rest().len() >= len))
    {
        let bytes = r.take(len)?;
        r.note(Role::Value, || Datum::Bytes);
        return Ok(Some((pod, bytes, swap)));
    }
    if const { !N::ATTRS.in_bits } {
        r.start_run();
    }
    Ok(None)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn get_item<'de, T: Get<'de, N::Item>, N: Node, M: Mode>(
    r: &mut Reader<'de, M>,
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
    index: usize,
) -> Got<T, M> {
    r.enter_item(index);
    let item = T::get_nested(r, scope, args);
    r.leave();
    at_index::<_, M>(item, index)
}
