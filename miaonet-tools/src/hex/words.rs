//! Hex digits with their prefixes and separators, and Python's byte strings.

use std::mem;

use super::{HexError, HexFault, Slip};

const BYTEARRAY: &[u8] = b"bytearray(";

#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    word: Word,
    string: Option<ByteString>,
    /// Whether a line ended in `\`, and nothing but white space has come since.
    continued: bool,
}

/// Digits with nothing between them.
#[derive(Clone, Copy, Debug, Default)]
struct Word {
    prefix: Prefix,
    digits: u64,
    /// The latest digit.
    high: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Prefix {
    #[default]
    None,
    /// A `-` that follows no digit, and so separates nothing.
    Minus,
    ZeroX,
    Backslash,
    BackslashX,
    /// A `\` and white space, which only the line's end may follow.
    BackslashSpace,
    /// This many characters of [`BYTEARRAY`].
    Keyword(usize),
}

/// The inside of a `b'…'`, where a digit without `\x` is a character.
#[derive(Clone, Copy, Debug)]
struct ByteString {
    quote: char,
    /// The line and column of that.
    start: (u64, u64),
    escape: Escape,
}

#[derive(Clone, Copy, Debug)]
enum Escape {
    None,
    Begun,
    Hex(Option<u8>),
}

impl Words {
    /// Takes the plain pairs of digits and the spaces that `text` starts with, and returns their length.
    pub fn take_pairs(&mut self, text: &[u8], out: &mut Vec<u8>) -> usize {
        let Word { prefix, digits, .. } = self.word;
        if prefix != Prefix::None || digits % 2 == 1 || self.string.is_some() || self.continued {
            return 0;
        }
        let mut rest = text;
        loop {
            match *rest {
                [b' ', ref after @ ..] => (self.word.digits, rest) = (0, after),
                [high, low, ref after @ ..]
                    if let (Some(high), Some(low)) = (digit(high.into()), digit(low.into())) =>
                {
                    out.push(high << 4 | low);
                    (self.word.digits, rest) = (self.word.digits + 2, after);
                }
                _ => return text.len() - rest.len(),
            }
        }
    }

    pub fn take(&mut self, c: char, at: (u64, u64), out: &mut Vec<u8>) -> Result<(), Slip> {
        if let Some(string) = &mut self.string {
            if string.take(c, out)? {
                self.string = None;
            }
            return Ok(());
        }
        let is_space = is_space(c);
        self.continued &= is_space;
        let Word { prefix, digits, high } = self.word;
        let only_digit = (prefix == Prefix::None && digits == 1).then_some(high);
        let prefix = match (prefix, c) {
            (Prefix::Keyword(len), _) if c != char::from(BYTEARRAY[len]) => {
                return Err(Slip::here(HexFault::Unexpected(c)));
            }
            (Prefix::Keyword(len), _) if len + 1 < BYTEARRAY.len() => Prefix::Keyword(len + 1),
            (Prefix::Keyword(_), _) => Prefix::None,
            (_, 'y') if only_digit == Some(0xb) => Prefix::Keyword(2),
            (Prefix::Backslash, 'x' | 'X') => Prefix::BackslashX,
            (Prefix::Backslash | Prefix::BackslashSpace, _) if is_space => Prefix::BackslashSpace,
            (_, 'x' | 'X') if only_digit == Some(0) => Prefix::ZeroX,
            (_, '\'' | '"') if only_digit == Some(0xb) => {
                self.string = Some(ByteString { quote: c, start: at, escape: Escape::None });
                Prefix::None
            }
            (_, '\\') => self.end_word(out).map(|()| Prefix::Backslash)?,
            (_, '-') if digits == 0 => self.end_word(out).map(|()| Prefix::Minus)?,
            _ if is_space || ",:;-[]{}()'\"".contains(c) => return self.end_word(out),
            _ => return self.take_digit(c, out),
        };
        self.word = Word { prefix, ..Word::default() };
        Ok(())
    }

    /// Returns whether the line of bytes ends too.
    pub fn end_line(&mut self, out: &mut Vec<u8>) -> Result<bool, Slip> {
        if let Prefix::Backslash | Prefix::BackslashSpace = self.word.prefix {
            (self.word, self.continued) = (Word::default(), true);
        }
        self.end_word(out).map(|()| !self.continued && self.string.is_none())
    }

    /// The error that it would be for the text to end here, inside a string.
    pub fn open_string(&self) -> Option<HexError> {
        let (line, column) = self.string?.start;
        Some(HexError { line, column, fault: HexFault::OpenString })
    }

    fn take_digit(&mut self, c: char, out: &mut Vec<u8>) -> Result<(), Slip> {
        let Word { prefix, digits, high } = self.word;
        Err(match (digit(c), prefix) {
            (None, _) if c == '\u{1b}' => Slip::here(HexFault::TerminalCode),
            (None, _) if c.is_control() => Slip::here(HexFault::NotText),
            (None, _) => Slip::here(HexFault::Unexpected(c)),
            (_, Prefix::Minus) => Slip::before(HexFault::Negative),
            (_, Prefix::Backslash | Prefix::BackslashSpace) => Slip::here(HexFault::Unescaped(c)),
            (_, Prefix::BackslashX) if digits == 2 => Slip::here(HexFault::Unescaped(c)),
            (Some(low), _) => {
                out.extend((digits % 2 == 1).then_some(high << 4 | low));
                self.word = Word { prefix, digits: digits + 1, high: low };
                return Ok(());
            }
        })
    }

    fn end_word(&mut self, out: &mut Vec<u8>) -> Result<(), Slip> {
        match mem::take(&mut self.word) {
            // Many languages print the byte 4 as `0x4`.
            Word { prefix: Prefix::ZeroX, digits: 1, high } => out.push(high),
            Word { prefix: Prefix::None | Prefix::Minus, digits: 0, .. } => {}
            Word { digits, .. } if digits > 0 && digits % 2 == 0 => {}
            _ => return Err(Slip::before(HexFault::HalfByte)),
        }
        Ok(())
    }
}

impl ByteString {
    /// Returns whether `c` ends the string. The escapes are those that Python prints.
    fn take(&mut self, c: char, out: &mut Vec<u8>) -> Result<bool, Slip> {
        let half = || digit(c).ok_or(Slip::before(HexFault::HalfByte));
        match (mem::replace(&mut self.escape, Escape::None), c) {
            (Escape::None, _) if c == self.quote => return Ok(true),
            (Escape::None, '\\') => self.escape = Escape::Begun,
            (Escape::None, ' '..='~') | (Escape::Begun, '\\' | '\'' | '"') => out.push(c as u8),
            (Escape::Begun, 'n') => out.push(b'\n'),
            (Escape::Begun, 'r') => out.push(b'\r'),
            (Escape::Begun, 't') => out.push(b'\t'),
            (Escape::Begun, 'x' | 'X') => self.escape = Escape::Hex(None),
            (Escape::Hex(None), _) => self.escape = Escape::Hex(Some(half()?)),
            (Escape::Hex(Some(high)), _) => out.push(high << 4 | half()?),
            _ => return Err(Slip::here(HexFault::Unescaped(c))),
        }
        Ok(false)
    }
}

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn digit(c: char) -> Option<u8> {
    c.to_digit(16).map(|digit| digit as u8)
}
