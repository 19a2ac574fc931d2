//! Arrays, which are their items.

use crate::Role;
use crate::layout::Shape;
use crate::wire::*;
use alloc::boxed::Box;
use alloc::string::String;

impl<T: Put<N::Item>, N: Node, const LEN: usize> Put<Own<N>> for [T; LEN] {
    type Args<'x> = T::Args<'x>;
    const INFO: Info =
        Info::taking(Field::<T, N::Item>::TAKES.through_container().and(Takes::ITEM));
    const SIZE: Size = Field::<T, N::Item>::SIZE.times(LEN);
    const FAULT: Fault = or(
        Field::<T, N::Item>::FAULT,
        if LEN > 1 && Field::<T, N::Item>::SIZE.open && Field::<T, N::Item>::SIZE.min_bits > 0 {
            Size::fault_in(&[Field::<T, N::Item>::SIZE; 2])
        } else if Field::<T, N::Item>::SIZE.times(LEN).min_bits % 8 == 0 {
            None
        } else {
            Some(
                "this array does not end on a byte boundary: change its length or its items' width",
            )
        },
    );
    const BULK: Option<Bulk<Self>> = match Field::<T, N::Item>::BULK {
        Some(Bulk { pod, form: form @ BulkForm::Copy { .. } }) if LEN > 0 => {
            Some(Bulk { pod: pod.array(), form })
        }
        _ => None,
    };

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
        w.start_run();
        for (index, item) in self.iter().enumerate() {
            at_index::<_, M>(Field::<T, N::Item>::put(item, w, scope, args), index)?;
        }
        Ok(())
    }

    fn shape() -> Shape {
        Shape::Array(LEN, Box::new(Field::<T, N::Item>::shape()))
    }
}

impl<'de, T: Get<'de, N::Item>, N: Node, const LEN: usize> Get<'de, Own<N>> for [T; LEN] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Self, M> {
        let len = const { <Self as Put<Own<N>>>::SIZE.min_len() };
        r.expect(len)?;
        // Bytes are shown as one span. Other items each get their own, and their own errors.
        if let Some(Bulk { pod, form: BulkForm::Copy { swap } }) = <Self as Put<Own<N>>>::BULK
            && (!M::TRACED || size_of::<T>() == 1 || (!r.is_watched() && r.rest().len() >= len))
        {
            let bytes = r.take(len)?;
            r.note(Role::Value, String::new);
            return Ok(pod.read(bytes, swap));
        }
        r.start_run();
        let mut items = [const { None }; LEN];
        for (index, item) in items.iter_mut().enumerate() {
            r.enter_item(index);
            *item = Some(at_index::<_, M>(Field::<T, N::Item>::get(r, scope, args), index)?);
            r.leave();
        }
        Ok(core::array::from_fn(|index| items[index].take().expect("the loop read every item")))
    }
}
