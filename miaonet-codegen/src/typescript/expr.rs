//! Expressions. An `I32` or an `I53` is a `number`, and any wider integer a `bigint`.

use super::function::Printer;
use super::naming::is_bigint;
use super::{io, pure};
use crate::plan::{Binary, Expr, ExprKind, Kind, Num, Pure, Ty};
use crate::print::curly::{Curly, Printed, operator};
use crate::print::quoted;
use num_bigint::BigInt;

pub fn integer(value: &BigInt, ty: &Ty) -> Printed {
    Printed::literal(format!("{value}{}", if is_bigint(ty) { "n" } else { "" }))
}

pub fn call(function: &str, args: &[&Printed]) -> Printed {
    Printed::atom(format!(
        "{function}({})",
        args.iter().map(|arg| arg.text.as_str()).collect::<Vec<_>>().join(", ")
    ))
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
    let members = naming
        .members(&expr.ty)
        .into_iter()
        .zip(&values)
        .map(|(name, value)| if name == *value { name } else { format!("{name}: {value}") });
    let (open, parts, close) = match (&expr.ty, naming.kind(&expr.ty)) {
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
            let crc = &naming.plan.crcs[*index];
            let parameters = format!(
                "{}, {:#x}n, {:#x}n, {}, {}, {:#x}n",
                crc.width, crc.poly, crc.init, crc.reflect_in, crc.reflect_out, crc.xor_out
            );
            Printed::atom(format!("($crc{index} ??= new Crc({parameters}))"))
        }
        ExprKind::New(parts) => match &expr.ty {
            Ty::Set(_) | Ty::Map(..) => Printed::atom(format!("new {}()", naming.ty(&expr.ty))),
            Ty::Tuple(_) => Printed::atom("null"),
            _ => printer.expr(&parts[0]),
        },
        ExprKind::Constant(index) => {
            let Ty::Named(of) = expr.ty else { unreachable!("only an enum has constants") };
            Printed::atom(quoted(naming.plan[of].variants()[*index].name))
        }
        ExprKind::Member(of, index) => match (&of.ty, naming.kind(&of.ty)) {
            (Ty::Tuple(_), _) => printer.expr(of).then(format!("[{index}]")),
            (_, Some(Kind::Flags { .. })) => printer.expr(of),
            _ => printer.expr(of).then(format!(".{}", naming.members(&of.ty)[*index])),
        },
        ExprKind::Not(operand) => match (printer.expr(operand), &operand.kind) {
            (_, ExprKind::Pure(Pure::IsSome, args)) => {
                printer.expr(&args[0]).infix("===", &Printed::atom("undefined"))
            }
            (printed, _) => printed.prefixed("!"),
        },
        ExprKind::Binary(op, left, right) => binary(printer, *op, left, right),
        ExprKind::Select(parts) => {
            let [condition, then, otherwise] = parts.each_ref().map(|part| printer.expr(part));
            condition.select(&then, &otherwise)
        }
        ExprKind::Convert(operand) => convert(printer.expr(operand), &operand.ty, &expr.ty),
        ExprKind::Wrap(operand) => {
            let (value, zero, width) = (printer.expr(operand), Printed::atom("0"), Printed::atom);
            match expr.ty.num() {
                Some(Num::I32) if is_bigint(&operand.ty) => {
                    call("Number", &[&call("BigInt.asIntN", &[&width("32"), &value])])
                }
                Some(Num::I32) => value.infix("|", &zero),
                Some(Num::I53) => value.infix(">>>", &zero),
                Some(Num::I64) => call("BigInt.asIntN", &[&width("64"), &value]),
                _ => call("BigInt.asUintN", &[&width("64"), &value]),
            }
        }
        ExprKind::Pure(op, args) => pure::print(printer, *op, args, &expr.ty),
        ExprKind::Io(op, args) => io::print(printer, *op, args),
        ExprKind::Call(id, args) => with_io(printer, &naming.functions[id.0], true, args),
        ExprKind::Hook(id, args) => with_io(
            printer,
            &format!("hooks.{}", naming.hooks[id.0]),
            naming.plan[*id].io.is_some(),
            args,
        ),
    }
}

fn with_io(printer: &mut Printer, function: &str, takes_io: bool, args: &[Expr]) -> Printed {
    let io = takes_io.then(|| Printed::atom(printer.io));
    let args: Vec<_> = io.into_iter().chain(args.iter().map(|arg| printer.expr(arg))).collect();
    call(function, &args.iter().collect::<Vec<_>>())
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
            call("Math.fround", &[&plain])
        }
        (Binary::Div, Ty::Num(Num::I32)) => plain.infix("|", &zero),
        // Adding zero turns a -0 into 0.
        (Binary::Div, Ty::Num(Num::I53)) => call("Math.trunc", &[&plain]).infix("+", &zero),
        (Binary::Mul, Ty::Num(Num::I32 | Num::I53)) if !is_positive => plain.infix("+", &zero),
        (Binary::Shl, Ty::Num(Num::I64)) => call("BigInt.asIntN", &[&Printed::atom("64"), &plain]),
        _ => plain,
    }
}

fn convert(value: Printed, from: &Ty, to: &Ty) -> Printed {
    let number = match (from, to) {
        (Ty::Float(_), Ty::Float(_)) => value,
        (Ty::Float(_), _) => call("Math.trunc", &[&value]),
        _ if is_bigint(from) == is_bigint(to) && !matches!(to, Ty::Float(32)) => return value,
        _ if is_bigint(from) => call("Number", &[&value]),
        _ => value,
    };
    match to {
        Ty::Float(32) => call("Math.fround", &[&number]),
        _ if is_bigint(to) => call("BigInt", &[&number]),
        _ => number,
    }
}
