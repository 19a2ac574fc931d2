//! Snapshots of every packet of the bundled protocols, and the locks on them.

use std::fmt::Debug;

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::BlockOffensivePacket;
use miaonet_schema::protocols::miaonet::{ClientHello, HandshakeAck, HandshakeData, MiaoPacket};
use miaonet_schema::{WireRecord, assert_wire_compatible, assert_wire_snapshot, explain};
use serde_json::Value;

/// Each packet's snapshot is of its longest vector up to this, which shows the most fields.
pub const MAX_SNAPSHOT_BYTES: usize = 400;

const EXTENSIONS: [&str; 7] = [
    "0500 1700 03 0200 6869",
    "0c00 1800 1a 04010203ff 04010203ff 02",
    "1000 1900 07000000 1a 04010203ff 04010203ff 09",
    "1100 1a00 01000000 0400 6a6f696e 0100 03 02000000",
    "0b00 1b00 01000000 01 0200 6e6f 0000",
    "0200 1c00 01 00",
    "0000 1d00",
];

pub fn vectors(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

pub fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

fn miaonet_messages(wanted: impl Fn(&Value) -> bool) -> Vec<Vec<u8>> {
    let vectors = vectors(include_str!("../data/miaonet-vectors.jsonl")).filter(wanted);
    vectors.map(|vector| unhex(vector["frame"].as_str().unwrap())).collect()
}

fn miaonet_frames() -> Vec<Vec<u8>> {
    [miaonet_messages(|vector| !vector["id"].is_null()), EXTENSIONS.map(unhex).into()].concat()
}

fn blockoffensive_messages() -> Vec<Vec<u8>> {
    let message = |vector: Value| {
        unhex(&format!("{:02x}{}", vector["id"].as_u64().unwrap(), vector["hex"].as_str().unwrap()))
    };
    vectors(include_str!("../data/blockoffensive-vectors.jsonl")).map(message).collect()
}

fn snapshot_every_packet<R>(protocol: &str, messages: &[Vec<u8>])
where
    R: Registry + Encode + for<'de> Decode<'de> + PartialEq + Debug,
{
    for info in R::PACKETS {
        let own = messages.iter().filter(|bytes| R::decode(bytes).unwrap().id() == info.id);
        let bytes = own.min_by_key(|bytes| {
            (bytes.len() > MAX_SNAPSHOT_BYTES, bytes.len().abs_diff(MAX_SNAPSHOT_BYTES))
        });
        let packet = R::decode(bytes.expect(info.name)).unwrap();
        assert_wire_snapshot!(format!("{protocol}_{:02}_{}", info.id, info.name), packet);
    }
}

/// The spans tile the message, and the hex that is printed is the message.
fn assert_covered<T: for<'de> Decode<'de>>(messages: &[Vec<u8>]) {
    for bytes in messages {
        let explanation = explain::<T>(bytes);
        assert_eq!(explanation.error(), None);
        assert!(
            explanation.spans().iter().flat_map(|span| span.bits.clone()).eq(0..8 * bytes.len())
        );
        let text = explanation.to_string();
        let rows = text.lines().skip(1).filter(|line| !line.starts_with(' '));
        assert_eq!(
            unhex(&rows.filter_map(|row| row.split("  ").nth(1)).collect::<String>()),
            *bytes
        );
    }
}

#[test]
fn every_miaonet_packet() {
    snapshot_every_packet::<MiaoPacket>("miaonet", &miaonet_frames());
    assert_wire_snapshot!("miaonet_hello", ClientHello { data: HandshakeData::new("Madeline") });
    assert_wire_snapshot!("miaonet_ack", HandshakeAck { denied_reason: Some("Full.".into()) });
}

#[test]
fn every_blockoffensive_packet() {
    snapshot_every_packet::<BlockOffensivePacket>("blockoffensive", &blockoffensive_messages());
}

#[test]
fn explain_covers_each_bit_of_every_vector_once() {
    assert_covered::<MiaoPacket>(&miaonet_frames());
    assert_covered::<HandshakeData>(&miaonet_messages(|vector| {
        vector["packet"] == "HandshakeData"
    }));
    assert_covered::<HandshakeAck>(&miaonet_messages(|vector| vector["packet"] == "HandshakeAck"));
    assert_covered::<BlockOffensivePacket>(&blockoffensive_messages());
}

#[test]
fn miaonet_is_locked() {
    assert_wire_compatible!("lock_miaonet", MiaoPacket);
    assert_wire_compatible!("lock_miaonet_hello", ClientHello);
    assert_wire_compatible!("lock_miaonet_ack", HandshakeAck);
}

#[test]
fn blockoffensive_is_locked() {
    assert_wire_compatible!("lock_blockoffensive", BlockOffensivePacket);
}

#[test]
fn no_swap_of_neighbouring_fields_gets_past_a_lock() {
    for record in [WireRecord::of::<MiaoPacket>(), WireRecord::of::<BlockOffensivePacket>()] {
        let text = record.to_string();
        let lines: Vec<_> = text.lines().collect();
        let is_field = |line: &str| {
            line.strip_prefix("  ").is_some_and(|name| name.starts_with(char::is_lowercase))
        };
        let swaps: Vec<_> = (1..lines.len())
            .filter(|&at| lines[at - 1..=at].iter().copied().all(is_field))
            .collect();
        assert!(swaps.len() > 50);
        for at in swaps {
            let mut swapped = lines.clone();
            swapped.swap(at - 1, at);
            assert_ne!(
                swapped.join("\n").parse::<WireRecord>().unwrap().breaks(&record),
                [],
                "{}",
                lines[at]
            );
        }
    }
}
