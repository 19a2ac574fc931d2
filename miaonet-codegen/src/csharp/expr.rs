//! Expressions.

use super::function::Printer;
use super::naming::scalar;
use super::number;
use crate::plan::*;
use crate::print::curly::{Curly, byte_literals, new_crc, operator, quoted};
use crate::print::{Binds, Printed, pascal};

impl Printer<'_> {
    /// With its own C# type, except that a `byte` or a `short` may stand for an `int`.
    pub fn typed(&mut self, expr: &Expr) -> Printed {
        let ty = &expr.ty;
        match &expr.kind {
            _ if self.naming.never_holds(expr) => Printed::atom("false"),
            ExprKind::Local(id) if self.is_unwrapped(*id, ty) => self.not_null(expr),
            ExprKind::Local(id) => Printed::atom(self.local(*id)),
            ExprKind::Bool(value) => Printed::atom(value.to_string()),
            ExprKind::Int(value) => self.integer(value, ty),
            ExprKind::Float(value) => number::float(*value, ty),
            ExprKind::Text(text) => Printed::atom(quoted(text)),
            ExprKind::Bytes(bytes) => {
                let value = format!("{{ {} }}", byte_literals(bytes).join(", "));
                Printed::atom(self.shared.constant("Bytes", "byte[]", value))
            }
            ExprKind::Crc(index) => {
                let crc = &self.naming.plan.crcs[*index];
                let hint = pascal(&crc.name.to_lowercase());
                Printed::atom(self.shared.constant(&hint, "Crc", new_crc(crc, "")))
            }
            ExprKind::New(parts) => self.new_value(expr, parts),
            ExprKind::Constant(index) => Printed::atom(format!(
                "{}.{}",
                self.ty(ty),
                self.naming.variants(ty.declared())[*index]
            )),
            ExprKind::Member(of, index) => self.member(of, *index, ty),
            ExprKind::Not(of) => match of.tested_option() {
                Some(option) => self.typed(option).infix("is", &Printed::atom("null")),
                None => self.typed(of).prefixed("!"),
            },
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, ty),
            ExprKind::Select(parts) => self.select(parts, ty),
            ExprKind::Convert(_) => self.converted(expr, false),
            _ if number::is_converted(expr) => self.converted(expr, false),
            ExprKind::Wrap(of) => self.wrapped(of, scalar(ty)),
            ExprKind::Pure(pure, args) => self.pure(*pure, args, ty),
            ExprKind::Io(op, args) => self.io(*op, args, ty),
            ExprKind::Call(id, args) => {
                self.call(&self.naming.functions[id.0], Some(&format!("ref {}", self.io)), args)
            }
            ExprKind::Hook(id, args) => {
                let name = format!("Hooks.{}", self.naming.hooks[id.0]);
                let cursor = self.naming.plan[*id].io.map(|_| format!("ref {}", self.io));
                self.call(&name, cursor.as_deref(), args)
            }
        }
    }

    /// For where C# knows which type is wanted, and so converts without a cast.
    pub fn assigned(&mut self, expr: &Expr) -> Printed {
        match &expr.kind {
            ExprKind::Pure(Pure::None, _) => Printed::atom("null"),
            ExprKind::Pure(Pure::Some, args) if !args[0].ty.is_option() => self.typed(&args[0]),
            ExprKind::Int(value) if u64::try_from(value).is_ok() => {
                Printed::atom(value.to_string())
            }
            _ if number::is_converted(expr) => self.converted(expr, true),
            _ => self.typed(expr),
        }
    }

    pub fn cast(&self, value: &Printed, to: &Ty) -> Printed {
        value.prefixed(&format!("({})", self.ty(to)))
    }

    /// The class and the arguments, if `expr` makes a record or a variant.
    pub fn constructor(&mut self, expr: &Expr) -> Option<(String, Vec<String>)> {
        let ExprKind::New(parts) = &expr.kind else { return None };
        match expr.ty {
            Ty::Named(id) if self.naming.companion(id).is_none() => {}
            Ty::Variant(..) => {}
            _ => return None,
        }
        Some((self.ty(&expr.ty), parts.iter().map(|part| self.assigned(part).text).collect()))
    }

    /// `new T[len]`, where the brackets of an item that is an array come last.
    pub fn new_array(&self, item: &Ty, len: &str) -> String {
        let item = self.ty(item);
        let innermost = item.trim_end_matches("[]");
        format!("new {innermost}[{len}]{}", &item[innermost.len()..])
    }

    fn new_value(&mut self, expr: &Expr, parts: &[Expr]) -> Printed {
        if let Some((class, parts)) = self.constructor(expr) {
            return Printed::atom(format!("new {class}({})", parts.join(", ")));
        }
        match &expr.ty {
            Ty::Named(_) => {
                let (bits, _) = self.narrowest(&parts[0]);
                self.cast(&bits, &expr.ty)
            }
            Ty::List(item) if parts.is_empty() => {
                Printed::atom(format!("Wire.Empty<{}>()", self.ty(item)))
            }
            Ty::List(item) => {
                let text = format!("{} {{ {} }}", self.new_array(item, ""), self.arguments(parts));
                Printed::new(text, Binds::Prefix)
            }
            Ty::Tuple(members) if members.len() > 1 => {
                let parts = parts.iter().zip(members).map(|(part, ty)| {
                    let printed = self.typed(part);
                    if part.ty == *ty { printed.text } else { self.cast(&printed, ty).text }
                });
                Printed::atom(format!("({})", parts.collect::<Vec<_>>().join(", ")))
            }
            ty => Printed::atom(format!("new {}({})", self.ty(ty), self.arguments(parts))),
        }
    }

    fn member(&mut self, of: &Expr, index: usize, ty: &Ty) -> Printed {
        let holder = self.typed(of);
        match of.ty {
            Ty::Tuple(_) => holder.then(format!(".Item{}", index + 1)),
            Ty::Named(id) if self.naming.companion(id).is_some() => self.cast(&holder, ty),
            _ if self.naming.plan.is_flags(&of.ty) => holder.then(".Value"),
            _ => holder.then(format!(".{}", self.naming.members.of(&of.ty)[index])),
        }
    }

    fn select(&mut self, parts: &[Expr; 3], ty: &Ty) -> Printed {
        if let ExprKind::Binary(Binary::Gt, long, bound) = &parts[0].kind
            && *ty == Ty::I32
            && matches!(long.ty, Ty::Num(Num::I53 | Num::I64))
            && [bound, &parts[1]].into_iter().all(|it| it.as_i32() == Some(i32::MAX))
            && self.narrowest(long).0.text == self.narrowest(&parts[2]).0.text
        {
            return Printed::atom(format!("Wire.Capped({})", self.typed(long).text));
        }
        let [condition, mut then, otherwise] = parts.each_ref().map(|it| self.typed(it));
        if parts[1].ty != *ty {
            then = self.cast(&then, ty);
        }
        condition.select(&then, &otherwise)
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr, ty: &Ty) -> Printed {
        if op == Binary::Or && self.naming.never_holds(left) {
            return self.typed(right);
        }
        if op == Binary::Or && self.naming.never_holds(right) {
            return self.typed(left);
        }
        let result = self.typed(left).infix(operator(op), &self.right_operand(op, right));
        // A runtime may keep more than 32 bits until it meets a cast.
        if *ty == Ty::Float(32) { self.cast(&result, ty) } else { result }
    }

    /// The left operand has settled the type, so a `long` needs no second cast. A mask is in hex.
    pub fn right_operand(&mut self, op: Binary, right: &Expr) -> Printed {
        let is_bitwise = op.is_bitwise();
        match (&right.kind, &right.ty) {
            (ExprKind::Int(mask), Ty::Num(num))
                if is_bitwise && *num != Num::Big && *mask > 9.into() =>
            {
                Printed::atom(format!("{mask:#x}"))
            }
            (_, Ty::Num(Num::I53 | Num::I64)) if !is_bitwise => self.assigned(right),
            _ => self.typed(right),
        }
    }
}
