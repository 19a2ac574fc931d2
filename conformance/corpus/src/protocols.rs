//! The protocols of the root's tests. Each root is given all the vectors of its protocol.

#[path = "../../../tests/protocols"]
#[allow(dead_code, reason = "only the declarations are used")]
mod declared {
    pub mod dns;
    pub mod ipv4;
    pub mod kafka;
    pub mod mavlink;
    pub mod minecraft;
    pub mod mqtt;
    pub mod postgres;
    pub mod rcon;
    pub mod serial;
    pub mod small;
    pub mod websocket;
}

use crate::{Root, bytes_at, vectors};
use declared::*;

macro_rules! with_vectors {
    ($($file:literal: $($root:ty),*;)*) => {
        vec![$($(Root::of::<$root>().inputs(
            vectors(include_str!(concat!("../../../tests/data/", $file, ".jsonl")))
                .map(|vector| bytes_at(&vector, "hex")),
        ),)*)*]
    };
}

pub fn roots() -> Vec<Root> {
    use minecraft::*;

    let mut roots = with_vectors! {
        "dns-compressed": dns::Message;
        "ipv4": ipv4::Datagram;
        "kafka-batch": kafka::Batch;
        "mavlink": mavlink::Frame;
        "minecraft": HandshakingToServer, StatusToServer, StatusToClient, LoginToServer, LoginToClient, PlayToServer, PlayToClient;
        "mqtt": mqtt::Message;
        "postgres": postgres::Opening, postgres::Frontend, postgres::Backend;
        "rcon": rcon::Message<rcon::Request>, rcon::Message<rcon::Response>;
        "cobs-slip": serial::CobsFrame, serial::SlipFrame;
        "websocket": websocket::Frame, websocket::FrameHeader;
    };
    roots.extend([
        Root::of::<small::Entry>().hex(&["6869 006f6c640000 07", "6869 00cdcdcdcdcd 07"]),
        Root::of::<small::Item>().hex(&["05", "a1 07", "90"]),
        Root::of::<small::Response>().hex(&["01 aabb 9000", "01 90"]),
        Root::of::<small::Sound>().hex(&["00 01 61", "01", "80 01"]),
        Root::of::<small::Id>().hex(&["00", "80 01"]),
        Root::of::<small::Flag>().hex(&["ff", "02"]),
        Root::of::<small::Peer>().hex(&["c0000201 0050"]),
    ]);
    roots
}
