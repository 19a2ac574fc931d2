//! Source RCON: little-endian, a field before the tag, and text with both a length and a terminator.

use miaonet_schema::prelude::*;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = little, tag = i32, text(until = b"\0\0"))]
pub struct Rcon;

/// Both directions share a header, but type 2 means something else in each.
#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Rcon, frame(len = i32))]
pub struct Message<Kind> {
    /// Chosen by the client and repeated by the server, or -1 if the password was refused.
    pub id: i32,
    pub kind: Kind,
    pub body: String,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Rcon)]
pub enum Request {
    ExecCommand = 2,
    Auth = 3,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Rcon)]
pub enum Response {
    ResponseValue = 0,
    AuthResponse = 2,
}
