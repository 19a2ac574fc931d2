//! The three forms of an attribute, each of which remembers its key for errors to point at.

use super::{Keys, from_list};
use darling::ast::{MetaNameValueInvalidExpr, NestedMeta};
use darling::{Error, FromMeta, Result};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Lit, Meta, Path, Token};

/// `key = value`.
pub struct Value<T> {
    pub key: Ident,
    pub value: T,
}

/// `key(a, b)`.
pub struct List<T> {
    pub key: Ident,
    pub items: Vec<T>,
}

/// `key(more attributes)`.
pub struct Nested<T> {
    pub key: Ident,
    pub attrs: Box<T>,
}

fn key(path: &Path) -> Result<Ident> {
    Ok(path.require_ident()?.clone())
}

/// A `syn` error keeps its whole span, and gets no "at `key`" added to its message.
fn mistake(tokens: impl ToTokens, message: String) -> Error {
    syn::Error::new_spanned(tokens, message).into()
}

fn parenthesized(meta: &Meta) -> Result<(Ident, TokenStream)> {
    let key = key(meta.path())?;
    match meta {
        Meta::List(list) => Ok((key, list.tokens.clone())),
        _ => Err(mistake(meta, format!("write this as `{key}(…)`"))),
    }
}

impl<T: Parse> FromMeta for Value<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let key = key(meta.path())?;
        let Meta::NameValue(pair) = meta else {
            return Err(mistake(meta, format!("write this as `{key} = …`")));
        };
        if let Expr::Lit(literal) = &pair.value
            && let Lit::Str(text) = &literal.lit
        {
            let fix = if key == "magic" || key == "until" {
                format!("write these as bytes: `{key} = b{}`", text.token())
            } else {
                format!("remove the quotes: `{key} = {}`", text.value())
            };
            return Err(mistake(text, fix));
        }
        Ok(Self { key, value: syn::parse2(pair.value.to_token_stream())? })
    }

    /// A type such as `Json<T>` is not an expression.
    fn from_invalid_expr(pair: &MetaNameValueInvalidExpr) -> Result<Self> {
        Ok(Self { key: key(&pair.path)?, value: syn::parse2(pair.value.clone())? })
    }
}

impl<T: Parse> FromMeta for List<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let (key, tokens) = parenthesized(meta)?;
        let items = Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens)?;
        Ok(Self { key, items: items.into_iter().collect() })
    }
}

impl<T: FromMeta + Keys> FromMeta for Nested<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let (key, tokens) = parenthesized(meta)?;
        Ok(Self { key, attrs: Box::new(from_list(&NestedMeta::parse_meta_list(tokens)?)?) })
    }
}
