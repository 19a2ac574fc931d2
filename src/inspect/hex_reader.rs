//! Hex as people paste it.

use std::{mem, str};

/// Turns text into bytes, a piece at a time and in constant memory. It does no I/O.
///
/// It takes either case, `0x` and `\x` prefixes, and any white space, brackets, quotes or `,:;-`
/// between bytes. The result does not depend on where the text is cut into pieces.
///
/// ```
/// use miaonet::inspect::HexReader;
///
/// let (mut reader, mut text, mut bytes) = (HexReader::new(), &b"[0x04, 0x00]\r\n0A-0b"[..], Vec::new());
/// while !text.is_empty() {
///     reader.read(&mut text, &mut bytes)?;
/// }
/// reader.finish(&mut bytes)?;
/// assert_eq!(bytes, [4, 0, 10, 11]);
/// # Ok::<(), miaonet::inspect::HexError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct HexReader {
    /// The lines that have ended, and the characters read of the current one.
    lines: u64,
    column: u64,
    /// Whether a `\n` would be the second half of `\r\n`.
    after_return: bool,
    word: Word,
    /// Inside Python's `b'…'`, where a digit without `\x` is a character.
    in_byte_string: bool,
    /// The start of a character of several bytes.
    partial: Vec<u8>,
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
    ZeroX,
    Backslash,
    BackslashX,
}

/// Text that is not hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {fault}")]
pub struct HexError {
    /// The line, counted from 1.
    pub line: u64,
    /// The character in that line, counted from 1.
    pub column: u64,
    /// What is wrong there.
    pub fault: HexFault,
}

/// The cause of a [`HexError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HexFault {
    /// A character that is neither a digit nor a separator.
    #[error("{0:?} is not a hex digit")]
    Unexpected(char),
    /// A digit without its pair, or a prefix without digits.
    #[error("a byte needs two hex digits")]
    HalfByte,
    /// A character among `\x` escapes, which would stand for itself and not for a digit.
    #[error(r"{0:?} is a character here: write each byte as \xNN")]
    Unescaped(char),
    /// UTF-16, by its byte-order mark.
    #[error("the text is UTF-16: save it as UTF-8")]
    Utf16,
    /// Bytes that are not text.
    #[error("this is not UTF-8 text: for raw bytes, pass `--binary`")]
    NotText,
}

impl HexReader {
    /// A reader at the start of its text.
    pub fn new() -> Self {
        Self::default()
    }

    /// The line being read, counted from 1.
    pub fn line(&self) -> u64 {
        self.lines + 1
    }

    /// Takes `text` up to the end of a line, or all of it, and appends its bytes to `out`.
    /// Returns whether a line ended.
    ///
    /// # Errors
    /// If it is not hex. The bytes before the fault are in `out`.
    pub fn read(&mut self, text: &mut &[u8], out: &mut Vec<u8>) -> Result<bool, HexError> {
        loop {
            self.take_pairs(text, out);
            let Some((&byte, rest)) = text.split_first() else { return Ok(false) };
            *text = rest;
            if let Some(c) = self.character(byte)?
                && self.take(c, out)?
            {
                return Ok(true);
            }
        }
    }

    /// Ends the text.
    ///
    /// # Errors
    /// If it ends in the middle of a byte or a character.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> Result<(), HexError> {
        if self.partial.is_empty() {
            self.end_word(out)
        } else {
            Err(self.fault_ahead(HexFault::NotText))
        }
    }

    /// Does what [`take`](Self::take) would for plain pairs of digits, which are most of any input.
    fn take_pairs(&mut self, text: &mut &[u8], out: &mut Vec<u8>) {
        let Word { prefix, digits, .. } = self.word;
        if prefix != Prefix::None
            || digits % 2 == 1
            || self.in_byte_string
            || !self.partial.is_empty()
        {
            return;
        }
        let before = out.len();
        let pair = |&[high, low]: &[u8; 2]| Some(digit(high.into())? << 4 | digit(low.into())?);
        out.extend(text.as_chunks().0.iter().map_while(pair));
        let taken = 2 * (out.len() - before);
        *text = &text[taken..];
        self.word.digits += taken as u64;
        self.column += taken as u64;
        self.after_return &= taken == 0;
    }

    /// The character that `byte` ends, if it ends one.
    fn character(&mut self, byte: u8) -> Result<Option<char>, HexError> {
        if byte.is_ascii() && self.partial.is_empty() {
            return Ok(Some(byte.into()));
        }
        self.partial.push(byte);
        let c = match str::from_utf8(&self.partial) {
            Ok(text) => text.chars().next(),
            Err(error) if error.error_len().is_none() => return Ok(None),
            Err(_) if byte >= 0xfe && (self.lines, self.column) == (0, 0) => {
                return Err(self.fault_ahead(HexFault::Utf16));
            }
            Err(_) => return Err(self.fault_ahead(HexFault::NotText)),
        };
        self.partial.clear();
        Ok(c)
    }

    /// Returns whether `c` ends a line.
    fn take(&mut self, c: char, out: &mut Vec<u8>) -> Result<bool, HexError> {
        let after_return = mem::replace(&mut self.after_return, c == '\r');
        let Word { prefix, digits, high } = self.word;
        let only_digit = (prefix == Prefix::None && digits == 1).then_some(high);
        match c {
            '\n' if after_return => return Ok(false),
            '\n' | '\r' => {
                self.end_word(out)?;
                (self.lines, self.column) = (self.lines + 1, 0);
                return Ok(true);
            }
            // A byte-order mark takes no column.
            '\u{feff}' => return self.end_word(out).map(|()| false),
            'x' | 'X' if prefix == Prefix::Backslash => self.word.prefix = Prefix::BackslashX,
            'x' | 'X' if only_digit == Some(0) => {
                self.word = Word { prefix: Prefix::ZeroX, ..Word::default() }
            }
            '\'' | '"' if only_digit == Some(0xb) => {
                (self.word, self.in_byte_string) = (Word::default(), true)
            }
            '\'' | '"' => {
                self.end_word(out)?;
                self.in_byte_string = false;
            }
            '\\' => {
                self.end_word(out)?;
                self.word.prefix = Prefix::Backslash;
            }
            _ if prefix == Prefix::BackslashX && digits < 2 || !self.in_byte_string => {
                self.take_plain(c, out)?
            }
            _ => return Err(self.fault_ahead(HexFault::Unescaped(c))),
        }
        self.column += 1;
        Ok(false)
    }

    fn take_plain(&mut self, c: char, out: &mut Vec<u8>) -> Result<(), HexError> {
        let Word { prefix, digits, high } = self.word;
        let fault = match digit(c) {
            Some(_) if prefix == Prefix::Backslash => HexFault::Unescaped(c),
            Some(_) if prefix == Prefix::BackslashX && digits == 2 => HexFault::Unescaped(c),
            Some(low) => {
                out.extend((digits % 2 == 1).then_some(high << 4 | low));
                self.word = Word { prefix, digits: digits + 1, high: low };
                return Ok(());
            }
            None if c.is_whitespace() || ",:;-[]{}()".contains(c) => return self.end_word(out),
            None if c.is_control() => HexFault::NotText,
            None => HexFault::Unexpected(c),
        };
        Err(self.fault_ahead(fault))
    }

    fn end_word(&mut self, out: &mut Vec<u8>) -> Result<(), HexError> {
        match mem::take(&mut self.word) {
            // Many languages print the byte 4 as `0x4`.
            Word { prefix: Prefix::ZeroX, digits: 1, high } => out.push(high),
            Word { prefix: Prefix::None, digits: 0, .. } => {}
            Word { digits, .. } if digits > 0 && digits % 2 == 0 => {}
            _ => {
                return Err(HexError {
                    line: self.line(),
                    column: self.column,
                    fault: HexFault::HalfByte,
                });
            }
        }
        Ok(())
    }

    /// An error at the character that is being read.
    fn fault_ahead(&self, fault: HexFault) -> HexError {
        HexError { line: self.line(), column: self.column + 1, fault }
    }
}

fn digit(c: char) -> Option<u8> {
    c.to_digit(16).map(|digit| digit as u8)
}
