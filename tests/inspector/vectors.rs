//! Bytes from other implementations, both ways through the program, and the generated pages.

use serde_json::{Value, json};

use crate::program::output;

const MIAONET: &str = include_str!("../../miaonet-schema/tests/data/miaonet-vectors.jsonl");
pub const BLOCKOFFENSIVE: &str =
    include_str!("../../miaonet-schema/tests/data/blockoffensive-vectors.jsonl");
const MAGIC: &str = "06030001044d69616f4e65742b020002";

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
fn every_blockoffensive_vector_holds_both_ways() {
    let hex_of = |vector: &Value| {
        format!("{:02x}{}", vector["id"].as_u64().unwrap(), vector["hex"].as_str().unwrap())
    };
    holds("--protocol blockoffensive", &BLOCKOFFENSIVE.lines().collect::<Vec<_>>(), hex_of);
}

#[test]
fn the_reference_pages_are_current() {
    let pages = [
        ("miaonet", include_str!("../../docs/miaonet-reference.md")),
        ("blockoffensive", include_str!("../../docs/blockoffensive-reference.md")),
    ];
    for (name, page) in pages {
        let is_current = output(&format!("docs --protocol {name}"), "").lines().eq(page.lines());
        assert!(is_current, "run `cargo run -- docs --protocol {name} > docs/{name}-reference.md`");
    }
}
