//! Who is where, and who sees whom.

use std::collections::HashMap;
use std::fmt;
use std::ops::{Index, IndexMut};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use miaonet_schema::protocols::miaonet::*;

use super::flood::Budget;

/// As on the reference server.
const FIRST_ID: PlayerId = 2;

/// A player, as the server knows them. Displays as their name and ID.
#[derive(Debug)]
pub struct Player {
    /// Who they are.
    pub info: PlayerInfo,
    /// Their channel.
    pub channel: ChannelId,
    /// Where they are. Never one that would harm the game.
    pub location: PlayerLocation,
    /// Their latest state.
    pub state: Option<PlayerState>,
    /// Their hair, if they have sent it.
    pub graphics: Option<PlayerGraphicsInfo>,
    /// Whether their client asked for the extensions.
    pub extended: bool,
    /// The extended clients whose cache holds the current `graphics`.
    pub(super) graphics_known_by: HashSet<PlayerId>,
    /// Their last location was refused, so their client wrongly believes that it may send frames.
    pub(super) misplaced: bool,
    pub(super) budget: Budget,
}

impl Player {
    pub(super) fn new(info: PlayerInfo, extended: bool, budget: Budget) -> Self {
        Self {
            info,
            channel: DEFAULT_CHANNEL,
            location: PlayerLocation::default(),
            state: None,
            graphics: None,
            extended,
            graphics_known_by: HashSet::default(),
            misplaced: false,
            budget,
        }
    }

    /// The state that others on the map are shown, if they see this player at all.
    pub fn visible_state(&self) -> Option<PlayerState> {
        self.state.filter(|_| self.location.kind() == LocationKind::InMap)
    }

    pub(super) fn joined(&self) -> PlayerJoined {
        PlayerJoined { channel_id: self.channel, player_info: self.info.clone() }
    }

    /// The player's location, for someone who does not see them.
    pub(super) fn whereabouts(&self) -> PlayerMapChangedNotification {
        PlayerMapChangedNotification {
            player_id: self.info.id,
            location: self.location.clone(),
            graphics_info: None,
            initial_state: None,
        }
    }

    pub(super) fn is_somewhere(&self) -> bool {
        self.location.kind() != LocationKind::Empty
    }

    fn map(&self) -> Option<MapKey<&str>> {
        let PlayerLocation { map_sid, map_side, .. } = &self.location;
        self.is_somewhere().then_some((self.channel, *map_side, map_sid))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.info.name, self.info.id)
    }
}

type MapKey<Sid> = (ChannelId, AreaMode, Sid);

/// The players, with an index of them by map, so that a frame costs only its viewers.
pub(super) struct World {
    pub channels: Vec<ChannelInfo>,
    players: IndexMap<PlayerId, Player, RandomState>,
    /// Keyed by SID, which players choose, so it keeps the standard library's hardened hash.
    maps: HashMap<String, Vec<Occupant>>,
    next_id: PlayerId,
}

struct Occupant {
    id: PlayerId,
    channel: ChannelId,
    side: AreaMode,
}

impl World {
    pub fn new(channels: &[String]) -> Self {
        let channels = (0..).zip(channels).map(|(id, name)| ChannelInfo { id, name: name.clone() });
        let (players, maps) = Default::default();
        Self { channels: channels.collect(), players, maps, next_id: FIRST_ID }
    }

    pub fn players(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.players.values()
    }

    pub fn ids(&self) -> impl Iterator<Item = PlayerId> + Clone {
        self.players.keys().copied()
    }

    pub fn others(&self, id: PlayerId) -> impl Iterator<Item = PlayerId> + Clone {
        self.ids().filter(move |&other| other != id)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(&id)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.players.get_mut(&id)
    }

    /// An ID that nobody has. None comes round again until two billion others have.
    pub fn unused_id(&mut self) -> PlayerId {
        loop {
            let id = self.next_id;
            self.next_id = id.checked_add(1).unwrap_or(FIRST_ID);
            if !self.players.contains_key(&id) {
                return id;
            }
        }
    }

    /// Adds a player, who is in the menus.
    pub fn insert(&mut self, player: Player) {
        self.players.insert(player.info.id, player);
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        self.leave_map(id);
        for player in self.players.values_mut() {
            player.graphics_known_by.remove(&id);
        }
        self.players.shift_remove(&id)
    }

    /// The only way to change a player's channel, map or side, since the index must follow.
    pub fn relocate(&mut self, id: PlayerId, change: impl FnOnce(&mut Player)) {
        self.leave_map(id);
        change(&mut self[id]);
        if let Some((channel, side, sid)) = self.players[&id].map() {
            self.maps.entry(sid.to_owned()).or_default().push(Occupant { id, channel, side });
        }
    }

    fn leave_map(&mut self, id: PlayerId) {
        let Some((.., sid)) = self.players.get(&id).and_then(Player::map) else { return };
        let Some(occupants) = self.maps.get_mut(sid) else { return };
        occupants.retain(|occupant| occupant.id != id);
        if occupants.is_empty() {
            self.maps.remove(sid);
        }
    }

    /// The others in this player's channel, on the same side of the same map.
    pub fn neighbours(&self, id: PlayerId) -> impl Iterator<Item = PlayerId> {
        self.occupants(id, self[id].map())
    }

    /// Those who see this player.
    pub fn viewers(&self, id: PlayerId) -> impl Iterator<Item = PlayerId> {
        let player = &self[id];
        self.occupants(id, player.visible_state().and(player.map()))
    }

    fn occupants(
        &self,
        but: PlayerId,
        map: Option<MapKey<&str>>,
    ) -> impl Iterator<Item = PlayerId> {
        let (channel, side, sid) = map.unwrap_or_default();
        let on_any_side = self.maps.get(sid).map_or(&[][..], Vec::as_slice);
        on_any_side
            .iter()
            .filter(move |other| other.id != but && other.channel == channel && other.side == side)
            .map(|other| other.id)
    }

    /// The graphics to send `viewer` with a state of `subject`: none if its cache holds them.
    pub fn graphics_for(
        &mut self,
        viewer: PlayerId,
        subject: PlayerId,
    ) -> Option<PlayerGraphicsInfo> {
        let has_cache = self[viewer].extended;
        let subject = &mut self[subject];
        subject.graphics.filter(|_| !has_cache || subject.graphics_known_by.insert(viewer))
    }
}

impl Index<PlayerId> for World {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        &self.players[&id]
    }
}

impl IndexMut<PlayerId> for World {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        &mut self.players[&id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_wrap_round_past_zero_and_past_those_in_use() {
        let mut world = World::new(&[]);
        let info = PlayerInfo { id: world.unused_id(), name: "first".into() };
        world.insert(Player::new(info, false, Budget::new(std::time::Instant::now())));
        world.next_id = PlayerId::MAX;
        assert_eq!([world.unused_id(), world.unused_id()], [PlayerId::MAX, FIRST_ID + 1]);
    }
}
