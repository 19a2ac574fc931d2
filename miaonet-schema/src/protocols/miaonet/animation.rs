//! The table of the player sprite's animations.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Miao;
use crate::Packet;

/// An animation of the player's sprite, by its place in [`Animation::NAMES`].
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Miao)]
pub struct Animation(pub u16);

impl Animation {
    /// Stands for any animation outside the table. The receiver keeps showing the current one.
    pub const UNLISTED: Self = Self(u16::MAX);

    /// The game's names for the animations, in order of ID.
    #[rustfmt::skip]
    pub const NAMES: [&str; 74] = [
        "idle", "runSlow_carry", "fallSlow_carry", "pickUp", "throw",
        "idleA", "idleB", "idleC", "lookUp", "runSlow",
        "runStumble", "dreamDashIn", "dreamDashOut", "fallSlow", "fallFast",
        "tiredStill", "climbLookBackStart", "climbPush", "climbPull", "fallPose",
        "faint", "flip", "deadside", "deadup", "deaddown",
        "startStarFly", "fall", "bigFallRecover", "sleep", "bagdown",
        "asleep", "wakeUp", "halfWakeUp", "starMorph", "carryTheoCollapse",
        "tentacle_grab", "sitDown", "launchRecover", "idle_carry", "jumpSlow_carry",
        "walk", "push", "runFast", "runWind", "dash",
        "dreamDashLoop", "slide", "jumpSlow", "jumpFast", "tired",
        "wallslide", "climbLookBack", "climbup", "duck", "edge",
        "edgeBack", "fainted", "skid", "dangling", "swimIdle",
        "swimUp", "swimDown", "starFly", "bubble", "bigFall",
        "spin", "shaking", "hug", "starMorphIdle", "carryTheoWalk",
        "tentacle_grabbed", "tentacle_pull", "tentacle_dangling", "launch",
    ];

    /// The animation that the game calls `name`, or [`Self::UNLISTED`].
    pub fn named(name: &str) -> Self {
        (0..).zip(Self::NAMES).find(|&(_, n)| n == name).map_or(Self::UNLISTED, |(id, _)| Self(id))
    }

    /// The game's name for this animation, if it is in the table.
    pub fn name(self) -> Option<&'static str> {
        Self::NAMES.get(usize::from(self.0)).copied()
    }
}
