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

#[derive(Debug)]
pub(super) struct Sending<Out, Context> {
    pub(super) encoding: Encoding<Out, Context>,
    pub(super) unsent: BytesMut,
}

impl<Out> Sending<Out, ()> {
    pub(super) fn new() -> Self {
        Self { encoding: Encoding::new(()), unsent: BytesMut::new() }
    }
}

impl<Out, Context> Sending<Out, Context> {
    /// Goes on with another type or context.
    pub(super) fn convert<Next, C>(self, map: impl FnOnce(Context) -> C) -> Sending<Next, C> {
        Sending { encoding: self.encoding.convert(map), unsent: self.unsent }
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
