//! The runtime's tests. They use in-memory pipes and paused time, except where a socket is the point.

mod accept;
mod connection;
mod context;
mod datagrams;
mod envelope;
mod memory;
mod outbox;
mod requests;
mod splits;
mod support;
