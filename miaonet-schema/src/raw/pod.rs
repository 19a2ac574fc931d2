//! Numbers, and arrays of them, as bytes.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::slice;
use multiversion::multiversion;

/// Proof that `T` is a primitive number or a nest of arrays of one: it has no padding, and any
/// bytes are a valid `T`.
///
/// It is a value, and not a bound as in bytemuck, since the code that holds one is generic over
/// every type and can only ask a constant whether this is such a one.
pub struct Pod<T> {
    /// The size of the number, which divides that of `T`.
    word: usize,
    of: PhantomData<fn(T) -> T>,
}

impl<T> Clone for Pod<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Pod<T> {}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Pod<$number> {
            pub const NUMBER: Self = Self { word: size_of::<$number>(), of: PhantomData };
        }
    )*};
}

numbers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64);

impl<T> Pod<T> {
    pub const fn array<const N: usize>(self) -> Pod<[T; N]> {
        Pod { word: self.word, of: PhantomData }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bytes(self, items: &[T]) -> &[u8] {
        // SAFETY: `T` has no padding, so every byte is initialized.
        unsafe { slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
    }

    /// The value in `bytes`, which must be as long as a `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(self, bytes: &[u8], swap: bool) -> T {
        assert!(bytes.len() == size_of::<T>());
        let mut value = [MaybeUninit::<T>::uninit()];
        self.copy_one(bytes, as_bytes_mut(&mut value), swap);
        let [value] = value;
        // SAFETY: `copy_one` initialized every byte, and any bytes are a valid `T`.
        unsafe { value.assume_init() }
    }

    /// As many values as `bytes` holds. `T` must have a size.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_vec(self, bytes: &[u8], swap: bool) -> Vec<T> {
        let count = bytes.len() / size_of::<T>();
        let mut items = Vec::with_capacity(count);
        let to = as_bytes_mut(&mut items.spare_capacity_mut()[..count]);
        self.copy_many(&bytes[..to.len()], to, swap);
        // SAFETY: `copy_many` initialized every byte of `count` items, and any bytes are a valid `T`.
        unsafe { items.set_len(count) };
        items
    }

    /// The same bytes as another type of the same size. `collect` reuses the allocation.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cast_vec<U>(self, items: Vec<T>, to: Pod<U>) -> Vec<U> {
        items.into_iter().map(|item| to.read(self.bytes(slice::from_ref(&item)), false)).collect()
    }

    /// Like [`copy_many`](Self::copy_many), where the length is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy_one(self, from: &[u8], to: &mut [MaybeUninit<u8>], swap: bool) {
        if swap && self.word > 1 {
            self.copy_many(from, to, swap)
        } else {
            _ = to.write_copy_of_slice(from)
        }
    }

    /// Initializes all of `to` from the whole values in `from`, reversing each number if `swap`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy_many(self, from: &[u8], to: &mut [MaybeUninit<u8>], swap: bool) {
        /// Below this, choosing the vector instructions costs more than they save.
        const SHORT: usize = 64;

        assert!(from.len() == to.len() && from.len().is_multiple_of(self.word));
        if !swap || self.word == 1 {
            super::copy(from, to);
        } else if from.len() <= SHORT {
            swap_words(from, to, self.word);
        } else {
            swap_many_words(from, to, self.word);
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn as_bytes_mut<T>(items: &mut [MaybeUninit<T>]) -> &mut [MaybeUninit<u8>] {
    // SAFETY: the same memory, and neither side asks anything of its contents.
    unsafe { slice::from_raw_parts_mut(items.as_mut_ptr().cast(), size_of_val(items)) }
}

#[multiversion(targets("x86_64+avx2", "x86_64+ssse3"))]
fn swap_many_words(from: &[u8], to: &mut [MaybeUninit<u8>], word: usize) {
    swap_words(from, to, word);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn swap_words(from: &[u8], to: &mut [MaybeUninit<u8>], word: usize) {
    macro_rules! swap_as {
        ($word:ty) => {
            for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
                *to = <$word>::from_le_bytes(*from).to_be_bytes().map(MaybeUninit::new);
            }
        };
    }

    match word {
        2 => swap_as!(u16),
        4 => swap_as!(u32),
        8 => swap_as!(u64),
        // As one number it would be vectorized a byte at a time.
        16 => {
            for (to, from) in to.as_chunks_mut::<16>().0.iter_mut().zip(from.as_chunks::<16>().0) {
                for (to, from) in
                    to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0.iter().rev())
                {
                    *to = u64::from_le_bytes(*from).to_be_bytes().map(MaybeUninit::new);
                }
            }
        }
        _ => unreachable!("no number has {word} bytes"),
    }
}
