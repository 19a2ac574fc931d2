//! Sounds, grabs and fireworks.

use alloc::sync::Arc;

use super::{Color, Miao, PlayerId, Pooled, Pooling, Vector2};
use crate::Packet;

/// A setting of a sound.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct AudioParam {
    /// What it sets.
    #[packet(with = Pooled)]
    pub name: Arc<str>,
    /// What to.
    pub value: f32,
}

/// The sender made a sound.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerPlayedAudio {
    /// What follows `event:` if it starts with a slash, and otherwise `event:/char/madeline/`.
    #[packet(with = Pooled)]
    pub event: Arc<str>,
    /// Its setting.
    pub param: Option<AudioParam>,
}

/// One player grabs or releases another.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[packet(format = Miao)]
pub struct PlayerGrabPlayer {
    /// The other player: the target on the way up, and the sender on the way down.
    pub player_id: PlayerId,
    /// The push of a release. A grab has none.
    pub release_force: Option<Vector2>,
}

/// A player jumps out of another's hold.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PlayerGrabJumpOut {
    /// The other player: the target on the way up, and the sender on the way down.
    pub player_id: PlayerId,
}

/// The sender sets off fireworks.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[packet(format = Miao)]
pub struct CreateFireworks {
    /// Their colour.
    pub color: Color,
    /// How fast they start.
    pub initial_speed: f32,
}
