//! What a client knows, kept up to date from the packets.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fmt;

use miaonet_schema::Registry;
use miaonet_schema::protocols::miaonet::*;

use super::{Error, Event, Violation};

/// A player, as a client knows them. Displays as their name and ID.
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    /// Who they are.
    pub info: PlayerInfo,
    /// Their channel.
    pub channel: ChannelId,
    /// Where they are.
    pub location: PlayerLocation,
    /// Their state, which is current for as long as they are [seen](Roster::seen).
    pub state: Option<PlayerState>,
    /// The last hair that was sent for them. Without any, they have the default.
    pub graphics: Option<PlayerGraphicsInfo>,
}

impl Player {
    fn new(info: PlayerInfo, channel: ChannelId) -> Self {
        Self { info, channel, location: PlayerLocation::default(), state: None, graphics: None }
    }

    fn check_location(&self) -> Result<(), Violation> {
        if is_valid(&self.location) { Ok(()) } else { Err(Violation::BadLocation(self.info.id)) }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.info.name, self.info.id)
    }
}

/// A client without its socket: the players and channels of a server, and the client's own place.
#[derive(Clone, Debug)]
pub struct Roster {
    me: Player,
    channels: Vec<ChannelInfo>,
    /// By ID, so that players who joined together, and often play together, lie together in memory.
    others: BTreeMap<PlayerId, Player>,
    extended: bool,
    /// The reference server sends frames, but no states, to whoever goes straight to a debug map.
    states_withheld: bool,
}

impl Roster {
    /// Starts from the server's first packet.
    pub fn new(initial: ClientInitial) -> Result<Self, Violation> {
        let ClientInitial { self_player_info, mut channels, players } = initial;
        channels.sort_by_key(|channel| channel.id);
        if let Some(pair) = channels.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(Violation::RepeatedChannel(pair[0].id));
        }
        let mut me = Player::new(self_player_info, DEFAULT_CHANNEL);
        me.state = Some(PlayerState { dashes: 1, delta_time: 1.0 / 60.0, ..Default::default() });
        let others = BTreeMap::new();
        let mut roster = Self { me, channels, others, extended: false, states_withheld: false };
        roster.listed(DEFAULT_CHANNEL)?;
        for InitialPlayer { graphics_info, state, channel_id, player_info, location } in players {
            let player = Player::new(player_info, channel_id);
            roster.add(Player { location, state, graphics: graphics_info, ..player })?;
        }
        Ok(roster)
    }

    /// The client's own player.
    pub fn me(&self) -> &Player {
        &self.me
    }

    /// Everyone else, in order of ID.
    pub fn others(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.others.values()
    }

    /// The player with this ID, who may be the client's own.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.others.get(&id).or((id == self.me.info.id).then_some(&self.me))
    }

    /// The players whose frames the client is sent.
    pub fn seen(&self) -> impl Iterator<Item = &Player> {
        self.others().filter(|other| {
            other.state.is_some()
                && other.channel == self.me.channel
                && self.me.location.sees(&other.location)
        })
    }

    /// The channels, in order of ID.
    pub fn channels(&self) -> &[ChannelInfo] {
        &self.channels
    }

    /// The channel with this ID.
    pub fn channel(&self, id: ChannelId) -> Option<&ChannelInfo> {
        let index = self.channels.binary_search_by_key(&id, |channel| channel.id).ok()?;
        self.channels.get(index)
    }

    /// Whether the server has enabled the extensions.
    pub fn is_extended(&self) -> bool {
        self.extended
    }

    /// Sets the state that the client will next enter a map with.
    pub fn set_state(&mut self, state: PlayerState) {
        self.me.state = Some(state);
    }

    /// The packet that reports a move to `location`, if one is needed. Pass it to [`Self::sent`].
    pub fn move_to(&self, location: PlayerLocation) -> Option<ToServer> {
        match self.me.location.change_to(&location) {
            ChangeResult::None => None,
            ChangeResult::RoomOnly => {
                Some(PlayerMapRoomChanged { map_room: location.map_room }.into())
            }
            ChangeResult::FromDebugMap | ChangeResult::All => {
                let initial_state =
                    self.me.state.filter(|_| location.kind() == LocationKind::InMap);
                Some(PlayerMapChanged { location, initial_state }.into())
            }
        }
    }

    /// Follows a packet that the client is about to send, or refuses one that it must not.
    pub fn sent(&mut self, packet: &ToServer) -> Result<(), Error> {
        let me = &mut self.me;
        match packet {
            _ if packet.id() > MiaoPacket::LAST_STOCK_ID && !self.extended => {
                return Err(Error::NotExtended);
            }
            ToServer::PlayerFrame(frame) => match (&mut me.state, me.location.kind()) {
                (Some(state), LocationKind::InMap) => state.apply(frame),
                _ => return Err(Error::NotInRoom),
            },
            ToServer::PlayerMapChanged(change) if is_valid(&change.location) => {
                me.location.clone_from(&change.location);
                me.state = change.initial_state.or(me.state);
                self.states_withheld |=
                    !self.extended && me.location.kind() == LocationKind::DebugMap;
            }
            ToServer::PlayerMapRoomChanged(change) if !me.location.map_sid.is_empty() => {
                me.location.map_room.clone_from(&change.map_room);
            }
            ToServer::PlayerMapChanged(_) | ToServer::PlayerMapRoomChanged(_) => {
                return Err(Error::BadLocation);
            }
            ToServer::PlayerGraphicsUpdate(update) => {
                update.apply_to(&mut me.graphics, &mut me.state)
            }
            _ => {}
        }
        Ok(())
    }

    /// Follows a packet from the server. After an error the roster can no longer be trusted.
    pub fn receive(&mut self, packet: ToClient) -> Result<Option<Event>, Violation> {
        Ok(Some(match packet {
            ToClient::PlayerFrameNotification(Notification { player_id, packet }) => {
                let states_withheld = self.states_withheld;
                match &mut self.other(player_id)?.state {
                    Some(state) => state.apply(&packet),
                    None if states_withheld => return Ok(None),
                    None => return Err(Violation::FrameWithoutState(player_id)),
                }
                Event::Frame(player_id, packet)
            }
            // The game, too, ignores a second one.
            ToClient::ClientInitial(_) => return Ok(None),
            ToClient::PlayerJoined(PlayerJoined { channel_id, player_info }) => {
                Event::Joined(self.add(Player::new(player_info, channel_id))?)
            }
            ToClient::PlayerLeft(PlayerLeft { player_id }) => {
                let player = self.others.remove(&player_id);
                Event::Left(Box::new(player.ok_or(Violation::UnknownPlayer(player_id))?))
            }
            ToClient::PlayerStateFlagsNotification(Notification { player_id, packet }) => {
                self.other(player_id)?;
                Event::StateFlags(player_id, packet.flags)
            }
            ToClient::PlayerMapChangedNotification(change) => {
                let player = self.other(change.player_id)?;
                (player.location, player.state) = (change.location, change.initial_state);
                player.graphics = change.graphics_info.or(player.graphics);
                player.check_location()?;
                Event::MapChanged(change.player_id)
            }
            ToClient::PlayerMapChangedResponse(PlayerMapChangedResponse { players }) => {
                let met = players.into_iter().map(|met| {
                    let player = self.other(met.player_id)?;
                    player.state = Some(met.state);
                    player.graphics = met.graphics_info.or(player.graphics);
                    Ok(met.player_id)
                });
                Event::Met(met.collect::<Result<_, _>>()?)
            }
            ToClient::PlayerMapRoomChangedNotification(Notification { player_id, packet }) => {
                let player = self.other(player_id)?;
                player.location.map_room = packet.map_room;
                player.check_location()?;
                Event::RoomChanged(player_id)
            }
            ToClient::PlayerChannelMoveNotification(Notification { player_id, packet }) => {
                let channel = self.listed(packet.channel_id)?;
                if player_id != self.me.info.id {
                    self.other(player_id)?.channel = channel;
                    return Ok(None);
                }
                self.me.channel = channel;
                Event::ChannelChanged(channel)
            }
            ToClient::ChatMessage(line) => match line.source_player {
                Some(id) if self.player(id).is_none() => return Err(Violation::UnknownPlayer(id)),
                None if line.r#type != ChatMessageType::Server => return Err(Violation::NoSender),
                _ => Event::Chat(line),
            },
            ToClient::ChatCommandResponse(ChatCommandResponse { request_id, segments }) => {
                Event::Response(CommandResponse { request_id, error: None, segments })
            }
            ToClient::Emote(Emote { player_id, emote }) => {
                self.other(player_id)?;
                if let EmoteAtlasCategory::Other(_) = emote.category {
                    return Err(Violation::BadEmote(player_id));
                }
                Event::Emote(player_id, emote)
            }
            ToClient::EmoteText(EmoteText { player_id, text }) => {
                self.other(player_id)?;
                Event::EmoteText(player_id, text)
            }
            ToClient::ExtensionsEnabled(_) => {
                self.extended = true;
                return Ok(None);
            }
            _ if !self.extended => return Err(Violation::NotExtended(packet.name())),
            ToClient::GotKicked(kick) => Event::Kicked(kick),
            ToClient::PlayerGraphicsUpdateNotification(Notification { player_id, packet }) => {
                let player = self.other(player_id)?;
                packet.apply_to(&mut player.graphics, &mut player.state);
                Event::GraphicsChanged(player_id)
            }
            ToClient::CommandResponse(response) => Event::Response(response),
        }))
    }

    fn add(&mut self, player: Player) -> Result<PlayerId, Violation> {
        self.listed(player.channel)?;
        player.check_location()?;
        let id = player.info.id;
        match self.others.entry(id) {
            Entry::Vacant(entry) if id != self.me.info.id => entry.insert(player),
            _ => return Err(Violation::RepeatedPlayer(id)),
        };
        Ok(id)
    }

    fn other(&mut self, id: PlayerId) -> Result<&mut Player, Violation> {
        self.others.get_mut(&id).ok_or(Violation::UnknownPlayer(id))
    }

    fn listed(&self, id: ChannelId) -> Result<ChannelId, Violation> {
        self.channel(id).map(|channel| channel.id).ok_or(Violation::UnknownChannel(id))
    }
}

fn is_valid(location: &PlayerLocation) -> bool {
    location.kind() != LocationKind::Malformed && location.map_set().is_some()
}
