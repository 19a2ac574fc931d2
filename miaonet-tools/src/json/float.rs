//! The floats that JSON has no number for.

const NAN_WITH_BITS: &str = "NaN:0x";

/// An IEEE 754 format.
#[derive(Clone, Copy)]
pub(super) struct Width {
    sign: u64,
    infinity: u64,
    usual_nan: u64,
}

impl Width {
    pub const F32: Self = Self { sign: 1 << 31, infinity: 0x7f80_0000, usual_nan: 0x7fc0_0000 };
    pub const F64: Self = Self { sign: 1 << 63, infinity: 0x7ff << 52, usual_nan: 0x7ff8 << 48 };

    fn words(self) -> [(&'static str, u64); 3] {
        let Self { sign, infinity, usual_nan } = self;
        [("NaN", usual_nan), ("Infinity", infinity), ("-Infinity", sign | infinity)]
    }

    /// The text for the bits of an infinity or a NaN.
    pub fn spell(self, bits: u64) -> String {
        let word = self.words().into_iter().find(|word| word.1 == bits);
        word.map_or_else(|| format!("{NAN_WITH_BITS}{bits:x}"), |word| word.0.into())
    }

    /// The bits for such a text.
    pub fn parse(self, text: &str) -> Option<u64> {
        let word = self.words().into_iter().find(|word| word.0 == text);
        word.map(|word| word.1).or_else(|| {
            let bits = u64::from_str_radix(text.strip_prefix(NAN_WITH_BITS)?, 16).ok()?;
            (self.infinity + 1..self.sign).contains(&(bits & !self.sign)).then_some(bits)
        })
    }
}
