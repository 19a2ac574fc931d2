//! Encoded packets on their way to one peer. Small ones are copied together; large ones are shared.

use std::io::{self, IoSlice};
use std::mem;

use miaonet_schema::stream::Cipher;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::RETAINED;
use super::packets::Packets;

/// From this size on, a packet is worth a part of its own in a write.
const WORTH_SHARING: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Batch {
    copied: Vec<u8>,
    /// Each with the place in `copied` where it goes.
    shared: Vec<(usize, Packets)>,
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
            self.shared.push((self.copied.len(), packets.clone()));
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
        let shared = mem::take(&mut self.shared);
        let (mut many, mut one);
        let mut parts = if shared.is_empty() {
            one = [IoSlice::new(&self.copied)];
            &mut one[..]
        } else {
            many = interleave(&self.copied, &shared);
            &mut many[..]
        };
        while self.len > 0 {
            let written = match &*parts {
                [part] => output.write(part).await?,
                parts => output.write_vectored(parts).await?,
            };
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            IoSlice::advance_slices(&mut parts, written);
            self.len -= written;
            if self.len > 0 {
                on_progress(self.len);
            }
        }
        drop(shared);
        self.copied.clear();
        self.copied.shrink_to(RETAINED);
        output.flush().await
    }
}

fn interleave<'a>(copied: &'a [u8], shared: &'a [(usize, Packets)]) -> Vec<IoSlice<'a>> {
    let mut start = 0;
    let shared = shared.iter().map(|(place, packets)| (*place, packets.bytes()));
    let parts = shared
        .chain([(copied.len(), &[][..])])
        .flat_map(|(place, packets)| [&copied[mem::replace(&mut start, place)..place], packets]);
    parts.filter(|part| !part.is_empty()).map(IoSlice::new).collect()
}
