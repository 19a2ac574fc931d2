//! What one part of a struct shares with another.

use super::{Context, Wide};
use crate::checksum::Summer;
use crate::error::ErrorKind;
use crate::transform::{AnyTransform, Transform};
use crate::wire::format::Uses;
use core::cell;

/// What a field can see of the type that holds it.
pub struct Scope<'s, C> {
    pub locals: Locals<'s>,
    pub context: &'s mut C,
}

pub type ScopeOf<'s, N> = Scope<'s, Context<N>>;

/// All of a [`Scope`] but its context.
#[derive(Clone, Copy, Default)]
pub struct Locals<'s> {
    pub cells: &'s [Cell],
    /// The user's code for the step at hand.
    pub callbacks: &'s [Callback<'s>],
}

#[derive(Clone, Copy)]
pub enum Callback<'s> {
    /// That of a field that its `when` leaves out.
    Unused,
    Transform(&'s dyn AnyTransform),
    Sum(&'s dyn Summer),
}

impl<'s> Callback<'s> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn transform(transform: &'s Option<impl Transform>) -> Self {
        transform.as_ref().map_or(Self::Unused, |transform| Self::Transform(transform))
    }
}

impl<'s, C> Scope<'s, C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outermost(context: &'s mut C) -> Self {
        Self { locals: Locals { cells: &[], callbacks: &[] }, context }
    }

    /// The scope of a field's own fields, which have the format `F`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inner<'i, F: Uses<C>>(context: &'i mut C, cells: &'i [Cell]) -> Scope<'i, F::Context> {
        Scope { locals: Locals { cells, callbacks: &[] }, context: F::narrow(context) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with<'i>(&'i mut self, callbacks: &'i [Callback<'i>]) -> Scope<'i, C> {
        Scope { locals: Locals { cells: self.locals.cells, callbacks }, context: self.context }
    }
}

/// The value of a slot or of an expression.
///
/// Decoding sets it, and its users read it. In encoding its users claim it, and must agree; an
/// expression is simply the first to claim.
#[derive(Clone, Default)]
pub struct Cell {
    value: cell::Cell<i128>,
    /// The bits of `value` that have been claimed.
    claimed: cell::Cell<i128>,
    /// How far below `value` its users would also accept, because they round up.
    slack: cell::Cell<u32>,
}

/// What an expression is worth if its arithmetic fails. Only using it is an error.
const OVERFLOWED: i128 = i128::MIN;

impl Cell {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new() -> Self {
        Self { value: cell::Cell::new(0), claimed: cell::Cell::new(0), slack: cell::Cell::new(0) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn several<const COUNT: usize>() -> [Self; COUNT] {
        [const { Self::new() }; COUNT]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(&self, value: Wide) {
        self.value.set(value.0.unwrap_or(OVERFLOWED));
        self.claimed.set(!0);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(&self) -> i128 {
        self.value.get()
    }

    /// Its value, if a user has claimed all of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn number(&self) -> Option<i128> {
        (self.claimed.get() == !0).then(|| self.value())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn computed(&self) -> Result<i128, ErrorKind> {
        if self.value() == OVERFLOWED { Err(ErrorKind::Overflow) } else { Ok(self.value()) }
    }

    /// Claims that the bits in `mask` are those of `bits`. Returns whether earlier claims agree.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn claim_bits(&self, mask: i128, bits: i128) -> bool {
        let agrees = (self.value() ^ bits) & mask & self.claimed.get() == 0;
        if agrees {
            self.value.set(self.value() | bits & mask);
            self.claimed.set(self.claimed.get() | mask);
        }
        agrees
    }

    /// Claims that it is `number`, or at most `slack` below. Returns whether earlier claims agree.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn claim(&self, number: i128, slack: u32) -> bool {
        let (mut low, mut high) = (number.saturating_sub(slack.into()), number);
        if let Some(earlier) = self.number() {
            (low, high) =
                (low.max(earlier.saturating_sub(self.slack.get().into())), high.min(earlier));
        }
        if low <= high {
            self.set(Wide(Some(high)));
            self.slack.set((high - low) as u32);
        }
        low <= high
    }
}
