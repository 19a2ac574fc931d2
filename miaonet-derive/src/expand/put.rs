//! The walk that encodes.

use super::bounds::Needs;
use super::checked::Checker;
use super::field::{Prepared, bind};
use super::hidden::{Walk, numbers, states};
use super::{Branch, Expander, defaulted, local, reference};
use crate::model::{Binding, Field, KeptId, Node, Packet, Point, Step, Storage};
use crate::syntax::{mentions, with_lifetime};
use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};

impl Expander<'_> {
    pub fn put_impl(&self) -> TokenStream {
        let (ty, generics) = (&self.ty, self.nested_generics(Needs::Put));
        let (params, _, clause) = generics.split_for_impl();
        let (args, validate, scope) =
            (self.args_type(), self.validate_put(), self.scope(code!(__outer.context)));
        let body = match &self.packet.enumeration {
            Some(_) => self.put_enum(),
            None => {
                let (bind, steps) = (
                    self.bind_struct(),
                    self.put_steps(self.trunk(), &Vec::from_iter(&self.packet.body.steps), None),
                );
                code!(#bind #steps)
            }
        };
        let integer = self.put_integer();
        code! {
            #[automatically_derived]
            impl #params __p::Put<__p::Own<__N>> for #ty #clause {
                type Args<'__x> = #args;
                type Fallback = __p::Declared;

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
                    __p::Ok(())
                }

                #integer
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

    /// Calls the type's `validate` on `value`, which is at `offset`.
    pub fn validate(&self, value: TokenStream, offset: TokenStream) -> Option<TokenStream> {
        let (validate, mut checker) = (self.packet.validate.as_ref()?, Checker::in_field(""));
        let function = checker.unguarded(validate);
        let verdict = checker.guard(code!(at validate.span() => (#function)(#value)));
        Some(code!(__p::validate::<__M>(#verdict, #offset)?;))
    }

    fn validate_put(&self) -> Option<TokenStream> {
        self.validate(code!(self), code!(__io.position()))
    }

    /// What lets a holder's `repr` reach the integer in a newtype.
    fn put_integer(&self) -> Option<TokenStream> {
        let (index, field) = self.newtype()?;
        let (put, bind, validate) =
            (self.as_put(field, field.node()?), self.bind_struct(), self.validate_put());
        let (value, label) = (reference(index), self.trunk().field_label(field));
        let call = code!(at field.ty.span() => #put::put_int(#value, __io, __repr, __reserved));
        Some(code! {
            const INTEGER: __p::Option<__p::Repr> = #put::INTEGER;

            #[inline]
            fn put_int<__M: __p::Mode>(
                &self,
                __io: &mut __p::Writer<'_, __M>,
                __repr: &__p::Repr,
                __reserved: __p::Option<__p::i128>,
            ) -> __p::Done<__M> {
                #validate
                #bind
                __M::within(#call, #label)
            }
        })
    }

    /// Whether the struct's field at `index` needs a name. Most are used once, and need none.
    fn is_bound(&self, index: usize) -> bool {
        let Packet { packed, is_bitflags, body, .. } = self.packet;
        let has_defaults = body.fields.iter().any(|field| field.default.is_some());
        *packed
            || *is_bitflags
            || has_defaults
            || self.newtype().is_some()
            || self.is_mentioned(self.trunk(), index)
    }

    /// Binds a reference to each field of `self` that needs one.
    fn bind_struct(&self) -> TokenStream {
        let bindings = self.packet.body.fields.iter().enumerate().map(|(index, field)| {
            let (value, member, lose) =
                (reference(index), &field.member, lose_if_skipped(index, field));
            if self.packet.is_bitflags {
                code!(let #value = &__p::Flags::bits(self);)
            } else if lose.is_none() && !self.is_bound(index) {
                TokenStream::new()
            } else if !self.packet.packed {
                code!(let #value = &self.#member; #lose)
            } else if lose.is_some() {
                code!(__io.lose(|| true)?;)
            } else {
                code!(let #value = &{ self.#member };)
            }
        });
        bindings.collect()
    }

    fn put_enum(&self) -> TokenStream {
        let arms = self.branches().skip(1).map(|branch| {
            let (path, fields) = (branch.path(), branch.body.fields.iter().enumerate());
            let (members, values) = (
                branch.body.fields.iter().map(|field| &field.member),
                (0..fields.len()).map(reference),
            );
            let (lose, body) = (
                fields.filter_map(|(index, field)| lose_if_skipped(index, field)),
                self.put_variant(branch),
            );
            code!(#path { #(#members: #values),* } => { #(#lose)* #body })
        });
        let steps = self.put_around(code!(match self { #(#arms)* }));
        code! {
            let __id = self.__tag();
            let __tag = (const { &<Self as __p::Packet>::FACTS.tag(&__N::ATTRS) }, __outer.locals.cells);
            #steps
        }
    }

    /// The steps that all variants share, around `variant`.
    pub fn put_around(&self, variant: TokenStream) -> TokenStream {
        if self.is_tangled() {
            variant
        } else {
            self.put_steps(self.trunk(), &Vec::from_iter(&self.packet.body.steps), Some(variant))
        }
    }

    pub fn put_variant(&self, branch: Branch<'_>) -> TokenStream {
        let Some((index, variant)) = branch.variant else { return TokenStream::new() };
        let check = variant.id_field().map(|_| self.check_kept(branch, index));
        let head = if self.is_tangled() { self.head_and_tail().0 } else { &[] };
        let steps: Vec<_> = variant.opening.iter().chain(head).chain(&variant.body.steps).collect();
        let (expect, steps) = (self.expect(branch), self.put_steps(branch, &steps, None));
        code!(#check #expect #steps)
    }

    fn check_kept(&self, branch: Branch<'_>, index: usize) -> TokenStream {
        let (label, tags) = (branch.label(""), self.tags_constant());
        code!(__M::within(#tags.check_kept(__io, #index, __id), #label)?;)
    }

    /// One check for the least that a variant of several steps takes, in place of one for each.
    pub fn expect(&self, branch: Branch<'_>) -> Option<TokenStream> {
        let (index, _) =
            branch.variant.filter(|_| branch.body.steps.len() > 1 && !self.is_tangled())?;
        Some(code!(__io.expect(const { <Self as __p::Packet>::PARTS.least_of(#index) })?;))
    }

    fn put_steps(
        &self,
        branch: Branch<'_>,
        steps: &[&Step],
        mut variants: Option<TokenStream>,
    ) -> TokenStream {
        let (mut tag, mut fill_tag) =
            (code!(__tag.0.put(__io, __tag.1, __id)?;), TokenStream::new());
        if let Some((_, variant)) = branch.variant
            && let KeptId::Slot(cell, _) = variant.kept_id
        {
            let label = branch.label("");
            tag = code!(let __hole = __tag.0.reserve(__io)?;);
            fill_tag = code!(__M::within(__tag.0.fill(__io, __tag.1, __hole, __cells[#cell].number().unwrap_or(__id)), #label)?;);
        }
        let is_written = |step: &&Step| {
            !matches!(
                step,
                Step::Hidden(_, Point::Begin | Point::Enter | Point::ReadFields | Point::Check)
            )
        };
        let steps: Vec<_> = steps.iter().copied().filter(is_written).collect();
        let touch = steps.iter().any(|step| sees_context(branch, step));
        let touch = touch.then(|| code!(__io.touch_context()?;));
        let writes = steps.iter().filter_map(|step| match step {
            Step::Hidden(number, point) => Some(self.call(Walk::Put, branch, *number, *point, 0)),
            Step::Let(binding) => bind(binding, ""),
            Step::Tag => Some(tag.clone()),
            Step::Field(index) => self.put_field(branch, *index),
            Step::Variants => variants.take(),
            Step::AwaitEnd => None,
        });
        let writes: TokenStream = writes.collect();
        let (states, back) =
            (states(numbers(steps.iter().copied())), self.put_back(branch, &steps, &fill_tag));
        code!(#touch #states #writes #back)
    }

    fn put_field(&self, branch: Branch<'_>, index: usize) -> Option<TokenStream> {
        let field = &branch.body.fields[index];
        let (node, value, label) = (field.node()?, reference(index), branch.field_label(field));
        let prepared @ Prepared { statements, scope, args } =
            &self.prepare(Walk::Put, field, node, &label);
        let put = self.as_put(field, node);
        let member = &field.member;
        let place = if branch.variant.is_some() || self.is_bound(index) {
            code!(#value)
        } else {
            code!(&self.#member)
        };
        let method = self.field_method(Walk::Put, field);
        let call = code!(at field.ty.span() => #put::#method(#place, __io, #scope, #args, #label));
        // A `?` takes much longer to compile.
        let mut write = code!(if let __p::Err(__error) = #call { return __p::Err(__error); });
        let is_mentioned = self.is_mentioned(branch, index);
        if let Some(default) = &field.default {
            let (constant, is_needed, default) = (
                defaulted::constant(default),
                self.is_needed(branch, index),
                defaulted::value(field, default),
            );
            let seen = is_mentioned.then(|| code!(let __default = #default; let #value = if __is_sent { #value } else { &__default };));
            write = code! {
                let __is_needed = #is_needed;
                let __is_sent = __M::within(#constant.is_sent(__io, __cells, __is_needed), #label)?;
                if __is_sent {
                    let __start = __io.position();
                    #write
                    __M::within(#constant.presence.check_written(__io, __start), #label)?;
                }
                #seen
            };
        }
        if is_mentioned && !node.is_built_in && !node.has_codec() {
            write = self.watched(index, field, node, prepared, &label, write);
        }
        Some(code!(#statements #write))
    }

    /// `write`, after which later expressions see the field as a decoder will.
    fn watched(
        &self,
        index: usize,
        field: &Field,
        node: &Node,
        prepared: &Prepared,
        label: &str,
        write: TokenStream,
    ) -> TokenStream {
        let (value, put, marker, Prepared { scope, args, .. }) =
            (reference(index), self.as_put(field, node), self.node_type(node), prepared);
        let (bytes, copy) = (local("bytes", index), local("copy", index));
        let read_back = if self.is_generic(field) {
            code!(__p::cannot_read_back(__io))
        } else {
            // The copy borrows from its own bytes, for less time than the field does.
            let ty = with_lifetime(self.without_self(self.value_type(field)), "_", &|_| true);
            code!(__p::read_back::<#ty, #marker, __M>(#value, (__io, __bit), #scope, #args, &mut #bytes))
        };
        code! {
            let (__watch, __bit) = (__io.watch(const { #put::INFO.may_lose() }), __io.partial_bits());
            #write
            let (mut #bytes, #copy): (__p::Aside, _);
            let #value = if __M::within(__io.unwatch(__watch), #label)? {
                #bytes = __p::Default::default();
                #copy = __M::within(#read_back, #label)?;
                &#copy
            } else {
                #value
            };
        }
    }
}

/// Whether an expression of `step` mentions `ctx`.
fn sees_context(branch: Branch<'_>, step: &Step) -> bool {
    let is_context = |ident: &_| matches!(Binding::of(ident), Some(Binding::Context));
    match step {
        Step::Let(binding) => mentions(&binding.expr, &is_context),
        Step::Field(index) => {
            branch.body.fields[*index].expressions().any(|expr| mentions(expr, &is_context))
        }
        _ => false,
    }
}

/// Says that a `skip` field will not come back, unless it has its default.
fn lose_if_skipped(index: usize, field: &Field) -> Option<TokenStream> {
    let value = reference(index);
    matches!(field.storage, Storage::Skipped)
        .then(|| code!(__io.lose(|| !__p::Probe::of(#value).is_default(#value))?;))
}
