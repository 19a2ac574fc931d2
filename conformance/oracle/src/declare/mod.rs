//! Random declarations that mix all attributes, and need no hook.
//!
//! Not every mix is legal. The derive has the last word: what it refuses is left out.

mod body;
mod item;
mod value;

use anyhow::{Result, ensure};
use fastrand::Rng;
use item::Item;
use serde_json::Value as Json;
use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::{env, fs};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Random choices.
struct Dice(Rng);

impl Dice {
    fn one_in(&mut self, odds: u32) -> bool {
        self.0.u32(..odds) == 0
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.usize(..end)
    }

    /// One of some choices, which `|` separates.
    fn of(&mut self, choices: &'static str) -> &'static str {
        self.0.choice(Vec::from_iter(choices.split('|'))).unwrap_or_default()
    }

    fn among<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        self.0.choice(Vec::from_iter(choices))
    }
}

/// Writes the source of the package `random`.
pub fn run(seed: u64, count: usize) -> Result<()> {
    let (mut dice, mut items) = (Dice(Rng::with_seed(seed)), Vec::new());
    for _ in 0..count {
        items.push(Item::random(&mut dice, &items));
    }
    let mut refused = BTreeSet::new();
    loop {
        write(&items, &refused)?;
        let before = refused.len();
        let (is_built, lines) = build()?;
        if is_built {
            println!("seed {seed}: {} declarations, of {count} tried", count - before);
            return Ok(());
        }
        refused.extend(lines.into_iter().filter(|line| *line < count));
        for (index, item) in items.iter().enumerate() {
            if !item.uses.is_disjoint(&refused) {
                refused.insert(index);
            }
        }
        ensure!(refused.len() > before, "the package `random` does not build");
    }
}

/// Each item has the line of its index.
fn write(items: &[Item], refused: &BTreeSet<usize>) -> Result<()> {
    let (mut source, mut roots) = (String::new(), String::new());
    for (index, item) in items.iter().enumerate() {
        if !refused.contains(&index) {
            source += &item.source;
            if !item.has_arg {
                roots += &format!("Root::of::<T{index}>(), ");
            }
        }
        source += "\n";
    }
    source += &format!("fn roots() -> Vec<Root> {{ vec![{roots}] }}\n");
    fs::create_dir_all(format!("{FOLDER}/target"))?;
    Ok(fs::write(format!("{FOLDER}/target/random.rs"), source)?)
}

/// Whether it builds, and the lines that errors point at, counted from 0.
fn build() -> Result<(bool, Vec<usize>)> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--quiet", "--locked", "--features", "random", "--message-format", "json"])
        .current_dir(FOLDER)
        .stderr(Stdio::inherit())
        .output()?;
    let mut lines = Vec::new();
    for report in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>() {
        let message = &report?["message"];
        if message["level"] != "error" {
            continue;
        }
        let spans = message["spans"].as_array().into_iter().flatten();
        let mut own = spans.filter(|span| {
            span["file_name"].as_str().is_some_and(|name| name.ends_with("random.rs"))
        });
        let line =
            own.next().and_then(|span| span["line_start"].as_u64()).map(|line| line as usize - 1);
        lines.extend(line);
        let (place, cause) = (line.map(|line| format!("T{line}: ")), message["message"].as_str());
        eprintln!("{}{}", place.unwrap_or_default(), cause.unwrap_or_default());
    }
    Ok((output.status.success(), lines))
}
