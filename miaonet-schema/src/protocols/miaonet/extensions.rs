//! Packets 23 to 29, which pass only between peers that have both opted in.

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{
    CommandSegment, HairInfo, Miao, NetMod, PlayerGraphicsInfo, PlayerSpriteMode, PlayerState,
    Version,
};
use crate::Packet;

impl NetMod {
    /// The mod that a client lists in its handshake to ask for the extensions.
    pub fn extensions() -> Self {
        Self { version: Version { major: 1, minor: 0, build: 0 }, name: "miaonet-rs".into() }
    }
}

/// Why the server ends a connection.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(from = "u8", into = "u8"))]
#[packet(format = Miao)]
pub enum KickReason {
    /// The operator chose to.
    Manually,
    /// The client sent bytes that do not decode, or a packet that only servers send.
    InvalidPacket,
    /// The client sent a packet that its state forbids.
    InvalidPacketWithState,
    /// The client did not read what it was sent.
    TooSlow,
    /// The client kept sending too much.
    Flooding,
    /// The server is stopping.
    ServerClosing,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The last packet before the server closes the connection.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct GotKicked {
    /// Why, for programs.
    pub reason: KickReason,
    /// Why, for people.
    pub message: String,
}

/// The sender changes their looks. What is absent stays as it was.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Default, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerGraphicsUpdate {
    /// The hair with no dash left.
    #[packet(slot(has = u8), when = has.bit(0))]
    pub dash0_hair_info: Option<HairInfo>,
    /// The hair with one dash.
    #[packet(when = has.bit(1))]
    pub dash1_hair_info: Option<HairInfo>,
    /// The hair with two dashes.
    #[packet(when = has.bit(2))]
    pub dash2_hair_info: Option<HairInfo>,
    /// The hair as a feather.
    #[packet(when = has.bit(3))]
    pub feather_hair_info: Option<HairInfo>,
    /// The sprite.
    #[packet(when = has.bit(4))]
    pub sprite_mode: Option<PlayerSpriteMode>,
}

impl PlayerGraphicsUpdate {
    /// Makes the change to what is known of a player. Absent graphics stand for the default hair.
    pub fn apply_to(
        &self,
        graphics: &mut Option<PlayerGraphicsInfo>,
        state: &mut Option<PlayerState>,
    ) {
        if let Some(hair) = self.dash0_hair_info {
            graphics.get_or_insert_default().dash0_hair_info = hair;
        }
        if let Some(hair) = self.dash1_hair_info {
            graphics.get_or_insert_default().dash1_hair_info = hair;
        }
        if let Some(hair) = self.dash2_hair_info {
            graphics.get_or_insert_default().dash2_hair_info = hair;
        }
        if let Some(hair) = self.feather_hair_info {
            graphics.get_or_insert_default().feather_hair_info = hair;
        }
        if let (Some(mode), Some(state)) = (self.sprite_mode, state) {
            state.player_sprite_mode = mode;
        }
    }
}

/// The sender runs a command, given by its name.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct CommandRequest {
    /// Comes back in the response. Avoid 0, which the server uses for a failed channel move.
    pub request_id: i32,
    /// The command, without a `/`.
    pub command: String,
    /// The arguments.
    pub args: Vec<CommandSegment>,
}

/// The answer to a [`CommandRequest`].
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct CommandResponse {
    /// The request that is being answered, or 0 for a failed channel move.
    pub request_id: i32,
    /// Why the command failed, if it did.
    pub error: Option<String>,
    /// The result.
    pub segments: Vec<CommandSegment>,
}

/// What the sender wants to be sent of other players. At first, everything.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerSettings {
    /// Their frames.
    pub frames: bool,
    /// Their emotes, pictures and text alike.
    pub emotes: bool,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self { frames: true, emotes: true }
    }
}

/// Follows `ClientInitial`, and tells the client that it may send the extension packets.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct ExtensionsEnabled {}
