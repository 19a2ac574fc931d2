//! The crate's modules are layers, and imports run one way.

use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest. Each may name only those before it.
const LAYERS: &[&str] = &[
    "heap",
    "error",
    "raw",
    "stack",
    "budget",
    "number",
    "layout",
    "checksum",
    "transform",
    "wire",
    "types",
    "stream",
    "views",
    "json",
    "reflect",
    "stand_in",
    "protocols",
    "manual",
];

fn files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path];
    }
    fs::read_dir(path).unwrap().flat_map(|entry| files(entry.unwrap().path())).collect()
}

fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first segment of each path in the use tree that `tree` starts with.
fn heads(tree: &str) -> Vec<&str> {
    let Some(group) = tree.strip_prefix('{') else { return words(tree).take(1).collect() };
    let (mut found, mut depth) = (heads(group), 0);
    for (at, c) in group.char_indices() {
        match (c, depth) {
            ('}', 0) => break,
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            (',', 0) if !group[at + 1..].trim_start().starts_with('}') => {
                found.extend(words(&group[at..]).next());
            }
            _ => {}
        }
    }
    found
}

/// What `code`, which is `depth` modules down, names in the crate's root. A macro's `$crate` is in
/// its user's code.
fn named_in_root(code: &str, depth: usize) -> Vec<&str> {
    let upwards = "super::".repeat(depth);
    let roots = ["crate::", "miaonet_schema::", &upwards].map(|root| code.match_indices(root));
    let paths = roots.into_iter().flatten().filter(|(at, _)| !code[..*at].ends_with('$'));
    paths.flat_map(|(at, root)| heads(&code[at + root.len()..])).collect()
}

/// The layers that `name` is, or that `lib.rs` takes it from.
fn layers_of(name: &str, lib: &str) -> Vec<usize> {
    let public = lib.split("pub mod __private").next().unwrap();
    let exports = public.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
    let sources = exports.filter(|tree| words(tree).skip(1).any(|word| word == name));
    let names = sources.filter_map(|tree| words(tree).next());
    let position = |name| LAYERS.iter().position(|layer| *layer == name);
    position(name).map_or_else(|| names.filter_map(position).collect(), |layer| vec![layer])
}

#[test]
fn imports_run_one_way() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code(&src.join("lib.rs"));
    let (mut upwards, mut seen) = (Vec::new(), 0);
    for file in files(src.clone()).iter().filter(|file| !file.ends_with("src/lib.rs")) {
        let module = file.strip_prefix(&src).unwrap().with_extension("");
        let top = module.iter().next().unwrap();
        let own = LAYERS.iter().position(|layer| top == *layer);
        let own = own.unwrap_or_else(|| panic!("{top:?} needs a place among the layers"));
        let depth = module.iter().filter(|part| *part != "mod").count();
        // Unit tests stand above all of it.
        let code = if module.ends_with("tests") { String::new() } else { code(file) };
        for name in named_in_root(&code, depth) {
            seen += 1;
            if layers_of(name, &lib).iter().any(|layer| *layer > own) {
                upwards.push(format!("{} names {name}", module.display()));
            }
        }
    }
    assert_eq!(upwards, [""; 0]);
    assert!(seen > 200, "only {seen} imports were found");
}

#[test]
fn an_import_is_seen_however_it_is_spelled() {
    let code =
        "use crate::{error::{A, B}, wire::C, }; crate::Trace::of(); $crate::x; super::super::views";
    assert_eq!(named_in_root(code, 2), ["error", "wire", "Trace", "views"]);
    let lib = "pub use error::Error; pub use wire::trace::{Span, Trace};";
    assert_eq!([layers_of("Trace", lib), layers_of("views", lib)], [[9], [12]]);
}
