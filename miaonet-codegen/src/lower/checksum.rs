//! Checksums, and the search ahead that lets them be verified before their fields are read.

use super::body::Body;
use super::build::{small, truth};
use super::cursor::{clamped, io};
use super::facts::least_int_bits;
use super::hooks::Request;
use super::int::{Hole, load};
use super::ranged::{Ranged, holder_of, unsigned};
use super::ranges::{Part, Walk};
use crate::plan::{Binary, Expr, ExprKind, LocalId, Note, Num, Op, Purpose, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    Ending, Int, IntForm, IntType, Magic, Origin, Presence, Scale, Shape, Source, Step, Sum,
};

#[derive(Clone, Copy)]
pub struct Checksum<'t> {
    pub int: Int,
    pub sum: &'t Sum,
    pub none: Option<i128>,
    pub is_trailer: bool,
    pub place: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Default)]
pub struct Verifying {
    /// Whether it has been verified early, if that has been tried.
    is_done: Option<(LocalId, Expr)>,
    hole: Option<Hole>,
}

/// Where a checksum and its range are.
struct Offsets {
    place: Expr,
    start: Expr,
    end: Expr,
}

impl<'t> Body<'_, 't> {
    pub fn checksum_place(&mut self, walk: &mut Walk<'t>, place: usize, int: Int) {
        let state = walk.verifying.entry(place).or_default();
        if self.is_reading() {
            let (stored, _) = self.read_int(int, "checksum");
            self.note(Role::Checksum, Some(&stored.expr), Some(int));
        } else {
            let hole = self.reserve_int(int);
            self.fill_int(&hole, &Ranged::constant(0));
            state.hole = Some(hole);
        }
    }

    /// What to store for the range.
    fn computed(&mut self, sum: Checksum, Offsets { place, start, end }: &Offsets) -> Ranged {
        let hole = if (sum.start..sum.end).contains(&sum.place) {
            [place.clone(), small(sum.int.bits / 8)]
        } else {
            [start.clone(), small(0)]
        };
        let (range, int) = (
            [start.clone(), end.clone()].into_iter().chain(hole).collect::<Vec<_>>(),
            IntType::from(sum.int),
        );
        self.end_run();
        let value = match sum.sum {
            Sum::Internet => {
                Ranged::within(&self.bind("sum", io(Op::InternetSum, Ty::I32, range)), unsigned(16))
                    .wrap(int)
            }
            Sum::Add => Ranged::within(
                &self.bind("sum", io(Op::AddSum, Ty::Num(Num::I53), range)),
                unsigned(40),
            )
            .wrap(int),
            Sum::Xor => {
                Ranged::within(&self.bind("sum", io(Op::XorSum, Ty::I32, range)), unsigned(8))
                    .wrap(int)
            }
            Sum::Crc(crc) if crc.width <= 64 => {
                let (crcs, num) = (&mut self.shared.plan.crcs, holder_of(crc.width.into()));
                let index =
                    crcs.iter().position(|known| known.name == crc.name).unwrap_or_else(|| {
                        crcs.push(*crc);
                        crcs.len() - 1
                    });
                let args = [Expr { ty: Ty::Outer, kind: ExprKind::Crc(index) }]
                    .into_iter()
                    .chain(range)
                    .collect();
                Ranged::of_extended_bits(
                    &self.bind("sum", io(Op::Crc(num), Ty::Num(num), args)),
                    unsigned(crc.width.into()),
                )
                .wrap(int)
            }
            own => {
                let (bytes, ty) = (
                    ("bytes".to_owned(), io(Op::Covered, Ty::bytes(), range)),
                    Ty::Int(IntType { bits: int.bits.next_power_of_two(), ..int }),
                );
                let request = match own {
                    Sum::Own { formula, .. } => {
                        self.formula_request(formula, "checksum", vec![bytes], ty)
                    }
                    Sum::Crc(crc) => Request {
                        args: vec![bytes],
                        ..Request::new(
                            crc.name.to_lowercase(),
                            "",
                            format!("Gives the {} of `bytes`.", crc.name),
                            Some(ty),
                        )
                    },
                    unknown => {
                        return Ranged::any(&self.refuse(format!("the sum {unknown:?}"), ty));
                    }
                };
                Ranged::any(&self.call_hook("sum", Request { purpose: Purpose::Sum, ..request }))
            }
        };
        let Some(none) = sum.none else { return value };
        let value = self.bind_number("sum", &value);
        Ranged::select(&value.is(Binary::Eq, none), &Ranged::constant(-1).wrap(int), &value)
    }

    fn verify(&mut self, walk: &Walk<'t>, sum: Checksum, offsets: &Offsets) {
        self.for_hidden(walk.owner(sum.place), |body| {
            let stored = body.bind_number("stored", &load(sum.int, &offsets.place));
            body.when(&sum.none.map_or(truth(true), |none| stored.is(Binary::Ne, none)), |body| {
                let computed = body.computed(sum, offsets);
                let computed = body.bind_number("computed", &computed);
                if body.shared.target.dissects {
                    let (least, most) = stored.hull(&computed);
                    let num = Num::holding(&least, &most);
                    return body.show(Note::Verified {
                        at: offsets.place.clone(),
                        bits: sum.int.bits,
                        stored: stored.to(num),
                        computed: computed.to(num),
                    });
                }
                body.fail_if(
                    &stored.compare(Binary::Ne, &computed),
                    Some(&offsets.place),
                    "wrong checksum: the bytes give {}",
                    Some(&computed),
                );
            });
        });
    }

    fn offsets(walk: &Walk, sum: Checksum) -> Offsets {
        let [place, start, end] =
            [sum.place, sum.start, sum.end].map(|gap| walk.positions[&gap].clone());
        Offsets { place, start, end }
    }

    /// Verifies each checksum of which all has been read at `gap`.
    pub fn verify_ended(&mut self, walk: &Walk<'t>, gap: usize) {
        for sum in walk.sums.iter().filter(|sum| sum.end.max(sum.place + 1) == gap) {
            let is_done = walk
                .verifying
                .get(&sum.place)
                .and_then(|state| state.is_done.clone())
                .map_or(truth(false), |done| done.1);
            self.when(&is_done.not(), |body| body.verify(walk, *sum, &Self::offsets(walk, *sum)));
        }
    }

    /// Uses what is known before a field of where later parts will be. So bad bytes are reported as a bad
    /// checksum, and neither they nor a part of a message reach a context.
    pub fn look_ahead(&mut self, walk: &mut Walk<'t>, gap: usize) {
        // A dissector shows the fields first.
        if self.shared.target.dissects {
            return;
        }
        let awaits = self.context.is_some()
            && self.scope.of.framed
            && walk.is_whole
            && walk.lengths.is_empty()
            && self.scope.variant.is_empty()
            && !self.scope.is_inlined;
        if let Some(len) = self.distance(&walk.parts[gap..]).filter(|_| {
            awaits
                && !walk.has_awaited
                && self
                    .shared
                    .facts
                    .type_has_codec(miaonet_schema::layout::TypeRef(self.scope.id.0))
        }) {
            walk.has_awaited = true;
            self.try_act(Op::Need, vec![clamped(&len)]);
        }
        for sum in walk.sums.clone() {
            let is_tried =
                walk.verifying.get(&sum.place).is_some_and(|state| state.is_done.is_some());
            if is_tried || !(sum.start..sum.end).contains(&gap) {
                continue;
            }
            let (Some(place), Some(end)) =
                (self.reach(walk, gap, sum.place), self.reach(walk, gap, sum.end))
            else {
                continue;
            };
            let (place, end) = (self.bind_number("place", &place), self.bind_number("end", &end));
            let (start, after) = (
                Ranged::size(&walk.positions[&sum.start]),
                place.with(Binary::Add, sum.int.bits / 8),
            );
            let limit = self.outer_end(walk, gap);
            let is_inside = (sum.start..sum.end).contains(&sum.place);
            let is_sound = if is_inside {
                start.compare(Binary::Le, &place).and(&after.compare(Binary::Le, &end))
            } else {
                start.compare(Binary::Le, &end).and(&place.is(Binary::Ge, 0))
            };
            let is_there = is_sound
                .and(&end.compare(Binary::Le, &limit))
                .and(&after.compare(Binary::Le, &limit));
            let is_done = self.mutable("is_verified", is_there);
            let offsets = Offsets {
                place: Ranged::size(&place.expr).expr,
                start: start.expr,
                end: Ranged::size(&end.expr).expr,
            };
            self.when(&is_done.1, |body| body.verify(walk, sum, &offsets));
            walk.verifying.entry(sum.place).or_default().is_done = Some(is_done);
        }
    }

    /// The furthest that the input is known to go.
    fn outer_end(&mut self, walk: &Walk, gap: usize) -> Ranged {
        let is_entered = |length: &&super::ranges::Length| {
            length.start <= gap && gap < length.end && walk.sizes.contains_key(&length.place)
        };
        match walk.lengths.iter().find(is_entered) {
            Some(length)
                if walk
                    .lengths
                    .iter()
                    .all(|other| other.place < gap || other.start > length.start) =>
            {
                Ranged::size(&walk.positions[&length.start])
                    .apply(Binary::Add, &walk.sizes[&length.place])
            }
            _ => {
                let held = walk
                    .sums
                    .iter()
                    .find(|sum| sum.is_trailer && self.holds_back() && walk.lengths.is_empty());
                let end = self.left().expr.binary(Binary::Add, &self.position());
                Ranged::size(&end.plus(held.map_or(0, |sum| sum.int.bits as usize / 8)))
            }
        }
    }

    /// The offset that the gap `target` will have, if that can be told at `gap`.
    fn reach(&mut self, walk: &Walk, gap: usize, target: usize) -> Option<Ranged> {
        if target <= gap {
            return walk.positions.get(&target).map(Ranged::size);
        }
        if let Some(distance) = self.distance(walk.parts.get(gap..target)?) {
            return Some(Ranged::size(&self.position()).apply(Binary::Add, &distance));
        }
        let from_length = walk
            .lengths
            .iter()
            .filter(|length| length.start <= gap && length.end >= target)
            .find_map(|length| {
                let end = Ranged::size(walk.positions.get(&length.start)?)
                    .apply(Binary::Add, walk.sizes.get(&length.place)?);
                Some(end.apply(Binary::Sub, &self.distance(walk.parts.get(target..length.end)?)?))
            });
        from_length.or_else(|| {
            let back = self.distance(&walk.parts[target..]).filter(|_| self.scope.of.open_ended && walk.is_whole && walk.lengths.is_empty())?;
            let runs_to_end = |part: &Part| matches!(part, Part::Step(Step::Field(field)) if is_to_the_end(&field.shape));
            let is_certain = walk.parts.iter().any(runs_to_end) || walk.sums.iter().any(|sum| sum.is_trailer) && self.holds_back();
            is_certain.then(|| self.outer_end(walk, gap).apply(Binary::Sub, &back))
        })
    }

    /// How many bytes `parts` will take, if what has been read tells that.
    pub fn distance(&self, parts: &[Part]) -> Option<Ranged> {
        let (mut bits, mut bytes) = (0, Ranged::constant(0));
        let fixed = |int: &Int| matches!(int.form, IntForm::Fixed).then(|| least_int_bits(*int));
        for part in parts {
            let Part::Step(step) = part else { return None };
            bits += match step {
                Step::Magic { magic: Magic::Bytes(magic), .. } => 8 * magic.len(),
                Step::Magic { magic: Magic::Int(int, _), .. }
                | Step::Slot { int, .. }
                | Step::Checksum { int, .. } => fixed(int)?,
                Step::Length { len: Source { origin: Origin::Prefix(int), .. }, .. } => fixed(int)?,
                Step::Let { .. } => 0,
                Step::Field(field) if field.fixed => field.min_bits,
                Step::Field(field) => {
                    bytes = bytes.apply(Binary::Add, &self.told_len(&field.shape)?);
                    0
                }
                _ => return None,
            };
        }
        bits.is_multiple_of(8).then(|| bytes.with(Binary::Add, bits / 8))
    }

    /// The length of a field that a slot tells.
    fn told_len(&self, shape: &Shape) -> Option<Ranged> {
        match shape {
            Shape::Text { ending: Ending::Len(len, _), .. }
            | Shape::List { ending: Ending::Len(len, _), .. }
            | Shape::Region { len, .. } => {
                let Source {
                    origin: Origin::Slot(index, _),
                    scale: Scale { unit: 1, mul, add, div: 1 },
                    ..
                } = *len
                else {
                    return None;
                };
                Some(self.scope.slots.get(&index)?.with(Binary::Mul, mul).with(Binary::Add, add))
            }
            Shape::Option(Presence::Bit { slot, bit, when_set }, inner) => {
                let is_set = self
                    .scope
                    .slots
                    .get(slot)?
                    .bitwise(Binary::BitAnd, &Ranged::constant(1u128 << bit))
                    .is(Binary::Ne, 0);
                let len = match &**inner {
                    Shape::Derived { of, tag: None, repr: None, .. } => {
                        self.shared.table[*of].fixed_len?
                    }
                    Shape::Int(number) if matches!(number.repr.int.form, IntForm::Fixed) => {
                        number.repr.int.bits as usize / 8
                    }
                    _ => return None,
                };
                Some(Ranged::select(
                    &is_set.differs(&truth(!when_set)),
                    &Ranged::constant(len),
                    &Ranged::constant(0),
                ))
            }
            _ => None,
        }
    }

    /// Writing, computes each checksum once those in its range are there.
    pub fn fill_checksums(&mut self, walk: &Walk<'t>) {
        let mut left = walk.sums.clone();
        while let Some(ready) = left.iter().position(|sum| {
            !left.iter().any(|other| {
                other.place != sum.place && (sum.start..sum.end).contains(&other.place)
            })
        }) {
            let sum = left.remove(ready);
            let mut offsets = Self::offsets(walk, sum);
            if sum.start > 0 && self.type_may_seal() {
                // An empty range may have started behind a terminator that was then left out.
                let Offsets { start, end, .. } = &offsets;
                offsets.start = start.binary(Binary::Gt, end).select(end, start);
            }
            let mut hole =
                walk.verifying[&sum.place].hole.clone().expect("its place has been written");
            hole.at = offsets.place.clone();
            self.for_hidden(walk.owner(sum.place), |body| {
                let computed = body.computed(sum, &offsets);
                body.fill_int(&hole, &computed);
            });
        }
    }
}

fn is_to_the_end(shape: &Shape) -> bool {
    match shape {
        Shape::Text { ending: Ending::Len(len, _), .. }
        | Shape::List { ending: Ending::Len(len, _), .. }
        | Shape::Region { len, .. } => super::facts::is_rest(len),
        _ => false,
    }
}
