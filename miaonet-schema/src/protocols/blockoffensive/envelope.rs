//! The Minecraft packets that carry the mod's messages.

use super::{Minecraft, ToClient, ToServer};
use crate::Packet;

/// The custom payload channel that the messages travel on.
pub const CHANNEL: &str = "blockoffensive:main";

/// What both sides must say, exactly, in Forge's login handshake.
pub const VERSION: &str = "1.6.0";

/// The most bytes of discriminator and body that a server may send.
pub const MAX_TO_CLIENT: usize = 1_048_576;

/// The most bytes of discriminator and body that a client may send.
pub const MAX_TO_SERVER: usize = 32_767;

/// A server's custom payload packet: Minecraft's packet ID, the [`CHANNEL`], then the message.
///
/// Any other packet or channel is [`ErrorKind::BadMagic`](crate::ErrorKind::BadMagic).
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Minecraft, magic = b"\x17\x13blockoffensive:main")]
#[packet(frame(len = rest, max = MAX_TO_CLIENT))]
pub struct ToClientPayload(pub ToClient);

/// A client's custom payload packet, which is laid out like a [`ToClientPayload`].
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Minecraft, magic = b"\x0d\x13blockoffensive:main")]
#[packet(frame(len = rest, max = MAX_TO_SERVER))]
pub struct ToServerPayload(pub ToServer);
