//! What the layout needs of a type that is code, and not constants: its hooks and its expressions.

use super::checked::Checker;
use super::constants::option;
use super::field::ArgWriter;
use super::hidden::{numbers, summer};
use super::leaves::Leaves;
use super::{Branch, Expander, local};
use crate::model::{Binding, Field, Gives, Let, Node, Step, Wraps};
use crate::syntax::text;
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericParam, Pat, Type};

/// What an expression is for, as the library's type of this name has it.
#[derive(Clone, Copy)]
enum Use {
    Let(usize),
    Arg(usize),
    Sum(usize),
}

impl Expander<'_> {
    /// The `details` function, if there are any.
    pub fn details(&self) -> Option<TokenStream> {
        let mut body = self.own_details();
        for branch in self.branches() {
            for step in &branch.body.steps {
                match step {
                    Step::Let(binding) => body.extend(self.describe_let(branch, binding, None)),
                    Step::Field(index) => body.extend(self.describe_field(branch, *index)),
                    _ => {}
                }
            }
            body.extend(
                numbers(&branch.body.steps)
                    .into_iter()
                    .filter_map(|number| self.describe_sum(branch, number)),
            );
        }
        (!body.is_empty()).then(|| code!(__p::if_alloc! { fn details(__types: &mut __p::Builder, __details: &mut __p::Details) { #body } }))
    }

    /// What a type that is known only as tokens is, to a field with no attributes.
    pub fn probed(&self, ty: impl quote::ToTokens) -> TokenStream {
        let plain = self.node_type(&Node::default());
        code!({ let __probe = __p::Probe::<#ty, #plain>::NEW; __probe.probed(__probe.value_type(__types)) })
    }

    /// The same, for the type that `witness` has seen.
    pub fn witnessed(&self, witness: &syn::Ident) -> TokenStream {
        let plain = self.node_type(&Node::default());
        code!({ let __probe = #witness.probe::<#plain>(); __probe.probed(__probe.value_type(__types)) })
    }

    fn own_details(&self) -> TokenStream {
        let mut details = TokenStream::new();
        if let Some(validate) = &self.packet.validate {
            let (text, function) = (text(validate), Checker::unreached().value(validate));
            details.extend(code! {
                let __hook = &__p::Witness::new();
                _ = || _ = (__hook.of(#function))(__p::never::<&Self>());
                __details.validate(__hook.name(), #text);
            });
        }
        if self.newtype().is_some() {
            details.extend(code!(__details.flags = __p::Probe::<Self>::NEW.flags();));
        }
        for param in &self.packet.generics.params {
            let argument = match param {
                GenericParam::Type(syn::TypeParam { ident, .. }) => {
                    let probed = self.probed(ident);
                    code!(__p::Ok(#probed))
                }
                GenericParam::Const(syn::ConstParam { ident, .. }) => {
                    code!(__p::Err(#ident as __p::i128))
                }
                GenericParam::Lifetime(_) => continue,
            };
            details.extend(code!(__details.arguments.push(#argument);));
        }
        for arg in &self.packet.args {
            let (name, probed) = (arg.name.unraw().to_string(), self.probed(referent(&arg.ty)));
            details.extend(code!(__details.args.push((#name, #probed));));
        }
        details
    }

    fn describe_field(&self, branch: Branch<'_>, index: usize) -> TokenStream {
        let field = &branch.body.fields[index];
        let mut code: TokenStream = field
            .all_lets()
            .map(|binding| self.describe_let(branch, binding, Some(field)))
            .collect();
        if field.node().is_some_and(Node::has_codec) {
            // A codec's node cannot see what its value is, so the builder must have met that type.
            let probed = self.probed(&field.ty);
            code.extend(code!(_ = #probed;));
        }
        let Some(node) = field.node().filter(|node| node.has_args()) else { return code };

        // The field says what its args are and what its items are, which their expressions may not.
        let (mut args, mut items) = (Vec::new(), Vec::new());
        let mut writer = ArgWriter {
            arg: &mut |arg| {
                let (witness, value) =
                    (local("given", args.len()), Checker::unreached().value(arg));
                args.push((witness.clone(), arg.clone()));
                code!(#witness.of(#value))
            },
            picker: &mut |last| {
                let witness = local("item", last.cell);
                items.push(witness.clone());
                code!(#witness.picker())
            },
            show: code!(|_| __p::None),
        };
        let (all, put) = (option(writer.args(node, None)), self.as_put(field, node));
        let typed = self.never_called(
            branch,
            &node.all_args().iter().map(|arg| code!(#arg)).collect::<TokenStream>(),
            code!(let __args: __p::Option<#put::Args<'_>> = #all;),
        );
        for (witness, arg) in &args {
            let probed = self.witnessed(witness);
            code.extend(self.formula(branch, Use::Arg(index), arg, code!(Value(#probed)), None));
        }
        let witnesses = args.iter().map(|arg| &arg.0).chain(&items);
        code!({ #(let #witnesses = &__p::Witness::new();)* _ = #typed; #code })
    }

    fn describe_let(
        &self,
        branch: Branch<'_>,
        binding @ Let { cell, expr, gives }: &Let,
        field: Option<&Field>,
    ) -> TokenStream {
        let used = Use::Let(*cell);
        match (gives, expr) {
            (Gives::Number, _) => self.formula(branch, used, expr, code!(Wide), Some(binding)),
            (Gives::Condition | Gives::LastItem, _) => {
                self.formula(branch, used, expr, code!(Condition), Some(binding))
            }
            (Gives::Default, _) => {
                let probed = field.map(|field| self.probed(&field.ty));
                self.formula(branch, used, expr, code!(Value(#probed)), None)
            }
            (Gives::Transform, _) => {
                // The layout knows what `Xor` does, and needs only its key.
                let expr = match crate::syntax::bare(expr) {
                    Expr::Call(call)
                        if call.args.len() == 1
                            && text(&call.func).rsplit("::").next() == Some("Xor") =>
                    {
                        &call.args[0]
                    }
                    _ => expr,
                };
                let (witness, value) = (local("via", *cell), Checker::unreached().value(expr));
                let (typed, probed) = (
                    self.never_called(branch, expr, code!(#witness.place(&(#value)))),
                    self.witnessed(&witness),
                );
                let formula = self.formula(branch, used, expr, code!(Value(#probed)), None);
                code!(let #witness = &__p::Witness::new(); _ = #typed; #formula)
            }
        }
    }

    fn describe_sum(&self, branch: Branch<'_>, number: usize) -> Option<TokenStream> {
        let Wraps::Checksum(checksum) = &self.packet.hidden[&number].wraps else { return None };
        let is_placed_here = |step: &Step| matches!(step, Step::Hidden(own, crate::model::Point::Place) if *own == number);
        branch.body.steps.iter().any(is_placed_here).then_some(())?;
        let (function, mut checker) = (&checksum.function, Checker::in_function());
        let summer = summer(function, checker.unguarded(function));
        let faults = code!(let __faults = &<__p::Faults as __p::Default>::default(););
        let known = (!Binding::any_in(function)).then(|| {
            code!(at function.span() => (&#summer, |__bytes| { #faults __p::Summer::sum(&#summer, __p::From::from(__bytes)) }))
        });
        let (known, gives) = (option(known), code!(Wide));
        let formula = self.formula(branch, Use::Sum(number), function, gives, None);
        Some(code!({ #faults __details.sum(#number, #known); #formula }))
    }

    /// Adds a `Draft`. `binding` is there if it says how `expr` is evaluated.
    fn formula(
        &self,
        branch: Branch<'_>,
        used: Use,
        expr: &Expr,
        gives: TokenStream,
        binding: Option<&Let>,
    ) -> TokenStream {
        let (mut body, mut item) = (expr, None);
        if let (Some(Let { cell, gives: Gives::LastItem, .. }), Expr::Closure(closure)) =
            (binding, expr)
            && let Some(name) = closure.inputs.first().and_then(bound_name)
        {
            (body, item) = (&closure.body, Some((name.clone(), local("item", *cell))));
        }
        let is_number = binding.is_some_and(|binding| binding.gives == Gives::Number);
        let mut leaves = Leaves::new(self, branch, item);
        let (text, wording) = (leaves.exact_text(body), leaves.wording(body));
        let syntax =
            option(leaves.meaning(body, is_number).map(|syntax| code!(const { &#syntax })));
        let is_sum = matches!(used, Use::Sum(_));
        let (functions, names) = self.functions(branch, expr, is_number, is_sum);
        let (witnesses, leaves, casts) = leaves.finish();
        let used = match used {
            Use::Let(cell) => code!(Let(#cell)),
            Use::Arg(field) => code!(Arg(#field)),
            Use::Sum(number) => code!(Sum(#number)),
        };
        let variant = option(branch.variant.map(|(index, _)| code!(#index)));
        code!({
            #functions
            #witnesses
            let __draft = __p::syntax::Draft {
                text: #text,
                wording: #wording,
                syntax: #syntax,
                leaves: __p::From::from([#(#leaves),*]),
                functions: __p::From::from([#(#names),*]),
                casts: __p::From::from([#(#casts),*]),
                gives: __p::syntax::Gives::#gives,
            };
            __details.formulas.push((#variant, __p::Use::#used, __draft));
        })
    }

    /// Statements that find the full name of each function that `expr` calls, and those names.
    fn functions(
        &self,
        branch: Branch<'_>,
        expr: &Expr,
        is_number: bool,
        is_sum: bool,
    ) -> (TokenStream, Vec<TokenStream>) {
        let (mut seen, mut calls) = (expr.clone(), Calls(Vec::new()));
        let is_function =
            is_sum && matches!(expr, Expr::Path(path) if !is_named_as_a_constant(path));
        // Outside its attribute, a closure has no types to call anything with.
        if !is_function && !matches!(crate::syntax::bare(expr), Expr::Closure(_)) {
            calls.visit_expr_mut(&mut seen);
        }
        if is_function {
            return (TokenStream::new(), vec![code!(at expr.span() => __p::name_of_sum(#expr))]);
        }
        let Calls(witnesses) = calls;
        if witnesses.is_empty() {
            return (TokenStream::new(), Vec::new());
        }
        let value = if is_number {
            Checker::unreached().number(&seen)
        } else {
            Checker::unreached().value(&seen)
        };
        let typed = self.never_called(branch, expr, code!(_ = &(#value);));
        (
            code!(#(let #witnesses = &__p::Witness::new();)* _ = #typed;),
            witnesses.iter().map(|witness| code!(#witness.name())).collect(),
        )
    }
}

/// `ty` less any references. Text and slices keep their last, without which they are no field's type.
pub fn referent(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => referent(&group.elem),
        Type::Reference(to) if !matches!(*to.elem, Type::Slice(_)) && text(&to.elem) != "str" => {
            referent(&to.elem)
        }
        _ => ty,
    }
}

fn bound_name(pattern: &Pat) -> Option<&syn::Ident> {
    match pattern {
        Pat::Ident(binding) => Some(&binding.ident),
        Pat::Type(syn::PatType { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => {
            bound_name(pat)
        }
        _ => None,
    }
}

pub fn is_named_as_a_constant(path: &syn::ExprPath) -> bool {
    path.path
        .segments
        .last()
        .is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase))
}

/// Passes each function that is called by its path through a witness.
struct Calls(Vec<syn::Ident>);

impl VisitMut for Calls {
    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        visit_mut::visit_expr_call_mut(self, call);
        // The type of a constructor or of a conversion may be known only from its surroundings.
        if let Expr::Path(path) = &*call.func
            && !is_named_as_a_constant(path)
            && !path.path.segments.last().is_some_and(|last| {
                ["new", "default", "from"].iter().any(|name| last.ident == name)
            })
        {
            let witness = local("function", self.0.len());
            *call.func = Expr::Verbatim(code!((#witness.of(#path))));
            self.0.push(witness);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
