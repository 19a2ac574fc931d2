//! Measuring a connection, and ending it.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Miao, PlayerId, RequestId};
use crate::Packet;

/// The server asks for a [`Pong`].
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct Ping {
    /// Comes back in the response.
    pub request_id: RequestId,
}

/// The answer to a [`Ping`].
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct Pong {
    /// The request that is being answered.
    pub request_id: RequestId,
}

/// One player's delay.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PlayerPing {
    /// Whose it is.
    pub player_id: PlayerId,
    /// How long it is.
    pub milliseconds: i32,
}

/// The delays that the server has measured.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PingData {
    /// One for each player.
    pub pings: Vec<PlayerPing>,
}

/// Why the server ends a connection.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[packet(format = Miao)]
pub enum DisconnectReason {
    /// The player asked to leave.
    PlayerRequested,
    /// The player was thrown out.
    Kicked,
    /// The client sent a bad packet.
    InvalidPacket,
    /// The client sent a packet that its state forbids.
    InvalidPacketWithState,
    /// The client did not answer in time.
    Timeout,
    /// A value that this version does not know.
    #[packet(other)]
    Other(u8),
}

/// The last packet before the server closes the connection.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct Disconnected {
    /// Why, for programs.
    pub reason: DisconnectReason,
    /// Why, for people.
    pub message: Option<String>,
}
