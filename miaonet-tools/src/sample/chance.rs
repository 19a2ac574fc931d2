//! Choices. A source that always gives 0 makes the simplest value.

pub(super) struct Chance<'a>(&'a mut dyn FnMut(u64) -> u64);

impl<'a> Chance<'a> {
    /// `roll` gives a number from 0 to its argument.
    pub fn new(roll: &'a mut dyn FnMut(u64) -> u64) -> Self {
        Self(roll)
    }

    pub fn below(&mut self, sides: usize) -> usize {
        (self.0)(sides.saturating_sub(1) as u64) as usize
    }

    pub fn one_in(&mut self, sides: usize) -> bool {
        self.below(sides) + 1 == sides
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn up_to(&mut self, most: u128) -> u128 {
        match u64::try_from(most) {
            Ok(most) => (self.0)(most).into(),
            Err(_) => {
                let high = u128::from((self.0)((most >> 64) as u64));
                most.min(high << 64 | u128::from((self.0)(u64::MAX)))
            }
        }
    }

    /// Both, in either order.
    pub fn shuffled<T>(&mut self, a: T, b: T) -> [T; 2] {
        if self.one_in(2) { [b, a] } else { [a, b] }
    }

    /// A number from `first` to `last`: often small, at an end, or beside a power of two.
    pub fn integer(&mut self, first: i128, last: i128) -> i128 {
        let near = match self.below(12) {
            0..=3 => self.below(4) as i128,
            4 => -1 - self.below(2) as i128,
            5 => first.saturating_add(self.pick(&[0, 0, 1])),
            6 | 7 => last.saturating_sub(self.pick(&[0, 0, 1])),
            8 | 9 => {
                let width = 128 - (first.unsigned_abs() | last.unsigned_abs()).leading_zeros();
                let power = 1i128 << self.below(width.min(127) as usize);
                let sign = if first < 0 && self.one_in(2) { -1 } else { 1 };
                sign * power + self.pick(&[0, -1, 1])
            }
            _ => return self.within(first, last),
        };
        if (first..=last).contains(&near) { near } else { self.within(first, last) }
    }

    fn within(&mut self, first: i128, last: i128) -> i128 {
        first.wrapping_add_unsigned(self.up_to(last.abs_diff(first)))
    }

    /// Mostly tiny; now and then where a varint widens, a `u8` ends or a vector path starts.
    pub fn len(&mut self) -> usize {
        match self.below(24) {
            23 => self.pick(&[16, 63, 64, 65, 127, 128, 255, 256]),
            20..23 => self.below(13),
            roll => roll % 4,
        }
    }
}
