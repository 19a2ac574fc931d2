//! Whether the items of a message are the spans of its explanation: in path, place and value.

use anyhow::{Context, Result, bail, ensure};
use miaonet_schema::layout::{Shape, Table};
use miaonet_schema::{Datum, Explanation, Role, Span};
use shark::Item;
use std::collections::VecDeque;

/// From this length on, a path has lost its middle, and the tree may have stopped nesting.
const LONG_PATH: usize = 160;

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

pub fn compare(table: &Table, explanation: &Explanation<'_>, bytes: &[u8], message: &Item, is_whole: bool) -> Result<()> {
    let has_codecs = crate::types::has_shape(table, |shape| matches!(shape, Shape::Custom { .. }));
    let place = Place { path: "", origin: message.position, parent: 0, bytes };
    Comparison { has_codecs, is_whole }.all(&message.children, explanation.spans(), place)
}

/// The name, the role and the value in an item's label.
fn words(item: &Item) -> (&str, &str, &str) {
    let is_pattern = |start: &str| start.chars().all(|c| matches!(c, '0' | '1' | '.' | ' '));
    let label = item.label.split_once(" = ").filter(|it| is_pattern(it.0)).map_or(&*item.label, |it| it.1);
    let (name, value) = label.split_once(": ").unwrap_or((label, ""));
    let name = name.trim_start_matches(" [truncated]").trim_end_matches(" [truncated]");
    let (name, role) = name.split_once(" (").unwrap_or((name, ""));
    (name, role.trim_end_matches(')'), value)
}

/// The path of a part with this name. An item of a list has the list's name before its index.
fn joined(path: &str, name: &str) -> String {
    match name.rfind('[') {
        Some(index) => format!("{path}{}", &name[index..]),
        None if path.is_empty() => name.into(),
        None => format!("{path}.{name}"),
    }
}

/// Whether it only holds others. A span has a value, a role or a pattern of bits.
fn is_part(item: &Item) -> bool {
    item.value.is_empty() && !item.label.contains([':', '(', '=']) && !item.children.is_empty()
}

fn is_row(item: &Item) -> bool {
    let is_own = item.name.split_once('.').is_some_and(|it| matches!(it.1, "to_server" | "state" | "undecoded"));
    !(item.is_hidden || is_own || item.name == "_ws.expert" || item.name == "_ws.malformed")
}

impl Comparison {
    fn all(&self, items: &[Item], spans: &[Span], place: Place<'_>) -> Result<()> {
        let is_shown = |span: &&Span| !span.bits.is_empty() || span.value != Datum::Bytes || span.inner.is_some();
        let mut spans = spans.iter().filter(is_shown).collect();
        self.rows(items, &mut spans, place)?;
        match spans.front() {
            Some(span) if self.is_whole => bail!("no item shows {span:?}"),
            _ => Ok(()),
        }
    }

    fn rows(&self, items: &[Item], spans: &mut Spans<'_>, place: Place<'_>) -> Result<()> {
        for item in items.iter().filter(|item| is_row(item)) {
            let path = joined(place.path, words(item).0);
            if is_part(item) {
                self.rows(&item.children, spans, Place { path: &path, parent: item.position, ..place })?;
            } else if !self.codec(item, spans, place, &path)? {
                match spans.pop_front() {
                    Some(span) => self.span(item, span, place, &path).with_context(|| {
                        format!("{:?} at {}+{} is not {span:?}", item.label, item.position, item.size)
                    })?,
                    None => ensure!(!self.is_whole, "no span is {:?}", item.label),
                }
            }
        }
        Ok(())
    }

    fn span(&self, item: &Item, span: &Span, place: Place<'_>, path: &str) -> Result<()> {
        let (start, end) = (span.bits.start / 8, span.bits.end.div_ceil(8));
        let (name, role, _) = words(item);
        let is_named = span.path == path || span.path == place.path && (span.path.is_empty() || place.path.ends_with(&joined("", name)));
        ensure!(is_named || span.path.len() > LONG_PATH, "its path is {path}");
        let wanted = match span.role {
            Role::Value => String::new(),
            Role::Tag if !span.path.is_empty() && role.is_empty() => String::new(),
            other => format!("{other:?}").to_lowercase(),
        };
        ensure!(role == wanted, "its role differs");
        let is_realigned = span.bit_order.is_some() && matches!(span.value, Datum::Uuid(_) | Datum::Ip(std::net::IpAddr::V6(_)));
        if !is_realigned {
            ensure!(is_at(item, start, place), "its position differs");
            ensure!(item.size == if span.bits.is_empty() { 0 } else { end - start }, "its size differs");
        }
        if let Some(order) = span.bit_order.filter(|_| !span.bits.is_empty() && end - start <= 8) {
            let digit = |index: usize| {
                let big = order == miaonet_schema::layout::Endian::Big;
                let at = if big { 8 * start + index } else { 8 * end - 1 - index };
                let bit = place.bytes[at / 8] >> (7 - index % 8) & 1;
                if span.bits.contains(&at) { char::from(b'0' + bit) } else { '.' }
            };
            let pattern: String = (0..8 * (end - start)).map(digit).collect();
            ensure!(item.label.replace(' ', "").starts_with(&format!("{pattern}=")), "its bits are not {pattern}");
        }
        ensure!(has_value(item, &span.value, &place.bytes[start..end]), "its value is {:?}", item.value);
        self.inner(item, span)
    }

    fn inner(&self, item: &Item, span: &Span) -> Result<()> {
        let Some(inner) = &span.inner else { return Ok(()) };
        let place = Place { path: &span.path, origin: 0, parent: item.position, bytes: &inner.bytes };
        self.all(&item.children, &inner.spans, place)
    }

    /// A codec has one item, over the spans of all that it read. Says whether this is one.
    fn codec(&self, item: &Item, spans: &mut Spans<'_>, place: Place<'_>, path: &str) -> Result<bool> {
        let Some(first) = spans.front().filter(|_| self.has_codecs && words(item).1.is_empty()) else { return Ok(false) };
        let (start, end) = (first.bits.start, first.bits.start + 8 * item.size);
        let is_raw = |span: &Span| {
            span.role == Role::Value && matches!(span.value, Datum::Bytes | Datum::Codec(_)) && (span.path == path || span.path == place.path)
        };
        let is_within = |span: &&&Span| span.bits.start < end || span.bits.is_empty() && span.bits.end == end && is_raw(span);
        let count = spans.iter().take_while(is_within).count();
        let has_rows = item.children.iter().any(|child| is_part(child) || !words(child).1.is_empty());
        if !(spans.iter().take(count).any(|span| is_raw(span)) || has_rows) {
            return Ok(false);
        }
        let (raw, mut read): (Spans<'_>, Spans<'_>) = spans.drain(..count).partition(|span| is_raw(span));
        ensure!(is_at(item, start / 8, place), "the codec's {:?} is not at {}", item.label, start / 8);
        let last = raw.iter().chain(&read).map(|span| span.bits.end).max();
        ensure!(last == Some(end) || !self.is_whole, "the codec's {:?} does not end at bit {last:?}", item.label);
        for span in &raw {
            let is_right = match &span.value {
                Datum::Codec(text) if text.starts_with('"') => *text == format!("{:?}", item.value) || item.value.contains(|c: char| c == '\\' || !c.is_ascii()),
                Datum::Codec(text) if text.parse::<i128>().is_ok() => *text == item.value,
                Datum::Bytes if raw.len() + read.len() == 1 && item.value.contains(':') => has_value(item, &span.value, &place.bytes[start / 8..end / 8]),
                _ => true,
            };
            ensure!(is_right, "the codec's {:?} is not {span:?}", item.label);
            self.inner(item, span)?;
        }
        if let Some(span) = read.front() {
            let path = if span.path.starts_with(path) { path } else { place.path };
            self.rows(&item.children, &mut read, Place { path, parent: item.position, ..place })?;
        }
        ensure!(read.is_empty() || !self.is_whole, "no item shows {:?}", read[0]);
        Ok(true)
    }
}

fn is_at(item: &Item, start: usize, place: Place<'_>) -> bool {
    let position = place.origin + start;
    item.position == position || position < place.parent && item.position > position
}

/// Text as PDML has it.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\0' => "␀".into(),
        '\t' | '\n' | '\r' => c.into(),
        _ if c.is_ascii_control() => format!("\\x{:x}", c as u8),
        _ => String::from(c),
    };
    text.chars().map(escape).collect()
}

fn has_value(item: &Item, datum: &Datum, bytes: &[u8]) -> bool {
    let (value, said) = (item.value.as_str(), words(item).2);
    let is_number = |number: i128| match value.strip_prefix("0x") {
        Some(hex) => u128::from_str_radix(hex, 16) == Ok(number as u128),
        None => value == number.to_string(),
    };
    // PDML has only the first digits of a float, and the label has all.
    let is_near = |float: f64, error: f64| {
        value.parse().is_ok_and(|it: f64| it == float || (it - float).abs() <= float.abs() * error || it.is_nan() && float.is_nan() || it.is_infinite() && float.abs() > 1e308)
    };
    let is_bool = |truth: bool| if truth { ["1", "True"] } else { ["0", "False"] }.contains(&value);
    match datum {
        Datum::Bytes => value.replace(':', "") == hex::encode(bytes),
        Datum::Int(number) | Datum::Sum(number) | Datum::Variant(None, number) => is_number(*number),
        Datum::Huge(number) => value == number.to_string(),
        Datum::F32(float) => {
            is_near((*float).into(), 1e-5) && said.parse().is_ok_and(|it: f32| format!("{it:?}") == datum.to_string())
        }
        Datum::F64(float) => {
            is_near(*float, 1e-14) && said.parse().is_ok_and(|it: f64| format!("{it:?}") == datum.to_string())
        }
        Datum::Bool(truth) | Datum::Present(truth) => is_bool(*truth),
        Datum::Char(c) => is_number(u32::from(*c).into()),
        Datum::Text(text) => value == escaped(text),
        Datum::Ip(address) => value.parse() == Ok(*address),
        Datum::Socket(socket) => value.parse() == Ok(*socket.ip()) && item.children[0].value == socket.port().to_string(),
        Datum::Uuid(_) => value == datum.to_string(),
        Datum::Variant(Some(_), id) => is_number(*id) && said == datum.to_string(),
        Datum::Flags(names, _) => {
            let is_set = |name: &&str| item.children.iter().any(|flag| words(flag) == (*name, "", "True"));
            let set = item.children.iter().filter(|flag| words(flag).2 == "True").count();
            names.iter().all(is_set) && (set == names.len() || item.children.iter().any(|flag| flag.label.split(" = ").next().is_some_and(|bits| bits.matches(['0', '1']).count() > 1)))
        }
        _ => false,
    }
}
