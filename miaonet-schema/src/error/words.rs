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

    #[inline]
    pub fn prepend(&mut self, segment: &str) {
        /// Most paths fit this, and then never have to grow.
        const ROOM: usize = 64;

        if segment.is_empty() {
            return;
        }
        let path = &mut self.path;
        if path.is_empty() {
            *path = String::with_capacity(ROOM);
            path.push_str(segment);
        } else {
            if !path.starts_with('[') {
                path.insert(0, '.');
            }
            path.insert_str(0, segment);
        }
    }
}
