//! An expression as the library's `Syntax`, if it is within the set that other languages can run.

use super::checked::wide_operation;
use super::ident;
use super::leaves::Leaves;
use crate::syntax::{Matches, bare, word};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{BinOp, Block, Expr, ExprMethodCall, Ident, Lit, Pat, RangeLimits, Stmt, UnOp};

impl Leaves<'_> {
    /// If it `is_number`, its own arithmetic has no width.
    pub fn meaning(&mut self, expr: &Expr, is_number: bool) -> Option<TokenStream> {
        Translator { leaves: self, locals: Vec::new(), next_local: 0 }.expr(expr, is_number)
    }
}

struct Translator<'l, 'a> {
    leaves: &'l mut Leaves<'a>,
    /// The names that patterns have bound, with their indexes.
    locals: Vec<(Ident, usize)>,
    next_local: usize,
}

/// An arm of a `match`.
struct Arm<'e> {
    pattern: Pat,
    guard: Option<&'e Expr>,
    value: Expr,
}

fn syntax(variant: TokenStream) -> TokenStream {
    code!(__p::syntax::Syntax::#variant)
}

fn operator(op: BinOp) -> Option<Ident> {
    macro_rules! names {
        ($($name:ident)*) => { match op { $(BinOp::$name(_) => Some(ident(stringify!($name))),)* _ => None } };
    }
    names!(Add Sub Mul Div Rem Shl Shr BitAnd BitOr BitXor And Or Eq Ne Lt Le Gt Ge)
}

/// The value of a block that is nothing more.
fn only_value(block: &Block) -> Option<&Expr> {
    if let [Stmt::Expr(value, None)] = &block.stmts[..] { Some(value) } else { None }
}

/// `value`, if `pattern` and its `guard` match, and else `otherwise`.
fn either<'e>(
    pattern: Pat,
    guard: Option<&'e Expr>,
    value: &Expr,
    otherwise: &Expr,
) -> Vec<Arm<'e>> {
    vec![
        Arm { pattern, guard, value: value.clone() },
        Arm { pattern: syn::parse_quote!(_), guard: None, value: otherwise.clone() },
    ]
}

impl Translator<'_, '_> {
    fn expr(&mut self, expr: &Expr, is_wide: bool) -> Option<TokenStream> {
        let expr = bare(expr);
        match expr {
            Expr::Binary(binary) if !is_wide || wide_operation(expr).is_some() => {
                let (op, left, right) = (
                    operator(binary.op)?,
                    self.expr(&binary.left, is_wide)?,
                    self.expr(&binary.right, is_wide)?,
                );
                Some(syntax(code!(Binary(__p::BinaryOp::#op, &#left, &#right))))
            }
            Expr::Block(block) => self.expr(only_value(&block.block)?, is_wide),
            Expr::If(choice) => {
                let (then, otherwise) =
                    (only_value(&choice.then_branch)?, &choice.else_branch.as_ref()?.1);
                match &*choice.cond {
                    Expr::Let(test) => self.choose(
                        &test.expr,
                        either((*test.pat).clone(), None, then, otherwise),
                        is_wide,
                    ),
                    condition => self.choose(
                        condition,
                        either(syn::parse_quote!(true), None, then, otherwise),
                        is_wide,
                    ),
                }
            }
            Expr::Match(choice) => {
                let arms = choice.arms.iter().map(|arm| match &arm.pat {
                    Pat::Guard(guarded) => Arm {
                        pattern: (*guarded.pat).clone(),
                        guard: Some(&*guarded.guard),
                        value: (*arm.body).clone(),
                    },
                    pattern => {
                        Arm { pattern: pattern.clone(), guard: None, value: (*arm.body).clone() }
                    }
                });
                self.choose(&choice.expr, arms.collect(), is_wide)
            }
            _ if is_wide => self.expr(expr, false).map(|narrow| syntax(code!(Widen(&#narrow)))),
            _ => self.operand(expr),
        }
    }

    fn local(&self, mut expr: &Expr) -> Option<usize> {
        while let Expr::Field(access) = bare(expr) {
            expr = &access.base;
        }
        self.locals.iter().rev().find(|local| word(expr) == Some(&local.0)).map(|local| local.1)
    }

    fn operand(&mut self, expr: &Expr) -> Option<TokenStream> {
        let variant = match (expr, self.local(expr)) {
            (Expr::Path(_), Some(index)) => code!(Local(#index)),
            (Expr::Lit(syn::ExprLit { lit: Lit::Bool(value), .. }), _) => code!(Bool(#value)),
            (_, None) if let Some(index) = self.leaves.any(expr) => code!(Leaf(#index)),
            (Expr::Field(access), _) => {
                let (of, name) = (
                    self.expr(&access.base, false)?,
                    crate::syntax::text(&access.member).replace("r#", ""),
                );
                code!(Member(&#of, #name))
            }
            (
                Expr::Reference(syn::ExprReference { expr, .. })
                | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }),
                _,
            ) => {
                return self.expr(expr, false);
            }
            (Expr::Unary(unary), _) => {
                let (op, operand) = (
                    ident(if matches!(unary.op, UnOp::Not(_)) { "Not" } else { "Neg" }),
                    self.expr(&unary.expr, false)?,
                );
                code!(Unary(__p::UnaryOp::#op, &#operand))
            }
            (Expr::Cast(cast), _) => return self.cast(&cast.expr, &cast.ty),
            (Expr::Call(call), _) => {
                let Expr::Path(function) = &*call.func else { return None };
                let ([ty, from], [operand]) =
                    (&Vec::from_iter(&function.path.segments)[..], &Vec::from_iter(&call.args)[..])
                else {
                    return None;
                };
                let name = ty.ident.to_string();
                let is_integer = matches!(
                    name.strip_prefix(['u', 'i']),
                    Some("8" | "16" | "32" | "64" | "128" | "size")
                );
                return (is_integer && from.ident == "from")
                    .then(|| self.cast(operand, &syn::parse_quote!(#ty)))?;
            }
            (Expr::Index(access), _) => {
                let (of, index) =
                    (self.expr(&access.expr, false)?, self.expr(&access.index, false)?);
                code!(Index(&#of, &#index))
            }
            (Expr::MethodCall(call), _) => return self.method(call),
            (Expr::Macro(call), _) => {
                let Matches { value, pattern, guard } = Matches::of(&call.mac)?;
                return self.choose(
                    &value,
                    either(
                        pattern,
                        guard.as_ref(),
                        &syn::parse_quote!(true),
                        &syn::parse_quote!(false),
                    ),
                    false,
                );
            }
            _ => return None,
        };
        Some(syntax(variant))
    }

    fn cast(&mut self, operand: &Expr, ty: &syn::Type) -> Option<TokenStream> {
        let (operand, index) = (self.expr(operand, false)?, self.leaves.cast(ty)?);
        Some(syntax(code!(Cast(&#operand, #index))))
    }

    fn method(&mut self, call: &ExprMethodCall) -> Option<TokenStream> {
        let (receiver, args): (_, Vec<_>) =
            (bare(&call.receiver), call.args.iter().map(bare).collect());
        let (yes, no) = (syn::parse_quote!(true), syn::parse_quote!(false));
        let if_some = |closure: &syn::ExprClosure, otherwise| {
            let inner = &closure.inputs;
            either(syn::parse_quote!(Some(#inner)), None, &closure.body, otherwise)
        };
        let is_simple = |closure: &syn::ExprClosure| {
            closure.inputs.len() == 1 && !matches!(closure.inputs[0], Pat::Type(_))
        };
        let query = match (&*call.method.to_string(), &args[..], receiver) {
            ("len", [], _) => "Len",
            ("is_empty", [], _) => "IsEmpty",
            ("is_some", [], _) => "IsSome",
            ("is_none", [], _) => "IsNone",
            ("bits" | "get", [], _) => "Bits",
            ("contains", [value], Expr::Range(range)) => {
                return self.choose(
                    value,
                    either(Pat::Range(range.clone()), None, &yes, &no),
                    false,
                );
            }
            (name @ ("contains" | "intersects"), [other], _) => {
                let (op, left, right) = (
                    ident(if name == "contains" { "Contains" } else { "Intersects" }),
                    self.expr(receiver, false)?,
                    self.expr(other, false)?,
                );
                return Some(syntax(code!(Binary(__p::BinaryOp::#op, &#left, &#right))));
            }
            ("unwrap_or", [otherwise], _) => {
                return self.choose(
                    receiver,
                    either(
                        syn::parse_quote!(Some(inner)),
                        None,
                        &syn::parse_quote!(inner),
                        otherwise,
                    ),
                    false,
                );
            }
            ("is_some_and", [Expr::Closure(test)], _) if is_simple(test) => {
                return self.choose(receiver, if_some(test, &no), false);
            }
            ("map_or", [otherwise, Expr::Closure(map)], _) if is_simple(map) => {
                return self.choose(receiver, if_some(map, otherwise), false);
            }
            _ => return None,
        };
        let (query, of) = (ident(query), self.expr(receiver, false)?);
        Some(syntax(code!(Query(__p::Query::#query, &#of))))
    }

    fn choose(&mut self, value: &Expr, arms: Vec<Arm<'_>>, is_wide: bool) -> Option<TokenStream> {
        let (subject, leaf) = (
            self.expr(value, false)?,
            self.local(value).is_none().then(|| self.leaves.path(value)).flatten(),
        );
        let arms = arms.into_iter().map(|Arm { pattern, guard, value }| {
            let outer = self.locals.len();
            let case = self.case(&pattern, leaf)?;
            let guard = match guard {
                Some(guard) => self.expr(guard, false).map(|guard| code!(__p::Some(&#guard)))?,
                None => code!(__p::None),
            };
            let value = self.expr(&value, is_wide)?;
            self.locals.truncate(outer);
            Some(code!((#case, #guard, &#value)))
        });
        let arms: Vec<_> = arms.collect::<Option<_>>()?;
        Some(syntax(code!(Match(&#subject, &[#(#arms),*]))))
    }

    /// `subject` is the leaf that it is matched against, if that is one.
    fn case(&mut self, pattern: &Pat, subject: Option<usize>) -> Option<TokenStream> {
        let is_any = |pattern: &Pat| matches!(pattern, Pat::Wild(_) | Pat::Rest(_));
        let variant = match pattern {
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. }) => return self.case(pat, subject),
            Pat::Wild(_) => code!(Any),
            Pat::Lit(syn::ExprLit { lit: Lit::Bool(value), .. }) => code!(Bool(#value)),
            Pat::Ident(binding) if binding.ident == "None" => code!(None),
            Pat::Ident(binding)
                if binding.subpat.is_none()
                    && !binding.ident.to_string().starts_with(char::is_uppercase) =>
            {
                let index = self.next_local;
                self.next_local += 1;
                self.locals.push((binding.ident.clone(), index));
                code!(Bind(#index))
            }
            Pat::TupleStruct(some) if some.path.is_ident("Some") => {
                let inner = self.case(some.elems.first()?, None)?;
                code!(Some(&#inner))
            }
            Pat::TupleStruct(tuple) if tuple.elems.iter().all(is_any) => {
                self.leaves.variant(&tuple.path, subject?).map(|index| code!(Leaf(#index)))?
            }
            Pat::Struct(named) if named.fields.iter().all(|field| is_any(&field.pat)) => {
                self.leaves.variant(&named.path, subject?).map(|index| code!(Leaf(#index)))?
            }
            Pat::Range(range) => {
                let [first, last] = [&range.start, &range.end].map(|end| match end {
                    Some(end) => self.leaves.constant(end).map(|index| code!(__p::Some(#index))),
                    None => Some(code!(__p::None)),
                });
                let (first, last, includes_last) =
                    (first?, last?, matches!(range.limits, RangeLimits::Closed(_)));
                code!(Range(#first, #last, #includes_last))
            }
            Pat::Or(or) => {
                let cases: Vec<_> =
                    or.cases.iter().map(|case| self.case(case, subject)).collect::<Option<_>>()?;
                code!(Or(&[#(#cases),*]))
            }
            _ => self
                .leaves
                .constant(&syn::parse2(pattern.to_token_stream()).ok()?)
                .map(|index| code!(Leaf(#index)))?,
        };
        Some(code!(__p::syntax::Case::#variant))
    }
}
