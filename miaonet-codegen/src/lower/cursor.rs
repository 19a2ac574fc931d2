//! Calls to the reader and the writer. Neighbours of fixed size share one check: a *run*.
//!
//! A reader's run ends at anything that can fail. So bad bytes are found before missing ones, and a
//! stream never waits for more of a message that is already malformed.

use super::body::{Body, joined};
use super::build::{UNIT, small, text};
use super::ranged::Ranged;
use crate::plan::{Binary, Expr, ExprKind, LocalId, Op, Stmt, Ty};

pub struct Run {
    start: (LocalId, Expr),
    /// The block and the statement that take its bytes.
    place: (usize, usize),
    /// The name and length of each part.
    parts: Vec<(String, usize)>,
}

impl Run {
    fn end(&self) -> Expr {
        self.start.1.plus(self.parts.iter().map(|part| part.1).sum())
    }
}

pub fn io(op: Op, ty: Ty, args: Vec<Expr>) -> Expr {
    Expr { ty, kind: ExprKind::Io(op, args) }
}

impl Body<'_, '_> {
    /// Passes `len` bytes, and returns where they start.
    pub fn take(&mut self, len: usize) -> Expr {
        const MOST: usize = 1 << 20;

        if self
            .run
            .as_ref()
            .is_some_and(|run| run.place.0 + 1 != self.blocks.len() || self.shared.target.dissects)
            || len > MOST
        {
            self.end_run();
        }
        if self.run.is_none() {
            if self.is_reading() {
                self.name();
            }
            let start = self.mutable("at", small(0));
            let depth = self.blocks.len() - 1;
            self.run = Some(Run {
                start,
                place: (depth, self.blocks[depth].len() - 1),
                parts: Vec::new(),
            });
        }
        let name = joined(&self.path[self.labelled_len()..]);
        let run = self.run.as_mut().expect("it has been started");
        let at = run.end();
        run.parts.push((name, len));
        if len > MOST {
            self.end_run();
        }
        at
    }

    pub fn end_run(&mut self) {
        let Some(Run { start, place, parts }) = self.run.take() else { return };
        let len = small(parts.iter().map(|part| part.1).sum::<usize>());
        let take = match &parts[..] {
            _ if !self.is_reading() => io(Op::Take, Ty::I32, vec![len]),
            [(name, _)] => io(Op::Take, Ty::I32, vec![len, text(name)]),
            _ => {
                let parts: Vec<_> =
                    parts.iter().map(|(name, len)| format!("{name} {len}")).collect();
                io(Op::TakeRun, Ty::I32, vec![len, text(parts.join(","))])
            }
        };
        self.blocks[place.0][place.1] = Stmt::Let(start.0, take);
    }

    /// Ends a run that began in the innermost block.
    pub fn end_inner_run(&mut self) {
        if self.run.as_ref().is_some_and(|run| run.place.0 + 1 == self.blocks.len()) {
            self.end_run();
        }
    }

    /// The position, for use before anything more is read or written.
    pub fn position(&self) -> Expr {
        self.run.as_ref().map_or_else(|| io(Op::Position, Ty::I32, Vec::new()), Run::end)
    }

    /// The position, for use at any time.
    pub fn mark(&mut self, name: &str) -> Expr {
        let position = self.position();
        if self.run.is_some() { position } else { self.bind(name, position) }
    }

    /// How far the position is from `start`.
    pub fn since(&mut self, start: &Expr) -> Ranged {
        let len = self.position().binary(Binary::Sub, start);
        Ranged::size(&self.bind("length", len))
    }

    /// A question that changes nothing, for use before anything more is read or written.
    pub fn query(&mut self, op: Op, ty: Ty, args: Vec<Expr>) -> Expr {
        self.end_run();
        io(op, ty, args)
    }

    pub fn left(&mut self) -> Ranged {
        Ranged::size(&self.query(Op::Left, Ty::I32, Vec::new()))
    }

    pub fn bit(&mut self) -> Ranged {
        Ranged::new(&self.query(Op::Bit, Ty::I32, Vec::new()), 0, 7)
    }

    /// A call that cannot fail, for its effect.
    pub fn act(&mut self, op: Op, args: Vec<Expr>) {
        let call = self.query(op, UNIT, args);
        self.emit(Stmt::Do(call));
    }

    /// A call that can fail, for its effect.
    pub fn try_act(&mut self, op: Op, mut args: Vec<Expr>) {
        args.push(self.name_arg());
        self.act(op, args);
    }

    /// A call that can fail, for its result.
    pub fn try_get(&mut self, name: &str, op: Op, ty: Ty, mut args: Vec<Expr>) -> Expr {
        args.push(self.name_arg());
        let call = self.query(op, ty, args);
        self.bind(name, call)
    }

    /// The bytes that `write` makes, which stay out of the message, and what it returns.
    pub fn written_apart<T>(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut Self) -> T,
    ) -> (Expr, T) {
        let outer = self.query(Op::Enter, Ty::Outer, Vec::new());
        let outer = self.bind("outer", outer);
        let result = write(self);
        (self.try_get(name, Op::Leave, Ty::bytes(), vec![outer]), result)
    }

    /// Reading, passes `len` bytes and returns where they start.
    pub fn take_some(&mut self, len: &Ranged) -> Expr {
        match len.expr.as_int().and_then(|len| usize::try_from(len).ok()) {
            Some(len) => self.take(len),
            None => self.try_get("at", Op::Take, Ty::I32, vec![clamped(len)]),
        }
    }

    /// Runs out of input, whatever is left.
    pub fn run_out(&mut self) {
        let more = self.left().expr.plus(1);
        self.try_act(Op::Need, vec![more]);
    }

    /// Makes code for the inside of a container that counts towards the depth, if it `nests`.
    pub fn descended<T>(&mut self, nests: bool, make: impl FnOnce(&mut Self) -> T) -> T {
        if !(nests && self.shared.facts.counts_depth) {
            return make(self);
        }
        self.try_act(Op::Descend, Vec::new());
        let result = make(self);
        self.act(Op::Ascend, Vec::new());
        result
    }
}

/// A length as an `I32`. No input is as long as the greatest, so that serves for any beyond it.
pub fn clamped(len: &Ranged) -> Expr {
    let fitting = Ranged::size(&len.expr).expr;
    len.is(Binary::Gt, i32::MAX).select(&small(i32::MAX), &fitting)
}
