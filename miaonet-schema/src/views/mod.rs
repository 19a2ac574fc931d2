//! What is made of a layout or a trace, for people and for tests. The codec uses none of it.

pub mod explain;
pub mod lock;
mod outline;
pub mod reference;
#[cfg(feature = "insta")]
pub mod snapshot;
