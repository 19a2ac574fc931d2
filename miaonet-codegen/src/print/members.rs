//! What one language calls the members of each type.

use crate::plan::{Member, Plan, Ty};

/// For each type, the names of its own members, and then those of each variant's.
pub struct Members(Vec<Vec<Vec<String>>>);

impl Members {
    /// `name` is handed each type or variant that has members, and those.
    pub fn new(plan: &Plan, name: impl Fn(&Ty, &[Member]) -> Vec<String>) -> Self {
        let of = |ty: Ty| match plan.members(&ty) {
            [] => Vec::new(),
            members => name(&ty, members),
        };
        let types = plan.type_ids().map(|id| {
            let variants = (0..plan[id].variants().len()).map(|index| Ty::Variant(id, index));
            [Ty::Named(id)].into_iter().chain(variants).map(of).collect()
        });
        Self(types.collect())
    }

    /// The name of each of [`Plan::members`].
    pub fn of(&self, ty: &Ty) -> &[String] {
        match *ty {
            Ty::Named(id) => &self.0[id.0][0],
            Ty::Variant(id, index) => &self.0[id.0][1 + index],
            _ => &[],
        }
    }
}
