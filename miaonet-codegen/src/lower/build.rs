//! Expressions, with constants folded.

use crate::plan::{Binary, Expr, ExprKind, Num, Pure, Ty};
use num_bigint::BigInt;

pub const UNIT: Ty = Ty::Tuple(Vec::new());

pub fn literal(value: impl Into<BigInt>, num: Num) -> Expr {
    Expr { ty: Ty::Num(num), kind: ExprKind::Int(value.into()) }
}

/// An `I32`.
pub fn small(value: impl Into<BigInt>) -> Expr {
    literal(value.into().min(i32::MAX.into()), Num::I32)
}

pub fn truth(value: bool) -> Expr {
    Expr { ty: Ty::Bool, kind: ExprKind::Bool(value) }
}

pub fn float(value: f64, bits: u32) -> Expr {
    Expr {
        ty: Ty::Float(bits),
        kind: ExprKind::Float(if bits == 32 { (value as f32).into() } else { value }),
    }
}

pub fn text(value: impl Into<String>) -> Expr {
    Expr { ty: Ty::Text, kind: ExprKind::Text(value.into()) }
}

pub fn bytes(value: impl Into<Vec<u8>>) -> Expr {
    Expr { ty: Ty::bytes(), kind: ExprKind::Bytes(value.into()) }
}

pub fn new(ty: Ty, parts: Vec<Expr>) -> Expr {
    Expr { ty, kind: ExprKind::New(parts) }
}

pub fn pure<const N: usize>(op: Pure, ty: Ty, args: [&Expr; N]) -> Expr {
    Expr { ty, kind: ExprKind::Pure(op, args.map(Clone::clone).into()) }
}

impl Expr {
    pub(super) fn as_int(&self) -> Option<&BigInt> {
        if let ExprKind::Int(value) = &self.kind { Some(value) } else { None }
    }

    pub(super) fn as_bool(&self) -> Option<bool> {
        if let ExprKind::Bool(value) = self.kind { Some(value) } else { None }
    }

    pub(super) fn binary(&self, op: Binary, right: &Self) -> Self {
        use Binary::*;

        let ty = if matches!(op, Eq | Ne | Lt | Le | Gt | Ge) { Ty::Bool } else { self.ty.clone() };
        let is = |operand: &Self, value: i32| operand.as_int() == Some(&value.into());
        match op {
            Add | Sub | Shl | Shr | BitOr | BitXor if is(right, 0) => self.clone(),
            Mul | Div if is(right, 1) => self.clone(),
            Add | BitOr if is(self, 0) => right.clone(),
            Shl if is(self, 0) => self.clone(),
            _ => Self {
                ty,
                kind: ExprKind::Binary(op, Box::new(self.clone()), Box::new(right.clone())),
            },
        }
    }

    /// A position, `distance` further on.
    pub(super) fn plus(&self, distance: usize) -> Self {
        match &self.kind {
            ExprKind::Int(value) => small(value + distance),
            ExprKind::Binary(Binary::Add, base, offset) if offset.as_int().is_some() => {
                base.binary(Binary::Add, &offset.plus(distance))
            }
            _ => self.binary(Binary::Add, &small(distance)),
        }
    }

    pub(super) fn not(&self) -> Self {
        use Binary::*;

        let kind = match &self.kind {
            ExprKind::Bool(value) => ExprKind::Bool(!value),
            ExprKind::Not(inner) => return (**inner).clone(),
            // NaN is neither below nor above anything.
            ExprKind::Binary(op, left, right) if !matches!(left.ty, Ty::Float(_)) => {
                let opposites = [(Eq, Ne), (Ne, Eq), (Lt, Ge), (Ge, Lt), (Gt, Le), (Le, Gt)];
                match opposites.iter().find(|pair| pair.0 == *op) {
                    Some(pair) => ExprKind::Binary(pair.1, left.clone(), right.clone()),
                    None => ExprKind::Not(Box::new(self.clone())),
                }
            }
            _ => ExprKind::Not(Box::new(self.clone())),
        };
        Self { ty: Ty::Bool, kind }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        self.joined(Binary::And, other)
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        self.joined(Binary::Or, other)
    }

    fn joined(&self, op: Binary, other: &Self) -> Self {
        let deciding = op == Binary::Or;
        match (self.as_bool(), other.as_bool()) {
            (Some(known), _) => if known == deciding { self } else { other }.clone(),
            (_, Some(known)) => if known == deciding { other } else { self }.clone(),
            _ => self.binary(op, other),
        }
    }

    /// Whether two `Bool`s differ.
    pub(super) fn differs(&self, other: &Self) -> Self {
        match (self.as_bool(), other.as_bool()) {
            (Some(known), _) => {
                if known {
                    other.not()
                } else {
                    other.clone()
                }
            }
            (_, Some(_)) => other.differs(self),
            _ => self.binary(Binary::Ne, other),
        }
    }

    pub(super) fn select(&self, then: &Self, otherwise: &Self) -> Self {
        match (self.as_bool(), then.as_bool(), otherwise.as_bool()) {
            (Some(known), ..) => if known { then } else { otherwise }.clone(),
            (_, Some(true), _) => self.or(otherwise),
            (.., Some(false)) => self.and(then),
            (_, Some(false), _) => self.not().and(otherwise),
            _ => Self {
                ty: then.ty.clone(),
                kind: ExprKind::Select(Box::new([self, then, otherwise].map(Clone::clone))),
            },
        }
    }

    pub(super) fn converted(&self, ty: Ty) -> Self {
        let kind = match &self.kind {
            _ if self.ty == ty => return self.clone(),
            ExprKind::Int(_) if ty.num().is_some() => self.kind.clone(),
            ExprKind::Convert(inner)
                if [&inner.ty, &self.ty].iter().all(|ty| ty.num().is_some())
                    && ty.num().is_some() =>
            {
                return inner.converted(ty);
            }
            _ => ExprKind::Convert(Box::new(self.clone())),
        };
        Self { ty, kind }
    }

    /// A user's float, rounded where the language has no such narrow type.
    pub(super) fn rounded_to_its_type(&self) -> Self {
        match self.ty {
            Ty::Float(32) => {
                Self { ty: self.ty.clone(), kind: ExprKind::Convert(Box::new(self.clone())) }
            }
            _ => self.clone(),
        }
    }

    pub(super) fn member(&self, index: usize, ty: Ty) -> Self {
        match &self.kind {
            ExprKind::New(parts) => parts[index].clone(),
            _ => Self { ty, kind: ExprKind::Member(Box::new(self.clone()), index) },
        }
    }

    /// It, as a value of `ty`: a variant as its union.
    pub(super) fn some(&self, ty: &Ty) -> Self {
        pure(Pure::Some, ty.clone().optional(), [self])
    }

    pub(super) fn is_some(&self) -> Self {
        pure(Pure::IsSome, Ty::Bool, [self])
    }

    pub(super) fn unwrapped(&self) -> Self {
        let Ty::Option(inner) = &self.ty else { unreachable!("{:?} is no option", self.ty) };
        pure(Pure::Unwrap, (**inner).clone(), [self])
    }
}
