//! What players tell each other and the server: votes, pings and movement.

use alloc::string::String;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Minecraft;
use crate::Packet;

/// The sender has moved.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct PlayerMove {}

/// The state of a vote.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct VoteSync {
    /// Whether to show the vote. The other fields are sent either way.
    pub active: bool,
    /// The translation key of its title.
    #[packet(max_utf16 = 128)]
    pub title_key: String,
    /// The time left.
    #[packet(repr = varint)]
    pub remaining_seconds: i32,
    /// The votes for.
    #[packet(repr = varint)]
    pub agree: i32,
    /// The votes against.
    #[packet(repr = varint)]
    pub disagree: i32,
    /// How many have yet to vote.
    #[packet(repr = varint)]
    pub not_voted: i32,
    /// How many may vote.
    #[packet(repr = varint)]
    pub eligible: i32,
    /// The share of votes that it needs.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub threshold: f32,
    /// 0 running, 1 passed, 2 refused. Any number decodes.
    #[packet(repr = varint)]
    pub result: i32,
}

/// The sender votes.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct VoteCast {
    /// Whether they are in favour.
    pub agree: bool,
}

/// The sender marks a place.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct PingC2S {
    /// 0 normal, 1 enemy, 2 danger, 3 attack, 4 defend, 5 help. Any number decodes.
    #[packet(repr = varint)]
    pub ping_type: i32,
    /// Eastwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub x: f64,
    /// Upwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub y: f64,
    /// Southwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub z: f64,
}

/// A player has marked a place.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct PingS2C {
    /// Their name.
    #[packet(max_utf16 = 64)]
    pub sender_name: String,
    /// As in [`PingC2S`].
    #[packet(repr = varint)]
    pub ping_type: i32,
    /// Eastwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub x: f64,
    /// Upwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub y: f64,
    /// Southwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub z: f64,
}
