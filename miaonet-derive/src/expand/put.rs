//! The walk that encodes.

use super::bounds::Needs;
use super::{Expander, Shape, expr, local};
use crate::model::{Binding, Role, Step, Variant};
use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};

impl Expander<'_> {
    pub fn put_impl(&self) -> TokenStream {
        let (ty, generics) = (&self.ty, self.nested_generics(Needs::Put));
        let (params, _, clause) = generics.split_for_impl();
        let (args, ordered, validate) = (self.args_type(), self.is_ordered(), self.validate_put());
        let scope = self.scope(code!(__outer.context), code!(__p::Context<__N>));
        let body = match &self.packet.enumeration {
            Some(_) => self.put_enum(),
            None => {
                let (bind, steps) =
                    (self.bind_struct(), self.put_steps(self.own_shape(), TokenStream::new()));
                code!(#bind #steps)
            }
        };
        let (body, integer) = (self.put_around(body), self.put_integer());
        code! {
            #[automatically_derived]
            impl #params __p::Put<__p::Own<__N>> for #ty #clause {
                type Args<'__x> = #args;
                const INFO: __p::Info = <Self as __p::Packet>::FACTS.info(&__N::ATTRS);
                const SIZE: __p::Size = <Self as __p::Packet>::FACTS.size(<Self as __p::Packet>::BODY, &__N::ATTRS);
                const FAULT: __p::Fault = __p::fault_of::<Self, __N>(#ordered);

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn put<__M: __p::Mode>(
                    &self,
                    __io: &mut __p::Writer<'_, __M>,
                    __outer: &mut __p::ScopeOf<'_, __N>,
                    __args: __p::Option<<Self as __p::Put<__p::Own<__N>>>::Args<'_>>,
                ) -> __p::Done<__M> {
                    #scope
                    #validate
                    #body
                }

                #integer

                #[inline]
                fn shape() -> __p::Shape {
                    __p::shape_of::<Self, __N>()
                }
            }
        }
    }

    /// The tuple of the type's args, whose references last for `'__x`.
    pub fn args_type(&self) -> TokenStream {
        struct NameLifetimes;

        impl VisitMut for NameLifetimes {
            fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
                reference.lifetime.get_or_insert_with(|| syn::parse_quote!('_));
                visit_mut::visit_type_reference_mut(self, reference);
            }

            fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
                if lifetime.ident == "_" {
                    *lifetime = syn::parse_quote!('__x);
                }
            }
        }

        let mut types: Vec<_> = self.packet.args.iter().map(|arg| arg.ty.clone()).collect();
        types.iter_mut().for_each(|ty| NameLifetimes.visit_type_mut(ty));
        code!((#(#types,)*))
    }

    fn validate_put(&self) -> Option<TokenStream> {
        let validate = self.packet.validate.as_ref()?;
        let verdict = code!(at validate.span() => (#validate)(self));
        Some(code!(__p::validate::<__M>(#verdict, __io.position())?;))
    }

    /// What lets a holder's `repr` reach the integer in a newtype.
    fn put_integer(&self) -> Option<TokenStream> {
        let field = self.newtype()?;
        let (ty, node) = (self.value_type(field), self.node_type(field.node()?));
        let (wire, bind, validate) =
            (self.field_type(field, field.node()?), self.bind_struct(), self.validate_put());
        let (value, label) =
            (Binding::Field(0).ident(Span::call_site()), self.own_shape().field_label(field));
        let put = code!(at field.ty.span() => <#ty as __p::Put<#node>>::put_int(#value, __io, __int, __reserved));
        Some(code! {
            const INTEGER: __p::Option<__p::Int> = #wire::INTEGER;

            #[inline]
            fn put_int<__M: __p::Mode>(
                &self,
                __io: &mut __p::Writer<'_, __M>,
                __int: __p::Int,
                __reserved: __p::Option<__p::i128>,
            ) -> __p::Done<__M> {
                #validate
                #bind
                __M::within(#put, #label)
            }
        })
    }

    /// Binds a reference to each field of `self` that is on the wire.
    fn bind_struct(&self) -> TokenStream {
        let fields =
            self.packet.body.fields.iter().enumerate().filter(|(_, field)| field.node().is_some());
        let bindings = fields.map(|(index, field)| {
            let (value, member) = (Binding::Field(index).ident(Span::call_site()), &field.member);
            if self.packet.is_bitflags {
                code!(let #value = &__p::Flags::bits(self);)
            } else if self.packet.packed {
                code!(let #value = &{ self.#member };)
            } else {
                code!(let #value = &self.#member;)
            }
        });
        bindings.collect()
    }

    fn put_enum(&self) -> TokenStream {
        let arms = self.variants().iter().map(|variant| {
            let (shape, body) = (Shape::of(variant), self.put_variant(variant));
            let fields = variant
                .body
                .fields
                .iter()
                .enumerate()
                .filter(|(_, field)| !matches!(field.role, Role::Skipped));
            let bindings = fields.map(|(index, field)| {
                let (member, value) =
                    (&field.member, Binding::Field(index).ident(Span::call_site()));
                code!(#member: #value)
            });
            let path = shape.path();
            code!(#path { #(#bindings,)* .. } => { #body })
        });
        let steps = self.put_steps(self.own_shape(), code!(match self { #(#arms)* }));
        code! {
            let __id = __p::Identified::tag(self);
            let __tag = (const { &<Self as __p::Packet>::FACTS.tag(&__N::ATTRS) }, __outer.slots);
            #steps
        }
    }

    pub fn put_variant(&self, variant: &Variant) -> TokenStream {
        let check = variant.id.is_none().then(|| {
            let (label, tags) = (variant.name(), self.tags_constant());
            code!(__M::within(#tags.check_other(__io, __id), #label)?;)
        });
        let steps = self.put_steps(Shape::of(variant), TokenStream::new());
        let expect = self.expect(variant);
        code!(#check #expect #steps)
    }

    /// What comes before and after all steps.
    pub fn put_around(&self, steps: TokenStream) -> TokenStream {
        let open = self.packet.frame.as_ref().map(|_| code!(let __open;));
        let (start, checksum) = (self.checksum())
            .map(|(checksum, function)| {
                (
                    code!(let __start = __p::Checksum::start(__io)?;),
                    code!(const { #checksum }.put(__io, __start, <Self as __p::Packet>::OPEN_ENDED, #function)?;),
                )
            })
            .unzip();
        code!(#open #start #steps #checksum __p::Ok(()))
    }

    /// Writes the steps, then `inner`, and then fills the steps' holes from the last to the first.
    pub fn put_steps(&self, shape: Shape<'_>, inner: TokenStream) -> TokenStream {
        let (mut writes, mut fills) = (Vec::new(), Vec::new());
        let frame = self.frame();
        for step in &shape.body.steps {
            writes.push(match step {
                Step::Magic(magic, _) => {
                    let magic = self.magic(magic);
                    code!(const { &#magic }.put(__io)?;)
                }
                Step::Slot(slot) => {
                    let (cell, hole, int) = (slot.cell, local("hole", slot.cell), self.ordered_int(&slot.int));
                    let label = shape.label(&slot.name.unraw().to_string());
                    fills.push(code!(__M::within(__slots[#cell].fill(__io, const { #int }, #hole), #label)?;));
                    code!(let #hole = const { #int }.reserve(__io)?;)
                }
                Step::Let(binding) => expr::bind(binding, ""),
                Step::Tag => code!(__tag.0.put(__io, __tag.1, __id)?;),
                Step::FrameLen => {
                    let trailer = self.checksum().map_or(code!(0), |(checksum, _)| code!(#checksum.size().min_len()));
                    let close = code!(const { &#frame }.close_write(__io, &__slots, __hole, __open, const { #trailer }));
                    fills.push(self.in_variant(close));
                    code!(let __hole = const { &#frame }.reserve(__io)?;)
                }
                Step::FrameBody => code!(__open = const { &#frame }.open_write(__io);),
                Step::Field(index) => {
                    let field = &shape.body.fields[*index];
                    let Some(node) = field.node() else { continue };
                    let (ty, label) = (self.field_type(field, node), shape.field_label(field));
                    let (prepare, args) = expr::prepare(field, node, &self.field_args(field, node), &label);
                    let value = Binding::Field(*index).ident(Span::call_site());
                    code!(at field.ty.span() => #prepare #ty::put_named(#value, __io, __scope, #args, #label)?;)
                }
            });
        }
        fills.reverse();
        code!(#(#writes)* #inner #(#fills)*)
    }
}
