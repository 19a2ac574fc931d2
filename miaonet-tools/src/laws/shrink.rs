//! Makes a failing case smaller, for as long as it fails in the same way.

use miaonet_schema::reflect::{Type, Value};

use super::check::Fault;
use crate::sample::settled;
use crate::value::{all_parts, len_of, part_at, resize};

/// The most cases that are tried.
const MAX_TRIES: usize = 5000;

/// Takes the first smaller case that fails, again and again.
fn shrink<T>(
    mut case: T,
    mut fault: Fault,
    smaller: impl for<'c> Fn(&'c T) -> Box<dyn Iterator<Item = T> + 'c>,
    check: impl Fn(&T) -> Result<(), Fault>,
) -> (T, Fault) {
    let mut tries = 0;
    loop {
        let found = smaller(&case).take(MAX_TRIES - tries).find_map(|candidate| {
            tries += 1;
            let again = check(&candidate).err().filter(|again| again.what == fault.what)?;
            Some((candidate, again))
        });
        let Some(found) = found else { return (case, fault) };
        (case, fault) = found;
    }
}

pub(super) fn bytes(
    bytes: Vec<u8>,
    fault: Fault,
    check: impl Fn(&[u8]) -> Result<(), Fault>,
) -> (Vec<u8>, Fault) {
    shrink(bytes, fault, |bytes| Box::new(smaller_bytes(bytes)), |bytes| check(bytes))
}

fn smaller_bytes(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let cuts = halves(bytes.len() as u128).flat_map(move |len| {
        let len = len as usize;
        (0..=bytes.len() - len)
            .rev()
            .step_by(len)
            .map(move |at| [&bytes[..at], &bytes[at + len..]].concat())
    });
    let lowered = bytes.iter().enumerate().flat_map(move |(at, byte)| {
        halves((*byte).into())
            .map(move |less| [&bytes[..at], &[byte - less as u8], &bytes[at + 1..]].concat())
    });
    cuts.chain(lowered)
}

/// `whole`, half of it, a quarter, and so on to 1.
fn halves(whole: u128) -> impl Iterator<Item = u128> {
    std::iter::successors(Some(whole), |part| Some(part / 2)).take_while(|part| *part > 0)
}

pub(super) fn value(
    ty: Type,
    value: Value,
    fault: Fault,
    check: impl Fn(&Value) -> Result<(), Fault>,
) -> (Value, Fault) {
    shrink(value, fault, |value| Box::new(smaller_values(ty, value)), check)
}

/// `value` with one part simpler, both with and without what depends on that part in step.
fn smaller_values(ty: Type, value: &Value) -> impl Iterator<Item = Value> {
    let edits = all_parts(value)
        .into_iter()
        .flat_map(|(way, part)| simpler(part).map(move |simpler| (way.clone(), simpler)));
    let limit = size(value);
    let edited = edits.flat_map(move |(way, simpler)| {
        let mut wish = value.clone();
        part_at(&mut wish, &way).into_iter().for_each(|part| *part = simpler.clone());
        [settled(ty, &wish), wish]
    });
    edited.filter(move |edited| size(edited) < limit)
}

/// Wishes to put in the place of `value`. An absent one is drawn as simply as can be.
fn simpler(value: &Value) -> impl Iterator<Item = Value> {
    let len = len_of(value).unwrap_or(0);
    let shorter = halves(len as u128).map(move |less| {
        let mut shorter = value.clone();
        resize(&mut shorter, len - less as usize);
        shorter
    });
    let thinner = (0..len).filter_map(|index| without(value, index));
    let others: Vec<_> = match value {
        Value::Int(number) => {
            let less = halves(number.unsigned_abs())
                .map(|less| (less as i128).wrapping_mul(number.signum()));
            less.map(|less| Value::Int(number.wrapping_sub(less))).collect()
        }
        Value::Bytes(bytes) => {
            smaller_bytes(bytes).filter(|it| it.len() == len).take(64).map(Value::Bytes).collect()
        }
        Value::Text(text) => {
            text.chars().take(64).map(|c| Value::Text(text.replace(c, "a"))).collect()
        }
        _ => Vec::new(),
    };
    std::iter::once(Value::Absent).chain(shorter).chain(thinner).chain(others)
}

fn without(value: &Value, index: usize) -> Option<Value> {
    let mut value = value.clone();
    match &mut value {
        Value::Text(text) if text.is_char_boundary(index) => _ = text.remove(index),
        Value::Bytes(bytes) => _ = bytes.remove(index),
        Value::List(items) | Value::Set(items) => _ = items.remove(index),
        Value::Map(entries) => _ = entries.remove(index),
        _ => return None,
    }
    Some(value)
}

/// How many parts and bytes `value` has, and then how large its numbers are.
fn size(value: &Value) -> (usize, u128) {
    let weight = |part: &Value| match *part {
        Value::Bool(bool) => bool.into(),
        Value::Int(number) => number.unsigned_abs(),
        Value::Huge(number) => number,
        Value::F32(bits) => bits.into(),
        Value::F64(bits) => bits.into(),
        Value::Char(c) => (c != 'a').into(),
        Value::Text(ref text) => text.chars().filter(|c| *c != 'a').count() as u128,
        Value::Bytes(ref bytes) => bytes.iter().map(|byte| u128::from(*byte)).sum(),
        Value::Ipv4(address) => address.to_bits().into(),
        Value::Ipv6(address) => address.to_bits(),
        Value::Socket(address) => u128::from(address.ip().to_bits()) + u128::from(address.port()),
        Value::Uuid(bytes) => u128::from_be_bytes(bytes),
        Value::Record(variant, _) => variant as u128,
        _ => 0,
    };
    all_parts(value).into_iter().fold((0, 0), |(count, sum): (usize, u128), (_, part)| {
        (count + 1 + len_of(part).unwrap_or(0), sum.saturating_add(weight(part)))
    })
}
