//! Which of the plan's locals and checks Java can do without.

use super::source::{Source, is_growing_array, primitive};
use crate::plan::{Expr, ExprKind, Pure, Ty};
use crate::print::Printed;
use crate::print::fold::Language;

impl Language for Source<'_> {
    fn rules_out(&self, condition: &Expr) -> bool {
        matches!(&condition.kind, ExprKind::Pure(Pure::IsInvalid, args)
            if self.is_invalid(&Printed::atom(""), &args[0].ty).is_none())
    }

    fn is_free(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Pure(Pure::Build, args) => !is_growing_array(&args[0].ty),
            ExprKind::Pure(Pure::Unwrap, _) => {
                primitive(&value.ty).is_none() && !value.ty.is_option()
            }
            _ => false,
        }
    }

    /// A `null`, or a class's `<>`, takes its type from where it stands.
    fn can_inline(&self, value: &Expr) -> bool {
        match value.kind {
            ExprKind::New(_) => matches!(value.ty, Ty::Named(_)),
            ExprKind::Pure(Pure::Item, _) => true,
            ExprKind::Pure(..) | ExprKind::Select(_) => primitive(&value.ty).is_some(),
            _ => true,
        }
    }
}
