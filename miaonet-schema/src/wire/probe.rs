//! Learns what it can of a type that the derive knows only as tokens.
//!
//! Each question is a method of [`Probe`] under a bound. Where that does not hold, method lookup goes
//! on to [`Unprobed`], which answers that it does not know.

use super::format::Root;
use super::{Node, Own, Plain};
use crate::error::ErrorKind;
use core::any::type_name;
use core::marker::PhantomData;
#[cfg(feature = "alloc")]
use {
    super::literal::{encoded, hashed, integer, named_flags},
    super::{Identified, Operand, Put, packet::EncodeWith},
    crate::layout::{Builder, Literal, Probed, ValueType},
    alloc::{format, string::String, vec::Vec},
    bitflags::Flags,
    core::{fmt::Debug, hash::Hash},
};

/// Asks about `T`, as a field with the node `N` would have it.
pub struct Probe<T: ?Sized, N = Own<Plain<Root<()>>>>(PhantomData<fn(&T, N)>);

impl<T: ?Sized, N> Probe<T, N> {
    pub const NEW: Self = Self(PhantomData);

    #[cfg(feature = "alloc")]
    pub fn probed(&self, ty: Option<ValueType>) -> Probed {
        Probed::new::<T>(ty)
    }
}

impl<T: ?Sized> Probe<T> {
    #[inline]
    pub fn of(_: &T) -> Self {
        Self::NEW
    }

    pub fn under<N>(&self) -> Probe<T, N> {
        Probe::NEW
    }
}

macro_rules! questions {
    ($([$($bound:tt)*] fn $name:ident($($arg:ident: $type:ty),*) -> $answer:ty = $body:expr;)*) => {
        $(impl<T, N: Node> Probe<T, N> where $($bound)* {
            #[inline]
            pub fn $name(&self, $($arg: $type),*) -> $answer {
                $body
            }
        })*

        pub trait Unprobed<T: ?Sized> {
            $(#[inline]
            fn $name(&self, $(_: $type),*) -> $answer {
                Default::default()
            })*
        }
    };
}

impl<T: ?Sized, N> Unprobed<T> for Probe<T, N> {}

#[cfg(feature = "alloc")]
questions! {
    [T: Default + PartialEq] fn is_default(value: &T) -> bool = *value == T::default();
    [T: Put<N>] fn value_type(types: &mut Builder) -> Option<ValueType> = Some(T::describe(types).value_type());
    [T: Debug] fn debug(value: &T) -> Option<String> = Some(format!("{value:?}"));
    [T: Flags<Bits: Operand>] fn flags() -> Vec<(&'static str, u128)> = named_flags::<T>();
    [T: Operand] fn number(value: &T) -> Option<Literal> = Some(integer(*value));
    [T: Flags<Bits: Operand>] fn bits(value: &T) -> Option<Literal> = Some(integer(value.bits()));
    [T: Identified] fn variant(value: &T) -> Option<Literal> = Some(Literal::Int(value.tag()));
    [T: Copy + Into<f64>] fn float(value: &T) -> Option<Literal> = Some(Literal::Float((*value).into()));
    [T: AsRef<str>] fn text(value: &T) -> Option<Literal> = Some(Literal::Text(value.as_ref().into()));
    [T: AsRef<[u8]>] fn bytes(value: &T) -> Option<Literal> = Some(Literal::Bytes(value.as_ref().into()));
    [T: EncodeWith<()>] fn encoded(value: &T) -> Option<Literal> = encoded(value);
    [T: Hash] fn hashed(value: &T) -> Option<Vec<u8>> = Some(hashed(value));
}

// Nothing records without an allocator, so there is nothing to show.
#[cfg(not(feature = "alloc"))]
questions! {
    [T: Default + PartialEq] fn is_default(value: &T) -> bool = *value == T::default();
    [] fn debug(_value: &T) -> Option<crate::heap::Message> = None;
    [] fn flags() -> () = ();
}

/// Finds out a type from an expression in a closure that is never called.
/// It is covariant, so that the expression may borrow what lives only in that closure.
pub struct Witness<T: ?Sized>(PhantomData<*const T>);

impl<T: ?Sized> Witness<T> {
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    pub fn place(&self, _: &T) {}

    pub fn name(&self) -> &'static str {
        type_name::<T>()
    }

    pub fn probe<N>(&self) -> Probe<T, N> {
        Probe::NEW
    }
}

impl<T: ?Sized> Default for Witness<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Witness<T> {
    pub fn of(&self, value: T) -> T {
        value
    }

    /// Stands for the closure of an `until`, whose item is a `T`.
    pub fn picker(&self) -> fn(&T) -> Result<bool, ErrorKind> {
        |_| Ok(true)
    }
}

/// A value of any type, for such a closure.
pub fn never<T>() -> T {
    unreachable!("the closure is there only for its types")
}
