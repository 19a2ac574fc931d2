//! What a packet passes on its way into a queue. An outbox's clones take turns at it, so that the
//! queue has packets in the order that the context and the layers saw them.

use miaonet_schema::Carries;
use miaonet_schema::stream::{BoxedTransform, Emitter, Layer, Tap};

use super::Sent;
use super::packets::Packets;
use super::queue::{Priority, Queue};
use crate::Error;

pub(super) struct Encoder<Context> {
    emitter: Emitter<Context>,
    scratch: Option<Packets>,
    transform: Option<BoxedTransform>,
    tap: Option<Tap>,
}

impl<Context> Encoder<Context> {
    pub(super) fn new(emitter: Emitter<Context>) -> Self {
        Self { emitter, scratch: None, transform: None, tap: None }
    }

    pub(super) fn set_layer(&mut self, queue: &Queue, layer: Layer) {
        match layer {
            Layer::Cipher(cipher) => queue.start_cipher(cipher),
            Layer::Transform(transform) => {
                queue.start_transform();
                self.transform = Some(transform);
            }
            Layer::Tap(tap) => {
                queue.refuse_bypass();
                self.tap = Some(tap);
            }
        }
    }

    pub(super) fn send<Out: Carries<P, Context>, P>(
        &mut self,
        queue: &Queue,
        packets: &[P],
        priority: Priority,
    ) -> Result<Sent, Error> {
        if Out::HAS_CONTEXT {
            queue.note_context();
        }
        let sent = self.with_scratch(|this, encoded| {
            for packet in packets {
                encoded.push(|bytes| this.emitter.encode::<Out, P>(packet, bytes))?;
            }
            this.admit(queue, encoded, priority)
        });
        if Out::HAS_CONTEXT && sent.as_ref().is_err_and(|error| !matches!(error, Error::Closed)) {
            // The context has seen a packet that the peer never will.
            self.emitter.close();
            queue.close();
        }
        sent
    }

    /// A packet that touches the context is not expendable after all.
    pub(super) fn send_expendable<Out: Carries<P, Context>, P>(
        &mut self,
        queue: &Queue,
        packet: &P,
    ) -> Result<Sent, Error> {
        let sent = self.with_scratch(|this, encoded| {
            let is_encoded = this.encode_if_context_free::<Out, P>(packet, encoded)?;
            is_encoded.then(|| this.admit(queue, encoded, Priority::Expendable)).transpose()
        });
        match sent? {
            Some(sent) => Ok(sent),
            None => self.send::<Out, P>(queue, std::slice::from_ref(packet), Priority::Essential),
        }
    }

    pub(super) fn encode_if_context_free<Out: Carries<P, Context>, P>(
        &mut self,
        packet: &P,
        encoded: &mut Packets,
    ) -> Result<bool, Error> {
        let context = self.emitter.context_mut();
        let outcome = encoded.push(|bytes| Out::encode_if_context_free(packet, bytes, context));
        outcome.map_err(Error::Encode)
    }

    /// Takes `packets` through the layers, into the queue.
    pub(super) fn admit(
        &mut self,
        queue: &Queue,
        packets: &Packets,
        priority: Priority,
    ) -> Result<Sent, Error> {
        let sent = match &self.transform {
            Some(transform) => queue.push(&packets.wrapped(transform)?, priority)?,
            None => queue.push(packets, priority)?,
        };
        if let (Sent::Queued, Some(tap)) = (sent, &mut self.tap) {
            packets.frames().for_each(tap);
        }
        Ok(sent)
    }

    fn with_scratch<T>(&mut self, work: impl FnOnce(&mut Self, &mut Packets) -> T) -> T {
        // Taken out, so that a panic in a codec cannot leave stray bytes for the next send.
        let mut scratch = self.scratch.take().unwrap_or_default();
        let outcome = work(self, &mut scratch);
        self.scratch.insert(scratch).clear();
        outcome
    }
}
