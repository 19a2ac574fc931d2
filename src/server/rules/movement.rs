//! Changes of map, room and channel. Whoever comes to see a player is sent that player's state.

use foldhash::HashSet;
use miaonet_schema::protocols::miaonet::*;

use super::{Forbidden, Outlet, Server};
use crate::command::Target;
use crate::server::sizes;

impl<O: Outlet> Server<O> {
    pub(super) fn change_map(
        &mut self,
        id: PlayerId,
        change: PlayerMapChanged,
    ) -> Result<(), Forbidden> {
        let PlayerMapChanged { location, initial_state } = change;
        if let Some(fault) = self.fault_in(&location) {
            self.refuse_location(id, &fault);
            return Ok(());
        }
        match (location.kind(), initial_state) {
            (LocationKind::InMap, None) => return Err(Forbidden("Entering a map needs a state.")),
            (LocationKind::Empty, _) => self.place(id, PlayerLocation::default(), None),
            (_, state) => self.place(id, location, state),
        }
        Ok(())
    }

    pub(super) fn change_room(&mut self, id: PlayerId, change: PlayerMapRoomChanged) {
        if !self.world[id].is_somewhere() {
            return;
        }
        if let Some(fault) = self.fault_in_room(&change.map_room) {
            return self.refuse_location(id, &fault);
        }
        let player = &mut self.world[id];
        let was_visible = player.visible_state().is_some();
        player.location.map_room.clone_from(&change.map_room);
        self.post.send_all(self.world.others(id), &Notification { player_id: id, packet: change });
        if !was_visible {
            self.show_to_viewers(id);
        }
    }

    pub(super) fn request_channel(&mut self, id: PlayerId, channel: ChannelId) {
        match self.find_channel(&Target::Id(channel)) {
            Ok(channel) => self.change_channel(id, channel),
            Err(error) if self.world[id].extended => self.respond(id, 0, Err(error)),
            Err(error) => self.post.tell(id, &error.to_string()),
        }
    }

    /// The game has no packet for another player's change of channel, so they leave and join again.
    pub(super) fn change_channel(&mut self, id: PlayerId, channel_id: ChannelId) {
        self.world.relocate(id, |player| {
            player.channel = channel_id;
            player.graphics_known_by.clear();
        });
        self.post.send_all(self.world.others(id), &PlayerLeft { player_id: id });
        self.post.send_all(self.world.others(id), &self.world[id].joined());
        self.post
            .send(id, &Notification { player_id: id, packet: PlayerChannelMove { channel_id } });
        if self.world[id].is_somewhere() {
            self.publish_location(id);
        }
    }

    /// Why others cannot be told of this location, if they cannot.
    fn fault_in(&self, location: &PlayerLocation) -> Option<String> {
        let max_sid = self.config.limits.sid_bytes;
        if location.kind() == LocationKind::Malformed {
            Some("it has a room but no map".into())
        } else if location.map_sid.len() > max_sid {
            Some(format!("the map's SID is over {max_sid} bytes"))
        } else if location.map_set().is_none() {
            Some("the map's SID has no '/'".into())
        } else {
            self.fault_in_room(&location.map_room)
        }
    }

    fn fault_in_room(&self, room: &str) -> Option<String> {
        let max_room = self.config.limits.room_bytes;
        (room.len() > max_room).then(|| format!("the room's name is over {max_room} bytes"))
    }

    fn refuse_location(&mut self, id: PlayerId, fault: &str) {
        self.post.tell(id, &format!("Others cannot see you here: {fault}."));
        self.place(id, PlayerLocation::default(), None);
        self.world[id].misplaced = true;
    }

    fn place(&mut self, id: PlayerId, location: PlayerLocation, state: Option<PlayerState>) {
        self.world.relocate(id, |player| {
            (player.location, player.state, player.misplaced) = (location, state, false);
            player.budget.forget_events();
        });
        self.publish_location(id);
    }

    /// Tells everyone else where the player is, and tells the player whom they see there.
    fn publish_location(&mut self, id: PlayerId) {
        let viewers: HashSet<_> = self.world.viewers(id).collect();
        let blind = self.world.others(id).filter(|other| !viewers.contains(other));
        self.post.send_all(blind, &self.world[id].whereabouts());
        self.show_to_viewers(id);
        if self.world[id].is_somewhere() {
            self.show_neighbours(id);
        }
    }

    fn show_to_viewers(&mut self, id: PlayerId) {
        let player = &self.world[id];
        let mut packet = player.whereabouts();
        packet.initial_state = player.visible_state();
        for viewer in self.world.viewers(id).collect::<Vec<_>>() {
            packet.graphics_info = self.world.graphics_for(viewer, id);
            self.post.send(viewer, &packet);
        }
    }

    fn show_neighbours(&mut self, id: PlayerId) {
        let neighbours: Vec<_> = self.world.neighbours(id).collect();
        let seen = neighbours.into_iter().filter_map(|player_id| {
            let state = self.world[player_id].visible_state()?;
            Some(MapPlayer {
                player_id,
                state,
                graphics_info: self.world.graphics_for(id, player_id),
            })
        });
        let mut seen = seen.peekable();
        let room = sizes::room_in(&PlayerMapChangedResponse { players: Vec::new() });
        loop {
            let players = sizes::take_fitting(&mut seen, room);
            self.post.send(id, &PlayerMapChangedResponse { players });
            if seen.peek().is_none() {
                break;
            }
        }
    }
}
