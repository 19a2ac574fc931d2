//! Literals, and conversions between numbers.

use super::function::Printer;
use super::naming::{BIG, scalar};
use crate::plan::*;
use crate::print::Printed;
use miaonet_schema::layout::IntType;
use num_bigint::BigInt;

/// An integer with no suffix or cast, for where C# knows which type is wanted.
pub fn assigned(value: &BigInt) -> String {
    if is_literal(value) { value.to_string() } else { format!("Wire.Big(\"{value}\")") }
}

fn is_literal(value: &BigInt) -> bool {
    i64::try_from(value).is_ok() || u64::try_from(value).is_ok()
}

pub fn float(value: f64, ty: &Ty) -> Printed {
    let name = scalar(ty);
    Printed::literal(match (value, *ty == Ty::Float(32)) {
        (f64::INFINITY, _) => format!("{name}.PositiveInfinity"),
        (f64::NEG_INFINITY, _) => format!("{name}.NegativeInfinity"),
        // C#'s own NaN has another sign than Rust's.
        (_, true) if value.is_nan() => {
            format!("Wire.FloatOf({})", (value as f32).to_bits().cast_signed())
        }
        _ if value.is_nan() => format!("Wire.FloatOf({}L)", value.to_bits().cast_signed()),
        (_, true) => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    })
}

/// Whether C# converts the integer type `from` to `to` by itself.
fn widens(from: &str, to: &str) -> bool {
    const BY_WIDTH: [&str; 9] =
        ["sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", BIG];

    let [from, to] = [from, to].map(|name| BY_WIDTH.iter().position(|it| *it == name));
    from.zip(to).is_some_and(|(from, to)| from / 2 < to / 2 && (from % 2 == 1 || to % 2 == 0))
}

/// Whether its C# type may differ from its [`Ty`] until it is cast: that of a conversion's operand,
/// of a number as it is read, or `uint`.
pub fn is_converted(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Convert(_) => true,
        ExprKind::Io(Op::Number(_), _) => !expr.ty.is_unit(),
        ExprKind::Wrap(_) => expr.ty == Ty::Num(Num::I53),
        _ => false,
    }
}

impl Printer<'_> {
    pub fn integer(&mut self, value: &BigInt, ty: &Ty) -> Printed {
        let literal = |suffix| Printed::literal(format!("{value}{suffix}"));
        match scalar(ty) {
            "int" => literal(""),
            "uint" => literal("u"),
            "long" => literal("L"),
            "ulong" => literal("UL"),
            BIG if !is_literal(value) => {
                let ty = self.ty(ty);
                Printed::atom(self.shared.constant("Number", &ty, assigned(value)))
            }
            _ => self.cast(&literal(""), ty),
        }
    }

    /// `expr` without its conversions among integers, and the C# type that it then has.
    pub fn narrowest(&mut self, expr: &Expr) -> (Printed, &'static str) {
        match &expr.kind {
            ExprKind::Convert(of) if of.ty.num().is_some() && expr.ty.num().is_some() => {
                self.narrowest(of)
            }
            ExprKind::Io(op @ Op::Number(Primitive { bits, is_signed, is_float, .. }), args) => {
                let stored = Ty::Int(IntType { bits: *bits, signed: *is_signed });
                (self.io(*op, args, &expr.ty), scalar(if *is_float { &expr.ty } else { &stored }))
            }
            ExprKind::Wrap(of) if expr.ty == Ty::Num(Num::I53) => {
                (self.wrapped(of, "uint"), "uint")
            }
            _ => (self.typed(expr), scalar(&expr.ty)),
        }
    }

    /// An expression that [`is_converted`], cast to its type. If it `is_assigned`, widening needs no cast.
    pub fn converted(&mut self, expr: &Expr, is_assigned: bool) -> Printed {
        let (value, from) = match &expr.kind {
            ExprKind::Convert(of) => self.narrowest(of),
            _ => self.narrowest(expr),
        };
        match (from, scalar(&expr.ty)) {
            (from, to) if from == to => value,
            (from, to) if widens(from, to) && (is_assigned || expr.ty == Ty::I32) => value,
            // The casts may round twice.
            ("long" | "ulong" | BIG, "float") => {
                Printed::atom(format!("Wire.ToSingle({})", value.text))
            }
            ("ulong" | BIG, "double") => Printed::atom(format!("Wire.ToDouble({})", value.text)),
            _ => self.cast(&value, &expr.ty),
        }
    }

    /// The low bits of `of`, as the C# type `to`.
    pub fn wrapped(&mut self, of: &Expr, to: &str) -> Printed {
        let (value, from) = match self.narrowest(of) {
            (value, BIG) => (Printed::atom(format!("Wire.LowBits({})", value.text)), "long"),
            narrow => narrow,
        };
        if from == to {
            return value;
        }
        Printed::atom(format!("unchecked({})", value.prefixed(&format!("({to})")).text))
    }
}
