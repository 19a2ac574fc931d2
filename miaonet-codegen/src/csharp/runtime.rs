//! The runtime, from the source files beside this one.

use super::library;
use super::naming::Naming;
use crate::plan::{Op, Purpose, Transform};

/// What each source file starts with.
const PLACEHOLDER: &str = "namespace Protocol";

macro_rules! sources {
    ($($name:literal)*) => {
        &[$(include_str!(concat!("runtime/", $name, ".cs"))),*]
    };
}

/// The parts that the protocol needs, in its namespace.
pub fn source(naming: &Naming<'_>) -> String {
    let plan = naming.plan;
    let compresses = plan.uses(|op| {
        matches!(op, Op::Transform(Transform::Deflate | Transform::Zlib | Transform::Gzip))
    });
    let parts: [(bool, &[&str]); 6] = [
        (true, sources!("WireException" "Deframer" "Collections" "Values" "SipHash" "Limits")),
        (true, sources!("Reader" "Writer" "Regions" "Numbers" "Text" "Bytes" "Crc")),
        (plan.uses(|op| matches!(op, Op::Transform(_))), sources!("Transforms")),
        (compresses, sources!("Flate" "Inflater")),
        (naming.has_codecs, sources!("Hooking")),
        (
            plan.hooks.iter().any(|hook| matches!(hook.purpose, Purpose::Encoding(..))),
            sources!("CodePages"),
        ),
    ];
    let needed = parts.into_iter().filter(|part| part.0).flat_map(|part| part.1);
    let placed = needed.map(|source| {
        let body = source.strip_prefix(PLACEHOLDER).expect("each part starts with its namespace");
        let body = if naming.hides_library { qualified(body) } else { body.replace('\r', "") };
        format!("namespace {}{body}", naming.namespace)
    });
    placed.collect::<Vec<_>>().join("\n")
}

/// `source` with the library's names in full. Its `using` lines go, so that a name which `library`
/// lacks is a compile error, and not silently a user's type.
fn qualified(source: &str) -> String {
    let mut out = String::new();
    for line in source.lines() {
        if let Some(namespace) = line.strip_prefix("    using ").and_then(|it| it.strip_suffix(';'))
        {
            let is_there =
                |class: &&str| class.rsplit_once('.').is_some_and(|it| it.0 == namespace);
            if let Some(class) = library::EXTENSIONS.into_iter().find(is_there) {
                out += &format!("    using static global::{class};\n");
            }
        } else if line.trim_start().starts_with("//") {
            out.extend([line, "\n"]);
        } else {
            out.extend([&qualified_line(line), "\n"]);
        }
    }
    out
}

fn qualified_line(line: &str) -> String {
    let (mut out, is_word) = (String::new(), |c: char| c.is_ascii_alphanumeric() || c == '_');
    for piece in line.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let full = library::full_name(word, piece.ends_with('<')).filter(|_| !out.ends_with('.'));
        out.extend([full.as_deref().unwrap_or(word), &piece[word.len()..]]);
    }
    out
}
