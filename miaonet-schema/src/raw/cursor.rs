//! Writing into a buffer's spare capacity.

use super::Pod;
use alloc::vec::Vec;
use bytes::BytesMut;
use core::mem::{self, MaybeUninit};
use core::ptr::NonNull;
use core::slice;

/// What `encode` appends to: a `Vec<u8>` or a `BytesMut`.
#[diagnostic::on_unimplemented(note = "encode into a `Vec<u8>` or a `bytes::BytesMut`")]
pub trait Buffer: Storage {}

/// Unnameable outside this crate, which seals [`Buffer`].
///
/// # Safety
/// The memory that `spare` or `grow` returns must be the buffer's spare capacity, and what is
/// written there must stay until the next call of any of these methods, which must find it.
pub unsafe trait Storage {
    fn spare(&mut self) -> &mut [MaybeUninit<u8>];

    /// A spare capacity that starts with the first `kept` bytes of today's, and has room for `more`.
    /// If it panics, the buffer's contents are as they were.
    fn grow(&mut self, kept: usize, more: usize) -> &mut [MaybeUninit<u8>];

    /// Makes the first `len` bytes of the spare capacity part of the buffer.
    ///
    /// # Safety
    /// They must be initialized.
    unsafe fn keep(&mut self, len: usize);
}

#[diagnostic::do_not_recommend]
impl Buffer for Vec<u8> {}

// SAFETY: std says of a `Vec` that "using `unsafe` code to write to the excess capacity, and then
// increasing the length to match, is always valid". It promises nothing of `reserve`, so `grow`
// carries the bytes over itself.
unsafe impl Storage for Vec<u8> {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        self.spare_capacity_mut()
    }

    fn grow(&mut self, kept: usize, more: usize) -> &mut [MaybeUninit<u8>] {
        if kept == 0 {
            self.reserve(more);
            return self.spare();
        }
        let needed = (self.len() + kept).saturating_add(more);
        let mut old = mem::replace(self, Self::with_capacity(needed.max(2 * self.capacity())));
        self.extend_from_slice(&old);
        let spare = self.spare();
        spare[..kept].copy_from_slice(&old.spare()[..kept]);
        spare
    }

    #[inline]
    unsafe fn keep(&mut self, len: usize) {
        // SAFETY: the caller promises that these bytes are initialized.
        unsafe { self.set_len(self.len() + len) }
    }
}

#[diagnostic::do_not_recommend]
impl Buffer for BytesMut {}

// SAFETY: as for a `Vec`; `BytesMut::spare_capacity_mut` documents the same use.
unsafe impl Storage for BytesMut {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        self.spare_capacity_mut()
    }

    /// Only `reserve` can take back the room of bytes that have been sent, so the new ones wait aside.
    fn grow(&mut self, kept: usize, more: usize) -> &mut [MaybeUninit<u8>] {
        let written = self.spare()[..kept].to_vec();
        // A shared buffer grows by just what is asked, and a long message would be copied too often.
        self.reserve(kept.saturating_add(more.max(kept)));
        let spare = self.spare();
        spare[..kept].copy_from_slice(&written);
        spare
    }

    #[inline]
    unsafe fn keep(&mut self, len: usize) {
        // SAFETY: the caller promises that these bytes are initialized.
        unsafe { self.set_len(self.len() + len) }
    }
}

#[diagnostic::do_not_recommend]
impl<B: Buffer> Buffer for &mut B {}

// SAFETY: every call goes to `B`, which makes the same promise.
unsafe impl<B: Buffer> Storage for &mut B {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        B::spare(self)
    }

    fn grow(&mut self, kept: usize, more: usize) -> &mut [MaybeUninit<u8>] {
        B::grow(self, kept, more)
    }

    #[inline]
    unsafe fn keep(&mut self, len: usize) {
        // SAFETY: the same contract.
        unsafe { B::keep(self, len) }
    }
}

/// Bytes written after the end of a buffer, which sees none of them until [`commit`](Self::commit).
///
/// Invariant: `start` is the memory that `buffer` last gave as spare, and `buffer` has not been
/// called since. Its first `len` bytes have been written, and `room` more follow. Without a buffer,
/// both are zero.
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

    /// Makes room for `more` bytes.
    #[cold]
    pub fn grow(&mut self, more: usize) {
        /// Spares a new buffer several tiny allocations.
        const LEAST: usize = 64;

        // If growing panics and a custom codec catches that, no stale cursor may be left.
        if let Self { len, buffer: Some(buffer), .. } = mem::take(self) {
            let spare = NonNull::from(buffer.grow(len, more.max(LEAST)));
            *self =
                Self { start: spare.cast(), len, room: spare.len() - len, buffer: Some(buffer) };
        }
    }

    /// Takes back all but the first `len` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn truncate(&mut self, len: usize) {
        let dropped = self.len.saturating_sub(len);
        self.len -= dropped;
        self.room += dropped;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn commit(&mut self) {
        let Self { len, buffer, .. } = mem::take(self);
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
