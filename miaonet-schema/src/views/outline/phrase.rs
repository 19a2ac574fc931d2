//! Text in which names are marked, so that a comparison can see past them.

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display};

/// What would be taken for a record's own punctuation, and what stands for it.
const ESCAPES: [(&str, &str); 6] = [
    (";", r"\x3b"),
    ("->", r"-\x3e"),
    ("{", r"\x7b"),
    ("}", r"\x7d"),
    ("\n", r"\x0a"),
    ("\r", r"\x0d"),
];

/// Text such as `{flags}.contains({Flags::DASH = 8})`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phrase(pub String);

/// A stretch of a [`Phrase`].
pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// The path of an earlier field or slot. Its place matters, and its name does not.
    Part(&'a str),
    /// A name and what it stands for, which is all that matters.
    Named(&'a str, &'a str),
}

impl Phrase {
    pub fn text(text: impl Display) -> Self {
        let escape = |text: String, (plain, escaped): &(&str, &str)| text.replace(plain, escaped);
        Self(ESCAPES.iter().fold(format!("{text}"), escape))
    }

    pub fn part(path: &str) -> Self {
        Self(format!("{{{path}}}"))
    }

    pub fn named(name: &str, value: impl Display) -> Self {
        let (name, value) = (Self::text(name.replace(" = ", "=")), Self::text(value));
        if name == value { value } else { Self(format!("{{{name} = {value}}}")) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.0.split(['{', '}']).enumerate().map(|(index, piece)| match piece.split_once(" = ") {
            _ if index % 2 == 0 => Piece::Text(piece),
            Some((name, value)) => Piece::Named(name, value),
            None => Piece::Part(piece),
        })
    }

    /// The phrase as it would be declared, with the value of each named constant in a comment.
    pub fn plain(&self) -> String {
        let text = self.pieces().map(|piece| match piece {
            Piece::Named(name, value) if is_informative(name, value) => {
                format!("{name} /* {value} */")
            }
            Piece::Text(text) | Piece::Part(text) | Piece::Named(text, _) => text.into(),
        });
        let printable = ESCAPES.iter().filter(|(plain, _)| !plain.contains(char::is_control));
        printable
            .fold(text.collect(), |text: String, (plain, escaped)| text.replace(escaped, plain))
    }
}

/// Whether `value` is that of a constant or a checksum, and not of a literal or an argument.
fn is_informative(name: &str, value: &str) -> bool {
    name.contains("::") || name.starts_with(char::is_uppercase) || value.starts_with("0x")
}

impl Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<i128> for Phrase {
    fn from(number: i128) -> Self {
        Self::text(number)
    }
}

/// Formats phrases, and text of our own that needs no escaping, into a phrase.
macro_rules! phrase {
    ($($arg:tt)*) => { $crate::views::outline::Phrase(alloc::format!($($arg)*)) };
}
pub(super) use phrase;
