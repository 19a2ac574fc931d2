//! Prints a plan as Lua.

use crate::plan::Plan;
use crate::{Error, File, Generator};

pub fn files(_: &Plan, generator: &Generator, _: Option<&str>) -> Result<Vec<File>, Error> {
    Err(Error::Unsupported { place: generator.name.clone(), what: "Lua yet".into() })
}
