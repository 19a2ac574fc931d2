//! Numbers, `bool`s, `char`s and addresses.

use super::body::Body;
use super::build::{UNIT, float, pure, small};
use super::cursor::io;
use super::int::{MISFIT, is_big, primitive};
use super::ranged::{Ranged, holder_of};
use super::shape::Told;
use super::source::RESERVED;
use crate::plan::{Binary, Expr, Num, Op, Primitive, Pure, Stmt, Ty};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    Address, Bounds, Endian, Int, IntType, Number, Place, Repr, Scale, Shape,
};

pub const NOT_OF_ITS_TYPE: &str = "the value is not one of its type";
const OUT_OF_BOUNDS: &str = "the float is out of bounds";
const UNREPRESENTABLE: &str = "no stored number gives {}";

pub fn float_primitive(int: Int) -> Option<Primitive> {
    primitive(int).map(|primitive| Primitive { is_float: true, is_signed: true, ..primitive })
}

/// What `steps` are worth, in 64 bits.
fn worth(steps: &Expr, Scale { mul, add, div, .. }: Scale) -> Expr {
    let with = |value: Expr, op, number: i128, neutral| {
        if number == neutral { value } else { value.binary(op, &float(number as f64, 64)) }
    };
    let product = with(steps.converted(Ty::Float(64)), Binary::Mul, mul, 1);
    // Adding zero turns the -0 of a negative factor into 0.
    let sum = if add == 0 && mul > 0 {
        product
    } else {
        product.binary(Binary::Add, &float(add as f64, 64))
    };
    with(sum, Binary::Div, div, 1)
}

impl Body<'_, '_> {
    /// Refuses what the language allows, and Rust's type does not.
    pub fn check_valid(&mut self, value: &Expr) {
        let message = match value.ty {
            Ty::Int(IntType { bits, signed }) => {
                format!("the value does not fit `{}{bits}`", if signed { 'i' } else { 'u' })
            }
            _ => NOT_OF_ITS_TYPE.into(),
        };
        self.fail_if(&pure(Pure::IsInvalid, Ty::Bool, [value]), None, &message, None);
    }

    pub fn integer(&mut self, shape: &Shape, value: Option<&Expr>, told: Told) -> Expr {
        let (Shape::Int(Number { repr, .. })
        | Shape::NonZero(Number { repr, .. })
        | Shape::Char(Number { repr, .. })
        | Shape::Bool { repr, .. }) = shape
        else {
            unreachable!("it is for integers")
        };
        let Repr { int, scale } = told.repr.unwrap_or(*repr);
        let Some(value) = value else { return self.read_integer(shape, Repr { int, scale }) };
        let value = self.named(value.clone());
        let number = match shape {
            Shape::Bool { truthy, .. } => {
                Ranged::select(&value, &Ranged::constant(truthy.unwrap_or(1)), &Ranged::constant(0))
            }
            _ => {
                self.check_valid(&value);
                let number = if value.ty == Ty::Char {
                    Ranged::any(&value.converted(Ty::I32))
                } else {
                    Ranged::any(&value)
                };
                self.checked_integer(shape, &number, None)
            }
        };
        let stored = self.unscaled(&number, scale, UNREPRESENTABLE);
        if let Some(reserved) = told.reserved {
            self.fail_if(&stored.is(Binary::Eq, reserved), None, RESERVED, Some(&stored));
        }
        self.write_int(int, &stored);
        value
    }

    fn read_integer(&mut self, shape: &Shape, Repr { int, scale }: Repr) -> Expr {
        let (stored, at) = self.read_int(int, &self.hint());
        let number = self.scaled(&stored, scale, Some(&at), "{} gives no value");
        let value = match shape {
            Shape::Bool { truthy: Some(_), .. } => number.is(Binary::Ne, 0),
            Shape::Bool { .. } => self
                .require(
                    &number,
                    (Some(0.into()), Some(1.into())),
                    Some(&at),
                    "a bool must be 0 or 1, not {}",
                )
                .is(Binary::Ne, 0),
            _ => {
                let ty = self.shared.ty_of(shape);
                self.checked_integer(shape, &number, Some(&at)).expr.converted(ty)
            }
        };
        self.note(Role::Value, Some(&value), Some(int).filter(|_| scale.is_none()));
        value
    }

    /// What both directions check.
    fn checked_integer(&mut self, shape: &Shape, number: &Ranged, at: Option<&Expr>) -> Ranged {
        let (Shape::Int(own) | Shape::NonZero(own) | Shape::Char(own)) = shape else {
            return number.clone();
        };
        let mut number = self.require_fit(number, own.ty, at, MISFIT);
        if let Shape::Char(_) = shape {
            number = self.require(
                &number,
                (Some(0.into()), Some(u32::from(char::MAX).into())),
                at,
                "{} is no character",
            );
            self.fail_if(
                &number.is_within(0xd800, 0xdfff),
                at,
                "{} is no character",
                Some(&number),
            );
        }
        if let Shape::NonZero(_) = shape {
            self.fail_if(&number.is(Binary::Eq, 0), at, "the number may not be 0", None);
        }
        self.bounded(&number, own.bounds, "", at)
    }

    fn check_float(&mut self, value: &Expr, Bounds { min, max }: Bounds, at: Option<&Expr>) {
        let Ty::Float(bits) = value.ty else { unreachable!("it is for floats") };
        let checks = [(min, Binary::Ge), (max, Binary::Le)]
            .into_iter()
            .filter_map(|(bound, op)| Some(value.binary(op, &float(bound?.float, bits))));
        if let Some(is_within) = checks.reduce(|all, check| all.and(&check)) {
            self.fail_if(&is_within.not(), at, OUT_OF_BOUNDS, None);
        }
    }

    pub fn plain_float(&mut self, int: Int, bounds: Bounds, value: Option<&Expr>) -> Expr {
        let (ty, raw) = (Ty::Float(int.bits), Int { signed: true, ..int });
        let Some(value) = value else {
            let (value, at) = match float_primitive(int) {
                Some(primitive) => {
                    let at = self.take(int.bits as usize / 8);
                    (io(Op::Number(primitive), ty, vec![at.clone()]), at)
                }
                None => {
                    let (bits, at) = self.read_int(raw, "bits");
                    (pure(Pure::FloatOf, ty, [&bits.expr]), at)
                }
            };
            let value = self.named(value);
            self.check_float(&value, bounds, Some(&at));
            self.note(Role::Value, Some(&value), None);
            return value;
        };
        self.check_float(&value.rounded_to_its_type(), bounds, None);
        match float_primitive(int) {
            Some(primitive) => {
                let at = self.take(int.bits as usize / 8);
                self.emit(Stmt::Do(io(Op::Number(primitive), UNIT, vec![at, value.clone()])));
            }
            None => self.write_int(
                raw,
                &Ranged::any(&pure(Pure::FloatBits, Ty::Num(holder_of(int.bits)), [value])),
            ),
        }
        value.clone()
    }

    pub fn scaled_float(
        &mut self,
        bits: u32,
        Repr { int, scale }: Repr,
        wrapping: bool,
        bounds: Bounds,
        value: Option<&Expr>,
    ) -> Expr {
        let (steps, at) = match value {
            None => {
                let (steps, at) = self.read_int(int, "steps");
                (steps, Some(at))
            }
            Some(value) => {
                let value = self.named(value.rounded_to_its_type());
                self.check_float(&value, bounds, None);
                (self.nearest_step(&value, Repr { int, scale }, wrapping), None)
            }
        };
        let read = self.named(worth(&steps.expr, scale).converted(Ty::Float(bits)));
        self.check_float(&read, bounds, at.as_ref());
        match value {
            None => self.note(Role::Value, Some(&read), None),
            Some(_) => self.write_int(int, &steps),
        }
        read
    }

    fn nearest_step(&mut self, value: &Expr, Repr { int, scale }: Repr, wrapping: bool) -> Ranged {
        const MOST: i128 = 1 << 62;

        let with = |value: Expr, op, number: i128, neutral| {
            if number == neutral { value } else { value.binary(op, &float(number as f64, 64)) }
        };
        let wide = value.converted(Ty::Float(64));
        let exact = with(
            with(with(wide.clone(), Binary::Mul, scale.div, 1), Binary::Sub, scale.add, 0),
            Binary::Div,
            scale.mul,
            1,
        );
        let (local, rounded) = self.mutable("steps", pure(Pure::Round, Ty::Float(64), [&exact]));
        let range = int.range();
        let (first, last) =
            if wrapping { (-MOST, MOST) } else { (range.first.max(-MOST), range.last.min(MOST)) };
        let is_within = rounded
            .binary(Binary::Ge, &float(first as f64, 64))
            .and(&rounded.binary(Binary::Le, &float(last as f64, 64)));
        // An end of a fine range may read as a float that is just beyond it.
        if !wrapping && (int.bits > 22 || scale.add != 0) {
            self.when(&is_within.not(), |body| {
                let end = rounded
                    .binary(Binary::Lt, &float(0.0, 64))
                    .select(&float(first as f64, 64), &float(last as f64, 64));
                body.emit(Stmt::Set(local, end));
                let read = worth(&rounded, scale).converted(value.ty.clone());
                body.fail_if(&read.binary(Binary::Eq, value).not(), None, OUT_OF_BOUNDS, None);
            });
        } else {
            self.fail_if(&is_within.not(), None, OUT_OF_BOUNDS, None);
        }
        let steps = Ranged::new(
            &rounded.converted(Ty::Num(Num::holding(&first.into(), &last.into()))),
            first,
            last,
        );
        self.bind_number("stored", &steps.wrap(int.into()))
    }

    pub fn address(&mut self, address: Address, endian: Endian, value: Option<&Expr>) -> Expr {
        let len = if matches!(address, Address::Ipv4 | Address::SocketV4) { 4 } else { 16 };
        let order = self.scope.of.bits;
        let port = Int::unsigned(16).ordered(endian).placed(if order.is_some() {
            Place::Streamed
        } else {
            Place::Aligned
        });
        let Some(value) = value else {
            let octets = match order {
                Some(order) => self.try_get(
                    "octets",
                    Op::Unaligned,
                    Ty::bytes(),
                    vec![small(len), is_big(order)],
                ),
                None => io(Op::Bytes, Ty::bytes(), vec![self.take(len), small(len)]),
            };
            let (op, ty) = (Pure::AddressOf(address), Ty::Address(address));
            let value = match address {
                Address::SocketV4 => pure(op, ty, [&octets, &self.read_int(port, "port").0.expr]),
                _ => pure(op, ty, [&octets]),
            };
            let value = self.named(value);
            self.note(Role::Value, Some(&value), None);
            return value;
        };
        self.check_valid(value);
        self.put_bytes(pure(Pure::Octets(address), Ty::bytes(), [value]));
        if address == Address::SocketV4 {
            self.write_int(port, &Ranged::new(&pure(Pure::Port, Ty::I32, [value]), 0, u16::MAX));
        }
        value.clone()
    }

    /// Writes bytes, which in a `bits` type may start anywhere.
    pub fn put_bytes(&mut self, bytes: Expr) {
        match self.scope.of.bits {
            Some(order) => self.act(Op::Unaligned, vec![bytes, is_big(order)]),
            None => self.act(Op::Bytes, vec![bytes]),
        }
    }
}
