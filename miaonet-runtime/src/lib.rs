//! Moves [`miaonet_schema`] packets over tokio. It knows no particular protocol.
//!
//! | To | Use |
//! |---|---|
//! | send and receive on a stream | [`Connection`] |
//! | compress, encrypt or watch it | [`Layer`] |
//! | use WebSocket | `websocket`, with the feature of that name |
//! | send and receive over UDP | [`Datagrams`] |
//! | use tokio-util's `Framed` or `UdpFramed` | [`Codec`] |
//! | send without waiting, from anywhere | [`Outbox`], and its other half, [`Inbox`] |
//! | send one packet to many | [`Encoded`] |
//! | pair requests with responses | [`Request`] and [`Caller`] |
//! | accept peers, within limits | [`Acceptor`] |
//!
//! ```
//! use miaonet_runtime::Connection;
//! use miaonet_schema::prelude::*;
//!
//! #[derive(Packet, Debug, PartialEq)]
//! #[packet(frame(len = u16))]
//! struct Line(String);
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), miaonet_runtime::Error> {
//! let (near, far) = tokio::io::duplex(1024);
//! let mut near: Connection<Line, Line, _> = Connection::new(near);
//! let mut far: Connection<Line, Line, _> = Connection::new(far);
//!
//! near.send(&Line("miao".into())).await?;
//! near.shutdown().await?;
//! assert_eq!(far.recv().await?, Some(Line("miao".into())));
//! assert_eq!(far.recv().await?, None);
//! # Ok(())
//! # }
//! ```

#![forbid(unsafe_code)]

mod accept;
mod codec;
mod connection;
mod datagrams;
mod error;
mod linger;
mod outbox;
mod request;
mod socket;
#[cfg(feature = "websocket")]
pub mod websocket;

pub use accept::{Acceptor, Incoming, Limits, Listener, Refusal, listen};
pub use codec::Codec;
pub use connection::{ByteStream, Connection, Framing, Reader, Writer};
pub use datagrams::{Datagrams, PeerLimits};
pub use error::Error;
pub use miaonet_schema::stream::Layer;
pub use outbox::{Encoded, Inbox, Outbox, OutboxConfig, Sent};
pub use request::{Caller, Request, Unsolicited};
pub use tokio_util::sync::CancellationToken;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: a panic in one user's code must not spread to the others that share the
/// lock, and every value that this crate guards stays consistent across a panic.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
