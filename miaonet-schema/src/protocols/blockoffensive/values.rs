//! Minecraft's own values, which several packets hold.

use alloc::string::String;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Minecraft, nbt};
use crate::Packet;

/// A place in the world, in blocks.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct Vec3 {
    /// Eastwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub x: f64,
    /// Upwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub y: f64,
    /// Southwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub z: f64,
}

/// Formatted text, as JSON. It is opaque here, whereas Minecraft refuses what it cannot parse.
#[derive(Packet, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Minecraft)]
pub struct Component(#[packet(max_utf16 = 262_144)] pub String);

/// No text.
impl Default for Component {
    fn default() -> Self {
        Self(r#"{"text":""}"#.into())
    }
}

/// Some of one item. Packets hold an `Option` of it, whose `None` is the empty stack.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct ItemStack {
    /// A number in the server's item registry, which depends on its mods. 0 is air.
    #[packet(repr = varint)]
    pub item_id: i32,
    /// How many. Minecraft takes 0 or less for an empty stack.
    pub count: i8,
    /// The item's own data.
    #[packet(none = 0)]
    pub nbt: Option<nbt::Root>,
}
