//! Registries, and their direction enums.

use super::{Direction, Enum, KeptId, Packet, Registry, Variant};
use crate::Errors;
use crate::attr::TypeAttrs;
use crate::syntax::{mentions, param_name, text};
use std::collections::HashMap;
use syn::{Fields, Generics, Ident, Type};

pub fn registry(attrs: &TypeAttrs, variants: &[Variant], errors: &Errors) -> Option<Registry> {
    let parts = [(&attrs.to_server, Direction::ToServer), (&attrs.to_client, Direction::ToClient)];
    let parts: Vec<_> =
        parts.iter().filter_map(|(part, direction)| Some((part.as_ref()?, *direction))).collect();
    attrs.registry.as_ref()?;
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

    /// The type that it holds, if it is a tuple variant of one field, and has one ID.
    pub fn member(&self) -> Option<&Type> {
        match &self.syntax.fields {
            Fields::Unnamed(fields)
                if fields.unnamed.len() == 1 && matches!(self.kept_id, KeptId::Nowhere) =>
            {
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
