//! The command line for any protocol.

pub mod json;
pub mod laws;
pub mod sample;
mod text;

pub use miaonet_schema::reflect::{Reflect, Value, from_value, to_value};

pub use self::sample::{samples, samples_with};
pub use self::text::{Plain, is_control};
