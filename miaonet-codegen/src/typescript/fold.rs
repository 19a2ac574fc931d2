//! Which locals TypeScript can do without.

use super::naming::{Naming, is_bigint, is_nested};
use crate::plan::{Expr, ExprKind, Kind, Pure, Side, Ty};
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
        let is_flags = |ty| matches!(self.naming.kind(ty), Some(Kind::Flags { .. }));
        match value.kind {
            ExprKind::Convert(_) => {
                from.num().is_some() && to.num().is_some() && is_bigint(from) == is_bigint(to)
            }
            ExprKind::New(_) => is_flags(to),
            ExprKind::Member(..) => is_flags(from),
            ExprKind::Pure(Pure::Some, _) => !is_nested(to),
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
