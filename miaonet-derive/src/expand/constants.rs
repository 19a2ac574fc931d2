//! Integers, sources and the like, as the library's constants.

use super::Expander;
use crate::attr::{IntKind, constant_bytes, tokens};
use crate::model::{Id, Ids, Int, Magic, Operation, Origin, Presence, SlotRange, Source};
use proc_macro2::{Literal, Span, TokenStream};
use syn::Ident;
use syn::spanned::Spanned;

pub use tokens::{bound, bytes, endian, wide};

pub fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or(code!(__p::None), |value| code!(__p::Some(#value)))
}

pub fn int(int: &Int) -> TokenStream {
    tokens::int(&int.spec, int.place)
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

pub fn magic(magic: &Magic) -> TokenStream {
    tokens::magic(magic, int)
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
