//! Reading and editing a [`Value`].

use miaonet_schema::layout::{Definition, KeptId};
use miaonet_schema::reflect::Value;

pub(crate) fn as_integer(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(number) => Some(number),
        Value::Bool(bool) => Some(bool.into()),
        Value::Char(c) => Some(u32::from(c).into()),
        _ => None,
    }
}

/// Like [`as_integer`], and also the ID of a variant or the bits of a set of flags, of the type `of`.
pub(crate) fn as_number(value: &Value, of: Option<&Definition>) -> Option<i128> {
    let Value::Record(index, fields) = value else { return as_integer(value) };
    let first_field = || as_integer(fields.first()?);
    let Some(variant) = of?.variants.get(*index) else { return first_field() };
    match (variant.ids, variant.keeps_id) {
        (Some(ids), _) if ids.first == ids.last => Some(ids.first),
        (_, Some(KeptId::Field(..))) => first_field(),
        _ => None,
    }
}

pub(crate) fn as_float(value: &Value) -> Option<f64> {
    match *value {
        Value::F32(bits) => Some(f32::from_bits(bits).into()),
        Value::F64(bits) => Some(f64::from_bits(bits)),
        Value::Int(number) => Some(number as f64),
        _ => None,
    }
}

/// The number of items, or of bytes in UTF-8.
pub(crate) fn len_of(value: &Value) -> Option<usize> {
    match value {
        Value::Text(text) => Some(text.len()),
        Value::Bytes(bytes) => Some(bytes.len()),
        Value::List(items) | Value::Set(items) => Some(items.len()),
        Value::Map(entries) => Some(entries.len()),
        _ => None,
    }
}

/// The part that is reached by [`Value::get`] with each of `indices` in turn.
pub(crate) fn part_at<'v>(value: &'v mut Value, indices: &[usize]) -> Option<&'v mut Value> {
    indices.iter().try_fold(value, |value, index| value.get_mut(*index))
}

/// Each part of `value`, itself included, from the outside in, with its indices for [`part_at`].
pub(crate) fn all_parts(value: &Value) -> Vec<(Vec<usize>, &Value)> {
    let (mut parts, mut done) = (vec![(Vec::new(), value)], 0);
    while let Some((way, value)) = parts.get(done).cloned() {
        parts.extend(
            value.parts().enumerate().map(|(index, part)| ([&way[..], &[index]].concat(), part)),
        );
        done += 1;
    }
    parts
}

/// Turns bytes into a list, whose items can be changed or made absent one by one.
pub(crate) fn spread(value: &mut Value) {
    if let Value::Bytes(bytes) = value {
        *value = Value::List(bytes.iter().map(|byte| Value::Int((*byte).into())).collect());
    }
}

/// Gives `value` this many items, or bytes of text. New items are absent.
pub(crate) fn resize(value: &mut Value, len: usize) {
    match value {
        Value::Text(text) => {
            text.truncate(text.floor_char_boundary(len));
            text.extend(std::iter::repeat_n('a', len - text.len()));
        }
        Value::Bytes(bytes) => bytes.resize(len, b'a'),
        Value::List(items) | Value::Set(items) => items.resize(len, Value::Absent),
        Value::Map(entries) => entries.resize(len, (Value::Absent, Value::Absent)),
        _ => {}
    }
}
