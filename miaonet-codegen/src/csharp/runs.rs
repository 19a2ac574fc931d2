//! Spans of constant length, in which the JIT compiler needs no bounds check for a constant offset.

use crate::plan::*;
use std::collections::BTreeMap;

/// What a statement does to the spans that are in use.
pub struct Effect {
    /// Whether the buffer may be another after it, so that no earlier span is of use.
    pub moves_buffer: bool,
    /// The start and length of the bytes that it takes, if several numbers in them follow.
    pub starts_run: Option<(LocalId, i32)>,
}

/// The effect of each statement of `block`.
pub fn effects(function: &Function, block: &[Stmt]) -> Vec<Effect> {
    // How many numbers lie at an offset from each local, up to the next move of the buffer.
    let mut numbers = BTreeMap::<LocalId, usize>::new();
    let mut effects = Vec::new();
    for stmt in block.iter().rev() {
        let is_worthwhile = |start| numbers.get(&start).is_some_and(|count| *count > 1);
        let starts_run = taken(function, stmt).filter(|(start, _)| is_worthwhile(*start));
        let mut moves_buffer = false;
        stmt.walk_exprs(&mut |expr| {
            moves_buffer |= may_move_buffer(expr, function.side);
            if let ExprKind::Io(Op::Number(_), args) = &expr.kind
                && let Some((start, _)) = offset_from_local(&args[0])
            {
                *numbers.entry(start).or_default() += 1;
            }
        });
        if moves_buffer {
            numbers.clear();
        }
        effects.push(Effect { moves_buffer, starts_run });
    }
    effects.reverse();
    effects
}

/// The start and length of the bytes that `stmt` takes, if both are fixed.
fn taken(function: &Function, stmt: &Stmt) -> Option<(LocalId, i32)> {
    match stmt {
        Stmt::Let(start, Expr { kind: ExprKind::Io(Op::Take | Op::TakeRun, args), .. })
            if function.is_fixed(*start) =>
        {
            Some((*start, args[0].as_i32()?))
        }
        _ => None,
    }
}

/// A writer moves to a larger buffer as it fills, and a reader only to transformed bytes.
fn may_move_buffer(expr: &Expr, side: Side) -> bool {
    match expr.kind {
        ExprKind::Io(Op::Enter | Op::Leave, _) => true,
        ExprKind::Io(Op::Number(_) | Op::Position, _) => false,
        ExprKind::Io(..) | ExprKind::Call(..) | ExprKind::Hook(..) => side == Side::Write,
        _ => false,
    }
}

pub fn offset_from_local(at: &Expr) -> Option<(LocalId, i32)> {
    match &at.kind {
        ExprKind::Local(start) => Some((*start, 0)),
        ExprKind::Binary(Binary::Add, left, right) => {
            let (start, offset) = offset_from_local(left)?;
            Some((start, offset.checked_add(right.as_i32()?)?))
        }
        _ => None,
    }
}
