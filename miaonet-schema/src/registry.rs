//! Packet IDs, names and directions, known at compile time.

use crate::Packet;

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
    /// The packet's ID.
    pub id: u32,
    /// The name of its variant.
    pub name: &'static str,
    /// Which way it travels.
    pub direction: Direction,
}

/// Which way a packet travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From a client to the server.
    ToServer,
    /// From the server to a client.
    ToClient,
    /// Either way.
    Both,
}
