//! Variants, their IDs, and registries.

use super::body::Builder;
use super::{Direction, Enum, Id, Int, Packet, Registry, Step, Variant};
use crate::Errors;
use crate::attr::{self, TypeAttrs, VariantAttrs};
use crate::syntax::{literal, mentions, param_name, text};
use std::collections::HashMap;
use syn::{DataEnum, DeriveInput, Fields, Generics, Ident, Type};

impl Builder<'_> {
    pub fn enumeration(
        &mut self,
        input: &DeriveInput,
        data: &DataEnum,
        attrs: &TypeAttrs,
        tag: Option<Int>,
    ) -> Enum {
        if data.variants.is_empty() {
            self.errors
                .at(input.ident.span(), "an enum with no variants has no values to send: add one");
        }
        let has_bits = |variant: &syn::Variant| {
            let is_stated = |key| mentions(variant, &|ident| ident == key);
            variant.fields.len() > usize::from(is_stated("other")) || is_stated("magic")
        };
        if !data.variants.iter().any(has_bits) {
            self.run.finish(" on each variant. To put the enum in the run of the type that holds it, move this `tag` to that field");
        }
        let (header, mut next_id) = (self.clone(), Id { base: None, offset: 0 });
        let mut variants: Vec<Variant> = Vec::new();
        for syntax in &data.variants {
            let mut builder = Builder { nodes: self.nodes, ..header.clone() };
            let variant = builder.variant(syntax, attrs.registry.is_present(), &mut next_id);
            if variant.id.is_none() && variants.iter().any(|earlier| earlier.id.is_none()) {
                self.errors.at(syntax.ident.span(), "an enum has at most one `other` variant");
            }
            (self.nodes, self.cells) = (builder.nodes, self.cells.max(builder.cells));
            variants.push(variant);
        }
        check_literal_ids(&variants, self.errors);
        let registry = registry(attrs, &variants, self.errors);
        Enum { tag, repr: integer_repr(input), variants, registry, wrong_way: Vec::new() }
    }

    fn variant(&mut self, syntax: &syn::Variant, in_registry: bool, next_id: &mut Id) -> Variant {
        let attrs: VariantAttrs = attr::parse(&syntax.attrs, "packet", self.errors);
        let catch_all = attrs.other.is_present();
        if catch_all && syntax.fields.is_empty() {
            let message =
                format!("`other` needs a field for the unknown ID, as in `{}(u8)`", syntax.ident);
            self.errors.at(attrs.other.span(), message);
        }
        if let Some(id) = attrs.id.as_ref().filter(|_| catch_all) {
            self.errors.at(
                id.key.span(),
                "`other` takes every ID that is left, so it has none of its own: remove `id`",
            );
        }
        let stated = attrs
            .id
            .as_ref()
            .map(|id| &id.value)
            .or(syntax.discriminant.as_ref().map(|(_, id)| id));
        let id = (!catch_all).then(|| {
            let id = stated.map_or(next_id.clone(), |id| match literal(id) {
                Some(offset) => Id { base: None, offset },
                None => Id { base: Some(id.clone()), offset: 0 },
            });
            *next_id = Id { base: id.base.clone(), offset: id.offset.saturating_add(1) };
            id
        });
        for flag in [attrs.to_server, attrs.to_client]
            .iter()
            .filter(|flag| flag.is_present() && !in_registry)
        {
            self.errors.at(
                flag.span(),
                "only a registry's packets have a direction: add `registry` to the enum",
            );
        }
        let direction = match (attrs.to_server.is_present(), attrs.to_client.is_present()) {
            (true, false) => Direction::ToServer,
            (false, true) => Direction::ToClient,
            _ => Direction::Both,
        };
        if let Some(magic) = &attrs.magic {
            let magic = self.run.place_magic(magic, None);
            self.push(Step::Magic(magic, String::new()));
        }
        self.run.blame(syntax.ident.span());
        let body = self.finish(&syntax.fields, catch_all);
        Variant { syntax: syntax.clone(), id, direction, body }
    }
}

/// IDs that are named constants are checked when the compiler evaluates them.
fn check_literal_ids(variants: &[Variant], errors: &Errors) {
    let mut seen = HashMap::new();
    for variant in variants {
        if let Some(Id { base: None, offset: id }) = variant.id
            && let Some(earlier) = seen.insert(id, &variant.syntax.ident)
        {
            let name = &variant.syntax.ident;
            errors.at(
                name.span(),
                format!(
                    "`{name}` has ID {id}, and so has `{earlier}`: give one of them another `id`"
                ),
            );
        }
    }
}

fn integer_repr(input: &DeriveInput) -> Option<Ident> {
    let reprs = input.attrs.iter().filter(|attr| attr.path().is_ident("repr"));
    let mut tokens =
        reprs.filter_map(|attr| attr.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
    tokens.find_map(|token| match token {
        proc_macro2::TokenTree::Ident(ident) if ident.to_string().starts_with(['u', 'i']) => {
            Some(ident)
        }
        _ => None,
    })
}

fn registry(attrs: &TypeAttrs, variants: &[Variant], errors: &Errors) -> Option<Registry> {
    let parts = [(&attrs.to_server, Direction::ToServer), (&attrs.to_client, Direction::ToClient)];
    let parts: Vec<_> =
        parts.iter().filter_map(|(part, direction)| Some((part.as_ref()?, *direction))).collect();
    if let Some(derive) = attrs.derive.as_ref().filter(|_| parts.is_empty()) {
        errors.at(
            derive.key.span(),
            "`derive` is for direction enums: name one, as in `to_server = ToServer`",
        );
    }
    if !attrs.registry.is_present() {
        for (part, _) in parts {
            errors.at(part.key.span(), "only a registry has direction enums: add `registry`");
        }
        return None;
    }
    for key in
        attrs.validate.iter().map(|attr| &attr.key).chain(attrs.args.iter().map(|attr| &attr.key))
    {
        errors.at(
            key.span(),
            format!("a registry's packets are also sent on their own: put `{key}` on them"),
        );
    }
    for (part, direction) in &parts {
        if !variants.iter().any(|variant| variant.travels(*direction)) {
            errors.at(part.key.span(), "no packet travels this way: mark one, or remove this");
        }
    }
    let mut seen = HashMap::new();
    for (variant, member) in
        variants.iter().filter_map(|variant| Some((variant, variant.member()?)))
    {
        if let Some(earlier) = seen.insert(text(member), &variant.syntax.ident) {
            let name = &variant.syntax.ident;
            errors.on(
                member,
                format!(
                    "`{earlier}` holds this type too, so the type alone could not pick an ID: \
                     give `{name}` a newtype, or a named field as in `{name} {{ value: {} }}`",
                    text(member)
                ),
            );
        }
    }
    Some(Registry {
        parts: parts.iter().map(|(part, direction)| (part.value.clone(), *direction)).collect(),
        derives: attrs.derive.as_ref().map(|derive| derive.items.clone()).unwrap_or_default(),
    })
}

impl Variant {
    pub fn travels(&self, direction: Direction) -> bool {
        self.direction == direction || self.direction == Direction::Both
    }

    /// The type that it holds, if it is a tuple variant of one field, and not the catch-all.
    pub fn member(&self) -> Option<&Type> {
        match &self.syntax.fields {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 && self.id.is_some() => {
                Some(&fields.unnamed[0].ty)
            }
            _ => None,
        }
    }
}

impl Packet {
    /// The direction enums of a registry.
    pub fn parts(&self) -> Vec<Self> {
        let Some(whole @ Enum { registry: Some(registry), .. }) = &self.enumeration else {
            return Vec::new();
        };
        let part = |(ident, direction): &(Ident, Direction)| {
            let (variants, wrong_way): (Vec<_>, _) =
                whole.variants.iter().cloned().partition(|variant| variant.travels(*direction));
            let generics = used_generics(&self.generics, &variants);
            let enumeration =
                Enum { variants, wrong_way, registry: Some(Registry::default()), ..whole.clone() };
            Self { ident: ident.clone(), generics, enumeration: Some(enumeration), ..self.clone() }
        };
        registry.parts.iter().map(part).collect()
    }
}

/// An enum may not declare a parameter that none of its variants uses.
fn used_generics(generics: &Generics, variants: &[Variant]) -> Generics {
    let is_used = |param: &Ident| {
        variants.iter().any(|variant| mentions(&variant.syntax.fields, &|ident| ident == param))
    };
    let unused: Vec<_> =
        generics.params.iter().map(param_name).filter(|param| !is_used(param)).collect();
    let is_unused = |ident: &Ident| unused.contains(&ident);

    let mut used = generics.clone();
    used.params = used.params.into_iter().filter(|param| !is_unused(param_name(param))).collect();
    for param in used.type_params_mut() {
        param.bounds =
            param.bounds.iter().filter(|bound| !mentions(bound, &is_unused)).cloned().collect();
        param.default.take_if(|(_, default)| mentions(&*default, &is_unused));
    }
    for param in used.lifetimes_mut() {
        param.bounds =
            param.bounds.iter().filter(|bound| !is_unused(&bound.ident)).cloned().collect();
    }
    if let Some(clause) = &mut used.where_clause {
        clause.predicates = clause
            .predicates
            .iter()
            .filter(|bound| !mentions(bound, &is_unused))
            .cloned()
            .collect();
    }
    used
}
