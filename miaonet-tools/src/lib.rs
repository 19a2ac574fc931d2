//! The command line for any protocol that is declared with `miaonet-schema`.
//!
//! ```no_run
//! # use miaonet_schema::prelude::*;
//! # #[derive(Packet)] struct Hello(u8);
//! # #[derive(Packet)] struct Chat(String);
//! fn main() -> std::process::ExitCode {
//!     miaonet_tools::Protocol::of::<Chat>("chat").and::<Hello>().port(7000).main()
//! }
//! ```
//!
//! That program decodes hex and captures, encodes JSON, proxies connections, makes up samples, and
//! generates the protocol's reference, its code in other languages and a Wireshark dissector.
//!
//! | To | See |
//! |---|---|
//! | describe directions, states and contexts | [`Protocol`] |
//! | call a command from a test or a build script | [`Tools`] |
//! | add the commands to a program of your own | [`Command`] |
//! | turn values into JSON and back | [`json`] |
//! | make up values, or test a type with them | [`sample`] and [`laws`] |

#![forbid(unsafe_code)]

mod address;
mod capture;
mod cli;
mod course;
mod decode;
mod encode;
mod error;
mod filter;
mod generate;
mod hex;
pub mod json;
pub mod laws;
mod layout;
mod options;
mod print;
mod protocol;
mod proxy;
mod pump;
mod root;
pub mod sample;
mod text;
mod tools;
mod traffic;
mod twinned;
mod value;

pub use miaonet_codegen::Language;
pub use miaonet_schema::reflect::{Reflect, Value, from_value, to_value};

pub use self::address::resolve;
pub use self::cli::Command;
pub use self::encode::{MAX_JSON_BYTES, MAX_JSON_DEPTH};
pub use self::error::{Error, Position};
pub use self::generate::{Change, ChangeKind, Target};
pub use self::hex::{HexError, HexFault, HexReader};
pub use self::options::{Input, Options, Output, Side};
pub use self::protocol::{Protocol, Trigger};
pub use self::root::Inspect;
pub use self::sample::{samples, samples_with};
pub use self::text::{Plain, is_control};
pub use self::tools::Tools;
pub use self::traffic::Notice;
