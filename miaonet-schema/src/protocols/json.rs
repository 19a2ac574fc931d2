//! Serde adapters for values that are legal on the wire but that JSON lacks.

/// For `#[serde(with = "…")]` on an `f32` or `f64`. A finite value is a number; the others are the
/// strings `"NaN"`, `"Infinity"` and `"-Infinity"`.
///
/// Any NaN but the usual one keeps its bits, as in `"NaN:0xffc00000"`, so that JSON turns back into
/// the bytes it came from. A number too big for the type is an error, not an infinity.
pub mod float {
    use alloc::format;
    use core::fmt;
    use core::marker::PhantomData;

    use serde::de::{self, Unexpected};
    use serde::{Deserializer, Serialize, Serializer};

    use self::sealed::Float;

    const NAN_WITH_BITS: &str = "NaN:0x";
    const SPARE_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

    mod sealed {
        pub trait Float: Copy + Into<f64> + serde::Serialize {
            const NAME: &str;
            const NAN_BITS: u64;
            fn bits(self) -> u64;
            fn with_bits(bits: u64) -> Option<Self>;
            fn nearest(value: f64) -> Self;
        }
    }

    macro_rules! impl_float {
        ($($float:ty: $nan:literal),*) => {$(
            impl Float for $float {
                const NAME: &str = stringify!($float);
                const NAN_BITS: u64 = $nan;

                fn bits(self) -> u64 {
                    self.to_bits().into()
                }

                fn with_bits(bits: u64) -> Option<Self> {
                    bits.try_into().ok().map(Self::from_bits)
                }

                fn nearest(value: f64) -> Self {
                    // Digits rounded to an f64 can land exactly between two f32s, and only the
                    // digits say which was nearer.
                    let is_tie = value.to_bits().trailing_zeros() == SPARE_BITS - 1;
                    let reread = is_tie.then(|| format!("{value:e}").parse().ok());
                    reread.flatten().unwrap_or(value as Self)
                }
            }
        )*};
    }
    impl_float!(f32: 0x7fc0_0000, f64: 0x7ff8_0000_0000_0000);

    /// Writes a float.
    pub fn serialize<F: Float, S: Serializer>(value: &F, serializer: S) -> Result<S::Ok, S::Error> {
        match (*value).into() {
            f64::INFINITY => "Infinity".serialize(serializer),
            f64::NEG_INFINITY => "-Infinity".serialize(serializer),
            wide if !wide.is_nan() => value.serialize(serializer),
            _ if value.bits() == F::NAN_BITS => "NaN".serialize(serializer),
            _ => serializer.collect_str(&format_args!("{NAN_WITH_BITS}{:x}", value.bits())),
        }
    }

    /// Reads a float.
    pub fn deserialize<'de, F: Float, D: Deserializer<'de>>(from: D) -> Result<F, D::Error> {
        from.deserialize_any(FloatVisitor(PhantomData))
    }

    struct FloatVisitor<F>(PhantomData<F>);

    impl<F: Float> de::Visitor<'_> for FloatVisitor<F> {
        type Value = F;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, r#"a number that fits {}, "NaN", "Infinity" or "-Infinity""#, F::NAME)
        }

        fn visit_f64<E: de::Error>(self, value: f64) -> Result<F, E> {
            let nearest = F::nearest(value);
            if value.is_finite() && !nearest.into().is_finite() {
                return Err(E::invalid_value(Unexpected::Float(value), &self));
            }
            Ok(nearest)
        }

        fn visit_i64<E: de::Error>(self, value: i64) -> Result<F, E> {
            self.visit_f64(value as f64)
        }

        fn visit_u64<E: de::Error>(self, value: u64) -> Result<F, E> {
            self.visit_f64(value as f64)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<F, E> {
            let value = match text {
                "Infinity" => Some(F::nearest(f64::INFINITY)),
                "-Infinity" => Some(F::nearest(f64::NEG_INFINITY)),
                "NaN" => F::with_bits(F::NAN_BITS),
                _ => text
                    .strip_prefix(NAN_WITH_BITS)
                    .and_then(|hex| F::with_bits(u64::from_str_radix(hex, 16).ok()?))
                    .filter(|&value| value.into().is_nan()),
            };
            value.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
        }
    }
}
