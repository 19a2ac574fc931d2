//! The nodes of the commonest attributes, where each stands alone.
//!
//! The derive could make a marker for these as for any other. But the compiler evaluates a node's
//! constants once, so fields that share one take far less time to compile.

use super::format::Format;
use super::*;
use crate::layout::{Bound, Int, Repr, Scale, Source};
use core::marker::PhantomData;

/// The whole node of a field with no attributes, in the format `F`.
pub type Bare<F> = Own<Plain<F>>;

/// An integer of this width. With none, it is a varint or, if `signed`, a zigzag.
const fn int(bits: u32, signed: bool) -> Int {
    match (bits, signed) {
        (0, false) => Int::VARINT,
        (0, true) => Int::ZIGZAG,
        (_, false) => Int::unsigned(bits),
        (_, true) => Int::signed(bits),
    }
}

macro_rules! common {
    ($($name:ident<$($param:ident: $type:ty),*> { $($member:ident: $value:expr),* } holds $item:ty, $inside:ty;)*) => {$(
        pub struct $name<F, $(const $param: $type),*>(PhantomData<F>);

        impl<F: Format, $(const $param: $type),*> Node for $name<F, $($param),*> {
            type Format = F;
            type Item = $item;
            type Key = $item;
            type Inside = $inside;
            const ATTRS: Attrs = Attrs { $($member: $value,)* ..Attrs::NONE }.within(&Plain::<F>::ATTRS);
        }
    )*};
}

type Inside<N> = Own<InsideOption<N>>;

common! {
    OnlyRepr<BITS: u32, SIGNED: bool> { stated: Takes::REPR, repr: Some(Repr { int: int(BITS, SIGNED), scale: Scale::NONE }) }
        holds Inheriting<Self>, Wrapped<Repr, InsideOption<Self>, Inside<Self>>;
    OnlyLen<BITS: u32, SIGNED: bool> { len: Some(Source::prefix(int(BITS, SIGNED))) }
        holds Bare<F>, Wrapped<Region, InsideOption<Self>, Inside<Self>>;
    OnlyCount<BITS: u32, SIGNED: bool> { stated: Takes::COUNT, count: Some(Source::prefix(int(BITS, SIGNED))) }
        holds Bare<F>, Inside<Self>;
    OnlyMax<MAX: i128> { stated: Takes::BOUNDS, max: Some(Bound::new(MAX, MAX as f64)) }
        holds Bare<F>, Inside<Self>;
}
