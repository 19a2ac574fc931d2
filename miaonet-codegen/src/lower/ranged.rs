//! Exact integers. Each knows what it can be, which picks its type and drops checks that cannot fail.

use super::build::{literal, small, truth};
use crate::plan::{Binary, Expr, ExprKind, Num, Ty};
use miaonet_schema::layout::IntType;
use num_bigint::{BigInt, Sign};

#[derive(Clone, Debug)]
pub struct Ranged {
    /// It is a `Num`.
    pub expr: Expr,
    pub least: BigInt,
    pub most: BigInt,
}

fn power(bits: u32) -> BigInt {
    BigInt::from(1) << bits
}

pub fn range_of(IntType { bits, signed }: IntType) -> (BigInt, BigInt) {
    if signed { (-power(bits - 1), power(bits - 1) - 1) } else { (0.into(), power(bits) - 1) }
}

pub const fn unsigned(bits: u32) -> IntType {
    IntType { bits, signed: false }
}

pub const fn signed(bits: u32) -> IntType {
    IntType { bits, signed: true }
}

/// What holds this many bits, whatever they mean.
pub fn holder_of(bits: u32) -> Num {
    match bits {
        ..=32 => Num::I32,
        33..=64 => Num::I64,
        _ => Num::Big,
    }
}

impl Ranged {
    /// `expr`, which is known to be within `least..=most`.
    pub fn new(expr: &Expr, least: impl Into<BigInt>, most: impl Into<BigInt>) -> Self {
        let (least, most) = expr
            .as_int()
            .map_or((least.into(), most.into()), |value| (value.clone(), value.clone()));
        Self { expr: expr.converted(Ty::Num(Num::holding(&least, &most))), least, most }
    }

    pub fn constant(value: impl Into<BigInt>) -> Self {
        Self::new(&literal(value, Num::Big), 0, 0)
    }

    pub fn within(expr: &Expr, int: IntType) -> Self {
        let (least, most) = range_of(int);
        Self::new(expr, least, most)
    }

    /// A length, a count or a position.
    pub fn size(expr: &Expr) -> Self {
        Self::new(expr, 0, i32::MAX)
    }

    /// Any value of the type of `expr`.
    pub fn any(expr: &Expr) -> Self {
        match expr.ty {
            Ty::Int(int) => Self::within(expr, int),
            Ty::Char => Self::new(expr, 0, u32::from(char::MAX)),
            _ => match expr.ty.num().and_then(Num::range) {
                Some((least, most)) => Self::new(expr, least, most),
                None => Self::new(expr, -power(256), power(256)),
            },
        }
    }

    /// 1 or 0.
    pub fn of_bool(condition: &Expr) -> Self {
        Self::select(condition, &Self::constant(1), &Self::constant(0))
    }

    pub fn select(condition: &Expr, then: &Self, otherwise: &Self) -> Self {
        let (least, most) = then.hull(otherwise);
        let num = Num::holding(&least, &most);
        Self::new(&condition.select(&then.to(num), &otherwise.to(num)), least, most)
    }

    /// The least range that holds both.
    pub fn hull(&self, other: &Self) -> (BigInt, BigInt) {
        ((&self.least).min(&other.least).clone(), (&self.most).max(&other.most).clone())
    }

    pub fn num(&self) -> Num {
        Num::holding(&self.least, &self.most)
    }

    pub fn to(&self, num: Num) -> Expr {
        self.expr.converted(Ty::Num(num))
    }

    pub fn fits(&self, int: IntType) -> bool {
        let (least, most) = range_of(int);
        least <= self.least && self.most <= most
    }

    fn is_natural(&self) -> bool {
        self.least.sign() != Sign::Minus
    }

    fn magnitude(&self) -> BigInt {
        self.least.magnitude().max(self.most.magnitude()).clone().into()
    }

    /// `+`, `-`, `*`, `/` or `%`. A divisor is known not to be zero.
    pub fn apply(&self, op: Binary, other: &Self) -> Self {
        let corners = |apply: fn(&BigInt, &BigInt) -> BigInt| {
            let all =
                [&self.least, &self.most].map(|a| [&other.least, &other.most].map(|b| apply(a, b)));
            let mut all = all.concat();
            all.sort();
            (all[0].clone(), all[3].clone())
        };
        let has_one_sign =
            other.least.sign() == other.most.sign() && other.least.sign() != Sign::NoSign;
        let (least, most) = match op {
            Binary::Add => corners(|a, b| a + b),
            Binary::Sub => corners(|a, b| a - b),
            Binary::Mul => corners(|a, b| a * b),
            Binary::Div if has_one_sign => corners(|a, b| a / b),
            Binary::Div if self.is_natural() && other.is_natural() => (0.into(), self.most.clone()),
            Binary::Div => (-self.magnitude(), self.magnitude()),
            _ if has_one_sign && self.least == self.most && other.least == other.most => {
                corners(|a, b| a % b)
            }
            _ => {
                let most = (other.magnitude() - 1u8).max(0.into());
                (if self.is_natural() { 0.into() } else { -&most }, most)
            }
        };
        if least == most {
            return Self::constant(least);
        }
        let (low, high) = self.hull(other);
        // The least number over -1 overflows, also where only the remainder is wanted.
        let high = if op == Binary::Rem && !other.is_natural() {
            high.max(self.magnitude())
        } else {
            high
        };
        let num = match Num::holding((&low).min(&least), (&high).max(&most)) {
            Num::U64 => Num::Big,
            num => num,
        };
        let expr = match other.expr.as_int() {
            Some(value) if op == Binary::Add && value.sign() == Sign::Minus => {
                return self.apply(Binary::Sub, &Self::constant(-value));
            }
            _ => self.to(num).binary(op, &other.to(num)),
        };
        Self::new(&expr, least, most)
    }

    pub fn with(&self, op: Binary, constant: impl Into<BigInt>) -> Self {
        self.apply(op, &Self::constant(constant))
    }

    /// `&`, `|` or `^`, in two's complement.
    pub fn bitwise(&self, op: Binary, other: &Self) -> Self {
        let (least, most) = self.hull(other);
        let bits = most.bits().max((-&least - 1u8).max(0.into()).bits()) as u32;
        let mut int =
            if least.sign() == Sign::Minus { signed(bits + 1) } else { unsigned(bits.max(1)) };
        if op == Binary::BitAnd {
            let masks = [self, other].into_iter().filter(|operand| operand.is_natural());
            int = masks.map(|mask| mask.most.bits().max(1) as u32).min().map_or(int, unsigned);
        }
        let num = holder_of(int.bits);
        let bits = match (self.expr.as_int(), other.expr.as_int(), op) {
            (Some(a), Some(b), Binary::BitAnd) => return Self::constant(a & b),
            (Some(a), Some(b), Binary::BitOr) => return Self::constant(a | b),
            (Some(a), Some(b), _) => return Self::constant(a ^ b),
            _ => self.bits(num).binary(op, &other.bits(num)),
        };
        Self::of_extended_bits(&bits, int)
    }

    /// Times or over a power of two, rounding down. `count` is from 0 to 127.
    pub fn shift(&self, op: Binary, count: &Self) -> Self {
        let counts = [&count.least, &count.most].map(|count| u32::try_from(count).unwrap_or(0));
        let shifted = |value: &BigInt| {
            counts.map(|count| if op == Binary::Shl { value << count } else { value >> count })
        };
        let (least, most) =
            (shifted(&self.least).into_iter().min(), shifted(&self.most).into_iter().max());
        let result = Self {
            expr: self.expr.clone(),
            least: least.unwrap_or_default(),
            most: most.unwrap_or_default(),
        };
        if result.least == result.most {
            return Self::constant(result.least);
        }
        let (low, high) = self.hull(&result);
        let num = match (Num::holding(&low, &high), counts[1]) {
            (Num::I32, ..32) => Num::I32,
            (Num::I32 | Num::I53 | Num::I64, ..64) => Num::I64,
            _ => Num::Big,
        };
        Self::new(&self.to(num).binary(op, &count.to(Num::I32)), result.least, result.most)
    }

    pub fn compare(&self, op: Binary, other: &Self) -> Expr {
        let (is_below, is_above) = (self.most < other.least, self.least > other.most);
        let (is_at_most, is_at_least) = (self.most <= other.least, self.least >= other.most);
        let (is_true, is_false) = match op {
            Binary::Eq => (is_at_most && is_at_least, is_below || is_above),
            Binary::Ne => (is_below || is_above, is_at_most && is_at_least),
            Binary::Lt => (is_below, is_at_least),
            Binary::Le => (is_at_most, is_above),
            Binary::Gt => (is_above, is_at_most),
            _ => (is_at_least, is_below),
        };
        if is_true || is_false {
            return truth(is_true);
        }
        let (least, most) = self.hull(other);
        let num = Num::holding(&least, &most);
        self.to(num).binary(op, &other.to(num))
    }

    pub fn is(&self, op: Binary, constant: impl Into<BigInt>) -> Expr {
        self.compare(op, &Self::constant(constant))
    }

    pub fn is_within(&self, least: i128, most: i128) -> Expr {
        if least == most {
            self.is(Binary::Eq, least)
        } else {
            self.is(Binary::Ge, least).and(&self.is(Binary::Le, most))
        }
    }

    /// Its low bits as an `I32` or an `I64`, or all of it as a `Big`.
    pub fn bits(&self, num: Num) -> Expr {
        let width = if num == Num::I32 { 32 } else { 64 };
        match &self.expr.kind {
            _ if num == Num::Big || self.fits(signed(width)) => self.to(num),
            ExprKind::Int(value) => literal(wrapped(value, signed(width)), num),
            ExprKind::Wrap(inner) if inner.ty == Ty::Num(num) => (**inner).clone(),
            _ => Expr { ty: Ty::Num(num), kind: ExprKind::Wrap(Box::new(self.expr.clone())) },
        }
    }

    /// What the lowest of `bits`, which are an `I32`, an `I64` or a `Big`, are as an `int`.
    pub fn of_bits(bits: &Expr, int: IntType) -> Self {
        let num = bits.ty.num().unwrap_or(Num::Big);
        let width = match num {
            Num::I32 => 32,
            Num::I64 => 64,
            _ => u32::MAX,
        };
        let masked = || bits.binary(Binary::BitAnd, &literal(power(int.bits) - 1, num));
        let extended = match (bits.as_int(), int.signed) {
            (Some(value), _) => return Self::constant(wrapped(value, int)),
            _ if int.bits == width => bits.clone(),
            (_, false) => masked(),
            _ if num == Num::Big => {
                let sign = literal(power(int.bits - 1), num);
                masked().binary(Binary::BitXor, &sign).binary(Binary::Sub, &sign)
            }
            _ => bits
                .binary(Binary::Shl, &small(width - int.bits))
                .binary(Binary::Shr, &small(width - int.bits)),
        };
        Self::of_extended_bits(&extended, int)
    }

    /// Likewise, where the higher bits are right already.
    pub fn of_extended_bits(bits: &Expr, int: IntType) -> Self {
        let as_unsigned =
            |num| Expr { ty: Ty::Num(num), kind: ExprKind::Wrap(Box::new(bits.clone())) };
        match (&bits.ty, int.bits, int.signed, bits.as_int()) {
            (.., Some(value)) => Self::constant(wrapped(value, int)),
            (Ty::Num(Num::I32), 32, false, _) => Self::within(&as_unsigned(Num::I53), int),
            (Ty::Num(Num::I64), 64, false, _) => Self::within(&as_unsigned(Num::U64), int),
            _ => Self::within(bits, int),
        }
    }

    /// Rust's `as`.
    pub fn wrap(&self, int: IntType) -> Self {
        if self.fits(int) {
            self.clone()
        } else {
            Self::of_bits(&self.bits(holder_of(int.bits)), int)
        }
    }
}

pub fn wrapped(value: &BigInt, int: IntType) -> BigInt {
    let low = value & (power(int.bits) - 1u8);
    if int.signed && low.bit((int.bits - 1).into()) { low - power(int.bits) } else { low }
}
