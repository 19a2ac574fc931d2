//! [`Reflect`] for the built-in types that hold others. A field's codec reaches through them.

use super::view::Of;
use super::{Look, Misfit, Part, Reflect, Source, Type, Value, View};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};
use std::collections::{HashMap, HashSet};

impl<'v, X, T: Reflect<'v, X>> Reflect<'v, X> for Option<T> {
    fn ty() -> Type {
        Type::Option(T::ty)
    }

    fn view(&self, look: Look<'_>) {
        let inner = self.as_ref().map(Of::<T, X>::new);
        look(View::Option(inner.as_ref().map(|inner| inner as _)));
    }

    fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
        match source.value() {
            Value::Option(inner) => inner.as_ref().map(|_| T::build(source.part(0))).transpose(),
            _ => Err(source.is_not::<Self>()),
        }
    }
}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<'v, X, T: Reflect<'v, X>> Reflect<'v, X> for $pointer<T> {
            fn ty() -> Type {
                T::ty()
            }

            fn view(&self, look: Look<'_>) {
                T::view(self, look);
            }

            fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
                T::build(source).map(Self::new)
            }
        }
    )*};
}

pointers!(Box Rc Arc);

/// The items of a `C`, which is a sequence or a set.
fn items<'v, X, T: Reflect<'v, X>, C>(source: Source<'_, 'v>) -> Result<Vec<T>, Misfit> {
    let item = |index, source: Source<'_, 'v>| T::build(source).map_err(|misfit| misfit.at(index));
    match source.value() {
        Value::Bytes(bytes) => T::from_bytes(bytes).map(Ok).unwrap_or_else(|| {
            let numbers = bytes.iter().map(|&byte| Value::Int(byte.into())).enumerate();
            numbers.map(|(index, number)| item(index, Source::copied(&number))).collect()
        }),
        Value::List(items) | Value::Set(items) => {
            (0..items.len()).map(|index| item(index, source.part(index))).collect()
        }
        _ => Err(source.is_not::<C>()),
    }
}

/// Shows the items of one slice, and then those of another.
fn view_slices<'v, X, T: Reflect<'v, X>>((front, back): (&[T], &[T]), look: Look<'_>) {
    match (T::as_bytes(front), T::as_bytes(back)) {
        (Some(front), Some([])) => look(View::Bytes(front)),
        (Some(front), Some(back)) => look(View::Bytes(&[front, back].concat())),
        _ => look(View::List(&|each| {
            front.iter().chain(back).for_each(|item| each(&Of::<T, X>::new(item)));
        })),
    }
}

/// Each row has a type, the length that it always has, and its items as two slices.
macro_rules! sequences {
    ($($(#[$attr:meta])* [$($generics:tt)*] $type:ty, $len:expr, |$own:ident| $slices:expr;)*) => {$(
        $(#[$attr])*
        impl<'v, X, T: Reflect<'v, X>, $($generics)*> Reflect<'v, X> for $type {
            fn ty() -> Type {
                if T::as_bytes(&[]).is_some() { Type::Bytes($len) } else { Type::List(T::ty, $len) }
            }

            fn view(&self, look: Look<'_>) {
                let $own = self;
                view_slices::<X, T>($slices, look);
            }

            #[allow(clippy::unnecessary_fallible_conversions, clippy::useless_conversion)]
            fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
                items::<X, T, Self>(source)?.try_into().map_err(|_| source.is_not::<Self>())
            }
        }
    )*};
}

sequences! {
    [] Vec<T>, None, |items| (items, &[]);
    [] Box<[T]>, None, |items| (items, &[]);
    [] Rc<[T]>, None, |items| (items, &[]);
    [] Arc<[T]>, None, |items| (items, &[]);
    [] VecDeque<T>, None, |items| items.as_slices();
    [const LEN: usize] [T; LEN], Some(LEN), |items| (items, &[]);
    #[cfg(feature = "heapless")]
    [const CAPACITY: usize, L: heapless::LenType] heapless::Vec<T, CAPACITY, L>, None, |items| (items, &[]);
}

/// Implements a map and its set, whose keys need the bounds in the second brackets.
macro_rules! keyed {
    ($($map:ident)::+, $($set:ident)::+, [$($hasher:ident)?], [$($key:tt)+]) => {
        impl<'v, X, K, V, $($hasher: BuildHasher + Default)?> Reflect<'v, X> for $($map)::+<K, V, $($hasher)?>
        where
            K: Reflect<'v, X> + $($key)+,
            V: Reflect<'v, X>,
        {
            fn ty() -> Type {
                Type::Map(K::ty, V::ty)
            }

            fn view(&self, look: Look<'_>) {
                look(View::Map(&|each| {
                    for (key, value) in self {
                        each(&View::Tuple(&[&Of::<K, X>::new(key), &Of::<V, X>::new(value)]));
                    }
                }));
            }

            fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
                let Value::Map(entries) = source.value() else { return Err(source.is_not::<Self>()) };
                let mut map = Self::default();
                for index in 0..entries.len() {
                    let key = K::build(source.part(2 * index)).map_err(|it| it.within("key").at(index))?;
                    let value = V::build(source.part(2 * index + 1)).map_err(|it| it.within("value").at(index))?;
                    if map.insert(key, value).is_some() {
                        return Err(repeated(index));
                    }
                }
                Ok(map)
            }
        }

        impl<'v, X, T, $($hasher: BuildHasher + Default)?> Reflect<'v, X> for $($set)::+<T, $($hasher)?>
        where
            T: Reflect<'v, X> + $($key)+,
        {
            fn ty() -> Type {
                Type::Set(T::ty)
            }

            fn view(&self, look: Look<'_>) {
                look(View::Set(&|each| self.iter().for_each(|item| each(&Of::<T, X>::new(item)))));
            }

            fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
                let mut set = Self::default();
                let twice = items::<X, T, Self>(source)?.into_iter().position(|item| !set.insert(item));
                twice.map_or(Ok(set), |index| Err(repeated(index)))
            }
        }
    };
}

fn repeated(index: usize) -> Misfit {
    Misfit::new(crate::error::ErrorKind::DuplicateKey).at(index)
}

keyed!(BTreeMap, BTreeSet, [], [Ord]);
keyed!(HashMap, HashSet, [S], [Eq + Hash]);
#[cfg(feature = "indexmap")]
keyed!(indexmap::IndexMap, indexmap::IndexSet, [S], [Eq + Hash]);

/// Implements the tuple of the members in brackets, and then each longer one.
macro_rules! tuples {
    ([$($member:ident $index:tt)+] $($next:ident $next_index:tt $($more:tt)*)?) => {
        impl<'v, X, $($member: Reflect<'v, X>),+> Reflect<'v, X> for ($($member,)+) {
            fn ty() -> Type {
                Type::Tuple(const { &[$($member::ty as fn() -> Type),+] })
            }

            fn view(&self, look: Look<'_>) {
                look(View::Tuple(&[$(&Of::<$member, X>::new(&self.$index) as &dyn Part),+]));
            }

            fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
                match source.value() {
                    Value::Tuple(members) if members.len() == [$($index),+].len() => Ok(($(
                        $member::build(source.part($index)).map_err(|it| it.within(stringify!($index)))?,
                    )+)),
                    _ => Err(source.is_not::<Self>()),
                }
            }
        }

        tuples!(@after [$($member $index)+] $($next $next_index $($more)*)?);
    };
    (@after [$($done:tt)+]) => {};
    (@after [$($done:tt)+] $next:ident $index:tt $($more:tt)*) => {
        tuples!([$($done)+ $next $index] $($more)*);
    };
}

tuples!([A 0] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
