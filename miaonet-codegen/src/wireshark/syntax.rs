//! Lua's literals, comments and names.

use crate::plan::{Member, Num, Ty};
use crate::print::{Code, Names, snake};
use num_bigint::BigInt;
use std::fmt::Write;

pub const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not \
    or repeat return then true until while";

/// A string literal. What would not print as itself is escaped.
pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        if is_printable(c) && !c.is_ascii() {
            out.push(c);
        } else {
            push_escaped(&mut out, c.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
    out + "\""
}

pub fn quoted_bytes(bytes: &[u8]) -> String {
    let mut out = String::from('"');
    push_escaped(&mut out, bytes);
    out + "\""
}

fn push_escaped(out: &mut String, bytes: &[u8]) {
    for &byte in bytes {
        let _ = match byte {
            b'"' | b'\\' => write!(out, "\\{}", char::from(byte)),
            b' '..=b'~' => write!(out, "{}", char::from(byte)),
            _ => write!(out, "\\x{byte:02x}"),
        };
    }
}

fn is_printable(c: char) -> bool {
    matches!(c, '"' | '\'' | '\\') || c.escape_debug().len() == 1
}

/// The space after the dashes keeps `[[` from opening a long comment.
pub fn comment(code: &mut Code, lines: &[String]) {
    for line in lines {
        let line = line.replace(|c| !is_printable(c), " ");
        code.line(format!("-- {line}").trim_end());
    }
}

/// An integer as data: a number if Lua holds it exactly, and otherwise its digits in a string.
pub fn integer(value: impl Into<BigInt>) -> String {
    let value = value.into();
    if Num::holding(&value, &value).is_wide() { format!("\"{value}\"") } else { value.to_string() }
}

pub fn float(value: f64) -> String {
    match value {
        f64::INFINITY => "math.huge".into(),
        f64::NEG_INFINITY => "-math.huge".into(),
        _ if value.is_nan() => "(0 / 0)".into(),
        _ => format!("{value:?}"),
    }
}

pub fn table(entries: &[String]) -> String {
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

/// The key of each member. A variant keeps its name under `variant`.
pub fn member_keys(of: &Ty, members: &[Member]) -> Vec<String> {
    let is_variant = matches!(of, Ty::Variant(..));
    let mut names = Names::new(KEYWORDS).reserving(if is_variant { "variant" } else { "" });
    members.iter().map(|member| names.claim(&snake(&member.name))).collect()
}
