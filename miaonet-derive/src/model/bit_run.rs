//! Following a bit run from one integer to the next.

use super::{Int, Magic, RunPosition};
use crate::Errors;
use crate::attr::{self, Endian};
use proc_macro2::Span;

#[derive(Clone, Copy)]
pub struct BitRun<'e> {
    errors: &'e Errors,
    /// How many bits of the current byte are taken.
    offset: u32,
    /// Where the open run started, and its `endian` attribute.
    start: Option<(Span, Option<Endian>)>,
    /// In a `bits` type, nothing is aligned and so there are no runs to follow.
    pub is_stream: bool,
}

impl<'e> BitRun<'e> {
    pub fn new(errors: &'e Errors) -> Self {
        Self { errors, offset: 0, start: None, is_stream: false }
    }

    /// Starts afresh, and returns what was being followed.
    pub fn set_aside(&mut self) -> Self {
        std::mem::replace(self, Self { offset: 0, start: None, ..*self })
    }

    pub fn offset(&self) -> u32 {
        self.offset
    }

    pub fn is_open(&self) -> bool {
        self.offset != 0
    }

    /// Places the next integer.
    pub fn place(&mut self, spec: &attr::Int, endian: Option<Endian>) -> Int {
        if self.is_stream {
            return Int { spec: spec.clone(), place: RunPosition::Aligned, endian };
        }
        if spec.bits().is_none() {
            self.require_boundary(spec.span, "an integer with no fixed width");
        }
        self.check_order(spec.span, endian);
        let was_open = self.is_open();
        self.offset = (self.offset + spec.bits().unwrap_or(0)) % 8;
        let place = match (was_open, self.is_open()) {
            (false, false) => RunPosition::Aligned,
            (false, true) => RunPosition::StartsRun,
            (true, _) => RunPosition::InRun,
        };
        if place == RunPosition::StartsRun {
            self.start = Some((spec.span, endian));
        }
        Int { spec: spec.clone(), place, endian }
    }

    pub fn place_magic(
        &mut self,
        magic: &attr::Value<attr::Magic>,
        endian: Option<Endian>,
    ) -> Magic {
        match &magic.value {
            attr::Magic::Int(int, value) => Magic::Int(self.place(int, endian), value.clone()),
            attr::Magic::Bytes(bytes) => {
                self.require_boundary(magic.key.span(), "`magic` bytes");
                Magic::Bytes(bytes.clone())
            }
        }
    }

    pub fn check_order(&self, span: Span, endian: Option<Endian>) {
        if self.is_open() && self.start.is_some_and(|(_, order)| order != endian) {
            self.errors.at(span, "a bit run has one order: give all its fields the same `endian`, or set it on the type");
        }
    }

    /// Reports `what` if it would start inside a byte, and goes on as if it did not.
    pub fn require_boundary(&mut self, span: Span, what: &str) {
        if self.is_open() {
            self.errors.at(span, format!("{what} cannot start inside a byte: {}", self.fix()));
            self.offset = 0;
        }
    }

    /// Points at `span`, and not at its start, if the open run is left unfinished.
    pub fn blame(&mut self, span: Span) {
        self.start = self.start.map(|(_, endian)| (span, endian));
    }

    /// Reports a run that is left unfinished.
    pub fn finish(&mut self, advice: &str) {
        if let Some((span, _)) = self.start.filter(|_| self.is_open()) {
            self.errors.at(
                span,
                format!("this bit run does not end on a byte boundary: {}{advice}", self.fix()),
            );
        }
        self.offset = 0;
    }

    fn fix(&self) -> String {
        let missing = 8 - self.offset;
        let bits = if missing == 1 { "bit" } else { "bits" };
        format!("add {missing} more {bits} to the run, such as `magic = u{missing}(0)`")
    }
}
