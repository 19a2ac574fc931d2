//! Leaves out the locals that nobody would write by hand: aliases, and values that are used once.

use super::{Names, camel};
use crate::plan::*;
use std::collections::BTreeMap;

/// The most nodes in a value that is inlined. A larger one reads better under its name.
const MAX_INLINED_SIZE: usize = 8;

/// How many statements a [stable](Folder::is_stable) value may move down.
const MAX_DISTANCE: usize = 3;

/// What folding must know of a language, which must evaluate operands from left to right.
pub trait Language {
    /// Whether its types see to it that `condition` never holds.
    fn rules_out(&self, condition: &Expr) -> bool;

    /// Whether it spells `value`, which has one operand, as just that operand.
    fn is_free(&self, value: &Expr) -> bool;

    /// Whether `value` means the same with no declaration to give its type.
    fn can_inline(&self, value: &Expr) -> bool;
}

pub struct Folded {
    pub body: Block,
    /// What each local would like to be called, if it is still there.
    pub names: Vec<Option<String>>,
}

impl Folded {
    /// A variable for each local, all in one scope. One that was folded away gets an empty name.
    pub fn variables(&self, scope: &mut Names) -> Vec<String> {
        let mut claim = |wanted: &str| scope.claim_numbered(&camel(wanted));
        self.names.iter().map(|it| it.as_deref().map(&mut claim).unwrap_or_default()).collect()
    }
}

struct Folder<'f> {
    language: &'f dyn Language,
    plan: &'f Plan,
    function: &'f Function,
    names: Vec<Option<String>>,
    /// The local that each alias stands for.
    originals: BTreeMap<LocalId, LocalId>,
    reads: Vec<usize>,
}

pub fn folded(language: &dyn Language, plan: &Plan, function: &Function) -> Folded {
    let mut folder = Folder {
        language,
        plan,
        function,
        names: function.locals.iter().map(|local| Some(local.name.clone())).collect(),
        originals: BTreeMap::new(),
        reads: vec![0; function.locals.len()],
    };
    let mut body = function.body.clone();
    folder.drop_needless(&mut body);
    folder.inline(&mut body);
    Folded { body, names: folder.names }
}

impl Folder<'_> {
    /// Drops aliases, and the checks that the language's types have made. It counts the reads that are left.
    fn drop_needless(&mut self, block: &mut Block) {
        block.retain_mut(|stmt| {
            if self.is_needless_check(stmt) || self.take_alias(stmt) {
                return false;
            }
            self.mark_raw(stmt);
            stmt.exprs_mut().into_iter().for_each(|expr| self.note_reads(expr));
            stmt.blocks_mut().into_iter().for_each(|inner| self.drop_needless(inner));
            true
        });
    }

    fn is_needless_check(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::If(condition, _, otherwise)
            if otherwise.is_empty() && self.language.rules_out(condition))
    }

    /// Says whether `stmt` only gives a local another name, and notes which.
    fn take_alias(&mut self, stmt: &Stmt) -> bool {
        let Stmt::Let(id, value) = stmt else { return false };
        let of = match value.operands()[..] {
            [only] if self.language.is_free(value) => only,
            _ => value,
        };
        let ExprKind::Local(original) = of.kind else { return false };
        if !self.function.is_fixed(original) || !self.holds_just(*id, value) {
            return false;
        }
        let original = self.original(original);
        self.originals.insert(*id, original);
        let name = self.names[id.0].take();
        if matches!(of.ty, Ty::Builder { .. }) {
            self.names[original.0] = name;
        }
        true
    }

    /// Where a field's value is made from a number of the same name, calls that number `raw_…`.
    fn mark_raw(&mut self, stmt: &Stmt) {
        let Stmt::Let(made, value) = stmt else { return };
        let locals = &self.function.locals;
        value.walk(&mut |part| {
            if let (ExprKind::Local(id), Ty::Num(_)) = (&part.kind, &part.ty)
                && locals[id.0].name == locals[made.0].name
                && let Some(name) = &mut self.names[id.0]
            {
                *name = format!("raw_{}", locals[id.0].name);
            }
        });
    }

    fn original(&self, id: LocalId) -> LocalId {
        self.originals.get(&id).copied().unwrap_or(id)
    }

    fn note_reads(&mut self, expr: &mut Expr) {
        if let ExprKind::Local(id) = &mut expr.kind {
            *id = self.original(*id);
            self.reads[id.0] += 1;
        }
        expr.operands_mut().into_iter().for_each(|operand| self.note_reads(operand));
    }

    fn inline(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().into_iter().for_each(|inner| self.inline(inner));
            while let Some(distance) = (block.iter().rev().take(MAX_DISTANCE).enumerate())
                .position(|(between, earlier)| self.move_value(earlier, between == 0, &mut stmt))
            {
                block.remove(block.len() - 1 - distance);
            }
            block.push(stmt);
        }
    }

    /// If `from` binds a local that only `to` reads, it puts the value there, and says so.
    fn move_value(&mut self, from: &Stmt, is_adjacent: bool, to: &mut Stmt) -> bool {
        let Stmt::Let(id, value) = from else { return false };
        let is_stable = self.is_stable(value);
        let can_take = match to {
            // A sized list has no room for an item that will fail to decode, so that must come first.
            Stmt::Push { builder, .. } => {
                is_stable || matches!(builder.ty, Ty::Builder { is_sized: false, .. })
            }
            Stmt::Let(..) | Stmt::Set(..) | Stmt::Do(_) | Stmt::If(..) | Stmt::Return(_) => true,
            // These evaluate their expressions often, or print them twice.
            _ => false,
        };
        let is_wanted = self.reads[id.0] == 1
            && self.holds_just(*id, value)
            && size(value) <= MAX_INLINED_SIZE
            && self.language.can_inline(value);
        if !(can_take && is_wanted && (is_adjacent || is_stable)) {
            return false;
        }
        let Some(place) = self.place(to.exprs_mut(), *id, is_stable) else { return false };
        *place = value.clone();
        self.names[id.0] = None;
        true
    }

    /// Where `exprs` read `id`, if they always do and, unless `in_any_order`, before any effect.
    fn place<'e>(
        &self,
        exprs: Vec<&'e mut Expr>,
        id: LocalId,
        in_any_order: bool,
    ) -> Option<&'e mut Expr> {
        for expr in exprs {
            match expr.kind {
                ExprKind::Local(local) if local == id => return Some(expr),
                ExprKind::Local(_) => {}
                _ if expr.any(|it| it.is_local(id)) => {
                    return self.place(open_operands(expr), id, in_any_order);
                }
                _ if in_any_order || self.is_stable(expr) => {}
                _ => break,
            }
        }
        None
    }

    /// Whether it has no effect, and the same value at any later time.
    fn is_stable(&self, expr: &Expr) -> bool {
        let is_stable = match &expr.kind {
            ExprKind::Local(id) => self.function.is_fixed(*id),
            // A hook may change a context.
            ExprKind::Member(of, _) => !self.plan.is_foreign(&of.ty),
            ExprKind::Pure(pure, _) => matches!(pure, Pure::IdOf | Pure::Item),
            ExprKind::Io(..) | ExprKind::Call(..) | ExprKind::Hook(..) => false,
            _ => true,
        };
        is_stable && expr.operands().into_iter().all(|operand| self.is_stable(operand))
    }

    /// Whether the local that starts as `value` stays that, and has its type.
    fn holds_just(&self, id: LocalId, value: &Expr) -> bool {
        self.function.is_fixed(id) && self.function.locals[id.0].ty == value.ty
    }
}

fn size(expr: &Expr) -> usize {
    1 + expr.operands().into_iter().map(size).sum::<usize>()
}

/// The operands that are evaluated just once, in order, and that gain nothing from a name.
fn open_operands(expr: &mut Expr) -> Vec<&mut Expr> {
    use Pure::*;

    let count = match &expr.kind {
        ExprKind::New(parts) if parts.len() > 1 => 0,
        ExprKind::Select(_) | ExprKind::Binary(Binary::And | Binary::Or, ..) => 1,
        ExprKind::Pure(Some | IsSome | IdOf | Builder | FloatOf | FloatBits, _) => 1,
        ExprKind::Pure(..) => 0,
        _ => usize::MAX,
    };
    expr.operands_mut().into_iter().take(count).collect()
}
