//! What is known at compile time of a value's length.

use super::{Fault, fault_if};

#[derive(Clone, Copy)]
pub struct Size {
    pub min_bits: usize,
    /// `usize::MAX` if no bound is known.
    pub max_bits: usize,
    pub reach: End,
    /// How many bits it leaves at the end of its region, if it runs that far.
    pub spare_bits: usize,
    pub last: Last,
}

/// Whether a value's last bytes may be a terminator that `or_end` leaves out.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Last {
    Data,
    /// It is left out unless something follows.
    Droppable,
    /// A checksum had to know, so it is left out whatever follows.
    Dropped,
}

impl Last {
    const fn or(self, other: Self) -> Self {
        if other as u8 > self as u8 { other } else { self }
    }
}

/// What a value has to do with the end of its region.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum End {
    Nothing,
    /// It may stop there, but other fields may follow it.
    Noticed,
    /// It may run that far.
    Possible,
    /// It always does.
    Certain,
}

impl Size {
    pub const ZERO: Self = Self::bits(0);
    pub const UNKNOWN: Self = Self::at_least(0);

    pub const fn bits(bits: usize) -> Self {
        Self {
            min_bits: bits,
            max_bits: bits,
            reach: End::Nothing,
            spare_bits: 0,
            last: Last::Data,
        }
    }

    pub const fn bytes(len: usize) -> Self {
        Self::bits(len.saturating_mul(8))
    }

    pub const fn at_least(len: usize) -> Self {
        Self { max_bits: usize::MAX, ..Self::bytes(len) }
    }

    pub const fn reaching(self, reach: End, spare_bits: usize) -> Self {
        Self { reach, spare_bits, ..self }
    }

    /// The same, ended by `until(…, or_end)`.
    pub const fn or_end(self) -> Self {
        Self { last: Last::Droppable, ..self.reaching(End::Noticed, 0) }
    }

    /// The same, where a checksum's range ends.
    pub const fn summed(self) -> Self {
        if self.may_drop() { Self { last: Last::Dropped, ..self } } else { self }
    }

    pub const fn may_drop(&self) -> bool {
        !matches!(self.last, Last::Data)
    }

    /// That of the same bytes in a region of their own.
    pub const fn closed(self) -> Self {
        Self { last: Last::Data, ..self.reaching(End::Nothing, 0) }
    }

    pub const fn is_fixed(&self) -> bool {
        self.min_bits == self.max_bits
    }

    /// Whether it may run to the end of its region.
    pub const fn is_open(&self) -> bool {
        self.reach as u8 >= End::Possible as u8
    }

    /// Whether it depends on where its region ends.
    pub const fn sees_end(&self) -> bool {
        self.reach as u8 >= End::Noticed as u8
    }

    pub const fn then(self, next: Self) -> Self {
        Self {
            min_bits: self.min_bits.saturating_add(next.min_bits),
            max_bits: self.max_bits.saturating_add(next.max_bits),
            reach: if next.reach as u8 > self.reach as u8 { next.reach } else { self.reach },
            spare_bits: self.spare_bits.saturating_sub(next.min_bits) + next.spare_bits,
            last: if next.min_bits > 0 { next.last } else { self.last.or(next.last) },
        }
    }

    /// What is wrong with `next` after it.
    pub const fn fault_before(&self, next: &Self) -> Fault {
        if matches!(self.last, Last::Dropped) && next.max_bits > 0 {
            return Some(
                "nothing may follow a checksum's range that ends with `or_end`: take the range to the last field, or give the `or_end` value a `len`",
            );
        }
        if self.spare_bits > 0 {
            return fault_if(
                !next.is_fixed() || next.min_bits > self.spare_bits,
                "only fields of fixed size may follow `len = rest - n`, and they must fit those `n` bytes",
            );
        }
        fault_if(
            self.is_open() && next.min_bits > 0,
            "nothing may follow a value that runs to the end (`len = rest` or `when = remaining`): put that value last, or give it a `len`",
        )
    }

    pub const fn times(self, count: usize) -> Self {
        let (min_bits, max_bits) =
            (self.min_bits.saturating_mul(count), self.max_bits.saturating_mul(count));
        Self { min_bits, max_bits, ..self }
    }

    /// This, or `other`.
    pub const fn or(self, other: Self) -> Self {
        Self {
            min_bits: if other.min_bits < self.min_bits { other.min_bits } else { self.min_bits },
            max_bits: if other.max_bits > self.max_bits { other.max_bits } else { self.max_bits },
            reach: match (self.reach, other.reach) {
                (End::Certain, End::Certain) if self.spare_bits == other.spare_bits => End::Certain,
                (End::Certain | End::Possible, _) | (_, End::Certain | End::Possible) => {
                    End::Possible
                }
                (End::Nothing, reach) | (reach, _) => reach,
            },
            spare_bits: if other.spare_bits > self.spare_bits {
                other.spare_bits
            } else {
                self.spare_bits
            },
            last: self.last.or(other.last),
        }
    }

    /// This, or nothing. It is not fixed even if this is empty too.
    pub const fn optional(self) -> Self {
        self.or(Self::ZERO).or(Self::bits(1))
    }

    /// With the zeros that fill its last byte.
    pub const fn padded(self) -> Self {
        let max_bits = if self.max_bits > usize::MAX - 8 {
            usize::MAX
        } else {
            self.max_bits.next_multiple_of(8)
        };
        Self { min_bits: self.min_bits.div_ceil(8).saturating_mul(8), max_bits, ..self }
    }

    pub const fn min_len(self) -> usize {
        self.min_bits / 8
    }

    pub const fn fixed_len(self) -> Option<usize> {
        if self.is_fixed() && self.min_bits.is_multiple_of(8) { Some(self.min_len()) } else { None }
    }
}
