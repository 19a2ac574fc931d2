//! An expression as text, with `$0`, `$1`… for its leaves, since those may be renamed.

use super::leaves::{Leaves, needs_a_type};
use crate::syntax::{Matches, bare, text, visit_macro};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Macro, Pat, Stmt};

impl Leaves<'_> {
    /// All of its tokens.
    pub fn exact_text(&mut self, expr: &Expr) -> String {
        self.template(bare(expr), true)
    }

    /// What a reference prints, and version 1 of the wire record holds.
    pub fn wording(&mut self, expr: &Expr) -> String {
        self.phrase(expr).0
    }

    /// The wording, and whether it needs parentheses to be an operand.
    fn phrase(&mut self, expr: &Expr) -> (String, bool) {
        // A `size_of` is a leaf only in the exact text.
        if !matches!(bare(expr), Expr::Call(_))
            && let Some(index) = self.any(expr)
        {
            return (format!("${index}"), false);
        }
        let phrase = match bare(expr) {
            Expr::Path(path) if needs_a_type(path) => text(path),
            Expr::Unary(unary) => format!("{}{}", text(unary.op), self.operand(&unary.expr)),
            Expr::Binary(binary) => {
                return (
                    format!(
                        "{} {} {}",
                        self.operand(&binary.left),
                        text(binary.op),
                        self.operand(&binary.right)
                    ),
                    true,
                );
            }
            Expr::Field(access) => {
                format!("{}.{}", self.operand(&access.base), text(&access.member).replace("r#", ""))
            }
            Expr::MethodCall(call) => {
                let receiver = self.operand(&call.receiver);
                let args: Vec<_> = call.args.iter().map(|arg| self.wording(arg)).collect();
                format!("{receiver}.{}({})", call.method, args.join(", "))
            }
            Expr::Macro(call)
                if let Some(Matches { value, pattern, guard: None }) = Matches::of(&call.mac) =>
            {
                let cases = match pattern {
                    Pat::Or(or) => or.cases.into_iter().collect(),
                    single => vec![single],
                };
                let cases: Vec<_> = cases.iter().map(|case| self.case(&value, case)).collect();
                format!("matches!({}, {})", self.wording(&value), cases.join(" | "))
            }
            other => return (self.template(other, false), true),
        };
        (phrase, false)
    }

    fn operand(&mut self, expr: &Expr) -> String {
        match self.phrase(expr) {
            (phrase, true) => format!("({phrase})"),
            (phrase, false) => phrase,
        }
    }

    fn case(&mut self, value: &Expr, pattern: &Pat) -> String {
        if let Pat::Range(range) = pattern
            && let (Some(start), Some(end)) = (&range.start, &range.end)
        {
            return format!("{} {} {}", self.operand(start), text(range.limits), self.operand(end));
        }
        let mut cut = pattern.clone();
        Cutter { leaves: self, cuts_literals: false, cuts_constants: true }.visit_pat_mut(&mut cut);
        let template = with_holes(cut);
        // A pattern such as `Kind::Data(_)` is no constant, so its ID comes from the enum of `value`.
        if let Pat::TupleStruct(syn::PatTupleStruct { path, .. })
        | Pat::Struct(syn::PatStruct { path, .. }) = pattern
            && let Some(fields) = template.strip_prefix(&text(path))
            && let Some(index) = self.path(value).and_then(|of| self.variant(path, of))
        {
            return format!("${index}{fields}");
        }
        template
    }

    fn template(&mut self, expr: &Expr, cuts_literals: bool) -> String {
        let mut expr = expr.clone();
        Cutter { leaves: self, cuts_literals, cuts_constants: true }.visit_expr_mut(&mut expr);
        with_holes(expr)
    }
}

fn with_holes(tokens: impl ToTokens) -> String {
    text(tokens).replace('$', "$$").replace("__hole", "$")
}

fn hole(index: usize) -> proc_macro2::TokenStream {
    quote::format_ident!("__hole{index}").into_token_stream()
}

/// Puts a hole in place of each leaf.
struct Cutter<'l, 'a> {
    leaves: &'l mut Leaves<'a>,
    cuts_literals: bool,
    cuts_constants: bool,
}

impl Cutter<'_, '_> {
    /// Cuts the path out of each alternative such as `Kind::Data(_)`, in a pattern for `value`.
    fn cut_variants(&mut self, value: &Expr, pattern: &mut Pat) {
        match pattern {
            Pat::Or(or) => or.cases.iter_mut().for_each(|case| self.cut_variants(value, case)),
            Pat::TupleStruct(syn::PatTupleStruct { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. }) => {
                if let Some(index) =
                    self.leaves.path(value).and_then(|of| self.leaves.variant(path, of))
                {
                    let hole = hole(index);
                    *path = syn::parse_quote!(#hole);
                }
            }
            _ => {}
        }
    }
}

impl VisitMut for Cutter<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let leaf = match expr {
            Expr::Path(_) if self.cuts_constants => self.leaves.any(expr),
            Expr::Path(_) | Expr::Field(_) => self.leaves.path(expr),
            Expr::Lit(_) | Expr::Call(_) if self.cuts_literals => self.leaves.constant(expr),
            Expr::Cast(cast) if self.cuts_literals && self.cuts_constants => {
                self.leaves.cast_constant(cast)
            }
            _ => None,
        };
        match (leaf, expr) {
            (Some(index), expr) => *expr = Expr::Verbatim(hole(index)),
            // What is called may be named like a constant, as `Some` is.
            (None, Expr::Call(call)) if matches!(*call.func, Expr::Path(_)) => {
                call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg))
            }
            (None, expr) => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// A constant that a block declares has no value outside it, and its own text is kept.
    fn visit_block_mut(&mut self, block: &mut Block) {
        let outer = self.cuts_constants;
        self.cuts_constants &=
            !block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_)));
        visit_mut::visit_block_mut(self, block);
        self.cuts_constants = outer;
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        match Matches::of(call).filter(|_| self.cuts_literals) {
            Some(Matches { mut value, mut pattern, mut guard }) => {
                self.cut_variants(&value, &mut pattern);
                self.visit_expr_mut(&mut value);
                self.visit_pat_mut(&mut pattern);
                guard.iter_mut().for_each(|guard| self.visit_expr_mut(guard));
                let guard = guard.iter();
                call.tokens = quote::quote!(#value, #pattern #(if #guard)*);
            }
            None => visit_macro(call, |expr, _| self.visit_expr_mut(expr)),
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        let as_expr = syn::parse2(pattern.to_token_stream()).ok().filter(|_| self.cuts_constants);
        match as_expr.and_then(|expr| self.leaves.constant(&expr)) {
            Some(index) => *pattern = Pat::Verbatim(hole(index)),
            None => visit_mut::visit_pat_mut(self, pattern),
        }
    }
}
