//! Text in any encoding, which may have to be copied.

#[cfg(feature = "legacy")]
use super::legacy;
use super::{first_above, latin1, utf16, utf16_len};
use crate::error::ErrorKind;
use crate::layout::{Encoding, Endian};
use crate::raw;
use crate::types::blob::Data;
use crate::wire::{Done, Mode, Writer};
use alloc::borrow::Cow;
use alloc::vec;
use simd_cesu8::mutf8;

/// Text that is known to encode.
pub(crate) enum Encoded<'t> {
    Bytes(Cow<'t, [u8]>),
    /// It is transcoded straight into the output, where it takes this many bytes.
    Utf16(&'t str, Endian, usize),
    Latin1(&'t str, usize),
}

impl Encoding {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode(self, text: &str) -> Result<Encoded<'_>, ErrorKind> {
        let bytes = text.as_bytes();
        let encoded = match self {
            Self::Utf16(endian) => Ok(Encoded::Utf16(text, endian, 2 * utf16_len(text))),
            _ if self.has_ascii_shortcut() && text.is_ascii() => Ok(Encoded::Bytes(bytes.into())),
            Self::Utf8 | Self::Opaque => Ok(Encoded::Bytes(bytes.into())),
            Self::Ascii => Err(first_above(text, '\x7f')),
            Self::Latin1 => latin1::len(text)
                .map(|len| Encoded::Latin1(text, len))
                .ok_or_else(|| first_above(text, '\u{ff}')),
            Self::Mutf8 => Ok(Encoded::Bytes(mutf8::encode(text))),
            #[cfg(feature = "legacy")]
            Self::Legacy(encoding) => {
                legacy::encode(encoding, text).map(|bytes| Encoded::Bytes(bytes.into()))
            }
        };
        encoded.map_err(|c| ErrorKind::Unencodable(c, self.name()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        if self.has_ascii_shortcut()
            && let Some(text) = raw::ascii(bytes)
        {
            return Some(text.into());
        }
        match self {
            Self::Utf8 | Self::Opaque => raw::utf8(bytes).map(Cow::Borrowed),
            Self::Utf16(endian) => utf16::decode(bytes, endian).map(Cow::Owned),
            Self::Ascii => None,
            Self::Latin1 => latin1::decode(bytes).map(Cow::Owned),
            Self::Mutf8 => mutf8::decode_strict(bytes).ok(),
            #[cfg(feature = "legacy")]
            Self::Legacy(encoding) => {
                encoding.decode_without_bom_handling_and_without_replacement(bytes)
            }
        }
    }

    /// Whether ASCII is its own encoding, and worth looking for before transcoding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_ascii_shortcut(self) -> bool {
        match self {
            Self::Ascii | Self::Latin1 => true,
            Self::Utf8 | Self::Utf16(_) | Self::Mutf8 | Self::Opaque => false,
            #[cfg(feature = "legacy")]
            Self::Legacy(encoding) => encoding.is_ascii_compatible(),
        }
    }
}

impl Encoded<'_> {
    /// Bytes to search for `marker` in, what to search them for, and the size of their unit.
    ///
    /// An ASCII character can be sought in the text itself, which saves transcoding it twice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn haystack<'m>(&self, marker: &'m [u8], unit: usize) -> (Cow<'_, [u8]>, &'m [u8], usize) {
        match (self, marker) {
            (Self::Bytes(bytes), _) => (bytes[..].into(), marker, unit),
            (Self::Utf16(text, Endian::Little, _), [c @ ..0x80, 0])
            | (Self::Utf16(text, Endian::Big, _), [0, c @ ..0x80])
            | (Self::Latin1(text, _), [c @ ..0x80]) => {
                (text.as_bytes().into(), core::slice::from_ref(c), 1)
            }
            _ => (self.bytes(), marker, unit),
        }
    }

    #[inline]
    pub(crate) fn bytes(&self) -> Cow<'_, [u8]> {
        if let Self::Bytes(bytes) = self {
            return bytes[..].into();
        }
        let mut bytes = vec![0; self.len()];
        self.write(&mut bytes);
        bytes.into()
    }
}

impl Data for Encoded<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Utf16(.., len) | Self::Latin1(_, len) => *len,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<M: Mode>(&self, w: &mut Writer<'_, M>) -> Done<M> {
        match self {
            Self::Bytes(bytes) => w.put(bytes),
            _ => w.put_filled(self.len(), |out| self.write(out)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, out: &mut [u8]) {
        match *self {
            Self::Bytes(ref bytes) => out.copy_from_slice(bytes),
            Self::Utf16(text, endian, _) => utf16::encode(text, endian, out),
            Self::Latin1(text, _) => latin1::encode(text, out),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds(&self, terminator: &[u8], unit: usize) -> bool {
        let (bytes, terminator, unit) = self.haystack(terminator, unit);
        bytes.holds(terminator, unit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ends_with(&self, unit: &[u8]) -> bool {
        let (bytes, unit, _) = self.haystack(unit, unit.len());
        bytes.ends_with(unit)
    }
}
