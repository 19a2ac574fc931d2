//! Writing into a buffer's spare capacity.

use super::Pod;
use super::buffer::{Buffer, Storage};
use core::marker::PhantomData;
use core::mem::{self, MaybeUninit};
use core::ptr::NonNull;
use core::slice;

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
    /// It is borrowed for `'b`. A buffer may hold its bytes inline, and then moving a `&mut` to it
    /// would revoke `start`, as moving a pointer does not.
    buffer: Option<NonNull<dyn Storage + 'b>>,
    borrow: PhantomData<&'b mut dyn Storage>,
}

impl Default for Cursor<'_> {
    #[inline]
    fn default() -> Self {
        Self { start: NonNull::dangling(), len: 0, room: 0, buffer: None, borrow: PhantomData }
    }
}

impl<'b> Cursor<'b> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(buffer: &'b mut impl Buffer) -> Self {
        let mut buffer = NonNull::from(buffer);
        // SAFETY: it has just been made from a `&mut`, which is not used again.
        let spare = unsafe { buffer.as_mut() }.spare();
        Self { start: spare.cast(), room: spare.len(), buffer: Some(buffer), ..Self::default() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(&self) -> usize {
        self.len
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn room(&self) -> usize {
        self.room
    }

    /// Makes room for `more` bytes, and returns whether it could.
    #[cold]
    pub fn grow(&mut self, more: usize) -> bool {
        /// Spares a new buffer several tiny allocations.
        const LEAST: usize = 64;

        // If growing panics and a custom codec catches that, no stale cursor may be left.
        if let Self { len, buffer: Some(mut buffer), borrow, .. } = mem::take(self) {
            // SAFETY: only `self` can reach the buffer, and the old `start` is gone.
            let spare = unsafe { buffer.as_mut() }.grow(len, more.max(LEAST));
            let (start, room) = (spare.cast(), spare.len() - len);
            *self = Self { start, len, room, buffer: Some(buffer), borrow };
        }
        self.room >= more
    }

    /// Takes back all but the first `len` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn truncate(&mut self, len: usize) {
        let dropped = self.len.saturating_sub(len);
        self.len -= dropped;
        self.room += dropped;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn commit(self) {
        if let Some(mut buffer) = self.buffer {
            // SAFETY: only `self` can reach the buffer, and its first `len` spare bytes are initialized.
            unsafe { buffer.as_mut().keep(self.len) }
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
