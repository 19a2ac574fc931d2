//! Packets encoded once, for any number of peers.

use std::fmt;
use std::marker::PhantomData;

use miaonet_schema::Carries;

use super::packets::Packets;
use super::queue::Priority;
use crate::Error;

/// Enough for most packets to be encoded without growing the buffer.
const INITIAL_CAPACITY: usize = 256;

/// The bytes of one or more whole packets, which only an [`Outbox<Out>`](crate::Outbox) takes.
///
/// It is cheap to clone, and outboxes share a large one rather than copy it. To fan out small
/// packets without allocating, keep one and refill it with [`clear`](Self::clear) and
/// [`push`](Self::push). A transform, such as compression, runs once for all outboxes that have an
/// equal one.
///
/// For a format with a context, see [`Outbox::encode_for_many`](crate::Outbox::encode_for_many).
pub struct Encoded<Out> {
    pub(super) packets: Packets,
    expendable: bool,
    packet: PhantomData<fn() -> Out>,
}

impl<Out> Encoded<Out> {
    /// Encodes an `Out`, or any member of the registry `Out`.
    pub fn new<P>(packet: &P) -> Result<Self, Error>
    where
        Out: Carries<P>,
    {
        let mut bytes = Vec::with_capacity(INITIAL_CAPACITY);
        Out::encode_packet(packet, &mut bytes, &mut ()).map_err(Error::Encode)?;
        Ok(Self::of(Packets::new(bytes)))
    }

    /// Encodes a packet that is skipped for the peers that [lag](crate::OutboxConfig::lag).
    pub fn expendable<P>(packet: &P) -> Result<Self, Error>
    where
        Out: Carries<P>,
    {
        Ok(Self { expendable: true, ..Self::new(packet)? })
    }

    /// Appends another packet. An error changes nothing.
    #[inline]
    pub fn push<P>(&mut self, packet: &P) -> Result<(), Error>
    where
        Out: Carries<P>,
    {
        self.packets.push(|bytes| Out::encode_packet(packet, bytes, &mut ())).map_err(Error::Encode)
    }

    /// Says whether these packets are skipped, together, for the peers that lag.
    pub fn set_expendable(&mut self, expendable: bool) {
        self.expendable = expendable;
    }

    /// Whether these packets are skipped for the peers that lag.
    pub fn is_expendable(&self) -> bool {
        self.expendable
    }

    /// Makes it as it is by default, with no packets and not expendable, but keeps a small buffer.
    pub fn clear(&mut self) {
        self.packets.clear();
        self.expendable = false;
    }

    /// Whether it holds no bytes.
    pub fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }

    /// The packets with their headers, before any layer.
    pub fn as_bytes(&self) -> &[u8] {
        self.packets.bytes()
    }

    #[inline]
    pub(super) fn of(packets: Packets) -> Self {
        Self { packets, expendable: false, packet: PhantomData }
    }

    pub(super) fn priority(&self) -> Priority {
        if self.expendable { Priority::Expendable } else { Priority::Essential }
    }
}

impl<Out> Default for Encoded<Out> {
    fn default() -> Self {
        Self::of(Packets::default())
    }
}

impl<Out> Clone for Encoded<Out> {
    fn clone(&self) -> Self {
        Self { packets: self.packets.clone(), ..*self }
    }
}

impl<Out> fmt::Debug for Encoded<Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoded")
            .field("len", &self.as_bytes().len())
            .field("expendable", &self.expendable)
            .finish()
    }
}
