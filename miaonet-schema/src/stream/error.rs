//! Why a stream gave no packet.

use crate::{ErrorKind, Unit};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt::{self, Display};

/// Why a [`Deframer`](super::Deframer) or a [`Scanner`](super::Scanner) gave no packet.
///
/// Only [`Skipped`](Self::Skipped) moves the stream on. After any other, the bytes are still there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input ended in the middle of a packet.
    Truncated {
        /// How much of the packet had come.
        received: usize,
        /// The field that was cut.
        cause: crate::Error,
    },
    /// A packet is over the limit. It is refused as soon as its length is known.
    TooLarge {
        /// The least that the packet would take, with its header.
        size: usize,
        /// The limit, in bytes.
        limit: usize,
    },
    /// The bytes do not decode.
    Malformed(crate::Error),
    /// A whole frame did not decode, and the stream goes on after it.
    #[cfg_attr(not(feature = "alloc"), non_exhaustive)]
    Skipped {
        /// The frame, with its header. Without `alloc`, see
        /// [`skipped_frame`](super::Deframer::skipped_frame).
        #[cfg(feature = "alloc")]
        frame: Vec<u8>,
        /// What is wrong with it.
        cause: crate::Error,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated { received, .. } => {
                write!(f, "the input ended {received} bytes into a packet")
            }
            Self::TooLarge { size, limit } => {
                write!(f, "a packet of at least {size} bytes is over the limit of {limit}")
            }
            Self::Malformed(cause) => write!(f, "malformed packet: {cause}"),
            #[cfg(not(feature = "alloc"))]
            Self::Skipped { cause } => write!(f, "skipped a malformed frame: {cause}"),
            #[cfg(feature = "alloc")]
            Self::Skipped { frame, cause } => {
                write!(f, "skipped a malformed frame of {} bytes: {cause}", frame.len())
            }
        }
    }
}

impl core::error::Error for Error {}

/// Keeps the cause, so that `?` works wherever it does for `decode`.
impl From<Error> for crate::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Truncated { cause, .. }
            | Error::Malformed(cause)
            | Error::Skipped { cause, .. } => cause,
            Error::TooLarge { size, limit } => {
                ErrorKind::AboveMax { found: size as i128, max: limit as i128, unit: Unit::Bytes }
                    .into()
            }
        }
    }
}

/// Why a [`Framer`](super::Framer) or an [`Emitter`](super::Emitter) took no packet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SendError {
    /// The packet does not encode.
    Encode(crate::Error),
    /// It was closed: on purpose, or because a packet that failed may have changed the context.
    Closed,
}

impl Display for SendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Encode(cause) => write!(f, "cannot encode the packet: {cause}"),
            Self::Closed => f.write_str("the sending side is closed"),
        }
    }
}

impl core::error::Error for SendError {}
