//! The user's expressions, as code in which no arithmetic overflows and no index panics.

use super::{constants, ident};
use crate::model::Binding;
use crate::syntax::{bare, is_untyped, literal, substitute, visit_macro, word};
use proc_macro2::TokenStream;
use std::mem;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprClosure, ExprIndex, ExprUnary, Item, Macro, Stmt, UnOp,
};

/// Rewrites expressions. It is the same for encoding and decoding.
pub struct Checker {
    /// What to do with the `ErrorKind` `__kind`.
    fail: TokenStream,
    /// Whether the code ever runs. If not, a closure can fail like the rest, and captures nothing more.
    runs: bool,
    is_in_closure: bool,
    /// Whether a closure has used `__faults`, since it cannot return an error.
    has_faults: bool,
}

/// The library's name for `op`, if it can fail, and whether it assigns.
fn fallible(op: BinOp) -> Option<(&'static str, bool)> {
    macro_rules! names {
        ($($name:literal: $plain:ident $assigns:ident,)*) => {
            match op {
                $(BinOp::$plain(_) => Some(($name, false)), BinOp::$assigns(_) => Some(($name, true)),)*
                _ => None,
            }
        };
    }
    names!("add": Add AddAssign, "sub": Sub SubAssign, "mul": Mul MulAssign, "div": Div DivAssign, "rem": Rem RemAssign,
        "shl": Shl ShlAssign, "shr": Shr ShrAssign,)
}

/// The method of `Wide` for `expr`, if that is part of a source's own arithmetic.
pub fn wide_operation(expr: &Expr) -> Option<&'static str> {
    let Expr::Binary(ExprBinary { left, op, right, .. }) = bare(expr) else { return None };
    let bitwise = match op {
        BinOp::BitAnd(_) => "bitand",
        BinOp::BitOr(_) => "bitor",
        BinOp::BitXor(_) => "bitxor",
        _ => return fallible(*op).filter(|(_, assigns)| !assigns).map(|(name, _)| name),
    };
    // Otherwise the operands may be flags, and nothing is gained.
    [left, right]
        .iter()
        .any(|operand| wide_operation(operand).is_some() && !is_untyped(operand))
        .then_some(bitwise)
}

impl Checker {
    fn new(fail: TokenStream) -> Self {
        Self { fail, runs: true, is_in_closure: false, has_faults: false }
    }

    /// A failure is an error of the field `label`.
    pub fn in_field(label: &str) -> Self {
        Self::new(code!(return __M::within(__p::Err(__io.fail(__kind)), #label)))
    }

    /// For a function that returns a `Result` with an `ErrorKind`.
    pub fn in_function() -> Self {
        Self::new(code!(return __p::Err(__kind)))
    }

    /// For code that is there only for its types.
    pub fn unreached() -> Self {
        Self { runs: false, ..Self::new(code!(::core::unreachable!())) }
    }

    pub fn value(mut self, expr: &Expr) -> TokenStream {
        let value = self.unguarded(expr);
        self.guard(value)
    }

    /// `expr` as a `Wide`. A source's own arithmetic has no width, so `words * 4` is right for a `u8`.
    pub fn number(mut self, expr: &Expr) -> TokenStream {
        let mut expr = expr.clone();
        self.widen(&mut expr);
        self.guard(with_places(expr))
    }

    /// `expr`, whose closures must be called inside a [`guard`](Self::guard).
    pub fn unguarded(&mut self, expr: &Expr) -> TokenStream {
        let mut expr = expr.clone();
        self.visit_expr_mut(&mut expr);
        with_places(expr)
    }

    /// `code`, and then a look at whether any closure failed.
    pub fn guard(self, code: TokenStream) -> TokenStream {
        let fail = self.fail;
        if !self.has_faults {
            return code;
        }
        code!({
            let __faults = &<__p::Faults as __p::Default>::default();
            let __outcome = #code;
            if let __p::Some(__kind) = __faults.first() {
                #fail;
            }
            __outcome
        })
    }

    fn widen(&mut self, expr: &mut Expr) {
        let operation = wide_operation(expr).map(ident);
        match (expr, operation) {
            (expr @ (Expr::Paren(_) | Expr::Group(_)), _) => {
                *expr = bare(expr).clone();
                self.widen(expr);
            }
            (expr, Some(operation)) => {
                let Expr::Binary(ExprBinary { left, right, .. }) = expr else { return };
                self.widen(left);
                self.widen(right);
                *expr = Expr::Verbatim(code!(__p::Wide::#operation(#left, #right)));
            }
            (
                Expr::If(syn::ExprIf {
                    cond, then_branch, else_branch: Some((_, otherwise)), ..
                }),
                _,
            ) => {
                self.visit_expr_mut(cond);
                self.widen_block(then_branch);
                self.widen(otherwise);
            }
            (Expr::Match(choice), _) => {
                self.visit_expr_mut(&mut choice.expr);
                for arm in &mut choice.arms {
                    self.visit_pat_mut(&mut arm.pat);
                    self.widen(&mut arm.body);
                    arm.comma.get_or_insert_default();
                }
            }
            (Expr::Block(block), _) if block.label.is_none() => self.widen_block(&mut block.block),
            (Expr::Macro(call), _)
                if ["panic", "unreachable", "todo"]
                    .iter()
                    .any(|name| call.mac.path.is_ident(name)) => {}
            (expr, _) => {
                let span = expr.span();
                let value = if literal(expr).is_some() {
                    constants::wide(expr)
                } else {
                    self.visit_expr_mut(expr);
                    code!(#expr)
                };
                *expr = Expr::Verbatim(code!(at span => __p::Operand::wide(#value)));
            }
        }
    }

    fn widen_block(&mut self, block: &mut Block) {
        let count = block.stmts.len();
        for (index, statement) in block.stmts.iter_mut().enumerate() {
            match statement {
                Stmt::Expr(last, None) if index + 1 == count => self.widen(last),
                _ => self.visit_stmt_mut(statement),
            }
        }
    }

    /// The value in the `Option` `outcome`.
    fn unwrap(&mut self, outcome: TokenStream, is_index: bool) -> TokenStream {
        let (fail, kind) = (&self.fail, if is_index { code!(BadIndex) } else { code!(Overflow) });
        self.has_faults |= self.is_in_closure;
        let otherwise = match (self.is_in_closure, is_index) {
            (true, true) => code!(return __faults.bad_index()),
            (true, false) => code!(__faults.overflow()),
            (false, _) => code!({ let __kind = __p::ErrorKind::#kind; #fail }),
        };
        code!(at outcome.span() => match #outcome { __p::Some(__value) => __value, __p::None => #otherwise })
    }
}

/// `expr` with the place of each field and of the context in place of its name.
fn with_places(expr: Expr) -> TokenStream {
    substitute(expr, &|ident| match Binding::of(ident)? {
        Binding::Field(_) => Some(code!(at ident.span() => (*#ident))),
        Binding::Context => Some(code!(at ident.span() => (*__scope.context))),
        Binding::Arg(_) => None,
    })
}

/// Whether `expr` names a variable. If not, the compiler checks its arithmetic.
fn is_variable(expr: &mut Expr) -> bool {
    struct Finder(bool);

    impl VisitMut for Finder {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            match expr {
                Expr::Call(call) => call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg)),
                Expr::Path(_) => {
                    self.0 |= word(expr)
                        .is_some_and(|name| !name.to_string().starts_with(char::is_uppercase))
                }
                _ => visit_mut::visit_expr_mut(self, expr),
            }
        }

        fn visit_macro_mut(&mut self, call: &mut Macro) {
            visit_macro(call, |expr, _| self.visit_expr_mut(expr));
        }
    }

    let mut finder = Finder(false);
    finder.visit_expr_mut(expr);
    finder.0
}

impl VisitMut for Checker {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Const(_)) || !is_variable(expr) {
            return;
        }
        let has_no_type = is_untyped(expr);
        visit_mut::visit_expr_mut(self, expr);
        let checked = match &*expr {
            Expr::Index(ExprIndex { expr, index, .. }) => {
                let index = bare(index);
                let item = self.unwrap(code!(at index.span() => #expr.get(#index)), true);
                code!((*#item))
            }
            Expr::Binary(ExprBinary { left, op, right, .. }) => {
                let Some((name, assigns)) = fallible(*op) else { return };
                let operators = if name.starts_with("sh") { "Shift" } else { "Checked" };
                let [operators, name] =
                    [operators, name].map(|name| syn::Ident::new(name, op.span()));
                let (left, right) = (bare(left), bare(right));
                // A literal takes its type from the result, as it would have.
                let apply = ident(if has_no_type { "keeping_type" } else { "operate" });
                let outcome =
                    code!(at op.span() => __p::#apply(#left, #right, __p::#operators::#name));
                let value = self.unwrap(outcome, false);
                if assigns { code!((#left = #value)) } else { code!((#value)) }
            }
            Expr::Unary(ExprUnary { op: UnOp::Neg(minus), expr, .. }) => {
                let operand = bare(expr);
                let value = self.unwrap(code!(at minus.span => __p::Shift::neg(#operand)), false);
                code!((#value))
            }
            _ => return,
        };
        *expr = Expr::Verbatim(checked);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        let outer = mem::replace(&mut self.is_in_closure, self.runs);
        self.visit_expr_mut(&mut closure.body);
        self.is_in_closure = outer;
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_macro(call, |expr, _| self.visit_expr_mut(expr));
    }
}
