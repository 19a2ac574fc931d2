//! JSON text that can be read in any order, in time that is linear in its length.
//!
//! serde_json checks the syntax and reads the strings. Its own tree would round numbers, drop repeated
//! keys and forget positions, and a stream would not do, since a `value` may come before its `type`.

use std::borrow::Cow;
use std::fmt::Display;

use serde::de::IgnoredAny;

use super::{Error, MAX_DEPTH};

pub(super) struct Document<'t> {
    text: &'t str,
    /// Each array and object, in the order in which they open.
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Default)]
struct Group {
    /// The offset after its closing bracket.
    end: usize,
    /// The index of the first group after that.
    next: usize,
}

/// A value or a key in a [`Document`].
#[derive(Clone, Copy)]
pub(super) struct Node<'d, 't> {
    document: &'d Document<'t>,
    start: usize,
    end: usize,
    /// The index of the first group that opens at `start` or later.
    group: usize,
}

impl<'t> Document<'t> {
    pub fn parse(bytes: &'t [u8]) -> Result<Self, Error> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
        let text = str::from_utf8(bytes).map_err(|error| {
            Error::new("invalid UTF-8", Some(position(bytes, error.valid_up_to())))
        })?;
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| bad_syntax(text, &error))?;

        let (mut groups, mut open, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(byte) = bytes.get(at) {
            match byte {
                b'"' => at = string_end(bytes, at) - 1,
                b'[' | b'{' if open.len() == MAX_DEPTH => {
                    let cause = format_args!("nested deeper than the limit of {MAX_DEPTH}");
                    return Err(Error::new(cause, Some(position(bytes, at))));
                }
                b'[' | b'{' => {
                    open.push(groups.len());
                    groups.push(Group::default());
                }
                b']' | b'}' => {
                    let index = open.pop().expect("the syntax was checked");
                    groups[index] = Group { end: at + 1, next: groups.len() };
                }
                _ => {}
            }
            at += 1;
        }
        Ok(Self { text, groups })
    }

    pub fn root(&self) -> Node<'_, 't> {
        self.node(0, 0).expect("the syntax was checked")
    }

    /// The first value or key from the offset `from`, unless its array or object ends first.
    fn node(&self, from: usize, group: usize) -> Option<Node<'_, 't>> {
        let bytes = self.text.as_bytes();
        let is_between = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
        let start = from + bytes[from..].iter().position(|byte| !is_between(byte))?;
        let end = match bytes[start] {
            b']' | b'}' => return None,
            b'[' | b'{' => self.groups[group].end,
            b'"' => string_end(bytes, start),
            _ => {
                let is_within = |byte: &&u8| !is_between(byte) && !matches!(byte, b']' | b'}');
                start + bytes[start..].iter().take_while(is_within).count()
            }
        };
        Some(Node { document: self, start, end, group })
    }
}

impl<'d, 't> Node<'d, 't> {
    /// Its text, as it was written.
    pub fn token(self) -> &'t str {
        &self.document.text[self.start..self.end]
    }

    fn is_group(self) -> bool {
        self.token().starts_with(['[', '{'])
    }

    pub fn is_string(self) -> bool {
        self.token().starts_with('"')
    }

    pub fn is_number(self) -> bool {
        self.token().starts_with(|c: char| c == '-' || c.is_ascii_digit())
    }

    /// The items of an array, or an object's keys and values in turn.
    fn inside(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.document.node(self.start + 1, self.group + 1), |last| {
            let next =
                if last.is_group() { last.document.groups[last.group].next } else { last.group };
            last.document.node(last.end, next)
        })
    }

    pub fn items(
        self,
        expected: impl Display,
    ) -> Result<impl Iterator<Item = Self> + Clone, Error> {
        if self.token().starts_with('[') {
            Ok(self.inside())
        } else {
            Err(self.wrong_type(expected))
        }
    }

    pub fn members(
        self,
        expected: impl Display,
    ) -> Result<impl Iterator<Item = (Self, Self)>, Error> {
        if !self.token().starts_with('{') {
            return Err(self.wrong_type(expected));
        }
        let mut inside = self.inside();
        Ok(std::iter::from_fn(move || inside.next().zip(inside.next())))
    }

    pub fn text(self, expected: impl Display) -> Result<Cow<'t, str>, Error> {
        match self.token() {
            _ if !self.is_string() => Err(self.wrong_type(expected)),
            token if !token.contains('\\') => Ok(token[1..token.len() - 1].into()),
            token => {
                serde_json::from_str(token).map(Cow::Owned).map_err(|it| self.fault(cause(&it)))
            }
        }
    }

    #[cold]
    pub fn fault(self, cause: impl Display) -> Error {
        Error::new(cause, Some(position(self.document.text.as_bytes(), self.end - 1)))
    }

    #[cold]
    pub fn wrong_type(self, expected: impl Display) -> Error {
        let place = if self.is_group() { Self { end: self.start + 1, ..self } } else { self };
        place.fault(format_args!("invalid type: {}, expected {expected}", self.described()))
    }

    #[cold]
    pub fn wrong_value(self, expected: impl Display) -> Error {
        self.fault(format_args!("invalid value: {}, expected {expected}", self.described()))
    }

    /// Its text for a message: short, and with nothing that a terminal would obey.
    pub fn quoted(self) -> String {
        const MAX_CHARS: usize = 100;

        let text = if self.is_string() { self.text("").ok() } else { None };
        let text = text.unwrap_or(self.token().into());
        let (start, rest) = text.split_at(text.floor_char_boundary(MAX_CHARS));
        format!("{}{}", start.escape_debug(), if rest.is_empty() { "" } else { "…" })
    }

    fn described(self) -> String {
        match self.token().as_bytes()[0] {
            b'[' => "array".into(),
            b'{' => "object".into(),
            b'n' => "null".into(),
            b'"' => format!("string \"{}\"", self.quoted()),
            b't' | b'f' => format!("boolean `{}`", self.token()),
            _ if self.token().contains(['.', 'e', 'E']) => {
                format!("floating point `{}`", self.quoted())
            }
            _ => format!("integer `{}`", self.quoted()),
        }
    }
}

/// The offset after the string that opens at `start`.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn position(bytes: &[u8], offset: usize) -> (usize, usize) {
    let lines = bytes[..offset].split(|&byte| byte == b'\n');
    lines.fold((0, 0), |(number, _), line| (number + 1, line.len() + 1))
}

/// The words of `error`, without its position.
fn cause(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&place).into()
}

fn bad_syntax(text: &str, error: &serde_json::Error) -> Error {
    let line = text.split('\n').nth(error.line().wrapping_sub(1));
    let rest = line.and_then(|line| line.get(error.column().wrapping_sub(1)..));
    // Python writes them so.
    let is_bare_float =
        rest.is_some_and(|rest| rest.starts_with("NaN") || rest.starts_with("Infinity"));
    let hint = if is_bare_float { ": put quotes around NaN and Infinity" } else { "" };
    Error::new(cause(error) + hint, Some((error.line(), error.column().max(1))))
}
