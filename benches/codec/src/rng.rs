//! Seeded values for the workloads.

/// SplitMix64.
pub struct Rng(u64);

impl Rng {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Both ends are included.
    pub fn range(&mut self, min: usize, max: usize) -> usize {
        min + self.next() as usize % (max - min + 1)
    }

    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn one_in(&mut self, n: u64) -> bool {
        self.next().is_multiple_of(n)
    }

    pub fn float(&mut self) -> f32 {
        self.range(0, 2_000_000) as f32 / 1000.0 - 1000.0
    }

    pub fn list<T>(
        &mut self,
        min: usize,
        max: usize,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.range(min, max)).map(|_| item(self)).collect()
    }

    /// `min..=max` bytes. Chinese text is filled up to its length with one or two ASCII letters.
    pub fn text(&mut self, min: usize, max: usize, chinese: bool) -> String {
        let len = self.range(min, max);
        let mut text = String::with_capacity(len);
        while text.len() < len {
            let wide = chinese && len - text.len() >= 3;
            let code = if wide { self.range(0x4e00, 0x9fa5) } else { self.range(0x61, 0x7a) };
            text.push(char::from_u32(code as u32).unwrap());
        }
        text
    }
}
