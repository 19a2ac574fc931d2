//! Bytes from other implementations, both ways through the program, and the generated pages.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::program::output;

const MIAONET: &str = include_str!("../../miaonet-schema/tests/data/miaonet-vectors.jsonl");
pub const BLOCKOFFENSIVE: &str =
    include_str!("../../miaonet-schema/tests/data/blockoffensive-vectors.jsonl");
pub const MIAONET_V05: &str =
    include_str!("../../miaonet-schema/tests/data/miaonet-0.5-vectors.jsonl");
pub const MAGIC: &str = "06030001044d69616f4e65742b020002";

fn parse(line: &str) -> Value {
    serde_json::from_str(line).unwrap()
}

/// `lines` go to `encode` just as the vector files have them.
fn holds(options: &str, lines: &[&str], hex_of: impl Fn(&Value) -> String) {
    let vectors: Vec<_> = lines.iter().copied().map(parse).collect();
    let hex: String = vectors.iter().map(|vector| hex_of(vector) + "\n").collect();
    assert_eq!(output(&format!("encode {options}"), lines.join("\n")), hex);

    let decoded = output(&format!("decode --json {options}"), &hex);
    assert_eq!(decoded.lines().count(), vectors.len());
    for (line, vector) in decoded.lines().zip(&vectors) {
        assert_eq!(
            parse(line),
            json!({ "packet": vector["packet"], "id": vector["id"], "value": vector["value"] })
        );
    }
    assert_eq!(output(&format!("encode {options}"), decoded), hex);
    assert_eq!(output(&format!("decode {options}"), hex).split("\n\n").count(), vectors.len());
}

#[test]
fn every_miaonet_vector_holds_both_ways() {
    let (handshakes, frames): (Vec<_>, Vec<_>) =
        MIAONET.lines().partition(|line| parse(line)["id"].is_null());
    let is_hello = |vector: &Value| vector["packet"] == "HandshakeData";
    let hex_of = |vector: &Value| {
        format!(
            "{}{}",
            if is_hello(vector) { MAGIC } else { "" },
            vector["frame"].as_str().unwrap()
        )
    };
    holds("--protocol miaonet", &frames, hex_of);
    for handshake in handshakes {
        let side = if is_hello(&parse(handshake)) { "client" } else { "server" };
        holds(&format!("--protocol miaonet --handshake {side}"), &[handshake, frames[0]], hex_of);
    }
}

#[test]
fn every_miaonet_v05_vector_holds_both_ways() {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for (index, mut vector) in MIAONET_V05.lines().map(parse).enumerate() {
        // The vectors have a token as a list of numbers.
        if let Some(token @ Value::Array(_)) = vector["value"].get_mut("auth_data") {
            *token = hex::encode(serde_json::from_value::<Vec<u8>>(token.take()).unwrap()).into();
        }
        let name = vector["packet"].as_str().unwrap();
        let flags = if vector["id"].is_null() { format!(" --type {name}") } else { String::new() };
        // Outside a session, each starts with a new pool.
        let is_alone = vector["session"].is_null() && defines_a_string(&vector);
        let run = (flags, vector["session"].to_string(), is_alone.then_some(index));
        runs.entry(run).or_default().push(vector.to_string());
    }
    for ((flags, ..), lines) in runs {
        holds(
            &format!("-p miaonet-0.5{flags}"),
            &Vec::from_iter(lines.iter().map(String::as_str)),
            |vector| {
                let magic = if vector["packet"] == "VersionCheck" { MAGIC } else { "" };
                format!("{magic}{}", vector["frame"].as_str().unwrap())
            },
        );
    }
}

/// Whether it holds the first new ID of a pool, with the bit that marks a definition.
fn defines_a_string(vector: &Value) -> bool {
    vector["hex"].as_str().unwrap().contains("84000080")
}

#[test]
fn every_blockoffensive_vector_holds_both_ways() {
    let hex_of = |vector: &Value| {
        format!("{:02x}{}", vector["id"].as_u64().unwrap(), vector["hex"].as_str().unwrap())
    };
    holds("--protocol blockoffensive", &BLOCKOFFENSIVE.lines().collect::<Vec<_>>(), hex_of);
}

#[test]
fn the_reference_pages_are_current() {
    let pages = [
        ("miaonet", include_str!("../../docs/protocols/miaonet-reference.md")),
        ("miaonet-0.5", include_str!("../../docs/protocols/miaonet-0.5-reference.md")),
        ("blockoffensive", include_str!("../../docs/protocols/blockoffensive-reference.md")),
    ];
    for (name, page) in pages {
        let is_current = output(&format!("docs --protocol {name}"), "").lines().eq(page.lines());
        let path = format!("docs/protocols/{name}-reference.md");
        assert!(is_current, "run `cargo run -- docs --protocol {name} > {path}`");
    }
}
