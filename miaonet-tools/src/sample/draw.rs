//! The walk that makes a value: from its Rust type, within the rules of its shape.

use std::any::TypeId;
use std::collections::BTreeMap;

use miaonet_schema::layout::{Presence, Repr, Shape};
use miaonet_schema::reflect::{Foreign, Type, Value};

use super::allowed::Allowed;
use super::chance::Chance;
use super::evaluate::Scope;

/// How many items and optional values a sample has, about, before the rest are as few as can be.
const FUEL: usize = 400;
/// The default `max_depth`.
const DEPTH: u32 = 128;
/// How often one drawing may go back to change an earlier field.
const RESTARTS: usize = 2000;

/// For each enum, how many variants have been taken in turn, and so which is next.
pub(super) type Decks = BTreeMap<TypeId, usize>;

/// Why a drawing has no value.
#[derive(Clone, Copy)]
pub(super) enum Lost {
    Foreign(Foreign),
    /// Its rules ask for too many items or levels.
    TooLarge,
}

pub(super) struct Drawer<'a> {
    pub chance: Chance<'a>,
    pub decks: Option<&'a mut Decks>,
    /// If set, one field in this many is drawn with no regard to its shape.
    pub lapses: Option<usize>,
    /// A wish, by its address, and the length that the encoder found it to have.
    pub measured: Option<(*const Value, i128)>,
    pub lost: Option<Lost>,
    pub fuel: usize,
    pub restarts: usize,
    /// How many more containers of derived types may nest.
    pub depth: u32,
    /// The derived types that are being drawn, from the outside in.
    pub open: Vec<TypeId>,
    /// The items drawn so far, whether or not there was fuel for them.
    pub items: usize,
}

/// A place for a value, and all that bears on it.
#[derive(Clone, Copy)]
pub(super) struct Site<'w> {
    pub ty: Type,
    /// Nothing is known of the value of a codec but its type.
    pub shape: Option<&'static Shape>,
    pub wish: &'w Value,
    /// What replaces its own integer.
    pub repr: Option<Repr>,
    /// What its first integer must not be, since that means `None` or ends a list.
    pub reserved: Option<i128>,
    /// The lengths of the region that it fills.
    pub room: Option<Allowed>,
    /// Its field's `default`, if that is a constant.
    pub default: Option<fn() -> Value>,
}

impl<'w> Site<'w> {
    pub fn new(ty: Type, shape: Option<&'static Shape>, wish: &'w Value) -> Self {
        Self { ty, shape, wish, repr: None, reserved: None, room: None, default: None }
    }

    /// The site of the part at `index` of its wish.
    pub fn part(self, index: usize, ty: Type, shape: Option<&'static Shape>) -> Self {
        Self::new(ty, shape, self.wish.get(index).unwrap_or(&Value::Absent))
    }
}

/// `wish`, with the simplest values in place of what it lacks or what breaks a rule.
pub(crate) fn settled(ty: Type, wish: &Value) -> Value {
    Drawer::new(Chance::new(&mut |_| 0), None).root(ty, wish)
}

impl<'a> Drawer<'a> {
    pub fn new(chance: Chance<'a>, decks: Option<&'a mut Decks>) -> Self {
        let (lapses, measured, lost) = (None, None, None);
        let (fuel, restarts, depth) = (FUEL, RESTARTS, DEPTH);
        Self {
            chance,
            decks,
            lapses,
            measured,
            lost,
            fuel,
            restarts,
            depth,
            open: Vec::new(),
            items: 0,
        }
    }

    pub fn root(&mut self, ty: Type, wish: &Value) -> Value {
        (self.lost, self.fuel, self.restarts, self.items) = (None, FUEL, RESTARTS, 0);
        self.value(Site::new(ty, None, wish), &mut Scope::default())
    }

    /// Whether there are fuel and depth for one more value at `site`.
    pub fn has_room_for(&self, site: Site<'_>, scope: &Scope) -> bool {
        let height = scope.layout.zip(site.shape).map(|(layout, shape)| layout.height_of(shape));
        self.fuel > 0 && height.is_none_or(|height| height <= self.depth)
    }

    pub fn lose(&mut self, why: Lost) -> Value {
        self.lost.get_or_insert(why);
        Value::Absent
    }

    pub fn value(&mut self, site: Site<'_>, scope: &mut Scope) -> Value {
        let Some(shape) = site.shape.filter(|_| self.lost.is_none()) else {
            return self.core(site, scope);
        };
        let nests = u32::from(shape.nests() && self.depth > 0);
        self.depth -= nests;
        let value = self.layer(shape, site, scope);
        self.depth += nests;
        value
    }

    /// Takes off a layer that adds nothing to the value, or else draws that.
    fn layer(&mut self, shape: &'static Shape, site: Site<'_>, scope: &mut Scope) -> Value {
        let inner = Site { shape: shape.children().first(), ..site };
        let inner = match shape {
            Shape::Pointer(_) | Shape::Aligned(..) | Shape::Magic(..) => inner,
            Shape::Region { len, pad, .. } => {
                let room = scope.allowed(len).at_least(0);
                let room = Some(if pad.is_some() { room.or_fewer() } else { room });
                Site { room, reserved: None, ..inner }
            }
            Shape::Delimited(..) | Shape::Transformed { .. } => {
                Site { room: None, reserved: None, ..inner }
            }
            Shape::Defaulted { presence, default, .. } => {
                return self.defaulted(*presence, *default, inner, scope);
            }
            Shape::Custom { .. } => Site::new(site.ty, None, site.wish),
            _ => return self.core(site, scope),
        };
        self.value(inner, scope)
    }

    fn core(&mut self, site: Site<'_>, scope: &mut Scope) -> Value {
        match site.ty {
            _ if self.lost.is_some() => Value::Absent,
            Type::Bool => self.boolean(site),
            Type::Int(ty) | Type::NonZero(ty) => self.integer(ty, site),
            Type::F32 | Type::F64 => self.float(site),
            Type::Char => self.character(site),
            Type::Address(kind) => self.address(kind, site),
            Type::Text => self.text(site, scope),
            Type::CString => self.c_string(site, scope),
            Type::Option(inner) => self.option(inner(), site, scope),
            Type::Bytes(_) | Type::List(..) | Type::Set(_) | Type::Map(..) => {
                self.list(site, scope)
            }
            Type::Tuple(members) => {
                let member = |(index, ty): (usize, &fn() -> Type)| {
                    let shape = site.shape.and_then(|shape| shape.children().get(index));
                    self.value(site.part(index, ty(), shape), scope)
                };
                Value::Tuple(members.iter().enumerate().map(member).collect())
            }
            Type::Derived(declaration) => self.record(declaration, site, scope),
            Type::Foreign(foreign) => self.lose(Lost::Foreign(foreign)),
        }
    }

    fn option(&mut self, ty: Type, site: Site<'_>, scope: &mut Scope) -> Value {
        let (presence, shape) = match site.shape {
            Some(Shape::Option(presence, inner)) => (*presence, Some(&**inner)),
            _ => (Presence::Byte, None),
        };
        let wish = if let Value::Option(wish) = site.wish { Some(wish.is_some()) } else { None };
        let inner = Site { reserved: none_of(presence), ..site.part(0, ty, shape) };
        let wish = wish.or((!self.has_room_for(inner, scope)).then_some(false));
        let is_present = self.is_present(presence, wish, scope);
        Value::Option(is_present.then(|| Box::new(self.value(inner, scope))))
    }

    fn defaulted(
        &mut self,
        presence: Presence,
        formula: usize,
        site: Site<'_>,
        scope: &mut Scope,
    ) -> Value {
        let default = site.default.map(|default| default()).or_else(|| {
            let computed = scope.formula(formula).ok()?;
            Some(self.core(Site::new(site.ty, None, &computed), scope))
        });
        let wish = (*site.wish != Value::Absent).then(|| Some(site.wish) != default.as_ref());
        match (self.is_present(presence, wish, scope), default) {
            (false, Some(default)) => default,
            _ => self.value(Site { reserved: none_of(presence), ..site }, scope),
        }
    }

    /// What `presence` says or, where it leaves a choice, the `wish`.
    fn is_present(&mut self, presence: Presence, wish: Option<bool>, scope: &mut Scope) -> bool {
        let mut choose = || {
            wish.unwrap_or_else(|| {
                let is_present = self.fuel > 0 && self.chance.below(5) > 1;
                self.fuel -= usize::from(is_present);
                is_present
            })
        };
        match presence {
            Presence::Expr(index) => scope.number(index).map_or_else(|_| choose(), |it| it != 0),
            Presence::Bit { slot, bit, when_set } => {
                *scope.bits.entry((slot, bit)).or_insert_with(|| choose() == when_set) == when_set
            }
            Presence::Remaining => {
                scope.has_ended = scope.has_ended || !choose();
                !scope.has_ended
            }
            _ => choose(),
        }
    }
}

fn none_of(presence: Presence) -> Option<i128> {
    if let Presence::Unless(none) = presence { Some(none) } else { None }
}
