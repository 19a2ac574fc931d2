//! Framing with no I/O.

mod connections;
mod contexts;
mod delimited;
mod fixed;
mod framing;
#[cfg(feature = "flate")]
mod layers;
mod noise;
mod skipping;
mod stuffed;
mod support;
