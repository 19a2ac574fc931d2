//! Assertions, and a context that counts the fields that reach it.

use crate::support::hex;
use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output, explain};
use std::fmt::Debug;

/// Asserts the rows that `explain` prints under its title, with one space between columns.
#[track_caller]
pub fn shows<T: Decode<'static>>(bytes: &str, rows: &[&str]) {
    let text = explain::<T>(hex(bytes)).to_string();
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(text.lines().skip(1).map(squeeze).collect::<Vec<_>>(), rows);
}

/// Asserts that `bytes`, which no encoder need write, decode to `value`.
#[track_caller]
pub fn reads<T: Decode<'static> + PartialEq + Debug>(bytes: &str, value: T) {
    assert_eq!(T::decode(hex(bytes)), Ok(value));
}

/// Asserts that `value`, which need not come back the same, encodes to `bytes`.
#[track_caller]
pub fn writes(value: impl Encode, bytes: &str) {
    assert_eq!(value.to_bytes().map(hex::encode), Ok(bytes.replace(' ', "")));
}

#[derive(Debug, Default, PartialEq)]
pub struct Reads(pub usize);

#[derive(Format)]
#[format(endian = big, context = Reads, text(len = u8), list(count = u8))]
pub struct Counting;

/// A byte that counts itself in the context as it is read.
pub struct Counted;

impl EncodeAs<Reads> for Counted {
    type Value = u8;

    fn encode(byte: &u8, out: &mut Output<'_>, _: &mut Reads) -> Result<(), Error> {
        out.bytes(&[*byte])
    }
}

impl DecodeAs<'_, Reads> for Counted {
    fn decode(input: &mut Input<'_>, reads: &mut Reads) -> Result<u8, Error> {
        reads.0 += 1;
        input.array().map(|[byte]| byte)
    }
}

pub fn counted_bytes(value: &impl EncodeWith<Reads>) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode_with(&mut bytes, &mut Reads(0)).unwrap();
    bytes
}
