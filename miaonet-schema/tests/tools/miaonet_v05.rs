//! Snapshots of every packet of MiaoNet 0.5, and the locks on it.

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::miaonet_v05::*;
use miaonet_schema::{assert_wire_compatible, assert_wire_snapshot};
use serde_json::Value;

use crate::protocols::{MAX_SNAPSHOT_BYTES, unhex, vectors};

/// The longest short vector of this packet that starts from a fresh pool.
fn fullest(name: &str) -> Vec<u8> {
    let is_own = |vector: &Value| vector["packet"] == name && vector["session"].is_null();
    let own = vectors(include_str!("../data/miaonet-0.5-vectors.jsonl")).filter(is_own);
    let frames = own.map(|vector| unhex(vector["frame"].as_str().unwrap()));
    frames.filter(|bytes| bytes.len() <= MAX_SNAPSHOT_BYTES).max_by_key(Vec::len).expect(name)
}

#[test]
fn every_packet() {
    for info in MiaoPacket::PACKETS {
        let packet = MiaoPacket::decode_with(&fullest(info.name), &mut StringPool::new()).unwrap();
        let name = format!("{:02}_{}", info.id, info.name);
        assert_wire_snapshot!(context = StringPool::new(), name, packet);
    }
    assert_wire_snapshot!("hello", ClientHello(VersionCheck { version: VERSION }));
    assert_wire_snapshot!("reply", VersionReply::decode(&fullest("VersionReply")).unwrap());
    assert_wire_snapshot!("data", HandshakeData::decode(&fullest("HandshakeData")).unwrap());
    assert_wire_snapshot!("ack", HandshakeAck::decode(&fullest("HandshakeAck")).unwrap());
}

#[test]
fn it_is_locked() {
    assert_wire_compatible!("lock", MiaoPacket);
    assert_wire_compatible!("lock_hello", ClientHello);
    assert_wire_compatible!("lock_reply", VersionReply);
    assert_wire_compatible!("lock_data", HandshakeData);
    assert_wire_compatible!("lock_ack", HandshakeAck);
}
