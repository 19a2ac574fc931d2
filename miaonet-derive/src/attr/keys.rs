//! Which attributes go where, and what to say about one that does not.

use darling::ast::NestedMeta;
use syn::{Error, Meta, Path};

/// A place for attributes.
pub trait Keys {
    /// How a message names the place.
    const PLACE: &str;
    const KEYS: &[&str];
    /// Those of the keys that take no value.
    const FLAGS: &[&str];
}

macro_rules! places {
    ($($attrs:ident, $place:literal: $($key:ident)* [$($flag:ident)*];)*) => {
        $(impl Keys for super::$attrs {
            const PLACE: &str = $place;
            const KEYS: &[&str] = &[$(stringify!($key),)* $(stringify!($flag)),*];
            const FLAGS: &[&str] = &[$(stringify!($flag)),*];
        })*

        const PLACES: &[(&str, &[&str])] = &[$((super::$attrs::PLACE, super::$attrs::KEYS)),*];
    };
}

places! {
    FieldAttrs, "a field": repr endian slot magic when none len count until pad align tag encoding
        min max max_utf16 item key value args with [skip];
    VariantAttrs, "a variant": id magic [other to_server to_client];
    TypeAttrs, "a struct or enum": format endian tag text list max_depth max_memory magic frame
        checksum validate args to_server to_client derive crate [registry];
    FormatAttrs, "a format": endian tag text list max_depth max_memory context crate [];
    ChecksumAttrs, "`checksum(…)`": repr with endian [];
}

/// Words that people bring from other libraries, and how each is said here.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["big", "be"], "endian = big"),
    (&["little", "le"], "endian = little"),
    (&["bits", "bytes"], "repr = u4"),
    (&["varint"], "repr = varint"),
    (&["cond", "condition"], "when = …"),
    (&["size", "length", "bytes_read", "prefix"], "len = …"),
    (&["rest", "read_all"], "len = rest"),
    (&["terminator"], "until = …"),
    (&["ignore", "default"], "skip"),
    (&["ctx", "import"], "args(…)"),
    (&["reader", "writer", "parse_with", "write_with", "map", "codec"], "with = …"),
    (&["id_type", "repr"], "tag = u8"),
    (&["id_pat", "default"], "other"),
    (&["assert"], "validate = …"),
];

fn key(entry: &NestedMeta) -> Option<&Path> {
    match entry {
        NestedMeta::Meta(meta) => Some(meta.path()),
        NestedMeta::NameValueInvalidExpr(pair) => Some(&pair.path),
        NestedMeta::Lit(_) => None,
    }
}

/// Checks that `entry` is one of the attributes of `T`, and not among the `earlier` ones.
pub fn check<T: Keys>(entry: &NestedMeta, earlier: &[NestedMeta]) -> syn::Result<()> {
    let Some(path) = key(entry) else {
        return Err(Error::new_spanned(entry, format!("expected {}", any_of(T::KEYS))));
    };
    let name = crate::syntax::text(path);
    if earlier.iter().filter_map(key).any(|earlier| earlier.is_ident(&name)) {
        return Err(Error::new_spanned(path, format!("`{name}` is given twice: keep one")));
    }
    if T::KEYS.contains(&&*name) {
        if T::FLAGS.contains(&&*name) && !matches!(entry, NestedMeta::Meta(Meta::Path(_))) {
            return Err(Error::new_spanned(entry, format!("write this as just `{name}`")));
        }
        return Ok(());
    }
    let is_allowed =
        |form: &str| form.split([' ', '(']).next().is_some_and(|key| T::KEYS.contains(&key));
    let synonym = SYNONYMS.iter().find(|(words, form)| words.contains(&&*name) && is_allowed(form));
    let home = PLACES.iter().find(|(_, keys)| keys.contains(&&*name));
    let message = match (synonym, home) {
        (Some((_, form)), _) => {
            format!("{} has no attribute `{name}`: say it as in `{form}`", T::PLACE)
        }
        (None, Some((home, _))) => format!("`{name}` goes on {home}, not on {}", T::PLACE),
        (None, None) => unknown("attribute", &name, T::KEYS),
    };
    Err(Error::new_spanned(path, message))
}

/// The message for `name`, which is none of `known`.
pub fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let distance = |known: &&&str| strsim::damerau_levenshtein(&plain(name), &plain(known));
    match known.iter().min_by_key(distance).filter(|near| distance(near) <= name.len().div_ceil(3))
    {
        Some(near) => format!("unknown {what} `{name}`: did you mean `{near}`?"),
        None => format!("unknown {what} `{name}`: expected {}", any_of(known)),
    }
}

fn any_of(names: &[&str]) -> String {
    format!("one of `{}`", names.join("`, `"))
}
