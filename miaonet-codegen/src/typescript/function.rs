//! Functions and their statements.

use super::fold::Folding;
use super::locals::Locals;
use super::naming::Naming;
use super::shared::Shared;
use super::{INDENT, expr, runtime};
use crate::plan::*;
use crate::print::curly::{Curly, cursor, operator, quoted};
use crate::print::fold::{Folded, folded};
use crate::print::{Code, Names, Printed};
use std::collections::HashSet;

pub struct Printer<'a> {
    pub naming: &'a Naming<'a>,
    pub shared: &'a mut Shared,
    pub function: &'a Function,
    pub locals: Locals<'a>,
    /// The constants that the compiler knows not to be `undefined` here.
    pub present: Names,
    /// `r` or `w`.
    pub io: &'static str,
}

/// `scope` has the module's names, and is left as it was.
pub fn define(
    code: &mut Code,
    naming: &Naming,
    shared: &mut Shared,
    scope: &mut Names,
    id: FunctionId,
) {
    let (function, outer) = (&naming.plan[id], scope.enter());
    let (io, io_type) =
        (cursor(function.side), if function.side == Side::Read { "Reader" } else { "Writer" });
    let Folded { body, names } =
        folded(&Folding { naming, side: function.side }, naming.plan, function);
    let locals = Locals::new(scope, function, names);
    let mut printer = Printer { naming, shared, function, locals, present: Names::default(), io };
    let mut params = vec![(io.to_owned(), io_type.to_owned())];
    for id in &function.params {
        params.push((printer.locals.declare(*id), naming.ty(&function.locals[id.0].ty)));
    }
    let body = printer.body(&body);
    scope.leave(outer);

    // The compiler lets a parameter go unused if its name starts with an underscore.
    let used: HashSet<_> = runtime::words(&body).collect();
    let params: Vec<_> = params
        .iter()
        .map(|(name, ty)| format!("{}{name}: {ty}", if used.contains(&**name) { "" } else { "_" }))
        .collect();
    let returns = function.returns.as_ref().map_or("void".into(), |ty| naming.ty(ty));
    code.gap();
    code.open(format!("function {}({}): {returns} {{", naming.functions[id.0], params.join(", ")));
    code.line(&body);
    code.close("}");
}

impl Printer<'_> {
    fn body(&mut self, body: &[Stmt]) -> String {
        let (function, mut code) = (self.function, Code::new(INDENT));
        function
            .indexes
            .iter()
            .for_each(|id| code.line(format!("let {} = 0;", self.locals.declare(*id))));
        if function.has_labels {
            code.line("let field = \"\";");
            code.open("try {");
            self.block(&mut code, body);
            code.close("");
            code.open("} catch (error) {");
            let indexes = self.index_arguments(&function.indexes, "");
            code.line(format!("throw {}.within(error, field{indexes});", self.io));
            code.close("}");
        } else {
            self.block(&mut code, body);
        }
        code.finish()
    }

    /// Notes what the compiler concludes where `condition` holds.
    fn assume(&mut self, condition: &Expr) {
        if let Some(option) = condition.tested_option().map(|option| self.expr(option))
            && self.locals.is_constant(&option)
        {
            self.present.reserve(&option.text);
        }
    }

    /// Prints a [`Stmt::Let`], unless it unwraps a constant that the compiler has narrowed.
    fn bind(&mut self, code: &mut Code, id: LocalId, value: &Expr) {
        let (local, printed) = (&self.function.locals[id.0], self.expr(value));
        if !local.is_mutable && self.locals.is_constant(&printed) {
            return self.locals.substitute(id, printed);
        }
        // Without its type, an object's `kind` would be any string, and a pair any array.
        let is_inferred = match value.kind {
            ExprKind::Call(..) | ExprKind::Member(..) | ExprKind::Pure(Pure::Item, _) => {
                !local.is_mutable
            }
            ExprKind::New(_) if matches!(local.ty, Ty::Set(_) | Ty::Map(..)) => true,
            _ => matches!(local.ty, Ty::Bool | Ty::Float(_) | Ty::Text | Ty::Outer),
        } || local.ty.num().is_some();
        let head = self.declaration(id, is_inferred) + " = ";
        self.ending_with(code, &head, value);
    }
}

impl Curly for Printer<'_> {
    const BRACE: &'static str = " {";

    fn local(&self, id: LocalId) -> &str {
        &self.locals.get(id).text
    }

    fn expr(&mut self, expr: &Expr) -> Printed {
        expr::print(self, expr)
    }

    fn declaration(&mut self, id: LocalId, is_inferred: bool) -> String {
        let (local, name) = (&self.function.locals[id.0], self.locals.declare(id));
        let keyword = if local.is_mutable { "let" } else { "const" };
        match is_inferred {
            true => format!("{keyword} {name}"),
            false => format!("{keyword} {name}: {}", self.naming.ty(&local.ty)),
        }
    }

    fn block(&mut self, code: &mut Code, block: &[Stmt]) {
        let (outer, present) = (self.locals.scope.enter(), self.present.enter());
        block.iter().for_each(|stmt| self.stmt(code, stmt));
        self.locals.scope.leave(outer);
        self.present.leave(present);
    }

    fn stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        match stmt {
            Stmt::Let(id, value) => self.bind(code, *id, value),
            Stmt::If(condition, then, otherwise) if otherwise.is_empty() => {
                let outer = self.present.enter();
                self.assume(condition);
                self.usual_stmt(code, stmt);
                self.present.leave(outer);
                if let (ExprKind::Not(opposite), true) = (&condition.kind, diverges(then)) {
                    self.assume(opposite);
                }
            }
            _ if let Some((id, op @ (Binary::Add | Binary::BitOr), operand)) = stmt.as_update() => {
                let operand = self.expr(operand).text;
                code.line(format!("{} {}= {operand};", self.local(id), operator(op)));
            }
            _ => self.usual_stmt(code, stmt),
        }
    }

    fn throw(&mut self, Failure { name, at, message, number }: &Failure) -> String {
        let mut args = vec![quoted(name), self.expr(at).text, quoted(message)];
        args.extend(number.iter().map(|number| self.expr(number).text));
        format!("throw {}.fail({})", self.io, args.join(", "))
    }

    fn push(&mut self, builder: &Expr, index: &Expr, value: &Expr) -> String {
        let [items, index, value] = [builder, index, value].map(|part| self.expr(part).text);
        match builder.ty {
            Ty::Builder { is_sized: true, .. } => format!("{items}[{index}] = {value}"),
            _ => format!("{items}.push({value})"),
        }
    }

    fn each(
        &mut self,
        code: &mut Code,
        of: &Expr,
        key: LocalId,
        value: Option<LocalId>,
        body: &Block,
    ) {
        let outer = self.locals.scope.enter();
        let key = self.locals.declare(key);
        let bound = match value {
            Some(value) => format!("[{key}, {}]", self.locals.declare(value)),
            None => key,
        };
        let head = format!("for (const {bound} of {})", self.expr(of).text);
        self.braced(code, &head, body);
        self.locals.scope.leave(outer);
    }

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block) {
        if arms.is_empty() {
            return self.block(code, otherwise);
        }
        let subject = self.expr(value);
        code.open(format!("switch ({}) {{", subject.then(".kind").text));
        for (arm, variant) in arms.iter().zip(self.naming.plan[value.ty.declared()].variants()) {
            if let Some(bound) = arm.bound {
                let ty = self.naming.ty(&self.function.locals[bound.0].ty);
                // The compiler narrows a name by itself.
                let narrowed = match self.locals.is_constant(&subject) {
                    true => subject.clone(),
                    false => Printed::atom(format!("({} as {ty})", subject.text)),
                };
                self.locals.substitute(bound, narrowed);
            }
            self.case(code, &format!("case {}", quoted(variant.name)), &arm.body);
        }
        self.case(code, "default", otherwise);
        code.close("}");
    }

    fn ending_with(&mut self, code: &mut Code, head: &str, value: &Expr) {
        match expr::literal(self, value) {
            Some(literal) if !literal.parts.is_empty() => {
                let (open, close) =
                    (format!("{head}{}", literal.open), format!("{};", literal.close));
                code.list(&open, &literal.parts, &close);
            }
            _ => code.line(format!("{head}{};", self.expr(value).text)),
        }
    }
}
