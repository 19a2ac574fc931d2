//! Chat, commands and emotes.

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{ChannelId, Miao, PlayerId};
use crate::Packet;
use crate::json::{Style, Styled, Tagging};

/// Who a chat line is from, and for whom.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(from = "u8", into = "u8"))]
#[packet(format = Miao)]
pub enum ChatMessageType {
    /// From a player to everyone.
    Chat,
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
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct ChatMessage {
    /// Who it is from, and for whom.
    pub r#type: ChatMessageType,
    /// The sender.
    pub source_player: Option<PlayerId>,
    /// The text.
    pub content: String,
}

/// The sender says something.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct SendChatMessage {
    /// The text.
    pub content: String,
}

/// An argument or a result of a command.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "numbered::Segment", into = "numbered::Segment"))]
#[packet(format = Miao)]
pub enum CommandSegment {
    /// Some text.
    Text(String),
    /// Yes or no.
    Boolean(bool),
    /// A player.
    Player(PlayerId),
    /// A channel.
    Channel(ChannelId),
}

/// `{"type": 2, "value": 7}`
impl Styled for CommandSegment {
    const STYLE: Style = Style::PLAIN.tagged(Tagging::Id);
}

/// The same shape for serde, which tags an enum only by name.
#[cfg(feature = "serde")]
mod numbered {
    use super::{CommandSegment, Deserialize, Serialize, String};

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(super) struct Segment {
        r#type: u8,
        value: Value,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(untagged, expecting = "expected a string, a boolean or a 32-bit integer")]
    enum Value {
        Text(String),
        Boolean(bool),
        Id(i32),
    }

    impl From<CommandSegment> for Segment {
        fn from(segment: CommandSegment) -> Self {
            let r#type = segment.id();
            let value = match segment {
                CommandSegment::Text(text) => Value::Text(text),
                CommandSegment::Boolean(yes) => Value::Boolean(yes),
                CommandSegment::Player(id) | CommandSegment::Channel(id) => Value::Id(id),
            };
            Self { r#type, value }
        }
    }

    impl TryFrom<Segment> for CommandSegment {
        type Error = &'static str;

        fn try_from(segment: Segment) -> Result<Self, Self::Error> {
            match (segment.r#type, segment.value) {
                (0, Value::Text(text)) => Ok(Self::Text(text)),
                (1, Value::Boolean(yes)) => Ok(Self::Boolean(yes)),
                (2, Value::Id(id)) => Ok(Self::Player(id)),
                (3, Value::Id(id)) => Ok(Self::Channel(id)),
                _ => {
                    Err("a segment is type 0 with a string, 1 with a boolean, or 2 or 3 with an ID")
                }
            }
        }
    }
}

/// The sender runs a command, given by its number.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct ChatCommand {
    /// The command's place in the server's list, from 0.
    pub command_id: i32,
    /// The arguments.
    pub segments: Vec<CommandSegment>,
}

/// The answer to a [`ChatCommand`].
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct ChatCommandResponse {
    /// The `command_id` that is being answered.
    pub request_id: i32,
    /// The result.
    pub segments: Vec<CommandSegment>,
}

/// The game's texture atlas that holds an emote.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(from = "u8", into = "u8"))]
#[packet(format = Miao)]
pub enum EmoteAtlasCategory {
    /// Things in levels.
    Gameplay,
    /// The interface.
    Gui,
    /// The faces in dialogue.
    Portrait,
    /// A value that this version does not know. The game crashes when it is sent one.
    #[packet(other)]
    Other(u8),
}

/// An animated picture over a player's head.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct EmoteData {
    /// Pictures a second.
    pub fps: u16,
    /// Whether it repeats.
    pub r#loop: bool,
    /// The atlas of its textures.
    pub category: EmoteAtlasCategory,
    /// The start of every texture's path.
    pub prefix: String,
    /// The rest of each texture's path.
    #[packet(count = u8, min = 1, item(max_utf16 = 255))]
    pub frames: Vec<String>,
}

/// Another player shows a picture.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct Emote {
    /// Who shows it.
    pub player_id: PlayerId,
    /// The picture.
    pub emote: EmoteData,
}

/// The sender shows a picture.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct SendEmote {
    /// The picture.
    pub emote: EmoteData,
}

/// Another player shows some text over their head.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct EmoteText {
    /// Who shows it.
    pub player_id: PlayerId,
    /// The text.
    pub text: String,
}

/// The sender shows some text over their head.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct SendEmoteText {
    /// The text.
    pub text: String,
}
