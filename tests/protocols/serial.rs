//! COBS and SLIP, which keep one byte out of the data so that it can end a frame on a serial line.
//!
//! The payload is bytes here, but any type can stand in its place.

use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Cobs, Slip};
use serde::Deserialize;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(list(len = rest))]
pub struct CobsFrame {
    #[packet(until = 0, via = Cobs)]
    pub payload: Vec<u8>,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(list(len = rest))]
pub struct SlipFrame {
    #[packet(until = 0xc0, via = Slip)]
    pub payload: Vec<u8>,
}
