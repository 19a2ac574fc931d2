//! [`Reflect`] for the built-in types that hold no others.

use super::{Look, Misfit, Reflect, Source, Type, Value, View};
use crate::layout::{Address, IntType};
use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};
use core::num::NonZero;

/// Each row has a type, what it is, its view, and the `Option` that is made of a pattern.
macro_rules! scalars {
    ($(
        $(#[$attr:meta])* [$($generics:tt)*] $type:ty: $ty:expr, |$own:pat_param| $view:expr,
        $pattern:pat => $made:expr $(, { $($more:item)* })?;
    )*) => {$(
        $(#[$attr])*
        impl<X, $($generics)*> Reflect<'_, X> for $type {
            #[inline]
            fn ty() -> Type {
                $ty
            }

            #[inline]
            fn view(&self, look: Look<'_>) {
                let $own = self;
                look($view);
            }

            fn build(source: Source<'_, '_>) -> Result<Self, Misfit> {
                let made = if let $pattern = source.value() { $made } else { None };
                made.ok_or_else(|| source.is_not::<Self>())
            }

            $($($more)*)?
        }
    )*};
}

macro_rules! integers {
    ($($type:ty $({ $($more:item)* })?),*) => {
        scalars! {$(
            [] $type: Type::Int(IntType { bits: <$type>::BITS, signed: <$type>::MIN != 0 }),
            |number| view_of(*number),
            value @ (Value::Int(_) | Value::Huge(_)) => integer(value) $(, { $($more)* })?;

            [] NonZero<$type>: Type::NonZero(IntType { bits: <$type>::BITS, signed: <$type>::MIN != 0 }),
            |number| view_of(number.get()),
            value @ (Value::Int(_) | Value::Huge(_)) => integer(value).and_then(NonZero::new);
        )*}
    };
}

#[inline]
fn view_of(number: impl Copy + TryInto<i128> + TryInto<u128>) -> View<'static> {
    let huge = |_| View::Huge(number.try_into().unwrap_or_default());
    number.try_into().map_or_else(huge, View::Int)
}

fn integer<T: TryFrom<i128> + TryFrom<u128>>(value: &Value) -> Option<T> {
    match *value {
        Value::Int(number) => number.try_into().ok(),
        Value::Huge(number) => number.try_into().ok(),
        _ => None,
    }
}

integers! {
    u8 {
        #[inline]
        fn as_bytes(items: &[u8]) -> Option<&[u8]> {
            Some(items)
        }

        fn from_bytes(bytes: &[u8]) -> Option<Vec<u8>> {
            Some(bytes.into())
        }
    },
    u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
}

scalars! {
    [] bool: Type::Bool, |it| View::Bool(*it), Value::Bool(it) => Some(*it);
    [] char: Type::Char, |it| View::Char(*it), Value::Char(it) => Some(*it);
    [] f32: Type::F32, |it| View::F32(*it), Value::F32(bits) => Some(Self::from_bits(*bits));
    [] f64: Type::F64, |it| View::F64(*it), Value::F64(bits) => Some(Self::from_bits(*bits));
    [] Ipv4Addr: Type::Address(Address::Ipv4), |it| View::Ipv4(*it), Value::Ipv4(it) => Some(*it);
    [] Ipv6Addr: Type::Address(Address::Ipv6), |it| View::Ipv6(*it), Value::Ipv6(it) => Some(*it);
    [] SocketAddrV4: Type::Address(Address::SocketV4), |it| View::Socket(*it), Value::Socket(it) => Some(*it);
    #[cfg(feature = "uuid")]
    [] uuid::Uuid: Type::Address(Address::Uuid), |it| View::Uuid(*it.as_bytes()), Value::Uuid(it) => Some(Self::from_bytes(*it));
    #[cfg(feature = "heapless")]
    [const CAPACITY: usize, L: heapless::LenType] heapless::String<CAPACITY, L>: Type::Text, |it| View::Text(it), Value::Text(it) => Self::try_from(&it[..]).ok();
    [] CString: Type::CString, |it| View::Bytes(it.to_bytes()), Value::Bytes(it) => Self::new(&it[..]).ok();
    [] (): Type::Tuple(&[]), |_| View::Tuple(&[]), Value::Tuple(it) => it.is_empty().then_some(());
    [T: ?Sized] PhantomData<T>: Type::Tuple(&[]), |_| View::Tuple(&[]), Value::Tuple(it) => it.is_empty().then_some(Self);
}

/// Owned text or bytes, each with the `Option` that is made of a slice.
macro_rules! blobs {
    ($kind:ident is $ty:expr; $($(#[$attr:meta])* $type:ty => $from:expr;)*) => {
        scalars! {$(
            $(#[$attr])*
            [] $type: $ty, |it| View::$kind(it), Value::$kind(it) => Some($from(&it[..]));
        )*}
    };
}

blobs! { Text is Type::Text;
    String => Self::from;
    Box<str> => Self::from;
    Rc<str> => Self::from;
    Arc<str> => Self::from;
    Cow<'_, str> => |text: &str| Self::Owned(text.into());
    #[cfg(feature = "compact_str")]
    compact_str::CompactString => Self::from;
}

blobs! { Bytes is Type::Bytes(None);
    Cow<'_, [u8]> => |bytes: &[u8]| Self::Owned(bytes.into());
    #[cfg(feature = "bytes")]
    bytes::Bytes => Self::copy_from_slice;
    #[cfg(feature = "bytes")]
    bytes::BytesMut => Self::from;
}

macro_rules! borrowed {
    ($($type:ty: $kind:ident is $ty:expr;)*) => {$(
        impl<'v: 'a, 'a, X> Reflect<'v, X> for &'a $type {
            fn ty() -> Type {
                $ty
            }

            fn view(&self, look: Look<'_>) {
                look(View::$kind(self));
            }

            fn build(source: Source<'_, 'v>) -> Result<Self, Misfit> {
                match source.lasting() {
                    Value::$kind(it) => Ok(it),
                    _ => Err(source.is_not::<Self>()),
                }
            }
        }
    )*};
}

borrowed! {
    str: Text is Type::Text;
    [u8]: Bytes is Type::Bytes(None);
}
