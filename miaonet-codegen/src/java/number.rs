//! Java's types for numbers, and the arithmetic on them.
//!
//! An expression always has just the type that holds its [`Ty`], so that it boxes to the right class
//! and no cast is redundant.

use super::source::Source;
use crate::plan::{Binary, Num, Ty};
use crate::print::curly::operator;
use crate::print::{Binds, Printed};
use miaonet_schema::layout::IntType;
use num_bigint::BigInt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Byte,
    Short,
    Int,
    Long,
    /// A `long` whose top bit is no sign.
    Unsigned,
    Big,
    Float,
    Double,
}

impl Carrier {
    pub fn of(ty: &Ty) -> Self {
        match (ty, ty.num()) {
            (Ty::Int(IntType { bits: 8, signed: true }), _) => Self::Byte,
            (Ty::Int(IntType { bits: 16, signed: true }), _) => Self::Short,
            (Ty::Float(32), _) => Self::Float,
            (Ty::Float(_), _) => Self::Double,
            (_, Some(Num::I32)) => Self::Int,
            (_, Some(Num::I53 | Num::I64)) => Self::Long,
            (_, Some(Num::U64)) => Self::Unsigned,
            (_, Some(Num::Big)) => Self::Big,
            (_, None) => unreachable!("{ty:?} is no number"),
        }
    }

    pub fn keyword(self) -> Option<&'static str> {
        Some(match self {
            Self::Byte => "byte",
            Self::Short => "short",
            Self::Int => "int",
            Self::Long | Self::Unsigned => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Big => return None,
        })
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Byte => "java.lang.Byte",
            Self::Short => "java.lang.Short",
            Self::Int => "java.lang.Integer",
            Self::Long | Self::Unsigned => "java.lang.Long",
            Self::Float => "java.lang.Float",
            Self::Double => "java.lang.Double",
            Self::Big => "java.math.BigInteger",
        }
    }

    fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

impl Source<'_> {
    pub fn int(&self, value: &BigInt, ty: &Ty) -> Printed {
        let carrier = Carrier::of(ty);
        let is_long = i64::try_from(value).is_ok();
        match carrier {
            Carrier::Int => Printed::literal(value.to_string()),
            Carrier::Long | Carrier::Unsigned if is_long => Printed::literal(format!("{value}L")),
            Carrier::Unsigned => Printed::atom(format!("{value:#x}L")),
            Carrier::Big => {
                let class = self.class(carrier.class());
                Printed::atom(if is_long {
                    format!("{class}.valueOf({value}L)")
                } else {
                    format!("new {class}(\"{value}\")")
                })
            }
            _ => self.cast(&Printed::literal(value.to_string()), Carrier::Int, carrier),
        }
    }

    pub fn float(&self, value: f64, ty: &Ty) -> Printed {
        let carrier = Carrier::of(ty);
        let constant = |name| Printed::atom(format!("{}.{name}", self.class(carrier.class())));
        match value {
            f64::INFINITY => constant("POSITIVE_INFINITY"),
            f64::NEG_INFINITY => constant("NEGATIVE_INFINITY"),
            _ if value.is_nan() => constant("NaN"),
            _ if carrier == Carrier::Float => Printed::literal(format!("{:?}f", value as f32)),
            _ => Printed::literal(format!("{value:?}")),
        }
    }

    /// The same number in `to` or, if that is too narrow, its low bits.
    pub fn cast(&self, value: &Printed, from: Carrier, to: Carrier) -> Printed {
        let through_big = |function| {
            self.cast(&Printed::atom(format!("Wire.{function}({})", value.text)), Carrier::Big, to)
        };
        match (from, to.keyword()) {
            (_, keyword) if keyword == from.keyword() => value.clone(),
            (Carrier::Big, Some(keyword)) => value.then(format!(".{keyword}Value()")),
            (Carrier::Unsigned, _) if to.is_float() || to == Carrier::Big => {
                through_big("unsigned")
            }
            _ if from.is_float() && matches!(to, Carrier::Unsigned | Carrier::Big) => {
                through_big("truncated")
            }
            (_, Some(keyword)) => value.prefixed(&format!("({keyword}) ")),
            (_, None) => {
                Printed::atom(format!("{}.valueOf({})", self.class(to.class()), value.text))
            }
        }
    }

    pub fn wrap(&self, value: &Printed, from: &Ty, to: &Ty) -> Printed {
        if (from.num(), to.num()) == (Some(Num::I32), Some(Num::I53)) {
            return value.infix("&", &Printed::atom("0xffffffffL"));
        }
        self.cast(value, Carrier::of(from), Carrier::of(to))
    }

    /// `operands` is the type of `left`.
    pub fn binary(&self, op: Binary, operands: &Ty, left: &Printed, right: &Printed) -> Printed {
        use Binary::*;

        let versus_zero = |order: Printed| order.infix(operator(op), &Printed::atom("0"));
        let method = |name| left.then(format!(".{name}({})", right.text));
        match (operands.num(), op) {
            (Some(Num::U64), Lt | Le | Gt | Ge) => {
                let long = self.class("java.lang.Long");
                let order = format!("{long}.compareUnsigned({}, {})", left.text, right.text);
                versus_zero(Printed::atom(order))
            }
            (Some(Num::Big), Add) => method("add"),
            (Some(Num::Big), Sub) => method("subtract"),
            (Some(Num::Big), Mul) => method("multiply"),
            (Some(Num::Big), Div) => method("divide"),
            (Some(Num::Big), Rem) => method("remainder"),
            (Some(Num::Big), Shl) => method("shiftLeft"),
            (Some(Num::Big), Shr) => method("shiftRight"),
            (Some(Num::Big), BitAnd) => method("and"),
            (Some(Num::Big), BitOr) => method("or"),
            (Some(Num::Big), BitXor) => method("xor"),
            (Some(Num::Big), _) => versus_zero(method("compareTo")),
            (_, Or) if left.text == "false" => right.clone(),
            (_, Or) if right.text == "false" => left.clone(),
            _ => left.infix(operator(op), right),
        }
    }

    /// The number as something whose `toString` is right.
    pub fn shown(&self, value: &Printed, ty: &Ty) -> Printed {
        match Carrier::of(ty) {
            Carrier::Unsigned => self.cast(value, Carrier::Unsigned, Carrier::Big),
            _ => value.clone(),
        }
    }
}

/// Whether `value` is outside `int`, if its Java type lets it be.
pub fn is_outside(value: &Printed, int: IntType) -> Option<Printed> {
    let number = |number: u32| Printed::atom(number.to_string());
    let IntType { bits, signed } = int;
    Some(match (Carrier::of(&Ty::Int(int)), bits, signed) {
        (Carrier::Big, ..) => {
            let is_long = value.then(".bitLength()").infix(">", &number(bits - u32::from(signed)));
            let is_negative = value.then(".signum()").infix("<", &number(0));
            if signed { is_long } else { is_negative.infix("||", &is_long) }
        }
        (_, 64, _) | (_, 8 | 16 | 32, true) => return None,
        (.., false) => value.infix(">>>", &number(bits)).infix("!=", &number(0)),
        (.., true) => {
            let top = value.infix(">>", &number(bits - 1));
            Printed::new(format!("{0} != 0 && {0} != -1", top.at(Binds::Sum)), Binds::And)
        }
    })
}
