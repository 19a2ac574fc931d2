//! Deaths, and watching the game after one.

use alloc::string::String;
use alloc::vec::Vec;

use bitflags::bitflags;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Component, ItemStack, Minecraft, Vec3};
use crate::Packet;

/// A line of the kill feed.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct DeathMessage {
    /// The killer's name.
    pub killer: Component,
    /// The killer.
    pub killer_uuid: Uuid,
    /// The name of who assisted, or the killer's again if nobody did.
    pub assist: Component,
    /// Who assisted, or the killer again.
    pub assist_uuid: Uuid,
    /// The victim's name.
    pub dead: Component,
    /// The victim.
    pub dead_uuid: Uuid,
    /// The weapon.
    pub weapon: Option<ItemStack>,
    /// Free text about the kill.
    pub arg: String,
    /// How it happened.
    pub flags: KillFlags,
}

/// What was special about a kill. Bits with no name are kept.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Minecraft)]
pub struct KillFlags(u8);

bitflags! {
    impl KillFlags: u8 {
        /// A shot to the head.
        const HEAD_SHOT = 0x01;
        /// The killer was blinded.
        const BLINDED = 0x02;
        /// A shot through smoke.
        const THROUGH_SMOKE = 0x04;
        /// A shot through a wall.
        const THROUGH_WALL = 0x08;
        /// The killer did not use the scope.
        const NO_SCOPE = 0x10;
        /// The killer was in the air.
        const FLYING = 0x20;
    }
}

/// Tells the physics mod of a death.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct PxDeathCompat {
    /// The entity that died.
    pub entity_id: i32,
}

/// Removes the physics mod's ragdolls.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct PxRagdollRemovalCompat {
    /// Whose ragdoll. The nil UUID means all of them.
    pub uuid: Uuid,
}

/// Shows the receiver who killed them.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct KillCam {
    /// The killer.
    pub killer_id: Uuid,
    /// Their name.
    pub killer_name: String,
    /// Their weapon.
    pub weapon: Option<ItemStack>,
    /// Where they were.
    pub killer_pos: Vec3,
    /// Where the receiver was.
    pub victim_pos: Vec3,
}

/// The sender asks for another view of their killer.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct RequestKillCamFallback {
    /// The killer.
    pub killer_id: Uuid,
}

/// The sender asks to watch a teammate.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct RequestAttachTeammate {}

/// The sender asks to watch somebody else.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct SwitchSpectate {
    /// Whom.
    pub direction: SwitchDirection,
}

/// A way through the players who can be watched.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(into = "u32", try_from = "u32")
)]
#[packet(format = Minecraft)]
pub enum SwitchDirection {
    /// The one before.
    Prev,
    /// The one after.
    Next,
}

/// Who is watching.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct SpectatorRoster {
    /// Their names.
    #[packet(max_utf16 = 64)]
    pub names: Vec<String>,
}
