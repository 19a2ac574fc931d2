//! Joins a server to clients in memory, with an invented clock.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::rc::Rc;
use std::time::{Duration, Instant};

use miaonet::client::Roster;
use miaonet::protocol::*;
use miaonet::server::{Config, Denial, Outlet, Server};
use miaonet_runtime::Encoded;
use miaonet_schema::prelude::*;

use super::stock::Stock;

pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// A client's end of its connection. Both the model of the game and our roster take each packet.
#[derive(Default)]
pub struct Peer {
    pub stock: Stock,
    pub roster: Option<Roster>,
    pub unread: Vec<ToClient>,
    pub closed: bool,
}

impl Peer {
    fn receive(&mut self, frame: &[u8]) {
        let packet = self.stock.receive(frame);
        match (&mut self.roster, packet.clone()) {
            (None, ToClient::ClientInitial(initial)) => {
                self.roster = Some(Roster::new(initial).unwrap())
            }
            (roster, packet) => drop(roster.as_mut().unwrap().receive(packet).unwrap()),
        }
        self.unread.push(packet);
    }
}

#[derive(Clone, Default)]
pub struct Wire(pub Rc<RefCell<Peer>>);

impl Outlet for Wire {
    fn send(&self, packet: &Encoded<ToClient>) -> bool {
        self.0.borrow_mut().receive(packet.as_bytes());
        true
    }

    fn close_with(self, last_words: &[ToClient]) {
        let mut peer = self.0.borrow_mut();
        last_words.iter().for_each(|packet| peer.receive(&packet.to_bytes().unwrap()));
        peer.closed = true;
    }
}

pub struct Rig {
    pub server: Server<Wire>,
    pub now: Instant,
    pub wires: BTreeMap<PlayerId, Wire>,
}

impl Rig {
    /// A server with the channels `main`, `race` and `quiet`.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Config)) -> Self {
        let channels = ["main", "race", "quiet"].map(String::from).into();
        let mut config = Config { channels, ..Config::default() };
        change(&mut config);
        Self { server: Server::new(config).unwrap(), now: Instant::now(), wires: BTreeMap::new() }
    }

    pub fn try_join(&mut self, hello: HandshakeData, from: IpAddr) -> Result<PlayerId, Denial> {
        let wire = Wire::default();
        wire.0.borrow_mut().stock.extended = hello.net_mods.contains(&NetMod::extensions());
        let admitted = self.server.admit(hello, from, self.now)?;
        let id = self.server.join(admitted, wire.clone(), self.now);
        assert!(self.wires.insert(id, wire).is_none());
        Ok(id)
    }

    pub fn stock(&mut self, name: &str) -> PlayerId {
        self.try_join(HandshakeData::new(name), LOOPBACK).unwrap()
    }

    pub fn extended(&mut self, name: &str) -> PlayerId {
        self.try_join(extended_hello(name), LOOPBACK).unwrap()
    }

    /// Extended players in the first room of `a/b`, who have read all that they were sent.
    pub fn together<const N: usize>(&mut self) -> [PlayerId; N] {
        let ids = std::array::from_fn(|index| self.extended(&format!("p{index}")));
        ids.iter().for_each(|&id| self.enter(id, "a/b", "1"));
        self.clear();
        ids
    }

    pub fn send(&mut self, from: PlayerId, packet: impl Into<ToServer>) {
        self.paused_by(from, packet);
    }

    pub fn paused_by(&mut self, from: PlayerId, packet: impl Into<ToServer>) -> Duration {
        self.server.receive(from, packet.into(), self.now)
    }

    /// Changes map as the game does: with a state only if there is a room.
    pub fn enter(&mut self, id: PlayerId, sid: &str, room: &str) {
        let initial_state = (!room.is_empty()).then(PlayerState::default);
        self.send(id, PlayerMapChanged { location: at(sid, room), initial_state });
    }

    pub fn say(&mut self, from: PlayerId, text: &str) {
        self.send(from, SendChatMessage { content: text.into() });
    }

    /// What a player has been sent since the last look.
    pub fn take(&self, id: PlayerId) -> Vec<ToClient> {
        std::mem::take(&mut self.wires[&id].0.borrow_mut().unread)
    }

    /// The same, as packet IDs.
    pub fn take_ids(&self, id: PlayerId) -> Vec<u32> {
        self.take(id).iter().map(Registry::id).collect()
    }

    /// The same, where all of it must be Server chat lines.
    pub fn told(&self, id: PlayerId) -> Vec<String> {
        let text = |packet| match packet {
            ToClient::ChatMessage(ChatMessage {
                r#type: ChatMessageType::Server, content, ..
            }) => content,
            other => panic!("{other:?} is not a Server line"),
        };
        self.take(id).into_iter().map(text).collect()
    }

    /// Why an extended player was kicked, if they were.
    pub fn kicked(&self, id: PlayerId) -> Option<KickReason> {
        let peer = self.wires[&id].0.borrow();
        assert_eq!(peer.closed, self.server.player(id).is_none());
        match peer.unread.last() {
            Some(ToClient::GotKicked(kick)) => Some(kick.reason),
            _ => None,
        }
    }

    pub fn clear(&self) {
        self.wires.values().for_each(|wire| wire.0.borrow_mut().unread.clear());
    }
}

pub fn extended_hello(name: &str) -> HandshakeData {
    HandshakeData { net_mods: vec![NetMod::extensions()], ..HandshakeData::new(name) }
}

pub fn at(sid: &str, room: &str) -> PlayerLocation {
    PlayerLocation::new(sid, AreaMode::Normal, room)
}

pub fn room(name: &str) -> PlayerMapRoomChanged {
    PlayerMapRoomChanged { map_room: name.into() }
}

pub fn frame(x: f32) -> PlayerFrame {
    PlayerFrame { position: Vector2 { x, y: 0.0 }, ..PlayerFrame::default() }
}

pub fn dash(x: f32, dashes: u8) -> PlayerFrame {
    let flags = FrameFlags::START_DASH | FrameFlags::DASHES_CHANGE;
    PlayerFrame { flags, dashes: Some(dashes), ..frame(x) }
}

pub fn emote(category: u8, prefix: &str) -> SendEmote {
    let (category, prefix, frames) = (category.into(), prefix.into(), vec![String::new()]);
    SendEmote { emote: EmoteData { fps: 7, r#loop: true, category, prefix, frames } }
}

pub fn dye(rgb: u32) -> PlayerGraphicsUpdate {
    PlayerGraphicsUpdate { dash1_hair_info: Some(HairInfo::new(4, rgb)), ..Default::default() }
}

pub fn relayed<P>(player_id: PlayerId, packet: P) -> ToClient
where
    ToClient: From<Notification<P>>,
{
    Notification { player_id, packet }.into()
}
