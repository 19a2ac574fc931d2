//! The two messages that open a connection.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Miao;
use crate::Packet;
use crate::json::{Style, Styled};

/// The version of the protocol or of a mod.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct Version {
    /// The first number.
    pub major: u16,
    /// The second number.
    pub minor: u16,
    /// The third number.
    pub build: u16,
}

impl Version {
    /// The version declared here. A server accepts no other.
    pub const PROTOCOL: Self = Self { major: 0, minor: 1, build: 0 };
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.build)
    }
}

/// A mod that changes what a client sends or understands.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct NetMod {
    /// The mod's version.
    pub version: Version,
    /// The mod's name.
    pub name: String,
}

/// Who a client is. It travels inside a [`ClientHello`].
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao, frame(len = u16))]
pub struct HandshakeData {
    /// Must be [`Version::PROTOCOL`].
    pub version: Version,
    /// The player's language. The game sends 0.
    pub lang_code: u8,
    /// The name to play under.
    pub name: String,
    /// The client's mods. The game sends none.
    pub net_mods: Vec<NetMod>,
}

impl HandshakeData {
    /// What the game sends for a player of this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { version: Version::PROTOCOL, lang_code: 0, name: name.into(), net_mods: Vec::new() }
    }
}

/// A client's first bytes: the protocol's magic, then who it is.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Miao, magic = b"\x06\x03\x00\x01\x04MiaoNet+\x02\x00\x02")]
pub struct ClientHello {
    /// Who the client is.
    pub data: HandshakeData,
}

/// In JSON it is its [`HandshakeData`].
impl Styled for ClientHello {
    const STYLE: Style = Style::PLAIN.flat();
}

/// The server's answer to a [`ClientHello`].
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao, frame(len = u16))]
pub struct HandshakeAck {
    /// Why the client may not join, to be shown to the player. Absent if it may.
    pub denied_reason: Option<String>,
}
