//! Enums: their tags, and the choice among their variants.

use super::body::Body;
use super::build::{literal, new, pure, text};
use super::derived::{Job, Routine, Tagging, is_just_a_tag};
use super::notes::Site;
use super::ranged::{Ranged, range_of};
use super::ranges::{Part, Walk};
use super::scalar::NOT_OF_ITS_TYPE;
use super::shape::Told;
use super::types::{fields, id_span};
use crate::plan::{self, Arm, Expr, ExprKind, Kind, LocalId, Num, Op, Pure, Stmt, Ty, TypeId};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    Definition, Field, IntForm, Interval, KeptId, Origin, Shape, Source, Step, TypeRef, Variant,
};
use num_bigint::BigInt;

const UNKNOWN: &str = "unknown tag {}";

/// Up to this many, a variant that is a small struct is spelled out in the function of its enum.
const FEW_VARIANTS: usize = 16;

pub fn keeps_id_in_slot(variant: &Variant) -> bool {
    matches!(variant.keeps_id, Some(KeptId::Slot(..)))
}

/// The least and the greatest ID that the enum, or that one `variant` of it, can have.
pub fn id_range(of: &Definition, variant: Option<&Variant>) -> (BigInt, BigInt) {
    let own = |variant: &Variant| match (variant.ids, variant.keeps_id) {
        (Some(ids), _) => (ids.first.into(), ids.last.into()),
        (_, Some(KeptId::Field(_, int))) => range_of(int),
        _ => (i128::MIN.into(), i128::MAX.into()),
    };
    let hull = |all: (BigInt, BigInt), own: (BigInt, BigInt)| (all.0.min(own.0), all.1.max(own.1));
    variant.map(own).or_else(|| of.variants.iter().map(own).reduce(hull)).unwrap_or_default()
}

/// How many steps end every variant alike, if nothing else in a variant reaches outside it.
fn shared_tail(of: &Definition) -> Option<usize> {
    let is_own = |step: &Step| {
        matches!(
            step,
            Step::Field(_) | Step::Let { .. } | Step::Slot { .. } | Step::Magic { .. } | Step::Pad
        )
    };
    let has_trailer =
        |variant: &Variant| variant.steps.iter().any(|step| matches!(step, Step::Checksum { .. }));
    if !of.variants.iter().any(has_trailer)
        && of.variants.iter().flat_map(|variant| &variant.steps).all(is_own)
    {
        return Some(0);
    }
    let is_tail =
        |step: &&Step| matches!(step, Step::Mark(_) | Step::Checksum { is_trailer: true, .. });
    let tail = of
        .variants
        .first()
        .map_or(0, |variant| variant.steps.iter().rev().take_while(is_tail).count());
    let fits = |variant: &Variant| {
        variant
            .steps
            .len()
            .checked_sub(tail)
            .is_some_and(|own| variant.steps[..own].iter().all(is_own))
    };
    of.variants.iter().all(fits).then_some(tail)
}

/// An ID as an `I32`. No case of a switch is the least of those, so that stands for all beyond them.
fn narrowed(id: &Ranged) -> Expr {
    id.is_within(i32::MIN.into(), i32::MAX.into())
        .select(&id.expr.converted(Ty::I32), &literal(i32::MIN, Num::I32))
}

impl<'t> Body<'_, 't> {
    /// Reads a tag. If `checked` is given, it refuses an ID that no variant of that could have.
    pub fn read_tag(&mut self, tag: Source, of: TypeId, checked: Option<&Definition>) -> Ranged {
        let (stored, at) = self.stored(tag.origin, "id");
        let id = self.scaled(&stored, tag.scale, at.as_ref(), "{} gives no valid tag");
        let id = self.bind_number("id", &id);
        if let Origin::Prefix(int) = tag.origin {
            self.note_named(
                Role::Tag,
                Some(&id.expr),
                Some(int).filter(|_| tag.scale.is_none()),
                Some(of),
            );
        }
        let Some((least, most)) = checked.map(|of| id_range(of, None)) else {
            self.scope.tag_offset = at;
            return id;
        };
        self.require(&id, (Some(least), Some(most)), at.as_ref(), UNKNOWN)
    }

    /// The ID of an enum's value.
    pub fn id_of(&mut self, of: TypeId, value: &Expr) -> Ranged {
        let def = &self.shared.table[TypeRef(of.0)];
        let (least, most) = id_range(def, None);
        let num = Num::holding(&least, &most);
        match (&value.kind, &value.ty) {
            (ExprKind::Constant(index), _) | (ExprKind::New(_), Ty::Variant(_, index)) => {
                return Ranged::constant(def.variants[*index].ids.map_or(0, |ids| ids.first));
            }
            _ if matches!(self.shared.plan[of].kind, Kind::Enum { .. }) => {
                return Ranged::new(&pure(Pure::IdOf, Ty::Num(num), [value]), least, most);
            }
            _ => {}
        }
        let (local, id) = self.variable("id", Ty::Num(num));
        self.emit(Stmt::Declare(local));
        self.each_variant(of, value, |body, index, own| {
            let id = match def.variants[index].keeps_id {
                Some(KeptId::Field(_, int)) => own.member(0, Ty::Int(int)).converted(Ty::Num(num)),
                Some(_) => body.refuse(
                    "an expression that asks for the ID of a variant that keeps it in a slot",
                    Ty::Num(num),
                ),
                None => literal(def.variants[index].ids.map_or(0, |ids| ids.first), num),
            };
            body.emit(Stmt::Set(local, id));
        });
        Ranged::new(&id, least, most)
    }

    /// A choice by the variant of `value`. `make` is handed its index, and the value as that variant.
    fn each_variant(
        &mut self,
        of: TypeId,
        value: &Expr,
        mut make: impl FnMut(&mut Self, usize, &Expr),
    ) {
        let variants = &self.shared.table[TypeRef(of.0)].variants;
        if let Kind::Enum { .. } = self.shared.plan[of].kind {
            let id = self.id_of(of, value);
            let id = self.bind_number("id", &id);
            return self.by_id(&id, variants, &mut |body, index| match index {
                Some(index) => make(body, index, value),
                None => body.fail(None, UNKNOWN, Some(&id)),
            });
        }
        let mut branches = self.branches(variants.len() + 1, |body, index| {
            let (bound, own) = body
                .variable("variant", Ty::Variant(of, index.min(variants.len().saturating_sub(1))));
            if index < variants.len() {
                make(body, index, &own)
            } else {
                body.fail(None, NOT_OF_ITS_TYPE, None)
            }
            bound
        });
        let otherwise = branches.pop().map(|branch| branch.0).unwrap_or_default();
        let arms =
            branches.into_iter().map(|(body, bound)| Arm { bound: Some(bound), body }).collect();
        self.emit(Stmt::Match { value: value.clone(), arms, otherwise });
    }

    /// A choice by `id`. `make` is handed the variant that names it, if any.
    fn by_id(
        &mut self,
        id: &Ranged,
        variants: &[Variant],
        make: &mut dyn FnMut(&mut Self, Option<usize>),
    ) {
        let possible = |ids: &Interval| id.is_within(ids.first, ids.last).as_bool() != Some(false);
        let named = variants
            .iter()
            .enumerate()
            .filter_map(|(index, variant)| Some((index, variant.ids.filter(possible)?)));
        let (cases, others): (Vec<_>, Vec<_>) = named.partition(|(_, ids)| {
            ids.first == ids.last && i32::try_from(ids.first).is_ok_and(|id| id > i32::MIN)
        });
        if cases.len() < 2 || id.expr.as_int().is_some() {
            return self.by_ranges(id, &[cases, others].concat(), make);
        }
        let value = narrowed(id);
        let mut branches = self.branches(cases.len() + 1, |body, number| match cases.get(number) {
            Some((index, _)) => make(body, Some(*index)),
            None => body.by_ranges(id, &others, make),
        });
        let default = branches.pop().map(|branch| branch.0).unwrap_or_default();
        let cases = cases
            .iter()
            .zip(branches)
            .map(|((_, ids), (block, ()))| (ids.first as i32, block))
            .collect();
        self.emit(Stmt::Switch { value, cases, default });
    }

    fn by_ranges(
        &mut self,
        id: &Ranged,
        ranges: &[(usize, Interval)],
        make: &mut dyn FnMut(&mut Self, Option<usize>),
    ) {
        let [(index, ids), later @ ..] = ranges else { return make(self, None) };
        self.either(&id.is_within(ids.first, ids.last), |body, is_it| {
            if is_it { make(body, Some(*index)) } else { body.by_ranges(id, later, make) }
        });
    }

    /// The body of the function for [`Job::Name`].
    pub fn return_name(&mut self, id: &Ranged) {
        let Definition { variants, wrong_way, .. } = self.scope.of;
        let catch_all = variants.iter().position(|variant| variant.ids.is_none());
        self.by_id(id, variants, &mut |body, index| {
            for ids in wrong_way.iter().filter(|_| index.is_none() && catch_all.is_some()) {
                let is_it = id.is_within(ids.first, ids.last);
                body.when(&is_it, |body| body.emit(Stmt::Return(Some(text("")))));
            }
            let name = index.or(catch_all).map_or("", |index| variants[index].name);
            body.emit(Stmt::Return(Some(text(name))))
        });
    }

    /// Where `op` will fail, as it does if `fails`, has it do so in the name of the variant. That
    /// tells which packet a frame was, at no cost to one that is sound.
    pub fn blame_variant(&mut self, fails: &Expr, op: Op, arg: &Expr) {
        let is_shared = self.scope.variant.is_empty() && !self.scope.is_inlined;
        let Some(id) = self.scope.tag.clone().filter(|_| is_shared) else { return };
        let routine = Routine {
            of: TypeRef(self.scope.id.0),
            side: self.side,
            tagging: Tagging::Own,
            is_in_bits: false,
            job: Job::Name,
        };
        self.when(fails, |body| {
            let function = body.shared.routine(routine);
            let name = body.bind(
                "name",
                Expr { ty: Ty::Text, kind: ExprKind::Call(function, vec![narrowed(&id)]) },
            );
            body.name();
            body.act(op, vec![arg.clone(), name]);
        });
    }

    /// Where the tag of the enum at hand is stored, unless its holder sees to that.
    pub fn own_tag(&self, own: miaonet_schema::layout::Int) -> Option<Source> {
        match self.scope.tagging {
            Tagging::Own => Some(Source::prefix(own)),
            Tagging::Replaced(tag) => Some(tag),
            Tagging::Held => None,
        }
    }

    pub fn enumeration(&mut self, value: Option<&Expr>) -> Expr {
        let (of, id) = (self.scope.of, self.scope.id);
        let is_bare = matches!(self.shared.plan[id].kind, Kind::Enum { .. });
        // A tag that is filled in later may grow, which would move a codec's pointers or a stream's bits.
        let may_grow = |step: &Step| {
            let Step::Tag(own) = step else { return false };
            let origin = self.own_tag(*own).map(|tag| tag.origin);
            matches!(origin, Some(Origin::Prefix(int)) if !matches!(int.form, IntForm::Fixed))
        };
        let is_early = of.steps.iter().any(may_grow)
            && (of.bits.is_some() || self.shared.facts.type_has_codec(TypeRef(id.0)))
            && !of.variants.iter().any(keeps_id_in_slot);
        if let Some(value) = value.filter(|_| is_bare || is_early) {
            let tag = self.id_of(id, value);
            self.scope.tag = Some(self.bind_number("id", &tag));
        }
        let head = of.steps.iter().map(Part::Step);
        let Some(tail) = shared_tail(of) else {
            let mut walk = self.begin(head.collect(), false);
            self.walk(&mut walk, Told::default());
            self.await_frame(&walk);
            return self.dispatch(value, &mut |body, index, own| {
                let mut walk = walk.extended(&of.variants[index].steps);
                body.variant_steps(index, own, &mut walk, true)
            });
        };
        let tail = of
            .variants
            .first()
            .map_or(&[][..], |variant| &variant.steps[variant.steps.len() - tail..]);
        let mut walk = self
            .begin(head.chain([Part::Variants]).chain(tail.iter().map(Part::Step)).collect(), true);
        self.walk(&mut walk, Told::default());
        let result = match (
            value,
            is_bare && of.variants.iter().all(|variant| variant.steps.len() == tail.len()),
        ) {
            (Some(value), true) => value.clone(),
            (None, true) => self.bare_variant(),
            _ => self.dispatch(value, &mut |body, index, own| {
                body.variant_in_shared(index, own, tail.len())
            }),
        };
        if !plan::diverges(self.blocks.last().expect("a block is open")) {
            self.walk(&mut walk, Told::default());
            self.finish(&mut walk);
        }
        result
    }

    /// The variant that the tag names, in an enum whose variants are nothing more.
    fn bare_variant(&mut self) -> Expr {
        let (id, at) =
            (self.scope.tag.clone().expect("the tag has been read"), self.scope.tag_offset.clone());
        let Interval { first, last } = id_span(self.scope.of);
        let Kind::Enum { id: num, .. } = self.shared.plan[self.scope.id].kind else {
            unreachable!("it is bare")
        };
        let (least, most) = num.range().unwrap_or((first, last));
        let id = self.require(&id, (Some(least.into()), Some(most.into())), at.as_ref(), UNKNOWN);
        self.shared.plan.looked_up.insert(self.scope.id);
        let found =
            self.named(pure(Pure::FromId, Ty::Named(self.scope.id).optional(), [&id.to(num)]));
        self.fail_if(&found.is_some().not(), at.as_ref(), UNKNOWN, Some(&id));
        debug_assert!(is_just_a_tag(self.scope.of) || !self.scope.is_inlined);
        found.unwrapped()
    }

    /// Chooses the variant, for which `make` gives the code and the value.
    fn dispatch(
        &mut self,
        value: Option<&Expr>,
        make: &mut dyn FnMut(&mut Self, usize, Option<&Expr>) -> Expr,
    ) -> Expr {
        let (of, id, outer) = (self.scope.of, self.scope.id, self.scope.clone());
        let Some(value) = value else {
            let (tag, at) =
                (outer.tag.clone().expect("the tag has been read"), outer.tag_offset.clone());
            let (local, result) = self.variable("value", Ty::Named(id));
            self.emit(Stmt::Declare(local));
            self.by_id(&tag, &of.variants, &mut |body, index| {
                body.scope = outer.clone();
                let Some(index) = index.or_else(|| body.catch_all(&tag, at.as_ref())) else {
                    return;
                };
                let (least, most) = id_range(of, Some(&of.variants[index]));
                body.scope.tag = Some(Ranged::new(
                    &tag.expr,
                    least.max(tag.least.clone()),
                    most.min(tag.most.clone()),
                ));
                let value = make(body, index, None);
                body.emit(Stmt::Set(local, value));
            });
            self.scope = outer;
            return result;
        };
        let (least, most) = id_range(of, None);
        let late: Option<(LocalId, Expr)> =
            outer.tag.is_none().then(|| self.variable("id", Ty::Num(Num::holding(&least, &most))));
        late.iter().for_each(|late| self.emit(Stmt::Declare(late.0)));
        let settled = outer.settles.then(|| self.variable("settled", Ty::Named(id)));
        settled.iter().for_each(|settled| self.emit(Stmt::Declare(settled.0)));
        self.each_variant(id, value, |body, index, own| {
            body.scope = outer.clone();
            let written = make(body, index, Some(own));
            if let Some((local, _)) = settled {
                body.emit(Stmt::Set(local, written));
            }
            if let (Some((local, id)), Some(tag)) = (&late, &body.scope.tag) {
                body.emit(Stmt::Set(*local, tag.expr.converted(id.ty.clone())));
            }
        });
        self.scope = outer;
        self.scope.tag =
            late.map(|late| Ranged::new(&late.1, least, most)).or(self.scope.tag.take());
        settled.map_or(value.clone(), |settled| settled.1)
    }

    /// The variant for an ID that none names, unless it fails.
    fn catch_all(&mut self, id: &Ranged, at: Option<&Expr>) -> Option<usize> {
        let of = self.scope.of;
        for ids in &of.wrong_way {
            self.fail_if(
                &id.is_within(ids.first, ids.last),
                at,
                "the packet with ID {} was sent in the wrong direction",
                Some(id),
            );
        }
        let Some(index) = of.variants.iter().position(|variant| variant.ids.is_none()) else {
            self.fail(at, UNKNOWN, Some(id));
            return None;
        };
        let (least, most) = id_range(of, Some(&of.variants[index]));
        self.require(id, (Some(least), Some(most)), at, UNKNOWN);
        Some(index)
    }

    /// A variant that stands alone. Unless it is short it gets a function, or a big enum would outgrow its own.
    fn variant_in_shared(&mut self, index: usize, value: Option<&Expr>, tail: usize) -> Expr {
        let variant = &self.scope.of.variants[index];
        let steps = &variant.steps[..variant.steps.len() - tail];
        let is_a_call = |step: &Step| match step {
            Step::Field(Field { shape: Shape::Derived { of, .. }, .. }) => {
                self.scope.of.variants.len() <= FEW_VARIANTS
                    || !self.is_inlined(*of, Told::default())
            }
            _ => false,
        };
        if fields(steps).next().is_none()
            || self.scope.settles
            || matches!(steps, [only] if is_a_call(only))
            || matches!(self.shared.plan[self.scope.id].kind, Kind::Enum { .. })
        {
            let mut walk = self.begin(steps.iter().map(Part::Step).collect(), true);
            return self.variant_steps(index, value, &mut walk, false);
        }
        let routine = Routine {
            of: TypeRef(self.scope.id.0),
            side: self.side,
            tagging: Tagging::Own,
            is_in_bits: self.scope.is_in_bits,
            job: Job::Variant(index),
        };
        let first = value.cloned().or(self
            .scope
            .tag
            .clone()
            .filter(|_| variant.keeps_id.is_some())
            .map(|tag| tag.expr));
        let own_id = value.and_then(|value| self.id_to_write(variant, value));
        let args = first.into_iter().chain(self.scope.args.clone()).collect();
        let (result, id) = self.part(variant.name, Site::of_variant(variant), |body| {
            body.call(routine, args, keeps_id_in_slot(variant))
        });
        self.scope.tag = id.or(own_id).or(self.scope.tag.take());
        result
    }

    /// The body of the function for one variant.
    pub fn variant_alone(&mut self, index: usize, value: Option<&Expr>) -> Expr {
        let steps = &self.scope.of.variants[index].steps;
        let own = &steps[..steps.len() - shared_tail(self.scope.of).unwrap_or(0)];
        let mut walk = self.begin(own.iter().map(Part::Step).collect(), true);
        self.variant_fields(index, value, &mut walk)
    }

    /// The ID of a variant that is to be written, unless a slot will give it.
    fn id_to_write(&mut self, variant: &Variant, value: &Expr) -> Option<Ranged> {
        let Some(KeptId::Field(_, int)) = variant.keeps_id else {
            return variant
                .ids
                .filter(|_| variant.keeps_id.is_none())
                .map(|ids| Ranged::constant(ids.first));
        };
        let id = value.member(0, Ty::Int(int));
        self.check_valid(&id);
        let id = self.bind_number("id", &Ranged::any(&id));
        if let Some(ids) = variant.ids {
            return Some(self.require(
                &id,
                (Some(ids.first.into()), Some(ids.last.into())),
                None,
                "ID {} is outside the variant's range",
            ));
        }
        let mut named: Vec<_> = self
            .scope
            .of
            .variants
            .iter()
            .filter_map(|other| other.ids)
            .chain(self.scope.of.wrong_way.iter().copied())
            .collect();
        named.sort_by_key(|ids| ids.first);
        for run in named.chunk_by(|ids, next| ids.last + 1 == next.first) {
            self.fail_if(
                &id.is_within(run[0].first, run[run.len() - 1].last),
                None,
                "the catch-all variant holds {}, the ID of another",
                Some(&id),
            );
        }
        Some(id)
    }

    /// A variant's steps in line. If `ends_type`, those are all that is left of the enum.
    fn variant_steps(
        &mut self,
        index: usize,
        value: Option<&Expr>,
        walk: &mut Walk<'t>,
        ends_type: bool,
    ) -> Expr {
        let variant = &self.scope.of.variants[index];
        if let Some(id) = value.and_then(|value| self.id_to_write(variant, value)) {
            self.scope.tag = Some(id);
        }
        walk.is_whole |= ends_type;
        self.part(variant.name, Site::of_variant(variant), |body| {
            body.variant_fields(index, value, walk)
        })
    }

    fn variant_fields(&mut self, index: usize, value: Option<&Expr>, walk: &mut Walk<'t>) -> Expr {
        let (variant, id) = (&self.scope.of.variants[index], self.scope.id);
        self.scope.enter(&variant.steps, variant.keeps_id, variant.name);
        self.site = Site::of_variant(variant);
        let ty = Ty::Variant(id, index);
        match (variant.keeps_id, value) {
            (Some(KeptId::Slot(slot, name)), Some(_)) => self.open_slot(
                slot,
                name,
                id_range(self.scope.of, Some(variant)),
                None,
                &variant.steps,
            ),
            (Some(KeptId::Slot(slot, _)), None) => {
                _ = self
                    .scope
                    .slots
                    .insert(slot, self.scope.tag.clone().expect("the tag has been read"))
            }
            (Some(KeptId::Field(_, int)), None) => {
                let id = self
                    .scope
                    .tag
                    .as_ref()
                    .expect("the tag has been read")
                    .expr
                    .converted(Ty::Int(int));
                self.scope.fields.insert(0, id);
            }
            _ => {}
        }
        value.iter().for_each(|value| self.spread(value));
        self.walk(walk, Told::default());
        if let (Some(KeptId::Slot(slot, _)), Some(_)) = (variant.keeps_id, value) {
            self.scope.tag = Some(self.scope.claims[&slot].number());
        }
        self.finish(walk);
        match self.shared.plan[id].kind {
            Kind::Enum { .. } => Expr { ty: Ty::Named(id), kind: ExprKind::Constant(index) },
            _ => new(ty, self.members()),
        }
    }
}
