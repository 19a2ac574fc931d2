//! Minecraft 1.20.1: varints, signed bit fields, and a registry for each state and direction.

use miaonet_schema::prelude::*;
use serde::Deserialize;
use uuid::Uuid;

#[derive(Format)]
#[format(endian = big, tag = varint, text(len = varint, max_utf16 = 32_767), list(count = varint))]
pub struct Minecraft;

/// The ID is not listed in `frame`, so the length counts it.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum HandshakingToServer {
    Handshake {
        #[packet(repr = varint)]
        protocol_version: i32,
        server_host: String,
        server_port: u16,
        next_state: NextState,
    },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft)]
#[serde(try_from = "u32")]
pub enum NextState {
    Status = 1,
    Login,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum StatusToServer {
    StatusRequest,
    PingRequest { time: i64 },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum StatusToClient {
    StatusResponse { json: String },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum LoginToServer {
    LoginStart {
        username: String,
        uuid: Option<Uuid>,
    },
    #[packet(id = 0x02)]
    LoginPluginResponse {
        #[packet(repr = varint)]
        message_id: i32,
        #[packet(len = rest)]
        data: Option<Vec<u8>>,
    },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum LoginToClient {
    #[packet(id = 0x02)]
    LoginSuccess { uuid: Uuid, username: String, properties: Vec<Property> },
    SetCompression {
        #[packet(repr = varint)]
        threshold: i32,
    },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft)]
pub struct Property {
    pub name: String,
    pub value: String,
    pub signature: Option<String>,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum PlayToServer {
    #[packet(id = 0x10)]
    Interact {
        #[packet(repr = varint)]
        target: i32,
        #[packet(repr = varint)]
        kind: i32,
        #[packet(when = kind == 2)]
        x: Option<f32>,
        #[packet(when = kind == 2)]
        y: Option<f32>,
        #[packet(when = kind == 2)]
        z: Option<f32>,
        #[packet(when = matches!(kind, 0 | 2), repr = varint)]
        hand: Option<i32>,
        sneaking: bool,
    },
    #[packet(id = 0x14)]
    SetPlayerPosition { x: f64, y: f64, z: f64, on_ground: bool },
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum PlayToClient {
    #[packet(id = 0x0a)]
    BlockUpdate {
        location: Position,
        #[packet(repr = varint)]
        block_state: i32,
    },
    #[packet(id = 0x23)]
    KeepAlive { id: i64 },
    #[packet(id = 0x3e)]
    RemoveEntities {
        #[packet(repr = varint)]
        entity_ids: Vec<i32>,
    },
    #[packet(id = 0x63)]
    StopSound {
        #[packet(slot(flags = u8), when = flags.bit(0), repr = varint)]
        source: Option<i32>,
        #[packet(when = flags.bit(1))]
        sound: Option<String>,
    },
}

/// A block, in 64 bits.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Minecraft)]
pub struct Position {
    #[packet(repr = i26)]
    pub x: i32,
    #[packet(repr = i26)]
    pub z: i32,
    #[packet(repr = i12)]
    pub y: i16,
}
