//! Cuts a long function into parts.
//!
//! A method may have 64 KiB of code, and the JIT compiler takes none of more than 8,000 bytes. And one
//! that recurses must have few locals, so that its deepest nesting fits a thread's stack.
//!
//! The parts become the methods of an object, whose fields are the locals that they share. Each says
//! whether the function has returned.

use super::package::Package;
use super::unions;
use crate::plan::*;
use std::collections::{BTreeMap, BTreeSet};

/// A weight estimates bytes of bytecode. A heavier function is split.
const MAX_WEIGHT: usize = 6000;
const PART_WEIGHT: usize = 2500;

/// A recursive function with more locals is split, into parts light enough to have about that many.
const MAX_LOCALS: usize = 40;
const SHALLOW_PART_WEIGHT: usize = 400;

pub struct Split {
    /// The last runs the others. Part `n` is called as if it were function `plan.functions.len() + n`.
    pub parts: Vec<Block>,
    pub shared: BTreeSet<LocalId>,
}

struct Splitter<'p> {
    plan: &'p Plan,
    part_weight: usize,
    parts: Vec<Block>,
}

/// The `body` of a function, in which a match on many variants has become a switch on their indexes.
pub fn with_switches(mut body: Block, function: &Function) -> Block {
    fn visit(stmt: &mut Stmt, function: &Function) {
        stmt.blocks_mut().into_iter().flatten().for_each(|stmt| visit(stmt, function));
        let Stmt::Match { value, arms, otherwise } = stmt else { return };
        if !unions::is_indexed(arms.len()) {
            return;
        }
        let cases = (0..).zip(arms.drain(..)).map(|(index, Arm { bound, mut body })| {
            if let Some(bound) = bound {
                let ty = function.locals[bound.0].ty.clone();
                body.insert(
                    0,
                    Stmt::Let(bound, Expr { ty, kind: ExprKind::Convert(value.clone().into()) }),
                );
            }
            (index, body)
        });
        let index = Expr { ty: Ty::I32, kind: ExprKind::Pure(Pure::IdOf, vec![value.clone()]) };
        *stmt = Stmt::Switch {
            value: index,
            cases: cases.collect(),
            default: std::mem::take(otherwise),
        };
    }

    body.iter_mut().for_each(|stmt| visit(stmt, function));
    body
}

/// The parts of the function `id`, whose statements are `body`, unless it can stay whole.
pub fn split(package: &Package<'_>, id: FunctionId, body: &Block) -> Option<Split> {
    let plan = package.plan;
    let part_weight = if package.recurses[id.0] && live_locals(body) > MAX_LOCALS {
        SHALLOW_PART_WEIGHT
    } else if weight(body) > MAX_WEIGHT {
        PART_WEIGHT
    } else {
        return None;
    };
    let mut splitter = Splitter { plan, part_weight, parts: Vec::new() };
    let whole = splitter.block(body.clone());
    let mut parts = splitter.parts;
    parts.push(whole);

    let mut users = BTreeMap::<LocalId, usize>::new();
    parts
        .iter()
        .flat_map(|part| locals_in(part))
        .for_each(|local| *users.entry(local).or_default() += 1);
    let shared = users.into_iter().filter(|(_, count)| *count > 1).map(|(local, _)| local);
    let function = &plan[id];
    let shared = shared.chain(function.params.iter().chain(&function.indexes).copied()).collect();
    Some(Split { parts, shared })
}

impl Splitter<'_> {
    fn block(&mut self, block: Block) -> Block {
        if weight(&block) <= self.part_weight {
            return block;
        }
        let stmts: Block = block.into_iter().map(|stmt| self.stmt(stmt)).collect();
        if stmts.len() == 1 {
            return stmts;
        }
        let mut out = Vec::new();
        for run in stmts.chunk_by(|a, b| !breaks(a) && !breaks(b)) {
            if breaks(&run[0]) {
                out.extend_from_slice(run);
            } else {
                let chunks = self.chunks(run.to_vec(), |stmt| weight(std::slice::from_ref(stmt)));
                out.extend(chunks.into_iter().map(|chunk| self.outline(chunk)));
            }
        }
        out
    }

    fn stmt(&mut self, mut stmt: Stmt) -> Stmt {
        stmt.blocks_mut().into_iter().for_each(|block| *block = self.block(std::mem::take(block)));
        if weight(std::slice::from_ref(&stmt)) <= self.part_weight {
            return stmt;
        }
        let Stmt::Switch { value, mut cases, default } = stmt else {
            for block in
                stmt.blocks_mut().into_iter().filter(|it| it.len() > 1 && !it.iter().any(breaks))
            {
                *block = vec![self.outline(std::mem::take(block))];
            }
            return stmt;
        };
        cases.sort_by_key(|case| case.0);
        let default = vec![self.outline(default)];
        let chunks = self.chunks(cases, |case| 10 + weight(&case.1));
        self.search(&value, &chunks, &default)
    }

    /// Finds the chunk that has `value` by halving, and switches within it.
    fn search(&mut self, value: &Expr, chunks: &[Vec<(i32, Block)>], default: &Block) -> Stmt {
        if chunks.len() <= 1 {
            let (value, cases, default) = (value.clone(), chunks.concat(), default.clone());
            return self.outline(vec![Stmt::Switch { value, cases, default }]);
        }
        let (low, high) = chunks.split_at(chunks.len() / 2);
        let pivot = Expr { ty: Ty::I32, kind: ExprKind::Int(high[0][0].0.into()) };
        let is_low = ExprKind::Binary(Binary::Lt, value.clone().into(), pivot.into());
        let [low, high] = [low, high].map(|half| vec![self.search(value, half, default)]);
        Stmt::If(Expr { ty: Ty::Bool, kind: is_low }, low, high)
    }

    fn chunks<T>(&self, items: Vec<T>, weigh: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
        let (mut chunks, mut total) = (Vec::<Vec<T>>::new(), 0);
        for item in items {
            total += weigh(&item);
            match chunks.last_mut() {
                Some(chunk) if total <= self.part_weight => chunk.push(item),
                _ => {
                    total = weigh(&item);
                    chunks.push(vec![item]);
                }
            }
        }
        chunks
    }

    /// Makes a part of `block`, and gives the statement that runs it.
    fn outline(&mut self, block: Block) -> Stmt {
        let id = FunctionId(self.plan.functions.len() + self.parts.len());
        let call = Expr { ty: Ty::Bool, kind: ExprKind::Call(id, Vec::new()) };
        let stmt = if diverges(&block) { Stmt::Return(Some(call)) } else { Stmt::Do(call) };
        self.parts.push(block);
        stmt
    }
}

/// Whether it holds a `Break` of a loop around it.
fn breaks(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Break => true,
        Stmt::If(_, then, otherwise) => then.iter().chain(otherwise).any(breaks),
        _ => false,
    }
}

fn walk<'b>(block: &'b [Stmt], mut visit: impl FnMut(&'b Stmt)) {
    block.iter().for_each(|stmt| stmt.walk(&mut visit));
}

fn weight(block: &[Stmt]) -> usize {
    let mut total = 0;
    walk(block, |stmt| {
        total += match stmt {
            Stmt::Fail(_) => 16,
            Stmt::Switch { cases, .. } => 16 + 10 * cases.len(),
            Stmt::Match { arms, .. } => 16 * arms.len(),
            _ => 4,
        };
        stmt.exprs().into_iter().for_each(|expr| expr.walk(&mut |_| total += 3));
    });
    total
}

/// The most that are in scope at once.
fn live_locals(block: &[Stmt]) -> usize {
    let own = block.iter().filter(|stmt| matches!(stmt, Stmt::Let(..) | Stmt::Declare(_))).count();
    own + block.iter().flat_map(Stmt::blocks).map(|inner| live_locals(inner)).max().unwrap_or(0)
}

fn locals_in(block: &[Stmt]) -> BTreeSet<LocalId> {
    let mut locals = BTreeSet::new();
    walk(block, |stmt| {
        match stmt {
            Stmt::Let(id, _) | Stmt::Declare(id) | Stmt::Set(id, _) => locals.extend([id]),
            Stmt::Each { key, value, .. } => locals.extend(value.iter().chain([key])),
            Stmt::Match { arms, .. } => locals.extend(arms.iter().filter_map(|arm| arm.bound)),
            _ => {}
        }
        for expr in stmt.exprs() {
            expr.walk(&mut |expr| {
                if let ExprKind::Local(id) = expr.kind {
                    locals.insert(id);
                }
            });
        }
    });
    locals
}
