//! Which locals are written out where they are used. The plan names every value, as no person would.

use super::naming::Naming;
use crate::plan::*;
use std::collections::BTreeMap;

/// How often a local is read, and within how many loops at most.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: usize,
    depth: usize,
}

struct Folder<'f> {
    naming: &'f Naming<'f>,
    function: &'f Function,
    uses: Vec<Uses>,
    folded: BTreeMap<LocalId, &'f Expr>,
}

/// The value of each local that needs no declaration.
pub fn folded<'f>(naming: &'f Naming<'f>, function: &'f Function) -> BTreeMap<LocalId, &'f Expr> {
    let uses = vec![Uses::default(); function.locals.len()];
    let mut folder = Folder { naming, function, uses, folded: BTreeMap::new() };
    folder.count(&function.body, 0);
    folder.fold(&function.body, 0);
    folder.folded
}

impl<'f> Folder<'f> {
    fn count(&mut self, block: &[Stmt], depth: usize) {
        for stmt in block {
            if matches!(stmt, Stmt::If(condition, _, otherwise)
                if otherwise.is_empty() && self.naming.rules_out(condition))
            {
                continue;
            }
            let depth = depth + usize::from(is_loop(stmt));
            for expr in stmt.exprs() {
                expr.walk(&mut |expr| {
                    if let ExprKind::Local(id) = expr.kind {
                        let uses = &mut self.uses[id.0];
                        *uses = Uses { count: uses.count + 1, depth: uses.depth.max(depth) };
                    }
                });
            }
            stmt.blocks().into_iter().for_each(|inner| self.count(inner, depth));
        }
    }

    fn fold(&mut self, block: &'f [Stmt], depth: usize) {
        for (index, stmt) in block.iter().enumerate() {
            if let Stmt::Let(id, value) = stmt
                && self.can_fold(*id, value, depth, block.get(index + 1))
            {
                self.folded.insert(*id, value);
            }
            let depth = depth + usize::from(is_loop(stmt));
            stmt.blocks().into_iter().for_each(|inner| self.fold(inner, depth));
        }
    }

    fn can_fold(&self, id: LocalId, value: &Expr, depth: usize, next: Option<&Stmt>) -> bool {
        let (local, uses) = (&self.function.locals[id.0], self.uses[id.0]);
        if local.is_mutable || local.ty != value.ty {
            return false;
        }
        let is_used_once = uses.count <= 1 && uses.depth <= depth;
        self.is_alias(value)
            || is_used_once
                && (self.is_access(value) || next.is_some_and(|next| only_passes_on(next, id)))
    }

    /// Whether C# spells it as another local, which is declared.
    fn is_alias(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Local(id) => self.is_fixed(value) && !self.folded.contains_key(id),
            ExprKind::Pure(Pure::Build, args) => {
                matches!(args[0].ty, Ty::Builder { is_sized: true, .. }) && self.is_alias(&args[0])
            }
            _ => false,
        }
    }

    /// Whether it is one short step from a local, and would give the same later on.
    fn is_access(&self, value: &Expr) -> bool {
        let is_short = match &value.kind {
            // A hook may change a context.
            ExprKind::Member(of, _) => !matches!(of.ty, Ty::Named(id)
                if matches!(self.naming.plan[id].kind, Kind::Foreign { .. })),
            ExprKind::Binary(Binary::Ne, _, right) => matches!(right.kind, ExprKind::Int(_)),
            ExprKind::Convert(_) | ExprKind::Pure(Pure::Unwrap | Pure::Item, _) => true,
            _ => false,
        };
        is_short && value.operands().into_iter().all(|operand| self.is_fixed(operand))
    }

    /// Whether it is a constant, or a local that keeps its value while it is in scope.
    fn is_fixed(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Int(_) => true,
            ExprKind::Local(id) => !self.function.locals[id.0].is_mutable,
            _ => false,
        }
    }
}

fn is_loop(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Count { .. } | Stmt::Each { .. } | Stmt::Loop(_))
}

/// Whether `stmt` does nothing but store or return the local, perhaps in a wrapper.
fn only_passes_on(stmt: &Stmt, id: LocalId) -> bool {
    match stmt {
        Stmt::Set(_, value) | Stmt::Return(Some(value)) => wraps(value, id),
        // A sized list has no room for an item that will fail to decode, so that must come first.
        Stmt::Push { builder, value, .. } => {
            matches!(builder.ty, Ty::Builder { is_sized: false, .. }) && wraps(value, id)
        }
        _ => false,
    }
}

fn wraps(value: &Expr, id: LocalId) -> bool {
    match &value.kind {
        ExprKind::Local(local) => *local == id,
        ExprKind::Convert(of) => wraps(of, id),
        ExprKind::New(parts) | ExprKind::Pure(Pure::Some, parts) => {
            matches!(parts.as_slice(), [only] if wraps(only, id))
        }
        _ => false,
    }
}
