//! Framing: however the bytes are split, it gives the packets that a plain loop finds.

#![no_main]

use bytes::BytesMut;
use miaonet_fuzz::oracle::{Subject, memory_allowed, with_peak_memory};
use miaonet_fuzz::roll;
use miaonet_runtime::{Codec, Error};
use miaonet_schema::checksum::SUM;
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::nbt;
use miaonet_schema::protocols::miaonet::MiaoPacket;
use miaonet_schema::stream::Deframer;
use miaonet_schema::transform::Cobs;
use tokio_util::codec::Decoder;

/// The room that the codec may keep for its next read.
const READ_BUFFER: u64 = 256 << 10;

#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big, frame(tag = u8, len = varint - 1))]
enum Framed {
    Text(#[packet(until = 0)] String),
    #[packet(other)]
    Other(u8, #[packet(len = rest)] Vec<u8>),
}

#[derive(Packet, Debug, PartialEq)]
struct Unframed(#[packet(until = b"\r\n")] String, Vec<Option<u16>>);

/// Framed, with no `frame`.
#[derive(Packet, Debug, PartialEq)]
#[packet(magic = b"\xfe", checksum(repr = u8, with = SUM, none = 0))]
struct Ranged(#[packet(length(repr = u8, over = _1..=_1))] bool, #[packet(len = rest)] String);

#[derive(Packet, Debug, PartialEq)]
struct Stuffed(#[packet(until = 0, via = Cobs)] Vec<Option<u16>>);

/// Each packet's bytes, and whether the stream ended cleanly.
type Outcome = (Vec<Vec<u8>>, bool);

fn plain_loop<T: Subject<()>>(mut stream: &[u8], limit: usize) -> Outcome {
    let mut packets = Vec::new();
    while let Ok((packet, rest)) = T::decode_prefix(stream)
        && stream.len() - rest.len() <= limit
    {
        packets.push(packet.to_bytes().unwrap());
        stream = rest;
    }
    (packets, stream.is_empty())
}

fn through_codec<T: Subject<()>>(mut stream: &[u8], limit: usize, splits: &[u8]) -> Outcome {
    let mut codec = Codec::<T, T>::new().with_frame_limit(limit);
    let (mut buffer, mut packets) = (BytesMut::new(), Vec::new());
    let mut read_all = || -> Result<(), Error> {
        for split in splits.iter().cycle() {
            let len = stream.len().min(1 + usize::from(*split));
            buffer.extend_from_slice(stream.split_off(..len).unwrap());
            while let Some(packet) = codec.decode(&mut buffer)? {
                packets.push(packet.to_bytes().unwrap());
            }
            if stream.is_empty() {
                break;
            }
        }
        assert!(codec.decode_eof(&mut buffer)?.is_none(), "a whole packet was held back");
        Ok(())
    };
    let is_clean = read_all().is_ok();
    (packets, is_clean)
}

/// The packets that trying every position finds.
fn every_position<T: Subject<()>>(mut stream: &[u8], limit: usize) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    while !stream.is_empty() {
        let window = &stream[..stream.len().min(limit)];
        let used = T::decode_prefix(window).map_or(1, |(packet, rest)| {
            packets.push(packet.to_bytes().unwrap());
            window.len() - rest.len()
        });
        stream = &stream[used..];
    }
    packets
}

fn resynchronized<T: Subject<()>>(mut stream: &[u8], limit: usize, splits: &[u8]) -> Vec<Vec<u8>> {
    let (mut frames, mut packets) = (Deframer::new().with_limit(limit).resynchronizing(), vec![]);
    for split in splits.iter().cycle() {
        frames.push(stream.split_off(..stream.len().min(1 + usize::from(*split))).unwrap());
        if stream.is_empty() {
            frames.finish();
        }
        while let Some(packet) = frames.next::<T>().unwrap() {
            packets.push(packet.to_bytes().unwrap());
        }
        if stream.is_empty() {
            break;
        }
    }
    packets
}

fn check<T: Subject<()>>(stream: &[u8], limit: usize, splits: &[u8]) {
    let (outcome, peak) = with_peak_memory(|| through_codec::<T>(stream, limit, splits));
    assert_eq!(outcome, plain_loop::<T>(stream, limit));
    assert!(peak <= READ_BUFFER + memory_allowed(stream.len()), "it took {peak} bytes of memory");
    // Each position may take a decoding as long as the limit.
    let limit = limit.min(100);
    assert_eq!(resynchronized::<T>(stream, limit, splits), every_position::<T>(stream, limit));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let checks = [
        check::<MiaoPacket>,
        check::<Framed>,
        check::<Unframed>,
        check::<Ranged>,
        check::<Stuffed>,
        check::<nbt::Root>,
    ];
    let (check, limit) = (checks[roll(input, checks.len())], [8, 100, 1 << 20][roll(input, 3)]);
    if let Some((splits, stream)) = input.split_at_checked(4) {
        check(stream, limit, splits);
    }
});
