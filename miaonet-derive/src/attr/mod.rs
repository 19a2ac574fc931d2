//! The attributes as they are written, before any is checked against another.

mod advice;
mod entries;
mod form;
mod table;
pub mod tokens;
mod value;

pub use advice::unknown;
pub use form::{List, Nested, Qualified, Scope, Value};
pub use table::*;
pub use value::{
    Arg, Encoding, Endian, Id, Int, IntKind, Magic, Named, Over, RunPosition, Until, constant_bytes,
};

use crate::Errors;
use darling::ast::NestedMeta;
use syn::{Attribute, Meta};

/// Parses all the attributes called `name`, as one list.
///
/// An entry with a mistake is reported and left out, so that the others still take effect.
pub fn parse<T: Attributes>(attrs: &[Attribute], name: &str, errors: &Errors) -> T {
    let mut entries = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match &attr.meta {
            Meta::List(list) => entries
                .extend(errors.handle(entries::parse(list.tokens.clone())).into_iter().flatten()),
            _ => errors.on(attr, format!("write this as `#[{name}(…)]`")),
        }
    }
    if entries.is_empty() {
        return T::default();
    }
    errors.handle(from_list(&entries)).unwrap_or_else(|| {
        let mut sound = Vec::new();
        for entry in entries {
            sound.push(entry);
            if from_list::<T>(&sound).is_err() {
                sound.pop();
            }
        }
        T::from_list(&sound).unwrap_or_default()
    })
}

/// `T::from_list`, with better words for an unknown or a repeated key.
fn from_list<T: Attributes>(entries: &[NestedMeta]) -> darling::Result<T> {
    let (mut errors, mut known) = (darling::Error::accumulator(), Vec::new());
    for entry in entries {
        if errors.handle(advice::check::<T>(entry, &known).map_err(Into::into)).is_some() {
            known.push(entry.clone());
        }
    }
    let parsed = errors.handle(T::from_list(&known));
    errors.finish().map(|()| parsed.expect("there was no error"))
}
