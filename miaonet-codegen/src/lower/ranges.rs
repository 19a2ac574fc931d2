//! The walk over a type's steps, with the lengths that measure ranges of them.
//!
//! A *gap* is the place before the part that has its number.

use super::body::Body;
use super::build::{small, truth};
use super::checksum::Checksum;
use super::cursor::clamped;
use super::facts::{all_steps, is_rest};
use super::int::Hole;
use super::ranged::Ranged;
use super::shape::Told;
use crate::plan::{Binary, Expr, Op};
use miaonet_schema::Role;
use miaonet_schema::layout::{Bounds, Field, Over, Source, Step};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const OVERRUN: &str = "the value runs past the length declared for it";

/// What stands for a mark at the end of a frame's header.
const FRAME_BODY: usize = usize::MAX;

/// The gap of an end that is the type's own, while that is not known.
const OPEN_END: usize = usize::MAX;

#[derive(Clone, Copy)]
pub enum Part<'t> {
    Step(&'t Step),
    /// Whichever variant it is. The walk pauses there.
    Variants,
}

/// What a hidden integer belongs to, for the path of an error.
#[derive(Clone, Copy)]
pub enum Owner<'t> {
    /// The type, even where it lies among a variant's steps.
    Header,
    /// The type or the variant.
    Body,
    Field(&'t Field),
}

/// An integer that is filled in once all else has been written.
#[derive(Clone)]
pub enum Late {
    Slot(Hole, usize, &'static str),
    Tag(Source, Option<Hole>),
    Length(Option<Hole>),
}

#[derive(Clone)]
pub struct Length {
    pub len: Source,
    bounds: Bounds,
    pub place: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Default)]
pub struct Walk<'t> {
    all: Vec<Part<'t>>,
    /// All but the marks.
    pub parts: Vec<Part<'t>>,
    /// Whether no variant's steps are yet to be added.
    pub is_whole: bool,
    /// From the outside in.
    pub lengths: Vec<Length>,
    pub sums: Vec<Checksum<'t>>,
    next: usize,
    pub positions: BTreeMap<usize, Expr>,
    /// By their places: the lengths that have been read, and what leaves the regions that are open.
    pub sizes: BTreeMap<usize, Ranged>,
    regions: BTreeMap<usize, Expr>,
    /// What leaves the region that keeps the type's checksum out of its fields' reach.
    held_back: Option<Expr>,
    late: BTreeMap<usize, Late>,
    /// By their places, what is known of each checksum that is being read.
    pub verifying: BTreeMap<usize, super::checksum::Verifying>,
    pub has_awaited: bool,
}

impl<'t> Walk<'t> {
    /// It, going on into the steps of a variant.
    pub fn extended(&self, steps: &'t [Step]) -> Self {
        let mut walk = Self { is_whole: true, ..self.clone() };
        walk.all.extend(steps.iter().map(Part::Step));
        walk.lay_out();
        walk
    }

    fn lay_out(&mut self) {
        let mut marks = BTreeMap::new();
        self.parts.clear();
        for part in &self.all {
            match part {
                Part::Step(Step::Mark(mark)) => _ = marks.insert(*mark, self.parts.len()),
                Part::Step(Step::FrameBody) => _ = marks.insert(FRAME_BODY, self.parts.len()),
                _ => self.parts.push(*part),
            }
        }
        let own_end = if self.is_whole { self.parts.len() } else { OPEN_END };
        let gaps = |over: Over, own_end| {
            let gap = |mark| marks.get(&mark).copied().unwrap_or(OPEN_END);
            (over.start.map_or(0, gap), over.end.map_or(own_end, gap))
        };
        let trailer = self
            .parts
            .iter()
            .position(|part| matches!(part, Part::Step(Step::Checksum { is_trailer: true, .. })));
        (self.lengths, self.sums) = (Vec::new(), Vec::new());
        for (place, part) in self.parts.iter().enumerate() {
            let (len, bounds, over) = match part {
                Part::Step(Step::FrameLen { len, bounds }) => {
                    (*len, *bounds, Over { start: Some(FRAME_BODY), end: None })
                }
                Part::Step(Step::Length { len, bounds, over }) => (*len, *bounds, *over),
                &Part::Step(&Step::Checksum { int, ref sum, over, is_trailer, none }) => {
                    let (start, end) = gaps(over, trailer.unwrap_or(own_end));
                    self.sums.push(Checksum { int, sum, none, is_trailer, place, start, end });
                    continue;
                }
                _ => continue,
            };
            let (start, end) = gaps(over, own_end);
            self.lengths.push(Length { len, bounds, place, start, end });
        }
        self.lengths.sort_by_key(|length| (length.start, Reverse(length.end)));
    }

    /// A region can be entered only once its length and those around it have been read.
    fn entry(&self, length: &Length) -> usize {
        let around = self.lengths.iter().filter(|outer| {
            outer.start <= length.start && length.end <= outer.end && outer.place < length.end
        });
        around.map(|outer| outer.start.max(outer.place + 1)).max().unwrap_or(length.start)
    }

    /// What the hidden integer at `place` belongs to.
    pub fn owner(&self, place: usize) -> Owner<'t> {
        let field = self.parts[place..].iter().find_map(|part| {
            if let Part::Step(Step::Field(field)) = part { Some(field) } else { None }
        });
        match self.parts[place] {
            Part::Step(Step::Magic { is_own: true, .. }) => Owner::Body,
            Part::Step(Step::FrameLen { .. }) => Owner::Header,
            Part::Step(Step::Tag(_) | Step::Pad | Step::Checksum { is_trailer: true, .. }) => {
                Owner::Body
            }
            _ => field.map_or(Owner::Body, Owner::Field),
        }
    }
}

impl<'t> Body<'_, 't> {
    pub fn begin(&mut self, parts: Vec<Part<'t>>, is_whole: bool) -> Walk<'t> {
        let mut walk = Walk { all: parts, is_whole, ..Walk::default() };
        walk.lay_out();
        walk.positions.insert(0, self.mark("start"));
        walk
    }

    /// Goes on to the end of the parts, or to just past the place of the variants.
    pub fn walk(&mut self, walk: &mut Walk<'t>, told: Told) {
        while let Some(part) = walk.parts.get(walk.next).copied() {
            let place = walk.next;
            self.gap(walk);
            self.open_any_group(&walk.parts[place..]);
            walk.next += 1;
            let Part::Step(step) = part else { return };
            let late = match *step {
                Step::Field(ref field) => {
                    self.field(field, told);
                    None
                }
                Step::Slot { index, name, int, mask } => self.slot(index, name, int, mask),
                Step::Let { .. } => None,
                _ => self.for_hidden(walk.owner(place), |body| body.hidden(step, place, walk)),
            };
            walk.late.extend(late.map(|late| (place, late)));
        }
    }

    pub fn for_hidden<T>(&mut self, owner: Owner, make: impl FnOnce(&mut Self) -> T) -> T {
        match owner {
            Owner::Field(field) => self.for_field(
                field,
                field.name.map_or_else(|| field.index.to_string(), str::to_owned),
                make,
            ),
            Owner::Header if !self.scope.variant.is_empty() => self.outside_variant(make),
            _ => make(self),
        }
    }

    fn hidden(&mut self, step: &'t Step, place: usize, walk: &mut Walk<'t>) -> Option<Late> {
        match *step {
            Step::Magic { magic, .. } => self.magic(magic),
            Step::Pad if self.scope.is_in_bits => {}
            Step::Pad => self.pad_bits(),
            Step::Tag(int) => match (self.own_tag(int)?, self.scope.tag.clone()) {
                (tag, _) if self.is_reading() => {
                    self.scope.tag = Some(self.read_tag(tag, self.scope.id, None))
                }
                (tag, Some(id)) => self.put_source(tag, &id),
                (tag, None) => return Some(Late::Tag(tag, self.reserve_source(tag))),
            },
            Step::FrameLen { len, .. } | Step::Length { len, .. } if !self.is_reading() => {
                return Some(Late::Length(self.reserve_source(len)));
            }
            // The length of `rest` is known only once the header has been read.
            Step::FrameLen { len, .. } | Step::Length { len, .. } if is_rest(&len) => {}
            Step::FrameLen { len, bounds } | Step::Length { len, bounds, .. } => {
                walk.sizes.insert(
                    place,
                    self.read_size(len, Role::Len, bounds, super::blob::BYTE_LENGTH),
                );
            }
            Step::Checksum { int, is_trailer, .. } => {
                if let Some(outer) = walk.held_back.take_if(|_| is_trailer) {
                    if self.is_reading() {
                        self.release(outer);
                    } else {
                        self.try_act(Op::CloseRegion, Vec::new());
                        self.try_act(Op::Seal, vec![small(int.bits / 8)]);
                    }
                }
                if is_trailer && self.is_reading() {
                    self.blame_variant_if_short(&Ranged::constant(int.bits / 8));
                }
                self.checksum_place(walk, place, int);
            }
            ref unknown => _ = self.refuse(format!("the step {unknown:?}"), crate::plan::Ty::Bool),
        }
        None
    }

    fn blame_variant_if_short(&mut self, len: &Ranged) {
        if self.scope.tag.is_some() {
            let is_short = len.compare(Binary::Gt, &self.left());
            self.blame_variant(&is_short, Op::Need, &clamped(len));
        }
    }

    /// Waits for a frame that each variant will enter, since it must be whole even if none is known.
    pub fn await_frame(&mut self, header: &Walk<'t>) {
        let is_due = |length: &&Length| length.start == header.next;
        let size = header.lengths.iter().find(is_due).and_then(|it| header.sizes.get(&it.place));
        if let Some(size) = size.filter(|_| !self.has_begun_a_byte()) {
            self.note_frame_end(&Ranged::size(&self.position()).apply(Binary::Add, size));
            self.blame_variant_if_short(size);
        }
    }

    /// Whether writing the type's fields may seal a region.
    pub fn type_may_seal(&self) -> bool {
        all_steps(self.scope.of)
            .flat_map(super::types::fields)
            .any(|field| self.shared.facts.may_seal(&field.shape))
    }

    /// Ends and starts the ranges that do so before the next part.
    fn gap(&mut self, walk: &mut Walk<'t>) {
        let gap = walk.next;
        let may_be_last =
            |sum: &Checksum<'_>| sum.end == gap && (sum.is_trailer || sum.place < gap);
        if !self.is_reading() && walk.sums.iter().any(may_be_last) && self.type_may_seal() {
            // A terminator that would be left out later is left out now, or the sum would be wrong.
            self.try_act(Op::DropTerminator, Vec::new());
        }
        let lengths = walk.lengths.clone();
        for length in lengths
            .iter()
            .filter(|length| length.end == gap && walk.entry(length) >= gap)
            .collect::<Vec<_>>()
        {
            self.enter_region(walk, length);
        }
        for length in lengths.iter().rev().filter(|length| length.end == gap) {
            let outer = walk.regions.remove(&length.place);
            match outer {
                Some(outer) if self.is_reading() => self.release(outer),
                Some(_) => self.try_act(Op::CloseRegion, Vec::new()),
                None => {}
            }
            if !self.is_reading() {
                self.seal_after(length.len);
            }
        }
        let ends = lengths
            .iter()
            .flat_map(|length| [length.start, length.end])
            .chain(walk.sums.iter().flat_map(|sum| [sum.start, sum.end, sum.place]));
        if gap > 0 && ends.collect::<Vec<_>>().contains(&gap) {
            walk.positions.insert(gap, self.mark("mark"));
        }
        if self.is_reading() {
            self.note_frame(walk, gap);
            self.verify_ended(walk, gap);
        }
        let trailer =
            walk.sums.iter().find(|sum| sum.is_trailer).map(|sum| (sum.place, sum.int.bits / 8));
        let is_around = |length: &&Length| {
            trailer.is_some_and(|(place, _)| length.start <= place && place < length.end)
        };
        let (around, inside): (Vec<_>, Vec<_>) = lengths.iter().partition(is_around);
        let is_due = |walk: &Walk, length: &Length| walk.entry(length) == gap && length.end > gap;
        let body_gap = walk.parts.iter().position(|part| {
            use Step::{FrameLen, Magic, Tag};

            !matches!(part, Part::Step(Magic { is_own: true, .. } | Tag(_) | FrameLen { .. }))
        });
        let hold_gap = around.iter().map(|length| walk.entry(length)).chain(body_gap).max();
        for length in around.into_iter().filter(|length| is_due(walk, length)).collect::<Vec<_>>() {
            self.enter_region(walk, length);
        }
        // Lengths that have been entered before the first field hold the checksum back from there.
        let first_inside = inside.iter().map(|length| walk.entry(length)).min().unwrap_or(OPEN_END);
        if let Some((_, len)) = trailer.filter(|(place, _)| {
            gap <= *place
                && walk.held_back.is_none()
                && gap >= hold_gap.unwrap_or(0).min(first_inside)
        }) {
            walk.held_back = self.hold_back(len);
        }
        for length in inside.into_iter().filter(|length| is_due(walk, length)).collect::<Vec<_>>() {
            self.enter_region(walk, length);
        }
        if self.is_reading()
            && matches!(walk.parts.get(gap), Some(Part::Variants | Part::Step(Step::Field(_))))
        {
            self.look_ahead(walk, gap);
        }
    }

    /// Whether the fields run to the end, so that the type's checksum is kept out of their reach.
    pub fn holds_back(&self) -> bool {
        all_steps(self.scope.of).any(|steps| self.shared.facts.fields_see_end(steps))
    }

    fn hold_back(&mut self, len: u32) -> Option<Expr> {
        if !self.holds_back() {
            return None;
        } else if !self.is_reading() {
            self.act(Op::OpenRegion, Vec::new());
            return Some(small(0));
        }
        self.blame_variant_if_short(&Ranged::constant(len));
        self.try_act(Op::Need, vec![small(len)]);
        let rest = self.left().expr.binary(Binary::Sub, &small(len));
        Some(self.confine(rest, &truth(false)))
    }

    fn enter_region(&mut self, walk: &mut Walk<'t>, length: &Length) {
        if !self.is_reading() {
            if self.type_may_seal() {
                self.act(Op::OpenRegion, Vec::new());
                walk.regions.insert(length.place, small(0));
            }
            return;
        }
        let size = walk.sizes.get(&length.place).cloned();
        let size = size.unwrap_or_else(|| {
            self.read_size(length.len, Role::Len, length.bounds, super::blob::BYTE_LENGTH)
        });
        walk.sizes.insert(length.place, size.clone());
        let done = match walk.positions.get(&length.start).filter(|_| length.start < walk.next) {
            Some(start) => self.since(start),
            None => Ranged::constant(0),
        };
        let left = size.apply(Binary::Sub, &done);
        if self.has_begun_a_byte() && walk.next < walk.parts.len() {
            // If only that byte is too much, it is the next part that overruns.
            self.for_hidden(walk.owner(walk.next), |body| {
                body.fail_if(&left.is(Binary::Eq, -1), None, OVERRUN, None);
            });
        }
        let left = self.require(&left, (Some(0.into()), None), None, OVERRUN);
        if !is_rest(&length.len) {
            self.blame_variant_if_short(&left);
        }
        let outer = self.confine(clamped(&left), &truth(!is_rest(&length.len)));
        walk.regions.insert(length.place, outer);
    }

    /// Leaves a region that has been read. Any bytes left over in it are the variant's fault.
    fn release(&mut self, outer: Expr) {
        let has_more = self.left().is(Binary::Gt, 0);
        self.blame_variant(&has_more, Op::Release, &outer);
        self.try_act(Op::Release, vec![outer]);
    }

    /// Ends what reaches the end of the type. Writing, it then fills in all that was left open.
    pub fn finish(&mut self, walk: &mut Walk<'t>) {
        self.gap(walk);
        if self.is_reading() {
            return;
        }
        // From the last to the first, so that each length counts the growth of those after it.
        for (place, late) in std::mem::take(&mut walk.late).into_iter().rev() {
            let growth = match late {
                Late::Slot(hole, index, name) => self
                    .within(name, |body| body.fill_int(&hole, &body.scope.claims[&index].number())),
                Late::Tag(tag, hole) => self.fill_source(
                    tag,
                    hole.as_ref(),
                    &self.scope.tag.clone().expect("a variant has been written"),
                ),
                Late::Length(hole) => self.for_hidden(walk.owner(place), |body| {
                    let length = walk
                        .lengths
                        .iter()
                        .find(|length| length.place == place)
                        .expect("it has been laid out");
                    let size = body.bind(
                        "length",
                        walk.positions[&length.end]
                            .binary(Binary::Sub, &walk.positions[&length.start]),
                    );
                    let size = body.bounded(
                        &Ranged::size(&size),
                        length.bounds,
                        super::blob::BYTE_LENGTH,
                        None,
                    );
                    body.fill_source(length.len, hole.as_ref(), &size)
                }),
            };
            for (growth, (_, position)) in
                growth.iter().cycle().zip(walk.positions.range_mut(place + 1..))
            {
                *position = position.binary(Binary::Add, growth);
            }
        }
        self.fill_checksums(walk);
    }
}
