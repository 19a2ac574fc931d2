//! Hex as people paste it.
//!
//! This file splits text into lines and characters. A line is a row of a [`dump`], or else its
//! characters go to [`words`], or to one of the [`other_notations`] if that was asked for.

mod dump;
mod error;
mod other_notations;
mod words;

use std::{mem, str};

use self::dump::Dump;
use self::error::Slip;
pub use self::error::{HexError, HexFault};
use self::other_notations::{Base64, Decimal};
use self::words::Words;

/// How much of a line's start is kept, to tell what kind of line it is. The widest `xxd` fits.
const HEAD: usize = 1200;

/// Turns text into bytes, a piece at a time and in constant memory. It does no I/O.
///
/// It takes either case, `0x` and `\x` prefixes, and any white space, brackets, quotes or `,:;-`
/// between bytes. It also takes Python's `b'…'`, and dumps with offsets and a column of text. The
/// result does not depend on where the text is cut into pieces.
///
/// ```
/// use miaonet_tools::HexReader;
///
/// let (mut reader, mut text, mut bytes) = (HexReader::new(), &b"[0x04, 0x00]\r\n0A-0b"[..], Vec::new());
/// while !text.is_empty() {
///     reader.read(&mut text, &mut bytes)?;
/// }
/// reader.finish(&mut bytes)?;
/// assert_eq!(bytes, [4, 0, 10, 11]);
/// # Ok::<(), miaonet_tools::HexError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct HexReader {
    /// The lines that have ended, and the characters of the current one that `notation` has taken.
    lines: u64,
    column: u64,
    /// Whether a `\n` would be the second half of `\r\n`.
    after_return: bool,
    /// The start of a character of several bytes.
    partial: Vec<u8>,
    head: String,
    /// Whether the line has turned out not to be a row of a dump. Until then it waits in `head`.
    released: bool,
    /// The line's first fault. It is held until the line ends, which may show a better cause.
    fault: Option<HexError>,
    dump: Option<Dump>,
    notation: Notation,
}

#[derive(Clone, Debug)]
enum Notation {
    Hex(Words),
    Decimal(Decimal),
    Base64(Base64),
}

impl Default for Notation {
    fn default() -> Self {
        Self::Hex(Words::default())
    }
}

impl HexReader {
    /// A reader at the start of its text.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn decimal() -> Self {
        Self { notation: Notation::Decimal(Decimal::default()), ..Self::default() }
    }

    pub(crate) fn base64() -> Self {
        Self { notation: Notation::Base64(Base64::default()), ..Self::default() }
    }

    /// The line being read, counted from 1.
    pub fn line(&self) -> u64 {
        self.lines + 1
    }

    /// Takes `text` up to the end of a line at most, and appends its bytes to `out`. Returns whether
    /// a line of bytes ended. A whole dump counts as one, and so does a string of several lines.
    ///
    /// # Errors
    /// If it is not hex. The bytes before the fault are in `out`.
    pub fn read(&mut self, text: &mut &[u8], out: &mut Vec<u8>) -> Result<bool, HexError> {
        if self.head.is_empty() && self.dump.is_none() && self.partial.is_empty() {
            self.released |= dump::rules_out(text);
        }
        loop {
            self.take_pairs(text, out);
            let Some((&byte, rest)) = text.split_first() else { return Ok(false) };
            let ends_line = matches!(byte, b'\r' | b'\n') && self.partial.is_empty();
            // Only the line after a dump shows that it has ended. That line's bytes come next time.
            if (ends_line || self.head.len() >= HEAD) && self.leave_dump(ends_line)? {
                return Ok(true);
            }
            *text = rest;
            if mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n' {
                continue;
            }
            if ends_line {
                return self.end_line(out);
            }
            match self.character(byte) {
                Ok(None) => {}
                Ok(Some(c)) => self.take(c, out)?,
                Err(fault) => return Err(self.not_text(fault, out)),
            }
        }
    }

    /// Ends the text.
    ///
    /// # Errors
    /// If it ends in the middle of a byte, a character or a string.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> Result<(), HexError> {
        if !self.partial.is_empty() {
            return Err(self.not_text(HexFault::NotText, out));
        }
        self.leave_dump(true)?;
        self.end_line(out)?;
        self.close_dump()?;
        match &self.notation {
            Notation::Hex(words) => words.open_string().map_or(Ok(()), Err),
            _ => Ok(()),
        }
    }

    /// Does what [`take`](Self::take) would for plain pairs of digits, which are most of any input.
    fn take_pairs(&mut self, text: &mut &[u8], out: &mut Vec<u8>) {
        let Notation::Hex(words) = &mut self.notation else { return };
        let starts_with_digit = text.first().is_some_and(u8::is_ascii_hexdigit);
        if !starts_with_digit || !self.released || self.fault.is_some() || !self.partial.is_empty()
        {
            return;
        }
        let (taken, rest) = text.split_at(words.take_pairs(text, out));
        let kept = taken.len().min(HEAD.saturating_sub(self.head.len()));
        self.head.push_str(str::from_utf8(&taken[..kept]).unwrap_or_default());
        self.column += taken.len() as u64;
        *text = rest;
    }

    /// The character that `byte` ends, if it ends one.
    fn character(&mut self, byte: u8) -> Result<Option<char>, HexFault> {
        if byte.is_ascii() && self.partial.is_empty() {
            return Ok(Some(byte.into()));
        }
        self.partial.push(byte);
        let c = match str::from_utf8(&self.partial) {
            Ok(text) => text.chars().next(),
            Err(error) if error.error_len().is_none() => return Ok(None),
            Err(_) if byte >= 0xfe && self.lines == 0 && self.head.is_empty() => {
                return Err(HexFault::Utf16);
            }
            Err(_) => return Err(HexFault::NotText),
        };
        self.partial.clear();
        // A byte-order mark takes no column.
        Ok(c.filter(|&c| c != '\u{feff}' || !self.head.is_empty()))
    }

    fn not_text(&mut self, fault: HexFault, out: &mut Vec<u8>) -> HexError {
        self.release(out);
        self.fault.unwrap_or(self.error(Slip::here(fault)))
    }

    fn take(&mut self, c: char, out: &mut Vec<u8>) -> Result<(), HexError> {
        let is_kept = self.head.len() < HEAD;
        if !is_kept {
            self.release(out);
        }
        self.head.extend(is_kept.then_some(c));
        if self.released {
            self.pass_on(c, out);
        } else if self.dump.is_none() && !(self.may_be_dump() && dump::may_start(&self.head)) {
            self.release(out);
        }
        if is_kept || self.fault.is_none() { Ok(()) } else { self.judge_line() }
    }

    fn may_be_dump(&self) -> bool {
        matches!(&self.notation, Notation::Hex(words) if words.open_string().is_none())
    }

    /// Gives the notation what has waited of the line.
    fn release(&mut self, out: &mut Vec<u8>) {
        if !mem::replace(&mut self.released, true) {
            let head = mem::take(&mut self.head);
            head.chars().for_each(|c| self.pass_on(c, out));
            self.head = head;
        }
    }

    fn pass_on(&mut self, c: char, out: &mut Vec<u8>) {
        if self.fault.is_none() {
            let taken = match &mut self.notation {
                Notation::Hex(words) => words.take(c, (self.lines + 1, self.column + 1), out),
                Notation::Decimal(decimal) => decimal.take(c, out),
                Notation::Base64(base64) => base64.take(c, out),
            };
            self.fault = taken.err().map(|slip| self.error(slip));
            self.column += 1;
        }
    }

    /// Returns whether the line of bytes ends too.
    fn end_line(&mut self, out: &mut Vec<u8>) -> Result<bool, HexError> {
        let in_dump = (!self.released && self.may_be_dump())
            .then(|| dump::take_line(&mut self.dump, (self.lines + 1, &self.head), out))
            .flatten();
        let ended = match in_dump {
            Some(taken) => {
                taken.map(|()| self.dump.is_none()).map_err(|fault| self.line_error(fault))?
            }
            None => self.end_plain_line(out)?,
        };
        self.head.clear();
        (self.lines, self.column, self.released) = (self.lines + 1, 0, false);
        Ok(ended)
    }

    fn end_plain_line(&mut self, out: &mut Vec<u8>) -> Result<bool, HexError> {
        self.release(out);
        let ended = match &mut self.notation {
            _ if self.fault.is_some() => Ok(true),
            Notation::Hex(words) => words.end_line(out),
            Notation::Decimal(decimal) => decimal.end_number(out).map(|()| true),
            Notation::Base64(base64) => base64.end_group(out).map(|()| true),
        };
        self.fault = self.fault.or(ended.err().map(|slip| self.error(slip)));
        self.judge_line().map(|()| ended.unwrap_or(true))
    }

    /// The line's fault, if it has one. That it is in another notation is the best explanation.
    fn judge_line(&self) -> Result<(), HexError> {
        let (is_cut, is_bad) = (self.head.len() >= HEAD, self.fault.is_some());
        let cause = (self.may_be_dump())
            .then(|| other_notations::recognize(&self.head, is_cut, is_bad))
            .flatten();
        cause.map(|cause| self.line_error(cause)).or(self.fault).map_or(Ok(()), Err)
    }

    /// Ends the dump unless the line goes on with it, and says whether it did.
    fn leave_dump(&mut self, line_is_whole: bool) -> Result<bool, HexError> {
        match &self.dump {
            Some(dump) if !(line_is_whole && dump.claims(&self.head)) => {
                self.close_dump().map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn close_dump(&mut self) -> Result<(), HexError> {
        self.dump.take().map_or(Ok(()), Dump::close)
    }

    fn error(&self, Slip { fault, is_before }: Slip) -> HexError {
        HexError { line: self.line(), column: self.column + u64::from(!is_before), fault }
    }

    fn line_error(&self, fault: HexFault) -> HexError {
        HexError { line: self.line(), column: 1, fault }
    }
}
