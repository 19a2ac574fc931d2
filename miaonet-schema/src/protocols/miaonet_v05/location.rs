//! Where a player is, and the packets that change it.

use alloc::string::String;
use alloc::vec::Vec;

use super::{AreaMode, Miao, PlayerId, PlayerState, Pooling};
use crate::Packet;

/// A map, a side and a room. The default is the menus.
#[derive(Packet, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub struct Location {
    /// The map's string ID, such as `Celeste/1-ForsakenCity`. Empty in the menus.
    pub map_sid: String,
    /// The map's side.
    #[packet(when = !map_sid.is_empty())]
    pub map_side: Option<AreaMode>,
    /// The room. Empty in the debug map.
    #[packet(when = !map_sid.is_empty())]
    pub map_room: Option<String>,
}

impl Location {
    /// A room of a map, or its debug map if `room` is empty.
    pub fn new(sid: impl Into<String>, side: AreaMode, room: impl Into<String>) -> Self {
        Self { map_sid: sid.into(), map_side: Some(side), map_room: Some(room.into()) }
    }
}

/// The sender is somewhere else.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerLocationChanged {
    /// The new location.
    pub location: Location,
    /// Present on coming into a room from anywhere but another room of that map.
    pub initial_state: Option<PlayerState>,
}

/// Another player is somewhere else.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerLocationChangedNotification {
    /// Who moved.
    pub player_id: PlayerId,
    /// The new location.
    pub location: Location,
    /// The player's state, for a receiver that has come to see them.
    pub initial_state: Option<PlayerState>,
}

/// A player whom the receiver has come to see.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct MapPlayer {
    /// Who it is.
    pub player_id: PlayerId,
    /// Their latest state.
    pub state: PlayerState,
}

/// Who is on the map that the receiver has entered.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Pooling)]
pub struct PlayerLocationChangedResponse {
    /// The players that the receiver now sees.
    pub players: Vec<MapPlayer>,
}
