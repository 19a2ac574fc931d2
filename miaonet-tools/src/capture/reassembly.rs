//! Puts one direction of a TCP connection in order.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Error;
use crate::traffic::{Piece, Stamp};

/// How long to wait for bytes that the receiver has acknowledged. Nobody will send them again, but a
/// capture may list them a little late.
const PATIENCE: Duration = Duration::from_secs(1);

/// About what it takes to keep a segment, beside its bytes.
const SEGMENT_OVERHEAD: usize = 96;

/// Offsets count the stream's bytes from the first, and unlike sequence numbers never wrap.
#[derive(Default)]
pub(super) struct Reassembly {
    /// The sequence number of offset 0.
    origin: Option<u32>,
    /// The offset of the next byte to pass on.
    next: u64,
    /// Segments that came before their turn.
    early: BTreeMap<u64, (Stamp, Box<[u8]>)>,
    early_bytes: usize,
    /// The furthest offset that the receiver has acknowledged.
    acknowledged: u64,
    /// Since when that has been beyond `next`.
    behind_since: Option<Duration>,
    /// Where the sender closed the stream.
    end: Option<u64>,
    is_closed: bool,
}

/// Takes what comes of the stream, in order.
pub(super) trait Out: FnMut(Piece<'_>, Stamp) -> Result<(), Error> {}

impl<F: FnMut(Piece<'_>, Stamp) -> Result<(), Error>> Out for F {}

impl Reassembly {
    /// Says where the stream starts, unless that is known.
    pub fn start_at(&mut self, sequence: u32) {
        self.origin.get_or_insert(sequence);
    }

    pub fn origin(&self) -> Option<u32> {
        self.origin
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The memory that it holds.
    pub fn held(&self) -> usize {
        self.early_bytes + self.early.len() * SEGMENT_OVERHEAD
    }

    /// The offset nearest to `next` that has this number. It is negative before the origin.
    fn offset_of(&self, sequence: u32) -> Option<i64> {
        let expected = self.origin?.wrapping_add(self.next as u32);
        Some(self.next.cast_signed() + i64::from(sequence.wrapping_sub(expected).cast_signed()))
    }

    /// Takes a segment. Of bytes that come twice, those that are passed on first count.
    pub fn take(
        &mut self,
        sequence: u32,
        bytes: &[u8],
        is_last: bool,
        stamp: Stamp,
        out: &mut impl Out,
    ) -> Result<(), Error> {
        if self.is_closed || bytes.is_empty() && !is_last {
            return Ok(());
        }
        self.start_at(sequence);
        let Some(start) = self.offset_of(sequence) else { return Ok(()) };
        let Ok(end) = u64::try_from(start + bytes.len() as i64) else { return Ok(()) };
        if is_last && end >= self.next {
            self.end.get_or_insert(end);
        }
        if start <= self.next.cast_signed() {
            self.pass_on(end, bytes, stamp, out)?;
        } else if !bytes.is_empty() {
            let (_, kept) = self.early.entry(start.cast_unsigned()).or_insert((stamp, [].into()));
            if bytes.len() > kept.len() {
                self.early_bytes += bytes.len() - kept.len();
                *kept = bytes.into();
            }
        }
        self.catch_up(stamp, out)
    }

    /// Takes a reset. Its number may be anything, so it ends only a stream that lacks nothing.
    pub fn reset(&mut self, sequence: u32, stamp: Stamp, out: &mut impl Out) -> Result<(), Error> {
        let is_next = self.offset_of(sequence) == Some(self.next.cast_signed());
        self.take(sequence, &[], is_next && self.early.is_empty(), stamp, out)
    }

    /// Takes an acknowledgment from the receiver, and gives up on what it shows to be lost.
    pub fn acknowledge(
        &mut self,
        sequence: u32,
        stamp: Stamp,
        out: &mut impl Out,
    ) -> Result<(), Error> {
        if let Some(since) = self.behind_since
            && stamp.time.saturating_sub(since) > PATIENCE
        {
            self.skip_gaps(self.acknowledged, out)?;
        }
        let offset = self.offset_of(sequence).and_then(|offset| u64::try_from(offset).ok());
        self.acknowledged = self.acknowledged.max(offset.unwrap_or(0));
        if self.acknowledged > self.next && !self.early.is_empty() {
            self.behind_since.get_or_insert(stamp.time);
        }
        Ok(())
    }

    /// Passes on all that it holds, with the gaps between.
    pub fn release(&mut self, out: &mut impl Out) -> Result<(), Error> {
        self.skip_gaps(u64::MAX, out)
    }

    /// Ends the stream, since no more of it will be seen.
    pub fn finish(&mut self, stamp: Stamp, out: &mut impl Out) -> Result<(), Error> {
        self.release(out)?;
        if self.is_closed {
            return Ok(());
        }
        self.is_closed = true;
        // A FIN takes a number too, so one more than was seen shows no loss.
        let received = Some(self.acknowledged).filter(|&offset| offset > self.next + 1);
        if let Some(end) = self.end.or(received).filter(|&end| end > self.next) {
            out(Piece::Gap(end - self.next), stamp)?;
        }
        out(Piece::End, stamp)
    }

    /// Skips each gap that ends by `limit`.
    fn skip_gaps(&mut self, limit: u64, out: &mut impl Out) -> Result<(), Error> {
        while let Some((&start, &(after, _))) = self.early.first_key_value()
            && start <= limit
        {
            out(Piece::Gap(start - self.next), after)?;
            self.next = start;
            self.catch_up(after, out)?;
        }
        self.behind_since = None;
        Ok(())
    }

    /// Passes on the early segments whose turn has come at `stamp`.
    fn catch_up(&mut self, mut stamp: Stamp, out: &mut impl Out) -> Result<(), Error> {
        while let Some(first) = self.early.first_entry().filter(|first| *first.key() <= self.next) {
            let (start, (came, bytes)) = first.remove_entry();
            self.early_bytes -= bytes.len();
            stamp = stamp.max(came);
            self.pass_on(start + bytes.len() as u64, &bytes, stamp, out)?;
        }
        if self.next >= self.acknowledged || self.early.is_empty() {
            self.behind_since = None;
        }
        if self.end.is_some_and(|end| end <= self.next) && !self.is_closed {
            (self.is_closed, self.early, self.early_bytes) = (true, BTreeMap::new(), 0);
            out(Piece::End, stamp)?;
        }
        Ok(())
    }

    /// Passes on what is new of `bytes`, which end at `end` and start by `next`.
    fn pass_on(
        &mut self,
        end: u64,
        bytes: &[u8],
        stamp: Stamp,
        out: &mut impl Out,
    ) -> Result<(), Error> {
        let new = end.saturating_sub(self.next) as usize;
        if new == 0 {
            return Ok(());
        }
        self.next = end;
        out(Piece::Bytes(&bytes[bytes.len() - new..]), stamp)
    }
}
