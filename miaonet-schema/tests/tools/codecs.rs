//! Codecs that say what they write.

use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs, Error, Input, Output, layout};

#[derive(Packet)]
struct Steps(u16);

/// Declares a codec that stores a value as a number of steps.
macro_rules! stepped {
    ([$($generics:tt)*] $codec:ty, $value:ty, $per_step:expr) => {
        impl<$($generics)*> EncodeAs for $codec {
            type Value = $value;

            fn encode(value: &$value, out: &mut Output<'_>, (): &mut ()) -> Result<(), Error> {
                out.write(&Steps((value / $per_step) as u16))
            }

            fn layout() -> Option<layout::Type> {
                Some(Steps::layout())
            }
        }

        impl<$($generics)*> DecodeAs<'_> for $codec {
            fn decode(input: &mut Input<'_>, (): &mut ()) -> Result<$value, Error> {
                input.read().map(|Steps(steps)| <$value>::from(steps) * $per_step)
            }
        }
    };
}

/// In steps of `1 / N`.
pub struct Fixed<const N: u32>;
stepped!([const N: u32] Fixed<N>, f64, f64::from(N).recip());

pub mod v1 {
    /// Milliseconds, in tens.
    pub struct Time;
    /// `Time` by another name.
    pub struct Instant;
}

pub mod v2 {
    /// Milliseconds, in thousands.
    pub struct Time;
}

stepped!([] v1::Time, u64, 10);
stepped!([] v1::Instant, u64, 10);
stepped!([] v2::Time, u64, 1000);
