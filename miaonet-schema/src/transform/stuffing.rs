//! Transforms that keep one byte out of the data, so that it can end a frame.

use super::{Scratch, Transform};
use crate::error::{Error, ErrorKind};
use crate::layout::TransformKind;
use core::hint::select_unpredictable;
use memchr::{memchr, memchr2};

/// Consistent Overhead Byte Stuffing. It has no zeros, so it goes with `until = 0`.
#[derive(Clone, Copy, Debug)]
pub struct Cobs;

/// The length of a block of COBS, with its first byte, that no zero follows.
const LONGEST: usize = 0xff;

impl Transform for Cobs {
    const INFLATES: bool = false;
    const KIND: TransformKind = TransformKind::Cobs;

    #[inline]
    fn encode(&self, mut plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error> {
        out.reserve(plain.len() + plain.len() / (LONGEST - 1) + 1);
        // Where the block at hand has its length. It takes the place of the zero before it.
        let mut block = 0;
        out.push(1);
        while !plain.is_empty() {
            if out.len() - block == LONGEST {
                block = out.len();
                out.push(1);
            }
            let (start, piece);
            (start, (piece, plain)) =
                (out.len(), plain.split_at(plain.len().min(LONGEST - (out.len() - block))));
            out.extend_from_slice(piece);
            let out = &mut out[..];
            // Each byte stores the length so far, so that no branch depends on where the zeros are.
            for (at, byte) in (start..out.len()).zip(piece) {
                out[block] = (at - block) as u8;
                block = select_unpredictable(*byte == 0, at, block);
            }
            if let rest @ [_, ..] = &mut out[block..] {
                rest[0] = rest.len() as u8;
            }
        }
        Ok(())
    }

    #[inline]
    fn decode(&self, mut stored: &[u8], out: &mut Scratch<'_>, _: usize) -> Result<(), Error> {
        let malformed = || Err(ErrorKind::BadTransform("COBS").into());
        if memchr(0, stored).is_some() {
            return malformed();
        }
        out.reserve(stored.len());
        while let Some((block, rest)) =
            stored.first().and_then(|len| stored.split_at_checked((*len).into()))
        {
            out.extend_from_slice(&block[1..]);
            if rest.is_empty() {
                return Ok(());
            }
            if block.len() < LONGEST {
                out.push(0);
            }
            stored = rest;
        }
        malformed()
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

    fn encode(&self, mut plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error> {
        out.reserve(plain.len() + plain.len() / 32 + 4);
        while let Some(at) = memchr2(END, ESCAPE, plain) {
            out.extend_from_slice(&plain[..at]);
            out.extend([ESCAPE, if plain[at] == END { ESCAPED_END } else { ESCAPED_ESCAPE }]);
            plain = &plain[at + 1..];
        }
        out.extend_from_slice(plain);
        Ok(())
    }

    fn decode(&self, mut stored: &[u8], out: &mut Scratch<'_>, _: usize) -> Result<(), Error> {
        let malformed = || Err(ErrorKind::BadTransform("SLIP").into());
        if memchr(END, stored).is_some() {
            return malformed();
        }
        out.reserve(stored.len());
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
