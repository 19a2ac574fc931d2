//! What a registry gets beyond an enum: its table, and its packets by type.

use super::bounds::Needs;
use super::{Branch, Expander, reference};
use crate::model::{Enum, Step};
use crate::syntax::text;
use proc_macro2::TokenStream;
use std::collections::HashSet;
use syn::{Type, parse_quote};

impl Expander<'_> {
    pub fn registry_impls(&self) -> TokenStream {
        let Some(Enum { registry: Some(_), variants, .. }) = &self.packet.enumeration else {
            return TokenStream::new();
        };
        let (ty, generics) = (&self.ty, self.generics(Needs::Put));
        let (params, _, clause) = generics.split_for_impl();
        let count = variants.iter().filter(|variant| variant.ids.is_some()).count();
        let names = self.branches().filter_map(|branch| {
            let (path, name) = (branch.path(), branch.variant?.1.name());
            Some(code!(#path { .. } => #name))
        });
        // A bare parameter could be any of the other packets' types, or the registry itself.
        let is_param = |member: &Type| {
            self.packet.generics.type_params().any(|param| param.ident == text(member))
        };
        let members = self.branches().filter_map(|branch| {
            Some((branch, branch.variant?.1.member().filter(|ty| !is_param(ty))?))
        });
        // A repeated type is a mistake, which has been reported.
        let mut seen = HashSet::new();
        let members = members
            .filter(|(_, member)| seen.insert(text(member)))
            .map(|(branch, member)| self.member_impls(branch, member));
        let (base, format, value) = (&self.base, &self.format, reference(0));
        let any_member = self.put_alone(code!(<__Packet as __p::Put<__Node>>::put_named(#value, __io, __scope, __p::None, __name)?;));
        code! {
            #[automatically_derived]
            impl #params __p::Registry for #ty #clause {
                const PACKETS: &'static [__p::PacketInfo] = &__p::PacketInfo::all::<#count>(<Self as __p::Packet>::FACTS.tags());

                #[inline]
                fn id(&self) -> __p::u32 {
                    Self::id(self)
                }

                #[inline]
                fn name(&self) -> &'static __p::str {
                    match *self { #(#names),* }
                }
            }

            impl #params #ty #clause {
                /// The ID of the packet that holds the given type, at compile time.
                #[must_use]
                pub const fn id_of<__Packet>() -> __p::u32
                where
                    Self: __p::Holds<__Packet>,
                {
                    <Self as __p::Holds<__Packet>>::ID
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn __put_member<__Packet: __p::Put<__Node>, __Node: __p::Node<Format = #format>, __C, __M: __p::Mode>(
                    #value: &__Packet,
                    __io: &mut __p::Writer<'_, __M>,
                    __outer: &mut __C,
                    __id: __p::i128,
                    __name: &__p::str,
                ) -> __p::Done<__M>
                where
                    #base: __p::Uses<__C>,
                {
                    #any_member
                }
            }

            #(#members)*
        }
    }

    /// Encodes a `variant` whose ID is `__id`, with no value of the enum.
    fn put_alone(&self, variant: TokenStream) -> TokenStream {
        let (scope, format) = (self.scope(code!(__outer)), &self.format);
        let steps = crate::syntax::substitute(self.put_around(variant), &|ident| {
            (ident == "__N").then(|| code!(<__p::Plain<__p::Unstated> as __p::Node>))
        });
        code! {
            #scope
            __io.limit_depth(const { <#format as __p::Format>::DEFAULTS.max_depth });
            let __tag = (const { &<Self as __p::Packet>::FACTS.tag(&__p::Attrs::NONE) }, &__scope.locals.cells[..0]);
            #steps
            __p::Ok(())
        }
    }

    fn member_impls(&self, branch: Branch<'_>, member: &Type) -> TokenStream {
        let (ty, base, path, value) = (&self.ty, &self.base, branch.path(), reference(0));
        let member = self.without_self(member);
        let id =
            branch.variant.and_then(|(_, variant)| Some(self.id(&variant.ids.as_ref()?.first)));
        let (own_params, _, own_clause) = self.packet.generics.split_for_impl();
        let generics = self.generics(Needs::Put);
        let (params, _, clause) = generics.split_for_impl();
        let mut carrying = generics.clone();
        carrying.params.push(parse_quote!(__C));
        carrying.make_where_clause().predicates.push(parse_quote!(#base: __p::Uses<__C>));
        let (carrying_params, _, carrying_clause) = carrying.split_for_impl();

        let field = &branch.body.fields[0];
        let is_plain = !self.is_tangled()
            && matches!(branch.body.steps[..], [Step::Field(_)])
            && field.all_lets().next().is_none();
        let body = match field.node().filter(|node| is_plain && !node.has_args()) {
            Some(node) => {
                let (checked, node, name) =
                    (self.value_type(field), self.node_type(node), branch.label(""));
                code!(Self::__put_member::<#checked, #node, __C, __M>(#value, __io, __outer, #id, #name))
            }
            None => {
                let steps = self.put_alone(self.put_variant(branch));
                code!(let __id = #id; #steps)
            }
        };
        code! {
            #[automatically_derived]
            impl #own_params __p::From<#member> for #ty #own_clause {
                #[inline]
                fn from(__packet: #member) -> Self {
                    #path(__packet)
                }
            }

            #[automatically_derived]
            impl #params __p::Holds<#member> for #ty #clause {
                const ID: __p::u32 = #id as __p::u32;
            }

            #[automatically_derived]
            impl #carrying_params __p::Carries<#member, __C> for #ty #carrying_clause {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn put_packet<__M: __p::Mode>(#value: &#member, __io: &mut __p::Writer<'_, __M>, __outer: &mut __C) -> __p::Done<__M> {
                    #body
                }
            }
        }
    }
}
