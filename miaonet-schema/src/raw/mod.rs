//! The crate's only `unsafe`, behind safe interfaces.
//!
//! | Part | Instead of | Gains on |
//! |---|---|---|
//! | [`Cursor`] | growing a `Vec` for each field | encoding small fields and short text |
//! | [`Pod`] | converting number by number | lists of numbers |
//! | [`utf8`], [`string`] | validating and copying through calls | decoding short text |
//! | [`lend_or_keep`] | decoding a packet twice | receiving borrowed packets |
//!
//! The benchmarks time the best safe code beside it; the tests compare the two on random input.

mod buffer;
mod cursor;
mod pod;
mod reborrow;
#[cfg(all(test, feature = "bytes"))]
mod tests;
mod text;

pub use buffer::{Buffer, Slice};
pub use cursor::Cursor;
pub use pod::Pod;
pub use reborrow::{Family, lend_or_keep};
pub use text::{ascii, has_zero, utf8};
#[cfg(feature = "alloc")]
pub use text::{into_string, string};

use core::mem::MaybeUninit;
use core::ptr::NonNull;

/// Whether this is a microcontroller, where short code is worth more than fast code.
pub const IS_BARE_METAL: bool = cfg!(target_os = "none");

/// A `()` that anyone may borrow, for as long as they like.
#[inline]
pub fn unit<'a>() -> &'a mut () {
    // SAFETY: a reference to a type with no size need only be aligned and not null.
    unsafe { NonNull::dangling().as_mut() }
}

/// Copies `from` to the start of `to`, without a call if it is short.
#[cfg_attr(not(debug_assertions), inline(always))]
fn copy(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    /// Four pieces, which overlap as needed to cover any length from `N` to `4 * N`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pieces<const N: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
        for at in piece_offsets::<N>(from.len()) {
            // SAFETY: `at + N` is at most `from.len()`, which is also `to.len()`. A shared and a
            // mutable slice cannot overlap.
            unsafe {
                to.as_mut_ptr()
                    .add(at)
                    .cast::<u8>()
                    .copy_from_nonoverlapping(from.as_ptr().add(at), N)
            }
        }
    }

    let to = &mut to[..from.len()];
    match from.len() {
        _ if IS_BARE_METAL => _ = to.write_copy_of_slice(from),
        0 => {}
        1..4 => pieces::<1>(from, to),
        4..16 => pieces::<4>(from, to),
        16..=64 => pieces::<16>(from, to),
        _ => _ = to.write_copy_of_slice(from),
    }
}

/// The same, over bytes that are there already.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn copy_over(from: &[u8], to: &mut [u8]) {
    // SAFETY: the same memory, in which `copy` puts only initialized bytes.
    copy(from, unsafe { &mut *(core::ptr::from_mut(to) as *mut [MaybeUninit<u8>]) });
}

/// The offsets of four `N`-byte pieces that lie within `len` and, up to `4 * N`, cover it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn piece_offsets<const N: usize>(len: usize) -> [usize; 4] {
    assert!(len >= N);
    let last = len - N;
    [0, N.min(last), (2 * N).min(last), last]
}
