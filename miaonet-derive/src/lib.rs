//! The derive macros of `miaonet-schema`, which re-exports and documents them.
//!
//! Tokens become attributes (`attr`), which are checked (`check`) and become a model (`model`), and
//! the model becomes code (`expand`). The code only says what to call; how is in `miaonet-schema`.

#![forbid(unsafe_code)]
#![allow(clippy::large_enum_variant, reason = "they hold syntax trees, and there are few of them")]

/// `quote!` with hygienic locals, optionally at a place in the user's code for errors to point at.
macro_rules! code {
    (at $span:expr => $($tokens:tt)*) => {{
        let span = proc_macro2::Span::mixed_site().located_at($span);
        quote::quote_spanned!(span=> $($tokens)*)
    }};
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

mod attr;
mod check;
#[cfg(test)]
mod docs_test;
mod errors;
mod expand;
mod model;
mod syntax;

use errors::Errors;
use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Derives the encoder, the decoder and the layout of a struct or an enum.
///
/// The `attributes` module of `miaonet-schema` lists what `#[packet(…)]` takes.
#[proc_macro_derive(Packet, attributes(packet))]
pub fn derive_packet(input: TokenStream) -> TokenStream {
    let input = syntax::parenthesize_fragments(input.into()).into();
    let input = parse_macro_input!(input as DeriveInput);
    let errors = Errors::default();
    let packet = model::Packet::new(&input, &errors);
    match errors.into_tokens() {
        None => expand::packet(&packet),
        Some(errors) => [errors, expand::stub(&packet)].into_iter().collect(),
    }
    .into()
}

/// Derives a protocol's defaults, from `#[format(…)]`.
#[proc_macro_derive(Format, attributes(format))]
pub fn derive_format(input: TokenStream) -> TokenStream {
    let input = syntax::parenthesize_fragments(input.into()).into();
    let input = parse_macro_input!(input as DeriveInput);
    let errors = Errors::default();
    let format = expand::format(&model::Format::new(&input, &errors));
    errors.into_tokens().into_iter().chain([format]).collect::<proc_macro2::TokenStream>().into()
}
