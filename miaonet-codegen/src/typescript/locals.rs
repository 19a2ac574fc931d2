//! What a function's locals are called, and which of them need no variable.

use super::naming::Naming;
use crate::plan::{Expr, ExprKind, Function, LocalId, Op, Pure, Stmt, Ty};
use crate::print::camel;
use crate::print::curly::Printed;
use std::collections::HashMap;

pub struct Locals<'a> {
    naming: &'a Naming<'a>,
    function: &'a Function,
    /// The name that each would like.
    hints: Vec<String>,
    reads: Vec<u32>,
    /// What stands for each: its variable, or else its value.
    printed: Vec<Printed>,
    /// The variables in scope, in the order of their declarations.
    scope: Vec<String>,
    /// For each of those, whether it is a constant.
    is_constant: HashMap<String, bool>,
}

impl<'a> Locals<'a> {
    pub fn new(naming: &'a Naming<'a>, function: &'a Function) -> Self {
        let count = function.locals.len();
        let mut reads = vec![0; count];
        function.walk(&mut |expr| {
            if let ExprKind::Local(id) = expr.kind {
                reads[id.0] += 1;
            }
        });
        Self {
            naming,
            function,
            hints: hints(function),
            reads,
            printed: vec![Printed::atom(""); count],
            scope: Vec::new(),
            is_constant: HashMap::new(),
        }
    }

    pub fn get(&self, id: LocalId) -> &Printed {
        &self.printed[id.0]
    }

    /// Gives `id` a variable, whose name hides no other.
    pub fn declare(&mut self, id: LocalId) -> String {
        let hint = &self.hints[id.0];
        let name = std::iter::once(hint.clone())
            .chain((2..).map(|count: u32| format!("{hint}{count}")))
            .find(|name| !self.naming.taken.has(name) && !self.is_constant.contains_key(name))
            .expect("numbers never end");
        let changes = self.function.locals[id.0].is_mutable || self.function.indexes.contains(&id);
        self.is_constant.insert(name.clone(), !changes);
        self.scope.push(name.clone());
        self.printed[id.0] = Printed::atom(&name);
        name
    }

    /// Has `value` stand wherever `id` is read.
    pub fn substitute(&mut self, id: LocalId, value: Printed) {
        self.printed[id.0] = value;
    }

    /// Whether `value` is just the name of a constant.
    pub fn is_constant(&self, value: &Printed) -> bool {
        self.is_constant.get(&value.text) == Some(&true)
    }

    /// Whether `next` has the only use of `id`, and does nothing that matters before it.
    pub fn is_handed_to(&self, id: LocalId, next: Option<&Stmt>) -> bool {
        let Some(
            Stmt::Let(_, value)
            | Stmt::Set(_, value)
            | Stmt::Push { value, .. }
            | Stmt::Return(Some(value))
            | Stmt::If(value, ..),
        ) = next
        else {
            return false;
        };
        self.reads[id.0] == 1 && innermost(value) == Some(id)
    }

    /// Starts a block, and gives what [`Self::leave`] takes at its end.
    pub fn enter(&self) -> usize {
        self.scope.len()
    }

    pub fn leave(&mut self, outer: usize) {
        self.scope.drain(outer..).for_each(|name| _ = self.is_constant.remove(&name));
    }
}

/// The local that `value` only wraps, converts or loads from.
fn innermost(value: &Expr) -> Option<LocalId> {
    match (&value.kind, &value.operands()[..]) {
        (ExprKind::Local(id), _) => Some(*id),
        (
            ExprKind::Not(_)
            | ExprKind::Convert(_)
            | ExprKind::Wrap(_)
            | ExprKind::New(_)
            | ExprKind::Pure(Pure::Some | Pure::Build, _)
            | ExprKind::Io(Op::Number(_), _),
            [only],
        ) => innermost(only),
        _ => None,
    }
}

/// The plan's hints, mended so that the name of a field goes to the variable that has its value.
fn hints(function: &Function) -> Vec<String> {
    let locals = &function.locals;
    let mut hints: Vec<_> = locals.iter().map(|local| camel(&local.name)).collect();
    let mut mend = |stmt: &Stmt| {
        let Stmt::Let(made, value) = stmt else { return };
        let name = &locals[made.0].name;
        value.walk(&mut |part| match (&part.kind, &part.ty, &value.ty) {
            (ExprKind::Local(id), Ty::Builder { .. }, Ty::List(_)) => hints[id.0] = camel(name),
            (ExprKind::Local(id), Ty::Num(_), Ty::Bool | Ty::Float(_))
                if locals[id.0].name == *name =>
            {
                hints[id.0] = camel(&format!("raw_{name}"));
            }
            _ => {}
        });
    };
    function.body.iter().for_each(|stmt| stmt.walk(&mut mend));
    hints
}
