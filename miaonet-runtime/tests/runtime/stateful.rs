//! A protocol with a context.

use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Input, Output};

/// The last number that went this way.
#[derive(Clone, Debug, PartialEq)]
pub struct Previous(pub u8);

/// Sends a number as its difference from the one before.
pub struct Delta;

impl EncodeAs<Previous> for Delta {
    type Value = u8;

    fn encode(
        value: &u8,
        output: &mut Output<'_>,
        previous: &mut Previous,
    ) -> Result<(), miaonet_schema::Error> {
        output.bytes(&[value.wrapping_sub(std::mem::replace(&mut previous.0, *value))])
    }
}

impl DecodeAs<'_, Previous> for Delta {
    fn decode(input: &mut Input<'_>, previous: &mut Previous) -> Result<u8, miaonet_schema::Error> {
        let [delta] = input.array()?;
        previous.0 = previous.0.wrapping_add(delta);
        Ok(previous.0)
    }
}

#[derive(Format)]
#[format(endian = big, text(len = u8), context = Previous)]
pub struct Stateful;

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Stateful, frame(len = u8))]
pub struct Sample {
    #[packet(with = Delta)]
    pub level: u8,
    #[packet(max = 4)]
    pub unit: String,
}

pub fn sample(level: u8) -> Sample {
    Sample { level, unit: "dB".into() }
}

/// Fails to encode only after it has changed the context.
pub fn unencodable() -> Sample {
    Sample { level: 99, unit: "decibel".into() }
}
