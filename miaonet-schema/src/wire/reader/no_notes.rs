//! Without an allocator, nothing records and codecs have no state.

use super::Reader;
use crate::heap::Message;
use crate::layout::Endian;
use crate::wire::{Datum, Mode, Role};

pub(crate) enum Notes {}

pub(super) struct Outer;

impl<M: Mode> Reader<'_, M> {
    pub(super) fn open_inner(&mut self) -> Outer {
        Outer
    }

    pub(super) fn close_inner(&mut self, _: Outer, _: &[u8]) {}

    pub(crate) fn spans_so_far(&mut self) -> usize {
        0
    }

    pub(crate) fn note_codec(&mut self, _: usize, _: impl FnOnce() -> Option<Message>) {}

    pub(super) fn note_order(&mut self, _: Endian) {}

    pub(crate) fn is_watched(&self) -> bool {
        false
    }

    pub(crate) fn note_back(&mut self, _: usize, _: Role, _: impl FnOnce() -> Datum) {}

    pub fn name_flags(&mut self, _: impl FnOnce()) {}

    pub fn enter(&mut self, _: &str) {}

    pub(crate) fn enter_item(&mut self, _: usize) {}

    pub fn leave(&mut self) {}
}
