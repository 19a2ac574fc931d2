//! Cuts a stream into JSON objects, within limits, before any is parsed.

use std::io::BufRead;

use crate::{Error, Position, json};

/// The most JSON for one message. A megabyte of the smallest NBT tags takes half of it.
pub const MAX_JSON_BYTES: usize = 64 << 20;

/// How deep JSON may nest.
pub const MAX_JSON_DEPTH: usize = json::MAX_DEPTH;

/// Objects may be on a line each or pretty-printed.
#[derive(Default)]
pub(super) struct Objects {
    /// The text so far of the current object, and where that starts.
    text: Vec<u8>,
    start: Start,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The lines that have ended, and the bytes read of the current one.
    lines: u64,
    column: u64,
}

/// The text of one object, which may be malformed.
pub(super) struct Object<'a> {
    text: &'a [u8],
    start: Start,
}

#[derive(Clone, Copy, Default)]
struct Start {
    line: u64,
    /// The bytes before it on its first line.
    indent: u64,
}

impl Objects {
    /// The line that `text` starts with, if it looks like one object. Most do, and if it also parses
    /// as one, it can be [skipped](Self::skip_line) in place of being read.
    pub fn peek_line<'t>(&self, text: &'t [u8]) -> Option<Object<'t>> {
        if self.depth > 0 || self.column > 0 || !text.starts_with(b"{") {
            return None;
        }
        let line = &text[..{ text }.skip_until(b'\n').ok()?];
        let start = Start { line: self.lines + 1, indent: 0 };
        (line.ends_with(b"\n") && line.trim_ascii_end().ends_with(b"}"))
            .then_some(Object { text: line, start })
    }

    pub fn skip_line(&mut self, line: &Object<'_>, text: &mut &[u8]) {
        (self.lines, *text) = (self.lines + 1, &text[line.text.len()..]);
    }

    /// Steps over any line end at the start of `text`, so that the next line can be peeked at.
    pub fn end_line(&mut self, text: &mut &[u8]) {
        if let [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] = *text {
            self.count(b'\n');
            *text = rest;
        }
    }

    /// Reads up to the end of an object and returns it, or reads all of `text`.
    pub fn read(&mut self, text: &mut &[u8]) -> Result<Option<Object<'_>>, Error> {
        if self.depth == 0 && !self.find_start(text)? {
            return Ok(None);
        }
        let end = self.find_end(text)?;
        let (taken, rest) = text.split_at(end.unwrap_or(text.len()));
        *text = rest;
        if self.text.len() + taken.len() > MAX_JSON_BYTES {
            return Err(Error::TooLong { place: self.object().place(), limit: MAX_JSON_BYTES });
        }
        self.text.extend_from_slice(taken);
        Ok(end.map(|_| {
            (self.depth, self.in_string) = (0, false);
            self.object()
        }))
    }

    /// The object that the input ends in the middle of, if any.
    pub fn unfinished(&self) -> Option<Object<'_>> {
        (self.depth > 0).then(|| self.object())
    }

    fn object(&self) -> Object<'_> {
        Object { text: &self.text, start: self.start }
    }

    fn count(&mut self, byte: u8) {
        (self.lines, self.column) =
            if byte == b'\n' { (self.lines + 1, 0) } else { (self.lines, self.column + 1) };
    }

    fn find_start(&mut self, text: &mut &[u8]) -> Result<bool, Error> {
        while let Some((&byte, rest)) = text.split_first() {
            match byte {
                b'{' => {
                    self.text.clear();
                    self.start = Start { line: self.lines + 1, indent: self.column };
                    return Ok(true);
                }
                // A byte-order mark.
                0xef | 0xbb | 0xbf => {}
                b' ' | b'\t' | b'\r' | b'\n' => self.count(byte),
                b'[' => {
                    return Err(self.refuse(
                        "expected an object, not an array: `jq -c '.[]'` takes one apart",
                    ));
                }
                0xfe | 0xff => return Err(self.refuse("the text is UTF-16: save it as UTF-8")),
                _ => {
                    return Err(
                        self.refuse(r#"expected an object, as in {"packet": …, "value": …}"#)
                    );
                }
            }
            *text = rest;
        }
        Ok(false)
    }

    /// An object that lacks its end stops at a break in a string, or at a line that starts another.
    fn find_end(&mut self, text: &[u8]) -> Result<Option<usize>, Error> {
        for (at, &byte) in text.iter().enumerate() {
            match (self.in_string, byte) {
                (true, b'\n') => return Ok(Some(at)),
                (true, _) if self.is_escaped => self.is_escaped = false,
                (true, b'\\') => self.is_escaped = true,
                (_, b'"') => self.in_string = !self.in_string,
                (false, b'{') if self.column == 0 && self.depth > 0 => return Ok(Some(at)),
                (false, b'{' | b'[') if self.depth == MAX_JSON_DEPTH => {
                    return Err(
                        self.refuse(&format!("nested deeper than the limit of {MAX_JSON_DEPTH}"))
                    );
                }
                (false, b'{' | b'[') => self.depth += 1,
                (false, b'}' | b']') => self.depth -= 1,
                _ => {}
            }
            self.count(byte);
            if self.depth == 0 {
                return Ok(Some(at + 1));
            }
        }
        Ok(None)
    }

    fn refuse(&self, cause: &str) -> Error {
        Error::Json {
            place: Position::Column(self.lines + 1, self.column + 1),
            cause: cause.into(),
        }
    }
}

impl Object<'_> {
    pub fn place(&self) -> Position {
        Position::Line(self.start.line)
    }

    pub fn text(&self) -> &[u8] {
        self.text.trim_ascii_end()
    }

    /// Gives a fault in the text its place in the stream.
    pub fn refuse(&self, error: &json::Error) -> Error {
        let place = match error.position().map(|(line, column)| (line as u64, column as u64)) {
            None => self.place(),
            Some((1, column)) => Position::Column(self.start.line, self.start.indent + column),
            Some((line, column)) => Position::Column(self.start.line + line - 1, column),
        };
        Error::Json { place, cause: error.to_string() }
    }
}
