//! What says where a packet ends.

use miaonet_schema::Packet;
use miaonet_schema::stream::{Layer, assert_delimited};

/// What says where a [`Connection`](crate::Connection)'s packets end: they themselves, on a
/// [`ByteStream`], or the messages of a WebSocket.
pub trait Framing: Sealed {}

pub trait Sealed: 'static {
    const HAS_MESSAGES: bool;

    /// The layer that does the work of a user's `layer` on this kind of transport.
    fn adapt(layer: Layer) -> Layer;
}

/// A transport of bytes, such as TCP, on which each packet says where it ends.
#[derive(Debug)]
pub enum ByteStream {}

impl Framing for ByteStream {}

impl Sealed for ByteStream {
    const HAS_MESSAGES: bool = false;

    fn adapt(layer: Layer) -> Layer {
        layer
    }
}

pub(super) const fn assert_receivable<T: Packet, F: Framing>() {
    if !F::HAS_MESSAGES {
        assert_delimited::<T>();
    }
}
