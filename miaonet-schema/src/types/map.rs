//! Maps and sets, which refuse a key that they already hold.

use super::list::{Items, List};
use super::sequence::Sequence;
use crate::ErrorKind;
use crate::layout::{Int, Shape};
use crate::wire::*;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
#[cfg(any(feature = "std", feature = "indexmap"))]
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;

/// The entries of a map with the attributes `N`.
struct Entries<K, V, N>(PhantomData<(K, V, N)>);

impl<K: Put<N::Key>, V: Put<N::Item>, N: Node> Items for Entries<K, V, N> {
    type Node = N;
    const TAKES: Takes = Field::<K, N::Key>::TAKES.and(Field::<V, N::Item>::TAKES);
    const SIZE: Size = Field::<K, N::Key>::SIZE.then(Field::<V, N::Item>::SIZE);
    const FAULT: Fault = or(Field::<K, N::Key>::FAULT, Field::<V, N::Item>::FAULT);
    const INTEGER: Option<Int> = Field::<K, N::Key>::INTEGER;
    const MEMORY: usize = size_of::<(K, V)>();
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unique<M: Mode>(r: &Reader<'_, M>, start: usize, is_new: bool) -> Done<M> {
    if is_new { Ok(()) } else { Err(r.fail_at(start, ErrorKind::DuplicateKey)) }
}

/// Implements a map and its set. `$new` makes either, with room for `$capacity` if it can.
macro_rules! keyed {
    ($($map:ident)::+, $($set:ident)::+, [$($hasher:ident)?], [$($key:tt)+], |$capacity:pat_param| $new:expr) => {
        impl<K: Put<N::Key>, V: Put<N::Item>, N: Node, $($hasher)?> Put<Own<N>> for $($map)::+<K, V, $($hasher)?> {
            type Args<'x> = (Option<K::Args<'x>>, Option<V::Args<'x>>);
            const INFO: Info = {
                let info = List::<Entries<K, V, N>>::INFO;
                Info { takes: info.takes.and(Takes::ENTRY).without(Takes::ARGS), ..info }
            };
            const SIZE: Size = List::<Entries<K, V, N>>::ENDING.size(None);
            const FAULT: Fault = List::<Entries<K, V, N>>::FAULT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(
                &self,
                w: &mut Writer<'_, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Done<M> {
                let (key_args, value_args) = args.unwrap_or((None, None));
                let mut list = List::<Entries<K, V, N>>::open_write(w, scope.slots, self.len())?;
                for (index, (key, value)) in self.iter().enumerate() {
                    let start = list.begin(w);
                    at_index::<_, M>(Field::<K, N::Key>::put_named(key, w, scope, key_args, "key"), index)?;
                    at_index::<_, M>(Field::<V, N::Item>::put_named(value, w, scope, value_args, "value"), index)?;
                    at_index::<_, M>(list.end(w, start), index)?;
                }
                list.close(w, scope.slots)
            }

            fn shape() -> Shape {
                Shape::List {
                    ending: *List::<Entries<K, V, N>>::ENDING,
                    bounds: *List::<Entries<K, V, N>>::BOUNDS,
                    unique: true,
                    item: Box::new(Shape::Tuple(vec![Field::<K, N::Key>::shape(), Field::<V, N::Item>::shape()])),
                }
            }
        }

        impl<'de, K: Get<'de, N::Key> + $($key)+, V: Get<'de, N::Item>, N: Node, $($hasher: BuildHasher + Default)?>
            Get<'de, Own<N>> for $($map)::+<K, V, $($hasher)?>
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'de, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<Self::Args<'_>>,
            ) -> Got<Self, M> {
                let (key_args, value_args) = args.unwrap_or((None, None));
                let mut list = List::<Entries<K, V, N>>::open_read(r, scope.slots)?;
                let $capacity = list.capacity(r);
                let mut map = $new;
                while list.more(r)? {
                    let start = r.offset();
                    let entry = Field::<K, N::Key>::get_named(r, scope, key_args, "key").and_then(|key| {
                        let value = Field::<V, N::Item>::get_named(r, scope, value_args, "value")?;
                        unique(r, start, map.insert(key, value).is_none())
                    });
                    list.end(r, start, entry)?;
                }
                list.close(r)?;
                Ok(map)
            }
        }

        impl<T: Put<N::Item>, N: Node, $($hasher)?> Put<Own<N>> for $($set)::+<T, $($hasher)?> {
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
                Sequence::<T, N>::put_each(self.iter(), w, scope, args)
            }

            fn shape() -> Shape {
                Sequence::<T, N>::shape(true)
            }
        }

        impl<'de, T: Get<'de, N::Item> + $($key)+, N: Node, $($hasher: BuildHasher + Default)?> Get<'de, Own<N>>
            for $($set)::+<T, $($hasher)?>
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(
                r: &mut Reader<'de, M>,
                scope: &mut ScopeOf<'_, N>,
                args: Option<T::Args<'_>>,
            ) -> Got<Self, M> {
                let mut list = List::<Sequence<T, N>>::open_read(r, scope.slots)?;
                let $capacity = list.capacity(r);
                let mut set = $new;
                while list.more(r)? {
                    let start = r.offset();
                    let item = Field::<T, N::Item>::get(r, scope, args);
                    let inserted = item.and_then(|item| unique(r, start, set.insert(item)));
                    list.end(r, start, inserted)?;
                }
                list.close(r)?;
                Ok(set)
            }
        }
    };
}

keyed!(BTreeMap, BTreeSet, [], [Ord], |_| Self::new());
#[cfg(feature = "std")]
keyed!(std::collections::HashMap, std::collections::HashSet, [S], [Eq + Hash], |capacity| {
    Self::with_capacity_and_hasher(capacity, S::default())
});
#[cfg(feature = "indexmap")]
keyed!(indexmap::IndexMap, indexmap::IndexSet, [S], [Eq + Hash], |capacity| {
    Self::with_capacity_and_hasher(capacity, S::default())
});
