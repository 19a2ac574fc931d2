//! The forms of an attribute, each of which remembers its key for errors to point at.

use super::{Attributes, entries, from_list};
use darling::{Error, FromMeta, Result};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, LitStr, Meta, Token};

pub trait Form {
    fn key(&self) -> &Ident;

    fn number(&self) -> Option<&Expr> {
        None
    }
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

/// `key = an integer constant`, which becomes the member of `Attrs` that has that name.
pub struct Number(pub Value<Expr>);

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

macro_rules! forms {
    ($($form:ident $(<$param:ident>)?),*) => {$(
        impl$(<$param>)? Form for $form$(<$param>)? {
            fn key(&self) -> &Ident {
                &self.key
            }
        }
    )*};
}

forms!(Flag, Value<T>, Qualified<T>, List<T>, Nested<T>);

impl Form for Number {
    fn key(&self) -> &Ident {
        &self.0.key
    }

    fn number(&self) -> Option<&Expr> {
        Some(&self.0.value)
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

impl FromMeta for Number {
    fn from_meta(meta: &Meta) -> Result<Self> {
        Value::from_meta(meta).map(Self)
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
