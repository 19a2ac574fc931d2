//! The walk that decodes.

use super::bounds::Needs;
use super::{Expander, Shape, enumeration, expr, local};
use crate::model::{Binding, Node, Role, Step};
use proc_macro2::{Literal, Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

impl Expander<'_> {
    pub fn get_impl(&self) -> TokenStream {
        let (ty, generics) = (&self.ty, self.nested_generics(Needs::Get));
        let (params, _, clause) = generics.split_for_impl();
        let scope = self.scope(code!(__outer.context), code!(__p::Context<__N>));
        let steps = self.get_steps(self.own_shape());
        let value = match self.packet.enumeration {
            Some(_) => self.get_variant(),
            None => self.construct_struct(),
        };
        let (mut before, mut after) = (self.mark_for_validate(), TokenStream::new());
        if let Some((checksum, function)) = self.checksum() {
            let held = if self.packet.frame.is_some() {
                code!(let __held;)
            } else {
                self.hold_back(code!(let))
            };
            before.extend(code!(let __start = __io.rest(); #held));
            after.extend(
                self.in_variant(code!(const { #checksum }.get(__io, __start, __held, #function))),
            );
        }
        if let Some(frame) = self.frame() {
            before.extend(code!(let __open;));
            after.extend(self.in_variant(code!(const { &#frame }.close_read(__io, __open))));
        }
        let (finish, integer) = (self.finish(), self.get_integer());
        code! {
            #[automatically_derived]
            impl #params __p::Get<'__de, __p::Own<__N>> for #ty #clause {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn get<__M: __p::Mode>(
                    __io: &mut __p::Reader<'__de, __M>,
                    __outer: &mut __p::ScopeOf<'_, __N>,
                    __args: __p::Option<<Self as __p::Put<__p::Own<__N>>>::Args<'_>>,
                ) -> __p::Got<Self, __M> {
                    #scope
                    #before
                    #steps
                    let __value = #value;
                    #after
                    #finish
                }

                #integer
            }
        }
    }

    fn mark_for_validate(&self) -> TokenStream {
        self.packet.validate.iter().map(|_| code!(let __offset = __io.offset();)).collect()
    }

    /// Validates and returns `__value`.
    fn finish(&self) -> TokenStream {
        let flags = self.newtype().map(|_| code!(__io.name_flags(|| __p::flags_of!(Self));));
        let verdict = self
            .packet
            .validate
            .iter()
            .map(|validate| code!(at validate.span() => (#validate)(&__value)));
        code! {
            #flags
            #(__p::validate::<__M>(#verdict, __offset)?;)*
            __p::Ok(__value)
        }
    }

    fn construct_struct(&self) -> TokenStream {
        let bits = local("value", 0);
        if self.packet.is_bitflags {
            code!(<Self as __p::Flags>::from_bits_retain(#bits))
        } else {
            construct(self.own_shape())
        }
    }

    fn get_integer(&self) -> Option<TokenStream> {
        let field = self.newtype()?;
        let (ty, node, label) = (
            self.value_type(field),
            self.node_type(field.node()?),
            self.own_shape().field_label(field),
        );
        let (mark, finish) = (self.mark_for_validate(), self.finish());
        let (integer, value) = (local("value", 0), self.construct_struct());
        let get =
            code!(at field.ty.span() => <#ty as __p::Get<'__de, #node>>::get_int(__io, __int));
        Some(code! {
            #[inline]
            fn get_int<__M: __p::Mode>(__io: &mut __p::Reader<'__de, __M>, __int: __p::Int) -> __p::Got<Self, __M> {
                #mark
                let #integer = __io.named(#label, |__io| #get)?;
                let __value = #value;
                #finish
            }
        })
    }

    /// `binding` is `let`, or nothing to assign to what was declared earlier.
    fn hold_back(&self, binding: TokenStream) -> TokenStream {
        let fields = self.size(false);
        let checksum = self.checksum().into_iter().map(|(checksum, _)| checksum);
        code!(#(#binding __held = const { #checksum }.hold_back(__io, const { #fields })?;)*)
    }

    /// The `match` that reads the rest of an enum.
    fn get_variant(&self) -> TokenStream {
        let tags = self.tags_constant();
        let unknown = code!(return __p::Err(#tags.unknown::<__M>(__id, __tag_offset)));
        let (mut arms, mut otherwise) = (Vec::new(), unknown.clone());
        for variant in self.variants() {
            let (steps, value) =
                (self.get_steps(Shape::of(variant)), construct(Shape::of(variant)));
            if let Some(id) = &variant.id {
                // An ID may depend on the type's parameters, which a pattern cannot.
                let pattern = if id.base.is_some() {
                    let id = enumeration::id(id);
                    code!(_ if __id == const { #id })
                } else {
                    Literal::i128_suffixed(id.offset).into_token_stream()
                };
                let expect = self.expect(variant);
                arms.push(code!(#pattern => { #expect #steps #value }));
            } else {
                let (id, reference) =
                    (local("value", 0), Binding::Field(0).ident(Span::call_site()));
                let ty = variant.body.fields.first().map(|field| &field.ty);
                otherwise = code!({
                    let __p::Some(#id) = #tags.other::<#ty>(__id) else { #unknown };
                    let #reference = &#id;
                    #steps
                    #value
                });
            }
        }
        code!(match __id { #(#arms)* _ => #otherwise, })
    }

    fn get_steps(&self, shape: Shape<'_>) -> TokenStream {
        let frame = self.frame();
        let has_expressions = shape.body.fields.iter().any(|field| {
            field.guard.is_some()
                || !field.lets.is_empty()
                || field.node().is_some_and(Node::has_args)
        });
        let step = |step: &Step| match step {
            Step::Magic(magic, name) => {
                let (magic, label) = (self.magic(magic), shape.label(name));
                code!(__io.named(#label, |__io| const { &#magic }.get(__io))?;)
            }
            Step::Slot(slot) => {
                let (cell, int, mask) =
                    (slot.cell, self.ordered_int(&slot.int), self.slot_mask(slot));
                let label = shape.label(&slot.name.unraw().to_string());
                code!(__slots[#cell].get(__io, const { #int }, const { #mask }, #label)?;)
            }
            Step::Let(binding) => expr::bind(binding, ""),
            Step::Tag => {
                let tags = self.tags_constant();
                code! {
                    let __tag_offset = __io.offset();
                    let __id = #tags.get(const { &<Self as __p::Packet>::FACTS.tag(&__N::ATTRS) }, __io, __outer.slots)?;
                }
            }
            Step::FrameLen => code!(let __len = const { &#frame }.get_len(__io, &__slots)?;),
            Step::FrameBody => {
                let (open, held) = (
                    code!(const { &#frame }.open_read(__io, __len)),
                    self.hold_back(TokenStream::new()),
                );
                let is_tagged = self
                    .packet
                    .body
                    .steps
                    .iter()
                    .take_while(|step| !matches!(step, Step::FrameBody));
                if is_tagged.into_iter().any(|step| matches!(step, Step::Tag)) {
                    let open = self.in_variant(open);
                    code!(__open = #open #held)
                } else {
                    code!(__open = #open?; #held)
                }
            }
            Step::Field(index) => {
                let field = &shape.body.fields[*index];
                let Some(node) = field.node() else { return TokenStream::new() };
                let (ty, label) = (self.field_type(field, node), shape.field_label(field));
                let (prepare, args) =
                    expr::prepare(field, node, &self.field_args(field, node), &label);
                let (value, reference) =
                    (local("value", *index), Binding::Field(*index).ident(Span::call_site()));
                let borrow = has_expressions.then(|| code!(let #reference = &#value;));
                let got = code!(at field.ty.span() => #ty::get_named(__io, __scope, #args, #label));
                let got = code!(__p::lean_try!(#got));
                code!(at field.ty.span() => #prepare let #value = #got; #borrow)
            }
        };
        shape.body.steps.iter().map(step).collect()
    }
}

fn construct(shape: Shape<'_>) -> TokenStream {
    let fields = shape.body.fields.iter().enumerate().map(|(index, field)| {
        let (member, value) = (&field.member, local("value", index));
        match field.role {
            Role::Skipped => code!(at field.ty.span() => #member: __p::Default::default()),
            Role::Wire(_) | Role::UnknownId => code!(#member: #value),
        }
    });
    let path = shape.path();
    code!(#path { #(#fields),* })
}
