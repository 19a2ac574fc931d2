//! Text encodings. Each is strict: what it cannot hold or cannot read is an error.

#[cfg(feature = "alloc")]
mod latin1;
#[cfg(feature = "legacy")]
mod legacy;
#[cfg(feature = "alloc")]
mod transcode;
#[cfg(feature = "alloc")]
mod utf16;

use crate::error::{Error, ErrorKind};
use crate::layout::Encoding;
use crate::raw;

impl Encoding {
    /// Whether text is its own bytes, so that nothing need be copied.
    pub(crate) const fn is_plain(self) -> bool {
        matches!(self, Self::Utf8 | Self::Ascii)
    }

    /// The bytes of `text`, in an encoding that [is plain](Self::is_plain).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_plain(self, text: &str) -> Result<&[u8], ErrorKind> {
        if matches!(self, Self::Ascii) && !text.is_ascii() {
            return Err(ErrorKind::Unencodable(first_above(text, '\x7f'), self.name()));
        }
        Ok(text.as_bytes())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn decode_plain(self, bytes: &[u8]) -> Option<&str> {
        if matches!(self, Self::Ascii) { raw::ascii(bytes) } else { raw::utf8(bytes) }
    }

    /// The error for `bytes`, which lie at `offset` and do not decode.
    #[cold]
    pub(crate) fn error(self, bytes: &[u8], offset: usize) -> Error {
        let valid = match self {
            Self::Utf8 => str::from_utf8(bytes).err().map(|error| error.valid_up_to()),
            Self::Ascii => bytes.iter().position(|byte| !byte.is_ascii()),
            _ => None,
        };
        Error::new(ErrorKind::InvalidText(self.name()), offset + valid.unwrap_or(0))
    }
}

#[cold]
fn first_above(text: &str, last: char) -> char {
    text.chars().find(|c| *c > last).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// How many UTF-16 units `text` has.
#[inline]
pub fn utf16_len(text: &str) -> usize {
    if raw::ascii(text.as_bytes()).is_some() {
        return text.len();
    }
    // A unit for each byte that starts a character, and another if that has four bytes.
    let units = |byte: &u8| u8::from(*byte as i8 >= -0x40) + u8::from(*byte >= 0xf0);
    text.as_bytes().chunks(96).map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>())).sum()
}

/// The encoding_rs encoding with this name.
#[cfg(feature = "legacy")]
#[doc(hidden)]
#[macro_export]
macro_rules! __legacy_encoding {
    ($name:ident) => {
        $crate::layout::Encoding::Legacy(&$crate::__private::encoding_rs::$name)
    };
}

/// Says what to turn on, since the derive cannot see this crate's features.
#[cfg(not(feature = "legacy"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __legacy_encoding {
    ($name:ident) => {
        ::core::compile_error!("this encoding needs the `legacy` feature of miaonet-schema")
    };
}
