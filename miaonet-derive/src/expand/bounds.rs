//! The generic parameters and bounds of the impls.

use super::Expander;
use crate::model::{Field, Node, Storage};
use crate::syntax::mentions;
use proc_macro2::TokenStream;
use syn::visit::{self, Visit};
use syn::{Generics, Ident, Lifetime, PathArguments, PathSegment, TypePath, parse_quote};

/// Types through which another can hold itself.
pub const INDIRECT: &[&str] = &[
    "Box", "Rc", "Arc", "Vec", "VecDeque", "BTreeMap", "BTreeSet", "HashMap", "HashSet",
    "IndexMap", "IndexSet",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Put,
    Get,
}

impl Expander<'_> {
    /// The type's generics, with what its fields need.
    pub fn generics(&self, needs: Needs) -> Generics {
        let mut generics = self.packet.generics.clone();
        let mut bounds = Vec::new();
        for field in self.fields().filter(|field| self.is_generic(field)) {
            let ty = &field.ty;
            // A packed field is copied out to be encoded.
            bounds
                .extend(field.node().filter(|_| self.packet.packed).map(|_| code!(#ty: __p::Copy)));
            bounds.extend(field.default.as_ref().map(|_| code!(#ty: __p::PartialEq)));
            match &field.storage {
                Storage::Wire(node) => bounds.extend(self.field_bounds(field, node, needs)),
                Storage::Skipped if needs == Needs::Get => bounds.push(code!(#ty: __p::Default)),
                Storage::Skipped | Storage::Id => {}
            }
        }
        generics
            .make_where_clause()
            .predicates
            .extend(bounds.iter().map(|bound| -> syn::WherePredicate { parse_quote!(#bound) }));
        if needs == Needs::Get {
            let mut finder = FindStatic(None);
            // A codec may make a `'static` value out of any input.
            let plain =
                self.fields().filter(|field| field.node().is_some_and(|node| !node.has_codec()));
            plain.for_each(|field| finder.visit_type(&field.ty));
            let borrowed =
                self.packet.generics.lifetimes().map(|param| &param.lifetime).chain(&finder.0);
            generics.params.insert(0, parse_quote!('__de: #(#borrowed)+*));
        }
        generics
    }

    /// The same, for use in a field of any type whose node `__N` has the context that this needs.
    pub fn nested_generics(&self, needs: Needs) -> Generics {
        let (mut generics, base) = (self.generics(needs), &self.base);
        generics.params.push(parse_quote!(__N: __p::Node));
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(#base: __p::Uses<__p::Context<__N>>));
        generics
    }

    pub fn is_param(&self, ident: &Ident) -> bool {
        self.packet.generics.type_params().any(|param| param.ident == *ident)
    }

    pub fn is_generic(&self, field: &Field) -> bool {
        mentions(&field.ty, &|ident| self.is_param(ident))
    }

    pub fn type_parts(&self, ty: &syn::Type) -> Parts<'_, '_> {
        let mut parts =
            Parts { expander: self, params: Vec::new(), is_indirect: false, may_recurse: false };
        parts.visit_type(ty);
        parts
    }

    /// Bounding the field's whole type is exact. But the compiler cannot prove a bound that leads
    /// back to itself, nor see the `args` of a bounded type, so then only parameters are bounded.
    fn field_bounds(&self, field: &Field, node: &Node, needs: Needs) -> Vec<TokenStream> {
        let bound = |ty: TokenStream, node| match (needs, self.node_type(node)) {
            (Needs::Put, node) => code!(#ty: __p::Put<#node>),
            (Needs::Get, node) => code!(#ty: __p::Get<'__de, #node>),
        };
        let ty = &field.ty;
        let parts = self.type_parts(ty);
        if node.has_codec() && node.has_args() {
            Vec::new()
        } else if node.with.is_none() && (parts.may_recurse || node.has_args()) {
            let plain = Node::default();
            parts.params.iter().map(|param| bound(code!(#param), &plain)).collect()
        } else {
            vec![bound(code!(#ty), node)]
        }
    }
}

pub fn holds_static(ty: &syn::Type) -> bool {
    let mut finder = FindStatic(None);
    finder.visit_type(ty);
    finder.0.is_some()
}

/// Finds a `'static` that a field may borrow for, and that the input must then have too.
struct FindStatic(Option<Lifetime>);

impl Visit<'_> for FindStatic {
    fn visit_lifetime(&mut self, lifetime: &Lifetime) {
        if lifetime.ident == "static" {
            self.0 = Some(lifetime.clone());
        }
    }

    fn visit_path_segment(&mut self, segment: &PathSegment) {
        if segment.ident != "PhantomData" {
            visit::visit_path_segment(self, segment);
        }
    }
}

pub struct Parts<'a, 'p> {
    expander: &'a Expander<'p>,
    /// The parameters in a type, and their associated types.
    pub params: Vec<TypePath>,
    is_indirect: bool,
    pub may_recurse: bool,
}

impl Visit<'_> for Parts<'_, '_> {
    fn visit_type_path(&mut self, ty: &TypePath) {
        let (Some(first), Some(last)) = (ty.path.segments.first(), ty.path.segments.last()) else {
            return;
        };
        let is_param = |ident: &Ident| self.expander.is_param(ident);
        if is_param(&first.ident)
            || ty.qself.as_ref().is_some_and(|qself| mentions(&qself.ty, &is_param))
        {
            return self.params.push(ty.clone());
        }
        if last.ident == "PhantomData" {
            return;
        }
        let is_indirect = INDIRECT.iter().any(|name| last.ident == name);
        let is_users = !is_indirect
            && last.ident != "Option"
            && !matches!(last.arguments, PathArguments::None);
        let is_own = last.ident == "Self" || last.ident == self.expander.packet.ident;
        self.may_recurse |= is_own || is_users && self.is_indirect;
        let outer = self.is_indirect;
        self.is_indirect |= is_indirect;
        // The type's other fields say what its own parameters need.
        if !is_own {
            visit::visit_type_path(self, ty);
        }
        self.is_indirect = outer;
    }
}
