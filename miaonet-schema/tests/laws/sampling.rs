//! What samples of any type must do. The tests of real protocols include this file too.

use miaonet_schema::layout::{Expr, ExprKind, Step, Table};
use miaonet_schema::reflect::{Reflect, Type, Value, from_value, to_value};
use miaonet_schema::{DecodeWith, EncodeWith, Error, ErrorKind};
use miaonet_tools::json;
use miaonet_tools::sample::Sampler;
use std::collections::{BTreeMap, BTreeSet};

const SAMPLES: usize = 200;

/// A type, with its context at the start of a connection.
pub struct Sampled {
    pub ty: fn() -> Type,
    pub encode: fn(&Value) -> Result<Vec<u8>, Error>,
    pub decode: fn(&[u8]) -> Result<Value, Error>,
    /// Takes a value to JSON, and returns that with what it reads as.
    through_json: fn(&Value) -> (String, Value),
}

impl Sampled {
    pub const fn of<T, C: Default>() -> Self
    where
        T: EncodeWith<C> + for<'a> DecodeWith<'a, C> + for<'a> Reflect<'a>,
    {
        Self {
            ty: Type::of::<T>,
            encode: |value| {
                let mut bytes = Vec::new();
                from_value::<T>(value)?.encode_with(&mut bytes, &mut C::default()).map(|()| bytes)
            },
            decode: |bytes| T::decode_with(bytes, &mut C::default()).map(|it| to_value(&it)),
            through_json: |value| {
                let text = json::to_string(&from_value::<T>(value).unwrap()).unwrap();
                let back = json::from_str::<T>(&text).unwrap_or_else(|it| panic!("{text}: {it}"));
                (text, to_value(&back))
            },
        }
    }

    /// Asserts that samples encode, decode and survive JSON, that no condition is found by retrying, and
    /// that they reach each variant and both sides of each option.
    pub fn check(&self) {
        let ty @ Type::Derived(root) = (self.ty)() else { panic!("it is not derived") };
        let is_foreseeable = is_foreseeable(&root.layout().table());
        let (mut sampler, mut reached) = (Sampler::new(ty, 1), Reached::new());
        for _ in 0..SAMPLES {
            let sample = sampler.sample(|value| {
                let outcome = (self.encode)(value).inspect_err(|error| {
                    assert!(!(is_foreseeable && breaks_a_condition(error)), "{error}: {value:?}");
                });
                outcome.map(|bytes| (value.clone(), bytes))
            });
            let (value, bytes) = sample.unwrap_or_else(|defeated| panic!("{defeated}"));
            let back = (self.decode)(&bytes).unwrap_or_else(|error| panic!("{value:?}: {error}"));
            assert_eq!(sorted(&back), sorted(&value));
            let (text, read) = (self.through_json)(&value);
            assert_eq!(sorted(&read), sorted(&value), "{text}");
            serde_json::from_str::<serde_json::Value>(&text).unwrap();
            note(ty, &value, root.name.into(), &mut reached);
        }
        reached.retain(|_, unreached| !unreached.is_empty());
        assert!(reached.is_empty(), "not reached: {reached:?}");
    }
}

/// For each enum, and each field that is an option, the sides that have not been seen.
type Reached = BTreeMap<String, BTreeSet<&'static str>>;

fn note(ty: Type, value: &Value, place: String, reached: &mut Reached) {
    let mut reach = |place: &str, all: Vec<&'static str>, side| {
        reached.entry(place.into()).or_insert(all.into_iter().collect()).remove(side);
    };
    let types = match (ty, value) {
        (Type::Option(inner), Value::Option(value)) => {
            reach(&place, vec!["None", "Some"], if value.is_some() { "Some" } else { "None" });
            vec![inner]
        }
        (Type::Derived(of), Value::Record(index, fields)) => {
            let variant = of.variant(*index);
            reach(of.name, of.variants().map(|it| it.name).collect(), variant.name);
            for (field, value) in variant.fields.iter().zip(fields) {
                let place = format!("{}.{}.{}", of.name, variant.name, field.name);
                field.ty.into_iter().for_each(|ty| note(ty(), value, place.clone(), reached));
            }
            return;
        }
        (Type::List(item, _) | Type::Set(item), _) => vec![item],
        (Type::Map(key, value), _) => vec![key, value],
        (Type::Tuple(members), _) => members.into(),
        _ => Vec::new(),
    };
    for ((index, ty), part) in types.iter().enumerate().cycle().zip(value.parts()) {
        note(ty(), part, format!("{place}.{index}"), reached);
    }
}

/// Whether the layout says all that the conditions depend on.
fn is_foreseeable(table: &Table) -> bool {
    let variants = table.types.iter().flat_map(|of| &of.variants).map(|variant| &variant.steps);
    let mut steps = table.types.iter().map(|of| &of.steps).chain(variants).flatten();
    let is_hook = |expr: &Expr| matches!(expr.kind, ExprKind::Hook);
    table.types.iter().all(|of| of.context.is_none())
        && !steps.any(|step| matches!(step, Step::Let { formula, .. } if is_hook(&formula.expr) && !formula.leaves.is_empty()))
}

fn breaks_a_condition(error: &Error) -> bool {
    use ErrorKind::*;

    matches!(
        error.kind(),
        PresenceMismatch { .. }
            | NotDefault
            | NotEndedByLast
            | Overflow
            | BadIndex
            | KnownId(_)
            | IdOutOfRange(_)
            | Unrepresentable(_)
            | FloatOutOfBounds
    )
}

/// A map or a set may come back in another order.
fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    for index in 0.. {
        let Some(part) = value.get_mut(index) else { break };
        *part = sorted(part);
    }
    match &mut value {
        Value::Set(items) => items.sort(),
        Value::Map(entries) => entries.sort(),
        _ => {}
    }
    value
}
