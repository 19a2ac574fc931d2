//! The server's rules: a state machine with no I/O and no clock.

mod admission;
mod chat;
mod flood;
mod movement;
mod pace;
mod post;
mod relay;
mod world;

use std::io;
use std::time::{Duration, Instant};

use miaonet_runtime::Error;
use miaonet_schema::protocols::miaonet::*;
use tracing::info;

pub use self::admission::{Admitted, Denial};
use self::flood::{JoinRates, Verdict};
pub use self::post::Outlet;
use self::post::Post;
pub use self::world::Player;
use self::world::World;
use super::metrics::Metrics;
use super::{Config, ConfigError, sizes};
use crate::text::{Plain, clip};

/// The Server chat line that a player gets when they start to pass a rate.
pub const FLOOD_WARNING: &str = "You are sending too fast. Slow down, or you will be kicked.";

/// Why a player's connection ended, when the server did not end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Departure {
    /// The client closed it.
    Manually,
    /// TCP's keep-alive probes went unanswered.
    Inactive,
    /// It broke.
    Interrupted,
}

/// A packet that its sender's state forbids, and what the sender is told as they are kicked.
struct Forbidden(&'static str);

/// A MiaoNet server without its sockets. Events come in as calls, with the time as an argument, and
/// packets go out through the [`Outlet`] that each player joined with.
///
/// Any calls are safe in any order, and those that name a player who has gone do nothing.
pub struct Server<O> {
    config: Config,
    world: World,
    post: Post<O>,
    join_rates: JoinRates,
    metrics: Metrics,
    /// Clients that are admitted and have yet to join.
    seats_held: usize,
    closed: bool,
}

impl<O: Outlet> Server<O> {
    /// A server with nobody on it, if the configuration passes its [check](Config::check).
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        config.check()?;
        Ok(Self {
            world: World::new(&config.channels),
            post: Post::new(&config.limits),
            join_rates: JoinRates::default(),
            metrics: Metrics::register(),
            seats_held: 0,
            closed: false,
            config,
        })
    }

    /// Everyone online, in order of joining.
    pub fn players(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.world.players()
    }

    /// The player with this ID.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.world.get(id)
    }

    /// The channels.
    pub fn channels(&self) -> &[ChannelInfo] {
        &self.world.channels
    }

    /// How long to hold a packet before asking again, or zero if it may be
    /// [received](Self::receive) now.
    ///
    /// Players who each keep to their rates can together send more than a reader takes. If this and
    /// [`wait_for_room`](Self::wait_for_room) are heeded, no reader of 500 kB/s falls as far behind
    /// as the default [backlog](super::Caps::backlog). Those who sent most wait first, and a frame
    /// that can be skipped never waits.
    pub fn wait_to_receive(&mut self, from: PlayerId, packet: &ToServer, now: Instant) -> Duration {
        let Some(Player { budget, .. }) = self.world.get_mut(from) else { return Duration::ZERO };
        let for_self = match packet {
            ToServer::PlayerFrame(frame) if !budget.has_event(frame) => return Duration::ZERO,
            ToServer::PlayerFrame(_) => Duration::ZERO,
            _ => self.post.wait_for_self(from, now),
        };
        let wait = for_self.max(self.post.wait_for_others(Some((from, packet)), now));
        budget.excuse(wait);
        wait
    }

    /// The same for a [`join`](Self::join) or an [announcement](Self::announce).
    pub fn wait_for_room(&mut self, now: Instant) -> Duration {
        self.post.act_for(None, now);
        self.post.wait_for_others(None, now)
    }

    /// Handles a packet from a player. Returns how long to wait before reading their next, which is
    /// zero unless they send too fast.
    pub fn receive(&mut self, from: PlayerId, packet: ToServer, now: Instant) -> Duration {
        self.post.act_for(Some(from), now);
        let pause = self.charge_and_dispatch(from, packet, now);
        self.post.act_for(None, now);
        pause
    }

    fn charge_and_dispatch(&mut self, from: PlayerId, packet: ToServer, now: Instant) -> Duration {
        let Some(player) = self.world.get_mut(from) else { return Duration::ZERO };
        self.metrics.packets.increment(1);
        let Verdict::Wait { pause, warn } = player.budget.charge(&packet, &self.config, now) else {
            self.kick(from, KickReason::Flooding, "You kept sending too fast.");
            return Duration::ZERO;
        };
        if warn {
            self.post.tell(from, FLOOD_WARNING);
        }
        if let Err(Forbidden(why)) = self.dispatch(from, packet, now) {
            self.kick(from, KickReason::InvalidPacketWithState, why);
        }
        pause
    }

    fn dispatch(
        &mut self,
        from: PlayerId,
        packet: ToServer,
        now: Instant,
    ) -> Result<(), Forbidden> {
        match packet {
            ToServer::PlayerFrame(frame) => self.relay_frame(from, frame, now)?,
            ToServer::PlayerStateFlags(flags) => self.relay_state_flags(from, flags),
            ToServer::SendEmote(packet) => self.relay_emote(from, packet.emote),
            ToServer::SendEmoteText(packet) => self.relay_emote_text(from, packet.text),
            ToServer::PlayerMapChanged(change) => self.change_map(from, change)?,
            ToServer::PlayerMapRoomChanged(change) => self.change_room(from, change),
            ToServer::PlayerChannelMove(wish) => self.request_channel(from, wish.channel_id),
            ToServer::SendChatMessage(packet) => self.chat(from, packet.content),
            ToServer::ChatCommand(command) => self.run_numbered(from, &command),
            _ if !self.world[from].extended => {
                return Err(Forbidden("That packet needs the extensions, which are not enabled."));
            }
            ToServer::CommandRequest(request) => self.run_named(from, &request),
            ToServer::PlayerGraphicsUpdate(update) => self.relay_graphics(from, update),
            ToServer::PlayerSettings(settings) => self.post.configure(from, settings),
        }
        Ok(())
    }

    /// Removes a player whose connection has ended: cleanly, or with `error`. Where the error is the
    /// client's fault, this is a kick.
    pub fn disconnect(&mut self, id: PlayerId, error: Option<&Error>) {
        let why = match error {
            None => Departure::Manually,
            Some(Error::Io(error)) if is_unreachable(error) => Departure::Inactive,
            Some(Error::Overflow { .. }) => {
                return self.kick(id, KickReason::TooSlow, "Your connection could not keep up.");
            }
            Some(error @ (Error::Malformed(_) | Error::TooLarge { .. })) => {
                return self.kick(
                    id,
                    KickReason::InvalidPacket,
                    &format!("Invalid packet: {error}"),
                );
            }
            Some(_) => Departure::Interrupted,
        };
        let Some(player) = self.remove(id, None) else { return };
        info!(player = %Plain(&player), reason = ?why, "left");
        self.metrics.left(why);
    }

    /// Tells a player why, and closes their outlet.
    pub fn kick(&mut self, id: PlayerId, reason: KickReason, message: &str) {
        let message = clip(message, sizes::MAX_TEXT);
        let kick = GotKicked { reason, message: message.into() };
        let Some(player) = self.remove(id, Some(kick)) else { return };
        info!(player = %Plain(&player), ?reason, detail = %Plain(message), "kicked");
        self.metrics.kicked(reason);
    }

    /// Sends everyone a line from the server.
    pub fn announce(&mut self, text: &str) {
        self.post.tell_all(self.world.ids(), text);
    }

    /// Says goodbye to everyone, and denies whoever comes later.
    pub fn close(&mut self) {
        self.closed = true;
        // Everyone is going, so nobody is told of the others' leaving.
        for id in std::mem::replace(&mut self.world, World::new(&self.config.channels)).ids() {
            self.post.close(id, Some(goodbye()));
            self.metrics.kicked(KickReason::ServerClosing);
        }
        self.metrics.players.set(0);
    }

    fn remove(&mut self, id: PlayerId, kick: Option<GotKicked>) -> Option<Player> {
        let player = self.world.remove(id)?;
        self.post.close(id, kick);
        self.post.send_all(self.world.ids(), &PlayerLeft { player_id: id });
        self.metrics.players.decrement(1);
        Some(player)
    }
}

fn goodbye() -> GotKicked {
    GotKicked { reason: KickReason::ServerClosing, message: "The server is closing.".into() }
}

/// Whether TCP gave up on the peer. It reports the last routing error that it met, if there was one.
fn is_unreachable(error: &io::Error) -> bool {
    use io::ErrorKind::{HostUnreachable, NetworkUnreachable, TimedOut};
    matches!(error.kind(), TimedOut | HostUnreachable | NetworkUnreachable)
}
