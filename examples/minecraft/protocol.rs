//! The packets of Minecraft 1.20.1 that lead up to play: a registry for each state and direction.

use miaonet_schema::prelude::*;
use uuid::Uuid;

pub const VERSION: i32 = 763;

#[derive(Format)]
#[format(endian = big, tag = varint, text(len = varint, max_utf16 = 32_767), list(count = varint))]
pub struct Minecraft;

#[derive(Packet, Debug)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum Opening {
    Handshake {
        #[packet(repr = varint)]
        version: i32,
        host: String,
        port: u16,
        intent: Intent,
    },
}

#[derive(Packet, Debug)]
#[packet(format = Minecraft)]
pub enum Intent {
    Status = 1,
    Login,
}

#[derive(Packet, Debug)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum StatusToServer {
    Request,
    Ping { time: i64 },
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum StatusToClient {
    Response { json: String },
    Pong { time: i64 },
}

#[derive(Packet, Debug)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum LoginToServer {
    Start {
        #[packet(max_utf16 = 16)]
        name: String,
        uuid: Option<Uuid>,
    },
    /// Both are encrypted with the server's public key.
    EncryptionResponse { secret: Vec<u8>, token: Vec<u8> },
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum LoginToClient {
    Refused {
        json: String,
    },
    EncryptionRequest {
        server_id: String,
        public_key: Vec<u8>,
        token: Vec<u8>,
    },
    Success {
        uuid: Uuid,
        name: String,
        /// A name, a value and a signature each.
        properties: Vec<(String, String, Option<String>)>,
    },
    SetCompression {
        #[packet(repr = varint)]
        threshold: usize,
    },
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Minecraft, registry, frame(len = varint))]
pub enum PlayToClient {
    #[packet(id = 0x1a)]
    Disconnect { json: String },
}

/// Any packet, unread.
#[derive(Packet, Debug)]
#[packet(frame(len = varint))]
pub struct PlayToServer(#[packet(len = rest)] Vec<u8>);
