//! Integers, floats, `bool` and `char`.

use crate::layout::{Bounds, Endian, Int, Place, Shape};
use crate::raw::Pod;
use crate::wire::*;
use crate::{ErrorKind, Role, Unit};
use alloc::format;
use core::fmt::Debug;
use core::num::NonZero;

const fn natural<T>(signed: bool, attrs: &Attrs) -> Int {
    Int { signed, ..Int::unsigned(8 * size_of::<T>() as u32) }.ordered(attrs.order())
}

const fn info(int: Int) -> Info {
    Info::taking(Takes::ENDIAN.and(Takes::BOUNDS).and_if(int.is_ordered(), Takes::ORDERED))
}

const fn bulk<T>(pod: Pod<T>, own: Int, attrs: &Attrs) -> Option<Bulk<T>> {
    use crate::layout::IntForm::{Fixed, Varint, Zigzag};

    let int = match attrs.override_int(Some(own)) {
        Some(int) => int,
        None => own,
    };
    let same_range = int.bits == own.bits && int.signed == own.signed;
    if !same_range || !int.is_aligned() || !attrs.bounds.is_none() || attrs.reserved.is_some() {
        return None;
    }
    let form = match int.form {
        Fixed => BulkForm::Copy { swap: int.endian.is_big() != cfg!(target_endian = "big") },
        Varint | Zigzag if int.bits == 32 => {
            BulkForm::Varint { zigzag: matches!(int.form, Zigzag) }
        }
        _ => return None,
    };
    Some(Bulk { pod, form })
}

/// A type whose values are integers.
trait Integer: Copy + Debug {
    /// How it is stored when nothing says otherwise, but for byte order.
    const OWN: Int;

    fn to_bits(self) -> i128;
    fn from_bits(bits: i128) -> Result<Self, ErrorKind>;
}

/// Whether `bits` means one number as a `T` and another as `int`, because just one is a `u128`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn changes_sign<T: Integer>(bits: i128, int: Int) -> bool {
    let is_u128 = |int: Int| int.bits == 128 && !int.signed;
    is_u128(T::OWN) != is_u128(int) && bits < 0
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn check_bounds<T: Integer>(bounds: &Bounds, bits: i128) -> Result<(), ErrorKind> {
    bounds.check(if bits < 0 && !T::OWN.signed { i128::MAX } else { bits }, Unit::Value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_integer<T: Integer, M: Mode>(
    value: T,
    w: &mut Writer<'_, M>,
    int: Int,
    bounds: &Bounds,
    reserved: Option<i128>,
) -> Done<M> {
    let bits = value.to_bits();
    w.check(check_bounds::<T>(bounds, bits))?;
    if Some(bits) == reserved {
        return Err(w.fail(ErrorKind::ReservedValue(bits)));
    }
    if changes_sign::<T>(bits, int) {
        return Err(w.fail(ErrorKind::DoesNotFit(bits)));
    }
    int.put(w, bits)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn get_integer<T: Integer, M: Mode>(r: &mut Reader<'_, M>, int: Int, bounds: &Bounds) -> Got<T, M> {
    let start = r.offset();
    let bits = int.get(r)?;
    if changes_sign::<T>(bits, int) {
        return Err(r.fail_at(start, ErrorKind::DoesNotFit(bits)));
    }
    let value = r.check(start, T::from_bits(bits))?;
    r.check(start, check_bounds::<T>(bounds, bits))?;
    r.note(Role::Value, || format!("{value:?}"));
    Ok(value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_ordered<M: Mode, const N: usize>(
    w: &mut Writer<'_, M>,
    endian: Endian,
    little: [u8; N],
    big: [u8; N],
) -> Done<M> {
    w.put_array(if endian.is_big() { big } else { little })
}

/// Implements the wire traits for an [`Integer`]. One with a `$pod` has a direct path too, which
/// spares the compiler most of the work for most fields.
macro_rules! integer {
    ($type:ty, $(pod $pod:ty,)? $(fault $fault:expr,)? |$int:ident, $bounds:pat_param| $shape:expr) => {
        impl<N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            const INFO: Info = info(Self::OWN);
            const SIZE: Size = Self::OWN.size();
            const INTEGER: Option<Int> = Some(Self::OWN.ordered(N::ATTRS.order()));
            $(const BULK: Option<Bulk<Self>> =
                bulk(Pod::<$pod>::NUMBER, Self::OWN.ordered(N::ATTRS.order()), &N::ATTRS);)?
            $(const FAULT: Fault = if N::ATTRS.repr.is_none() { Some($fault) } else { None };)?

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                $(if const { N::ATTRS.bounds.is_none() } {
                    let endian = const { N::ATTRS.order() };
                    return put_ordered(w, endian, <$pod>::to_le_bytes(*self), self.to_be_bytes());
                })?
                let int = const { Self::OWN.ordered(N::ATTRS.order()) };
                put_integer(*self, w, int, const { &N::ATTRS.bounds }, None)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put_int<M: Mode>(&self, w: &mut Writer<'_, M>, int: Int, reserved: Option<i128>) -> Done<M> {
                put_integer(*self, w, int, const { &N::ATTRS.bounds }, reserved)
            }

            fn shape() -> Shape {
                let ($int, $bounds) = (Self::OWN.ordered(N::ATTRS.order()), N::ATTRS.bounds);
                $shape
            }
        }

        impl<N: Node> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                $(if const { N::ATTRS.bounds.is_none() } {
                    let (bytes, big) = (r.take_array()?, const { N::ATTRS.order().is_big() });
                    let value = if big { <$pod>::from_be_bytes(bytes) } else { <$pod>::from_le_bytes(bytes) };
                    r.note(Role::Value, || format!("{value}"));
                    return Ok(value);
                })?
                get_integer(r, const { Self::OWN.ordered(N::ATTRS.order()) }, const { &N::ATTRS.bounds })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get_int<M: Mode>(r: &mut Reader<'_, M>, int: Int) -> Got<Self, M> {
                get_integer(r, int, const { &N::ATTRS.bounds })
            }
        }
    };
}

macro_rules! convert {
    ($type:ty, $own:expr, |$value:ident| $to:expr, |$bits:ident| $from:expr) => {
        impl Integer for $type {
            const OWN: Int = $own;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_bits(self) -> i128 {
                let $value = self;
                $to
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_bits($bits: i128) -> Result<Self, ErrorKind> {
                $from
            }
        }
    };
}

/// `ok_or`, which would build and drop its error even on success.
#[cfg_attr(not(debug_assertions), inline(always))]
fn or_misfit<T>(value: Option<T>, bits: i128) -> Result<T, ErrorKind> {
    match value {
        Some(value) => Ok(value),
        None => Err(ErrorKind::DoesNotFit(bits)),
    }
}

macro_rules! primitives {
    ($($type:ty)*) => {$(
        convert!($type, natural::<$type>(<$type>::MIN != 0, &Attrs::NONE), |value| value.bits(), |bits| {
            or_misfit(Self::OWN.holds(bits).then_some(bits as Self), bits)
        });
        integer!($type, pod $type, |int, bounds| Shape::Int(int, bounds));

        convert!(NonZero<$type>, <$type>::OWN, |value| value.get().bits(), |bits| {
            or_misfit(NonZero::new(<$type as Integer>::from_bits(bits)?), bits)
        });
        integer!(NonZero<$type>, |int, bounds| Shape::NonZero(int, bounds));
    )*};
}

primitives!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);

macro_rules! pointer_sized {
    ($($type:ty as $wide:ty),*) => {$(
        convert!($type, <$wide>::OWN, |value| value.bits(), |bits| or_misfit(Self::from_wide(bits), bits));
        integer!(
            $type,
            fault "`usize` and `isize` differ between machines: say how to store this with `repr`",
            |int, bounds| Shape::Int(int, bounds)
        );
    )*};
}

pointer_sized!(usize as u64, isize as i64);

convert!(char, u32::OWN, |value| value.bits(), |bits| or_misfit(Self::from_wide(bits), bits));
integer!(char, |int, bounds| Shape::Char(int, bounds));

convert!(bool, u8::OWN, |value| value.bits(), |bits| match bits {
    0 | 1 => Ok(bits == 1),
    _ => Err(ErrorKind::InvalidBool(bits)),
});
integer!(bool, |int, _| Shape::Bool(int));

const fn float_bits<T>(attrs: &Attrs) -> Int {
    let in_run = attrs.stated.has(Takes::STARTS_MID_BYTE);
    natural::<T>(false, attrs).placed(if in_run { Place::InRun } else { Place::Aligned })
}

macro_rules! floats {
    ($($type:ty as $bits:ty),*) => {$(
        impl<N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            const INFO: Info = Info::taking(info(<$bits>::OWN).takes.and(Takes::MID_BYTE));
            const SIZE: Size = Size::bytes(size_of::<Self>());
            const BULK: Option<Bulk<Self>> = {
                let attrs = Attrs { repr: None, ..N::ATTRS };
                bulk(Pod::<Self>::NUMBER, natural::<Self>(false, &attrs), &attrs)
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                if const { !N::ATTRS.bounds.is_none() } {
                    w.check(N::ATTRS.bounds.check_float((*self).into(), |bound| (bound as Self).into()))?;
                }
                if const { float_bits::<Self>(&N::ATTRS).is_aligned() } {
                    put_ordered(w, const { N::ATTRS.order() }, self.to_le_bytes(), self.to_be_bytes())
                } else {
                    const { float_bits::<Self>(&N::ATTRS) }.put(w, self.to_bits().into())
                }
            }

            fn shape() -> Shape {
                Shape::Float(float_bits::<Self>(&N::ATTRS), N::ATTRS.bounds)
            }
        }

        impl<N: Node> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                let start = r.offset();
                let value = if const { !float_bits::<Self>(&N::ATTRS).is_aligned() } {
                    Self::from_bits(const { float_bits::<Self>(&N::ATTRS) }.get(r)? as $bits)
                } else if const { N::ATTRS.order().is_big() } {
                    Self::from_be_bytes(r.take_array()?)
                } else {
                    Self::from_le_bytes(r.take_array()?)
                };
                if const { !N::ATTRS.bounds.is_none() } {
                    r.check(start, N::ATTRS.bounds.check_float(value.into(), |bound| (bound as Self).into()))?;
                }
                r.note(Role::Value, || format!("{value:?}"));
                Ok(value)
            }
        }
    )*};
}

floats!(f32 as u32, f64 as u64);
