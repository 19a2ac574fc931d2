//! The way out: the encoder, the transform and the cipher, in that order.

use super::{BATCH, BoxedTransform, Cipher, FrameTransform, Heap, Layer, RETAINED, Tap};
use crate::stream::memory::Outgoing;
use crate::stream::{Emitter, Framer};
use crate::{Carries, Error};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

pub struct Unsent {
    bytes: Vec<u8>,
    /// How many of them have been written.
    sent: usize,
    layers: Option<Box<Layers>>,
}

#[derive(Default)]
struct Layers {
    tap: Option<Tap>,
    transform: Option<BoxedTransform>,
    cipher: Option<Cipher>,
    /// A frame on its way through them.
    frame: Vec<u8>,
    wrapped: Vec<u8>,
}

impl Layers {
    /// Replaces the frame at `start` of `out` with what goes on the wire. If a layer fails or
    /// panics, no plain bytes are left there.
    #[inline(never)]
    fn apply(&mut self, out: &mut Vec<u8>, start: usize) -> Result<(), Error> {
        let Self { tap, transform, cipher, frame, wrapped } = self;
        frame.clear();
        frame.extend_from_slice(&out[start..]);
        out.truncate(start);
        if let Some(transform) = transform {
            wrapped.clear();
            transform.wrap(frame, wrapped)?;
        }
        if let Some(tap) = tap {
            tap(frame);
        }
        let wire = if transform.is_some() { wrapped } else { frame };
        if let Some(cipher) = cipher {
            cipher(wire);
        }
        out.extend_from_slice(wire);
        Ok(())
    }
}

impl Unsent {
    /// Moving no more than was written keeps the copying linear.
    #[cold]
    fn drop_sent(&mut self) {
        if self.sent >= self.pending().len() {
            self.bytes.drain(..self.sent);
            self.sent = 0;
        }
    }
}

impl Outgoing for Unsent {
    const EMPTY: Self = Self { bytes: Vec::new(), sent: 0, layers: None };

    #[inline]
    fn pending(&self) -> &[u8] {
        self.bytes.get(self.sent..).unwrap_or_default()
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.bytes.len() - self.sent >= BATCH
    }

    #[inline]
    fn push<Out: Carries<P, C>, P, C>(&mut self, packet: &P, context: &mut C) -> Result<(), Error> {
        if self.sent > 0 {
            self.drop_sent();
        }
        let start = self.bytes.len();
        Out::encode_packet(packet, &mut self.bytes, context)?;
        self.layers.as_mut().map_or(Ok(()), |layers| layers.apply(&mut self.bytes, start))
    }

    #[inline]
    fn advance(&mut self, len: usize) {
        self.sent += len;
        if self.sent == self.bytes.len() {
            self.bytes.clear();
            self.sent = 0;
        }
    }

    #[inline]
    fn shrink(&mut self) {
        if self.bytes.is_empty() && self.bytes.capacity() > RETAINED {
            self.bytes = Vec::new();
        }
        if let Some(layers) = self.layers.as_mut().filter(|it| it.frame.capacity() > RETAINED) {
            (layers.frame, layers.wrapped) = (Vec::new(), Vec::new());
        }
    }
}

impl fmt::Debug for Unsent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.pending().len())
    }
}

impl Framer<(), Heap> {
    /// A framer for types with no context.
    pub const fn new() -> Self {
        Self::with_context(())
    }
}

impl Default for Framer<(), Heap> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Framer<C, Heap> {
    /// A framer for types whose format has a `context`.
    pub const fn with_context(context: C) -> Self {
        Self::in_memory(context)
    }

    /// Applies `layer` to the packets pushed from now on. It replaces an earlier layer of its kind.
    pub fn set_layer(&mut self, layer: Layer) {
        let layers = self.buffer.layers.get_or_insert_default();
        match layer {
            Layer::Transform(transform) => layers.transform = Some(transform),
            Layer::Cipher(cipher) => layers.cipher = Some(cipher),
            Layer::Tap(tap) => layers.tap = Some(tap),
        }
    }

    /// The pending bytes, and the emitter and the layers for the packets after them.
    pub fn into_parts(self) -> (Vec<u8>, Emitter<C>, impl Iterator<Item = Layer> + use<C>) {
        let Unsent { mut bytes, sent, layers } = self.buffer;
        bytes.drain(..sent);
        let Layers { tap, transform, cipher, .. } = layers.map(|it| *it).unwrap_or_default();
        let layers =
            [tap.map(Layer::Tap), transform.map(Layer::Transform), cipher.map(Layer::Cipher)];
        (bytes, self.emitter, layers.into_iter().flatten())
    }
}
