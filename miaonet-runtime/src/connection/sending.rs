//! A connection's outgoing half.

use std::io::ErrorKind;
use std::pin::Pin;
use std::task::{self, Poll, ready};

use bytes::BytesMut;
use miaonet_schema::Carries;
use tokio::io::AsyncWrite;
use tokio_util::io::poll_write_buf;

use crate::Error;
use crate::codec::{Encoding, buffer};

const DEFAULT_BACKLOG_LIMIT: usize = 1024 * 1024;

#[derive(Debug)]
pub(super) struct Sending<Out, Context> {
    pub(super) encoding: Encoding<Out, Context>,
    pub(super) unsent: BytesMut,
    backlog_limit: usize,
}

impl<Out> Sending<Out, ()> {
    pub(super) fn new() -> Self {
        Self {
            encoding: Encoding::new(()),
            unsent: BytesMut::new(),
            backlog_limit: DEFAULT_BACKLOG_LIMIT,
        }
    }
}

impl<Out, Context> Sending<Out, Context> {
    /// Goes on with another type or context.
    pub(super) fn convert<Next, C>(self, map: impl FnOnce(Context) -> C) -> Sending<Next, C> {
        let Self { encoding, unsent, backlog_limit } = self;
        Sending { encoding: encoding.convert(map), unsent, backlog_limit }
    }

    pub(super) fn set_backlog_limit(&mut self, bytes: usize) {
        self.backlog_limit = bytes.max(buffer::BATCH);
    }

    #[inline]
    pub(super) fn is_over_limit(&self) -> bool {
        self.unsent.len() > self.backlog_limit && !self.encoding.closed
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
    pub(super) fn queue<P>(&mut self, packet: &P) -> Result<(), Error>
    where
        Out: Carries<P, Context>,
    {
        self.encoding.encode(packet, &mut self.unsent)
    }

    pub(super) fn must_flush(&self) -> bool {
        self.encoding.closed || self.unsent.len() >= buffer::BATCH
    }

    /// Flushes, and closes the stream's sending half if nothing more can follow.
    pub(super) fn poll_write_out(
        &mut self,
        io: &mut (impl AsyncWrite + Unpin),
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<(), Error>> {
        let mut io = Pin::new(io);
        while !self.unsent.is_empty() {
            if ready!(poll_write_buf(io.as_mut(), cx, &mut self.unsent))? == 0 {
                return Poll::Ready(Err(Error::Io(ErrorKind::WriteZero.into())));
            }
        }
        buffer::shrink(&mut self.unsent);
        // A shutdown implies a flush.
        let done = if self.encoding.closed { io.poll_shutdown(cx) } else { io.poll_flush(cx) };
        done.map_err(Error::Io)
    }
}
