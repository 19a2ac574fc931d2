//! `owner.rs` for builds in which no field can share a buffer.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;

#[cfg(feature = "alloc")]
#[derive(Debug)]
pub struct Shareable(Vec<u8>);

#[cfg(feature = "alloc")]
impl Shareable {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn new(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    pub fn is_shared(&self) -> bool {
        false
    }

    pub fn make_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }

    pub fn as_owner(&self) -> Owner<'_> {
        Owner::default()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Owner<'de>(PhantomData<&'de [u8]>);

#[cfg(feature = "bytes")]
impl Owner<'_> {
    pub fn share_or_copy(self, field: &[u8]) -> bytes::Bytes {
        bytes::Bytes::copy_from_slice(field)
    }
}
