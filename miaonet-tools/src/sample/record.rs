//! Draws structs and enums.

use miaonet_schema::layout::{Definition, Interval, KeptId, Scale, Shape, Source, Step};
use miaonet_schema::reflect::{Declaration, Value, deeper};

use super::allowed::{Allowed, range_of};
use super::draw::{Drawer, Lost, Site};
use super::evaluate::Scope;
use crate::layout::{Layout, steps_of, table_of};
use crate::value::as_integer;

/// How many derived types may be open. Only a type with no end to it needs more.
const MAX_OPEN: usize = 200;
/// The fuel that a type uses up when it appears inside itself, so that trees stay small.
const FUEL_TO_RECUR: usize = 8;

/// One struct or variant that is being drawn.
struct Record<'w> {
    declaration: &'static Declaration,
    layout: &'static Layout,
    definition: &'static Definition,
    variant: usize,
    site: Site<'w>,
    args: Vec<Value>,
    /// The fields that have been drawn, and perhaps changed since to meet a condition.
    drawn: Vec<Value>,
    /// The first step that has not had its chance to choose a side of its condition.
    unsteered: usize,
}

impl Drawer<'_> {
    pub fn record(
        &mut self,
        declaration: &'static Declaration,
        site: Site<'_>,
        holder: &mut Scope,
    ) -> Value {
        if self.open.len() == MAX_OPEN {
            return self.lose(Lost::TooLarge);
        }
        let (layout, definition, tag, repr, args) = match (site.shape, holder.layout) {
            (Some(Shape::Derived { of, tag, repr, args }), Some(layout)) => {
                let args = holder.handed.get(args.clone()).unwrap_or_default().into();
                (layout, &layout.table[*of], tag.as_ref(), site.repr.or(*repr), args)
            }
            _ => {
                let layout = table_of(declaration);
                (layout, layout.table.root(), None, None, Vec::new())
            }
        };
        let (site, drawn) = (Site { repr, ..site }, Vec::new());
        let mut record =
            Record { declaration, layout, definition, variant: 0, site, args, drawn, unsteered: 0 };
        let outer = self.depth;
        self.depth = outer.min(definition.max_depth.unwrap_or(outer));
        if *site.wish == Value::Absent && self.open.contains(&declaration.id()) {
            self.fuel = self.fuel.saturating_sub(FUEL_TO_RECUR);
        }
        self.open.push(declaration.id());
        let value = deeper(|| {
            if declaration.is_enum() {
                self.choose_variant(&mut record, tag, holder)?;
            }
            let fields = std::iter::repeat_with(|| self.fields(&mut record)).flatten().next()?;
            Some(Value::Record(record.variant, fields))
        });
        self.depth = outer;
        self.open.pop();
        value.unwrap_or_else(|| self.lose(Lost::TooLarge))
    }

    /// Sets the record's variant, and any field that holds its ID.
    fn choose_variant(
        &mut self,
        record: &mut Record<'_>,
        tag: Option<&Source>,
        holder: &mut Scope,
    ) -> Option<()> {
        let Record { declaration, definition, layout, site, .. } = *record;
        let own = definition.steps.iter().find_map(|step| match step {
            Step::Tag(int) => {
                Some(site.repr.map_or(Allowed::stored_in(int.range(), Scale::NONE), Allowed::of))
            }
            _ => None,
        });
        let ids = tag
            .map(|tag| holder.allowed(tag))
            .or(own)
            .unwrap_or(Allowed::ANY)
            .reserving(site.reserved);
        let (wished, wished_id) = match site.wish {
            Value::Record(variant, fields) => (Some(*variant), fields.first().and_then(as_integer)),
            &Value::Int(id) => (declaration.variant_for(id), Some(id)),
            _ => (None, None),
        };
        let count = definition.variants.len();
        let start = wished.unwrap_or_else(|| self.deal(declaration, count));
        let mut order: Vec<_> = (0..count).map(|index| (start + index) % count).collect();
        let spare = if self.fuel > 0 { self.depth } else { 0 };
        if wished.is_none() && layout.height(definition, *order.first()?) > spare {
            order.sort_by_key(|variant| layout.height(definition, *variant).max(spare));
        }
        let mut first_with = |ids: Allowed| {
            order.iter().find_map(|&it| Some((it, self.id(definition, it, ids, wished_id)?)))
        };
        // If no variant suits the tag, the encoder will say so.
        let (variant, id) = first_with(ids).or_else(|| first_with(Allowed::ANY))?;
        tag.into_iter().for_each(|tag| holder.claim(tag, id));
        record.variant = variant;
        if declaration.variant(variant).holds_id {
            record.drawn.push(Value::Int(id));
        }
        if wished != Some(variant) {
            record.site.wish = &Value::Absent;
        }
        Some(())
    }

    /// The position of a variant: half the time the next in turn, so that all come soon.
    fn deal(&mut self, declaration: &Declaration, count: usize) -> usize {
        match &mut self.decks {
            Some(decks) if self.chance.one_in(2) => {
                let dealt = decks.entry(declaration.id()).or_default();
                std::mem::replace(dealt, *dealt + 1)
            }
            _ => self.chance.below(count),
        }
    }

    /// An ID of the variant at `index` that is among `ids`.
    pub fn id(
        &mut self,
        of: &Definition,
        index: usize,
        mut ids: Allowed,
        wish: Option<i128>,
    ) -> Option<i128> {
        let variant = &of.variants[index];
        if let Some(KeptId::Field(_, ty)) = variant.keeps_id {
            ids = ids.within(range_of(ty));
        }
        match variant.ids {
            Some(own) if own.first == own.last => ids.contains(own.first).then_some(own.first),
            Some(own) => ids.within(own).draw(wish, &mut self.chance),
            None => {
                let known = || {
                    of.variants.iter().filter_map(|it| it.ids).chain(of.wrong_way.iter().copied())
                };
                let beside = |Interval { first, last }| [last.checked_add(1), first.checked_sub(1)];
                let drawn = ids.draw(wish, &mut self.chance);
                let mut candidates = drawn.into_iter().chain(known().flat_map(beside).flatten());
                candidates.find(|id| ids.contains(*id) && !known().any(|known| known.contains(*id)))
            }
        }
    }

    /// Draws all the fields, unless it changes one that it has drawn and so must start again.
    fn fields(&mut self, record: &mut Record<'_>) -> Option<Vec<Value>> {
        let Record { declaration, definition, variant, site, .. } = *record;
        let declared = declaration.variant(variant);
        let mut scope = Scope::new(record.layout, definition, record.args.clone());
        scope.fields = vec![Value::Absent; declared.fields.len()];
        if declared.holds_id {
            scope.fields[0] = record.drawn[0].clone();
        }
        let steps = steps_of(definition, variant);
        let formulas = steps.clone().filter(|step| matches!(step, Step::Let { .. })).count();
        for (position, step) in steps.enumerate() {
            scope.pass(step);
            let Step::Field(field) = step else { continue };
            let member = &declared.fields[field.index];
            let drawn = record.drawn.get(field.index).filter(|drawn| **drawn != Value::Absent);
            let wish = match site.wish {
                // The bits of a set of flags.
                Value::Int(_) if !declaration.is_enum() => drawn.or(Some(site.wish)),
                _ => drawn.or(site.wish.get(field.index)),
            };
            let wish = wish.unwrap_or(&Value::Absent);
            // Only about two conditions choose a side. If all did, the last on a field would undo the rest.
            let may_choose = position >= record.unsteered
                && *wish == Value::Absent
                && formulas + field.args.len() > 0
                && self.chance.below(formulas.max(3)) + 2 >= formulas.max(3);
            record.unsteered = record.unsteered.max(position + 1);
            if self.restarts > 0 && self.steer_field(field, wish, may_choose, &mut scope) {
                self.restarts -= 1;
                let id = record.drawn.first().filter(|_| declared.holds_id).cloned();
                record.drawn = scope.fields;
                id.into_iter().for_each(|id| record.drawn[0] = self.kept_id(record, id));
                return None;
            }
            scope.hand_on(field);
            let is_lapse = self.lapses.is_some_and(|lapses| self.chance.one_in(lapses));
            let shape = Some(&field.shape).filter(|_| !is_lapse);
            let ty = member.ty.map_or(site.ty, |ty| ty());
            let mut place = Site { default: member.default, ..Site::new(ty, shape, wish) };
            // A newtype hands the rules of its place on to its field.
            if definition.variants.is_empty() && matches!(definition.steps[..], [Step::Field(_)]) {
                (place.repr, place.reserved, place.room) = (site.repr, site.reserved, site.room);
            }
            scope.fields[field.index] = self.value(place, &mut scope);
        }
        Some(scope.fields)
    }

    /// The ID that steering left in the first field, if the variant has it; or else the `former`.
    fn kept_id(&mut self, record: &Record<'_>, former: Value) -> Value {
        let wish = as_integer(&record.drawn[0]);
        let id = self.id(record.definition, record.variant, Allowed::ANY, wish);
        id.filter(|id| Some(*id) == wish).map_or(former, Value::Int)
    }
}
