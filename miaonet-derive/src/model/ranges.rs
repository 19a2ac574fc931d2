//! Puts the points of each length and checksum among the steps.
//!
//! A gap is the position before the step that has its index.

use super::body::Builder;
use super::{Binding, Hidden, Point, Step, Wraps};
use crate::syntax::{bare, mentions};
use std::cmp::Reverse;
use syn::ext::IdentExt;
use syn::{Expr, Ident};

/// A step that has bytes or a value, as the builder laid it out.
#[derive(Clone)]
pub struct Placed {
    pub step: Step,
    pub name: String,
    pub ends_mid_byte: bool,
    /// Whether it is a field that starts with its length, and may hold a codec.
    pub has_a_prefix: bool,
}

impl From<Step> for Placed {
    fn from(step: Step) -> Self {
        Self { step, name: String::new(), ends_mid_byte: false, has_a_prefix: false }
    }
}

/// Where a length or a checksum is, and the gaps at the ends of its range.
#[derive(Clone, Copy)]
struct Range {
    number: usize,
    place: usize,
    start: usize,
    end: usize,
}

impl Range {
    fn holds(&self, other: &Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    fn has_step(&self, index: usize) -> bool {
        (self.start..self.end).contains(&index)
    }
}

/// The steps in each gap, in order.
struct Gaps(Vec<Vec<Step>>);

impl Gaps {
    fn add(&mut self, gap: usize, number: usize, point: Point) {
        self.0[gap].push(Step::Hidden(number, point));
    }
}

impl Builder<'_> {
    /// All steps, with the points of the ranges among `placed`.
    ///
    /// The fields start at the gap `body`. `outer` is a checksum that is around all of them, and may
    /// be verified sooner for what they tell.
    pub fn arrange(&mut self, placed: &[Placed], body: usize, outer: Option<usize>) -> Vec<Step> {
        let ranges: Vec<_> =
            (0..placed.len()).filter_map(|place| self.range(placed, place)).collect();
        let (mut lengths, sums): (Vec<_>, Vec<_>) = ranges
            .into_iter()
            .partition(|range| matches!(self.hidden[&range.number].wraps, Wraps::Length(_)));
        lengths.sort_by_key(|range| (range.start, Reverse(range.end)));
        self.check_lengths(placed, &lengths);
        self.check_sums(&sums);
        sums.iter().for_each(|sum| self.resolve_function(placed, sum));

        let mut gaps = Gaps(vec![Vec::new(); placed.len() + 1]);
        for sum in &sums {
            gaps.add(0, sum.number, Point::Begin);
            gaps.add(sum.end, sum.number, Point::End);
            gaps.add(sum.end.max(sum.place + 1), sum.number, Point::Check);
        }
        lengths.iter().rev().for_each(|length| gaps.add(length.end, length.number, Point::End));
        sums.iter().for_each(|sum| gaps.add(sum.start, sum.number, Point::Start));
        let trailer = sums.iter().find(|sum| self.hidden[&sum.number].is_trailer());
        self.open_lengths(&lengths, trailer, body, &mut gaps);
        let early = sums.iter().map(|sum| (sum.number, sum.start..sum.end.max(sum.place + 1)));
        let early: Vec<_> = early.chain(outer.map(|number| (number, 0..placed.len()))).collect();
        self.look_ahead(placed, body, &early, &mut gaps);

        let steps = placed.iter().map(|placed| Some(placed.step.clone())).chain([None]);
        gaps.0.into_iter().zip(steps).flat_map(|(gap, step)| gap.into_iter().chain(step)).collect()
    }

    fn hidden_at(&self, placed: &Placed, point: Point) -> Option<&Hidden> {
        match placed.step {
            Step::Hidden(number, at) if at == point => self.hidden.get(&number),
            _ => None,
        }
    }

    /// The range of the step at `place`, if it has one.
    fn range(&self, placed: &[Placed], place: usize) -> Option<Range> {
        let Step::Hidden(number, Point::Place) = placed[place].step else { return None };
        let hidden = &self.hidden[&number];
        if hidden.is_frame() {
            let body =
                placed.iter().position(|placed| self.hidden_at(placed, Point::Start).is_some())?;
            return Some(Range { number, place, start: body + 1, end: placed.len() });
        }
        let over = hidden.over()?;
        let trailer = placed.iter().position(|placed| {
            self.hidden_at(placed, Point::Place).is_some_and(Hidden::is_trailer)
        });
        let own_end =
            trailer.filter(|_| matches!(hidden.wraps, Wraps::Checksum(_))).unwrap_or(placed.len());
        let start = over.first.as_ref().map_or(Some(0), |name| self.gap(placed, name, 0))?;
        let end = over.last.as_ref().map_or(Some(own_end), |name| self.gap(placed, name, 1))?;
        if let (Some(first), Some(last)) =
            (&over.first, over.last.as_ref().filter(|_| end <= start))
        {
            self.errors.at(
                last.span(),
                format!("`{last}` comes before `{first}`, so this range is empty"),
            );
            return None;
        }
        Some(Range { number, place, start, end })
    }

    /// The gap before the field or slot `name` or, with an `offset` of one, after it.
    fn gap(&self, placed: &[Placed], name: &Ident, offset: usize) -> Option<usize> {
        let Some(index) = placed.iter().position(|placed| name.unraw() == placed.name) else {
            self.errors.at(name.span(), format!("`over` names a field or a slot that is on the wire here, and `{name}` is neither"));
            return None;
        };
        let gap = index + offset;
        if gap > 0 && placed[gap - 1].ends_mid_byte {
            self.errors.at(name.span(), "a range is whole bytes, and this end of it is inside a bit run: take all of the run in");
        }
        Some(gap)
    }

    fn check_lengths(&self, placed: &[Placed], lengths: &[Range]) {
        let may_grow = |placed: &Placed| {
            let hole = self
                .hidden_at(placed, Point::Place)
                .filter(|hidden| !matches!(hidden.wraps, Wraps::Magic(_)));
            hole.and_then(Hidden::int).is_some_and(|int| int.spec.bits().is_none())
        };
        for (index, length) in lengths.iter().enumerate() {
            let hidden = &self.hidden[&length.number];
            let crosses = |earlier: &Range| length.start < earlier.end && !earlier.holds(length);
            let is_frame = |other: &Range| self.hidden[&other.number].is_frame();
            let message = if length.place >= length.end {
                "a decoder needs a `length` before its range ends: put it on an earlier field"
            } else if lengths.iter().any(|frame| is_frame(frame) && length.start < frame.start) {
                "the `frame` measures the type already: start this range at a field, as in `over = name..`"
            } else if lengths[..index].iter().any(crosses) {
                "the ranges of two lengths must nest, and this one overlaps another"
            } else if length.has_step(length.place)
                && placed[length.start..=length.place].iter().any(may_grow)
            {
                "a `length` inside its own range needs a fixed width, and so do the slots before it there"
            } else {
                continue;
            };
            self.errors.at(hidden.span, message);
        }
    }

    fn check_sums(&self, sums: &[Range]) {
        let mut left = sums.to_vec();
        while let Some(ready) = left.iter().position(|sum| {
            !left.iter().any(|other| other.number != sum.number && sum.has_step(other.place))
        }) {
            left.remove(ready);
        }
        if let Some(sum) = left.first() {
            self.errors.at(
                self.hidden[&sum.number].span,
                "these checksums cover each other, so neither can be computed first",
            );
        }
    }

    /// Lets a checksum's closure see args, and the fields before its range.
    fn resolve_function(&mut self, placed: &[Placed], sum: &Range) {
        let field =
            |placed: &Placed| if let Step::Field(index) = placed.step { Some(index) } else { None };
        let is_in_enum =
            sum.start == 0 && placed.iter().any(|placed| matches!(placed.step, Step::Tag));
        let first = placed[sum.start..].iter().find_map(field).unwrap_or(usize::MAX);
        let names = self.names.before(if is_in_enum { 0 } else { first });
        if let Some(Hidden { wraps: Wraps::Checksum(checksum), .. }) =
            self.hidden.get_mut(&sum.number)
            && !matches!(bare(&checksum.function), Expr::Path(_))
        {
            let resolved = names.resolve(&checksum.function);
            if mentions(&resolved, &|ident| matches!(Binding::of(ident), Some(Binding::Context))) {
                self.errors.on(&checksum.function, "a checksum cannot see `ctx`, which its fields may change: pass what it needs through `args`");
            }
            checksum.function = resolved;
        }
    }

    /// Starts and enters each of `lengths`, which are from the outside in.
    fn open_lengths(
        &self,
        lengths: &[Range],
        trailer: Option<&Range>,
        body: usize,
        gaps: &mut Gaps,
    ) {
        let is_around_trailer =
            |length: &&Range| trailer.is_some_and(|trailer| length.has_step(trailer.place));
        let (around, inside) = lengths.split_at(
            lengths
                .iter()
                .rposition(|length| is_around_trailer(&length))
                .map_or(0, |last| last + 1),
        );
        // A region can be entered only once its length and those around it have been read.
        let entry = |length: &Range| {
            let outer =
                lengths.iter().filter(|outer| outer.holds(length) && outer.place < length.end);
            outer.map(|outer| outer.start.max(outer.place + 1)).max().unwrap_or(length.start)
        };
        let start = |lengths: &[Range], gaps: &mut Gaps| {
            let own = lengths.iter().filter(|length| !self.hidden[&length.number].is_frame());
            own.for_each(|length| gaps.add(length.start, length.number, Point::Start));
        };
        let enter = |lengths: &[Range], gaps: &mut Gaps| {
            for length in lengths {
                // A length that is the last step of its range is entered as it ends.
                let (gap, step) = (entry(length), Step::Hidden(length.number, Point::Enter));
                let at = if gap == length.end { 0 } else { gaps.0[gap].len() };
                let awaits = !self.hidden[&length.number].is_frame();
                gaps.0[gap]
                    .splice(at..at, awaits.then_some(Step::AwaitEnd).into_iter().chain([step]));
            }
        };
        let hold_back = |point, gap: &dyn Fn(&Range) -> usize, gaps: &mut Gaps| {
            if let Some(trailer) = trailer {
                let gap = around.iter().filter(is_around_trailer).map(gap).fold(body, usize::max);
                gaps.add(gap, trailer.number, point);
            }
        };
        start(around, gaps);
        hold_back(Point::WriteFields, &|length| length.start, gaps);
        start(inside, gaps);
        enter(around, gaps);
        hold_back(Point::ReadFields, &entry, gaps);
        enter(inside, gaps);
    }

    /// Tries each checksum before a field, whenever more is known of where later steps will be.
    fn look_ahead(
        &self,
        placed: &[Placed],
        body: usize,
        sums: &[(usize, std::ops::Range<usize>)],
        gaps: &mut Gaps,
    ) {
        let (mut is_stale, mut knows_a_length) = (vec![true; sums.len()], false);
        let is_framed = self.hidden.values().any(Hidden::is_frame);
        let first = placed
            .iter()
            .position(|placed| matches!(placed.step, Step::Tag))
            .map_or(0, |tag| tag + 1);
        for (gap, next) in placed.iter().enumerate() {
            if gap >= first && (gap == body || matches!(next.step, Step::Field(_) | Step::Variants))
            {
                let is_last = gap + 1 == placed.len();
                if (std::mem::take(&mut knows_a_length) || next.has_a_prefix && !is_last)
                    && !is_framed
                {
                    gaps.0[gap].push(Step::AwaitEnd);
                }
                for ((number, open), is_stale) in sums.iter().zip(&mut is_stale) {
                    if open.contains(&gap) && std::mem::take(is_stale) {
                        gaps.add(gap, *number, Point::Check);
                    }
                }
            }
            if let Step::Hidden(number, _) = next.step
                && let wraps @ (Wraps::Slot(_) | Wraps::Length(_)) = &self.hidden[&number].wraps
            {
                is_stale.fill(true);
                knows_a_length |= matches!(wraps, Wraps::Slot(slot) if slot.is_number);
            }
        }
    }
}
