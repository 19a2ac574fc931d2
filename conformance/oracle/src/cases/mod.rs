//! The cases for a root, and the answers that Rust gives.

mod choose;
mod values;

pub use choose::of;

use crate::answer::Answer;
use crate::notation::{Term, bytes_word};
use crate::{generate, types};
use anyhow::{Result, ensure};
use corpus::{Codec, Root, Suite};
use miaonet_schema::Error;
use miaonet_schema::layout::Table;
use miaonet_schema::reflect::Value;
use rayon::prelude::*;
use std::fmt::Write;
use std::fs;
use std::path::Path;

pub struct Case {
    /// Whether it starts from fresh contexts, and not from those that the last case left.
    pub is_fresh: bool,
    pub input: Input,
    pub expected: Answer,
}

pub enum Input {
    /// Bytes to decode all of.
    Whole(Vec<u8>),
    /// Bytes to decode the start of.
    Prefix(Vec<u8>),
    /// A value to encode.
    Value(Term),
}

/// Rust's end of a run of cases that share their contexts.
struct Connection<'a> {
    table: &'a Table,
    incoming: Box<dyn Codec>,
    outgoing: Box<dyn Codec>,
    is_fresh: bool,
}

impl<'a> Connection<'a> {
    fn new(root: &Root, table: &'a Table) -> Self {
        Self { table, incoming: (root.codec)(), outgoing: (root.codec)(), is_fresh: true }
    }

    fn case(&mut self, input: Input, expected: Answer) -> Case {
        Case { is_fresh: std::mem::take(&mut self.is_fresh), input, expected }
    }

    fn decoded(&mut self, outcome: Result<(Value, usize), Error>) -> Answer {
        let (value, used) = match outcome {
            Ok(decoded) => decoded,
            Err(error) => return Answer::from(&error),
        };
        match self.outgoing.encode(&value) {
            Err(error) if Answer::from(&error) == Answer::Either => Answer::Either,
            bytes => {
                Answer::Value { used, bytes: bytes.ok(), value: Term::of_root(self.table, &value) }
            }
        }
    }

    fn whole(&mut self, bytes: &[u8]) -> Case {
        let outcome = self.incoming.decode(bytes).map(|value| (value, bytes.len()));
        let expected = self.decoded(outcome);
        self.case(Input::Whole(bytes.into()), expected)
    }

    fn prefix(&mut self, bytes: &[u8]) -> Case {
        let expected = match self.incoming.decode_prefix(bytes) {
            Err(error) if error.needed().is_some() => Answer::Incomplete,
            outcome => self.decoded(outcome),
        };
        self.case(Input::Prefix(bytes.into()), expected)
    }

    fn encode(&mut self, value: &Value) -> Case {
        let expected =
            self.outgoing.encode(value).map_or_else(|error| (&error).into(), Answer::Bytes);
        self.case(Input::Value(Term::of_root(self.table, value)), expected)
    }
}

impl Case {
    /// Whether Rust decodes or encodes it, and so leaves its contexts fit for another.
    fn is_good(&self) -> bool {
        matches!(self.expected, Answer::Value { bytes: Some(_), .. } | Answer::Bytes(_))
    }
}

/// Writes the three files of a suite.
pub fn write(suite: &Suite, folder: &Path) -> Result<()> {
    let roots = (suite.roots)();
    let names = generate::generator(suite, &roots).root_names();
    let (mut lines, mut expected, mut count, mut good) = (String::new(), String::new(), 0, 0);
    let mut barren = Vec::new();
    for (cases, name) in roots.par_iter().map(of).collect::<Vec<_>>().into_iter().zip(&names) {
        if !cases.iter().any(Case::is_good) {
            barren.push(&**name);
        }
        for case in cases {
            (count, good) = (count + 1, good + usize::from(case.is_good()));
            let context = if case.is_fresh { "new" } else { "same" };
            let input = match case.input {
                Input::Whole(bytes) => format!("decode {}", bytes_word(&bytes)),
                Input::Prefix(bytes) => format!("prefix {}", bytes_word(&bytes)),
                Input::Value(value) => format!("encode {value}"),
            };
            writeln!(lines, "{count} {name} {context} {input}")?;
            writeln!(expected, "{count} {}", case.expected)?;
        }
    }
    let types = types::describe(&Table::of(roots.iter().map(|root| root.layout)), &names);
    fs::create_dir_all(folder)?;
    for (kind, text) in
        [("cases", lines), ("expected", expected), ("types.json", types.to_string())]
    {
        fs::write(folder.join(format!("{}.{kind}", suite.name)), text)?;
    }
    println!("{}: {} roots, {count} cases, {good} of them good", suite.name, roots.len());
    // A random declaration may well have no value that encodes.
    let allowed = if cfg!(feature = "random") { roots.len() / 10 } else { 0 };
    ensure!(barren.len() <= allowed, "these have no good case: {}", barren.join(", "));
    Ok(())
}
