//! The built-in types as arguments of a packet that is lent.

use crate::wire::Reborrow;
use core::marker::PhantomData;
use core::num::NonZero;

macro_rules! owned {
    ($($type:ty),*) => {$(
        impl Reborrow<'_> for $type {
            type Type = Self;
        }
    )*};
}

macro_rules! holders {
    ($($type:ident<$($item:ident),*>),*) => {$(
        impl<'b, $($item: Reborrow<'b>),*> Reborrow<'b> for $type<$($item),*> {
            type Type = $type<$($item::Type),*>;
        }
    )*};
}

macro_rules! tuples {
    () => {};
    ($first:ident $($item:ident)*) => {
        impl<'b, $first: Reborrow<'b>, $($item: Reborrow<'b>),*> Reborrow<'b> for ($first, $($item),*) {
            type Type = ($first::Type, $($item::Type),*);
        }
        tuples!($($item)*);
    };
}

owned!((), bool, char, usize, isize, f32, f64);
owned!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);
owned!(NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<u128>);
owned!(NonZero<i8>, NonZero<i16>, NonZero<i32>, NonZero<i64>, NonZero<i128>);
owned!(core::net::Ipv4Addr, core::net::Ipv6Addr, core::net::SocketAddrV4);
#[cfg(feature = "bytes")]
owned!(bytes::Bytes, bytes::BytesMut);
#[cfg(feature = "compact_str")]
owned!(compact_str::CompactString);
#[cfg(feature = "uuid")]
owned!(uuid::Uuid);
holders!(Option<T>);
tuples!(A B C D E F G H I J K L);

impl<T: ?Sized> Reborrow<'_> for PhantomData<T> {
    type Type = Self;
}

impl<'b, T: ?Sized + 'b> Reborrow<'b> for &T {
    type Type = &'b T;
}

impl<'b, T: Reborrow<'b>, const N: usize> Reborrow<'b> for [T; N] {
    type Type = [T::Type; N];
}

#[cfg(feature = "heapless")]
impl<'b, T: Reborrow<'b>, const N: usize> Reborrow<'b> for heapless::Vec<T, N> {
    type Type = heapless::Vec<T::Type, N>;
}

#[cfg(feature = "heapless")]
impl<const N: usize> Reborrow<'_> for heapless::String<N> {
    type Type = Self;
}

#[cfg(feature = "alloc")]
mod heap {
    use super::Reborrow;
    use alloc::borrow::{Cow, ToOwned};
    use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
    use alloc::{boxed::Box, ffi::CString, string::String, vec::Vec};

    macro_rules! pointer {
        ($($pointer:ident)::+) => {
            owned!($($pointer)::+<str>);

            impl<'b, T: Reborrow<'b>> Reborrow<'b> for $($pointer)::+<T> {
                type Type = $($pointer)::+<T::Type>;
            }

            impl<'b, T: Reborrow<'b>> Reborrow<'b> for $($pointer)::+<[T]> {
                type Type = $($pointer)::+<[T::Type]>;
            }
        };
    }

    #[cfg(any(feature = "std", feature = "indexmap"))]
    macro_rules! hashed {
        ($($map:ident)::+, $($set:ident)::+) => {
            impl<'b, K: Reborrow<'b>, V: Reborrow<'b>, S> Reborrow<'b> for $($map)::+<K, V, S> {
                type Type = $($map)::+<K::Type, V::Type, S>;
            }

            impl<'b, T: Reborrow<'b>, S> Reborrow<'b> for $($set)::+<T, S> {
                type Type = $($set)::+<T::Type, S>;
            }
        };
    }

    owned!(String, CString);
    holders!(Vec<T>, VecDeque<T>, BTreeSet<T>, BTreeMap<K, V>);
    pointer!(Box);
    pointer!(alloc::rc::Rc);
    #[cfg(target_has_atomic = "ptr")]
    pointer!(alloc::sync::Arc);
    #[cfg(feature = "std")]
    hashed!(std::collections::HashMap, std::collections::HashSet);
    #[cfg(feature = "indexmap")]
    hashed!(indexmap::IndexMap, indexmap::IndexSet);

    impl<'b, T: ToOwned + ?Sized + 'b> Reborrow<'b> for Cow<'_, T> {
        type Type = Cow<'b, T>;
    }
}
