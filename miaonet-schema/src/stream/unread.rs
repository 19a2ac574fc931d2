//! What a scanner reads from.

use crate::{DecodeWith, Error};

/// The bytes that a [`Scanner`](super::Scanner) has yet to use, as packets of type `T`.
///
/// A slice is one, and its packets may borrow. Implement it for a buffer that is refilled in place.
pub trait Unread<T, C = ()> {
    /// The bytes.
    fn bytes(&self) -> &[u8];

    /// [`decode_prefix_with`](DecodeWith::decode_prefix_with) on the first `len` bytes.
    ///
    /// # Errors
    /// As for that method.
    fn decode_prefix(&self, len: usize, context: &mut C) -> Result<(T, &[u8]), Error>;

    /// Drops the first `len` bytes.
    fn advance(&mut self, len: usize);

    /// Learns that it holds no packet, and will not before it has `len` bytes. A peer chose `len`.
    fn wait_for(&mut self, len: usize) {
        let _ = len;
    }
}

impl<'de, T: DecodeWith<'de, C>, C> Unread<T, C> for &'de [u8] {
    #[inline]
    fn bytes(&self) -> &[u8] {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_prefix(&self, len: usize, context: &mut C) -> Result<(T, &[u8]), Error> {
        T::decode_prefix_with(&self[..len], context)
    }

    #[inline]
    fn advance(&mut self, len: usize) {
        *self = &self[len..];
    }
}
