//! One function of the plan, and its statements.

use super::codec::Shared;
use super::naming::{KEYWORDS, Naming, Scope};
use crate::plan::*;
use crate::print::curly::{Curly, Printed, operator};
use crate::print::fold::{Folded, folded};
use crate::print::{Code, Names, camel, quoted};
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
    runs: Vec<Run>,
}

/// A span of constant length, in which the JIT needs no check for a constant offset.
struct Run {
    start: LocalId,
    len: i32,
    name: String,
}

pub fn declare(code: &mut Code, naming: &Naming<'_>, shared: &mut Shared, id: FunctionId) {
    let mut printer = Printer::new(naming, shared, id);
    let Printer { function, scope, io, .. } = printer;
    let body = printer.body.clone();
    let (mut calls, mut calls_hook, mut statements) = (false, false, 0);
    function.walk(&mut |expr| {
        calls |= matches!(expr.kind, ExprKind::Call(..));
        calls_hook |= matches!(expr.kind, ExprKind::Hook(..));
    });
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
    let indexes: Vec<_> = function.indexes.iter().map(|id| printer.local(*id).to_owned()).collect();
    indexes.iter().for_each(|index| code.line(format!("int {index} = 0;")));
    if catches {
        code.line("string field = \"\";");
        printer.braced(code, "try", &body);
        let indexes: String = indexes.iter().flat_map(|index| [", ", index]).collect();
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
        let Folded { body, names: wanted } = folded(naming, naming.plan, function);
        let mut names = Names::new(KEYWORDS).reserving("r w field error");
        let mut claim = |wanted: &str| names.claim_numbered(&camel(wanted));
        let locals =
            wanted.iter().map(|it| it.as_deref().map(&mut claim).unwrap_or_default()).collect();
        let io = if function.side == Side::Read { "r" } else { "w" };
        let (tested, runs) = (Vec::new(), Vec::new());
        Self {
            naming,
            scope,
            shared,
            function,
            body: Rc::new(body),
            io,
            locals,
            tested,
            names,
            runs,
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

    /// The span and the offset in it of `len` bytes `at` a position.
    pub fn place(&mut self, at: &Expr, len: i32) -> String {
        let within = offset_from_local(at).and_then(|(start, offset)| {
            let run = self.runs.iter().find(|run| run.start == start)?;
            (0..=run.len - len).contains(&offset).then(|| format!("{}, {offset}", run.name))
        });
        let io = self.io;
        within.unwrap_or_else(|| format!("{io}.Buffer, {}", self.expr(at).text))
    }

    /// Names the bytes that `stmt` takes, if the statements `after` it have several numbers there.
    fn start_run(&mut self, code: &mut Code, stmt: &Stmt, after: &[Stmt]) {
        let Stmt::Let(start, Expr { kind: ExprKind::Io(Op::Take | Op::TakeRun, args), .. }) = stmt
        else {
            return;
        };
        let Some(len) = constant(&args[0]).filter(|_| !self.function.locals[start.0].is_mutable)
        else {
            return;
        };
        let mut numbers = 0;
        for stmt in after.iter().take_while(|stmt| !self.may_move_buffer(stmt)) {
            walk(stmt, &mut |expr| {
                if let ExprKind::Io(Op::Number(_), args) = &expr.kind {
                    numbers +=
                        usize::from(offset_from_local(&args[0]).is_some_and(|it| it.0 == *start));
                }
            });
        }
        if numbers > 1 {
            let name = self.names.claim_numbered("run");
            code.line(format!("var {name} = {}.Run({}, {len});", self.io, self.local(*start)));
            self.runs.push(Run { start: *start, len, name });
        }
    }

    /// A writer moves to a larger buffer as it fills, and a reader only to transformed bytes.
    fn may_move_buffer(&self, stmt: &Stmt) -> bool {
        let mut moves = false;
        walk(stmt, &mut |expr| {
            moves |= match expr.kind {
                ExprKind::Io(Op::Enter | Op::Leave, _) => true,
                ExprKind::Io(Op::Number(_) | Op::Position, _) => false,
                ExprKind::Io(..) | ExprKind::Call(..) | ExprKind::Hook(..) => {
                    self.function.side == Side::Write
                }
                _ => false,
            };
        });
        moves
    }
}

fn walk<'s>(stmt: &'s Stmt, visit: &mut dyn FnMut(&'s Expr)) {
    stmt.walk(&mut |stmt| stmt.exprs().into_iter().for_each(|expr| expr.walk(visit)));
}

pub fn constant(expr: &Expr) -> Option<i32> {
    let ExprKind::Int(value) = &expr.kind else { return None };
    value.try_into().ok()
}

fn offset_from_local(at: &Expr) -> Option<(LocalId, i32)> {
    match &at.kind {
        ExprKind::Local(start) => Some((*start, 0)),
        ExprKind::Binary(Binary::Add, left, right) => {
            let (start, offset) = offset_from_local(left)?;
            Some((start, offset.checked_add(constant(right)?)?))
        }
        _ => None,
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
        let (Ty::Named(union) | Ty::Variant(union, _)) = value.ty else {
            unreachable!("only a union is matched")
        };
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
            Stmt::Set(id, Expr { kind: ExprKind::Binary(op, left, right), ty: Ty::Num(_) }) if matches!(left.kind, ExprKind::Local(left) if left == *id) =>
            {
                let right = self.right_operand(*op, right).text;
                code.line(format!("{} {}= {right};", self.local(*id), operator(*op)));
            }
            Stmt::If(Expr { kind: ExprKind::Pure(Pure::IsSome, args), .. }, _, otherwise)
                if let ExprKind::Local(id) = args[0].kind
                    && otherwise.is_empty()
                    && !self.function.locals[id.0].is_mutable =>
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

    fn arguments(&mut self, args: &[Expr]) -> String {
        args.iter().map(|arg| self.assigned(arg).text).collect::<Vec<_>>().join(", ")
    }

    fn block(&mut self, code: &mut Code, block: &[Stmt]) {
        for (index, stmt) in block.iter().enumerate() {
            if !self.runs.is_empty() && self.may_move_buffer(stmt) {
                self.runs.clear();
            }
            self.stmt(code, stmt);
            self.start_run(code, stmt, &block[index + 1..]);
        }
    }
}
