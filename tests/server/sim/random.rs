//! Clients that do random things, and what must be true whatever they do.

use std::collections::BTreeSet;
use std::time::Duration;

use miaonet::protocol::*;
use miaonet::server::{Player, console};
use miaonet_runtime::Error;
use miaonet_schema::prelude::*;

use super::rig::*;

/// Gives a number below its argument.
type Dice<'a> = &'a mut dyn FnMut(usize) -> usize;

pub struct Simulation {
    rig: Rig,
    /// The viewers whose idea of others' positions may be stale, because they turned frames off.
    unsubscribed: BTreeSet<PlayerId>,
    /// The ID of every kind of packet that some client was sent.
    pub packets_seen: BTreeSet<u32>,
}

impl Simulation {
    pub fn new(max_players: usize) -> Self {
        let rig = Rig::with(|config| config.limits.players = max_players);
        Self { rig, unsubscribed: BTreeSet::new(), packets_seen: BTreeSet::new() }
    }

    /// One thing happens, and all that it causes to be sent is checked.
    pub fn step(&mut self, roll: Dice) {
        self.rig.now += Duration::from_millis(10);
        let online: Vec<_> = self.rig.wires.keys().copied().collect();
        let actor = online.get(roll(online.len().max(1))).copied();
        let mut framer = None;
        match (actor, roll(40)) {
            (None, _) | (_, 0..=4) => self.join(roll),
            (Some(id), 5) => match roll(3) {
                0 => self.rig.server.disconnect(id, None),
                1 => drop(console::run(&mut self.rig.server, &format!("kick {id} {}", text(roll)))),
                _ => drop(console::run(&mut self.rig.server, &format!("say {}", text(roll)))),
            },
            (Some(id), choice) => {
                let mut bytes = self.some_packet(id, roll).to_bytes().unwrap();
                if choice == 6 {
                    let victim = roll(bytes.len());
                    bytes[victim] = roll(256) as u8;
                }
                match ToServer::decode(&bytes) {
                    Ok(packet) => framer = self.send(id, packet),
                    Err(error) => self.rig.server.disconnect(id, Some(&Error::Malformed(error))),
                }
            }
        }
        self.check_deliveries(framer);
    }

    fn join(&mut self, roll: Dice) {
        let name = ["Madeline", "Theo", "玛德琳", "", "a\nb", &"n".repeat(64)][roll(6)].to_owned();
        let hello = if roll(2) == 0 { extended_hello(&name) } else { HandshakeData::new(name) };
        // A denial is as good an event as a join.
        let _ = self.rig.try_join(hello, LOOPBACK);
    }

    /// Returns the sender of a frame.
    fn send(&mut self, id: PlayerId, packet: ToServer) -> Option<PlayerId> {
        if let ToServer::PlayerSettings(PlayerSettings { frames: false, .. }) = packet {
            self.unsubscribed.insert(id);
        }
        let framer = matches!(packet, ToServer::PlayerFrame(_)).then_some(id);
        self.rig.send(id, packet);
        framer
    }

    /// Mostly what the player's state allows, so that players last.
    fn some_packet(&self, id: PlayerId, roll: Dice) -> ToServer {
        let player = self.rig.server.player(id).unwrap();
        let reckless = roll(30) == 0;
        let (playing, extended) = (player.visible_state().is_some(), player.extended);
        let segment = [
            CommandSegment::Text(text(roll)),
            CommandSegment::Boolean(true),
            CommandSegment::Player(id + roll(3) as i32),
            CommandSegment::Channel(roll(4) as i32),
        ];
        let args = (0..roll(3)).map(|_| segment[roll(4)].clone()).collect();
        match roll(24) {
            0..=4 if playing || reckless => frame(roll(256) as f32).into(),
            5 if playing || reckless => dash(roll(256) as f32, roll(3) as u8).into(),
            6..=8 => room(&some_room(roll)).into(),
            9 => PlayerStateFlags { flags: StateFlags::from_bits_retain(roll(256) as u16) }.into(),
            10 => emote(roll(4) as u8, &text(roll)).into(),
            11 => SendEmoteText { text: text(roll) }.into(),
            12 => PlayerChannelMove { channel_id: [0, 0, 0, 1, 2, 3, -1][roll(7)] }.into(),
            13 | 14 => {
                let start =
                    ["", "", "/", "/who", "/help", "/join 0", "/msg Theo ", "/msg "][roll(8)];
                SendChatMessage { content: start.to_owned() + &text(roll) }.into()
            }
            15 => ChatCommand { command_id: roll(7) as i32 - 1, segments: args }.into(),
            16 if extended || reckless => {
                let command = ["who", "join", "msg", &text(roll)][roll(4)].to_owned();
                CommandRequest { request_id: 1, command, args }.into()
            }
            17 | 18 if extended || reckless => dye(roll(3) as u32).into(),
            19 if extended || reckless => {
                PlayerSettings { frames: roll(8) > 0, emotes: roll(2) > 0 }.into()
            }
            _ => {
                let (longest, too_long) = ("/".repeat(255), "/".repeat(256));
                let sid =
                    ["a/b", "a/b", "a/b", "a/b", "a/b", "c/d", "", "bare", &longest, &too_long]
                        [roll(10)];
                let side = [0, 0, 0, 0, 1, 200][roll(6)].into();
                let location = PlayerLocation::new(sid, side, some_room(roll));
                let with_state =
                    if location.map_room.is_empty() { roll(2) == 0 } else { !reckless };
                PlayerMapChanged { location, initial_state: with_state.then(PlayerState::default) }
                    .into()
            }
        }
    }

    /// Nothing reaches a player but what should, and a frame reaches all whom it should.
    fn check_deliveries(&mut self, framer: Option<PlayerId>) {
        let server = &self.rig.server;
        self.rig.wires.retain(|&id, wire| {
            assert_eq!(wire.0.borrow().closed, server.player(id).is_none());
            self.packets_seen.extend(wire.0.borrow().unread.iter().map(Registry::id));
            server.player(id).is_some()
        });
        for viewer in server.players() {
            let packets = self.rig.take(viewer.info.id);
            let player = |id| server.player(id).unwrap();
            for packet in &packets {
                for (subject, graphics) in shown_in(packet) {
                    assert!(sees(viewer, player(subject)), "{viewer} was sent {packet:?}");
                    if let (Some(graphics), false) = (graphics, viewer.extended) {
                        assert_eq!(graphics, player(subject).graphics);
                    }
                }
                if let ToClient::ChatMessage(line) = packet
                    && line.r#type == ChatMessageType::Chat
                {
                    assert_eq!(player(line.source_player.unwrap()).channel, viewer.channel);
                }
            }
            if framer.and_then(|id| server.player(id)).is_some_and(|framer| sees(viewer, framer))
                && !self.unsubscribed.contains(&viewer.info.id)
            {
                assert!(matches!(packets[..], [ToClient::PlayerFrameNotification(_)]));
            }
        }
    }

    /// Every client agrees with the server about everyone else. Returns how many pairs see each other.
    pub fn check_rosters(&self) -> usize {
        let (server, mut sightings) = (&self.rig.server, 0);
        for viewer in server.players() {
            let peer = self.rig.wires[&viewer.info.id].0.borrow();
            let roster = peer.roster.as_ref().unwrap();
            assert_eq!(
                (roster.channels(), roster.me().channel),
                (server.channels(), viewer.channel)
            );
            assert_eq!(
                [peer.stock.players.len(), roster.others().len()],
                [server.players().len() - 1; 2]
            );
            for truth in server.players().filter(|other| other.info.id != viewer.info.id) {
                let (stock, ours) =
                    (&peer.stock.players[&truth.info.id], roster.player(truth.info.id).unwrap());
                let expected = (&truth.info.name, truth.channel, &truth.location);
                assert_eq!((&stock.name, stock.channel, &stock.location), expected);
                assert_eq!((&ours.info.name, ours.channel, &ours.location), expected);
                if !sees(viewer, truth) {
                    continue;
                }
                sightings += 1;
                let [stock_pose, our_pose, true_pose] = [stock.state, ours.state, truth.state]
                    .map(Option::unwrap)
                    .map(|state| (state.position.x.to_bits(), state.dashes));
                if !self.unsubscribed.contains(&viewer.info.id) {
                    assert_eq!([stock_pose, our_pose], [true_pose; 2]);
                }
                if viewer.extended {
                    assert_eq!(ours.graphics, truth.graphics);
                }
            }
        }
        sightings
    }
}

fn sees(viewer: &Player, subject: &Player) -> bool {
    let (here, there) = (&viewer.location, &subject.location);
    viewer.info.id != subject.info.id
        && viewer.channel == subject.channel
        && (&here.map_sid, here.map_side) == (&there.map_sid, there.map_side)
        && !there.map_room.is_empty()
        && subject.state.is_some()
}

/// The players of whom a packet shows something that only their viewers may know. Where it gives a
/// state, it also says which graphics came with that.
fn shown_in(packet: &ToClient) -> Vec<(PlayerId, Option<Option<PlayerGraphicsInfo>>)> {
    match packet {
        ToClient::PlayerFrameNotification(Notification { player_id, .. })
        | ToClient::PlayerStateFlagsNotification(Notification { player_id, .. })
        | ToClient::PlayerGraphicsUpdateNotification(Notification { player_id, .. })
        | ToClient::Emote(Emote { player_id, .. })
        | ToClient::EmoteText(EmoteText { player_id, .. }) => vec![(*player_id, None)],
        ToClient::PlayerMapChangedNotification(change)
            if change.initial_state.is_some() || change.graphics_info.is_some() =>
        {
            vec![(change.player_id, Some(change.graphics_info))]
        }
        ToClient::PlayerMapChangedResponse(response) => {
            response.players.iter().map(|met| (met.player_id, Some(met.graphics_info))).collect()
        }
        _ => vec![],
    }
}

fn some_room(roll: Dice) -> String {
    "r".repeat([0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 128, 129][roll(12)])
}

/// Short, or near the limit of a packet, or far past it.
fn text(roll: Dice) -> String {
    let len = [0, 1, 2, 5, 480 + roll(40), 3000][roll(6)];
    let unit = ["x", "喵", "a b", "\n\u{1b}", "\"", "2"][roll(6)];
    unit.repeat(len / unit.len())
}
