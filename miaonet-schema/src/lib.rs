//! Declare a binary protocol once, on ordinary Rust types.

#![no_std]

extern crate alloc;
// The bundled protocols name this crate as its users do.
extern crate self as miaonet_schema;
#[cfg(feature = "std")]
extern crate std;

mod compat;
mod custom;
mod encoding;
mod error;
mod explain;
mod format;
pub mod layout;
mod outline;
mod packet;
pub mod protocols;
#[allow(unsafe_code)]
mod raw;
mod reference;
mod registry;
#[cfg(feature = "insta")]
mod snapshot;
mod trace;
mod types;
mod wire;

pub use compat::{BadRecord, Break, WireRecord};
pub use custom::{CustomInt, DecodeAs, EncodeAs, Input, Output};
pub use error::{Error, ErrorKind, Unit};
pub use explain::{Explanation, explain, explain_with};
pub use format::Format;
pub use miaonet_derive::{Format, Packet};
pub use packet::{Carries, Decode, DecodeWith, Encode, EncodeWith, Packet};
pub use raw::Buffer;
pub use reference::{Reference, reference};
pub use registry::{Direction, Holds, PacketInfo, Registry};
pub use trace::{Role, Span, Trace};

/// The derives, and the traits whose methods encode and decode.
pub mod prelude {
    pub use crate::{Decode, DecodeWith, Encode, EncodeWith, Format, Packet, Registry};
}

/// What generated code calls. It changes in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "insta")]
    pub use crate::compat::lock::assert_compatible;
    pub use crate::custom::With;
    pub use crate::format::{Defaults, IntegerOf, Root, Unstated, Uses};
    pub use crate::layout::probe as probing;
    pub use crate::layout::*;
    #[cfg(feature = "insta")]
    pub use crate::snapshot::{AsPacket, encode_sample, explain_round_trip};
    pub use crate::wire::*;
    pub use crate::{
        __constant_of as constant_of, __flags_of as flags_of, __legacy_encoding as legacy_encoding,
    };
    pub use crate::{
        Carries, Direction, Error, ErrorKind, Format, Holds, Packet, PacketInfo, Registry,
    };
    pub use alloc::{boxed::Box, vec, vec::Vec};
    pub use core::convert::{From, TryFrom, identity};
    pub use core::default::Default;
    pub use core::marker::{Copy, PhantomData};
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{
        bool, f64, i8, i16, i32, i64, i128, isize, str, u8, u16, u32, u64, u128, usize,
    };
    pub use core::result::Result::{self, Err, Ok};
    #[cfg(feature = "legacy")]
    pub use encoding_rs;
    #[cfg(feature = "insta")]
    pub use insta;
}
