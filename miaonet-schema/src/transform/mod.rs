//! Changes to a field's bytes on their way to the wire, for `via = …`.
//!
//! ```
//! use miaonet_schema::prelude::*;
//! use miaonet_schema::transform::Cobs;
//!
//! #[derive(Packet)]
//! struct Reading(#[packet(until = 0, via = Cobs)] (u8, u16));
//!
//! assert_eq!(Reading((0, 7)).to_bytes()?, [1, 2, 7, 1, 0]);
//! # Ok::<(), miaonet_schema::Error>(())
//! ```

#[cfg(feature = "flate")]
mod flate;
mod stuffing;

pub use crate::heap::Scratch;
#[cfg(feature = "flate")]
pub use flate::{Deflate, Gzip, Zlib};
pub use stuffing::{Cobs, Slip};

use crate::error::{Error, ErrorKind};
use crate::layout::TransformKind;

/// A way to turn bytes into others, and back.
///
/// ```
/// use miaonet_schema::{Error, Transform, prelude::*, transform::Scratch};
///
/// struct Reversed;
///
/// impl Transform for Reversed {
///     const INFLATES: bool = false;
///
///     fn encode(&self, plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error> {
///         out.extend(plain.iter().rev());
///         Ok(())
///     }
///
///     fn decode(&self, stored: &[u8], out: &mut Scratch<'_>, _limit: usize) -> Result<(), Error> {
///         self.encode(stored, out)
///     }
/// }
///
/// #[derive(Packet)]
/// struct Word(#[packet(len = u8, via = Reversed)] String);
///
/// assert_eq!(Word("ab".into()).to_bytes()?, b"\x02ba");
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a transform",
    note = "`via` takes one of `miaonet_schema::transform`, or a value whose type implements `Transform`"
)]
pub trait Transform {
    /// Whether decoding can give more bytes than it is given. If so, those and all that is made of
    /// them count towards `max_memory`.
    const INFLATES: bool = true;

    #[doc(hidden)]
    const KIND: TransformKind = TransformKind::Own;

    /// Writes what stands for `plain` to `out`, which is empty.
    ///
    /// # Errors
    /// If nothing would decode to `plain`.
    fn encode(&self, plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error>;

    /// Writes what all of `stored` stands for to `out`, which is empty.
    ///
    /// # Errors
    /// If `stored` is malformed. One that inflates must also stop, with
    /// [`ErrorKind::TooMuchMemory`], before `out` has grown far beyond `limit`.
    fn decode(&self, stored: &[u8], out: &mut Scratch<'_>, limit: usize) -> Result<(), Error>;
}

/// A [`Transform`] without its constants, which can then be a trait object.
#[doc(hidden)]
pub trait AnyTransform {
    fn apply(&self, plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error>;
    fn undo(&self, stored: &[u8], out: &mut Scratch<'_>, limit: usize) -> Result<(), Error>;
}

impl<T: Transform> AnyTransform for T {
    #[inline]
    fn apply(&self, plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error> {
        self.encode(plain, out)
    }

    #[inline]
    fn undo(&self, stored: &[u8], out: &mut Scratch<'_>, limit: usize) -> Result<(), Error> {
        self.decode(stored, out, limit)
    }
}

/// Each byte's exclusive or with the next of a key, which repeats: a WebSocket mask, say.
#[derive(Clone, Copy, Debug)]
pub struct Xor<const N: usize>(pub [u8; N]);

impl<const N: usize> Transform for Xor<N> {
    const INFLATES: bool = false;
    const KIND: TransformKind = {
        assert!(N > 0, "`Xor` needs a key of at least one byte");
        TransformKind::Xor
    };

    #[inline]
    fn encode(&self, plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error> {
        let apply =
            |bytes: &mut [u8]| bytes.iter_mut().zip(self.0).for_each(|(byte, key)| *byte ^= key);
        out.extend_from_slice(plain);
        let (blocks, rest) = out.as_chunks_mut::<N>();
        blocks.iter_mut().for_each(|block| apply(block));
        apply(rest);
        Ok(())
    }

    #[inline]
    fn decode(&self, stored: &[u8], out: &mut Scratch<'_>, _: usize) -> Result<(), Error> {
        self.encode(stored, out)
    }
}

/// Leaves trailing zeros out, as MAVLink does, but keeps at least one byte.
///
/// Reads past the end give zeros. So the value must say where it ends, and may not use `rest`.
#[derive(Clone, Copy, Debug)]
pub struct TrimZeros;

impl Transform for TrimZeros {
    const KIND: TransformKind = TransformKind::TrimZeros;

    #[inline]
    fn encode(&self, plain: &[u8], out: &mut Scratch<'_>) -> Result<(), Error> {
        let last = plain.iter().rposition(|byte| *byte != 0).unwrap_or(0);
        out.extend_from_slice(plain.get(..=last).ok_or(ErrorKind::EmptyItem)?);
        Ok(())
    }

    #[inline]
    fn decode(&self, stored: &[u8], out: &mut Scratch<'_>, _: usize) -> Result<(), Error> {
        out.extend_from_slice(stored);
        if stored.is_empty() {
            Err(ErrorKind::BadTransform("trimmed data, which keeps a byte").into())
        } else {
            Ok(())
        }
    }
}
