//! Who is online, and in which channel.

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Miao, PlayerGraphicsInfo, PlayerLocation, PlayerState};
use crate::Packet;

/// The number that a server gives a player.
pub type PlayerId = i32;

/// The number of a channel.
pub type ChannelId = i32;

/// The channel that every player starts in.
pub const DEFAULT_CHANNEL: ChannelId = 0;

/// A player's identity.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerInfo {
    /// Unique on the server.
    pub id: PlayerId,
    /// Need not be unique.
    pub name: String,
}

/// A channel: a group of players who see and hear each other.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct ChannelInfo {
    /// Unique on the server.
    pub id: ChannelId,
    /// What players call it.
    pub name: String,
}

/// A player who was online before the receiver.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct InitialPlayer {
    /// Their looks.
    #[packet(slot(has = u8), when = has.bit(0))]
    pub graphics_info: Option<PlayerGraphicsInfo>,
    /// Their latest state.
    #[packet(when = has.bit(1))]
    pub state: Option<PlayerState>,
    /// Their channel.
    pub channel_id: ChannelId,
    /// Who they are.
    pub player_info: PlayerInfo,
    /// Where they are.
    pub location: PlayerLocation,
}

/// The first frame from the server.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct ClientInitial {
    /// Who the receiver is.
    pub self_player_info: PlayerInfo,
    /// Every channel. None is added later.
    pub channels: Vec<ChannelInfo>,
    /// Other players. Those who do not fit follow as if they had just joined.
    pub players: Vec<InitialPlayer>,
}

/// Another player has joined, and is in the menus.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerJoined {
    /// Their channel.
    pub channel_id: ChannelId,
    /// Who they are.
    pub player_info: PlayerInfo,
}

/// Another player has left.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerLeft {
    /// Who left.
    pub player_id: PlayerId,
}

/// The sender asks to be in another channel.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerChannelMove {
    /// The channel.
    pub channel_id: ChannelId,
}

/// A player's packet, passed on by the server with its sender's ID.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct Notification<P> {
    /// Who sent it.
    pub player_id: PlayerId,
    /// What they sent.
    pub packet: P,
}
