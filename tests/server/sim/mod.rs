//! A server in memory, with clients that check all that they are sent.
//!
//! It needs only `miaonet` and its two libraries, so a fuzz target can include it with `#[path]` and
//! feed its input to [`Simulation::step`].

mod random;
mod rig;
mod stock;

pub use self::random::Simulation;
pub use self::rig::*;
