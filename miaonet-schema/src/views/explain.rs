//! Annotated hex, from watching the real decoder.

use crate::layout::Endian;
use crate::{Datum, Decode, DecodeWith, Error, Role, Span, Trace};
use alloc::string::String;
use alloc::{format, vec};
use core::fmt::{self, Display, Write};
use core::iter;

/// The bytes in a row of hex. A row of bits holds two, which is narrower.
const ROW_BYTES: usize = 8;
const ROW_BYTES_AS_BITS: usize = 2;
/// The characters of a value in one row.
const ROW_CHARS: usize = 48;
/// A longer label pushes its own value to the right, and no other.
const MAX_LABEL_COLUMN: usize = 48;
/// How far the rows of transformed bytes are set in. Their offsets are in those bytes.
const INDENT: usize = 2;
/// Deeper rows are set in no further.
const MAX_INDENTED_DEPTH: usize = 8;
/// Enough for the widest gap, which is that of a missing label.
const SPACES: &str = match str::from_utf8(&[b' '; MAX_LABEL_COLUMN + 2]) {
    Ok(spaces) => spaces,
    Err(_) => unreachable!(),
};
/// How many of the bytes behind an error are shown.
const MAX_UNREAD: usize = 64;

/// Decodes `bytes` as a `T`, to show what each byte means. Bad bytes are shown up to the error.
///
/// ```
/// use miaonet_schema::{explain, prelude::*};
///
/// #[derive(Packet)]
/// struct Login {
///     id: u16,
///     name: String,
/// }
///
/// assert_eq!(
///     explain::<Login>(b"\x07\x00\x02hi").to_string(),
///     r#"Login, 5 bytes
/// 0000  07 00  id          7
/// 0002  02     name (len)  2
/// 0003  68 69  name        "hi""#
/// );
/// ```
pub fn explain<'de, T: Decode<'de>>(bytes: &'de [u8]) -> Explanation<'de> {
    explain_with::<T, ()>(bytes, &mut ())
}

/// Like [`explain`], with a context, which it changes as decoding does.
pub fn explain_with<'de, T: DecodeWith<'de, C>, C>(
    bytes: &'de [u8],
    context: &mut C,
) -> Explanation<'de> {
    let trace = Trace::of::<T, C>(bytes, context);
    Explanation { name: T::NAME, bytes, trace, colored: false, shows_codec_values: true }
}

/// What [`explain`] found. It prints as a table of offsets, bytes, fields and values.
#[derive(Clone, Debug)]
pub struct Explanation<'de> {
    name: &'static str,
    bytes: &'de [u8],
    trace: Trace,
    colored: bool,
    shows_codec_values: bool,
}

impl Explanation<'_> {
    /// Sets whether it prints with ANSI colours. By default it does not.
    #[must_use]
    pub fn colored(self, colored: bool) -> Self {
        Self { colored, ..self }
    }

    /// What was read, in wire order.
    pub fn spans(&self) -> &[Span] {
        &self.trace.spans
    }

    /// Why decoding stopped, if it failed.
    pub fn error(&self) -> Option<&Error> {
        self.trace.error.as_ref()
    }

    /// Leaves out what `Debug` prints of codecs' values, which can change when no byte does.
    #[cfg(feature = "insta")]
    pub(crate) fn without_codec_values(self) -> Self {
        Self { shows_codec_values: false, ..self }
    }

    /// The variant of the outermost enum. It goes in the title, and not on each row.
    fn variant(&self) -> Option<&str> {
        let tag =
            self.spans().iter().find(|span| span.role == Role::Tag && span.path.is_empty())?;
        if let Datum::Variant(name, _id) = tag.value { name } else { None }
    }

    /// Each span, followed by those inside it, with the bytes that it lies in and its depth.
    fn all_spans(&self) -> impl Iterator<Item = (&Span, &[u8], usize)> {
        let mut open = vec![(self.spans().iter(), self.bytes)];
        iter::from_fn(move || {
            loop {
                let (spans, bytes) = open.last_mut()?;
                let Some(span) = spans.next() else {
                    open.pop();
                    continue;
                };
                let found = (span, *bytes, open.len() - 1);
                open.extend(span.inner.iter().map(|inner| (inner.spans.iter(), &inner.bytes[..])));
                return Some(found);
            }
        })
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let variant = self.variant();
        self.all_spans().filter_map(move |(span, bytes, depth)| {
            let value = match span.value {
                Datum::Codec(_) if !self.shows_codec_values => &Datum::Bytes,
                _ => &span.value,
            };
            let inner = variant.and_then(|name| span.path.strip_prefix(name)?.strip_prefix('.'));
            let (path, offset) = (inner.unwrap_or(&span.path), span.bits.start / 8);
            (!span.bits.is_empty() || *value != Datum::Bytes).then(|| Row {
                indent: INDENT * depth.min(MAX_INDENTED_DEPTH),
                offset,
                bytes: &bytes[offset..span.bits.end.div_ceil(8)],
                bits: span.bit_order.map(|order| (span, order)),
                path,
                role: role_label(span),
                value,
                style: if span.role == Role::Value { Style::Field } else { Style::Hidden },
            })
        })
    }

    /// The start of what an error kept the decoder from explaining, and how much more there is.
    fn unread(&self) -> Option<(Row<'_>, usize)> {
        let offset = self.spans().last().map_or(0, |span| span.bits.end / 8);
        let rest = self.bytes.get(offset..).filter(|rest| !rest.is_empty())?;
        let (bytes, more) = rest.split_at(rest.len().min(MAX_UNREAD));
        let (role, value, style) = ("(not decoded)", &Datum::Bytes, Style::Error);
        let row = Row { indent: 0, offset, bytes, bits: None, path: "", role, value, style };
        Some((row, more.len()))
    }
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unread, more) = self.unread().unzip();
        let rows = || self.rows().chain(unread);
        let longest = self.all_spans().fold(self.bytes.len(), |len, span| len.max(span.1.len()));
        let mut table = Table {
            line: String::with_capacity(128),
            colored: self.colored,
            offset_digits: (longest.max(1).ilog(16) as usize + 1).max(4),
            data_width: 0,
            label_width: 0,
        };
        for row in rows() {
            table.data_width = table.data_width.max(row.indent + row.data_width());
            table.label_width = table.label_width.max(row.label_width().min(MAX_LABEL_COLUMN));
        }

        table.paint(Style::Title, |line| {
            line.push_str(self.name);
            line.extend(self.variant().into_iter().flat_map(|variant| ["::", variant]));
        });
        write!(f, "{}, {}", table.line, byte_count(self.bytes.len()))?;
        let mut value = String::new();
        for row in rows() {
            value.clear();
            write!(value, "{}", row.value)?;
            table.write(&row, &value, f)?;
        }
        if let Some(more @ 1..) = more {
            write!(f, "\n… and {more} more")?;
        }
        if let Some(error) = self.error() {
            table.line.clear();
            table.paint(Style::Error, |line| line.push_str("error"));
            write!(f, "\n{}: {error}", table.line)?;
        }
        Ok(())
    }
}

pub(crate) fn byte_count(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

fn role_label(span: &Span) -> &'static str {
    match span.role {
        Role::Value => "",
        // The name of the variant is that field's value.
        Role::Tag if !span.path.is_empty() => "",
        Role::Tag => "(tag)",
        Role::Len => "(len)",
        Role::Count => "(count)",
        Role::Presence => "(presence)",
        Role::Slot => "(slot)",
        Role::Magic => "(magic)",
        Role::Terminator => "(terminator)",
        Role::Padding => "(padding)",
        Role::Checksum => "(checksum)",
        Role::Transformed => "(transformed)",
    }
}

#[derive(Clone, Copy)]
enum Style {
    Title,
    Offset,
    Field,
    Hidden,
    Value,
    Error,
}

impl Style {
    fn escape(self) -> &'static str {
        match self {
            Self::Title => "\x1b[1m",
            Self::Offset | Self::Hidden => "\x1b[2m",
            Self::Field => "\x1b[36m",
            Self::Value => "\x1b[32m",
            Self::Error => "\x1b[1;31m",
        }
    }
}

/// One thing to show. It wraps onto more lines if its bytes or its value are long.
#[derive(Clone, Copy)]
struct Row<'a> {
    indent: usize,
    offset: usize,
    bytes: &'a [u8],
    /// Set if it has only some of the bits of `bytes`.
    bits: Option<(&'a Span, Endian)>,
    path: &'a str,
    role: &'static str,
    value: &'a Datum,
    style: Style,
}

impl Row<'_> {
    fn bytes_per_line(&self) -> usize {
        if self.bits.is_some() { ROW_BYTES_AS_BITS } else { ROW_BYTES }
    }

    fn data_width(&self) -> usize {
        let each = if self.bits.is_some() { "00000000 ".len() } else { "00 ".len() };
        (each * self.bytes.len().min(self.bytes_per_line())).saturating_sub(1)
    }

    fn label(&self) -> [&str; 3] {
        [self.path, if self.path.is_empty() || self.role.is_empty() { "" } else { " " }, self.role]
    }

    fn label_width(&self) -> usize {
        let [path, gap, role] = self.label();
        path.chars().count() + gap.len() + role.len()
    }

    /// Appends the byte at `offset`: in hex, or as bits with a dot for each that is another's.
    fn push_byte(&self, line: &mut String, offset: usize, byte: u8) {
        let Some((span, order)) = self.bits else { return push_hex(line, byte.into(), 2) };
        line.extend((0..8).rev().map(|bit| {
            let read_as = 8 * offset + if order.is_big() { 7 - bit } else { bit };
            if span.bits.contains(&read_as) { char::from(b'0' + (byte >> bit & 1)) } else { '.' }
        }));
    }
}

struct Table {
    line: String,
    colored: bool,
    offset_digits: usize,
    data_width: usize,
    label_width: usize,
}

impl Table {
    fn write(&mut self, row: &Row<'_>, mut value: &str, out: &mut impl Write) -> fmt::Result {
        let mut chunks = row.bytes.chunks(row.bytes_per_line());
        for index in 0.. {
            let (bytes, text) = (chunks.next().unwrap_or_default(), split_off_line(&mut value));
            if index > 0 && bytes.is_empty() && text.is_empty() {
                break;
            }
            self.line.clear();
            self.line.push('\n');
            self.pad(row.indent);
            let (offset, digits) = (row.offset + index * row.bytes_per_line(), self.offset_digits);
            if index == 0 || !bytes.is_empty() {
                self.paint(Style::Offset, |line| push_hex(line, offset, digits));
            } else {
                self.pad(digits);
            }
            self.pad(1);
            let start = self.line.len();
            for (offset, &byte) in (offset..).zip(bytes) {
                self.line.push(' ');
                row.push_byte(&mut self.line, offset, byte);
            }
            self.pad(self.data_width + 3 - row.indent - (self.line.len() - start));
            let label_width = if index == 0 { row.label_width() } else { 0 };
            if label_width > 0 {
                self.paint(row.style, |line| line.extend(row.label()));
            }
            if !text.is_empty() {
                let gap = if self.label_width == 0 { 0 } else { 2 };
                self.pad(self.label_width.saturating_sub(label_width) + gap);
                self.paint(Style::Value, |line| line.push_str(text));
            }
            out.write_str(self.line.trim_end_matches(' '))?;
        }
        Ok(())
    }

    fn pad(&mut self, spaces: usize) {
        self.line.push_str(&SPACES[..spaces]);
    }

    fn paint(&mut self, style: Style, write: impl FnOnce(&mut String)) {
        let (on, off) = if self.colored { (style.escape(), "\x1b[0m") } else { ("", "") };
        self.line.push_str(on);
        write(&mut self.line);
        self.line.push_str(off);
    }
}

/// `write!` would take most of the time of a long listing.
fn push_hex(line: &mut String, value: usize, digits: usize) {
    let digit = |place: usize| char::from(b"0123456789abcdef"[value >> (4 * place) & 0xf]);
    line.extend((0..digits).rev().map(digit));
}

/// Takes a line's worth of `text`. Spaces at the cut start the next line, where they can be seen.
fn split_off_line<'a>(text: &mut &'a str) -> &'a str {
    let cut = if text.len() <= ROW_CHARS { None } else { text.char_indices().nth(ROW_CHARS) };
    let len = cut.map_or(text.len(), |(cut, _)| match text[..cut].trim_end_matches(' ').len() {
        0 => cut,
        visible => visible,
    });
    let (line, rest) = text.split_at(len);
    *text = rest;
    line
}
