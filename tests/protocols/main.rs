//! Real protocols, against bytes that other programs wrote.
//!
//! Each module but `checks` stands alone, as a starting point to copy. It derives `Deserialize` only
//! so that the checks can read the expected values.

mod checks;
mod dns;
mod ipv4;
mod kafka;
mod mavlink;
mod minecraft;
mod mqtt;
mod postgres;
mod rcon;
mod serial;
mod small;
mod websocket;
