//! The `miaonet` program: it parses arguments, and calls the library.

#![cfg_attr(not(windows), forbid(unsafe_code))]

mod cli;

use std::process::ExitCode;

use clap::Parser;
use miaonet::Plain;

/// A server, a client and tools for MiaoNet 0.1.0, a multiplayer protocol for Celeste.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run a server
    Serve(cli::serve::Args),
    /// Chat on a server from the terminal
    Chat(cli::chat::Args),
    /// Put a server under load, and measure loss and delay
    Bots(cli::bots::Args),
    #[command(flatten)]
    Inspect(cli::inspect::Command),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Serve(args) => cli::serve::run(args),
        Command::Chat(args) => cli::chat::run(args),
        Command::Bots(args) => cli::bots::run(args),
        Command::Inspect(command) => cli::inspect::run(command),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", Plain(format_args!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
