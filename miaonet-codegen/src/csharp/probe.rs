//! A message's header, read apart from the rest.
//!
//! A stream often holds only a part of a message, and an exception costs as much as a thousand small
//! messages do. So the statements that start a reading function are printed again, to say how many
//! bytes they lack in place of throwing.

use super::function::{Printer, constant};
use crate::plan::*;
use crate::print::Code;
use crate::print::curly::{Binds, Curly};

/// What a statement wants of the input.
enum Want<'f> {
    Nothing,
    Bytes(&'f Expr),
    /// One of at most this width.
    Varint(&'f Expr),
}

/// `None` for a statement that does more than look at the input.
fn want<'f>(function: &Function, stmt: &'f Stmt) -> Option<Want<'f>> {
    let only_looks = |expr: &Expr| {
        let mut only_looks = true;
        expr.walk(&mut |expr| {
            only_looks &= match expr.kind {
                ExprKind::Io(op, _) => {
                    matches!(op, Op::Position | Op::Left | Op::Matching | Op::Number(_))
                }
                ExprKind::Local(id) => !function.params.contains(&id),
                ExprKind::Call(..) | ExprKind::Hook(..) => false,
                _ => true,
            };
        });
        only_looks
    };
    match stmt {
        Stmt::Let(_, Expr { kind: ExprKind::Io(op, args), .. })
        | Stmt::Do(Expr { kind: ExprKind::Io(op, args), .. })
            if args.iter().all(only_looks) =>
        {
            match op {
                Op::Take | Op::TakeRun | Op::Need | Op::Confine => Some(Want::Bytes(&args[0])),
                Op::Varint(_) => Some(Want::Varint(&args[0])),
                Op::Position | Op::Matching | Op::Number(_) | Op::LimitDepth => Some(Want::Nothing),
                _ => None,
            }
        }
        Stmt::Let(_, value) if only_looks(value) && !value.operands().is_empty() => Some(Want::Nothing),
        Stmt::If(condition, then, otherwise) => {
            let only_fails = matches!((&then[..], &otherwise[..]), ([Stmt::Fail(_)], []));
            let is_plain = only_fails && only_looks(condition) && then[0].exprs().into_iter().all(only_looks);
            is_plain.then_some(Want::Nothing)
        }
        _ => None,
    }
}

/// The statements up to the first that wants a varying number of bytes, or else the last that wants any.
fn header(function: &Function) -> &[Stmt] {
    let mut len = 0;
    for (index, stmt) in function.body.iter().enumerate() {
        match want(function, stmt) {
            None => break,
            Some(Want::Nothing) => {}
            Some(Want::Bytes(count)) if constant(count).is_none() => return &function.body[..=index],
            Some(_) => len = index + 1,
        }
    }
    &function.body[..len]
}

pub fn is_worthwhile(plan: &Plan, message: &Message) -> bool {
    !header(&plan[message.read]).is_empty()
}

impl Printer<'_> {
    pub fn probe(&mut self, code: &mut Code, name: &str) {
        let header = header(self.function);
        code.gap();
        code.open(format!("internal static int {name}(ref WireReader r)\n{{"));
        for (index, stmt) in header.iter().enumerate() {
            match want(self.function, stmt) {
                Some(Want::Bytes(len)) => {
                    let len = self.expr(len).at(Binds::Product);
                    code.line(format!("if ({len} > r.Left) return {len} - r.Left;"));
                }
                Some(Want::Varint(width)) => {
                    code.line(format!("if (r.LacksVarint({})) return 1;", self.expr(width).text));
                }
                _ => {}
            }
            if index + 1 < header.len() {
                self.stmt(code, stmt);
            }
        }
        code.line("return 0;");
        code.close("}");
    }
}
