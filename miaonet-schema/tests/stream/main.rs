//! Framing with no I/O.

mod contexts;
mod framing;
mod noise;
mod skipping;
mod support;
