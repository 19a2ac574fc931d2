//! Draws the values that are one number.

use std::net::SocketAddrV4;

use miaonet_schema::layout::{Address, Bounds, Int, IntType, Interval, Repr, Scale, Shape};
use miaonet_schema::reflect::{Type, Value};

use super::allowed::{Allowed, range_of};
use super::draw::{Drawer, Site};
use super::text::CHARS;
use crate::value::{as_float, as_integer};

impl Site<'_> {
    /// The integer on the wire, and the bounds on its value.
    fn storage(self) -> (Option<Repr>, Bounds) {
        let (repr, bounds) = match self.shape {
            Some(Shape::Int(it) | Shape::NonZero(it) | Shape::Char(it)) => (it.repr, it.bounds),
            Some(Shape::Bool { repr, truthy: None }) => (*repr, Bounds::NONE),
            _ => return (None, Bounds::NONE),
        };
        (Some(self.repr.unwrap_or(repr)), bounds)
    }

    fn allowed(self, range: Interval) -> Allowed {
        let (repr, bounds) = self.storage();
        repr.map_or(Allowed::ANY, Allowed::of)
            .bounded(bounds)
            .within(range)
            .reserving(self.reserved)
    }
}

impl Drawer<'_> {
    pub fn boolean(&mut self, site: Site<'_>) -> Value {
        let wanted = as_integer(site.wish).unwrap_or_else(|| self.chance.below(2) as i128);
        Value::Bool(site.allowed(Interval { first: 0, last: 1 }).nearest(wanted) == Some(1))
    }

    pub fn integer(&mut self, ty: IntType, site: Site<'_>) -> Value {
        let is_u128 = |ty: IntType| ty.bits == 128 && !ty.signed;
        let (repr, bounds) = site.storage();
        let may_be_huge = is_u128(ty)
            && bounds.max.is_none()
            && repr.is_none_or(|repr| is_u128(repr.int.into()) && repr.scale.is_none());
        match site.wish {
            Value::Huge(_) if may_be_huge => return site.wish.clone(),
            Value::Absent if may_be_huge && self.chance.one_in(4) => {
                return Value::Huge(!(self.chance.integer(0, i128::MAX) as u128));
            }
            _ => {}
        }
        let allowed = site.allowed(range_of(ty));
        Value::Int(match allowed.draw(as_integer(site.wish), &mut self.chance).unwrap_or(0) {
            0 if matches!(site.ty, Type::NonZero(_)) => {
                allowed.at_least(1).nearest(1).or(allowed.nearest(-1)).unwrap_or(1)
            }
            number => number,
        })
    }

    pub fn character(&mut self, site: Site<'_>) -> Value {
        let allowed = site.allowed(Interval { first: 0, last: u32::from(char::MAX).into() });
        let wish = as_integer(site.wish).or_else(|| {
            (!self.chance.one_in(3)).then(|| u32::from(self.chance.pick(CHARS)).into())
        });
        let number = allowed.draw(wish, &mut self.chance).unwrap_or(0);
        // Only a surrogate is no `char`.
        Value::Char(char::from_u32(number as u32).unwrap_or('\u{d7ff}'))
    }

    pub fn address(&mut self, kind: Address, site: Site<'_>) -> Value {
        let mut bits = |width: u32| {
            let all = u128::MAX >> (128 - width);
            match self.chance.below(5) {
                3 => all,
                small @ (0 | 1) => small as u128,
                _ => self.chance.up_to(all),
            }
        };
        match (kind, site.wish) {
            (_, Value::Ipv4(_) | Value::Ipv6(_) | Value::Socket(_) | Value::Uuid(_)) => {
                site.wish.clone()
            }
            (Address::Ipv4, _) => Value::Ipv4((bits(32) as u32).into()),
            (Address::Ipv6, _) => Value::Ipv6(bits(128).into()),
            (Address::Uuid, _) => Value::Uuid(bits(128).to_be_bytes()),
            (Address::SocketV4, _) => {
                Value::Socket(SocketAddrV4::new((bits(32) as u32).into(), bits(16) as u16))
            }
            _ => Value::Absent,
        }
    }

    pub fn float(&mut self, site: Site<'_>) -> Value {
        let is_single = matches!(site.ty, Type::F32);
        let drawn = match (site.wish, site.shape) {
            (Value::F32(_), _) if is_single => site.wish.clone(),
            (wish, _) if let Some(wish) = as_float(wish) => narrowed(wish, is_single),
            (_, Some(Shape::Scaled { repr, .. })) => {
                let Interval { first, last } = steps_in(repr.int);
                narrowed(worth(repr.scale, self.chance.integer(first, last)), is_single)
            }
            _ => self.any_float(is_single),
        };
        let float = as_float(&drawn).unwrap_or(0.0);
        match site.shape {
            Some(Shape::Float(_, bounds)) if !is_within(float, bounds) => {
                let float = self.float_within(bounds);
                let (down, up) =
                    ((float as f32).next_down().into(), (float as f32).next_up().into());
                first_within([float, down, up], bounds, is_single).unwrap_or(drawn)
            }
            Some(Shape::Scaled { repr: Repr { int, scale }, bounds, .. }) => {
                let float =
                    if is_within(float, bounds) { float } else { self.float_within(bounds) };
                let steps = (float * scale.div as f64 - scale.add as f64) / scale.mul as f64;
                let (steps, Interval { first, last }) = (steps.round() as i128, steps_in(*int));
                let near = [0, 1, -1].map(|by| steps.saturating_add(by).clamp(first, last));
                let near = near.into_iter().filter(|steps| Some(*steps) != site.reserved);
                first_within(near.map(|steps| worth(*scale, steps)), bounds, is_single)
                    .unwrap_or(drawn)
            }
            _ => drawn,
        }
    }

    fn any_float(&mut self, is_single: bool) -> Value {
        let (most, least) = match is_single {
            true => (f32::MAX.into(), f32::from_bits(1).into()),
            false => (f64::MAX, f64::from_bits(1)),
        };
        let edges = [-0.0, 0.1, most, -most, least, f64::INFINITY, f64::NEG_INFINITY];
        match (self.chance.below(12), is_single) {
            (0..4, _) => narrowed(self.chance.integer(-128, 127) as f64, is_single),
            (4..6, _) => narrowed(self.chance.integer(-1 << 16, 1 << 16) as f64 / 64.0, is_single),
            (6..9, _) => narrowed(self.chance.pick(&edges), is_single),
            // The bits of a NaN are spelled out, since arithmetic gives others on other machines.
            (9, true) => Value::F32(self.chance.pick(&[0x7fc0_0000, 0xffc0_0001])),
            (9, false) => Value::F64(self.chance.pick(&[0x7ff8 << 48, 0xfff8 << 48 | 1])),
            (_, true) => Value::F32(self.chance.up_to(u32::MAX.into()) as u32),
            (_, false) => Value::F64(self.chance.up_to(u64::MAX.into()) as u64),
        }
    }

    fn float_within(&mut self, Bounds { min, max }: &Bounds) -> f64 {
        let (min, max) = (min.map(|min| min.float), max.map(|max| max.float));
        let (first, last) = (min.or(max).unwrap_or(0.0), max.or(min).unwrap_or(0.0));
        let share = self.chance.integer(0, 16) as f64 / 16.0;
        (first * (1.0 - share) + last * share).max(first).min(last)
    }
}

fn narrowed(float: f64, is_single: bool) -> Value {
    if is_single { Value::F32((float as f32).to_bits()) } else { Value::F64(float.to_bits()) }
}

fn is_within(float: f64, Bounds { min, max }: &Bounds) -> bool {
    min.is_none_or(|min| min.float <= float) && max.is_none_or(|max| float <= max.float)
}

fn first_within(
    floats: impl IntoIterator<Item = f64>,
    bounds: &Bounds,
    is_single: bool,
) -> Option<Value> {
    let mut values = floats.into_iter().map(|float| narrowed(float, is_single));
    values.find(|value| as_float(value).is_some_and(|float| is_within(float, bounds)))
}

/// The numbers of steps that `int` holds, and that a float counts exactly.
fn steps_in(int: Int) -> Interval {
    let Interval { first, last } = int.range();
    Interval { first: first.max(-1 << 52), last: last.min(1 << 52) }
}

/// What a decoder makes of a number of steps, down to the sign of a zero.
fn worth(Scale { mul, add, div, .. }: Scale, steps: i128) -> f64 {
    (steps as f64 * mul as f64 + add as f64) / div as f64
}
