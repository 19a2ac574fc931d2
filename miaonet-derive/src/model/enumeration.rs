//! Variants and their IDs.

use super::body::Builder;
use super::ranges::Placed;
use super::registry::registry;
use super::removed::check_ids_after_cfg;
use super::{
    Body, Direction, Enum, Hidden, Id, Ids, Int, KeptId, Point, SlotName, SlotRange, Step, Variant,
};
use crate::attr::{self, TypeAttrs, VariantAttrs, constant_bytes};
use crate::syntax::literal;
use crate::{Errors, check};
use std::mem;
use syn::{DataEnum, DeriveInput, Expr, Ident};

impl Builder<'_> {
    /// Returns the steps that the variants share, and the variants. The header has been laid out.
    pub fn enumeration(
        &mut self,
        input: &DeriveInput,
        data: &DataEnum,
        attrs: &TypeAttrs,
        tag: Option<Int>,
        tail: &[Placed],
    ) -> (Vec<Step>, Enum) {
        if data.variants.is_empty() {
            self.errors
                .at(input.ident.span(), "an enum with no variants has no values to send: add one");
        }
        let all: Vec<VariantAttrs> = data
            .variants
            .iter()
            .map(|variant| attr::parse(&variant.attrs, "packet", self.errors))
            .collect();
        let has_bits = |(variant, attrs): (&syn::Variant, &VariantAttrs)| {
            variant.fields.len() > usize::from(attrs.keeps_id_in_a_field()) || attrs.magic.is_some()
        };
        if !data.variants.iter().zip(&all).any(has_bits) {
            self.run.finish(" on each variant. To put the enum in the run of the type that holds it, move this `tag` to that field, or add `bits` here if that is a `bits` type");
        }
        let (head, mut next_id) = (mem::take(&mut self.placed), Id { base: None, offset: 0 });
        let mut laid_out: Vec<(Variant, Builder<'_>)> = Vec::new();
        for (syntax, own) in data.variants.iter().zip(&all) {
            check::variant(own, syntax, attrs.registry.is_some(), self.errors);
            let hidden = mem::take(&mut self.hidden);
            let mut builder = Builder { hidden, ..self.clone() };
            let variant = builder.variant(syntax, own, &mut next_id);
            if variant.ids.is_none() && laid_out.iter().any(|earlier| earlier.0.ids.is_none()) {
                self.errors.at(syntax.ident.span(), "an enum has at most one `other` variant");
            }
            (self.nodes, self.hidden) = (builder.nodes, mem::take(&mut builder.hidden));
            laid_out.push((variant, builder));
        }
        let is_tangled = !self.waiting.is_empty()
            || laid_out.iter().any(|(variant, builder)| self.is_tangled(variant, &builder.placed));
        let mut steps = Vec::new();
        if !is_tangled {
            let placed = [&head, &[Step::Variants.into()][..], tail].concat();
            steps = self.arrange(&placed, head.len(), None);
        }
        let mut variants = Vec::new();
        for (mut variant, mut builder) in laid_out {
            mem::swap(&mut self.hidden, &mut builder.hidden);
            steps =
                builder.arrange_variant(&mut variant, [&head, tail], is_tangled).unwrap_or(steps);
            (self.hidden, self.cells) = (builder.hidden, self.cells.max(builder.cells));
            variants.push(variant);
        }
        check_literal_ids(&variants, self.errors);
        check_ids_after_cfg(input, data, &variants, self.errors);
        let registry = registry(attrs, &variants, self.errors);
        (
            steps,
            Enum {
                tag,
                repr: integer_repr(input),
                variants,
                is_tangled,
                registry,
                wrong_way: Vec::new(),
            },
        )
    }

    /// Whether a variant's steps affect those of the header, or reach as far as the type's ends.
    fn is_tangled(&self, variant: &Variant, own: &[Placed]) -> bool {
        let is_open = |placed: &Placed| {
            let Step::Hidden(number, _) = placed.step else { return false };
            self.hidden[&number]
                .over()
                .is_some_and(|over| over.first.is_none() || over.last.is_none())
        };
        matches!(variant.kept_id, KeptId::Slot(..)) || own.iter().any(is_open)
    }

    /// Gives `variant` its steps. If it `is_tangled`, returns those that are left to the type.
    fn arrange_variant(
        &mut self,
        variant: &mut Variant,
        [head, tail]: [&[Placed]; 2],
        is_tangled: bool,
    ) -> Option<Vec<Step>> {
        let own = mem::take(&mut self.placed);
        let number =
            |step: &Step| if let Step::Hidden(number, _) = step { Some(*number) } else { None };
        let owned: Vec<_> = own
            .iter()
            .filter_map(|placed| number(&placed.step))
            .filter(|number| !self.hidden[number].is_frame())
            .collect();
        let is_own = |step: &Step| number(step).is_some_and(|number| owned.contains(&number));
        if !is_tangled {
            let trailer = self
                .hidden
                .iter()
                .find(|(_, hidden)| hidden.is_trailer())
                .map(|(number, _)| *number);
            let is_framed = self.hidden.values().any(Hidden::is_frame);
            let steps = self.arrange(&own, 0, trailer.filter(|_| !is_framed));
            (variant.opening, variant.body.steps) =
                steps.into_iter().partition(|step| matches!(step, Step::Hidden(_, Point::Begin)));
            return None;
        }
        let mut steps = self.arrange(&[head, &own, tail].concat(), head.len(), None);
        let tag = steps.iter().position(|step| matches!(step, Step::Tag))?;
        variant.body.steps = steps.split_off(tag + 1);
        (variant.opening, steps) = steps.into_iter().partition(is_own);
        steps.push(Step::Variants);
        Some(steps)
    }

    fn variant(
        &mut self,
        syntax: &syn::Variant,
        attrs: &VariantAttrs,
        next_id: &mut Id,
    ) -> Variant {
        let ids = attrs.other.is_none().then(|| self.ids(syntax, attrs, next_id));
        let slot = attrs.id.as_ref().and_then(|id| {
            if let attr::Id::Range { slot, .. } = &id.value { slot.as_ref() } else { None }
        });
        let kept_id = match (slot, &ids) {
            (Some(name), Some(ids)) => {
                let (cell, holds) = (self.next_cell(), SlotRange::Ids(ids.clone()));
                self.names.slots.push(SlotName {
                    cell,
                    name: name.clone(),
                    holds,
                    bits: Vec::new(),
                    is_number: false,
                });
                KeptId::Slot(cell, name.clone())
            }
            _ if attrs.keeps_id_in_a_field() => KeptId::FirstField,
            _ => KeptId::Nowhere,
        };
        if let Some(magic) = &attrs.magic {
            self.magic(magic, None, String::new());
        }
        self.run.blame(syntax.ident.span());
        let fields = self.fields(&syntax.fields, matches!(kept_id, KeptId::FirstField));
        match (&kept_id, &attrs.id) {
            (KeptId::Slot(_, name), _) if !self.names.slots[0].is_number => {
                self.errors.at(name.span(), format!("an encoder gets the ID from the field that uses `{name}`: add one, as in `len = {name} - 0xa0`"));
            }
            (KeptId::FirstField, Some(id)) if fields.is_empty() && attrs.other.is_none() => {
                self.errors.at(
                    id.key.span(),
                    format!(
                        "a range of IDs needs a field to keep the ID, as in `{}(u8)`",
                        syntax.ident
                    ),
                );
            }
            _ => {}
        }
        let direction = match (&attrs.to_server, &attrs.to_client) {
            (Some(_), None) => Direction::ToServer,
            (None, Some(_)) => Direction::ToClient,
            _ => Direction::Both,
        };
        let is_numbered =
            attrs.id.is_some() || attrs.other.is_some() || syntax.discriminant.is_some();
        let body = Body { steps: Vec::new(), fields };
        Variant {
            syntax: syntax.clone(),
            ids,
            kept_id,
            is_numbered,
            direction,
            opening: Vec::new(),
            body,
        }
    }

    fn ids(&self, syntax: &syn::Variant, attrs: &VariantAttrs, next_id: &mut Id) -> Ids {
        let id = |expr: &Expr| match &attrs.id {
            Some(id)
                if !constant_bytes(expr) && !check::is_a_number(&id.key, expr, self.errors) =>
            {
                next_id.clone()
            }
            _ => Id::new(expr),
        };
        let ids = match (attrs.id.as_ref().map(|id| &id.value), &syntax.discriminant) {
            (Some(attr::Id::Range { first, last, .. }), _) => {
                Ids { first: id(first), last: Some(id(last)) }
            }
            (Some(attr::Id::One(first)), _) | (None, Some((_, first))) => {
                Ids { first: id(first), last: None }
            }
            (None, None) => Ids { first: next_id.clone(), last: None },
        };
        *next_id = ids.last().next();
        ids
    }
}

impl VariantAttrs {
    fn keeps_id_in_a_field(&self) -> bool {
        self.other.is_some()
            || self
                .id
                .as_ref()
                .is_some_and(|id| matches!(id.value, attr::Id::Range { slot: None, .. }))
    }
}

impl Id {
    pub fn new(expr: &Expr) -> Self {
        match literal(expr) {
            Some(offset) => Self { base: None, offset },
            None => Self { base: Some(expr.clone()), offset: 0 },
        }
    }

    pub fn next(&self) -> Self {
        Self { base: self.base.clone(), offset: self.offset.saturating_add(1) }
    }
}

impl Ids {
    pub fn last(&self) -> &Id {
        self.last.as_ref().unwrap_or(&self.first)
    }

    /// Both ends, if they are literals.
    pub fn literal(&self) -> Option<(i128, i128)> {
        (self.first.base.is_none() && self.last().base.is_none())
            .then(|| (self.first.offset, self.last().offset))
    }
}

/// IDs that are named constants are checked when the compiler evaluates them.
fn check_literal_ids(variants: &[Variant], errors: &Errors) {
    let mut seen: Vec<((i128, i128), &Ident)> = Vec::new();
    for variant in variants {
        let (Some((first, last)), name) =
            (variant.ids.as_ref().and_then(Ids::literal), &variant.syntax.ident)
        else {
            continue;
        };
        if first > last {
            errors.at(name.span(), "this range of IDs is empty: put the lower end first");
        } else if let Some(((taken, _), earlier)) =
            seen.iter().find(|(ids, _)| ids.0 <= last && first <= ids.1)
        {
            let id = first.max(*taken);
            errors.at(
                name.span(),
                format!(
                    "`{name}` has ID {id}, and so has `{earlier}`: give one of them another `id`"
                ),
            );
        }
        seen.push(((first, last), name));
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
