//! Where a stream's bytes wait.

use super::scanner::Ending;
use super::{Error, Scanner};
use crate::{Carries, DecodeWith};
use core::fmt::Debug;

/// Where a [`Deframer`](super::Deframer) or a [`Framer`](super::Framer) keeps its bytes: on the
/// `Heap`, or in a [`Fixed`](super::Fixed) array.
pub trait Memory {
    #[doc(hidden)]
    type Incoming: Incoming;
    #[doc(hidden)]
    type Outgoing: Outgoing;
    /// The size of the largest packet that it can hold.
    const CAPACITY: Option<usize>;
}

/// The bytes that have come, and are not yet used.
pub trait Incoming: Debug {
    const EMPTY: Self;

    fn pending(&self) -> &[u8];

    /// The place for the next bytes of a packet of `wanted` bytes or more. A peer chose `wanted`.
    fn room(&mut self, wanted: usize) -> &mut [u8];

    /// Adds the first `len` bytes of the room.
    fn fill(&mut self, len: usize);

    /// Takes the next packet, and sets `frame` to its bytes.
    fn take<'a, T: DecodeWith<'a, C>, C, E: From<Error>>(
        &'a mut self,
        scanner: &mut Scanner<C>,
        ending: Ending,
        frame: &mut &'a [u8],
    ) -> Result<Option<T>, E>;
}

/// The bytes that are still to be written.
pub trait Outgoing: Debug {
    const EMPTY: Self;

    fn pending(&self) -> &[u8];

    /// Whether to write before pushing more.
    fn is_full(&self) -> bool;

    /// Appends a whole packet, or nothing.
    fn push<Out: Carries<P, C>, P, C>(
        &mut self,
        packet: &P,
        context: &mut C,
    ) -> Result<(), crate::Error>;

    /// Drops the first `len` bytes.
    fn advance(&mut self, len: usize);

    /// Gives back the memory that a large packet took, if nothing is pending.
    fn shrink(&mut self) {}
}
