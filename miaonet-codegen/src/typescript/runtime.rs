//! The parts of the runtime that a module uses, as one text.
//!
//! In its files, only a declaration starts a line with a letter, and an import takes one line.

use std::collections::HashSet;
use std::sync::LazyLock;

/// In an order in which each constant follows what it is made from.
const FILES: [&str; 16] = [
    include_str!("runtime/error.ts"),
    include_str!("runtime/numbers.ts"),
    include_str!("runtime/keys.ts"),
    include_str!("runtime/addresses.ts"),
    include_str!("runtime/utf8.ts"),
    include_str!("runtime/cursor.ts"),
    include_str!("runtime/reader.ts"),
    include_str!("runtime/writer.ts"),
    include_str!("runtime/message.ts"),
    include_str!("runtime/stream.ts"),
    include_str!("runtime/charsets.ts"),
    include_str!("runtime/encodings.ts"),
    include_str!("runtime/sums.ts"),
    include_str!("runtime/transforms.ts"),
    include_str!("runtime/inflater.ts"),
    include_str!("runtime/inflate.ts"),
];

/// What every module exports.
const PUBLIC: [&str; 6] = ["WireError", "Reader", "Writer", "Deframer", "WirePrefix", "WireType"];

/// A declaration at the top of a file.
struct Declaration {
    name: &'static str,
    /// Its comment, and any empty line above that.
    lead: String,
    /// Without `export`.
    code: String,
}

static DECLARATIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let (mut all, mut lead) = (Vec::<Declaration>::new(), String::new());
    for file in FILES {
        for line in file.lines().filter(|line| !line.starts_with("import ")).chain([""]) {
            let line = line.trim_start_matches("export ");
            if let Some(name) = declared_by(line) {
                all.push(Declaration { name, lead: std::mem::take(&mut lead), code: "".into() });
            }
            if line.is_empty() || is_comment(line) {
                if !(line.is_empty() && lead == "\n") {
                    lead.extend([line, "\n"]);
                }
            } else if let Some(last) = all.last_mut() {
                last.code.extend([&std::mem::take(&mut lead), line, "\n"]);
            }
        }
    }
    all
});

fn declared_by(line: &str) -> Option<&str> {
    let starts =
        ["const ", "let ", "function ", "class ", "abstract class ", "interface ", "type "];
    words(starts.iter().find_map(|start| line.strip_prefix(start))?).next()
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "*/"].iter().any(|start| line.trim_start().starts_with(start))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names that it declares.
pub fn names() -> impl Iterator<Item = &'static str> {
    DECLARATIONS.iter().map(|declaration| declaration.name)
}

/// The declarations that are `used` or `exported`, and all that those need.
///
/// Nothing else is there, or a project that refuses unused names would not compile.
pub fn text<'a>(used: impl Iterator<Item = &'a str>, exported: &[&'a str]) -> String {
    let exported = [&PUBLIC, exported].concat();
    let mut wanted: Vec<&str> = used.chain(exported.iter().copied()).collect();
    let mut seen = HashSet::new();
    while let Some(name) = wanted.pop() {
        if !seen.insert(name) {
            continue;
        }
        if let Some(found) = DECLARATIONS.iter().find(|declaration| declaration.name == name) {
            wanted.extend(found.code.lines().filter(|line| !is_comment(line)).flat_map(words));
        }
    }
    let needed = DECLARATIONS.iter().filter(|declaration| seen.contains(declaration.name));
    needed
        .flat_map(|Declaration { name, lead, code }| {
            [lead.as_str(), if exported.contains(name) { "export " } else { "" }, code]
        })
        .collect()
}
