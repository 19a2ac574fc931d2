mod caps;
mod nbt;

use std::collections::BTreeSet;

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::*;
use miaonet_schema::{Direction, Error, ErrorKind, Trace};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Message {
    packet: String,
    id: u8,
    direction: String,
    #[serde(with = "hex")]
    hex: Vec<u8>,
}

impl Message {
    fn bytes(&self) -> Vec<u8> {
        [&[self.id], &self.hex[..]].concat()
    }
}

#[derive(Deserialize)]
struct Vector {
    #[serde(flatten)]
    message: Message,
    value: Value,
}

impl Vector {
    fn json(&self) -> Value {
        json!({ "packet": self.message.packet, "value": self.value })
    }
}

#[derive(Deserialize)]
struct EdgeCase {
    #[serde(flatten)]
    message: Message,
    why: String,
    upstream: String,
}

fn vectors() -> impl Iterator<Item = Vector> {
    let lines = include_str!("../../data/blockoffensive-vectors.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap())
}

fn edge_cases() -> impl Iterator<Item = EdgeCase> {
    let lines = include_str!("../../data/blockoffensive-edge-cases.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap())
}

/// Runs `test` with the stack that a thread gets by default.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn cause<T: std::fmt::Debug>(outcome: Result<T, Error>) -> String {
    outcome.unwrap_err().kind().to_string()
}

#[test]
fn every_vector_holds_both_ways() {
    let mut ids = BTreeSet::new();
    for vector in vectors() {
        let (bytes, json) = (vector.message.bytes(), vector.json());
        let packet = BlockOffensivePacket::deserialize(&json).unwrap();
        assert_eq!(packet.to_bytes().unwrap(), bytes, "{json}");
        assert_eq!(packet.encoded_len(), Ok(bytes.len()));
        let decoded = BlockOffensivePacket::decode(&bytes).unwrap();
        // As text, because -0.0 equals 0.0.
        assert_eq!(serde_json::to_value(&decoded).unwrap().to_string(), json.to_string());
        assert_eq!(decoded.name(), vector.message.packet);
        ids.insert(decoded.id());
    }
    assert_eq!(ids, (0..33).collect());
    assert_eq!(BlockOffensivePacket::PACKETS.len(), 33);
}

#[test]
fn every_vector_cut_short_is_refused() {
    for bytes in vectors().map(|vector| vector.message.bytes()) {
        for cut in 0..bytes.len() {
            let needed = BlockOffensivePacket::decode(&bytes[..cut]).unwrap_err().needed();
            assert!(needed.is_some_and(|needed| cut + needed <= bytes.len()), "{bytes:x?} {cut}");
        }
    }
}

#[test]
fn a_trace_covers_each_bit_of_every_vector_once() {
    for bytes in vectors().map(|vector| vector.message.bytes()) {
        let trace = Trace::of::<BlockOffensivePacket, ()>(&bytes, &mut ());
        assert_eq!(trace.error, None);
        assert!(trace.spans.into_iter().flat_map(|span| span.bits).eq(0..8 * bytes.len()));
    }
}

#[test]
fn every_vector_travels_in_its_own_envelope_only() {
    let wrap =
        |id: u8, bytes: &[u8]| [&[id, CHANNEL.len() as u8], CHANNEL.as_bytes(), bytes].concat();
    for Vector { message, .. } in vectors() {
        let (up, down) = (wrap(0x0d, &message.bytes()), wrap(0x17, &message.bytes()));
        let to_server = ToServerPayload::decode(&up).and_then(|payload| payload.to_bytes());
        let to_client = ToClientPayload::decode(&down).and_then(|payload| payload.to_bytes());
        let (direction, right, bytes, wrong) = match &*message.direction {
            "to_server" => (Direction::ToServer, to_server, up, to_client),
            _ => (Direction::ToClient, to_client, down, to_server),
        };
        let info = &BlockOffensivePacket::PACKETS[usize::from(message.id)];
        assert_eq!((info.direction, right), (direction, Ok(bytes)));
        assert_eq!(wrong.unwrap_err().kind(), &ErrorKind::WrongDirection(info.name));
    }
}

#[test]
fn an_envelope_fails_closed() {
    let refusal = |bytes: &[u8]| cause(ToServerPayload::decode(bytes));
    assert_eq!(refusal(b"\x17\x13blockoffensive:main\x15\x01"), "wrong magic");
    assert_eq!(refusal(b"\x0d\x13blockoffensive:mail\x15\x01"), "wrong magic");
    assert_eq!(refusal(b"\x0d\x13blockoffensive:main\x21"), "unknown tag 33");
    assert_eq!(refusal(b"\x0d\x13blockoffensive:main"), "the input ends at least 1 byte early");
}

/// The edge cases that upstream accepts and we refuse, with our reason.
const STRICTER: &[(&str, &str)] = &[
    ("bool byte 2 reads as true", "a bool must be 0 or 1, not 2"),
    ("presence byte ff reads as present", "a bool must be 0 or 1, not 255"),
    ("a trailing byte is ignored", "1 byte is left over"),
    ("8 trailing bytes after an empty body are ignored", "8 bytes are left over"),
    (
        "surplus bits in the fifth varint byte are discarded: reads as 1",
        "the varint overflows its type",
    ),
    ("malformed UTF-8: the ff byte reads as U+FFFD", "invalid UTF-8"),
    ("unpaired surrogate in an NBT string", "invalid modified UTF-8"),
    ("repeated NBT name: the last value wins", "duplicate key \"a\""),
    ("repeated map key: the last value wins", "duplicate key 00112233-4455-6677-8899-aabbccddeeff"),
];

/// The one that upstream refuses and we accept, since a component is opaque text.
const LAXER: &str = "component is the empty string, which holds no JSON value";

#[test]
fn edge_cases_get_upstreams_verdict_but_for_those_listed() {
    on_a_small_stack(|| {
        let mut listed = 0;
        for EdgeCase { message, why, upstream } in edge_cases() {
            let outcome = BlockOffensivePacket::decode(&message.bytes());
            let stricter = STRICTER.iter().find(|case| case.0 == why);
            let differs = stricter.is_some() || why == LAXER;
            assert_eq!(outcome.is_ok(), (upstream == "accepts") != differs, "{why}: {outcome:?}");
            listed += usize::from(differs);
            match (stricter, outcome) {
                (Some((_, reason)), outcome) => assert_eq!(cause(outcome), *reason),
                (None, Ok(packet)) => {
                    let bytes = packet.to_bytes().unwrap();
                    let again = BlockOffensivePacket::decode(&bytes).unwrap();
                    assert_eq!(again.to_bytes().unwrap(), bytes, "{why}");
                }
                (None, Err(_)) => {}
            }
        }
        assert_eq!(listed, STRICTER.len() + 1);
    });
}

#[test]
fn a_repeated_key_does_not_encode() {
    let carrying = |kinds: &[&str]| WeaponData {
        weapon_data: kinds.iter().map(|kind| (kind.to_string(), vec![])).collect(),
        bp_attribute_has_helmet: false,
        bp_attribute_durability: 0,
    };
    assert_eq!(cause(carrying(&["a", "b", "a"]).to_bytes()), "duplicate key \"a\"");
    let twice = CSGameWeaponData { weapon_data_map: vec![(Uuid::nil(), carrying(&[])); 2] };
    assert_eq!(cause(twice.to_bytes()), format!("duplicate key {}", Uuid::nil()));
}

#[test]
fn floats_that_json_lacks_keep_their_bits() {
    for (bits, json) in [
        (0x8000_0000u32, json!(-0.0)),
        (0x7fc0_0000, json!("NaN")),
        (0x7f80_0001, json!("NaN:0x7f800001")),
        (0xff80_0000, json!("-Infinity")),
    ] {
        let (bytes, json) = (bits.to_be_bytes(), json!({ "progress": json }));
        let decoded = BombDemolitionProgress::decode(&bytes).unwrap();
        assert_eq!(serde_json::to_string(&decoded).unwrap(), json.to_string());
        assert_eq!(BombDemolitionProgress::deserialize(json).unwrap().to_bytes().unwrap(), bytes);
    }
}

#[test]
fn flags_have_their_bits_and_keep_the_others() {
    assert_eq!(GameFlags::decode(&[0x22]), Ok(GameFlags::START | GameFlags::WAITING_WINNER));
    assert_eq!(KillFlags::decode(&[0x11]), Ok(KillFlags::HEAD_SHOT | KillFlags::NO_SCOPE));
    assert_eq!(KillFlags::decode(&[0xff]).unwrap().to_bytes().unwrap(), [0xff]);
}
