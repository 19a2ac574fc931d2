//! One module for each subcommand.

pub mod bots;
pub mod chat;
pub mod inspect;
mod process;
pub mod serve;
mod signal;
