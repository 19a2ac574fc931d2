//! Who is online, and in which channel.

use alloc::string::String;
use alloc::vec::Vec;

use bitflags::bitflags;

use super::{
    ChannelId, ChannelInfo, Color, Location, MapPlayer, Miao, PlayerId, PlayerState, Pooling,
};
use crate::Packet;

bitflags! {
    /// What others can tell of a player, wherever they are. Unknown bits are kept.
    #[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[packet(format = Miao)]
    pub struct GlobalFlags: u16 {
        /// The game is paused.
        const PAUSED = 0x1;
        /// The player is typing.
        const TYPING = 0x2;
        /// The player has live mode on.
        const LIVE_MODE = 0x4;
        /// Others may grab the player.
        const INTERACTIONS = 0x8;
        /// The player carries a golden strawberry.
        const TAKING_GOLDEN = 0x10;
        /// The player has group photo mode on.
        const GROUP_PHOTO_MODE = 0x20;
        /// The player watches another.
        const WATCHING = 0x40;
    }
}

/// A player's identity.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PlayerInfo {
    /// The number of the account, which is not the player's ID.
    pub auth_id: i32,
    /// The name.
    pub name: String,
    /// A title before the name.
    pub prefix: String,
    /// Where the player's picture is.
    pub avatar_url: String,
    /// The colour of the name.
    pub color: Color,
}

/// What the players of a channel know of each other.
#[derive(Packet, Clone, Debug, Default, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct Presence {
    /// Where the player is.
    pub location: Location,
    /// What they are doing.
    pub global_flags: GlobalFlags,
}

/// A player who was online before the receiver.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct InitialPlayer {
    /// Their channel.
    pub channel_id: ChannelId,
    /// Their number on this server.
    pub player_id: PlayerId,
    /// Who they are.
    pub player_info: PlayerInfo,
    /// Where they are.
    pub location: Location,
    /// What they are doing.
    pub global_flags: GlobalFlags,
}

/// The first frame from the server.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct ClientInitial {
    /// The receiver's channel.
    pub channel_id: ChannelId,
    /// The receiver's number on this server.
    pub player_id: PlayerId,
    /// Who the receiver is. The mod takes its identity from this.
    pub self_player_info: PlayerInfo,
    /// The channels.
    pub channels: Vec<ChannelInfo>,
    /// The other players.
    pub players: Vec<InitialPlayer>,
    /// What to show when a player joins, with `(0)` for their name.
    pub joined_template: String,
    /// What to show when one leaves, likewise.
    pub left_template: String,
    /// A welcome, shown line by line.
    pub join_message: String,
}

/// Another player has joined.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PlayerJoined {
    /// Their channel.
    pub channel_id: ChannelId,
    /// Their number on this server.
    pub player_id: PlayerId,
    /// Who they are.
    pub player_info: PlayerInfo,
}

/// The sender's [`GlobalFlags`] have changed.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct UpdateGlobalFlag {
    /// All of the new flags. The mod and its server read only the first byte.
    pub flags: GlobalFlags,
}

/// The sender asks to be in another channel.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PlayerChannelMove {
    /// The channel's name.
    pub channel_name: String,
}

/// A player of the channel that the receiver has entered.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct ChannelPlayer {
    /// Who it is.
    pub player_id: PlayerId,
    /// Where they are, and what they are doing.
    pub presence: Presence,
}

/// The answer to a [`PlayerChannelMove`].
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerChannelMovedResponse {
    /// The channel that the receiver is now in.
    pub channel_id: ChannelId,
    /// Its players that the receiver sees.
    pub map_players: Option<Vec<MapPlayer>>,
    /// Its players, wherever they are.
    pub channel_players: Option<Vec<ChannelPlayer>>,
}

/// Another player is in another channel.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerChannelMovedNotification {
    /// Who moved.
    pub player_id: PlayerId,
    /// Their new channel.
    pub channel_id: ChannelId,
    /// Their state, for a receiver that has come to see them.
    pub state: Option<PlayerState>,
    /// Where they are, for a receiver in that channel.
    pub presence: Option<Presence>,
}

/// There is a new channel.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct ChannelCreated {
    /// The channel.
    pub channel: ChannelInfo,
}

/// A player's packet, which the server passes on after its sender's ID.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Pooling)]
pub struct Notification<P> {
    /// Whose packet it is.
    pub player_id: PlayerId,
    /// The packet, with its strings in the receiver's pool.
    pub packet: P,
}
