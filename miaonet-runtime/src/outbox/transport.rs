//! A transport that an inbox and its writer share. Unlike tokio's halves, it can still be reached.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::lock;

#[derive(Debug)]
pub(super) struct Shared<Io>(Arc<Mutex<Io>>);

impl<Io> Shared<Io> {
    pub(super) fn pair(io: Io) -> (Self, Self) {
        let io = Arc::new(Mutex::new(io));
        (Self(Arc::clone(&io)), Self(io))
    }

    pub(super) fn with<R>(&self, work: impl FnOnce(&mut Io) -> R) -> R {
        work(&mut lock(&self.0))
    }
}

impl<Io: AsyncRead + Unpin> AsyncRead for Shared<Io> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.with(|io| Pin::new(io).poll_read(cx, buffer))
    }
}

impl<Io: AsyncWrite + Unpin> AsyncWrite for Shared<Io> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.with(|io| Pin::new(io).poll_write(cx, bytes))
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.with(|io| Pin::new(io).poll_write_vectored(cx, parts))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.with(|io| Pin::new(io).poll_flush(cx))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.with(|io| Pin::new(io).poll_shutdown(cx))
    }
}
