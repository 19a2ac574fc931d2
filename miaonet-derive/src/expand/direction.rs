//! The direction enums of a registry.

use super::local;
use crate::model::{Direction, Packet};
use crate::syntax::mentions;
use proc_macro2::TokenStream;
use syn::{Attribute, Path};

/// The derives whose attributes are known, with those attributes.
#[rustfmt::skip]
const HELPERS: &[(&[&str], &[&str])] = &[
    (&["Clone", "Copy", "Debug", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"], &[]),
    (&["Default"], &["default"]),
    (&["Serialize", "Deserialize"], &["serde"]),
    (&["JsonSchema"], &["serde", "schemars"]),
    (&["Error"], &["error", "source", "from", "backtrace"]),
];

/// Whether `attr` goes on a direction enum with these `derives`. Without its derive it would not
/// compile, and without it a derive might show what the registry hides.
fn carries_over(attr: &Attribute, derives: &[Path]) -> bool {
    let is_any = |names: &[&str]| names.iter().any(|name| attr.path().is_ident(name));
    let helpers = |derive: &Path| {
        let name = &derive.segments.last()?.ident;
        // Other crates have a `Debug` too, with attributes.
        let is_foreign = derive.segments.len() > 1
            && !["std", "core"].iter().any(|root| derive.segments[0].ident == root);
        let known =
            HELPERS.iter().find(|(derives, _)| derives.iter().any(|known| name == known))?;
        Some(known.1).filter(|helpers| !helpers.is_empty() || !is_foreign)
    };
    if is_any(&["doc", "allow", "deprecated", "non_exhaustive"]) {
        true
    } else if is_any(&["packet", "derive", "repr", "expect"]) {
        false
    } else {
        let is_known = HELPERS.iter().any(|(_, helpers)| is_any(helpers));
        derives.iter().any(|derive| helpers(derive).map_or(!is_known, is_any))
    }
}

/// The declaration of the direction enum `part`.
pub fn definition(whole: &Packet, part: &Packet) -> TokenStream {
    let Some(registry) = whole.enumeration.as_ref().and_then(|whole| whole.registry.as_ref())
    else {
        return TokenStream::new();
    };
    let (Packet { vis, ident, generics, .. }, clause, derives) =
        (part, &part.generics.where_clause, &registry.derives);
    let variants = part.enumeration.iter().flat_map(|part| &part.variants).map(|variant| {
        let mut syntax = syn::Variant { discriminant: None, ..variant.syntax.clone() };
        for attrs in
            syntax.fields.iter_mut().map(|field| &mut field.attrs).chain([&mut syntax.attrs])
        {
            attrs.retain(|attr| carries_over(attr, derives));
        }
        syntax
    });
    let to_server =
        registry.parts.iter().any(|part| part.0 == *ident && part.1 == Direction::ToServer);
    let doc = format!(
        "The packets of [`{}`] that travel to the {}.",
        whole.ident,
        if to_server { "server" } else { "client" }
    );
    let is_own =
        |attr: &&Attribute| !attr.path().is_ident("doc") && !attr.path().is_ident("deprecated");
    let kept = whole.attrs.iter().filter(is_own).filter(|attr| carries_over(attr, derives));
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
