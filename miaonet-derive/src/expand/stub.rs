//! Impls for a type with a mistake in it, so that its users add no errors of their own.

use super::{Expander, direction, wrap};
use crate::model::{Defaults, Packet, Storage};
use proc_macro2::TokenStream;
use std::collections::BTreeMap;
use syn::parse_quote;

pub fn stub(packet: &Packet) -> TokenStream {
    let packet = &hollow(packet);
    let mut tokens = impls(packet);
    for part in packet.parts() {
        let conversions =
            wrap(&packet.krate, packet.deprecated, direction::conversions(packet, &part));
        tokens.extend([direction::definition(packet, &part), impls(&part), conversions]);
    }
    tokens
}

/// `packet` with nothing on the wire, so that no mistake in its attributes reaches the code.
fn hollow(packet: &Packet) -> Packet {
    let mut packet =
        Packet { hidden: BTreeMap::new(), overrides: Defaults::default(), ..packet.clone() };
    let variants = packet.enumeration.iter_mut().flat_map(|enumeration| &mut enumeration.variants);
    let bodies = variants.map(|variant| {
        variant.opening.clear();
        &mut variant.body
    });
    for body in bodies.chain([&mut packet.body]) {
        body.steps.clear();
        body.fields
            .iter_mut()
            .filter(|field| field.node().is_some())
            .for_each(|field| field.storage = Storage::Skipped);
    }
    packet
}

fn impls(packet: &Packet) -> TokenStream {
    let expander = Expander::new(packet);
    let (ty, args, facts) = (&expander.ty, expander.args_type(), expander.facts());
    let (params, _, clause) = packet.generics.split_for_impl();
    let mut put = packet.generics.clone();
    put.params.push(parse_quote!(__N: __p::Node));
    let mut get = put.clone();
    get.params.insert(0, parse_quote!('__de));
    let (put, get) = (put.split_for_impl().0, get.split_for_impl().0);
    let (enum_impls, registry_impls) = (expander.enum_impls(), expander.registry_impls());
    let reborrow_impl = expander.reborrow_impl();
    let impls = code! {
        #reborrow_impl
        #enum_impls
        #registry_impls

        impl #params __p::Packet for #ty #clause {
            type Kind = __p::IsEnum;
            const FACTS: __p::Facts = #facts;
            const PARTS: __p::Parts = __p::Parts::NONE;
            const VALID: () = ();
        }

        impl #put __p::Put<__p::Own<__N>> for #ty #clause {
            type Args<'__x> = #args;
            type Fallback = ();
            const INFO: __p::Info = __p::Info::taking(__p::Takes::ANYTHING);

            fn put<__M: __p::Mode>(
                &self,
                _: &mut __p::Writer<'_, __M>,
                _: &mut __p::ScopeOf<'_, __N>,
                _: __p::Option<<Self as __p::Put<__p::Own<__N>>>::Args<'_>>,
            ) -> __p::Done<__M> {
                ::core::unreachable!()
            }
        }

        impl #get __p::Get<'__de, __p::Own<__N>> for #ty #clause {
            fn get<__M: __p::Mode>(
                _: &mut __p::Reader<'__de, __M>,
                _: &mut __p::ScopeOf<'_, __N>,
                _: __p::Option<<Self as __p::Put<__p::Own<__N>>>::Args<'_>>,
            ) -> __p::Got<Self, __M> {
                ::core::unreachable!()
            }
        }
    };
    wrap(&packet.krate, packet.deprecated, impls)
}
