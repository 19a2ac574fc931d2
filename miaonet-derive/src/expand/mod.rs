//! The model as code. Every path goes through `__p`, the library's hidden module.

mod bounds;
mod checked;
mod constants;
mod defaulted;
mod details;
mod direction;
mod enumeration;
mod field;
mod format;
mod get;
mod hidden;
mod leaves;
mod meaning;
mod node;
mod parts;
mod put;
mod reborrow;
mod reflect;
mod registry;
mod stub;
mod wording;

pub use format::format;
pub use stub::stub;

use crate::model::{Binding, Body, Field, Packet, Step, Variant};
use crate::syntax::substitute;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Ident, Member, Path};

pub fn packet(packet: &Packet) -> TokenStream {
    let (whole, parts) = (Expander::new(packet), packet.parts());
    let (gate, check, impls) = (whole.gate(), whole.check_now(), whole.all(true));
    // The direction enums share the registry's gate and check, so as not to repeat its errors.
    let part_impls = parts.iter().map(|part| {
        let (impls, conversions) =
            (Expander::new(part).all(check.is_none()), direction::conversions(packet, part));
        let check = Expander::new(part).check_now().filter(|_| check.is_none());
        code!(const _: () = { #impls #conversions #check };)
    });
    let impls = wrap(&packet.krate, packet.deprecated, code!(#gate #impls #check #(#part_impls)*));
    parts.iter().map(|part| direction::definition(packet, part)).chain([impls]).collect()
}

/// Gives `items` a scope of their own, in which `__p` is defined.
fn wrap(krate: &Path, deprecated: bool, items: TokenStream) -> TokenStream {
    let allow = deprecated.then(|| code!(#[allow(deprecated)]));
    code! {
        #allow
        const _: () = {
            use #krate::__private::{self as __p, NotANumber as _, NotAPacketEither as _, Unprobed as _};
            #items
        };
    }
}

/// Generates the impls of one type.
struct Expander<'p> {
    packet: &'p Packet,
    /// The type, with its generic arguments.
    ty: TokenStream,
    /// The format that it names.
    base: TokenStream,
    /// That format, with the type's overrides.
    format: TokenStream,
}

/// The type's own body, or that of the variant with this index.
#[derive(Clone, Copy)]
struct Branch<'p> {
    body: &'p Body,
    variant: Option<(usize, &'p Variant)>,
}

impl<'p> Expander<'p> {
    fn new(packet: &'p Packet) -> Self {
        let (ident, (_, args, _)) = (&packet.ident, packet.generics.split_for_impl());
        let args = args.as_turbofish();
        let ty = code!(#ident #args);
        let base = packet.format.as_ref().map_or(code!(__p::Unstated), ToTokens::to_token_stream);
        let format = if packet.overrides.is_empty() { base.clone() } else { code!(__At<#ty, 0>) };
        Self { packet, ty, base, format }
    }

    /// All impls of the type. Unless it `is_checked`, its registry's checks stand for its own.
    fn all(&self, is_checked: bool) -> TokenStream {
        let items = [
            self.markers(),
            self.packet_impl(is_checked),
            self.put_impl(),
            self.get_impl(),
            self.reborrow_impl(),
            self.enum_impls(),
            self.registry_impls(),
            self.reflect_impl(),
        ];
        items.into_iter().collect()
    }

    /// The type's own body, then each variant's.
    fn branches(&self) -> impl Iterator<Item = Branch<'p>> + use<'p> {
        let variants = self
            .variants()
            .iter()
            .enumerate()
            .map(|variant| Branch { body: &variant.1.body, variant: Some(variant) });
        std::iter::once(self.trunk()).chain(variants)
    }

    fn trunk(&self) -> Branch<'p> {
        Branch { body: &self.packet.body, variant: None }
    }

    fn variants(&self) -> &'p [Variant] {
        self.packet.enumeration.as_ref().map_or(&[], |enumeration| &enumeration.variants)
    }

    fn is_tangled(&self) -> bool {
        self.packet.enumeration.as_ref().is_some_and(|enumeration| enumeration.is_tangled)
    }

    /// The type's own steps before those of a variant, and after them.
    fn head_and_tail(&self) -> (&'p [Step], &'p [Step]) {
        let mut halves = self.packet.body.steps.split(|step| matches!(step, Step::Variants));
        (halves.next().unwrap_or_default(), halves.next().unwrap_or_default())
    }

    fn fields(&self) -> impl Iterator<Item = &'p Field> + use<'p> {
        self.branches().flat_map(|branch| &branch.body.fields)
    }

    /// The user's tokens, for use outside the type's own impls.
    fn without_self(&self, tokens: impl ToTokens) -> TokenStream {
        substitute(tokens, &|ident| (ident == "Self").then(|| self.ty.clone()))
    }

    /// All that a struct has on the wire, if that is one field. It is an integer if that field is.
    fn newtype(&self) -> Option<(usize, &'p Field)> {
        let Packet { body, args, cells, .. } = self.packet;
        match body.steps[..] {
            [Step::Field(index)] if args.is_empty() && *cells == 0 => {
                Some((index, &body.fields[index]))
            }
            _ => None,
        }
    }

    /// Declares the type's cells, args and context, given the holder's `context` and `__args`.
    fn scope(&self, context: TokenStream) -> TokenStream {
        let (base, cells) = (&self.base, self.packet.cells);
        let names =
            (0..self.packet.args.len()).map(|index| Binding::Arg(index).ident(Span::call_site()));
        let args = (!self.packet.args.is_empty()).then(|| {
            code! {
                let __p::Some((#(#names,)*)) = __args else {
                    ::core::unreachable!("a field without `args` does not compile")
                };
            }
        });
        let is_generic =
            self.packet.generics.params.len() > self.packet.generics.lifetimes().count();
        let valid = is_generic.then(|| code!(let () = <Self as __p::Packet>::VALID;));
        let (declare, cells) = match cells {
            0 => (None, code!(&[])),
            _ => (Some(code!(let __cells = &__p::Cell::several::<#cells>();)), code!(__cells)),
        };
        code! {
            #valid
            #args
            #declare
            let __scope = &mut __p::Scope::inner::<#base>(#context, #cells);
        }
    }
}

impl Branch<'_> {
    /// `Self`, or `Self::Variant`.
    fn path(&self) -> TokenStream {
        let variant = self.variant.iter().map(|(_, variant)| &variant.syntax.ident);
        code!(Self #(::#variant)*)
    }

    /// What errors call the part `name` of it.
    fn label(&self, name: &str) -> String {
        let variant = self.variant.map(|(_, variant)| variant.name());
        let parts = [variant.as_deref().unwrap_or(""), name];
        parts.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(".")
    }

    /// A lone tuple field adds nothing to a path.
    fn field_label(&self, field: &Field) -> String {
        let is_lone = self.body.fields.len() == 1 && matches!(field.member, Member::Unnamed(_));
        self.label(&if is_lone { String::new() } else { field.name() })
    }
}

/// A hygienic local, such as `__state3`.
fn local(name: &str, index: usize) -> Ident {
    Ident::new(&format!("__{name}{index}"), Span::mixed_site())
}

/// The reference to the field at `index`.
fn reference(index: usize) -> Ident {
    Binding::Field(index).ident(Span::call_site())
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
