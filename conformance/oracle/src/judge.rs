//! Compares a driver's answers with Rust's. The README has the rules.

use crate::answer::Answer;
use crate::notation::{Leeway, Term};
use crate::{generate, types};
use anyhow::{Context, Result, ensure};
use corpus::{Root, Suite};
use miaonet_schema::layout::{Collection, Shape, Table, TransformKind};
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// The folder of cases.
    cases: PathBuf,
    /// The folder that has `SUITE.answers` for each suite.
    answers: PathBuf,
    /// All of them by default.
    suites: Vec<String>,
    #[command(flatten)]
    leeway: Leeway,
    /// Shows every failure, and not just a root's first of each kind.
    #[arg(long)]
    all: bool,
}

/// What is wrong with an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Missing,
    Unreadable,
    Crash,
    Verdict,
    Value,
    Used,
    Bytes,
    Path,
    Offset,
}

struct Judge<'a> {
    root: &'a Root,
    table: Table,
    /// Whether one value has several right encodings.
    is_loose: bool,
    leeway: Leeway,
}

impl<'a> Judge<'a> {
    fn new(root: &'a Root, leeway: Leeway) -> Self {
        let table = root.layout.table();
        let is_loose = types::has_shape(&table, |shape| {
            use TransformKind::{Deflate, Gzip, Zlib};

            matches!(
                shape,
                Shape::List { kind: Collection::Map | Collection::Set, .. }
                    | Shape::Transformed { kind: Deflate | Zlib | Gzip, .. }
            )
        });
        Self { root, table, is_loose, leeway }
    }

    /// `input_len` is `None` for a value to encode.
    fn check(
        &self,
        input_len: Option<usize>,
        expected: &Answer,
        answer: &Answer,
    ) -> Result<(), Fault> {
        let require = |is_right: bool, fault| if is_right { Ok(()) } else { Err(fault) };
        match (expected, answer) {
            (_, Answer::Crash(_)) => Err(Fault::Crash),
            (_, Answer::Refusal | Answer::Either) => Err(Fault::Unreadable),
            (Answer::Either, _)
            | (Answer::Incomplete, Answer::Incomplete)
            | (Answer::Refusal, Answer::Error { .. }) => Ok(()),
            (Answer::Refusal, Answer::Unfit) => require(input_len.is_none(), Fault::Verdict),
            (Answer::Bytes(right), Answer::Bytes(bytes)) => {
                require(self.admits(right, bytes), Fault::Bytes)
            }
            (
                Answer::Value { used: right_used, bytes: right_bytes, value: right },
                Answer::Value { used, bytes, value },
            ) => {
                require(right.admits(value, self.leeway), Fault::Value)?;
                require(used == right_used, Fault::Used)?;
                match (right_bytes, bytes) {
                    (Some(right), Some(bytes)) => require(self.admits(right, bytes), Fault::Bytes),
                    _ => require(right_bytes == bytes, Fault::Bytes),
                }
            }
            (
                Answer::Error { path: right, message: cause, .. },
                Answer::Error { offset, path, message },
            ) => {
                let Some(len) = input_len else { return Ok(()) };
                let blames_a_sum = cause.contains("checksum") || message.contains("checksum");
                let is_over_budget = message.contains("max_memory");
                require(path == right || blames_a_sum || is_over_budget, Fault::Path)?;
                require(*offset <= len, Fault::Offset)
            }
            _ => Err(Fault::Verdict),
        }
    }

    /// Whether `answer` has lawful bytes for `value`, where Rust's own choice of bytes broke a rule.
    /// Another compressor, say, may stay under a bound that Rust's passes.
    fn is_luckier(&self, value: &str, expected: &Answer, answer: &Answer) -> bool {
        let (Answer::Error { .. }, Answer::Bytes(bytes)) = (expected, answer) else { return false };
        let value = Term::parse(&mut value.split(' ')).ok();
        self.is_loose
            && self
                .decode(bytes)
                .zip(value)
                .is_some_and(|(it, value)| it.admits(&value, Leeway::default()))
    }

    fn decode(&self, bytes: &[u8]) -> Option<Term> {
        Some(Term::of_root(&self.table, &(self.root.codec)().decode(bytes).ok()?))
    }

    /// Whether `bytes` will do for the value that Rust encodes as `right`.
    fn admits(&self, right: &[u8], bytes: &[u8]) -> bool {
        right == bytes
            || self.decode(right).zip(self.decode(bytes)).is_some_and(|(right, value)| {
                let leeway = Leeway { signed_64: false, ..self.leeway };
                (self.is_loose || leeway.any_nan && right.has_nan()) && right.admits(&value, leeway)
            })
    }
}

pub fn run(options: &Options) -> Result<()> {
    let mut failures = 0;
    for suite in crate::suites(&options.suites)? {
        failures += judge_suite(suite, options)?;
    }
    ensure!(failures == 0, "{failures} answers are wrong");
    Ok(())
}

fn read(folder: &Path, suite: &Suite, kind: &str) -> Result<String> {
    let path = folder.join(format!("{}.{kind}", suite.name));
    let bytes = fs::read(&path).with_context(|| path.display().to_string())?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// What follows the ID on each line.
fn by_id(text: &str) -> HashMap<&str, &str> {
    text.lines().filter_map(|line| line.split_once(' ')).collect()
}

fn clipped(line: &str) -> &str {
    &line[..line.floor_char_boundary(400)]
}

/// Prints how a suite went, and returns the number of wrong answers.
fn judge_suite(suite: &Suite, options: &Options) -> Result<usize> {
    let roots = (suite.roots)();
    let names = generate::generator(suite, &roots).root_names();
    let judges = roots.iter().map(|root| Judge::new(root, options.leeway));
    let judges: HashMap<_, _> = names.iter().map(String::as_str).zip(judges).collect();
    let cases = read(&options.cases, suite, "cases")?;
    let (expected, answers) =
        (read(&options.cases, suite, "expected")?, read(&options.answers, suite, "answers")?);
    let (expected, answers) = (by_id(&expected), by_id(&answers));
    ensure!(
        !expected.is_empty() && cases.lines().count() == expected.len(),
        "the cases are incomplete"
    );

    let mut faults = BTreeMap::<Fault, HashMap<&str, usize>>::new();
    for case in cases.lines() {
        let words: Vec<_> = case.splitn(5, ' ').collect();
        let &[id, root, _, operation, input] = &words[..] else {
            anyhow::bail!("bad case: {case}")
        };
        let judge =
            judges.get(root).with_context(|| format!("{root} is no root: the cases are stale"))?;
        let input_len = (operation != "encode").then_some(input.len() / 2);
        let right: Answer = expected.get(id).context("an expected answer is missing")?.parse()?;
        let answer = answers.get(id).ok_or(Fault::Missing);
        let answer = answer.and_then(|line| line.parse().map_err(|_| Fault::Unreadable));
        let answer = answer.and_then(|answer| match judge.check(input_len, &right, &answer) {
            Err(_) if judge.is_luckier(input, &right, &answer) => Ok(()),
            verdict => verdict,
        });
        let Err(fault) = answer else { continue };
        let count = faults.entry(fault).or_default().entry(root).or_default();
        *count += 1;
        if *count == 1 || options.all {
            let answer = answers.get(id).copied().unwrap_or_default();
            println!("{fault:?} in {}: {}", suite.name, clipped(case));
            println!("    Rust:   {}\n    answer: {}", clipped(expected[id]), clipped(answer));
        }
    }
    let counts: BTreeMap<_, usize> =
        faults.iter().map(|(fault, roots)| (fault, roots.values().sum())).collect();
    let wrong = counts.values().sum();
    let kinds = if wrong == 0 { String::new() } else { format!(" {counts:?}") };
    println!("{}: {} cases, {wrong} wrong{kinds}", suite.name, expected.len());
    Ok(wrong)
}

#[cfg(test)]
mod tests;
