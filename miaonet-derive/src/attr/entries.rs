//! Splitting a list of attributes at its commas, where a value need not be an expression.

use darling::ast::NestedMeta;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Meta, MetaNameValue, Path, Result, Token, Type};

pub fn parse(tokens: TokenStream) -> Result<Vec<NestedMeta>> {
    let entries =
        |input: ParseStream<'_>| Punctuated::<_, Token![,]>::parse_terminated_with(input, entry);
    Ok(entries.parse2(disguise_types(tokens))?.into_iter().collect())
}

fn entry(input: ParseStream<'_>) -> Result<NestedMeta> {
    if input.peek(Lit) {
        return input.parse().map(NestedMeta::Lit);
    }
    if !input.peek2(Token![=]) {
        return input.parse().map(NestedMeta::Meta);
    }
    let (path, eq_token) = (input.call(Path::parse_mod_style)?, input.parse()?);
    // A type comes first, since `Map<K, V>` starts with the expression `Map < K`.
    let ahead = end_of::<Type>(input).or_else(|| end_of::<Expr>(input));
    let mut tokens = TokenStream::new();
    while !ahead.as_ref().map_or_else(|| is_at_end(input), |end| input.cursor() == end.cursor())
        && !input.is_empty()
    {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    if tokens.is_empty() {
        return Err(syn::Error::new_spanned(eq_token, "a value is missing after this"));
    }
    Ok(NestedMeta::Meta(Meta::NameValue(MetaNameValue {
        path,
        eq_token,
        value: Expr::Verbatim(tokens),
    })))
}

fn is_at_end(input: ParseStream<'_>) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// The input after a `T`, if that is the whole value.
fn end_of<'a, T: Parse>(input: ParseStream<'a>) -> Option<syn::parse::ParseBuffer<'a>> {
    let ahead = input.fork();
    (ahead.parse::<T>().is_ok() && is_at_end(&ahead)).then_some(ahead)
}

/// Makes `with(Fixed<3>)` an expression, by putting its type in a macro call. See [`disguised_type`].
fn disguise_types(tokens: TokenStream) -> TokenStream {
    let mut is_after_with = false;
    let visit = |token: TokenTree| {
        let is_with = matches!(&token, TokenTree::Ident(ident) if ident == "with");
        let is_argument = std::mem::replace(&mut is_after_with, is_with);
        let TokenTree::Group(group) = &token else { return token };
        let inner = group.stream();
        let is_only_a_type = is_argument
            && group.delimiter() == Delimiter::Parenthesis
            && syn::parse2::<Expr>(inner.clone()).is_err()
            && syn::parse2::<Type>(inner.clone()).is_ok();
        let inner = if is_only_a_type { quote!(__type![#inner]) } else { disguise_types(inner) };
        let mut disguised = Group::new(group.delimiter(), inner);
        disguised.set_span(group.span());
        disguised.into()
    };
    tokens.into_iter().map(visit).collect()
}

/// The type in `with(…)`.
pub fn disguised_type(arguments: impl ToTokens) -> Result<Type> {
    match syn::parse2(arguments.to_token_stream())? {
        Type::Macro(call) if call.mac.path.is_ident("__type") => call.mac.parse_body(),
        ty => Ok(ty),
    }
}
