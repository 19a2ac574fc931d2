//! Cuts JSON into tokens, and checks its syntax on the way.

use serde::de::IgnoredAny;

use super::MAX_DEPTH;

/// A value or a key.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    /// The index of the first token after all that this one holds.
    pub next: u32,
    /// Its first byte, which tells its type.
    pub first: u8,
    pub has_escapes: bool,
}

pub(super) enum Stop {
    Syntax,
    /// The array or object at this offset is one too many.
    TooDeep(usize),
}

/// What may come next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Value,
    Key,
    Colon,
    /// A comma or a closing bracket; or, outside all brackets, nothing.
    End,
}

/// The tokens of `text`, which is shorter than 4 GiB, in the order in which they start.
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, Stop> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::<Token>::with_capacity(bytes.len().min(256) / 4);
    // Until an array or an object closes, its `next` is the one that holds it.
    let (mut at, mut due, mut open, mut depth) = (0, Due::Value, 0, 0);
    while let Some(&first) = bytes.get(at) {
        let (start, index) = (at, tokens.len() as u32);
        let (mut next, mut has_escapes) = (index + 1, false);
        at += 1;
        match (first, due) {
            (b'"', Due::Key | Due::Value) => {
                (at, has_escapes) = string_end(text, start).ok_or(Stop::Syntax)?;
                due = if due == Due::Key { Due::Colon } else { Due::End };
            }
            (b':', Due::Colon) => {
                due = Due::Value;
                continue;
            }
            (b',', Due::End) if depth > 0 => {
                due = if tokens[open as usize].first == b'{' { Due::Key } else { Due::Value };
                continue;
            }
            (b' ' | b'\t' | b'\r' | b'\n', _) => continue,
            (b'[' | b'{', Due::Value) if depth == MAX_DEPTH => return Err(Stop::TooDeep(start)),
            (b'[' | b'{', Due::Value) => {
                (next, open, depth) = (open, index, depth + 1);
                due = if first == b'{' { Due::Key } else { Due::Value };
            }
            (b']' | b'}', _) if depth > 0 && (due == Due::End || open + 1 == index) => {
                let closed = &mut tokens[open as usize];
                if !matches!([closed.first, first], [b'[', b']'] | [b'{', b'}']) {
                    return Err(Stop::Syntax);
                }
                (open, closed.next, closed.end) = (closed.next, index, at as u32);
                (due, depth) = (Due::End, depth - 1);
                continue;
            }
            (_, Due::Value) => {
                let rest = after_literal(&bytes[start..]).ok_or(Stop::Syntax)?;
                (at, due) = (bytes.len() - rest.len(), Due::End);
            }
            _ => return Err(Stop::Syntax),
        }
        tokens.push(Token { start: start as u32, end: at as u32, next, first, has_escapes });
    }
    if due == Due::End && depth == 0 { Ok(tokens) } else { Err(Stop::Syntax) }
}

/// The offset after the string that opens at `start`, and whether it has escapes.
#[inline]
fn string_end(text: &str, start: usize) -> Option<(usize, bool)> {
    let (mut at, mut has_escapes) = (start + 1, false);
    loop {
        match text.as_bytes().get(at)? {
            b'"' => break,
            b'\\' => (at, has_escapes) = (at + 2, true),
            ..b' ' => return None,
            _ => at += 1,
        }
    }
    let is_valid = !has_escapes || serde_json::from_str::<IgnoredAny>(&text[start..=at]).is_ok();
    is_valid.then_some((at + 1, has_escapes))
}

/// What follows the number or the word that `bytes` start with.
#[inline]
fn after_literal(bytes: &[u8]) -> Option<&[u8]> {
    let whole = match bytes {
        [b't', ..] => return bytes.strip_prefix(b"true"),
        [b'f', ..] => return bytes.strip_prefix(b"false"),
        [b'n', ..] => return bytes.strip_prefix(b"null"),
        [b'-', digits @ ..] | digits => digits,
    };
    let rest = whole.strip_prefix(b"0").or_else(|| after_digits(whole))?;
    match rest.strip_prefix(b".").map_or(Some(rest), after_digits)? {
        [b'e' | b'E', b'+' | b'-', power @ ..] | [b'e' | b'E', power @ ..] => after_digits(power),
        rest => Some(rest),
    }
}

#[inline]
fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
    let count = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (count > 0).then(|| &bytes[count..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_syntax_is_just_that_of_serde_json() {
        #[rustfmt::skip]
        const PIECES: &[&str] = &[
            "[", "[", "]", "]", "{", "}", ",", ",", ":", r#"{"k":"#, r#""é""#, "\"", "\\", r#""\u00e9\n""#,
            "u", "0", "1", "-", "+", ".", "e", "E", "true", "false", "null", "nul", " ", "\n", "\x0c", "é",
        ];

        let (mut rng, mut valid) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..200_000 {
            let inside = (0..rng.usize(..7)).map(|_| PIECES[rng.usize(..PIECES.len())]);
            let inside: String = inside.collect();
            let (before, after) =
                [("", ""), ("[", "]"), (r#"{"a":"#, "}"), ("{", "}")][rng.usize(..4)];
            let text = [before, &inside, after].concat();
            let is_valid = serde_json::from_str::<IgnoredAny>(&text).is_ok();
            assert_eq!(tokens(&text).is_ok(), is_valid, "{text}");
            valid += usize::from(is_valid);
        }
        assert!(valid > 10_000, "{valid}");
    }
}
