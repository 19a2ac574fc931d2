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
//! A [`Scanner`] is the same without the buffer, for code that has one already.

mod deframer;
mod error;
mod extent;
mod scanner;
mod unread;

pub use deframer::Deframer;
pub use error::Error;
pub use scanner::Scanner;
pub use unread::Unread;
