//! Transforms.

use super::*;

specimens! { ALL in Be, ():
    struct Stuffed(#[packet(until = 0, via = Cobs)] Vec<u8>, #[packet(until = 0xc0, via = Slip)] (u32, String));
    struct Measured(#[packet(len = varint, via = Cobs, count = u8)] Vec<u16>, #[packet(len = rest, via = Slip)] Vec<u8>);
    struct Masked(#[packet(slot(size = varint, n = u8))] [u8; 3], #[packet(len = size, via = Xor(_0), count = n)] Vec<String>);
    struct Trimmed(#[packet(len = u8, via = TrimZeros)] (u16, (bool, u32)), #[packet(len = u8, via = TrimZeros)] Option<[u8; 3]>);
    struct Optional(#[packet(until = 0, via = Cobs)] Option<u16>, #[packet(none = 0xff, len = u8, via = Xor([1]))] Option<String>, #[packet(when = remaining, len = rest, via = Cobs)] Option<u8>);
    struct Items(#[packet(item(until = 0, via = Cobs))] Vec<Option<Masked>>, #[packet(len = u8, via = Xor([1, 2]), align = 4, magic = b"\x01")] Box<String>);
    struct Terminated(#[packet(until = b"\x01\x01", via = Xor([1]))] Vec<u8>, #[packet(until(0, or_end), via = Cobs)] u16, #[packet(len = rest)] Vec<u8>);
    #[packet(checksum(repr = u8, with = SUM, none = 0))]
    struct Summed(#[packet(length(repr = varint, over = _0..=_1), until = 0, via = Cobs)] Stuffed, #[packet(len = rest, via = Xor([9]))] String);
    enum Onion { Core(bool), Cobs(#[packet(until = 0, via = Cobs)] Box<Onion>), Xor(#[packet(len = varint, via = Xor([3]))] Box<Onion>) }
}

pub const INFLATING: &[Specimen] = &[
    Specimen::inflating::<TrimmedList>(),
    #[cfg(feature = "flate")]
    Specimen::inflating::<flate::Compressed>(),
    #[cfg(feature = "flate")]
    Specimen::inflating::<flate::Twice>(),
];

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Be)]
struct TrimmedList(#[packet(len = varint, via = TrimZeros, count = u16)] Vec<Option<u16>>);

#[cfg(feature = "flate")]
mod flate {
    use super::*;
    use miaonet_schema::transform::{Deflate, Gzip, Zlib};

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    pub enum Compressed {
        Bare(#[packet(len = rest, via = Deflate)] Vec<String>),
        Zlib(#[packet(len = varint, via = Zlib, count = u8)] Vec<u16>),
        Gzip(#[packet(slot(n = u8), len = u16, via = Gzip, count = n)] Vec<Option<u8>>),
    }

    #[derive(Packet, Debug, PartialEq)]
    #[packet(format = Be)]
    pub struct Twice(#[packet(len = varint, via = Deflate)] Compressed);
}
