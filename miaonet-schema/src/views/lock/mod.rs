//! A stored record of a wire format, and the changes that would break peers built from it.

mod additions;
#[cfg(feature = "insta")]
pub(crate) mod assert;
mod compare;
mod flatten;
mod guards;
mod meaning;
mod record;
mod rules;
mod variants;
mod version;

pub use record::BadRecord;

use crate::Packet;
use crate::views::outline::Outline;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use version::Version;

/// The wire format of a type, as it was at one time.
///
/// It prints as text that is readable and diffable, and parses from it. `assert_wire_compatible!`
/// keeps one for you; use this to compare with any other, such as that of the last release.
///
/// ```
/// use miaonet_schema::{WireRecord, prelude::*};
///
/// #[derive(Packet)]
/// struct Old { x: u8, y: u8 }
/// #[derive(Packet)]
/// struct New { y: u8, x: u8 }
///
/// let stored = WireRecord::of::<Old>().to_string();
/// let breaks = stored.parse::<WireRecord>()?.breaks(&WireRecord::of::<New>());
/// assert_eq!(breaks[0].path, "Old.x");
/// # Ok::<(), miaonet_schema::BadRecord>(())
/// ```
#[derive(Clone)]
pub struct WireRecord {
    version: Version,
    outline: Outline,
}

impl WireRecord {
    /// The format that `T` has now.
    pub fn of<T: Packet>() -> Self {
        Self { version: Version::LATEST, outline: Outline::of([T::layout()]) }
    }

    /// The ways in which peers with this format would misread, or be refused by, those with `new`.
    ///
    /// Records of different format versions are compared on what both hold. From version 2 on, a
    /// codec with no `layout` is itself a break, since nothing shows that its bytes are the same.
    pub fn breaks(&self, new: &Self) -> Vec<Break> {
        match self.version.min(new.version) {
            Version::One => {
                compare::breaks(&self.in_version_1(new), &new.in_version_1(self), Version::One)
            }
            Version::Two => compare::breaks(&self.outline, &new.outline, Version::Two),
        }
    }
}

impl fmt::Debug for WireRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A change that breaks peers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Break {
    /// The packet and field, such as `Roster.players[].name`.
    pub path: String,
    /// What changed.
    pub change: String,
    /// What old peers would see.
    pub effect: String,
    /// Other places that the same change reaches.
    pub also_at: Vec<String>,
}

impl Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 3;

        write!(f, "{}: {}\n    {}", self.path, self.change, self.effect)?;
        let (shown, more) = self.also_at.split_at(self.also_at.len().min(SHOWN));
        if !shown.is_empty() {
            write!(f, "\n    also at {}", shown.join(", "))?;
        }
        if !more.is_empty() {
            write!(f, " and {} more", more.len())?;
        }
        Ok(())
    }
}
