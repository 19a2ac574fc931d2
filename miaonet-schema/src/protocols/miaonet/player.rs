//! How a player looks and moves.

use core::fmt;

use bitflags::bitflags;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Animation, Miao};
use crate::Packet;

/// A position or a scale. Any float is legal, NaN included.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct Vector2 {
    /// Rightwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub x: f32,
    /// Downwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub y: f32,
}

/// A colour with its opacity.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

/// One look of a player's hair.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct HairInfo {
    /// The number of segments.
    pub length: u8,
    /// The colour.
    pub color: Color,
}

impl HairInfo {
    /// Opaque hair of the colour `0xRRGGBB`.
    pub const fn new(length: u8, rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { length, color: Color { r, g, b, a: u8::MAX } }
    }
}

/// A player's hair in each condition. The default is what the game draws when it is sent none.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerGraphicsInfo {
    /// With no dash left.
    pub dash0_hair_info: HairInfo,
    /// With one dash.
    pub dash1_hair_info: HairInfo,
    /// With two dashes.
    pub dash2_hair_info: HairInfo,
    /// As a feather.
    pub feather_hair_info: HairInfo,
}

impl Default for PlayerGraphicsInfo {
    fn default() -> Self {
        Self {
            dash0_hair_info: HairInfo::new(4, 0x44B7FF),
            dash1_hair_info: HairInfo::new(4, 0xAC3232),
            dash2_hair_info: HairInfo::new(5, 0xFF6DEF),
            feather_hair_info: HairInfo::new(7, 0xF2EB6D),
        }
    }
}

/// The sprite that a player is drawn with.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(from = "u8", into = "u8"))]
#[packet(format = Miao)]
pub enum PlayerSpriteMode {
    /// Madeline, with her backpack.
    #[default]
    Madeline,
    /// Madeline, without it.
    MadelineNoBackpack,
    /// Badeline.
    Badeline,
    /// Madeline in Badeline's colours.
    MadelineAsBadeline,
    /// The silhouette of a tutorial.
    Playback,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// What a client needs before it can draw another player.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerState {
    /// Where the player stands, in pixels.
    pub position: Vector2,
    /// The dashes left.
    pub dashes: u8,
    /// The length of one of the player's game frames, in seconds.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub delta_time: f32,
    /// The sprite.
    pub player_sprite_mode: PlayerSpriteMode,
}

impl PlayerState {
    /// Brings the state up to date with a frame.
    pub fn apply(&mut self, frame: &PlayerFrame) {
        self.position = frame.position;
        self.dashes = frame.dashes.unwrap_or(self.dashes);
    }
}

/// What happened in a frame. Unknown bits are kept.
#[derive(Packet, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Miao)]
pub struct FrameFlags(u16);

/// What happened to a player's life. Unknown bits are kept.
#[derive(Packet, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Miao)]
pub struct StateFlags(u16);

bitflags! {
    impl FrameFlags: u16 {
        /// The player faces left.
        const FACING_LEFT = 0x1;
        /// A dash began.
        const START_DASH = 0x2;
        /// A dash ended.
        const END_DASH = 0x4;
        /// The frame carries the number of dashes left.
        const DASHES_CHANGE = 0x8;
    }

    impl StateFlags: u16 {
        /// The player died.
        const PLAYER_DIED = 0x1;
        /// The player is coming back.
        const PLAYER_RESPAWNING = 0x2;
    }
}

impl FrameFlags {
    /// The flags that are sent once, so that no later frame makes up for a lost one.
    pub const EVENTS: Self = Self::START_DASH.union(Self::END_DASH).union(Self::DASHES_CHANGE);
}

impl fmt::Debug for FrameFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        name_flags(self, f)
    }
}

impl fmt::Debug for StateFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        name_flags(self, f)
    }
}

fn name_flags(flags: &impl bitflags::Flags<Bits = u16>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if flags.is_empty() { f.write_str("0x0") } else { bitflags::parser::to_writer(flags, f) }
}

/// A player's pose, sent every game frame.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerFrame {
    /// Where the player stands, in pixels.
    pub position: Vector2,
    /// The picture within the animation.
    pub animation_frame: u16,
    /// The animation.
    pub animation_id: Animation,
    /// How the sprite is stretched.
    pub scale: Vector2,
    /// What happened.
    pub flags: FrameFlags,
    /// The dashes left, if that changed.
    #[packet(when = flags.contains(FrameFlags::DASHES_CHANGE))]
    pub dashes: Option<u8>,
}

/// The sender died or is coming back.
#[derive(Packet, Clone, Debug, PartialEq, Copy, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerStateFlags {
    /// What happened.
    pub flags: StateFlags,
}
