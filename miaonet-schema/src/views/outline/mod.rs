//! A layout in words. The reference prints it, and a wire record stores and compares it.
//!
//! Everything is a [`Part`]: a name, and [`Layer`]s that say how it is stored, outermost first.
//! `frames: list; count u8 -> text UTF-8; len u16le` has two layers, of two [`Fact`]s each.
//! `words.rs` has every word, and says which of them a layout gets.

mod build;
mod checksum;
mod formula;
mod path;
mod phrase;
mod stored;
mod terminator;
mod terms;
mod words;

pub(crate) use path::{Path, short_name};
pub(crate) use phrase::{Phrase, Piece, Statement};
pub(crate) use stored::Stored;
pub(crate) use words::{Key, Rule, Shown, effects};

use crate::wire::Size;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Display};

/// Some messages, and every derived type that they hold.
#[derive(Clone)]
pub(crate) struct Outline {
    pub messages: Vec<Part>,
    /// The definitions that [`Key::Type`] names, in order of first use.
    pub types: Vec<Part>,
    /// Where each name is in `types`.
    positions: BTreeMap<String, usize>,
}

impl Outline {
    pub fn new(messages: Vec<Part>, types: Vec<Part>) -> Self {
        let positions = index_by(0..types.len(), |&at| types[at].name.clone());
        Self { messages, types, positions }
    }

    /// The definition that `layer` names, if it names one.
    pub fn definition(&self, layer: &Layer) -> Option<&Part> {
        self.named(layer.type_name()?)
    }

    pub fn named(&self, name: &str) -> Option<&Part> {
        self.positions.get(name).map(|&at| &self.types[at])
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.messages.iter().chain(&self.types).flat_map(Part::all_layers)
    }
}

/// The first of `items` for each key.
pub(crate) fn index_by<K: Ord, T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> BTreeMap<K, T> {
    let mut index = BTreeMap::new();
    for item in items {
        index.entry(key(&item)).or_insert(item);
    }
    index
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

    /// Its layers, and those of its parts at any depth.
    pub fn all_layers(&self) -> Vec<&Layer> {
        self.layers.iter().chain(self.parts.iter().flat_map(Self::all_layers)).collect()
    }

    pub fn is(&self, kind: Key) -> bool {
        self.outer().is(kind)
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
    pub fn new(key: Key, value: impl Into<Statement>) -> Self {
        Self { kind: Fact { key, value: value.into() }, facts: Vec::new() }
    }

    /// Adds a fact, if there is a value.
    pub fn with(mut self, key: Key, value: Option<impl Into<Statement>>) -> Self {
        self.facts.extend(value.map(|value| Fact { key, value: value.into() }));
        self
    }

    /// Adds a fact that is just its word, if it `holds`.
    pub fn marked(self, key: Key, holds: bool) -> Self {
        self.with(key, holds.then_some(""))
    }

    pub fn is(&self, kind: Key) -> bool {
        self.kind.key == kind
    }

    pub fn get(&self, key: Key) -> Option<&Phrase> {
        self.facts.iter().find(|fact| fact.key == key).map(|fact| &fact.value.exact)
    }

    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    /// The facts that a reference shows.
    pub fn shown(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(|fact| fact.key.shown() == Shown::Always)
    }

    pub fn type_name(&self) -> Option<&str> {
        self.kind.value.worded.as_text().filter(|_| self.is(Key::Type))
    }
}

/// As a record has it.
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
    pub value: Statement,
}

impl Fact {
    /// In a record, what comes before the exact form of the last fact.
    pub const EXACTLY: &str = "exactly";

    /// As it would be declared.
    pub fn plain(&self) -> String {
        self.keyed(self.value.worded.plain())
    }

    /// Its word, and then `value`.
    pub fn keyed(&self, value: impl Display) -> String {
        alloc::format!("{} {value}", self.key.word()).trim().into()
    }
}

impl Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.keyed(&self.value.worded))?;
        if self.value.is_exact() {
            Ok(())
        } else {
            write!(f, "; {} {}", Self::EXACTLY, self.value.exact)
        }
    }
}
