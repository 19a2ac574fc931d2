//! What a function's locals are called.

use crate::plan::{Function, LocalId};
use crate::print::{Names, Printed, camel};
use std::collections::HashMap;

pub struct Locals<'a> {
    /// The module's names, and the variables in scope.
    pub scope: &'a mut Names,
    function: &'a Function,
    /// The name that each would like.
    hints: Vec<Option<String>>,
    /// What stands for each: its variable, or else its value.
    printed: Vec<Printed>,
    /// Whether the latest variable of each name is a constant.
    is_constant: HashMap<String, bool>,
}

impl<'a> Locals<'a> {
    pub fn new(scope: &'a mut Names, function: &'a Function, hints: Vec<Option<String>>) -> Self {
        let printed = vec![Printed::atom(""); hints.len()];
        Self { scope, function, hints, printed, is_constant: HashMap::new() }
    }

    pub fn get(&self, id: LocalId) -> &Printed {
        &self.printed[id.0]
    }

    /// Gives `id` a variable, whose name hides no other.
    pub fn declare(&mut self, id: LocalId) -> String {
        let hint = camel(self.hints[id.0].as_ref().expect("it was not folded away"));
        let name = self.scope.claim_numbered(&hint);
        self.is_constant.insert(name.clone(), self.function.is_fixed(id));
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
}
