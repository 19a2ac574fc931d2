//! What a registry gets beyond an enum: its table, and its packets by type.

use super::bounds::Needs;
use super::{Branch, Expander, reference};
use crate::model::{Enum, Field, Node, Step};
use crate::syntax::text;
use proc_macro2::TokenStream;
use std::collections::HashSet;
use syn::{Generics, Type, parse_quote};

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
        let members: Vec<_> = members.filter(|(_, member)| seen.insert(text(member))).collect();
        let carries = self.carries(&members, &generics);
        let members =
            members.iter().map(|(branch, member)| self.member_impls(*branch, member, &generics));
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
            }

            #(#members)*
            #carries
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

    /// The field of a variant that is just one type, and needs no expression.
    pub fn plain_member<'b>(&self, branch: Branch<'b>) -> Option<(&'b Field, &'b Node)> {
        let field = branch.variant?.1.member().and(branch.body.fields.first())?;
        let is_plain = !self.is_tangled()
            && matches!(branch.body.steps[..], [Step::Field(_)])
            && field.all_lets().next().is_none();
        Some((
            field,
            field.node().filter(|node| is_plain && !node.has_args() && field.default.is_none())?,
        ))
    }

    fn member_impls(&self, branch: Branch<'_>, member: &Type, generics: &Generics) -> TokenStream {
        let (ty, path, member) = (&self.ty, branch.path(), self.without_self(member));
        let id =
            branch.variant.and_then(|(_, variant)| Some(self.id(&variant.ids.as_ref()?.first)));
        let (own_params, _, own_clause) = self.packet.generics.split_for_impl();
        let (params, _, clause) = generics.split_for_impl();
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
        }
    }

    /// One impl for all `members` if none has attributes, which is usual. Otherwise one for each.
    fn carries(&self, members: &[(Branch<'_>, &Type)], generics: &Generics) -> TokenStream {
        let (ty, base, value, mut generics) =
            (&self.ty, &self.base, reference(0), generics.clone());
        generics.params.push(parse_quote!(__C));
        generics.make_where_clause().predicates.push(parse_quote!(#base: __p::Uses<__C>));
        let carries = |generics: &Generics, member: TokenStream, id: TokenStream, variant| {
            let ((params, _, clause), steps) = (generics.split_for_impl(), self.put_alone(variant));
            code! {
                #[automatically_derived]
                impl #params __p::Carries<#member, __C> for #ty #clause {
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn put_packet<__M: __p::Mode>(#value: &#member, __io: &mut __p::Writer<'_, __M>, __outer: &mut __C) -> __p::Done<__M> {
                        let __id = #id;
                        #steps
                    }
                }
            }
        };
        let is_bare = |(branch, _): &(Branch<'_>, _)| {
            self.plain_member(*branch).is_some_and(|(_, node)| node.number.is_none())
        };
        if !members.iter().all(is_bare) || self.packet.generics.type_params().next().is_some() {
            let each = members.iter().filter_map(|(branch, member)| {
                let id = self.id(&branch.variant?.1.ids.as_ref()?.first);
                Some(carries(&generics, self.without_self(member), id, self.put_variant(*branch)))
            });
            return each.collect();
        }
        let node = self.node_type(&Node::default());
        generics.params.push(parse_quote!(__Packet: __p::Put<#node>));
        generics.make_where_clause().predicates.push(parse_quote!(Self: __p::Holds<__Packet>));
        let name = code!(
            const {
                <Self as __p::Packet>::FACTS
                    .tags()
                    .name_of(<Self as __p::Holds<__Packet>>::ID as __p::i128)
            }
        );
        let variant = code!(<__Packet as __p::Put<#node>>::put_named(#value, __io, __scope, __p::None, #name)?;);
        carries(
            &generics,
            code!(__Packet),
            code!(<Self as __p::Holds<__Packet>>::ID as __p::i128),
            variant,
        )
    }
}
