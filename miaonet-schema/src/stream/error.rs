//! Why a stream gave no packet.

use crate::{ErrorKind, Unit};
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
    Skipped {
        /// The frame, with its header.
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
