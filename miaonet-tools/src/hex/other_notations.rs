//! Decimal and base64. Either can pass for hex, so they are read only when asked for.

use std::mem;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::words::is_space;
use super::{HexFault, Slip};

/// Numbers from -128 to 255, as Java, Python and Rust print a list of bytes.
#[derive(Clone, Debug, Default)]
pub(super) struct Decimal {
    number: String,
}

impl Decimal {
    pub fn take(&mut self, c: char, out: &mut Vec<u8>) -> Result<(), Slip> {
        if is_between_numbers(c) {
            return self.end_number(out);
        }
        if !(c.is_ascii_digit() || c == '-') || self.number.len() == "-128".len() {
            return Err(Slip::here(HexFault::NotDecimal));
        }
        self.number.push(c);
        Ok(())
    }

    pub fn end_number(&mut self, out: &mut Vec<u8>) -> Result<(), Slip> {
        if !self.number.is_empty() {
            out.push(decimal_byte(&self.number).ok_or(Slip::before(HexFault::NotDecimal))?);
            self.number.clear();
        }
        Ok(())
    }
}

fn is_between_numbers(c: char) -> bool {
    is_space(c) || ",;[]{}()".contains(c)
}

fn decimal_byte(number: &str) -> Option<u8> {
    number.parse().ok().or_else(|| number.parse().ok().map(i8::cast_unsigned))
}

/// In either alphabet, with or without padding.
#[derive(Clone, Debug, Default)]
pub(super) struct Base64 {
    group: String,
}

impl Base64 {
    pub fn take(&mut self, c: char, out: &mut Vec<u8>) -> Result<(), Slip> {
        match c {
            '-' => self.group.push('+'),
            '_' => self.group.push('/'),
            _ if is_base64(c) || c == '=' => self.group.push(c),
            _ if is_space(c) || c == '"' => {}
            _ => return Err(Slip::here(HexFault::NotBase64)),
        }
        if self.group.len() < 4 {
            return Ok(());
        }
        self.end_group(out).map_err(|slip| Slip::here(slip.fault))
    }

    pub fn end_group(&mut self, out: &mut Vec<u8>) -> Result<(), Slip> {
        let bytes = STANDARD_PAD_INDIFFERENT.decode(mem::take(&mut self.group));
        out.extend(bytes.map_err(|_| Slip::before(HexFault::NotBase64))?);
        Ok(())
    }
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '+' || c == '/'
}

/// Which of these a line is in, judging by its `head`, which may be cut short. If the line is not
/// bad as hex, only a list in brackets counts.
pub(super) fn recognize(head: &str, is_cut: bool, is_bad: bool) -> Option<HexFault> {
    let head = head.trim_ascii();
    let fewest = if head.starts_with(['[', '{']) { Some(1) } else { is_bad.then_some(2) };
    if fewest.is_some_and(|fewest| looks_decimal(head, is_cut, fewest)) {
        Some(HexFault::Decimal)
    } else {
        (is_bad && looks_base64(head.trim_matches('"'), is_cut)).then_some(HexFault::Base64)
    }
}

fn looks_decimal(head: &str, is_cut: bool, fewest: usize) -> bool {
    let mut numbers: Vec<_> = head.split(is_between_numbers).filter(|n| !n.is_empty()).collect();
    numbers.truncate(numbers.len().saturating_sub(is_cut.into()));
    let is_printed = |n: &&str| decimal_byte(n).is_some() && (*n == "0" || !n.starts_with('0'));
    numbers.len() >= fewest && numbers.iter().all(is_printed)
}

/// Hex with a typing mistake is mostly decimal digits, and its letters are in one case.
fn looks_base64(head: &str, is_cut: bool) -> bool {
    let digits = head.trim_end_matches('=');
    let count = |is: fn(&u8) -> bool| digits.bytes().filter(is).count();
    let (upper, lower) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let is_unlike_hex = count(u8::is_ascii_hexdigit) < digits.len()
        && (upper > 0 && lower > 0 || upper > count(u8::is_ascii_digit));
    digits.chars().all(is_base64)
        && !digits.starts_with("0x")
        && (is_cut || head.len().is_multiple_of(4))
        && (digits.len() < head.len() || is_unlike_hex)
}
