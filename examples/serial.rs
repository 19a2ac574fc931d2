//! MAVLink 2 on a noisy serial line, with no tokio.
//!
//! `cargo run --example serial` reads a short recording, with noise added.
//! `cargo run --example serial -- PATH` reads a file, or a port that `stty` has set up.

use std::error::Error;
use std::fs::File;
use std::io::Read;

use hex_literal::hex;
use miaonet_schema::checksum::CRC_16_MCRF4XX;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::BlockingConnection;
use miaonet_schema::transform::TrimZeros;

/// A false start that claims more than this is not waited for.
const LARGEST_FRAME: usize = 280;

/// The frames are from pymavlink.
pub(crate) const RECORDING: &[u8] = &hex!(
    "0351 04035c82"                              // the end of a frame from before the port opened
    "fd0900000001010000000500000002035104035c82"
    "fd 04"                                      // a false start, which overlaps the next frame
    "fd0200000c01011e00002c013052"
    "fd0900000001010000000500000002035004035c82" // one bit flipped
    "fd f0"                                      // a false start that claims more than ever comes
    "fd1c00000a01011e000040e201000000803e000000bf000049400000803c000000bd0000c03f75d8"
);

#[derive(Format)]
#[format(endian = little, tag = u24)]
struct Mavlink;

#[derive(Packet)]
#[packet(format = Mavlink, magic = [0xfd])]
struct Frame {
    #[packet(slot(size = u8, signed = u8))]
    compat_flags: u8,
    seq: u8,
    system: u8,
    component: u8,
    #[packet(slot(id = u24), tag = id, len = size, via = TrimZeros)]
    message: Message,
    #[packet(checksum(repr = u16, with = crc, over = size..=message), when = signed)]
    signature: Option<[u8; 13]>,
}

/// A frame with any other message cannot be checked, and is skipped like noise.
#[derive(Packet, Debug)]
#[packet(format = Mavlink)]
enum Message {
    #[packet(id = 0)]
    Heartbeat { custom_mode: u32, kind: u8, autopilot: u8, base_mode: u8, status: u8, version: u8 },
    #[packet(id = 30)]
    Attitude { millis: u32, angles: [f32; 3], rates: [f32; 3] },
}

/// Each message adds a byte of its own, which is never sent.
fn crc(bytes: &[u8]) -> u16 {
    let extra = if bytes[6] == 0 { 50 } else { 39 };
    CRC_16_MCRF4XX.of([bytes, &[extra]])
}

pub(crate) fn print_messages(port: impl Read) -> Result<(), Box<dyn Error>> {
    let line = BlockingConnection::<Frame, (), _>::new(port);
    let mut line = line.with_frame_limit(LARGEST_FRAME).resynchronizing();
    while let Some(Frame { seq, message, .. }) = line.recv()? {
        println!("#{seq} {message:?}");
    }
    println!("skipped {} bytes", line.incoming().bytes_skipped());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args_os().nth(1) {
        Some(path) => print_messages(File::open(path)?),
        None => print_messages(RECORDING),
    }
}
