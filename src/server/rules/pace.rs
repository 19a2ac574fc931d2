//! How fast all players together may send, so that what cannot be skipped never outruns a reader.
//!
//! Each player's rates say nothing of their sum. So for each player the server counts what an
//! imagined reader of nearly 500 kB/s would have left to read, and senders wait while that is too
//! much. How fast the real one reads plays no part, and so a slow reader delays nobody.

use std::time::{Duration, Instant};

use super::flood::Bucket;
use crate::server::{Caps, sizes};

/// The time for a byte at 480 kB/s, the rate for all that a player is sent.
const PER_BYTE: Duration = Duration::from_nanos(2083);
/// The same at 400 kB/s, for what others cause. The rest is left for the player's own requests.
const PER_BYTE_FROM_OTHERS: Duration = Duration::from_nanos(2500);

/// The unread bytes from others past which every sender waits.
const CROWDED: u32 = 128 << 10;
/// The most by which a sender's [`handicap`] lowers that.
const LARGEST_HANDICAP: u32 = CROWDED / 2;
/// What a player sent counts for half in their handicap after this long.
const HALF_LIFE: Duration = Duration::from_secs(7);

/// All who wait try again, so shorter waits would spend the server's time on turning them away.
const SHORTEST_WAIT: Duration = Duration::from_millis(50);

/// What one player has been sent and has caused, leaving out the frames that can be skipped.
pub(super) struct Load {
    all: Bucket,
    from_others: Bucket,
    caused: f32,
    caused_at: Instant,
}

impl Load {
    pub fn new(now: Instant) -> Self {
        let empty = Bucket::new(now);
        Self { all: empty, from_others: empty, caused: 0.0, caused_at: now }
    }

    fn caused_lately(&self, now: Instant) -> f32 {
        self.caused * (-(now - self.caused_at).div_duration_f32(HALF_LIFE)).exp2()
    }
}

/// The load on the whole server.
pub(super) struct Pace {
    /// The latest time that the server was told. Nothing is sent before the first join tells it.
    now: Option<Instant>,
    /// The `from_others` of the most loaded player. All drain alike, so it needs no search.
    worst: Option<Bucket>,
    /// The longest packet that others were sent since the last [`Self::settle`].
    caused: u32,
    /// How far behind a player may be before their own requests wait. Joining never causes that.
    own_allowance: Duration,
}

impl Pace {
    pub fn new(limits: &Caps) -> Self {
        let allowance = sizes::roster(limits) as u32 + CROWDED + (16 << 10);
        Self { now: None, worst: None, caused: 0, own_allowance: PER_BYTE * allowance }
    }

    pub fn set_time(&mut self, now: Instant) {
        self.now = Some(now);
    }

    /// Counts a packet that is sent to the owner of `load`, at their own request or not.
    pub fn count(&mut self, load: &mut Load, bytes: u32, is_own: bool) {
        let Some(now) = self.now else { return };
        load.all.spend(PER_BYTE * bytes, now);
        if !is_own {
            load.from_others.spend(PER_BYTE_FROM_OTHERS * bytes, now);
            self.worst = self.worst.max(Some(load.from_others));
            self.caused = self.caused.max(bytes);
        }
    }

    /// Puts what others were sent since the last call down to `sender`, if there is one.
    pub fn settle<'a>(&mut self, sender: impl FnOnce() -> Option<&'a mut Load>) {
        if let (caused @ 1.., Some(now)) = (std::mem::take(&mut self.caused), self.now)
            && let Some(load) = sender()
        {
            (load.caused, load.caused_at) = (load.caused_lately(now) + caused as f32, now);
        }
    }

    /// How long until others have room for a packet of some length from a sender, or else for
    /// something of the server's own.
    pub fn wait_for_others(&self, sent: Option<(&Load, usize)>, now: Instant) -> Duration {
        let handicap = sent.map_or(0, |(sender, len)| handicap(sender.caused_lately(now), len));
        let allowance = PER_BYTE_FROM_OTHERS * (CROWDED - handicap);
        self.worst.map_or(Duration::ZERO, |worst| wait(worst, allowance, now))
    }

    /// How long until `sender` has room for another answer.
    pub fn wait_for_self(&self, sender: &Load, now: Instant) -> Duration {
        wait(sender.all, self.own_allowance, now)
    }
}

/// By how many bytes a sender waits earlier than one who has sent nothing. The last of the room goes
/// to those who use least, so a flood holds up only those who make it.
///
/// It rises fastest at first, and the packet at hand counts several times, so that a flood is told
/// from ordinary play by its first packets.
fn handicap(caused_lately: f32, len: usize) -> u32 {
    let kib = (caused_lately + 4.0 * len as f32) / 1024.0;
    ((8192.0 * (1.0 + kib).log2()) as u32).min(LARGEST_HANDICAP)
}

fn wait(unread: Bucket, allowance: Duration, now: Instant) -> Duration {
    match unread.debt(now).saturating_sub(allowance) {
        Duration::ZERO => Duration::ZERO,
        excess => excess.max(SHORTEST_WAIT),
    }
}
