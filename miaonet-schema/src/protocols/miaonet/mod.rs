//! MiaoNet 0.1.0, the multiplayer protocol for Celeste, with the `miaonet-rs` extensions.
//!
//! A client sends [`ClientHello`], the server answers with [`HandshakeAck`], and from then on both
//! send [`MiaoPacket`] frames: [`ToServer`] one way and [`ToClient`] the other. Later MiaoNet
//! releases use another, incompatible format.
//!
//! ```
//! use miaonet_schema::prelude::*;
//! use miaonet_schema::protocols::miaonet::{MiaoPacket, PlayerLeft};
//!
//! let packet = MiaoPacket::from(PlayerLeft { player_id: 7 });
//! assert_eq!(packet.to_bytes()?, [4, 0, 3, 0, 7, 0, 0, 0]);
//! # Ok::<(), miaonet_schema::Error>(())
//! ```

mod animation;
mod chat;
mod extensions;
mod handshake;
mod location;
mod player;
mod registry;
mod roster;

pub use self::animation::*;
pub use self::chat::*;
pub use self::extensions::*;
pub use self::handshake::*;
pub use self::location::*;
pub use self::player::*;
pub use self::registry::*;
pub use self::roster::*;
use crate::Format;

/// The TCP port that servers use.
pub const DEFAULT_PORT: u16 = 21473;

/// The bytes of a frame's length and ID, which its length does not count.
pub const HEADER_LEN: usize = 4;

/// The longest payload that the game's own client can receive. The format allows 65,535 bytes.
pub const MAX_STOCK_PAYLOAD: usize = 512;

/// MiaoNet's defaults: little-endian, with 16-bit lengths and counts.
#[derive(Format)]
#[format(endian = little, tag = u8, text(len = u16), list(count = u16))]
pub struct Miao;
