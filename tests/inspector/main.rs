//! The commands of `miaonet-tools`, in the `miaonet` program.

mod captures;
mod commands;
mod dumps;
mod hex_input;
mod json_input;
mod minecraft;
mod notations;
#[allow(dead_code, reason = "the tests of miaonet-tools use the rest")]
#[path = "../../miaonet-tools/tests/commands/pcap.rs"]
mod pcap;
mod program;
mod proxy;
mod streams;
mod vectors;
