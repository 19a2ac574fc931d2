//! The `Packet` impl: what is known of a type at compile time.

use super::bounds::Needs;
use super::{Branch, Expander, constants, ident};
use crate::model::{
    Direction, Field, Hidden, Length, Origin, Point, Presence, Source, Step, Storage, Wraps,
};
use crate::syntax::docs;
use proc_macro2::{Span, TokenStream};
use syn::Member;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

/// A `Part`, and the statement that checks it.
type Checked = (TokenStream, TokenStream);

impl Branch<'_> {
    /// How many of the library's parts `step` is.
    pub fn parts_of(&self, step: &Step) -> usize {
        match step {
            Step::Field(index) => 1 + self.body.fields[*index].all_lets().count(),
            Step::Hidden(_, Point::Place | Point::Start | Point::End)
            | Step::Let(_)
            | Step::Tag
            | Step::Variants => 1,
            Step::Hidden(..) | Step::AwaitEnd => 0,
        }
    }
}

impl Expander<'_> {
    pub fn packet_impl(&self, is_checked: bool) -> TokenStream {
        let (ty, generics) = (&self.ty, self.generics(Needs::Put));
        let (params, _, clause) = generics.split_for_impl();
        let kind = match &self.packet.enumeration {
            _ if !self.packet.args.is_empty() => code!(HasArgs),
            Some(_) => code!(IsEnum),
            None => code!(IsStruct),
        };
        let (head, tail) = self.head_and_tail();
        let mut checks = self.id_checks();
        checks
            .extend(code!(let __checks = &mut __p::Checks::new(&<Self as __p::Packet>::MEASURES);));
        let mut list = |branch, steps: &[Step]| {
            let (parts, own): (Vec<_>, TokenStream) =
                steps.iter().flat_map(|step| self.parts(branch, step)).unzip();
            checks.extend(own);
            code!(&[#(#parts),*])
        };
        let head = list(self.trunk(), head);
        let variants: Vec<_> =
            self.branches().skip(1).map(|branch| list(branch, &branch.body.steps)).collect();
        let tail = list(self.trunk(), tail);
        let checks = is_checked.then_some(checks);
        let (facts, ordered, details) =
            (self.facts(), self.is_ordered().into_iter(), self.details());
        code! {
            #[automatically_derived]
            impl #params __p::Packet for #ty #clause {
                type Kind = __p::#kind;
                const FACTS: __p::Facts = #facts;
                const PARTS: __p::Parts = __p::Parts { head: #head, variants: &[#(#variants),*], tail: #tail };
                const VALID: () = { #checks };
                #(const IS_ORDERED: __p::bool = #ordered;)*
                #details
            }
        }
    }

    /// Runs the type's checks, if it has no parameters but lifetimes. Others run when it is used.
    pub fn check_now(&self) -> Option<TokenStream> {
        let generics = &self.packet.generics;
        let (ident, statics) = (&self.packet.ident, generics.lifetimes().map(|_| code!('static)));
        (generics.params.len() == generics.lifetimes().count())
            .then(|| code!(<#ident<#(#statics),*> as __p::Packet>::VALID;))
    }

    fn parts(&self, branch: Branch<'_>, step: &Step) -> Vec<Checked> {
        let check = |span: Span, fault: TokenStream| code!(at span => __checks.next(#fault););
        let faultless = |part| (part, check(self.packet.ident.span(), code!(__p::None)));
        let expression = |cell: usize| faultless(code!(__p::Part::expression(#cell)));
        match step {
            Step::Hidden(number, point @ (Point::Place | Point::Start | Point::End)) => {
                let (wrapper, marker) = (self.wrapper_type(*number), self.marker(*number));
                let fault = match point {
                    Point::Place => {
                        code!(<#wrapper as __p::Wrapper<#marker, __p::Unmeasured>>::FAULT)
                    }
                    _ => code!(__p::None),
                };
                let part = code!(__p::Part::hidden::<#wrapper, #marker>(#number, #point));
                vec![(part, check(self.packet.hidden[number].span, fault))]
            }
            Step::Let(binding) => vec![expression(binding.cell)],
            Step::Tag if self.is_tag_replaceable() => {
                vec![faultless(code!(__p::Part::tag(__p::Size::ZERO)))]
            }
            Step::Tag => vec![faultless(code!(__p::Part::tag(
                <Self as __p::Packet>::FACTS.tags().int.size()
            )))],
            Step::Field(index) => {
                let field = &branch.body.fields[*index];
                let Some(put) = field.node().map(|node| self.as_put(field, node)) else {
                    return Vec::new();
                };
                let name = if matches!(field.member, Member::Named(_)) {
                    field.name()
                } else {
                    String::new()
                };
                let (doc, default) =
                    (&field.docs, field.default.iter().map(super::defaulted::constant));
                let part = code!(at field.ty.span() => #put::PART.field(#index, #name, &[#(#doc),*]) #(.or_default(#default))*);
                let own = (part, check(field.ty.span(), code!(at field.ty.span() => #put::CHECK)));
                field.all_lets().map(|binding| expression(binding.cell)).chain([own]).collect()
            }
            Step::Hidden(..) | Step::Variants | Step::AwaitEnd => Vec::new(),
        }
    }

    pub fn facts(&self) -> TokenStream {
        let (packet, format) = (self.packet, &self.format);
        let (name, doc, enumeration) =
            (packet.ident.unraw().to_string(), docs(&packet.attrs), packet.enumeration.as_ref());
        let is_rest = |len: &Source| matches!(len.origin, Origin::Rest(_));
        let runs_to_end = match packet.hidden.values().find(|hidden| hidden.is_frame()) {
            Some(frame) => {
                matches!(&frame.wraps, Wraps::Length(Length { len, .. }) if is_rest(len))
            }
            None if packet
                .hidden
                .values()
                .any(|hidden| matches!(hidden.wraps, Wraps::Length(_))) =>
            {
                false
            }
            None => self.fields().any(|field| {
                field.node().is_some_and(|node| node.len.as_ref().is_some_and(is_rest))
                    || matches!(field.presence(), Some(Presence::Remaining))
            }),
        };
        let flags = [
            ("has_args", !packet.args.is_empty()),
            ("runs_to_end", runs_to_end),
            (
                "is_enclosed",
                packet.hidden.values().any(|hidden| hidden.is_frame() || hidden.is_trailer()),
            ),
            ("states_only_a_tag", enumeration.is_some_and(|enumeration| enumeration.tag.is_some())),
            ("skips", self.fields().any(|field| matches!(field.storage, Storage::Skipped))),
            ("registry", enumeration.is_some_and(|enumeration| enumeration.registry.is_some())),
        ];
        let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| ident(flag.0));
        let parts = enumeration.iter().flat_map(|own| &own.registry).flat_map(|own| &own.parts);
        let parts = parts.map(|(name, direction)| {
            let key = if *direction == Direction::ToServer { "to_server" } else { "to_client" };
            let (key, name) = (ident(key), name.unraw().to_string());
            code!(#key: __p::Some(#name),)
        });
        let doc = (!doc.is_empty()).then(|| code!(doc: &[#(#doc),*],));
        let tags = enumeration
            .map(|enumeration| self.tags(enumeration))
            .map(|tags| constants::option(Some(code!(const { &#tags }))))
            .into_iter();
        code! {
            __p::Facts { name: #name, #doc defaults: &<#format as __p::Format>::DEFAULTS, #(tags: #tags,)* #(#flags: true,)* #(#parts)* ..__p::Facts::NONE }
        }
    }

    /// Whether byte order changes the type's bytes. It matters only if the type names none.
    fn is_ordered(&self) -> Option<TokenStream> {
        let has_tag =
            self.packet.enumeration.as_ref().is_some_and(|enumeration| enumeration.tag.is_some());
        let overrides = &self.packet.overrides;
        if self.packet.format.is_some()
            || overrides.endian.is_some()
            || overrides.is_empty() && !has_tag
        {
            return None;
        }
        let unordered = |field: &Field| {
            Some(self.as_put(field, field.node().filter(|node| node.endian.is_none())?))
        };
        let fields = self.fields().filter_map(unordered);
        let tag = has_tag.then(|| code!(|| <Self as __p::Packet>::FACTS.tags().int.is_ordered()));
        let mut ints = self.packet.hidden.values().filter_map(Hidden::int);
        let in_steps = overrides.bits
            || ints
                .any(|int| int.endian.is_none() && int.spec.bits().is_some_and(|bits| bits != 8));
        Some(code!(#in_steps #tag #(|| #fields::SUMMARY.is_ordered)*))
    }
}
