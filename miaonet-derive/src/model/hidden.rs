//! What a type has on the wire besides its fields and its tag.

use super::body::Builder;
use super::{Int, Magic, Origin, SlotName, SlotRange, Source, Step};
use crate::attr::{self, ChecksumAttrs, Endian, LengthAttrs, Named, Nested, Over, Value};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// One of the library's wrappers, among a type's steps.
#[derive(Clone)]
pub struct Hidden {
    pub wraps: Wraps,
    /// What paths call it. It is `None` for a frame and a type's checksum, which belong to no field.
    pub label: Option<String>,
    pub endian: Option<Endian>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Wraps {
    Slot(SlotName),
    Magic(Magic),
    Length(Length),
    Checksum(Checksum),
    /// The end of a `bits` type. Unless `always`, another such type that holds it goes on from there.
    Pad {
        always: bool,
    },
}

#[derive(Clone)]
pub struct Length {
    pub len: Source,
    /// `None` for a frame.
    pub over: Option<Over>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    /// The cell for the offset of its end.
    pub end: usize,
}

#[derive(Clone)]
pub struct Checksum {
    pub int: Int,
    pub function: Expr,
    pub over: Over,
    pub none: Option<Expr>,
    pub is_trailer: bool,
}

/// The library's points. Those up to `End` are steps, and encoding derives the others from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Begin,
    Place,
    Start,
    Enter,
    /// The library's `Fields` in decoding, which may have to wait for a length, and in encoding.
    ReadFields,
    WriteFields,
    Check,
    End,
    BackAtEnd,
    BackAtStart,
    Fill,
    Finish,
}

impl ToTokens for Point {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let name = match self {
            Self::ReadFields | Self::WriteFields => "Fields".into(),
            point => format!("{point:?}"),
        };
        let name = Ident::new(&name, Span::mixed_site());
        tokens.extend(code!(__p::Point::#name));
    }
}

impl Hidden {
    /// The range of fields that it names.
    pub fn over(&self) -> Option<&Over> {
        match &self.wraps {
            Wraps::Length(length) => length.over.as_ref(),
            Wraps::Checksum(checksum) => Some(&checksum.over),
            _ => None,
        }
    }

    pub fn is_frame(&self) -> bool {
        matches!(self.wraps, Wraps::Length(Length { over: None, .. }))
    }

    pub fn is_trailer(&self) -> bool {
        matches!(self.wraps, Wraps::Checksum(Checksum { is_trailer: true, .. }))
    }

    /// The integer that it stores.
    pub fn int(&self) -> Option<&Int> {
        match &self.wraps {
            Wraps::Slot(SlotName { holds: SlotRange::Int(int), .. })
            | Wraps::Magic(Magic::Int(int, _))
            | Wraps::Length(Length { len: Source { origin: Origin::Prefix(int), .. }, .. })
            | Wraps::Checksum(Checksum { int, .. }) => Some(int),
            _ => None,
        }
    }
}

impl Builder<'_> {
    /// Gives `hidden` a number, and returns the step that is its place.
    pub fn declare(&mut self, hidden: Hidden) -> Step {
        let number = self.next_node();
        self.hidden.insert(number, hidden);
        Step::Hidden(number, Point::Place)
    }

    pub fn slot(&mut self, Named { name, value }: &Named<attr::Int>, endian: Option<Endian>) {
        if self.names.is_taken(name) {
            self.errors.at(
                name.span(),
                format!("a field, slot or arg is already called `{name}`: rename the slot"),
            );
        }
        let (cell, holds) = (self.next_cell(), SlotRange::Int(self.run.place(value, endian)));
        let slot = SlotName { cell, name: name.clone(), holds, bits: Vec::new(), is_number: false };
        self.names.slots.push(slot.clone());
        let label = name.unraw().to_string();
        let step = self.declare(Hidden {
            wraps: Wraps::Slot(slot),
            label: Some(label.clone()),
            endian,
            span: name.span(),
        });
        self.push_named(step, label);
    }

    pub fn magic(&mut self, magic: &Value<attr::Magic>, endian: Option<Endian>, label: String) {
        let (attr::Magic::Int(_, value) | attr::Magic::Bytes(value)) = &magic.value;
        if matches!(magic.value, attr::Magic::Int(..)) {
            crate::check::is_a_number(&magic.key, value, self.errors);
        }
        let (span, wraps) = (value.span(), Wraps::Magic(self.run.place_magic(magic, endian)));
        let step = self.declare(Hidden { wraps, label: Some(label), endian, span });
        self.push(step);
    }

    pub fn length(
        &mut self,
        Nested { key, attrs }: &Nested<LengthAttrs>,
        endian: Option<Endian>,
        label: String,
    ) {
        let (Some(repr), Some(over)) = (&attrs.repr, &attrs.over) else { return };
        let endian = attrs.endian.as_ref().map(|endian| endian.value).or(endian);
        let Some(len) = self.wire_integer(repr, endian, true) else { return };
        let [min, max] = [&attrs.min, &attrs.max].map(|bound| self.number(bound.as_ref()));
        let length =
            Length { len, over: Some(over.value.clone()), min, max, end: self.next_cell() };
        let step = self.declare(Hidden {
            wraps: Wraps::Length(length),
            label: Some(label),
            endian,
            span: key.span(),
        });
        self.push(step);
    }

    /// The place of a checksum. One without a `label` is the type's own.
    pub fn checksum(
        &mut self,
        Nested { key, attrs }: &Nested<ChecksumAttrs>,
        endian: Option<Endian>,
        label: Option<String>,
    ) -> Option<Step> {
        let (int, function) = (&attrs.repr.as_ref()?.value, attrs.with.as_ref()?.value.clone());
        let endian = attrs.endian.as_ref().map(|endian| endian.value).or(endian);
        let over =
            attrs.over.as_ref().map_or(Over { first: None, last: None }, |over| over.value.clone());
        if label.is_some() {
            self.run.require_boundary(key.span(), "a checksum");
        }
        let int = Int { spec: int.clone(), place: super::RunPosition::Aligned, endian };
        let checksum = Checksum {
            int,
            function,
            over,
            none: self.number(attrs.none.as_ref()),
            is_trailer: label.is_none(),
        };
        Some(self.declare(Hidden {
            wraps: Wraps::Checksum(checksum),
            label,
            endian,
            span: key.span(),
        }))
    }

    /// A constant that must be a number.
    fn number(&self, attr: Option<&Value<Expr>>) -> Option<Expr> {
        let Value { key, value } =
            attr.filter(|attr| crate::check::is_a_number(&attr.key, &attr.value, self.errors))?;
        Some(self.names.constant(key, value))
    }
}
