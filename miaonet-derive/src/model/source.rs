//! Telling the kinds of `len`, `count`, `tag` and `when` apart.

use super::body::Builder;
use super::{Binding, Let, Operation, Origin, Presence, Source};
use crate::attr::{self, Endian};
use crate::syntax::{bare, word};
use syn::{BinOp, Expr, Ident, UnOp};

impl Builder<'_> {
    /// The source that `key = expr` names. A prefix is placed in the current run.
    pub fn source(&mut self, key: &Ident, expr: &Expr, endian: Option<Endian>) -> Source {
        let origin = if key == "len" && self.names.is_keyword(expr, "rest") {
            Origin::Rest
        } else if self.is_stored(expr) {
            return self.stored(key, expr, endian);
        } else {
            match self.names.resolve(expr) {
                resolved if Binding::any_in(&resolved) => Origin::Let(self.bind(resolved, false)),
                _ => Origin::Const(expr.clone()),
            }
        };
        Source { origin, scale: Vec::new() }
    }

    /// Whether a wire integer or a slot is an operand of `expr`.
    fn is_stored(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Binary(binary) => self.is_stored(&binary.left) || self.is_stored(&binary.right),
            _ => match word(expr) {
                Some(name) if self.names.is_taken(name) => self.names.slot_index(name).is_some(),
                _ => attr::Int::of(expr).is_some(),
            },
        }
    }

    /// A wire integer or slot, under arithmetic that an encoder can undo.
    fn stored(&mut self, key: &Ident, expr: &Expr, endian: Option<Endian>) -> Source {
        let Expr::Binary(binary) = bare(expr) else {
            let origin = match word(expr).and_then(|name| self.names.slot_index(name)) {
                Some(index) => {
                    self.names.slots[index].is_number = true;
                    Origin::Slot(self.names.slots[index].cell)
                }
                None => (self.errors.handle(attr::Int::require(expr)))
                    .map_or(Origin::Rest, |int| Origin::Prefix(self.run.place(&int, endian))),
            };
            return Source { origin, scale: Vec::new() };
        };
        let on_left = self.is_stored(&binary.left);
        let (stored, constant) =
            if on_left { (&binary.left, &binary.right) } else { (&binary.right, &binary.left) };
        let mut source = self.stored(key, stored, endian);
        let is_constant =
            !self.is_stored(constant) && !Binding::any_in(&self.names.resolve(constant));
        let constant = (**constant).clone();
        match binary.op {
            _ if !is_constant => self.errors.on(
                constant,
                format!("a stored `{key}` can be combined only with constants: make it a field, and use an expression"),
            ),
            BinOp::Add(_) => source.scale.push((Operation::Plus, constant)),
            BinOp::Mul(_) => source.scale.push((Operation::Times, constant)),
            BinOp::Sub(_) if on_left => source.scale.push((Operation::Minus, constant)),
            BinOp::Sub(_) => source.scale.extend([(Operation::Times, syn::parse_quote!(-1)), (Operation::Plus, constant)]),
            BinOp::Div(_) if on_left => source.scale.push((Operation::Over, constant)),
            _ => self.errors.on(binary.op, "an encoder cannot undo this: use `+`, `-`, `*` or `/` with a constant"),
        }
        source
    }

    /// What `when = expr` means.
    pub fn condition(&mut self, expr: &Expr) -> Presence {
        if self.names.is_keyword(expr, "remaining") {
            return Presence::Remaining;
        }
        self.slot_bit(expr, true).unwrap_or_else(|| {
            let resolved = self.names.resolve(expr);
            Presence::Let(self.bind(resolved, true))
        })
    }

    fn slot_bit(&mut self, expr: &Expr, when_set: bool) -> Option<Presence> {
        let (name, bit) = match bare(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                return self.slot_bit(&unary.expr, !when_set);
            }
            Expr::MethodCall(call) if call.method == "bit" && call.args.len() == 1 => {
                (word(&call.receiver)?, Some((&call.method, &call.args[0])))
            }
            _ => (word(expr)?, None),
        };
        let index = self.names.slot_index(name)?;
        let bit =
            bit.map_or_else(|| syn::parse_quote!(0), |(key, bit)| self.names.constant(key, bit));
        let slot = &mut self.names.slots[index];
        slot.bits.push(bit.clone());
        Some(Presence::Bit { cell: slot.cell, bit, when_set })
    }

    /// Gives an expression a cell, to be filled before the step that uses it.
    fn bind(&mut self, expr: Expr, is_condition: bool) -> usize {
        let cell = self.next_cell();
        self.lets.push(Let { cell, expr, is_condition });
        cell
    }
}
