//! Identifiers that are legal, and that differ.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use std::collections::HashSet;

/// The names that are taken in one scope.
#[derive(Clone, Debug, Default)]
pub struct Names {
    taken: HashSet<String>,
    ignores_case: bool,
}

impl Names {
    /// A scope where each word of `reserved` is taken.
    pub fn new(reserved: &str) -> Self {
        Self::default().reserving(reserved)
    }

    /// Likewise, for names that must differ in more than their letter case.
    pub fn ignoring_case(reserved: &str) -> Self {
        Self { ignores_case: true, ..Self::default() }.reserving(reserved)
    }

    pub fn reserving(mut self, reserved: &str) -> Self {
        reserved.split_whitespace().for_each(|word| _ = self.take(word));
        self
    }

    /// `wanted` if it is free, or else that with `_`, `_2`, `_3`…
    pub fn claim(&mut self, wanted: &str) -> String {
        let suffixes =
            [String::new(), "_".into()].into_iter().chain((2..).map(|count| format!("_{count}")));
        self.first_free(wanted, suffixes)
    }

    /// `wanted` if it is free, or else that with `2`, `3`…
    pub fn claim_numbered(&mut self, wanted: &str) -> String {
        self.first_free(
            wanted,
            [String::new()].into_iter().chain((2..).map(|count: u32| count.to_string())),
        )
    }

    fn first_free(&mut self, wanted: &str, suffixes: impl Iterator<Item = String>) -> String {
        suffixes
            .map(|suffix| format!("{wanted}{suffix}"))
            .find(|name| self.take(name))
            .expect("suffixes never end")
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(&self.key(name))
    }

    fn take(&mut self, name: &str) -> bool {
        self.taken.insert(self.key(name))
    }

    fn key(&self, name: &str) -> String {
        if self.ignores_case { name.to_lowercase() } else { name.into() }
    }
}

/// A name in that style already keeps its capitals, as `TCPHeader` does.
pub fn pascal(name: &str) -> String {
    let is_pascal = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_pascal { name.into() } else { starting_well(ascii(name).to_upper_camel_case(), "N") }
}

pub fn camel(name: &str) -> String {
    starting_well(ascii(name).to_lower_camel_case(), "n")
}

pub fn snake(name: &str) -> String {
    starting_well(ascii(name).to_snake_case(), "n")
}

pub fn shouty(name: &str) -> String {
    starting_well(ascii(name).to_shouty_snake_case(), "N")
}

/// The languages disagree on which other letters a name may have, so those become their numbers.
fn ascii(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_ascii() { c.into() } else { format!("_u{:x}_", u32::from(c)) })
        .collect()
}

fn starting_well(name: String, prefix: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{prefix}{name}")
    }
}
