//! Functions and statements.

use super::expr::plus;
use super::fields::Fields;
use super::syntax::{KEYWORDS, quoted};
use crate::plan::*;
use crate::print::{Binds, Code, Members, Names, snake};

/// What a function can see around it, and what it declares for itself.
const RESERVED: &str = "r read names fields crcs encodings rename wide numbers values text sums bit math more modules require types";

/// Lua allows 200 locals and 255 registers, of which a table's constructor may need 50.
const MAX_LOCALS: usize = 150;

/// The locals that a numeric `for` takes.
const LOCALS_OF_A_LOOP: usize = 4;

/// Each `elseif` jumps to the end of its chain, and no jump can pass some 130,000 instructions.
const MAX_CHAIN: usize = 64;

pub fn name(function: &Function) -> String {
    format!("read.{}", function.name.strip_prefix("read").unwrap_or(&function.name))
}

/// Prints one function.
pub struct Body<'p> {
    pub plan: &'p Plan,
    pub members: &'p Members,
    fields: &'p Fields,
    function: &'p Function,
    /// How each local is written, once it has been declared.
    locals: Vec<String>,
    names: Names,
    scope: Scope,
}

#[derive(Clone, Copy)]
struct Scope {
    /// How many of Lua's locals are in use.
    count: usize,
    /// Whether `more` has been declared, the table that holds the locals past [`MAX_LOCALS`].
    has_more: bool,
}

pub fn print(
    code: &mut Code,
    plan: &Plan,
    fields: &Fields,
    members: &Members,
    function: &Function,
) {
    let names = Names::new(KEYWORDS).reserving(RESERVED);
    let scope = Scope { count: 1, has_more: false };
    let locals = vec![String::new(); function.locals.len()];
    let mut body = Body { plan, members, fields, function, locals, names, scope };
    let mut is_read = vec![false; function.locals.len()];
    function.walk(&mut |expr| {
        if let ExprKind::Local(id) = expr.kind {
            is_read[id.0] = true;
        }
    });
    let mut params = vec![String::from("r")];
    for &id in &function.params {
        params.push(if is_read[id.0] { body.name(id) } else { "_".into() });
    }
    code.open(format!("function {}({})", name(function), params.join(", ")));
    for &index in &function.indexes {
        let mut is_set = false;
        let mut look = |stmt: &Stmt| is_set |= matches!(stmt, Stmt::Set(id, _) if *id == index);
        function.body.iter().for_each(|stmt| stmt.walk(&mut look));
        if is_set {
            body.stmt(code, &Stmt::Declare(index));
        }
    }
    body.stmts(code, &function.body);
    code.close("end");
}

impl Body<'_> {
    pub fn local(&self, id: LocalId) -> &str {
        &self.locals[id.0]
    }

    fn name(&mut self, id: LocalId) -> String {
        self.scope.count += 1;
        self.locals[id.0] = self.names.claim_numbered(&snake(&self.function.locals[id.0].name));
        self.locals[id.0].clone()
    }

    /// What comes before the `=` of a declaration.
    fn declare(&mut self, code: &mut Code, id: LocalId) -> String {
        let name = self.name(id);
        if self.scope.count <= MAX_LOCALS {
            return format!("local {name}");
        }
        if !std::mem::replace(&mut self.scope.has_more, true) {
            code.line("local more = {}");
        }
        self.locals[id.0] = format!("more.{name}");
        self.locals[id.0].clone()
    }

    fn stmts(&mut self, code: &mut Code, stmts: &[Stmt]) {
        stmts.iter().for_each(|stmt| self.stmt(code, stmt));
    }

    /// Prints `head`, and `block` in a scope of its own, but no `end`.
    fn block(&mut self, code: &mut Code, head: String, block: &[Stmt]) {
        let (outer, names) = (self.scope, self.names.enter());
        code.open(head);
        self.stmts(code, block);
        code.close("");
        self.scope = outer;
        self.names.leave(names);
    }

    /// Prints `head` and `value`, with a line for each entry of a long table.
    fn ending_with(&self, code: &mut Code, head: &str, value: &Expr) {
        match (&value.kind, &value.ty) {
            (ExprKind::New(parts), Ty::Named(_) | Ty::Variant(..)) if !parts.is_empty() => {
                code.list(&format!("{head}{{ "), &self.entries(&value.ty, parts), " }");
            }
            _ => code.line(format!("{head}{}", self.expr(value).text)),
        }
    }

    fn stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        match stmt {
            Stmt::Let(id, value) => {
                let head = self.declare(code, *id) + " = ";
                self.ending_with(code, &head, value);
            }
            Stmt::Declare(id) => {
                let declaration = self.declare(code, *id);
                if declaration.starts_with("local ") {
                    code.line(declaration);
                }
            }
            Stmt::Set(id, value) => {
                self.ending_with(code, &format!("{} = ", self.local(*id)), value)
            }
            Stmt::Do(value) => self.ending_with(code, "", value),
            Stmt::If(condition, then, otherwise) => {
                let condition = self.expr(condition).text;
                if condition != "false" || !otherwise.is_empty() {
                    self.branches(code, vec![(condition, then)], otherwise);
                }
            }
            Stmt::Count { index, count, body } => {
                let (last, outer) = (plus(&self.expr(count), -1).text, self.scope);
                let (declared, names) = (self.locals[index.0].clone(), self.names.enter());
                let head = format!("for {} = 0, {last} do", self.name(*index));
                self.scope.count += LOCALS_OF_A_LOOP;
                self.block(code, head, body);
                code.line("end");
                (self.scope, self.locals[index.0]) = (outer, declared);
                self.names.leave(names);
            }
            Stmt::Loop(body) => {
                self.block(code, "while true do".into(), body);
                code.line("end");
            }
            Stmt::Break => code.line("break"),
            Stmt::Switch { value, cases, default } => {
                let value = self.expr(value).at(Binds::Sum);
                let cases = cases.iter().map(|(id, body)| (format!("{value} == {id}"), body));
                self.branches(code, cases.collect(), default);
            }
            Stmt::Match { value, arms, otherwise } => self.matching(code, value, arms, otherwise),
            Stmt::Push { builder, value, .. } => code.line(format!(
                "values.push({})",
                self.after([], &[builder.clone(), value.clone()])
            )),
            Stmt::Return(Some(value)) => self.ending_with(code, "return ", value),
            Stmt::Return(None) => code.line("return"),
            Stmt::Fail(Failure { at, message, number, .. }) => {
                let first = [self.expr(at).text, quoted(message)];
                code.line(format!("r:fail({})", self.after(first, number.as_slice())));
            }
            Stmt::Label(_) => {}
            Stmt::Note(note) => self.note(code, note),
            Stmt::Each { .. } => unreachable!("only writing goes through a set or a map"),
        }
    }

    /// The first of `cases` whose condition holds, or else `otherwise`.
    fn branches<'b>(
        &mut self,
        code: &mut Code,
        mut cases: Vec<(String, &'b Block)>,
        mut otherwise: &'b [Stmt],
    ) {
        // Lua takes no more than 200 blocks, one within another.
        while let [Stmt::If(condition, then, rest)] = otherwise {
            cases.push((self.expr(condition).text, then));
            otherwise = rest;
        }
        if cases.len() > MAX_CHAIN {
            return self.chains(code, &cases, otherwise);
        }
        self.chain(code, &cases);
        if cases.is_empty() || !otherwise.is_empty() {
            self.block(code, if cases.is_empty() { "do" } else { "else" }.into(), otherwise);
        }
        code.line("end");
    }

    /// Prints `if` and each `elseif`, but no `end`.
    fn chain(&mut self, code: &mut Code, cases: &[(String, &Block)]) {
        for (index, (condition, body)) in cases.iter().enumerate() {
            let keyword = if index == 0 { "if" } else { "elseif" };
            self.block(code, format!("{keyword} {condition} then"), body);
        }
    }

    /// Prints the branches as chains of [`MAX_CHAIN`], each of which is tried if none before it had a case.
    fn chains(&mut self, code: &mut Code, cases: &[(String, &Block)], otherwise: &[Stmt]) {
        self.scope.count += 1;
        let is_open = self.names.claim_numbered("is_open");
        code.line(format!("local {is_open} = true"));
        for cases in cases.chunks(MAX_CHAIN) {
            code.open(format!("if {is_open} then"));
            code.line(format!("{is_open} = false"));
            self.chain(code, cases);
            code.line(format!("else\n    {is_open} = true\nend"));
            code.close("end");
        }
        self.block(code, format!("if {is_open} then"), otherwise);
        code.line("end");
    }

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block) {
        let (id, value) = (value.ty.declared(), self.expr(value));
        let mut cases = Vec::new();
        for (arm, variant) in arms.iter().zip(self.plan[id].variants()) {
            if let Some(bound) = arm.bound {
                self.locals[bound.0] = value.at(Binds::Atom);
            }
            let condition = format!("{} == {}", value.then(".variant").text, quoted(variant.name));
            cases.push((condition, &arm.body));
        }
        self.branches(code, cases, otherwise);
    }

    fn note(&self, code: &mut Code, note: &Note) {
        code.line(match note {
            Note::OpenItem(index) => format!("r:open(nil, {})", self.expr(index).text),
            Note::Open(item, segment) => {
                format!("r:open({}, {})", self.fields.of(*item), quoted(segment))
            }
            Note::Close => "r:close()".into(),
            Note::Span(item, value) => {
                format!("r:show({})", self.after([self.fields.of(*item)], value.as_slice()))
            }
            Note::Verified { at, bits, stored, computed } => {
                let [at, stored, computed] = [at, stored, computed].map(|it| self.expr(it).text);
                format!("r:verify({at}, {bits}, {stored}, {computed})")
            }
            Note::FrameEnd(end) => format!("r:frame_ends({})", self.expr(end).text),
        });
    }
}
