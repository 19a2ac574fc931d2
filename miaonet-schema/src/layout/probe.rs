//! Learns what it can of a type that the macro knows only as tokens.
//!
//! Method lookup prefers the impl that needs fewer derefs, so `(&&&&Probe(&x)).constant()` picks
//! the first trait here that applies.

use super::Constant;
use crate::wire::{Identified, Operand, Wide};
use alloc::format;
use alloc::vec::Vec;
use bitflags::Flags;
use core::fmt::Debug;
use core::marker::PhantomData;

pub struct Probe<'a, T: ?Sized>(pub &'a T);

macro_rules! probes {
    ($($name:ident for $probe:ty where [$($bound:tt)*] => |$value:pat_param| $body:expr;)*) => {$(
        pub trait $name {
            fn constant(self) -> Constant;
        }

        impl<T: $($bound)*> $name for $probe {
            fn constant(self) -> Constant {
                let $value = self.0;
                $body
            }
        }
    )*};
}

probes! {
    OfNumber for &&&&Probe<'_, T> where [Operand] => |number| int(number.wide());
    OfFlags for &&&Probe<'_, T> where [Flags<Bits: Operand>] => |flags| int(flags.bits().wide());
    OfEnum for &&Probe<'_, T> where [Identified] => |variant| Constant::Int(variant.tag());
    OfDebug for &Probe<'_, T> where [Debug + ?Sized] => |value| Constant::Debug(format!("{value:?}"));
    OfAnything for Probe<'_, T> where [?Sized] => |_| Constant::Unknown;
}

fn int(value: Wide) -> Constant {
    value.0.map_or(Constant::Unknown, Constant::Int)
}

/// `(&FlagsProbe::<T>::NEW).flags()` lists the named flags of `T`, if it is a bitflags set.
pub struct FlagsProbe<T>(PhantomData<T>);

impl<T> FlagsProbe<T> {
    pub const NEW: Self = Self(PhantomData);
}

pub trait HasFlags {
    fn flags(&self) -> Vec<(&'static str, u128)>;
}

impl<T: Flags<Bits: Operand>> HasFlags for FlagsProbe<T> {
    fn flags(&self) -> Vec<(&'static str, u128)> {
        let bits = |flags: &T| u128::try_from(flags.bits().wide().0?).ok();
        let named = T::FLAGS.iter().filter(|flag| flag.is_named());
        named.filter_map(|flag| Some((flag.name(), bits(flag.value())?))).collect()
    }
}

pub trait HasNoFlags {
    fn flags(&self) -> Vec<(&'static str, u128)> {
        Vec::new()
    }
}

impl<T> HasNoFlags for &FlagsProbe<T> {}

/// The value of a constant, as far as its type tells it.
#[doc(hidden)]
#[macro_export]
macro_rules! __constant_of {
    ($constant:expr) => {{
        use $crate::__private::probing::*;
        (&&&&Probe(&$constant)).constant()
    }};
}

/// The named flags of a type, if it is a bitflags set.
#[doc(hidden)]
#[macro_export]
macro_rules! __flags_of {
    ($type:ty) => {{
        use $crate::__private::probing::*;
        (&FlagsProbe::<$type>::NEW).flags()
    }};
}
