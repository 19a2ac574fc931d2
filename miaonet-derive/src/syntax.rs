//! Small tools for Rust syntax.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use std::mem;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, BinOp, Expr, ExprBinary, GenericParam, Lit, Macro, Meta, Pat, Token, UnOp};

/// `expr` without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

/// `tokens` with real parentheses around each operation that `macro_rules!` passed as a whole. The
/// compiler ignores the invisible ones in a derive's output, and would take `$sum * 2` apart.
pub fn parenthesize_fragments(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let visit = |(index, token): (usize, &TokenTree)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let is_followed = tokens.get(index + 1).is_some_and(|next| match next {
            TokenTree::Punct(punct) => matches!(punct.as_char(), '.' | '?'),
            TokenTree::Group(group) => {
                matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
            }
            _ => false,
        });
        let needs_parentheses = group.delimiter() == Delimiter::None
            && match syn::parse2(group.stream()) {
                Ok(Expr::Binary(_) | Expr::Cast(_)) => true,
                Ok(
                    Expr::Unary(_)
                    | Expr::Reference(_)
                    | Expr::Range(_)
                    | Expr::Closure(_)
                    | Expr::Field(_),
                ) => is_followed,
                Ok(literal @ Expr::Lit(_)) => is_followed && text(literal).starts_with('-'),
                _ => false,
            };
        let (delimiter, span) = if needs_parentheses {
            (Delimiter::Parenthesis, Span::mixed_site().located_at(group.span()))
        } else {
            (group.delimiter(), group.span())
        };
        let mut group = Group::new(delimiter, parenthesize_fragments(group.stream()));
        group.set_span(span);
        group.into()
    };
    tokens.iter().enumerate().map(visit).collect()
}

/// The identifier that `expr` is, if it is just one.
pub fn word(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// The value of an integer, byte or character literal.
pub fn literal(expr: &Expr) -> Option<i128> {
    match bare(expr) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(int) => int.base10_parse().ok(),
            Lit::Byte(byte) => Some(byte.value().into()),
            Lit::Char(c) => Some(u32::from(c.value()).into()),
            _ => None,
        },
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            literal(&unary.expr).map(|value| -value)
        }
        _ => None,
    }
}

/// Whether only integer literals decide the type of `expr`, which would then be `i32`.
pub fn is_untyped(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(literal) => matches!(&literal.lit, Lit::Int(int) if int.suffix().is_empty()),
        Expr::Unary(unary) => is_untyped(&unary.expr),
        Expr::Binary(ExprBinary { left, op, right, .. }) => match op {
            BinOp::Shl(_) | BinOp::Shr(_) => is_untyped(left),
            BinOp::Add(_)
            | BinOp::Sub(_)
            | BinOp::Mul(_)
            | BinOp::Div(_)
            | BinOp::Rem(_)
            | BinOp::BitAnd(_)
            | BinOp::BitOr(_)
            | BinOp::BitXor(_) => is_untyped(left) && is_untyped(right),
            _ => false,
        },
        _ => false,
    }
}

pub fn param_name(param: &GenericParam) -> &Ident {
    match param {
        GenericParam::Lifetime(param) => &param.lifetime.ident,
        GenericParam::Type(param) => &param.ident,
        GenericParam::Const(param) => &param.ident,
    }
}

/// Whether any identifier in `tokens` is `wanted`. That includes the name of a lifetime.
pub fn mentions(tokens: impl ToTokens, wanted: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), wanted),
        _ => false,
    })
}

/// `tokens` with each identifier replaced by what `with` gives for it, if anything.
pub fn substitute(
    tokens: impl ToTokens,
    with: &impl Fn(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let replace = |token: TokenTree| match &token {
        TokenTree::Ident(ident) => with(ident).unwrap_or_else(|| token.into()),
        TokenTree::Group(group) => regroup(group, substitute(group.stream(), with)).into(),
        _ => token.into(),
    };
    tokens.into_token_stream().into_iter().map(replace).collect()
}

/// `tokens` with the lifetime `new` in place of each that `is_replaced`.
pub fn with_lifetime(
    tokens: TokenStream,
    new: &str,
    is_replaced: &impl Fn(&Ident) -> bool,
) -> TokenStream {
    let mut after_tick = false;
    let replace = |token: TokenTree| {
        let is_tick = matches!(&token, TokenTree::Punct(tick) if tick.as_char() == '\'');
        let is_lifetime = mem::replace(&mut after_tick, is_tick);
        match token {
            TokenTree::Ident(name) if is_lifetime && is_replaced(&name) => {
                Ident::new(new, name.span()).into()
            }
            TokenTree::Group(group) => {
                regroup(&group, with_lifetime(group.stream(), new, is_replaced))
            }
            other => other,
        }
    };
    tokens.into_iter().map(replace).collect()
}

/// `group`, around other tokens.
fn regroup(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut regrouped = Group::new(group.delimiter(), tokens);
    regrouped.set_span(group.span());
    regrouped.into()
}

/// `tokens` as text that does not depend on how they were spaced.
pub fn text(tokens: impl ToTokens) -> String {
    let mut text = String::new();
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    for token in tokens.into_token_stream() {
        let next = match &token {
            TokenTree::Group(group) => {
                let empty = Group::new(group.delimiter(), TokenStream::new()).to_string();
                let (open, close) = (empty.trim().get(..1), empty.trim().get(1..));
                format!(
                    "{}{}{}",
                    open.unwrap_or(""),
                    self::text(group.stream()),
                    close.unwrap_or("").trim()
                )
            }
            _ => token.to_string(),
        };
        if text.ends_with(',') || text.ends_with(is_word) && next.starts_with(is_word) {
            text.push(' ');
        }
        text += &next;
    }
    text
}

/// The lines of a doc comment, as expressions.
pub fn docs(attrs: &[Attribute]) -> Vec<Expr> {
    let line = |attr: &Attribute| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.clone()),
        _ => None,
    };
    attrs.iter().filter_map(line).collect()
}

/// The arguments of `matches!`.
pub struct Matches {
    pub value: Expr,
    pub pattern: Pat,
    pub guard: Option<Expr>,
}

impl Matches {
    pub fn of(call: &Macro) -> Option<Self> {
        call.path.segments.last().filter(|name| name.ident == "matches")?;
        call.parse_body().ok()
    }
}

impl Parse for Matches {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let value = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { value, pattern, guard })
    }
}

/// Calls `visit` on each expression in a macro call, with the pattern in whose scope it is.
pub fn visit_macro(call: &mut Macro, mut visit: impl FnMut(&mut Expr, Option<&Pat>)) {
    if let Some(Matches { mut value, pattern, mut guard }) = Matches::of(call) {
        visit(&mut value, None);
        guard.iter_mut().for_each(|guard| visit(guard, Some(&pattern)));
        let guard = guard.iter();
        call.tokens = quote::quote!(#value, #pattern #(if #guard)*);
    } else if let Ok(mut args) =
        Punctuated::<Expr, Token![,]>::parse_terminated.parse2(call.tokens.clone())
    {
        args.iter_mut().for_each(|arg| visit(arg, None));
        call.tokens = args.into_token_stream();
    }
}
