//! Finds the packets in a stream of bytes, with no I/O.
//!
//! Push bytes into a [`Deframer`] as they come, and take out the packets that are whole:
//!
//! ```
//! use miaonet_schema::prelude::*;
//! use miaonet_schema::stream::Deframer;
//!
//! #[derive(Packet, Debug, PartialEq)]
//! #[packet(frame(len = u8))]
//! struct Line<'a>(#[packet(len = rest)] &'a str);
//!
//! let mut frames = Deframer::new();
//! frames.push(b"\x04mi");
//! assert_eq!(frames.next::<Line<'_>>()?, None);
//! frames.push(b"ao\x03");
//! assert_eq!(frames.next()?, Some(Line("miao")));
//! # Ok::<(), miaonet_schema::stream::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | receive, or send, with no I/O | [`Deframer`], [`Framer`] |
//! | do so in a buffer of your own | [`Scanner`], [`Emitter`] |
//! | do so with no allocator | [`Deframer::fixed`] |
//! | compress, encrypt or watch a stream | `Layer` |
//! | talk over `std::io`, or embedded-io | `BlockingConnection`, `EmbeddedConnection` |

#[cfg(any(feature = "std", feature = "embedded-io"))]
mod connection;
mod deframer;
mod error;
mod extent;
mod fixed;
mod framer;
#[cfg(feature = "alloc")]
mod heap;
mod memory;
mod scanner;

#[cfg(feature = "std")]
pub use connection::BlockingConnection;
#[cfg(feature = "embedded-io")]
pub use connection::EmbeddedConnection;
#[cfg(any(feature = "std", feature = "embedded-io"))]
pub use connection::{Connection, ConnectionError};
pub use deframer::{Attempt, Deframer};
pub use error::{Error, SendError};
pub use extent::assert_delimited;
pub use fixed::Fixed;
pub use framer::{Emitter, Framer};
#[cfg(feature = "alloc")]
pub use heap::{BoxedTransform, Cipher, FrameTransform, Heap, Layer, Tap};
pub use memory::Memory;
pub use scanner::Scanner;

#[cfg(feature = "alloc")]
type DefaultMemory = Heap;
#[cfg(not(feature = "alloc"))]
type DefaultMemory = Fixed<0>;
