//! A field's attributes, as a marker type that carries them in a constant.

use super::Expander;
use super::constants::{self, wide};
use crate::model::{Field, Node};
use crate::syntax::{mentions, param_name, with_static_lifetimes};
use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{GenericParam, Ident};

/// The `Attrs` of `node`, before it inherits any.
pub fn attrs(node: &Node) -> TokenStream {
    let source = |source| constants::source(source, constants::int);
    let optional = [
        ("endian", node.endian.map(constants::endian)),
        ("magic", node.magic.as_ref().map(|magic| constants::magic(magic, constants::int))),
        ("presence", node.presence.as_ref().map(constants::presence)),
        ("len", node.len.as_ref().map(source)),
        ("pad", node.pad.as_ref().map(wide)),
        ("align", node.align.as_ref().map(wide)),
        ("count", node.count.as_ref().map(source)),
        ("until", node.until.as_ref().map(constants::until)),
        ("tag", node.tag.as_ref().map(source)),
        ("repr", node.repr.as_ref().map(constants::int)),
        ("encoding", node.encoding.as_ref().map(constants::encoding)),
        ("max_utf16", node.max_utf16.as_ref().map(wide)),
    ];
    let fields = optional.into_iter().filter_map(|(name, value)| {
        let name = Ident::new(name, Span::mixed_site());
        value.map(|value| code!(#name: __p::Some(#value),))
    });
    let has_bounds = node.min.is_some() || node.max.is_some();
    let bounds =
        has_bounds.then(|| constants::bounds(node.min.as_ref(), node.max.as_ref())).into_iter();
    let has_args = node.args.is_some();
    let stated = [
        ("PRESENCE", node.presence.is_some()),
        ("ENDIAN", node.endian.is_some() && !node.orders_a_step),
        ("REPR", node.repr.is_some()),
        ("TAG", node.tag.is_some()),
        ("ARGS", has_args),
        ("ENCODING", node.encoding.is_some()),
        ("MAX_UTF16", node.max_utf16.is_some()),
        ("BOUNDS", has_bounds),
        ("COUNT", node.count.is_some()),
        ("UNTIL", node.until.is_some()),
        ("ITEM", node.item.is_some() && !node.is_map),
        ("ENTRY", node.is_map),
        ("STARTS_MID_BYTE", node.starts_mid_byte),
        ("ENDS_MID_BYTE", node.ends_mid_byte),
        ("BIT_PREFIX", node.has_bit_prefix),
    ];
    let stated =
        stated.iter().filter(|flag| flag.1).map(|flag| Ident::new(flag.0, Span::mixed_site()));
    code! {
        __p::Attrs {
            stated: __p::Takes::NOTHING #(.and(__p::Takes::#stated))*,
            has_args: #has_args,
            #(#fields)*
            #(bounds: #bounds,)*
            ..__p::Attrs::NONE
        }
    }
}

/// Whether `node` has attributes that reach through a container.
fn reaches_items(node: &Node) -> bool {
    let Node { endian, tag, repr, encoding, max_utf16, args, .. } = node;
    endian.is_some()
        || tag.is_some()
        || repr.is_some()
        || encoding.is_some()
        || max_utf16.is_some()
        || args.is_some()
}

impl Expander<'_> {
    /// The marker types of all fields with attributes, and that of the type's own format.
    pub fn markers(&self) -> TokenStream {
        let mut impls = self.override_impl();
        for node in self.fields().filter_map(Field::node) {
            self.marker_impls(node, &self.plain(), false, &mut impls);
        }
        if impls.is_empty() {
            return impls;
        }
        let impls = self.without_self_in_constants(impls);
        code! {
            struct __At<T, const N: __p::usize>(__p::PhantomData<T>);
            #impls
        }
    }

    /// `Self` in the user's constants means their type. The markers call themselves `__This`.
    fn without_self_in_constants(&self, impls: TokenStream) -> TokenStream {
        crate::syntax::substitute(self.without_self(impls), &|ident| {
            (ident == "__This").then(|| code!(Self))
        })
    }

    fn marker_impls(
        &self,
        node: &Node,
        outer: &TokenStream,
        inherits: bool,
        impls: &mut TokenStream,
    ) {
        let Some(number) = node.number else { return };
        let (ty, format, attrs) = (&self.ty, &self.format, attrs(node));
        let (params, _, clause) = self.packet.generics.split_for_impl();
        let inherits = inherits || reaches_items(node);
        let [item, key] = [&node.item, &node.key].map(|child| match child {
            Some(child) => self.node_type(child),
            None if inherits => code!(__p::Own<__p::Inherited<__This>>),
            None => self.node_type(&Node::default()),
        });
        impls.extend(code! {
            impl #params __p::Node for __At<#ty, #number> #clause {
                type Format = #format;
                type Item = #item;
                type Key = #key;
                type Inner = __p::InsideOption<__This>;
                const ATTRS: __p::Attrs = #attrs.within(&<#outer as __p::Node>::ATTRS);
            }
        });
        for child in node.item.iter().chain(&node.key) {
            self.marker_impls(child, &code!(__At<#ty, #number>), inherits, impls);
        }
    }

    fn plain(&self) -> TokenStream {
        let format = &self.format;
        code!(__p::Plain<#format>)
    }

    pub fn node_type(&self, node: &Node) -> TokenStream {
        let ty = &self.ty;
        let marker = node.number.map_or(self.plain(), |number| code!(__At<#ty, #number>));
        match &node.with {
            Some(codec) => code!(at codec.span() => __p::With<#codec, #marker>),
            None => code!(__p::Own<#marker>),
        }
    }

    /// `Field::<Type, Node>`, whose constants and functions do all that the field needs.
    pub fn field_type(&self, field: &Field, node: &Node) -> TokenStream {
        let (ty, node) = (self.value_type(field), self.node_type(node));
        code!(at field.ty.span() => __p::Field::<#ty, #node>)
    }

    /// The field's type, behind the [gate](Self::gate).
    pub fn value_type(&self, field: &Field) -> TokenStream {
        let ty = &field.ty;
        code!(at ty.span() => __Checked<#ty>)
    }

    /// Checks in one place that the fields have wire formats. If one has none, `__Checked` becomes
    /// an error, which keeps the compiler from saying so again at every use of the field.
    pub fn gate(&self) -> TokenStream {
        let params = &self.packet.generics.params;
        let is_param = |ident: &Ident| {
            params.iter().any(|param| {
                !matches!(param, GenericParam::Lifetime(_)) && param_name(param) == ident
            })
        };
        let checks = self.fields().filter_map(|field| {
            let (ty, node) = (&field.ty, self.node_type(field.node()?));
            let check =
                self.without_self(code!(at ty.span() => __p::has_wire_format::<#ty, #node>();));
            // A constant cannot see parameters, and the impls' bounds cover those fields.
            (!mentions(&check, &is_param))
                .then(|| with_static_lifetimes(check, &self.packet.generics))
        });
        code! {
            const __OPEN: __p::bool = { #(#checks)* true };
            type __Checked<T> = <T as __p::Gate<__OPEN>>::Value;
        }
    }

    /// The type of the `args` that the field takes.
    pub fn field_args(&self, field: &Field, node: &Node) -> TokenStream {
        let (ty, node) = (self.value_type(field), self.node_type(node));
        code!(at field.ty.span() => <#ty as __p::Put<#node>>::Args<'_>)
    }
}
