//! Framing: however the bytes are split, and whatever the options and layers, it gives the packets
//! that a plain loop finds.

#![no_main]

mod receiver;

use bytes::BytesMut;
use miaonet_fuzz::oracle::{Subject, memory_allowed, with_peak_memory};
use miaonet_fuzz::{roll, stuffed};
use miaonet_runtime::{Codec, Error};
use miaonet_schema::checksum::SUM;
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::nbt;
use miaonet_schema::protocols::miaonet::MiaoPacket;
use miaonet_schema::stream::{Framer, Layer};
use miaonet_schema::transform::Cobs;
use tokio_util::codec::Decoder;

use receiver::{ARRAY, Found, Receiver, Recovery, Switch};

/// The room that may be kept for the next read, with a decompressor's window.
const BUFFERS: u64 = 256 << 10;
const LARGE_LIMIT: usize = 16 << 10;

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

/// What `Layer::zlib` takes.
#[derive(Packet, Debug, PartialEq)]
#[packet(frame(len = varint))]
struct Compressible(bool, #[packet(len = rest)] Vec<u8>);

/// Each packet's bytes, and whether the stream ended cleanly.
type Outcome = (Vec<Vec<u8>>, bool);

/// The packets from the start of `stream` on. After bad bytes it stops, or tries the next position.
fn plain_loop<T: Subject<()>>(mut stream: &[u8], limit: usize, goes_on: bool) -> Outcome {
    let mut packets = Vec::new();
    while !stream.is_empty() {
        let window = &stream[..stream.len().min(limit)];
        match T::decode_prefix(window) {
            Ok((packet, rest)) => {
                packets.push(packet.to_bytes().unwrap());
                stream = &stream[window.len() - rest.len()..];
            }
            Err(_) if goes_on => stream = &stream[1..],
            Err(_) => break,
        }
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

fn in_bounded_memory<R>(stream: &[u8], run: impl FnOnce() -> R) -> R {
    let (outcome, peak) = with_peak_memory(run);
    assert!(peak <= BUFFERS + memory_allowed(stream.len()), "it took {peak} bytes of memory");
    outcome
}

fn check_without_layers<T: Subject<()>>(stream: &[u8], receiver: Receiver<'_>) {
    let Receiver { limit, splits, recovery, .. } = receiver;
    let strict = plain_loop::<T>(stream, limit, false);
    assert_eq!(in_bounded_memory(stream, || through_codec::<T>(stream, limit, splits)), strict);

    let found = in_bounded_memory(stream, || receiver.on_heap::<T>(stream, &[]));
    let outcome = (found.packets.clone(), found.is_clean);
    match recovery {
        Recovery::Stop => assert_eq!(outcome, strict),
        Recovery::SkipByte => assert_eq!(outcome, plain_loop::<T>(stream, limit, true)),
        Recovery::SkipFrame => assert!(found.packets.starts_with(&strict.0)),
    }
    assert!(!found.is_clean || found.bytes_used == stream.len() as u64, "bytes went uncounted");
    assert_eq!(found, receiver.unsplit().on_heap::<T>(stream, &[]));
    if limit <= ARRAY {
        assert_eq!(receiver.in_array::<T>(stream), Found { tapped: Vec::new(), ..found });
    }
}

/// The wire's bytes for `packets`, or `None` if a transform does not take their type.
fn send<T: Subject<()>>(packets: &[Vec<u8>], switches: &[Switch]) -> Option<Vec<u8>> {
    let mut frames = Framer::new();
    for (count, packet) in packets.iter().enumerate() {
        Switch::layers_after(switches, count).for_each(|layer| frames.set_layer(layer));
        frames.push::<T, T>(&T::decode(packet).unwrap()).ok()?;
    }
    Some(frames.pending().into())
}

fn check_with_layers<T: Subject<()>>(
    stream: &[u8],
    receiver: Receiver<'_>,
    switches: &[Switch],
    (damage_at, damage): (usize, u8),
) {
    let check_any_bytes = |bytes: &[u8]| {
        let found = in_bounded_memory(bytes, || receiver.on_heap::<T>(bytes, switches));
        assert_eq!(found, receiver.unsplit().on_heap::<T>(bytes, switches));
    };
    check_any_bytes(stream);

    let (mut packets, _) = plain_loop::<T>(stream, receiver.limit, false);
    packets.retain(|packet| packet.len() <= receiver.limit);
    let Some(mut wire) = send::<T>(&packets, switches) else { return };
    let found = receiver.on_heap::<T>(&wire, switches);
    assert_eq!((&found.packets, found.is_clean), (&packets, true));
    assert_eq!(found.tapped, packets.get(receiver.tap_after..).unwrap_or_default());

    // A mutation seldom makes a sound compressed frame, so this starts from one.
    if let Some(byte) = wire.get_mut(damage_at) {
        *byte ^= damage;
        check_any_bytes(&wire);
    }
}

fn check<T: Subject<()>>(input: &mut &[u8]) {
    let recovery = [Recovery::Stop, Recovery::SkipFrame, Recovery::SkipByte][roll(input, 3)];
    // When resynchronizing, each position may take a decoding as long as the limit.
    let limit =
        [8, ARRAY, LARGE_LIMIT][roll(input, 3 - usize::from(recovery == Recovery::SkipByte))];
    let layers: [fn(u8) -> Layer; 3] =
        [|threshold| Layer::zlib(threshold.into()), |_| Layer::transform(stuffed::Stuffed), cipher];
    let switches = Vec::from_iter((0..roll(input, 4)).map(|_| Switch {
        after: roll(input, 6),
        layer: layers[roll(input, layers.len())],
        setting: roll(input, 256) as u8,
    }));
    let (tap_after, damage) = (roll(input, 8), (roll(input, 256), roll(input, 256) as u8));
    let Some((splits, stream)) = input.split_at_checked(4) else { return };
    let receiver = Receiver { limit, recovery, splits, tap_after };
    if switches.is_empty() {
        check_without_layers::<T>(stream, receiver);
    } else {
        check_with_layers::<T>(stream, receiver, &switches, damage);
    }
}

/// A byte that it misses, or sees twice, garbles all that follows.
fn cipher(mut key: u8) -> Layer {
    Layer::cipher(move |bytes| {
        for byte in bytes {
            key = key.wrapping_mul(5).wrapping_add(1);
            *byte ^= key;
        }
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let checks = [
        check::<MiaoPacket>,
        check::<Framed>,
        check::<Unframed>,
        check::<Ranged>,
        check::<Stuffed>,
        check::<Compressible>,
        check::<nbt::Root>,
    ];
    checks[roll(input, checks.len())](input);
});
