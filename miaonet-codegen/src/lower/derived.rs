//! Derived types: their functions, and the fields that call those or hold them in line.

use super::Lowering;
use super::body::Body;
use super::build::{UNIT, new, small};
use super::notes::Site;
use super::ranged::Ranged;
use super::shape::Told;
use super::steps::Scope;
use super::tidy::tidy;
use super::types::fields;
use super::variants::{id_range, keeps_id_in_slot};
use crate::plan::{Expr, ExprKind, Function, Kind, LocalId, Num, Op, Side, Stmt, Ty, TypeId};
use miaonet_schema::layout::{Definition, Origin, Shape, Source, Step, TypeRef};
use std::ops::Range;

/// The most numbers that a type may have and still be spelled out in each field that holds it.
const MOST_INLINED: usize = 12;

/// What a function is for.
#[derive(Clone, Copy, Debug)]
pub struct Routine {
    pub of: TypeRef,
    pub side: Side,
    pub tagging: Tagging,
    /// Whether a `bits` type holds it, so that it needs no padding.
    pub is_in_bits: bool,
    pub job: Job,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Whole,
    /// It writes the whole, and gives the value as that will decode.
    Settle,
    /// Just the own steps of the variant at this index.
    Variant(usize),
    /// It gives the name of the variant that has an ID, for the path of an error.
    Name,
}

impl Routine {
    fn variant(self) -> Option<usize> {
        if let Job::Variant(index) = self.job { Some(index) } else { None }
    }
}

/// Where an enum's tag is.
#[derive(Clone, Copy, Debug)]
pub enum Tagging {
    Own,
    /// In a prefix that the holder chose.
    Replaced(Source),
    /// Where only the holder can get at it. A reader is handed the ID, and a writer returns it.
    Held,
}

pub fn function(shared: &mut Lowering, routine: Routine) -> Function {
    let (Routine { of: place, side, tagging, is_in_bits, job }, variant) =
        (routine, routine.variant());
    let (of, id) = (&shared.table[place], TypeId(place.0));
    let own = variant.map(|index| &of.variants[index]);
    let name = [
        match (job, side) {
            (Job::Name, _) => "name_in_",
            (Job::Settle, _) => "settle_",
            (_, Side::Read) => "read_",
            (_, Side::Write) => "write_",
        },
        &shared.plan[id].name,
        own.map_or("", |own| own.name),
    ]
    .concat();
    let suffix = match tagging {
        Tagging::Own if is_in_bits => "InBits",
        Tagging::Own => "",
        Tagging::Replaced(_) => "Retagged",
        Tagging::Held => "Untagged",
    };
    let name = shared.function_names.claim_numbered(&crate::print::camel(&(name + suffix)));
    let settles = job == Job::Settle;
    let scope = Scope { tagging, is_in_bits, settles, ..Scope::new(of, id) };
    let mut body = Body::new(shared, side, scope);
    let mut params = Vec::new();
    let mut param = |body: &mut Body, name: &str, ty| {
        let (local, value) = body.variable(name, ty);
        params.push(local);
        value
    };
    if job == Job::Name {
        let id = param(&mut body, "id", Ty::I32);
        body.return_name(&Ranged::any(&id));
        return body.into_function(name, params, Some(Ty::Text));
    }
    let ty = variant.map_or(Ty::Named(id), |index| Ty::Variant(id, index));
    let value = (side == Side::Write).then(|| param(&mut body, "value", ty.clone()));
    let (least, most) = id_range(of, own);
    let id_ty = Ty::Num(Num::holding(&least, &most));
    let shares_id = own.map_or(matches!(tagging, Tagging::Held), |own| {
        if side == Side::Read { own.keeps_id.is_some() } else { keeps_id_in_slot(own) }
    });
    if shares_id && side == Side::Read {
        body.scope.tag = Some(Ranged::new(&param(&mut body, "id", id_ty.clone()), least, most));
    }
    for arg in &of.args {
        let ty = body.shared.ty(&arg.ty);
        let arg = param(&mut body, arg.name, ty);
        body.scope.args.push(arg);
    }
    body.context =
        body.shared.context_of(of).map(|context| param(&mut body, "context", Ty::Named(context)));
    let result = match variant {
        Some(index) => body.variant_alone(index, value.as_ref()),
        None => body.whole(value.as_ref(), Told::default()),
    };
    let (result, returns) = match body.scope.tag.as_ref().filter(|_| shares_id) {
        _ if side == Side::Read || settles => (Some(result), Some(ty)),
        Some(tag) => (Some(tag.expr.converted(id_ty.clone())), Some(id_ty)),
        None => (None, None),
    };
    if !crate::plan::diverges(&body.blocks[0]) {
        result.into_iter().for_each(|result| body.emit(Stmt::Return(Some(result))));
    }
    body.into_function(name, params, returns)
}

/// Whether an enum is nothing but its tag.
pub fn is_just_a_tag(of: &Definition) -> bool {
    matches!(of.steps[..], [Step::Tag(_)])
        && of.variants.iter().all(|variant| variant.steps.is_empty() && variant.keeps_id.is_none())
        && !of.variants.is_empty()
}

impl<'t> Body<'_, 't> {
    fn into_function(
        mut self,
        name: String,
        params: Vec<LocalId>,
        returns: Option<Ty>,
    ) -> Function {
        self.end_run();
        let Self { locals, indexes, mut blocks, side, scope, .. } = self;
        let mut function = Function {
            name,
            owner: scope.id,
            side,
            params,
            returns,
            locals,
            indexes,
            has_labels: false,
            body: blocks.remove(0),
        };
        tidy(&mut function);
        function
    }

    /// How many numbers `shape` is, if it is nothing more.
    fn numbers_in(&self, shape: &Shape) -> Option<usize> {
        match shape {
            Shape::Int(_)
            | Shape::NonZero(_)
            | Shape::Char(_)
            | Shape::Bool { .. }
            | Shape::Float(..)
            | Shape::Scaled { .. }
            | Shape::Address(..) => Some(1),
            Shape::Array(len @ ..=4, item) => Some(len * self.numbers_in(item)?),
            Shape::Tuple(members) => members.iter().map(|member| self.numbers_in(member)).sum(),
            Shape::Derived { of, .. } => {
                let of = &self.shared.table[*of];
                let step = |step: &Step| {
                    if let Step::Field(field) = step { self.numbers_in(&field.shape) } else { None }
                };
                match of.validate.is_none() && of.args.is_empty() && of.bits.is_none() {
                    true if is_just_a_tag(of) => Some(1),
                    true => of.steps.iter().map(step).sum(),
                    false => None,
                }
            }
            _ => None,
        }
    }

    /// Whether `shape` is a few numbers, whose code can share a run with its neighbours'.
    pub fn is_flat(&self, shape: &Shape) -> bool {
        self.numbers_in(shape).is_some_and(|count| count <= MOST_INLINED)
    }

    /// Whether the code for a derived type goes in that of the field which holds it.
    pub fn is_inlined(&self, of: TypeRef, told: Told) -> bool {
        let (shape, def) =
            (Shape::Derived { of, tag: None, repr: None, args: 0..0 }, &self.shared.table[of]);
        // A dissector has a mask for a newtype or a bare enum only if that is in its holder's group.
        let is_one_number = is_just_a_tag(def)
            || matches!(&def.steps[..], [Step::Field(field)] if field.name.is_none());
        told.repr.is_some()
            || told.reserved.is_some() && def.variants.is_empty()
            || self.is_flat(&shape) && (is_one_number || !self.shared.target.dissects)
    }

    pub fn derived(
        &mut self,
        place: TypeRef,
        tag: Option<Source>,
        args: &Range<usize>,
        value: Option<&Expr>,
        told: Told,
    ) -> Expr {
        let (of, id) = (&self.shared.table[place], TypeId(place.0));
        let own_tag = of.steps.iter().find_map(|step| {
            if let Step::Tag(int) = step { Some(Source::prefix(*int)) } else { None }
        });
        let tag = tag
            .or(own_tag.filter(|_| told.reserved.is_some()))
            .map(|tag| Source { reserved: told.reserved.or(tag.reserved), ..tag });
        let tagging = match tag {
            None => Tagging::Own,
            Some(tag @ Source { origin: Origin::Prefix(_), .. }) => Tagging::Replaced(tag),
            Some(_) => Tagging::Held,
        };
        let held = tag.filter(|_| matches!(tagging, Tagging::Held));
        let (mut handed, is_in_bits) =
            (self.handed(args), self.scope.of.bits.is_some() && of.bits.is_some());
        for (arg, param) in handed.iter_mut().zip(&of.args) {
            if arg.ty.num().is_some() {
                *arg = arg.converted(self.shared.ty(&param.ty));
            }
        }
        let read_id = held.filter(|_| value.is_none()).map(|tag| self.read_tag(tag, id, Some(of)));
        let (result, written_id) = if self.is_inlined(place, told) {
            let value = value.map(|value| self.named(value.clone()));
            let scope = Scope {
                tagging,
                is_in_bits,
                args: handed,
                tag: read_id,
                place: self.scope.place.clone(),
                is_inlined: true,
                settles: told.settles,
                ..Scope::new(of, id)
            };
            let outer = std::mem::replace(&mut self.scope, scope);
            let result = self.part("", Site::of_type(of), |body| body.whole(value.as_ref(), told));
            (result, std::mem::replace(&mut self.scope, outer).tag)
        } else {
            let job = if told.settles { Job::Settle } else { Job::Whole };
            let routine = Routine { of: place, side: self.side, tagging, is_in_bits, job };
            let args = value.cloned().into_iter().chain(read_id.map(|id| id.expr)).chain(handed);
            let (result, written_id) = self.call(routine, args.collect(), held.is_some());
            let is_untold = held.is_some() && told.settles;
            let written_id = written_id.or_else(|| is_untold.then(|| self.id_of(id, &result)));
            (result, written_id)
        };
        if let (Some(tag), Some(id), Some(_)) = (held, written_id, value) {
            self.put_source(tag, &id);
        }
        value.filter(|_| !told.settles).cloned().unwrap_or(result)
    }

    /// Calls a function, and returns what it reads or settles and, if it `gives_id`, the ID that it writes.
    pub fn call(
        &mut self,
        routine: Routine,
        mut args: Vec<Expr>,
        gives_id: bool,
    ) -> (Expr, Option<Ranged>) {
        let (of, id) = (&self.shared.table[routine.of], TypeId(routine.of.0));
        let (least, most) = id_range(of, routine.variant().map(|index| &of.variants[index]));
        let id_ty = Ty::Num(Num::holding(&least, &most));
        if self.is_reading() && args.len() > of.args.len() {
            args[0] = args[0].converted(id_ty.clone());
        }
        args.extend(of.context.and(self.context.clone()));
        let kind = ExprKind::Call(self.shared.routine(routine), args);
        self.end_run();
        self.label_all();
        match (self.side, gives_id) {
            (side, _) if side == Side::Read || routine.job == Job::Settle => (
                self.named(Expr {
                    ty: routine.variant().map_or(Ty::Named(id), |index| Ty::Variant(id, index)),
                    kind,
                }),
                None,
            ),
            (_, true) => (
                new(UNIT, Vec::new()),
                Some(Ranged::new(&self.bind("id", Expr { ty: id_ty, kind }), least, most)),
            ),
            _ => {
                self.emit(Stmt::Do(Expr { ty: UNIT, kind }));
                (new(UNIT, Vec::new()), None)
            }
        }
    }

    /// All of the type whose scope is at hand.
    fn whole(&mut self, value: Option<&Expr>, told: Told) -> Expr {
        let of = self.scope.of;
        let nests = |steps| fields(steps).any(|field| !self.is_flat(&field.shape));
        let limit = of.max_depth.filter(|_| {
            self.shared.facts.counts_depth
                && told.repr.is_none()
                && super::facts::all_steps(of).any(nests)
        });
        let outer_limit = limit.map(|max| {
            let token = self.query(Op::LimitDepth, Ty::I32, vec![small(max.min(1 << 20))]);
            self.bind("depth", token)
        });
        if let Some(value) = value {
            if let Kind::Enum { .. } = self.shared.plan[self.scope.id].kind {
                self.check_valid(value);
            }
            self.validate(value);
        }
        let finish = |body: &mut Self, mut result: Expr| {
            if value.is_none() && of.validate.is_some() {
                result = body.bind("value", result);
                body.validate(&result);
            }
            outer_limit.iter().for_each(|token| body.act(Op::RestoreDepth, vec![token.clone()]));
            result
        };
        let result = match of.steps.iter().any(|step| matches!(step, Step::Tag(_))) {
            true => self.enumeration(value),
            false => self.record(value, told),
        };
        finish(self, result)
    }
}
