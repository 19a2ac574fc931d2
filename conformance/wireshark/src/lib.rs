//! Makes captures, and runs generated dissectors on them in the real tshark.

mod capture;
mod pdml;
mod tshark;

pub use capture::{Capture, Connection, MAX_PAYLOAD};
pub use pdml::Item;
pub use tshark::Plugin;
