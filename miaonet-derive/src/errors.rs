//! Gathers every mistake in a declaration, to report them together.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use std::cell::RefCell;
use std::fmt::Display;

#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub fn at(&self, span: Span, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new(span, message));
    }

    /// Underlines all of `tokens`, which one `Span` cannot on stable Rust.
    pub fn on(&self, tokens: impl ToTokens, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new_spanned(tokens, message));
    }

    pub fn handle<T>(&self, result: Result<T, impl Into<syn::Error>>) -> Option<T> {
        result.map_err(|error| self.0.borrow_mut().push(error.into())).ok()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn into_tokens(self) -> Option<TokenStream> {
        let errors = self.0.into_inner();
        (!errors.is_empty())
            .then(|| errors.into_iter().map(syn::Error::into_compile_error).collect())
    }
}
