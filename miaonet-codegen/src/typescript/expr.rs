//! Expressions. An `I32` or an `I53` is a `number`, and any wider integer a `bigint`.

use super::function::Printer;
use super::{io, pure};
use crate::plan::{Binary, Expr, ExprKind, Kind, Num, Ty};
use crate::print::Printed;
use crate::print::curly::{Curly, new_crc, operator, quoted};
use num_bigint::BigInt;

pub fn integer(value: &BigInt, ty: &Ty) -> Printed {
    Printed::literal(format!("{value}{}", if ty.is_wide() { "n" } else { "" }))
}

/// An object or an array, which a statement may spread over several lines.
pub struct Literal {
    pub open: &'static str,
    pub parts: Vec<String>,
    pub close: &'static str,
}

pub fn literal(printer: &mut Printer, expr: &Expr) -> Option<Literal> {
    let naming = printer.naming;
    let ExprKind::New(parts) = &expr.kind else { return None };
    let values: Vec<_> = parts.iter().map(|part| printer.expr(part).text).collect();
    let members = naming.members.of(&expr.ty).iter().zip(&values);
    let members = members
        .map(|(name, value)| if name == value { name.clone() } else { format!("{name}: {value}") });
    let (open, parts, close) = match (&expr.ty, naming.plan.kind(&expr.ty)) {
        (ty, _) if ty.is_bytes() => ("Uint8Array.of(", values, ")"),
        (Ty::List(_) | Ty::Tuple(_), _) if !expr.ty.is_unit() => ("[", values, "]"),
        (Ty::Variant(of, index), _) => {
            let kind = format!("kind: {}", quoted(naming.plan[*of].variants()[*index].name));
            ("{ ", [kind].into_iter().chain(members).collect(), " }")
        }
        (_, Some(Kind::Record(_))) if values.is_empty() => ("{", values, "}"),
        (_, Some(Kind::Record(_))) => ("{ ", members.collect(), " }"),
        _ => return None,
    };
    Some(Literal { open, parts, close })
}

pub fn print(printer: &mut Printer, expr: &Expr) -> Printed {
    if let Some(Literal { open, parts, close }) = literal(printer, expr) {
        return Printed::atom(format!("{open}{}{close}", parts.join(", ")));
    }
    let naming = printer.naming;
    match &expr.kind {
        ExprKind::Local(id) => printer.locals.get(*id).clone(),
        ExprKind::Bool(value) => Printed::atom(value.to_string()),
        ExprKind::Int(value) => integer(value, &expr.ty),
        ExprKind::Float(value) => {
            Printed::literal(format!("{value:?}").trim_end_matches(".0").replace("inf", "Infinity"))
        }
        ExprKind::Text(text) => Printed::atom(quoted(text)),
        ExprKind::Bytes(bytes) => Printed::atom(printer.shared.bytes(bytes)),
        ExprKind::Crc(index) => {
            Printed::atom(format!("($crc{index} ??= {})", new_crc(&naming.plan.crcs[*index], "n")))
        }
        ExprKind::New(parts) => match &expr.ty {
            Ty::Set(_) | Ty::Map(..) => Printed::atom(format!("new {}()", naming.ty(&expr.ty))),
            Ty::Tuple(_) => Printed::atom("null"),
            _ => printer.expr(&parts[0]),
        },
        ExprKind::Constant(index) => {
            Printed::atom(quoted(naming.plan[expr.ty.declared()].variants()[*index].name))
        }
        ExprKind::Member(of, index) => match (&of.ty, naming.plan.kind(&of.ty)) {
            (Ty::Tuple(_), _) => printer.expr(of).then(format!("[{index}]")),
            (_, Some(Kind::Flags { .. })) => printer.expr(of),
            _ => printer.expr(of).then(format!(".{}", naming.members.of(&of.ty)[*index])),
        },
        ExprKind::Not(of) => match of.tested_option() {
            Some(option) => printer.expr(option).infix("===", &Printed::atom("undefined")),
            None => printer.expr(of).prefixed("!"),
        },
        ExprKind::Binary(op, left, right) => binary(printer, *op, left, right),
        ExprKind::Select(parts) => {
            let [condition, then, otherwise] = parts.each_ref().map(|part| printer.expr(part));
            condition.select(&then, &otherwise)
        }
        ExprKind::Convert(operand) if operand.ty.is_wide() && expr.ty == Ty::Float(32) => {
            let value = printer.expr(operand);
            printer.shared.call("froundWide", &[&value])
        }
        ExprKind::Convert(operand) => convert(printer.expr(operand), &operand.ty, &expr.ty),
        ExprKind::Wrap(operand) => {
            let (value, zero, width) = (printer.expr(operand), Printed::atom("0"), Printed::atom);
            match expr.ty.num() {
                Some(Num::I32) if operand.ty.is_wide() => Printed::call(
                    "Number",
                    &[&Printed::call("BigInt.asIntN", &[&width("32"), &value])],
                ),
                Some(Num::I32) => value.infix("|", &zero),
                Some(Num::I53) => value.infix(">>>", &zero),
                Some(Num::I64) => Printed::call("BigInt.asIntN", &[&width("64"), &value]),
                _ => Printed::call("BigInt.asUintN", &[&width("64"), &value]),
            }
        }
        ExprKind::Pure(op, args) => pure::print(printer, *op, args, &expr.ty),
        ExprKind::Io(op, args) => io::print(printer, *op, args),
        ExprKind::Call(id, args) => printer.call(&naming.functions[id.0], Some(printer.io), args),
        ExprKind::Hook(id, args) => {
            let cursor = naming.plan[*id].io.map(|_| printer.io);
            printer.call(&format!("hooks.{}", naming.hooks[id.0]), cursor, args)
        }
    }
}

fn binary(printer: &mut Printer, op: Binary, left: &Expr, right: &Expr) -> Printed {
    let (a, zero) = (printer.expr(left), Printed::atom("0"));
    let b = match (op, &right.kind) {
        (Binary::Shl | Binary::Shr, ExprKind::Int(count)) => integer(count, &left.ty),
        (Binary::Shl | Binary::Shr, _) => convert(printer.expr(right), &right.ty, &left.ty),
        _ => printer.expr(right),
    };
    let plain = a.infix(operator(op), &b);
    let is_positive = matches!(&right.kind, ExprKind::Int(value) if *value > BigInt::ZERO);
    match (op, &left.ty) {
        (Binary::Eq, _) => a.infix("===", &b),
        (Binary::Ne, _) => a.infix("!==", &b),
        (Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::Rem, Ty::Float(32)) => {
            Printed::call("Math.fround", &[&plain])
        }
        (Binary::Div, Ty::Num(Num::I32)) => plain.infix("|", &zero),
        // Adding zero turns a -0 into 0.
        (Binary::Div, Ty::Num(Num::I53)) => {
            Printed::call("Math.trunc", &[&plain]).infix("+", &zero)
        }
        (Binary::Mul, Ty::Num(Num::I32 | Num::I53)) if !is_positive => plain.infix("+", &zero),
        (Binary::Shl, Ty::Num(Num::I64)) => {
            Printed::call("BigInt.asIntN", &[&Printed::atom("64"), &plain])
        }
        _ => plain,
    }
}

fn convert(value: Printed, from: &Ty, to: &Ty) -> Printed {
    let number = match (from, to) {
        (Ty::Float(_), Ty::Float(_)) => value,
        (Ty::Float(_), _) => Printed::call("Math.trunc", &[&value]),
        _ if from.is_wide() == to.is_wide() && !matches!(to, Ty::Float(32)) => return value,
        _ if from.is_wide() => Printed::call("Number", &[&value]),
        _ => value,
    };
    match to {
        Ty::Float(32) => Printed::call("Math.fround", &[&number]),
        _ if to.is_wide() => Printed::call("BigInt", &[&number]),
        _ => number,
    }
}
