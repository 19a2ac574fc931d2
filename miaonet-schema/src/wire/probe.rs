//! Learns what it can of a type that the derive knows only as tokens.
//!
//! Each question is a method of [`Probe`] under a bound. Where that does not hold, method lookup goes
//! on to [`Unprobed`], which answers that it does not know.

use super::format::Root;
use super::packet::EncodeWith;
use super::{Identified, Node, Operand, Own, Plain, Put};
use crate::error::ErrorKind;
use crate::layout::{Builder, Constant, Literal, Probed, ValueType};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use bitflags::Flags;
use core::any::type_name;
use core::fmt::Debug;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

/// Asks about `T`, as a field with the node `N` would have it.
pub struct Probe<T: ?Sized, N = Own<Plain<Root<()>>>>(PhantomData<fn(&T, N)>);

impl<T: ?Sized, N> Probe<T, N> {
    pub const NEW: Self = Self(PhantomData);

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

questions! {
    [T: Put<N>] fn value_type(types: &mut Builder) -> Option<ValueType> = Some(T::describe(types).value_type());
    [T: Debug] fn debug(value: &T) -> Option<String> = Some(format!("{value:?}"));
    [T: Default + PartialEq] fn is_default(value: &T) -> bool = *value == T::default();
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

/// The type of a field with the node `N`.
pub fn probed_field<T: Put<N>, N: Node>(types: &mut Builder) -> Probed {
    Probed::new::<T>(Some(T::describe(types).value_type()))
}

fn integer(number: impl Operand) -> Literal {
    number
        .wide()
        .0
        .map_or_else(|| Literal::Encoded(number.bits().to_be_bytes().into()), Literal::Int)
}

fn named_flags<T: Flags<Bits: Operand>>() -> Vec<(&'static str, u128)> {
    let bits = |flags: &T| u128::try_from(flags.bits().wide().0?).ok();
    let named = T::FLAGS.iter().filter(|flag| flag.is_named());
    named.filter_map(|flag| Some((flag.name(), bits(flag.value())?))).collect()
}

fn encoded(value: &impl EncodeWith<()>) -> Option<Literal> {
    let mut bytes = Vec::new();
    value.encode_with(&mut bytes, &mut ()).ok().map(|()| Literal::Encoded(bytes))
}

/// What `value` feeds a hasher, with lengths and discriminants alike on every machine.
fn hashed(value: &impl Hash) -> Vec<u8> {
    struct Transcript(Vec<u8>);

    impl Hasher for Transcript {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend(bytes);
        }

        fn write_usize(&mut self, number: usize) {
            self.write(&(number as u64).to_le_bytes());
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    let mut transcript = Transcript(Vec::new());
    value.hash(&mut transcript);
    transcript.0
}

#[doc(hidden)]
impl Constant {
    pub fn new(
        text: &'static str,
        value: Option<Literal>,
        debug: Option<String>,
        hashed: Option<Vec<u8>>,
    ) -> Self {
        let hashed = hashed.filter(|_| debug.is_none()).map(Literal::Hashed);
        let value = value.or(hashed).unwrap_or(Literal::Unknown);
        Self { text, debug: debug.filter(|_| !matches!(value, Literal::Int(_))), value }
    }
}

/// The [`Leaf`](crate::layout::syntax::Leaf) of a constant, in a type whose plain node is `$node`.
#[doc(hidden)]
#[macro_export]
macro_rules! __constant_leaf {
    ($text:expr, $constant:expr, $node:ty, $types:expr) => {
        match &$constant {
            __value => {
                let __probe = $crate::__private::Probe::of(__value).under::<$node>();
                let __literal = (__probe.number(__value))
                    .or_else(|| __probe.bits(__value))
                    .or_else(|| __probe.variant(__value))
                    .or_else(|| __probe.float(__value))
                    .or_else(|| __probe.text(__value))
                    .or_else(|| __probe.bytes(__value))
                    .or_else(|| __probe.encoded(__value));
                let (__debug, __hashed) = (__probe.debug(__value), __probe.hashed(__value));
                $crate::__private::syntax::Leaf::Const(
                    $crate::__private::Constant::new($text, __literal, __debug, __hashed),
                    $crate::__private::Some(__probe.probed(__probe.value_type($types))),
                )
            }
        }
    };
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
