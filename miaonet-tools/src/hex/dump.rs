//! Rows of an offset, bytes and text, as `xxd`, `hexdump -C`, `od`, tcpdump and Wireshark print them.
//!
//! An offset is valid hex too, so a line starts a dump only if it has a mark that hex grouped by hand
//! would lack.

use super::{HexError, HexFault};

/// The most bytes that one `*` may stand for, which is the longest message.
const MAX_REPEAT: u64 = 1 << 20;

/// A dump that more rows may follow.
#[derive(Clone, Debug)]
pub(super) struct Dump {
    style: Style,
    next_offset: u64,
    last_row: Vec<u8>,
    /// The line of a `*`, which says that the last row repeats up to the next offset.
    star: Option<u64>,
}

/// How the offsets are written.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Style {
    digits: usize,
    colon: bool,
    /// The spaces before the first byte.
    gap: usize,
}

struct Row<'a> {
    style: Style,
    offset: u64,
    /// From the first byte on.
    body: &'a str,
}

/// Whether a line that begins like this could start a dump. Any other need not wait for its end.
pub(super) fn may_start(head: &str) -> bool {
    let (digits, rest) = split_offset(head);
    let mut after = rest.chars();
    match (digits.len(), after.next(), after.next()) {
        (0..=8, None, _) => true,
        (4..=8, Some(first), second) if first == ':' || first.is_whitespace() => {
            matches!(digits.len(), 6 | 7) || second.is_none_or(char::is_whitespace)
        }
        _ => false,
    }
}

/// Whether the start of `text` already shows that its first line starts no dump, as most do.
pub(super) fn rules_out(text: &[u8]) -> bool {
    let len = text.iter().take(12).take_while(|byte| matches!(byte, b' '..=b'~')).count();
    str::from_utf8(&text[..len]).is_ok_and(|head| !may_start(head))
}

/// Takes a line that starts a dump, or that `dump` [claims](Dump::claims). `None` for any other.
pub(super) fn take_line(
    dump: &mut Option<Dump>,
    (number, line): (u64, &str),
    out: &mut Vec<u8>,
) -> Option<Result<(), HexFault>> {
    if dump.is_none() && line.len() <= 8 {
        return None;
    }
    let line = with_plain_spaces(line);
    let Some(row) = Row::split(&line) else {
        let star = &mut dump.as_mut()?.star;
        *star = star.or((line.trim() == "*").then_some(number));
        return Some(Ok(()));
    };
    if dump.is_none() && row.starts_dump() {
        let (style, next_offset) = (row.style, row.offset);
        *dump = Some(Dump { style, next_offset, last_row: Vec::new(), star: None });
    }
    let taken = dump.as_mut()?.take(&row, out);
    // `hexdump` and `od` end with the length alone.
    dump.take_if(|_| row.body.is_empty());
    Some(taken)
}

impl Dump {
    /// Whether `line` belongs to this dump, rightly or not.
    pub fn claims(&self, line: &str) -> bool {
        let line = with_plain_spaces(line);
        let Some(Row { style, offset, body }) = Row::split(&line) else {
            return matches!(line.trim(), "" | "*");
        };
        if body.is_empty() {
            return !self.style.colon && style.digits == self.style.digits && style.digits >= 6;
        }
        // Wireshark's offsets gain a digit at 64 KiB.
        offset != 0 && (style == self.style || offset == self.next_offset && style.gap > 1)
    }

    pub fn close(self) -> Result<(), HexError> {
        self.star.map_or(Ok(()), |line| Err(HexError { line, column: 1, fault: HexFault::Repeat }))
    }

    fn take(&mut self, row: &Row<'_>, out: &mut Vec<u8>) -> Result<(), HexFault> {
        let missing = HexFault::MissingRows(self.next_offset);
        let skipped = row.offset.checked_sub(self.next_offset).ok_or(missing)?;
        let width = self.last_row.len() as u64;
        if self.star.take().is_some() {
            if skipped > MAX_REPEAT || skipped.checked_rem(width) != Some(0) {
                return Err(HexFault::Repeat);
            }
            out.extend(self.last_row.iter().cycle().take(skipped as usize));
        } else if skipped > 0 {
            return Err(missing);
        }
        self.last_row = row.bytes()?.0;
        out.extend_from_slice(&self.last_row);
        self.next_offset = row.offset + self.last_row.len() as u64;
        Ok(())
    }
}

impl<'a> Row<'a> {
    fn split(line: &'a str) -> Option<Self> {
        let (digits, rest) = split_offset(line);
        let after_colon = rest.strip_prefix(':');
        let rest = after_colon.unwrap_or(rest);
        let body = rest.trim_start();
        let (colon, gap) = (after_colon.is_some(), rest.len() - body.len());
        // Seven digits are `od`'s, in octal.
        let offset = u64::from_str_radix(digits, if digits.len() == 7 { 8 } else { 16 }).ok()?;
        let style = Style { digits: digits.len(), colon, gap };
        ((4..=8).contains(&digits.len()) && (gap > 0 || body.is_empty())).then_some(Self {
            style,
            offset,
            body,
        })
    }

    fn starts_dump(&self) -> bool {
        const FULL_ROW: usize = 16 * 3 - 1;
        let Style { digits, colon, gap } = self.style;
        let first_group = self.body.split(' ').next().unwrap_or_default();
        if first_group.is_empty() || hex::decode(first_group).is_err() {
            return false;
        }
        let is_laid_out = colon
            || digits == 7
            || first_group.len() == 2
                && (gap > 2 || digits == 6 || gap == 2 && self.body.len() >= FULL_ROW);
        let has_text = self.bytes().is_ok_and(|(_, has_text)| has_text);
        has_text || is_laid_out && (self.offset == 0 || colon && digits == 8)
    }

    /// The row's bytes, and whether text follows them. The text may look like more bytes, so it is
    /// found by being what the bytes before it spell.
    fn bytes(&self) -> Result<(Vec<u8>, bool), HexFault> {
        let (mut bytes, mut rest) = (Vec::new(), self.body.trim_end());
        while !rest.is_empty() {
            let (group, after) = rest.split_once(' ').unwrap_or((rest, ""));
            if self.style.digits == 7 && group.len() > 2 {
                return Err(HexFault::WordDump);
            }
            bytes.extend(hex::decode(group).map_err(|error| match error {
                hex::FromHexError::InvalidHexCharacter { c, .. } => HexFault::Unexpected(c),
                _ => HexFault::HalfByte,
            })?);
            rest = after.trim_start();
            let gap = 1 + after.len() - rest.len();
            if gap > 1 && spells(rest, &bytes) {
                return Ok((bytes, true));
            }
            let is_middle = gap == 2 && group.len() == 2 && bytes.len() == 8;
            if gap > 1 && !is_middle {
                return Err(HexFault::TextColumn);
            }
        }
        Ok((bytes, false))
    }
}

/// Whether `text` is the column for `bytes`. Tools differ in how they show spaces and what is not
/// ASCII, and in the bars around it.
fn spells(text: &str, bytes: &[u8]) -> bool {
    let is_telling = |byte: &u8| byte.is_ascii_graphic() && *byte != b'.';
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    [Some(text), between('|', '|'), between('>', '<')].into_iter().flatten().any(|text| {
        text.bytes().filter(is_telling).eq(bytes.iter().copied().filter(is_telling))
            && text.chars().filter(|&c| c != ' ').count()
                >= bytes.iter().filter(|&&byte| byte != b' ').count()
    })
}

/// The digits that a line starts with, and the rest of it.
fn split_offset(line: &str) -> (&str, &str) {
    let line = line.trim_start();
    let line = line.strip_prefix("0x").unwrap_or(line);
    line.split_at(line.bytes().take_while(u8::is_ascii_hexdigit).count())
}

/// Undoes what a web page or an editor may have done to the spaces.
fn with_plain_spaces(line: &str) -> String {
    line.replace('\t', "  ").replace(char::is_whitespace, " ")
}
