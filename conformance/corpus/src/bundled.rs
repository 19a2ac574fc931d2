//! The protocols that ship with the library, and their vectors.

use crate::{Root, bytes_at, unhex, vectors};
use miaonet_schema::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;

macro_rules! data {
    ($name:literal) => {
        include_str!(concat!("../../../miaonet-schema/tests/data/", $name, ".jsonl"))
    };
}

const MAGIC: &[u8] = b"\x06\x03\x00\x01\x04MiaoNet+\x02\x00\x02";

fn frames(lines: &str, is_wanted: impl Fn(&Value) -> bool) -> Vec<Vec<u8>> {
    vectors(lines).filter(is_wanted).map(|vector| bytes_at(&vector, "frame")).collect()
}

fn named(lines: &str, name: &str) -> Vec<Vec<u8>> {
    frames(lines, |vector| vector["packet"] == name)
}

fn after(start: &[u8], messages: &[Vec<u8>]) -> Vec<Vec<u8>> {
    messages.iter().map(|message| [start, message].concat()).collect()
}

pub fn miaonet() -> Vec<Root> {
    use miaonet_schema::protocols::miaonet::*;

    let lines = data!("miaonet-vectors");
    let packets = || frames(lines, |vector| !vector["id"].is_null());
    vec![
        Root::of::<MiaoPacket>().inputs(packets()),
        Root::of::<ToServer>().inputs(packets()),
        Root::of::<ToClient>().inputs(packets()),
        Root::of::<ClientHello>().inputs(after(MAGIC, &named(lines, "HandshakeData"))),
        Root::of::<HandshakeAck>().inputs(named(lines, "HandshakeAck")),
    ]
}

pub fn miaonet_v05() -> Vec<Root> {
    use miaonet_schema::protocols::miaonet_v05::*;

    let lines = data!("miaonet-0.5-vectors");
    let alone = || frames(lines, |vector| !vector["id"].is_null() && vector["session"].is_null());
    let mut sessions = BTreeMap::<_, Vec<_>>::new();
    for vector in vectors(lines).filter(|vector| !vector["session"].is_null()) {
        sessions.entry(vector["session"].to_string()).or_default().push(bytes_at(&vector, "frame"));
    }
    let pool_rules = [
        vec![sound(0, None)],
        vec![sound(132, None)],
        vec![sound(133, Some("a"))],
        vec![sound(2, Some("idle")), sound(2, Some("Idle"))],
        vec![sound(132, Some("idle")), sound(132, None), sound(133, Some("a")), sound(133, None)],
        vec![sound(132, Some(&"x".repeat(1024))), sound(133, Some(&"x".repeat(1025)))],
        overfill(4096, 4),
        overfill(1024, 1024),
    ];
    let packets = Root::with_context::<MiaoPacket, StringPool>().inputs(alone());
    vec![
        packets.sessions(sessions.into_values()).sessions(pool_rules),
        Root::with_context::<ToServer, StringPool>().inputs(alone()),
        Root::with_context::<ToClient, StringPool>().inputs(alone()),
        Root::of::<ClientHello>().inputs(after(MAGIC, &named(lines, "VersionCheck"))),
        Root::of::<VersionReply>().inputs(named(lines, "VersionReply")),
        Root::of::<HandshakeData>().inputs(named(lines, "HandshakeData")),
        Root::of::<HandshakeAck>().inputs(named(lines, "HandshakeAck")),
    ]
}

/// A frame of MiaoNet 0.5 with a sound whose name has this ID and, if it is being defined, this text.
fn sound(id: u32, text: Option<&str>) -> Vec<u8> {
    let mut payload = (id | u32::from(text.is_some()) << 31).to_le_bytes().to_vec();
    if let Some(text) = text {
        payload.extend((text.len() as u16).to_le_bytes().iter().chain(text.as_bytes()));
    }
    [&(payload.len() as u16 + 1).to_le_bytes()[..], &[29, 0], &payload, &[0]].concat()
}

/// Frames that define `count` strings of `width` bytes, which fill the pool, and then one more.
fn overfill(count: u32, width: usize) -> Vec<Vec<u8>> {
    let fitting = (0..count).map(|n| sound(132 + n, Some(&format!("{n:0width$}"))));
    fitting.chain([sound(132 + count, Some("x"))]).collect()
}

pub fn blockoffensive() -> Vec<Root> {
    use miaonet_schema::protocols::blockoffensive::*;

    let all =
        vectors(data!("blockoffensive-vectors")).chain(vectors(data!("blockoffensive-edge-cases")));
    let id = |vector: &Value| vec![vector["id"].as_u64().expect("it has an ID") as u8];
    let messages: Vec<_> =
        all.map(|vector| [id(&vector), bytes_at(&vector, "hex")].concat()).collect();
    let sent_by_clients: Vec<_> =
        messages.iter().filter(|bytes| ToServer::decode(bytes).is_ok()).cloned().collect();
    // A compound of lists, each the only item of the last, in which the root is the first level.
    let nested = |levels: u32| {
        let lists = unhex("09 00000001").repeat(levels as usize - 2);
        [unhex("0a 0000 09 0000"), lists, unhex("00 00000000 00")].concat()
    };
    vec![
        Root::of::<BlockOffensivePacket>().inputs(messages.clone()),
        Root::of::<ToClientPayload>()
            .inputs(after(b"\x17\x13blockoffensive:main", &messages[..20])),
        Root::of::<ToServerPayload>()
            .inputs(after(b"\x0d\x13blockoffensive:main", &sent_by_clients)),
        Root::of::<nbt::Root>().inputs([nbt::MAX_DEPTH, nbt::MAX_DEPTH + 1, 50_000].map(nested)),
    ]
}
