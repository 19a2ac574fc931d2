//! The buffers that a [`Cursor`](super::Cursor) writes into.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

/// What `encode` appends to: a `Vec<u8>` or, with their features, a `BytesMut` or a
/// `heapless::Vec<u8, N>`.
#[diagnostic::on_unimplemented(
    note = "encode into a `Vec<u8>`, a `bytes::BytesMut` or a `heapless::Vec`; for a slice, call `encode_to_slice`"
)]
pub trait Buffer: Storage {}

/// Memory that may be uninitialized, and in which nothing uninitialized may be put.
type Spare = NonNull<[MaybeUninit<u8>]>;

/// Unnameable outside this crate, which seals [`Buffer`].
///
/// # Safety
/// The memory that `spare` or `grow` returns must be the buffer's spare capacity, and what is
/// written there must stay until the next call of any of these methods, which must find it.
pub unsafe trait Storage {
    fn spare(&mut self) -> Spare;

    /// A spare capacity that starts with the first `_kept` bytes of today's and, if the buffer can
    /// grow, has room for `_more`. If it panics, the buffer's contents are as they were.
    #[inline]
    fn grow(&mut self, _kept: usize, _more: usize) -> Spare {
        self.spare()
    }

    /// Makes the first `len` bytes of the spare capacity part of the buffer.
    ///
    /// # Safety
    /// They must be initialized.
    unsafe fn keep(&mut self, len: usize);
}

/// Implements both traits for a vector that has `spare_capacity_mut` and `set_len`.
macro_rules! vector {
    ($feature:literal, [$($generics:tt)*] $type:ty { $($grow:item)? }) => {
        #[cfg(feature = $feature)]
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Buffer for $type {}

        #[cfg(feature = $feature)]
        // SAFETY: each of them documents writing to its spare capacity and then setting its length.
        // None promises anything of `reserve`, so `grow` carries the bytes over itself.
        unsafe impl<$($generics)*> Storage for $type {
            #[inline]
            fn spare(&mut self) -> Spare {
                self.spare_capacity_mut().into()
            }

            $($grow)?

            #[inline]
            unsafe fn keep(&mut self, len: usize) {
                // SAFETY: the caller promises that these bytes are initialized.
                unsafe { self.set_len(self.len() + len) }
            }
        }
    };
}

vector!("alloc", [] Vec<u8> {
    fn grow(&mut self, kept: usize, more: usize) -> Spare {
        if kept == 0 {
            self.reserve(more);
            return self.spare();
        }
        let needed = (self.len() + kept).saturating_add(more);
        let mut old = core::mem::replace(self, Self::with_capacity(needed.max(2 * self.capacity())));
        self.extend_from_slice(&old);
        self.spare_capacity_mut()[..kept].copy_from_slice(&old.spare_capacity_mut()[..kept]);
        self.spare()
    }
});

vector!("bytes", [] bytes::BytesMut {
    /// Only `reserve` can take back the room of bytes that have been sent, so the new ones wait aside.
    fn grow(&mut self, kept: usize, more: usize) -> Spare {
        let written = self.spare_capacity_mut()[..kept].to_vec();
        // A shared buffer grows by just what is asked, and a long message would be copied too often.
        self.reserve(kept.saturating_add(more.max(kept)));
        self.spare_capacity_mut()[..kept].copy_from_slice(&written);
        self.spare()
    }
});

vector!("heapless", [L: heapless::LenType, S: heapless::vec::VecStorage<u8>] heapless::vec::VecInner<u8, L, S> {});

#[diagnostic::do_not_recommend]
impl<B: Buffer> Buffer for &mut B {}

// SAFETY: every call goes to `B`, which makes the same promise.
unsafe impl<B: Buffer> Storage for &mut B {
    #[inline]
    fn spare(&mut self) -> Spare {
        B::spare(self)
    }

    fn grow(&mut self, kept: usize, more: usize) -> Spare {
        B::grow(self, kept, more)
    }

    #[inline]
    unsafe fn keep(&mut self, len: usize) {
        // SAFETY: the same contract.
        unsafe { B::keep(self, len) }
    }
}

/// A slice, as a buffer for one message.
pub struct Slice<'a> {
    bytes: &'a mut [u8],
    len: usize,
    /// Takes over once the slice is full, since a transform may yet make the message shorter.
    #[cfg(feature = "alloc")]
    spill: Option<Vec<u8>>,
}

impl<'a> Slice<'a> {
    #[inline]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self {
            bytes,
            len: 0,
            #[cfg(feature = "alloc")]
            spill: None,
        }
    }

    /// The length of the message, if the slice has all of it.
    #[inline]
    pub fn finish(self) -> Option<usize> {
        #[cfg(feature = "alloc")]
        if let Some(spill) = self.spill {
            self.bytes.get_mut(..spill.len())?.copy_from_slice(&spill);
        }
        Some(self.len)
    }
}

#[diagnostic::do_not_recommend]
impl Buffer for Slice<'_> {}

// SAFETY: the slice is borrowed, and the spill makes the same promise.
unsafe impl Storage for Slice<'_> {
    #[inline]
    fn spare(&mut self) -> Spare {
        #[cfg(feature = "alloc")]
        if let Some(spill) = &mut self.spill {
            return spill.spare();
        }
        let bytes = NonNull::from(&mut *self.bytes);
        NonNull::slice_from_raw_parts(bytes.cast(), bytes.len())
    }

    #[cfg(feature = "alloc")]
    fn grow(&mut self, kept: usize, more: usize) -> Spare {
        if let Some(spill) = &mut self.spill {
            return spill.grow(kept, more);
        }
        let spill = self.spill.insert(Vec::with_capacity(kept.saturating_add(more)));
        spill.spare_capacity_mut()[..kept].write_copy_of_slice(&self.bytes[..kept]);
        spill.spare()
    }

    #[inline]
    unsafe fn keep(&mut self, len: usize) {
        self.len = len;
        #[cfg(feature = "alloc")]
        if let Some(spill) = &mut self.spill {
            // SAFETY: the same contract.
            unsafe { spill.keep(len) }
        }
    }
}
