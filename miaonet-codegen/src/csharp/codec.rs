//! The class that holds the plan's functions, and what they share.

use super::function::{self, Printer};
use super::naming::Naming;
use super::number;
use crate::plan::{Num, Ty, TypeId};
use crate::print::{Code, Names};
use std::collections::BTreeMap;

/// Up to this many ranges of IDs are one pattern. More are a `switch`, which nests no deeper for them.
const RANGES_IN_A_PATTERN: usize = 6;

/// The constants and helpers that functions have asked for.
#[derive(Default)]
pub struct Shared {
    names: Names,
    /// The name of each, by its type and value.
    constants: BTreeMap<(String, String), String>,
    lookups: BTreeMap<TypeId, String>,
    wide_ids: BTreeMap<TypeId, String>,
}

pub fn declare(code: &mut Code, naming: &Naming<'_>, names: Names) {
    let mut shared = Shared { names, ..Shared::default() };
    code.gap();
    code.open("internal static class Codec\n{");
    for id in naming.plan.function_ids() {
        function::declare(code, naming, &mut shared, id);
    }
    for (id, name) in &naming.probes {
        Printer::new(naming, &mut shared, *id).probe(code, name);
    }
    for (id, name) in shared.lookups.clone() {
        shared.lookup_function(code, naming, id, &name);
    }
    if !shared.constants.is_empty() {
        code.gap();
    }
    for ((ty, value), name) in &shared.constants {
        code.line(format!("private static readonly {ty} {name} = {value};"));
    }
    code.close("}");
}

impl Shared {
    /// The name of a field that holds `value`, which is made once.
    pub fn constant(&mut self, hint: &str, ty: &str, value: String) -> String {
        let entry = self.constants.entry((ty.into(), value));
        entry.or_insert_with(|| self.names.claim_numbered(hint)).clone()
    }

    /// The name of the function that gives the variant of a bare enum with some ID, or null.
    pub fn lookup(&mut self, naming: &Naming<'_>, id: TypeId) -> String {
        let name = || self.names.claim(&format!("Find{}", naming.plan[id].name));
        self.lookups.entry(id).or_insert_with(name).clone()
    }

    /// The name of the array of an enum's IDs, if some exceed 64 bits. Its C# values index that array.
    pub fn wide_ids(&mut self, naming: &Naming<'_>, id: TypeId) -> String {
        if let Some(name) = self.wide_ids.get(&id) {
            return name.clone();
        }
        let ids: Vec<_> = naming.plan[id].ids().map(|id| number::assigned(&id.into())).collect();
        let ty = naming.outside().ty(&Ty::Num(Num::Big)) + "[]";
        let name = self.constant("Ids", &ty, format!("{{ {} }}", ids.join(", ")));
        self.wide_ids.entry(id).or_insert(name).clone()
    }

    fn lookup_function(&mut self, code: &mut Code, naming: &Naming<'_>, id: TypeId, name: &str) {
        let (ty, num) = (&naming.plan[id].name, naming.plan[id].id_num());
        let head =
            format!("private static {ty}? {name}({} id)", naming.outside().ty(&Ty::Num(num)));
        let mut ids: Vec<_> = naming.plan[id].ids().collect();
        ids.sort_unstable();
        let ranges: Vec<_> = ids.chunk_by(|id, next| id + 1 == *next).collect();
        code.gap();
        if num == Num::Big {
            let (array, ids) = (naming.outside().library("Array"), self.wide_ids(naming, id));
            code.line(format!(
                "{head} => {array}.IndexOf({ids}, id) is >= 0 and int at ? ({ty})at : null;"
            ));
        } else if ranges.is_empty() {
            code.line(format!("{head} => null;"));
        } else if ranges.len() <= RANGES_IN_A_PATTERN {
            let pattern = |range: &&[i128]| match range {
                [first, .., last] => format!(">= {first} and <= {last}"),
                _ => range[0].to_string(),
            };
            let patterns: Vec<_> = ranges.iter().map(pattern).collect();
            code.line(format!("{head} => id is {} ? ({ty})id : null;", patterns.join(" or ")));
        } else {
            code.open(format!("{head}\n{{"));
            code.open("switch (id)\n{");
            for ids in ids.chunks(8) {
                code.line(ids.iter().map(|id| format!("case {id}:")).collect::<Vec<_>>().join(" "));
            }
            code.line(format!("    return ({ty})id;\ndefault:\n    return null;"));
            code.close("}");
            code.close("}");
        }
    }
}
