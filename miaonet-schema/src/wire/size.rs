//! What is known at compile time of a value's length.

#[derive(Clone, Copy)]
pub struct Size {
    pub min_bits: usize,
    /// Whether every value has just `min_bits`.
    pub fixed: bool,
    /// Whether it may run to the end of its region.
    pub open: bool,
}

impl Size {
    pub const ZERO: Self = Self::bits(0);
    pub const UNKNOWN: Self = Self::at_least(0);
    pub const REST: Self = Self { open: true, ..Self::UNKNOWN };

    pub const fn bits(min_bits: usize) -> Self {
        Self { min_bits, fixed: true, open: false }
    }

    pub const fn bytes(len: usize) -> Self {
        Self::bits(len.saturating_mul(8))
    }

    pub const fn at_least(len: usize) -> Self {
        Self { fixed: false, ..Self::bytes(len) }
    }

    pub const fn then(self, next: Self) -> Self {
        Self {
            min_bits: self.min_bits.saturating_add(next.min_bits),
            fixed: self.fixed && next.fixed,
            open: self.open || next.open,
        }
    }

    pub const fn times(self, count: usize) -> Self {
        Self { min_bits: self.min_bits.saturating_mul(count), ..self }
    }

    /// This, or nothing.
    pub const fn optional(self) -> Self {
        Self { open: self.open, ..Self::UNKNOWN }
    }

    pub const fn sum(parts: &[Self]) -> Self {
        let (mut sum, mut index) = (Self::ZERO, 0);
        while index < parts.len() {
            sum = sum.then(parts[index]);
            index += 1;
        }
        sum
    }

    /// What is wrong with `parts` in a row, if one could never follow another.
    pub const fn fault_in(parts: &[Self]) -> Option<&'static str> {
        let (mut open, mut index) = (false, 0);
        while index < parts.len() {
            if open && parts[index].min_bits > 0 {
                return Some(
                    "nothing may follow a value that runs to the end (`len = rest` or `when = remaining`): put that value last, or give it a `len`",
                );
            }
            (open, index) = (open || parts[index].open, index + 1);
        }
        None
    }

    pub const fn any_of(choices: &[Self]) -> Self {
        let [first, ..] = choices else { return Self::ZERO };
        let (mut any, mut index) = (*first, 1);
        while index < choices.len() {
            let next = choices[index];
            any = Self {
                min_bits: if next.min_bits < any.min_bits { next.min_bits } else { any.min_bits },
                fixed: any.fixed && next.fixed && any.min_bits == next.min_bits,
                open: any.open || next.open,
            };
            index += 1;
        }
        any
    }

    pub const fn min_len(self) -> usize {
        self.min_bits / 8
    }

    pub const fn fixed_len(self) -> Option<usize> {
        if self.fixed && self.min_bits.is_multiple_of(8) { Some(self.min_len()) } else { None }
    }
}
