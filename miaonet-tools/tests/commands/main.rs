//! The commands, as functions, on protocols of the tests' own.

mod faults;
mod files;
mod generate;
mod growth;
mod limits;
mod pcap;
mod reassembly;
mod states;
mod support;
mod types;
