//! Prints a plan as one ES module, with the hooks in a second.

mod expr;
mod fold;
mod function;
mod hooks;
mod io;
mod locals;
mod naming;
mod pure;
mod runtime;
mod shared;
mod types;

use crate::plan::Plan;
use crate::print::curly::{doc_comment, upsets_comments};
use crate::print::{self, Code};
use crate::{Error, File, Generator};
use naming::Naming;
use shared::Shared;

const INDENT: &str = "  ";

pub fn files(plan: &Plan, generator: &Generator, hooks: Option<&str>) -> Result<Vec<File>, Error> {
    let stem = generator.namespace.as_deref().unwrap_or(&generator.name);
    print::check_name(stem)?;
    let naming = Naming::new(plan);
    let text = module(&naming, &generator.name, stem);
    let mut files = vec![File { path: format!("{stem}.ts"), text, is_stub: false }];
    if plan.needs_hooks() {
        let text = match hooks {
            Some(filled) => hooks::moved(filled, stem),
            None => hooks::stub(&naming, stem),
        };
        files.push(File { path: format!("{stem}.hooks.ts"), text, is_stub: true });
    }
    Ok(files)
}

fn module(naming: &Naming, protocol: &str, stem: &str) -> String {
    let (plan, mut code, mut shared) = (naming.plan, Code::new(INDENT), Shared::default());
    code.line(format!("// {}", print::header(protocol)));
    if plan.needs_hooks() {
        code.gap();
        code.line(format!("import * as hooks from \"./{stem}.hooks.js\";"));
    }
    plan.type_ids().for_each(|id| types::declare(&mut code, naming, id));
    let mut names = naming.taken.clone();
    plan.function_ids()
        .for_each(|id| function::define(&mut code, naming, &mut shared, &mut names, id));
    shared.declare(&mut code, plan);
    code.gap();
    code.line("// The rest is the runtime, as far as this protocol needs it.");
    code.gap();
    let has_messages = plan.types.iter().any(|ty| ty.message.is_some());
    let used = shared.runtime.iter().map(String::as_str);
    let used = used.chain(types::RUNTIME.into_iter().filter(|_| has_messages));
    code.line(runtime::text(used, &hooks::helpers(plan)).trim_start());
    code.finish()
}

/// Prints a doc comment, from which no text can get out.
fn doc(code: &mut Code, lines: &[String]) {
    let clean = |line: &String| {
        line.replace("*/", "*\\/").replace('@', "\\@").replace(upsets_comments, " ")
    };
    doc_comment(code, &lines.iter().map(clean).collect::<Vec<_>>());
}
