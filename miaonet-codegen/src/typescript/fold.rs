//! Which locals TypeScript can do without.

use super::naming::Naming;
use crate::plan::{Expr, ExprKind, Pure, Side, Ty};
use crate::print::fold::Language;

pub struct Folding<'a> {
    pub naming: &'a Naming<'a>,
    pub side: Side,
}

impl Language for Folding<'_> {
    fn rules_out(&self, condition: &Expr) -> bool {
        matches!(&condition.kind, ExprKind::Pure(Pure::HasRepeats, args)
            if !self.naming.has_object_keys(&args[0].ty))
    }

    fn is_free(&self, value: &Expr) -> bool {
        let (to, from) = (&value.ty, &value.operands()[0].ty);
        match value.kind {
            ExprKind::Convert(_) => {
                from.num().is_some() && to.num().is_some() && from.is_wide() == to.is_wide()
            }
            ExprKind::New(_) => self.naming.plan.is_flags(to),
            ExprKind::Member(..) => self.naming.plan.is_flags(from),
            ExprKind::Pure(Pure::Some, _) => !to.is_nested_option(),
            ExprKind::Pure(Pure::Build, _) => self.naming.ty(from) == self.naming.ty(to),
            _ => false,
        }
    }

    fn can_inline(&self, value: &Expr) -> bool {
        match value.kind {
            // In `w.view.setInt8(w.take(1), 7)`, the view would be the one from before the buffer grew.
            ExprKind::Io(..) | ExprKind::Call(..) | ExprKind::Hook(..) => self.side == Side::Read,
            ExprKind::Member(..) | ExprKind::Pure(Pure::Item, _) => true,
            _ => value.ty.num().is_some() || matches!(value.ty, Ty::Bool | Ty::Float(_)),
        }
    }
}
