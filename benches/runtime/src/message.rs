//! One protocol, declared for both stacks: a `u32` length, a tag, and the fields.

use std::io::Cursor;

use binrw::io::NoSeek;
use binrw::{BinRead, BinWrite, binrw};
use bytes::{BufMut, Bytes, BytesMut};
use miaonet_schema::prelude::*;
use tokio_util::codec::{Encoder, LengthDelimitedCodec};

#[binrw]
#[brw(big)]
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, frame(len = u32))]
pub enum Message {
    #[brw(magic = 0u8)]
    Frame {
        id: u32,
        position: [f32; 2],
        animation: [u16; 2],
        scale: [f32; 2],
        flags: u16,
        #[br(if(flags & 8 != 0))]
        #[packet(when = flags & 8 != 0)]
        dashes: Option<u8>,
    },
    #[brw(magic = 1u8)]
    Chunk {
        id: u32,
        size: u32,
        #[br(count = size)]
        #[packet(count = size)]
        data: Vec<u8>,
    },
    #[brw(magic = 2u8)]
    Shared {
        id: u32,
        size: u32,
        #[br(count = size, map = |data: Vec<u8>| data.into())]
        #[bw(write_with = write_in_bulk)]
        #[packet(count = size)]
        data: Bytes,
    },
}

#[binrw::writer(writer)]
fn write_in_bulk(data: &Bytes) -> binrw::BinResult<()> {
    Ok(writer.write_all(data)?)
}

impl Message {
    /// A player's movement: 32 bytes on the wire.
    pub fn small() -> Self {
        let (position, animation, scale) = ([1.5, -2.0], [3, 7], [1.0, 1.0]);
        Self::Frame { id: 0, position, animation, scale, flags: 8, dashes: Some(2) }
    }

    pub fn chunk(size: u32) -> Self {
        Self::Chunk { id: 0, size, data: (0..size).map(|byte| byte as u8).collect() }
    }

    pub fn shared(size: u32) -> Self {
        Self::Shared { id: 0, size, data: (0..size).map(|byte| byte as u8).collect() }
    }

    pub fn call_id(&self) -> u32 {
        let (Self::Frame { id, .. } | Self::Chunk { id, .. } | Self::Shared { id, .. }) = self;
        *id
    }

    pub fn with_id(mut self, new_id: u32) -> Self {
        let (Self::Frame { id, .. } | Self::Chunk { id, .. } | Self::Shared { id, .. }) = &mut self;
        *id = new_id;
        self
    }

    /// The body by binrw. `scratch` spares it an allocation for each packet.
    pub fn to_body(&self, scratch: &mut BytesMut) -> Bytes {
        self.write(&mut NoSeek::new(scratch.writer())).unwrap();
        scratch.split().freeze()
    }

    pub fn from_body(body: &[u8]) -> Self {
        Self::read(&mut Cursor::new(body)).unwrap()
    }

    /// The whole frame by the usual stack.
    pub fn to_frame(&self, scratch: &mut BytesMut) -> Bytes {
        let mut frame = BytesMut::new();
        LengthDelimitedCodec::new().encode(self.to_body(scratch), &mut frame).unwrap();
        frame.freeze()
    }

    pub fn check_both_stacks_agree(&self) {
        let frame = self.to_frame(&mut BytesMut::new());
        assert_eq!(frame, self.to_bytes().unwrap());
        assert_eq!(Self::decode(&frame).unwrap(), *self);
        assert_eq!(Self::from_body(&frame[size_of::<u32>()..]), *self);
    }
}
