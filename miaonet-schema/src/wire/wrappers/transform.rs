//! A value whose bytes are transformed on their way to the wire.

use super::{Contents, Point, Wrapper};
use crate::budget::{Bytes, Provenance};
use crate::error::{Error, ErrorKind};
#[cfg(feature = "alloc")]
use crate::layout::Shape;
use crate::layout::{Terminator, TransformKind};
use crate::transform::{AnyTransform, Transform};
use crate::wire::custom::States;
use crate::wire::format::Format;
use crate::wire::writer::Tail;
use crate::wire::*;
#[cfg(feature = "alloc")]
use alloc::boxed::Box;

#[derive(Clone, Copy)]
pub struct Via {
    kind: TransformKind,
    inflates: bool,
    /// Its position among the field's callbacks.
    callback: usize,
    /// The index of its expression.
    by: usize,
}

#[derive(Default)]
pub struct Writing {
    mark: usize,
    outer: Tail,
    outer_bytes: Bytes,
    outer_positioned: Option<usize>,
    /// What codecs have noted, which does not hold where positions start anew.
    outer_state: States,
}

/// How many zeros `TrimZeros` may leave out of a value of unbounded size, beyond its least length.
const MAX_TRIMMED: usize = 4096;
/// A value that can be longer than this counts as unbounded.
const MAX_KNOWN: usize = 1 << 16;

impl Via {
    /// `_expression` is there only for its type.
    pub const fn new<T: Transform>(
        _expression: &impl FnOnce() -> T,
        callback: usize,
        by: usize,
    ) -> Self {
        Self { kind: T::KIND, inflates: T::INFLATES, callback, by }
    }

    /// Whether what it writes never holds `terminator`.
    pub(super) const fn keeps_out(&self, terminator: Terminator) -> bool {
        matches!(
            (self.kind, terminator),
            (TransformKind::Cobs, Terminator::Unit(0))
                | (TransformKind::Slip, Terminator::Unit(0xc0))
        )
    }

    const fn trims(&self) -> bool {
        matches!(self.kind, TransformKind::TrimZeros)
    }

    /// How many zeros a decoder puts after the bytes of `contents`.
    const fn zeros(&self, contents: Size) -> usize {
        match contents.max_bits / 8 {
            _ if !self.trims() => 0,
            most @ ..=MAX_KNOWN => most,
            _ => contents.min_len() + MAX_TRIMMED,
        }
    }

    const fn provenance(&self, contents: Size) -> Provenance {
        let is_bounded = self.trims() && contents.max_bits / 8 <= MAX_TRIMMED;
        if self.inflates && !is_bounded { Provenance::Inflated } else { Provenance::Transformed }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn transform<'s>(&self, locals: Locals<'s>) -> &'s dyn AnyTransform {
        let Callback::Transform(transform) = locals.callbacks[self.callback] else {
            unreachable!("a field that is there has its transform")
        };
        transform
    }

    /// Transforms the rest of the region, and lets `read` take all that comes of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_through<N: Node, C: Contents, T, M: Mode>(
        r: &mut Reader<'_, M>,
        locals: Locals<'_>,
        read: impl FnOnce(&mut Reader<'_, M>) -> Got<T, M>,
    ) -> Got<T, M> {
        let provenance = const { via::<N>().provenance(C::SIZE) };
        let (via, max) = (const { &via::<N>() }, const { N::Format::DEFAULTS.max_memory });
        require_accounts::<M>(provenance)?;
        let (start, mut budget, stored) = (r.offset(), r.budget, r.rest());
        budget.enter(r.progress(), provenance);
        let is_charged = budget.bytes.provenance >= Provenance::Nested;
        let limit = if is_charged { budget.left(0, max).unwrap_or(0) } else { usize::MAX };

        let zeros = const { self::via::<N>().zeros(C::SIZE) };
        scratch::with::<N::Format, _>(
            #[inline(always)]
            |plain| {
                if via.trims() {
                    plain.reserve(stored.len() + zeros);
                }
                let outcome = via.transform(locals).undo(stored, plain, limit);
                outcome.map_err(|error| {
                    M::fail(|| named_limit(error, max).adopted(start, None).at(start))
                })?;
                r.check(start, scratch::check::<N::Format>(plain))?;
                let len = plain.len();
                if is_charged {
                    r.check(start, budget.charge(len, 0, max))?;
                }
                if via.trims() {
                    plain.resize(len + zeros, 0);
                }
                r.take(stored.len())?;
                r.note(Role::Transformed, || Datum::Bytes);
                r.child(plain, budget, start, |inner| {
                    let value = read(inner)?;
                    match inner.offset().checked_sub(len) {
                        Some(zeros @ 1..) if is_charged => inner.charge(zeros, max)?,
                        Some(_) => {}
                        None => {
                            return Err(inner.fail(ErrorKind::TrailingBytes(len - inner.offset())));
                        }
                    }
                    Ok(value)
                })
            },
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish<N: Node, C: Contents, M: Mode>(
        state: &Writing,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        let (via, zeros) = const { &(via::<N>(), via::<N>().zeros(C::SIZE)) };
        w.close_region(state.outer)?;
        scratch::with::<N::Format, _>(
            #[inline(always)]
            |stored| {
                let origin = w.budget.bytes.origin;
                let plain = w.since(state.mark)?;
                let len = plain.len();
                let outcome = via.transform(locals).apply(plain, stored);
                outcome.map_err(|error| M::fail(|| error.adopted(origin, None)))?;
                if via.trims() && len > stored.len() + zeros {
                    stored.resize(len - zeros, 0);
                }
                w.check(
                    scratch::check_len::<N::Format>(len).and(scratch::check::<N::Format>(stored)),
                )?;
                if w.budget.bytes.provenance >= Provenance::Nested {
                    w.charge(len, const { N::Format::DEFAULTS.max_memory })?;
                }
                w.budget.bytes = state.outer_bytes;
                w.replace_positioned(state.outer_positioned);
                w.retract(len);
                w.put(stored)
            },
        )
    }
}

/// Only a traced run counts every item that is made of inflated bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn require_accounts<M: Mode>(provenance: Provenance) -> Done<M> {
    if !M::TRACED && matches!(provenance, Provenance::Inflated) { Err(M::retry()) } else { Ok(()) }
}

/// A transform knows only what was left of `max`.
#[cold]
fn named_limit(error: Error, max: usize) -> Error {
    if let ErrorKind::TooMuchMemory(_) = error.kind() {
        ErrorKind::TooMuchMemory(max).into()
    } else {
        error
    }
}

const fn via<N: Node>() -> Via {
    N::ATTRS.via.expect("the node has `via`")
}

impl<N: Node, C: Contents> Wrapper<N, C> for Via {
    const APPLIES: bool = !C::INFO.is_optional;
    const SIZE: Size = Size::UNKNOWN;
    const INFO: Info = Info {
        lead: None,
        owns_len: false,
        runs_to_end: false,
        ..C::INFO.without(Takes::IN_BITS.and(Takes::MID_BYTE))
    };
    const FAULT: Fault = fault_if(
        via::<N>().trims() && C::SIZE.sees_end(),
        "nothing inside `TrimZeros` may use `rest` or `remaining`, since its end is not kept: give text or a list a `count`",
    );

    type Writing = Writing;
    type Reading<'de> = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<M: Mode>(
        at: Point,
        state: &mut Writing,
        w: &mut Writer<'_, M>,
        locals: Locals<'_>,
    ) -> Done<M> {
        let provenance = const { via::<N>().provenance(C::SIZE) };
        match at {
            Point::Place if M::MEASURES => Err(M::retry()),
            Point::Place => require_accounts::<M>(provenance),
            Point::Start => {
                let (outer_bytes, outer_positioned) = (w.budget.bytes, w.replace_positioned(None));
                *state = Writing {
                    mark: w.mark(),
                    outer: w.open_region(),
                    outer_bytes,
                    outer_positioned,
                    outer_state: States::default(),
                };
                w.swap_state(&mut state.outer_state);
                w.budget.enter(w.position(), provenance);
                Ok(())
            }
            Point::End => {
                w.swap_state(&mut state.outer_state);
                Self::finish::<N, C, M>(state, w, locals)
            }
            _ => Ok(()),
        }
    }

    fn read<M: Mode>(_: Point, (): &mut (), _: &mut Reader<'_, M>, _: Locals<'_>) -> Done<M> {
        unreachable!("a value in other bytes is read through `read_through`")
    }

    #[cfg(feature = "alloc")]
    fn shape(inner: Shape) -> Shape {
        let via @ Self { kind, by, .. } = via::<N>();
        Shape::Transformed { kind, by, zeros: via.zeros(C::SIZE), inner: Box::new(inner) }
    }
}
