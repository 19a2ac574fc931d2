//! Showing and cutting text that other people wrote.

use std::fmt::{self, Write};

use miaonet_schema::protocols::miaonet::{AreaMode, PlayerLocation};

/// Displays a value on one line, with nothing in it that a terminal would obey.
///
/// ```
/// # use miaonet::Plain;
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

/// Displays a location in words, such as `at Celeste/2-OldSite (B side), room 3`.
#[derive(Clone, Copy, Debug)]
pub struct Whereabouts<'a>(pub &'a PlayerLocation);

impl fmt::Display for Whereabouts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PlayerLocation { map_sid, map_side, map_room } = self.0;
        if map_sid.is_empty() {
            return f.write_str("in the menus");
        }
        write!(f, "at {map_sid}")?;
        match map_side {
            AreaMode::Normal => {}
            AreaMode::BSide => f.write_str(" (B side)")?,
            AreaMode::CSide => f.write_str(" (C side)")?,
            AreaMode::Other(side) => write!(f, " (side {side})")?,
        }
        if map_room.is_empty() {
            f.write_str(", debug map")
        } else {
            write!(f, ", room {map_room}")
        }
    }
}

/// Whether `c` acts on the text around it: a control character, a line or paragraph separator, or
/// the start or end of a change of direction.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The longest start of `text` that fits in `max` bytes.
pub(crate) fn clip(text: &str, max: usize) -> &str {
    &text[..text.floor_char_boundary(max)]
}

/// The lines of `text`, with any that is over `max` bytes broken at a space if it has one.
pub(crate) fn wrap(text: &str, max: usize) -> impl Iterator<Item = &str> {
    text.lines().flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let fits = clip(rest, max);
            let at_space = fits.rsplit_once(' ').filter(|_| fits.len() < rest.len());
            let line = at_space.map_or(fits, |(line, _)| line);
            let line = if line.is_empty() { fits } else { line };
            rest = rest[line.len()..].trim_start_matches(' ');
            (!line.is_empty()).then_some(line)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_escapes_what_a_terminal_obeys_and_keeps_the_rest() {
        let shown = Plain("\r\u{9b}2J\u{202e}\u{2028}\u{7f} é 👩‍👧").to_string();
        assert_eq!(shown, r"\r\u{9b}2J\u{202e}\u{2028}\u{7f} é 👩‍👧");
    }

    #[test]
    fn wrap_breaks_at_spaces_and_then_between_characters() {
        let lines: Vec<_> = wrap("ab cd efg\n\n喵喵喵\n abcdefgh", 7).collect();
        assert_eq!(lines, ["ab cd", "efg", "喵喵", "喵", " abcdef", "gh"]);
    }
}
