//! What a dissector shows, as it reads.

use super::{Expr, Ty, TypeId};
use miaonet_schema::Role;
use miaonet_schema::layout::IntType;

#[derive(Clone, Debug)]
pub enum Note {
    /// Opens a part of the tree. The text is its name in a path: a field, a variant, `key`, `value` or
    /// a position in a tuple.
    Open(ItemId, String),
    /// Opens the part for the item of a list that has this index.
    OpenItem(Expr),
    /// Closes the latest part.
    Close,
    /// Says what the bits since the last span were, as a [`Span`](miaonet_schema::Span) does.
    Span(ItemId, Option<Expr>),
    /// Says what the checksum of `bits` that was read at `at` should be. Both are of one `Num`. If they
    /// differ the message is refused, but reading goes on.
    Verified { at: Expr, bits: u32, stored: Expr, computed: Expr },
    /// Says at what position a framed type ends. The first such note outside any region is the message's.
    FrameEnd(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemId(pub usize);

/// Something that can be filtered on. Several may have one name, each with its own [`Shown`].
#[derive(Clone, Debug)]
pub struct Item {
    /// The type or the variant.
    pub owner: &'static str,
    /// The field or slot, and any position, `key` or `value` within it. A tuple's one field is `value`.
    pub field: Vec<String>,
    /// The last word of its path.
    pub label: String,
    /// Whether its type opens no part for it, so that it shows under the field that holds the type.
    /// That is so for a tag, and for a newtype's value.
    pub is_own: bool,
    pub doc: Vec<String>,
    /// `None` for a part.
    pub role: Option<Role>,
    pub shown: Shown,
    pub mask: Option<Mask>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// No value: just bytes.
    Nothing,
    /// A value of this type, which is no container but for bytes. For an `Int`, any `Num` may stand.
    Value(Ty),
    /// An ID of this enum or union, or the bits of these flags.
    Named(TypeId, IntType),
}

/// Where a value lies in the bytes that it shares, if that never changes and it is just those bits.
#[derive(Clone, Copy, Debug)]
pub struct Mask {
    /// The number of bits in those bytes.
    pub width: u32,
    pub bits: u64,
}

impl Note {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::OpenItem(value) | Self::FrameEnd(value) => vec![value],
            Self::Span(_, value) => value.iter().collect(),
            Self::Verified { at, stored, computed, .. } => vec![at, stored, computed],
            Self::Open(..) | Self::Close => Vec::new(),
        }
    }
}
