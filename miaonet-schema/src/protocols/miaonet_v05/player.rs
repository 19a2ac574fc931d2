//! How a player looks and moves.

use alloc::sync::Arc;
use alloc::vec::Vec;

use bitflags::bitflags;

use super::{Miao, Pooled, Pooling, Vector2};
use crate::Packet;

bitflags! {
    /// What a player is doing. Unknown bits are kept.
    #[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[packet(format = Miao)]
    pub struct StateFlags: u8 {
        /// The player faces left.
        const FACING_LEFT = 0x1;
        /// The player is in a dash, whose direction is sent too.
        const DASHING = 0x2;
        /// The player is a feather.
        const STAR_FLYING = 0x4;
        /// Others may grab the player.
        const INTERACTIONS = 0x8;
        /// The player ducks.
        const DUCKING = 0x10;
        /// The player is low on stamina.
        const TIRED = 0x20;
        /// The player is dead.
        const DEAD = 0x40;
    }
}

/// A short distance, in whole pixels.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub struct Vector2S {
    /// Rightwards.
    pub x: i16,
    /// Downwards.
    pub y: i16,
}

/// The sprite that a player is drawn with. It takes four bytes, where 0.1.0 has one.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[packet(format = Miao, tag = i32)]
pub enum PlayerSpriteMode {
    /// With the backpack.
    #[default]
    Madeline,
    /// Without it.
    MadelineNoBackpack,
    /// Her other self.
    Badeline,
    /// In the colours of her other self.
    MadelineAsBadeline,
    /// A tutorial's silhouette.
    Playback,
    /// A mod's sprite.
    #[packet(other)]
    Other(i32),
}

/// What kind of thing trails a player.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum FollowerType {
    /// A strawberry.
    Strawberry,
    /// One of a strawberry's seeds.
    StrawberrySeed,
    /// A key.
    Key,
    /// A mod's entity.
    Custom,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// Something that trails a player.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Pooling)]
pub struct Follower {
    /// What it is.
    pub r#type: FollowerType,
    /// The name of its sprite.
    #[packet(with = Pooled)]
    pub sprite: Arc<str>,
    /// Its animation.
    #[packet(with = Pooled)]
    pub animation: Arc<str>,
    /// The picture within the animation.
    pub animation_frame: u16,
    /// Where it is, from the player.
    pub offset: Vector2S,
}

/// The parts of a [`Follower`] that change from frame to frame.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Pooling)]
pub struct FollowerDelta {
    /// Its animation.
    #[packet(with = Pooled)]
    pub animation: Arc<str>,
    /// The picture within the animation.
    pub animation_frame: u16,
    /// Where it is, from the player.
    pub offset: Vector2S,
}

/// What kind of thing a player holds.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum HoldableType {
    /// Nothing.
    #[default]
    Nothing,
    /// Theo's crystal.
    Theo,
    /// A jellyfish, which comes with its look.
    Jelly,
    /// Another player.
    Player,
    /// A mod's entity.
    Custom,
    /// A mod's entity that comes with its look.
    CustomExtended,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// How a held thing is drawn.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct HoldableLook {
    /// Its animation.
    #[packet(with = Pooled)]
    pub animation: Arc<str>,
    /// The picture within the animation.
    pub animation_frame: u16,
    /// How it is stretched.
    pub scale: Vector2,
    /// How it is turned.
    pub rotation: f32,
}

/// What a player holds. The default is nothing.
#[derive(Packet, Clone, Debug, Default, PartialEq)]
#[packet(format = Pooling)]
pub struct Holdable {
    /// What it is.
    pub r#type: HoldableType,
    /// Where it is, from the player. In a frame, absent means unchanged.
    #[packet(when = r#type != HoldableType::Nothing, default = None)]
    pub offset: Option<Vector2>,
    /// How it is drawn.
    #[packet(when = matches!(r#type, HoldableType::Jelly | HoldableType::CustomExtended))]
    pub look: Option<HoldableLook>,
}

/// All that a client needs to draw another player.
#[derive(Packet, Clone, Debug, Default, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerState {
    /// Where the player stands, in pixels.
    pub position: Vector2,
    /// The animation.
    #[packet(with = Pooled)]
    pub animation: Arc<str>,
    /// The picture within the animation.
    pub animation_frame: u16,
    /// How the sprite is stretched.
    pub scale: Vector2,
    /// What the player is doing.
    pub state_flags: StateFlags,
    /// The dashes left.
    pub dashes: u8,
    /// The length of one of the player's game frames, in seconds.
    pub delta_time: f32,
    /// The sprite.
    pub sprite_mode: PlayerSpriteMode,
    /// What trails the player.
    pub followers: Vec<Follower>,
    /// The wind in the player's hair.
    pub wind: Vector2,
    /// What the player holds.
    pub holdable: Holdable,
    /// The direction of the dash, in radians.
    #[packet(when = state_flags.contains(StateFlags::DASHING))]
    pub dash_angle: Option<f32>,
}

/// A change to the sender's [`PlayerState`], sent every game frame.
#[derive(Packet, Clone, Debug, Default, PartialEq)]
#[packet(format = Pooling, validate = Self::check_followers)]
pub struct PlayerFrame {
    /// Where the player stands, in pixels.
    pub position: Vector2,
    /// The animation.
    #[packet(with = Pooled)]
    pub animation: Arc<str>,
    /// The picture within the animation.
    pub animation_frame: u16,
    /// How the sprite is stretched.
    pub scale: Vector2,
    /// What the player is doing.
    #[packet(slot(has = u8))]
    pub state_flags: StateFlags,
    /// The dashes left, if that changed.
    #[packet(when = has.bit(0))]
    pub dashes: Option<u8>,
    /// What the player holds. Absent means nothing.
    #[packet(when = has.bit(1))]
    pub holdable: Option<Holdable>,
    /// The direction of the dash, in 255ths of a turn.
    #[packet(when = state_flags.contains(StateFlags::DASHING))]
    pub dash_direction: Option<u8>,
    /// A new list of what trails the player.
    #[packet(when = has.bit(2), count = u8)]
    pub followers: Option<Vec<Follower>>,
    /// A change to each item of the old list. It never comes with `followers`.
    #[packet(when = has.bit(3), count = u8)]
    pub follower_deltas: Option<Vec<FollowerDelta>>,
    /// The wind, if that changed.
    #[packet(when = has.bit(4))]
    pub wind: Option<Vector2>,
}

impl PlayerFrame {
    /// A peer that is sent both does not read the deltas, and takes their bytes for the wind.
    fn check_followers(&self) -> Result<(), &'static str> {
        match (&self.followers, &self.follower_deltas) {
            (Some(_), Some(_)) => Err("a frame has `followers` or `follower_deltas`, never both"),
            _ => Ok(()),
        }
    }
}

/// What happened to a player's life.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum LiveStateType {
    /// The player died.
    Die,
    /// The player is coming back.
    Respawn,
    /// The player loaded a save state.
    RespawnFromSaveState,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The sender died or is coming back.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[packet(format = Miao)]
pub struct PlayerLiveState {
    /// What happened.
    pub r#type: LiveStateType,
    /// The direction of a death, or the place of a respawn.
    pub vector: Vector2,
}
