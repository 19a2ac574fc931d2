//! Types that use ranges, transforms, codecs, bit streams and the smaller attributes, alone and mixed
//! with the rest. The fuzz targets and the conformance corpus include these files too, so they may
//! use only `specimen`.

#![allow(clippy::box_collection, clippy::type_complexity, reason = "odd on purpose")]

mod bit_streams;
pub mod codecs;
mod ranges;
mod smaller;
mod transforms;

use crate::specimen::*;
use miaonet_schema::Error;
use miaonet_schema::checksum::{INTERNET, SUM, XOR};
use miaonet_schema::prelude::*;
use miaonet_schema::transform::{Cobs, Slip, TrimZeros, Xor};

pub fn all() -> impl Iterator<Item = &'static Specimen> {
    let groups: &[&[Specimen]] = &[
        ranges::LENGTHS,
        ranges::CHECKSUMS,
        #[cfg(feature = "crc")]
        ranges::CRCS,
        transforms::ALL,
        transforms::INFLATING,
        codecs::ALL,
        bit_streams::big::ALL,
        bit_streams::little::ALL,
        smaller::ALL,
        smaller::LOSSY,
    ];
    groups.iter().copied().flatten()
}

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8), max_depth = 12, max_memory = 65536)]
struct Be;

#[derive(Format)]
#[format(endian = little, tag = varint)]
struct Le;
