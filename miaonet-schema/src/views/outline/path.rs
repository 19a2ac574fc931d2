//! The names of Rust items.

use alloc::string::String;

/// The full name of a user's codec, integer or function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Path(pub String);

impl Path {
    /// Leaves out what a new compiler may change: lifetimes, and the modules of its own library.
    pub fn new(rust_name: &str) -> Self {
        let is_standard =
            |word: &str| ["core::", "alloc::", "std::"].iter().any(|of| word.starts_with(of));
        Self(shorten(rust_name, is_standard))
    }

    /// Whether `new` may be this item by a new name. With other generic arguments, or with the same
    /// name in another module, it is taken for another item.
    pub fn may_be(&self, new: &Self) -> bool {
        let [(old_name, old_arguments), (new_name, new_arguments)] = [self, new].map(Self::split);
        self == new || old_name != new_name && old_arguments == new_arguments
    }

    /// Its last name, and its generic arguments.
    pub fn split(&self) -> (&str, &str) {
        let (path, arguments) = self.0.split_at(self.0.find('<').unwrap_or(self.0.len()));
        (path.rsplit("::").next().unwrap_or(path), arguments)
    }
}

/// `a::B<'_, [c::D; 2]>` as `B<[D, 2]>`.
pub(crate) fn short_name(rust_name: &str) -> String {
    shorten(rust_name, |_| true)
}

/// `text`, with `Self` for each mention of the type `owner`, which may then be renamed.
pub(super) fn relative_to(owner: &str, text: &str) -> String {
    let owner = owner.split('<').next().unwrap_or(owner);
    let word = |word: &str| match word.strip_prefix(owner) {
        Some(rest) if !rest.starts_with(is_in_name) => ["Self", rest].concat(),
        _ => word.into(),
    };
    words(text).map(word).collect()
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', ' ', '&'])
}

fn shorten(rust_name: &str, loses_its_module: impl Fn(&str) -> bool) -> String {
    let last =
        |word| if loses_its_module(word) { str::rsplit(word, "::").next() } else { Some(word) };
    let short: String = words(rust_name).filter_map(last).collect();
    short.replace("'_, ", "").replace("<'_>", "").replace("&'_ ", "&").replace(';', ",")
}
