//! MQTT 3.1.1: an ID of four bits, fields in the ID's byte, and flags that announce later fields.

use miaonet_schema::prelude::*;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = big, text(len = u16), list(len = u16))]
pub struct Mqtt;

/// Each variant's first four bits share a byte with its ID, so they come before the length.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Mqtt, registry, frame(tag = u4, len = varint, max = 268_435_455))]
pub enum Message {
    #[packet(to_server, id = 1, magic = u4(0))]
    Connect(Connect),
    #[packet(to_client, magic = u4(0))]
    ConnAck {
        #[packet(magic = u7(0), repr = u1)]
        session_present: bool,
        return_code: u8,
    },
    Publish {
        #[packet(repr = u1)]
        dup: bool,
        #[packet(repr = u2, max = 2)]
        qos: u8,
        #[packet(repr = u1)]
        retain: bool,
        topic: String,
        #[packet(when = qos > 0)]
        packet_id: Option<u16>,
        #[packet(len = rest)]
        payload: Vec<u8>,
    },
    #[packet(magic = u4(0))]
    PubAck { packet_id: u16 },
    #[packet(id = 6, magic = u4(2))]
    PubRel { packet_id: u16 },
    #[packet(to_server, id = 8, magic = u4(2))]
    Subscribe {
        packet_id: u16,
        #[packet(len = rest, min = 1)]
        subscriptions: Vec<Subscription>,
    },
    #[packet(to_client, magic = u4(0))]
    SubAck {
        packet_id: u16,
        #[packet(len = rest)]
        return_codes: Vec<u8>,
    },
    #[packet(to_server, id = 12, magic = u4(0))]
    PingReq,
    #[packet(to_client, magic = u4(0))]
    PingResp,
    #[packet(to_server, magic = u4(0))]
    Disconnect,
}

/// The three presence flags are slots, so they always agree with the options that they announce.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Mqtt)]
pub struct Connect {
    pub protocol_name: String,
    pub protocol_level: u8,
    #[packet(slot(has_username = u1, has_password = u1), repr = u1)]
    pub will_retain: bool,
    #[packet(repr = u2, max = 2)]
    pub will_qos: u8,
    #[packet(slot(has_will = u1), repr = u1)]
    pub clean_session: bool,
    #[packet(magic = u1(0))]
    pub keep_alive: u16,
    pub client_id: String,
    #[packet(when = has_will)]
    pub will_topic: Option<String>,
    #[packet(when = has_will)]
    pub will_message: Option<Vec<u8>>,
    #[packet(when = has_username)]
    pub username: Option<String>,
    #[packet(when = has_password)]
    pub password: Option<Vec<u8>>,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Mqtt)]
pub struct Subscription {
    pub filter: String,
    #[packet(max = 2)]
    pub qos: u8,
}
