//! What a traced reader keeps besides its place: a recorder, and the state of codecs.

use super::Reader;
use crate::layout::Endian;
use crate::wire::custom::States;
use crate::wire::trace::{Recorder, Span};
use crate::wire::{Datum, Mode, Role, Traced};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::{self, ManuallyDrop};

#[derive(Default)]
pub(crate) struct Notes {
    pub recorder: Option<Recorder>,
    /// What codecs keep for the length of the message.
    pub state: States,
}

/// The notes that are put aside while a child reader has the rest.
#[derive(Default)]
pub(super) struct Outer {
    spans: Vec<Span>,
    state: States,
}

impl<'de> Reader<'de, Traced> {
    pub(crate) fn recording(bytes: &'de [u8]) -> Self {
        let notes = Notes { recorder: Some(Recorder::default()), ..Notes::default() };
        Self { notes: ManuallyDrop::new(Some(Box::new(notes))), ..Self::new(bytes) }
    }

    pub(crate) fn notes(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }
}

impl<M: Mode> Reader<'_, M> {
    /// Positions start anew in other bytes, so what has been noted of these does not hold there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open_inner(&mut self) -> Outer {
        let mut outer = Outer::default();
        self.record(|recorder| outer.spans = mem::take(&mut recorder.spans));
        if let Some(notes) = &mut *self.notes {
            outer.state = mem::take(&mut notes.state);
        }
        outer
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close_inner(&mut self, Outer { spans, state }: Outer, bytes: &[u8]) {
        if let Some(notes) = &mut *self.notes {
            notes.state = state;
        }
        self.record(|recorder| recorder.close_inner(spans, bytes));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn spans_so_far(&mut self) -> usize {
        let mut count = 0;
        self.record(|recorder| count = recorder.spans.len());
        count
    }

    /// Gives what a codec has read, from the span at `first` on, the value that it made of that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_codec(&mut self, first: usize, show: impl FnOnce() -> Option<String>) {
        let end = self.bit_offset();
        self.record(|recorder| {
            if let Some(shown) = show() {
                recorder.show_codec(first, end, shown);
            }
        });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn note_order(&mut self, endian: Endian) {
        self.record(|recorder| recorder.bit_order = Some(endian));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_watched(&self) -> bool {
        M::TRACED && self.notes.as_ref().is_some_and(|notes| notes.recorder.is_some())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(&mut self, event: impl FnOnce(&mut Recorder)) {
        if M::TRACED
            && let Some(Notes { recorder: Some(recorder), .. }) = self.notes.as_deref_mut()
        {
            core::hint::cold_path();
            event(recorder);
        }
    }

    /// Like [`note`](Self::note), but leaves the last `bytes` to the next note.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_back(&mut self, bytes: usize, role: Role, value: impl FnOnce() -> Datum) {
        if self.is_watched() {
            let end = self.bit_offset() - 8 * bytes;
            self.record(|recorder| recorder.note(end, role, value()));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn name_flags(&mut self, flags: impl FnOnce() -> Vec<(&'static str, u128)>) {
        self.record(|recorder| recorder.name_flags(&flags()));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter(&mut self, name: &str) {
        self.record(|recorder| recorder.enter(name));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter_item(&mut self, index: usize) {
        self.record(|recorder| recorder.enter(&format!("[{index}]")));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leave(&mut self) {
        self.record(Recorder::leave);
    }
}
