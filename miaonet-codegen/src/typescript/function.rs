//! Functions and their statements.

use super::fold::Folding;
use super::locals::Locals;
use super::naming::Naming;
use super::shared::Shared;
use super::{INDENT, expr, runtime};
use crate::plan::*;
use crate::print::curly::{Curly, Printed, operator};
use crate::print::fold::{Folded, folded};
use crate::print::{Code, quoted};
use std::collections::HashSet;

pub struct Printer<'a> {
    pub naming: &'a Naming<'a>,
    pub shared: &'a mut Shared,
    pub function: &'a Function,
    pub locals: Locals<'a>,
    /// The constants that the compiler knows not to be `undefined` here.
    pub present: Vec<String>,
    /// `r` or `w`.
    pub io: &'static str,
}

pub fn define(code: &mut Code, naming: &Naming, shared: &mut Shared, index: usize) {
    let function = &naming.plan.functions[index];
    let (io, io_type) = if function.side == Side::Read { ("r", "Reader") } else { ("w", "Writer") };
    let Folded { body, names } =
        folded(&Folding { naming, side: function.side }, naming.plan, function);
    let locals = Locals::new(naming, function, names);
    let mut printer = Printer { naming, shared, function, locals, present: Vec::new(), io };
    let mut params = vec![(io.to_owned(), io_type.to_owned())];
    for id in &function.params {
        params.push((printer.locals.declare(*id), naming.ty(&function.locals[id.0].ty)));
    }
    let body = printer.body(&body);

    // The compiler lets a parameter go unused if its name starts with an underscore.
    let used: HashSet<_> = runtime::words(&body).collect();
    let params: Vec<_> = params
        .iter()
        .map(|(name, ty)| format!("{}{name}: {ty}", if used.contains(&**name) { "" } else { "_" }))
        .collect();
    let returns = function.returns.as_ref().map_or("void".into(), |ty| naming.ty(ty));
    code.gap();
    code.open(format!("function {}({}): {returns} {{", naming.functions[index], params.join(", ")));
    code.line(&body);
    code.close("}");
}

impl Printer<'_> {
    fn body(&mut self, body: &[Stmt]) -> String {
        let (function, mut code) = (self.function, Code::new(INDENT));
        let indexes: Vec<_> = function.indexes.iter().map(|id| self.locals.declare(*id)).collect();
        indexes.iter().for_each(|index| code.line(format!("let {index} = 0;")));
        if function.has_labels {
            code.line("let field = \"\";");
            code.open("try {");
            self.block(&mut code, body);
            code.close("");
            code.open("} catch (error) {");
            let indexes: String = indexes.iter().map(|index| format!(", {index}")).collect();
            code.line(format!("throw {}.within(error, field{indexes});", self.io));
            code.close("}");
        } else {
            self.block(&mut code, body);
        }
        code.finish()
    }

    /// Notes what the compiler concludes where `condition` holds.
    fn assume(&mut self, condition: &Expr) {
        if let ExprKind::Pure(Pure::IsSome, args) = &condition.kind {
            let option = self.expr(&args[0]);
            self.present.extend(self.locals.is_constant(&option).then_some(option.text));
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
        let (outer, present) = (self.locals.enter(), self.present.len());
        block.iter().for_each(|stmt| self.stmt(code, stmt));
        self.locals.leave(outer);
        self.present.truncate(present);
    }

    fn stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        match stmt {
            Stmt::Let(id, value) => self.bind(code, *id, value),
            Stmt::If(condition, then, otherwise) if otherwise.is_empty() => {
                let outer = self.present.len();
                self.assume(condition);
                self.usual_stmt(code, stmt);
                self.present.truncate(outer);
                if let (ExprKind::Not(opposite), true) = (&condition.kind, diverges(then)) {
                    self.assume(opposite);
                }
            }
            Stmt::Set(id, Expr { kind: ExprKind::Binary(op, left, right), ty: Ty::Num(_) })
                if matches!(op, Binary::Add | Binary::BitOr)
                    && matches!(left.kind, ExprKind::Local(same) if same == *id) =>
            {
                let right = self.expr(right).text;
                code.line(format!("{} {}= {right};", self.local(*id), operator(*op)));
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
        let outer = self.locals.enter();
        let key = self.locals.declare(key);
        let bound = match value {
            Some(value) => format!("[{key}, {}]", self.locals.declare(value)),
            None => key,
        };
        let head = format!("for (const {bound} of {})", self.expr(of).text);
        self.braced(code, &head, body);
        self.locals.leave(outer);
    }

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block) {
        let (Ty::Named(of) | Ty::Variant(of, _)) = value.ty else {
            unreachable!("only a union is matched")
        };
        if arms.is_empty() {
            return self.block(code, otherwise);
        }
        let subject = self.expr(value);
        code.open(format!("switch ({}) {{", subject.then(".kind").text));
        for (arm, variant) in arms.iter().zip(self.naming.plan[of].variants()) {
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
