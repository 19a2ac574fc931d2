//! What an error says beyond its kind and offset, which takes an allocator.

use alloc::string::{String, ToString};
use core::fmt::Display;

#[derive(Clone, Default, PartialEq)]
pub struct Words {
    /// Words for the cause that say more than its kind can.
    cause: Option<String>,
    /// Built from the innermost field outwards.
    path: String,
}

impl Words {
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn cause(&self) -> Option<&str> {
        self.cause.as_deref()
    }

    pub fn set_cause(&mut self, cause: impl Display) {
        self.cause = Some(cause.to_string());
    }

    pub fn prepend(&mut self, segment: &str) {
        let path = &mut self.path;
        if !(segment.is_empty() || path.is_empty() || path.starts_with('[')) {
            path.insert(0, '.');
        }
        path.insert_str(0, segment);
    }
}
