//! `sample`, `layout` and `generate`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::program::{output, refusal};

#[test]
fn samples_reach_every_packet_and_come_back_through_json() {
    let cases = [
        ("miaonet", 29),
        ("miaonet-0.5", 38),
        ("blockoffensive", 33),
        ("miaonet --type HandshakeData", 1),
        ("miaonet --handshake client", 13),
    ];
    for (protocol, count) in cases {
        let hex = output(&format!("sample --count 150 --seed 3 -p {protocol}"), "");
        let json = output(&format!("decode --json -p {protocol}"), &hex);
        let names: BTreeSet<_> = json.lines().map(|line| line.split('"').nth(3)).collect();
        assert_eq!((json.lines().count(), names.len()), (150, count), "{protocol}");
        assert!(output(&format!("encode -p {protocol}"), json) == hex, "{protocol}");
    }
}

#[test]
fn the_layout_is_json_with_a_version_and_every_root() {
    for (flags, roots) in [("", 3), (" --type MiaoPacket", 1)] {
        let layout: Value =
            serde_json::from_str(&output(&format!("layout -p miaonet{flags}"), "")).unwrap();
        assert!(layout["version"].is_u64());
        assert_eq!(layout["roots"].as_array().unwrap().len(), roots);
    }
}

#[test]
fn generate_says_what_it_wrote_and_a_check_fails_until_then() {
    let folder = tempfile::tempdir().unwrap();
    for language in ["csharp", "java --netty", "typescript", "wireshark"] {
        for protocol in ["miaonet", "miaonet-0.5", "blockoffensive"] {
            let generate =
                format!("generate {language} -p {protocol} --out {}", folder.path().display());
            let check = format!("{generate} --check");
            assert!(refusal(&check, "").ends_with(" is missing"));
            assert!(output(&generate, "").starts_with("wrote "));
            assert_eq!(output(&check, "") + &output(&generate, ""), "");
        }
    }
}
