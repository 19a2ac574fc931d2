//! The protocols that the tests share, and a stream that arrives in random pieces.

use fastrand::Rng;
use miaonet_schema::prelude::*;
use miaonet_schema::stream::{Deframer, Error};

pub fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

/// `fe`, the length of what follows, a body, and the sum of all before it.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(magic = [0xfe], frame(len = u8), checksum(repr = u8, with = sum))]
pub struct Serial(#[packet(len = rest)] pub Vec<u8>);

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, frame(tag = u8, len = varint))]
pub enum Message {
    Ping,
    Say(#[packet(len = rest)] String),
    Switch(bool, u16),
}

/// No frame: its end is only found by decoding it.
#[derive(Packet, Clone, Debug, PartialEq)]
pub struct Greeting {
    #[packet(until = 0)]
    pub name: String,
    pub lucky_numbers: Vec<u16>,
}

pub fn word(rng: &mut Rng) -> String {
    let longest = if rng.u8(..8) == 0 { 300 } else { 6 };
    (0..rng.usize(..longest)).map(|_| rng.char('a'..='ž')).collect()
}

pub fn message(rng: &mut Rng) -> Message {
    match rng.u8(..3) {
        0 => Message::Ping,
        1 => Message::Say(word(rng)),
        _ => Message::Switch(rng.bool(), rng.u16(..)),
    }
}

pub fn concatenated(packets: &[impl Encode]) -> Vec<u8> {
    packets.iter().flat_map(|packet| packet.to_bytes().unwrap()).collect()
}

/// All that `stream` gives in random pieces, up to its end or an error that stops it.
pub fn deframe<T: for<'de> DecodeWith<'de, C>, C>(
    frames: &mut Deframer<C>,
    mut stream: &[u8],
    rng: &mut Rng,
) -> Vec<Result<T, Error>> {
    let (longest, mut results) = ([1, 2, 5, 40, 5000][rng.usize(..5)], Vec::new());
    loop {
        let is_finished = stream.is_empty();
        if is_finished {
            frames.finish();
        } else {
            frames.push(stream.split_off(..rng.usize(..=longest).min(stream.len())).unwrap());
        }
        while let Some(result) = frames.next().transpose() {
            let stops = !matches!(result, Ok(_) | Err(Error::Skipped { .. }));
            results.push(result);
            if stops {
                return results;
            }
        }
        if is_finished {
            return results;
        }
    }
}

/// Like [`deframe`], where nothing may fail.
pub fn packets<T: for<'de> DecodeWith<'de, C>, C>(
    frames: &mut Deframer<C>,
    stream: &[u8],
    rng: &mut Rng,
) -> Vec<T> {
    deframe(frames, stream, rng).into_iter().map(Result::unwrap).collect()
}
