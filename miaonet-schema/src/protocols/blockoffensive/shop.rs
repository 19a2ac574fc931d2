//! The shop, and picking dropped items up through it.

use alloc::vec::Vec;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{ItemStack, Minecraft};
use crate::Packet;

/// What the receiver can do in the shop.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct ShopStates {
    /// Whether it is open to them.
    pub can_open_shop: bool,
    /// Their money in the next round.
    pub next_round_money: i32,
    /// When it closes.
    pub shop_close_time: i32,
}

/// Asks for a [`ShopNearbyDrops`].
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct ShopNearbyDropsRequest {}

/// The items that lie near the receiver.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct ShopNearbyDrops {
    /// The items.
    #[packet(max = 32)]
    pub drops: Vec<DroppedItem>,
}

/// An item on the ground.
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct DroppedItem {
    /// Its entity.
    pub entity_id: Uuid,
    /// What it is.
    pub stack: Option<ItemStack>,
    /// Its kind.
    pub drop_type: DropType,
    /// Eastwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub x: f64,
    /// Upwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub y: f64,
    /// Southwards.
    #[cfg_attr(feature = "serde", serde(with = "crate::protocols::json::float"))]
    pub z: f64,
    /// How long until it can be picked up. The game takes a negative number for 0.
    #[packet(repr = varint)]
    pub pickup_delay: i32,
}

/// The kind of a dropped item.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(into = "u32", try_from = "u32")
)]
#[packet(format = Minecraft)]
pub enum DropType {
    /// A primary weapon.
    MainWeapon,
    /// A secondary weapon.
    SecondaryWeapon,
    /// A weapon for the third slot.
    ThirdWeapon,
    /// Something to throw.
    Throw,
    /// Anything else.
    Misc,
}

/// The sender asks to pick an item up.
#[derive(Packet, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct ShopDropPickup {
    /// What the answer will repeat.
    pub request_id: Uuid,
    /// The item's entity.
    pub entity_id: Uuid,
}

/// The answer to [`ShopDropPickup`].
#[derive(Packet, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[packet(format = Minecraft)]
pub struct ShopDropPickupResult {
    /// That of the request.
    pub request_id: Uuid,
    /// The item's entity.
    pub entity_id: Uuid,
    /// Whether it was picked up.
    pub result: PickupResult,
    /// Why not.
    pub reason: FailureReason,
    /// The item as the server has it.
    pub authoritative_stack: Option<ItemStack>,
}

/// Whether an item was picked up.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(into = "u32", try_from = "u32")
)]
#[packet(format = Minecraft)]
pub enum PickupResult {
    /// It was.
    Accepted,
    /// There was no room for it.
    InventoryFull,
    /// The request was refused.
    Rejected,
}

/// Why an item was not picked up.
#[derive(Packet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(into = "u32", try_from = "u32")
)]
#[packet(format = Minecraft)]
pub enum FailureReason {
    /// Nothing failed.
    None,
    /// The player is dead.
    PlayerNotAlive,
    /// It is not the time to buy.
    NotPurchasePhase,
    /// The request makes no sense.
    InvalidRequest,
    /// There is no such entity.
    NotFound,
    /// The item is in another dimension.
    WrongDimension,
    /// The item is too far away.
    OutOfRange,
    /// The item cannot be picked up yet.
    PickupDelay,
    /// The item is kept for another player.
    OwnerRestricted,
    /// The item is not one to pick up.
    InvalidItem,
    /// There is no room for it.
    InventoryFull,
    /// The request was made before.
    DuplicateRequest,
}
