//! Lengths, counts and tags, wherever they are stored, and the slots that they share.

use super::body::Body;
use super::build::{literal, small, truth};
use super::int::{Hole, MISFIT};
use super::ranged::{Ranged, holder_of, range_of, unsigned};
use super::types::fields;
use crate::plan::{Binary, Expr, LocalId, Num, Op, Stmt};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    Bounds, Ending, IntType, Interval, Origin, Presence, Scale, Shape, Source, Step,
};
use num_bigint::BigInt;

const MISMATCH: &str = "the length, count or tag is {}, but its source says otherwise";
pub const RESERVED: &str = "Some would be {}, which means None";

/// A slot that is being written. Its users claim its value, and must agree.
#[derive(Clone)]
pub struct Claims {
    local: LocalId,
    /// Its number, or the bits of a mask.
    value: Ranged,
    /// The integer of a mask.
    mask: Option<IntType>,
    /// If there can be several claims: which bits have one, or whether the number has.
    claimed: Option<(LocalId, Expr)>,
    /// If several users round up: the least number that they all accept.
    floor: Option<(LocalId, Ranged)>,
}

impl Claims {
    pub fn number(&self) -> Ranged {
        match self.mask {
            Some(int) if int.signed => Ranged::of_bits(&self.value.expr, int),
            Some(int) => Ranged::of_extended_bits(&self.value.expr, int),
            None => self.value.clone(),
        }
    }
}

/// Calls `visit` for each claim of `slot` in `shape`, with its bit or else its unit. One in a list counts twice.
fn claims(shape: &Shape, slot: usize, visit: &mut dyn FnMut(i128)) {
    match shape {
        Shape::Text { ending: Ending::Len(source, _) | Ending::Count(source), .. }
        | Shape::List { ending: Ending::Len(source, _) | Ending::Count(source), .. }
        | Shape::Region { len: source, .. }
        | Shape::Derived { tag: Some(source), .. }
            if matches!(source.origin, Origin::Slot(own, _) if own == slot) =>
        {
            visit(source.scale.unit)
        }
        Shape::Option(Presence::Bit { slot: own, bit, .. }, _)
        | Shape::Defaulted { presence: Presence::Bit { slot: own, bit, .. }, .. }
            if *own == slot =>
        {
            visit((*bit).into());
        }
        _ => {}
    }
    let times = if matches!(shape, Shape::List { .. } | Shape::Array(..)) { 2 } else { 1 };
    for inner in shape.children() {
        let mut found = Vec::new();
        claims(inner, slot, &mut |claim| found.push(claim));
        found.truncate(256);
        found.repeat(times).into_iter().for_each(&mut *visit);
    }
}

pub fn limits(Bounds { min, max }: Bounds) -> (Option<BigInt>, Option<BigInt>) {
    // The greatest `i128` also stands for any bound beyond it.
    (min.map(|min| min.int.into()), max.filter(|max| max.int < i128::MAX).map(|max| max.int.into()))
}

impl Body<'_, '_> {
    /// Checks a `min` and a `max`. `what` is the start of a phrase, such as "a count of ".
    pub fn bounded(
        &mut self,
        value: &Ranged,
        bounds: Bounds,
        what: &str,
        at: Option<&Expr>,
    ) -> Ranged {
        let (min, max) = limits(bounds);
        let mut value = value.clone();
        if let Some(min) = min {
            value = self.require(
                &value,
                (Some(min.clone()), None),
                at,
                &format!("{what}{{}} is below the minimum of {min}"),
            );
        }
        if let Some(max) = max {
            value = self.require(
                &value,
                (None, Some(max.clone())),
                at,
                &format!("{what}{{}} is above the maximum of {max}"),
            );
        }
        value
    }

    /// Divides, or fails if that leaves a remainder.
    fn exactly_over(
        &mut self,
        value: &Ranged,
        divisor: i128,
        at: Option<&Expr>,
        message: &str,
        shown: &Ranged,
    ) -> Ranged {
        if divisor.abs() != 1 {
            self.fail_if(
                &value.with(Binary::Rem, divisor).is(Binary::Ne, 0),
                at,
                message,
                Some(shown),
            );
        }
        value.with(Binary::Div, divisor)
    }

    /// What a decoder makes of `stored`.
    pub fn scaled(
        &mut self,
        stored: &Ranged,
        Scale { unit, mul, add, div }: Scale,
        at: Option<&Expr>,
        message: &str,
    ) -> Ranged {
        let mut units = stored.clone();
        if unit > 1 {
            units = self
                .require(stored, (Some(0.into()), None), at, message)
                .with(Binary::Add, unit - 1)
                .with(Binary::Div, unit);
        }
        self.exactly_over(
            &units.with(Binary::Mul, mul).with(Binary::Add, add),
            div,
            at,
            message,
            stored,
        )
    }

    /// The number to store for `value`.
    pub fn unscaled(
        &mut self,
        value: &Ranged,
        Scale { unit, mul, add, div }: Scale,
        message: &str,
    ) -> Ranged {
        let units = self.exactly_over(
            &value.with(Binary::Mul, div).with(Binary::Add, -add),
            mul,
            None,
            message,
            value,
        );
        if unit > 1 {
            self.require(&units, (Some(0.into()), None), None, message).with(Binary::Mul, unit)
        } else {
            units
        }
    }

    /// The number that `origin` has, and its offset unless that is the position.
    pub fn stored(&mut self, origin: Origin, name: &str) -> (Ranged, Option<Expr>) {
        let stored = match origin {
            Origin::Prefix(int) => {
                let (stored, at) = self.read_int(int, name);
                return (stored, Some(at));
            }
            Origin::Slot(index, _) => self.scope.slots[&index].clone(),
            Origin::Expr(index) => self.let_number(index, name),
            Origin::Const(value) => Ranged::constant(value),
            Origin::Rest(spare) => {
                if spare > 0 {
                    self.try_act(Op::Need, vec![small(spare)]);
                }
                Ranged::size(&self.left().expr.binary(Binary::Sub, &small(spare)))
            }
            unknown => {
                Ranged::any(&self.refuse(format!("the source {unknown:?}"), crate::plan::Ty::I32))
            }
        };
        (self.bind_number(name, &stored), None)
    }

    /// Reads a length or a count within `bounds`. It may be beyond any input.
    pub fn read_size(&mut self, source: Source, role: Role, bounds: Bounds, what: &str) -> Ranged {
        const BAD: &str = "{} gives no valid length";

        let name = if role == Role::Count { "count" } else { "length" };
        let (stored, at) = self.stored(source.origin, name);
        let size = self.scaled(&stored, source.scale, at.as_ref(), BAD);
        let size = self.require_fit(&size, unsigned(64), at.as_ref(), BAD);
        let size = self.bind_number(name, &size);
        if let Origin::Prefix(int) = source.origin {
            self.note(role, Some(&size.expr), Some(int).filter(|_| source.scale.is_none()));
        }
        self.bounded(&size, bounds, what, at.as_ref())
    }

    fn stored_for(&mut self, source: Source, value: &Ranged) -> Ranged {
        let stored = self.unscaled(value, source.scale, "a length of {} leaves a remainder");
        if let Some(reserved) = source.reserved {
            self.fail_if(&stored.is(Binary::Eq, reserved), None, RESERVED, Some(&stored));
        }
        stored
    }

    /// Writes or checks a value that is known before its data.
    pub fn put_source(&mut self, source: Source, value: &Ranged) {
        let stored = self.stored_for(source, value);
        self.put_stored(source.origin, &stored, source.scale.unit);
    }

    pub fn put_stored(&mut self, origin: Origin, stored: &Ranged, unit: i128) {
        let expected = match origin {
            Origin::Prefix(int) => return self.write_int(int, stored),
            Origin::Slot(index, range) => return self.claim(index, range, stored, unit),
            Origin::Expr(index) => self.let_number(index, "expected"),
            Origin::Const(value) => Ranged::constant(value),
            _ => return,
        };
        self.fail_if(&stored.compare(Binary::Ne, &expected), None, MISMATCH, Some(stored));
    }

    /// Leaves room for a value that is known only after its data.
    pub fn reserve_source(&mut self, source: Source) -> Option<Hole> {
        if let Origin::Prefix(int) = source.origin { Some(self.reserve_int(int)) } else { None }
    }

    /// Returns how far that moved what follows, if it may have.
    pub fn fill_source(
        &mut self,
        source: Source,
        hole: Option<&Hole>,
        value: &Ranged,
    ) -> Option<Expr> {
        let Some(hole) = hole else {
            self.put_source(source, value);
            return None;
        };
        let stored = self.stored_for(source, value);
        self.fill_int(hole, &stored)
    }

    /// Says how much may follow the bytes that `source` measured.
    pub fn seal_after(&mut self, source: Source) {
        if let Origin::Rest(spare) = source.origin {
            self.try_act(Op::Seal, vec![small(spare)]);
        }
    }

    /// Starts a slot that the fields among `steps` will claim. It holds `range`, or is a `mask`.
    pub fn open_slot(
        &mut self,
        index: usize,
        name: &str,
        range: (BigInt, BigInt),
        mask: Option<IntType>,
        steps: &[Step],
    ) {
        let mut found = Vec::new();
        fields(steps).for_each(|field| claims(&field.shape, index, &mut |claim| found.push(claim)));
        let (least, most) = mask.map_or(range, |int| {
            range_of(IntType { signed: int.bits <= 64, bits: int.bits.next_multiple_of(32) })
        });
        let num = mask.map_or(Num::holding(&least, &most), |int| holder_of(int.bits));
        let first = literal(BigInt::from(0).clamp(least.clone(), most.clone()), num);
        let (local, value) = self.mutable(name, first.clone());
        let is_shared = found
            .iter()
            .enumerate()
            .any(|(at, claim)| found[..at].iter().any(|other| mask.is_none() || other == claim));
        let claimed = is_shared.then(|| {
            self.mutable(
                &format!("{name}_claimed"),
                if mask.is_some() { first.clone() } else { truth(false) },
            )
        });
        let floor =
            (is_shared && mask.is_none() && found.iter().any(|unit| *unit > 1)).then(|| {
                let (local, floor) = self.mutable(&format!("{name}_floor"), first);
                (local, Ranged::new(&floor, least.clone(), most.clone()))
            });
        let value = Ranged { expr: value, least, most };
        self.scope.claims.insert(index, Claims { local, value, mask, claimed, floor });
    }

    fn claim(&mut self, index: usize, range: Interval, stored: &Ranged, unit: i128) {
        let Claims { local, value, claimed, floor, .. } = self.scope.claims[&index].clone();
        let most = value.most.clone().min(range.last.into());
        let mut high = self.require(stored, (Some(range.first.into()), Some(most)), None, MISFIT);
        if let Some((flag, is_claimed)) = claimed {
            high = self.bind_number("number", &high);
            match floor {
                None => self.fail_if(
                    &is_claimed.and(&high.compare(Binary::Ne, &value)),
                    None,
                    MISMATCH,
                    Some(&high),
                ),
                Some((floor_local, floor)) => {
                    let low = Ranged::select(
                        &high.is(Binary::Gt, 0),
                        &high.with(Binary::Sub, unit - 1),
                        &high,
                    );
                    let low = Ranged::select(
                        &is_claimed.and(&floor.compare(Binary::Gt, &low)),
                        &floor,
                        &low,
                    );
                    let lower = Ranged::select(
                        &is_claimed.and(&value.compare(Binary::Lt, &high)),
                        &value,
                        &high,
                    );
                    let (low, lower) =
                        (self.bind_number("least", &low), self.bind_number("most", &lower));
                    self.fail_if(&low.compare(Binary::Gt, &lower), None, MISMATCH, Some(&high));
                    self.emit(Stmt::Set(floor_local, low.to(value.num())));
                    high = lower;
                }
            }
            self.emit(Stmt::Set(flag, truth(true)));
        }
        self.emit(Stmt::Set(local, high.to(value.num())));
    }

    /// Claims a bit of a mask. Returns whether that disagrees with an earlier claim, which it then tells `refuse`.
    pub fn claim_bit(
        &mut self,
        index: usize,
        bit: u32,
        is_set: &Expr,
        refuse: impl FnOnce(&mut Self, &Expr),
    ) {
        let Claims { local, value: Ranged { expr: value, .. }, claimed, .. } =
            self.scope.claims[&index].clone();
        let num = value.ty.num().unwrap_or(Num::Big);
        let mask = Ranged::constant(BigInt::from(1) << bit).bits(num);
        let has =
            |bits: &Expr| bits.binary(Binary::BitAnd, &mask).binary(Binary::Ne, &literal(0, num));
        if let Some((local, claimed)) = claimed {
            refuse(self, &has(&claimed).and(&has(&value).differs(is_set)));
            self.emit(Stmt::Set(local, claimed.binary(Binary::BitOr, &mask)));
        }
        self.emit(Stmt::Set(
            local,
            value.binary(Binary::BitOr, &is_set.select(&mask, &literal(0, num))),
        ));
    }
}
