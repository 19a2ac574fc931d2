//! Integers, sources and the like, as the library's constants.

use super::Expander;
use crate::attr::{Encoding, Endian, IntKind, Until, constant_bytes};
use crate::model::{
    Id, Ids, Int, Magic, Operation, Origin, Presence, RunPosition, SlotRange, Source,
};
use crate::syntax::{bare, is_untyped, literal};
use proc_macro2::{Literal, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// A constant of any integer type, as an `i128`.
pub fn wide(expr: &Expr) -> TokenStream {
    match literal(expr).map(Literal::i128_suffixed) {
        Some(value) => code!(#value),
        None if is_untyped(expr) => code!(at expr.span() => __p::identity::<__p::i128>(#expr)),
        None => {
            let number = castable(expr);
            code!(at expr.span() => (#number as __p::i128))
        }
    }
}

/// `expr`, with an error of our own if its type is one that `as` would refuse.
fn castable(expr: &Expr) -> TokenStream {
    match bare(expr) {
        Expr::Path(_) => code!(at expr.span() => __p::Cast::of(&#expr).number(#expr)),
        _ => code!(at expr.span() => (#expr)),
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
        IntKind::Custom(ty) => code!(at span => __p::custom_int::<#ty>()),
    };
    match int.place {
        RunPosition::Aligned => form,
        RunPosition::StartsRun => code!(#form.placed(__p::Place::StartsRun)),
        RunPosition::InRun => code!(#form.placed(__p::Place::InRun)),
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
pub fn bytes(expr: &Expr) -> TokenStream {
    code!(at expr.span() => const { &#expr }.split_at(0).1)
}

pub fn magic(magic: &Magic) -> TokenStream {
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

/// A source in `text(…)` or `list(…)`, where there are no slots.
pub fn source_in_a_format(source: &Source) -> TokenStream {
    self::source(source, |_| TokenStream::new())
}

/// `range` gives the numbers that a slot holds.
fn source(source: &Source, range: impl FnOnce(&SlotRange) -> TokenStream) -> TokenStream {
    let origin = match &source.origin {
        Origin::Prefix(prefix) => {
            let prefix = int(prefix);
            code!(Prefix(#prefix))
        }
        Origin::Slot(cell, holds) => {
            let range = range(holds);
            code!(Slot(#cell, #range))
        }
        Origin::Let(cell) => code!(Expr(#cell)),
        Origin::Const(expr) => {
            let value = wide(expr);
            code!(Const(#value))
        }
        Origin::Rest(spare) => {
            let spare = spare.iter().map(wide);
            code!(Rest(__p::spare(0 #(+ #spare)*)))
        }
    };
    let scale = scale(source);
    code!(__p::Source::new(__p::Origin::#origin, #scale))
}

fn scale(source: &Source) -> TokenStream {
    let steps = source.scale.iter().map(|(operation, expr)| {
        let value = wide(expr);
        match operation {
            Operation::Plus => code!(.plus(#value)),
            Operation::Minus => code!(.plus(-(#value))),
            Operation::Times => code!(.times(#value)),
            Operation::Over => code!(.over(#value)),
            Operation::OverRounding => code!(.over_rounding(#value)),
        }
    });
    code!(__p::Scale::NONE #(#steps)*)
}

pub fn repr(repr: &Source) -> Option<TokenStream> {
    let Origin::Prefix(stored) = &repr.origin else { return None };
    let (int, scale) = (int(stored), scale(repr));
    Some(code!(__p::Repr { int: #int, scale: #scale }))
}

pub fn presence(presence: &Presence) -> TokenStream {
    match presence {
        Presence::Bit { cell, bit, when_set } => {
            let bit = wide(bit);
            code!(__p::Presence::Bit { slot: #cell, bit: #bit as __p::u32, when_set: #when_set })
        }
        Presence::Let(cell) => code!(__p::Presence::Expr(#cell)),
        Presence::Remaining => code!(__p::Presence::Remaining),
        Presence::Unless(none) => {
            let none = wide(none);
            code!(__p::Presence::Unless(#none))
        }
    }
}

pub fn until((until, or_end): &(Until, bool)) -> Option<TokenStream> {
    let terminator = match until {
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
    };
    Some(code!(__p::Until { terminator: #terminator, or_end: #or_end, within: __p::None }))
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

impl Expander<'_> {
    pub fn source(&self, stated: &Source) -> TokenStream {
        source(stated, |holds| match holds {
            SlotRange::Int(stored) => {
                let stored = int(stored);
                code!(#stored.range())
            }
            SlotRange::Ids(ids) => self.interval(ids),
        })
    }

    /// The enum's own tag.
    pub fn tag_int(&self) -> TokenStream {
        let (format, tag) =
            (&self.format, self.packet.enumeration.as_ref().and_then(|own| own.tag.as_ref()));
        let tag = tag.map_or_else(|| code!(<#format as __p::Format>::DEFAULTS.tag), int);
        code!(<__p::Plain<#format> as __p::Node>::ATTRS.int(#tag))
    }

    /// An ID, as an `i128`.
    pub fn id(&self, Id { base, offset }: &Id) -> TokenStream {
        let offset = Literal::i128_suffixed(*offset);
        let Some(base) = base else { return code!((#offset)) };
        let base = if constant_bytes(base) {
            let (bytes, tag) = (bytes(base), self.tag_int());
            code!(at base.span() => __p::Tags::spell(#bytes, #tag))
        } else {
            wide(base)
        };
        code!((const { #base + #offset }))
    }

    pub fn interval(&self, ids: &Ids) -> TokenStream {
        let (first, last) = (self.id(&ids.first), self.id(ids.last()));
        code!(__p::Interval { first: #first, last: #last })
    }
}
