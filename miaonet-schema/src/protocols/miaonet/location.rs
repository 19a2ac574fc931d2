//! Where a player is, and the packets that change it.

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Miao, PlayerGraphicsInfo, PlayerId, PlayerState};
use crate::Packet;

/// A side of a map.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(from = "u8", into = "u8"))]
#[packet(format = Miao)]
pub enum AreaMode {
    /// The A side.
    #[default]
    Normal,
    /// The B side.
    BSide,
    /// The C side.
    CSide,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// A map, a side and a room. The default is the menus.
#[derive(Packet, Clone, Debug, PartialEq, Default, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerLocation {
    /// The map's string ID, such as `Celeste/1-ForsakenCity`. Empty in the menus.
    pub map_sid: String,
    /// The map's side.
    pub map_side: AreaMode,
    /// The room. Empty in the menus and in the debug map.
    pub map_room: String,
}

/// What the empty and non-empty parts of a [`PlayerLocation`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LocationKind {
    /// No map and no room: the menus.
    Empty,
    /// A map but no room: looking at its debug map.
    DebugMap,
    /// A map and a room: playing.
    InMap,
    /// A room but no map. The game disconnects when it is sent one.
    Malformed,
}

/// How a new location differs from an old one, which decides the packet that reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChangeResult {
    /// They are equal: nothing is sent.
    None,
    /// From a debug map into a room of that map: [`PlayerMapChanged`], with a state.
    FromDebugMap,
    /// From a room to another of the same map, or to its debug map: [`PlayerMapRoomChanged`].
    RoomOnly,
    /// Another map or side: [`PlayerMapChanged`], with a state if it is in a room.
    All,
}

impl PlayerLocation {
    /// A room of a map, or its debug map if `room` is empty.
    pub fn new(sid: impl Into<String>, side: AreaMode, room: impl Into<String>) -> Self {
        Self { map_sid: sid.into(), map_side: side, map_room: room.into() }
    }

    /// What kind of place this is.
    pub fn kind(&self) -> LocationKind {
        match (self.map_sid.is_empty(), self.map_room.is_empty()) {
            (true, true) => LocationKind::Empty,
            (false, true) => LocationKind::DebugMap,
            (false, false) => LocationKind::InMap,
            (true, false) => LocationKind::Malformed,
        }
    }

    /// Whether both are on the same side of the same map, in any room.
    pub fn same_map(&self, other: &Self) -> bool {
        self.map_sid == other.map_sid && self.map_side == other.map_side
    }

    /// The SID up to its first `/`, or `""` for an empty SID. `None` for a SID with no `/`, which
    /// crashes the game.
    pub fn map_set(&self) -> Option<&str> {
        match self.map_sid.split_once('/') {
            Some((set, _)) => Some(set),
            None => self.map_sid.is_empty().then_some(""),
        }
    }

    /// Whether a player here sees one at `other`, in the same channel. A player in a debug map
    /// sees but is not seen.
    pub fn sees(&self, other: &Self) -> bool {
        other.kind() == LocationKind::InMap && self.same_map(other)
    }

    /// How `new` differs from this location.
    pub fn change_to(&self, new: &Self) -> ChangeResult {
        if !self.same_map(new) {
            ChangeResult::All
        } else if self.map_room == new.map_room {
            ChangeResult::None
        } else if self.map_room.is_empty() {
            ChangeResult::FromDebugMap
        } else {
            ChangeResult::RoomOnly
        }
    }
}

/// The sender is on another map, or has left a debug map.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerMapChanged {
    /// The new location.
    pub location: PlayerLocation,
    /// Required if the location is a room.
    pub initial_state: Option<PlayerState>,
}

/// Another player is on another map.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerMapChangedNotification {
    /// Who moved.
    pub player_id: PlayerId,
    /// The new location.
    #[packet(slot(has = u8))]
    pub location: PlayerLocation,
    /// The player's looks, for a receiver that sees them.
    #[packet(when = has.bit(0))]
    pub graphics_info: Option<PlayerGraphicsInfo>,
    /// The player's state, for a receiver that sees them. Its absence erases the old one.
    #[packet(when = has.bit(1))]
    pub initial_state: Option<PlayerState>,
}

/// A player whom the receiver has come to see.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct MapPlayer {
    /// Who it is.
    pub player_id: PlayerId,
    /// Their latest state.
    pub state: PlayerState,
    /// Their looks.
    pub graphics_info: Option<PlayerGraphicsInfo>,
}

/// Who is on the map that the receiver has entered. A long list comes as several packets.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerMapChangedResponse {
    /// The players that the receiver now sees.
    pub players: Vec<MapPlayer>,
}

/// The sender is in another room of the same map.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Miao)]
pub struct PlayerMapRoomChanged {
    /// The room, or nothing for the debug map.
    pub map_room: String,
}
