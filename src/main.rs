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
    /// Show what each byte of some packets means, or turn them into JSON
    Decode(cli::inspect::DecodeArgs),
    /// Turn packets from JSON into hex
    Encode(cli::inspect::EncodeArgs),
    /// Print a protocol's reference as Markdown
    Docs(cli::inspect::DocsArgs),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Serve(args) => cli::serve::run(args),
        Command::Chat(args) => cli::chat::run(args),
        Command::Bots(args) => cli::bots::run(args),
        Command::Decode(args) => cli::inspect::decode(args),
        Command::Encode(args) => cli::inspect::encode(args),
        Command::Docs(args) => cli::inspect::docs(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", Plain(format_args!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
