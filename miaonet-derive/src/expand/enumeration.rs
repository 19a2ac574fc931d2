//! What every enum gets: its table of IDs, `id()`, and conversions if it is only an ID.

use super::{Expander, Shape, constants};
use crate::model::{Enum, Id, Role, Step, Variant};
use crate::syntax::{mentions, param_name};
use proc_macro2::{Literal, Span, TokenStream};
use syn::ext::IdentExt;
use syn::{Ident, Type, parse_quote};

/// An ID, as an `i128`.
pub fn id(Id { base, offset }: &Id) -> TokenStream {
    let (base, offset) = (base.iter().map(constants::wide), Literal::i128_suffixed(*offset));
    code!((#(#base +)* #offset))
}

fn table(variants: &[Variant]) -> TokenStream {
    let rows = variants.iter().filter_map(|variant| {
        let (id, name) = (id(variant.id.as_ref()?), variant.name());
        Some(code!((#id, #name)))
    });
    code!(&[#(#rows),*])
}

impl Enum {
    /// The type of the catch-all's first field.
    fn unknown_id_type(&self) -> Option<&Type> {
        let mut fields = self.variants.iter().flat_map(|variant| &variant.body.fields);
        fields.find(|field| matches!(field.role, Role::UnknownId)).map(|field| &field.ty)
    }

    /// The enum's integer, unless only its format knows it.
    fn integer(&self) -> Option<TokenStream> {
        let negative = self.variants.iter().flat_map(|variant| &variant.id).any(|id| id.offset < 0);
        (self.unknown_id_type().map(|ty| code!(#ty)))
            .or_else(|| self.tag.as_ref().map(|tag| constants::rust_int(tag, negative)))
            .or_else(|| self.repr.as_ref().map(|repr| code!(__p::#repr)))
    }
}

impl Expander<'_> {
    /// The enum's `Tags`.
    pub fn tags(&self, enumeration: &Enum) -> TokenStream {
        let format = &self.format;
        let int = enumeration.tag.as_ref().map_or_else(
            || code!(<#format as __p::Format>::DEFAULTS.tag.ordered(<#format as __p::Format>::DEFAULTS.endian)),
            |tag| self.ordered_int(tag),
        );
        let (known, wrong_way) = (table(&enumeration.variants), table(&enumeration.wrong_way));
        let unknown = enumeration.unknown_id_type().into_iter();
        let replaceable = self.is_tag_replaceable();
        let bare = enumeration.variants.iter().all(|variant| variant.body.steps.is_empty());
        code! {
            __p::Tags {
                int: #int,
                known: #known,
                wrong_way: #wrong_way,
                signed: __p::Tags::any_negative(#known) #(|| (<#unknown>::MIN as __p::i128) < 0)*,
                replaceable: #replaceable,
                bare: #bare,
            }
        }
    }

    pub fn tags_constant(&self) -> TokenStream {
        code!((const { &<Self as __p::Packet>::FACTS.tags() }))
    }

    /// Whether the enum starts with its tag and needs nothing of it, so that a holder can move it.
    pub fn is_tag_replaceable(&self) -> bool {
        let tag = self.packet.enumeration.as_ref().and_then(|enumeration| enumeration.tag.as_ref());
        matches!(self.packet.body.steps[..], [Step::Tag])
            && self.packet.checksum.is_none()
            && tag.is_none_or(|tag| tag.spec.is_whole_bytes())
    }

    /// A statement that unwraps `result`, whose error belongs to the variant `__id` if there is one.
    pub fn in_variant(&self, result: TokenStream) -> TokenStream {
        let tags = self.tags_constant();
        match self.packet.enumeration {
            Some(_) => code!(#tags.within::<_, __M>(#result, __id)?;),
            None => code!(#result?;),
        }
    }

    /// What `id()` returns.
    fn id_type(&self, enumeration: &Enum) -> TokenStream {
        let (base, generics) = (&self.base, &self.packet.generics);
        let id = code!(<#base as __p::Format>::Id);
        match enumeration.integer() {
            _ if enumeration.registry.is_some() => code!(__p::u32),
            Some(integer) => integer,
            None if mentions(base, &|ident| {
                generics.params.iter().any(|param| param_name(param) == ident)
            }) =>
            {
                id
            }
            // A private format cannot be named in a public signature, except inside a constant.
            None => code!(__p::IntegerOf<{ <#id>::BITS }, { <#id>::MIN != 0 }>),
        }
    }

    pub fn id_checks(&self) -> TokenStream {
        let Some(enumeration) = &self.packet.enumeration else { return TokenStream::new() };
        let id_type = self.id_type(enumeration);
        let known = enumeration
            .variants
            .iter()
            .filter_map(|variant| Some((variant, id(variant.id.as_ref()?))));
        let checks = known.enumerate().map(|(index, (variant, id))| {
            code!(at variant.syntax.ident.span() => __tags.check_id(#index, #id as #id_type as __p::i128 == #id);)
        });
        code!(let __tags = <Self as __p::Packet>::FACTS.tags(); #(#checks)*)
    }

    pub fn enum_impls(&self) -> TokenStream {
        let Some(enumeration) = &self.packet.enumeration else { return TokenStream::new() };
        let (ty, id_type) = (&self.ty, self.id_type(enumeration));
        let (params, _, clause) = self.packet.generics.split_for_impl();
        let arms = |ty: &TokenStream| -> TokenStream {
            let arm = |variant: &Variant| {
                let path = Shape::of(variant).path();
                match (
                    variant.id.as_ref().map(id),
                    variant.body.fields.first().map(|field| &field.member),
                ) {
                    (Some(id), _) => code!(#path { .. } => #id as #ty,),
                    (None, Some(member)) => code!(#path { #member: __id, .. } => __id as #ty,),
                    // A mistake, which has been reported.
                    (None, None) => code!(#path { .. } => 0,),
                }
            };
            enumeration.variants.iter().map(arm).collect()
        };
        let (ids, tags, conversions) =
            (arms(&id_type), arms(&code!(__p::i128)), self.conversions(enumeration));
        code! {
            impl #params #ty #clause {
                /// The ID of this variant, as on the wire.
                #[inline]
                #[must_use]
                pub const fn id(&self) -> #id_type {
                    match *self { #ids }
                }
            }

            #[automatically_derived]
            impl #params __p::Identified for #ty #clause {
                #[inline]
                fn tag(&self) -> __p::i128 {
                    match *self { #tags }
                }
            }

            #conversions
        }
    }

    fn conversions(&self, enumeration: &Enum) -> TokenStream {
        let is_only_an_id = self.fields().all(|field| matches!(field.role, Role::UnknownId));
        if !is_only_an_id || enumeration.variants.is_empty() || !enumeration.wrong_way.is_empty() {
            return TokenStream::new();
        }
        let base = &self.base;
        match enumeration.integer() {
            Some(integer) => self.conversions_with(&integer, None),
            None if self.packet.format.is_none() => self.conversions_with(&code!(__p::u8), None),
            // An impl for another crate's `Format::Id` would not be coherent. So there is one for
            // each integer, under a bound that the `for` keeps from being an error if it is false.
            None => ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"]
                .map(|name| Ident::new(name, Span::mixed_site()))
                .iter()
                .map(|name| {
                    self.conversions_with(
                        &code!(__p::#name),
                        Some(code!(for<'__x> #base: __p::Format<Id = __p::#name>)),
                    )
                })
                .collect(),
        }
    }

    fn conversions_with(&self, integer: &TokenStream, bound: Option<TokenStream>) -> TokenStream {
        let (ty, mut generics) = (&self.ty, self.packet.generics.clone());
        generics
            .make_where_clause()
            .predicates
            .extend(bound.iter().map(|bound| -> syn::WherePredicate { parse_quote!(#bound) }));
        let (params, _, clause) = generics.split_for_impl();
        let hidden = bound.map(|_| code!(#[doc(hidden)]));
        let (mut arms, mut catch_all) = (Vec::new(), None);
        for variant in self.variants() {
            let path = Shape::of(variant).path();
            match (
                variant.id.as_ref().map(id),
                variant.body.fields.first().map(|field| &field.member),
            ) {
                (Some(id), _) => arms.push(code!(__id if __id == #id => #path {},)),
                (None, member) => {
                    catch_all = member.map(|member| code!(#path { #member: __integer }))
                }
            }
        }
        let name = self.packet.ident.unraw().to_string();
        let from_integer = match catch_all {
            Some(other) => code! {
                impl #params __p::From<#integer> for #ty #clause {
                    #[inline]
                    fn from(__integer: #integer) -> Self {
                        match __integer as __p::i128 { #(#arms)* _ => #other }
                    }
                }
            },
            None => code! {
                impl #params __p::TryFrom<#integer> for #ty #clause {
                    type Error = __p::Error;

                    #[inline]
                    fn try_from(__integer: #integer) -> __p::Result<Self, __p::Error> {
                        __p::Ok(match __integer as __p::i128 {
                            #(#arms)*
                            __id => return __p::Err(__p::unknown_id(#name, __id)),
                        })
                    }
                }
            },
        };
        code! {
            #hidden
            #[automatically_derived]
            #from_integer

            #hidden
            #[automatically_derived]
            impl #params __p::From<#ty> for #integer #clause {
                #[inline]
                fn from(__variant: #ty) -> Self {
                    __p::Identified::tag(&__variant) as Self
                }
            }
        }
    }
}
