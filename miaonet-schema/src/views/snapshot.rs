//! Snapshots of values as annotated hex.

use crate::{DecodeWith, EncodeWith, Packet, explain_with};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Debug;

/// Asserts that a value has the bytes in its [insta](https://insta.rs) snapshot, and round-trips.
///
/// The snapshot is what [`explain`](crate::explain) prints, less the values of custom codecs. The
/// type needs `PartialEq` and `Debug`.
///
/// | Form | The snapshot is |
/// |---|---|
/// | `assert_wire_snapshot!(value)` | a file named after the test |
/// | `assert_wire_snapshot!("name", value)` | a file with that name |
/// | `assert_wire_snapshot!(value, @"")` | in the string |
///
/// Each may start with `context = expression,`. That is evaluated anew for each encode and decode.
///
/// ```
/// use miaonet_schema::{assert_wire_snapshot, prelude::*};
///
/// #[derive(Packet, Debug, PartialEq)]
/// struct Ping(u16, bool);
///
/// assert_wire_snapshot!(Ping(258, true), @"
/// Ping, 3 bytes
/// 0000  02 01  0  258
/// 0002  01     1  true
/// ");
/// ```
#[macro_export]
macro_rules! assert_wire_snapshot {
    (context = $context:expr, $value:expr, @$snapshot:literal $(,)?) => {
        $crate::__private::insta::assert_snapshot!(
            $crate::__wire_text!($value, $context), ::core::stringify!($value), @$snapshot
        )
    };
    (context = $context:expr, $name:expr, $value:expr $(,)?) => {
        $crate::__private::insta::assert_snapshot!(
            $name, $crate::__wire_text!($value, $context), ::core::stringify!($value)
        )
    };
    (context = $context:expr, $value:expr $(,)?) => {
        $crate::assert_wire_snapshot!(
            context = $context, ::core::option::Option::<&$crate::__private::str>::None, $value
        )
    };
    ($value:expr, @$snapshot:literal $(,)?) => {
        $crate::assert_wire_snapshot!(context = (), $value, @$snapshot)
    };
    ($first:expr $(, $value:expr)? $(,)?) => {
        $crate::assert_wire_snapshot!(context = (), $first $(, $value)?)
    };
}

/// The bytes live here, and not in a function, so that the decoded value may borrow from them.
#[doc(hidden)]
#[macro_export]
macro_rules! __wire_text {
    ($value:expr, $context:expr) => {
        match &$value {
            value => {
                use $crate::__private::AsPacket as _;
                let (value, context) = (value.as_wire_packet(), || $context);
                let bytes = $crate::__private::encode_sample(value, context());
                $crate::__private::explain_round_trip(value, &bytes, context)
            }
        }
    };
}

/// Finds the packet behind any number of references.
pub trait AsPacket {
    /// The packet itself.
    fn as_wire_packet(&self) -> &Self {
        self
    }
}

impl<T: Packet> AsPacket for T {}

/// The bytes of `value`. Panics if it has none.
#[track_caller]
pub fn encode_sample<T: EncodeWith<C>, C>(value: &T, mut context: C) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Err(error) = value.encode_with(&mut bytes, &mut context) {
        panic!("the value does not encode: {error}");
    }
    bytes
}

/// Explains `bytes`. Panics unless they decode to `value`.
#[track_caller]
pub fn explain_round_trip<'de, T, C>(value: &T, bytes: &'de [u8], context: impl Fn() -> C) -> String
where
    T: EncodeWith<C> + DecodeWith<'de, C> + PartialEq + Debug,
{
    let text = explain_with::<T, C>(bytes, &mut context()).without_codec_values().to_string();
    let Ok(decoded) = T::decode_with(bytes, &mut context()) else {
        panic!("the value does not round-trip, because its bytes do not decode:\n{text}");
    };
    let (before, after) = (format!("{value:?}"), format!("{decoded:?}"));
    // A value that holds a NaN equals nothing, itself included.
    let is_same = if value.eq(value) {
        decoded == *value
    } else {
        before == after && encode_sample(&decoded, context()) == bytes
    };
    assert!(is_same, "the value does not round-trip:\nencoded: {before}\ndecoded: {after}\n{text}");
    text
}
