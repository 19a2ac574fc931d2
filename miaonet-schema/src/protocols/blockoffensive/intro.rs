//! The cinematic that introduces a team.

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{ItemStack, Minecraft, Vec3};
use crate::Packet;

/// Prepares, starts or stops a cinematic.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct IntroSequence {
    /// Which cinematic.
    pub sequence_id: Uuid,
    /// The game's type.
    #[packet(max_utf16 = 128)]
    pub game_type: String,
    /// The map's name.
    #[packet(max_utf16 = 128)]
    pub map_name: String,
    /// What to do.
    pub phase: IntroPhase,
    /// The team.
    pub side: IntroTeamSide,
    /// How long it runs. It may be negative.
    #[packet(repr = varint)]
    pub duration_ticks: i32,
    /// The lead-in. The game takes a negative number for 0.
    #[packet(repr = varint)]
    pub pre_roll_ticks: i32,
    /// When the cinematic is ready. The game takes a negative number for 0.
    #[packet(repr = varint)]
    pub cinematic_ready_at_tick: i32,
    /// Free text, normally the name of an item.
    #[packet(max_utf16 = 128)]
    pub preview_item_id: String,
    /// Where the camera starts.
    pub camera_start: Vec3,
    /// Where it ends.
    pub camera_end: Vec3,
    /// Its heading at the start.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub camera_start_yaw: f32,
    /// Its tilt at the start.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub camera_start_pitch: f32,
    /// Its heading at the end.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub camera_end_yaw: f32,
    /// Its tilt at the end.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub camera_end_pitch: f32,
    /// Where each player walks.
    #[packet(max = 10)]
    pub players: Vec<PlayerPath>,
    /// What each of `players` holds.
    #[packet(count = players.len())]
    pub held_items: Vec<Option<ItemStack>>,
    /// The game time at which it starts, or -1 until that is set.
    pub start_game_time: i64,
}

/// What an [`IntroSequence`] asks for.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(into = "u32", try_from = "u32")
)]
#[packet(format = Minecraft)]
pub enum IntroPhase {
    /// Get ready.
    Prearm,
    /// Play it.
    Start,
    /// Play it for a change of sides.
    Switch,
    /// Play a preview.
    Preview,
    /// Play the other preview.
    Preview5,
    /// Stop.
    Stop,
}

/// A team.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(into = "u32", try_from = "u32")
)]
#[packet(format = Minecraft)]
pub enum IntroTeamSide {
    /// The counter-terrorists.
    Ct,
    /// The terrorists.
    T,
}

/// One player's walk through a cinematic.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct PlayerPath {
    /// The player.
    pub player_id: Uuid,
    /// Where they start.
    pub start: Vec3,
    /// Where they stop.
    pub end: Vec3,
    /// Where they are put afterwards.
    pub final_spawn: Vec3,
    /// Their heading.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub yaw: f32,
    /// Their tilt.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub pitch: f32,
}

/// The sender has finished a cinematic.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct IntroClientDone {
    /// Which one.
    pub sequence_id: Uuid,
    /// Why.
    #[packet(max_utf16 = 128)]
    pub reason: String,
}
