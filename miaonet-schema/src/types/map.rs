//! Maps and sets, which refuse a key that they already hold.

use super::list::{Items, List, Storage};
use crate::error::ErrorKind;
use crate::layout::{Builder, Collection, Order, Repr, Shape};
use crate::stack;
use crate::wire::*;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
#[cfg(any(feature = "std", feature = "indexmap"))]
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;

/// The entries of a map with the attributes `N`, whose keys have the node `KN` and values `VN`. A set
/// is one whose values are `()`. `IS_TREE` is how they are kept.
struct Entries<K, KN, V, VN, N, const IS_TREE: bool>(PhantomData<(K, KN, V, VN, N)>);

impl<K: Put<KN>, KN: Node, V: Put<VN>, VN: Node, N: Node, const IS_TREE: bool> Items
    for Entries<K, KN, V, VN, N, IS_TREE>
{
    type Node = N;
    const INFO: Info = K::SUMMARY.holding(V::SUMMARY);
    const SIZE: Size = K::SIZE.then(V::SIZE);
    const FAULT: Fault = or(or(K::CHECK, V::CHECK), K::SIZE.fault_before(&V::SIZE));
    const INTEGER: Option<Repr> = K::INTEGER;
    const MEMORY: usize = size_of::<(K, V)>();
    // Splitting a node holds several entries at once.
    const STACK: usize =
        K::STACK.saturating_add(V::STACK).saturating_add(stack::for_value(4 * Self::MEMORY));
    const STORAGE: Storage = if IS_TREE { Storage::Tree } else { Storage::Table };
}

type Pair<'x, K, KN, V, VN> = (Option<<K as Put<KN>>::Args<'x>>, Option<<V as Put<VN>>::Args<'x>>);

impl<K, KN, V, VN, N: Node, const IS_TREE: bool> Entries<K, KN, V, VN, N, IS_TREE>
where
    K: Put<KN>,
    V: Put<VN>,
    KN: Node<Format = N::Format>,
    VN: Node<Format = N::Format>,
{
    /// `names` are what errors call a key and a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<'e, M: Mode>(
        entries: impl ExactSizeIterator<Item = (&'e K, &'e V)> + Clone,
        w: &mut Writer<'_, M>,
        scope: &mut ScopeOf<'_, N>,
        (key_args, value_args): Pair<'_, K, KN, V, VN>,
        names: [&str; 2],
    ) -> Done<M>
    where
        K: 'e,
        V: 'e,
    {
        w.nested(
            List::<Self>::LEVEL,
            #[inline(always)]
            |w| {
                let (mut list, mut have_lost) =
                    (List::<Self>::open_write(w, scope.locals.cells, entries.len())?, false);
                for (index, (key, value)) in entries.clone().enumerate() {
                    let (start, outer) = (list.begin(w), w.watch(const { K::INFO.may_lose() }));
                    at_index::<_, M>(key.put_named(w, scope, key_args, names[0]), index)?;
                    have_lost |= at_index::<_, M>(w.unwatch(outer), index)?;
                    at_index::<_, M>(value.put_named(w, scope, value_args, names[1]), index)?;
                    at_index::<_, M>(list.end(w, index, start), index)?;
                }
                // Keys that differ only in what was lost will be the same at the other end.
                if M::TRACED && have_lost {
                    let mut seen = BTreeSet::new();
                    for (index, (key, _)) in entries.enumerate() {
                        if !seen.insert(w.again::<K, KN>(key, 0, scope, key_args)?) {
                            return at_index::<_, M>(Err(w.fail(ErrorKind::DuplicateKey)), index);
                        }
                    }
                }
                list.close(w, scope.locals.cells)
            },
        )
    }

    /// `insert` returns whether the key is new.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<'de, C, M: Mode>(
        r: &mut Reader<'de, M>,
        scope: &mut ScopeOf<'_, N>,
        (key_args, value_args): Pair<'_, K, KN, V, VN>,
        names: [&str; 2],
        with_capacity: impl FnOnce(usize) -> C,
        insert: impl Fn(&mut C, K, V) -> bool,
    ) -> Got<C, M>
    where
        K: Get<'de, KN>,
        V: Get<'de, VN>,
    {
        r.nested(
            List::<Self>::LEVEL,
            #[inline(always)]
            |r| {
                let mut list = List::<Self>::open_read(r, scope.locals.cells)?;
                let mut entries = with_capacity(list.capacity(r));
                while list.more(r)? {
                    let start = r.bit_offset();
                    let entry = K::get_named(r, scope, key_args, names[0]).and_then(|key| {
                        let is_new = insert(
                            &mut entries,
                            key,
                            V::get_named(r, scope, value_args, names[1])?,
                        );
                        if is_new {
                            Ok(())
                        } else {
                            Err(r.fail_at(start / 8, ErrorKind::DuplicateKey))
                        }
                    });
                    list.end(r, start, entry)?;
                }
                list.close(r)?;
                Ok(entries)
            },
        )
    }
}

type Map<K, V, N, const IS_TREE: bool> =
    Entries<K, <N as Node>::Key, V, <N as Node>::Item, N, IS_TREE>;
type Set<T, N, const IS_TREE: bool> =
    Entries<T, <N as Node>::Item, (), Own<Plain<<N as Node>::Format>>, N, IS_TREE>;

/// Implements a map and its set. `$new` makes either, with room for some items if it can.
macro_rules! keyed {
    ($($map:ident)::+, $($set:ident)::+, $order:ident, $is_tree:literal, [$($hasher:ident)?], [$($key:tt)+], $new:expr) => {
        impl<K: Put<N::Key>, V: Put<N::Item>, N: Node, $($hasher)?> Put<Own<N>> for $($map)::+<K, V, $($hasher)?> {
            type Args<'x> = Pair<'x, K, N::Key, V, N::Item>;
            type Fallback = ();
            const INFO: Info = List::<Map<K, V, N, $is_tree>>::INFO.and(Takes::ENTRY).without(Takes::ARGS);
            const SIZE: Size = List::<Map<K, V, N, $is_tree>>::BLOB.size_with(None);
            const FAULT: Fault = List::<Map<K, V, N, $is_tree>>::FAULT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, args: Option<Self::Args<'_>>) -> Done<M> {
                Map::<K, V, N, $is_tree>::put(self.iter(), w, scope, args.unwrap_or_default(), ["key", "value"])
            }

            fn shape(types: &mut Builder) -> Shape {
                let pair = Shape::Tuple(vec![K::describe(types), V::describe(types)]);
                List::<Map<K, V, N, $is_tree>>::shape(Collection::Map, Order::$order, *List::<Map<K, V, N, $is_tree>>::ENDING, pair)
            }
        }

        impl<'de, K: Get<'de, N::Key> + $($key)+, V: Get<'de, N::Item>, N: Node, $($hasher: BuildHasher + Default)?>
            Get<'de, Own<N>> for $($map)::+<K, V, $($hasher)?>
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, args: Option<Self::Args<'_>>) -> Got<Self, M> {
                let insert = |map: &mut Self, key, value| map.insert(key, value).is_none();
                Map::<K, V, N, $is_tree>::get(r, scope, args.unwrap_or_default(), ["key", "value"], $new, insert)
            }
        }

        impl<T: Put<N::Item>, N: Node, $($hasher)?> Put<Own<N>> for $($set)::+<T, $($hasher)?> {
            type Args<'x> = T::Args<'x>;
            type Fallback = ();
            const INFO: Info = List::<Set<T, N, $is_tree>>::INFO.and(Takes::ITEM);
            const SIZE: Size = List::<Set<T, N, $is_tree>>::BLOB.size_with(Bulk::size(T::BULK));
            const FAULT: Fault = List::<Set<T, N, $is_tree>>::FAULT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, scope: &mut ScopeOf<'_, N>, args: Option<T::Args<'_>>) -> Done<M> {
                Set::<T, N, $is_tree>::put(self.iter().map(|item| (item, &())), w, scope, (args, None), ["", ""])
            }

            fn shape(types: &mut Builder) -> Shape {
                List::<Set<T, N, $is_tree>>::shape(Collection::Set, Order::$order, *List::<Set<T, N, $is_tree>>::ENDING, T::describe(types))
            }
        }

        impl<'de, T: Get<'de, N::Item> + $($key)+, N: Node, $($hasher: BuildHasher + Default)?> Get<'de, Own<N>>
            for $($set)::+<T, $($hasher)?>
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'de, M>, scope: &mut ScopeOf<'_, N>, args: Option<T::Args<'_>>) -> Got<Self, M> {
                Set::<T, N, $is_tree>::get(r, scope, (args, None), ["", ""], $new, |set: &mut Self, item, ()| set.insert(item))
            }
        }
    };
}

keyed!(BTreeMap, BTreeSet, Sorted, true, [], [Ord], |_| Self::new());
#[cfg(feature = "std")]
keyed!(
    std::collections::HashMap,
    std::collections::HashSet,
    Hashed,
    false,
    [S],
    [Eq + Hash],
    |capacity| { Self::with_capacity_and_hasher(capacity, S::default()) }
);
#[cfg(feature = "indexmap")]
keyed!(indexmap::IndexMap, indexmap::IndexSet, Kept, false, [S], [Eq + Hash], |capacity| {
    Self::with_capacity_and_hasher(capacity, S::default())
});
