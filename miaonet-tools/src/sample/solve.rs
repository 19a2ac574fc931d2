//! Works an expression backwards, to the values that give it a wanted one.
//!
//! It leaves wishes: an integer may stand for a `bool`, a variant or flags, and new items are absent.

use std::cmp::Ordering;

use miaonet_schema::layout::{
    Arm, BinaryOp, Expr, ExprKind, Formula, Pattern, Query, UnaryOp, ValueType,
};
use miaonet_schema::reflect::Value;

use super::allowed::range_of;
use super::chance::Chance;
use super::evaluate::{Editable, Scope, Stop, orderings, wrapped};
use super::lists::LONG;
use crate::value::{as_float, as_integer, len_of, resize, spread};

/// How many ways are tried, where an expression leaves choices.
const WAYS: usize = 6;

impl Scope {
    /// Tries to make the formula at `index` come to `target`.
    pub fn steer(
        &mut self,
        index: usize,
        target: i128,
        editable: Editable,
        chance: &mut Chance<'_>,
    ) {
        if let Some(formula) = self.formulas.get(&index) {
            self.steer_to(formula, &Value::Int(target), editable, chance);
        }
    }

    pub fn steer_to(
        &mut self,
        formula: &'static Formula,
        target: &Value,
        editable: Editable,
        chance: &mut Chance<'_>,
    ) {
        let mut solver = Solver { scope: self, editable, chance };
        if matches!(formula.expr.kind, ExprKind::Hook) {
            return solver.guess(formula);
        }
        for _ in 0..WAYS {
            solver.solve(&formula.expr, target);
        }
    }
}

struct Solver<'s, 'c> {
    scope: &'s mut Scope,
    editable: Editable,
    chance: &'s mut Chance<'c>,
}

impl Solver<'_, '_> {
    /// All that is known of a hook is what it mentions, and it may well compare a field to a constant.
    fn guess(&mut self, Formula { leaves, .. }: &'static Formula) {
        let (constants, places): (Vec<_>, Vec<_>) =
            leaves.iter().partition(|leaf| matches!(leaf.kind, ExprKind::Const(_)));
        let constant = constants.get(self.chance.below(constants.len()));
        if let Some((constant, place)) = constant.zip(places.get(self.chance.below(places.len())))
            && let Ok(value) = self.scope.evaluate(constant)
        {
            self.solve(place, &value);
        }
    }

    fn is(&mut self, expr: &'static Expr, target: &Value) -> bool {
        match target {
            Value::Int(target) => self.scope.integer(expr) == Ok(*target),
            _ => self.scope.evaluate(expr).as_ref() == Ok(target),
        }
    }

    fn solve_int(&mut self, expr: &'static Expr, target: i128) {
        self.solve(expr, &Value::Int(target));
    }

    fn solve(&mut self, expr: &'static Expr, target: &Value) {
        if self.is(expr, target) {
            return;
        }
        match (&expr.kind, as_integer(target)) {
            (ExprKind::Unary(UnaryOp::Not, it), Some(to)) => {
                self.solve_int(it, wrapped(!to, &expr.ty))
            }
            (ExprKind::Unary(UnaryOp::Neg, it), Some(to)) => {
                self.solve_int(it, to.saturating_neg())
            }
            (ExprKind::Binary(op, left, right), Some(to)) => {
                for is_left in self.chance.shuffled(true, false) {
                    if !self.is(expr, target) {
                        let (free, other) = if is_left { (left, right) } else { (right, left) };
                        self.binary(*op, free, other, is_left, to);
                    }
                }
            }
            (ExprKind::Cast(it), Some(to)) => {
                let mut variants =
                    self.scope.definition(&it.ty).into_iter().flat_map(|of| &of.variants);
                let ids = variants.find(|variant| variant.discriminant == to).and_then(|it| it.ids);
                self.solve_int(it, ids.map_or(to, |ids| ids.first));
            }
            (ExprKind::Cast(it), None) => match (&it.ty, as_float(target)) {
                (ValueType::Float(_), _) | (_, None) => self.solve(it, target),
                (_, Some(float)) => {
                    let whole = self.chance.pick(&[float.floor(), float.ceil()]);
                    self.solve_int(it, whole as i128);
                }
            },
            (ExprKind::Query(query, of), Some(to)) => self.query(*query, of, to),
            (ExprKind::Match(of, arms), _) => self.arm(of, arms, target),
            (ExprKind::Local(index), _) if let Some(&(whole, 0)) = self.scope.locals.get(index) => {
                self.solve(whole, target);
            }
            _ => self.assign(expr, target),
        }
    }

    /// Changes the `free` operand so that the operator gives `to`, with the `other` as it is.
    fn binary(
        &mut self,
        op: BinaryOp,
        free: &'static Expr,
        other: &'static Expr,
        is_left: bool,
        to: i128,
    ) {
        use BinaryOp::*;

        if let And | Or = op {
            return self.solve_int(free, to);
        }
        if self.scope.evaluate(other) == Err(Stop::Fault) {
            self.solve_int(other, 1);
        }
        if let Some(accepted) = orderings(op) {
            let all = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
            let wanted: Vec<_> =
                all.filter(|order| accepted.contains(order) == (to == 1)).collect();
            let order = self.chance.pick(&wanted);
            return self.compare(free, other, if is_left { order } else { order.reverse() });
        }
        let Ok(b) = self.scope.integer(other) else { return };
        let now = self.scope.integer(free).unwrap_or(0);
        let (shift, lowest) = (u32::try_from(b).ok(), b & b.wrapping_neg());
        // A quotient that is not whole is rounded either way, since a comparison may be content with it.
        let mut quotient = |divisor: i128| {
            let up = to.checked_rem(divisor)? != 0 && self.chance.one_in(2);
            to.checked_div_euclid(divisor)?.checked_add(up.into())
        };
        let value = match (op, is_left) {
            (Add, _) => to.checked_sub(b),
            (Sub, true) => to.checked_add(b),
            (Sub, false) => b.checked_sub(to),
            (Mul, _) => quotient(b),
            (Div, true) => to.checked_mul(b),
            (Div, false) => Some(b.checked_div(to).unwrap_or(b.saturating_add(1)).max(1)),
            (Rem, true) => now
                .checked_rem(b)
                .and_then(|rest| (now - rest).checked_add(to))
                .map(|near| if self.chance.one_in(2) { to } else { near }),
            (Rem, false) => Some(b.saturating_sub(to).max(1)),
            (Shl, true) => shift.and_then(|shift| quotient(1i128.checked_shl(shift)?)),
            (Shl, false) => {
                to.checked_div(b).and_then(i128::checked_ilog2).map(i128::from).or(Some(0))
            }
            (Shr, true) => shift.and_then(|shift| {
                let unit = 1i128.checked_shl(shift)?;
                Some(to.checked_mul(unit)? | now & unit.wrapping_sub(1))
            }),
            (Shr, false) => Some((0..127).find(|shift| b >> shift <= to).unwrap_or(0)),
            (BitAnd, _) if to & !b == 0 => Some(now & !b | to),
            (BitAnd, _) => Some(now | lowest),
            (BitOr, _) => Some(now & b | to & !b),
            (BitXor, _) => Some(to ^ b),
            (Contains, true) => Some(if to == 1 { now | b } else { now & !lowest }),
            (Intersects, _) => Some(if to == 1 { now | lowest } else { now & !b }),
            _ => None,
        };
        value.into_iter().for_each(|value| self.solve_int(free, value));
    }

    /// Makes `free` equal to `other`, or the nearest value on one side of it.
    fn compare(&mut self, free: &'static Expr, other: &'static Expr, order: Ordering) {
        let Ok(value) = self.scope.evaluate(other) else { return };
        let target = match (&other.ty, value, self.scope.integer(other)) {
            (ValueType::Float(_), value, _) => {
                let float = as_float(&value).unwrap_or(0.0);
                let distance = self.chance.pick(&[1.0, 1.0 / 64.0, 16.0]) * float.abs().max(1.0);
                Value::F64((float + f64::from(order as i8) * distance).to_bits())
            }
            (ValueType::Bool, _, Ok(bool)) if order.is_ne() => Value::Int(1 - bool),
            (.., Ok(number)) => Value::Int(number.saturating_add((order as i8).into())),
            (_, value, _) if order.is_eq() => value,
            (_, mut value, _) => {
                match len_of(&value).and_then(|len| len.checked_add_signed(order as isize)) {
                    Some(len) => resize(&mut value, len),
                    None => value = Value::Absent,
                }
                value
            }
        };
        self.solve(free, &target);
    }

    fn query(&mut self, query: Query, of: &'static Expr, to: i128) {
        let has_items = self.scope.evaluate(of).ok().as_ref().and_then(len_of).is_some();
        let len = match query {
            Query::IsSome | Query::IsNone => {
                let is_some = (to == 1) == (query == Query::IsSome);
                return self.assign(of, &Value::Option(is_some.then(|| Box::new(Value::Absent))));
            }
            Query::Bits => return self.solve_int(of, to),
            Query::IsEmpty if !has_items => return self.solve_int(of, 1 - to),
            Query::IsEmpty => 1 - to,
            _ => to,
        };
        if let Some(place) = self.place(of) {
            resize(place, len.clamp(0, 64 * LONG) as usize);
        }
    }

    /// Takes an arm that can give `target`.
    fn arm(&mut self, of: &'static Expr, arms: &'static [Arm], target: &Value) {
        let may_give = |index: &usize| {
            let value = &arms[*index].value;
            !matches!(value.kind, ExprKind::Const(_)) || self.is(value, target)
        };
        let able: Vec<_> = (0..arms.len()).filter(may_give).collect();
        // If none can, any will at least be another outcome.
        let index =
            if able.is_empty() { self.chance.below(arms.len()) } else { self.chance.pick(&able) };
        let Some(arm) = arms.get(index) else { return };
        let earlier = arms[..index].get(self.chance.below(index));
        let (pattern, guard) = match earlier {
            Some(earlier) if matches!(arm.pattern, Pattern::Any | Pattern::Bind(_)) => {
                let miss = earlier.guard.as_ref().filter(|_| self.chance.one_in(2));
                self.scope.bind(&earlier.pattern, of, 0);
                (self.example(&earlier.pattern, miss.is_some()), miss.map(|guard| (guard, 0)))
            }
            _ => (self.example(&arm.pattern, true), None),
        };
        if pattern != Value::Absent {
            self.solve(of, &pattern);
        }
        self.scope.bind(&arm.pattern, of, 0);
        for (guard, to) in guard.into_iter().chain(arm.guard.iter().map(|guard| (guard, 1))) {
            self.solve_int(guard, to);
        }
        self.solve(&arm.value, target);
    }

    /// A value at the edge of `pattern`: inside it, or else just outside.
    fn example(&mut self, pattern: &Pattern, is_inside: bool) -> Value {
        let some = |inner| Value::Option(Some(Box::new(inner)));
        match (pattern, is_inside) {
            (Pattern::Within(it), true) => Value::Int(self.chance.pick(&[it.first, it.last])),
            (Pattern::Within(it), false) => Value::Int(
                self.chance.pick(&[it.last.saturating_add(1), it.first.saturating_sub(1)]),
            ),
            (Pattern::Text(text), _) => {
                Value::Text([text.as_str(), if is_inside { "" } else { "a" }].concat())
            }
            (Pattern::None, true) | (Pattern::Some(_), false) => Value::Option(None),
            (Pattern::None, false) => some(Value::Absent),
            (Pattern::Some(inner), true) => some(self.example(inner, true)),
            (Pattern::Or(choices), _) if !choices.is_empty() => {
                let choice = &choices[self.chance.below(choices.len())];
                self.example(choice, is_inside)
            }
            _ => Value::Absent,
        }
    }

    fn assign(&mut self, expr: &'static Expr, target: &Value) {
        let value = match (&expr.ty, target) {
            (ValueType::Int(ty) | ValueType::NonZero(ty), Value::Int(number)) => {
                Value::Int((*number).clamp(range_of(*ty).first, range_of(*ty).last))
            }
            (ValueType::Bool, Value::Int(number)) => Value::Bool(*number > 0),
            _ => target.clone(),
        };
        if let Some(place) = self.place(expr) {
            *place = value;
        }
    }

    /// What `expr` names, if that may be changed. An item that is not there is added.
    fn place(&mut self, expr: &'static Expr) -> Option<&mut Value> {
        match (&expr.kind, self.editable) {
            (ExprKind::Field(index, _), Editable::Fields) => self.scope.fields.get_mut(*index),
            (ExprKind::Arg(index, _), Editable::Args) => self.scope.args.get_mut(*index),
            (ExprKind::Item, Editable::Item) => Some(&mut self.scope.item),
            (ExprKind::Local(index), _) => {
                let (whole, depth) = *self.scope.locals.get(index)?;
                (0..depth).try_fold(self.place(whole)?, |value, _| value.get_mut(0))
            }
            (ExprKind::Member(of, name), _) => {
                let index = self.scope.position(&of.ty, name)?;
                self.place(of)?.get_mut(index)
            }
            (ExprKind::Index(of, key), _) => self.item(of, key),
            _ => None,
        }
    }

    fn item(&mut self, of: &'static Expr, key: &'static Expr) -> Option<&mut Value> {
        let end = if let ValueType::Array(len, _) = of.ty { len as i128 } else { LONG };
        let is_map = matches!(of.ty, ValueType::Map(..));
        if !is_map && !self.scope.integer(key).is_ok_and(|index| (0..end).contains(&index)) {
            self.solve_int(key, 0);
        }
        let key = self.scope.evaluate(key).ok()?;
        let whole = self.place(of)?;
        if let Value::Map(entries) = whole {
            let index = entries.iter().position(|entry| entry.0 == key).unwrap_or(entries.len());
            entries.extend((index == entries.len()).then_some((key, Value::Absent)));
            return Some(&mut entries[index].1);
        }
        spread(whole);
        let index = as_integer(&key).filter(|index| (0..end).contains(index))? as usize;
        resize(whole, len_of(whole)?.max(index + 1));
        whole.get_mut(index)
    }
}
