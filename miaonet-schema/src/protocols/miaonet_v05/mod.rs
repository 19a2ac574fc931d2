//! MiaoNet 0.5, which the released mod for Celeste speaks.
//!
//! Inside TLS, a client sends [`ClientHello`] and gets a [`VersionReply`], then sends
//! [`HandshakeData`] and gets a [`HandshakeAck`]. From then on both send [`MiaoPacket`] frames:
//! [`ToServer`] one way and [`ToClient`] the other. Each direction has a [`StringPool`] as its
//! context. Types that have not changed since [0.1.0](super::miaonet) are that module's.
//!
//! ```
//! use miaonet_schema::prelude::*;
//! use miaonet_schema::protocols::miaonet_v05::{PlayerPlayedAudio, StringPool, ToServer};
//!
//! let sound = ToServer::from(PlayerPlayedAudio { event: "/boing".into(), param: None });
//! let (mut pool, mut first, mut second) = (StringPool::new(), Vec::new(), Vec::new());
//! sound.encode_with(&mut first, &mut pool)?;
//! sound.encode_with(&mut second, &mut pool)?;
//! assert_eq!(first, b"\x0d\0\x1d\0\x84\0\0\x80\x06\0/boing\0");
//! assert_eq!(second, b"\x05\0\x1d\0\x84\0\0\0\0");
//! # Ok::<(), miaonet_schema::Error>(())
//! ```

mod chat;
mod connection;
mod handshake;
mod interaction;
mod location;
mod player;
mod pool;
mod registry;
mod roster;
mod teleport;

pub use self::chat::*;
pub use self::connection::*;
pub use self::handshake::*;
pub use self::interaction::*;
pub use self::location::*;
pub use self::player::*;
pub use self::pool::*;
pub use self::registry::*;
pub use self::roster::*;
pub use self::teleport::*;
pub use super::miaonet::{
    AreaMode, ChannelId, ChannelInfo, Color, DEFAULT_PORT, Emote, EmoteAtlasCategory, EmoteData,
    EmoteText, HEADER_LEN, Miao, NetMod, PlayerId, PlayerLeft, SendEmote, SendEmoteText, Vector2,
    Version,
};
use crate::Format;

/// The defaults of [`Miao`], for the types that hold pooled strings.
#[derive(Format)]
#[format(endian = little, tag = u8, text(len = u16), list(count = u16), context = StringPool)]
pub struct Pooling;

/// Pairs a response with its request. Each side numbers its own, with one counter for all kinds.
pub type RequestId = i32;
