//! What the steps of one struct or variant can name, and what their expressions come to.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use miaonet_schema::layout::{
    Arm, BinaryOp, Definition, Ending, Expr, ExprKind, Field, Formula, IntType, Literal, Origin,
    Pattern, Query, Source, Step, UnaryOp, ValueType,
};
use miaonet_schema::reflect::Value;

use super::allowed::{Allowed, range_of, scaled, unscaled};
use crate::layout::{Layout, fields_of};
use crate::value::{as_float, as_integer, as_number, len_of};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// It needs a hook, the context, or a field that is not drawn.
    Unknown,
    /// It overflows, or indexes what is not there.
    Fault,
}

/// What may be changed, to give an expression another value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Editable {
    Fields,
    Args,
    Item,
}

pub(super) struct Scope {
    pub layout: Option<&'static Layout>,
    pub is_in_bits: bool,
    pub fields: Vec<Value>,
    pub args: Vec<Value>,
    /// The latest item of a list that ends by a closure.
    pub item: Value,
    /// The args that the current field hands on.
    pub handed: Vec<Value>,
    pub formulas: BTreeMap<usize, &'static Formula>,
    /// What each binding of a pattern names: an expression, less so many `Some`s.
    pub locals: BTreeMap<usize, (&'static Expr, usize)>,
    /// What each slot stores, once the first field that uses it has been drawn.
    slots: BTreeMap<usize, i128>,
    /// The same, for each presence bit of a slot.
    pub bits: BTreeMap<(usize, u32), bool>,
    /// Whether a field is absent because no bytes remain.
    pub has_ended: bool,
    /// The unit, in bytes, of the latest length that is not counted in single ones.
    pub granule: i128,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            layout: None,
            is_in_bits: false,
            fields: Vec::new(),
            args: Vec::new(),
            item: Value::Absent,
            handed: Vec::new(),
            formulas: BTreeMap::new(),
            locals: BTreeMap::new(),
            slots: BTreeMap::new(),
            bits: BTreeMap::new(),
            has_ended: false,
            granule: 1,
        }
    }
}

/// What the lowest bits of `number` are in `ty`.
pub(super) fn wrapped(number: i128, ty: &ValueType) -> i128 {
    match *ty {
        ValueType::Int(IntType { bits, signed: true }) => number << (128 - bits) >> (128 - bits),
        ValueType::Int(IntType { bits, .. }) => number & (u128::MAX >> (128 - bits)) as i128,
        ValueType::Bool => number & 1,
        _ => number,
    }
}

fn rounded(float: f64, ty: &ValueType) -> Value {
    Value::F64(if *ty == ValueType::Float(32) { f64::from(float as f32) } else { float }.to_bits())
}

impl Scope {
    pub fn new(layout: &'static Layout, of: &Definition, args: Vec<Value>) -> Self {
        Self { layout: Some(layout), is_in_bits: of.bits.is_some(), args, ..Self::default() }
    }

    /// Takes note of a step that is no field.
    pub fn pass(&mut self, step: &'static Step) {
        match step {
            Step::Let { index, formula } => _ = self.formulas.insert(*index, formula),
            Step::Length { len, .. } | Step::FrameLen { len, .. } if len.scale.div == 1 => {
                self.granule = self.granule.max(len.scale.mul);
            }
            _ => {}
        }
    }

    pub fn hand_on(&mut self, field: &'static Field) {
        let args = field.args.iter().map(|arg| self.evaluate(&arg.expr).unwrap_or(Value::Absent));
        self.handed = args.collect();
    }

    /// The numbers that `source` can give.
    pub fn allowed(&mut self, source: &Source) -> Allowed {
        let only = |stored| Allowed::only(scaled(source.scale, stored));
        let free = |range| Allowed::stored_in(range, source.scale).reserving(source.reserved);
        match source.origin {
            Origin::Prefix(int) => free(int.range()),
            Origin::Slot(index, range) => {
                self.slots.get(&index).map_or(free(range), |it| only(*it))
            }
            Origin::Expr(index) => self.number(index).map_or(Allowed::ANY, only),
            Origin::Const(stored) => only(stored),
            _ => Allowed::ANY,
        }
    }

    /// Records that `source` gives `number`, for the other users of its slot.
    pub fn claim(&mut self, source: &Source, number: i128) {
        if let (Origin::Slot(index, _), Some(stored)) =
            (source.origin, unscaled(source.scale, number))
        {
            self.slots.entry(index).or_insert(stored);
        }
    }

    /// The same, for `len` items of so many `bits`.
    pub fn claim_len(&mut self, ending: &Ending, len: usize, bits: Option<i128>) {
        match (ending, bits) {
            (Ending::Count(count), _) => self.claim(count, len as i128),
            (Ending::Len(source, None), Some(bits)) => self.claim(source, len as i128 * bits / 8),
            _ => {}
        }
    }

    /// The value of the formula at `index`.
    pub fn formula(&mut self, index: usize) -> Result<Value, Stop> {
        self.evaluate(&self.formulas.get(&index).copied().ok_or(Stop::Unknown)?.expr)
    }

    /// The same, for a number or a condition.
    pub fn number(&mut self, index: usize) -> Result<i128, Stop> {
        self.integer(&self.formulas.get(&index).copied().ok_or(Stop::Unknown)?.expr)
    }

    pub fn definition(&self, ty: &ValueType) -> Option<&'static Definition> {
        if let ValueType::Derived(of) = ty { Some(&self.layout?.table[*of]) } else { None }
    }

    /// The position of the member `name` of a struct or a tuple.
    pub fn position(&self, ty: &ValueType, name: &str) -> Option<usize> {
        let named = || fields_of(self.definition(ty)?, 0).find(|field| field.name == Some(name));
        name.parse().ok().or_else(|| named().map(|field| field.index))
    }

    /// An integer, the ID of a variant, or the bits of a set of flags.
    pub fn integer(&mut self, expr: &'static Expr) -> Result<i128, Stop> {
        let value = self.evaluate(expr)?;
        self.integer_in(&value, &expr.ty).ok_or(Stop::Unknown)
    }

    fn integer_in(&self, value: &Value, ty: &ValueType) -> Option<i128> {
        as_number(value, self.definition(ty))
    }

    pub fn evaluate(&mut self, Expr { ty, kind, .. }: &'static Expr) -> Result<Value, Stop> {
        let value = match kind {
            ExprKind::Field(index, _) => self.fields.get(*index).cloned(),
            ExprKind::Arg(index, _) => self.args.get(*index).cloned(),
            ExprKind::Item => Some(self.item.clone()),
            ExprKind::Local(index) => {
                let (whole, depth) = *self.locals.get(index).ok_or(Stop::Unknown)?;
                (0..depth).try_fold(self.evaluate(whole)?, |value, _| value.get(0).cloned())
            }
            ExprKind::Const(constant) => literal(&constant.value, ty),
            ExprKind::Member(of, name) => {
                let whole = self.evaluate(of)?;
                self.position(&of.ty, name).and_then(|index| whole.get(index)).cloned()
            }
            ExprKind::Unary(UnaryOp::Neg, operand) if matches!(ty, ValueType::Float(_)) => {
                as_float(&self.evaluate(operand)?).map(|float| rounded(-float, ty))
            }
            ExprKind::Unary(UnaryOp::Neg, it) => {
                Some(checked(self.integer(it)?.checked_neg(), ty)?)
            }
            ExprKind::Unary(UnaryOp::Not, it) => Some(Value::Int(wrapped(!self.integer(it)?, ty))),
            ExprKind::Binary(op, left, right) => Some(self.binary(*op, left, right, ty)?),
            ExprKind::Cast(operand) => self.cast(operand, ty)?,
            ExprKind::Index(of, key) => Some(self.index(of, key)?),
            ExprKind::Query(query, of) => self.query(*query, of)?.map(Value::Int),
            ExprKind::Match(of, arms) => Some(self.first_arm(of, arms)?),
            _ => None,
        };
        value.filter(|value| *value != Value::Absent).ok_or(Stop::Unknown)
    }

    fn query(&mut self, query: Query, of: &'static Expr) -> Result<Option<i128>, Stop> {
        let value = self.evaluate(of)?;
        let (len, bits) = (len_of(&value).map(|len| len as i128), self.integer_in(&value, &of.ty));
        Ok(match query {
            Query::Len => len,
            Query::IsEmpty => len.or(bits).map(|it| (it == 0).into()),
            Query::IsSome => Some((value != Value::Option(None)).into()),
            Query::IsNone => Some((value == Value::Option(None)).into()),
            Query::Bits => bits,
            _ => None,
        })
    }

    fn index(&mut self, of: &'static Expr, key: &'static Expr) -> Result<Value, Stop> {
        let (whole, key) = (self.evaluate(of)?, self.evaluate(key)?);
        let position = as_integer(&key).and_then(|key| usize::try_from(key).ok());
        let item = match whole {
            Value::Map(entries) => entries.into_iter().find(|it| it.0 == key).map(|it| it.1),
            Value::Bytes(bytes) => {
                position.and_then(|at| Some(Value::Int((*bytes.get(at)?).into())))
            }
            _ => position.and_then(|at| whole.get(at).cloned()),
        };
        item.ok_or(Stop::Fault)
    }

    fn cast(&mut self, operand: &'static Expr, to: &ValueType) -> Result<Option<Value>, Stop> {
        if matches!(operand.ty, ValueType::Float(_)) {
            return Ok(as_float(&self.evaluate(operand)?).map(|float| match to {
                ValueType::Int(to) => {
                    Value::Int((float as i128).clamp(range_of(*to).first, range_of(*to).last))
                }
                _ => rounded(float, to),
            }));
        }
        let id = self.integer(operand)?;
        let mut variants = self.definition(&operand.ty).into_iter().flat_map(|of| &of.variants);
        let variant = variants.find(|variant| variant.ids.is_some_and(|ids| ids.contains(id)));
        let number = variant.map_or(id, |variant| variant.discriminant);
        Ok(Some(match to {
            ValueType::Float(_) => rounded(number as f64, to),
            _ => Value::Int(wrapped(number, to)),
        }))
    }

    fn first_arm(&mut self, of: &'static Expr, arms: &'static [Arm]) -> Result<Value, Stop> {
        let value = self.evaluate(of)?;
        for arm in arms {
            self.bind(&arm.pattern, of, 0);
            if self.matches(&arm.pattern, &value, &of.ty).ok_or(Stop::Unknown)?
                && arm.guard.as_ref().map_or(Ok(1), |guard| self.integer(guard))? == 1
            {
                return self.evaluate(&arm.value);
            }
        }
        Err(Stop::Unknown)
    }

    pub fn bind(&mut self, pattern: &Pattern, whole: &'static Expr, depth: usize) {
        match pattern {
            Pattern::Bind(index) => _ = self.locals.insert(*index, (whole, depth)),
            Pattern::Some(inner) => self.bind(inner, whole, depth + 1),
            Pattern::Or(choices) => choices.iter().for_each(|it| self.bind(it, whole, depth)),
            _ => {}
        }
    }

    fn matches(&self, pattern: &Pattern, value: &Value, ty: &ValueType) -> Option<bool> {
        Some(match (pattern, value, ty) {
            (Pattern::Any | Pattern::Bind(_), ..) => true,
            (Pattern::Within(range), ..) => range.contains(self.integer_in(value, ty)?),
            (Pattern::Text(wanted), Value::Text(text), _) => wanted == text,
            (Pattern::None, Value::Option(inner), _) => inner.is_none(),
            (Pattern::Some(_), Value::Option(None), _) => false,
            (Pattern::Some(wanted), Value::Option(Some(inner)), ValueType::Option(ty)) => {
                self.matches(wanted, inner, ty)?
            }
            (Pattern::Or(choices), ..) => choices
                .iter()
                .try_fold(false, |any, it| Some(any || self.matches(it, value, ty)?))?,
            _ => return None,
        })
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: &'static Expr,
        right: &'static Expr,
        ty: &ValueType,
    ) -> Result<Value, Stop> {
        use BinaryOp::*;

        if let And | Or = op {
            let (first, decisive) = (self.integer(left)?, i128::from(op == Or));
            return Ok(Value::Int(if first == decisive { first } else { self.integer(right)? }));
        }
        if let Some(accepted) = orderings(op) {
            let order = self.compare(left, right)?;
            return Ok(Value::Int(
                order.map_or(op == Ne, |order| accepted.contains(&order)).into(),
            ));
        }
        if let ValueType::Float(_) = ty {
            let floats = as_float(&self.evaluate(left)?).zip(as_float(&self.evaluate(right)?));
            let (a, b) = floats.ok_or(Stop::Unknown)?;
            let results = [(Add, a + b), (Sub, a - b), (Mul, a * b), (Div, a / b), (Rem, a % b)];
            let result = results.into_iter().find(|result| result.0 == op).ok_or(Stop::Unknown)?;
            return Ok(rounded(result.1, ty));
        }
        let (a, b) = (self.integer(left)?, self.integer(right)?);
        let width = if let ValueType::Int(ty) = ty { ty.bits } else { 128 };
        let shift = u32::try_from(b).ok().filter(|shift| *shift < width);
        let result = match op {
            Add => a.checked_add(b),
            Sub => a.checked_sub(b),
            Mul => a.checked_mul(b),
            Div => a.checked_div(b),
            Rem => a.checked_rem(b),
            Shl => shift.map(|shift| a << shift).filter(|shifted| shifted >> b == a),
            Shr => shift.map(|shift| a >> shift),
            BitAnd => Some(a & b),
            BitOr => Some(a | b),
            BitXor => Some(a ^ b),
            Contains => Some((a & b == b).into()),
            Intersects => Some((a & b != 0).into()),
            _ => return Err(Stop::Unknown),
        };
        checked(result, ty)
    }

    fn compare(
        &mut self,
        left: &'static Expr,
        right: &'static Expr,
    ) -> Result<Option<Ordering>, Stop> {
        let (a, b) = (self.evaluate(left)?, self.evaluate(right)?);
        match (&a, &b, self.integer_in(&a, &left.ty).zip(self.integer_in(&b, &right.ty))) {
            _ if matches!(left.ty, ValueType::Float(_)) => {
                Ok(as_float(&a).partial_cmp(&as_float(&b)))
            }
            (.., Some((a, b))) => Ok(Some(a.cmp(&b))),
            _ if std::mem::discriminant(&a) == std::mem::discriminant(&b) => Ok(Some(a.cmp(&b))),
            _ => Err(Stop::Unknown),
        }
    }
}

/// The orders of its operands under which a comparison is true.
pub(super) fn orderings(op: BinaryOp) -> Option<&'static [Ordering]> {
    use Ordering::{Equal, Greater, Less};

    Some(match op {
        BinaryOp::Eq => &[Equal],
        BinaryOp::Ne => &[Less, Greater],
        BinaryOp::Lt => &[Less],
        BinaryOp::Le => &[Less, Equal],
        BinaryOp::Gt => &[Greater],
        BinaryOp::Ge => &[Equal, Greater],
        _ => return None,
    })
}

fn checked(result: Option<i128>, ty: &ValueType) -> Result<Value, Stop> {
    let fits =
        |number: &i128| !matches!(ty, ValueType::Int(ty) if !range_of(*ty).contains(*number));
    result.filter(fits).map(Value::Int).ok_or(Stop::Fault)
}

fn literal(literal: &Literal, ty: &ValueType) -> Option<Value> {
    Some(match literal {
        Literal::Int(number) if matches!(ty, ValueType::Float(_)) => rounded(*number as f64, ty),
        Literal::Int(number) => Value::Int(*number),
        Literal::Float(float) => rounded(*float, ty),
        Literal::Text(text) => Value::Text(text.clone()),
        Literal::Bytes(bytes) => Value::Bytes(bytes.clone()),
        _ => return None,
    })
}
