//! The laws, for one value or one input.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use miaonet_schema::layout::Shape;
use miaonet_schema::reflect::{Type, Value, deeper};

use super::{Laws, Violation};
use crate::json::value_to_string as shown;
use crate::layout::{all_shapes, fields_of, table_of};

/// How a law was broken.
pub(super) struct Fault {
    pub law: u8,
    /// What kind of thing happened. Shrinking keeps to that.
    pub what: &'static str,
    details: String,
}

pub(super) struct Checker<'a> {
    laws: Laws<'a>,
    /// Whether the type has a field that rounds, or may be dropped.
    may_lose: bool,
}

/// What `run` returns, or the message that it panics with.
pub(super) fn caught<R>(run: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or(panic.downcast_ref().copied()).unwrap_or("no message").into()
    })
}

impl<'a> Checker<'a> {
    pub fn new(laws: Laws<'a>) -> Self {
        Self { laws, may_lose: may_lose(laws.ty, &mut BTreeSet::new()) }
    }

    pub fn violation(&self, case: &str, Fault { law, what, details }: &Fault) -> Violation {
        let name = if let Type::Derived(root) = self.laws.ty { root.name } else { "it" };
        Violation(format!("`{name}` breaks law {law}: {what}\n   case: {case}\n{details}"))
    }

    /// If `value` encodes, it comes back; or, if it may lose something, all that came back does.
    pub fn value(&self, value: &Value) -> Result<(), Fault> {
        match self.may_lose {
            true => self.trip(value, false)?.map_or(Ok(None), |settled| self.trip(&settled, true)),
            false => self.trip(value, true),
        }
        .map(drop)
    }

    /// `bytes` give an error that lies within them, or a value that keeps the first law.
    pub fn bytes(&self, bytes: &[u8]) -> Result<(), Fault> {
        match self.decode(bytes)? {
            Ok(value) => self.trip(&value, true).map(drop).map_err(|fault| {
                let details =
                    format!("  value: {}\n{}", shown(self.laws.ty, &value), fault.details);
                Fault { details, ..fault }
            }),
            Err(error) if error.offset() > bytes.len() => {
                let (what, details) =
                    ("an error lies outside the input", format!("  error: {error}"));
                Err(Fault { law: 2, what, details })
            }
            Err(_) => Ok(()),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Result<Value, miaonet_schema::Error>, Fault> {
        caught(|| (self.laws.decode)(bytes)).map_err(|panic| Fault {
            law: 2,
            what: "decoding panics",
            details: format!("  bytes: {}\n  panic: {panic}", spaced(bytes)),
        })
    }

    /// What comes back for `value`, if it encodes.
    fn trip(&self, value: &Value, is_exact: bool) -> Result<Option<Value>, Fault> {
        let fault = |what, details| Err(Fault { law: 1, what, details });
        let bytes = match caught(|| (self.laws.encode)(value)) {
            Ok(Ok(bytes)) => bytes,
            Ok(Err(_)) => return Ok(None),
            Err(panic) => return fault("encoding panics", format!("  panic: {panic}")),
        };
        let sent = || format!("  bytes: {}\n", spaced(&bytes));
        match self.decode(&bytes)? {
            Ok(back) if !is_exact || unordered(back.clone()) == unordered(value.clone()) => {
                Ok(Some(back))
            }
            Ok(back) => {
                let details = format!("{}   back: {}", sent(), shown(self.laws.ty, &back));
                fault("a value comes back as another", details)
            }
            Err(error) => {
                fault("a value encodes, and does not decode", format!("{}  error: {error}", sent()))
            }
        }
    }
}

/// Whether `ty` holds a scaled float or an `ignorable` field, behind a codec too.
fn may_lose(ty: Type, seen: &mut BTreeSet<std::any::TypeId>) -> bool {
    let parts: Vec<_> = match ty {
        Type::Option(inner) | Type::List(inner, _) | Type::Set(inner) => vec![inner],
        Type::Map(key, value) => vec![key, value],
        Type::Tuple(members) => members.into(),
        Type::Derived(declaration) if seen.insert(declaration.id()) => {
            let of = table_of(declaration).table.root();
            let fields =
                (0..declaration.variants().len()).flat_map(|variant| fields_of(of, variant));
            let loses = |shape: &Shape| {
                matches!(shape, Shape::Scaled { .. } | Shape::Defaulted { ignorable: true, .. })
            };
            if fields.flat_map(|field| all_shapes(&field.shape)).any(loses) {
                return true;
            }
            declaration
                .variants()
                .flat_map(|variant| variant.fields)
                .filter_map(|field| field.ty)
                .collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().any(|part| may_lose(part(), seen))
}

/// `value` with its maps and sets sorted, since they may come back in another order.
fn unordered(mut value: Value) -> Value {
    for index in 0.. {
        let Some(part) = value.get_mut(index) else { break };
        *part = deeper(|| unordered(std::mem::replace(part, Value::Absent)));
    }
    match &mut value {
        Value::Set(items) => items.sort(),
        Value::Map(entries) => entries.sort(),
        _ => {}
    }
    value
}

pub(super) fn spaced(bytes: &[u8]) -> String {
    let words: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    if words.is_empty() { "no bytes".into() } else { words.join(" ") }
}
