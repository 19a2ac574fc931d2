//! One function of the plan, and its statements.

use super::codec::Shared;
use super::naming::{KEYWORDS, Naming, Scope};
use super::runs::{self, offset_from_local};
use crate::plan::*;
use crate::print::curly::{Curly, cursor, operator, quoted};
use crate::print::fold::folded;
use crate::print::{Code, Names, Printed};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A function of up to this many statements that calls no other is worth inlining.
const SHORT_FUNCTION: usize = 12;

pub struct Printer<'f> {
    pub naming: &'f Naming<'f>,
    pub scope: Scope<'f>,
    pub shared: &'f mut Shared,
    pub function: &'f Function,
    /// Its statements, less the locals that need no name.
    pub body: Rc<Block>,
    /// `r` or `w`.
    pub io: &'static str,
    locals: Vec<String>,
    /// The options that an enclosing `if` has tested.
    tested: Vec<LocalId>,
    names: Names,
    /// The variable and the length of each [span](runs) that is in use, by the local at which it starts.
    runs: BTreeMap<LocalId, (String, i32)>,
}

pub fn declare(code: &mut Code, naming: &Naming<'_>, shared: &mut Shared, id: FunctionId) {
    let mut printer = Printer::new(naming, shared, id);
    let Printer { function, scope, io, .. } = printer;
    let body = printer.body.clone();
    let calls = function.any(|expr| matches!(expr.kind, ExprKind::Call(..)));
    let calls_hook = function.any(|expr| matches!(expr.kind, ExprKind::Hook(..)));
    let mut statements = 0;
    function.body.iter().for_each(|stmt| stmt.walk(&mut |_| statements += 1));
    let catches = function.has_labels || calls_hook;

    code.gap();
    if !catches && !calls && statements <= SHORT_FUNCTION {
        code.line(format!("[{}(Wire.Inline)]", scope.library("MethodImpl")));
    }
    let returns = function.returns.as_ref().map_or("void".into(), |ty| scope.ty(ty));
    let first = format!("ref {} {io}", printer.ty(&Ty::Outer));
    let rest = function.params.iter().map(|id| printer.declaration(*id, true));
    let parameters: Vec<_> = [first].into_iter().chain(rest).collect();
    code.list(&format!("internal static {returns} {}(", naming.functions[id.0]), &parameters, ")");
    code.open("{");
    function.indexes.iter().for_each(|id| code.line(format!("int {} = 0;", printer.local(*id))));
    if catches {
        code.line("string field = \"\";");
        printer.braced(code, "try", &body);
        let indexes = printer.index_arguments(&function.indexes, "");
        code.open(format!(
            "catch (WireException error) when ({io}.Label(error, field{indexes}))\n{{"
        ));
        code.line("throw;");
        code.close("}");
    } else {
        printer.block(code, &body);
    }
    code.close("}");
}

impl<'f> Printer<'f> {
    pub fn new(naming: &'f Naming<'f>, shared: &'f mut Shared, id: FunctionId) -> Self {
        let (function, scope) = (&naming.plan[id], naming.outside());
        let folded = folded(naming, naming.plan, function);
        let mut names = Names::new(KEYWORDS).reserving("r w field error");
        let locals = folded.variables(&mut names);
        Self {
            naming,
            scope,
            shared,
            function,
            body: Rc::new(folded.body),
            io: cursor(function.side),
            locals,
            tested: Vec::new(),
            names,
            runs: BTreeMap::new(),
        }
    }

    /// The value of an option that is a nullable reference, with a `!` unless the compiler can see it.
    pub fn not_null(&mut self, option: &Expr) -> Printed {
        match option.kind {
            ExprKind::Local(id) if self.tested.contains(&id) => Printed::atom(self.local(id)),
            ExprKind::Local(id) => Printed::atom(self.local(id)).then("!"),
            _ => self.typed(option).then("!"),
        }
    }

    /// Whether an option's local stands for its value, as one of type `ty`.
    pub fn is_unwrapped(&self, id: LocalId, ty: &Ty) -> bool {
        matches!(&self.function.locals[id.0].ty, Ty::Option(inner) if **inner == *ty)
    }

    pub fn ty(&self, ty: &Ty) -> String {
        match (ty, self.function.side) {
            (Ty::Outer, Side::Read) => "WireReader".into(),
            (Ty::Outer, Side::Write) => "WireWriter".into(),
            _ => self.scope.ty(ty),
        }
    }

    /// The arguments that locate the `len` bytes at the position `at`: a span, and an offset in it.
    pub fn place(&mut self, at: &Expr, len: i32) -> String {
        let within = offset_from_local(at).and_then(|(start, offset)| {
            let (run, run_len) = self.runs.get(&start)?;
            (0..=run_len - len).contains(&offset).then(|| format!("{run}, {offset}"))
        });
        let io = self.io;
        within.unwrap_or_else(|| format!("{io}.Buffer, {}", self.expr(at).text))
    }
}

impl Curly for Printer<'_> {
    const BRACE: &'static str = "\n{";

    fn local(&self, id: LocalId) -> &str {
        &self.locals[id.0]
    }

    fn expr(&mut self, expr: &Expr) -> Printed {
        self.typed(expr)
    }

    fn declaration(&mut self, id: LocalId, _: bool) -> String {
        format!("{} {}", self.ty(&self.function.locals[id.0].ty), self.local(id))
    }

    fn throw(&mut self, Failure { name, at, message, number }: &Failure) -> String {
        let number =
            number.as_ref().map(|it| format!(", {}", self.expr(it).text)).unwrap_or_default();
        let at = self.expr(at).text;
        format!("throw {}.Fail({}, {at}, {}{number})", self.io, quoted(name), quoted(message))
    }

    fn push(&mut self, builder: &Expr, index: &Expr, value: &Expr) -> String {
        let (list, value) = (self.expr(builder), self.assigned(value).text);
        match builder.ty {
            Ty::Builder { is_sized: true, .. } => {
                format!("{} = {value}", list.then(format!("[{}]", self.expr(index).text)).text)
            }
            _ => list.then(format!(".Add({value})")).text,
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
        let bound = match value {
            Some(value) => format!("({}, {})", self.local(key), self.local(value)),
            None => self.local(key).into(),
        };
        let head = format!("foreach (var {bound} in {})", self.expr(of).text);
        self.braced(code, &head, body);
    }

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block) {
        let union = value.ty.declared();
        let (name, mut printed) = (self.ty(&Ty::Named(union)), self.expr(value));
        if value.ty != Ty::Named(union) {
            printed = printed.prefixed(&format!("({name})"));
        }
        code.open(format!("switch ({name}.IndexOf({}))\n{{", printed.text));
        for (index, Arm { bound, body }) in arms.iter().enumerate() {
            code.open(format!("case {index}:\n{{"));
            if let Some(bound) = bound {
                let variant =
                    printed.prefixed(&format!("({})", self.ty(&Ty::Variant(union, index))));
                code.line(format!("var {} = {};", self.local(*bound), variant.text));
            }
            self.block(code, body);
            if !diverges(body) {
                code.line("break;");
            }
            code.close("}");
        }
        self.case(code, "default", otherwise);
        code.close("}");
    }

    fn stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        match stmt {
            _ if let Some((id, op, operand)) = stmt.as_update() => {
                let operand = self.right_operand(op, operand).text;
                code.line(format!("{} {}= {operand};", self.local(id), operator(op)));
            }
            Stmt::If(condition, _, otherwise)
                if let Some(&Expr { kind: ExprKind::Local(id), .. }) =
                    condition.tested_option()
                    && otherwise.is_empty()
                    && self.function.is_fixed(id) =>
            {
                self.tested.push(id);
                self.usual_stmt(code, stmt);
                self.tested.pop();
            }
            _ => self.usual_stmt(code, stmt),
        }
    }

    fn ending_with(&mut self, code: &mut Code, head: &str, value: &Expr) {
        match self.constructor(value) {
            Some((class, parts)) => code.list(&format!("{head}new {class}("), &parts, ");"),
            None => code.line(format!("{head}{};", self.assigned(value).text)),
        }
    }

    fn argument(&mut self, value: &Expr) -> String {
        self.assigned(value).text
    }

    fn block(&mut self, code: &mut Code, block: &[Stmt]) {
        for (stmt, effect) in block.iter().zip(runs::effects(self.function, block)) {
            if effect.moves_buffer {
                self.runs.clear();
            }
            self.stmt(code, stmt);
            if let Some((start, len)) = effect.starts_run {
                let name = self.names.claim_numbered("run");
                code.line(format!("var {name} = {}.Run({}, {len});", self.io, self.local(start)));
                self.runs.insert(start, (name, len));
            }
        }
    }
}
