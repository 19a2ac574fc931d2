//! The model as code. Every path goes through `__p`, the library's hidden module.

mod bounds;
mod constants;
mod describe;
mod enumeration;
mod expr;
mod facts;
mod format;
mod get;
mod layout;
mod node;
mod put;
mod registry;
mod stub;

pub use format::format;
pub use stub::stub;

use crate::model::{Body, Field, Packet, Step, Variant};
use crate::syntax::substitute;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Ident, Member, Path};

pub fn packet(packet: &Packet) -> TokenStream {
    let (whole, parts) = (Expander::new(packet), packet.parts());
    let (gate, check, impls) = (whole.gate(), whole.check_now(), whole.all());
    // The direction enums share the registry's gate and check, so as not to repeat its errors.
    let part_impls = parts.iter().map(|part| {
        let (impls, conversions) = (Expander::new(part).all(), registry::conversions(packet, part));
        let check = Expander::new(part).check_now().filter(|_| check.is_none());
        code!(const _: () = { #impls #conversions #check };)
    });
    let impls = wrap(&packet.krate, packet.deprecated, code!(#gate #impls #check #(#part_impls)*));
    parts.iter().map(|part| registry::definition(packet, part)).chain([impls]).collect()
}

/// Gives `items` a scope of their own, in which `__p` is defined.
fn wrap(krate: &Path, deprecated: bool, items: TokenStream) -> TokenStream {
    let allow = deprecated.then(|| code!(#[allow(deprecated)]));
    code! {
        #allow
        const _: () = {
            use #krate::__private as __p;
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

/// A struct's body or a variant's, with the name that starts the paths of its fields.
#[derive(Clone, Copy)]
struct Shape<'p> {
    body: &'p Body,
    variant: Option<&'p Variant>,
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

    fn all(&self) -> TokenStream {
        let items = [
            self.markers(),
            self.packet_impl(),
            self.put_impl(),
            self.get_impl(),
            self.enum_impls(),
            self.registry_impls(),
        ];
        items.into_iter().collect()
    }

    /// The type's own body, then each variant's.
    fn shapes(&self) -> impl Iterator<Item = Shape<'p>> + use<'p> {
        std::iter::once(self.own_shape()).chain(self.variants().iter().map(Shape::of))
    }

    fn own_shape(&self) -> Shape<'p> {
        Shape { body: &self.packet.body, variant: None }
    }

    fn variants(&self) -> &'p [Variant] {
        self.packet.enumeration.as_ref().map_or(&[], |enumeration| &enumeration.variants)
    }

    fn fields(&self) -> impl Iterator<Item = &'p Field> + use<'p> {
        self.shapes().flat_map(|shape| &shape.body.fields)
    }

    /// The user's tokens, for use outside the type's own impls.
    fn without_self(&self, tokens: impl ToTokens) -> TokenStream {
        substitute(tokens, &|ident| (ident == "Self").then(|| self.ty.clone()))
    }

    /// The only field of a struct that is nothing more, and so is an integer if that field is.
    fn newtype(&self) -> Option<&'p Field> {
        let Packet { body, args, checksum, cells, .. } = self.packet;
        let is_plain = args.is_empty() && checksum.is_none() && *cells == 0;
        match (&body.steps[..], &body.fields[..]) {
            ([Step::Field(_)], [field]) if is_plain => Some(field),
            _ => None,
        }
    }

    /// Declares the type's slots, args and context, given the holder's `context` and `__args`.
    fn scope(&self, context: TokenStream, outer: TokenStream) -> TokenStream {
        let (base, cells) = (&self.base, self.packet.cells);
        let names = (0..self.packet.args.len())
            .map(|index| crate::model::Binding::Arg(index).ident(Span::call_site()));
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
        code! {
            #valid
            #args
            let __slots = [const { __p::Slot::new() }; #cells];
            let __scope = &mut __p::Scope::new(&__slots, <#base as __p::Uses<#outer>>::narrow(#context));
        }
    }
}

impl<'p> Shape<'p> {
    fn of(variant: &'p Variant) -> Self {
        Self { body: &variant.body, variant: Some(variant) }
    }

    /// `Self`, or `Self::Variant`.
    fn path(&self) -> TokenStream {
        let variant = self.variant.iter().map(|variant| &variant.syntax.ident);
        code!(Self #(::#variant)*)
    }

    /// What errors call the part `name` of it.
    fn label(&self, name: &str) -> String {
        let variant = self.variant.map(Variant::name);
        let parts = [variant.as_deref().unwrap_or(""), name];
        parts.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(".")
    }

    /// A lone tuple field adds nothing to a path.
    fn field_label(&self, field: &Field) -> String {
        let is_lone = self.body.fields.len() == 1 && matches!(field.member, Member::Unnamed(_));
        self.label(&if is_lone { String::new() } else { field.name() })
    }
}

/// A hygienic local, such as `__hole3`.
fn local(name: &str, index: usize) -> Ident {
    Ident::new(&format!("__{name}{index}"), Span::mixed_site())
}
