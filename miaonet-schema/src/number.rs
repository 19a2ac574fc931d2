//! Arithmetic in attributes, which runs on a peer's numbers and so must not overflow or panic.

#![allow(missing_docs, reason = "hidden, and documented where a name is not enough")]

use crate::error::ErrorKind;
use core::cell::Cell;

/// A number that a source, tag or checksum can be made of.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer",
    note = "a length, count, tag or checksum must be an integer; for an enum, use its `id()`"
)]
pub trait Operand: Copy {
    /// The value, unless it is beyond `i128`.
    fn wide(self) -> Wide;
    /// The value; for a `u128`, its bits.
    fn bits(self) -> i128;
    fn from_wide(value: i128) -> Option<Self>;
}

/// An integer without a width, or `None` once its arithmetic has failed.
#[derive(Clone, Copy)]
pub struct Wide(pub Option<i128>);

macro_rules! wide {
    (|$left:ident, $right:ident| $($name:ident => $body:expr;)*) => {
        #[allow(clippy::should_implement_trait, reason = "generated code needs no imports for these")]
        impl Wide {$(
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $name(self, other: Self) -> Self {
                let (Some($left), Some($right)) = (self.0, other.0) else { return Self(None) };
                Self($body)
            }
        )*}
    };
}

wide! { |a, b|
    add => a.checked_add(b);
    sub => a.checked_sub(b);
    mul => a.checked_mul(b);
    div => a.checked_div(b);
    rem => a.checked_rem(b);
    shl => Shift::shl(a, b);
    shr => Shift::shr(a, b);
    bitand => Some(a & b);
    bitor => Some(a | b);
    bitxor => Some(a ^ b);
}

/// The operators that can fail, in the type of their operands. Either may be a reference.
#[diagnostic::on_unimplemented(
    message = "arithmetic in an attribute needs two numbers of one type, not `{Self}` and `{Other}`",
    note = "cast one with `as`, or call a function or a method instead"
)]
pub trait Checked<Other = Self>: Sized {
    type Output;

    fn add(self, other: Other) -> Option<Self::Output>;
    fn sub(self, other: Other) -> Option<Self::Output>;
    fn mul(self, other: Other) -> Option<Self::Output>;
    fn div(self, other: Other) -> Option<Self::Output>;
    fn rem(self, other: Other) -> Option<Self::Output>;
}

/// The operators whose other operand, if any, may be of any type.
#[diagnostic::on_unimplemented(
    message = "arithmetic in an attribute needs numbers, not `{Self}`",
    note = "call a function or a method instead"
)]
pub trait Shift: Sized {
    type Output;

    fn neg(self) -> Option<Self::Output>;
    fn shl(self, by: impl Operand) -> Option<Self::Output>;
    fn shr(self, by: impl Operand) -> Option<Self::Output>;
}

/// Applies `operator`. Given its operands first, the compiler reports wrong ones only once.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn operate<L, R, T>(left: L, right: R, operator: impl FnOnce(L, R) -> Option<T>) -> Option<T> {
    operator(left, right)
}

/// The same, but it tells the compiler that its result has the type of `left`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn keeping_type<T, R>(
    left: T,
    right: R,
    operator: impl FnOnce(T, R) -> Option<T>,
) -> Option<T> {
    operator(left, right)
}

/// Remembers a failure inside a closure, which cannot return it. The closure goes on with a stand-in,
/// and the expression is an error once it is done.
#[derive(Default)]
pub struct Faults {
    count: Cell<usize>,
    is_bad_index: Cell<bool>,
}

/// What a closure can return once an index in it has failed.
#[diagnostic::on_unimplemented(
    message = "a closure that indexes must return a number, a `bool`, an `Option` or a slice, not `{Self}`",
    note = "use `get` in place of `[…]`"
)]
pub trait StandIn {
    /// It differs from one failure to the next, so that a search stops whichever answer it awaits.
    fn stand_in(is_odd: bool) -> Self;
}

impl Faults {
    #[inline]
    pub fn overflow<T: Default>(&self) -> T {
        self.count.set(self.count.get().saturating_add(1));
        T::default()
    }

    #[inline]
    pub fn bad_index<T: StandIn>(&self) -> T {
        self.is_bad_index.set(self.is_bad_index.get() || self.count.get() == 0);
        self.overflow::<()>();
        T::stand_in(self.count.get() % 2 == 1)
    }

    #[inline]
    pub fn first(&self) -> Option<ErrorKind> {
        let kind =
            || if self.is_bad_index.get() { ErrorKind::BadIndex } else { ErrorKind::Overflow };
        (self.count.get() > 0).then(kind)
    }
}

macro_rules! stand_ins {
    ($([$($generics:tt)*] $type:ty,)*) => {$(
        impl<$($generics)*> StandIn for $type {
            fn stand_in(_: bool) -> Self {
                Self::default()
            }
        }
    )*};
}

stand_ins!([] (), [] char, [] &str, [T] &[T], [T] Option<T>,);

impl<E> StandIn for Result<(), E> {
    fn stand_in(_: bool) -> Self {
        Ok(())
    }
}

impl StandIn for bool {
    fn stand_in(is_odd: bool) -> Self {
        is_odd
    }
}

macro_rules! operand {
    ($($type:ty: |$value:ident| $from_wide:expr;)*) => {$(
        impl Operand for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn wide(self) -> Wide {
                Wide(Some(self.bits()).filter(|bits| *bits >= 0 || self < Self::default()))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn bits(self) -> i128 {
                self as i128
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_wide($value: i128) -> Option<Self> {
                $from_wide
            }
        }
    )*};
}

operand! {
    bool: |value| matches!(value, 0 | 1).then_some(value == 1);
    char: |value| char::from_u32(value.try_into().ok()?);
}

impl<T: Operand> Operand for &T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wide(self) -> Wide {
        T::wide(*self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bits(self) -> i128 {
        T::bits(*self)
    }

    fn from_wide(_: i128) -> Option<Self> {
        None
    }
}

/// Implements [`Checked`] for a number, with a reference on either side or on neither.
macro_rules! checked {
    ($type:ty, |$a:ident, $b:ident| $operators:tt) => {
        checked!($type: $type, $type, |$a, $b| $operators);
        checked!($type: &$type, $type, |$a, $b| $operators);
        checked!($type: $type, &$type, |$a, $b| $operators);
        checked!($type: &$type, &$type, |$a, $b| $operators);
        stand_ins!([] $type,);
    };
    ($type:ty: $left:ty, $right:ty, |$a:ident, $b:ident| { $($name:ident => $body:expr;)* }) => {
        impl Checked<$right> for $left {
            type Output = $type;

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            fn $name(self, other: $right) -> Option<$type> {
                let ($a, $b): ($type, $type) = (self.clone(), other.clone());
                $body
            })*
        }
    };
}

impl<T: Shift + Copy> Shift for &T {
    type Output = T::Output;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Option<T::Output> {
        T::neg(*self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shl(self, by: impl Operand) -> Option<T::Output> {
        T::shl(*self, by)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shr(self, by: impl Operand) -> Option<T::Output> {
        T::shr(*self, by)
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        operand! { $type: |value| value.try_into().ok(); }

        checked!($type, |a, b| {
            add => a.checked_add(b);
            sub => a.checked_sub(b);
            mul => a.checked_mul(b);
            div => a.checked_div(b);
            rem => a.checked_rem(b);
        });

        impl Shift for $type {
            type Output = Self;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn neg(self) -> Option<Self> {
                self.checked_neg()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn shl(self, by: impl Operand) -> Option<Self> {
                let by = by.wide().0?.try_into().ok()?;
                self.checked_shl(by).filter(|shifted| shifted >> by == self)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn shr(self, by: impl Operand) -> Option<Self> {
                self.checked_shr(by.wide().0?.try_into().ok()?)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        checked!($type, |a, b| {
            add => Some(a + b);
            sub => Some(a - b);
            mul => Some(a * b);
            div => Some(a / b);
            rem => Some(a % b);
        });

        impl Shift for $type {
            type Output = Self;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn neg(self) -> Option<Self> {
                Some(-self)
            }

            fn shl(self, _: impl Operand) -> Option<Self> {
                None
            }

            fn shr(self, _: impl Operand) -> Option<Self> {
                None
            }
        }
    )*};
}

floats!(f32 f64);
