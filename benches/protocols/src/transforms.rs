//! A field with `via`, beside calling the transform's library by hand around the same derived value.

use crate::harness::{Bench, Codec, Derived, Error, Result, Workload, hand_written, is_wanted};
use crate::rng::Rng;
use flate2::{Compression, bufread::ZlibDecoder, write::ZlibEncoder};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Cobs, Zlib};
use std::io::{Read, Write};

#[derive(Packet, Clone, Debug, PartialEq)]
struct Reading {
    sensor: u8,
    time: u32,
    samples: Vec<u16>,
}

impl Reading {
    fn generate(rng: &mut Rng) -> Self {
        let samples = rng.list(4, 32, |rng| rng.range(0, 1023) as u16);
        Self { sensor: rng.range(0, 7) as u8, time: rng.range(0, 1 << 24) as u32, samples }
    }
}

#[derive(Packet, Clone, Debug, PartialEq)]
struct Stuffed(#[packet(until = 0, via = Cobs)] Reading);

impl Workload for Stuffed {
    const NAME: &str = "cobs";
    const BATCH: usize = 2048;

    fn generate(rng: &mut Rng) -> Self {
        Self(Reading::generate(rng))
    }
}

fn stuff(Stuffed(reading): &Stuffed, out: &mut Vec<u8>) -> Result<()> {
    let (plain, start) = (reading.to_bytes().map_err(invalid)?, out.len());
    out.resize(start + cobs::max_encoding_length(plain.len()), 0);
    let len = cobs::encode(&plain, &mut out[start..]);
    out.truncate(start + len);
    out.push(0);
    Ok(())
}

fn unstuff(input: &[u8]) -> Result<Stuffed> {
    let mut plain = input[..memchr::memchr(0, input).ok_or(Error::Truncated)?].to_vec();
    let len = cobs::decode_in_place(&mut plain).map_err(invalid)?;
    Reading::decode(&plain[..len]).map(Stuffed).map_err(invalid)
}

#[derive(Packet, Clone, Debug, PartialEq)]
struct Log(Vec<Reading>);

#[derive(Packet, Clone, Debug, PartialEq)]
struct Compressed(#[packet(len = rest, via = Zlib)] Log);

impl Workload for Compressed {
    const NAME: &str = "zlib";
    const BATCH: usize = 32;

    fn generate(rng: &mut Rng) -> Self {
        Self(Log(rng.list(20, 200, Reading::generate)))
    }
}

fn compress(Compressed(log): &Compressed, out: &mut Vec<u8>) -> Result<()> {
    let mut encoder = ZlibEncoder::new(out, Compression::default());
    encoder.write_all(&log.to_bytes().map_err(invalid)?).map_err(invalid)?;
    encoder.try_finish().map_err(invalid)
}

fn decompress(input: &[u8]) -> Result<Compressed> {
    const MAX_MEMORY: u64 = 16 << 20;

    let mut plain = Vec::with_capacity(4 * input.len());
    ZlibDecoder::new(input).take(MAX_MEMORY).read_to_end(&mut plain).map_err(invalid)?;
    Log::decode(&plain).map(Compressed).map_err(invalid)
}

fn invalid<E>(_: E) -> Error {
    Error::Invalid
}

struct ByHand;

hand_written!(ByHand {
    Stuffed => stuff, unstuff;
    Compressed => compress, decompress;
});

fn rows<W: Workload>()
where
    ByHand: Codec<W>,
    Derived: Codec<W>,
{
    if !is_wanted(W::NAME) {
        return;
    }
    let bench = Bench::<W>::new::<ByHand>("by hand").add::<Derived>("miaonet");
    let times = bench.check_validation::<Derived>().cases.run(100);
    for operation in ["encode", "decode"] {
        let [ours, by_hand] = ["miaonet", "by hand"].map(|name| times.best(operation, &[name]));
        println!("| {} {operation} | {ours:.1} | {by_hand:.1} | {:.2} |", W::NAME, ours / by_hand);
    }
}

pub fn run() {
    println!("| ns a message | miaonet | by hand | time over by hand |\n|---|--:|--:|--:|");
    rows::<Stuffed>();
    rows::<Compressed>();
}
