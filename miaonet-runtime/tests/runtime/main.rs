//! The runtime's tests. They use in-memory pipes and paused time, except where a socket is the point.

mod accept;
mod backlog;
mod borrowed;
mod connection;
mod context;
mod datagrams;
mod envelope;
mod layers;
mod memory;
mod noise;
mod outbox;
mod peers;
mod requests;
mod sharing;
mod sockets;
mod splits;
mod stateful;
mod support;
mod tls;
#[cfg(feature = "websocket")]
mod websocket;
