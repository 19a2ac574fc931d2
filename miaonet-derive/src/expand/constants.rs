//! Integers, sources and the like, as the library's constants.

use super::Expander;
use crate::attr::{Encoding, Endian, IntKind, Until};
use crate::model::{Int, Magic, Operation, Origin, Place, Presence, Source};
use crate::syntax::{bare, is_untyped, literal};
use proc_macro2::{Literal, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// A constant of any integer type, as an `i128`.
pub fn wide(expr: &Expr) -> TokenStream {
    match literal(expr).map(Literal::i128_suffixed) {
        Some(value) => code!(#value),
        None if is_untyped(expr) => code!(at expr.span() => __p::identity::<__p::i128>(#expr)),
        None => code!(at expr.span() => ((#expr) as __p::i128)),
    }
}

pub fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or(code!(__p::None), |value| code!(__p::Some(#value)))
}

pub fn endian(endian: Endian) -> TokenStream {
    match endian {
        Endian::Little => code!(__p::Endian::Little),
        Endian::Big => code!(__p::Endian::Big),
    }
}

/// An integer whose byte order is yet to be filled in.
pub fn int(int: &Int) -> TokenStream {
    let span = int.spec.span;
    let form = match &int.spec.kind {
        IntKind::Fixed { bits, signed: true } => code!(at span => __p::Int::signed(#bits)),
        IntKind::Fixed { bits, signed: false } => code!(at span => __p::Int::unsigned(#bits)),
        IntKind::Varint => code!(at span => __p::Int::VARINT),
        IntKind::Zigzag => code!(at span => __p::Int::ZIGZAG),
        IntKind::Custom(ty) => code!(at span => __p::Int::custom::<#ty>()),
    };
    match int.place {
        Place::Aligned => form,
        Place::StartsRun => code!(#form.placed(__p::Place::StartsRun)),
        Place::InRun => code!(#form.placed(__p::Place::InRun)),
    }
}

/// The narrowest Rust integer that holds `int`. A varint is signed if it must be `negative`.
pub fn rust_int(int: &Int, negative: bool) -> TokenStream {
    let (bits, signed) = match int.spec.kind {
        IntKind::Fixed { bits, signed } => (bits.next_power_of_two().max(8), signed),
        IntKind::Varint => (32, negative),
        IntKind::Zigzag => (32, true),
        IntKind::Custom(_) => (64, negative),
    };
    let name = Ident::new(&format!("{}{bits}", if signed { 'i' } else { 'u' }), Span::mixed_site());
    code!(__p::#name)
}

/// A method call makes a slice of an array, a reference to one, or a slice, all alike.
fn bytes(expr: &Expr) -> TokenStream {
    code!(at expr.span() => const { &#expr }.split_at(0).1)
}

/// `int` gives each integer its tokens.
pub fn magic(magic: &Magic, int: impl FnOnce(&Int) -> TokenStream) -> TokenStream {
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

pub fn source(source: &Source, int: impl FnOnce(&Int) -> TokenStream) -> TokenStream {
    let origin = match &source.origin {
        Origin::Prefix(prefix) => {
            let prefix = int(prefix);
            code!(Prefix(#prefix))
        }
        Origin::Slot(cell) => code!(Slot(#cell)),
        Origin::Let(cell) => code!(Expr(#cell)),
        Origin::Const(expr) => {
            let value = wide(expr);
            code!(Const(#value))
        }
        Origin::Rest => code!(Rest),
    };
    let scale = source.scale.iter().map(|(operation, expr)| {
        let value = wide(expr);
        match operation {
            Operation::Plus => code!(.plus(#value)),
            Operation::Minus => code!(.plus(-(#value))),
            Operation::Times => code!(.times(#value)),
            Operation::Over => code!(.over(#value)),
        }
    });
    code!(__p::Source::new(__p::Origin::#origin) #(#scale)*)
}

pub fn presence(presence: &Presence) -> TokenStream {
    match presence {
        Presence::Bit { cell, bit, when_set } => {
            code!(__p::Presence::Bit { slot: #cell, bit: (#bit) as __p::u32, when_set: #when_set })
        }
        Presence::Let(cell) => code!(__p::Presence::Expr(#cell)),
        Presence::Remaining => code!(__p::Presence::Remaining),
        Presence::Unless(none) => {
            let none = wide(none);
            code!(__p::Presence::Unless(#none))
        }
    }
}

pub fn until(until: &Until) -> TokenStream {
    let (variant, value) = match until {
        // Only its type says which a named constant is.
        Until::Unit(name) if matches!(bare(name), Expr::Path(_)) => {
            return code!(at name.span() => __p::Terminator(&#name).until());
        }
        Until::Unit(unit) => (code!(Unit), wide(unit)),
        Until::Bytes(expr) => (code!(Bytes), bytes(expr)),
    };
    code!(__p::Until::#variant(#value))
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

pub fn bounds(min: Option<&Expr>, max: Option<&Expr>) -> TokenStream {
    let bound = |expr: &Expr| {
        let (int, float) = (
            wide(expr),
            if literal(expr).is_some() || is_untyped(expr) { wide(expr) } else { code!((#expr)) },
        );
        code!(at expr.span() => __p::Bound::new(#int, #float as __p::f64))
    };
    let (min, max) = (option(min.map(bound)), option(max.map(bound)));
    code!(__p::Bounds { min: #min, max: #max })
}

impl Expander<'_> {
    /// An integer in its field's byte order, or else in the format's.
    pub fn ordered_int(&self, stored: &Int) -> TokenStream {
        let (format, int) = (&self.format, int(stored));
        let order = stored.endian.map_or(code!(<#format as __p::Format>::DEFAULTS.endian), endian);
        code!(#int.ordered(#order))
    }

    pub fn magic(&self, constant: &Magic) -> TokenStream {
        magic(constant, |int| self.ordered_int(int))
    }

    /// The type's `Frame`.
    pub fn frame(&self) -> Option<TokenStream> {
        let frame = self.packet.frame.as_ref()?;
        let len = source(&frame.len, |int| self.ordered_int(int));
        let bounds = bounds(frame.min.as_ref(), frame.max.as_ref());
        Some(code!(__p::Frame { len: #len, bounds: #bounds, pad: __p::None }))
    }

    /// The type's `Checksum`, and its function.
    pub fn checksum(&self) -> Option<(TokenStream, &Expr)> {
        let checksum = self.packet.checksum.as_ref()?;
        let int = self.ordered_int(&checksum.int);
        Some((code!(__p::Checksum(#int)), &checksum.function))
    }
}
