//! The user's expressions, as data for the layout.

use crate::attr::Arg;
use crate::model::{Binding, Field};
use crate::syntax::{Matches, bare, literal, substitute, text, visit_macro, word};
use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;
use std::cell::RefCell;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprPath, Ident, Lit, Macro, Pat, PathArguments, PathSegment, Stmt};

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
        if let Some(constant) = self.constant(expr) {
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
        as_expr.as_ref().and_then(|expr| self.constant(expr)).unwrap_or_else(|| {
            let (mut pattern, holes) = (pattern.clone(), Holes::new(self));
            (&holes).visit_pat_mut(&mut pattern);
            self.template(pattern, holes)
        })
    }

    fn other(&self, expr: &Expr) -> TokenStream {
        let (mut expr, holes) = (expr.clone(), Holes::new(self));
        (&holes).visit_expr_mut(&mut expr);
        self.template(expr, holes)
    }

    /// Text, with a hole for each binding and named constant, since either may be renamed.
    fn template(&self, tokens: impl ToTokens, holes: Holes<'_>) -> TokenStream {
        let binding = |ident: &Ident| Some(holes.add(self.binding(Binding::of(ident)?)));
        let template = text(substitute(tokens, &binding)).replace("__hole", "$");
        let parts = holes.parts.into_inner();
        code!(__p::Expr::Other(#template, __p::vec![#(#parts),*]))
    }

    /// A literal, or a path that is named like a constant or a variant.
    fn constant(&self, expr: &Expr) -> Option<TokenStream> {
        let value = match (bare(expr), literal(expr)) {
            (_, Some(value)) => code!(__p::Constant::Int(#value)),
            (Expr::Lit(syn::ExprLit { lit: Lit::Bool(flag), .. }), _) => {
                code!(__p::Constant::Int(#flag as __p::i128))
            }
            // A float literal has no type yet for a probe to see.
            (Expr::Lit(syn::ExprLit { lit: Lit::Float(float), .. }), _) => {
                let float = Literal::f64_suffixed(
                    float.base10_parse().ok().filter(|float: &f64| float.is_finite())?,
                );
                code!(__p::constant_of!(#float))
            }
            (Expr::Lit(literal), _) => code!(__p::constant_of!(#literal)),
            (Expr::Path(path), _) => match path.path.segments.last()?.ident.to_string().as_str() {
                // Alone, these would have no type.
                "None" | "Some" | "Ok" | "Err" => code!(__p::Constant::Unknown),
                name if name.starts_with(char::is_uppercase) => {
                    let path = self.with_generics(path);
                    code!(__p::constant_of!(#path))
                }
                _ => return None,
            },
            _ => return None,
        };
        let text = text(expr);
        Some(code!(__p::Expr::Const(#text, #value)))
    }

    /// Alone, `Tree::Leaf` does not say of what. The type of a field or arg that mentions `Tree` does.
    fn with_generics(&self, path: &ExprPath) -> ExprPath {
        let mut path = path.clone();
        if let Some(owner) = path.path.segments.iter_mut().nth_back(1) {
            let types = self
                .fields
                .iter()
                .map(|field| &field.ty)
                .chain(self.args.iter().map(|arg| &arg.ty));
            types.for_each(|ty| CopyGenerics(owner).visit_type_mut(&mut ty.clone()));
        }
        path
    }
}

/// Gives a segment with no generic arguments those of the first that it visits of the same name.
struct CopyGenerics<'a>(&'a mut PathSegment);

impl VisitMut for CopyGenerics<'_> {
    fn visit_path_segment_mut(&mut self, segment: &mut PathSegment) {
        if segment.ident == self.0.ident
            && self.0.arguments.is_none()
            && let PathArguments::AngleBracketed(mut arguments) = segment.arguments.clone()
        {
            arguments.colon2_token = Some(Default::default());
            self.0.arguments = PathArguments::AngleBracketed(arguments);
        }
        visit_mut::visit_path_segment_mut(self, segment);
    }
}

/// What has been cut out of an expression. As a visitor, it cuts out the named constants.
struct Holes<'a> {
    describer: &'a Describer<'a>,
    parts: RefCell<Vec<TokenStream>>,
}

impl<'a> Holes<'a> {
    fn new(describer: &'a Describer<'a>) -> Self {
        Self { describer, parts: RefCell::default() }
    }

    fn add(&self, part: TokenStream) -> TokenStream {
        let mut parts = self.parts.borrow_mut();
        parts.push(part);
        quote::format_ident!("__hole{}", parts.len() - 1).into_token_stream()
    }
}

impl VisitMut for &Holes<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            // What is called may be named like a constant, as `Some` is.
            Expr::Call(call) => call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg)),
            Expr::Path(_) if let Some(constant) = self.describer.constant(expr) => {
                *expr = Expr::Verbatim(self.add(constant));
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// A constant that a block declares has no value outside it, and its own text is kept.
    fn visit_block_mut(&mut self, block: &mut Block) {
        if !block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
            visit_mut::visit_block_mut(self, block);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_macro(call, |expr, _| self.visit_expr_mut(expr));
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        let as_expr = syn::parse2(pattern.to_token_stream()).ok();
        match as_expr.as_ref().and_then(|expr| self.describer.constant(expr)) {
            Some(constant) => *pattern = Pat::Verbatim(self.add(constant)),
            None => visit_mut::visit_pat_mut(self, pattern),
        }
    }
}
