//! Numbers that one part of a struct shares with another.

use super::{Context, Done, Hole, Mode, Reader, Wide, Writer};
use crate::layout::Int;
use crate::{ErrorKind, Role};
use alloc::string::ToString;
use core::cell::Cell;

/// What a field can see of the type that holds it.
pub struct Scope<'s, C> {
    pub slots: &'s [Slot],
    pub context: &'s mut C,
}

pub type ScopeOf<'s, N> = Scope<'s, Context<N>>;

impl<'s, C> Scope<'s, C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(slots: &'s [Slot], context: &'s mut C) -> Self {
        Self { slots, context }
    }
}

/// A hidden integer, or the value of an expression.
///
/// Decoding sets it, and its users read it. In encoding its users claim it, and must agree; an
/// expression is simply the first to claim.
#[derive(Default)]
pub struct Slot {
    value: Cell<i128>,
    /// The bits of `value` that have been claimed.
    claimed: Cell<i128>,
}

/// What an expression is worth if its arithmetic fails. Only using it is an error.
const OVERFLOWED: i128 = i128::MIN;

impl Slot {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new() -> Self {
        Self { value: Cell::new(0), claimed: Cell::new(0) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(&self, value: Wide) {
        self.value.set(value.0.unwrap_or(OVERFLOWED));
        self.claimed.set(!0);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn value(&self) -> i128 {
        self.value.get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn computed(&self) -> Result<i128, ErrorKind> {
        if self.value() == OVERFLOWED { Err(ErrorKind::Overflow) } else { Ok(self.value()) }
    }

    /// Claims that the bits in `mask` are those of `bits`. Returns whether earlier claims agree.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn claim(&self, mask: i128, bits: i128) -> bool {
        let agrees = (self.value() ^ bits) & mask & self.claimed.get() == 0;
        if agrees {
            self.value.set(self.value() | bits & mask);
            self.claimed.set(self.claimed.get() | mask);
        }
        agrees
    }

    /// Reads the slot. If it is a presence mask, `mask` has the bits that fields claim.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<M: Mode>(&self, r: &mut Reader<'_, M>, int: Int, mask: u128, name: &str) -> Done<M> {
        r.named(
            name,
            #[inline(always)]
            |r| self.read(r, int, mask),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(&self, r: &mut Reader<'_, M>, int: Int, mask: u128) -> Done<M> {
        let start = r.offset();
        let value = int.get(r)?;
        r.note(Role::Slot, || value.to_string());
        self.value.set(value);
        match int.truncate(value as u128) & !mask {
            0 => Ok(()),
            unclaimed => Err(r.fail_at(start, ErrorKind::UnclaimedBits(unclaimed))),
        }
    }

    /// Writes what the slot's users claimed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<M: Mode>(&self, w: &mut Writer<'_, M>, int: Int, hole: Hole) -> Done<M> {
        // A mask may use the sign bit of a signed slot.
        let is_mask = self.claimed.get() != !0;
        int.fill(w, hole, if is_mask { int.wrap(self.value() as u128) } else { self.value() })
    }

    /// The mask of one bit of a slot.
    #[track_caller]
    pub const fn bit(int: Int, bit: u32) -> u128 {
        assert!(bit < int.bits, "the slot has no such bit: widen the slot, or use a lower bit");
        1 << bit
    }
}
