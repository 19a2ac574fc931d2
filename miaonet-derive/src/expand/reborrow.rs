//! The type at another lifetime, for connections that lend packets.

use super::{Expander, local};
use crate::syntax::{substitute, with_lifetime};
use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Generics, Ident, TypePath, parse_quote};

impl Expander<'_> {
    /// `Message<'a, T>` becomes `Message<'__b, L>`, where `L` is what `T` becomes.
    pub fn reborrow_impl(&self) -> TokenStream {
        let (own, ty) = (&self.packet.generics, &self.ty);
        let names: Vec<_> = own.type_params().map(|param| param.ident.clone()).collect();
        let mut generics = own.clone();
        generics.params.insert(0, parse_quote!('__b));
        let (with_twins, twins, lent) = self.with_twins(generics.clone(), &names);
        let implement = |generics: &Generics, name: TokenStream, lent: TokenStream| {
            let (params, _, clause) = generics.split_for_impl();
            code! {
                #[automatically_derived]
                impl #params __p::#name for #ty #clause {
                    type Type = #lent;
                }
            }
        };
        if names.is_empty() {
            return implement(&with_twins, code!(Reborrow<'__b>), lent);
        }
        let step = code!(__p::ReborrowAs<'__b, (#(__p::PhantomData<<#names as __p::Reborrow<'__b>>::Type>,)*)>);
        let bounds = names.iter().map(|name| code!(#name: __p::Reborrow<'__b>));
        add_bounds(&mut generics, bounds.chain([code!(#ty: #step)]));
        let mut impls =
            implement(&with_twins, code!(ReborrowAs<'__b, (#(__p::PhantomData<#twins>,)*)>), lent);
        impls.extend(implement(&generics, code!(Reborrow<'__b>), code!(<#ty as #step>::Type)));
        impls
    }

    /// `generics` with a twin of each type parameter, the twins, and the type made of them and `'__b`.
    /// They have the bounds of the originals, so that it is well formed.
    fn with_twins(
        &self,
        mut generics: Generics,
        names: &[Ident],
    ) -> (Generics, Vec<Ident>, TokenStream) {
        let (own, ident) = (&self.packet.generics, &self.packet.ident);
        let mut renamed = own.clone();
        Rename(names).visit_generics_mut(&mut renamed);
        let args = renamed.split_for_impl().1;
        let lent = code!(#ident #args);
        let at_b = |tokens: TokenStream| {
            let tokens = substitute(tokens, &|ident| (ident == "Self").then(|| lent.clone()));
            let is_own = |name: &Ident| own.lifetimes().any(|it| it.lifetime.ident == *name);
            with_lifetime(tokens, "__b", &is_own)
        };
        let twins: Vec<_> = renamed.type_params().map(|param| param.ident.clone()).collect();
        for syn::TypeParam { ident, bounds, .. } in renamed.type_params() {
            let bounds = bounds.iter();
            let param = at_b(code!(#ident: '__b #(+ #bounds)*));
            generics.params.push(GenericParam::Type(parse_quote!(#param)));
        }
        let outlived = renamed.lifetimes().flat_map(|param| &param.bounds);
        let stated = renamed.where_clause.iter().flat_map(|clause| &clause.predicates);
        let bounds = outlived.map(|it| code!('__b: #it)).chain(stated.map(|it| code!(#it)));
        add_bounds(&mut generics, bounds.map(at_b));
        (generics, twins, at_b(lent.clone()))
    }
}

fn add_bounds(generics: &mut Generics, bounds: impl Iterator<Item = TokenStream>) {
    let predicates = bounds.map(|bound| -> syn::WherePredicate { parse_quote!(#bound) });
    generics.make_where_clause().predicates.extend(predicates);
}

/// Gives these type parameters the names of their twins.
struct Rename<'n>(&'n [Ident]);

impl Rename<'_> {
    fn rename(&self, ident: &mut Ident) {
        if let Some(index) = self.0.iter().position(|name| name == ident) {
            *ident = local("Lent", index);
        }
    }
}

impl VisitMut for Rename<'_> {
    fn visit_type_param_mut(&mut self, param: &mut syn::TypeParam) {
        self.rename(&mut param.ident);
        visit_mut::visit_type_param_mut(self, param);
    }

    fn visit_type_path_mut(&mut self, ty: &mut TypePath) {
        if ty.qself.is_none() && ty.path.leading_colon.is_none() {
            ty.path.segments.iter_mut().take(1).for_each(|first| self.rename(&mut first.ident));
        }
        visit_mut::visit_type_path_mut(self, ty);
    }
}
