//! The attributes as they are written, before any is checked against another.

mod keys;
mod value;
mod wrapper;

pub use keys::unknown;
pub use value::{Arg, Encoding, Endian, Int, IntKind, Magic, Named, Until, constant_bytes};
pub use wrapper::{List, Nested, Value};

use crate::Errors;
use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::Flag;
use keys::Keys;
use syn::{Attribute, Expr, Ident, Meta, Path, Type};

/// Parses all the attributes called `name`, as one list.
///
/// An entry with a mistake is reported and left out, so that the others still take effect.
pub fn parse<T: FromMeta + Keys + Default>(attrs: &[Attribute], name: &str, errors: &Errors) -> T {
    let mut entries = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match &attr.meta {
            Meta::List(list) => {
                entries.extend(
                    errors
                        .handle(NestedMeta::parse_meta_list(list.tokens.clone()))
                        .into_iter()
                        .flatten(),
                );
            }
            _ => errors.on(attr, format!("write this as `#[{name}(…)]`")),
        }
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
fn from_list<T: FromMeta + Keys>(entries: &[NestedMeta]) -> darling::Result<T> {
    let (mut errors, mut known) = (darling::Error::accumulator(), Vec::new());
    for entry in entries {
        if errors.handle(keys::check::<T>(entry, &known).map_err(Into::into)).is_some() {
            known.push(entry.clone());
        }
    }
    let parsed = errors.handle(T::from_list(&known));
    errors.finish().map(|()| parsed.expect("there was no error"))
}

/// `#[format(…)]`.
#[derive(Default, FromMeta)]
pub struct FormatAttrs {
    #[darling(flatten)]
    pub defaults: DefaultsAttrs,
    pub context: Option<Value<Type>>,
    #[darling(rename = "crate")]
    pub krate: Option<Value<Path>>,
}

/// What a format says, and what a type can override.
#[derive(Default, FromMeta)]
pub struct DefaultsAttrs {
    pub endian: Option<Value<Endian>>,
    pub tag: Option<Value<Int>>,
    pub text: Option<Nested<FieldAttrs>>,
    pub list: Option<Nested<FieldAttrs>>,
    pub max_depth: Option<Value<Expr>>,
    pub max_memory: Option<Value<Expr>>,
}

/// `#[packet(…)]` on a struct or an enum.
#[derive(Default, FromMeta)]
pub struct TypeAttrs {
    pub format: Option<Value<Type>>,
    #[darling(flatten)]
    pub defaults: DefaultsAttrs,
    pub magic: Option<Value<Magic>>,
    pub frame: Option<List<Named<Expr>>>,
    pub checksum: Option<Nested<ChecksumAttrs>>,
    pub validate: Option<Value<Expr>>,
    pub args: Option<List<Arg>>,
    pub registry: Flag,
    pub to_server: Option<Value<Ident>>,
    pub to_client: Option<Value<Ident>>,
    pub derive: Option<List<Path>>,
    #[darling(rename = "crate")]
    pub krate: Option<Value<Path>>,
}

#[derive(FromMeta)]
pub struct ChecksumAttrs {
    pub repr: Option<Value<Int>>,
    pub with: Option<Value<Expr>>,
    pub endian: Option<Value<Endian>>,
}

/// `#[packet(…)]` on a variant.
#[derive(Default, FromMeta)]
pub struct VariantAttrs {
    pub id: Option<Value<Expr>>,
    pub magic: Option<Value<Magic>>,
    pub other: Flag,
    pub to_server: Flag,
    pub to_client: Flag,
}

/// `#[packet(…)]` on a field; also the contents of `item(…)`, `text(…)` and their like.
#[derive(Default, FromMeta)]
pub struct FieldAttrs {
    pub repr: Option<Value<Int>>,
    pub endian: Option<Value<Endian>>,
    pub slot: Option<List<Named<Int>>>,
    pub magic: Option<Value<Magic>>,
    pub when: Option<Value<Expr>>,
    pub none: Option<Value<Expr>>,
    pub len: Option<Value<Expr>>,
    pub count: Option<Value<Expr>>,
    pub until: Option<Value<Until>>,
    pub pad: Option<Value<Expr>>,
    pub align: Option<Value<Expr>>,
    pub tag: Option<Value<Expr>>,
    pub encoding: Option<Value<Encoding>>,
    pub min: Option<Value<Expr>>,
    pub max: Option<Value<Expr>>,
    pub max_utf16: Option<Value<Expr>>,
    pub item: Option<Nested<FieldAttrs>>,
    pub key: Option<Nested<FieldAttrs>>,
    pub value: Option<Nested<FieldAttrs>>,
    pub args: Option<List<Expr>>,
    pub with: Option<Value<Type>>,
    pub skip: Flag,
}

impl FieldAttrs {
    /// The name of each attribute that is present, but for `skip`.
    pub fn keys(&self) -> Vec<&Ident> {
        macro_rules! keys {
            ($($attr:ident)*) => { [$(self.$attr.as_ref().map(|attr| &attr.key)),*] };
        }
        let keys = keys!(
            repr endian slot magic when none len count until pad align tag encoding min max max_utf16
            item key value args with
        );
        keys.into_iter().flatten().collect()
    }
}
