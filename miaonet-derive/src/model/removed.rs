//! Variants that `#[cfg]` may remove, which would renumber those after them.
//!
//! A derive is not shown what was removed, but the source of the enum's braces has it. That is not
//! always to be had, so it serves only to raise this error.

use super::Variant;
use crate::Errors;
use crate::syntax::mentions;
use proc_macro2::{TokenStream, TokenTree};
use syn::{DataEnum, DeriveInput};

/// A variant, as it was written.
struct Written {
    name: String,
    is_conditional: bool,
    is_numbered: bool,
}

pub fn check_ids_after_cfg(
    input: &DeriveInput,
    data: &DataEnum,
    variants: &[Variant],
    errors: &Errors,
) {
    let Some(written) =
        data.brace_token.span.join().source_text().and_then(|source| written(&source))
    else {
        return;
    };
    let mut conditional: Option<&str> = None;
    for Written { name, is_conditional, is_numbered } in &written {
        let kept = variants.iter().find(|variant| variant.syntax.ident == name);
        if kept.is_some_and(|variant| variant.ids.is_none()) {
            continue;
        }
        if let Some(earlier) =
            conditional.filter(|_| !kept.map_or(*is_numbered, |variant| variant.is_numbered))
        {
            errors.at(
                kept.map_or(&input.ident, |variant| &variant.syntax.ident).span(),
                format!("the ID of `{name}` would depend on whether `cfg` keeps `{earlier}`: give `{name}` an `id`"),
            );
        }
        conditional = is_conditional.then_some(name);
    }
}

fn written(source: &str) -> Option<Vec<Written>> {
    let source =
        source.strip_prefix('{')?.strip_suffix('}').filter(|source| source.contains("cfg"))?;
    let tokens: Vec<_> = source.parse::<TokenStream>().ok()?.into_iter().collect();
    let is = |wanted| move |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
    let variant = |tokens: &[TokenTree]| {
        let name = tokens.iter().position(|token| matches!(token, TokenTree::Ident(_)))?;
        let attrs = tokens[..name].iter().filter_map(|token| {
            if let TokenTree::Group(attr) = token { Some(attr.stream()) } else { None }
        });
        let is_cfg = |attr: TokenStream| {
            attr.into_iter().next().is_some_and(|path| path.to_string() == "cfg")
        };
        // What a macro's argument is called, and whether it has an `id`, cannot be seen here.
        let is_fragment = tokens[..name].iter().any(is('$'));
        let has_id =
            attrs.clone().any(|attr| mentions(attr, &|ident| ident == "id" || ident == "other"));
        Some(Written {
            name: tokens[name].to_string(),
            is_conditional: attrs.clone().any(is_cfg),
            is_numbered: is_fragment || has_id || tokens.iter().any(is('=')),
        })
    };
    Some(tokens.split(is(',')).filter_map(variant).collect())
}
