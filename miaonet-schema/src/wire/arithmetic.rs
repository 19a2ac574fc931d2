//! Arithmetic in attributes, which runs on a peer's numbers and so must not overflow or panic.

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

impl Wide {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, other: Self, operator: fn(i128, i128) -> Option<i128>) -> Self {
        Self(self.0.zip(other.0).and_then(|(left, right)| operator(left, right)))
    }
}

/// The operators that can fail, in the type of their operands.
#[diagnostic::on_unimplemented(
    message = "arithmetic in an attribute needs numbers, not `{Self}`",
    note = "call a function or a method instead"
)]
pub trait Checked: Sized {
    fn add(self, other: Self) -> Option<Self>;
    fn sub(self, other: Self) -> Option<Self>;
    fn mul(self, other: Self) -> Option<Self>;
    fn div(self, other: Self) -> Option<Self>;
    fn rem(self, other: Self) -> Option<Self>;
    fn neg(self) -> Option<Self>;

    fn shl(self, _: impl Operand) -> Option<Self> {
        None
    }

    fn shr(self, _: impl Operand) -> Option<Self> {
        None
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

macro_rules! operators {
    (|$left:ident, $right:ident| $($name:ident => $body:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name(self, $right: Self) -> Option<Self> {
            let $left = self;
            $body
        }
    )*};
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        operand! { $type: |value| value.try_into().ok(); }

        impl Checked for $type {
            operators! { |a, b|
                add => a.checked_add(b);
                sub => a.checked_sub(b);
                mul => a.checked_mul(b);
                div => a.checked_div(b);
                rem => a.checked_rem(b);
            }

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
        impl Checked for $type {
            operators! { |a, b|
                add => Some(a + b);
                sub => Some(a - b);
                mul => Some(a * b);
                div => Some(a / b);
                rem => Some(a % b);
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn neg(self) -> Option<Self> {
                Some(-self)
            }
        }
    )*};
}

floats!(f32 f64);
