//! Getting packets to players.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use miaonet_runtime::{Encoded, Outbox, Sent};
use miaonet_schema::Carries;
use miaonet_schema::protocols::miaonet::*;

use super::pace::{Load, Pace};
use crate::server::{Caps, sizes};
use crate::text::wrap;

/// Where a [`Server`](super::Server) puts one player's packets. Neither method may wait.
pub trait Outlet {
    /// Queues a packet, and returns whether it did. It may skip an expendable one. Once it has
    /// refused any other, it must refuse the rest, and its owner must disconnect the player.
    fn send(&self, packet: &Encoded<ToClient>) -> bool;

    /// Queues the last packets, and ends the connection after them.
    fn close_with(self, last_words: &[ToClient]);
}

impl Outlet for Outbox<ToClient> {
    fn send(&self, packet: &Encoded<ToClient>) -> bool {
        // The connection's own task hears of any failure.
        matches!(self.send_encoded(packet), Ok(Sent::Queued))
    }

    fn close_with(self, last_words: &[ToClient]) {
        // It fails only if the connection is already gone.
        let _ = Outbox::close_with(&self, last_words);
    }
}

struct Link<O> {
    outlet: O,
    extended: bool,
    settings: PlayerSettings,
    load: Load,
}

/// Every player's outlet, what each wants to be sent, and how much each has been.
pub(super) struct Post<O> {
    links: HashMap<PlayerId, Link<O>>,
    pace: Pace,
    sender: Option<PlayerId>,
}

impl<O: Outlet> Post<O> {
    pub fn new(limits: &Caps) -> Self {
        Self { links: HashMap::default(), pace: Pace::new(limits), sender: None }
    }

    pub fn open(&mut self, id: PlayerId, extended: bool, outlet: O, now: Instant) {
        let (settings, load) = (PlayerSettings::default(), Load::new(now));
        self.links.insert(id, Link { outlet, extended, settings, load });
    }

    /// Puts all that is sent from here on down to `sender`, or to nobody.
    pub fn act_for(&mut self, sender: Option<PlayerId>, now: Instant) {
        let last = std::mem::replace(&mut self.sender, sender);
        self.pace.settle(|| Some(&mut self.links.get_mut(&last?)?.load));
        self.pace.set_time(now);
    }

    /// How long until others have room for a player's packet, or else for the server's own.
    pub fn wait_for_others(&self, sent: Option<(PlayerId, &ToServer)>, now: Instant) -> Duration {
        let sent =
            sent.and_then(|(id, packet)| Some((&self.links.get(&id)?.load, sizes::len(packet))));
        self.pace.wait_for_others(sent, now)
    }

    /// How long until `sender` has room for another answer.
    pub fn wait_for_self(&self, sender: PlayerId, now: Instant) -> Duration {
        let link = self.links.get(&sender);
        link.map_or(Duration::ZERO, |link| self.pace.wait_for_self(&link.load, now))
    }

    pub fn configure(&mut self, id: PlayerId, settings: PlayerSettings) {
        self.links.entry(id).and_modify(|link| link.settings = settings);
    }

    pub fn close(&mut self, id: PlayerId, kick: Option<GotKicked>) {
        let Some(link) = self.links.remove(&id) else { return };
        let mut last_words = Vec::new();
        if let Some(kick) = kick {
            last_words.push(server_line(&kick.message).into());
            last_words.extend(link.extended.then(|| kick.into()));
        }
        link.outlet.close_with(&last_words);
    }

    pub fn send<P>(&mut self, to: PlayerId, packet: &P)
    where
        ToClient: Carries<P>,
    {
        self.send_all([to], packet);
    }

    pub fn send_all<P>(&mut self, to: impl IntoIterator<Item = PlayerId>, packet: &P)
    where
        ToClient: Carries<P>,
    {
        self.deliver(to, Encoded::new(packet), |_| true);
    }

    pub fn send_emote<P>(&mut self, to: impl IntoIterator<Item = PlayerId>, packet: &P)
    where
        ToClient: Carries<P>,
    {
        self.deliver(to, Encoded::new(packet), |settings| settings.emotes);
    }

    /// Returns how many outlets took the frame, and how many did not.
    pub fn send_frame(
        &mut self,
        to: impl IntoIterator<Item = PlayerId>,
        frame: &Notification<PlayerFrame>,
    ) -> (u64, u64) {
        let has_event = frame.packet.flags.intersects(FrameFlags::EVENTS);
        let encoded = if has_event { Encoded::new(frame) } else { Encoded::expendable(frame) };
        self.deliver(to, encoded, |settings| settings.frames)
    }

    /// Sends `text` as Server chat lines, as many as it takes.
    pub fn tell(&mut self, to: PlayerId, text: &str) {
        self.tell_all([to], text);
    }

    pub fn tell_all(&mut self, to: impl IntoIterator<Item = PlayerId> + Clone, text: &str) {
        for line in wrap(text, sizes::MAX_TEXT) {
            self.send_all(to.clone(), &server_line(line));
        }
    }

    fn deliver(
        &mut self,
        to: impl IntoIterator<Item = PlayerId>,
        packet: Result<Encoded<ToClient>, impl std::fmt::Display>,
        wanted: impl Fn(PlayerSettings) -> bool,
    ) -> (u64, u64) {
        // What was decoded always encodes, so only a caller's own value can fail here.
        let Ok(packet) = packet.inspect_err(|error| tracing::error!(%error, "not sent")) else {
            return (0, 0);
        };
        let len = packet.as_bytes().len();
        debug_assert!(len <= sizes::MAX_FRAME);
        let (mut taken, mut refused) = (0, 0);
        for id in to {
            let Some(link) = self.links.get_mut(&id).filter(|link| wanted(link.settings)) else {
                continue;
            };
            *if link.outlet.send(&packet) { &mut taken } else { &mut refused } += 1;
            if !packet.is_expendable() {
                self.pace.count(&mut link.load, len as u32, self.sender == Some(id));
            }
        }
        (taken, refused)
    }
}

fn server_line(text: &str) -> ChatMessage {
    ChatMessage { r#type: ChatMessageType::Server, source_player: None, content: text.into() }
}
