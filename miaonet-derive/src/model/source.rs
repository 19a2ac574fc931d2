//! Telling the kinds of `len`, `count`, `tag` and `when` apart.

use super::body::Builder;
use super::scope::AtField;
use super::{Binding, Gives, Let, Operation, Origin, Presence, Source};
use crate::attr::{self, Endian, Scope, Value};
use crate::check;
use crate::syntax::{bare, word};
use syn::{BinOp, Expr, Ident, UnOp};

impl Builder<'_> {
    /// The source that `key = expr` names. A prefix is placed in the current run.
    pub fn source(&mut self, key: &Ident, expr: &Expr, endian: Option<Endian>) -> Source {
        let origin = if let Some(spare) = self.rest_less(key, expr).filter(|_| key == "len") {
            Origin::Rest(spare)
        } else if self.is_stored(expr) {
            return self.stored(key, expr, endian, key != "tag");
        } else {
            check::is_a_number(key, expr, self.errors);
            let cell = AtField { builder: self, endian }.compute(expr);
            cell.map_or_else(|| Origin::Const(expr.clone()), Origin::Let)
        };
        Source { origin, scale: Vec::new() }
    }

    /// A `repr`: a wire integer, under any arithmetic. If it `is_length`, a division may round up.
    pub fn wire_integer(
        &mut self,
        Value { key, value }: &Value<Expr>,
        endian: Option<Endian>,
        is_length: bool,
    ) -> Option<Source> {
        // Here `varint` is the integer even if a field has that name.
        let is_stored = attr::Int::of(value).is_some() || self.is_stored(value);
        let source = is_stored.then(|| self.stored(key, value, endian, is_length));
        if !is_stored {
            self.errors.handle(attr::Int::require(value));
        }
        source.filter(|source| matches!(source.origin, Origin::Prefix(_)))
    }

    /// What `expr` subtracts from `rest`, if that is all that it does.
    fn rest_less(&self, key: &Ident, expr: &Expr) -> Option<Vec<Expr>> {
        match bare(expr) {
            Expr::Binary(binary) if matches!(binary.op, BinOp::Sub(_)) => {
                let mut spare = self.rest_less(key, &binary.left)?;
                if Binding::any_in(&self.names.resolve(&binary.right)) {
                    self.errors.on(&binary.right, "only a constant can be subtracted from `rest`");
                }
                check::is_a_number(key, &binary.right, self.errors);
                spare.push((*binary.right).clone());
                Some(spare)
            }
            _ => self.names.is_keyword(expr, "rest").then(Vec::new),
        }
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
    fn stored(&mut self, key: &Ident, expr: &Expr, endian: Option<Endian>, rounds: bool) -> Source {
        let Expr::Binary(binary) = bare(expr) else {
            let origin = match word(expr)
                .and_then(|name| self.names.slot_index(name))
                .filter(|_| key != "repr")
            {
                Some(index) => {
                    self.names.slots[index].is_number = true;
                    Origin::Slot(
                        self.names.slots[index].cell,
                        self.names.slots[index].holds.clone(),
                    )
                }
                None => (self.errors.handle(attr::Int::require(expr)))
                    .map_or(Origin::Rest(Vec::new()), |int| {
                        Origin::Prefix(self.run.place(&int, endian))
                    }),
            };
            return Source { origin, scale: Vec::new() };
        };
        let on_left = self.is_stored(&binary.left);
        let (stored, constant) =
            if on_left { (&binary.left, &binary.right) } else { (&binary.right, &binary.left) };
        let mut source = self.stored(key, stored, endian, rounds);
        let is_constant =
            !self.is_stored(constant) && !Binding::any_in(&self.names.resolve(constant));
        let constant = (**constant).clone();
        match binary.op {
            _ if !is_constant => self.errors.on(
                constant,
                format!("a stored `{key}` can be combined only with constants: make it a field, and use an expression"),
            ),
            _ if matches!(bare(&constant), Expr::Lit(literal) if matches!(literal.lit, syn::Lit::Float(_))) => {
                self.errors.on(constant, "a scale is made of whole numbers: for `* 0.25`, write `/ 4`");
            }
            _ if !check::is_a_number(key, &constant, self.errors) => {}
            BinOp::Add(_) => source.scale.push((Operation::Plus, constant)),
            BinOp::Mul(_) => source.scale.push((Operation::Times, constant)),
            BinOp::Sub(_) if on_left => source.scale.push((Operation::Minus, constant)),
            BinOp::Sub(_) => source.scale.extend([(Operation::Times, syn::parse_quote!(-1)), (Operation::Plus, constant)]),
            BinOp::Div(_) if on_left && rounds => source.scale.push((Operation::OverRounding, constant)),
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
            Presence::Let(self.bind(resolved, Gives::Condition).cell)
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
        let bit = bit.map_or_else(
            || syn::parse_quote!(0),
            |(key, bit)| {
                check::is_a_number(key, bit, self.errors);
                self.names.constant(key, bit)
            },
        );
        let slot = &mut self.names.slots[index];
        slot.bits.push(bit.clone());
        Some(Presence::Bit { cell: slot.cell, bit, when_set })
    }

    /// Gives an expression a cell, to be filled before the step that uses it.
    pub fn bind(&mut self, expr: Expr, gives: Gives) -> Let {
        let binding = Let { cell: self.next_cell(), expr, gives };
        self.lets.push(binding.clone());
        binding
    }
}
