//! Stretches of bytes with a stated length: a field's `len`, and a type's `frame`.

use super::{Done, Fault, Got, Hole, Mode, Reader, Size, Slot, Writer};
use crate::layout::{Bounds, Origin, Source, Step};
use crate::{ErrorKind, Role, Unit};
use alloc::string::String;

/// A length, and the bytes that it measures. A header may lie between the two.
#[derive(Clone, Copy)]
pub struct Frame {
    pub len: Source,
    pub bounds: Bounds,
    /// With a constant length, the byte that fills what the contents leave.
    pub pad: Option<i128>,
}

pub struct OpenWrite {
    start: usize,
    outer_seal: Option<usize>,
}

pub struct OpenRead<'de> {
    after: &'de [u8],
    outer_bounded: bool,
}

impl Frame {
    pub const fn new(len: Source) -> Self {
        Self { len, bounds: Bounds::NONE, pad: None }
    }

    pub const fn size(&self, contents: Size) -> Size {
        self.len.size_with(contents)
    }

    /// What is wrong with it around `contents`.
    pub const fn fault(&self, contents: Size) -> Fault {
        let least = contents.min_len() as i128;
        match (self.len.origin, self.pad) {
            (_, Some(..0 | 0x100..)) => Some("`pad` must be a byte here"),
            (Origin::Const(len), pad)
                if len < least || (contents.fixed && pad.is_none() && len != least) =>
            {
                Some(
                    "no value of this type has this `len`: change it or, on a field, fill the rest with `pad = 0`",
                )
            }
            _ => self.len.fault(),
        }
    }

    pub fn step(&self) -> Step {
        Step::FrameLen { len: self.len, bounds: self.bounds }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn is_rest(&self) -> bool {
        matches!(self.len.origin, Origin::Rest)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserve<M: Mode>(&self, w: &mut Writer<'_, M>) -> Got<Hole, M> {
        self.len.reserve(w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_write<M: Mode>(&self, w: &mut Writer<'_, M>) -> OpenWrite {
        OpenWrite { start: w.position(), outer_seal: w.replace_seal(None) }
    }

    /// `trailer` is the length of a checksum that will follow, and that the length counts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close_write<M: Mode>(
        &self,
        w: &mut Writer<'_, M>,
        slots: &[Slot],
        hole: Hole,
        open: OpenWrite,
        trailer: usize,
    ) -> Done<M> {
        if let (Some(pad), Origin::Const(len)) = (self.pad, self.len.origin) {
            let unused = (len as usize).saturating_sub(w.position() - open.start);
            w.put_filled(unused, |bytes| bytes.fill(pad as u8))?;
        }
        w.check_seal()?;
        w.replace_seal(open.outer_seal);
        let len = (w.position() - open.start + trailer) as i128;
        w.check(self.bounds.check(len, Unit::Bytes))?;
        self.len.fill(w, slots, hole, len)?;
        if self.is_rest() { w.seal() } else { Ok(()) }
    }

    /// Reads and checks the length. That of `rest` is known only once the header has been read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_len<M: Mode>(&self, r: &mut Reader<'_, M>, slots: &[Slot]) -> Got<usize, M> {
        let start = r.offset();
        let len = self.len.get_len(r, slots, Role::Len)?;
        if !self.is_rest() {
            r.check(start, self.bounds.check(len as i128, Unit::Bytes))?;
        }
        Ok(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_read<'de, M: Mode>(
        &self,
        r: &mut Reader<'de, M>,
        len: usize,
    ) -> Got<OpenRead<'de>, M> {
        let len = if self.is_rest() { r.rest().len() } else { len };
        if self.is_rest() {
            r.check(r.offset(), self.bounds.check(len as i128, Unit::Bytes))?;
        }
        let open = OpenRead::new(r, len)?;
        // More input would extend `rest`, if it would extend what holds it.
        r.bounded |= !self.is_rest();
        Ok(open)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close_read<'de, M: Mode>(&self, r: &mut Reader<'de, M>, open: OpenRead<'de>) -> Done<M> {
        if let Some(pad) = self.pad
            && !r.rest().is_empty()
        {
            if let Some(at) = r.rest().iter().position(|byte| *byte != pad as u8) {
                return Err(r.fail_at(r.offset() + at, ErrorKind::BadPadding));
            }
            r.take(r.rest().len())?;
            r.note(Role::Padding, String::new);
        }
        r.check_empty()?;
        open.close(r);
        Ok(())
    }
}

impl<'de> OpenRead<'de> {
    /// Confines the reader to its next `len` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new<M: Mode>(r: &mut Reader<'de, M>, len: usize) -> Got<Self, M> {
        let inside = r.take(len)?;
        let open = Self { after: r.rest(), outer_bounded: r.bounded };
        r.set_rest(inside);
        Ok(open)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close<M: Mode>(self, r: &mut Reader<'de, M>) {
        r.set_rest(self.after);
        r.bounded = self.outer_bounded;
    }
}
