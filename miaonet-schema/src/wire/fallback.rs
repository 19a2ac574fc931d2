//! The constants of [`Put`] that a type leaves unsaid.

use super::{Extent, Fault, Info, Node, Put, Size, Takes};
#[cfg(feature = "alloc")]
use crate::layout::{Builder, Shape};
use crate::stack;

/// Defaults for what [`Put`] has of the same names. A derived type takes them all from `Declared`,
/// since even a constant of one line costs compile time in each of a protocol's types.
pub trait Fallback<T: Put<N>, N: Node> {
    const INFO: Info = Info::taking(Takes::NOTHING);
    const SIZE: Size = Size::UNKNOWN;
    const FAULT: Fault = None;
    const STACK: usize = stack::for_value(size_of::<T>());
    const EXTENT: Extent = Extent::of(&N::ATTRS, &T::INFO);

    #[cfg(feature = "alloc")]
    fn shape(_: &mut Builder) -> Shape {
        unreachable!("a type that is not derived has a `shape` of its own")
    }
}

impl<T: Put<N>, N: Node> Fallback<T, N> for () {}
