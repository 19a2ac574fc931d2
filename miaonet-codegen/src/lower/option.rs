//! Values that may be absent.

use super::body::Body;
use super::build::{pure, small, truth};
use super::cursor::io;
use super::ranged::Ranged;
use super::shape::Told;
use super::types::fields;
use crate::plan::{Binary, Expr, Op, Pure, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{Ending, Field, Int, Number, Origin, Place, Presence, Shape, Step};
use num_bigint::BigInt;

/// What says whether a field is there, unless it always is.
pub fn presence_of(shape: &Shape) -> Option<Presence> {
    match shape {
        Shape::Option(presence, _) | Shape::Defaulted { presence, .. } => Some(*presence),
        Shape::Pointer(inner) | Shape::Aligned(_, inner) | Shape::Magic(_, inner) => {
            presence_of(inner)
        }
        _ => None,
    }
}

impl<'t> Body<'_, 't> {
    pub fn option(
        &mut self,
        presence: Presence,
        inner: &'t Shape,
        value: Option<&Expr>,
        told: Told,
    ) -> Expr {
        let ty = self.shared.ty_of(inner);
        let (optional, none) = (ty.clone().optional(), pure(Pure::None, ty.clone().optional(), []));
        let reserved = if let Presence::Unless(none) = presence { Some(none) } else { None };
        let value = value.map(|value| self.named(value.clone()));
        let is_there = match &value {
            None => self.read_presence(presence, inner),
            Some(value) => {
                self.write_presence(presence, inner, &value.is_some());
                value.is_some()
            }
        };
        let result = self.choose(&is_there, &optional, |body, is_there| match is_there {
            true => body
                .present(
                    presence,
                    inner,
                    value.as_ref().map(Expr::unwrapped),
                    Told { reserved, ..told.inner() },
                )
                .some(&ty),
            false => none.clone(),
        });
        value.filter(|_| !told.settles).unwrap_or(result)
    }

    fn present(
        &mut self,
        presence: Presence,
        inner: &'t Shape,
        value: Option<Expr>,
        told: Told,
    ) -> Expr {
        self.prepare_field();
        let start = self.mark("start");
        let result = self.shape(inner, value.as_ref(), told);
        if presence == Presence::Remaining && value.is_some() && self.least_bits(inner) == 0 {
            let mut end = self.position();
            if self.shared.facts.may_seal(inner) {
                self.end_run();
                let droppable = self.bind("droppable", io(Op::Droppable, Ty::I32, Vec::new()));
                end = self.position().binary(Binary::Sub, &droppable);
            }
            self.fail_if(
                &end.binary(Binary::Le, &start),
                None,
                "the value takes no bytes, so it would read as absent",
                None,
            );
        }
        result
    }

    pub fn defaulted(
        &mut self,
        presence: Presence,
        (default, ignorable): (usize, bool),
        inner: &'t Shape,
        value: Option<&Expr>,
        told: Told,
    ) -> Expr {
        let ty = self.shared.ty_of(inner);
        let is_there = match (value, presence) {
            (None, _) => self.read_presence(presence, inner),
            (Some(value), Presence::Expr(index)) => {
                let is_sent = self.let_value(index, "condition", &Ty::Bool);
                if !ignorable {
                    self.when(&is_sent.not(), |body| {
                        let differs = body.differs_from_default(value, default);
                        body.fail_if(
                            &differs,
                            None,
                            "the field's condition is false, but it is not its default",
                            None,
                        );
                    });
                }
                is_sent
            }
            (Some(_), _) => {
                let is_needed = self.is_needed(presence);
                let is_needed = self.bind("is_sent", is_needed);
                self.write_presence(presence, inner, &is_needed);
                is_needed
            }
        };
        let keeps_value = value.filter(|_| !told.settles);
        let result = self.choose(&is_there, &ty, |body, is_there| match (is_there, keeps_value) {
            (true, _) => body.present(presence, inner, value.cloned(), told.inner()),
            (false, Some(value)) => value.clone(),
            (false, None) => body.let_value(default, "default", &ty),
        });
        keeps_value.cloned().unwrap_or(result)
    }

    fn differs_from_default(&mut self, value: &Expr, default: usize) -> Expr {
        let default = self.let_value(default, "default", &value.ty);
        match value.ty {
            Ty::Bool => value.differs(&default),
            _ => pure(Pure::Same, Ty::Bool, [&value.rounded_to_its_type(), &default]).not(),
        }
    }

    /// Whether leaving `field` out would lose anything.
    fn has_a_value(&mut self, field: &Field) -> Expr {
        let value = self.scope.fields[&field.index].clone();
        match field.shape {
            Shape::Defaulted { default, .. } => self.differs_from_default(&value, default),
            _ => value.is_some(),
        }
    }

    /// Whether the field at hand must be sent: for its own sake, or for another whose presence goes with it.
    fn is_needed(&mut self, presence: Presence) -> Expr {
        let own = self.scope.field.expect("only a field has a default");
        let (mut is_needed, mut opposed) = (self.has_a_value(own), None);
        for other in fields(self.scope.steps).filter(|other| other.index != own.index) {
            match (presence, presence_of(&other.shape)) {
                (Presence::Remaining, Some(Presence::Remaining)) if other.index < own.index => {}
                (_, Some(same)) if same == presence => {
                    is_needed = is_needed.or(&self.has_a_value(other))
                }
                // If a field that goes the other way needs nothing, the bit is clear where it can be.
                (Presence::Bit { slot, bit, when_set }, Some(reverse))
                    if reverse == Presence::Bit { slot, bit, when_set: !when_set }
                        && !(when_set && matches!(other.shape, Shape::Defaulted { .. })) =>
                {
                    opposed = Some(opposed.unwrap_or(truth(false)).or(&self.has_a_value(other)));
                }
                _ => {}
            }
        }
        opposed.map_or(is_needed.clone(), |opposed| is_needed.or(&opposed.not()))
    }

    /// How a [`Presence::Byte`] is stored.
    fn flag(&self) -> Int {
        self.scope.of.bits.map_or(Int::unsigned(8), |order| {
            Int::unsigned(1).ordered(order).placed(Place::Streamed)
        })
    }

    fn read_presence(&mut self, presence: Presence, inner: &Shape) -> Expr {
        match presence {
            Presence::Bit { slot, bit, when_set } => {
                let masked = self.scope.slots[&slot]
                    .bitwise(Binary::BitAnd, &Ranged::constant(BigInt::from(1) << bit));
                masked.is(if when_set { Binary::Ne } else { Binary::Eq }, 0)
            }
            Presence::Expr(index) => self.let_value(index, "condition", &Ty::Bool),
            Presence::Remaining => self.left().is(Binary::Gt, 0),
            Presence::Byte => {
                let (flag, at) = self.read_int(self.flag(), "presence");
                let is_there = self
                    .require(
                        &flag,
                        (None, Some(1.into())),
                        Some(&at),
                        "a bool must be 0 or 1, not {}",
                    )
                    .is(Binary::Ne, 0);
                self.note(Role::Presence, Some(&is_there), Some(self.flag()));
                is_there
            }
            Presence::Unless(none) => {
                let bit = self.bit();
                let bit = self.bind_number("bit", &bit);
                let origin = self.first_integer(inner);
                let (stored, at) = self.stored(origin, "first");
                let is_there = stored.is(Binary::Ne, none);
                self.either(&is_there, |body, is_there| match (&at, origin) {
                    _ if !is_there => body.note(Role::Presence, Some(&truth(false)), None),
                    (Some(at), Origin::Prefix(int)) => body.act(
                        Op::Seek,
                        vec![
                            at.clone(),
                            if int.place == Place::Aligned { small(0) } else { bit.expr.clone() },
                        ],
                    ),
                    _ => {}
                });
                is_there
            }
            unknown => self.refuse(format!("the presence {unknown:?}"), Ty::Bool),
        }
    }

    fn write_presence(&mut self, presence: Presence, inner: &Shape, is_there: &Expr) {
        let refuse = |body: &mut Self, disagrees: &Expr| {
            body.fail_if(
                disagrees,
                None,
                "whether the field is there disagrees with its condition",
                None,
            )
        };
        match presence {
            Presence::Byte => self.write_int(self.flag(), &Ranged::of_bool(is_there)),
            Presence::Bit { slot, bit, when_set } => {
                self.claim_bit(slot, bit, &is_there.differs(&truth(!when_set)), refuse)
            }
            Presence::Expr(index) => {
                let condition = self.let_value(index, "condition", &Ty::Bool);
                refuse(self, &condition.differs(is_there));
            }
            Presence::Remaining => {
                self.when(&is_there.not(), |body| body.try_act(Op::Seal, vec![small(0)]))
            }
            Presence::Unless(none) => {
                let origin = self.first_integer(inner);
                self.when(&is_there.not(), |body| {
                    body.put_stored(origin, &Ranged::constant(none), 1)
                });
            }
            unknown => _ = self.refuse(format!("the presence {unknown:?}"), Ty::Bool),
        }
    }

    /// Where the integer is that a value starts with.
    fn first_integer(&self, shape: &Shape) -> Origin {
        match shape {
            Shape::Int(Number { repr, .. })
            | Shape::NonZero(Number { repr, .. })
            | Shape::Char(Number { repr, .. })
            | Shape::Bool { repr, .. }
            | Shape::Derived { repr: Some(repr), .. } => Origin::Prefix(repr.int),
            Shape::Text { ending: Ending::Len(source, _) | Ending::Count(source), .. }
            | Shape::List { ending: Ending::Len(source, _) | Ending::Count(source), .. }
            | Shape::Region { len: source, .. }
            | Shape::Derived { tag: Some(source), .. } => source.origin,
            Shape::Derived { of, .. } => match &self.shared.table[*of].steps[0] {
                Step::Tag(int) => Origin::Prefix(*int),
                _ => self.first_integer(
                    &fields(&self.shared.table[*of].steps)
                        .next()
                        .expect("`none` needs an integer")
                        .shape,
                ),
            },
            _ => self.first_integer(&shape.children()[0]),
        }
    }
}
