//! The read buffer that a message lies in, which its `Bytes` fields can share.

use alloc::sync::Arc;
use alloc::vec::Vec;
use bytes::Bytes;

/// A field shares a buffer at most this many times its own size, since it keeps all of it alive.
const MOST_PINNED: usize = 4;
/// Below this, a copy costs less than the new buffer that the next read may need.
const LEAST_SHARED: usize = 4 * 1024;

/// A buffer that fields may still hold when its reader comes back to it.
#[derive(Debug)]
pub struct Shareable(Option<Arc<Vec<u8>>>);

impl Shareable {
    pub const EMPTY: Self = Self(None);

    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Some(Arc::new(bytes)))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |bytes| bytes)
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.0.as_ref().map_or(0, |bytes| bytes.capacity())
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        self.0.as_ref().is_some_and(|bytes| Arc::strong_count(bytes) > 1)
    }

    /// Copies all of it, if it is shared.
    #[inline]
    pub fn make_mut(&mut self) -> &mut Vec<u8> {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    #[inline]
    pub fn as_owner(&self) -> Owner<'_> {
        Owner(self.0.as_ref())
    }
}

/// The buffer of the message being decoded, if that can be shared.
#[derive(Clone, Copy, Default)]
pub struct Owner<'de>(Option<&'de Arc<Vec<u8>>>);

impl Owner<'_> {
    #[inline]
    pub fn share_or_copy(self, field: &[u8]) -> Bytes {
        match self.0 {
            Some(buffer) if field.len() >= LEAST_SHARED.max(buffer.capacity() / MOST_PINNED) => {
                Bytes::from_owner(Share(Arc::clone(buffer))).slice_ref(field)
            }
            _ => Bytes::copy_from_slice(field),
        }
    }
}

struct Share(Arc<Vec<u8>>);

impl AsRef<[u8]> for Share {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
