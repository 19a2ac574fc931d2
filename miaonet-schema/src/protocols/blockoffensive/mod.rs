//! BlockOffensive 1.6.0, the protocol of a mod for Minecraft 1.20.1.
//!
//! A [`BlockOffensivePacket`] is a discriminator and a body. It travels inside one of Minecraft's
//! custom payload packets: a [`ToClientPayload`] or a [`ToServerPayload`]. Framing, compression and
//! encryption are Minecraft's, and are not declared here.
//!
//! Every cap holds in both directions, but for NBT's memory budget. A packet keeps the numbers that
//! were sent, also where the game would clamp them.
//!
//! ```
//! use miaonet_schema::prelude::*;
//! use miaonet_schema::protocols::blockoffensive::*;
//!
//! let fuse = BombFuse { fuse_time: 799, total_fuse_time: 800 };
//! assert_eq!(BlockOffensivePacket::from(fuse).to_bytes()?, b"\x0d\0\0\x03\x1f\0\0\x03\x20");
//!
//! let ToServerPayload(vote) = ToServerPayload::decode(b"\x0d\x13blockoffensive:main\x15\x01")?;
//! assert_eq!(vote, ToServer::VoteCast(VoteCast { agree: true }));
//! # Ok::<(), miaonet_schema::Error>(())
//! ```

mod bomb;
mod death;
mod envelope;
mod intro;
mod mvp;
pub mod nbt;
mod registry;
mod score;
mod shop;
mod team;
mod values;

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use core::fmt::Debug;

pub use uuid::Uuid;

pub use self::bomb::*;
pub use self::death::*;
pub use self::envelope::*;
pub use self::intro::*;
pub use self::mvp::*;
pub use self::registry::*;
pub use self::score::*;
pub use self::shop::*;
pub use self::team::*;
pub use self::values::*;
use crate::Format;

/// Minecraft's defaults: big-endian, with varints for lengths, counts and enums.
#[derive(Format)]
#[format(endian = big, tag = varint, text(len = varint, max_utf16 = 32_767), list(count = varint))]
pub struct Minecraft;

/// Refuses a repeated key. Maps are lists of pairs here, because their order decides their bytes.
fn no_repeats<K: Ord + Debug + Copy>(mut keys: impl Iterator<Item = K>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    keys.find(|key| !seen.insert(*key)).map_or(Ok(()), |key| Err(format!("duplicate key {key:?}")))
}
