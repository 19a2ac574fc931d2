//! Draws sequences, arrays, sets and maps, and the lengths of those and of text.

use std::collections::BTreeSet;

use miaonet_schema::layout::{Ending, IntType, Origin, Shape};
use miaonet_schema::reflect::{Type, Value};

use super::allowed::Allowed;
use super::draw::{Drawer, Lost, Site};
use super::evaluate::{Editable, Scope};
use super::text::forbidden;
use crate::value::{as_integer, spread};

/// The longest that a sample's list or text is made for the sake of reaching its limit.
pub(super) const LONG: i128 = 1024;
/// The most items and code units in one sample, when its rules ask for many.
pub(super) const MAX_ITEMS: usize = 1 << 21;
/// How many keys are drawn to find one that is new.
const KEY_DRAWS: usize = 32;

const BYTE: Type = Type::Int(IntType { bits: 8, signed: false });

impl Drawer<'_> {
    /// How many items `ending` allows, each of so many `bits` if they are all alike.
    pub fn lens(
        &mut self,
        ending: &Ending,
        bits: Option<i128>,
        site: Site<'_>,
        scope: &mut Scope,
    ) -> Allowed {
        let bits = bits.filter(|bits| *bits > 0);
        // An item is taken to be a byte at least.
        let filling = |bytes: Allowed| bits.map_or(bytes.or_fewer(), |bits| bytes.per_item(bits));
        let lens = match ending {
            Ending::Len(len, pad) => {
                let bytes = match len.origin {
                    Origin::Rest(0) if site.room.is_some() => site.room.unwrap_or(Allowed::ANY),
                    Origin::Rest(_) if scope.has_ended => Allowed::only(Some(0)),
                    _ => scope.allowed(len).at_least(0),
                };
                let lens = filling(if pad.is_some() { bytes.or_fewer() } else { bytes });
                let is_free = matches!((len.origin, site.wish), (Origin::Rest(_), Value::Absent));
                match bits == Some(8) && is_free && !self.chance.one_in(4) {
                    true => lens.in_steps_of(scope.granule.max(1)),
                    false => lens,
                }
            }
            Ending::Count(count) => scope.allowed(count),
            Ending::Until(until) => until.within.map_or(Allowed::ANY, |bytes| {
                filling(Allowed::between(0, bytes as i128)).or_fewer()
            }),
            _ => Allowed::ANY.at_least(1),
        };
        let room = site.room.and_then(|room| room.nearest(i128::MAX)).unwrap_or(i128::MAX);
        let lens = lens.at_least(0).at_most(room.saturating_mul(8) / bits.unwrap_or(8));
        match bits {
            // Narrow items must end on a byte boundary.
            Some(bits) if bits % 8 != 0 && !scope.is_in_bits => {
                lens.in_steps_of(8 >> bits.trailing_zeros())
            }
            _ => lens,
        }
    }

    /// One of `lens`: the nearest to `wish`, or else a small one or an edge.
    pub fn len(&mut self, lens: Allowed, wish: Option<usize>) -> usize {
        let lens = lens.at_least(0);
        let wanted = wish.unwrap_or_else(|| {
            let longest = lens.nearest(i128::MAX).filter(|longest| *longest <= LONG);
            let wanted = match longest {
                _ if self.fuel == 0 => 0,
                Some(longest) if self.chance.one_in(if longest < 64 { 8 } else { 32 }) => {
                    longest as usize
                }
                _ => self.chance.len().min(self.fuel),
            };
            self.fuel = self.fuel.saturating_sub(wanted);
            wanted
        });
        let len =
            lens.nearest(wanted as i128).map_or(wanted, |len| len.try_into().unwrap_or(usize::MAX));
        self.items = self.items.saturating_add(len);
        if self.items > MAX_ITEMS {
            self.lose(Lost::TooLarge);
        }
        if self.lost.is_some() { 0 } else { len }
    }

    pub fn list(&mut self, site: Site<'_>, scope: &mut Scope) -> Value {
        let mut bytes = matches!(site.wish, Value::Bytes(_)).then(|| site.wish.clone());
        bytes.iter_mut().for_each(spread);
        let site = Site { wish: bytes.as_ref().unwrap_or(site.wish), ..site };
        let len = self.count(site, scope);
        let shape = site.shape.and_then(|shape| shape.children().first());
        match site.ty {
            Type::List(item, _) => Value::List(self.sequence(len, item(), site, scope)),
            Type::Set(item) => {
                let mut seen = BTreeSet::new();
                let items = (0..len).map(|index| item_site(site, site.part(index, item(), shape)));
                Value::Set(items.filter_map(|item| self.new_key(item, &mut seen, scope)).collect())
            }
            Type::Map(key, value) => {
                let (mut seen, mut entries) = (BTreeSet::new(), Vec::new());
                let shape = |index| shape.and_then(|pair| pair.children().get(index));
                for index in 0..len {
                    let key = item_site(site, site.part(2 * index, key(), shape(0)));
                    let value = site.part(2 * index + 1, value(), shape(1));
                    let key = self.new_key(key, &mut seen, scope);
                    entries.extend(key.map(|key| (key, self.value(value, scope))));
                }
                Value::Map(entries)
            }
            _ => {
                let items = self.sequence(len, BYTE, site, scope);
                Value::Bytes(items.iter().map(|byte| as_integer(byte).unwrap_or(0) as u8).collect())
            }
        }
    }

    fn count(&mut self, site: Site<'_>, scope: &mut Scope) -> usize {
        let wish = match (site.ty, site.wish) {
            (Type::Bytes(Some(len)) | Type::List(_, Some(len)), _) => return len,
            (_, Value::List(items) | Value::Set(items)) => Some(items.len()),
            (_, Value::Map(entries)) => Some(entries.len()),
            _ => None,
        };
        let Some(Shape::List { ending, bounds, item, .. }) = site.shape else {
            return self.len(Allowed::ANY, wish);
        };
        let bits = scope.layout.and_then(|layout| layout.fixed_bits(item));
        let lens = self.lens(ending, bits, site, scope).bounded(*bounds);
        let has_room = self.has_room_for(Site { shape: Some(item), ..site }, scope);
        let len = self.len(lens, wish.or((!has_room).then_some(0)));
        scope.claim_len(ending, len, bits);
        len
    }

    fn sequence(&mut self, len: usize, ty: Type, list: Site<'_>, scope: &mut Scope) -> Vec<Value> {
        let shape = list.shape.and_then(|shape| shape.children().first());
        let item = |index| {
            let site = item_site(list, list.part(index, ty, shape));
            let item = self.value(site, scope);
            let Some(Shape::List { ending: Ending::Last(picker), .. }) = list.shape else {
                return item;
            };
            scope.item = item;
            scope.steer(*picker, (index + 1 == len).into(), Editable::Item, &mut self.chance);
            let wish = std::mem::replace(&mut scope.item, Value::Absent);
            self.value(Site { wish: &wish, ..site }, scope)
        };
        (0..len).map(item).collect()
    }

    fn new_key(
        &mut self,
        mut site: Site<'_>,
        seen: &mut BTreeSet<Value>,
        scope: &mut Scope,
    ) -> Option<Value> {
        (0..KEY_DRAWS).find_map(|_| {
            let key = self.value(site, scope);
            site.wish = &Value::Absent;
            seen.insert(key.clone()).then_some(key)
        })
    }
}

/// The site of an `item` of `list`, which must not start like the list's terminator or padding.
fn item_site<'w>(list: Site<'_>, item: Site<'w>) -> Site<'w> {
    let ending =
        if let Some(Shape::List { ending, .. }) = list.shape { Some(ending) } else { None };
    Site { reserved: ending.and_then(forbidden), ..item }
}
