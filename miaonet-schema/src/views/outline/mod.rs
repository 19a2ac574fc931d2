//! A layout in words. The reference prints it, and a wire record stores and compares it.
//!
//! Everything is a [`Part`]: a name, and [`Layer`]s that say how it is stored, outermost first.
//! `frames: list; count u8 -> text UTF-8; len u16le` has two layers, of two [`Fact`]s each.

mod build;
mod phrase;
mod scope;

pub(crate) use phrase::{Phrase, Piece};

use crate::wire::Size;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Display};

/// Some messages, and every derived type that they hold.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub messages: Vec<Part>,
    /// The definitions that [`Key::Type`] names, in order of first use.
    pub types: Vec<Part>,
}

impl Outline {
    /// The definition that `layer` names, if it names one.
    pub fn definition(&self, layer: &Layer) -> Option<&Part> {
        let name = layer.type_name()?;
        self.types.iter().find(|definition| definition.name == name)
    }
}

/// A type, a variant, a field, a hidden part or a flag.
#[derive(Clone, Default)]
pub(crate) struct Part {
    /// A tuple field has its position for a name, and an anonymous part a word in parentheses.
    pub name: String,
    /// There is at least one.
    pub layers: Vec<Layer>,
    /// What the last layer consists of.
    pub parts: Vec<Part>,
    /// Not kept in a record.
    pub doc: &'static [&'static str],
    /// Not kept in a record.
    pub size: Option<Size>,
}

impl Part {
    pub fn new(name: impl Into<String>, layer: Layer) -> Self {
        Self { name: name.into(), layers: vec![layer], ..Self::default() }
    }

    pub fn outer(&self) -> &Layer {
        &self.layers[0]
    }

    pub fn inner(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    pub fn is(&self, kind: Key) -> bool {
        self.outer().kind.key == kind
    }

    pub fn is_positional(&self) -> bool {
        self.name.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Its parts, apart from an enum's variants.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter(|part| !part.is(Key::Variant) && !part.is(Key::Flag))
    }

    pub fn all(&self, kind: Key) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter(move |part| part.is(kind))
    }

    /// The field of a newtype, or of a variant like one.
    pub fn sole_field(&self) -> Option<&Self> {
        let mut members = self.members();
        members.next().filter(|first| first.is_positional() && members.next().is_none())
    }
}

/// A kind of value or of container, and what more there is to say of it.
#[derive(Clone)]
pub(crate) struct Layer {
    pub kind: Fact,
    pub facts: Vec<Fact>,
}

impl Layer {
    pub fn new(key: Key, value: impl Into<Phrase>) -> Self {
        Self { kind: Fact { key, value: value.into() }, facts: Vec::new() }
    }

    /// Adds a fact, if there is a value.
    pub fn with(mut self, key: Key, value: Option<impl Into<Phrase>>) -> Self {
        self.facts.extend(value.map(|value| Fact { key, value: value.into() }));
        self
    }

    pub fn get(&self, key: Key) -> Option<&Phrase> {
        self.facts.iter().find(|fact| fact.key == key).map(|fact| &fact.value)
    }

    pub fn type_name(&self) -> Option<&str> {
        (self.kind.key == Key::Type).then(|| self.kind.value.as_str())
    }
}

impl Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        self.facts.iter().try_for_each(|fact| write!(f, "; {fact}"))
    }
}

/// A keyword, and what follows it.
#[derive(Clone)]
pub(crate) struct Fact {
    pub key: Key,
    pub value: Phrase,
}

impl Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.key.word(), self.value.as_str()) {
            (text, "") | ("", text) => f.write_str(text),
            (word, value) => write!(f, "{word} {value}"),
        }
    }
}

macro_rules! keys {
    ($($key:ident = $word:literal,)*) => {
        /// What a [`Fact`] is about. The words are in users' records, so they must not change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Key {
            $($key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key),*];

            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$key => $word,)*
                }
            }
        }
    };
}

keys! {
    // Definitions and what they list.
    Struct = "struct",
    Enum = "enum",
    Variant = "id",
    Flag = "flag",
    // Hidden parts. A tag may also be a fact of the field that holds its enum.
    Magic = "magic",
    Slot = "slot",
    Tag = "tag",
    Frame = "frame",
    Body = "body",
    Checksum = "checksum",
    // Containers.
    Optional = "optional",
    Aligned = "align",
    Region = "region",
    List = "list",
    Tuple = "tuple",
    // Values.
    Number = "",
    Bool = "bool",
    Uuid = "uuid",
    Text = "text",
    Bytes = "bytes",
    Type = "type",
    Custom = "custom",
    // How those are stored.
    Direction = "to",
    Len = "len",
    Count = "count",
    Until = "until",
    Pad = "pad",
    Repr = "repr",
    Args = "args",
    Check = "check",
    // Which values they refuse.
    Min = "min",
    Max = "max",
    MaxUtf16 = "max_utf16",
    MaxDepth = "max_depth",
    NonZero = "nonzero",
    Char = "char",
    Unique = "unique",
    Validate = "validate",
}
