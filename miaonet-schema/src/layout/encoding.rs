//! The names of text encodings.

use super::Endian;

/// How text becomes bytes. It serializes as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8.
    Utf8,
    /// UTF-16, with no byte-order mark.
    Utf16(Endian),
    /// Seven-bit ASCII.
    Ascii,
    /// ISO 8859-1: each byte is the code point of its value.
    Latin1,
    /// Java's modified UTF-8.
    Mutf8,
    /// Bytes other than 0 in no stated encoding, as in a `CString`.
    Opaque,
    /// One of encoding_rs.
    #[cfg(feature = "legacy")]
    Legacy(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// Its usual name, such as `UTF-8`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16(Endian::Little) => "UTF-16LE",
            Self::Utf16(Endian::Big) => "UTF-16BE",
            Self::Ascii => "ASCII",
            Self::Latin1 => "Latin-1",
            Self::Mutf8 => "modified UTF-8",
            Self::Opaque => "C string",
            #[cfg(feature = "legacy")]
            Self::Legacy(encoding) => encoding.name(),
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Encoding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
