//! The walk that decodes.

use super::bounds::Needs;
use super::field::{Prepared, bind};
use super::hidden::{Walk, numbers, states};
use super::{Branch, Expander, defaulted, local, reference};
use crate::model::{KeptId, Point, Step, Storage};
use proc_macro2::TokenStream;
use std::collections::BTreeSet;
use syn::spanned::Spanned;

impl Expander<'_> {
    pub fn get_impl(&self) -> TokenStream {
        let (ty, generics) = (&self.ty, self.nested_generics(Needs::Get));
        let (params, _, clause) = generics.split_for_impl();
        let (scope, mark, states) = (
            self.scope(code!(__outer.context)),
            self.mark_for_validate(),
            states(self.shared_states()),
        );
        let openings = self
            .branches()
            .filter_map(|branch| Some(self.get_steps(branch, &branch.variant?.1.opening, 0)));
        let steps = self.get_steps(self.trunk(), &self.packet.body.steps, 0);
        let value = self.packet.enumeration.is_none().then(|| self.construct_struct()).into_iter();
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
                    #mark
                    #states
                    #(#openings)*
                    #steps
                    #(let __value = #value;)*
                    #finish
                }

                #integer
            }
        }
    }

    /// The wrappers that have a point outside any variant's own steps.
    fn shared_states(&self) -> BTreeSet<usize> {
        numbers(
            self.packet
                .body
                .steps
                .iter()
                .chain(self.variants().iter().flat_map(|variant| &variant.opening)),
        )
    }

    fn mark_for_validate(&self) -> Option<TokenStream> {
        self.packet.validate.as_ref().map(|_| code!(let __offset = __io.offset();))
    }

    /// Validates and returns `__value`.
    fn finish(&self) -> TokenStream {
        let flags =
            self.newtype().map(|_| code!(__io.name_flags(|| __p::Probe::<Self>::NEW.flags());));
        let validate = self.validate(code!(&__value), code!(__offset));
        code!(#flags #validate __p::Ok(__value))
    }

    fn construct_struct(&self) -> TokenStream {
        let bits = local("value", 0);
        if self.packet.is_bitflags {
            code!(<Self as __p::Flags>::from_bits_retain(#bits))
        } else {
            construct(self.trunk())
        }
    }

    fn get_integer(&self) -> Option<TokenStream> {
        let (index, field) = self.newtype()?;
        let (get, label) = (self.as_get(field, field.node()?), self.trunk().field_label(field));
        let (mark, finish) = (self.mark_for_validate(), self.finish());
        let (integer, value) = (local("value", index), self.construct_struct());
        let call = code!(at field.ty.span() => #get::get_int(__io, __repr));
        Some(code! {
            #[inline]
            fn get_int<__M: __p::Mode>(__io: &mut __p::Reader<'__de, __M>, __repr: &__p::Repr) -> __p::Got<Self, __M> {
                #mark
                let #integer = __io.named(#label, |__io| #call)?;
                let __value = #value;
                #finish
            }
        })
    }

    /// The `match` that reads the rest of an enum, after this many `parts`.
    fn get_variant(&self, parts: usize) -> TokenStream {
        let (tags, shared) = (self.tags_constant(), self.shared_states());
        let unknown = code!(return __p::Err(#tags.unknown::<__M>(__tag, __id, __tag_offset)));
        let (mut arms, mut otherwise) = (Vec::new(), unknown.clone());
        for branch in self.branches() {
            let Some((_, variant)) = branch.variant else { continue };
            let keep = match (&variant.kept_id, variant.id_field()) {
                (KeptId::Slot(cell, _), _) => {
                    Some(code!(__cells[#cell].set(__p::Wide(__p::Some(__id)));))
                }
                (_, Some(field)) => {
                    let (ty, id, borrowed) = (&field.ty, local("value", 0), reference(0));
                    Some(
                        code!(let __p::Some(#id) = #tags.other::<#ty>(__id) else { #unknown }; let #borrowed = &#id;),
                    )
                }
                _ => None,
            };
            let (expect, states) =
                (self.expect(branch), states(&numbers(&branch.body.steps) - &shared));
            let (steps, value) =
                (self.get_steps(branch, &branch.body.steps, parts), construct(branch));
            let body =
                self.get_member(branch).unwrap_or(code!({ #keep #expect #states #steps #value }));
            match variant.ids.as_ref().map(|ids| self.id_pattern(ids)) {
                Some(pattern) => arms.push(code!(#pattern => #body)),
                None => otherwise = body,
            }
        }
        code!(let __value = match __id { #(#arms)* _ => #otherwise, };)
    }

    /// A shorter arm, for a variant that is just a type.
    fn get_member(&self, branch: Branch<'_>) -> Option<TokenStream> {
        let (field, node) = self.plain_member(branch).filter(|(_, node)| !node.has_codec())?;
        let (get, label, path) = (self.as_get(field, node), branch.label(""), branch.path());
        let method = self.field_method(Walk::Get, field);
        let call = code!(at field.ty.span() => #get::#method(__io, __scope, __p::None, #label));
        Some(
            code!(match #call { __p::Ok(__value) => #path(__value), __p::Err(__error) => return __p::Err(__error) }),
        )
    }

    /// `parts` is how many come before `steps`.
    fn get_steps(&self, branch: Branch<'_>, steps: &[Step], mut parts: usize) -> TokenStream {
        let mut code = TokenStream::new();
        for step in steps {
            code.extend(match step {
                Step::Hidden(_, Point::WriteFields) => None,
                Step::Hidden(number, point) => Some(self.call(Walk::Get, branch, *number, *point, parts)),
                Step::Let(binding) => bind(binding, ""),
                Step::Tag => {
                    let tags = self.tags_constant();
                    Some(code! {
                        let (__tag, __tag_offset) = (const { &<Self as __p::Packet>::FACTS.tag(&__N::ATTRS) }, __io.offset());
                        let __id = #tags.get(__tag, __io, __outer.locals.cells)?;
                    })
                }
                Step::Field(index) => self.get_field(branch, *index),
                Step::Variants => Some(self.get_variant(parts)),
                // Only a format can have a context.
                Step::AwaitEnd => self.packet.format.as_ref().map(|_| {
                    let route = self.route(branch, parts);
                    code!(__p::await_end::<#route, __M>(__io, __scope.locals.cells)?;)
                }),
            });
            parts += branch.parts_of(step);
        }
        code
    }

    fn get_field(&self, branch: Branch<'_>, index: usize) -> Option<TokenStream> {
        let field = &branch.body.fields[index];
        let (node, label) = (field.node()?, branch.field_label(field));
        let Prepared { statements, scope, args } = self.prepare(Walk::Get, field, node, &label);
        let (get, value, borrowed) =
            (self.as_get(field, node), local("value", index), reference(index));
        let method = self.field_method(Walk::Get, field);
        let call = code!(at field.ty.span() => #get::#method(__io, #scope, #args, #label));
        // A `?` would keep two more copies of the value on the stack of a debug build.
        let mut got = code!(match #call { __p::Ok(__value) => __value, __p::Err(__error) => return __p::Err(__error) });
        if let Some(default) = &field.default {
            let (constant, default) =
                (defaulted::constant(default), defaulted::value(field, default));
            got = code!(if #constant.presence.holds(__io, __cells) { #got } else { #default });
        }
        let borrow = self.is_mentioned(branch, index).then(|| code!(let #borrowed = &#value;));
        Some(code!(#statements let #value = #got; #borrow))
    }
}

fn construct(branch: Branch<'_>) -> TokenStream {
    let fields = branch.body.fields.iter().enumerate().map(|(index, field)| {
        let (member, value) = (&field.member, local("value", index));
        match field.storage {
            Storage::Skipped => code!(at field.ty.span() => #member: __p::Default::default()),
            Storage::Wire(_) | Storage::Id => code!(#member: #value),
        }
    });
    let path = branch.path();
    code!(#path { #(#fields),* })
}
