//! Codecs, and assertions on JSON.

use std::time::Duration;

use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output};
use miaonet_tools::{Reflect, json, to_value};

/// Asserts that `value` is written as `text`, and read from it.
#[track_caller]
pub fn both_ways<T: for<'v> Reflect<'v>>(value: T, text: &str) {
    assert_eq!(json::to_string(&value).unwrap(), text);
    assert_eq!(to_value(&json::from_str::<T>(text).unwrap()), to_value(&value));
}

/// Declares a codec that takes one byte.
macro_rules! byte_codec {
    ($name:ident for $type:ty, $to:expr, $from:expr) => {
        pub struct $name;

        impl miaonet_schema::EncodeAs for $name {
            type Value = $type;

            fn encode(
                value: &$type,
                out: &mut miaonet_schema::Output<'_>,
                _: &mut (),
            ) -> Result<(), miaonet_schema::Error> {
                let to: fn(&$type) -> Option<u8> = $to;
                out.bytes(&[
                    to(value).ok_or_else(|| miaonet_schema::Error::custom("it will not do"))?
                ])
            }
        }

        impl miaonet_schema::DecodeAs<'_> for $name {
            fn decode(
                input: &mut miaonet_schema::Input<'_>,
                _: &mut (),
            ) -> Result<$type, miaonet_schema::Error> {
                let from: fn(u8) -> $type = $from;
                input.array().map(|[byte]| from(byte))
            }
        }
    };
}
pub(crate) use byte_codec;

byte_codec!(Seconds for Duration, |time| time.as_secs().try_into().ok(), |byte| Duration::from_secs(byte.into()));

miaonet_schema::reflect_as!(Duration as u16, with Seconds, |time| time.as_secs() as u16, |seconds| {
    if seconds == 999 { Err("not that long".into()) } else { Ok(Duration::from_secs(seconds.into())) }
});

// It has no conversion.
byte_codec!(Minutes for Duration, |_| Some(0), |_| Duration::ZERO);

/// A derived type, as it is.
pub struct Same<T>(std::marker::PhantomData<T>);

impl<T: miaonet_schema::Encode> EncodeAs for Same<T> {
    type Value = T;

    fn encode(value: &T, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        out.write(value)
    }
}

impl<'de, T: miaonet_schema::Encode + miaonet_schema::Decode<'de>> DecodeAs<'de> for Same<T> {
    fn decode(input: &mut Input<'de>, _: &mut ()) -> Result<T, Error> {
        input.read()
    }
}
