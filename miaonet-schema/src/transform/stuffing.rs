//! Transforms that keep one byte out of the data, so that it can end a frame.

use super::Transform;
use crate::error::{Error, ErrorKind};
use crate::layout::TransformKind;
use alloc::vec::Vec;
use memchr::{memchr, memchr2};

/// Consistent Overhead Byte Stuffing. It has no zeros, so it goes with `until = 0`.
#[derive(Clone, Copy, Debug)]
pub struct Cobs;

impl Transform for Cobs {
    const INFLATES: bool = false;
    const KIND: TransformKind = TransformKind::Cobs;

    #[inline]
    fn encode(&self, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        let most = cobs::max_encoding_length(plain.len());
        *out = Vec::with_capacity(most);
        out.resize(most, 0);
        let len = cobs::encode(plain, out);
        out.truncate(len);
        Ok(())
    }

    #[inline]
    fn decode(&self, stored: &[u8], out: &mut Vec<u8>, _: usize) -> Result<(), Error> {
        *out = stored.to_vec();
        // The library would stop at a zero, and take what came before it for the whole.
        let report =
            cobs::decode_in_place_report(out).ok().filter(|it| it.parsed_size() == stored.len());
        out.truncate(report.ok_or(ErrorKind::BadTransform("COBS"))?.frame_size());
        Ok(())
    }
}

/// The escapes of RFC 1055. It has no `0xc0`, so it goes with `until = 0xc0`.
#[derive(Clone, Copy, Debug)]
pub struct Slip;

const END: u8 = 0xc0;
const ESCAPE: u8 = 0xdb;
const ESCAPED_END: u8 = 0xdc;
const ESCAPED_ESCAPE: u8 = 0xdd;

impl Transform for Slip {
    const INFLATES: bool = false;
    const KIND: TransformKind = TransformKind::Slip;

    fn encode(&self, mut plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        out.reserve(plain.len() + plain.len() / 32 + 4);
        while let Some(at) = memchr2(END, ESCAPE, plain) {
            out.extend_from_slice(&plain[..at]);
            out.extend([ESCAPE, if plain[at] == END { ESCAPED_END } else { ESCAPED_ESCAPE }]);
            plain = &plain[at + 1..];
        }
        out.extend_from_slice(plain);
        Ok(())
    }

    fn decode(&self, mut stored: &[u8], out: &mut Vec<u8>, _: usize) -> Result<(), Error> {
        let malformed = || Err(ErrorKind::BadTransform("SLIP").into());
        if memchr(END, stored).is_some() {
            return malformed();
        }
        out.reserve_exact(stored.len());
        while let Some(at) = memchr(ESCAPE, stored) {
            out.extend_from_slice(&stored[..at]);
            out.push(match stored.get(at + 1) {
                Some(&ESCAPED_END) => END,
                Some(&ESCAPED_ESCAPE) => ESCAPE,
                _ => return malformed(),
            });
            stored = &stored[at + 2..];
        }
        out.extend_from_slice(stored);
        Ok(())
    }
}
