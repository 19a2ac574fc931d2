//! The forms of an attribute, each of which remembers its key for errors to point at.

use super::{Attributes, Int, RunPosition, entries, from_list};
use crate::Errors;
use darling::{Error, FromMeta, Result};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, LitStr, Meta, Token};

/// The place of an attribute, as it turns into its member of the library's `Attrs`.
pub trait Scope {
    fn errors(&self) -> &Errors;
    /// Reports `expr` if it mentions a field, an arg or the context.
    fn require_constant(&self, key: &Ident, expr: &Expr);
    /// The same, and also if it is plainly no number.
    fn require_number(&self, key: &Ident, expr: &Expr);
    /// If the number `expr` mentions any of those, has it computed before the field, and returns its cell.
    fn compute(&mut self, expr: &Expr) -> Option<usize>;
    /// Puts an integer next in the bit run.
    fn place(&mut self, int: &Int) -> RunPosition;
}

/// Just `key`.
pub struct Flag {
    pub key: Ident,
}

/// `key = value`.
pub struct Value<T> {
    pub key: Ident,
    pub value: T,
}

/// `key = value`, or `key(value, qualifier)`.
pub struct Qualified<T> {
    pub key: Ident,
    pub value: T,
    pub qualifier: Option<Ident>,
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

impl<T> Qualified<T> {
    /// Whether it has its qualifier, which can only be `word`, as in the `example`.
    pub fn says(&self, word: &str, example: &str, scope: &dyn Scope) -> bool {
        if let Some(unknown) = self.qualifier.as_ref().filter(|qualifier| *qualifier != word) {
            scope
                .errors()
                .at(unknown.span(), format!("only `{word}` can go here, as in `{example}`"));
        }
        self.qualifier.is_some()
    }
}

fn key(meta: &Meta) -> Result<Ident> {
    Ok(meta.path().require_ident()?.clone())
}

/// A `syn` error keeps its whole span, and gets no "at `key`" added to its message.
fn mistake(tokens: impl ToTokens, message: String) -> Error {
    syn::Error::new_spanned(tokens, message).into()
}

fn parenthesized(meta: &Meta) -> Result<(Ident, TokenStream)> {
    let key = key(meta)?;
    match meta {
        Meta::List(list) => Ok((key, list.tokens.clone())),
        _ => Err(mistake(meta, format!("write this as `{key}(…)`"))),
    }
}

impl FromMeta for Flag {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let key = key(meta)?;
        match meta {
            Meta::Path(_) => Ok(Self { key }),
            _ => Err(mistake(meta, format!("write this as just `{key}`"))),
        }
    }
}

impl<T: Parse> FromMeta for Value<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let key = key(meta)?;
        let Meta::NameValue(pair) = meta else {
            return Err(mistake(meta, format!("write this as `{key} = …`")));
        };
        let tokens = pair.value.to_token_stream();
        if let Some(text) = syn::parse2::<LitStr>(tokens.clone()).ok().filter(|_| key != "default")
        {
            let fix = if key == "magic"
                || key == "until"
                || key == "id" && text.value().parse::<i128>().is_err()
            {
                format!("write these as bytes: `{key} = b{}`", text.token())
            } else {
                format!("remove the quotes: `{key} = {}`", text.value())
            };
            return Err(mistake(text, fix));
        }
        Ok(Self { key, value: syn::parse2(tokens)? })
    }
}

impl<T: Parse> FromMeta for Qualified<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let Meta::List(list) = meta else {
            return Value::from_meta(meta).map(|Value { key, value }| Self {
                key,
                value,
                qualifier: None,
            });
        };
        let (value, qualifier) = list.parse_args_with(|input: ParseStream<'_>| {
            let value = input.parse()?;
            input.parse::<Option<Token![,]>>()?;
            let qualifier = input.parse()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((value, qualifier))
        })?;
        Ok(Self { key: key(meta)?, value, qualifier })
    }
}

impl<T: Parse> FromMeta for List<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let (key, tokens) = parenthesized(meta)?;
        let items = Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens)?;
        Ok(Self { key, items: items.into_iter().collect() })
    }
}

impl<T: Attributes> FromMeta for Nested<T> {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let (key, tokens) = parenthesized(meta)?;
        Ok(Self { key, attrs: Box::new(from_list(&entries::parse(tokens)?)?) })
    }
}
