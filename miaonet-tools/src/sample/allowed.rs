//! The integers that a field, a length or a tag may be.

use miaonet_schema::layout::{Bounds, Int, IntType, Interval, Repr, Scale};

use super::chance::Chance;

pub(super) const EVERY: Interval = Interval { first: i128::MIN, last: i128::MAX };

/// The values that some stored number gives, within bounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowed {
    /// The stored numbers, in units of the scale's.
    stored: Interval,
    scale: Scale,
    /// A stored number that means something else.
    reserved: Option<i128>,
    range: Interval,
    /// What each value is a multiple of.
    step: i128,
}

/// The values of a type, as far as an `i128` goes.
pub(super) fn range_of(IntType { bits, signed }: IntType) -> Interval {
    if signed { Int::signed(bits) } else { Int::unsigned(bits) }.range()
}

/// What a decoder makes of `stored`.
pub(super) fn scaled(scale: Scale, stored: i128) -> Option<i128> {
    let units = stored.checked_add(scale.unit - 1)?.div_euclid(scale.unit);
    let product = units.checked_mul(scale.mul)?.checked_add(scale.add)?;
    (product % scale.div == 0).then(|| product / scale.div)
}

/// What an encoder stores for `value`.
pub(super) fn unscaled(scale: Scale, value: i128) -> Option<i128> {
    let product = value.checked_mul(scale.div)?.checked_sub(scale.add)?;
    (product.checked_rem(scale.mul)? == 0).then(|| (product / scale.mul).checked_mul(scale.unit))?
}

impl Allowed {
    pub const ANY: Self =
        Self { stored: EVERY, scale: Scale::NONE, reserved: None, range: EVERY, step: 1 };

    pub fn stored_in(Interval { first, last }: Interval, scale: Scale) -> Self {
        let stored = Interval { first: first / scale.unit, last: last / scale.unit };
        Self { stored, scale: Scale { unit: 1, ..scale }, ..Self::ANY }
    }

    pub fn of(Repr { int, scale }: Repr) -> Self {
        Self::stored_in(int.range(), scale)
    }

    pub fn between(first: i128, last: i128) -> Self {
        Self::stored_in(Interval { first, last }, Scale::NONE)
    }

    /// Just `value`, or nothing.
    pub fn only(value: Option<i128>) -> Self {
        value.map_or(Self::between(1, 0), |value| Self::between(value, value))
    }

    pub fn within(self, Interval { first, last }: Interval) -> Self {
        let range =
            Interval { first: first.max(self.range.first), last: last.min(self.range.last) };
        Self { range, ..self }
    }

    pub fn at_least(self, first: i128) -> Self {
        self.within(Interval { first, ..EVERY })
    }

    pub fn at_most(self, last: i128) -> Self {
        self.within(Interval { last, ..EVERY })
    }

    pub fn bounded(self, Bounds { min, max }: Bounds) -> Self {
        self.at_least(min.map_or(i128::MIN, |min| min.int))
            .at_most(max.map_or(i128::MAX, |max| max.int))
    }

    pub fn reserving(self, reserved: Option<i128>) -> Self {
        Self { reserved: reserved.or(self.reserved), ..self }
    }

    pub fn in_steps_of(self, step: i128) -> Self {
        Self { step, ..self }
    }

    /// From numbers of bytes, to numbers of items that have this many `bits`.
    pub fn per_item(self, bits: i128) -> Self {
        let Scale { mul, add, div, unit } = self.scale;
        let Interval { first, last } = self.range;
        let first = first.max(0).saturating_mul(8).saturating_add(bits - 1) / bits;
        let range = Interval { first, last: last.saturating_mul(8).div_euclid(bits) };
        Self { scale: Scale { unit, mul: 8 * mul, add: 8 * add, div: bits * div }, range, ..self }
    }

    /// Any number from 0 to the greatest of these.
    pub fn or_fewer(self) -> Self {
        Self::between(0, self.nearest(i128::MAX).unwrap_or(0))
    }

    pub fn contains(self, value: i128) -> bool {
        let is_stored = |stored| self.stored.contains(stored) && Some(stored) != self.reserved;
        self.range.contains(value)
            && value % self.step == 0
            && unscaled(self.scale, value).is_some_and(is_stored)
    }

    /// One that is near `value`, if there are any.
    pub fn nearest(self, value: i128) -> Option<i128> {
        /// Beyond this, the arithmetic of a scale might overflow.
        const FAR: i128 = 1 << 80;
        const MAX_SEARCH: i128 = 1 << 12;

        let Scale { mul, add, div, .. } = self.scale;
        let value = value.max(self.range.first).min(self.range.last);
        let value = if self.scale.is_none() { value } else { value.clamp(-FAR, FAR) };
        let stored = value.saturating_mul(div).saturating_sub(add).saturating_div(mul);
        let stored = stored.max(self.stored.first).min(self.stored.last);
        let reach = div.saturating_mul(2 * self.step).min(MAX_SEARCH);
        (0..=reach)
            .flat_map(|distance| [stored.checked_add(distance), stored.checked_sub(distance)])
            .filter_map(|stored| scaled(self.scale, stored?))
            .find(|value| self.contains(*value))
    }

    /// `wish` if it is one of them, or else any, with the edges favoured.
    pub fn draw(self, wish: Option<i128>, chance: &mut Chance<'_>) -> Option<i128> {
        wish.filter(|wish| self.contains(*wish)).or_else(|| {
            let (first, last) = (self.nearest(i128::MIN)?, self.nearest(i128::MAX)?);
            self.nearest(chance.integer(first, last.max(first)))
        })
    }
}
