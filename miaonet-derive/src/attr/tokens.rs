//! The small vocabularies, as the library's constants.

use super::{Encoding, Endian, Int, IntKind, Magic, RunPosition, Until};
use crate::syntax::{bare, is_untyped, literal};
use proc_macro2::{Literal, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// A constant of any integer type, as an `i128`.
pub fn wide(expr: &Expr) -> TokenStream {
    match literal(expr).map(Literal::i128_suffixed) {
        Some(value) => code!(#value),
        None if is_untyped(expr) => {
            let expr = bare(expr);
            code!(at expr.span() => __p::identity::<__p::i128>(#expr))
        }
        None => {
            let number = castable(expr);
            code!(at expr.span() => (#number as __p::i128))
        }
    }
}

/// `expr`, with an error of our own if its type is one that `as` would refuse.
fn castable(expr: &Expr) -> TokenStream {
    let expr = bare(expr);
    match expr {
        Expr::Path(_) => code!(at expr.span() => __p::Cast::of(&#expr).number(#expr)),
        _ => code!(at expr.span() => (#expr)),
    }
}

/// Constant bytes, as a slice. The method call takes an array, a reference to one and a slice alike.
pub fn bytes(expr: &Expr) -> TokenStream {
    code!(at expr.span() => const { &#expr }.split_at(0).1)
}

pub fn endian(endian: Endian) -> TokenStream {
    match endian {
        Endian::Little => code!(__p::Endian::Little),
        Endian::Big => code!(__p::Endian::Big),
    }
}

/// An integer whose byte order is yet to be filled in.
pub fn int(int: &Int, place: RunPosition) -> TokenStream {
    let span = int.span;
    let form = match &int.kind {
        IntKind::Fixed { bits, signed: true } => code!(at span => __p::Int::signed(#bits)),
        IntKind::Fixed { bits, signed: false } => code!(at span => __p::Int::unsigned(#bits)),
        IntKind::Varint => code!(at span => __p::Int::VARINT),
        IntKind::Zigzag => code!(at span => __p::Int::ZIGZAG),
        IntKind::Custom(ty) => code!(at span => __p::custom_int::<#ty>()),
    };
    match place {
        RunPosition::Aligned => form,
        RunPosition::StartsRun => code!(#form.placed(__p::Place::StartsRun)),
        RunPosition::InRun => code!(#form.placed(__p::Place::InRun)),
    }
}

pub fn magic<I>(magic: &Magic<I>, int: impl FnOnce(&I) -> TokenStream) -> TokenStream {
    match magic {
        Magic::Bytes(expr) => {
            let bytes = bytes(expr);
            code!(__p::Magic::Bytes(#bytes))
        }
        Magic::Int(stored, expr) => {
            let (stored, value) = (int(stored), wide(expr));
            code!(at expr.span() => __p::Magic::int(#stored, #value))
        }
    }
}

/// `None` for a closure, which picks an item and is no terminator.
pub fn terminator(until: &Until) -> Option<TokenStream> {
    Some(match until {
        // Only its type says which a named constant is.
        Until::Unit(name) if matches!(bare(name), Expr::Path(_)) => {
            code!(at name.span() => __p::NamedTerminator(&#name).get())
        }
        Until::Unit(unit) => {
            let unit = wide(unit);
            code!(__p::Terminator::Unit(#unit))
        }
        Until::Bytes(expr) => {
            let bytes = bytes(expr);
            code!(__p::Terminator::Bytes(#bytes))
        }
        Until::Last(_) => return None,
    })
}

pub fn encoding(encoding: &Encoding) -> TokenStream {
    match encoding {
        Encoding::Simple(name) => {
            let name = Ident::new(name, Span::mixed_site());
            code!(__p::Encoding::#name)
        }
        Encoding::Utf16(order) => {
            let order = endian(*order);
            code!(__p::Encoding::Utf16(#order))
        }
        Encoding::Legacy(name) => {
            let name = quote::format_ident!("{}_INIT", name);
            code!(at name.span() => __p::legacy_encoding!(#name))
        }
    }
}

pub fn bound(expr: &Expr) -> TokenStream {
    let (int, float) = (
        wide(expr),
        if literal(expr).is_some() || is_untyped(expr) { wide(expr) } else { castable(expr) },
    );
    code!(at expr.span() => __p::Bound::new(#int, #float as __p::f64))
}
