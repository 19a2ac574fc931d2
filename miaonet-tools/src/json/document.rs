//! JSON text that can be read in any order, in time that is linear in its length.
//!
//! serde_json reads the escapes and words the errors of syntax. Its own tree would round numbers, drop
//! repeated keys and forget positions; and a stream would not do, as a `value` may come before its `type`.

use std::borrow::Cow;
use std::fmt::Display;

use serde::de::IgnoredAny;

use super::tokens::{Stop, Token, tokens};
use super::{Error, MAX_DEPTH};

pub(super) struct Document<'t> {
    text: &'t str,
    /// Each value and key, in the order in which they start.
    tokens: Vec<Token>,
}

/// A value or a key in a [`Document`].
#[derive(Clone, Copy)]
pub(super) struct Node<'d, 't> {
    document: &'d Document<'t>,
    index: u32,
}

impl<'t> Document<'t> {
    pub fn parse(bytes: &'t [u8]) -> Result<Self, Error> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
        if u32::try_from(bytes.len()).is_err() {
            return Err(Error::new("longer than the limit of 4 GiB", None));
        }
        let text = str::from_utf8(bytes).map_err(|error| {
            Error::new("invalid UTF-8", Some(position(bytes, error.valid_up_to())))
        })?;
        let tokens = tokens(text).map_err(|stop| match stop {
            Stop::Syntax => bad_syntax(text),
            Stop::TooDeep(at) => {
                let cause = format_args!("nested deeper than the limit of {MAX_DEPTH}");
                Error::new(cause, Some(position(bytes, at)))
            }
        })?;
        Ok(Self { text, tokens })
    }

    pub fn root(&self) -> Node<'_, 't> {
        Node { document: self, index: 0 }
    }
}

impl<'d, 't> Node<'d, 't> {
    #[inline]
    fn own(self) -> &'d Token {
        &self.document.tokens[self.index as usize]
    }

    /// Its text, as it was written.
    #[inline]
    pub fn token(self) -> &'t str {
        &self.document.text[self.own().start as usize..self.own().end as usize]
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.own().first == b'n'
    }

    #[inline]
    pub fn is_number(self) -> bool {
        matches!(self.own().first, b'-' | b'0'..=b'9')
    }

    /// The items of an array, or an object's keys and values in turn.
    #[inline]
    fn inside(self) -> impl Iterator<Item = Self> + Clone {
        let (mut index, end) = (self.index + 1, self.own().next);
        std::iter::from_fn(move || {
            let node = (index < end).then_some(Self { index, ..self })?;
            index = node.own().next;
            Some(node)
        })
    }

    #[inline]
    pub fn items(
        self,
        expected: impl Display,
    ) -> Result<impl Iterator<Item = Self> + Clone, Error> {
        if self.own().first == b'[' { Ok(self.inside()) } else { Err(self.wrong_type(expected)) }
    }

    #[inline]
    pub fn members(
        self,
        expected: impl Display,
    ) -> Result<impl Iterator<Item = (Self, Self)>, Error> {
        if self.own().first != b'{' {
            return Err(self.wrong_type(expected));
        }
        let mut inside = self.inside();
        Ok(std::iter::from_fn(move || inside.next().zip(inside.next())))
    }

    #[inline]
    pub fn text(self, expected: impl Display) -> Result<Cow<'t, str>, Error> {
        match *self.own() {
            Token { first: b'"', has_escapes: false, start, end, .. } => {
                Ok(self.document.text[start as usize + 1..end as usize - 1].into())
            }
            Token { first: b'"', .. } => self.unescaped().map(Cow::Owned),
            _ => Err(self.wrong_type(expected)),
        }
    }

    fn unescaped(self) -> Result<String, Error> {
        serde_json::from_str(self.token()).map_err(|error| self.fault(cause(&error)))
    }

    #[cold]
    fn fault_at(self, offset: u32, cause: impl Display) -> Error {
        Error::new(cause, Some(position(self.document.text.as_bytes(), offset as usize)))
    }

    #[cold]
    pub fn fault(self, cause: impl Display) -> Error {
        self.fault_at(self.own().end - 1, cause)
    }

    #[cold]
    pub fn wrong_type(self, expected: impl Display) -> Error {
        let Token { start, end, first, .. } = *self.own();
        let offset = if matches!(first, b'[' | b'{') { start } else { end - 1 };
        self.fault_at(
            offset,
            format_args!("invalid type: {}, expected {expected}", self.described()),
        )
    }

    #[cold]
    pub fn wrong_value(self, expected: impl Display) -> Error {
        self.fault(format_args!("invalid value: {}, expected {expected}", self.described()))
    }

    /// Its text for a message: short, and with nothing that a terminal would obey.
    pub fn quoted(self) -> String {
        const MAX_CHARS: usize = 100;

        let text = if self.own().first == b'"' { self.unescaped().ok() } else { None };
        let text = text.as_deref().unwrap_or(self.token());
        let (start, rest) = text.split_at(text.floor_char_boundary(MAX_CHARS));
        format!("{}{}", start.escape_debug(), if rest.is_empty() { "" } else { "…" })
    }

    fn described(self) -> String {
        match self.own().first {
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

fn position(bytes: &[u8], offset: usize) -> (usize, usize) {
    let lines = bytes[..offset].split(|&byte| byte == b'\n');
    lines.fold((0, 0), |(number, _), line| (number + 1, line.len() + 1))
}

/// The words of `error`, without its position.
fn cause(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&place).into()
}

fn bad_syntax(text: &str) -> Error {
    let Err(error) = &serde_json::from_str::<IgnoredAny>(text) else {
        return Error::new("invalid JSON", None);
    };
    let line = text.split('\n').nth(error.line().wrapping_sub(1));
    let rest = line.and_then(|line| line.get(error.column().wrapping_sub(1)..));
    // Python writes them so.
    let is_bare_float =
        rest.is_some_and(|rest| rest.starts_with("NaN") || rest.starts_with("Infinity"));
    let hint = if is_bare_float { ": put quotes around NaN and Infinity" } else { "" };
    Error::new(cause(error) + hint, Some((error.line(), error.column().max(1))))
}
