//! Going to another player, with a copy of their progress in the map.

use alloc::string::String;
use alloc::vec::Vec;

use bitflags::bitflags;

use super::{Miao, PlayerId, RequestId, Vector2};
use crate::Packet;

bitflags! {
    /// What a player has reached in a map. Unknown bits are kept.
    #[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[packet(format = Miao)]
    pub struct SessionFlags: u16 {
        /// The player is in the first room.
        const FIRST_LEVEL = 0x1;
        /// The player has the cassette.
        const CASSETTE = 0x2;
        /// The player has the crystal heart.
        const HEART_GEM = 0x4;
        /// The map is a dream.
        const DREAMING = 0x8;
        /// The player has picked up the golden strawberry.
        const GRABBED_GOLDEN = 0x10;
        /// The player has passed a checkpoint.
        const HIT_CHECKPOINT = 0x20;
    }
}

/// What a player can do in a map.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct Inventory {
    /// How many dashes they can hold.
    pub dashes: i32,
    /// Whether they can dash through dream blocks.
    pub dream_dash: bool,
    /// Whether they wear the backpack.
    pub backpack: bool,
    /// Whether the ground gives no dashes back.
    pub no_refills: bool,
}

/// The temperature of a map like the Core.
#[derive(Packet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum CoreMode {
    /// It has none.
    #[default]
    None,
    /// Lava.
    Hot,
    /// Ice.
    Cold,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// A room and an entity in it, or a counter and its value.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct Pair {
    /// The name of the room or counter.
    pub key: String,
    /// The entity's ID, or the counter's value.
    pub value: i32,
}

/// A player's progress in a map. The mod leaves an empty list out, and reads it either way.
#[derive(Packet, Clone, Debug, Default, PartialEq)]
#[packet(format = Miao)]
pub struct SessionData {
    /// What the player has reached.
    #[packet(slot(has = u16))]
    pub session_flags: SessionFlags,
    /// Where the player stands, in pixels.
    pub position: Vector2,
    /// What the player can do.
    pub inventory: Inventory,
    /// The Summit's six gems, a bit each.
    pub summit_gems: u16,
    /// What is added to the map's darkness.
    pub lighting_alpha_add: f32,
    /// What is added to its bloom.
    pub bloom_base_add: f32,
    /// How dark its dark rooms are.
    pub dark_room_alpha: f32,
    /// The time played.
    pub time: i64,
    /// The map's temperature.
    pub core_mode: CoreMode,
    /// Where the player comes back after a death.
    #[packet(when = has.bit(0))]
    pub respawn_point: Option<Vector2>,
    /// The map's flags that are set.
    #[packet(when = has.bit(1))]
    pub flags: Option<Vec<String>>,
    /// The rooms' flags that are set.
    #[packet(when = has.bit(2))]
    pub level_flags: Option<Vec<String>>,
    /// The strawberries collected.
    #[packet(when = has.bit(3))]
    pub strawberries: Option<Vec<Pair>>,
    /// The entities that are gone.
    #[packet(when = has.bit(4))]
    pub do_not_load: Option<Vec<Pair>>,
    /// The keys held.
    #[packet(when = has.bit(5))]
    pub keys: Option<Vec<Pair>>,
    /// The map's counters.
    #[packet(when = has.bit(6))]
    pub counters: Option<Vec<Pair>>,
    /// The checkpoint that the player started from.
    #[packet(when = has.bit(7))]
    pub start_checkpoint: Option<String>,
    /// The colour filter.
    #[packet(when = has.bit(8))]
    pub color_grade: Option<String>,
}

/// The sender asks to go to another player.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct TeleportRequest {
    /// Comes back in the response.
    pub request_id: RequestId,
    /// To whom.
    pub target_player_id: PlayerId,
}

/// Why a teleport failed.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum TeleportFailedReason {
    /// It did not.
    NotFailed,
    /// The target is not online.
    NoSuchPlayer,
    /// The target refused.
    OtherDenied,
    /// The target did not answer.
    OtherDoesNotRespond,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The answer to a [`TeleportRequest`].
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Miao)]
pub struct TeleportResponse {
    /// The request that is being answered.
    pub request_id: RequestId,
    /// Why it failed, if it did.
    pub failed_reason: TeleportFailedReason,
    /// The target's progress.
    #[packet(when = failed_reason == TeleportFailedReason::NotFailed)]
    pub session: Option<SessionData>,
}

/// Another player asks to come to the receiver.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct BeTeleportedRequest {
    /// Comes back in the response.
    pub request_id: RequestId,
    /// Who asks.
    pub source_player_id: PlayerId,
}

/// The answer to a [`BeTeleportedRequest`].
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Miao)]
pub struct BeTeleportedResponse {
    /// The request that is being answered.
    pub request_id: RequestId,
    /// The sender's progress, unless they refuse.
    pub session: Option<SessionData>,
}
