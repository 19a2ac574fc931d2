//! Generates the other end of a protocol from its layout.

pub mod session;
