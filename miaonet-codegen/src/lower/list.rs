//! Sequences, arrays, sets and maps.

use super::blob::{Content, ENDS_IN_PAD, HOLDS_TERMINATOR};
use super::body::{Body, INDEX};
use super::build::{self, new, pure, small, truth};
use super::cursor::{clamped, io};
use super::facts::any;
use super::formula::length;
use super::int::primitive;
use super::ranged::{Ranged, signed, unsigned, wrapped};
use super::scalar::float_primitive;
use super::shape::Told;
use crate::plan::{Binary, Expr, ExprKind, Op, Primitive, Pure, Stmt, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    Bounds, Collection, Endian, Ending, Int, IntForm, IntType, Origin, Place, Shape, Source,
    Terminator, Until,
};

const COUNT: &str = "a count of ";
const NOT_ENDED_BY_LAST: &str = "the list must end with the first item that its `until` picks";
const DUPLICATE: &str = "duplicate key";

/// What an item that was made of inflated bytes counts for in memory: a number, and any other.
const NUMBER_MEMORY: usize = 8;
const OBJECT_MEMORY: usize = 32;

/// The longest array that is worth a statement for each item.
const MOST_UNROLLED: usize = 4;

#[derive(Clone, Copy)]
struct List<'t> {
    kind: Collection,
    ending: Ending,
    unit: Int,
    bounds: Bounds,
    item: &'t Shape,
    is_array: bool,
}

/// The number that `item` is, if any bytes of its size are one.
fn plain_number(item: &Shape) -> Option<Primitive> {
    match item {
        Shape::Int(number)
            if number.bounds == Bounds::NONE
                && number.repr.scale.is_none()
                && number.ty == IntType::from(number.repr.int) =>
        {
            primitive(number.repr.int)
        }
        Shape::Float(int, Bounds::NONE) => float_primitive(*int),
        _ => None,
    }
}

/// What a list of `item` is, if that is just bytes.
fn plain_bytes(item: &Shape) -> Option<Content> {
    let byte = plain_number(item).filter(|number| number.bits == 8)?;
    Some(if byte.is_signed { Content::SignedBytes } else { Content::Bytes })
}

fn is_narrow(shape: &Shape) -> bool {
    let int = match shape {
        Shape::Int(number) | Shape::NonZero(number) | Shape::Char(number) => number.repr.int,
        Shape::Bool { repr, .. }
        | Shape::Scaled { repr, .. }
        | Shape::Derived { repr: Some(repr), .. } => repr.int,
        Shape::Derived { tag: Some(Source { origin: Origin::Prefix(int), .. }), .. } => *int,
        _ => return false,
    };
    int.place != Place::Aligned
}

impl<'t> Body<'_, 't> {
    pub fn list(&mut self, shape: &'t Shape, value: Option<&Expr>, told: Told) -> Expr {
        let &Shape::List { kind, ending, unit, bounds, ref item, .. } = shape else {
            unreachable!("it is for lists")
        };
        let (list, ty) =
            (List { kind, ending, unit, bounds, item, is_array: false }, self.shared.ty_of(shape));
        let is_plain = kind == Collection::Sequence && !matches!(ending, Ending::Last(_));
        if let Some(content) = plain_bytes(item).filter(|_| is_plain) {
            return self.blob(content, ending, bounds, value, &|_, _| {});
        }
        let value = value.map(|value| self.named(value.clone()));
        self.descended(shape.nests(), |body| {
            let items = |body: &mut Self| match &value {
                None => body.read_items(list, &ty),
                Some(value) => body.write_items(list, value, told),
            };
            match ending {
                Ending::Len(len, pad) => {
                    body.region(len, pad, body.shared.facts.may_seal(item), items)
                }
                _ => items(body),
            }
        })
    }

    pub fn array(&mut self, len: usize, item: &'t Shape, value: Option<&Expr>, told: Told) -> Expr {
        let (item_ty, value) =
            (self.shared.ty_of(item), value.map(|value| self.named(value.clone())));
        let ty = Ty::List(Box::new(item_ty.clone()));
        if let Some(value) = &value {
            let found = length(value);
            self.fail_if(
                &found.is(Binary::Ne, len),
                None,
                &format!("the array needs {len} items, not {{}}"),
                Some(&found),
            );
        }
        let ending = Ending::Count(Source::new(
            Origin::Const(len as i128),
            miaonet_schema::layout::Scale::NONE,
        ));
        if let Some(content) = plain_bytes(item) {
            return self.blob(content, ending, Bounds::NONE, value.as_ref(), &|_, _| {});
        }
        if len <= MOST_UNROLLED && self.is_flat(item) {
            let items = (0..len).map(|index| {
                let own = value
                    .as_ref()
                    .map(|value| pure(Pure::Item, item_ty.clone(), [value, &small(index)]));
                self.item_part(&format!("[{index}]"), |body| {
                    body.shape(item, own.as_ref(), told.inner())
                })
            });
            let items = items.collect();
            return value.filter(|_| !told.settles).unwrap_or_else(|| new(ty, items));
        }
        let list = List {
            kind: Collection::Sequence,
            ending,
            unit: Int::unsigned(8),
            bounds: Bounds::NONE,
            item,
            is_array: true,
        };
        match value {
            None => self.read_items(list, &ty),
            Some(value) => self.write_items(list, &value, told),
        }
    }

    /// The items' type, if they can all be converted at once.
    fn in_bulk(&self, list: List) -> Option<Primitive> {
        let is_measured = matches!(list.ending, Ending::Count(_) | Ending::Len(_, None));
        plain_number(list.item).filter(|_| {
            is_measured && list.kind == Collection::Sequence && !self.shared.target.dissects
        })
    }

    fn read_bulk(
        &mut self,
        number: Primitive,
        count: Option<Ranged>,
        bounds: Bounds,
        ty: &Ty,
    ) -> Expr {
        let size = number.bits / 8;
        let count = count.unwrap_or_else(|| {
            let begun = self.left().with(Binary::Add, size - 1).with(Binary::Div, size);
            let begun = self.bind_number("count", &begun);
            self.bounded(&begun, bounds, COUNT, None)
        });
        let at = self.try_get("at", Op::TakeItems, Ty::I32, vec![clamped(&count), small(size)]);
        self.named(io(Op::Numbers(number), ty.clone(), vec![at, Ranged::size(&count.expr).expr]))
    }

    /// Counts the memory of items, where their bytes did not earn it.
    fn spend_on(&mut self, list: List, count: &Ranged) {
        if self.shared.facts.inflates {
            let is_object = |shape: &Shape| {
                matches!(
                    shape,
                    Shape::Text { .. }
                        | Shape::List { .. }
                        | Shape::Array(..)
                        | Shape::Tuple(_)
                        | Shape::Derived { .. }
                        | Shape::Custom { .. }
                )
            };
            let each = if any(list.item, &is_object) { OBJECT_MEMORY } else { NUMBER_MEMORY };
            let is_inflated = self.query(Op::IsInflated, Ty::Bool, Vec::new());
            let size = clamped(&count.with(Binary::Mul, each));
            self.when(&is_inflated, |body| {
                body.try_act(Op::Spend, vec![size.clone(), body.max_memory()])
            });
        }
    }

    /// Room for `count` items, but for no more than the bytes that are left could be.
    fn capacity(&mut self, list: List, count: &Ranged) -> Option<Ranged> {
        const MOST_UNCHECKED: usize = 64;

        let bits = self.least_bits(list.item);
        // At each level of a recursion, a list could claim all of those bytes again.
        if count.most <= MOST_UNCHECKED.into() && list.is_array {
            return Some(count.clone());
        } else if bits == 0 || self.shared.facts.is_endless(list.item) {
            return None;
        }
        let left = self.left();
        let most =
            if bits >= 8 { left.with(Binary::Div, bits / 8) } else { left.with(Binary::Mul, 8) };
        let most = Ranged::size(&self.bind("most", clamped(&most)));
        let capacity =
            count.compare(Binary::Lt, &most).select(&Ranged::size(&count.expr).expr, &most.expr);
        Some(Ranged::size(&self.bind("capacity", capacity)))
    }

    fn new_builder(&mut self, item: Ty, capacity: Option<&Ranged>) -> Expr {
        let ty = Ty::Builder { item: Box::new(item), is_sized: capacity.is_some() };
        let capacity = capacity.map(|capacity| capacity.expr.clone());
        self.bind(
            "items",
            Expr { ty, kind: ExprKind::Pure(Pure::Builder, capacity.into_iter().collect()) },
        )
    }

    fn read_items(&mut self, list: List<'t>, ty: &Ty) -> Expr {
        let start = self.mark("start");
        let count = if let Ending::Count(source) = list.ending {
            Some(self.read_size(source, Role::Count, list.bounds, COUNT))
        } else {
            None
        };
        if let Some(number) = self.in_bulk(list) {
            return self.read_bulk(number, count, list.bounds, ty);
        }
        // Lua cannot reserve room.
        let reserves = list.kind == Collection::Sequence && !self.shared.target.dissects;
        let capacity = count.as_ref().filter(|_| reserves);
        let capacity = capacity.and_then(|count| self.capacity(list, count));
        capacity.iter().for_each(|capacity| self.spend_on(list, capacity));
        let items = self.new_container(ty, capacity.as_ref());
        let (local, index) = self.index();
        let read_item = |body: &mut Self| {
            if capacity.is_none() {
                body.spend_on(list, &Ranged::constant(1));
            }
            body.item_part(INDEX, |body| {
                body.taking_bits(list, |body| body.read_item(list, &items, &index))
            })
        };
        if let Some(count) = count {
            let count = self.bind("count", clamped(&count));
            let body = self.looped(|body| _ = read_item(body));
            self.emit(Stmt::Count { index: local, count, body });
        } else {
            let padding = self.padding_ahead(list.ending);
            self.emit(Stmt::Set(local, small(0)));
            let body = self.looped(|body| {
                match list.ending {
                    Ending::Until(until) => body.break_at_terminator(until, list.unit),
                    Ending::Len(..) => {
                        let has_ended = body.left().compare(Binary::Le, &padding);
                        body.when(&has_ended, |body| body.emit(Stmt::Break));
                    }
                    _ => {}
                }
                body.bounded(
                    &Ranged::size(&index.plus(1)),
                    Bounds { min: None, ..list.bounds },
                    COUNT,
                    Some(&start),
                );
                let is_last = read_item(body);
                body.emit(Stmt::Set(local, index.plus(1)));
                body.when(&is_last, |body| body.emit(Stmt::Break));
            });
            self.emit(Stmt::Loop(body));
            self.bounded(
                &Ranged::size(&index),
                Bounds { max: None, ..list.bounds },
                COUNT,
                Some(&start),
            );
        }
        self.check_whole_bytes(list);
        self.built(items, ty)
    }

    /// How many bytes at the end of the region could be padding.
    fn padding_ahead(&mut self, ending: Ending) -> Ranged {
        let Ending::Len(_, Some(pad)) = ending else { return Ranged::constant(0) };
        let end = self.left().expr.binary(Binary::Add, &self.position());
        let kept =
            io(Op::Trim, Ty::I32, vec![build::bytes([pad as u8]), self.position(), end.clone()]);
        Ranged::size(&self.bind("padding", end.binary(Binary::Sub, &kept)))
    }

    /// Reads an item into `items`, and returns whether it ends the list.
    fn read_item(&mut self, list: List<'t>, items: &Expr, index: &Expr) -> Expr {
        let start = self.mark("start");
        let mut item = self.item_parts(list, &[], Told::default());
        if let Ending::Last(_) = list.ending {
            item = item.into_iter().map(|value| self.named(value)).collect();
        }
        self.add_item(items, index, item.clone(), &start);
        self.is_picked(list, &item[0])
    }

    /// Reads an item or else a key and a value, or writes those if it is handed them as `parts`.
    fn item_parts(&mut self, list: List<'t>, parts: &[Expr], told: Told) -> Vec<Expr> {
        if list.kind != Collection::Map {
            return vec![self.shape(list.item, parts.first(), told)];
        }
        let halves = ["key", "value"].into_iter().zip(list.item.children()).enumerate();
        let halves = halves.map(|(place, (name, shape))| {
            self.part(name, self.site.part(name), |body| body.shape(shape, parts.get(place), told))
        });
        halves.collect()
    }

    /// A builder for a list, or an empty set or map.
    fn new_container(&mut self, ty: &Ty, capacity: Option<&Ranged>) -> Expr {
        match ty {
            Ty::List(item) => self.new_builder((**item).clone(), capacity),
            _ => self.named(new(ty.clone(), Vec::new())),
        }
    }

    fn add_item(&mut self, container: &Expr, index: &Expr, mut item: Vec<Expr>, start: &Expr) {
        if let Ty::Builder { .. } = container.ty {
            let (builder, index) = (container.clone(), index.clone());
            return self.emit(Stmt::Push { builder, index, value: item.remove(0) });
        }
        item.insert(0, container.clone());
        let is_new = Expr { ty: Ty::Bool, kind: ExprKind::Pure(Pure::Insert, item) };
        let is_new = self.bind("is_new", is_new);
        self.fail_if(&is_new.not(), Some(start), DUPLICATE, None);
    }

    fn built(&mut self, container: Expr, ty: &Ty) -> Expr {
        match ty {
            Ty::List(_) => self.named(pure(Pure::Build, ty.clone(), [&container])),
            _ => container,
        }
    }

    /// Whether the closure of an `until` picks `item`.
    fn is_picked(&mut self, list: List, item: &Expr) -> Expr {
        let Ending::Last(index) = list.ending else { return truth(false) };
        self.scope.item = Some(item.clone());
        self.formula(self.scope.formulas[&index], "last item test", &Ty::Bool)
    }

    /// Refuses an item that takes no bits, since a peer could claim any number of those.
    fn taking_bits<T>(&mut self, list: List, make: impl FnOnce(&mut Self) -> T) -> T {
        if list.is_array || self.least_bits(list.item) > 0 {
            return make(self);
        }
        let bit = self.bit();
        let (bit, start) = (self.bind_number("bit", &bit), self.mark("start"));
        let result = make(self);
        let is_same_bit = if self.scope.of.bits.is_some() || any(list.item, &is_narrow) {
            self.bit().compare(Binary::Eq, &bit)
        } else {
            truth(true)
        };
        let is_empty = self.position().binary(Binary::Eq, &start).and(&is_same_bit);
        self.fail_if(&is_empty, None, "the value takes no bytes, so it cannot be counted", None);
        result
    }

    fn check_whole_bytes(&mut self, list: List) {
        if !list.is_array && self.scope.of.bits.is_none() && any(list.item, &is_narrow) {
            let is_within_a_byte = self.bit().is(Binary::Ne, 0);
            self.fail_if(&is_within_a_byte, None, "the items do not end on a byte boundary", None);
        }
    }

    fn break_at_terminator(&mut self, until: Until, unit: Int) {
        let (is_empty, constant) = (self.left().is(Binary::Eq, 0), terminator_bytes(until, unit));
        let take = |body: &mut Self| {
            body.note(Role::Terminator, None, None);
            if until.or_end {
                body.try_act(Op::Need, vec![small(1)]);
            }
            body.emit(Stmt::Break);
        };
        if until.or_end {
            self.when(&is_empty, |body| body.emit(Stmt::Break));
        }
        match (until.terminator, unit.form, constant) {
            (Terminator::Bytes(_), _, Some(bytes)) | (_, IntForm::Fixed, Some(bytes)) => {
                let right =
                    io(Op::Matching, Ty::I32, vec![build::bytes(&bytes[..]), self.position()]);
                let right = Ranged::size(&self.bind("matching", right));
                self.when(&right.is(Binary::Eq, bytes.len()), |body| {
                    body.take(bytes.len());
                    take(body);
                });
                // What is left may be the start of the terminator, which could be shorter than an item.
                let is_cut = right.compare(Binary::Eq, &self.left()).and(&truth(!until.or_end));
                self.when(&is_cut, Self::run_out);
            }
            (Terminator::Unit(value), ..) => {
                self.when(&is_empty.and(&truth(!until.or_end)), Self::run_out);
                let (found, at) = self.item_part(INDEX, |body| body.read_int(unit, "number"));
                self.when(&found.is(Binary::Eq, value), take);
                self.act(Op::Seek, vec![at, small(0)]);
            }
            (unknown, ..) => _ = self.refuse(format!("the terminator {unknown:?}"), Ty::Bool),
        }
    }

    fn write_items(&mut self, list: List<'t>, value: &Expr, told: Told) -> Expr {
        let count = match list.ending {
            Ending::Count(Source { origin: Origin::Const(len), .. }) if list.is_array => {
                Ranged::constant(len)
            }
            _ => self.bind_number("count", &length(value)),
        };
        let count = self.bounded(&count, list.bounds, COUNT, None);
        match list.ending {
            Ending::Count(source) => self.put_source(source, &count),
            Ending::Last(_) => {
                self.fail_if(&count.is(Binary::Eq, 0), None, NOT_ENDED_BY_LAST, None)
            }
            _ => {}
        }
        if let Some(number) = self.in_bulk(list) {
            self.try_act(Op::Numbers(number), vec![value.clone()]);
            return value.clone();
        }
        if list.kind != Collection::Sequence {
            self.fail_if(&pure(Pure::HasRepeats, Ty::Bool, [value]), None, DUPLICATE, None);
        }
        let settled = told.settles.then(|| self.new_container(&value.ty, Some(&count)));
        let terminator = if let Ending::Until(until) = list.ending {
            Some((until, self.terminator_for(until, list.unit)))
        } else {
            None
        };
        // An item that is shorter than the terminator can be told from it only by what follows.
        let may_be_short =
            |bytes: &Expr| length(bytes).most > (self.least_bits(list.item) / 8).max(1).into();
        let starts = terminator
            .as_ref()
            .is_some_and(|it| may_be_short(&it.1))
            .then(|| self.new_builder(Ty::Int(signed(32)), Some(&count)));
        self.each_item(value, &count, |body, index, parts| {
            let start = body.mark("start");
            let told = Told {
                settles: told.settles || matches!(list.ending, Ending::Last(_)),
                ..Told::default()
            };
            let item = body.taking_bits(list, |body| body.item_parts(list, parts, told));
            let is_last = Ranged::size(&index.plus(1)).compare(Binary::Eq, &count);
            match (list.ending, &terminator, &starts) {
                (_, _, Some(starts)) => body.emit(Stmt::Push {
                    builder: starts.clone(),
                    index: index.clone(),
                    value: start.converted(Ty::Int(signed(32))),
                }),
                (_, Some((_, bytes)), _) => body.refuse_terminator(bytes, &start),
                (Ending::Last(_), ..) => {
                    let is_wrong = body.is_picked(list, &item[0]).differs(&is_last);
                    body.fail_if(&is_wrong, None, NOT_ENDED_BY_LAST, None);
                }
                (Ending::Len(_, Some(pad)), ..) => {
                    let kept = body.query(
                        Op::Trim,
                        Ty::I32,
                        vec![build::bytes([pad as u8]), start.clone(), body.position()],
                    );
                    body.fail_if(
                        &is_last.and(&kept.binary(Binary::Eq, &start)),
                        None,
                        ENDS_IN_PAD,
                        None,
                    );
                }
                _ => {}
            }
            if let Some(settled) = &settled {
                body.add_item(settled, index, item, &start);
            }
        });
        self.check_whole_bytes(list);
        if let Some((until, bytes)) = terminator {
            self.act(Op::Bytes, vec![bytes.clone()]);
            if let Some(starts) = starts {
                let starts = self.bind(
                    "starts",
                    pure(Pure::Build, Ty::List(Box::new(Ty::Int(signed(32)))), [&starts]),
                );
                self.each_item(&starts, &count, |body, _, start| {
                    body.refuse_terminator(&bytes, &start[0].converted(Ty::I32))
                });
            }
            if until.or_end {
                self.act(Op::UnlessLast, vec![length(&bytes).expr]);
            }
        }
        settled.map_or(value.clone(), |settled| self.built(settled, &value.ty))
    }

    fn terminator_for(&mut self, until: Until, unit: Int) -> Expr {
        match (terminator_bytes(until, unit), unit.form, until.terminator) {
            (Some(bytes), ..) => build::bytes(bytes),
            (_, IntForm::Custom(own), Terminator::Unit(value)) => {
                self.own_int_bytes(own, &Ranged::constant(value))
            }
            _ => self.refuse(format!("the terminator {until:?}"), Ty::bytes()),
        }
    }

    fn refuse_terminator(&mut self, terminator: &Expr, start: &Expr) {
        let right = self.query(Op::Matching, Ty::I32, vec![terminator.clone(), start.clone()]);
        self.fail_if(
            &right.binary(Binary::Eq, &length(terminator).expr),
            Some(start),
            HOLDS_TERMINATOR,
            None,
        );
    }

    /// A loop whose body `make` is handed the index, and the item or else the key and the value.
    fn each_item(
        &mut self,
        of: &Expr,
        count: &Ranged,
        mut make: impl FnMut(&mut Self, &Expr, &[Expr]),
    ) {
        let (local, index) = self.index();
        let (key, value) = match &of.ty {
            Ty::List(item) => {
                let count = self.bind("count", count.expr.clone());
                let body = self.looped(|body| {
                    let item = body.bind("item", pure(Pure::Item, (**item).clone(), [of, &index]));
                    body.within(INDEX, |body| make(body, &index, &[item]));
                });
                return self.emit(Stmt::Count { index: local, count, body });
            }
            Ty::Map(key, value) => (
                self.variable("key", (**key).clone()),
                Some(self.variable("value", (**value).clone())),
            ),
            Ty::Set(item) => (self.variable("item", (**item).clone()), None),
            other => unreachable!("{other:?} has no items"),
        };
        let parts: Vec<_> = [&key].into_iter().chain(&value).map(|part| part.1.clone()).collect();
        self.emit(Stmt::Set(local, small(0)));
        let body = self.looped(|body| {
            body.within(INDEX, |body| make(body, &index, &parts));
            body.emit(Stmt::Set(local, index.plus(1)));
        });
        self.emit(Stmt::Each {
            of: of.clone(),
            key: key.0,
            value: value.map(|value| value.0),
            body,
        });
    }
}

/// The bytes of a list's terminator, unless only a hook knows them.
fn terminator_bytes(until: Until, unit: Int) -> Option<Vec<u8>> {
    let value = match until.terminator {
        Terminator::Unit(value) => value,
        _ => return Some(Content::Bytes.terminator(until)),
    };
    let raw = if let IntForm::Zigzag = unit.form { (value << 1) ^ (value >> 127) } else { value };
    let raw = wrapped(&raw.into(), unsigned(unit.bits));
    let (_, mut bytes) = match unit.form {
        IntForm::Fixed => raw.to_bytes_le(),
        IntForm::Varint | IntForm::Zigzag => raw.to_radix_le(128),
        _ => return None,
    };
    if let IntForm::Fixed = unit.form {
        bytes.resize(unit.bits as usize / 8, 0);
        if unit.endian == Endian::Big {
            bytes.reverse();
        }
    } else {
        bytes.iter_mut().rev().skip(1).for_each(|group| *group |= 0x80);
    }
    Some(bytes)
}
