//! Generates code for the corpus, writes cases for it, and judges the answers.

mod answer;
mod cases;
mod corrupt;
mod declare;
mod dissector;
mod generate;
mod judge;
mod notation;
mod types;
mod unfit;

use anyhow::{Context, Result};
use clap::Parser;
#[cfg(not(feature = "random"))]
use corpus::SUITES;
use corpus::Suite;
#[cfg(feature = "random")]
use random::SUITES;
use std::path::PathBuf;

#[derive(Parser)]
enum Command {
    /// Lists the suites.
    Suites,
    /// Writes the code for a suite into a folder, or that for each into a folder of its own.
    Generate(generate::Options),
    /// Writes the cases, the answers that Rust gives, and the types.
    Cases {
        folder: PathBuf,
        /// All of them by default.
        suites: Vec<String>,
    },
    /// Compares a driver's answers with Rust's.
    Judge(judge::Options),
    /// Writes random declarations. With the feature `random`, those are the only suite.
    Declare {
        seed: u64,
        #[arg(default_value_t = 400)]
        count: usize,
    },
    /// Compares what tshark shows of a suite's cases with `explain`.
    Dissect(dissector::Options),
}

/// The suites with these names, or else all of them.
fn suites(names: &[String]) -> Result<Vec<&'static Suite>> {
    if names.is_empty() {
        return Ok(SUITES.iter().collect());
    }
    let named = |name| SUITES.iter().find(|suite| suite.name == name);
    names
        .iter()
        .map(|name| named(name).with_context(|| format!("no suite is called {name}")))
        .collect()
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Suites => {
            SUITES.iter().for_each(|suite| println!("{}", suite.name));
            Ok(())
        }
        Command::Generate(options) => generate::run(&options),
        Command::Cases { folder, suites: names } => {
            suites(&names)?.into_iter().try_for_each(|suite| cases::write(suite, &folder))
        }
        Command::Judge(options) => judge::run(&options),
        Command::Declare { seed, count } => declare::run(seed, count),
        Command::Dissect(options) => dissector::run(&options),
    }
}

fn main() -> Result<()> {
    /// Values nest a thousand levels deep.
    const STACK: usize = 256 << 20;

    let command = Command::parse();
    rayon::ThreadPoolBuilder::new().stack_size(STACK).build()?.install(|| run(command))
}
