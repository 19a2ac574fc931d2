//! Writing into a buffer's spare capacity.

use super::Pod;
use alloc::vec::Vec;
use bytes::BytesMut;
use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::slice;

/// What `encode` appends to: a `Vec<u8>` or a `BytesMut`.
#[diagnostic::on_unimplemented(note = "encode into a `Vec<u8>` or a `bytes::BytesMut`")]
pub trait Buffer: Storage {}

/// Unnameable outside this crate, which seals [`Buffer`].
pub trait Storage {
    fn spare(&mut self) -> &mut [MaybeUninit<u8>];

    /// Makes room for `more` bytes after the first `kept` of the spare capacity, and keeps those.
    ///
    /// # Safety
    /// The first `kept` bytes of the spare capacity must be initialized.
    unsafe fn grow(&mut self, kept: usize, more: usize);

    /// Makes the first `len` bytes of the spare capacity part of the buffer.
    ///
    /// # Safety
    /// They must be initialized.
    unsafe fn keep(&mut self, len: usize);
}

macro_rules! buffers {
    ($($buffer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Buffer for $buffer {}

        impl Storage for $buffer {
            #[inline]
            fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
                self.spare_capacity_mut()
            }

            #[allow(clippy::uninit_vec, reason = "the length only shrinks")]
            unsafe fn grow(&mut self, kept: usize, more: usize) {
                let len = self.len();
                // SAFETY: the caller promises that these bytes are initialized.
                unsafe { self.keep(kept) };
                self.reserve(more);
                // SAFETY: a shorter length exposes nothing, and moves and clears nothing.
                unsafe { self.set_len(len) };
            }

            #[inline]
            unsafe fn keep(&mut self, len: usize) {
                // SAFETY: the caller promises that these bytes are initialized.
                unsafe { self.set_len(self.len() + len) }
            }
        }
    )*};
}

buffers!(Vec<u8>, BytesMut);

#[diagnostic::do_not_recommend]
impl<B: Buffer> Buffer for &mut B {}

impl<B: Buffer> Storage for &mut B {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        B::spare(self)
    }

    unsafe fn grow(&mut self, kept: usize, more: usize) {
        // SAFETY: the same contract.
        unsafe { B::grow(self, kept, more) }
    }

    #[inline]
    unsafe fn keep(&mut self, len: usize) {
        // SAFETY: the same contract.
        unsafe { B::keep(self, len) }
    }
}

/// Bytes written after the end of a buffer, which sees none of them until [`commit`](Self::commit).
///
/// Invariant: `start` is where the spare capacity of `buffer` starts. Its first `len` bytes are
/// initialized, and `room` more follow. Without a buffer, both are zero.
///
/// Each `put` method writes nothing and returns `false` if there is no room.
pub struct Cursor<'b> {
    start: NonNull<u8>,
    len: usize,
    room: usize,
    buffer: Option<&'b mut dyn Storage>,
}

impl Default for Cursor<'_> {
    #[inline]
    fn default() -> Self {
        Self { start: NonNull::dangling(), len: 0, room: 0, buffer: None }
    }
}

impl<'b> Cursor<'b> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(buffer: &'b mut impl Buffer) -> Self {
        let spare = NonNull::from(buffer.spare());
        Self { start: spare.cast(), len: 0, room: spare.len(), buffer: Some(buffer) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(&self) -> usize {
        self.len
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn room(&self) -> usize {
        self.room
    }

    #[cold]
    pub fn grow(&mut self, more: usize) {
        /// Spares a new buffer several tiny allocations.
        const LEAST: usize = 64;

        // If growing panics and a custom codec catches that, no stale cursor may be left.
        if let Self { len, buffer: Some(buffer), .. } = core::mem::take(self) {
            // SAFETY: the first `len` bytes are initialized.
            unsafe { buffer.grow(len, more.max(LEAST)) };
            let spare = NonNull::from(buffer.spare());
            *self =
                Self { start: spare.cast(), len, room: spare.len() - len, buffer: Some(buffer) };
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn commit(&mut self) {
        let Self { len, buffer, .. } = core::mem::take(self);
        if let Some(buffer) = buffer {
            // SAFETY: the first `len` bytes are initialized.
            unsafe { buffer.keep(len) }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn written(&mut self) -> &mut [u8] {
        // SAFETY: the first `len` bytes are initialized, and only `self` can reach them.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }

    /// Lets `fill` at the next `size` bytes, and then keeps `kept` of them.
    ///
    /// # Safety
    /// `kept` must be at most `size`, and `fill` must initialize that many.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn put_with(
        &mut self,
        size: usize,
        kept: usize,
        fill: impl FnOnce(&mut [MaybeUninit<u8>]),
    ) -> bool {
        if self.room < size {
            return false;
        }
        // SAFETY: `room` bytes follow the first `len`, and only `self` can reach them.
        fill(unsafe { slice::from_raw_parts_mut(self.start.add(self.len).cast().as_ptr(), size) });
        self.len += kept;
        self.room -= kept;
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put(&mut self, bytes: &[u8]) -> bool {
        // SAFETY: `copy` initializes as many bytes as it is given.
        unsafe {
            self.put_with(
                bytes.len(),
                bytes.len(),
                #[inline(always)]
                |to| super::copy(bytes, to),
            )
        }
    }

    /// Like [`put`](Self::put), for bytes whose length is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_fixed(&mut self, bytes: &[u8]) -> bool {
        // SAFETY: every byte is copied.
        unsafe { self.put_with(bytes.len(), bytes.len(), |to| _ = to.write_copy_of_slice(bytes)) }
    }

    /// Writes the first `len` of `bytes`, with one store. It needs room for all of them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_part<const N: usize>(&mut self, bytes: [u8; N], len: usize) -> bool {
        // SAFETY: all `N` bytes are initialized, and no more are kept.
        unsafe { self.put_with(N, len.min(N), |to| _ = to.write_copy_of_slice(&bytes)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_zeros(&mut self, len: usize) -> bool {
        // SAFETY: `fill` initializes every byte.
        unsafe { self.put_with(len, len, |to| to.fill(MaybeUninit::new(0))) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_pod<T>(&mut self, pod: Pod<T>, items: &[T], swap: bool) -> bool {
        let len = size_of_val(items);
        // SAFETY: `copy_many` initializes as many bytes as it is given.
        unsafe {
            self.put_with(
                len,
                len,
                #[inline(always)]
                |to| pod.copy_many(pod.bytes(items), to, swap),
            )
        }
    }

    /// Writes `value` and, unless it is `present`, takes it back again, with no branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_pod_if<T>(&mut self, present: bool, pod: Pod<T>, value: &T, swap: bool) -> bool {
        let (bytes, kept) =
            (pod.bytes(slice::from_ref(value)), usize::from(present) * size_of::<T>());
        // SAFETY: `copy_one` initializes as many bytes as it is given, and no more are kept.
        unsafe {
            self.put_with(
                size_of::<T>(),
                kept,
                #[inline(always)]
                |to| pod.copy_one(bytes, to, swap),
            )
        }
    }
}
