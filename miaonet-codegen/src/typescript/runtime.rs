//! The parts of the runtime that a module uses, as one text.

const FILES: [&str; 8] = [
    include_str!("runtime/error.ts"),
    include_str!("runtime/values.ts"),
    include_str!("runtime/text.ts"),
    include_str!("runtime/cursor.ts"),
    include_str!("runtime/reader.ts"),
    include_str!("runtime/writer.ts"),
    include_str!("runtime/message.ts"),
    include_str!("runtime/stream.ts"),
];

/// What every module exports. The rest is its own.
const PUBLIC: [&str; 6] =
    ["WireError", "Reader", "Writer", "Deframer", "WirePrefix", "WireStreamed"];

/// A declaration at the top of a file, with the comment and the gap before it.
struct Declaration {
    name: &'static str,
    text: String,
}

fn declared_by(line: &str) -> Option<&str> {
    let line = line.strip_prefix("export ").unwrap_or(line);
    let rest = ["const ", "let ", "function ", "class ", "abstract class ", "interface ", "type "]
        .iter()
        .find_map(|word| line.strip_prefix(word))?;
    words(rest).next()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn declarations() -> Vec<Declaration> {
    let (mut all, mut before): (Vec<Declaration>, _) = (Vec::new(), String::new());
    for line in FILES
        .iter()
        .flat_map(|file| file.lines().chain([""]))
        .filter(|line| !line.starts_with("import "))
    {
        if let Some(name) = declared_by(line) {
            let line =
                if PUBLIC.contains(&name) { line } else { line.trim_start_matches("export ") };
            all.push(Declaration { name, text: std::mem::take(&mut before) + line + "\n" });
        } else if line.is_empty() || line.starts_with('/') {
            before.extend(
                [line, "\n"]
                    .into_iter()
                    .filter(|_| !(line.is_empty() && before == "\n"))
                    .collect::<Vec<_>>(),
            );
        } else if let Some(last) = all.last_mut() {
            last.text.extend([&std::mem::take(&mut before), line, "\n"]);
        }
    }
    all
}

/// The names that it declares.
pub fn names() -> impl Iterator<Item = &'static str> {
    declarations().into_iter().map(|declaration| declaration.name)
}

/// The functions and constructors that `code` calls.
fn called(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    lines
        .flat_map(|line| line.split_inclusive('('))
        .filter_map(|start| words(start.strip_suffix('(')?).last())
}

/// All that `code` needs. Nothing else is there, or a project that refuses unused names would not compile.
pub fn for_code(code: &str) -> String {
    let (all, mut mentioned) =
        (declarations(), called(code).chain(PUBLIC).collect::<std::collections::HashSet<_>>());
    let mut is_used = vec![false; all.len()];
    while let Some(index) =
        (0..all.len()).find(|index| !is_used[*index] && mentioned.contains(all[*index].name))
    {
        is_used[index] = true;
        let code_lines = all[index].text.lines().filter(|line| !line.trim_start().starts_with('/'));
        mentioned.extend(code_lines.flat_map(words));
    }
    let used = all.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    used.map(|(declaration, _)| declaration.text.as_str()).collect::<String>().trim_start().into()
}
