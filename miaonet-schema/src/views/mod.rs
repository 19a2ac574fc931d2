//! What is made of a layout or a trace, for people and for tests. The codec uses none of it.

pub mod explain;
#[cfg(false)]
pub mod lock;
#[cfg(false)]
mod outline;
#[cfg(false)]
pub mod reference;
#[cfg(feature = "insta")]
pub mod snapshot;
