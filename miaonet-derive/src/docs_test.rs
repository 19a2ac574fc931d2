//! Keeps the documentation in step with the derive.

use crate::{Errors, attr, expand, model};
use std::fs;
use std::path::Path;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

/// The blocks of code in `page` that are fenced as `language`.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).collect()
}

/// `code` without its comments, attributes and blank lines.
fn essentials(code: &str) -> String {
    let is_noise = |line: &str| line.is_empty() || line.starts_with("//") || line.starts_with("#[");
    code.lines().filter(|line| !is_noise(line.trim())).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_architecture_shows_the_real_expansion() {
    let page = read("docs/architecture.md");
    let [declaration, shown] = blocks(&page, "rust,ignore")[..] else {
        panic!("the page should have a declaration, and then its expansion")
    };
    let (input, errors) = (syn::parse_str(declaration).unwrap(), Errors::default());
    let packet = model::Packet::new(&input, &errors);
    assert!(errors.into_tokens().is_none());

    let code = expand::packet(&packet).to_string().replace("__p ::", "").replace("__", "");
    let real = essentials(&prettyplease::unparse(&syn::parse_file(&code).unwrap()));
    assert!(
        essentials(shown) == real,
        "update docs/architecture.md, keeping its comments, to:\n{real}"
    );
}

#[test]
fn the_reference_lists_every_attribute() {
    let page = read("miaonet-schema/manual/attributes.md");
    let (index, _) = page.split_once("## The laws").unwrap();
    let rows: String = index.lines().filter(|line| line.starts_with('|')).collect();
    for (place, keys) in attr::places() {
        // The parts of `length(…)` and `checksum(…)` are listed with those.
        for key in keys.iter().filter(|_| !place.ends_with("(…)`")) {
            assert!(
                rows.contains(&format!("`{key}`")),
                "list `{key}`, on {place}, in attributes.md"
            );
        }
    }
}
