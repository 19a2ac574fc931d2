//! The state of the match: scores, settings and who carries what.

use alloc::string::String;
use alloc::vec::Vec;

use bitflags::bitflags;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Minecraft, no_repeats};
use crate::Packet;

/// The scoreboard.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct CSScoreboard {
    /// The map's name.
    #[packet(max_utf16 = 128)]
    pub map: String,
    /// Each round's outcome, positive if CT won and negative if T did: 1 elimination, 2 time-out,
    /// 3 defusal, 4 explosion.
    #[packet(repr = varint, max = 64)]
    pub rounds: Vec<i32>,
    /// The rounds in a half.
    pub half_rounds: i32,
    /// How long the match has run.
    pub elapsed_seconds: i32,
    /// CT's losing streak, from 0 to 5.
    pub ct_loss: i32,
    /// T's losing streak, from 0 to 5.
    pub t_loss: i32,
}

/// What [`CSScoreboard`] says, with varints and higher caps.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct CSScoreboardSync {
    /// The map's name.
    pub map: String,
    /// Each round's outcome, positive if CT won and negative if T did: 1 elimination, 2 time-out,
    /// 3 defusal, 4 explosion.
    #[packet(repr = varint, max = 4096)]
    pub rounds: Vec<i32>,
    /// The rounds in a half.
    #[packet(repr = varint)]
    pub half_rounds: i32,
    /// How long the match has run.
    #[packet(repr = varint)]
    pub elapsed_seconds: i32,
    /// CT's losing streak, from 0 to 5.
    #[packet(repr = varint)]
    pub ct_loss: i32,
    /// T's losing streak, from 0 to 5.
    #[packet(repr = varint)]
    pub t_loss: i32,
}

/// The score, the clock and the phase of the match.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct CSGameSettings {
    /// The rounds that CT has won.
    pub ct_winner_rounds: i32,
    /// The rounds that T has won.
    pub t_winner_rounds: i32,
    /// The clock.
    pub time: i32,
    /// The phase.
    pub flags: GameFlags,
}

/// The phase of a match. Bits with no name are kept.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Minecraft)]
pub struct GameFlags(u8);

bitflags! {
    impl GameFlags: u8 {
        /// Debugging is on.
        const DEBUG = 0x01;
        /// The match has started.
        const START = 0x02;
        /// The match has an error.
        const ERROR = 0x04;
        /// The match is paused.
        const PAUSE = 0x08;
        /// A round is about to start.
        const WAITING = 0x10;
        /// A round has just been won.
        const WAITING_WINNER = 0x20;
    }
}

/// Takes a player off the list of players.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct CSTabRemoval {
    /// The player.
    pub uuid: Uuid,
}

/// What each player carries.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft, validate = Self::check)]
pub struct CSGameWeaponData {
    /// Each player, at most once.
    pub weapon_data_map: Vec<(Uuid, WeaponData)>,
}

impl CSGameWeaponData {
    fn check(&self) -> Result<(), String> {
        no_repeats(self.weapon_data_map.iter().map(|(player, _)| player))
    }
}

/// One player's weapons and armour.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft, validate = Self::check)]
pub struct WeaponData {
    /// Each kind of weapon, at most once, with the names of those carried.
    pub weapon_data: Vec<(String, Vec<String>)>,
    /// Whether the armour has a helmet.
    pub bp_attribute_has_helmet: bool,
    /// What is left of the armour.
    pub bp_attribute_durability: i32,
}

impl WeaponData {
    fn check(&self) -> Result<(), String> {
        no_repeats(self.weapon_data.iter().map(|(kind, _)| kind))
    }
}
