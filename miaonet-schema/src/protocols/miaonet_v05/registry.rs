//! Every packet, with its ID and direction.

use super::*;
use crate::Packet;

/// A frame: its payload's length, its ID, then the payload.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling, registry, frame(len = u16, tag = u16))]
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
    /// A change to the sender's state.
    #[packet(to_server)]
    PlayerFrame(PlayerFrame),
    /// A change to the state of a player whom the receiver sees.
    #[packet(to_client)]
    PlayerFrameNotification(Notification<PlayerFrame>),
    /// The sender died or is coming back.
    #[packet(to_server)]
    PlayerLiveState(PlayerLiveState),
    /// A player whom the receiver sees died or is coming back.
    #[packet(to_client)]
    PlayerLiveStateNotification(Notification<PlayerLiveState>),
    /// The sender is somewhere else.
    #[packet(to_server)]
    PlayerLocationChanged(PlayerLocationChanged),
    /// Another player is somewhere else.
    #[packet(to_client)]
    PlayerLocationChangedNotification(PlayerLocationChangedNotification),
    /// Who is on the map that the receiver has entered.
    #[packet(to_client)]
    PlayerLocationChangedResponse(PlayerLocationChangedResponse),
    /// A line to show in the chat.
    #[packet(to_client)]
    ChatMessage(ChatMessage),
    /// The sender says something.
    #[packet(to_server)]
    SendChatMessage(SendChatMessage),
    /// Another player shows a picture.
    #[packet(to_client)]
    Emote(Emote),
    /// The sender shows a picture.
    #[packet(to_server)]
    SendEmote(SendEmote),
    /// Another player shows some text.
    #[packet(to_client)]
    EmoteText(EmoteText),
    /// The sender shows some text.
    #[packet(to_server)]
    SendEmoteText(SendEmoteText),
    /// The sender's global flags have changed.
    #[packet(to_server)]
    UpdateGlobalFlag(UpdateGlobalFlag),
    /// Another player's global flags have changed.
    #[packet(to_client)]
    UpdateGlobalFlagNotification(Notification<UpdateGlobalFlag>),
    /// The sender asks to go to another player.
    #[packet(to_server)]
    TeleportRequest(TeleportRequest),
    /// The answer to `TeleportRequest`.
    #[packet(to_client)]
    TeleportResponse(TeleportResponse),
    /// Another player asks to come to the receiver.
    #[packet(to_client)]
    BeTeleportedRequest(BeTeleportedRequest),
    /// The answer to `BeTeleportedRequest`.
    #[packet(to_server)]
    BeTeleportedResponse(BeTeleportedResponse),
    /// The sender says something to one player.
    #[packet(to_server)]
    SendPrivateChatMessage(SendPrivateChatMessage),
    /// The answer to `SendPrivateChatMessage`.
    #[packet(to_client)]
    SendPrivateChatMessageResponse(SendPrivateChatMessageResponse),
    /// The server asks for a `Pong`.
    #[packet(to_client)]
    Ping(Ping),
    /// The answer to `Ping`.
    #[packet(to_server)]
    Pong(Pong),
    /// The delays that the server has measured.
    #[packet(to_client)]
    PingData(PingData),
    /// Why the server is closing the connection.
    #[packet(to_client)]
    Disconnected(Disconnected),
    /// The sender made a sound.
    #[packet(to_server)]
    PlayerPlayedAudio(PlayerPlayedAudio),
    /// Another player made a sound.
    #[packet(to_client)]
    PlayerPlayedAudioNotification(Notification<PlayerPlayedAudio>),
    /// One player grabs or releases another.
    PlayerGrabPlayer(PlayerGrabPlayer),
    /// A player jumps out of another's hold.
    PlayerGrabJumpOut(PlayerGrabJumpOut),
    /// The sender sets off fireworks.
    #[packet(to_server)]
    CreateFireworks(CreateFireworks),
    /// Another player sets off fireworks.
    #[packet(to_client)]
    CreateFireworksNotification(Notification<CreateFireworks>),
    /// The sender asks to be in another channel.
    #[packet(to_server)]
    PlayerChannelMove(PlayerChannelMove),
    /// The answer to `PlayerChannelMove`.
    #[packet(to_client)]
    PlayerChannelMovedResponse(PlayerChannelMovedResponse),
    /// Another player is in another channel.
    #[packet(to_client)]
    PlayerChannelMovedNotification(PlayerChannelMovedNotification),
    /// There is a new channel.
    #[packet(to_client)]
    ChannelCreated(ChannelCreated),
}
