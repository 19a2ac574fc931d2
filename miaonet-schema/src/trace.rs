//! A record of what the decoder read, span by span.

use crate::error::Abridged;
use crate::layout::Endian;
use crate::packet::decode_traced;
use crate::wire::Reader;
use crate::{DecodeWith, Error};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

/// What the real decoder did with some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// What was read, in wire order. Together the spans cover each bit that was read once.
    pub spans: Vec<Span>,
    /// How many bytes were read.
    pub len: usize,
    /// Why decoding stopped, if it failed.
    pub error: Option<Error>,
}

impl Trace {
    /// Watches [`DecodeWith::decode_with`].
    pub fn of<'de, T: DecodeWith<'de, C>, C>(bytes: &'de [u8], context: &mut C) -> Self {
        Self::record::<T, C>(bytes, context, true)
    }

    /// Watches [`DecodeWith::decode_prefix_with`].
    pub fn of_prefix<'de, T: DecodeWith<'de, C>, C>(bytes: &'de [u8], context: &mut C) -> Self {
        Self::record::<T, C>(bytes, context, false)
    }

    fn record<'de, T: DecodeWith<'de, C>, C>(
        bytes: &'de [u8],
        context: &mut C,
        whole: bool,
    ) -> Self {
        let mut reader = Reader::recording(bytes);
        let error = decode_traced::<T, C>(&mut reader, context, whole).err();
        Self { len: reader.offset(), spans: reader.into_spans(), error }
    }
}

/// One thing that the decoder read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its place, in bits from the start of the input and in the order of reading.
    pub bits: Range<usize>,
    /// If it shares a byte, the order of its run: big-endian is read from the top of each byte,
    /// little-endian from the bottom.
    pub bit_order: Option<Endian>,
    /// The field that it belongs to, such as `players[3].name`. It is empty for the outermost type,
    /// and loses its middle if it is longer than 240 bytes.
    pub path: String,
    /// What it is to that field.
    pub role: Role,
    /// Its meaning, with text quoted and escaped. It is empty where the bytes say it all.
    pub value: String,
}

/// What a [`Span`] is to its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The field's own data.
    Value,
    /// A length in bytes.
    Len,
    /// A number of items or code units.
    Count,
    /// What selects a variant.
    Tag,
    /// What says whether an `Option` is there.
    Presence,
    /// A hidden integer, whose name ends the path.
    Slot,
    /// A constant.
    Magic,
    /// What ends text or a sequence.
    Terminator,
    /// The unused end of a fixed field.
    Padding,
    /// A checksum.
    Checksum,
}

/// Collects spans. Each starts where the last ended, so no bit can be missed or told twice.
#[derive(Default)]
pub(crate) struct Recorder {
    pub(crate) spans: Vec<Span>,
    /// The order of the latest bit run.
    pub(crate) bit_order: Option<Endian>,
    path: String,
    /// The length of `path` before each open segment.
    outer_paths: Vec<usize>,
}

impl Recorder {
    pub(crate) fn enter(&mut self, segment: &str) {
        self.outer_paths.push(self.path.len());
        if !(self.path.is_empty() || segment.is_empty() || segment.starts_with('[')) {
            self.path.push('.');
        }
        self.path.push_str(segment);
    }

    pub(crate) fn leave(&mut self) {
        self.path.truncate(self.outer_paths.pop().unwrap_or(0));
    }

    pub(crate) fn note(&mut self, end: usize, role: Role, value: String) {
        let start = self.spans.last().map_or(0, |span| span.bits.end);
        let bit_order = self.bit_order.filter(|_| !(start | end).is_multiple_of(8));
        let path = Abridged(&self.path).to_string();
        self.spans.push(Span { bits: start..end, bit_order, path, role, value });
    }

    /// Rewrites the number just noted as the names of its flags.
    pub(crate) fn name_flags(&mut self, flags: &[(&str, u128)]) {
        let Some(span) = self.spans.last_mut().filter(|_| !flags.is_empty()) else { return };
        let Ok(bits @ 1..) = span.value.parse::<u128>() else { return };
        let mut unnamed = bits;
        let mut names = Vec::new();
        for &(name, flag) in flags {
            if bits & flag == flag && unnamed & flag != 0 {
                unnamed &= !flag;
                names.push(String::from(name));
            }
        }
        names.extend((unnamed != 0).then(|| format!("{unnamed:#x}")));
        span.value = names.join(" | ");
    }
}
