//! Every packet, with its discriminator and direction.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::*;
use crate::Packet;

/// A message: its discriminator, then its body to the end of the input.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "packet", content = "value"))]
#[packet(format = Minecraft, registry, tag = u8, frame(len = rest, max = MAX_TO_CLIENT))]
#[packet(to_server = ToServer, to_client = ToClient, derive(Clone, Debug, PartialEq))]
pub enum BlockOffensivePacket {
    /// The sender starts or stops defusing.
    #[packet(to_server)]
    BombActionC2S(BombActionC2S),
    /// Asks the client for a `BombActionC2S`.
    #[packet(to_client)]
    BombActionS2C(BombActionS2C),
    /// How far defusing has come.
    #[packet(to_client)]
    BombDemolitionProgress(BombDemolitionProgress),
    /// Hides what `MvpMessage` showed.
    #[packet(to_client)]
    MvpHUDClose(MvpHUDClose),
    /// Shows who won the round, and who did most for it.
    #[packet(to_client)]
    MvpMessage(MvpMessage),
    /// The scoreboard.
    #[packet(to_client)]
    CSScoreboard(CSScoreboard),
    /// What the receiver can do in the shop.
    #[packet(to_client)]
    ShopStates(ShopStates),
    /// The score, the clock and the phase of the match.
    #[packet(to_client)]
    CSGameSettings(CSGameSettings),
    /// Takes a player off the list of players.
    #[packet(to_client)]
    CSTabRemoval(CSTabRemoval),
    /// A line of the kill feed.
    #[packet(to_client)]
    DeathMessage(DeathMessage),
    /// Tells the physics mod of a death.
    #[packet(to_client)]
    PxDeathCompat(PxDeathCompat),
    /// Removes the physics mod's ragdolls.
    #[packet(to_client)]
    PxRagdollRemovalCompat(PxRagdollRemovalCompat),
    /// What each player carries.
    #[packet(to_client)]
    CSGameWeaponData(CSGameWeaponData),
    /// The state of the bomb's fuse.
    #[packet(to_client)]
    BombFuse(BombFuse),
    /// The sender has moved.
    #[packet(to_server)]
    PlayerMove(PlayerMove),
    /// Shows the receiver who killed them.
    #[packet(to_client)]
    KillCam(KillCam),
    /// The sender asks to watch a teammate.
    #[packet(to_server)]
    RequestAttachTeammate(RequestAttachTeammate),
    /// The sender asks for another view of their killer.
    #[packet(to_server)]
    RequestKillCamFallback(RequestKillCamFallback),
    /// The sender asks to watch somebody else.
    #[packet(to_server)]
    SwitchSpectate(SwitchSpectate),
    /// Who is watching.
    #[packet(to_client)]
    SpectatorRoster(SpectatorRoster),
    /// The state of a vote.
    #[packet(to_client)]
    VoteSync(VoteSync),
    /// The sender votes.
    #[packet(to_server)]
    VoteCast(VoteCast),
    /// The sender marks a place.
    #[packet(to_server)]
    PingC2S(PingC2S),
    /// A player has marked a place.
    #[packet(to_client)]
    PingS2C(PingS2C),
    /// A chunk of the sender's own music.
    #[packet(to_server)]
    MvpMusicUpload(MvpMusicUpload),
    /// A chunk of the most valuable player's music.
    #[packet(to_client)]
    MvpMusicChunk(MvpMusicChunk),
    /// The sender asks to pick an item up.
    #[packet(to_server)]
    ShopDropPickup(ShopDropPickup),
    /// Asks for a `ShopNearbyDrops`.
    #[packet(to_server)]
    ShopNearbyDropsRequest(ShopNearbyDropsRequest),
    /// The answer to `ShopDropPickup`.
    #[packet(to_client)]
    ShopDropPickupResult(ShopDropPickupResult),
    /// The items that lie near the receiver.
    #[packet(to_client)]
    ShopNearbyDrops(ShopNearbyDrops),
    /// What `CSScoreboard` says, with varints and higher caps.
    #[packet(to_client)]
    CSScoreboardSync(CSScoreboardSync),
    /// Prepares, starts or stops a cinematic.
    #[packet(to_client)]
    IntroSequence(IntroSequence),
    /// The sender has finished a cinematic.
    #[packet(to_server)]
    IntroClientDone(IntroClientDone),
}
