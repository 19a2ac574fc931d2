//! DEFLATE, bare and in its two envelopes.

use super::Transform;
use crate::error::{Error, ErrorKind};
use crate::layout::TransformKind;
use alloc::vec::Vec;
use flate2::{Compression, bufread, write};
use std::io::{self, Read, Write};

macro_rules! formats {
    ($($(#[$doc:meta])* $name:ident, $words:literal, $encoder:ident, $decoder:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl Transform for $name {
            const KIND: TransformKind = TransformKind::$name;

            fn encode(&self, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
                let mut encoder = write::$encoder::new(out, Compression::default());
                encoder.write_all(plain).and_then(|()| encoder.try_finish()).map_err(Error::custom)
            }

            fn decode(&self, mut stored: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error> {
                let guess = stored.len().saturating_mul(4);
                match inflate(&mut bufread::$decoder::new(&mut stored), out, guess, limit) {
                    Ok(()) if out.len() > limit => Err(ErrorKind::TooMuchMemory(limit).into()),
                    Ok(()) if stored.is_empty() => Ok(()),
                    _ => Err(ErrorKind::BadTransform($words).into()),
                }
            }
        }
    )*};
}

formats! {
    /// Bare DEFLATE, as in RFC 1951.
    Deflate, "DEFLATE", DeflateEncoder, DeflateDecoder;
    /// DEFLATE with the header and the sum of RFC 1950.
    Zlib, "zlib", ZlibEncoder, ZlibDecoder;
    /// DEFLATE with the header and the sum of RFC 1952.
    Gzip, "gzip", GzEncoder, MultiGzDecoder;
}

/// Reads to the end, or to one byte past `limit`. Unlike `read_to_end`, it never reserves beyond that.
fn inflate(from: &mut dyn Read, out: &mut Vec<u8>, guess: usize, limit: usize) -> io::Result<()> {
    let mut len = 0;
    while len <= limit {
        if len == out.len() {
            let room = (2 * len).max(guess).max(256).min(limit.saturating_add(1));
            out.reserve_exact(room - len);
            out.resize(room, 0);
        }
        match from.read(&mut out[len..])? {
            0 => break,
            more => len += more,
        }
    }
    out.truncate(len);
    Ok(())
}
