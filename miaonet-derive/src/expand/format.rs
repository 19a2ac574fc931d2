//! `Format` impls: a declared one, or that of a type's overrides.

use super::{Expander, constants, node, wrap};
use crate::model::{Defaults, Format};
use proc_macro2::TokenStream;

pub fn format(format: &Format) -> TokenStream {
    let Format { ident, generics, krate, context, tag, .. } = format;
    let (params, args, clause) = generics.split_for_impl();
    let name = context.iter().map(|context| code!(__p::Some(__p::type_name::<#context>)));
    let defaults = defaults(&format.defaults, &code!(__p::Defaults::UNSTATED));
    let id = tag.as_ref().map_or(code!(__p::u8), |tag| constants::rust_int(tag, false));
    let tag = tag.iter().map(constants::int);

    let mut uses = generics.clone();
    let (context, outer, narrowed) = match context {
        Some(context) => (code!(#context), code!(#context), code!(__context)),
        None => {
            uses.params.push(syn::parse_quote!(__C));
            (code!(()), code!(__C), code!(__p::Defaults::no_context()))
        }
    };
    let uses = uses.split_for_impl().0;
    let impls = code! {
        #[automatically_derived]
        impl #params __p::Format for #ident #args #clause {
            type Context = #context;
            type Id = #id;
            const DEFAULTS: __p::Defaults =
                __p::Defaults { order_stated: true, #(context: #name,)* #(tag: #tag,)* ..#defaults };
        }

        #[automatically_derived]
        impl #uses __p::Uses<#outer> for #ident #args #clause {
            #[inline]
            fn narrow(__context: &mut #outer) -> &mut #context {
                #narrowed
            }
        }
    };
    wrap(krate, format.deprecated, impls)
}

fn defaults(defaults: &Defaults, base: &TokenStream) -> TokenStream {
    let endian = defaults.endian.map(constants::endian).into_iter();
    let [text, list] = [&defaults.text, &defaults.list].map(|node| {
        node.iter()
            .map(|node| node::attrs(node, &constants::source_in_a_format, TokenStream::new()))
    });
    let limits = [&defaults.max_depth, &defaults.max_memory, &defaults.max_stack];
    let [max_depth, max_memory, max_stack] = limits.map(Option::iter);
    let bits = defaults.bits.then(|| code!(bits: true,));
    code! {
        __p::Defaults {
            stated: true,
            #(endian: #endian, order_stated: true,)*
            #(text: const { &#text.over(#base.text) },)*
            #(list: const { &#list.over(#base.list) },)*
            #(max_depth: __p::Some(#max_depth),)*
            #(max_memory: #max_memory,)*
            #(max_stack: #max_stack,)*
            #bits
            ..#base
        }
    }
}

impl Expander<'_> {
    pub fn override_impl(&self) -> TokenStream {
        if self.packet.overrides.is_empty() {
            return TokenStream::new();
        }
        let (base, format) = (&self.base, &self.format);
        let (params, _, clause) = self.packet.generics.split_for_impl();
        let defaults = defaults(&self.packet.overrides, &code!(<#base as __p::Format>::DEFAULTS));
        code! {
            impl #params __p::Format for #format #clause {
                type Context = <#base as __p::Format>::Context;
                type Id = <#base as __p::Format>::Id;
                const DEFAULTS: __p::Defaults = #defaults;
            }
        }
    }
}
