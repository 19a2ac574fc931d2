//! The stand-ins for a `Box`, a `String` and a `Vec<u8>`.

use core::borrow::Borrow;
use core::fmt::Display;
use core::ops::{Deref, DerefMut};

#[derive(Clone, Default)]
pub struct Held<T>(T);

impl<T> Held<T> {
    #[inline]
    pub fn new(value: T) -> Self {
        Self(value)
    }
}

#[inline(always)]
pub fn hold<T>(make: impl FnOnce() -> T) -> Held<T> {
    Held(make())
}

impl<T> Deref for Held<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Held<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A user's words for an error, which are not kept without the feature `alloc`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message;

/// Every message reads alike.
impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        "the value was refused"
    }
}

#[inline]
pub fn message(_: impl Display) -> Message {
    Message
}

/// Where a [`Transform`](crate::Transform) writes: room on the stack, with the methods that a
/// `Vec<u8>` has for appending. What does not fit is dropped, and makes the field an error.
#[derive(Debug)]
pub struct Scratch<'a> {
    room: &'a mut [u8],
    len: usize,
    has_overflowed: bool,
}

impl<'a> Scratch<'a> {
    pub(crate) fn new(room: &'a mut [u8]) -> Self {
        Self { room, len: 0, has_overflowed: false }
    }

    pub(crate) fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Appends a byte.
    pub fn push(&mut self, byte: u8) {
        match self.room.get_mut(self.len) {
            Some(next) => (*next, self.len) = (byte, self.len + 1),
            None => self.has_overflowed = true,
        }
    }

    /// Appends bytes.
    pub fn extend_from_slice(&mut self, bytes: &[u8]) {
        self.extend(bytes);
    }

    /// Cuts it to `len` bytes, or fills it up to that many with `byte`.
    pub fn resize(&mut self, len: usize, byte: u8) {
        self.truncate(len);
        self.extend(core::iter::repeat_n(byte, len - self.len));
    }

    /// Keeps at most `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Does nothing, since its room is fixed.
    pub fn reserve(&mut self, _more: usize) {}
}

impl<B: Borrow<u8>> Extend<B> for Scratch<'_> {
    fn extend<I: IntoIterator<Item = B>>(&mut self, bytes: I) {
        let mut bytes = bytes.into_iter();
        while !self.has_overflowed
            && let Some(byte) = bytes.next()
        {
            self.push(*byte.borrow());
        }
    }
}

impl Deref for Scratch<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.room[..self.len]
    }
}

impl DerefMut for Scratch<'_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.room[..self.len]
    }
}
