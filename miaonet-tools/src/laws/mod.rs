//! The first two laws, as a test of any type: see [`assert_wire_laws!`](crate::assert_wire_laws).

mod check;
mod corrupt;
mod shrink;

use fastrand::Rng;
use miaonet_schema::Error;
use miaonet_schema::reflect::{Type, Value};

use crate::sample::{Defeated, Sampler};
use check::Checker;
pub use corrupt::corrupt;

/// Tests that a type keeps the first two laws, its hooks included, and panics with a small case if not.
///
/// What encodes must decode to the same value; and any bytes must give a value or an error, with no
/// panic. It tries [samples](crate::sample), values that break the format's rules, and corruptions of
/// their bytes. The type needs nothing but its derive.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_tools::assert_wire_laws;
///
/// #[derive(Packet)]
/// struct Say<'a> {
///     room: u8,
///     #[packet(when = room > 0)]
///     text: Option<&'a str>,
/// }
///
/// assert_wire_laws!(Say<'_>);
/// assert_wire_laws!(Say<'_>, samples = 50, seed = 7);
/// ```
///
/// | After the type, in this order | Default | |
/// |---|---|---|
/// | `context = expression` | `()` | evaluated anew for each encoding and decoding |
/// | `samples = number` | 500 | each comes with an unchecked value, and with 8 corruptions |
/// | `seed = number` | 0 | |
#[macro_export]
macro_rules! assert_wire_laws {
    ($type:ty $(, samples = $samples:expr)? $(, seed = $seed:expr)? $(,)?) => {
        $crate::assert_wire_laws!($type, context = () $(, samples = $samples)? $(, seed = $seed)?)
    };
    ($type:ty, context = $context:expr $(, samples = $samples:expr)? $(, seed = $seed:expr)? $(,)?) => {{
        let laws = $crate::laws::Laws {
            ty: $crate::laws::__private::Type::of::<$type>(),
            encode: &|value| $crate::laws::__private::encode::<$type, _>(value, &mut $context),
            decode: &|bytes| $crate::laws::__private::decode::<$type, _>(bytes, &mut $context),
        };
        if let ::core::result::Result::Err(violation) = laws.check([$($samples,)? 500][0], [$($seed,)? 0][0]) {
            ::core::panic!("{}", violation);
        }
    }};
}

/// What the macro calls.
#[doc(hidden)]
pub mod __private {
    pub use miaonet_schema::reflect::Type;
    use miaonet_schema::reflect::{Reflect, Value, from_value, to_value};
    use miaonet_schema::{DecodeWith, EncodeWith, Error};

    pub fn encode<'v, T: Reflect<'v> + EncodeWith<C>, C>(
        value: &'v Value,
        context: &mut C,
    ) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        from_value::<T>(value)?.encode_with(&mut bytes, context).map(|()| bytes)
    }

    pub fn decode<'v, T: Reflect<'v> + DecodeWith<'v, C>, C>(
        bytes: &'v [u8],
        context: &mut C,
    ) -> Result<Value, Error> {
        T::decode_with(bytes, context).map(|value| to_value(&value))
    }
}

const CORRUPTIONS: usize = 8;

/// A type and its codec, as [`assert_wire_laws!`](crate::assert_wire_laws) puts them together.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Laws<'a> {
    /// The type.
    pub ty: Type,
    /// Builds a value of it, and encodes that.
    pub encode: &'a dyn Fn(&Value) -> Result<Vec<u8>, Error>,
    /// Decodes one, and reflects it.
    pub decode: &'a dyn Fn(&[u8]) -> Result<Value, Error>,
}

/// A broken law, with a small case of it; or why there were no samples to try.
#[doc(hidden)]
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Violation(String);

impl From<Defeated> for Violation {
    fn from(defeated: Defeated) -> Self {
        Self(defeated.to_string())
    }
}

impl Laws<'_> {
    /// Tries this many samples.
    ///
    /// # Errors
    /// At the first violation.
    pub fn check(self, samples: usize, seed: u64) -> Result<(), Violation> {
        let checker = Checker::new(self);
        let (mut sampler, mut rng) = (Sampler::new(self.ty, seed), Rng::with_seed(seed));
        for _ in 0..samples {
            let unchecked = sampler.unchecked();
            // A panic is a violation, and the check of this value will meet it again.
            let (value, bytes) =
                sampler.sample(|value| match check::caught(|| (self.encode)(value)) {
                    Ok(outcome) => outcome.map(|bytes| (value.clone(), bytes)),
                    Err(_) => Ok((value.clone(), Vec::new())),
                })?;
            for value in [value, unchecked] {
                if let Err(fault) = checker.value(&value) {
                    let (value, fault) =
                        shrink::value(self.ty, value, fault, |it| checker.value(it));
                    return Err(
                        checker.violation(&crate::json::value_to_string(self.ty, &value), &fault)
                    );
                }
            }
            for _ in 0..CORRUPTIONS {
                let mut bytes = bytes.clone();
                (0..rng.u8(1..=3)).for_each(|_| corrupt(&mut bytes, rng.u64(..)));
                if let Err(fault) = checker.bytes(&bytes) {
                    let (bytes, fault) = shrink::bytes(bytes, fault, |it| checker.bytes(it));
                    return Err(checker.violation(&check::spaced(&bytes), &fault));
                }
            }
        }
        Ok(())
    }
}
