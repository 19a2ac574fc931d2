//! What a dissector shows, as it reads.

use super::{Expr, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::Int;

#[derive(Clone, Debug)]
pub enum Note {
    /// Opens a part of the tree, which starts at the position.
    Open {
        /// The field that it is, or that it is an item of.
        item: ItemId,
        /// What paths call it: a field, a variant, `key`, `value`, a tuple's position, or `[#]`.
        segment: String,
        /// What stands for the `#`.
        index: Option<Expr>,
    },
    /// Closes the latest part at the position.
    Close,
    /// Says what the bits since the last span were, as a [`Span`](miaonet_schema::Span) does.
    /// The value has the type in the item's [`Shown`].
    Span { item: ItemId, value: Option<Expr> },
    /// Says what the checksum that was read at `at` should be. Both are of one `Num`.
    Verified { item: ItemId, at: Expr, stored: Expr, computed: Expr },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItemId(pub usize);

/// Something that can be filtered on. Several may have one name, each with its own [`Shown`].
#[derive(Clone, Debug)]
pub struct Item {
    /// The type or, where that has fields of its own, the variant.
    pub owner: String,
    /// The field or slot, and any tuple position, `key` or `value` within it. It is empty for the type's own.
    pub field: Vec<String>,
    pub doc: Vec<String>,
    /// `None` for a part that only holds others.
    pub role: Option<Role>,
    pub shown: Shown,
    /// How it is stored, if it is an integer.
    pub int: Option<Int>,
    /// How many bits of its first byte come before it, if that is always the same.
    pub skip: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// No value: just bytes.
    Nothing,
    /// A value of this type, which is no container.
    Value(Ty),
    /// A `Num` that is an ID of this enum or union, or the bits of these flags.
    Named(super::TypeId, Ty),
}

impl Note {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Open { index: value, .. } | Self::Span { value, .. } => value.iter().collect(),
            Self::Verified { at, stored, computed, .. } => vec![at, stored, computed],
            Self::Close => Vec::new(),
        }
    }
}
