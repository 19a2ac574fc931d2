//! What can go wrong for a client.

use miaonet_schema::protocols::miaonet::{ChannelId, PlayerId};

use crate::text::Plain;

/// Why a client could not do something. It displays safely, even where it quotes the server.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The connection failed, or the server's bytes do not decode.
    #[error(transparent)]
    Connection(#[from] miaonet_runtime::Error),
    /// The server did not let the client in, for this reason.
    #[error("the server denied the connection: {}", Plain(.0))]
    Denied(String),
    /// The server broke the protocol's rules.
    #[error("the server broke the protocol")]
    Violation(#[from] Violation),
    /// The server ran a command, and it failed.
    #[error("{}", Plain(.0))]
    Command(String),
    /// Nothing was sent, because that needs the extensions and the server lacks them.
    #[error("this server does not support that")]
    NotExtended,
    /// Nothing was sent, because frames can be sent only from a room.
    #[error("a frame can be sent only from a room")]
    NotInRoom,
    /// Nothing was sent, because the location would crash other players' games.
    #[error("a location needs a SID with a '/' in it, or neither a SID nor a room")]
    BadLocation,
}

/// A packet that makes no sense after those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The first frame is not `ClientInitial`.
    #[error("its first packet is not ClientInitial")]
    NoInitial,
    /// A channel is used but was not listed.
    #[error("channel {0} is not listed")]
    UnknownChannel(ChannelId),
    /// A channel is listed twice.
    #[error("channel {0} is listed twice")]
    RepeatedChannel(ChannelId),
    /// A packet names someone who is not another player online.
    #[error("player {0} was not announced")]
    UnknownPlayer(PlayerId),
    /// A player joins who is already online.
    #[error("player {0} was announced twice")]
    RepeatedPlayer(PlayerId),
    /// A player's frame comes before their state.
    #[error("player {0} has a frame but no state")]
    FrameWithoutState(PlayerId),
    /// A player's location has a room but no map, or a SID with no `/`.
    #[error("player {0} has an invalid location")]
    BadLocation(PlayerId),
    /// A player's emote is of an unknown category.
    #[error("player {0} has an emote of an unknown category")]
    BadEmote(PlayerId),
    /// A chat line that needs a sender has none.
    #[error("a chat line has no sender")]
    NoSender,
    /// An extension packet comes before `ExtensionsEnabled`.
    #[error("it sent {0} without enabling the extensions")]
    NotExtended(&'static str),
}
