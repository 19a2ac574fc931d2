//! From a layout to a plan. Each wire rule has its reading and its writing side by side.
//!
//! | Files | Job |
//! |---|---|
//! | `types`, `facts`, `hooks` | what holds for a whole protocol |
//! | `build`, `ranged`, `body`, `cursor`, `notes`, `tidy` | making code |
//! | `formula` | the expressions in attributes |
//! | `int`, `source` | stored integers, and the lengths, counts and slots made of them |
//! | `shape`, `scalar`, `blob`, `list`, `option`, `wrapper`, `transform` | a field's value |
//! | `derived`, `variants`, `steps`, `ranges`, `checksum` | a type's steps |

mod blob;
mod body;
mod build;
mod checksum;
mod cursor;
mod derived;
mod facts;
mod formula;
mod hooks;
mod int;
mod list;
mod notes;
mod option;
mod ranged;
mod ranges;
mod scalar;
mod shape;
mod source;
mod steps;
mod tidy;
mod transform;
mod types;
mod variants;
mod wrapper;

use crate::Error;
use crate::plan::{FunctionId, HookId, Message, Plan, Side, TypeId};
use crate::print::Names;
use derived::{Job, Routine, Tagging};
use facts::Facts;
use miaonet_schema::layout::{Table, TypeRef};
use std::collections::HashMap;

/// What the language of a plan can do.
#[derive(Clone, Copy)]
pub struct Target {
    pub has_deflate: bool,
    /// Whether it shows what it reads, and writes nothing.
    pub dissects: bool,
}

/// A plan in the making. The [`TypeId`] of a derived type is its place in the table.
struct Lowering<'t> {
    table: &'t Table,
    target: Target,
    facts: Facts,
    plan: Plan,
    /// What each function is for, by its ID. Those beyond the plan's have yet to be made.
    routines: Vec<Routine>,
    routine_ids: HashMap<String, FunctionId>,
    hook_ids: HashMap<String, HookId>,
    type_names: Names,
    function_names: Names,
    hook_names: Names,
    error: Option<Error>,
}

pub fn plan(mut table: Table, target: Target) -> Result<Plan, Error> {
    if !target.dissects {
        types::add_directions(&mut table);
    }
    let mut lowering = Lowering::new(&table, target);
    for (index, of) in table.types.iter().enumerate() {
        if !of.args.is_empty() {
            continue;
        }
        let mut function = |side| {
            lowering.routine(Routine {
                of: TypeRef(index),
                side,
                tagging: Tagging::Own,
                is_in_bits: false,
                job: Job::Whole,
            })
        };
        let (read, write) =
            (function(Side::Read), (!target.dissects).then(|| function(Side::Write)));
        let context = lowering.context_of(of);
        lowering.plan.types[index].message = Some(Message {
            read,
            write,
            label: of.name,
            is_registry: of.registry,
            context,
            is_framed: of.framed,
            is_open_ended: of.open_ended,
            fixed_len: of.fixed_len,
        });
    }
    while let Some(routine) = lowering.routines.get(lowering.plan.functions.len()).copied() {
        let function = derived::function(&mut lowering, routine);
        lowering.plan.functions.push(function);
    }
    lowering.error.map_or(Ok(lowering.plan), Err)
}

pub fn root_names(table: Table) -> Vec<String> {
    let plan = Lowering::new(&table, Target { has_deflate: true, dissects: false }).plan;
    plan.roots.iter().map(|root| plan[*root].name.clone()).collect()
}

impl<'t> Lowering<'t> {
    fn new(table: &'t Table, target: Target) -> Self {
        let mut lowering = Self {
            table,
            target,
            facts: Facts::of(table),
            plan: Plan {
                roots: table.roots.iter().map(|root| TypeId(root.0)).collect(),
                ..Plan::default()
            },
            routines: Vec::new(),
            routine_ids: HashMap::new(),
            hook_ids: HashMap::new(),
            type_names: Names::ignoring_case(types::RUNTIME_NAMES),
            function_names: Names::ignoring_case(""),
            hook_names: Names::ignoring_case(""),
            error: None,
        };
        lowering.declare_types();
        lowering
    }

    /// The function for `routine`, which is made later if it is new.
    fn routine(&mut self, routine: Routine) -> FunctionId {
        // A source has no `Hash`, and prints all that it holds.
        *self.routine_ids.entry(format!("{routine:?}")).or_insert_with(|| {
            self.routines.push(routine);
            FunctionId(self.routines.len() - 1)
        })
    }

    /// Keeps the first refusal. Lowering goes on with a stand-in, and its result is dropped.
    fn refuse(&mut self, place: String, what: impl Into<String>) {
        self.error.get_or_insert(Error::Unsupported { place, what: what.into() });
    }
}
