//! The inspector's JSON: the result does not depend on where the text is cut, the syntax is
//! serde_json's, and whatever encodes comes back through JSON as the same bytes.

#![no_main]

use std::sync::LazyLock;

use miaonet::inspect;
use miaonet_fuzz::{Pieces, edited, roll};
use miaonet_tools::json::Message;
use miaonet_tools::{Input, Options, Output, Plain, Tools};
use serde_json::Value;

const SAMPLES: usize = 200;

/// Each bundled protocol, with the JSON of some samples.
static PROTOCOLS: LazyLock<[(Tools, Vec<String>); 3]> = LazyLock::new(|| {
    [inspect::miaonet(), inspect::miaonet_v05(), inspect::blockoffensive()].map(|tools| {
        let mut hex = Vec::new();
        tools.sample(&Options::default(), SAMPLES as u64, 0, &mut hex).unwrap();
        let lines = decode(&tools, &hex).split_inclusive('\n').map(String::from).collect();
        (tools, lines)
    })
});

fn decode(tools: &Tools, hex: &[u8]) -> String {
    let mut json = Vec::new();
    tools.decode(&Options::default(), Input::Hex, Output::Json, hex, &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

/// The hex, and any error.
fn encode(tools: &Tools, text: &[u8], piece_len: usize) -> (Vec<u8>, Option<String>) {
    let mut hex = Vec::new();
    let outcome = tools.encode(&Options::default(), Pieces(text, piece_len), &mut hex);
    (hex, outcome.err().map(|error| error.to_string()))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let (tools, samples) = &PROTOCOLS[roll(input, 3)];
    let piece_len = 1 + roll(input, 64);
    let text = match samples.get(roll(input, 256)) {
        Some(sample) => edited(sample.as_bytes(), input),
        None => input.to_vec(),
    };

    let (hex, error) = encode(tools, &text, usize::MAX);
    assert_eq!(encode(tools, &text, piece_len), (hex.clone(), error));

    if let Ok(Value::Object(object)) = serde_json::from_slice(&text)
        && let Some(Value::String(packet)) = object.get("packet")
    {
        match Message::parse(&text) {
            Ok(message) => assert_eq!(message.packet(), packet),
            Err(error) => assert_eq!(error.to_string(), "duplicate field `packet`"),
        }
    }

    let json = decode(tools, &hex);
    for line in json.lines() {
        assert_eq!(Plain(line).to_string(), line);
    }
    assert_eq!(encode(tools, json.as_bytes(), usize::MAX), (hex, None));
});
