//! Showing text and bytes that other people wrote.

use std::fmt::{self, Write};

/// Displays a value on one line, with nothing in it that a terminal would obey.
///
/// ```
/// # use miaonet_tools::Plain;
/// assert_eq!(Plain("a\n\x1b[2J喵").to_string(), r"a\n\u{1b}[2J喵");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Plain<T>(pub T);

impl<T: fmt::Display> fmt::Display for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| {
            if is_control(c) { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }
        })
    }
}

/// Whether `c` acts on the text around it: a control character, a line or paragraph separator, or
/// the start or end of a change of direction.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Appends two digits for each byte.
pub(crate) fn push_hex(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    hex::encode_to_slice(bytes, &mut out[start..]).expect("there are two digits for each byte");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_escapes_what_a_terminal_obeys_and_keeps_the_rest() {
        let shown = Plain("\r\u{9b}2J\u{202e}\u{2028}\u{7f} é 👩‍👧").to_string();
        assert_eq!(shown, r"\r\u{9b}2J\u{202e}\u{2028}\u{7f} é 👩‍👧");
    }
}
