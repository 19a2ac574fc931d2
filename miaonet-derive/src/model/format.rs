//! A format, and a type's overrides of one.

use super::bit_run::BitRun;
use super::body::Builder;
use super::packet::crate_path;
use super::{Int, Node, Origin};
use crate::attr::{self, DefaultsAttrs, Endian, FieldAttrs, FormatAttrs, Nested};
use crate::syntax::mentions;
use crate::{Errors, check};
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
    pub max_stack: Option<Expr>,
    /// Whether the type is a bit stream.
    pub bits: bool,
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
            tag: tag.map(|tag| BitRun::new(errors).place(tag, None)),
            deprecated: mentions(input, &|ident| ident == "deprecated"),
        }
    }
}

impl Defaults {
    pub fn new(attrs: &DefaultsAttrs, errors: &Errors) -> Self {
        check::defaults_are_for_any_field(attrs, errors);
        Self {
            endian: attrs.endian.as_ref().map(|endian| endian.value),
            text: attrs.text.as_ref().map(|text| default_node(text, errors)),
            list: attrs.list.as_ref().map(|list| default_node(list, errors)),
            max_depth: attrs.max_depth.as_ref().map(|max| max.value.clone()),
            max_memory: attrs.max_memory.as_ref().map(|max| max.value.clone()),
            max_stack: attrs.max_stack.as_ref().map(|max| max.value.clone()),
            bits: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        let Self { endian, text, list, max_depth, max_memory, max_stack, bits } = self;
        let has_limit = [max_depth, max_memory, max_stack].into_iter().any(Option::is_some);
        endian.is_none() && text.is_none() && list.is_none() && !has_limit && !bits
    }
}

fn default_node(Nested { key, attrs }: &Nested<FieldAttrs>, errors: &Errors) -> Node {
    let node = Builder::new(errors).node(attrs, key.span(), false);
    if node.len.iter().chain(&node.count).any(|source| matches!(source.origin, Origin::Let(_))) {
        errors.at(key.span(), "a default cannot use `ctx`: put this on the field");
    }
    node
}
