//! A whole type: its format, its header and its trailer.

use super::body::Builder;
use super::run::Run;
use super::{Body, Checksum, Defaults, Frame, Int, Packet, Step};
use crate::Errors;
use crate::attr::{self, Arg, List, Named, Nested, TypeAttrs, Value};
use crate::syntax::mentions;
use std::mem;
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Expr, Fields, Ident, Path};

pub fn crate_path(attr: Option<Value<Path>>) -> Path {
    attr.map_or_else(|| syn::parse_quote!(::miaonet_schema), |path| path.value)
}

/// What comes before the fields.
pub struct Header {
    pub frame: Option<Frame>,
    pub tag: Option<Int>,
}

impl Packet {
    pub fn new(input: &DeriveInput, errors: &Errors) -> Self {
        let mut attrs: TypeAttrs = attr::parse(&input.attrs, "packet", errors);
        let args = attrs.args.as_ref().map(|args| args.items.clone()).unwrap_or_default();
        let mut builder = Builder::new(errors);
        for Arg { name, .. } in &args {
            if builder.names.is_taken(name) {
                errors.at(name.span(), format!("another arg is called `{name}`: rename one"));
            }
            builder.names.args.push(name.unraw().to_string());
        }
        let Header { frame, tag } = builder.header(&attrs, matches!(input.data, Data::Enum(_)));

        let bits = bitflags_bits(input);
        let (body, enumeration) = match &input.data {
            Data::Struct(data) => {
                refuse_enum_attrs(&attrs, errors);
                (builder.finish(bits.as_ref().unwrap_or(&data.fields), false), None)
            }
            Data::Enum(data) => {
                let header = Body { steps: mem::take(&mut builder.steps), fields: Vec::new() };
                (header, Some(builder.enumeration(input, data, &attrs, tag)))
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
            overrides: Defaults::new(&attrs.defaults, errors),
            checksum: checksum(&attrs, errors),
            format: attrs.format.map(|format| format.value),
            validate: attrs.validate.map(|validate| validate.value),
            args,
            frame,
            body,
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

/// A struct inside `bitflags!` wraps a hidden type. This is the field that it has on the wire.
fn bitflags_bits(input: &DeriveInput) -> Option<Fields> {
    let Data::Struct(DataStruct { fields: Fields::Unnamed(fields), .. }) = &input.data else {
        return None;
    };
    let ident = &input.ident;
    mentions(fields, &|ident| ident == "PublicFlags")
        .then(|| Fields::Unnamed(syn::parse_quote!((<#ident as __p::Flags>::Bits))))
}

fn refuse_enum_attrs(attrs: &TypeAttrs, errors: &Errors) {
    let parts =
        [&attrs.to_server, &attrs.to_client].into_iter().flatten().map(|part| part.key.span());
    let registry = attrs.registry.is_present().then(|| attrs.registry.span());
    for span in parts.chain(registry).chain(attrs.derive.as_ref().map(|derive| derive.key.span())) {
        errors.at(span, "a registry is an enum, with a variant for each packet: put this on one");
    }
    if let Some(tag) = &attrs.defaults.tag {
        errors.at(
            tag.key.span(),
            "a struct has no tag: put `tag` on the enum, or on the field that holds it",
        );
    }
}

fn checksum(attrs: &TypeAttrs, errors: &Errors) -> Option<Checksum> {
    let Nested { key, attrs: checksum } = attrs.checksum.as_ref()?;
    let (Some(Value { value: int, .. }), Some(function)) = (&checksum.repr, &checksum.with) else {
        errors.at(
            key.span(),
            "a checksum needs a width and a function, as in `checksum(repr = u32, with = crc32)`",
        );
        return None;
    };
    if int.bits().is_none() || !int.is_whole_bytes() {
        errors.at(int.span, "a checksum must be a fixed number of whole bytes, such as `u32`");
    }
    let int = Run::new(errors).place(int, checksum.endian.as_ref().map(|endian| endian.value));
    Some(Checksum { int, function: function.value.clone() })
}

impl Builder<'_> {
    fn header(&mut self, attrs: &TypeAttrs, is_enum: bool) -> Header {
        if let Some(magic) = &attrs.magic {
            let magic = self.run.place_magic(magic, None);
            self.push(Step::Magic(magic, String::new()));
        }
        let mut header = Header { frame: None, tag: None };
        if let Some(frame) = &attrs.frame {
            self.frame(frame, is_enum, &mut header);
        }
        match (&attrs.defaults.tag, &header.tag) {
            (Some(tag), Some(_)) => {
                self.errors.at(tag.key.span(), "`frame` already lists the tag: remove one of them")
            }
            (tag, None) if is_enum => {
                if tag.is_none() {
                    self.run.finish(", or give the enum a `tag` that finishes it");
                }
                header.tag = tag.as_ref().map(|tag| self.run.place(&tag.value, None));
                self.push(Step::Tag);
            }
            _ => {}
        }
        header
    }

    fn frame(&mut self, frame: &List<Named<Expr>>, is_enum: bool, header: &mut Header) {
        let find = |key| frame.items.iter().position(|item| item.name == key);
        let bound = |key| {
            find(key).map(|at| self.names.constant(&frame.items[at].name, &frame.items[at].value))
        };
        let (min, max) = (bound("min"), bound("max"));
        // Where the header is not whole bytes, the variants' leading bits go right after the tag.
        let bits = |item: &Named<Expr>| {
            prefix_bits(&item.value).filter(|_| item.name == "len" || item.name == "tag")
        };
        let header_bits = self.run.offset() + frame.items.iter().filter_map(bits).sum::<u32>();
        let (mut waits, errors_before) = (false, self.errors.count());

        for (index, Named { name, value }) in frame.items.iter().enumerate() {
            match name.to_string().as_str() {
                _ if frame.items[..index].iter().any(|earlier| earlier.name == *name) => {
                    self.errors.at(name.span(), format!("`{name}` is listed twice"));
                }
                "len" => {
                    let run = waits.then(|| mem::replace(&mut self.run, Run::new(self.errors)));
                    let len = self.source(name, value, None);
                    let steps = self.lets.drain(..).map(Step::Let).chain([Step::FrameLen]);
                    if waits { &mut self.waiting } else { &mut self.steps }.extend(steps);
                    if let Some(outer) = run {
                        mem::replace(&mut self.run, outer).finish("");
                    }
                    header.frame =
                        Some(Frame { span: name.span(), len, min: min.clone(), max: max.clone() });
                }
                "tag" if is_enum => {
                    let int = self.errors.handle(attr::Int::require(value));
                    header.tag = int.map(|int| self.run.place(&int, None));
                    self.steps.push(Step::Tag);
                    waits = self.run.is_open() && !header_bits.is_multiple_of(8);
                }
                "tag" => self
                    .errors
                    .at(name.span(), "a struct has no tag: for a constant there, use `magic`"),
                "min" | "max" => {}
                other => {
                    let known = ["len", "tag", "min", "max"];
                    self.errors.at(name.span(), attr::unknown("part of a frame", other, &known));
                }
            }
        }
        if header.frame.is_none() && self.errors.count() == errors_before {
            self.errors.at(frame.key.span(), "a frame needs a length, as in `frame(len = u16)`");
        }
        if waits {
            self.waiting.push(Step::FrameBody);
        } else {
            self.run.require_boundary(frame.key.span(), "a frame's body");
            self.steps.push(Step::FrameBody);
        }
    }
}

/// The width of the wire integer in a source such as `u12 * 4`.
fn prefix_bits(expr: &Expr) -> Option<u32> {
    match crate::syntax::bare(expr) {
        Expr::Binary(binary) => prefix_bits(&binary.left).or_else(|| prefix_bits(&binary.right)),
        _ => attr::Int::of(expr)?.ok()?.bits(),
    }
}
