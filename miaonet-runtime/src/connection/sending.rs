//! A connection's outgoing half.

use std::io::ErrorKind;
use std::pin::Pin;
use std::task::{self, Poll, ready};

use miaonet_schema::stream::{Framer, Heap};
use tokio::io::AsyncWrite;

use crate::Error;

const DEFAULT_BACKLOG_LIMIT: usize = 1024 * 1024;

#[derive(Debug)]
pub(super) struct Sending<Context> {
    pub(super) frames: Framer<Context>,
    backlog_limit: usize,
}

impl Sending<()> {
    pub(super) fn new() -> Self {
        Self { frames: Framer::new(), backlog_limit: DEFAULT_BACKLOG_LIMIT }
    }
}

impl<Context> Sending<Context> {
    pub(super) fn replace_context<New>(self, context: New) -> Sending<New> {
        Sending { frames: self.frames.replace_context(context), backlog_limit: self.backlog_limit }
    }

    pub(super) fn set_backlog_limit(&mut self, bytes: usize) {
        self.backlog_limit = bytes.max(Heap::BATCH);
    }

    #[inline]
    pub(super) fn is_over_limit(&self) -> bool {
        self.frames.pending().len() > self.backlog_limit && !self.frames.is_closed()
    }

    /// Writes what the stream takes at once, and fails unless that ends the excess. Without the
    /// attempt, sends would go on failing after the peer had started to read again.
    #[cold]
    pub(super) fn make_room(
        &mut self,
        io: &mut (impl AsyncWrite + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Result<(), Error> {
        match self.poll_write_out(io, cx) {
            Poll::Ready(written) => written,
            Poll::Pending if self.is_over_limit() => {
                Err(Error::Overflow { limit: self.backlog_limit })
            }
            Poll::Pending => Ok(()),
        }
    }

    #[inline]
    pub(super) fn must_flush(&self) -> bool {
        self.frames.is_closed() || self.frames.is_full()
    }

    /// Like [`poll_write_out`](Self::poll_write_out), when no more packets are on their way.
    pub(super) fn poll_flush(
        &mut self,
        io: &mut (impl AsyncWrite + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<(), Error>> {
        let outcome = self.poll_write_out(io, cx);
        self.frames.shrink();
        outcome
    }

    /// Flushes, and closes the stream's sending half if nothing more can follow.
    pub(super) fn poll_write_out(
        &mut self,
        io: &mut (impl AsyncWrite + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<(), Error>> {
        let mut io = Pin::new(io);
        while !self.frames.pending().is_empty() {
            match ready!(io.as_mut().poll_write(cx, self.frames.pending()))? {
                0 => return Poll::Ready(Err(Error::Io(ErrorKind::WriteZero.into()))),
                written => self.frames.advance(written),
            }
        }
        // A shutdown implies a flush.
        let done = if self.frames.is_closed() { io.poll_shutdown(cx) } else { io.poll_flush(cx) };
        done.map_err(Error::Io)
    }
}
