//! Looking at a value, a level at a time.

use super::{Declaration, Foreign, Reflect, Value, deeper};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};

/// What is shown a [`View`].
pub type Look<'l> = &'l mut dyn FnMut(View<'_>);

/// Calls its argument with each item in turn.
pub type Items<'a> = &'a dyn Fn(&mut dyn FnMut(&dyn Part));

/// A value of any type.
pub trait Part {
    /// Calls `look`, once, with its outermost level.
    fn view(&self, look: Look<'_>);
}

/// One level of a value, borrowed. Each case is that of [`Value`] with the same name.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "as in `Value`")]
pub enum View<'a> {
    Bool(bool),
    Int(i128),
    Huge(u128),
    F32(f32),
    F64(f64),
    Char(char),
    Text(&'a str),
    Bytes(&'a [u8]),
    Ipv4(Ipv4Addr),
    Ipv6(Ipv6Addr),
    Socket(SocketAddrV4),
    Uuid([u8; 16]),
    Option(Option<&'a dyn Part>),
    List(Items<'a>),
    Set(Items<'a>),
    /// Each item is a tuple of a key and its value.
    Map(Items<'a>),
    Tuple(&'a [&'a dyn Part]),
    Record(&'static Declaration, usize, &'a [&'a dyn Part]),
    /// A `skip` field.
    Skipped,
    /// A field that cannot be reflected.
    Foreign(Foreign),
}

/// A `T` in a field with the codec `X`.
pub struct Of<'a, 'v, T, X>(&'a T, PhantomData<fn(&'v ()) -> X>);

impl<'a, T, X> Of<'a, '_, T, X> {
    #[inline]
    pub(super) fn new(value: &'a T) -> Self {
        Self(value, PhantomData)
    }
}

impl<'v, T: Reflect<'v, X>, X> Part for Of<'_, 'v, T, X> {
    #[inline]
    fn view(&self, look: Look<'_>) {
        self.0.view(look);
    }
}

impl Part for View<'_> {
    fn view(&self, look: Look<'_>) {
        look(*self);
    }
}

/// A copy of all that `part` shows.
pub fn captured(part: &dyn Part) -> Value {
    let mut value = Value::Absent;
    part.view(&mut |view| value = copy(view));
    value
}

fn copy(view: View<'_>) -> Value {
    let all = |parts: &[&dyn Part]| parts.iter().map(|part| captured(*part)).collect();
    match view {
        View::Bool(value) => Value::Bool(value),
        View::Int(number) => Value::Int(number),
        View::Huge(number) => Value::Huge(number),
        View::F32(float) => Value::F32(float.to_bits()),
        View::F64(float) => Value::F64(float.to_bits()),
        View::Char(c) => Value::Char(c),
        View::Text(text) => Value::Text(text.into()),
        View::Bytes(bytes) => Value::Bytes(bytes.into()),
        View::Ipv4(address) => Value::Ipv4(address),
        View::Ipv6(address) => Value::Ipv6(address),
        View::Socket(address) => Value::Socket(address),
        View::Uuid(bytes) => Value::Uuid(bytes),
        View::Option(inner) => Value::Option(inner.map(|inner| Box::new(captured(inner)))),
        View::List(items) => Value::List(gathered(items)),
        View::Set(items) => Value::Set(gathered(items)),
        View::Map(entries) => {
            let mut pairs = Vec::new();
            entries(&mut |entry| {
                entry.view(&mut |entry| {
                    if let View::Tuple([key, value]) = entry {
                        pairs.push((captured(*key), captured(*value)));
                    }
                });
            });
            Value::Map(pairs)
        }
        View::Tuple(members) => Value::Tuple(all(members)),
        View::Record(_, variant, fields) => Value::Record(variant, deeper(|| all(fields))),
        View::Skipped | View::Foreign(_) => Value::Absent,
    }
}

fn gathered(items: Items<'_>) -> Vec<Value> {
    let mut values = Vec::new();
    items(&mut |item| values.push(captured(item)));
    values
}
