//! Removes what nothing reads, so that lowering can keep whatever it might need.

use crate::plan::{Block, Expr, ExprKind, Function, Op, Pure, Stmt};

pub fn tidy(function: &mut Function) {
    loop {
        let mut reads = vec![0; function.locals.len()];
        function.walk(&mut |expr| {
            if let ExprKind::Local(local) = expr.kind {
                reads[local.0] += 1;
            }
        });
        // A label reads the indexes.
        function.indexes.iter().for_each(|index| reads[index.0] += 2);
        if !sweep(&mut function.body, &reads) {
            let unused = reads.iter().enumerate().filter(|(index, reads)| {
                **reads == 0 && !function.params.iter().any(|param| param.0 == *index)
            });
            unused.for_each(|(index, _)| function.locals[index].name = "unused".into());
            break;
        }
    }
    for stmt in &function.body {
        stmt.walk(&mut |stmt| function.has_labels |= matches!(stmt, Stmt::Label(_)));
    }
}

/// Returns whether it changed anything.
fn sweep(block: &mut Block, reads: &[u32]) -> bool {
    let mut has_changed = false;
    for mut stmt in std::mem::take(block) {
        for inner in stmt.blocks_mut() {
            has_changed |= sweep(inner, reads);
        }
        if let Stmt::Match { arms, .. } = &mut stmt {
            arms.iter_mut()
                .for_each(|arm| arm.bound = arm.bound.filter(|bound| reads[bound.0] > 0));
        }
        match stmt {
            Stmt::Let(local, value) | Stmt::Set(local, value) if reads[local.0] == 0 => {
                block.extend(has_effect(&value).then_some(Stmt::Do(value)))
            }
            Stmt::Declare(local) if reads[local.0] == 0 => {}
            Stmt::If(_, then, otherwise) if then.is_empty() && otherwise.is_empty() => {}
            Stmt::Return(Some(ref mut value)) | Stmt::Set(_, ref mut value)
                if is_just_bound(block, value, reads) =>
            {
                if let Some(Stmt::Let(_, bound)) = block.pop() {
                    *value = bound;
                }
                block.push(stmt);
            }
            _ => {
                block.push(stmt);
                continue;
            }
        }
        has_changed = true;
    }
    has_changed
}

/// Whether `value` is the only use of the local that `block` ends by binding.
fn is_just_bound(block: &Block, value: &Expr, reads: &[u32]) -> bool {
    matches!((block.last(), &value.kind), (Some(Stmt::Let(bound, _)), ExprKind::Local(local)) if bound == local && reads[local.0] == 1)
}

fn has_effect(value: &Expr) -> bool {
    use Op::*;

    match value.kind {
        ExprKind::Io(op, _) => !matches!(
            op,
            Position
                | Bit
                | Left
                | Number(_)
                | Numbers(_)
                | Bytes
                | Find
                | Matching
                | Trim
                | Allowance
        ),
        ExprKind::Call(..) | ExprKind::Hook(..) | ExprKind::Pure(Pure::Insert, _) => true,
        _ => false,
    }
}
