//! Reads the values that hold no others.

use std::fmt;
use std::str::FromStr;

use miaonet_schema::layout::{Address, IntType};
use miaonet_schema::reflect::Value;

use super::Error;
use super::document::Node;
use super::float::Width;

pub(super) fn boolean(node: Node<'_, '_>) -> Result<Value, Error> {
    node.token().parse().map(Value::Bool).map_err(|_| node.wrong_type("a boolean"))
}

pub(super) fn integer(node: Node<'_, '_>, ty: IntType, may_be_zero: bool) -> Result<Value, Error> {
    let (kind, sign) =
        (if may_be_zero { "" } else { "a nonzero " }, if ty.signed { 'i' } else { 'u' });
    let expected = fmt::from_fn(|f| write!(f, "{kind}{sign}{}", ty.bits));
    let fits = |number: i128| match ty.signed {
        true => matches!(number >> (ty.bits - 1), 0 | -1),
        false => number >= 0 && number.unbounded_shr(ty.bits) == 0,
    };
    let token = node.token();
    // Parsing 128 bits is much slower.
    let value = match token.parse::<i64>().map(i128::from).or_else(|_| token.parse()) {
        Ok(number) => (fits(number) && (may_be_zero || number != 0)).then_some(Value::Int(number)),
        Err(_) if !node.is_number() || token.contains(['.', 'e', 'E']) => {
            return Err(node.wrong_type(expected));
        }
        Err(_) => token.parse().ok().filter(|_| ty.bits == 128 && !ty.signed).map(Value::Huge),
    };
    value.ok_or_else(|| node.wrong_value(expected))
}

/// The digits are rounded once, to the width of the type. Too big a number is an error.
pub(super) fn float(node: Node<'_, '_>, bits: u32) -> Result<Value, Error> {
    let expected = fmt::from_fn(|f| {
        write!(f, r#"a number that fits f{bits}, "NaN", "Infinity" or "-Infinity""#)
    });
    let token = node.token();
    let value = match (node.is_number(), bits) {
        (true, 32) => {
            token.parse().ok().filter(|it: &f32| it.is_finite()).map(f32::to_bits).map(Value::F32)
        }
        (true, _) => {
            token.parse().ok().filter(|it: &f64| it.is_finite()).map(f64::to_bits).map(Value::F64)
        }
        (false, 32) => Width::F32.parse(&node.text(&expected)?).map(|bits| Value::F32(bits as u32)),
        (false, _) => Width::F64.parse(&node.text(&expected)?).map(Value::F64),
    };
    value.ok_or_else(|| node.wrong_value(expected))
}

/// A string that `T` parses.
pub(super) fn parsed<T: FromStr>(node: Node<'_, '_>, expected: &str) -> Result<T, Error> {
    node.text(expected)?.parse().map_err(|_| node.wrong_value(expected))
}

pub(super) fn address(node: Node<'_, '_>, kind: Address) -> Result<Value, Error> {
    match kind {
        Address::Ipv4 => parsed(node, "an IPv4 address").map(Value::Ipv4),
        Address::Ipv6 => parsed(node, "an IPv6 address").map(Value::Ipv6),
        Address::SocketV4 => parsed(node, "an IPv4 address and a port").map(Value::Socket),
        Address::Uuid => parsed(node, "a UUID").map(uuid::Uuid::into_bytes).map(Value::Uuid),
        unknown => Err(node.fault(format_args!("{unknown:?} has no JSON"))),
    }
}

pub(super) fn bytes(node: Node<'_, '_>, len: Option<usize>) -> Result<Vec<u8>, Error> {
    let expected = fmt::from_fn(|f| match len {
        Some(len) => write!(f, "a string of {} hex digits", 2 * len),
        None => f.write_str("a string of hex digits, two for each byte"),
    });
    let bytes = hex::decode(&*node.text(&expected)?).ok();
    let bytes = bytes.filter(|bytes| len.is_none_or(|len| len == bytes.len()));
    bytes.ok_or_else(|| node.wrong_value(expected))
}
