//! From a layout to a plan.

use crate::Error;
use crate::plan::Plan;
use miaonet_schema::layout::Table;

/// What the language of a plan can do.
#[derive(Clone, Copy)]
pub struct Target {
    pub has_deflate: bool,
    pub dissects: bool,
}

pub fn plan(_: Table, _: Target) -> Result<Plan, Error> {
    Err(Error::Unsupported { place: String::new(), what: "anything yet".into() })
}

pub fn root_names(table: Table) -> Vec<String> {
    table.roots.iter().map(|root| table[*root].name.into()).collect()
}
