//! What an attribute may ask of the model, to give its own tokens.

use super::body::Builder;
use super::{Binding, Gives};
use crate::attr::{Endian, Int, RunPosition, Scope};
use crate::{Errors, check};
use syn::{Expr, Ident};

/// The field or item at hand.
pub struct AtField<'b, 'e> {
    pub builder: &'b mut Builder<'e>,
    pub endian: Option<Endian>,
}

impl Scope for AtField<'_, '_> {
    fn errors(&self) -> &Errors {
        self.builder.errors
    }

    fn require_constant(&self, key: &Ident, expr: &Expr) {
        self.builder.names.constant(key, expr);
    }

    fn require_number(&self, key: &Ident, expr: &Expr) {
        check::is_a_number(key, expr, self.errors());
        self.require_constant(key, expr);
    }

    fn compute(&mut self, expr: &Expr) -> Option<usize> {
        let resolved = self.builder.names.resolve(expr);
        Binding::any_in(&resolved).then(|| self.builder.bind(resolved, Gives::Number).cell)
    }

    fn place(&mut self, int: &Int) -> RunPosition {
        self.builder.run.place(int, self.endian).place
    }
}
