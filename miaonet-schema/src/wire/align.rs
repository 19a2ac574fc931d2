//! Zeros after a value, up to a multiple of some size.

use super::{Done, Fault, Mode, Reader, Size, Writer};
use crate::{ErrorKind, Role};
use alloc::string::String;

/// The multiple, in bytes.
#[derive(Clone, Copy)]
pub struct Align(pub i128);

impl Align {
    const MAX: i128 = 1 << 16;

    /// How many zeros follow a value of `len` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn padding(self, len: usize) -> usize {
        // A multiple that is out of range is a fault, but sizes are evaluated before faults.
        match len.checked_next_multiple_of(self.0 as usize) {
            Some(aligned) => aligned - len,
            None => 0,
        }
    }

    pub const fn size(self, value: Size) -> Size {
        value.then(Size::bytes(self.padding(value.min_len())))
    }

    pub const fn fault(self, value: Size) -> Fault {
        if self.0 < 1 || self.0 > Self::MAX {
            Some("`align` must be from 1 to 65536 bytes")
        } else if value.open {
            Some("a field that runs to the end would swallow the zeros of `align`: give it a `len`")
        } else {
            None
        }
    }

    /// Pads what has been written since `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<M: Mode>(self, w: &mut Writer<'_, M>, start: usize) -> Done<M> {
        w.put_filled(self.padding(w.position() - start), |_| {})
    }

    /// Takes the padding of what has been read since `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<M: Mode>(self, r: &mut Reader<'_, M>, start: usize) -> Done<M> {
        let end = r.offset();
        let padding = r.take(self.padding(end - start))?;
        if let Some(at) = padding.iter().position(|byte| *byte != 0) {
            return Err(r.fail_at(end + at, ErrorKind::BadPadding));
        }
        if !padding.is_empty() {
            r.note(Role::Padding, String::new);
        }
        Ok(())
    }
}
