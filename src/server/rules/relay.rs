//! What a player does that goes to those who see them.

use std::time::Instant;

use miaonet_schema::protocols::miaonet::*;

use super::{Forbidden, Outlet, Server};
use crate::server::sizes;

impl<O: Outlet> Server<O> {
    pub(super) fn relay_frame(
        &mut self,
        player_id: PlayerId,
        frame: PlayerFrame,
        now: Instant,
    ) -> Result<(), Forbidden> {
        let player = &mut self.world[player_id];
        match (&mut player.state, player.location.kind()) {
            (Some(state), LocationKind::InMap) => state.apply(&frame),
            _ if player.misplaced => return Ok(()),
            _ => return Err(Forbidden("A frame needs a room and a state.")),
        }
        let Some(packet) = player.budget.admit(frame, &self.config.rates, now) else {
            self.metrics.frames_surplus.increment(1);
            return Ok(());
        };
        let viewers = self.world.viewers(player_id);
        let (relayed, skipped) = self.post.send_frame(viewers, &Notification { player_id, packet });
        self.metrics.frames_relayed.increment(relayed);
        self.metrics.frames_skipped.increment(skipped);
        Ok(())
    }

    pub(super) fn relay_state_flags(&mut self, player_id: PlayerId, packet: PlayerStateFlags) {
        self.post.send_all(self.world.viewers(player_id), &Notification { player_id, packet });
    }

    pub(super) fn relay_emote(&mut self, player_id: PlayerId, emote: EmoteData) {
        let emote = Emote { player_id, emote };
        if let EmoteAtlasCategory::Other(_) = emote.emote.category {
            // It would crash the game.
        } else if sizes::len(&emote) > MAX_STOCK_PAYLOAD {
            self.post.tell(player_id, "That emote is too big to send.");
        } else {
            self.post.send_emote(self.world.viewers(player_id), &emote);
        }
    }

    pub(super) fn relay_emote_text(&mut self, player_id: PlayerId, text: String) {
        match self.check_length(&text) {
            Ok(()) => {
                self.post.send_emote(self.world.viewers(player_id), &EmoteText { player_id, text })
            }
            Err(error) => self.post.tell(player_id, &error.to_string()),
        }
    }

    /// Extended viewers hold the old graphics, so the change alone brings them up to date. Every
    /// other cache is now stale.
    pub(super) fn relay_graphics(&mut self, player_id: PlayerId, packet: PlayerGraphicsUpdate) {
        let viewers = self.world.viewers(player_id);
        let viewers: Vec<_> = viewers.filter(|&viewer| self.world[viewer].extended).collect();
        let player = &mut self.world[player_id];
        let before = player.graphics;
        packet.apply_to(&mut player.graphics, &mut player.state);
        if player.graphics != before {
            player.graphics_known_by = viewers.iter().copied().collect();
        }
        self.post.send_all(viewers, &Notification { player_id, packet });
    }
}
