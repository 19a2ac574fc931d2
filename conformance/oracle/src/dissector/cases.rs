//! The cases that have bytes to decode.

use crate::notation::parse_bytes;
use anyhow::{Context, Result, bail, ensure};
use corpus::{Root, Suite};
use std::fs;
use std::path::Path;

pub struct Case {
    /// Whether it starts from a fresh context, and not from the one that the last case left.
    pub is_fresh: bool,
    /// Whether more may follow the message, as in a stream.
    pub is_prefix: bool,
    pub bytes: Vec<u8>,
    pub expected: Expected,
}

/// The kind of Rust's answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Value,
    Incomplete,
    Error,
    /// Any refusal.
    Refusal,
    /// Anything, since only Rust's budget of memory or stack refuses it.
    Either,
}

/// Those of each of `roots`.
pub fn read(folder: &Path, suite: &Suite, roots: &[Root]) -> Result<Vec<Vec<Case>>> {
    let [cases, answers] = ["cases", "expected"].map(|kind| {
        let path = folder.join(format!("{}.{kind}", suite.name));
        fs::read_to_string(&path).with_context(|| path.display().to_string())
    });
    let (cases, answers) = (cases?, answers?);
    ensure!(cases.lines().count() == answers.lines().count(), "the cases are incomplete");

    let names = crate::generate::generator(suite, roots).root_names();
    let mut all = Vec::from_iter(roots.iter().map(|_| Vec::new()));
    for (case, answer) in cases.lines().zip(answers.lines()) {
        let [_, root, context, operation, input] = Vec::from_iter(case.splitn(5, ' '))[..] else {
            bail!("bad case: {case}")
        };
        if operation == "encode" {
            continue;
        }
        let expected = match answer.split(' ').nth(1) {
            Some("value") => Expected::Value,
            Some("incomplete") => Expected::Incomplete,
            Some("error") => Expected::Error,
            Some("refusal") => Expected::Refusal,
            Some("either") => Expected::Either,
            _ => bail!("bad answer: {answer}"),
        };
        let index = names.iter().position(|name| name == root).context("the cases are stale")?;
        let (is_fresh, is_prefix) = (context == "new", operation == "prefix");
        all[index].push(Case { is_fresh, is_prefix, bytes: parse_bytes(input)?, expected });
    }
    Ok(all)
}
