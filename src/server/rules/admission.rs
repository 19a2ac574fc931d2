//! The handshake, and what a newcomer is told.

use std::net::IpAddr;
use std::time::Instant;

use miaonet_schema::protocols::miaonet::*;
use tracing::info;

use super::flood::Budget;
use super::{Outlet, Player, Server, goodbye};
use crate::server::sizes;
use crate::text::{Plain, is_control};

/// Why a client may not join. Displays as the reason that it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Denial {
    /// It speaks another version of the protocol.
    #[error("Required version {}.", Version::PROTOCOL)]
    Version,
    /// Its name is empty, or only spaces.
    #[error("Your name is empty.")]
    EmptyName,
    /// Its name is over this many bytes.
    #[error("Your name is too long: the limit is {0} bytes.")]
    LongName(usize),
    /// Its name has a control character.
    #[error("Your name has a control character.")]
    ControlInName,
    /// The server has all the players that it allows.
    #[error("The server is full.")]
    Full,
    /// Its address has joined too often.
    #[error("Your address has joined too often. Try again in a moment.")]
    TooOften,
    /// The server is stopping.
    #[error("The server is closing.")]
    Closing,
}

/// A seat on the server, held for a client while it is sent its [`HandshakeAck`].
#[derive(Debug)]
#[must_use = "the seat stays taken until this is passed to `Server::join`"]
pub struct Admitted {
    name: String,
    extended: bool,
    address: IpAddr,
}

impl<O: Outlet> Server<O> {
    /// Decides on a client's handshake.
    pub fn admit(
        &mut self,
        hello: HandshakeData,
        address: IpAddr,
        now: Instant,
    ) -> Result<Admitted, Denial> {
        self.vet(&hello, address, now).inspect_err(|denial| {
            info!(%address, reason = %denial, "denied");
            self.metrics.denials.increment(1);
        })?;
        self.seats_held += 1;
        let extended = hello.net_mods.contains(&NetMod::extensions());
        Ok(Admitted { name: hello.name, extended, address })
    }

    /// Makes an admitted client a player, and starts to fill its outlet.
    pub fn join(&mut self, admitted: Admitted, outlet: O, now: Instant) -> PlayerId {
        let Admitted { name, extended, address } = admitted;
        self.seats_held = self.seats_held.saturating_sub(1);
        let id = self.world.unused_id();
        let player = Player::new(PlayerInfo { id, name }, extended, Budget::new(now));
        self.post.open(id, extended, outlet, now);
        self.post.act_for(Some(id), now);
        self.send_roster(&player);
        self.post.act_for(None, now);
        if self.closed {
            self.post.close(id, Some(goodbye()));
            return id;
        }
        info!(player = %Plain(&player), %address, extended, "joined");
        self.metrics.joins.increment(1);
        self.metrics.players.increment(1);
        self.post.send_all(self.world.ids(), &player.joined());
        self.world.insert(player);
        id
    }

    fn vet(&mut self, hello: &HandshakeData, address: IpAddr, now: Instant) -> Result<(), Denial> {
        let limits = &self.config.limits;
        Err(if hello.version != Version::PROTOCOL {
            Denial::Version
        } else if hello.name.len() > limits.name_bytes {
            Denial::LongName(limits.name_bytes)
        } else if hello.name.contains(is_control) {
            Denial::ControlInName
        } else if hello.name.trim().is_empty() {
            Denial::EmptyName
        } else if self.closed {
            Denial::Closing
        } else if self.world.players().len() + self.seats_held >= limits.players {
            Denial::Full
        } else if !self.join_rates.admit(address, self.config.rates.joins_per_address, now) {
            Denial::TooOften
        } else {
            return Ok(());
        })
    }

    /// Lists as many players as fit in the first packet, and the others as if they had just joined.
    fn send_roster(&mut self, newcomer: &Player) {
        let to = newcomer.info.id;
        let mut initial = ClientInitial {
            self_player_info: newcomer.info.clone(),
            channels: self.world.channels.clone(),
            players: Vec::new(),
        };
        let entries = self.world.players().map(|player| InitialPlayer {
            graphics_info: None,
            state: None,
            channel_id: player.channel,
            player_info: player.info.clone(),
            location: player.location.clone(),
        });
        initial.players = sizes::take_fitting(&mut entries.peekable(), sizes::room_in(&initial));
        self.post.send(to, &initial);
        if newcomer.extended {
            self.post.send(to, &ExtensionsEnabled {});
        }
        for player in self.world.players().skip(initial.players.len()) {
            self.post.send(to, &player.joined());
            if player.is_somewhere() {
                self.post.send(to, &player.whereabouts());
            }
        }
    }
}
