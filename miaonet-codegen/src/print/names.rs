//! Identifiers that are legal, and that differ.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use std::collections::{HashMap, HashSet};

/// The names that are taken in a scope, and in those around it.
#[derive(Clone, Debug, Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The number up to which each stem's names are known to be taken, so that none is tried twice.
    tried: HashMap<Stem, usize>,
    /// What [`Self::leave`] must undo, from the first to the latest.
    changes: Vec<Change>,
    ignores_case: bool,
}

/// A wanted name, and what goes between that and a number.
type Stem = (String, &'static str);

#[derive(Clone, Debug)]
enum Change {
    Took(String),
    /// With the number from before.
    Tried(Stem, usize),
}

impl Names {
    /// A scope where each word of `reserved` is taken.
    pub fn new(reserved: &str) -> Self {
        Self::default().reserving(reserved)
    }

    /// Like [`Self::new`], for names that must differ in more than their letter case.
    pub fn ignoring_case(reserved: &str) -> Self {
        Self { ignores_case: true, ..Self::default() }.reserving(reserved)
    }

    pub fn reserving(mut self, reserved: &str) -> Self {
        reserved.split_whitespace().for_each(|word| _ = self.reserve(word));
        self
    }

    /// `wanted` if it is free, or else that with `_`, `_2`, `_3`…
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut plain = [wanted.to_owned(), format!("{wanted}_")].into_iter();
        plain.find(|name| self.reserve(name)).unwrap_or_else(|| self.numbered(wanted, "_"))
    }

    /// `wanted` if it is free, or else that with `2`, `3`…
    pub fn claim_numbered(&mut self, wanted: &str) -> String {
        if self.reserve(wanted) { wanted.into() } else { self.numbered(wanted, "") }
    }

    fn numbered(&mut self, wanted: &str, separator: &'static str) -> String {
        let stem = (self.key(wanted), separator);
        let before = self.tried.get(&stem).copied().unwrap_or(1);
        let mut names = (before + 1..).map(|count| (count, format!("{wanted}{separator}{count}")));
        let (count, name) = names.find(|it| self.reserve(&it.1)).expect("numbers never end");
        self.tried.insert(stem.clone(), count);
        self.changes.push(Change::Tried(stem, before));
        name
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(&self.key(name))
    }

    /// Takes `name`, and says whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        let key = self.key(name);
        let is_free = self.taken.insert(key.clone());
        self.changes.extend(is_free.then_some(Change::Took(key)));
        is_free
    }

    /// Starts an inner scope, and gives what [`Self::leave`] takes at its end.
    pub fn enter(&self) -> usize {
        self.changes.len()
    }

    /// Frees the names of an inner scope.
    pub fn leave(&mut self, outer: usize) {
        for change in self.changes.drain(outer..).rev() {
            match change {
                Change::Took(key) => _ = self.taken.remove(&key),
                Change::Tried(stem, before) => _ = self.tried.insert(stem, before),
            }
        }
    }

    fn key(&self, name: &str) -> String {
        if self.ignores_case { name.to_lowercase() } else { name.into() }
    }
}

/// Whether `word` is one of `words`, which have spaces between them.
pub fn is_listed(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

/// A name that is in `PascalCase` already keeps its capitals, as `TCPHeader` does.
pub fn pascal(name: &str) -> String {
    let is_pascal = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_pascal {
        name.into()
    } else {
        starting_with_letter(ascii(name).to_upper_camel_case(), "N")
    }
}

pub fn camel(name: &str) -> String {
    starting_with_letter(ascii(name).to_lower_camel_case(), "n")
}

pub fn snake(name: &str) -> String {
    starting_with_letter(ascii(name).to_snake_case(), "n")
}

pub fn shouty(name: &str) -> String {
    starting_with_letter(ascii(name).to_shouty_snake_case(), "N")
}

/// The languages disagree on which other letters a name may have, so those become their numbers.
fn ascii(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_ascii() { c.into() } else { format!("_u{:x}_", u32::from(c)) })
        .collect()
}

fn starting_with_letter(name: String, prefix: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{prefix}{name}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_scope_frees_its_names_and_no_others() {
        let mut names = Names::new("at at3");
        assert_eq!(names.claim_numbered("at"), "at2");
        let outer = names.enter();
        assert_eq!(["at", "at", "len"].map(|it| names.claim_numbered(it)), ["at4", "at5", "len"]);
        names.leave(outer);
        assert_eq!(["at", "len", "at2"].map(|it| names.claim_numbered(it)), ["at4", "len", "at22"]);
        assert_eq!(["at"; 3].map(|it| names.claim(it)), ["at_", "at_2", "at_3"]);
    }

    /// Trying each from the start would take five billion tries.
    #[test]
    fn many_alike_are_numbered_in_linear_time() {
        let mut names = Names::default();
        let all = Vec::from_iter((0..100_000).map(|_| names.claim_numbered("at")));
        assert_eq!(all[99_999], "at100000");
    }
}
