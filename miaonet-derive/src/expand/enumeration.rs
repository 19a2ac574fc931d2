//! What every enum gets: its table of IDs, `id()`, and conversions if it is only an ID.

use super::{Expander, constants};
use crate::attr::constant_bytes;
use crate::model::{Direction, Enum, Id, KeptId, Step, Storage, Variant};
use crate::syntax::{docs, mentions, param_name};
use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Member, Type, parse_quote};

impl Enum {
    /// The type of the catch-all's first field.
    fn unknown_id_type(&self) -> Option<&Type> {
        Some(&self.variants.iter().find(|variant| variant.ids.is_none())?.id_field()?.ty)
    }

    fn ids(&self) -> impl Iterator<Item = &Id> {
        self.variants
            .iter()
            .flat_map(|variant| &variant.ids)
            .flat_map(|ids| [&ids.first].into_iter().chain(&ids.last))
    }

    /// The enum's integer, unless only its format knows it.
    fn integer(&self) -> Option<TokenStream> {
        let negative = self.ids().any(|id| id.offset < 0);
        (self.unknown_id_type().map(|ty| code!(#ty)))
            .or_else(|| self.tag.as_ref().map(|tag| constants::rust_int(tag, negative)))
            .or_else(|| self.repr.as_ref().map(|repr| code!(__p::#repr)))
    }
}

impl Expander<'_> {
    /// The enum's `Tags`.
    pub fn tags(&self, enumeration: &Enum) -> TokenStream {
        let (int, rows, wrong_way) =
            (self.tag_int(), self.rows(&enumeration.variants), self.rows(&enumeration.wrong_way));
        let unknown = enumeration.unknown_id_type().into_iter();
        let is_negative = enumeration.ids().any(|id| id.base.is_none() && id.offset < 0);
        let named = enumeration.ids().filter(|id| id.base.is_some()).map(|id| self.id(id));
        let replaceable = self.is_tag_replaceable();
        let bare = enumeration.variants.iter().all(|variant| variant.body.steps.is_empty());
        let spelled = enumeration.ids().any(|id| id.base.as_ref().is_some_and(constant_bytes));
        code! {
            __p::Tags {
                int: #int,
                rows: #rows,
                wrong_way: #wrong_way,
                signed: #is_negative #(|| #named < 0)* #(|| (<#unknown>::MIN as __p::i128) < 0)*,
                replaceable: #replaceable,
                bare: #bare,
                spelled: #spelled,
            }
        }
    }

    fn rows(&self, variants: &[Variant]) -> TokenStream {
        let is_castable = self.fields().next().is_none();
        let mut next = Id { base: None, offset: 0 };
        let rows = variants.iter().map(|variant| {
            let (name, doc) = (variant.name(), docs(&variant.syntax.attrs));
            let direction = match variant.direction {
                Direction::ToServer => code!(ToServer),
                Direction::ToClient => code!(ToClient),
                Direction::Both => code!(Both),
            };
            let id = variant.ids.as_ref().map_or(code!(0), |ids| self.id(&ids.first));
            let own = variant
                .syntax
                .discriminant
                .as_ref()
                .map_or(next.clone(), |(_, value)| Id::new(value));
            next = own.next();
            let discriminant = self.id(&own);

            let mut more = TokenStream::new();
            if !doc.is_empty() {
                more.extend(code!(doc: &[#(#doc),*],));
            }
            if is_castable && discriminant.to_string() != id.to_string() {
                more.extend(code!(discriminant: #discriminant,));
            }
            if let Some(kept) = kept_id(variant) {
                let ids = constants::option(variant.ids.as_ref().map(|ids| self.interval(ids)));
                more.extend(code!(ids: #ids, keeps_id: __p::Some(#kept),));
            }
            let row = code!(__p::Row::new(#name, #id, __p::Direction::#direction));
            if more.is_empty() { row } else { code!(__p::Row { #more ..#row }) }
        });
        code!(&[#(#rows),*])
    }

    pub fn tags_constant(&self) -> TokenStream {
        code!((const { <Self as __p::Packet>::FACTS.tags() }))
    }

    /// Whether the enum starts with its tag and needs nothing of it, so that a holder can move it.
    pub fn is_tag_replaceable(&self) -> bool {
        let tag = self.packet.enumeration.as_ref().and_then(|enumeration| enumeration.tag.as_ref());
        let encloses = |step: &Step| matches!(step, Step::Hidden(number, _) if self.pad(*number) != Some(false));
        !self
            .packet
            .body
            .steps
            .iter()
            .chain(
                self.variants()
                    .iter()
                    .flat_map(|variant| &variant.opening)
                    .filter(|_| self.is_tangled()),
            )
            .any(encloses)
            && !self.packet.hidden.values().any(|hidden| hidden.is_frame() || hidden.is_trailer())
            && (self.packet.overrides.bits || tag.is_none_or(|tag| tag.spec.is_whole_bytes()))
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
                if generics.type_params().any(|param| param.ident == base.to_string()) {
                    code!(__p::i128)
                } else {
                    id
                }
            }
            // A private format cannot be named in a public signature, except inside a constant.
            None => code!(__p::IntegerOf<{ <#id>::BITS }, { <#id>::MIN != 0 }>),
        }
    }

    pub fn id_checks(&self) -> TokenStream {
        let Some(enumeration) = &self.packet.enumeration else { return TokenStream::new() };
        let id_type = self.id_type(enumeration);
        let numbered = || {
            enumeration
                .variants
                .iter()
                .enumerate()
                .filter_map(|(index, variant)| Some((index, variant, variant.ids.as_ref()?)))
        };
        // Literals are known to differ, and fit if the least and the greatest do.
        let literals: Option<Vec<_>> = numbered().map(|(.., ids)| ids.literal()).collect();
        let ends = literals
            .as_ref()
            .map(|all| (all.iter().map(|ids| ids.0).min(), all.iter().map(|ids| ids.1).max()));
        let checks = numbered().filter_map(|(index, variant, ids)| {
            let is_inner = ends.is_some_and(|(min, max)| {
                min != Some(ids.first.offset) && max != Some(ids.last().offset)
            });
            if is_inner && variant.id_field().is_none() {
                return None;
            }
            let ids: Vec<_> =
                [&ids.first].into_iter().chain(&ids.last).map(|id| self.id(id)).collect();
            let types = variant
                .id_field()
                .map(|field| &field.ty)
                .map(|ty| code!(#ty))
                .into_iter()
                .chain([id_type.clone()]);
            let fits = types.map(|ty| code!(#(#ids as #ty as __p::i128 == #ids)&&*));
            let span = variant.syntax.ident.span();
            let unique = literals.is_none().then(|| code!(at span => __tags.check_unique(#index);));
            Some(code!(at span => __tags.check_id(#index, #(#fits)&&*); #unique))
        });
        let spelled = enumeration.ids().filter_map(|id| {
            id.base.as_ref().filter(|base| constant_bytes(base) && id.offset == 0)
        });
        let spellings = spelled.map(|base| {
            let bytes = constants::bytes(base);
            code!(at base.span() => __tags.check_spelling(#bytes);)
        });
        code!(let __tags = <Self as __p::Packet>::FACTS.tags(); #(#spellings)* #(#checks)*)
    }

    pub fn enum_impls(&self) -> TokenStream {
        let Some(enumeration) = &self.packet.enumeration else { return TokenStream::new() };
        let (ty, id_type) = (&self.ty, self.id_type(enumeration));
        let (params, _, clause) = self.packet.generics.split_for_impl();
        let arms = self.branches().skip(1).filter_map(|branch| {
            let (path, variant) = (branch.path(), branch.variant?.1);
            Some(match (variant.id_field().map(|field| &field.member), &variant.ids) {
                (Some(member), _) => code!(#path { #member: __id, .. } => __id as __p::i128,),
                (None, ids) => {
                    // A catch-all without a field is a mistake, which has been reported.
                    let id = ids.as_ref().map_or(code!(0), |ids| self.id(&ids.first));
                    code!(#path { .. } => #id,)
                }
            })
        });
        let conversions = self.conversions(enumeration);
        code! {
            impl #params #ty #clause {
                /// The ID of this variant, as on the wire.
                #[inline]
                #[must_use]
                pub const fn id(&self) -> #id_type {
                    self.__tag() as #id_type
                }

                #[inline]
                const fn __tag(&self) -> __p::i128 {
                    match *self { #(#arms)* }
                }
            }

            #[automatically_derived]
            impl #params __p::Identified for #ty #clause {
                #[inline]
                fn tag(&self) -> __p::i128 {
                    self.__tag()
                }
            }

            #conversions
        }
    }

    /// Matches the `i128`s among `ids`. One may depend on the type's parameters, which a pattern cannot.
    pub fn id_pattern(&self, ids: &crate::model::Ids) -> TokenStream {
        let (first, last) = (self.id(&ids.first), self.id(ids.last()));
        match ids
            .literal()
            .map(|ends| <[_; 2]>::from(ends).map(proc_macro2::Literal::i128_suffixed))
        {
            Some([first, _]) if ids.last.is_none() => code!(#first),
            Some([first, last]) if ids.first.offset <= ids.last().offset => code!(#first..=#last),
            _ => code!(__found if #first <= __found && __found <= #last),
        }
    }

    fn conversions(&self, enumeration: &Enum) -> TokenStream {
        let is_only_an_id = self.fields().all(|field| matches!(field.storage, Storage::Id))
            && !enumeration
                .variants
                .iter()
                .any(|variant| matches!(variant.kept_id, KeptId::Slot(..)));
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
        for branch in self.branches() {
            let (path, Some((_, variant))) = (branch.path(), branch.variant) else { continue };
            let member = variant.id_field().map(|field| &field.member).into_iter();
            let value = code!(#path { #(#member: __integer as _)* });
            match &variant.ids {
                Some(ids) => {
                    let pattern = self.id_pattern(ids);
                    arms.push(code!(#pattern => #value,));
                }
                None => catch_all = variant.id_field().map(|_| value),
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

fn kept_id(variant: &Variant) -> Option<TokenStream> {
    if let KeptId::Slot(cell, name) = &variant.kept_id {
        let name = name.unraw().to_string();
        return Some(code!(__p::KeptId::Slot(#cell, #name)));
    }
    let field = variant.id_field()?;
    let (ty, name) = (&field.ty, matches!(field.member, Member::Named(_)).then(|| field.name()));
    let name = constants::option(name.map(|name| code!(#name)));
    let int = code!(__p::IntType { bits: 8 * ::core::mem::size_of::<#ty>() as __p::u32, signed: (<#ty>::MIN as __p::i128) < 0 });
    Some(code!(__p::KeptId::Field(#name, #int)))
}
