//! The value of a fact: text, with each piece marked that a comparison must see past.

use super::{Path, Stored};
use crate::layout::Interval;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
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
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Phrase(pub Vec<Piece>);

/// A stretch of a [`Phrase`]. Its text is escaped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    Whole(i128),
    Float(f64),
    Ids(Interval),
    Stored(Stored),
    /// A bit of the slot before it.
    Bit(u32),
    /// The path of a field or slot. Its place matters, and its name does not.
    Part(String),
    /// The place where a field or slot starts.
    Start(String),
    /// The place where one ends.
    End(String),
    /// A name and what it stands for, which is all that matters.
    Named(String, String),
    /// A field of an arg or item. Either its name or its position may change.
    Member(String, usize),
    /// A user's code, which may be renamed.
    Code(Path),
    /// An enum's IDs, from its least variant to its greatest.
    Order(Vec<i128>),
    /// An enum's IDs, each with what `as` makes of its variant.
    Casts(Vec<(i128, i128)>),
    /// The Rust types of the numbers that an expression computes with and, unless it is a hook,
    /// those of the operators whose width matters.
    Widths(String, Option<String>),
}

impl Piece {
    pub fn text(text: impl Display) -> Self {
        Self::Text(escape(text))
    }

    pub fn named(name: &str, value: impl Display) -> Self {
        let (name, value) = (escape(name.replace(" = ", "=")), escape(value));
        if name == value { Self::Text(value) } else { Self::Named(name, value) }
    }

    pub fn code(rust_name: &str) -> Self {
        Self::Code(Path(escape(Path::new(rust_name).0.replace(" = ", "="))))
    }

    /// Reads what stood in braces.
    fn parse_marked(text: &str) -> Option<Self> {
        if let Some((name, value)) = text.split_once(" = ") {
            return Some(Self::Named(name.into(), value.into()));
        }
        let Some((word, rest)) = text.split_once(' ') else { return Some(Self::Part(text.into())) };
        let pair = |pair: &str| {
            let (id, discriminant) = pair.split_once(':')?;
            id.parse().ok().zip(discriminant.parse().ok())
        };
        Some(match word {
            "from" => Self::Start(rest.into()),
            "to" => Self::End(rest.into()),
            "member" => {
                let (name, position) = rest.split_once(' ')?;
                Self::Member(name.into(), position.parse().ok()?)
            }
            "code" => Self::Code(Path(rest.into())),
            "order" => {
                Self::Order(rest.split(' ').map(|id| id.parse().ok()).collect::<Option<_>>()?)
            }
            "casts" => Self::Casts(rest.split(' ').map(pair).collect::<Option<_>>()?),
            "widths" => match rest.split_once(" for ") {
                Some((operands, operators)) => {
                    Self::Widths(operands.into(), Some(operators.into()))
                }
                None => Self::Widths(rest.into(), None),
            },
            _ => return None,
        })
    }

    /// Reads a phrase that is just a number, or a range of them.
    fn parse_number(text: &str) -> Option<Self> {
        let ids = || {
            let (first, last) = text.split_once("..=")?;
            Some(Self::Ids(Interval { first: first.parse().ok()?, last: last.parse().ok()? }))
        };
        let number = text.parse().map(Self::Whole).ok().or_else(ids);
        number
            .or_else(|| text.parse().ok().map(Self::Float))
            .filter(|number| number.to_string() == text)
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Whole(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Ids(Interval { first, last }) => write!(f, "{first}..={last}"),
            Self::Stored(stored) => write!(f, "{stored}"),
            Self::Bit(bit) => write!(f, ".bit({bit})"),
            Self::Part(path) => write!(f, "{{{path}}}"),
            Self::Start(path) => write!(f, "{{from {path}}}"),
            Self::End(path) => write!(f, "{{to {path}}}"),
            Self::Named(name, value) => write!(f, "{{{name} = {value}}}"),
            Self::Member(name, position) => write!(f, "{{member {name} {position}}}"),
            Self::Code(Path(path)) => write!(f, "{{code {path}}}"),
            Self::Widths(operands, None) => write!(f, "{{widths {operands}}}"),
            Self::Widths(operands, Some(operators)) => {
                write!(f, "{{widths {operands} for {operators}}}")
            }
            Self::Order(ids) => {
                f.write_str("{order")?;
                ids.iter().try_for_each(|id| write!(f, " {id}"))?;
                f.write_str("}")
            }
            Self::Casts(pairs) => {
                f.write_str("{casts")?;
                pairs
                    .iter()
                    .try_for_each(|(id, discriminant)| write!(f, " {id}:{discriminant}"))?;
                f.write_str("}")
            }
        }
    }
}

fn escape(text: impl Display) -> String {
    ESCAPES.iter().fold(text.to_string(), |text, (plain, escaped)| text.replace(plain, escaped))
}

impl Phrase {
    /// Reads what `Display` prints.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(number) = Piece::parse_number(text) {
            return Some(Self(alloc::vec![number]));
        }
        let (mut phrase, mut rest) = (Self::default(), text);
        let bare = text.trim_start_matches('(');
        if let Some((stored, after)) = Stored::parse(bare) {
            phrase.push(Piece::Text(text[..text.len() - bare.len()].into()));
            phrase.push(Piece::Stored(stored));
            rest = after;
        }
        while let Some((before, marked)) = rest.split_once('{') {
            let (marked, after) = marked.split_once('}')?;
            phrase.push(Piece::Text(before.into()));
            phrase.push(Piece::parse_marked(marked)?);
            rest = after;
        }
        let bit = rest.strip_prefix(".bit(").and_then(|bit| bit.strip_suffix(')')?.parse().ok());
        phrase.push(bit.map_or(Piece::Text(rest.into()), Piece::Bit));
        Some(phrase)
    }

    fn push(&mut self, piece: Piece) {
        match (self.0.last_mut(), piece) {
            (_, Piece::Text(text)) if text.is_empty() => {}
            (Some(Piece::Text(last)), Piece::Text(text)) => last.push_str(&text),
            (_, piece) => self.0.push(piece),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let [Piece::Text(text)] = &self.0[..] { Some(text) } else { None }
    }

    pub fn as_whole(&self) -> Option<i128> {
        if let [Piece::Whole(number)] = self.0[..] { Some(number) } else { None }
    }

    pub fn as_ids(&self) -> Option<Interval> {
        match self.0[..] {
            [Piece::Whole(id)] => Some(Interval { first: id, last: id }),
            [Piece::Ids(ids)] => Some(ids),
            _ => None,
        }
    }

    /// The number that it starts with.
    pub fn stored(&self) -> Option<Stored> {
        self.0
            .iter()
            .find_map(|piece| if let Piece::Stored(stored) = piece { Some(*stored) } else { None })
    }

    /// The phrase as it would be declared, with the value of each named constant in a comment.
    pub fn plain(&self) -> String {
        self.declared(true)
    }

    /// The same, with no comments.
    pub fn as_written(&self) -> String {
        self.declared(false)
    }

    fn declared(&self, with_values: bool) -> String {
        let text = self.0.iter().map(|piece| match piece {
            Piece::Named(name, value) if with_values && is_informative(name, value) => {
                format!("{name} /* {value} */")
            }
            Piece::Part(name)
            | Piece::Start(name)
            | Piece::End(name)
            | Piece::Named(name, _)
            | Piece::Member(name, _)
            | Piece::Code(Path(name)) => name.clone(),
            _ => piece.to_string(),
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
        self.0.iter().try_for_each(|piece| piece.fmt(f))
    }
}

/// One thing, said in two ways that are mostly the same.
#[derive(Clone, Debug, Default)]
pub(crate) struct Statement {
    /// For a reference, and all that a version 1 record has.
    pub worded: Phrase,
    /// With all that the decoder depends on.
    pub exact: Phrase,
}

impl Statement {
    pub fn both(worded: impl Into<Self>, exact: impl Into<Self>) -> Self {
        Self { worded: worded.into().worded, exact: exact.into().exact }
    }

    /// What only the exact form says.
    pub fn aside(exact: impl Into<Self>) -> Self {
        Self::both("", exact)
    }

    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let next = next.into();
        next.worded.0.into_iter().for_each(|piece| self.worded.push(piece));
        next.exact.0.into_iter().for_each(|piece| self.exact.push(piece));
        self
    }

    pub fn join(items: impl IntoIterator<Item = impl Into<Self>>, between: &str) -> Self {
        let items = items.into_iter().map(Into::into);
        items.reduce(|all, item| all.then(between).then(item)).unwrap_or_default()
    }

    pub fn is_exact(&self) -> bool {
        self.worded.to_string() == self.exact.to_string()
    }
}

impl From<Phrase> for Statement {
    fn from(phrase: Phrase) -> Self {
        Self { worded: phrase.clone(), exact: phrase }
    }
}

impl From<Piece> for Statement {
    fn from(piece: Piece) -> Self {
        let mut phrase = Phrase::default();
        phrase.push(piece);
        phrase.into()
    }
}

impl From<&str> for Statement {
    fn from(text: &str) -> Self {
        Piece::text(text).into()
    }
}

impl From<i128> for Statement {
    fn from(number: i128) -> Self {
        Piece::Whole(number).into()
    }
}

impl From<Stored> for Statement {
    fn from(stored: Stored) -> Self {
        Piece::Stored(stored).into()
    }
}

/// Joins text, numbers, pieces and statements.
macro_rules! say {
    ($($item:expr),*) => { $crate::views::outline::Statement::default()$(.then($item))* };
}
pub(super) use say;
