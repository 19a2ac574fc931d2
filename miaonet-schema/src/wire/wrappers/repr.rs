//! Storing an integer in another way than its type would.

use super::{Contents, Point, Wrapper};
#[cfg(feature = "alloc")]
use crate::layout::{Bound, Number, Shape};
use crate::layout::{Int, Repr, Source};
use crate::wire::*;

impl Attrs {
    /// How to store a value that is the integer `own`, if these attributes have a say.
    pub const fn restore(&self, own: Option<Repr>) -> Option<Repr> {
        match (own, self.repr) {
            (Some(Repr { int: own, .. }), Some(Repr { int, scale })) => {
                Some(Repr { int: self.int(int.storing(own.bits, own.signed)), scale })
            }
            (Some(own), None) if self.is_unaligned() => {
                Some(Repr { int: self.own_int(own.int), ..own })
            }
            (Some(own), None) if self.reserved.is_some() => Some(own),
            _ => None,
        }
    }
}

impl Repr {
    pub(crate) const fn fault(&self) -> Fault {
        let Self { int, scale } = *self;
        let in_run = fault_if(
            !int.is_fixed() && !int.is_aligned() && !int.is_streamed(),
            "a varint cannot go inside a bit run: give it a fixed `repr`, or finish the run first",
        );
        or(in_run, Source { scale, ..Source::prefix(int) }.fault())
    }
}

const fn int<N: Node, C: Contents>() -> Int {
    match N::ATTRS.restore(C::INTEGER) {
        Some(repr) => repr.int,
        None => Int::unsigned(8),
    }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Repr {
    const APPLIES: bool = N::ATTRS.restore(C::INTEGER).is_some();
    const SIZE: Size = int::<N, C>().size();
    const INFO: Info =
        Info { is_ordered: int::<N, C>().is_ordered(), ..C::INFO.and(Takes::ENDIAN) };
    const FAULT: Fault = match N::ATTRS.restore(C::INTEGER) {
        Some(repr) => repr.fault(),
        None => None,
    };
    const REPR: Option<Self> = N::ATTRS.restore(C::INTEGER);
    const IS_TRANSPARENT: bool = true;

    type Writing = ();
    type Reading<'de> = ();

    fn write<M: Mode>(_: Point, (): &mut (), _: &mut Writer<'_, M>, _: Locals<'_>) -> Done<M> {
        Ok(())
    }

    fn read<M: Mode>(_: Point, (): &mut (), _: &mut Reader<'_, M>, _: Locals<'_>) -> Done<M> {
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn shape(mut inner: Shape) -> Shape {
        if let Some(repr) = N::ATTRS.restore(C::INTEGER) {
            inner.store_as(repr);
        }
        inner
    }
}

#[cfg(feature = "alloc")]
impl Shape {
    fn store_as(&mut self, stored: Repr) {
        match self {
            Self::Pointer(inner) => inner.store_as(stored),
            Self::Derived { repr, .. } => *repr = Some(stored),
            Self::Bool { repr, .. } => *repr = stored,
            Self::Int(number) | Self::NonZero(number) | Self::Char(number) => {
                number.store_as(stored)
            }
            _ => {}
        }
    }
}

#[cfg(feature = "alloc")]
impl Number {
    /// The range of the value's own type lives on as bounds.
    fn store_as(&mut self, stored: Repr) {
        let (own, wire) = (self.repr.int.range(), stored.int.range());
        let bound = |value: i128| Bound::new(value, value as f64);
        if own.first > wire.first || !stored.scale.is_none() {
            self.bounds.min.get_or_insert(bound(own.first));
        }
        if own.last < wire.last || !stored.scale.is_none() {
            self.bounds.max.get_or_insert(bound(own.last));
        }
        self.repr = stored;
    }
}
