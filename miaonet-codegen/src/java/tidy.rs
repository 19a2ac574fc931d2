//! Leaves out the locals that nobody would write by hand: second names, and steps that are used once.

use super::source::{Source, array_item, is_option, primitive};
use crate::plan::*;
use crate::print::curly::Printed;
use std::collections::BTreeMap;

/// In expressions. A larger value reads better under its name.
const MAX_INLINED_SIZE: usize = 8;

/// How many statements a [stable](Tidy::is_stable) value may move down.
const MAX_DISTANCE: usize = 3;

pub struct Tidied {
    pub body: Block,
    /// What each local would like to be called, if it is still there.
    pub names: Vec<Option<String>>,
}

struct Tidy<'f> {
    source: &'f Source<'f>,
    function: &'f Function,
    names: Vec<Option<String>>,
    /// The local that each second name stands for.
    originals: BTreeMap<LocalId, LocalId>,
    reads: Vec<usize>,
}

pub fn tidied<'f>(source: &'f Source<'f>, function: &'f Function) -> Tidied {
    let mut tidy = Tidy {
        source,
        function,
        names: function.locals.iter().map(|local| Some(local.name.clone())).collect(),
        originals: BTreeMap::new(),
        reads: vec![0; function.locals.len()],
    };
    let mut body = function.body.clone();
    tidy.drop_needless(&mut body);
    tidy.inline(&mut body);
    Tidied { body, names: tidy.names }
}

impl Tidy<'_> {
    /// Drops second names, and the checks that Java's types have made. It counts the reads that are left.
    fn drop_needless(&mut self, block: &mut Block) {
        block.retain_mut(|stmt| {
            if self.is_needless_check(stmt) || self.take_second_name(stmt) {
                return false;
            }
            self.mark_raw(stmt);
            stmt.exprs_mut().into_iter().for_each(|expr| self.note_reads(expr));
            stmt.blocks_mut().into_iter().for_each(|inner| self.drop_needless(inner));
            true
        });
    }

    fn is_needless_check(&self, stmt: &Stmt) -> bool {
        let Stmt::If(Expr { kind: ExprKind::Pure(Pure::IsInvalid, args), .. }, _, otherwise) = stmt
        else {
            return false;
        };
        otherwise.is_empty() && self.source.is_invalid(&Printed::atom(""), &args[0].ty).is_none()
    }

    /// Says whether `stmt` only gives a local another name, and notes which.
    fn take_second_name(&mut self, stmt: &Stmt) -> bool {
        let Stmt::Let(id, value) = stmt else { return false };
        let (of, is_built) = match &value.kind {
            ExprKind::Pure(Pure::Build, args) if !is_growing_array(&args[0].ty) => (&args[0], true),
            ExprKind::Pure(Pure::Unwrap, args)
                if primitive(&value.ty).is_none() && !is_option(&value.ty) =>
            {
                (&args[0], false)
            }
            _ => (value, false),
        };
        let ExprKind::Local(original) = of.kind else { return false };
        if !self.is_fixed(original) || !self.holds_just(*id, value) {
            return false;
        }
        let original = self.original(original);
        self.originals.insert(*id, original);
        let name = self.names[id.0].take();
        if is_built {
            self.names[original.0] = name;
        }
        true
    }

    /// Leaves a field's name to its value, and not to the number that it is made from.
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
        // The others evaluate their expressions often, or print them twice.
        let is_simple = matches!(
            to,
            Stmt::Let(..)
                | Stmt::Set(..)
                | Stmt::Do(_)
                | Stmt::If(..)
                | Stmt::Push { .. }
                | Stmt::Return(_)
        );
        let is_wanted = self.reads[id.0] == 1 && self.holds_just(*id, value) && is_inlinable(value);
        if !(is_simple && is_wanted && (is_adjacent || is_stable)) {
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
                _ if reads(expr, id) => return self.place(open_operands(expr), id, in_any_order),
                _ if in_any_order || self.is_stable(expr) => {}
                _ => break,
            }
        }
        None
    }

    /// Whether it has no effect, and the same value at any later time.
    fn is_stable(&self, expr: &Expr) -> bool {
        let is_stable = match &expr.kind {
            ExprKind::Local(id) => self.is_fixed(*id),
            // A hook may change a context.
            ExprKind::Member(of, _) if let Ty::Named(id) = of.ty => {
                !matches!(self.source.package.plan[id].kind, Kind::Foreign { .. })
            }
            ExprKind::Pure(pure, _) => matches!(pure, Pure::IdOf | Pure::Item),
            ExprKind::Io(..) | ExprKind::Call(..) | ExprKind::Hook(..) => false,
            _ => true,
        };
        is_stable && expr.operands().into_iter().all(|operand| self.is_stable(operand))
    }

    fn is_fixed(&self, id: LocalId) -> bool {
        !self.function.locals[id.0].is_mutable && !self.function.indexes.contains(&id)
    }

    /// Whether the local that starts as `value` stays that, and has its type.
    fn holds_just(&self, id: LocalId, value: &Expr) -> bool {
        self.is_fixed(id) && self.function.locals[id.0].ty == value.ty
    }
}

/// Whether it is a builder whose array is copied as it fills, and at the end.
pub fn is_growing_array(ty: &Ty) -> bool {
    matches!(ty, Ty::Builder { item, is_sized: false } if array_item(item).is_some())
}

fn reads(expr: &Expr, id: LocalId) -> bool {
    let mut found = false;
    expr.walk(&mut |expr| found |= matches!(expr.kind, ExprKind::Local(local) if local == id));
    found
}

/// Whether it is short, and Java can tell its type with no declaration.
fn is_inlinable(value: &Expr) -> bool {
    let mut size = 0;
    value.walk(&mut |_| size += 1);
    size <= MAX_INLINED_SIZE
        && match value.kind {
            ExprKind::New(_) => matches!(value.ty, Ty::Named(_)),
            ExprKind::Pure(Pure::Item, _) => true,
            ExprKind::Pure(..) | ExprKind::Select(_) => primitive(&value.ty).is_some(),
            _ => true,
        }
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
