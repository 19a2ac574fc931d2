//! Before a field is drawn, changes earlier ones so that its expressions come out well: to either side
//! of a condition, to a length that can be had, to the ID of a variant.

use miaonet_schema::layout::{
    Bounds, Definition, Ending, Field, Origin, Presence, Shape, Source, Step, TypeRef,
};
use miaonet_schema::reflect::Value;

use super::allowed::{Allowed, EVERY, scaled, unscaled};
use super::draw::Drawer;
use super::evaluate::{Editable, Scope, Stop};
use super::lists::{LONG, MAX_ITEMS};
use crate::layout::{all_shapes, steps_of};

/// What a field does with one of its expressions.
#[derive(Clone, Copy)]
enum Use {
    Condition,
    /// A length or a count, which is one of these.
    Size(&'static Source, Allowed),
    Tag(&'static Source, &'static Definition),
}

/// The expressions of `field`, by their indices. Its own condition is the first.
fn uses(field: &'static Field, scope: &Scope) -> Vec<(usize, Use)> {
    let size = |source: &'static Source, bounds, bits: Option<i128>| {
        let sizes = Allowed::stored_in(EVERY, source.scale).at_least(0).bounded(bounds);
        (source, Use::Size(source, sizes.in_steps_of(bits.map_or(1, |bits| (bits / 8).max(1)))))
    };
    let of = |shape: &'static Shape| {
        let (source, purpose): (&Source, _) = match shape {
            Shape::Option(Presence::Expr(index), _)
            | Shape::Defaulted { presence: Presence::Expr(index), .. } => {
                return Some((*index, Use::Condition));
            }
            Shape::Region { len, .. } => size(len, Bounds::NONE, None),
            Shape::List { ending: Ending::Len(len, None), item, .. } => {
                size(len, Bounds::NONE, scope.layout?.fixed_bits(item))
            }
            Shape::List { ending: Ending::Len(len, _), .. } => size(len, Bounds::NONE, None),
            Shape::Text { ending: Ending::Len(len, _), bounds, encoding, .. } => {
                size(len, *bounds, encoding.name().starts_with("UTF-16").then_some(16))
            }
            Shape::List { ending: Ending::Count(count), bounds, .. }
            | Shape::Text { ending: Ending::Count(count), bounds, .. } => {
                size(count, *bounds, None)
            }
            Shape::Derived { of, tag: Some(tag), .. } => {
                (tag, Use::Tag(tag, &scope.layout?.table[*of]))
            }
            _ => return None,
        };
        if let Origin::Expr(index) = source.origin { Some((index, purpose)) } else { None }
    };
    all_shapes(&field.shape).into_iter().filter_map(of).collect()
}

impl Drawer<'_> {
    /// Returns whether it changed an earlier field. Unless it `may_choose`, it changes one only to make
    /// an expression valid.
    pub fn steer_field(
        &mut self,
        field: &'static Field,
        wish: &Value,
        may_choose: bool,
        scope: &mut Scope,
    ) -> bool {
        if scope.formulas.is_empty() && field.args.is_empty() {
            return false;
        }
        let before = scope.fields.clone();
        let measured = self.measured.take_if(|(measured, _)| std::ptr::eq(*measured, wish));
        let longest = if *wish == Value::Absent { LONG } else { MAX_ITEMS as i128 };
        let aim = Aim {
            editable: Editable::Fields,
            may_choose,
            longest,
            measured: measured.map(|it| it.1),
        };
        self.steer(field, aim, &mut Vec::new(), scope);
        scope.fields != before
    }

    /// `visited` has the types whose args have been steered, since a type may hold itself.
    fn steer(
        &mut self,
        field: &'static Field,
        aim: Aim,
        visited: &mut Vec<TypeRef>,
        scope: &mut Scope,
    ) {
        for (index, purpose) in uses(field, scope) {
            let now = scope.number(index);
            let may_stay =
                |is_good: bool| !aim.may_choose && (is_good || now == Err(Stop::Unknown));
            let target = match purpose {
                Use::Condition if may_stay(now.is_ok()) => None,
                // A side that comes up by itself needs little help.
                Use::Condition if now.is_ok() && !self.chance.one_in(4) => {
                    now.ok().map(|now| 1 - now)
                }
                Use::Condition => Some(self.chance.below(2) as i128),
                Use::Size(..) if aim.measured.is_some() && now.is_ok() => aim.measured,
                Use::Size(source, sizes) => {
                    let size = now.ok().and_then(|now| scaled(source.scale, now));
                    let longest = sizes.nearest(0).unwrap_or(0).max(aim.longest);
                    let is_good = size.is_some_and(|size| sizes.contains(size) && size <= longest);
                    (!may_stay(is_good))
                        .then(|| unscaled(source.scale, self.len(sizes, None) as i128))
                        .flatten()
                }
                Use::Tag(source, of) => {
                    let id = now.ok().and_then(|now| scaled(source.scale, now));
                    let count = of.variants.len();
                    let is_good =
                        (0..count).any(|it| self.id(of, it, Allowed::only(id), id).is_some());
                    (!may_stay(is_good)).then(|| self.any_id(of, source)).flatten()
                }
            };
            if let Some(target) = target {
                scope.steer(index, target, aim.editable, &mut self.chance);
            }
            if matches!(purpose, Use::Condition) && scope.number(index) == Ok(0) {
                return;
            }
        }
        self.steer_args(field, aim, visited, scope);
    }

    /// What to store for some variant.
    fn any_id(&mut self, of: &Definition, tag: &Source) -> Option<i128> {
        let (count, ids) = (of.variants.len(), Allowed::stored_in(EVERY, tag.scale));
        let (start, small) = (self.chance.below(count), self.chance.below(256) as i128);
        let id =
            (0..count).find_map(|index| self.id(of, (start + index) % count, ids, Some(small)));
        unscaled(tag.scale, id?)
    }

    /// Lets the types that `field` hands args to steer those, and then makes its formulas give them.
    fn steer_args(
        &mut self,
        field: &'static Field,
        aim: Aim,
        visited: &mut Vec<TypeRef>,
        scope: &mut Scope,
    ) {
        for formula in &field.args {
            if scope.evaluate(&formula.expr) == Err(Stop::Fault) {
                scope.steer_to(formula, &Value::Int(1), aim.editable, &mut self.chance);
            }
        }
        let Some(layout) = scope.layout.filter(|_| !field.args.is_empty()) else { return };
        for shape in all_shapes(&field.shape) {
            let Shape::Derived { of, args, .. } = shape else { continue };
            if args.is_empty() || visited.contains(of) {
                continue;
            }
            visited.push(*of);
            scope.hand_on(field);
            let given = scope.handed[args.clone()].to_vec();
            let mut callee = Scope::new(layout, &layout.table[*of], given.clone());
            self.steer_callee(&layout.table[*of], aim.may_choose, visited, &mut callee);
            let pairs = field.args[args.clone()].iter().zip(given.iter().zip(&callee.args));
            for (formula, (_, wanted)) in pairs.filter(|(_, (given, wanted))| given != wanted) {
                scope.steer_to(formula, wanted, aim.editable, &mut self.chance);
            }
        }
    }

    /// Goes through the steps of a type with none of its fields known.
    fn steer_callee(
        &mut self,
        of: &'static Definition,
        may_choose: bool,
        visited: &mut Vec<TypeRef>,
        scope: &mut Scope,
    ) {
        let steps = || (0..of.variants.len().max(1)).flat_map(|variant| steps_of(of, variant));
        let is_computed = |step: &&'static Step| match *step {
            Step::Field(field) => !field.args.is_empty() || !uses(field, scope).is_empty(),
            _ => false,
        };
        let computed: Vec<_> = steps().filter(is_computed).collect();
        let chosen = computed.get(self.chance.below(computed.len())).filter(|_| may_choose);
        for step in steps() {
            scope.pass(step);
            if let Step::Field(field) = step {
                let may_choose = chosen.is_some_and(|chosen| std::ptr::eq(*chosen, step));
                let aim =
                    Aim { editable: Editable::Args, may_choose, longest: LONG, measured: None };
                self.steer(field, aim, visited, scope);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Aim {
    editable: Editable,
    /// Whether to change an outcome that is valid already.
    may_choose: bool,
    /// The greatest size to accept, unless the field's least size is greater.
    longest: i128,
    /// The length that the encoder found the field to have.
    measured: Option<i128>,
}
