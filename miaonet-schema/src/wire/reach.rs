//! Working out where a later step will be, from the hidden integers that have been read.
//!
//! That is how a checksum is verified before its fields are decoded, and how a type is known to be
//! framed. The walks run at compile time, and leave a sum of at most a few cells.

use super::Role;
use super::packet::Packet;
use super::parts::PartKind;
use super::size::End;
use super::wrappers::{Effect, Point};
use super::{Attrs, Cell, Done, Fast, Info, Measures, Mode, Part, Parts, Reader, Size};
use crate::layout::{IntForm, Origin, Presence, Scale, Source};

/// What gives the length of a field, if that is not fixed.
#[derive(Clone, Copy)]
pub enum Extent {
    Unknown,
    /// A header of its own.
    Framed,
    /// This prefix, with which it starts.
    Prefix(Source),
    /// The slot in this cell.
    Slot(usize, Scale),
    /// A bit of a slot: it has this many bytes, or none.
    Flagged(Presence, usize),
}

impl Extent {
    /// That of a value whose length is its `len`.
    pub const fn of(attrs: &Attrs, info: &Info) -> Self {
        match attrs.len {
            _ if info.is_optional => Self::Unknown,
            Some(Source { origin: Origin::Slot(cell, _), scale, .. }) => Self::Slot(cell, scale),
            Some(len @ Source { origin: Origin::Prefix(int), .. })
                if int.is_aligned() && !matches!(int.form, IntForm::Custom(_)) =>
            {
                Self::Prefix(len)
            }
            Some(Source { origin: Origin::Prefix(_), .. }) => Self::Framed,
            _ => Self::Unknown,
        }
    }
}

/// Stands for a variant's index where it may be any.
pub const ANY_VARIANT: usize = usize::MAX;

/// The steps of one value, in order.
#[derive(Clone, Copy)]
pub struct Route {
    parts: Parts,
    measures: Measures,
    variant: usize,
}

const MAX_TERMS: usize = 4;

/// How to work out the offset of a step.
#[derive(Clone, Copy)]
pub struct Reach {
    base: Base,
    /// Whether the distance is back from the base.
    is_backwards: bool,
    bits: usize,
    /// The length of the field that comes after this many bits, and before any term.
    prefix: Option<(usize, Source)>,
    terms: [Extent; MAX_TERMS],
    term_count: usize,
}

#[derive(Clone, Copy)]
enum Base {
    Here,
    /// The end of a `length`'s range, which is in this cell.
    Cell(usize),
    /// The end of the region that the type is in.
    RegionEnd,
}

impl Route {
    pub const NONE: Self =
        Self { parts: Parts::NONE, measures: Parts::NONE.measure(), variant: ANY_VARIANT };

    pub const fn of<T: Packet>(variant: usize) -> Self {
        Self { parts: T::PARTS, measures: T::MEASURES, variant }
    }

    pub const fn holds_back(&self) -> bool {
        self.measures.holds_back
    }

    const fn own_len(&self) -> usize {
        match self.variant {
            ANY_VARIANT => !self.parts.variants.is_empty() as usize,
            variant => self.parts.variants[variant].len(),
        }
    }

    const fn len(&self) -> usize {
        self.parts.head.len() + self.own_len() + self.parts.tail.len()
    }

    const fn part(&self, index: usize) -> Part {
        let Some(index) = index.checked_sub(self.parts.head.len()) else {
            return self.parts.head[index];
        };
        match (index.checked_sub(self.own_len()), self.variant) {
            (Some(index), _) => self.parts.tail[index],
            (None, ANY_VARIANT) => Part { size: self.measures.variants, kind: PartKind::Variants },
            (None, variant) => self.parts.variants[variant][index],
        }
    }

    /// The index of the step that is this `point` of the wrapper `wanted`.
    pub const fn find(&self, wanted: usize, point: Point) -> Option<usize> {
        let mut index = 0;
        while index < self.len() {
            if let PartKind::Hidden { id, point: found, .. } = self.part(index).kind
                && id == wanted
                && found as u8 == point as u8
            {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    /// Whether the slot in `cell` is read before the step `at`.
    const fn has_slot(&self, cell: usize, at: usize) -> bool {
        let mut index = 0;
        while index < at {
            if let PartKind::Hidden { effect: Effect::Slot(slot), .. } = self.part(index).kind
                && *slot == cell
            {
                return true;
            }
            index += 1;
        }
        false
    }

    /// The cell that has the offset of the step `index`, if that ends a range known by the step `at`.
    const fn known_end(&self, index: usize, at: usize) -> Option<Base> {
        let PartKind::Hidden { id, point: Point::End, effect: Effect::Range { end, .. }, .. } =
            self.part(index).kind
        else {
            return None;
        };
        match (self.find(id, Point::Place), self.find(id, Point::Start)) {
            (Some(place), _) if place >= at => None,
            (_, Some(start)) if start >= at => None,
            _ => Some(Base::Cell(*end)),
        }
    }

    /// `reach`, and then the step `index`, as far as that is known by the step `at`.
    const fn extend(&self, reach: Option<Reach>, index: usize, at: usize) -> Option<Reach> {
        let (Some(mut reach), Part { size, kind }) = (reach, self.part(index)) else { return None };
        if size.is_fixed() {
            reach.bits += size.min_bits;
            return Some(reach);
        }
        let PartKind::Field(stored, label) = kind else { return None };
        match stored.extent {
            Extent::Prefix(len) if label.defaulted.is_none() && reach.is_a_fixed_distance() => {
                reach.prefix = Some((reach.bits, len));
                Some(reach)
            }
            Extent::Slot(slot, _) | Extent::Flagged(Presence::Bit { slot, .. }, _)
                if label.defaulted.is_none()
                    && reach.term_count < MAX_TERMS
                    && self.has_slot(slot, at) =>
            {
                reach.terms[reach.term_count] = stored.extent;
                reach.term_count += 1;
                Some(reach)
            }
            _ => None,
        }
    }

    const fn forwards(&self, at: usize, target: usize) -> Option<Reach> {
        let (mut reach, mut index) = (Some(Reach::from(Base::Here)), at);
        while index < target {
            reach = match self.known_end(index, at) {
                Some(base) => Some(Reach::from(base)),
                None => self.extend(reach, index, at),
            };
            index += 1;
        }
        reach
    }

    /// How to find the step `target`, on coming to the step `at`.
    pub const fn reach(&self, at: usize, target: usize) -> Option<Reach> {
        if let Some(reach) = self.forwards(at, target) {
            return Some(reach);
        }
        let (mut back, mut index) =
            (Some(Reach { is_backwards: true, ..Reach::from(Base::RegionEnd) }), target);
        while index < self.len() {
            if let (Some(base), Some(back)) = (self.known_end(index, at), back) {
                return Some(Reach { base, ..back });
            }
            (back, index) = (self.extend(back, index, at), index + 1);
        }
        match self.measures.size {
            Size { reach: End::Certain, spare_bits: 0, .. } => back,
            _ => None,
        }
    }

    /// The index of the first field whose size is not fixed.
    const fn header_len(&self) -> usize {
        let mut index = 0;
        while index < self.len() {
            match self.part(index) {
                Part { size, kind: PartKind::Field(..) | PartKind::Variants }
                    if !size.is_fixed() =>
                {
                    break;
                }
                _ => index += 1,
            }
        }
        index
    }

    /// Whether its end can be told from its header.
    const fn is_framed(&self) -> bool {
        let (header, len) = (self.header_len(), self.len());
        if header + 1 == len
            && let PartKind::Field(stored, label) = self.part(header).kind
            && matches!(stored.extent, Extent::Framed | Extent::Prefix(_))
            && label.defaulted.is_none()
        {
            return true;
        }
        self.forwards(header, len).is_some()
    }
}

/// Whether the end of any `T` can be told from its header.
pub(super) const fn is_framed<T: Packet>() -> bool {
    if T::MEASURES.size.sees_end() {
        return false;
    }
    if Route::of::<T>(ANY_VARIANT).is_framed() {
        return true;
    }
    let mut variant = 0;
    while variant < T::PARTS.variants.len() && Route::of::<T>(variant).is_framed() {
        variant += 1;
    }
    variant > 0 && variant == T::PARTS.variants.len()
}

/// If a `frame` or a `length` measures a `T` to its end, the least offset of a fault that leaves
/// that length to be trusted. For a frame it is zero, since its header is in no field.
pub(crate) const fn measured_from<T: Packet>() -> Option<usize> {
    let route = Route::of::<T>(if T::PARTS.tail.is_empty() && !T::PARTS.variants.is_empty() {
        0
    } else {
        ANY_VARIANT
    });
    if !T::FRAMED || route.len() == 0 {
        return None;
    }
    let PartKind::Hidden { id, point: Point::End, effect: Effect::Range { is_frame, .. }, .. } =
        route.part(route.len() - 1).kind
    else {
        return None;
    };
    let (Some(place), false) = (route.find(id, Point::Place), *is_frame) else { return Some(0) };
    let (mut bits, mut index) = (0, 0);
    while index <= place {
        (bits, index) = (bits + route.part(index).size.min_bits, index + 1);
    }
    Some(bits.div_ceil(8))
}

impl Reach {
    const fn from(base: Base) -> Self {
        Self {
            base,
            is_backwards: false,
            bits: 0,
            prefix: None,
            terms: [Extent::Unknown; MAX_TERMS],
            term_count: 0,
        }
    }

    const fn is_a_fixed_distance(&self) -> bool {
        matches!(
            self,
            Self { base: Base::Here, is_backwards: false, prefix: None, term_count: 0, .. }
        )
    }

    /// The length of the prefixed field, with its prefix, from a look ahead.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prefixed_len<M: Mode>(&self, r: &Reader<'_, M>) -> Option<usize> {
        let Some((bits, len)) = &self.prefix else { return Some(0) };
        let mut ahead =
            Reader::<Fast>::new(r.input().get(r.offset() + (r.bit() as usize + bits) / 8..)?);
        len.get_len(&mut ahead, &[], Role::Len).ok()?.checked_add(ahead.offset())
    }

    /// The offset, unless a slot has a value that its user will refuse.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn offset<M: Mode>(
        &self,
        r: &Reader<'_, M>,
        cells: &[Cell],
        region_end: usize,
    ) -> Option<usize> {
        let (base, bit) = match self.base {
            Base::Here => (r.offset(), r.bit() as usize),
            Base::Cell(cell) => (usize::try_from(cells[cell].value()).ok()?, 0),
            Base::RegionEnd => (region_end, 0),
        };
        let [a, b, c, d] = &self.terms;
        // The step is at the start of a byte, so any odd bits are followed by padding.
        let distance = (bit + self.bits).div_ceil(8);
        let distance = distance.checked_add(a.len(r, cells)?)?.checked_add(b.len(r, cells)?)?;
        let distance = distance.checked_add(c.len(r, cells)?)?.checked_add(d.len(r, cells)?)?;
        let distance = distance.checked_add(self.prefixed_len(r)?)?;
        if self.is_backwards { base.checked_sub(distance) } else { base.checked_add(distance) }
    }
}

impl Extent {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len<M: Mode>(&self, r: &Reader<'_, M>, cells: &[Cell]) -> Option<usize> {
        match self {
            Self::Slot(cell, scale) => scale.apply(cells[*cell].value())?.try_into().ok(),
            Self::Flagged(presence, len) => Some(usize::from(presence.holds(r, cells)) * len),
            Self::Unknown | Self::Framed | Self::Prefix(_) => Some(0),
        }
    }
}

/// Asks for all of a framed `T` before the step `AT`, so that part of one never reaches a context.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn await_end<T: Packet, const VARIANT: usize, const AT: usize, M: Mode>(
    r: &Reader<'_, M>,
    cells: &[Cell],
) -> Done<M> {
    let reach = const {
        let route = Route::of::<T>(VARIANT);
        &if T::HAS_CONTEXT && AT <= route.header_len() {
            route.forwards(AT, route.len())
        } else {
            None
        }
    };
    let Some(reach) = reach else { return Ok(()) };
    match reach.offset(r, cells, 0).and_then(|end| end.checked_sub(r.offset())) {
        Some(len) if len > r.rest().len() && !r.is_bounded() => Err(r.short_of(len)),
        _ => Ok(()),
    }
}
