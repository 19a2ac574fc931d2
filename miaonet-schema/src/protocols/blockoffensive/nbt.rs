//! NBT, Minecraft's tree of named values, as an item stack holds it.
//!
//! ```
//! use miaonet_schema::prelude::*;
//! use miaonet_schema::protocols::blockoffensive::nbt::{Compound, Entry, Root, Tag};
//!
//! let gun = Compound(vec![Entry("Ammo".into(), Tag::Short(30))]);
//! assert_eq!(gun.get("Ammo"), Some(&Tag::Short(30)));
//! assert_eq!(Root::from(gun).to_bytes()?, b"\x0a\0\0\x02\0\x04Ammo\0\x1e\0");
//! # Ok::<(), miaonet_schema::Error>(())
//! ```

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::no_repeats;
use crate::json::{Style, Styled, Tagging};
use crate::{Format, Packet};

/// How many lists and compounds may nest, counting the root.
pub const MAX_DEPTH: u32 = 513;

/// NBT's defaults, which are those of Java's `DataOutput`.
#[derive(Format)]
#[format(endian = big, tag = u8, text(len = u16, encoding = mutf8), list(count = i32))]
#[format(max_depth = MAX_DEPTH)]
pub struct Nbt;

/// The top of a tree. It starts with its type like any tag, but can have only one.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "type", rename_all = "snake_case", deny_unknown_fields))]
#[packet(format = Nbt)]
pub enum Root {
    /// A compound.
    #[packet(id = 10)]
    Compound {
        /// Minecraft writes it empty, and ignores it.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "String::is_empty"))]
        name: String,
        /// The tree.
        value: Compound,
    },
}

/// In JSON it is like any other compound tag, with a `name` if it has one.
impl Styled for Root {
    const STYLE: Style = Tag::STYLE.flat().omitting_empty(&["name"]);
}

impl From<Compound> for Root {
    fn from(value: Compound) -> Self {
        Self::Compound { name: String::new(), value }
    }
}

/// A value. Its ID is its type byte.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "serde", serde(tag = "type", content = "value", rename_all = "snake_case"))]
#[packet(format = Nbt)]
pub enum Tag {
    /// An 8-bit integer, which also serves as a boolean.
    #[packet(id = 1)]
    Byte(i8),
    /// A 16-bit integer.
    Short(i16),
    /// A 32-bit integer.
    Int(i32),
    /// A 64-bit integer.
    Long(i64),
    /// A 32-bit float.
    Float(#[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))] f32),
    /// A 64-bit float.
    Double(#[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))] f64),
    /// Bytes.
    ByteArray(#[cfg_attr(feature = "serde", serde(with = "hex"))] Vec<u8>),
    /// Text.
    String(String),
    /// Values of one type, which is stored once. An empty list is written with type 0.
    List(#[packet(slot(kind = u8), item(tag = kind))] Vec<Tag>),
    /// Values with names.
    Compound(Compound),
    /// 32-bit integers.
    IntArray(Vec<i32>),
    /// 64-bit integers.
    LongArray(Vec<i64>),
}

/// `{"type": "short", "value": 30}`
impl Styled for Tag {
    const STYLE: Style = Style::PLAIN.tagged(Tagging::SnakeCase);
}

/// Values with names that all differ, in wire order.
#[derive(Packet, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[packet(format = Nbt, validate = Self::check)]
pub struct Compound(#[packet(until = 0)] pub Vec<Entry>);

impl Compound {
    /// The value called `name`.
    pub fn get(&self, name: &str) -> Option<&Tag> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    fn check(&self) -> Result<(), String> {
        no_repeats(self.0.iter().map(|Entry(name, _)| name))
    }
}

/// A name and its value. The value's type byte comes before both.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[packet(format = Nbt)]
pub struct Entry(#[packet(slot(kind = u8))] pub String, #[packet(tag = kind)] pub Tag);
