//! What a function's locals are called.

use super::naming::Naming;
use crate::plan::{Function, LocalId};
use crate::print::camel;
use crate::print::curly::Printed;
use std::collections::HashMap;

pub struct Locals<'a> {
    naming: &'a Naming<'a>,
    function: &'a Function,
    /// The name that each would like.
    hints: Vec<Option<String>>,
    /// What stands for each: its variable, or else its value.
    printed: Vec<Printed>,
    /// The variables in scope, in the order of their declarations.
    scope: Vec<String>,
    /// For each of those, whether it is a constant.
    is_constant: HashMap<String, bool>,
}

impl<'a> Locals<'a> {
    pub fn new(naming: &'a Naming<'a>, function: &'a Function, hints: Vec<Option<String>>) -> Self {
        Self {
            naming,
            function,
            printed: vec![Printed::atom(""); hints.len()],
            hints,
            scope: Vec::new(),
            is_constant: HashMap::new(),
        }
    }

    pub fn get(&self, id: LocalId) -> &Printed {
        &self.printed[id.0]
    }

    /// Gives `id` a variable, whose name hides no other.
    pub fn declare(&mut self, id: LocalId) -> String {
        let hint = camel(self.hints[id.0].as_ref().expect("it was not folded away"));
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

    /// Starts a block, and gives what [`Self::leave`] takes at its end.
    pub fn enter(&self) -> usize {
        self.scope.len()
    }

    pub fn leave(&mut self, outer: usize) {
        self.scope.drain(outer..).for_each(|name| _ = self.is_constant.remove(&name));
    }
}
