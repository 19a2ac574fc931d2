use miaonet_schema::prelude::*;
use miaonet_schema::{Error, Trace};
use std::fmt::Debug;

#[derive(Format)]
#[format(endian = little, text(len = u8), list(count = u8))]
pub struct Le;

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8))]
pub struct Be;

pub fn hex(text: &str) -> &'static [u8] {
    hex::decode(text.replace(' ', "")).unwrap().leak()
}

/// Asserts that `value` and `bytes` give each other, through every interface.
#[track_caller]
pub fn wire<T: Encode + Decode<'static> + PartialEq + Debug>(value: T, bytes: &str) {
    let bytes = hex(bytes);
    assert_eq!(hex::encode(value.to_bytes().unwrap()), hex::encode(bytes));
    assert_eq!(value.encoded_len().unwrap(), bytes.len());
    assert!(T::FIXED_LEN.is_none_or(|len| len == bytes.len()));
    // A full buffer and a roomy one take different paths.
    for capacity in [1, bytes.len() + 64] {
        let mut out = bytes::BytesMut::with_capacity(capacity);
        out.extend_from_slice(b"\xaa");
        value.encode(&mut out).unwrap();
        assert_eq!((out[0], &out[1..]), (0xaa, bytes));
    }
    assert_eq!(T::decode(bytes).unwrap(), value);

    let trace = Trace::of::<T, ()>(bytes, &mut ());
    assert_eq!(trace.error, None);
    assert_eq!(trace.spans.last().map_or(0, |span| span.bits.end), 8 * bytes.len());
    assert!(T::layout().min_len <= bytes.len());

    for cut in (0..bytes.len()).filter(|_| !T::OPEN_ENDED) {
        let error = T::decode(&bytes[..cut]).unwrap_err();
        assert!(
            error.needed().is_some_and(|needed| (1..=bytes.len() - cut).contains(&needed)),
            "{cut}: {error}"
        );
    }
}

#[track_caller]
pub fn malformed<T: Decode<'static> + Debug>(bytes: &str, message: &str) -> Error {
    let error = T::decode(hex(bytes)).unwrap_err();
    assert_eq!(error.to_string(), message);
    error
}

/// Asserts that `value` does not encode, and that trying leaves the output as it was.
#[track_caller]
pub fn unencodable<T: Encode>(value: T, path: &str, cause: &str) {
    let mut out = Vec::with_capacity(4096);
    out.push(7);
    let error = value.encode(&mut out).unwrap_err();
    assert_eq!((error.path(), &*error.kind().to_string()), (path, cause));
    assert_eq!(out, [7]);
    assert_eq!(value.encoded_len(), Err(error));
}
