//! Prints a plan as one ES module, with the hooks in a second.

mod expr;
mod function;
mod hooks;
mod naming;
mod ops;
mod runtime;
mod types;

use crate::plan::{Plan, TypeId};
use crate::print::{self, Code};
use crate::{Error, File, Generator};
use function::Shared;
use naming::Naming;

const INDENT: &str = "  ";

pub fn files(plan: &Plan, generator: &Generator, hooks: Option<&str>) -> Result<Vec<File>, Error> {
    let stem = generator.namespace.as_deref().unwrap_or(&generator.name);
    print::check_name(stem)?;
    let naming = Naming::new(plan);
    let (mut declarations, mut functions, mut shared) =
        (Code::new(INDENT), Code::new(INDENT), Shared::default());
    (0..plan.types.len()).for_each(|id| types::declare(&mut declarations, &naming, TypeId(id)));
    (0..plan.functions.len())
        .for_each(|index| function::define(&mut functions, &naming, &mut shared, index));
    let own = [declarations.finish(), shared.finish(plan), functions.finish()]
        .join("\n")
        .replace("\n\n\n", "\n\n");
    let import = if plan.needs_hooks() {
        format!("\nimport * as hooks from \"./{stem}.hooks.js\";\n")
    } else {
        String::new()
    };
    let text = format!(
        "// {}\n{import}\n{own}\n// What follows is the same for every protocol.\n\n{}",
        print::header(&generator.name),
        runtime::for_code(&own)
    );
    let mut files = vec![File { path: format!("{stem}.ts"), text, is_stub: false }];
    if plan.needs_hooks() {
        let moved = |text: &str| {
            text.replace(&format!("\"./{}.js\"", generator.name), &format!("\"./{stem}.js\""))
        };
        files.push(File {
            path: format!("{stem}.hooks.ts"),
            text: hooks.map_or_else(|| hooks::stub(&naming, stem), moved),
            is_stub: true,
        });
    }
    Ok(files)
}

/// Prints a doc comment, from which no text can get out.
fn doc(code: &mut Code, lines: &[String]) {
    let clean = |line: &String| {
        line.replace("*/", "*\\/")
            .replace('@', "\\@")
            .replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
    };
    match &lines.iter().map(clean).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => code.line(format!("/** {only} */")),
        all => code.line(
            all.iter().fold("/**\n".to_owned(), |text, line| {
                text + format!(" * {line}").trim_end() + "\n"
            }) + " */",
        ),
    }
}
