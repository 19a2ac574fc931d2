//! What a client hears.

use miaonet_schema::protocols::miaonet::*;

use super::Player;

/// Something that happened. The [`Roster`](super::Roster) already shows it, and holds every player
/// whose ID it gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A player joined. One who changes channel leaves and joins again.
    Joined(PlayerId),
    /// A player left, and this is what was last known of them.
    Left(Box<Player>),
    /// A player is on another map.
    MapChanged(PlayerId),
    /// A player is in another room.
    RoomChanged(PlayerId),
    /// These players are on the map that this client entered. A crowd takes several events.
    Met(Vec<PlayerId>),
    /// This client is now in another channel.
    ChannelChanged(ChannelId),
    /// A player's pose.
    Frame(PlayerId, PlayerFrame),
    /// A player died or is coming back.
    StateFlags(PlayerId, StateFlags),
    /// A player's hair or sprite changed.
    GraphicsChanged(PlayerId),
    /// A chat line.
    Chat(ChatMessage),
    /// A player shows a picture.
    Emote(PlayerId, EmoteData),
    /// A player shows some text.
    EmoteText(PlayerId, String),
    /// The answer to a command that nothing is waiting for, or a failed change of channel.
    Response(CommandResponse),
    /// The server is about to close the connection.
    Kicked(GotKicked),
}
