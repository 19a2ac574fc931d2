//! Single values, and what wraps them.

use super::cursor::Cursor;
use super::expressions::Scope;
use super::steps::Holder;
use super::{Outcome, Reader, Stop, Value, require};
use miaonet_schema::layout::*;
use miaonet_schema::{Datum, Role, Transform, transform};
use std::mem;
use std::net::{IpAddr, SocketAddrV4};

pub fn within(Bounds { min, max }: Bounds, number: i128) -> Outcome<()> {
    let is_within =
        min.is_none_or(|min| min.int <= number) && max.is_none_or(|max| number <= max.int);
    require(is_within, "out of bounds")
}

fn scaled(scale: Scale, stored: Value) -> Outcome<Value> {
    if scale.is_none() {
        return Ok(stored);
    }
    let (stored, Scale { unit, mul, add, div }) = (stored.int()?, scale);
    require(unit == 1 || stored >= 0, "a negative number cannot round up")?;
    let units = stored / unit + i128::from(stored % unit != 0);
    let product = units.checked_mul(mul).and_then(|product| product.checked_add(add));
    let exact = product.filter(|product| product % div == 0);
    exact.map(|product| Value::Int(product / div)).ok_or(Stop::Refused("a remainder"))
}

impl Value {
    pub fn datum(&self) -> Datum {
        if let Self::Huge(bits) = *self {
            Datum::Huge(bits)
        } else {
            Datum::Int(self.bits() as i128)
        }
    }
}

impl Reader<'_> {
    /// `repr` is what replaces a newtype's own integer. Each arm is a call, to keep this frame small.
    pub(super) fn shape(
        &mut self,
        shape: &Shape,
        scope: &Scope<'_>,
        repr: Option<Repr>,
    ) -> Outcome<Value> {
        match shape {
            Shape::Int(_) | Shape::NonZero(_) | Shape::Char(_) | Shape::Bool { .. } => {
                self.integer(shape, repr)
            }
            Shape::Float(..) | Shape::Scaled { .. } => self.float(shape),
            Shape::Address(address, endian) => self.address(*address, *endian, scope),
            Shape::Text { encoding, ending, bounds, max_utf16 } => {
                self.text(*encoding, *ending, *bounds, *max_utf16, scope)
            }
            Shape::List { kind, ending, unit, bounds, item, .. } => {
                self.level(shape, |reader| reader.list(*kind, *ending, *unit, *bounds, item, scope))
            }
            Shape::Array(len, item) => self.each(std::iter::repeat_n(&**item, *len), scope),
            Shape::Tuple(members) => self.each(members.iter(), scope),
            Shape::Option(presence, inner) => {
                let value = self.optional(*presence, inner, scope)?;
                Ok(Value::Option(value.map(Box::new)))
            }
            Shape::Defaulted { presence, default, inner, .. } => {
                let value = self.optional(*presence, inner, scope)?;
                value.map_or_else(|| self.unless_hook(scope.formula(*default, None)), Ok)
            }
            Shape::Pointer(inner) if repr.is_some() => self.shape(inner, scope, repr),
            Shape::Pointer(inner) => self.level(shape, |reader| reader.shape(inner, scope, None)),
            Shape::Region { len, pad, inner } => {
                let len = self.len(*len, scope, Role::Len)?;
                self.region(len, *pad, |reader| reader.shape(inner, scope, repr))
            }
            Shape::Delimited(until, inner) => self.delimited(*until, inner, scope),
            Shape::Transformed { kind, by, zeros, inner } => {
                self.transformed(*kind, *by, *zeros, inner, scope)
            }
            Shape::Aligned(align, inner) => self.aligned(*align, inner, scope),
            Shape::Magic(magic, inner) => {
                self.magic(*magic, scope).and_then(|()| self.shape(inner, scope, repr))
            }
            Shape::Derived { of, tag, repr: own, args } => {
                let (tag, args) = (tag.map(|tag| (tag, scope)), scope.handed.get(args.clone()));
                let (repr, args) = (repr.or(*own), args.unwrap_or_default().into());
                let holder = Holder { tag, repr, args, is_in_bits: scope.order.is_some() };
                self.derived(&self.table[*of], holder)
            }
            Shape::Custom { .. } => Err(Stop::Hook),
            _ => panic!("unknown shape: {shape:?}"),
        }
    }

    /// Goes on past a hook whose value may never be needed.
    pub(super) fn unless_hook(&mut self, outcome: Outcome<Value>) -> Outcome<Value> {
        let Err(Stop::Hook) = outcome else { return outcome };
        self.passed_a_hook = true;
        Ok(Value::Unknown)
    }

    fn each<'s>(
        &mut self,
        shapes: impl Iterator<Item = &'s Shape>,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        shapes.map(|shape| self.shape(shape, scope, None)).collect::<Outcome<_>>().map(Value::List)
    }

    fn integer(&mut self, shape: &Shape, replaced: Option<Repr>) -> Outcome<Value> {
        let (Shape::Int(Number { repr, .. })
        | Shape::NonZero(Number { repr, .. })
        | Shape::Char(Number { repr, .. })
        | Shape::Bool { repr, .. }) = shape
        else {
            unreachable!()
        };
        let Repr { int, scale } = replaced.unwrap_or(*repr);
        let mut value = scaled(scale, self.cursor.int(int)?)?;
        if let Shape::Int(number) | Shape::NonZero(number) | Shape::Char(number) = shape {
            require(value.fits(number.ty), "the type cannot hold it")?;
            within(number.bounds, value.int().unwrap_or(i128::MAX))?;
        }
        let datum = match shape {
            Shape::Bool { truthy, .. } => {
                require(truthy.is_some() || value.bits() < 2, "no bool")?;
                value = Value::Int((value.bits() != 0).into());
                Datum::Bool(value.bits() == 1)
            }
            Shape::Char(_) => {
                Datum::Char(char::from_u32(value.bits() as u32).ok_or(Stop::Refused("no char"))?)
            }
            Shape::NonZero(_) if value.bits() == 0 => return Err(Stop::Refused("zero")),
            _ => value.datum(),
        };
        self.cursor.note(Role::Value, datum);
        Ok(value)
    }

    fn float(&mut self, shape: &Shape) -> Outcome<Value> {
        let (float, bits, Bounds { min, max }) = match *shape {
            Shape::Float(int, bounds) => {
                let raw = self.cursor.int(int)?.bits();
                let (single, double) = (f32::from_bits(raw as u32), f64::from_bits(raw as u64));
                (if int.bits == 32 { single.into() } else { double }, int.bits, bounds)
            }
            Shape::Scaled { bits, repr: Repr { int, scale }, bounds, .. } => {
                let steps = self.cursor.int(int)?.int()? as f64;
                ((steps * scale.mul as f64 + scale.add as f64) / scale.div as f64, bits, bounds)
            }
            _ => unreachable!(),
        };
        let narrow = |float: f64| if bits == 32 { f64::from(float as f32) } else { float };
        let float = narrow(float);
        require(min.is_none_or(|min| narrow(min.float) <= float), "out of bounds")?;
        require(max.is_none_or(|max| float <= narrow(max.float)), "out of bounds")?;
        let datum = if bits == 32 { Datum::F32(float as f32) } else { Datum::F64(float) };
        self.cursor.note(Role::Value, datum);
        Ok(Value::Float(float))
    }

    fn address(&mut self, address: Address, endian: Endian, scope: &Scope<'_>) -> Outcome<Value> {
        let len = if matches!(address, Address::Ipv4 | Address::SocketV4) { 4 } else { 16 };
        let octets = self.cursor.take(len, scope.order)?;
        let bits = octets.iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
        let mut port = 0;
        let datum = match address {
            Address::Ipv4 => Datum::Ip(IpAddr::V4((bits as u32).into())),
            Address::Ipv6 => Datum::Ip(IpAddr::V6(bits.into())),
            Address::Uuid => Datum::Uuid(bits),
            Address::SocketV4 => {
                port = self.cursor.bits(16, endian)?;
                Datum::Socket(SocketAddrV4::new((bits as u32).into(), port as u16))
            }
            _ => panic!("unknown address: {address:?}"),
        };
        self.cursor.note(Role::Value, datum);
        Ok(Value::List(vec![Value::Huge(bits), Value::Huge(port)]))
    }

    pub(super) fn magic(&mut self, magic: Magic, scope: &Scope<'_>) -> Outcome<()> {
        let (is_right, datum) = match magic {
            Magic::Bytes(bytes) => {
                (self.cursor.take(bytes.len(), scope.order)? == bytes, Datum::Bytes)
            }
            Magic::Int(int, value) => {
                (self.cursor.int(int)?.bits() == value as u128, Datum::Int(value))
            }
            _ => panic!("unknown magic: {magic:?}"),
        };
        self.cursor.note(Role::Magic, datum);
        require(is_right, "wrong magic")
    }

    fn stored(&mut self, origin: Origin, scope: &Scope<'_>) -> Outcome<Value> {
        match origin {
            Origin::Prefix(int) => self.cursor.int(int),
            Origin::Slot(index, _) => Ok(scope.slots[&index].clone()),
            Origin::Expr(index) => scope.formula(index, None),
            Origin::Const(value) => Ok(Value::Int(value)),
            Origin::Rest(spare) => Ok(Value::Int(self.cursor.rest().len() as i128 - spare as i128)),
            _ => panic!("unknown origin: {origin:?}"),
        }
    }

    pub(super) fn source(
        &mut self,
        source: Source,
        scope: &Scope<'_>,
        role: Role,
        show: impl FnOnce(i128) -> Datum,
    ) -> Outcome<i128> {
        let number = scaled(source.scale, self.stored(source.origin, scope)?)?.int()?;
        if let Origin::Prefix(_) = source.origin {
            self.cursor.note(role, show(number));
        }
        Ok(number)
    }

    pub(super) fn len(&mut self, source: Source, scope: &Scope<'_>, role: Role) -> Outcome<usize> {
        let len = self.source(source, scope, role, Datum::Int)?;
        len.try_into().map_err(|_| Stop::Refused("no valid length"))
    }

    fn optional(
        &mut self,
        presence: Presence,
        inner: &Shape,
        scope: &Scope<'_>,
    ) -> Outcome<Option<Value>> {
        let is_there = self.is_there(presence, inner, scope)?;
        is_there.then(|| self.shape(inner, scope, None)).transpose()
    }

    fn is_there(&mut self, presence: Presence, inner: &Shape, scope: &Scope<'_>) -> Outcome<bool> {
        let is_there = match presence {
            Presence::Bit { slot, bit, when_set } => {
                return Ok((scope.slots[&slot].bits() >> bit & 1 == 1) == when_set);
            }
            Presence::Expr(index) => return Ok(scope.formula(index, None)?.int()? != 0),
            Presence::Remaining => return Ok(!self.cursor.is_empty()),
            Presence::Byte => {
                let (width, order) = scope.order.map_or((8, Endian::Big), |order| (1, order));
                let flag = self.cursor.bits(width, order)?;
                require(flag < 2, "no bool").map(|()| flag == 1)?
            }
            Presence::Unless(none) => {
                let is_none = match self.first_integer(inner) {
                    Origin::Prefix(int) => self.cursor.take_if(int, none)?,
                    elsewhere => self.stored(elsewhere, scope)? == Value::Int(none),
                };
                if !is_none {
                    return Ok(true);
                }
                false
            }
            _ => panic!("unknown presence: {presence:?}"),
        };
        self.cursor.note(Role::Presence, Datum::Present(is_there));
        Ok(is_there)
    }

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
            Shape::Derived { of, .. } => match &self.table[*of].steps[0] {
                Step::Tag(int) => Origin::Prefix(*int),
                Step::Field(field) => self.first_integer(&field.shape),
                other => panic!("no integer: {other:?}"),
            },
            _ => self.first_integer(&shape.children()[0]),
        }
    }

    /// Lets `read` have the next `len` bytes, of which it may leave only `pad`.
    pub(super) fn region(
        &mut self,
        len: usize,
        pad: Option<i128>,
        read: impl FnOnce(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let (outer, end) = (self.cursor.end, self.cursor.after(len)?);
        self.cursor.end = end;
        let value = read(self)?;
        if pad.is_some() {
            self.cursor.pad(self.cursor.rest().len(), pad)?;
        }
        self.cursor.end = outer;
        require(self.cursor.position == end, "bytes are left over").map(|()| value)
    }

    fn aligned(&mut self, align: Align, inner: &Shape, scope: &Scope<'_>) -> Outcome<Value> {
        let start = self.cursor.position;
        let value = self.shape(inner, scope, None)?;
        let len = (self.cursor.position - start) / 8;
        let padding = len.next_multiple_of(align.multiple as usize) - len;
        self.cursor.pad(padding, (!align.any).then_some(0)).map(|()| value)
    }

    /// Lets `read` have what a container holds.
    fn level(
        &mut self,
        container: &Shape,
        read: impl FnOnce(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let cost = u32::from(container.nests());
        self.levels.left = self.levels.left.checked_sub(cost).ok_or(Stop::OverMaxDepth)?;
        let value = read(self)?;
        self.levels.left += cost;
        Ok(value)
    }

    fn transformed(
        &mut self,
        kind: TransformKind,
        by: usize,
        zeros: usize,
        inner: &Shape,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let mut plain = undo(kind, || scope.formula(by, None), self.cursor.rest())?;
        let len = plain.len();
        plain.resize(len + zeros, 0);
        self.cursor.position = self.cursor.end;
        self.cursor.note(Role::Transformed, Datum::Bytes);
        let child = Cursor { field: self.cursor.field, ..Cursor::new(plain) };
        let outer = mem::replace(&mut self.cursor, child);
        let value = self.shape(inner, scope, None);
        let child = mem::replace(&mut self.cursor, outer);
        self.cursor.pieces.last_mut().unwrap().inner = child.pieces;
        value.and_then(|value| {
            require(child.position >= 8 * len, "bytes are left over").map(|()| value)
        })
    }
}

/// The layout only names a transform, so the real ones serve.
fn undo(
    kind: TransformKind,
    key: impl FnOnce() -> Outcome<Value>,
    stored: &[u8],
) -> Outcome<Vec<u8>> {
    let (mut plain, limit) = (Vec::new(), 64 << 20);
    let outcome = match kind {
        TransformKind::Xor => {
            let Value::List(key) = key()? else { panic!("a key is an array") };
            let keyed = stored.iter().zip(key.iter().cycle());
            return Ok(keyed.map(|(byte, key)| byte ^ key.bits() as u8).collect());
        }
        TransformKind::Cobs => transform::Cobs.decode(stored, &mut plain, limit),
        TransformKind::Slip => transform::Slip.decode(stored, &mut plain, limit),
        TransformKind::TrimZeros => transform::TrimZeros.decode(stored, &mut plain, limit),
        #[cfg(feature = "flate")]
        TransformKind::Deflate => transform::Deflate.decode(stored, &mut plain, limit),
        #[cfg(feature = "flate")]
        TransformKind::Zlib => transform::Zlib.decode(stored, &mut plain, limit),
        #[cfg(feature = "flate")]
        TransformKind::Gzip => transform::Gzip.decode(stored, &mut plain, limit),
        TransformKind::Own => return Err(Stop::Hook),
        _ => panic!("unknown transform: {kind:?}"),
    };
    outcome.map(|()| plain).map_err(|_| Stop::Refused("the transform refuses it"))
}
