//! What to say about an attribute that is unknown where it was written.

use super::table::{Attributes, places};
use darling::ast::NestedMeta;
use syn::{Error, Path};

/// Words that people bring from other libraries, and how each is said here.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["big", "be"], "endian = big"),
    (&["little", "le"], "endian = little"),
    (&["bits", "bytes"], "repr = u4"),
    (&["varint"], "repr = varint"),
    (&["cond", "condition"], "when = …"),
    (&["size", "bytes_read", "prefix"], "len = …"),
    (&["rest", "read_all"], "len = rest"),
    (&["terminator"], "until = …"),
    (&["ignore"], "skip"),
    (&["ctx", "import"], "args(…)"),
    (&["reader", "writer", "parse_with", "write_with", "map", "codec"], "with = …"),
    (&["transform", "process", "map_stream"], "via = …"),
    (&["id_type", "repr"], "tag = u8"),
    (&["id_pat", "default"], "other"),
    (&["assert"], "validate = …"),
];

fn key(entry: &NestedMeta) -> Option<&Path> {
    if let NestedMeta::Meta(meta) = entry { Some(meta.path()) } else { None }
}

/// Checks that `entry` is one of the attributes of `T`, and not among the `earlier` ones.
pub fn check<T: Attributes>(entry: &NestedMeta, earlier: &[NestedMeta]) -> syn::Result<()> {
    let keys = T::keys();
    let Some(path) = key(entry) else {
        return Err(Error::new_spanned(entry, format!("expected {}", any_of(&keys))));
    };
    let name = crate::syntax::text(path);
    if earlier.iter().filter_map(key).any(|earlier| earlier.is_ident(&name)) {
        return Err(Error::new_spanned(path, format!("`{name}` is given twice: keep one")));
    }
    if keys.contains(&&*name) {
        return Ok(());
    }
    let is_allowed =
        |form: &str| form.split([' ', '(']).next().is_some_and(|key| keys.contains(&key));
    let synonym = SYNONYMS.iter().find(|(words, form)| words.contains(&&*name) && is_allowed(form));
    let home = places().into_iter().find(|(_, keys)| keys.contains(&&*name));
    let message = match (synonym, home) {
        (Some((_, form)), _) => {
            format!("{} has no attribute `{name}`: say it as in `{form}`", T::PLACE)
        }
        (None, Some((home, _))) => format!("`{name}` goes on {home}, not on {}", T::PLACE),
        (None, None) => unknown("attribute", &name, &keys),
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
