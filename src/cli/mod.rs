//! One module for each subcommand.

pub mod bots;
pub mod chat;
mod process;
pub mod serve;
