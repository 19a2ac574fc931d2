//! Prints one table of timings, in Markdown.
//!
//! `cargo run --release -- TABLE [WORKLOAD…]`. In the environment, `SCALE` multiplies the batch
//! sizes (1), `ROUNDS` sets the number of rounds, and `SEED` picks other messages.
//! `CHART` names a file for a chart of the `peers` table. With `RAW`, each workload's unrounded
//! times come before its rows, for comparing two builds.

mod compile;
mod features;
mod harness;
mod interfaces;
mod peers;
mod rng;

use std::process::ExitCode;

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        None | Some("peers") => peers::run(),
        Some("features") => features::run(),
        Some("interfaces") => interfaces::run(),
        Some("compile") => compile::structs(),
        Some("compile-registry") => compile::registry(),
        Some(other) => {
            eprintln!(
                "there is no table {other:?}: try peers, features, interfaces, compile or compile-registry"
            );
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
