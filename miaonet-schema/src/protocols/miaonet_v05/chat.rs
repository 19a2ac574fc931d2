//! Chat, public and private.

use alloc::string::String;

use super::{Miao, PlayerId, RequestId};
use crate::Packet;

/// A moment in UTC, in ticks of 100 ns since the year 1 began, up to the end of the year 9999.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[packet(format = Miao)]
pub struct Time(#[packet(min = 0, max = 3_155_378_975_999_999_999_i64)] pub i64);

impl Time {
    /// When 1970 began.
    pub const UNIX_EPOCH: Self = Self(621_355_968_000_000_000);
}

/// Who a chat line is from, and for whom.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum ChatMessageType {
    /// From a player to everyone.
    Chat,
    /// From a player to those on the same map.
    MapChat,
    /// From a player to those in the same channel.
    ChannelChat,
    /// From a player to the receiver alone.
    PrivateMessage,
    /// From the server. The only type that needs no sender.
    Server,
    /// From the server, on a player's behalf.
    ServerChat,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// A line to show in the chat.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao, validate = Self::check_source)]
pub struct ChatMessage {
    /// When it was said.
    pub time: Time,
    /// Who it is from, and for whom.
    pub r#type: ChatMessageType,
    /// The sender, which every type but `Server` must have.
    pub source_player: Option<PlayerId>,
    /// The text.
    pub content: String,
}

impl ChatMessage {
    fn check_source(&self) -> Result<(), &'static str> {
        match (self.r#type, self.source_player) {
            (ChatMessageType::Server, _) | (_, Some(_)) => Ok(()),
            _ => Err("only a message of the type `Server` may have no `source_player`"),
        }
    }
}

/// Who is to hear a chat line.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum ChatScope {
    /// Everyone.
    Global,
    /// Those in the sender's channel.
    Channel,
    /// Those on the sender's map.
    Map,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The sender says something.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct SendChatMessage {
    /// To whom.
    pub scope: ChatScope,
    /// The text.
    pub content: String,
}

/// The sender says something to one player.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct SendPrivateChatMessage {
    /// Comes back in the response.
    pub request_id: RequestId,
    /// To whom.
    pub target_player_id: PlayerId,
    /// The text.
    pub content: String,
}

/// What became of a private message.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum SendResult {
    /// It was passed on.
    Success,
    /// Its target is not online.
    NoSuchPlayer,
    /// It was refused.
    Denied,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The answer to a [`SendPrivateChatMessage`].
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct SendPrivateChatMessageResponse {
    /// The request that is being answered.
    pub request_id: RequestId,
    /// When it was said.
    pub time: Time,
    /// What became of it.
    pub result: SendResult,
}
