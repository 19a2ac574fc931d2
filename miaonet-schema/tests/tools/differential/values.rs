//! Compares values of different types, by what `Debug` prints of them.

/// The numbers, bools and texts of a value, and each name with the number of those before it.
#[derive(Default)]
struct Contents<'a> {
    atoms: Vec<&'a str>,
    names: Vec<(&'a str, usize)>,
}

impl<'a> Contents<'a> {
    fn of(printed: &'a str) -> Self {
        let mut contents = Self::default();
        for word in words(printed).filter(|word| !matches!(*word, "Some" | "None")) {
            let is_atom = matches!(word, "true" | "false" | "NaN" | "inf");
            if word.starts_with(char::is_alphabetic) && !is_atom {
                contents.names.push((word, contents.atoms.len()));
            } else {
                contents.atoms.push(word);
            }
        }
        contents
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || "()[]{}<>,:;".contains(c);
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Whether both hold the same data, and each name that `new_source` still has is on the same data.
pub fn agree(was: &str, now: &str, new_source: &str) -> bool {
    let (was, now) = (Contents::of(was), Contents::of(now));
    let mut kept = was.names.iter().filter(|(name, _)| words(new_source).any(|word| word == *name));
    was.atoms == now.atoms && kept.all(|name| now.names.contains(name))
}

#[test]
fn names_may_change_and_data_may_not() {
    assert!(agree("P { a: [1, 2] }", "P { at: V { x: 1, y: 2 }, z: None }", "P at V x y z"));
    assert!(!agree("P { a: 1 }", "P { a: -1 }", "P a"));
    assert!(!agree("P { a: 1, b: 2 }", "P { b: 1, a: 2 }", "P b a"));
    assert!(!agree("Yes", "No", "enum P { No, Yes }"));
}
