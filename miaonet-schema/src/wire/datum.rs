//! What the decoder says of the bits that it has read, if a recorder is watching.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::net::{IpAddr, SocketAddrV4};

/// What a [`Span`](crate::Span) is to its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The field's own data.
    Value,
    /// A length in bytes.
    Len,
    /// A number of items or code units.
    Count,
    /// What selects a variant.
    Tag,
    /// What says whether an `Option` is there.
    Presence,
    /// A hidden integer, whose name ends the path.
    Slot,
    /// A constant.
    Magic,
    /// What ends text or a sequence.
    Terminator,
    /// The unused end of a fixed field.
    Padding,
    /// A checksum.
    Checksum,
    /// Bytes that hold the value in another form.
    Transformed,
}

/// The meaning of a [`Span`](crate::Span). It prints as `explain` shows it, with text quoted and escaped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// The bytes say it all.
    Bytes,
    /// An integer.
    Int(i128),
    /// A `u128` that no `i128` equals.
    Huge(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `bool`.
    Bool(bool),
    /// A `char`.
    Char(char),
    /// Text.
    #[cfg(feature = "alloc")]
    Text(String),
    /// An IP address.
    Ip(IpAddr),
    /// An address and a port.
    Socket(SocketAddrV4),
    /// The 128 bits of a UUID.
    Uuid(u128),
    /// The name of a variant, unless it is unknown, and its ID.
    Variant(Option<&'static str>, i128),
    /// The names of the flags that are set, and any bits that have none.
    #[cfg(feature = "alloc")]
    Flags(Vec<&'static str>, u128),
    /// Whether an `Option` is there.
    Present(bool),
    /// A checksum.
    Sum(i128),
    /// What `Debug` prints of a custom codec's value.
    #[cfg(feature = "alloc")]
    Codec(String),
}

impl Datum {
    /// An integer, or the `u128` with these bits if it `is_beyond_i128`.
    pub(crate) fn integer(bits: i128, is_beyond_i128: bool) -> Self {
        if is_beyond_i128 { Self::Huge(bits as u128) } else { Self::Int(bits) }
    }

    pub(crate) fn text(_text: &str) -> Self {
        core::cfg_select! {
            feature = "alloc" => Self::Text(_text.into()),
            _ => Self::Bytes,
        }
    }
}
