use std::io::Read;

use miaonet_schema::prelude::*;
use miaonet_tools::{Error, Input, Options, Output, Protocol, Tools};
use serde_json::Value;

use crate::pcap::{Sender, pcap};

pub const CLIENT: &str = "10.0.0.1:50000";
pub const SERVER: &str = "10.0.0.2:7000";

#[derive(Packet)]
#[packet(endian = big, registry, frame(len = u16, tag = u8))]
pub enum Chat<'a> {
    #[packet(id = 1, to_server)]
    Say(#[packet(len = rest)] &'a str),
    #[packet(to_client)]
    Kick { forever: bool },
}

pub fn say(text: &str) -> Vec<u8> {
    Chat::Say(text).to_bytes().unwrap()
}

pub fn chat() -> Tools {
    Protocol::of::<Chat<'static>>("chat").port(7000).tools().unwrap()
}

pub fn connection() -> [Sender; 2] {
    Sender::pair(CLIENT, SERVER, 1000)
}

pub fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    set(&mut options);
    options
}

/// What came of a capture.
#[derive(Debug, Default, PartialEq)]
pub struct Seen {
    pub lines: Vec<Value>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// Why it stopped early.
    pub failure: Option<String>,
}

impl Seen {
    pub fn of(tools: &Tools, options: &Options, file: impl Read + Send) -> Self {
        let (mut seen, mut out) = (Self::default(), Vec::new());
        let outcome = tools.decode_capture(options, Output::Json, file, &mut out, |notice| {
            let list = if notice.is_error { &mut seen.errors } else { &mut seen.warnings };
            list.push(notice.to_string());
        });
        match outcome {
            Ok(()) => assert!(seen.errors.is_empty()),
            Err(Error::Faults(count)) => assert_eq!(count, seen.errors.len() as u64),
            Err(error) => seen.failure = Some(error.to_string()),
        }
        Self { lines: parse(&String::from_utf8(out).unwrap()), ..seen }
    }

    pub fn in_file(file: &[u8]) -> Self {
        Self::of(&chat(), &Options::default(), file)
    }

    pub fn in_packets(packets: &[Vec<u8>]) -> Self {
        Self::in_file(&pcap(packets))
    }

    pub fn texts(&self) -> Vec<&str> {
        self.lines.iter().map(|line| line["value"].as_str().unwrap()).collect()
    }

    /// The texts, of a capture that has nothing wrong with it.
    #[track_caller]
    pub fn clean(&self) -> Vec<&str> {
        assert!(
            self.errors.is_empty() && self.warnings.is_empty() && self.failure.is_none(),
            "{self:?}"
        );
        self.texts()
    }
}

pub fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What a command prints, or its error with the causes.
pub fn printed(run: impl FnOnce(&mut Vec<u8>) -> Result<(), Error>) -> Result<String, String> {
    let mut out = Vec::new();
    match run(&mut out) {
        Ok(()) => Ok(String::from_utf8(out).unwrap()),
        Err(Error::Packet { place, source }) => Err(format!("{place}: {source}")),
        Err(error) => Err(error.to_string()),
    }
}

pub fn decode(tools: &Tools, options: &Options, hex: &str) -> Result<String, String> {
    printed(|out| tools.decode(options, Input::Hex, Output::Json, hex.as_bytes(), out))
}

pub fn encode(tools: &Tools, options: &Options, json: &str) -> Result<String, String> {
    printed(|out| tools.encode(options, json.as_bytes(), out))
}
