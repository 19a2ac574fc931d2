//! A WebSocket's messages, to and from the prefixed stream.

use std::io::{self, ErrorKind};
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use futures_core::Stream;
use futures_sink::Sink;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{CapacityError, ProtocolError};
use tokio_tungstenite::tungstenite::{Error as WsError, Message};

use super::prefix::{PREFIX, prefix, prefixed_len};
use crate::Error;

/// The transport of a WebSocket [`Connection`](super::Connection). Only that can read and write it.
#[derive(Debug)]
pub struct Transport<Io> {
    stream: WebSocketStream<Io>,
    /// What has not been read of the last message's prefix, and of the message.
    unread_prefix: io::Cursor<[u8; PREFIX]>,
    unread: Bytes,
    /// The start of a message that is being written, with its prefix.
    partial: Vec<u8>,
}

impl<Io: AsyncRead + AsyncWrite + Unpin> Transport<Io> {
    pub(super) fn new(stream: WebSocketStream<Io>) -> Self {
        let mut unread_prefix = io::Cursor::new([0; PREFIX]);
        unread_prefix.advance(PREFIX);
        Self { stream, unread_prefix, unread: Bytes::new(), partial: Vec::new() }
    }

    /// The stream under the WebSocket, for its addresses and options.
    pub fn get_ref(&self) -> &Io {
        self.stream.get_ref()
    }

    /// The WebSocket, as for a ping or a close with a reason. Flush the connection first.
    pub fn websocket_mut(&mut self) -> &mut WebSocketStream<Io> {
        &mut self.stream
    }

    /// The next binary message. tungstenite answers a ping or a close while it is polled again.
    fn poll_message(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Option<Bytes>>> {
        loop {
            let message = ready!(Pin::new(&mut self.stream).poll_next(cx));
            return Poll::Ready(match message.transpose().map_err(to_io_error)? {
                None => Ok(None),
                Some(Message::Binary(bytes)) => Ok(Some(bytes)),
                Some(Message::Text(_)) => {
                    let cause = miaonet_schema::Error::custom("a text message, not a binary one");
                    Err(Error::Malformed(cause).through_transport())
                }
                Some(_) => continue,
            });
        }
    }
}

impl<Io: AsyncRead + AsyncWrite + Unpin> AsyncRead for Transport<Io> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        if !this.unread_prefix.has_remaining() && this.unread.is_empty() {
            let Some(message) = ready!(this.poll_message(cx))? else { return Poll::Ready(Ok(())) };
            (this.unread_prefix, this.unread) = (io::Cursor::new(prefix(&message)), message);
        }
        let mut unread = (&mut this.unread_prefix).chain(&mut this.unread);
        let len = unread.remaining().min(buffer.remaining());
        unread.copy_to_slice(buffer.initialize_unfilled_to(len));
        buffer.advance(len);
        if this.unread.is_empty() {
            // Even an empty part keeps tungstenite from using its buffer again.
            this.unread = Bytes::new();
        }
        Poll::Ready(Ok(()))
    }
}

impl<Io: AsyncRead + AsyncWrite + Unpin> AsyncWrite for Transport<Io> {
    /// Takes bytes up to the end of one message.
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, partial, .. } = self.get_mut();
        let mut stream = Pin::new(stream);
        ready!(stream.as_mut().poll_ready(cx)).map_err(to_io_error)?;
        let whole = prefixed_len(if partial.is_empty() { bytes } else { partial });
        let len = bytes.len().min(whole.unwrap_or(PREFIX) - partial.len());
        partial.extend_from_slice(&bytes[..len]);
        if prefixed_len(partial) == Some(partial.len()) {
            let message = Bytes::from(mem::take(partial)).slice(PREFIX..);
            stream.start_send(Message::Binary(message)).map_err(to_io_error)?;
        }
        Poll::Ready(Ok(len))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx).map_err(to_io_error)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_close(cx).map(|closed| match closed {
            Ok(()) | Err(WsError::AlreadyClosed) => Ok(()),
            Err(error) => Err(to_io_error(error)),
        })
    }
}

pub(super) fn to_io_error(error: WsError) -> io::Error {
    let kind = match error {
        WsError::Io(error) => return error,
        WsError::Capacity(CapacityError::MessageTooLong { size, max_size }) => {
            return Error::TooLarge { size, limit: max_size }.through_transport();
        }
        WsError::WriteBufferFull(_) => {
            return io::Error::other("a message does not fit the WebSocket's write buffer");
        }
        WsError::ConnectionClosed
        | WsError::AlreadyClosed
        | WsError::Protocol(ProtocolError::SendAfterClosing) => ErrorKind::BrokenPipe,
        WsError::Protocol(ProtocolError::ResetWithoutClosingHandshake) => ErrorKind::UnexpectedEof,
        _ => ErrorKind::InvalidData,
    };
    io::Error::new(kind, error)
}
