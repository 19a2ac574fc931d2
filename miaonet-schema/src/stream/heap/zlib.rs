//! Compressing the frames above a threshold, as Minecraft does.

use super::{FrameTransform, Layer};
use crate::transform::Zlib;
use crate::{Decode, Encode, Error, ErrorKind, Packet, Transform};
use alloc::vec::Vec;

impl Layer {
    /// Compresses each body of `threshold` bytes or more, for types with `frame(len = varint)`.
    ///
    /// This is Minecraft's scheme. After a frame's length comes another varint: the size of the body
    /// that follows as zlib, or zero if it follows as it is.
    pub fn zlib(threshold: usize) -> Self {
        // A size of zero already says that a body is not compressed.
        Self::transform(Compression { threshold: threshold.max(1) })
    }
}

#[derive(Clone, PartialEq)]
struct Compression {
    threshold: usize,
}

#[derive(Packet)]
struct Size(#[packet(repr = varint)] usize);

#[derive(Packet)]
#[packet(frame(len = varint))]
struct Compressed<'a> {
    #[packet(repr = varint)]
    size: usize,
    #[packet(len = rest)]
    body: &'a [u8],
}

impl FrameTransform for Compression {
    fn wrap(&self, frame: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        let body = match Size::decode_prefix(frame) {
            Ok((Size(len), body)) if len == body.len() => body,
            _ => {
                return Err(Error::custom("`Layer::zlib` needs a type with `frame(len = varint)`"));
            }
        };
        if body.len() < self.threshold {
            return Compressed { size: 0, body }.encode(out);
        }
        let mut deflated = Vec::new();
        Zlib.encode(body, &mut deflated)?;
        Compressed { size: body.len(), body: &deflated }.encode(out)
    }

    fn measure(&self, stream: &[u8], _: usize) -> Result<Option<usize>, Error> {
        match Size::decode_prefix(stream) {
            Ok((Size(len), rest)) => Ok(Some(len.saturating_add(stream.len() - rest.len()))),
            Err(error) if error.needed().is_some() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn unwrap(&self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<(), Error> {
        let Compressed { size, body } = Compressed::decode(wire)?;
        if size == 0 {
            Size(body.len()).encode(out)?;
            out.extend_from_slice(body);
            return Ok(());
        }
        if size > limit {
            return Err(ErrorKind::TooMuchMemory(limit).into());
        }
        if size < self.threshold {
            return Err(ErrorKind::BadTransform("frame: compressed below the threshold").into());
        }
        match Zlib.decode(body, out, size) {
            Ok(()) if out.len() == size => {}
            Err(error) if !matches!(error.kind(), ErrorKind::TooMuchMemory(_)) => {
                return Err(error);
            }
            _ => return Err(ErrorKind::BadTransform("frame: inflates to another size").into()),
        }
        let header = Size(size).to_bytes()?;
        out.reserve_exact(header.len());
        out.splice(..0, header);
        Ok(())
    }
}
