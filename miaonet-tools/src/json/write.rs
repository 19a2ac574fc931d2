//! From a value to JSON, with no copy of it between.

use std::fmt::Display;
use std::io::Write;

use miaonet_schema::json::Tagging;
use miaonet_schema::reflect::{Declaration, Items, Part, Type, Variant, View, deeper};
use serde_json::ser::{CompactFormatter, Formatter};

use super::Error;
use super::float::Width;
use super::form::{self, Body};
use crate::text::{is_control, push_hex};

pub(super) struct Writer<'o> {
    out: &'o mut Vec<u8>,
    /// The first value that has no JSON. Each level adds its name to the path, and writes no more.
    fault: Option<Error>,
}

impl Writer<'_> {
    pub fn run(
        out: &mut Vec<u8>,
        ty: Type,
        write: impl FnOnce(&mut Writer<'_>),
    ) -> Result<(), Error> {
        let start = out.len();
        let mut writer = Writer { out, fault: None };
        write(&mut writer);
        let Some(fault) = writer.fault else { return Ok(()) };
        out.truncate(start);
        Err(fault.leaving(ty))
    }

    pub fn message(&mut self, ty: Type, name: &str, value: &dyn Part) {
        if matches!(ty, Type::Derived(root) if root.is_registry) {
            return self.part(value);
        }
        self.raw(r#"{"packet":"#);
        write_text(name, self.out);
        self.raw(r#","id":null,"value":"#);
        self.part(value);
        self.raw("}");
    }

    #[inline]
    pub fn part(&mut self, part: &dyn Part) {
        part.view(&mut |view| self.view(&view));
    }

    fn view(&mut self, view: &View<'_>) {
        match *view {
            View::Bool(true) => self.raw("true"),
            View::Bool(false) => self.raw("false"),
            View::Int(number) => self.integer(number),
            View::Huge(number) => _ = CompactFormatter.write_u128(self.out, number),
            // Most readers parse every number as an `f64`, to which `0.1` is not `0.1f32`.
            View::F32(float) => self.float(float.into(), Width::F32, float.to_bits().into()),
            View::F64(float) => self.float(float, Width::F64, float.to_bits()),
            View::Char(c) => write_text(c.encode_utf8(&mut [0; 4]), self.out),
            View::Text(text) => write_text(text, self.out),
            View::Bytes(bytes) => self.hex(bytes),
            View::Ipv4(address) => self.quoted(address),
            View::Ipv6(address) => self.quoted(address),
            View::Socket(address) => self.quoted(address),
            View::Uuid(bytes) => {
                let uuid = uuid::Uuid::from_bytes(bytes).hyphenated();
                self.word(uuid.encode_lower(&mut [0; uuid::fmt::Hyphenated::LENGTH]));
            }
            View::Option(None) | View::Skipped => self.raw("null"),
            View::Option(Some(inner)) => inner.view(&mut |inner| self.some(&inner)),
            View::List(items) | View::Set(items) | View::Map(items) => self.items(items),
            View::Tuple(members) => self.items(&|each| members.iter().for_each(|it| each(*it))),
            View::Record(declaration, index, fields) => {
                deeper(|| self.record(declaration, &declaration.variant(index), fields));
            }
            View::Foreign(foreign) => self.fault = Some(Error::new(foreign, None)),
        }
    }

    #[inline]
    fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// A string that needs no escapes.
    #[inline]
    fn word(&mut self, word: &str) {
        self.out.push(b'"');
        self.raw(word);
        self.out.push(b'"');
    }

    fn quoted(&mut self, word: impl Display) {
        _ = write!(self.out, "\"{word}\"");
    }

    #[inline]
    fn integer(&mut self, number: i128) {
        _ = match i64::try_from(number) {
            Ok(narrow) => CompactFormatter.write_i64(self.out, narrow),
            Err(_) => CompactFormatter.write_i128(self.out, number),
        };
    }

    fn float(&mut self, float: f64, width: Width, bits: u64) {
        if float.is_finite() {
            _ = CompactFormatter.write_f64(self.out, float);
        } else {
            self.word(&width.spell(bits));
        }
    }

    fn hex(&mut self, bytes: &[u8]) {
        self.out.push(b'"');
        push_hex(bytes, self.out);
        self.out.push(b'"');
    }

    fn some(&mut self, inner: &View<'_>) {
        let is_nullable = match *inner {
            View::Record(declaration, ..) => form::is_nullable(Type::Derived(declaration)),
            _ => matches!(inner, View::Option(_)),
        };
        if is_nullable {
            self.raw("[");
            self.view(inner);
            self.raw("]");
        } else {
            self.view(inner);
        }
    }

    /// Ends an array or an object. A comma has been written after each of its members.
    #[inline]
    fn close(&mut self, bracket: u8) {
        match self.out.last_mut() {
            Some(comma @ b',') => *comma = bracket,
            _ => self.out.push(bracket),
        }
    }

    fn items(&mut self, items: Items<'_>) {
        self.raw("[");
        let mut written = 0;
        items(&mut |item| {
            if self.fault.is_none() {
                self.part(item);
                self.raw(",");
                written += 1;
            }
        });
        if self.fault.is_some() {
            self.fault = self.fault.take().map(|fault| fault.at(written - 1));
        }
        self.close(b']');
    }

    fn record(&mut self, declaration: &Declaration, variant: &Variant, fields: &[&dyn Part]) {
        if !declaration.is_enum() {
            return self.body(declaration, variant, fields);
        }
        let tagging = declaration.style.tagging;
        if declaration.is_just_an_id {
            let tagging = tagging.filter(|_| !variant.holds_id).unwrap_or(Tagging::Id);
            return self.tag(tagging, variant, fields);
        }
        if declaration.is_registry {
            self.raw(r#"{"packet":"#);
            self.word(variant.name);
            self.raw(r#","id":"#);
            self.tag(Tagging::Id, variant, fields);
        } else {
            self.raw(r#"{"type":"#);
            self.tag(tagging.unwrap_or(Tagging::Name), variant, fields);
        }
        self.raw(",");
        if form::is_inline(declaration, variant) {
            self.members(declaration, variant, fields);
        } else if declaration.is_registry || !variant.fields.is_empty() {
            self.raw(r#""value":"#);
            self.body(declaration, variant, fields);
        }
        self.close(b'}');
    }

    fn tag(&mut self, tagging: Tagging, variant: &Variant, fields: &[&dyn Part]) {
        match (tagging, variant.ids) {
            (Tagging::Id, Some(ids)) if !variant.holds_id => self.integer(ids.first),
            (Tagging::Id, _) => self.part(fields[0]),
            (Tagging::SnakeCase, _) => {
                self.out.push(b'"');
                form::snake_case(variant.name).for_each(|byte| self.out.push(byte));
                self.out.push(b'"');
            }
            _ => self.word(variant.name),
        }
    }

    fn body(&mut self, declaration: &Declaration, variant: &Variant, fields: &[&dyn Part]) {
        match Body::of(declaration, variant) {
            Body::Lone(index) => _ = self.field(variant, fields, index),
            Body::Array => {
                self.raw("[");
                for (index, ..) in form::shown(variant) {
                    if !self.field(variant, fields, index) {
                        return;
                    }
                    self.raw(",");
                }
                self.close(b']');
            }
            Body::Object => {
                self.raw("{");
                self.members(declaration, variant, fields);
                self.close(b'}');
            }
        }
    }

    #[inline]
    fn members(&mut self, declaration: &Declaration, variant: &Variant, fields: &[&dyn Part]) {
        for (index, name, _) in form::shown(variant) {
            if declaration.style.sparse.contains(&name) && is_empty(fields[index]) {
                continue;
            }
            self.word(name);
            self.raw(":");
            if !self.field(variant, fields, index) {
                return;
            }
            self.raw(",");
        }
    }

    /// Writes a field, and returns whether it has JSON.
    #[inline]
    fn field(&mut self, variant: &Variant, fields: &[&dyn Part], index: usize) -> bool {
        self.part(fields[index]);
        let Some(fault) = self.fault.take() else { return true };
        self.fault = Some(fault.within(variant.label(index)).within(variant.name));
        false
    }
}

fn is_empty(part: &dyn Part) -> bool {
    let mut is_empty = true;
    part.view(&mut |view| match view {
        View::Text("") | View::Bytes([]) | View::Option(None) => {}
        View::List(items) | View::Set(items) | View::Map(items) => items(&mut |_| is_empty = false),
        _ => is_empty = false,
    });
    is_empty
}

/// Appends `text` as a JSON string, with an escape for all that a terminal would obey. JSON itself
/// asks for those below U+0020 only.
fn write_text(text: &str, out: &mut Vec<u8>) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    out.push(b'"');
    let mut written = 0;
    // With no early exit, the test is done many bytes at a time.
    if !text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        for (at, c) in
            text.char_indices().filter(|&(_, c)| matches!(c, '"' | '\\') || is_control(c))
        {
            out.extend_from_slice(&text.as_bytes()[written..at]);
            written = at + c.len_utf8();
            match c {
                '"' | '\\' => out.extend([b'\\', c as u8]),
                '\x08' => out.extend(b"\\b"),
                '\t' => out.extend(b"\\t"),
                '\n' => out.extend(b"\\n"),
                '\x0c' => out.extend(b"\\f"),
                '\r' => out.extend(b"\\r"),
                _ => {
                    out.extend(b"\\u");
                    push_hex(&(c as u16).to_be_bytes(), out);
                }
            }
        }
    }
    out.extend_from_slice(&text.as_bytes()[written..]);
    out.push(b'"');
}
