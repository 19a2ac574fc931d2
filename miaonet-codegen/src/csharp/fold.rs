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
                !self.is_value_type(&value.ty) && !matches!(value.ty, Ty::Option(_))
            }
            _ => false,
        }
    }

    /// A store takes the writer's buffer before its other arguments, so those must not move that.
    /// And a constant could make code unreachable, which is a warning.
    fn can_inline(&self, value: &Expr) -> bool {
        let (mut is_harmless, mut is_constant) = (true, true);
        value.walk(&mut |part| {
            is_harmless &= match part.kind {
                ExprKind::Io(op, _) => {
                    matches!(op, Op::Number(_) | Op::Text(_) | Op::Bytes | Op::Bits)
                }
                ExprKind::Call(id, _) => self.plan[id].side == Side::Read,
                ExprKind::Hook(..) => false,
                _ => true,
            };
            is_constant &=
                !matches!(part.kind, ExprKind::Local(_) | ExprKind::Io(..) | ExprKind::Call(..));
        });
        is_harmless && !is_constant
    }
}
