//! Without an allocator, an error has only its kind and offset.

use core::fmt::Display;

#[derive(Clone, Default, PartialEq)]
pub struct Words {}

impl Words {
    #[inline]
    pub fn path(&self) -> &str {
        ""
    }

    #[inline]
    pub fn cause(&self) -> Option<&str> {
        None
    }

    #[inline]
    pub fn set_cause(&mut self, _: impl Display) {}

    #[inline]
    pub fn prepend(&mut self, _: &str) {}
}
