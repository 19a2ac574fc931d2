//! Packet IDs, names and directions, known at compile time.

use super::Tags;
use super::packet::Packet;
use crate::layout::Direction;

/// An enum declared with `#[packet(registry)]`: the packets of a protocol, by ID.
pub trait Registry: Packet {
    /// Every packet but the catch-all, in order of declaration.
    const PACKETS: &'static [PacketInfo];

    /// This packet's ID.
    fn id(&self) -> u32;

    /// The name of this packet's variant.
    fn name(&self) -> &'static str;
}

/// A registry with a variant that holds just a `P`.
#[diagnostic::on_unimplemented(
    message = "`{P}` is not a packet of the registry `{Self}`",
    note = "a direction enum holds only the packets that travel its way"
)]
pub trait Holds<P>: Registry {
    /// The ID of that variant.
    const ID: u32;
}

/// One row of [`Registry::PACKETS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PacketInfo {
    /// The packet's ID, or the first of its range.
    pub id: u32,
    /// The name of its variant.
    pub name: &'static str,
    /// Which way it travels.
    pub direction: Direction,
}

impl PacketInfo {
    /// The rows of a registry that has `COUNT` packets besides any catch-all.
    #[doc(hidden)]
    pub const fn all<const COUNT: usize>(tags: &Tags) -> [Self; COUNT] {
        let mut all = [Self { id: 0, name: "", direction: Direction::Both }; COUNT];
        let (mut rows, mut index) = (tags.rows, 0);
        while let [row, rest @ ..] = rows {
            if let Some(ids) = row.ids {
                all[index] =
                    Self { id: ids.first as u32, name: row.name, direction: row.direction };
                index += 1;
            }
            rows = rest;
        }
        all
    }
}
