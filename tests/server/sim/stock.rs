//! A model of the game's own client, which panics wherever that would crash or disconnect. It shares
//! no logic with the server or with our client.

use std::collections::BTreeMap;

use miaonet::protocol::*;
use miaonet_schema::prelude::*;

#[derive(Debug)]
pub struct Known {
    pub name: String,
    pub channel: ChannelId,
    pub location: PlayerLocation,
    pub state: Option<PlayerState>,
}

#[derive(Default)]
pub struct Stock {
    /// Lets it stand for a client that has asked for the extensions, and needs all else the same.
    pub extended: bool,
    pub me: Option<PlayerId>,
    pub channels: Vec<ChannelId>,
    pub players: BTreeMap<PlayerId, Known>,
}

impl Stock {
    pub fn receive(&mut self, frame: &[u8]) -> ToClient {
        assert!(frame.len() - 4 <= 512, "a payload of {} bytes", frame.len() - 4);
        let packet = ToClient::decode(frame).unwrap();
        assert!(self.extended || packet.id() <= 22, "{packet:?} is an extension");
        assert_eq!(self.me.is_none(), packet.id() == 1, "{packet:?} is out of place");
        self.act_on(packet.clone());
        packet
    }

    fn act_on(&mut self, packet: ToClient) {
        match packet {
            ToClient::ClientInitial(initial) => {
                self.me = Some(initial.self_player_info.id);
                for channel in initial.channels {
                    assert!(!self.channels.contains(&channel.id));
                    self.channels.push(channel.id);
                }
                assert!(self.channels.contains(&0));
                for player in initial.players {
                    let id = player.player_info.id;
                    self.add(player.player_info, player.channel_id);
                    self.place(id, player.location).state = player.state;
                }
            }
            ToClient::PlayerJoined(joined) => self.add(joined.player_info, joined.channel_id),
            ToClient::PlayerLeft(left) => drop(self.players.remove(&left.player_id).unwrap()),
            ToClient::PlayerFrameNotification(Notification { player_id, packet }) => {
                let state = self.known(player_id).state.as_mut().expect("a frame before a state");
                state.position = packet.position;
                state.dashes = packet.dashes.unwrap_or(state.dashes);
            }
            ToClient::PlayerMapChangedNotification(change) => {
                self.place(change.player_id, change.location).state = change.initial_state;
            }
            ToClient::PlayerMapChangedResponse(response) => {
                for player in response.players {
                    self.known(player.player_id).state = Some(player.state);
                }
            }
            ToClient::PlayerMapRoomChangedNotification(Notification { player_id, packet }) => {
                let old = self.known(player_id).location.clone();
                self.place(player_id, PlayerLocation { map_room: packet.map_room, ..old });
            }
            ToClient::ChatMessage(line) => match line.source_player {
                None => assert_eq!(line.r#type, ChatMessageType::Server),
                Some(id) => assert!(self.me == Some(id) || self.players.contains_key(&id)),
            },
            ToClient::Emote(Emote { player_id, emote }) => {
                assert!(u8::from(emote.category) <= 2);
                self.known(player_id);
            }
            ToClient::PlayerStateFlagsNotification(Notification { player_id, .. })
            | ToClient::PlayerGraphicsUpdateNotification(Notification { player_id, .. })
            | ToClient::EmoteText(EmoteText { player_id, .. }) => {
                self.known(player_id);
            }
            _ => {}
        }
    }

    fn add(&mut self, PlayerInfo { id, name }: PlayerInfo, channel: ChannelId) {
        assert!(self.me != Some(id) && self.channels.contains(&channel));
        let known = Known { name, channel, location: PlayerLocation::default(), state: None };
        assert!(self.players.insert(id, known).is_none(), "{id} joined twice");
    }

    fn place(&mut self, id: PlayerId, location: PlayerLocation) -> &mut Known {
        let PlayerLocation { map_sid, map_room, .. } = &location;
        assert!(if map_sid.is_empty() { map_room.is_empty() } else { map_sid.contains('/') });
        let known = self.known(id);
        known.location = location;
        known
    }

    fn known(&mut self, id: PlayerId) -> &mut Known {
        self.players.get_mut(&id).expect("a player who was not announced")
    }
}
