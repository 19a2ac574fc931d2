//! A round's most valuable player, and their music.

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Component, Minecraft};
use crate::Packet;

/// The most bytes in one chunk of music.
pub const MAX_MUSIC_CHUNK: usize = 16_384;

/// Shows who won the round, and who did most for it.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct MvpMessage {
    /// The most valuable player, if there is one.
    pub uuid: Option<Uuid>,
    /// Whether CT won.
    pub ct_winner: bool,
    /// The team that won.
    pub team_name: Component,
    /// The player's name.
    pub player_name: Component,
    /// Why they were chosen.
    pub mvp_reason: Component,
    /// A further line.
    pub extra_info1: Component,
    /// Another.
    pub extra_info2: Component,
}

/// Hides what [`MvpMessage`] showed.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct MvpHUDClose {}

/// A chunk of the sender's own music. Chunks go in order, and there are at most 256.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct MvpMusicUpload {
    /// The sender.
    pub player_id: Uuid,
    /// How many chunks the music has.
    #[packet(repr = varint)]
    pub total_chunks: i32,
    /// Which one this is, from 0.
    #[packet(repr = varint)]
    pub chunk_index: i32,
    /// The chunk.
    #[packet(max = MAX_MUSIC_CHUNK)]
    #[cfg_attr(feature = "serde", serde(with = "hex"))]
    pub data: Vec<u8>,
    /// The music's title. The server uses that of the last chunk.
    #[packet(max_utf16 = 64)]
    pub display_name: String,
}

/// A chunk of the most valuable player's music.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct MvpMusicChunk {
    /// The player.
    pub mvp_id: Uuid,
    /// How many chunks the music has.
    #[packet(repr = varint)]
    pub total_chunks: i32,
    /// Which one this is, from 0.
    #[packet(repr = varint)]
    pub chunk_index: i32,
    /// The chunk.
    #[packet(max = MAX_MUSIC_CHUNK)]
    #[cfg_attr(feature = "serde", serde(with = "hex"))]
    pub data: Vec<u8>,
}
