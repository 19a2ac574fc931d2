//! Defusing the bomb, and its fuse.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Minecraft;
use crate::Packet;

/// The sender starts or stops defusing.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct BombActionC2S {
    /// Whether the defuse key is down.
    pub action: bool,
}

/// Asks the client for a [`BombActionC2S`].
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct BombActionS2C {}

/// How far defusing has come.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct BombDemolitionProgress {
    /// The progress to show.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub progress: f32,
}

/// The state of the bomb's fuse.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct BombFuse {
    /// The fuse now.
    pub fuse_time: i32,
    /// The whole fuse.
    pub total_fuse_time: i32,
}
