//! A record of what the decoder read, span by span.

use super::packet::DecodeWith;
use super::passes::decode_traced;
use super::{Datum, Reader, Role};
use crate::error::{Abridged, Error, write_as_text};
use crate::layout::Endian;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::mem;
use core::ops::Range;

/// What the real decoder did with some bytes.
#[derive(Clone, Debug, PartialEq)]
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
        crate::stack::with_room_for(T::OUTERMOST_STACK, || {
            let mut reader = Reader::recording(bytes);
            let error = decode_traced::<T, C>(&mut reader, context, whole).err();
            let recorder = reader.take_notes().and_then(|notes| notes.recorder);
            Self {
                len: reader.offset(),
                spans: recorder.map(|it| it.spans).unwrap_or_default(),
                error,
            }
        })
    }
}

/// One thing that the decoder read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    /// Its meaning.
    pub value: Datum,
    /// If a transform or a codec made other bytes of it, those and what was read from them.
    pub inner: Option<Box<InnerBytes>>,
}

/// Bytes that are not in the message, but were made from it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InnerBytes {
    /// The bytes.
    pub bytes: Vec<u8>,
    /// What was read from them.
    pub spans: Vec<Span>,
}

impl Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes => Ok(()),
            Self::Int(value) | Self::Variant(None, value) => value.fmt(f),
            Self::Huge(value) => value.fmt(f),
            Self::F32(value) => write!(f, "{value:?}"),
            Self::F64(value) => write!(f, "{value:?}"),
            Self::Bool(value) => value.fmt(f),
            Self::Char(value) => write!(f, "{value:?}"),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::Ip(address) => address.fmt(f),
            Self::Socket(address) => address.fmt(f),
            Self::Uuid(bits) => {
                let [a, b, c, d] = [96, 80, 64, 48].map(|shift| bits >> shift);
                let (b, c, d, e) = (b as u16, c as u16, d as u16, bits & 0xffff_ffff_ffff);
                write!(f, "{a:08x}-{b:04x}-{c:04x}-{d:04x}-{e:012x}")
            }
            Self::Variant(Some(name), id) => write!(f, "{name} ({id})"),
            Self::Flags(names, unnamed) => {
                f.write_str(&names.join(" | "))?;
                match (unnamed, names.is_empty()) {
                    (0, _) => Ok(()),
                    (_, true) => write!(f, "{unnamed:#x}"),
                    (_, false) => write!(f, " | {unnamed:#x}"),
                }
            }
            Self::Present(present) => f.write_str(if *present { "Some" } else { "None" }),
            Self::Sum(sum) => write!(f, "{sum:#x}"),
            Self::Codec(text) => write_as_text(text, f),
        }
    }
}

/// Collects spans. Each starts where the last ended, so no bit can be missed or told twice.
#[derive(Default)]
pub(crate) struct Recorder {
    pub spans: Vec<Span>,
    /// The order of the latest bit run.
    pub bit_order: Option<Endian>,
    path: String,
    /// The length of `path` before each open segment.
    outer_paths: Vec<usize>,
}

impl Recorder {
    pub fn enter(&mut self, segment: &str) {
        self.outer_paths.push(self.path.len());
        if !(self.path.is_empty() || segment.is_empty() || segment.starts_with('[')) {
            self.path.push('.');
        }
        self.path.push_str(segment);
    }

    pub fn leave(&mut self) {
        self.path.truncate(self.outer_paths.pop().unwrap_or(0));
    }

    pub fn note(&mut self, end: usize, role: Role, value: Datum) {
        let start = self.spans.last().map_or(0, |span| span.bits.end);
        let bit_order = self.bit_order.filter(|_| !(start | end).is_multiple_of(8));
        let path = Abridged(&self.path).to_string();
        self.spans.push(Span { bits: start..end, bit_order, path, role, value, inner: None });
    }

    /// Hangs the spans at hand, which are those of `bytes`, on the last of the `outer` ones.
    pub fn close_inner(&mut self, outer: Vec<Span>, bytes: &[u8]) {
        let spans = mem::replace(&mut self.spans, outer);
        if let Some(holder) = self.spans.last_mut() {
            holder.inner = Some(Box::new(InnerBytes { bytes: bytes.into(), spans }));
        }
    }

    /// Gives a codec's value to its spans, which start with the one at `first` and end at `end`.
    pub fn show_codec(&mut self, first: usize, end: usize, value: String) {
        match self.spans.get_mut(first) {
            Some(span @ Span { role: Role::Value, value: Datum::Bytes, .. }) => {
                span.value = Datum::Codec(value)
            }
            _ => self.note(end, Role::Value, Datum::Codec(value)),
        }
    }

    /// Rewrites the number just noted as the names of its flags.
    pub fn name_flags(&mut self, flags: &[(&'static str, u128)]) {
        let Some(span) = self.spans.last_mut().filter(|_| !flags.is_empty()) else { return };
        let bits = match span.value {
            Datum::Int(bits @ 1..) => bits as u128,
            Datum::Huge(bits) => bits,
            _ => return,
        };
        let (mut names, mut unnamed) = (Vec::new(), bits);
        for &(name, flag) in flags {
            if bits & flag == flag && unnamed & flag != 0 {
                unnamed &= !flag;
                names.push(name);
            }
        }
        span.value = Datum::Flags(names, unnamed);
    }
}
