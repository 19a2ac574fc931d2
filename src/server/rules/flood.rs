//! How fast each player and each address may send.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use miaonet_schema::protocols::miaonet::{FrameFlags, PlayerFrame, ToServer};

use crate::server::{Config, Rate, Rates};

/// A token bucket, kept as the time at which it will be full again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bucket {
    full_at: Instant,
}

impl Bucket {
    pub fn new(now: Instant) -> Self {
        Self { full_at: now }
    }

    /// How long refilling will take.
    pub fn debt(self, now: Instant) -> Duration {
        self.full_at - now
    }

    /// Spends `cost`, into debt if need be, and returns how long refilling will take.
    pub fn spend(&mut self, cost: Duration, now: Instant) -> Duration {
        self.full_at = self.full_at.max(now) + cost;
        self.debt(now)
    }

    /// Takes a token, and returns how long until it is paid for.
    fn borrow(&mut self, rate: Rate, now: Instant) -> Duration {
        let interval = rate.interval();
        self.spend(interval, now).saturating_sub(interval * rate.burst.get())
    }

    /// Takes a token if there is one.
    fn take(&mut self, rate: Rate, now: Instant) -> bool {
        let mut after = *self;
        let had_one = after.borrow(rate, now).is_zero();
        if had_one {
            *self = after;
        }
        had_one
    }
}

/// A rate that it is an offence to pass.
#[derive(Clone, Copy, Debug)]
struct Quota {
    bucket: Bucket,
    /// How long the server kept the player waiting. What they sent meanwhile is read in a rush,
    /// which is not their doing.
    excuse: Duration,
}

impl Quota {
    fn borrow(&mut self, rate: Rate, now: Instant) -> Duration {
        if self.bucket.take(rate, now) {
            return Duration::ZERO;
        }
        let Some(left) = self.excuse.checked_sub(rate.interval()) else {
            return self.bucket.borrow(rate, now);
        };
        self.excuse = left;
        Duration::ZERO
    }
}

pub(super) enum Verdict {
    /// Handle the packet, then read no more for `pause`. `warn` marks the start of an offence.
    Wait {
        pause: Duration,
        warn: bool,
    },
    Kick,
}

/// What one player may still send.
#[derive(Debug)]
pub(super) struct Budget {
    packets: Bucket,
    frames: Bucket,
    frame_events: Bucket,
    actions: Quota,
    chat: Quota,
    patience: Bucket,
    /// The last start or end of a dash among the frames that were not relayed.
    owed_dash: FrameFlags,
    owed_dashes: Option<u8>,
}

impl Budget {
    pub fn new(now: Instant) -> Self {
        let full = Bucket::new(now);
        let quota = Quota { bucket: full, excuse: Duration::ZERO };
        Self {
            packets: full,
            frames: full,
            frame_events: full,
            actions: quota,
            chat: quota,
            patience: full,
            owed_dash: FrameFlags::empty(),
            owed_dashes: None,
        }
    }

    pub fn charge(&mut self, packet: &ToServer, config: &Config, now: Instant) -> Verdict {
        let rates = &config.rates;
        let blameless = self.packets.borrow(rates.packets, now);
        let offence = match packet {
            ToServer::PlayerFrame(_) => Duration::ZERO,
            ToServer::SendChatMessage(_)
            | ToServer::ChatCommand(_)
            | ToServer::CommandRequest(_) => self.chat.borrow(rates.chat, now),
            _ => self.actions.borrow(rates.actions, now),
        };
        if offence.is_zero() {
            return Verdict::Wait { pause: blameless, warn: false };
        }
        // Patience refills during the pause too, so it costs double to run down at the clock's pace.
        let warn = self.patience.full_at <= now;
        if self.patience.spend(offence * 2, now) > config.times.flood_patience && !warn {
            return Verdict::Kick;
        }
        Verdict::Wait { pause: offence.max(blameless), warn }
    }

    /// Notes that the server makes the player wait, for no fault of theirs.
    pub fn excuse(&mut self, wait: Duration) {
        self.actions.excuse += wait;
        self.chat.excuse += wait;
    }

    /// Whether `frame` would be relayed with an event, and so could not be skipped.
    pub fn has_event(&self, frame: &PlayerFrame) -> bool {
        (frame.flags | self.owed_dash).intersects(FrameFlags::EVENTS) || self.owed_dashes.is_some()
    }

    /// The frame to relay, or `None` for a surplus one. The events of those go with the next that is
    /// relayed, so that no ghost is left dashing or with the wrong hair.
    pub fn admit(
        &mut self,
        mut frame: PlayerFrame,
        rates: &Rates,
        now: Instant,
    ) -> Option<PlayerFrame> {
        const DASH: FrameFlags = FrameFlags::START_DASH.union(FrameFlags::END_DASH);
        let admitted = if frame.flags.intersects(FrameFlags::EVENTS) {
            self.frame_events.take(rates.frame_events, now)
        } else {
            self.frames.take(rates.frames, now)
        };
        if !frame.flags.intersects(DASH) {
            frame.flags |= self.owed_dash;
        }
        frame.dashes = frame.dashes.or(self.owed_dashes);
        frame.flags.set(FrameFlags::DASHES_CHANGE, frame.dashes.is_some());
        if admitted {
            self.forget_events();
        } else {
            (self.owed_dash, self.owed_dashes) = (frame.flags & DASH, frame.dashes);
        }
        admitted.then_some(frame)
    }

    /// For when a new state has made the events of earlier frames stale.
    pub fn forget_events(&mut self) {
        (self.owed_dash, self.owed_dashes) = (FrameFlags::empty(), None);
    }
}

/// How often each address has joined. Without it, reconnecting would be a way round every rate.
#[derive(Default)]
pub(super) struct JoinRates {
    recent: HashMap<IpAddr, Bucket>,
    prune_at: usize,
}

impl JoinRates {
    pub fn admit(&mut self, address: IpAddr, rate: Rate, now: Instant) -> bool {
        let source = match address.to_canonical() {
            address if address.is_loopback() => return true,
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        if self.recent.len() >= self.prune_at {
            self.recent.retain(|_, bucket| bucket.full_at > now);
            self.prune_at = self.recent.len() * 2 + 64;
        }
        self.recent.entry(source).or_insert(Bucket::new(now)).take(rate, now)
    }
}
