//! Ways of storing a value, as both the codec and a shape have them.

use super::{Int, Scale};

data! {
    /// An integer on the wire, and the arithmetic that gives the value.
    #[derive(Copy)]
    pub struct Repr {
        /// The integer.
        pub int: Int,
        /// The arithmetic.
        pub scale: Scale,
    }

    /// A value whose bytes are in the order of its text.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Address {
        /// 4 bytes.
        Ipv4,
        /// 16 bytes.
        Ipv6,
        /// 16 bytes.
        Uuid,
        /// 4 bytes, and then a `u16` port in the field's byte order.
        SocketV4,
    }

    /// Padding up to a multiple of some size.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Align {
        /// That size, in bytes.
        pub multiple: i128,
        /// Whether the padding may be anything. It is always written as zeros.
        pub any: bool,
    }

    /// One of the [transforms](crate::transform).
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum TransformKind {
        /// [`Cobs`](crate::transform::Cobs).
        Cobs,
        /// [`Slip`](crate::transform::Slip).
        Slip,
        /// [`Xor`](crate::transform::Xor).
        Xor,
        /// [`TrimZeros`](crate::transform::TrimZeros).
        TrimZeros,
        /// RFC 1951.
        Deflate,
        /// RFC 1950.
        Zlib,
        /// RFC 1952.
        Gzip,
        /// A user's own, which is a hook.
        Own,
    }
}

impl Repr {
    #[doc(hidden)]
    #[inline]
    pub const fn plain(int: Int) -> Self {
        Self { int, scale: Scale::NONE }
    }
}
