//! Whether the items of a message are the spans of its explanation: in path, place and value.

use super::values::{has_coded_value, has_value};
use anyhow::{Context, Result, bail, ensure};
use miaonet_schema::layout::{Endian, Shape, Table};
use miaonet_schema::{Datum, Explanation, Role, Span};
use shark::Item;
use std::collections::VecDeque;

/// The most bytes whose bits the dissector draws.
const MAX_DRAWN: usize = 8;

/// An item's line in the tree: `..01 .... = name (role): value`.
pub struct Label<'a> {
    pub bits: &'a str,
    pub name: &'a str,
    pub role: &'a str,
    pub value: &'a str,
}

/// Where some items lie.
#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a str,
    /// The position of the bytes that they were read from.
    origin: usize,
    /// That of their parent. PDML adds it to any position that is lower.
    parent: usize,
    bytes: &'a [u8],
}

struct Comparison {
    has_codecs: bool,
    /// Whether the message is sound and all there. If not, either side may stop first.
    is_whole: bool,
}

type Spans<'a> = VecDeque<&'a Span>;

pub fn compare(
    table: &Table,
    explanation: &Explanation<'_>,
    bytes: &[u8],
    message: &Item,
    is_whole: bool,
) -> Result<()> {
    let has_codecs = crate::types::has_shape(table, |shape| matches!(shape, Shape::Custom { .. }));
    let place = Place { path: "", origin: message.position, parent: 0, bytes };
    Comparison { has_codecs, is_whole }.all(&message.children, explanation.spans(), place)
}

impl<'a> Label<'a> {
    pub fn of(item: &'a Item) -> Self {
        let is_drawing = |start: &str| start.chars().all(|c| matches!(c, '0' | '1' | '.' | ' '));
        let drawn = item.label.split_once(" = ").filter(|halves| is_drawing(halves.0));
        let (bits, label) = drawn.unwrap_or(("", &item.label));
        let (name, value) = label.split_once(": ").unwrap_or((label, ""));
        let name = name.trim_start_matches(" [truncated]").trim_end_matches(" [truncated]");
        let (name, role) = name.split_once(" (").unwrap_or((name, ""));
        Self { bits, name, role: role.trim_end_matches(')'), value }
    }
}

/// The path of a part with this name. An item of a list has the list's name before its index.
fn joined(path: &str, name: &str) -> String {
    match name.rfind('[') {
        Some(index) => format!("{path}{}", &name[index..]),
        None if path.is_empty() => name.into(),
        None => format!("{path}.{name}"),
    }
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// Whether it only holds others. A span has a value, a role or a pattern of bits.
fn is_part(item: &Item) -> bool {
    item.value.is_empty() && !item.label.contains([':', '(', '=']) && !item.children.is_empty()
}

fn is_row(item: &Item) -> bool {
    let own = item.name.split_once('.').map(|name| name.1);
    let is_own = matches!(own, Some("to_server" | "state" | "undecoded"));
    !(item.is_hidden || is_own || item.name.starts_with("_ws.") && item.name != "_ws.lua.text")
}

/// Whether it is bytes that a codec took, or the value that it gave.
fn is_a_codecs_own(span: &Span) -> bool {
    span.role == Role::Value && matches!(span.value, Datum::Bytes | Datum::Codec(_))
}

impl Comparison {
    fn all(&self, items: &[Item], spans: &[Span], place: Place<'_>) -> Result<()> {
        let mut spans = spans.iter().collect();
        self.rows(items, &mut spans, place)?;
        self.expect_none(&spans)
    }

    fn expect_none(&self, spans: &Spans<'_>) -> Result<()> {
        match spans.front() {
            Some(span) if self.is_whole => bail!("no item shows {span:?}"),
            _ => Ok(()),
        }
    }

    fn rows(&self, items: &[Item], spans: &mut Spans<'_>, place: Place<'_>) -> Result<()> {
        for item in items.iter().filter(|item| is_row(item)) {
            let path = joined(place.path, Label::of(item).name);
            if is_part(item) {
                // A codec that failed has no item, but those of what it read are there.
                let has_failed = |span: &&Span| is_a_codecs_own(span) && span.path == path;
                if self.has_codecs && !self.is_whole && spans.front().is_some_and(has_failed) {
                    return self.inner(item, spans[0]).map(|()| spans.clear());
                }
                let within = Place { path: &path, parent: item.position, ..place };
                self.rows(&item.children, spans, within)?;
            } else if let Some(count) = self.spans_of_codec(item, spans, place, &path) {
                let own = spans.drain(..count).collect();
                self.codec(item, own, place, &path).with_context(|| item.label.clone())?;
            } else if let Some(span) = spans.pop_front() {
                self.span(item, span, place, &path).with_context(|| {
                    let Span { bits, path, role, value, .. } = span;
                    let shown = format!("{:?} at {}+{}", item.label, item.position, item.size);
                    format!("{shown} is not {path} ({role:?}) at bits {bits:?}, {value:?}")
                })?;
            } else {
                ensure!(!self.is_whole, "no span is {:?}", item.label);
            }
        }
        Ok(())
    }

    fn span(&self, item: &Item, span: &Span, place: Place<'_>, path: &str) -> Result<()> {
        let (label, start) = (Label::of(item), span.bits.start / 8);
        let end = if span.bits.is_empty() { start } else { span.bits.end.div_ceil(8) };
        // A part's own rows, such as a list's count, are under it and have its name.
        let is_the_parts = span.path == place.path
            && (span.path.is_empty() || place.path.ends_with(&joined("", label.name)));
        // What ends an enum may be shown in the variant that it follows.
        let is_a_trailer = matches!(span.role, Role::Padding | Role::Checksum)
            && label.name.starts_with(char::is_uppercase)
            && path.starts_with(&span.path);
        // A path that has lost its middle may also be too deep for the tree to nest.
        let is_named = span.path == path || is_the_parts || is_a_trailer || span.path.contains('…');
        ensure!(is_named, "its path is {path}");
        let has_role = match span.role {
            Role::Value => label.role.is_empty(),
            // The tag of a field is that field's value.
            Role::Tag if label.role.is_empty() => !span.path.is_empty(),
            role => label.role == format!("{role:?}").to_lowercase(),
        };
        ensure!(has_role, "its role differs");
        // Wireshark reads these from whole bytes, so within a bit stream they get a tab of their own.
        let is_realigned = span.bit_order.is_some()
            && matches!(span.value, Datum::Uuid(_) | Datum::Ip(std::net::IpAddr::V6(_)));
        if !is_realigned {
            ensure!(is_at(item, start, place), "its position differs");
            ensure!(item.size == end - start, "its size differs");
        }
        if let Some(order) = span.bit_order.filter(|_| (1..=MAX_DRAWN).contains(&(end - start))) {
            let bits = drawn(span, order, place.bytes);
            ensure!(label.bits.replace(' ', "") == bits, "its bits are not {bits}");
        }
        let bytes = &place.bytes[start..end];
        ensure!(has_value(item, &span.value, bytes), "its value is {:?}", item.value);
        self.inner(item, span)
    }

    fn inner(&self, item: &Item, span: &Span) -> Result<()> {
        let Some(inner) = &span.inner else { return Ok(()) };
        let (path, bytes) = (&span.path, &inner.bytes);
        self.all(
            &item.children,
            &inner.spans,
            Place { path, origin: 0, parent: item.position, bytes },
        )
    }

    /// A codec has one item, over the spans of all that it read. If this is one, how many those are.
    fn spans_of_codec(
        &self,
        item: &Item,
        spans: &Spans<'_>,
        place: Place<'_>,
        path: &str,
    ) -> Option<usize> {
        let first = spans.front().filter(|_| self.has_codecs && Label::of(item).role.is_empty())?;
        let end = first.bits.start + 8 * item.size;
        let is_own =
            |span: &Span| is_a_codecs_own(span) && [path, place.path].contains(&&*span.path);
        let is_covered = |span: &&&Span| {
            let is_empty_at_the_end = span.bits == (end..end) && span.role == Role::Value;
            span.bits.start < end
                || is_empty_at_the_end && (is_own(span) || is_within(&span.path, path))
        };
        let count = spans.iter().take_while(is_covered).count();
        let has_rows = item.children.iter().any(|it| is_part(it) || !Label::of(it).role.is_empty());
        (count > 0 && (has_rows || spans.iter().take(count).any(|it| is_own(it)))).then_some(count)
    }

    fn codec(&self, item: &Item, spans: Spans<'_>, place: Place<'_>, path: &str) -> Result<()> {
        let (start, end) = (spans[0].bits.start / 8, spans[spans.len() - 1].bits.end / 8);
        ensure!(is_at(item, start, place), "the codec's item is not at {start}");
        ensure!(
            item.size == end - start || !self.is_whole,
            "the codec's item does not end at {end}"
        );
        let is_alone = spans.len() == 1;
        let is_own =
            |span: &&Span| is_a_codecs_own(span) && [path, place.path].contains(&&*span.path);
        let (own, mut read): (Spans<'_>, Spans<'_>) = spans.into_iter().partition(is_own);
        for span in own {
            let is_right = match &span.value {
                Datum::Codec(debug) => has_coded_value(item, debug),
                // Its value is the bytes only if it has parts.
                bytes if is_alone && item.value.contains(':') => {
                    has_value(item, bytes, &place.bytes[start..end])
                }
                _ => true,
            };
            ensure!(is_right, "the codec's value is not {:?}", span.value);
            self.inner(item, span)?;
        }
        // Rust's codec may read with the built-in codecs, where the hook takes plain bytes.
        let Some(first) = read.front().filter(|_| !item.children.is_empty()) else { return Ok(()) };
        let path = if is_within(&first.path, path) { path } else { place.path };
        self.rows(&item.children, &mut read, Place { path, parent: item.position, ..place })?;
        self.expect_none(&read)
    }
}

fn is_at(item: &Item, start: usize, place: Place<'_>) -> bool {
    let position = place.origin + start;
    item.position == position || position < place.parent && item.position > position
}

/// The bits of `span` within its bytes, as Wireshark draws them: from the highest byte down.
fn drawn(span: &Span, order: Endian, bytes: &[u8]) -> String {
    let (first, end) = (span.bits.start / 8 * 8, span.bits.end.next_multiple_of(8));
    let digit = |index: usize| {
        let at = if order == Endian::Big { first + index } else { end - 1 - index };
        let bit = bytes[at / 8] >> (7 - index % 8) & 1;
        if span.bits.contains(&at) { char::from(b'0' + bit) } else { '.' }
    };
    (0..end - first).map(digit).collect()
}
