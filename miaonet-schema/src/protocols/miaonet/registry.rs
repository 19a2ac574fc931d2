//! Every packet, with its ID and direction.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::*;
use crate::Packet;

/// A frame: its payload's length, its ID, then the payload.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "packet", content = "value"))]
#[packet(format = Miao, registry, frame(len = u16, tag = u16))]
#[packet(to_server = ToServer, to_client = ToClient, derive(Clone, Debug, PartialEq))]
pub enum MiaoPacket {
    /// The first frame from the server.
    #[packet(to_client, id = 1)]
    ClientInitial(ClientInitial),
    /// Another player has joined.
    #[packet(to_client)]
    PlayerJoined(PlayerJoined),
    /// Another player has left.
    #[packet(to_client)]
    PlayerLeft(PlayerLeft),
    /// The sender's pose.
    #[packet(to_server)]
    PlayerFrame(PlayerFrame),
    /// The pose of a player whom the receiver sees.
    #[packet(to_client)]
    PlayerFrameNotification(Notification<PlayerFrame>),
    /// The sender died or is coming back.
    #[packet(to_server)]
    PlayerStateFlags(PlayerStateFlags),
    /// A player whom the receiver sees died or is coming back.
    #[packet(to_client)]
    PlayerStateFlagsNotification(Notification<PlayerStateFlags>),
    /// The sender is on another map.
    #[packet(to_server)]
    PlayerMapChanged(PlayerMapChanged),
    /// Another player is on another map.
    #[packet(to_client)]
    PlayerMapChangedNotification(PlayerMapChangedNotification),
    /// Who is on the map that the receiver has entered.
    #[packet(to_client)]
    PlayerMapChangedResponse(PlayerMapChangedResponse),
    /// The sender is in another room.
    #[packet(to_server)]
    PlayerMapRoomChanged(PlayerMapRoomChanged),
    /// Another player is in another room.
    #[packet(to_client)]
    PlayerMapRoomChangedNotification(Notification<PlayerMapRoomChanged>),
    /// The sender asks to be in another channel.
    #[packet(to_server)]
    PlayerChannelMove(PlayerChannelMove),
    /// The receiver is now in another channel.
    #[packet(to_client)]
    PlayerChannelMoveNotification(Notification<PlayerChannelMove>),
    /// A line to show in the chat.
    #[packet(to_client)]
    ChatMessage(ChatMessage),
    /// The sender says something.
    #[packet(to_server)]
    SendChatMessage(SendChatMessage),
    /// The sender runs a command, given by its number.
    #[packet(to_server)]
    ChatCommand(ChatCommand),
    /// The answer to `ChatCommand`.
    #[packet(to_client)]
    ChatCommandResponse(ChatCommandResponse),
    /// A player whom the receiver sees shows a picture.
    #[packet(to_client)]
    Emote(Emote),
    /// The sender shows a picture.
    #[packet(to_server)]
    SendEmote(SendEmote),
    /// A player whom the receiver sees shows some text.
    #[packet(to_client)]
    EmoteText(EmoteText),
    /// The sender shows some text.
    #[packet(to_server)]
    SendEmoteText(SendEmoteText),
    /// Extension: why the server is closing the connection.
    #[packet(to_client)]
    GotKicked(GotKicked),
    /// Extension: the sender changes their looks.
    #[packet(to_server)]
    PlayerGraphicsUpdate(PlayerGraphicsUpdate),
    /// Extension: a player whom the receiver sees changes their looks.
    #[packet(to_client)]
    PlayerGraphicsUpdateNotification(Notification<PlayerGraphicsUpdate>),
    /// Extension: the sender runs a command, given by its name.
    #[packet(to_server)]
    CommandRequest(CommandRequest),
    /// Extension: the answer to `CommandRequest`.
    #[packet(to_client)]
    CommandResponse(CommandResponse),
    /// Extension: what the sender wants to be sent.
    #[packet(to_server)]
    PlayerSettings(PlayerSettings),
    /// Extension: the receiver may send the extension packets.
    #[packet(to_client)]
    ExtensionsEnabled(ExtensionsEnabled),
}

impl MiaoPacket {
    /// The highest ID that the game's own client and server know. Those above are extensions.
    pub const LAST_STOCK_ID: u32 = Self::id_of::<SendEmoteText>();
}
