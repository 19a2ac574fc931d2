//! What a registry gets beyond an enum: its table, its packets by type, and its direction enums.

use super::bounds::Needs;
use super::{Expander, Shape, enumeration, local};
use crate::model::{Binding, Direction, Enum, Packet, Variant};
use crate::syntax::{mentions, text};
use proc_macro2::{Span, TokenStream};
use std::collections::HashSet;
use syn::{Attribute, Type, parse_quote};

pub fn direction(variant: &Variant) -> TokenStream {
    match variant.direction {
        Direction::ToServer => code!(__p::Direction::ToServer),
        Direction::ToClient => code!(__p::Direction::ToClient),
        Direction::Both => code!(__p::Direction::Both),
    }
}

impl Expander<'_> {
    pub fn registry_impls(&self) -> TokenStream {
        let Some(Enum { registry: Some(_), variants, .. }) = &self.packet.enumeration else {
            return TokenStream::new();
        };
        let (ty, generics) = (&self.ty, self.generics(Needs::Put));
        let (params, _, clause) = generics.split_for_impl();
        let rows = variants.iter().filter_map(|variant| {
            let (id, name, direction) =
                (enumeration::id(variant.id.as_ref()?), variant.name(), direction(variant));
            Some(code!(__p::PacketInfo { id: #id as __p::u32, name: #name, direction: #direction }))
        });
        let names = variants.iter().map(|variant| {
            let (path, name) = (Shape::of(variant).path(), variant.name());
            code!(#path { .. } => #name)
        });
        // A bare parameter could be any of the other packets' types, or the registry itself.
        let is_param = |member: &Type| {
            self.packet.generics.type_params().any(|param| param.ident == text(member))
        };
        let members = variants
            .iter()
            .filter_map(|variant| Some((variant, variant.member().filter(|ty| !is_param(ty))?)));
        // A repeated type is a mistake, which has been reported.
        let mut seen = HashSet::new();
        let members = members
            .filter(|(_, member)| seen.insert(text(member)))
            .map(|(variant, member)| self.member_impls(variant, member));
        code! {
            #[automatically_derived]
            impl #params __p::Registry for #ty #clause {
                const PACKETS: &'static [__p::PacketInfo] = &[#(#rows),*];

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
        }
    }

    fn member_impls(&self, variant: &Variant, member: &Type) -> TokenStream {
        let (ty, base, format, path) =
            (&self.ty, &self.base, &self.format, Shape::of(variant).path());
        let (member, id) = (self.without_self(member), variant.id.as_ref().map(enumeration::id));
        let (own_params, _, own_clause) = self.packet.generics.split_for_impl();
        let generics = self.generics(Needs::Put);
        let (params, _, clause) = generics.split_for_impl();
        let mut carrying = generics.clone();
        carrying.params.push(parse_quote!(__C));
        carrying.make_where_clause().predicates.push(parse_quote!(#base: __p::Uses<__C>));
        let (carrying_params, _, carrying_clause) = carrying.split_for_impl();

        let (value, scope) =
            (Binding::Field(0).ident(Span::call_site()), self.scope(code!(__outer), code!(__C)));
        let body = self.put_around(self.put_steps(self.own_shape(), self.put_variant(variant)));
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
                fn put_packet<__M: __p::Mode>(
                    #value: &#member,
                    __io: &mut __p::Writer<'_, __M>,
                    __outer: &mut __C,
                ) -> __p::Done<__M> {
                    #scope
                    __io.limit_depth(const { <#format as __p::Format>::DEFAULTS.max_depth });
                    let (__id, __tag) = (#id, (const { &<Self as __p::Packet>::FACTS.tag(&__p::Attrs::NONE) }, &__slots[..0]));
                    #body
                }
            }
        }
    }
}

/// The declaration of the direction enum `part`.
pub fn definition(whole: &Packet, part: &Packet) -> TokenStream {
    let carries_over = |attr: &Attribute| {
        ["doc", "allow", "deprecated"].iter().any(|name| attr.path().is_ident(name))
    };
    let (Packet { vis, ident, generics, .. }, clause) = (part, &part.generics.where_clause);
    let variants = part.enumeration.iter().flat_map(|part| &part.variants).map(|variant| {
        let mut syntax = syn::Variant { discriminant: None, ..variant.syntax.clone() };
        syntax.attrs.retain(carries_over);
        syntax.fields.iter_mut().for_each(|field| field.attrs.retain(carries_over));
        syntax
    });
    let registry = whole.enumeration.iter().flat_map(|whole| &whole.registry);
    let derives = registry.clone().flat_map(|registry| &registry.derives);
    let to_server = registry
        .flat_map(|registry| &registry.parts)
        .any(|part| part.0 == *ident && part.1 == Direction::ToServer);
    let doc = format!(
        "The packets of [`{}`] that travel to the {}.",
        whole.ident,
        if to_server { "server" } else { "client" }
    );
    let kept = whole
        .attrs
        .iter()
        .filter(|attr| ["allow", "non_exhaustive"].iter().any(|name| attr.path().is_ident(name)));
    code! {
        #[doc = #doc]
        #[derive(#(#derives),*)]
        #(#kept)*
        #vis enum #ident #generics #clause {
            #(#variants),*
        }
    }
}

/// A direction enum always converts to its registry; the other way, the packet may come back.
pub fn conversions(whole: &Packet, part: &Packet) -> TokenStream {
    let (params, whole_args, clause) = whole.generics.split_for_impl();
    let (whole_name, part_name, part_args) =
        (&whole.ident, &part.ident, part.generics.split_for_impl().1);
    let (whole_type, part_type) = (code!(#whole_name #whole_args), code!(#part_name #part_args));
    let Some(enumeration) = &part.enumeration else { return TokenStream::new() };
    // `Self` in a field is a different type in each of the two.
    if enumeration
        .variants
        .iter()
        .any(|variant| mentions(&variant.syntax.fields, &|ident| ident == "Self"))
    {
        return TokenStream::new();
    }
    let variants: Vec<_> = (enumeration.variants.iter())
        .map(|variant| {
            let name = &variant.syntax.ident;
            let members = variant.body.fields.iter().map(|field| &field.member);
            let values = (0..variant.body.fields.len()).map(|index| local("value", index));
            code!(#name { #(#members: #values),* })
        })
        .collect();
    let wrong_way =
        (!enumeration.wrong_way.is_empty()).then(|| code!(__packet => __p::Err(__packet),));
    code! {
        #[automatically_derived]
        impl #params __p::From<#part_type> for #whole_type #clause {
            #[inline]
            fn from(__packet: #part_type) -> Self {
                match __packet { #(#part_name::#variants => Self::#variants,)* }
            }
        }

        #[automatically_derived]
        impl #params __p::TryFrom<#whole_type> for #part_type #clause {
            type Error = #whole_type;

            #[inline]
            fn try_from(__packet: #whole_type) -> __p::Result<Self, #whole_type> {
                match __packet { #(#whole_name::#variants => __p::Ok(#part_name::#variants),)* #wrong_way }
            }
        }
    }
}
