//! What comes before a field in encoding and decoding alike: its expressions, args and callbacks.

use super::checked::Checker;
use super::constants::option;
use super::hidden::{Walk, numbers};
use super::{Branch, Expander, local};
use crate::model::{Binding, Checksum, Field, Gives, Let, Node, Wraps};
use crate::syntax::mentions;
use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// The statements before a field, and what its call then takes.
pub struct Prepared {
    pub statements: TokenStream,
    pub scope: TokenStream,
    pub args: TokenStream,
}

/// How to write each kind of thing that is handed to a field.
pub struct ArgWriter<'a> {
    pub arg: &'a mut dyn FnMut(&Expr) -> TokenStream,
    pub picker: &'a mut dyn FnMut(&Let) -> TokenStream,
    /// What shows a codec's value.
    pub show: TokenStream,
}

impl ArgWriter<'_> {
    /// The `Args` of `node`. A container hands `given` to its items, and a map has a pair.
    pub fn args(&mut self, node: &Node, given: Option<TokenStream>) -> Option<TokenStream> {
        let own = node.args.as_ref().map(|args| args.iter().map(&mut self.arg).collect::<Vec<_>>());
        let given = own.map(|args| code!((#(#args,)*))).or(given);
        if node.with.is_some() {
            let (show, given) = (&self.show, option(given));
            return Some(code!((#show, #given)));
        }
        if node.is_map {
            let [key, value] =
                [&node.key, &node.item].map(|child| self.args(child.as_ref()?, None));
            let (is_used, key, value) =
                (key.is_some() || value.is_some(), option(key), option(value));
            return is_used.then(|| code!((#key, #value)));
        }
        let item = match &node.item {
            Some(item) => self.args(item, given),
            None => given,
        };
        let Some(last) = &node.last else { return item };
        let (picker, item) = ((self.picker)(last), option(item));
        Some(code!((#picker, #item)))
    }
}

/// The closure of an `until`, as a function that can fail.
pub fn picker(last: &Let) -> TokenStream {
    let Expr::Closure(closure) = &last.expr else { return TokenStream::new() };
    let (item, picks) = (&closure.inputs, Checker::in_function().value(&closure.body));
    code!(at closure.span() => |#item| { let __picks: __p::bool = #picks; __p::Ok(__picks) })
}

/// Fills the cell of a number or a condition.
pub fn bind(Let { cell, expr, gives }: &Let, label: &str) -> Option<TokenStream> {
    let value = match gives {
        Gives::Number => Checker::in_field(label).number(expr),
        Gives::Condition => {
            let condition = Checker::in_field(label).value(expr);
            code!(at expr.span() => <__p::bool as __p::Operand>::wide(#condition))
        }
        Gives::Transform | Gives::Default | Gives::LastItem => return None,
    };
    Some(code!(__cells[#cell].set(#value);))
}

impl Expander<'_> {
    pub fn prepare(&self, walk: Walk, field: &Field, node: &Node, label: &str) -> Prepared {
        let mut prepared = Prepared {
            statements: TokenStream::new(),
            scope: code!(__scope),
            args: code!(__p::None),
        };
        let under_guard = |value: TokenStream| match field.guard {
            Some(_) => code!(if __present { #value } else { __p::None }),
            None => value,
        };
        if let Some(Let { cell, expr, .. }) = &field.guard {
            let condition = Checker::in_field(label).value(expr);
            prepared.statements.extend(code! {
                let __present: __p::bool = #condition;
                __cells[#cell].set(__p::Operand::wide(__present));
            });
        }
        let lets: TokenStream =
            field.lets.iter().filter_map(|binding| bind(binding, label)).collect();
        prepared.statements.extend(if field.guard.is_some() && !lets.is_empty() {
            code!(if __present { #lets })
        } else {
            lets
        });

        // The args of a type that is only bounded cannot be seen.
        let shows = walk == Walk::Get && !self.is_generic(field);
        let show = if shows {
            code!(|__value| __p::Probe::of(__value).debug(__value))
        } else {
            code!(|_| __p::None)
        };
        let mut writer = ArgWriter {
            arg: &mut |arg| Checker::in_field(label).value(arg),
            picker: &mut picker,
            show,
        };
        if let Some(args) = (node.has_args() || shows).then(|| writer.args(node, None)).flatten() {
            // Naming the type lets each arg coerce, as in a call.
            let (put, args) = (self.as_put(field, node), under_guard(code!(__p::Some(#args))));
            prepared.statements.extend(code!(let __args: __p::Option<#put::Args<'_>> = #args;));
            prepared.args = code!(__args);
        }

        let mut callbacks = Vec::new();
        for via in field.lets.iter().filter(|binding| binding.gives == Gives::Transform) {
            let (name, value) = (local("via", via.cell), Checker::in_field(label).value(&via.expr));
            let value = under_guard(code!(__p::Some(#value)));
            prepared.statements.extend(code!(let #name = #value;));
            callbacks.push(code!(at via.expr.span() => __p::Callback::transform(&#name)));
        }
        if !callbacks.is_empty() {
            prepared.scope = code!(&mut __scope.with(&[#(#callbacks),*]));
        }
        prepared
    }

    /// Whether any expression in `branch` mentions the field at `index`.
    pub fn is_mentioned(&self, branch: Branch<'_>, index: usize) -> bool {
        let own = branch.body.fields.iter().flat_map(Field::expressions);
        let sums = numbers(&branch.body.steps).into_iter().filter_map(|number| {
            match &self.packet.hidden[&number].wraps {
                Wraps::Checksum(Checksum { function, .. }) => Some(function),
                _ => None,
            }
        });
        own.chain(sums).any(|expr| {
            mentions(
                expr,
                &|ident| matches!(Binding::of(ident), Some(Binding::Field(own)) if own == index),
            )
        })
    }

    /// A closure that is there only for its types. It gives `body` all that `mentioning` sees.
    pub fn never_called(
        &self,
        branch: Branch<'_>,
        mentioning: impl quote::ToTokens + Copy,
        body: TokenStream,
    ) -> TokenStream {
        let base = &self.base;
        let fields = branch
            .body
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| (Binding::Field(index), &field.ty));
        let fields = fields.map(|(binding, ty)| (binding, code!(&#ty)));
        let args = self
            .packet
            .args
            .iter()
            .enumerate()
            .map(|(index, arg)| (Binding::Arg(index), &arg.ty))
            .map(|(binding, ty)| (binding, code!(#ty)));
        let context =
            (Binding::Context, code!(&mut __p::Scope<'_, <#base as __p::Format>::Context>));
        let declarations = fields.chain(args).chain([context]).filter_map(|(binding, ty)| {
            let name = binding.ident(Span::call_site());
            let local =
                if matches!(binding, Binding::Context) { code!(__scope) } else { code!(#name) };
            mentions(mentioning, &|ident: &Ident| *ident == name)
                .then(|| code!(let #local: #ty = __p::never();))
        });
        code!((|| { #(#declarations)* #body }))
    }
}
