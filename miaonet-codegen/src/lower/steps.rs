//! The steps of a struct or a variant, and what they can name.

use super::body::Body;
use super::build::{UNIT, new};
use super::derived::{Tagging, is_just_a_tag};
use super::facts::any;
use super::formula::{mentions, operands};
use super::option::presence_of;
use super::ranged::{Ranged, range_of};
use super::ranges::{Late, Part};
use super::shape::Told;
use super::source::Claims;
use super::types::{doc, fields, member_fields};
use crate::plan::{Binary, Expr, Kind, Ty, TypeId};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    self, Definition, ExprKind, Field, Formula, Int, IntForm, KeptId, Magic, Origin, Place,
    Presence, Shape, Source, Step, Sum,
};
use num_bigint::BigInt;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone)]
pub struct Scope<'t> {
    pub of: &'t Definition,
    pub id: TypeId,
    pub tagging: Tagging,
    pub is_in_bits: bool,
    /// Whether its code is in that of its holder.
    pub is_inlined: bool,
    /// Whether writing must give the value as it will decode.
    pub settles: bool,
    pub args: Vec<Expr>,
    /// An enum's ID, once that is known, and where it was read.
    pub tag: Option<Ranged>,
    pub tag_offset: Option<Expr>,
    pub steps: &'t [Step],
    pub kept_id: Option<KeptId>,
    pub variant: &'static str,
    /// Each field that has been read, or all that are to be written.
    pub fields: BTreeMap<usize, Expr>,
    pub slots: BTreeMap<usize, Ranged>,
    pub claims: BTreeMap<usize, Claims>,
    pub formulas: BTreeMap<usize, &'t Formula>,
    /// The field at hand, and what to name a hook after.
    pub field: Option<&'t Field>,
    pub place: String,
    /// That field's args and the expressions that its own codecs could change, once they are evaluated.
    pub prepared: Option<(Vec<Expr>, BTreeMap<usize, Ranged>)>,
    /// What `item` and the names in a pattern stand for.
    pub item: Option<Expr>,
    pub bound: BTreeMap<usize, Expr>,
}

impl<'t> Scope<'t> {
    pub fn new(of: &'t Definition, id: TypeId) -> Self {
        let mut scope = Self {
            of,
            id,
            tagging: Tagging::Own,
            is_in_bits: false,
            is_inlined: false,
            settles: false,
            args: Vec::new(),
            tag: None,
            tag_offset: None,
            steps: &[],
            kept_id: None,
            variant: "",
            fields: BTreeMap::new(),
            slots: BTreeMap::new(),
            claims: BTreeMap::new(),
            formulas: BTreeMap::new(),
            field: None,
            place: String::new(),
            prepared: None,
            item: None,
            bound: BTreeMap::new(),
        };
        scope.enter(&of.steps, None, "");
        scope
    }

    /// Goes on to `steps`, which are those of `variant` unless that is empty.
    pub fn enter(&mut self, steps: &'t [Step], kept_id: Option<KeptId>, variant: &'static str) {
        let formulas = steps.iter().filter_map(|step| {
            if let Step::Let { index, formula } = step { Some((*index, formula)) } else { None }
        });
        self.formulas.extend(formulas);
        (self.steps, self.kept_id, self.variant) = (steps, kept_id, variant);
    }

    /// What a path calls `field`. A lone field of a tuple adds nothing.
    pub fn segment(&self, field: &Field) -> String {
        let has_others = fields(self.steps).count() > 1
            || field.index > 0
            || self.of.skips && self.of.variants.is_empty();
        field.name.map_or_else(
            || if has_others { field.index.to_string() } else { String::new() },
            str::to_owned,
        )
    }

    /// Whether an expression looks at anything of `field` that could decode otherwise.
    fn looks_into(&self, field: &Field) -> bool {
        fn looks(expr: &layout::Expr, field: &Field) -> bool {
            let is_dropped =
                |shape: &Shape| matches!(shape, Shape::Defaulted { ignorable: true, .. });
            match &expr.kind {
                ExprKind::Field(index, _) => *index == field.index,
                // Rounding changes neither a length nor whether a value is there.
                ExprKind::Query(_, of) if matches!(of.kind, ExprKind::Field(..)) => {
                    looks(of, field) && any(&field.shape, &is_dropped)
                }
                _ => operands(expr).into_iter().any(|inner| looks(inner, field)),
            }
        }

        let formulas = self.steps.iter().flat_map(|step| match step {
            Step::Let { formula, .. } | Step::Checksum { sum: Sum::Own { formula, .. }, .. } => {
                std::slice::from_ref(formula)
            }
            Step::Field(field) => &field.args,
            _ => &[],
        });
        formulas.into_iter().any(|formula| match formula.expr.kind {
            ExprKind::Hook => formula.leaves.iter().any(|leaf| looks(leaf, field)),
            _ => looks(&formula.expr, field),
        })
    }
}

impl<'t> Body<'_, 't> {
    pub fn let_value(&mut self, index: usize, role: &str, ty: &Ty) -> Expr {
        let value = self.formula(self.scope.formulas[&index], role, ty);
        if role == "condition" { self.bind("is_there", value) } else { value }
    }

    pub fn let_number(&mut self, index: usize, role: &str) -> Ranged {
        let early =
            self.scope.prepared.as_ref().and_then(|prepared| prepared.1.get(&index)).cloned();
        early.unwrap_or_else(|| {
            self.formula_number(
                self.scope.formulas[&index],
                if role == "expected" { "number" } else { role },
            )
        })
    }

    /// The args that the field at hand passes on.
    pub fn handed(&self, range: &Range<usize>) -> Vec<Expr> {
        self.scope
            .prepared
            .as_ref()
            .and_then(|prepared| prepared.0.get(range.clone()))
            .unwrap_or_default()
            .into()
    }

    /// Evaluates what the field at hand needs once, now that it is known to be there.
    pub fn prepare_field(&mut self) {
        let Some(field) = self.scope.field.filter(|_| self.scope.prepared.is_none()) else {
            return;
        };
        let args = field.args.iter().map(|arg| {
            let ty = self.shared.ty(&arg.expr.ty);
            let value = self.formula(arg, "argument", &ty);
            self.bind("arg", value)
        });
        let args = args.collect();
        let at = self
            .scope
            .steps
            .iter()
            .position(|step| matches!(step, Step::Field(own) if own.index == field.index));
        let mut numbers = BTreeMap::new();
        for step in self.scope.steps[..at.unwrap_or(0)].iter().rev() {
            let Step::Let { index, formula } = step else { break };
            let sees_context = formula
                .leaves
                .iter()
                .any(|leaf| mentions(leaf, &|expr| matches!(expr.kind, ExprKind::Context)));
            if formula.expr.ty == layout::ValueType::Wide
                && (sees_context || super::formula::is_hook(formula))
            {
                let number = self.formula_number(formula, "number");
                numbers.insert(*index, self.bind_number("number", &number));
            }
        }
        self.scope.prepared = Some((args, numbers));
    }

    /// Names the members of `value` as the fields at hand.
    pub fn spread(&mut self, value: &Expr) {
        let types: Vec<_> = match (&value.ty, &self.shared.plan[self.scope.id].kind) {
            (_, Kind::Flags { int, .. }) => vec![Ty::Int(*int)],
            (ty, _) => {
                self.shared.plan.members(ty).iter().map(|member| member.ty.clone()).collect()
            }
        };
        self.scope.fields =
            fields(self.scope.steps).map(|field| (field.index, new(UNIT, Vec::new()))).collect();
        let members =
            member_fields(self.scope.steps, self.scope.kept_id).into_iter().zip(types).enumerate();
        self.scope
            .fields
            .extend(members.map(|(place, (index, ty))| (index, value.member(place, ty))));
    }

    pub fn members(&self) -> Vec<Expr> {
        member_fields(self.scope.steps, self.scope.kept_id)
            .iter()
            .map(|index| self.scope.fields[index].clone())
            .collect()
    }

    pub fn record(&mut self, value: Option<&Expr>, told: Told) -> Expr {
        value.iter().for_each(|value| self.spread(value));
        let mut walk = self.begin(self.scope.of.steps.iter().map(Part::Step).collect(), true);
        self.walk(&mut walk, told);
        self.finish(&mut walk);
        new(Ty::Named(self.scope.id), self.members())
    }

    /// Makes code for a part of `field`, which paths call `segment`.
    pub fn for_field<T>(
        &mut self,
        field: &Field,
        segment: String,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let site = self.site.field(&segment, doc(field.doc));
        self.scope.place = [self.scope.variant, &segment]
            .iter()
            .filter(|part| !part.is_empty())
            .copied()
            .collect::<Vec<_>>()
            .join(".");
        self.part(&segment, site, make)
    }

    pub fn field(&mut self, field: &'t Field, told: Told) {
        (self.scope.field, self.scope.prepared) = (Some(field), None);
        let value = self.scope.fields.get(&field.index).filter(|_| !self.is_reading()).cloned();
        let told = Told {
            settles: value.is_some() && (self.scope.settles || self.scope.looks_into(field)),
            ..told
        };
        let result = self.for_field(field, self.scope.segment(field), |body| {
            if !matches!(presence_of(&field.shape), Some(Presence::Expr(_))) {
                body.prepare_field();
            }
            let result = body.shape(&field.shape, value.as_ref(), told);
            // A part of an inlined type goes straight into the expression that makes the whole.
            if value.is_none()
                && !body.scope.is_inlined
                && !matches!(result.kind, crate::plan::ExprKind::Convert(_))
            {
                body.named(result)
            } else {
                result
            }
        });
        self.scope.fields.insert(field.index, result);
        (self.scope.field, self.scope.prepared) = (None, None);
    }

    pub fn slot(
        &mut self,
        index: usize,
        name: &'static str,
        int: Int,
        mask: Option<u128>,
    ) -> Option<Late> {
        self.part(name, self.site.field(name, Vec::new()), |body| {
            if !body.is_reading() {
                let range = if let IntForm::Custom(_) = int.form {
                    (0.into(), i64::MAX.into())
                } else {
                    range_of(int.into())
                };
                body.open_slot(index, name, range, mask.map(|_| int.into()), body.scope.steps);
                return Some(Late::Slot(body.reserve_int(int), index, name));
            }
            let (value, at) = body.read_int(int, name);
            body.note(Role::Slot, Some(&value.expr), Some(int));
            if let Some(unclaimed) =
                mask.map(|mask| !mask & u128::MAX >> (128 - int.bits)).filter(|bits| *bits != 0)
            {
                let unclaimed =
                    value.bitwise(Binary::BitAnd, &Ranged::constant(BigInt::from(unclaimed)));
                body.fail_if(
                    &unclaimed.is(Binary::Ne, 0),
                    Some(&at),
                    "the presence bits {} belong to no field",
                    Some(&unclaimed),
                );
            }
            body.scope.slots.insert(index, value);
            None
        })
    }

    /// The one integer that `step` always is.
    fn lone_int(&self, step: &Step) -> Option<Int> {
        match step {
            Step::Magic { magic: Magic::Int(int, _), .. }
            | Step::Slot { int, .. }
            | Step::Length { len: Source { origin: Origin::Prefix(int), .. }, .. } => Some(*int),
            Step::Field(field) => match &field.shape {
                Shape::Int(number) | Shape::NonZero(number) | Shape::Char(number) => {
                    Some(number.repr.int)
                }
                Shape::Bool { repr, .. }
                | Shape::Scaled { repr, .. }
                | Shape::Derived { repr: Some(repr), .. } => Some(repr.int),
                Shape::Derived {
                    of,
                    tag: Some(Source { origin: Origin::Prefix(int), .. }),
                    ..
                } if is_just_a_tag(&self.shared.table[*of])
                    && self.is_inlined(*of, Told::default()) =>
                {
                    Some(*int)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Starts a group, if `parts` begin with a run of bits that is nothing but integers.
    pub fn open_any_group(&mut self, parts: &[Part]) {
        let mut ints = parts
            .iter()
            .filter(|part| !matches!(part, Part::Step(Step::Let { .. })))
            .map(|part| match part {
                Part::Step(step) => {
                    self.lone_int(step).filter(|int| matches!(int.form, IntForm::Fixed))
                }
                Part::Variants => None,
            });
        let Some(Int { place: Place::StartsRun, mut bits, .. }) =
            ints.next().flatten().filter(|_| !matches!(parts[0], Part::Step(Step::Let { .. })))
        else {
            return;
        };
        while !bits.is_multiple_of(8) {
            let Some(int) = ints.next().flatten() else { return };
            bits += int.bits;
        }
        // An inlined newtype is in the group of its holder, and has the width that the holder says.
        if bits <= 64 && !(self.scope.is_inlined && parts.len() == 1) {
            self.open_group(bits);
        }
    }
}
