//! The closed set of expressions, by what the layout's documentation says that they mean.

use super::{Member, Outcome, Stop, Value, require};
use miaonet_schema::layout::*;
use std::collections::BTreeMap;

const OVERFLOW: Stop = Stop::Refused("arithmetic overflows");

/// What the steps of one struct or variant can name.
pub struct Scope<'t> {
    pub table: &'t Table,
    /// The order of the bits, in a `bits` type.
    pub order: Option<Endian>,
    pub fields: Vec<Member>,
    pub args: Vec<Value>,
    pub slots: BTreeMap<usize, Value>,
    pub formulas: BTreeMap<usize, &'t Formula>,
    /// The args that the current field hands on.
    pub handed: Vec<Value>,
}

impl Scope<'_> {
    /// The value of the [`Step::Let`] at `index`.
    pub fn formula(&self, index: usize, item: Option<&Value>) -> Outcome<Value> {
        self.evaluate(self.formulas[&index], item)
    }

    pub fn evaluate(&self, formula: &Formula, item: Option<&Value>) -> Outcome<Value> {
        Evaluator { scope: self, item, locals: BTreeMap::new() }.value(&formula.expr)
    }
}

impl Value {
    /// What the lowest bits of `raw` are in the type `ty`.
    pub fn wrapped(raw: u128, ty: IntType) -> Self {
        let (unused, top) = (128 - ty.bits, raw << (128 - ty.bits));
        if ty.signed {
            return Self::Int(top as i128 >> unused);
        }
        i128::try_from(top >> unused).map_or(Self::Huge(raw), Self::Int)
    }

    pub fn fits(&self, ty: IntType) -> bool {
        Self::wrapped(self.bits(), ty) == *self
    }

    /// The two's complement of an integer.
    pub fn bits(&self) -> u128 {
        match *self {
            Self::Int(int) => int as u128,
            Self::Huge(bits) => bits,
            _ => panic!("no integer: {self:?}"),
        }
    }

    /// An integer, the ID of a variant, or the bits of a set of flags.
    pub fn int(&self) -> Outcome<i128> {
        match self {
            Self::Int(int) | Self::Record(Some(int), _) => Ok(*int),
            Self::Record(None, fields) => fields[0].value.int(),
            Self::Huge(_) => Err(OVERFLOW),
            _ => panic!("no integer: {self:?}"),
        }
    }

    fn len(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.len()),
            Self::List(items) => Some(items.len()),
            _ => None,
        }
    }
}

struct Evaluator<'a> {
    scope: &'a Scope<'a>,
    item: Option<&'a Value>,
    locals: BTreeMap<usize, Value>,
}

impl Evaluator<'_> {
    fn value(&mut self, Expr { ty, kind, .. }: &Expr) -> Outcome<Value> {
        let value = match kind {
            ExprKind::Field(index, _) => {
                // A `skip` field has no step, and holds what its `Default` gives.
                let field = self.scope.fields.iter().find(|field| field.index == *index);
                field.map_or(Value::Unknown, |field| field.value.clone())
            }
            ExprKind::Arg(index, _) => self.scope.args[*index].clone(),
            ExprKind::Item => self.item.expect("only an `until` has an item").clone(),
            ExprKind::Local(index) => self.locals[index].clone(),
            ExprKind::Const(constant) => literal(&constant.value, ty),
            ExprKind::Member(of, name) => member(self.value(of)?, name),
            ExprKind::Unary(op, operand) => unary(*op, self.value(operand)?, ty)?,
            ExprKind::Binary(op, left, right) => match (op, self.value(left)?) {
                (BinaryOp::And, done @ Value::Int(0)) | (BinaryOp::Or, done @ Value::Int(1)) => {
                    done
                }
                (BinaryOp::And | BinaryOp::Or, _) => self.value(right)?,
                (_, left) => binary(*op, left, self.value(right)?, ty)?,
            },
            ExprKind::Cast(operand) => self.cast(operand, ty)?,
            ExprKind::Index(of, key) => index(&of.ty, self.value(of)?, self.value(key)?)?,
            ExprKind::Query(query, of) => Value::Int(answer(*query, &self.value(of)?)?),
            ExprKind::Match(of, arms) => self.first_arm(of, arms)?,
            // Only codecs change a context.
            ExprKind::Context | ExprKind::Hook => Value::Unknown,
            other => panic!("unknown expression: {other:?}"),
        };
        if value == Value::Unknown { Err(Stop::Hook) } else { Ok(value) }
    }

    fn cast(&mut self, operand: &Expr, to: &ValueType) -> Outcome<Value> {
        let mut value = self.value(operand)?;
        if let ValueType::Derived(of) = operand.ty {
            let (id, mut variants) = (value.int()?, self.scope.table[of].variants.iter());
            let variant = variants.find(|variant| variant.ids.is_some_and(|ids| ids.contains(id)));
            value = Value::Int(variant.map_or_else(|| value.int(), |it| Ok(it.discriminant))?);
        }
        Ok(match (value, to) {
            (Value::Float(float), ValueType::Float(_)) => rounded(float, to),
            (Value::Float(float), ValueType::Int(IntType { bits, signed })) => {
                let range = if *signed { Int::signed(*bits) } else { Int::unsigned(*bits) }.range();
                Value::Int((float as i128).clamp(range.first, range.last))
            }
            (value, ValueType::Float(_)) => rounded(value.int()? as f64, to),
            (value, ValueType::Int(to)) => Value::wrapped(value.bits(), *to),
            (value, _) => Value::Int(value.int()?),
        })
    }

    fn first_arm(&mut self, of: &Expr, arms: &[Arm]) -> Outcome<Value> {
        let value = self.value(of)?;
        for Arm { pattern, guard, value: outcome, .. } in arms {
            if self.matches(pattern, &value)
                && guard.as_ref().map_or(Ok(1), |guard| self.value(guard)?.int())? == 1
            {
                return self.value(outcome);
            }
        }
        panic!("no arm takes {value:?}")
    }

    fn matches(&mut self, pattern: &Pattern, value: &Value) -> bool {
        match (pattern, value) {
            (Pattern::Any, _) => true,
            (Pattern::Bind(index), _) => {
                self.locals.insert(*index, value.clone());
                true
            }
            (Pattern::Within(range), _) => value.int().is_ok_and(|int| range.contains(int)),
            (Pattern::Text(wanted), Value::Text(text)) => wanted == text,
            (Pattern::None, Value::Option(inner)) => inner.is_none(),
            (Pattern::Some(wanted), Value::Option(inner)) => {
                inner.as_ref().is_some_and(|inner| self.matches(wanted, inner))
            }
            (Pattern::Or(choices), _) => choices.iter().any(|choice| self.matches(choice, value)),
            _ => panic!("{pattern:?} cannot match {value:?}"),
        }
    }
}

fn literal(literal: &Literal, ty: &ValueType) -> Value {
    match literal {
        Literal::Int(int) if matches!(ty, ValueType::Float(_)) => rounded(*int as f64, ty),
        Literal::Int(int) => Value::Int(*int),
        Literal::Float(float) => rounded(*float, ty),
        Literal::Text(text) => Value::Text(text.clone()),
        Literal::Bytes(bytes) => {
            Value::List(bytes.iter().map(|byte| Value::Int((*byte).into())).collect())
        }
        _ => Value::Unknown,
    }
}

fn rounded(float: f64, ty: &ValueType) -> Value {
    Value::Float(if *ty == ValueType::Float(32) { (float as f32).into() } else { float })
}

fn member(of: Value, name: &str) -> Value {
    match of {
        Value::List(mut members) => members.swap_remove(name.parse().unwrap()),
        Value::Record(_, fields) => {
            let is_it =
                |field: &Member| field.name == Some(name) || name.parse() == Ok(field.index);
            fields.into_iter().find(is_it).expect("the member is on the wire").value
        }
        _ => panic!("{of:?} has no {name}"),
    }
}

fn index(ty: &ValueType, of: Value, key: Value) -> Outcome<Value> {
    let Value::List(items) = of else { panic!("{of:?} has no items") };
    let item = match ty {
        ValueType::Map(..) => items
            .into_iter()
            .find_map(|pair| (member(pair.clone(), "0") == key).then(|| member(pair, "1"))),
        _ => items.into_iter().nth(key.int()? as usize),
    };
    item.ok_or(Stop::Refused("no such item"))
}

fn answer(query: Query, of: &Value) -> Outcome<i128> {
    Ok(match (query, of.len()) {
        (Query::Len, Some(len)) => len as i128,
        (Query::IsEmpty, Some(len)) => (len == 0).into(),
        (Query::IsEmpty, None) => (of.int()? == 0).into(),
        (Query::IsSome, _) => (*of != Value::Option(None)).into(),
        (Query::IsNone, _) => (*of == Value::Option(None)).into(),
        (Query::Bits, _) => of.int()?,
        _ => panic!("{of:?} has no answer to {query:?}"),
    })
}

/// The result of integer arithmetic, which must fit its type.
fn checked(result: Option<i128>, ty: &ValueType) -> Outcome<Value> {
    let value = Value::Int(result.ok_or(OVERFLOW)?);
    if matches!(ty, ValueType::Int(ty) if !value.fits(*ty)) { Err(OVERFLOW) } else { Ok(value) }
}

fn unary(op: UnaryOp, operand: Value, ty: &ValueType) -> Outcome<Value> {
    match (op, operand, ty) {
        (UnaryOp::Neg, Value::Float(float), _) => Ok(Value::Float(-float)),
        (UnaryOp::Neg, operand, _) => checked(operand.int()?.checked_neg(), ty),
        (UnaryOp::Not, operand, ValueType::Bool) => Ok(Value::Int(1 - operand.int()?)),
        (UnaryOp::Not, operand, ValueType::Int(ty)) => Ok(Value::wrapped(!operand.bits(), *ty)),
        (UnaryOp::Not, operand, _) => Ok(Value::Int(!operand.int()?)),
        _ => panic!("unknown operator: {op:?}"),
    }
}

fn binary(op: BinaryOp, left: Value, right: Value, ty: &ValueType) -> Outcome<Value> {
    use BinaryOp::*;

    let order = match (&left, &right) {
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(right),
        (Value::Text(left), Value::Text(right)) => left.partial_cmp(right),
        _ => left.int()?.partial_cmp(&right.int()?),
    };
    let verdict = match op {
        Eq => order.is_some_and(|order| order.is_eq()),
        Ne => order.is_none_or(|order| order.is_ne()),
        Lt => order.is_some_and(|order| order.is_lt()),
        Le => order.is_some_and(|order| order.is_le()),
        Gt => order.is_some_and(|order| order.is_gt()),
        Ge => order.is_some_and(|order| order.is_ge()),
        Contains => left.int()? & right.int()? == right.int()?,
        Intersects => left.int()? & right.int()? != 0,
        _ => return arithmetic(op, left, right, ty),
    };
    Ok(Value::Int(verdict.into()))
}

fn arithmetic(op: BinaryOp, left: Value, right: Value, ty: &ValueType) -> Outcome<Value> {
    use BinaryOp::*;

    if let (&Value::Float(a), &Value::Float(b)) = (&left, &right) {
        let results = [(Add, a + b), (Sub, a - b), (Mul, a * b), (Div, a / b), (Rem, a % b)];
        return Ok(rounded(results.iter().find(|result| result.0 == op).unwrap().1, ty));
    }
    let (a, b) = (left.int()?, right.int()?);
    let width = if let ValueType::Int(ty) = ty { ty.bits } else { 128 };
    require(!matches!(op, Shl | Shr) || (0..width.into()).contains(&b), "a shift is too wide")?;
    let result = match op {
        Add => a.checked_add(b),
        Sub => a.checked_sub(b),
        Mul => a.checked_mul(b),
        Div => a.checked_div(b),
        Rem => checked(a.checked_div(b), ty).ok().and(a.checked_rem(b)),
        Shl => Some(a << b).filter(|shifted| shifted >> b == a),
        Shr => Some(a >> b),
        BitAnd => Some(a & b),
        BitOr => Some(a | b),
        BitXor => Some(a ^ b),
        _ => panic!("unknown operator: {op:?}"),
    };
    checked(result, ty)
}
