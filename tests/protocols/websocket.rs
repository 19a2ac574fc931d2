//! WebSocket frames (RFC 6455): escape values that select a wider length, and an optional mask.

use miaonet_schema::prelude::*;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = big)]
pub struct WebSocket;

#[derive(Packet, Clone, Copy, Debug, PartialEq, Deserialize)]
#[packet(format = WebSocket)]
#[serde(try_from = "u8")]
pub enum Opcode {
    Continuation,
    Text,
    Binary,
    Close = 8,
    Ping,
    Pong,
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = WebSocket, validate = Self::has_the_shortest_length)]
pub struct FrameHeader {
    #[packet(repr = u1)]
    pub fin: bool,
    #[packet(repr = u1)]
    pub rsv1: bool,
    #[packet(repr = u1)]
    pub rsv2: bool,
    #[packet(repr = u1)]
    pub rsv3: bool,
    #[packet(tag = u4)]
    pub opcode: Opcode,
    #[packet(slot(masked = u1), repr = u7)]
    len7: u8,
    #[packet(when = len7 == 126)]
    len16: Option<u16>,
    #[packet(when = len7 == 127, max = i64::MAX)]
    len64: Option<u64>,
    #[packet(when = masked)]
    pub mask_key: Option<[u8; 4]>,
}

impl FrameHeader {
    /// The header of a final frame with `len` bytes of payload.
    pub fn new(opcode: Opcode, len: u64, mask_key: Option<[u8; 4]>) -> Self {
        let (len7, len16, len64) = match len {
            0..=125 => (len as u8, None, None),
            126..=65_535 => (126, Some(len as u16), None),
            _ => (127, None, Some(len)),
        };
        let (fin, rsv1, rsv2, rsv3) = (true, false, false, false);
        Self { fin, rsv1, rsv2, rsv3, opcode, len7, len16, len64, mask_key }
    }

    pub fn payload_len(&self) -> u64 {
        self.len64.or(self.len16.map(u64::from)).unwrap_or(self.len7.into())
    }

    fn has_the_shortest_length(&self) -> Result<(), &'static str> {
        let shortest = Self::new(self.opcode, self.payload_len(), None);
        if self.len7 == shortest.len7 { Ok(()) } else { Err("the length has a shorter form") }
    }
}

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = WebSocket)]
pub struct Frame {
    #[serde(flatten)]
    pub header: FrameHeader,
    /// As on the wire, so masked if the header has a key.
    #[packet(len = header.payload_len())]
    pub payload: Vec<u8>,
}

impl Frame {
    /// A final frame that carries `data`.
    pub fn new(opcode: Opcode, data: &[u8], mask_key: Option<[u8; 4]>) -> Self {
        let header = FrameHeader::new(opcode, data.len() as u64, mask_key);
        Self { header, payload: mask(data, mask_key) }
    }

    /// The payload without its mask.
    pub fn data(&self) -> Vec<u8> {
        mask(&self.payload, self.header.mask_key)
    }
}

/// Puts a mask on, or takes it off.
fn mask(bytes: &[u8], key: Option<[u8; 4]>) -> Vec<u8> {
    let key = key.unwrap_or_default();
    bytes.iter().zip(key.iter().cycle()).map(|(byte, key)| byte ^ key).collect()
}
