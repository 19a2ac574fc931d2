//! The crate's one error type.

use std::io;

use miaonet_schema::stream;

/// Why a packet was not received or sent. A clean end of the stream is `Ok(None)`, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The stream, or the datagram, ended in the middle of a packet.
    #[error("the input ended {received} bytes into a packet")]
    Truncated {
        /// How much of the packet had arrived.
        received: usize,
    },
    /// A packet is over the limit. An incoming one is refused as soon as its length is known.
    #[error("a packet of at least {size} bytes is over the limit of {limit}")]
    TooLarge {
        /// The least that the packet would take, with its header.
        size: usize,
        /// The limit, in bytes.
        limit: usize,
    },
    /// The peer's bytes do not decode. The error has the field's path and its offset in the packet.
    #[error("malformed packet: {0}")]
    Malformed(miaonet_schema::Error),
    /// A whole frame did not decode, and a connection that is
    /// [`skipping_malformed`](crate::Connection::skipping_malformed) goes on after it.
    #[error("skipped a malformed frame of {} bytes: {cause}", frame.len())]
    Skipped {
        /// The frame, with its header.
        frame: Vec<u8>,
        /// What is wrong with it.
        cause: miaonet_schema::Error,
    },
    /// The packet does not encode, and none of it was sent.
    ///
    /// A connection is still usable, unless the packet's type has a context: the failed attempt
    /// may have changed that, so the sending half is closed.
    #[error("cannot encode the packet: {0}")]
    Encode(miaonet_schema::Error),
    /// The peer reads too slowly: its [`Outbox`](crate::Outbox) passed its limit, or its connection
    /// its [backlog limit](crate::Connection::with_backlog_limit). The packet was not queued.
    #[error("more than {limit} bytes are waiting for the peer to read them")]
    Overflow {
        /// The limit, in bytes.
        limit: usize,
    },
    /// A handshake, a call or a close missed its deadline.
    #[error("timed out")]
    TimedOut,
    /// Every request ID is taken by a call that still waits for its response.
    #[error("every request ID is in use")]
    TooManyCalls,
    /// [`PeerLimits::peers`](crate::PeerLimits::peers) others have contexts, so a packet to or from
    /// a new peer was dropped.
    #[error("there is no room for another peer's contexts: the limit is {limit}")]
    TooManyPeers {
        /// The limit, in peers.
        limit: usize,
    },
    /// This half of the connection was closed, on purpose or by an earlier error.
    #[error("the connection is closed")]
    Closed,
    /// The transport failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// Lets a transport that reads whole messages report what is wrong with one.
    #[cfg(feature = "websocket")]
    pub(crate) fn through_transport(self) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, self)
    }

    pub(crate) fn from_transport(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

impl From<stream::SendError> for Error {
    #[cold]
    fn from(error: stream::SendError) -> Self {
        match error {
            stream::SendError::Encode(cause) => Self::Encode(cause),
            stream::SendError::Closed => Self::Closed,
        }
    }
}

impl From<stream::Error> for Error {
    #[cold]
    fn from(error: stream::Error) -> Self {
        match error {
            stream::Error::Truncated { received, .. } => Self::Truncated { received },
            stream::Error::TooLarge { size, limit } => Self::TooLarge { size, limit },
            stream::Error::Skipped { frame, cause } => Self::Skipped { frame, cause },
            other => Self::Malformed(other.into()),
        }
    }
}
