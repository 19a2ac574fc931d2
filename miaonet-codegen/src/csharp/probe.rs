//! A message's header, read apart from the rest.
//!
//! A stream often holds only a part of a message, or noise, and an exception costs as much as hundreds
//! of small messages do. So the statements that start a reading function are printed again, to say how
//! many bytes they lack, or that those are malformed, in place of throwing.

use super::function::Printer;
use crate::plan::*;
use crate::print::Code;
use crate::print::curly::Curly;
use std::collections::BTreeSet;

/// What a statement of a header does.
#[derive(Clone, Copy)]
enum Step<'f> {
    /// It gives a local its value, and leaves the reader where it is.
    Looks(LocalId),
    /// It fails under this condition.
    Checks(&'f Expr),
    /// It runs out unless this many bytes are left.
    Wants(&'f Expr),
    /// It reads a varint of at most this width.
    WantsVarint(&'f Expr),
}

/// `None` for a statement that does anything else.
fn step<'f>(function: &Function, stmt: &'f Stmt) -> Option<Step<'f>> {
    let only_looks = |expr: &Expr| {
        !expr.any(|part| match part.kind {
            ExprKind::Io(op, _) => !matches!(
                op,
                Op::Position | Op::Left | Op::Matching | Op::Number(_) | Op::LimitDepth
            ),
            ExprKind::Local(id) => function.params.contains(&id),
            ExprKind::Call(..) | ExprKind::Hook(..) => true,
            _ => false,
        })
    };
    match stmt {
        Stmt::Let(id, value) if only_looks(value) => Some(Step::Looks(*id)),
        Stmt::Let(_, Expr { kind: ExprKind::Io(op, args), .. })
        | Stmt::Do(Expr { kind: ExprKind::Io(op, args), .. })
            if args.iter().all(only_looks) =>
        {
            match op {
                Op::Take | Op::TakeRun | Op::Need | Op::Confine => Some(Step::Wants(&args[0])),
                Op::Varint(_) => Some(Step::WantsVarint(&args[0])),
                _ => None,
            }
        }
        Stmt::If(condition, then, otherwise) if otherwise.is_empty() && only_looks(condition) => {
            match then.as_slice() {
                [Stmt::Fail(_)] => Some(Step::Checks(condition)),
                _ => runs_out(condition, then).map(Step::Wants),
            }
        }
        _ => None,
    }
}

/// The length in `if (length > left) { …; need(length) }`, whose block only finds a name for the error.
fn runs_out<'f>(condition: &'f Expr, then: &Block) -> Option<&'f Expr> {
    let ExprKind::Binary(Binary::Gt, len, left) = &condition.kind else { return None };
    let needs = matches!(then.last()?, Stmt::Do(Expr { kind: ExprKind::Io(Op::Need, _), .. }));
    (needs && matches!(left.kind, ExprKind::Io(Op::Left, _))).then_some(len)
}

/// The statements up to the first that wants a varying number of bytes, or else the last that wants any.
fn header<'f>(function: &Function, body: &'f [Stmt]) -> Vec<(&'f Stmt, Step<'f>)> {
    let (mut steps, mut len) = (Vec::new(), 0);
    for stmt in body {
        let Some(step) = step(function, stmt) else { break };
        steps.push((stmt, step));
        match step {
            Step::Wants(count) if count.as_i32().is_none() => return steps,
            Step::Wants(_) | Step::WantsVarint(_) => len = steps.len(),
            Step::Looks(_) | Step::Checks(_) => {}
        }
    }
    steps.truncate(len);
    steps
}

/// Drops the values that only the rest of the function reads.
fn prune(header: &mut Vec<(&Stmt, Step<'_>)>) {
    let mut read = BTreeSet::new();
    header.reverse();
    header.retain(|(stmt, step)| {
        let is_needed = !matches!(step, Step::Looks(id) if !read.contains(id));
        for expr in stmt.exprs().into_iter().filter(|_| is_needed) {
            expr.walk(&mut |expr| {
                if let ExprKind::Local(id) = expr.kind {
                    read.insert(id);
                }
            });
        }
        is_needed
    });
    header.reverse();
}

pub fn is_worthwhile(plan: &Plan, message: &Message) -> bool {
    let function = &plan[message.read];
    !header(function, &function.body).is_empty()
}

impl Printer<'_> {
    pub fn probe(&mut self, code: &mut Code, name: &str) {
        let body = self.body.clone();
        let mut header = header(self.function, &body);
        prune(&mut header);
        code.gap();
        code.open(format!("internal static int {name}(ref WireReader r)\n{{"));
        for (index, (stmt, step)) in header.iter().enumerate() {
            let (wanted, lacking) = match *step {
                Step::Looks(_) => {
                    self.stmt(code, stmt);
                    continue;
                }
                Step::Checks(condition) => {
                    code.line(format!("if ({}) return Wire.Malformed;", self.expr(condition).text));
                    continue;
                }
                Step::Wants(len) => (self.expr(len).text, "Lacking"),
                Step::WantsVarint(width) => (self.expr(width).text, "LackingOfVarint"),
            };
            let lacking = format!("r.{lacking}({wanted})");
            if index + 1 == header.len() {
                code.line(format!("return {lacking};"));
            } else {
                code.line(format!("if ({lacking} > 0) return {lacking};"));
                // Such an `if` only names the error, and the bytes are known to be there.
                if !matches!(stmt, Stmt::If(..)) {
                    self.stmt(code, stmt);
                }
            }
        }
        code.close("}");
    }
}
