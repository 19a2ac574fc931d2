//! A field's attributes, as a marker type that carries them in a constant, inside its wrappers.

use super::checked::Checker;
use super::hidden::Walk;
use super::{Branch, Expander, constants, ident};
use crate::attr::IntKind;
use crate::model::{Field, Node, Origin, Presence, Source};
use crate::syntax::{literal, mentions, param_name, substitute, text, with_lifetime};
use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{GenericParam, Ident};

/// The `Attrs` of `node` before it inherits any, with `more` members.
pub fn attrs(
    node: &Node,
    source: &dyn Fn(&Source) -> TokenStream,
    more: TokenStream,
) -> TokenStream {
    let optional = [
        ("presence", node.presence.as_ref().map(constants::presence)),
        ("len", node.len.as_ref().map(source)),
        ("count", node.count.as_ref().map(source)),
        ("last", node.last.as_ref().map(|last| last.cell).map(|cell| code!(#cell))),
        ("tag", node.tag.as_ref().map(source)),
        ("repr", node.repr.as_ref().and_then(constants::repr)),
        ("with", node.with.as_ref().map(text).map(|text| code!(#text))),
    ];
    let members = optional.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let members = members.chain(node.members.iter().cloned()).map(|(name, value)| {
        let name = ident(name);
        code!(#name: __p::Some(#value),)
    });
    let wrapping = node.wrapping.then(|| code!(wrapping: true,));

    // The table has what does not depend on the attribute's value or place.
    let needs = [
        ("PRESENCE", node.presence.is_some()),
        ("ENDIAN", node.endian.is_some() && !node.orders_a_step),
        ("UNTIL", node.has_terminator && node.via.is_none()),
        ("LAST", node.last.is_some()),
        ("STARTS_MID_BYTE", node.starts_mid_byte),
        ("ENDS_MID_BYTE", node.ends_mid_byte),
        ("BIT_PREFIX", node.has_bit_prefix),
    ];
    let needs = needs.into_iter().filter_map(|(name, is_needed)| is_needed.then_some(name));
    let mut needs = needs.chain(node.entries.iter().filter_map(|entry| entry.needs)).map(ident);
    let stated =
        needs.next().map(|first| code!(stated: __p::Takes::#first #(.and(__p::Takes::#needs))*,));
    code!(__p::Attrs { #stated #(#members)* #wrapping #more ..__p::Attrs::NONE })
}

/// Where a node is among those of its field.
struct Context<'a> {
    branch: Branch<'a>,
    /// The node whose attributes reach it.
    outer: TokenStream,
    /// Whether any but the format's do.
    inherits: bool,
}

impl Expander<'_> {
    /// The marker types of all fields with attributes, of hidden steps, and of the type's own format.
    pub fn markers(&self) -> TokenStream {
        let mut impls = self.override_impl();
        impls.extend(self.hidden_markers());
        for branch in self.branches() {
            for node in branch.body.fields.iter().filter_map(Field::node) {
                self.marker_impls(
                    node,
                    &Context { branch, outer: self.plain(), inherits: false },
                    &mut 0,
                    &mut impls,
                );
            }
        }
        if impls.is_empty() {
            return impls;
        }
        // `Self` in the user's constants means their type. The markers call themselves `__This`.
        let impls =
            substitute(self.without_self(impls), &|ident| (ident == "__This").then(|| code!(Self)));
        code! {
            struct __At<T, const N: __p::usize>(__p::PhantomData<T>);
            #impls
        }
    }

    pub fn marker(&self, number: usize) -> TokenStream {
        let ty = &self.ty;
        code!(__At<#ty, #number>)
    }

    /// `links` are the nodes of its items, its keys, and what an `Option` holds.
    pub fn marker_impl(
        &self,
        number: usize,
        links: [TokenStream; 3],
        attrs: TokenStream,
        outer: &TokenStream,
    ) -> TokenStream {
        let (marker, format, [item, key, inside]) = (self.marker(number), &self.format, links);
        let (params, _, clause) = self.packet.generics.split_for_impl();
        code! {
            impl #params __p::Node for #marker #clause {
                type Format = #format;
                type Item = #item;
                type Key = #key;
                type Inside = #inside;
                const ATTRS: __p::Attrs = #attrs.within(&<#outer as __p::Node>::ATTRS);
            }
        }
    }

    /// `args` counts those of the field's args that are for earlier nodes.
    fn marker_impls(
        &self,
        node: &Node,
        at: &Context<'_>,
        args: &mut usize,
        impls: &mut TokenStream,
    ) {
        let Some(number) = node.number.filter(|_| self.common_marker(node).is_none()) else {
            return;
        };
        let inherits = at.inherits || node.entries.iter().any(|entry| entry.is_inherited);
        let [mut item, key] = [&node.item, &node.key].map(|child| match child {
            Some(child) => self.node_type(child),
            None if inherits => code!(__p::Inheriting<__This>),
            None => self.node_type(&Node::default()),
        });
        if node.last.is_some() {
            item = code!(__p::Picked<#item>);
        }
        let inside = self.inner_type(node, code!(__p::InsideOption<__This>));

        let mut more = TokenStream::new();
        if let Some(count) = node.args.as_ref().map(Vec::len) {
            more.extend(code!(args: __p::Some((#args, #count)),));
            *args += count;
        }
        if let Some((via, position)) = &node.via {
            let (cell, typed) = (
                via.cell,
                self.never_called(at.branch, &via.expr, Checker::unreached().value(&via.expr)),
            );
            more.extend(code!(at via.expr.span() => via: __p::Some(__p::Via::new(&#typed, #position, #cell)),));
        }
        let attrs = attrs(node, &|source| self.source(source), more);
        impls.extend(self.marker_impl(number, [item, key, inside], attrs, &at.outer));
        for child in node.children() {
            self.marker_impls(
                child,
                &Context { outer: self.marker(number), inherits, ..*at },
                args,
                impls,
            );
        }
    }

    pub fn plain(&self) -> TokenStream {
        let format = &self.format;
        code!(__p::Plain<#format>)
    }

    /// The library's own marker, if a field has just one attribute and that is a common one.
    fn common_marker(&self, node: &Node) -> Option<TokenStream> {
        let is_placed = node.starts_mid_byte
            || node.ends_mid_byte
            || node.has_bit_prefix
            || self.packet.overrides.bits;
        let ([entry], false) = (&node.entries[..], is_placed || node.is_item) else { return None };
        let format = &self.format;
        let (marker, source) = match entry.key {
            "max" => {
                let max = proc_macro2::Literal::i128_suffixed(
                    literal(node.max.as_ref()?).filter(|max| *max >= 0)?,
                );
                return Some(code!(__p::OnlyMax<#format, #max>));
            }
            "repr" => (code!(OnlyRepr), node.repr.as_ref()?),
            "len" => (code!(OnlyLen), node.len.as_ref()?),
            "count" => (code!(OnlyCount), node.count.as_ref()?),
            _ => return None,
        };
        let (Origin::Prefix(int), []) = (&source.origin, &source.scale[..]) else { return None };
        let (bits, signed) = match int.spec.kind {
            IntKind::Fixed { bits, signed } => (bits, signed),
            IntKind::Varint => (0, false),
            IntKind::Zigzag => (0, true),
            IntKind::Custom(_) => return None,
        };
        Some(code!(__p::#marker<#format, #bits, #signed>))
    }

    /// The whole node: its wrappers, around the value's own wire format or its codec.
    pub fn node_type(&self, node: &Node) -> TokenStream {
        let format = &self.format;
        let marker = match node.number {
            None if !self.packet.overrides.bits => return code!(__p::Bare<#format>),
            None => self.plain(),
            Some(number) => self.common_marker(node).unwrap_or_else(|| self.marker(number)),
        };
        let inner = self.inner_type(node, marker.clone());
        node.outer_wrappers.iter().rev().map(|name| ident(name)).fold(
            inner,
            |inner, wrapper| code!(__p::Wrapped<__p::wrappers::#wrapper, #marker, #inner>),
        )
    }

    /// The part of a node that is inside any `Option`, with the attributes `marker`.
    fn inner_type(&self, node: &Node, marker: TokenStream) -> TokenStream {
        self.wrapped(node, &node.inner_wrappers, marker)
    }

    fn wrapped(&self, node: &Node, wrappers: &[&str], marker: TokenStream) -> TokenStream {
        if let [wrapper, rest @ ..] = wrappers {
            let (around, inside) = match *wrapper {
                "Via" => (code!(Rebased), code!(__p::InsideTransform<#marker>)),
                _ => (code!(Wrapped), marker.clone()),
            };
            let (wrapper, inner) = (ident(wrapper), self.wrapped(node, rest, inside));
            return code!(__p::#around<__p::wrappers::#wrapper, #marker, #inner>);
        }
        let is_placed = node.starts_mid_byte || self.packet.overrides.bits;
        let may_be_restored = node.repr.is_some()
            || node.inherits_repr
            || is_placed
            || matches!(node.presence, Some(Presence::Unless(_)));
        match &node.with {
            Some(codec) if node.args.is_some() || node.inherits_args => {
                code!(at codec.span() => __p::With<#codec, #marker>)
            }
            Some(codec) => code!(at codec.span() => __p::With<__p::Argless<#codec>, #marker>),
            None if node.number.is_none() && is_placed => code!(__p::Inheriting<#marker>),
            None if may_be_restored => code!(__p::Wrapped<__p::Repr, #marker, __p::Own<#marker>>),
            None => code!(__p::Own<#marker>),
        }
    }

    /// `<Type as Put<Node>>`, whose constants and functions do all that encoding the field needs.
    pub fn as_put(&self, field: &Field, node: &Node) -> TokenStream {
        let (ty, node) = (self.value_type(field), self.node_type(node));
        code!(at field.ty.span() => <#ty as __p::Put<#node>>)
    }

    pub fn as_get(&self, field: &Field, node: &Node) -> TokenStream {
        let (ty, node) = (self.value_type(field), self.node_type(node));
        code!(at field.ty.span() => <#ty as __p::Get<'__de, #node>>)
    }

    /// What walks a field. All of a long enum's fields would be inlined into one function, and the
    /// time to optimize that grows much faster than its size.
    pub fn field_method(&self, walk: Walk, field: &Field) -> Ident {
        const MOST_VARIANTS_INLINED: usize = 32;

        let name = match (walk, self.variants().len() > MOST_VARIANTS_INLINED) {
            (Walk::Put, false) => "put_named",
            (Walk::Put, true) => "put_apart",
            (Walk::Get, false) => "get_named",
            (Walk::Get, true) => "get_apart",
        };
        Ident::new(name, field.ty.span())
    }

    /// The field's type, behind the [gate](Self::gate).
    pub fn value_type(&self, field: &Field) -> TokenStream {
        let ty = &field.ty;
        if field.node().is_some_and(|node| node.is_built_in) {
            code!(#ty)
        } else {
            code!(at ty.span() => __Checked<#ty>)
        }
    }

    /// Checks in one place that the fields have wire formats. If one has none, `__Checked` becomes
    /// an error, which keeps the compiler from saying so again at every use of the field.
    pub fn gate(&self) -> TokenStream {
        let params = &self.packet.generics.params;
        let is_param = |lifetime: bool| {
            move |ident: &Ident| {
                params.iter().any(|param| {
                    matches!(param, GenericParam::Lifetime(_)) == lifetime
                        && param_name(param) == ident
                })
            }
        };
        let doubtful: Vec<_> = self
            .fields()
            .filter_map(|field| Some((field, field.node().filter(|node| !node.is_built_in)?)))
            .collect();
        let checks = doubtful.iter().filter_map(|(field, node)| {
            let (ty, node) = (&field.ty, self.node_type(node));
            let check =
                self.without_self(code!(at ty.span() => __p::has_wire_format::<#ty, #node>();));
            // A constant cannot see parameters, and the impls' bounds cover those fields.
            (!mentions(&check, &is_param(false)))
                .then(|| with_lifetime(check, "static", &is_param(true)))
        });
        let gate = code! {
            const __OPEN: __p::bool = { #(#checks)* true };
            type __Checked<T> = <T as __p::Gate<__OPEN>>::Value;
        };
        if doubtful.is_empty() { TokenStream::new() } else { gate }
    }
}
