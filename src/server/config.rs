//! Every setting of the server, with its default and its checks.

use std::collections::HashSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::{NonZeroU32, NonZeroUsize};
use std::str::FromStr;
use std::time::Duration;

use miaonet_schema::protocols::miaonet::DEFAULT_PORT;
use serde::{Deserialize, Deserializer, de};

use super::sizes;
use crate::command::is_number;
use crate::text::{Plain, is_control};

/// The port of [`Config::metrics`], where the address gives none.
pub const DEFAULT_METRICS_PORT: u16 = 9473;

/// Keeps sums of settings and times far from overflow.
const LONGEST_TIME: Duration = Duration::from_secs(60 * 60);
const MOST_PLAYERS: usize = 1_000_000;
const MOST_THREADS: usize = 1024;

/// A server's settings. It parses from TOML, in which every key is optional.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Where players connect.
    #[serde(deserialize_with = "address::<_, DEFAULT_PORT>")]
    pub listen: SocketAddr,
    /// Where to serve Prometheus metrics, if anywhere.
    #[serde(deserialize_with = "metrics_address")]
    pub metrics: Option<SocketAddr>,
    /// The channels' names. Their IDs count up from 0, and players start in the first.
    pub channels: Vec<String>,
    /// The threads that serve players. Without it, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// How many, and how big.
    pub limits: Caps,
    /// How often.
    pub rates: Rates,
    /// How long.
    pub times: Times,
}

/// Limits on numbers and sizes. Text is measured in bytes of UTF-8.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caps {
    /// Players online.
    pub players: usize,
    /// Connections that have not finished their handshake.
    pub pending_handshakes: usize,
    /// Connections from one address. Loopback is exempt.
    pub connections_per_address: usize,
    /// A player's name.
    pub name_bytes: usize,
    /// A map's SID.
    pub sid_bytes: usize,
    /// A room's name.
    pub room_bytes: usize,
    /// A chat line, private message or text emote.
    pub text_bytes: usize,
    /// The unsent bytes past which a player is not sent frames that carry no event.
    pub skip_frames_bytes: usize,
    /// The unsent bytes past which a player is kicked. Without it, enough for any reader of 500 kB/s.
    pub backlog_bytes: Option<usize>,
}

/// How fast a player may send.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rates {
    /// Frames that carry no event. The surplus is not relayed.
    pub frames: Rate,
    /// Frames that carry an event. The events of the surplus go with the next relayed frame.
    pub frame_events: Rate,
    /// Moves, deaths, emotes, graphics and settings. A faster player is slowed.
    pub actions: Rate,
    /// Chat lines and commands. A faster player is slowed.
    pub chat: Rate,
    /// Packets of any kind. A faster player is slowed, but never kicked for it.
    pub packets: Rate,
    /// Joins from one address. The surplus is denied. Loopback is exempt.
    pub joins_per_address: Rate,
}

/// A steady rate, and how many may come at once after a quiet time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rate {
    /// The steady rate.
    pub per_second: NonZeroU32,
    /// How many may come at once.
    pub burst: NonZeroU32,
}

/// Deadlines and intervals, written like `"3s"` or `"8ms"`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Times {
    /// For a new connection to finish its handshake.
    #[serde(with = "humantime_serde")]
    pub handshake: Duration,
    /// How long a player may be slowed without a break before being kicked for flooding.
    #[serde(with = "humantime_serde")]
    pub flood_patience: Duration,
    /// For a closing connection to take its last packets, after a kick or when the server stops.
    #[serde(with = "humantime_serde")]
    pub close: Duration,
    /// The silence after which TCP starts to probe whether a player is still there.
    #[serde(with = "humantime_serde")]
    pub keep_alive: Duration,
    /// The pause after each write to a player, in which packets gather for the next.
    #[serde(with = "humantime_serde")]
    pub write_rest: Duration,
}

/// What is wrong with a configuration, in one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Plain(.0))]
pub struct ConfigError(String);

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
            metrics: None,
            channels: vec!["main".into()],
            threads: None,
            limits: Caps::default(),
            rates: Rates::default(),
            times: Times::default(),
        }
    }
}

impl Default for Caps {
    fn default() -> Self {
        Self {
            players: 2000,
            pending_handshakes: 256,
            connections_per_address: 16,
            name_bytes: 64,
            sid_bytes: 255,
            room_bytes: 128,
            text_bytes: sizes::MAX_TEXT,
            skip_frames_bytes: 32 << 10,
            backlog_bytes: None,
        }
    }
}

impl Default for Rates {
    fn default() -> Self {
        Self {
            frames: Rate::new(240, 1200),
            frame_events: Rate::new(120, 1200),
            actions: Rate::new(20, 200),
            chat: Rate::new(5, 30),
            packets: Rate::new(20_000, 2000),
            joins_per_address: Rate::new(1, 32),
        }
    }
}

impl Default for Times {
    fn default() -> Self {
        Self {
            handshake: Duration::from_secs(3),
            flood_patience: Duration::from_secs(10),
            close: Duration::from_secs(2),
            keep_alive: Duration::from_secs(30),
            write_rest: Duration::from_millis(8),
        }
    }
}

impl Rate {
    /// Takes a zero for a one.
    pub fn new(per_second: u32, burst: u32) -> Self {
        let positive = |n| NonZeroU32::new(n).unwrap_or(NonZeroU32::MIN);
        Self { per_second: positive(per_second), burst: positive(burst) }
    }

    /// The time for one, at the steady rate.
    pub(super) fn interval(self) -> Duration {
        Duration::from_nanos((1_000_000_000 / self.per_second).into())
    }
}

impl Caps {
    /// The unsent bytes past which a player is kicked.
    pub fn backlog(&self) -> usize {
        self.backlog_bytes.unwrap_or_else(|| sizes::backlog(self))
    }

    fn check(&self) -> Result<(), ConfigError> {
        within("limits.players", self.players, 1, MOST_PLAYERS)?;
        within("limits.pending_handshakes", self.pending_handshakes, 1, MOST_PLAYERS)?;
        within("limits.connections_per_address", self.connections_per_address, 1, MOST_PLAYERS)?;
        within("limits.name_bytes", self.name_bytes, 1, sizes::MAX_NAME)?;
        within("limits.text_bytes", self.text_bytes, 1, sizes::MAX_TEXT)?;
        within("limits.sid_bytes", self.sid_bytes, 1, sizes::MAX_SID_AND_ROOM - 1)?;
        within("limits.room_bytes", self.room_bytes, 1, sizes::MAX_SID_AND_ROOM - self.sid_bytes)?;
        let roster = sizes::roster(self);
        if self.backlog() < roster {
            return fail(format!("limits.backlog_bytes must hold a full roster, {roster} bytes"));
        }
        // Half is left for the packets that cannot be skipped.
        let (least, most) = (sizes::MAX_FRAME, self.backlog() / 2);
        within("limits.skip_frames_bytes", self.skip_frames_bytes, least, most)
    }
}

impl Times {
    fn check(&self) -> Result<(), ConfigError> {
        let (instant, second) = (Duration::from_millis(1), Duration::from_secs(1));
        within("times.handshake", self.handshake, instant, LONGEST_TIME)?;
        within("times.flood_patience", self.flood_patience, Duration::ZERO, LONGEST_TIME)?;
        within("times.close", self.close, instant, LONGEST_TIME)?;
        within("times.keep_alive", self.keep_alive, second, LONGEST_TIME)?;
        within("times.write_rest", self.write_rest, Duration::ZERO, second)
    }
}

impl Config {
    /// Checks that the settings make sense together, and that all they allow fits in the packets
    /// that the game can receive.
    pub fn check(&self) -> Result<(), ConfigError> {
        within("threads", self.threads.map_or(1, NonZeroUsize::get), 1, MOST_THREADS)?;
        self.limits.check()?;
        self.times.check()?;
        self.check_channels()
    }

    fn check_channels(&self) -> Result<(), ConfigError> {
        if self.channels.is_empty() {
            return fail("channels must list at least one".into());
        }
        let mut seen = HashSet::new();
        for name in &self.channels {
            let fault = if name.trim().is_empty() {
                "is blank"
            } else if name.contains(is_control) {
                "has a control character"
            } else if is_number(name) {
                "would be taken for an ID"
            } else if !seen.insert(name) {
                "is listed twice"
            } else {
                continue;
            };
            return fail(format!("the channel name \"{name}\" {fault}"));
        }
        match sizes::channel_list_excess(&self.channels, &self.limits) {
            0 => Ok(()),
            excess => fail(format!(
                "the channel list is {excess} bytes too long for the game's first packet: \
                 use fewer or shorter names, or lower limits.name_bytes"
            )),
        }
    }
}

/// Reads TOML, and looks up any host names in it. The result is not yet [checked](Config::check).
impl FromStr for Config {
    type Err = ConfigError;

    fn from_str(toml: &str) -> Result<Self, ConfigError> {
        toml::from_str(toml).or_else(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = toml.bytes().take(start).filter(|&byte| byte == b'\n').count();
            let text = crate::text::clip(toml.lines().nth(line).unwrap_or("").trim(), 80);
            fail(format!("line {} ({text}): {}", line + 1, error.message()))
        })
    }
}

fn address<'de, D: Deserializer<'de>, const PORT: u16>(from: D) -> Result<SocketAddr, D::Error> {
    Ok(crate::resolve(&String::deserialize(from)?, PORT).map_err(de::Error::custom)?[0])
}

fn metrics_address<'de, D: Deserializer<'de>>(from: D) -> Result<Option<SocketAddr>, D::Error> {
    address::<D, DEFAULT_METRICS_PORT>(from).map(Some)
}

fn within<T>(key: &str, value: T, least: T, most: T) -> Result<(), ConfigError>
where
    T: PartialOrd + std::fmt::Debug,
{
    if value < least || value > most {
        return fail(format!("{key} must be from {least:?} to {most:?}, not {value:?}"));
    }
    Ok(())
}

fn fail<T>(message: String) -> Result<T, ConfigError> {
    Err(ConfigError(message))
}
