//! The kinds of hook that the specimens lack: a transform, and a codec of a foreign type.

use crate::Root;
use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output, Transform};
use std::time::Duration;

/// Adds a number to each byte.
struct Shifted(u8);

impl Transform for Shifted {
    const INFLATES: bool = false;

    fn encode(&self, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        out.extend(plain.iter().map(|byte| byte.wrapping_add(self.0)));
        Ok(())
    }

    fn decode(&self, stored: &[u8], out: &mut Vec<u8>, _: usize) -> Result<(), Error> {
        Self(self.0.wrapping_neg()).encode(stored, out)
    }
}

#[derive(Packet)]
struct Secret(u8, #[packet(len = u8, via = Shifted(_0))] (bool, String));

/// Whole seconds, in one byte.
struct Seconds;

impl EncodeAs for Seconds {
    type Value = Duration;

    fn encode(time: &Duration, out: &mut Output<'_>, _: &mut ()) -> Result<(), Error> {
        out.bytes(&[u8::try_from(time.as_secs()).map_err(Error::custom)?])
    }
}

impl DecodeAs<'_> for Seconds {
    fn decode(input: &mut Input<'_>, _: &mut ()) -> Result<Duration, Error> {
        input.array().map(|[seconds]| Duration::from_secs(seconds.into()))
    }
}

miaonet_schema::reflect_as!(
    Duration as u16,
    with Seconds,
    |time| time.as_secs() as u16,
    |seconds| Ok(Duration::from_secs(seconds.into()))
);

#[derive(Packet)]
struct Timed(#[packet(with = Seconds)] Duration, #[packet(item(with = Seconds))] Vec<Duration>);

pub fn roots() -> Vec<Root> {
    vec![Root::of::<Secret>(), Root::of::<Timed>()]
}
