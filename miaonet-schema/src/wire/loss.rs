//! Values that do not decode to themselves: `skip` fields, rounded floats and dropped ones.
//!
//! The laws allow that, but nothing else may come to depend on what was lost. So a field that later
//! expressions mention is watched while it is written. If it loses anything, they see a copy that has
//! been encoded and decoded, just as they will at the other end. The keys of a map are watched too.

use super::*;
use crate::error::ErrorKind;
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::mem;

/// Holds the bytes of such a copy. Without an allocator there can be none, and a loss is an error.
#[cfg(feature = "alloc")]
pub type Aside = Vec<u8>;
#[cfg(not(feature = "alloc"))]
pub type Aside = ();

#[derive(Clone, Copy, Default)]
pub struct Watch {
    pub(super) is_on: bool,
    pub(super) has_lost: bool,
    /// A codec has had the context, so the value cannot be written a second time.
    pub(super) is_spent: bool,
}

impl<M: Mode> Writer<'_, M> {
    /// Says that the value being written will not come back, if `is_lost`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lose(&mut self, is_lost: impl FnOnce() -> bool) -> Done<M> {
        if self.watch.is_on && is_lost() {
            if !M::TRACED {
                return Err(M::retry());
            }
            self.watch.has_lost = true;
        }
        Ok(())
    }

    /// Starts to watch, if `wanted`. What it returns is for [`unwatch`](Self::unwatch).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn watch(&mut self, wanted: bool) -> Option<Watch> {
        wanted.then(|| mem::replace(&mut self.watch, Watch { is_on: true, ..Watch::default() }))
    }

    /// Whether anything was lost since [`watch`](Self::watch).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unwatch(&mut self, outer: Option<Watch>) -> Got<bool, M> {
        let Some(outer) = outer else { return Ok(false) };
        let Watch { has_lost, is_spent, .. } = self.watch;
        self.watch = Watch {
            has_lost: outer.has_lost | has_lost,
            is_spent: outer.is_spent | is_spent,
            ..outer
        };
        match (M::TRACED && has_lost, is_spent) {
            (true, true) => cannot_read_back(self),
            (has_lost, _) => Ok(has_lost),
        }
    }

    /// The bytes of `value` alone, which has been written already, `from_bit` of a byte.
    #[cfg(feature = "alloc")]
    pub(crate) fn again<T: Put<N>, N: Node>(
        &self,
        value: &T,
        from_bit: u32,
        scope: &mut ScopeOf<'_, N>,
        args: Option<T::Args<'_>>,
    ) -> Got<Vec<u8>, M> {
        let outcome = self.aside(|w| {
            w.skip_bits(from_bit);
            value.put_nested(w, scope, args)?;
            w.pad_bits(N::ATTRS.order())
        });
        outcome.map(|(bytes, _)| bytes).map_err(|error| M::fail(|| error))
    }
}

/// For a field whose type is generic, and so not known to have a decoder.
pub fn cannot_read_back<T, M: Mode>(w: &Writer<'_, M>) -> Got<T, M> {
    Err(w.fail(ErrorKind::Unpredictable))
}

/// What `value`, which was written `from_bit` of a byte, will decode to. It may borrow `bytes`.
#[cfg(feature = "alloc")]
pub fn read_back<'b, T: Get<'b, N>, N: Node, M: Mode>(
    value: &T,
    (w, from_bit): (&Writer<'_, M>, u32),
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
    bytes: &'b mut Aside,
) -> Got<T, M> {
    *bytes = w.again(value, from_bit, scope, args)?;
    let mut reader = Reader::<Traced>::over(bytes, w.budget);
    reader.skip_bits(from_bit);
    let value = T::get_nested(&mut reader, scope, args);
    reader.take_notes();
    value.map_err(|error| M::fail(|| error.at(w.position())))
}

#[cfg(not(feature = "alloc"))]
pub fn read_back<'b, T: Get<'b, N>, N: Node, M: Mode>(
    _: &T,
    (w, _): (&Writer<'_, M>, u32),
    _: &mut ScopeOf<'_, N>,
    _: Option<T::Args<'_>>,
    _: &'b mut Aside,
) -> Got<T, M> {
    cannot_read_back(w)
}

/// Whether two values that are equal also have the same bytes, which 0.0 and -0.0 do not.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encodes_alike<T: Put<N>, N: Node, const CELLS: usize>(
    values: [&T; 2],
    cells: &[Cell; CELLS],
    scope: &mut ScopeOf<'_, N>,
    args: Option<T::Args<'_>>,
) -> bool {
    let [first, second] = values.map(|value| {
        // Measuring runs no codec, and the copies keep its claims from counting.
        let (mut w, cells) = (Writer::<Measure>::default(), cells.clone());
        let locals = Locals { cells: &cells, ..scope.locals };
        _ = value.put_nested(&mut w, &mut Scope { locals, context: scope.context }, args);
        w.negative_zeros
    });
    first == second
}
