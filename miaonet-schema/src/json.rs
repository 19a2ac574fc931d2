//! A type's own shape in the JSON of `miaonet-tools`.
//!
//! ```
//! use miaonet_schema::json::{Style, Styled, Tagging};
//!
//! #[derive(miaonet_schema::Packet)]
//! enum Setting {
//!     MaxPlayers(u16),
//! }
//!
//! /// `{"type": "max_players", "value": 8}`
//! impl Styled for Setting {
//!     const STYLE: Style = Style::PLAIN.tagged(Tagging::SnakeCase);
//! }
//! ```

/// A derived type whose JSON departs from the general rules.
pub trait Styled {
    /// How it departs from them.
    const STYLE: Style;
}

/// How a struct or an enum is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// What an enum's `type` holds. An enum without data is then that alone.
    pub tagging: Option<Tagging>,
    /// Whether a record's fields stand in its place: a struct's only field for the struct, and a
    /// variant's named fields beside its `type`.
    pub is_flat: bool,
    /// The fields that are left out while they are empty: text, bytes, lists, maps or options.
    pub sparse: &'static [&'static str],
}

/// What stands for a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tagging {
    /// Its name: `"ByteArray"`.
    Name,
    /// Its name in snake case: `"byte_array"`.
    SnakeCase,
    /// Its ID: `7`.
    Id,
}

impl Style {
    /// The general rules.
    pub const PLAIN: Self = Self { tagging: None, is_flat: false, sparse: &[] };

    /// Sets [`tagging`](Self::tagging).
    #[must_use]
    pub const fn tagged(self, tagging: Tagging) -> Self {
        Self { tagging: Some(tagging), ..self }
    }

    /// Sets [`is_flat`](Self::is_flat).
    #[must_use]
    pub const fn flat(self) -> Self {
        Self { is_flat: true, ..self }
    }

    /// Sets [`sparse`](Self::sparse).
    #[must_use]
    pub const fn omitting_empty(self, sparse: &'static [&'static str]) -> Self {
        Self { sparse, ..self }
    }
}
