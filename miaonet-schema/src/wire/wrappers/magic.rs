//! A constant.

use super::{Contents, Point, Wrapper};
use crate::error::{Error, ErrorKind};
use crate::layout::{Magic, Source};
#[cfg(feature = "alloc")]
use crate::layout::{Shape, Step};
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::fmt;

const fn magic<N: Node>() -> Magic {
    match N::ATTRS.magic.expect("the node has `magic`") {
        Magic::Int(int, value) => Magic::Int(N::ATTRS.int(int), value),
        bytes => bytes,
    }
}

impl<N: Node, C: Contents> Wrapper<N, C> for Magic {
    const PLACED: Size = magic::<N>().size();
    const INFO: Info = Info { lead: None, ..C::INFO.and(Takes::ENDIAN) };
    const FAULT: Fault = match magic::<N>() {
        Self::Int(int, value) => or(
            fault_if(!int.holds(value), "this `magic` does not fit its integer: use a wider one"),
            Source::prefix(int).fault(),
        ),
        Self::Bytes(_) => None,
    };

    type Writing = ();
    type Reading<'de> = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(at: Point, (): &mut (), w: &mut Writer<'_, M>, _: Locals<'_>) -> Done<M> {
        match (at, const { &magic::<N>() }) {
            (Point::Place, Self::Bytes(bytes)) if const { N::ATTRS.in_bits } => {
                w.put_unaligned(bytes, const { N::ATTRS.order() })
            }
            (Point::Place, Self::Bytes(bytes)) => w.put_fixed(bytes),
            (Point::Place, Self::Int(int, value)) => (*int).put(w, *value),
            _ => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(at: Point, (): &mut (), r: &mut Reader<'_, M>, _: Locals<'_>) -> Done<M> {
        let (Point::Place, magic, start) = (at, const { &magic::<N>() }, r.offset()) else {
            return Ok(());
        };
        let (is_right, datum) = match *magic {
            Self::Bytes(bytes) if const { N::ATTRS.in_bits } => (
                r.take_unaligned(bytes.len(), const { N::ATTRS.order() })?
                    .eq(bytes.iter().copied()),
                None,
            ),
            // A wrong start is refused at once, without waiting for the rest.
            Self::Bytes(bytes) if r.rest().starts_with(bytes) || bytes.starts_with(r.rest()) => {
                r.take(bytes.len()).map(|_| (true, None))?
            }
            Self::Bytes(_) => (false, None),
            Self::Int(int, value) => (int.get(r)? == value, Some(value)),
        };
        if !is_right {
            return Err(M::fail(|| magic.mismatch(start)));
        }
        r.note(Role::Magic, || datum.map_or(Datum::Bytes, Datum::Int));
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn shape(inner: Shape) -> Shape {
        Shape::Magic(magic::<N>(), Box::new(inner))
    }

    #[cfg(feature = "alloc")]
    fn step(_: usize, _: Point) -> Option<Step> {
        Some(Step::Magic { magic: magic::<N>(), is_own: N::ATTRS.is_own_magic })
    }
}

impl Magic {
    pub(crate) const fn size(&self) -> Size {
        match self {
            Self::Bytes(bytes) => Size::bytes(bytes.len()),
            Self::Int(int, _) => int.size(),
        }
    }

    #[cold]
    #[cfg_attr(not(feature = "alloc"), inline(always))]
    fn mismatch(&self, offset: usize) -> Error {
        let error = Error::new(ErrorKind::BadMagic, offset);
        match self {
            Self::Int(int, value) => {
                error.worded(format_args!("wrong magic: expected {int}({value})"))
            }
            Self::Bytes(bytes) => {
                let hex =
                    fmt::from_fn(|f| bytes.iter().try_for_each(|byte| write!(f, " {byte:02x}")));
                error.worded(format_args!("wrong magic: expected{hex}"))
            }
        }
    }
}
