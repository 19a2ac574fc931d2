//! The user's expressions, as code that is the same for encoding and decoding.

use super::constants::{self, option};
use crate::model::{Binding, Field, Let, Node};
use crate::syntax::{bare, literal, substitute, visit_macro};
use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprClosure, Ident, Macro, UnOp};

/// Fills the cells of a field's expressions, and declares `__args` for it.
pub fn prepare(
    field: &Field,
    node: &Node,
    args_type: &TokenStream,
    label: &str,
) -> (TokenStream, TokenStream) {
    if field.guard.is_none() && field.lets.is_empty() && !node.has_args() {
        return (TokenStream::new(), code!(__p::None));
    }
    let lets = field.lets.iter().map(|binding| bind(binding, label));
    let args = option(args(node, label));
    let mut value = code!({ #(#lets)* #args });
    if let Some(Let { cell, expr, .. }) = &field.guard {
        let condition = checked(expr, label);
        value = code!({
            let __present: __p::bool = #condition;
            __slots[#cell].set(__p::Operand::wide(__present));
            if __present #value else { __p::None }
        });
    }
    // Naming the type lets each arg coerce, as in a call.
    (code!(let __args: __p::Option<#args_type> = #value;), code!(__args))
}

pub fn bind(Let { cell, expr, is_condition }: &Let, label: &str) -> TokenStream {
    let value = if *is_condition {
        let condition = checked(expr, label);
        code!(<__p::bool as __p::Operand>::wide(#condition))
    } else {
        wide(expr, label)
    };
    code!(__slots[#cell].set(#value);)
}

/// A container hands its args to its items, and a map one set to its keys and one to its values.
fn args(node: &Node, label: &str) -> Option<TokenStream> {
    let of = |child: &Option<Box<Node>>| child.as_ref().and_then(|child| args(child, label));
    match (&node.args, of(&node.key), of(&node.item)) {
        (Some(args), ..) => {
            let args = args.iter().map(|arg| checked(arg, label));
            Some(code!((#(#args,)*)))
        }
        (None, None, None) => None,
        (None, key, value) if node.is_map => {
            let (key, value) = (option(key), option(value));
            Some(code!((#key, #value)))
        }
        (None, _, item) => item,
    }
}

/// The method of `Checked` for `op`.
fn operator(op: BinOp) -> Option<Ident> {
    let name = match op {
        BinOp::Add(_) => "add",
        BinOp::Sub(_) => "sub",
        BinOp::Mul(_) => "mul",
        BinOp::Div(_) => "div",
        BinOp::Rem(_) => "rem",
        BinOp::Shl(_) => "shl",
        BinOp::Shr(_) => "shr",
        _ => return None,
    };
    Some(Ident::new(name, op.span()))
}

/// A source's own arithmetic has no width, so `words * 4` is right even if `words` is a `u8`.
fn wide(expr: &Expr, label: &str) -> TokenStream {
    if let Expr::Binary(binary) = bare(expr)
        && let Some(operator) = operator(binary.op)
    {
        let (left, right) = (wide(&binary.left, label), wide(&binary.right, label));
        return code!(#left.apply(#right, __p::Checked::#operator));
    }
    let value = if literal(expr).is_some() { constants::wide(expr) } else { checked(expr, label) };
    code!(at expr.span() => __p::Operand::wide(#value))
}

/// `expr`, in which an overflow or a bad index is an error of the field `label`.
fn checked(expr: &Expr, label: &str) -> TokenStream {
    let mut expr = expr.clone();
    CheckArithmetic { label }.visit_expr_mut(&mut expr);
    substitute(expr, &|ident| match Binding::of(ident)? {
        Binding::Field(_) => Some(code!(at ident.span() => (*#ident))),
        Binding::Context => Some(code!(at ident.span() => (*__scope.context))),
        Binding::Arg(_) => None,
    })
}

struct CheckArithmetic<'l> {
    label: &'l str,
}

impl VisitMut for CheckArithmetic<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if !Binding::any_in(expr) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        let (outcome, kind) = match &*expr {
            Expr::Index(syn::ExprIndex { expr, index, .. }) => {
                (code!(at index.span() => #expr.get(#index)), code!(BadIndex))
            }
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
                let Some(operator) = operator(*op) else { return };
                let (left, right) = (bare(left), bare(right));
                (code!(at op.span() => __p::Checked::#operator(#left, #right)), code!(Overflow))
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => {
                (code!(__p::Checked::neg(#expr)), code!(Overflow))
            }
            _ => return,
        };
        let (label, deref) = (self.label, matches!(expr, Expr::Index(_)).then(|| code!(*)));
        *expr = Expr::Verbatim(code! {
            (#deref match #outcome {
                __p::Some(__value) => __value,
                __p::None => return __M::within(__p::Err(__io.fail(__p::ErrorKind::#kind)), #label),
            })
        });
    }

    /// A `return` in a closure would not leave the field.
    fn visit_expr_closure_mut(&mut self, _: &mut ExprClosure) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_macro(call, |expr, _| self.visit_expr_mut(expr));
    }
}
