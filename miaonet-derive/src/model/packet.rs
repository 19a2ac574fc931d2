//! A whole type: its format, its header and its trailer.

use super::body::Builder;
use super::ranges::Placed;
use super::{Body, Defaults, Hidden, Int, Length, Packet, Point, Step, Wraps};
use crate::attr::{self, Arg, List, Named, TypeAttrs, Value};
use crate::syntax::mentions;
use crate::{Errors, check};
use std::mem;
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Expr, Fields, Ident, Path, Type};

pub fn crate_path(attr: Option<Value<Path>>) -> Path {
    attr.map_or_else(|| syn::parse_quote!(::miaonet_schema), |path| path.value)
}

impl Packet {
    pub fn new(input: &DeriveInput, errors: &Errors) -> Self {
        let mut attrs: TypeAttrs = attr::parse(&input.attrs, "packet", errors);
        let is_enum = matches!(input.data, Data::Enum(_));
        check::packet(&attrs, is_enum, errors);
        let args = attrs.args.as_ref().map(|args| args.items.clone()).unwrap_or_default();
        let mut builder = Builder::new(errors);
        for Arg { name, .. } in &args {
            if builder.names.is_taken(name) {
                errors.at(name.span(), format!("another arg is called `{name}`: rename one"));
            }
            builder.names.args.push(name.unraw().to_string());
        }
        let tag = builder.header(&attrs, is_enum);
        let tail = builder.tail(&attrs);

        let bits = bitflags_bits(input);
        let (body, enumeration) = match &input.data {
            Data::Struct(data) => {
                (builder.structure(bits.as_ref().unwrap_or(&data.fields), tail), None)
            }
            Data::Enum(data) => {
                let (steps, enumeration) = builder.enumeration(input, data, &attrs, tag, &tail);
                (Body { steps, fields: Vec::new() }, Some(enumeration))
            }
            Data::Union(data) => {
                errors.on(
                    data.union_token,
                    "a union does not know which field it holds: use an enum",
                );
                (Body::default(), None)
            }
        };
        let is = |wanted: &'static str| move |ident: &Ident| ident == wanted;
        Self {
            ident: input.ident.clone(),
            vis: input.vis.clone(),
            generics: input.generics.clone(),
            attrs: input.attrs.clone(),
            krate: crate_path(attrs.krate.take()),
            overrides: Defaults {
                bits: attrs.bits.is_some(),
                ..Defaults::new(&attrs.defaults, errors)
            },
            format: attrs.format.map(|format| format.value),
            validate: attrs.validate.map(|validate| validate.value),
            args,
            body,
            hidden: builder.hidden,
            enumeration,
            cells: builder.cells,
            is_bitflags: bits.is_some(),
            packed: input
                .attrs
                .iter()
                .any(|attr| attr.path().is_ident("repr") && mentions(attr, &is("packed"))),
            deprecated: mentions(input, &is("deprecated")),
        }
    }
}

/// A struct inside `bitflags!` wraps `<Self as PublicFlags>::Internal`. This is its field on the wire.
fn bitflags_bits(input: &DeriveInput) -> Option<Fields> {
    let Data::Struct(DataStruct { fields: Fields::Unnamed(fields), .. }) = &input.data else {
        return None;
    };
    let Type::Path(ty) = &fields.unnamed.first().filter(|_| fields.unnamed.len() == 1)?.ty else {
        return None;
    };
    let names = ty.path.segments.iter().rev().map(|segment| &segment.ident);
    let ident = &input.ident;
    (ty.qself.is_some() && names.take(2).eq(["Internal", "PublicFlags"]))
        .then(|| Fields::Unnamed(syn::parse_quote!((<#ident as __p::Flags>::Bits))))
}

impl Builder<'_> {
    fn structure(&mut self, fields: &Fields, tail: Vec<Placed>) -> Body {
        let body = self.placed.len();
        let fields = self.fields(fields, false);
        let placed = [mem::take(&mut self.placed), tail].concat();
        Body { steps: self.arrange(&placed, body, None), fields }
    }

    /// Lays out what comes before the fields, and returns the enum's own tag.
    fn header(&mut self, attrs: &TypeAttrs, is_enum: bool) -> Option<Int> {
        // A frame's header is whole bytes, even in a `bits` type.
        self.run.is_stream = attrs.bits.is_some() && attrs.frame.is_none();
        if let Some(magic) = &attrs.magic {
            self.magic(magic, None, String::new());
        }
        let mut own_tag =
            attrs.frame.as_ref().and_then(|frame| self.frame(frame, is_enum, attrs.bits.is_some()));
        self.run.is_stream = attrs.bits.is_some();
        match (&attrs.defaults.tag, &own_tag) {
            (Some(tag), Some(_)) => {
                self.errors.at(tag.key.span(), "`frame` already lists the tag: remove one of them")
            }
            (tag, None) if is_enum => {
                if tag.is_none() {
                    self.run.finish(", or give the enum a `tag` that finishes it");
                }
                own_tag = tag.as_ref().map(|tag| self.run.place(&tag.value, None));
                self.push(Step::Tag);
            }
            _ => {}
        }
        own_tag
    }

    /// What comes after the fields.
    fn tail(&mut self, attrs: &TypeAttrs) -> Vec<Placed> {
        let pad = attrs.bits.as_ref().map(|bits| {
            let wraps = Wraps::Pad { always: attrs.frame.is_some() || attrs.checksum.is_some() };
            self.declare(Hidden { wraps, label: None, endian: None, span: bits.key.span() })
        });
        let over = attrs.checksum.iter().flat_map(|checksum| &checksum.attrs.over);
        for over in over.filter(|over| {
            pad.is_some() && (over.value.first.is_some() || over.value.last.is_some())
        }) {
            self.errors.at(over.key.span(), "the fields of a `bits` type share bytes, so its checksum covers them all: remove `over`");
        }
        let checksum =
            attrs.checksum.as_ref().and_then(|checksum| self.checksum(checksum, None, None));
        pad.into_iter().chain(checksum).map(Placed::from).collect()
    }

    /// Returns the tag, if the frame lists it.
    fn frame(&mut self, frame: &List<Named<Expr>>, is_enum: bool, is_stream: bool) -> Option<Int> {
        let bound = |key| {
            let Named { name, value } = frame.items.iter().find(|item| item.name == key)?;
            check::is_a_number(name, value, self.errors).then(|| self.names.constant(name, value))
        };
        let (min, max) = (bound("min"), bound("max"));
        // Where the header is not whole bytes, the variants' leading bits go right after the tag.
        let bits = |item: &Named<Expr>| {
            prefix_bits(&item.value).filter(|_| item.name == "len" || item.name == "tag")
        };
        let header_bits = self.run.offset() + frame.items.iter().filter_map(bits).sum::<u32>();
        let (mut waits, errors_before) = (false, self.errors.count());
        let (mut tag, mut body) = (None, None);

        for (index, Named { name, value }) in frame.items.iter().enumerate() {
            match name.to_string().as_str() {
                _ if frame.items[..index].iter().any(|earlier| earlier.name == *name) => {
                    self.errors.at(name.span(), format!("`{name}` is listed twice"));
                }
                "len" => {
                    let run = waits.then(|| self.run.set_aside());
                    let len = self.source(name, value, None);
                    let length = Length {
                        len,
                        over: None,
                        min: min.clone(),
                        max: max.clone(),
                        end: self.next_cell(),
                    };
                    let place = self.declare(Hidden {
                        wraps: Wraps::Length(length),
                        label: None,
                        endian: None,
                        span: name.span(),
                    });
                    body = Some(Step::Hidden(self.nodes, Point::Start));
                    let steps = mem::take(&mut self.lets).into_iter().map(Step::Let).chain([place]);
                    match run {
                        Some(outer) => {
                            self.waiting.extend(steps);
                            mem::replace(&mut self.run, outer).finish("");
                        }
                        None => steps.for_each(|step| self.push(step)),
                    }
                }
                "tag" if is_enum => {
                    tag = self
                        .errors
                        .handle(attr::Int::require(value))
                        .map(|int| self.run.place(&int, None));
                    self.push(Step::Tag);
                    waits = self.run.is_open() && !header_bits.is_multiple_of(8) && !is_stream;
                }
                "tag" => self
                    .errors
                    .at(name.span(), "a struct has no tag: for a constant there, use `magic`"),
                "min" | "max" => {}
                other => self.errors.at(
                    name.span(),
                    attr::unknown("part of a frame", other, &["len", "tag", "min", "max"]),
                ),
            }
        }
        if body.is_none() && self.errors.count() == errors_before {
            self.errors.at(frame.key.span(), "a frame needs a length, as in `frame(len = u16)`");
        }
        if waits {
            self.waiting.extend(body);
        } else {
            self.run.require_boundary(frame.key.span(), "a frame's body");
            self.placed.extend(body.map(Placed::from));
        }
        tag
    }
}

/// The width of the wire integer in a source such as `u12 * 4`.
fn prefix_bits(expr: &Expr) -> Option<u32> {
    match crate::syntax::bare(expr) {
        Expr::Binary(binary) => prefix_bits(&binary.left).or_else(|| prefix_bits(&binary.right)),
        _ => attr::Int::of(expr)?.ok()?.bits(),
    }
}
