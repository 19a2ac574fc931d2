//! The `Packet` impl: what is known of a type at compile time.

use super::bounds::Needs;
use super::{Expander, Shape, constants};
use crate::model::{Field, Magic, Origin, Presence, Source, Step};
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

impl Expander<'_> {
    pub fn packet_impl(&self) -> TokenStream {
        let (ty, generics) = (&self.ty, self.generics(Needs::Put));
        let (params, _, clause) = generics.split_for_impl();
        let (facts, body, valid, layout) =
            (self.facts(), self.size(true), self.checks(), self.layout());
        let standalone = self
            .packet
            .args
            .is_empty()
            .then(|| code!(impl #params __p::Standalone for #ty #clause {}));
        code! {
            #[automatically_derived]
            impl #params __p::Packet for #ty #clause {
                const FACTS: __p::Facts = #facts;
                const BODY: __p::Size = #body;
                const VALID: () = { #valid };

                #[inline]
                fn layout() -> __p::Type {
                    #layout
                }
            }

            #standalone
        }
    }

    /// Runs the type's checks, if it has no parameters but lifetimes. Others run when it is used.
    pub fn check_now(&self) -> Option<TokenStream> {
        let generics = &self.packet.generics;
        let (ident, statics) = (&self.packet.ident, generics.lifetimes().map(|_| code!('static)));
        (generics.params.len() == generics.lifetimes().count())
            .then(|| code!(const _: () = <#ident<#(#statics),*> as __p::Packet>::VALID;))
    }

    fn facts(&self) -> TokenStream {
        let (name, format) = (self.packet.ident.unraw().to_string(), &self.format);
        let mut defaults = code!(<#format as __p::Format>::DEFAULTS);
        let enumeration = self.packet.enumeration.as_ref();
        if enumeration.is_some_and(|enumeration| enumeration.tag.is_some()) {
            defaults = code!(__p::Defaults { stated: true, ..#defaults });
        }
        let args = self.packet.args.iter().map(|arg| arg.name.unraw().to_string());
        let is_rest = |len: &Source| matches!(len.origin, Origin::Rest);
        let open = match &self.packet.frame {
            Some(frame) => is_rest(&frame.len),
            None => self.fields().filter_map(Field::node).any(|node| {
                node.len.as_ref().is_some_and(is_rest)
                    || matches!(node.presence, Some(Presence::Remaining))
            }),
        };
        let framed = self.packet.frame.is_some() && !open;
        let registry = enumeration.is_some_and(|enumeration| enumeration.registry.is_some());
        let tags = constants::option(enumeration.map(|enumeration| self.tags(enumeration)));
        code! {
            __p::Facts {
                name: #name,
                defaults: #defaults,
                tags: #tags,
                args: &[#(#args),*],
                framed: #framed,
                open: #open,
                registry: #registry,
            }
        }
    }

    /// The size of the type; or, unless `whole`, of just its fields and their like.
    pub fn size(&self, whole: bool) -> TokenStream {
        let of = |shapes: &[Shape<'_>]| {
            let (mut header, mut sizes) = (Vec::new(), Vec::new());
            for (shape, step) in shapes
                .iter()
                .flat_map(|shape| shape.body.steps.iter().map(move |step| (shape, step)))
            {
                if matches!(step, Step::FrameBody) {
                    header.append(&mut sizes);
                }
                sizes.extend(self.step_size(*shape, step));
            }
            sizes.extend(
                self.checksum().filter(|_| whole).map(|(checksum, _)| code!(#checksum.size())),
            );
            let size = code!(__p::Size::sum(&[#(#sizes),*]));
            match self.frame().filter(|_| whole) {
                Some(frame) => code!(__p::Size::sum(&[#(#header,)* #frame.size(#size)])),
                None => size,
            }
        };
        if self.packet.enumeration.is_none() {
            return of(&[self.own_shape()]);
        }
        let variants =
            self.variants().iter().map(|variant| of(&[self.own_shape(), Shape::of(variant)]));
        code!(__p::Size::any_of(&[#(#variants),*]))
    }

    /// One check for the least that a variant of several steps takes, in place of one for each.
    pub fn expect(&self, variant: &crate::model::Variant) -> Option<TokenStream> {
        let sizes =
            variant.body.steps.iter().filter_map(|step| self.step_size(Shape::of(variant), step));
        (variant.body.steps.len() > 1)
            .then(|| code!(__io.expect(const { __p::Size::sum(&[#(#sizes),*]).min_len() })?;))
    }

    fn step_size(&self, shape: Shape<'_>, step: &Step) -> Option<TokenStream> {
        let sized = match step {
            Step::Magic(magic, _) => self.magic(magic),
            Step::Slot(slot) => self.ordered_int(&slot.int),
            Step::Tag if !self.is_tag_replaceable() => {
                code!(<Self as __p::Packet>::FACTS.tags().int)
            }
            Step::Field(index) => {
                let field = &shape.body.fields[*index];
                let ty = self.field_type(field, field.node()?);
                return Some(code!(at field.ty.span() => #ty::SIZE));
            }
            Step::Tag | Step::Let(_) | Step::FrameLen | Step::FrameBody => return None,
        };
        Some(code!(#sized.size()))
    }

    /// Statements that fail to evaluate, each at the user's token, if the declaration is at fault.
    fn checks(&self) -> TokenStream {
        let mut checks = self.id_checks();
        if let Some((frame, model)) = self.frame().zip(self.packet.frame.as_ref()) {
            let steps =
                self.packet.body.steps.iter().skip_while(|step| !matches!(step, Step::FrameBody));
            let mut sizes: Vec<_> =
                steps.filter_map(|step| self.step_size(self.own_shape(), step)).collect();
            sizes.extend(self.checksum().map(|(checksum, _)| code!(#checksum.size())));
            sizes.extend(self.packet.enumeration.as_ref().map(|_| code!(__p::Size::UNKNOWN)));
            let contents = code!(__p::Size::sum(&[#(#sizes),*]));
            checks.extend(code!(at model.span => __p::check(__p::Size::ZERO, __p::Size::ZERO, #frame.fault(#contents));));
        }
        for shape in self.shapes().filter(|shape| !shape.body.steps.is_empty()) {
            checks.extend(code!(let __size = __p::Size::ZERO;));
            for step in &shape.body.steps {
                let Some(size) = self.step_size(shape, step) else { continue };
                checks.extend(match step {
                    Step::Field(index) => {
                        let field = &shape.body.fields[*index];
                        let ty = field.node().map(|node| self.field_type(field, node));
                        code!(at field.ty.span() => let __size = __p::check(__size, #size, #ty::FAULT);)
                    }
                    Step::Slot(slot) => {
                        let mask = self.slot_mask(slot);
                        code!(at slot.name.span() => let (__size, _) = (__p::check(__size, #size, __p::None), #mask);)
                    }
                    Step::Magic(magic @ (Magic::Int(_, value) | Magic::Bytes(value)), _) => {
                        let magic = self.magic(magic);
                        code!(at value.span() => let __size = __p::check(__size, #size, #magic.fault());)
                    }
                    _ => continue,
                });
            }
        }
        checks
    }

    /// The bits that a slot may have set.
    pub fn slot_mask(&self, slot: &crate::model::Slot) -> TokenStream {
        let int = self.ordered_int(&slot.int);
        let bits = slot
            .bits
            .iter()
            .map(|bit| code!(at bit.span() => __p::Slot::bit(#int, (#bit) as __p::u32)));
        if slot.bits.is_empty() { code!(__p::u128::MAX) } else { code!(#(#bits)|*) }
    }

    /// Whether byte order changes the type's bytes. It matters only if the type names none.
    pub fn is_ordered(&self) -> TokenStream {
        let has_tag =
            self.packet.enumeration.as_ref().is_some_and(|enumeration| enumeration.tag.is_some());
        let overrides = &self.packet.overrides;
        if self.packet.format.is_some()
            || overrides.endian.is_some()
            || overrides.is_empty() && !has_tag
        {
            return code!(false);
        }
        let fields = self
            .fields()
            .filter_map(|field| Some((field, field.node().filter(|node| node.endian.is_none())?)));
        let fields = fields.map(|(field, node)| self.field_type(field, node));
        let tag = has_tag.then(|| code!(|| <Self as __p::Packet>::FACTS.tags().int.is_ordered()));
        let is_wide = |int: &crate::model::Int| {
            int.endian.is_none() && int.spec.bits().is_some_and(|bits| bits != 8)
        };
        let in_steps =
            self.shapes().flat_map(|shape| &shape.body.steps).any(|step| match step {
                Step::Magic(Magic::Int(int, _), _) => is_wide(int),
                Step::Slot(slot) => is_wide(&slot.int),
                Step::FrameLen => {
                    self.packet.frame.iter().any(
                        |frame| matches!(&frame.len.origin, Origin::Prefix(int) if is_wide(int)),
                    )
                }
                _ => false,
            }) || self.packet.checksum.as_ref().is_some_and(|checksum| is_wide(&checksum.int));
        code!(#in_steps #tag #(|| #fields::TAKES.has(__p::Takes::ORDERED))*)
    }
}
