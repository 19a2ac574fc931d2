//! The `Reflect` impl. Each field goes through a `Lens`, which compiles whatever the field's type is.

use super::bounds::{INDIRECT, Needs, holds_static};
use super::{Branch, Expander, defaulted, local};
use crate::model::{Field, Node, Storage};
use crate::syntax::mentions;
use proc_macro2::TokenStream;
use syn::{Generics, Ident, Type, WherePredicate, parse_quote};

/// How one field is reflected.
struct Lens<'p> {
    field: &'p Field,
    /// The trait's `Codec` parameter.
    codec: TokenStream,
    /// Whether its type may need a longer lifetime than the value that it is built from has.
    is_detached: bool,
}

impl Lens<'_> {
    fn lifetime(&self) -> TokenStream {
        if self.is_detached { code!('static) } else { code!('__de) }
    }

    fn path(&self) -> TokenStream {
        let (life, ty, codec) = (self.lifetime(), &self.field.ty, &self.codec);
        code!(<__p::Lens<#life, #ty, #codec>>)
    }
}

/// A struct or a variant, and the lens of each field that is not skipped.
struct Record<'p> {
    branch: Branch<'p>,
    lenses: Vec<Option<Lens<'p>>>,
}

impl<'p> Expander<'p> {
    pub fn reflect_impl(&self) -> TokenStream {
        // The expansion that the docs show is the one without the feature.
        if cfg!(any(test, not(feature = "reflect"))) {
            return TokenStream::new();
        }
        let records = self.records();
        let (ty, generics) = (&self.ty, self.reflect_generics(&records));
        let (params, _, clause) = generics.split_for_impl();
        let declared = records.iter().map(declare);
        let views = records.iter().enumerate().map(|(index, record)| self.view(index, record));
        let builds = records.iter().enumerate().map(|(index, record)| self.build(index, record));
        // A build script can turn the derive's feature on, and leave the library's off.
        code! {
            __p::if_reflect! {
                use __p::Unreflected as _;

                #[automatically_derived]
                impl #params __p::Reflect<'__de, __Codec> for #ty #clause {
                    fn ty() -> __p::ReflectedType {
                        __p::ReflectedType::Derived(const {
                            &__p::Declaration::of::<Self>(<__p::Lens<'__de, Self, ()>>::STYLE, const { &[#(#declared),*] })
                        })
                    }

                    fn view(&self, __look: __p::Look<'_>) {
                        let __ty = <Self as __p::Reflect<'__de, __Codec>>::ty();
                        match *self { #(#views)* }
                    }

                    fn build(__source: __p::Built<'_, '__de>) -> __p::Result<Self, __p::Misfit> {
                        __source.record(<Self as __p::Reflect<'__de, __Codec>>::ty(), |__variant, __record| {
                            match __variant { #(#builds)* _ => ::core::unreachable!() }
                        })
                    }
                }
            }
        }
    }

    fn records(&self) -> Vec<Record<'p>> {
        // A generic field shares its bounds with the others, and so its lifetime.
        let is_static = self.fields().any(|field| {
            field.node().is_some_and(|node| !node.has_codec() || self.is_generic(field))
                && holds_static(&field.ty)
        });
        let mut number = 0usize;
        let mut lens = |field: &'p Field| {
            number += 1;
            let codec = field.node().and_then(codec_of);
            let is_own = |ident: &Ident| {
                self.packet.generics.lifetimes().any(|param| param.lifetime.ident == *ident)
            };
            let (is_generic, borrows) = (self.is_generic(field), mentions(&field.ty, &is_own));
            // A codec can make a `'static` value, even one that its type's name does not show.
            let may_be_static = !is_generic && (!borrows || holds_static(&field.ty));
            Lens {
                field,
                is_detached: is_static || codec.is_some() && may_be_static,
                codec: match codec {
                    Some(codec) => code!(#codec),
                    // Bounds that differ only in their lifetimes would be ambiguous.
                    None if is_generic && borrows && self.is_bounded_whole(field) => {
                        code!([(); #number])
                    }
                    None => code!(()),
                },
            }
        };
        let branches = self.branches().skip(self.packet.enumeration.is_some().into());
        let record = |branch: Branch<'p>| {
            let fields = branch.body.fields.iter();
            let lenses = fields
                .map(|field| (!matches!(field.storage, Storage::Skipped)).then(|| lens(field)));
            Record { branch, lenses: lenses.collect() }
        };
        branches.map(record).collect()
    }

    /// As for `Put`, a bound that could lead back to itself is put on the parameters alone.
    fn is_bounded_whole(&self, field: &Field) -> bool {
        field.node().is_some_and(|node| !node.has_codec() && !node.has_args())
            && !self.type_parts(&field.ty).may_recurse
    }

    fn reflect_generics(&self, records: &[Record<'_>]) -> Generics {
        let mut bounds = Vec::new();
        let skipped = self.fields().filter(|field| matches!(field.storage, Storage::Skipped));
        for Field { ty, .. } in skipped.filter(|field| self.is_generic(field)) {
            bounds.push(code!(#ty: __p::Default));
        }
        let lenses = records.iter().flat_map(|record| &record.lenses).flatten();
        for lens in lenses.filter(|lens| self.is_generic(lens.field)) {
            let (life, ty, codec) = (lens.lifetime(), &lens.field.ty, &lens.codec);
            if self.is_bounded_whole(lens.field) {
                bounds.push(code!(#ty: __p::Reflect<#life, #codec>));
                continue;
            }
            // A codec reaches through built-in types, and stops at derived ones.
            let is_users = |ident: &Ident| {
                let name = ident.to_string();
                name.starts_with(char::is_uppercase)
                    && !(self.is_param(ident) || name == "Option" || INDIRECT.contains(&&*name))
            };
            let codec = if mentions(ty, &is_users) { &code!(()) } else { codec };
            let is_format = |param: &_| crate::syntax::text(param) == self.base.to_string();
            let params = self.type_parts(ty).params.into_iter().filter(|param| !is_format(param));
            bounds.extend(params.map(|param| code!(#param: __p::Reflect<#life, #codec>)));
        }
        let mut generics = self.generics(Needs::Put);
        let borrowed = self.packet.generics.lifetimes().map(|param| &param.lifetime);
        generics.params.insert(0, parse_quote!('__de: #(#borrowed)+*));
        generics.params.push(parse_quote!(__Codec));
        let bounds = bounds.iter().map(|bound| -> WherePredicate { parse_quote!(#bound) });
        generics.make_where_clause().predicates.extend(bounds);
        generics
    }

    /// The arm that shows the variant at `index`.
    fn view(&self, index: usize, Record { branch, lenses }: &Record<'_>) -> TokenStream {
        let mut bindings = Vec::new();
        let mut part = |(position, lens): (usize, &Option<Lens<'_>>)| {
            let Some(lens) = lens else { return code!(&__p::Skipped) };
            let (path, member, name) = (lens.path(), &lens.field.member, local("value", position));
            if self.packet.is_bitflags {
                code!(&#path::part(&__p::Flags::bits(self)))
            } else if self.packet.packed {
                code!(&#path::part(&{ self.#member }))
            } else {
                bindings.push(code!(#member: ref #name,));
                code!(&#path::part(#name))
            }
        };
        let parts: Vec<_> = lenses.iter().enumerate().map(&mut part).collect();
        let path = branch.path();
        code!(#path { #(#bindings)* .. } => __ty.show(#index, &[#(#parts),*], __look),)
    }

    /// The arm that builds it.
    fn build(&self, index: usize, Record { branch, lenses }: &Record<'_>) -> TokenStream {
        let values = lenses.iter().enumerate().map(|(position, lens)| {
            let Some(lens) = lens else { return code!(__p::Default::default()) };
            let (path, detach) = (lens.path(), lens.is_detached.then(|| code!(.detached())));
            code! {
                match #path::field(__record #detach, #position) {
                    __p::Ok(__value) => __value,
                    __p::Err(__error) => return __p::Err(__error),
                }
            }
        });
        if self.packet.is_bitflags {
            return code!(#index => __p::Ok(<Self as __p::Flags>::from_bits_retain(#(#values)*)),);
        }
        let (path, members) = (branch.path(), branch.body.fields.iter().map(|field| &field.member));
        code!(#index => __p::Ok(#path { #(#members: #values),* }),)
    }
}

/// The `Member`s of a record.
fn declare(Record { branch, lenses }: &Record<'_>) -> TokenStream {
    let members = branch.body.fields.iter().zip(lenses).map(|(field, lens)| {
        let name = field.name();
        let Some(path) = lens.as_ref().map(Lens::path) else {
            return code!(__p::Member::skipped(#name));
        };
        let default = field.default.iter().map(|default| defaulted::value(field, default));
        code!(__p::Member::new(#name, #path::ty) #(.or(|| __p::captured(&#path::part(&#default))))*)
    });
    code!(const { &[#(#members),*] })
}

/// The codec of a field, or else of its items, or else of its keys.
fn codec_of(node: &Node) -> Option<&Type> {
    node.with.as_ref().or_else(|| node.item.iter().chain(&node.key).find_map(|it| codec_of(it)))
}
