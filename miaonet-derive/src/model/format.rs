//! A format, and a type's overrides of one.

use super::body::Builder;
use super::packet::crate_path;
use super::run::Run;
use super::{Int, Node, Origin};
use crate::Errors;
use crate::attr::{self, DefaultsAttrs, Endian, FieldAttrs, FormatAttrs, Nested};
use crate::syntax::mentions;
use syn::{DeriveInput, Expr, Generics, Ident, Path, Type};

pub struct Format {
    pub ident: Ident,
    pub generics: Generics,
    pub krate: Path,
    pub context: Option<Type>,
    pub defaults: Defaults,
    pub tag: Option<Int>,
    pub deprecated: bool,
}

/// All of a format that fields see, which leaves out `tag`.
#[derive(Clone, Default)]
pub struct Defaults {
    pub endian: Option<Endian>,
    pub text: Option<Node>,
    pub list: Option<Node>,
    pub max_depth: Option<Expr>,
    pub max_memory: Option<Expr>,
}

impl Format {
    pub fn new(input: &DeriveInput, errors: &Errors) -> Self {
        let attrs: FormatAttrs = attr::parse(&input.attrs, "format", errors);
        let tag = attrs.defaults.tag.as_ref().map(|tag| &tag.value);
        if let Some(narrow) = tag.filter(|tag| !tag.is_whole_bytes()) {
            errors.at(narrow.span, "a format's tag must be whole bytes: put a narrower one on the enum or on its field");
        }
        Self {
            ident: input.ident.clone(),
            generics: input.generics.clone(),
            krate: crate_path(attrs.krate),
            context: attrs.context.map(|context| context.value),
            defaults: Defaults::new(&attrs.defaults, errors),
            tag: tag.map(|tag| Run::new(errors).place(tag, None)),
            deprecated: mentions(input, &|ident| ident == "deprecated"),
        }
    }
}

impl Defaults {
    pub fn new(attrs: &DefaultsAttrs, errors: &Errors) -> Self {
        const LIST: &[&str] = &["len", "count", "until", "pad", "min", "max"];
        const TEXT: &[&str] =
            &["len", "count", "until", "pad", "min", "max", "encoding", "max_utf16"];

        Self {
            endian: attrs.endian.as_ref().map(|endian| endian.value),
            text: attrs.text.as_ref().map(|text| default_node(text, TEXT, errors)),
            list: attrs.list.as_ref().map(|list| default_node(list, LIST, errors)),
            max_depth: attrs.max_depth.as_ref().map(|max| max.value.clone()),
            max_memory: attrs.max_memory.as_ref().map(|max| max.value.clone()),
        }
    }

    pub fn is_empty(&self) -> bool {
        let Self { endian, text, list, max_depth, max_memory } = self;
        endian.is_none()
            && text.is_none()
            && list.is_none()
            && max_depth.is_none()
            && max_memory.is_none()
    }
}

fn default_node(
    Nested { key, attrs }: &Nested<FieldAttrs>,
    allowed: &[&str],
    errors: &Errors,
) -> Node {
    let keys = attrs.keys().into_iter().filter(|key| !allowed.iter().any(|name| key == name));
    for span in keys.map(Ident::span).chain(attrs.skip.is_present().then(|| attrs.skip.span())) {
        errors.at(
            span,
            format!("`{key}(…)` takes only `{}`: put this on the field", allowed.join("`, `")),
        );
    }
    let node = Builder::new(errors).node(attrs, key.span());
    if node.len.iter().chain(&node.count).any(|source| matches!(source.origin, Origin::Let(_))) {
        errors.at(key.span(), "a default cannot use `ctx`: put this on the field");
    }
    node
}
