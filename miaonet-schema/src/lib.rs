//! Declare a binary protocol once, on ordinary Rust types, and derive its encoder, its decoder and
//! its packet IDs.
//!
//! ```
//! use miaonet_schema::prelude::*;
//!
//! #[derive(Format)]
//! #[format(endian = big, text(len = u8))]
//! struct Game;
//!
//! #[derive(Packet, Debug, PartialEq)]
//! #[packet(format = Game, registry, frame(len = u16, tag = u8))]
//! enum Message<'a> {
//!     #[packet(id = 1)]
//!     Join { name: &'a str },
//!     Move {
//!         dashing: bool,
//!         #[packet(when = dashing)]
//!         direction: Option<u8>,
//!     },
//! }
//!
//! let join = Message::Join { name: "Theo" };
//! assert_eq!(join.to_bytes()?, b"\0\x05\x01\x04Theo");
//! assert_eq!(Message::decode(b"\0\x05\x01\x04Theo")?, join);
//!
//! let error = Message::decode(b"\0\x01\x02\x07").unwrap_err();
//! assert_eq!(error.to_string(), "Move.dashing at byte 3: a bool must be 0 or 1, not 7");
//! # Ok::<(), miaonet_schema::Error>(())
//! ```
//!
//! Whatever encodes will decode to the same value. Any bytes give a value or an [`Error`] that says
//! where, and never a panic. A mistake in a declaration is a compile error. `miaonet-runtime` moves
//! these types over tokio, and `miaonet-tools` inspects them and generates their other end.
//!
//! | To | See |
//! |---|---|
//! | go from one struct to a connection | the [`guide`] |
//! | look an attribute or a built-in type up | [`attributes`] |
//! | change a protocol that has peers | [`evolving`] |
//! | run on a microcontroller | [`embedded`] |
//! | encode and decode | [`Encode`] and [`Decode`]; with a context, [`EncodeWith`] and [`DecodeWith`] |
//! | list a protocol's packets | [`Registry`] |
//! | write a codec or an integer of your own | [`EncodeAs`], [`DecodeAs`] and [`CustomInt`] |
//! | sum, stuff or compress some fields | [`checksum`] and [`transform`] |
//! | find packets in a stream, or talk without tokio | [`stream`] |
//! | see what some bytes mean, field by field | [`explain()`] |
//! | print a protocol's reference | [`reference()`] |
//! | read a declaration, or a decoding, as data | [`layout`] and [`Trace`] |
//! | speak MiaoNet or BlockOffensive | [`protocols`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `HashMap` and `HashSet`, and more stack for a message that needs it. Without it the crate is `no_std` |
//! | `alloc`, which `std` implies | `Vec`, `String` and the like, paths in errors, and the views. Without it nothing allocates: see [`embedded`] |
//! | `bytes` (default) | `Bytes` and `BytesMut`, as fields and as a buffer |
//! | `heapless` | that crate's `Vec` and `String`, as fields and as a buffer |
//! | `uuid`, `indexmap`, `compact_str` | the types of those crates |
//! | `legacy` | GBK, Shift-JIS and the other encodings of encoding_rs |
//! | `crc` | the catalogue of CRCs, in [`checksum`] |
//! | `flate` | `Deflate`, `Zlib` and `Gzip`, in [`transform`]. It needs `std` |
//! | `embedded-io` | a connection over that crate's traits, in [`stream`] |
//! | `insta` | `assert_wire_snapshot!` and `assert_wire_compatible!`, for tests |
//! | `reflect` | values of any derived type as data, in the module `reflect`. `miaonet-tools` turns it on. It needs `std` |
//! | `miaonet`, `miaonet_v05`, `blockoffensive` | those protocols |
//! | `serde` | `Serialize` and `Deserialize` for their packets, and `Serialize` for a [`layout`] |

#![no_std]
#![cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "other features use it"))]

#[cfg(feature = "alloc")]
extern crate alloc;
// The bundled protocols name this crate as its users do.
extern crate self as miaonet_schema;
#[cfg(feature = "std")]
extern crate std;

mod budget;
pub mod checksum;
mod error;
mod heap;
pub mod json;
pub mod layout;
#[cfg(all(doc, not(doctest)))]
mod manual;
mod number;
pub mod protocols;
#[allow(unsafe_code)]
mod raw;
#[cfg(feature = "reflect")]
pub mod reflect;
mod stack;
mod stand_in;
pub mod stream;
pub mod transform;
mod types;
#[cfg(feature = "alloc")]
mod views;
mod wire;

pub use error::{Error, ErrorKind, Unit};
pub use heap::Message;
pub use layout::Direction;
#[cfg(all(doc, not(doctest)))]
pub use manual::{attributes, embedded, evolving, guide};
pub use miaonet_derive::{Format, Packet};
pub use raw::Buffer;
pub use transform::Transform;
#[cfg(feature = "alloc")]
pub use views::explain::{Explanation, explain, explain_with};
#[cfg(feature = "alloc")]
pub use views::lock::{BadRecord, Break, WireRecord};
#[cfg(feature = "alloc")]
pub use views::reference::{Reference, reference};
pub use wire::custom::{
    CustomInt, DecodeAs, DecodeWithArgs, EncodeAs, EncodeWithArgs, Input, Output, Primitive,
};
pub use wire::format::Format;
use wire::measured_from;
pub use wire::packet::{Carries, Decode, DecodeWith, Encode, EncodeWith, Packet};
pub use wire::registry::{Holds, PacketInfo, Registry};
#[cfg(feature = "alloc")]
pub use wire::trace::{InnerBytes, Span, Trace};
#[cfg(feature = "alloc")]
pub use wire::{Datum, Role};
pub use wire::{Lend, Reborrow};

/// The derives, and the traits whose methods encode and decode.
pub mod prelude {
    pub use crate::{Decode, DecodeWith, Encode, EncodeWith, Format, Packet, Registry};
}

/// What generated code calls. It changes in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "alloc")]
    pub use crate::__constant_leaf as constant_leaf;
    pub use crate::__if_alloc as if_alloc;
    pub use crate::__if_reflect as if_reflect;
    pub use crate::__legacy_encoding as legacy_encoding;
    pub use crate::checksum::{Summer, least_bits, name_of_sum, of_bytes, of_covered};
    #[cfg(feature = "alloc")]
    pub use crate::layout::{BinaryOp, Builder, Constant, Literal, Probed, Query, UnaryOp, syntax};
    pub use crate::layout::{
        Bound, Direction, Encoding, Endian, Int, IntType, Interval, KeptId, Origin, Place,
        Presence, Scale, Source, Terminator,
    };
    #[cfg(feature = "reflect")]
    pub use crate::reflect::generated::*;
    pub use crate::types::Picked;
    #[cfg(feature = "insta")]
    pub use crate::views::lock::assert::assert_compatible;
    #[cfg(feature = "insta")]
    pub use crate::views::snapshot::{AsPacket, encode_sample, explain_round_trip};
    pub use crate::wire::custom::{Argless, With, custom_int};
    pub use crate::wire::format::{Defaults, IntegerOf, Root, Unstated, Uses};
    #[cfg(feature = "alloc")]
    pub use crate::wire::passes::measure;
    pub use crate::wire::passes::{decode_fast, encode_fast};
    pub use crate::wire::wrappers::{
        Align, Among, Checksum, Ends, Length, Magic, Pad, Rebased, Repr, Slot, Unmeasured, Until,
        Via, Wrapper,
    };
    pub use crate::wire::*;
    pub use crate::{Carries, Error, ErrorKind, Format, Holds, Packet, PacketInfo, Registry};
    pub use bitflags::Flags;
    pub use core::any::type_name;
    pub use core::cmp::PartialEq;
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

#[cfg(doctest)]
#[doc = include_str!("../tests/laws/declarations/crates.md")]
struct InOtherCrates;
