//! Which of the plan's locals C# can do without.

use super::naming::Naming;
use crate::plan::{Expr, ExprKind, Op, Pure, Side, Ty};
use crate::print::fold::Language;

impl Language for Naming<'_> {
    fn rules_out(&self, condition: &Expr) -> bool {
        self.never_holds(condition)
    }

    fn is_free(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Pure(Pure::Build, args) => {
                matches!(args[0].ty, Ty::Builder { is_sized: true, .. })
            }
            ExprKind::Pure(Pure::Unwrap, _) => {
                !self.is_value_type(&value.ty) && !value.ty.is_option()
            }
            _ => false,
        }
    }

    /// In `Wire.U8(w.Buffer, at, value)` the buffer is evaluated first, so `value` must not replace it.
    /// And a constant could make code unreachable, which is a warning.
    fn can_inline(&self, value: &Expr) -> bool {
        let may_move_buffer = value.any(|part| match part.kind {
            ExprKind::Io(op, _) => {
                !matches!(op, Op::Number(_) | Op::Text(_) | Op::Bytes | Op::Bits)
            }
            ExprKind::Call(id, _) => self.plan[id].side == Side::Write,
            ExprKind::Hook(..) => true,
            _ => false,
        });
        let varies = value.any(|part| {
            matches!(part.kind, ExprKind::Local(_) | ExprKind::Io(..) | ExprKind::Call(..))
        });
        varies && !may_move_buffer
    }
}
