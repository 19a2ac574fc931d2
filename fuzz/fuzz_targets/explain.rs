//! `explain`: it agrees with the decoder, and what it prints is only text.

#![no_main]

use miaonet_schema::checksum::SUM;
use miaonet_schema::explain;
use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::{BlockOffensivePacket, nbt};
use miaonet_schema::protocols::miaonet::MiaoPacket;
use miaonet_schema::transform::{Cobs, TrimZeros, Xor};

/// Bit runs in both orders, which the bundled protocols lack.
#[derive(Packet)]
#[packet(endian = big, tag = u3, frame(len = rest))]
enum Bits {
    Wide(#[packet(repr = i77)] i128, #[packet(item(repr = u3))] Vec<u8>),
    Mixed(
        #[packet(slot(has = u1), repr = u4)] u8,
        #[packet(when = has, endian = little, item(repr = u12))] Option<Vec<u16>>,
        #[packet(len = 6, pad = 0, encoding = utf16be)] String,
    ),
}

/// Ranges, transforms and bit streams, which they lack too.
#[derive(Packet)]
#[packet(endian = big)]
enum Layers {
    Stream(Stream),
    Stuffed(#[packet(until = 0, via = Cobs)] Box<Self>),
    Masked([u8; 1], #[packet(len = u8, via = Xor(_0))] Vec<Self>),
    Trimmed(#[packet(len = u8, via = TrimZeros)] Stream),
    Ranged(
        #[packet(length(repr = u8, over = ..))] Box<Self>,
        #[packet(checksum(repr = u8, with = SUM, over = .., none = 0), until(0, or_end))] String,
    ),
}

#[derive(Packet)]
#[packet(endian = big, bits)]
struct Stream(#[packet(repr = i5 / 4)] Option<f32>, #[packet(count = u3)] String);

fn check<T: for<'de> Decode<'de>>(bytes: &[u8]) {
    let explanation = explain::<T>(bytes);
    assert_eq!(explanation.error(), T::decode(bytes).err().as_ref());

    let end = explanation.spans().iter().fold(0, |end, span| {
        assert!(span.bits.start == end && span.bits.end >= end, "{span:?} does not follow {end}");
        span.bits.end
    });
    assert!(end == 8 * bytes.len() || explanation.error().is_some() && end <= 8 * bytes.len());

    let text = explanation.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    assert!(explanation.colored(true).to_string().len() >= text.len());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check::<BlockOffensivePacket>(input);
    check::<nbt::Compound>(input);
    check::<Bits>(input);
    check::<Layers>(input);
    check::<MiaoPacket>(&miaonet_fuzz::miaonet_frame(input));
});
