//! Encoded packets on their way to one peer. Small ones are copied together; large ones are shared.

use std::collections::VecDeque;
use std::io::{self, IoSlice};

use miaonet_schema::stream::Cipher;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::RETAINED;
use super::packets::Packets;

/// From this size on, a packet is worth a part of its own in a write.
const WORTH_SHARING: usize = 16 * 1024;
/// The most shared packets in one write.
const SHARED_PER_WRITE: usize = 16;

#[derive(Default)]
pub(super) struct Batch {
    copied: Vec<u8>,
    /// Each with the place in `copied` where it goes.
    shared: VecDeque<(usize, Packets)>,
    /// Each with the place in `copied` where it takes over. Nothing after one is shared.
    ciphers: Vec<(usize, Cipher)>,
    len: usize,
}

impl Batch {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn push(&mut self, packets: &Packets, may_share: bool) {
        let bytes = packets.bytes();
        self.len += bytes.len();
        if bytes.len() < WORTH_SHARING || !may_share {
            self.copied.extend_from_slice(bytes);
        } else {
            self.shared.push_back((self.copied.len(), packets.clone()));
        }
    }

    pub(super) fn push_cipher(&mut self, cipher: Cipher) {
        self.ciphers.push((self.copied.len(), cipher));
    }

    /// Drops the packets. The last cipher stays, for any that follow.
    pub(super) fn discard(&mut self) {
        let ciphers = Vec::from_iter(self.ciphers.pop().map(|(_, cipher)| (0, cipher)));
        *self = Self { ciphers, ..Self::default() };
    }

    /// Applies `current` and the ciphers that take over from it. Only now is it certain that these
    /// bytes go out, and a cipher must see no others.
    #[inline]
    pub(super) fn encipher(&mut self, current: &mut Option<Cipher>) {
        let mut start = 0;
        for (place, next) in self.ciphers.drain(..) {
            if let Some(mut cipher) = current.replace(next) {
                cipher(&mut self.copied[start..place]);
            }
            start = place;
        }
        if let Some(cipher) = current {
            cipher(&mut self.copied[start..]);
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
        let mut done = Written::default();
        while self.len > 0 {
            let written = match self.shared.is_empty() {
                true => output.write(&self.copied[done.copied..]).await?,
                false => output.write_vectored(&self.next_parts(&done)).await?,
            };
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            self.advance(&mut done, written);
            if self.len > 0 {
                on_progress(self.len);
            }
        }
        self.shared.shrink_to(SHARED_PER_WRITE);
        self.copied.clear();
        self.copied.shrink_to(RETAINED);
        output.flush().await
    }

    fn next_parts(&self, done: &Written) -> Vec<IoSlice<'_>> {
        let (mut parts, Written { mut copied, mut shared }) = (Vec::new(), *done);
        for (place, packets) in self.shared.iter().take(SHARED_PER_WRITE) {
            parts.extend(
                [&self.copied[copied..*place], &packets.bytes()[shared..]].map(IoSlice::new),
            );
            (copied, shared) = (*place, 0);
        }
        if self.shared.len() <= SHARED_PER_WRITE {
            parts.push(IoSlice::new(&self.copied[copied..]));
        }
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// Lets go of each shared packet as soon as it is out.
    fn advance(&mut self, done: &mut Written, mut len: usize) {
        self.len -= len;
        while let Some((place, packets)) = self.shared.front()
            && done.copied + len > *place
        {
            (len, done.copied) = (len - (place - done.copied), *place);
            let left = packets.bytes().len() - done.shared;
            if len < left {
                done.shared += len;
                return;
            }
            (len, done.shared) = (len - left, 0);
            self.shared.pop_front();
        }
        done.copied += len;
    }
}

/// How much is out of a batch's copied bytes, and of its first shared packet.
#[derive(Clone, Copy, Default)]
struct Written {
    copied: usize,
    shared: usize,
}
