//! Prints tables of timings, in Markdown.
//!
//! `cargo run --release [-- TABLE [WORKLOAD…]]`. In the environment, `SCALE` multiplies the batch
//! sizes (1), `ROUNDS` sets the number of rounds, and `SEED` picks other messages.

mod bits;
#[expect(dead_code, reason = "the codec benchmark uses the rest")]
#[path = "../../codec/src/harness.rs"]
mod harness;
mod ipv4;
#[expect(dead_code, reason = "the codec benchmark uses the rest")]
#[path = "../../codec/src/rng.rs"]
mod rng;
mod transforms;

use std::process::ExitCode;

const TABLES: [(&str, fn()); 3] =
    [("ipv4", ipv4::run), ("bits", bits::run), ("transforms", transforms::run)];

fn main() -> ExitCode {
    let wanted = std::env::args().nth(1);
    let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| wanted == name);
    let tables: Vec<_> = TABLES.iter().filter(|(name, _)| is_wanted(name)).collect();
    if tables.is_empty() {
        eprintln!("there is no such table: try ipv4, bits or transforms");
        return ExitCode::FAILURE;
    }
    for (_, run) in tables {
        run();
        println!();
    }
    ExitCode::SUCCESS
}
