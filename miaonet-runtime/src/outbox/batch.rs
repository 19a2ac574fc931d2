//! Encoded packets on their way to one peer. Small ones are copied together; large ones are shared.

use std::io;
use std::sync::Arc;

use bytes::BytesMut;
use tokio::io::{AsyncWrite, AsyncWriteExt};

/// From this size on, copying costs more than a write of its own.
const WORTH_SHARING: usize = 16 * 1024;
/// The most that each of an outbox's buffers keeps between uses. A server has thousands.
const RETAINED: usize = 4 * 1024;

/// Whole packets, in a buffer that can be refilled in place unless a batch has kept it.
#[derive(Clone, Default)]
pub(super) struct Packets(Arc<BytesMut>);

impl Packets {
    pub(super) fn new(bytes: BytesMut) -> Self {
        Self(Arc::new(bytes))
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    pub(super) fn bytes_mut(&mut self) -> &mut BytesMut {
        Arc::make_mut(&mut self.0)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        match Arc::get_mut(&mut self.0) {
            Some(bytes) if bytes.capacity() <= RETAINED => bytes.clear(),
            _ => *self = Self::default(),
        }
    }
}

#[derive(Default)]
pub(super) struct Batch {
    copied: Vec<u8>,
    /// Each with the place in `copied` where it goes.
    shared: Vec<(usize, Packets)>,
    len: usize,
}

impl Batch {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn push(&mut self, packets: &Packets) {
        let bytes = packets.bytes();
        self.len += bytes.len();
        if bytes.len() < WORTH_SHARING {
            self.copied.extend_from_slice(bytes);
        } else {
            self.shared.push((self.copied.len(), packets.clone()));
        }
    }

    /// Writes it all, and leaves it empty. Not cancel-safe.
    ///
    /// Whenever the peer has taken only a part, `on_progress` is told how much is left.
    pub(super) async fn drain_to(
        &mut self,
        output: &mut (impl AsyncWrite + Unpin),
        mut on_progress: impl FnMut(usize),
    ) -> io::Result<()> {
        let shared = std::mem::take(&mut self.shared);
        let mut start = 0;
        let parts = shared.iter().map(|(place, packets)| (*place, packets.bytes()));
        for (place, packets) in parts.chain([(self.copied.len(), &[][..])]) {
            for mut part in [&self.copied[start..place], packets] {
                while !part.is_empty() {
                    let written = output.write(part).await?;
                    if written == 0 {
                        return Err(io::ErrorKind::WriteZero.into());
                    }
                    (part, self.len) = (&part[written..], self.len - written);
                    if self.len > 0 {
                        on_progress(self.len);
                    }
                }
            }
            start = place;
        }
        drop(shared);
        self.copied.clear();
        self.copied.shrink_to(RETAINED);
        output.flush().await
    }
}
