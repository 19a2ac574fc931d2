//! Prints a plan as Java: a file for each type, one for its codec, and the runtime.

mod body;
mod codec;
mod doc;
mod enums;
mod expr;
mod fold;
mod hooks;
mod number;
mod package;
mod records;
mod recursion;
mod runtime;
mod source;
mod split;
mod unions;

use crate::plan::{Kind, Plan};
use crate::{Error, File, Generator};
use package::Package;

pub fn files(plan: &Plan, generator: &Generator, hooks: Option<&str>) -> Result<Vec<File>, Error> {
    let package = Package::new(plan, generator)?;
    let mut files = Vec::new();
    for id in plan.type_ids() {
        match &plan[id].kind {
            Kind::Record(_) => files.push(records::record_file(&package, id)),
            Kind::Flags { int, flags } => {
                files.push(records::flags_file(&package, id, *int, flags))
            }
            Kind::Enum { id: num, .. } => files.extend(enums::files(&package, id, *num)),
            Kind::Union(_) => files.push(unions::file(&package, id)),
            Kind::Foreign { .. } => {}
        }
        files.extend(codec::file(&package, id));
    }
    if plan.needs_hooks() {
        files.extend(hooks::files(&package, hooks));
    }
    files.extend(runtime::files(&package));
    Ok(files)
}
