//! The user's expressions, as data for the layout.

use crate::attr::Arg;
use crate::model::{Binding, Field};
use crate::syntax::{Matches, bare, literal, substitute, text, word};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::cell::RefCell;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Lit, Pat};

pub struct Describer<'a> {
    pub fields: &'a [Field],
    pub args: &'a [Arg],
}

impl Describer<'_> {
    pub fn expr(&self, expr: &Expr) -> TokenStream {
        let expr = bare(expr);
        if let Some(binding) = word(expr).and_then(Binding::of) {
            return self.binding(binding);
        }
        if let Some(constant) = constant(expr) {
            return constant;
        }
        let variant = match expr {
            Expr::Unary(unary) => {
                let (op, operand) = (text(unary.op), self.boxed(&unary.expr));
                code!(Unary(#op, #operand))
            }
            Expr::Binary(binary) => {
                let (op, left, right) =
                    (text(binary.op), self.boxed(&binary.left), self.boxed(&binary.right));
                code!(Binary(#op, #left, #right))
            }
            Expr::Field(access) => {
                let (of, name) = (self.boxed(&access.base), text(&access.member).replace("r#", ""));
                code!(Member(#of, #name))
            }
            Expr::MethodCall(call) => {
                let (receiver, name) = (self.boxed(&call.receiver), call.method.to_string());
                let args = call.args.iter().map(|arg| self.expr(arg));
                code!(Method(#receiver, #name, __p::vec![#(#args),*]))
            }
            Expr::Call(call) => {
                let holes: Vec<_> = (0..call.args.len()).map(|index| format!("${index}")).collect();
                let template = format!("{}({})", text(&call.func), holes.join(", "));
                let args = call.args.iter().map(|arg| self.expr(arg));
                code!(Other(#template, __p::vec![#(#args),*]))
            }
            Expr::Cast(cast) => {
                let (template, value) =
                    (format!("($0 as {})", text(&cast.ty)), self.expr(&cast.expr));
                code!(Other(#template, __p::vec![#value]))
            }
            Expr::Macro(call)
                if let Some(Matches { value, pattern, guard: None }) = Matches::of(&call.mac) =>
            {
                let cases = match pattern {
                    Pat::Or(or) => or.cases.into_iter().collect(),
                    single => vec![single],
                };
                let (value, cases) =
                    (self.boxed(&value), cases.iter().map(|case| self.pattern(case)));
                code!(Matches(#value, __p::vec![#(#cases),*]))
            }
            _ => return self.other(expr),
        };
        code!(__p::Expr::#variant)
    }

    fn boxed(&self, expr: &Expr) -> TokenStream {
        let expr = self.expr(expr);
        code!(__p::Box::new(#expr))
    }

    fn binding(&self, binding: Binding) -> TokenStream {
        match binding {
            Binding::Field(index) => {
                let name = self.fields[index].name();
                code!(__p::Expr::Field(#index, #name))
            }
            Binding::Arg(index) => {
                let name = self.args[index].name.unraw().to_string();
                code!(__p::Expr::Arg(#index, #name))
            }
            Binding::Context => code!(__p::Expr::Context),
        }
    }

    fn pattern(&self, pattern: &Pat) -> TokenStream {
        if let Pat::Range(range) = pattern
            && let (Some(start), Some(end)) = (&range.start, &range.end)
        {
            let (op, start, end) = (text(range.limits), self.boxed(start), self.boxed(end));
            return code!(__p::Expr::Binary(#op, #start, #end));
        }
        let as_expr = syn::parse2(pattern.to_token_stream()).ok();
        as_expr.as_ref().and_then(constant).unwrap_or_else(|| self.other(pattern))
    }

    fn other(&self, tokens: impl ToTokens) -> TokenStream {
        let parts = RefCell::new(Vec::new());
        let hole = |ident: &Ident| {
            parts.borrow_mut().push(self.binding(Binding::of(ident)?));
            Some(quote::format_ident!("__hole{}", parts.borrow().len() - 1).into_token_stream())
        };
        let template = text(substitute(tokens, &hole)).replace("__hole", "$");
        let parts = parts.into_inner();
        code!(__p::Expr::Other(#template, __p::vec![#(#parts),*]))
    }
}

/// A literal, or a path that is named like a constant or a variant.
fn constant(expr: &Expr) -> Option<TokenStream> {
    let value = match (bare(expr), literal(expr)) {
        (_, Some(value)) => code!(__p::Some(#value)),
        (Expr::Lit(syn::ExprLit { lit: Lit::Bool(flag), .. }), _) => {
            code!(__p::Some(#flag as __p::i128))
        }
        (Expr::Lit(_), _) => code!(__p::None),
        (Expr::Path(path), _) => match path.path.segments.last()?.ident.to_string() {
            // Alone, it would have no type.
            name if name == "None" => code!(__p::None),
            name if name.starts_with(char::is_uppercase) => code!(__p::constant_of!(#path)),
            _ => return None,
        },
        _ => return None,
    };
    let text = text(expr);
    Some(code!(__p::Expr::Const(#text, #value)))
}
