//! The built-in types as arguments of a packet that is lent.

use crate::wire::Reborrow;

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

owned!((), bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
owned!(core::net::Ipv4Addr, core::net::Ipv6Addr, core::net::SocketAddrV4);
#[cfg(feature = "bytes")]
owned!(bytes::Bytes);
#[cfg(feature = "uuid")]
owned!(uuid::Uuid);
holders!(Option<T>);
tuples!(A B C D E F G H);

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
    use alloc::{boxed::Box, string::String, vec::Vec};

    owned!(String, Box<str>, Box<[u8]>);
    holders!(Box<T>, Vec<T>, VecDeque<T>, BTreeSet<T>, BTreeMap<K, V>);

    impl<'b, T: ToOwned + ?Sized + 'b> Reborrow<'b> for Cow<'_, T> {
        type Type = Cow<'b, T>;
    }
}
