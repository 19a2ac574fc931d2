//! Showing and cutting text that other people wrote.

use std::fmt;

use miaonet_schema::protocols::miaonet::{AreaMode, PlayerLocation};
pub(crate) use miaonet_tools::{Plain, is_control};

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
    fn wrap_breaks_at_spaces_and_then_between_characters() {
        let lines: Vec<_> = wrap("ab cd efg\n\n喵喵喵\n abcdefgh", 7).collect();
        assert_eq!(lines, ["ab cd", "efg", "喵喵", "喵", " abcdef", "gh"]);
    }
}
