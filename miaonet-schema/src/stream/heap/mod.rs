//! Buffers that grow, and the layers, which need them.

mod buffer;
mod incoming;
mod layer;
mod outgoing;
#[cfg(feature = "flate")]
mod zlib;

pub use layer::{BoxedTransform, Cipher, FrameTransform, Layer, Tap};

/// What a busy stream moves in one system call.
const BATCH: usize = 32 * 1024;
/// The most that a buffer keeps once the large packet that stretched it is gone.
const RETAINED: usize = 2 * BATCH;

/// Buffers that grow with the bytes that have come, never with a claimed length.
#[derive(Debug)]
pub enum Heap {}

impl Heap {
    /// How many bytes a [`Framer`](super::Framer) gathers before it is full.
    #[doc(hidden)]
    pub const BATCH: usize = BATCH;
}

impl super::Memory for Heap {
    type Incoming = incoming::Received;
    type Outgoing = outgoing::Unsent;
    const CAPACITY: Option<usize> = None;
}
