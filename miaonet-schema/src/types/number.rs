//! Integers, `bool` and `char`.

use crate::error::{Error, ErrorKind, Unit};
use crate::layout::{Bounds, Endian, Int, IntForm, Repr};
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Number, Shape};
use crate::raw::Pod;
use crate::wire::*;
use core::num::NonZero;

pub(super) const fn info(int: Int) -> Info {
    Info { is_ordered: int.is_ordered(), ..Info::taking(Takes::ENDIAN.and(Takes::BOUNDS)) }
}

pub(super) const fn bulk<T>(pod: Pod<T>, own: Int, attrs: &Attrs) -> Option<Bulk<T>> {
    let Repr { int, scale } = match attrs.restore(Some(Repr::plain(own))) {
        Some(repr) => repr,
        None => Repr::plain(own),
    };
    let is_same = int.bits == own.bits && int.signed == own.signed && scale.is_none();
    if !is_same || !int.is_aligned() || !attrs.bounds().is_none() || attrs.reserved.is_some() {
        return None;
    }
    let form = match int.form {
        IntForm::Fixed => {
            BulkForm::Copy { swap: int.endian.is_big() != cfg!(target_endian = "big") }
        }
        IntForm::Varint if int.bits == 32 => BulkForm::Varint { zigzag: false },
        IntForm::Zigzag if int.bits == 32 => BulkForm::Varint { zigzag: true },
        _ => return None,
    };
    Some(Bulk { pod, form })
}

impl<T> Bulk<T> {
    /// The size of a value, if they are stored as in memory. A list must not ask its items for their
    /// `SIZE`, since they may hold that very list.
    pub(super) const fn size(bulk: Option<Self>) -> Option<usize> {
        if let Some(Self { form: BulkForm::Copy { .. }, .. }) = bulk {
            Some(size_of::<T>())
        } else {
            None
        }
    }
}

/// A type whose values are integers.
trait Integer: Copy {
    /// How it is stored when nothing says otherwise, but for byte order.
    const OWN: Int;

    /// Its value; for a `u128`, its bits.
    fn to_bits(self) -> i128;
    fn from_bits(bits: i128) -> Option<Self>;

    fn misfit(bits: i128) -> ErrorKind {
        ErrorKind::DoesNotFit(bits)
    }

    fn datum(self) -> Datum {
        Datum::integer(self.to_bits(), Self::OWN.is_beyond_i128(self.to_bits()))
    }
}

/// What an integer's attributes say of its values.
struct Rules {
    bounds: Bounds,
    truthy: Option<i128>,
}

impl Rules {
    const fn of<N: Node>() -> Self {
        Self { bounds: N::ATTRS.bounds(), truthy: N::ATTRS.truthy }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check<M: Mode>(&self, bits: i128, is_beyond: bool, offset: usize) -> Done<M> {
        match self.bounds.check(if is_beyond { i128::MAX } else { bits }, Unit::Value) {
            Ok(()) => Ok(()),
            Err(kind) => {
                Err(M::fail(|| Error::about_number(|_| kind.clone(), bits, is_beyond, offset)))
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<T: Integer, M: Mode>(
        &self,
        value: T,
        w: &mut Writer<'_, M>,
        repr: &Repr,
        reserved: Option<i128>,
    ) -> Done<M> {
        let (bits, int) = (value.to_bits(), repr.int);
        let is_beyond = T::OWN.is_beyond_i128(bits);
        self.check::<M>(bits, is_beyond, w.position() + w.partial_bits() as usize / 8)?;
        let number = self.truthy.map_or(bits, |truthy| bits * truthy);
        let Some(stored) = repr.scale.undo(number) else {
            return Err(w.fail(ErrorKind::Unrepresentable(bits)));
        };
        if Some(stored) == reserved {
            return Err(w.fail(ErrorKind::ReservedValue(stored)));
        }
        if is_beyond != int.is_beyond_i128(stored) || is_beyond && !repr.scale.is_none() {
            return Err(M::fail(|| {
                Error::about_number(ErrorKind::DoesNotFit, bits, is_beyond, w.position())
            }));
        }
        if !int.holds(stored) {
            return Err(M::fail(|| {
                repr.scale.misfit(number, stored, int.range(), w.bit_position() / 8)
            }));
        }
        int.put(w, stored)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<T: Integer, M: Mode>(&self, r: &mut Reader<'_, M>, repr: &Repr) -> Got<T, M> {
        let start = r.offset();
        let stored = repr.int.get(r)?;
        let is_beyond = repr.int.is_beyond_i128(stored);
        let bits = repr.scale.apply(stored).filter(|bits| {
            is_beyond == T::OWN.is_beyond_i128(*bits) && (!is_beyond || repr.scale.is_none())
        });
        let bits = if self.truthy.is_some() { Some(i128::from(stored != 0)) } else { bits };
        let Some(value) = bits.and_then(T::from_bits) else {
            return Err(M::fail(|| {
                Error::about_number(T::misfit, bits.unwrap_or(stored), is_beyond, start)
            }));
        };
        self.check::<M>(value.to_bits(), is_beyond, start)?;
        r.note(Role::Value, || value.datum());
        Ok(value)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_ordered<M: Mode, const N: usize>(
    w: &mut Writer<'_, M>,
    endian: Endian,
    little: [u8; N],
    big: [u8; N],
) -> Done<M> {
    w.put_array(if endian.is_big() { big } else { little })
}

/// How a `T` is stored with no `repr`. In a `bits` type, a `bool` is one bit.
const fn own<T: Integer, N: Node>(is_bool: bool) -> Repr {
    Repr::plain(
        if is_bool && N::ATTRS.in_bits { Int::unsigned(1) } else { T::OWN }
            .ordered(N::ATTRS.order()),
    )
}

/// Implements the wire traits for an [`Integer`]. One with a `$pod` has a direct path too, which
/// spares the compiler most of the work for most fields.
macro_rules! integer {
    ($type:ty, $(pod $pod:ty,)? $(bool $is_bool:literal,)? $(fault $fault:expr,)? shape $shape:expr) => {
        impl<N: Node> Put<Own<N>> for $type {
            type Args<'x> = ();
            type Fallback = ();
            const INFO: Info = info(Self::OWN)$(.and(Takes::NOTHING.and_if($is_bool, Takes::TRUTHY)))?;
            const SIZE: Size = Self::OWN.size();
            const INTEGER: Option<Repr> = Some(own::<Self, N>(false $(|| $is_bool)?));
            $(const BULK: Option<Bulk<Self>> = bulk(Pod::<$pod>::NUMBER, own::<Self, N>(false).int, &N::ATTRS);)?
            $(const FAULT: Fault = $fault;)?

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put<M: Mode>(&self, w: &mut Writer<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Done<M> {
                $(if const { N::ATTRS.bounds().is_none() } {
                    return put_ordered(w, const { N::ATTRS.order() }, <$pod>::to_le_bytes(*self), self.to_be_bytes());
                })?
                const { &Rules::of::<N>() }.put(*self, w, const { &own::<Self, N>(false) }, None)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put_int<M: Mode>(&self, w: &mut Writer<'_, M>, repr: &Repr, reserved: Option<i128>) -> Done<M> {
                const { &Rules::of::<N>() }.put(*self, w, repr, reserved)
            }

            #[cfg(feature = "alloc")]
            fn shape(_: &mut Builder) -> Shape {
                $shape(Number::new(own::<Self, N>(false).int, N::ATTRS.bounds()))
            }
        }

        impl<N: Node> Get<'_, Own<N>> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get<M: Mode>(r: &mut Reader<'_, M>, _: &mut ScopeOf<'_, N>, _: NoArgs) -> Got<Self, M> {
                $(if const { N::ATTRS.bounds().is_none() } {
                    let (bytes, big) = (r.take_array()?, const { N::ATTRS.order().is_big() });
                    let value = if big { <$pod>::from_be_bytes(bytes) } else { <$pod>::from_le_bytes(bytes) };
                    r.note(Role::Value, || value.datum());
                    return Ok(value);
                })?
                const { &Rules::of::<N>() }.get(r, const { &own::<Self, N>(false) })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get_int<M: Mode>(r: &mut Reader<'_, M>, repr: &Repr) -> Got<Self, M> {
                const { &Rules::of::<N>() }.get(r, repr)
            }
        }
    };
}

macro_rules! convert {
    ($type:ty, $own:expr, |$value:ident| $to:expr, |$bits:ident| $from:expr $(, { $($more:item)* })?) => {
        impl Integer for $type {
            const OWN: Int = $own;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_bits(self) -> i128 {
                let $value = self;
                $to
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_bits($bits: i128) -> Option<Self> {
                $from
            }

            $($($more)*)?
        }
    };
}

macro_rules! primitives {
    ($($type:ty)*) => {$(
        convert!($type, Int { signed: Self::MIN != 0, ..Int::unsigned(Self::BITS) }, |value| value.bits(), |bits| {
            Self::OWN.holds(bits).then_some(bits as Self)
        });
        integer!($type, pod $type, shape Shape::Int);

        convert!(NonZero<$type>, <$type>::OWN, |value| value.get().bits(), |bits| {
            NonZero::new(<$type as Integer>::from_bits(bits)?)
        });
        integer!(NonZero<$type>, shape Shape::NonZero);
    )*};
}

primitives!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);

macro_rules! pointer_sized {
    ($($type:ty as $wide:ty),*) => {$(
        convert!($type, <$wide>::OWN, |value| value.bits(), |bits| Self::from_wide(bits));
        integer!(
            $type,
            fault fault_if(N::ATTRS.repr.is_none(), "`usize` and `isize` differ between machines: say how to store this with `repr`"),
            shape Shape::Int
        );
    )*};
}

pointer_sized!(usize as u64, isize as i64);

convert!(char, u32::OWN, |value| value.bits(), |bits| Self::from_wide(bits), {
    fn datum(self) -> Datum {
        Datum::Char(self)
    }
});
integer!(char, shape Shape::Char);

convert!(bool, u8::OWN, |value| value.bits(), |bits| Self::from_wide(bits), {
    fn misfit(bits: i128) -> ErrorKind {
        ErrorKind::InvalidBool(bits)
    }

    fn datum(self) -> Datum {
        Datum::Bool(self)
    }
});
integer!(
    bool,
    bool true,
    fault truthy_fault(&N::ATTRS, own::<Self, N>(true)),
    shape |number: Number| Shape::Bool { repr: number.repr, truthy: N::ATTRS.truthy }
);

const fn truthy_fault(attrs: &Attrs, own: Repr) -> Fault {
    let (Some(truthy), Some(Repr { int, scale })) =
        (attrs.truthy, or(attrs.restore(Some(own)), Some(own)))
    else {
        return None;
    };
    fault_if(
        truthy == 0 || !int.holds(truthy) || !scale.is_none(),
        "`truthy` must be a number other than 0 that fits the `bool`'s `repr`, with no arithmetic",
    )
}
