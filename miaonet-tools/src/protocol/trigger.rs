//! The packets that change a connection's state.

use miaonet_codegen::session::{Condition, Transition, Way};
use miaonet_schema::Direction;
use miaonet_schema::layout::{Field, Step, Table, ValueType};
use miaonet_schema::reflect::Value;

use crate::root::Root;
use crate::value::as_number;

/// How many structs a condition looks through. A newtype may hold itself.
const MAX_NESTING: usize = 32;

/// A packet that changes the state, for [`Protocol::after`](super::Protocol::after).
///
/// ```
/// # use miaonet_tools::Trigger;
/// let asks_for_status = Trigger::packet("Handshake").when("next_state", 1);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Trigger {
    packet: &'static str,
    condition: Option<Condition>,
    sent: Direction,
    moves: Direction,
}

impl Trigger {
    /// The variant or the type of this name. It moves both directions, whichever way it travels.
    pub fn packet(name: &'static str) -> Self {
        Self { packet: name, condition: None, sent: Direction::Both, moves: Direction::Both }
    }

    /// Only if a field, such as `header.mode`, is this integer or `bool`, or the variant of this ID.
    pub fn when(self, field: &'static str, value: impl Into<i128>) -> Self {
        let condition = Condition { path: field.split('.').collect(), value: value.into() };
        Self { condition: Some(condition), ..self }
    }

    /// Only if it travels this way.
    pub fn sent(self, sent: Direction) -> Self {
        Self { sent, ..self }
    }

    /// It moves only this direction.
    pub fn moving(self, moves: Direction) -> Self {
        Self { moves, ..self }
    }
}

impl From<&'static str> for Trigger {
    fn from(name: &'static str) -> Self {
        Self::packet(name)
    }
}

/// What `trigger` means in a state that has these `roots`.
pub(super) fn transitions(
    trigger: Option<&Trigger>,
    roots: [Option<&Root>; 2],
    to: usize,
) -> Result<Vec<Transition>, String> {
    let ways = Way::BOTH.into_iter().zip(roots).filter_map(|(way, root)| Some((way, root?)));
    let any =
        |sent: Way| Transition { sent, variant: None, condition: None, moves: sent.into(), to };
    let Some(Trigger { packet, condition, sent, moves }) = trigger else {
        return Ok(ways.map(|(way, _)| any(way)).collect());
    };
    let mut found = Vec::new();
    for (way, root) in ways.filter(|(way, _)| way.is_among(*sent)) {
        let variant = root.variants().iter().position(|variant| variant.name == *packet);
        if variant.is_none() && ![root.name, root.layout.name].contains(packet) {
            continue;
        }
        if let Some(Condition { path, .. }) = condition
            && locate(&root.table, variant, path).is_none()
        {
            let path = path.join(".");
            return Err(format!("{packet} has no integer, bool or enum named {path}"));
        }
        let (variant, condition) = (variant.map(|_| *packet), condition.clone());
        found.push(Transition { variant, condition, moves: *moves, ..any(way) });
    }
    if found.is_empty() { Err(format!("no packet is named {packet}")) } else { Ok(found) }
}

/// Whether `message`, a value of the table's root, meets `condition`.
pub(crate) fn holds(condition: &Condition, table: &Table, message: &Value) -> bool {
    let number = || {
        let Value::Record(variant, _) = message else { return None };
        let variant = (!table.root().variants.is_empty()).then_some(*variant);
        let (indices, ty) = locate(table, variant, &condition.path)?;
        let value = indices.into_iter().try_fold(message, |value, index| match value {
            Value::Record(_, fields) => present(fields.get(index)?),
            _ => None,
        })?;
        as_number(value, if let ValueType::Derived(of) = ty { Some(&table[of]) } else { None })
    };
    number() == Some(condition.value)
}

fn present(value: &Value) -> Option<&Value> {
    match value {
        Value::Option(inner) => present(inner.as_deref()?),
        _ => Some(value),
    }
}

/// The index of each field on the way to the number at `path`, and its type.
fn locate(
    table: &Table,
    variant: Option<usize>,
    mut path: &[&str],
) -> Option<(Vec<usize>, ValueType)> {
    let mut steps =
        variant.map_or(&table.root().steps, |index| &table.root().variants[index].steps);
    let mut indices = Vec::new();
    for _ in 0..MAX_NESTING {
        let fields = steps.iter().filter_map(|step| match step {
            Step::Field(field) => Some(field),
            _ => None,
        });
        let field = match &fields.collect::<Vec<_>>()[..] {
            [only @ Field { name: None, .. }] => *only,
            fields => {
                let name = path.split_off_first()?;
                let is_named = |field: &&&Field| match field.name {
                    Some(own) => own == *name,
                    None => name.parse() == Ok(field.index),
                };
                *fields.iter().find(is_named)?
            }
        };
        indices.push(field.index);
        let mut ty = field.shape.value_type();
        while let ValueType::Option(inner) = ty {
            ty = *inner;
        }
        match ty {
            ValueType::Derived(of) if table[of].variants.is_empty() => steps = &table[of].steps,
            ValueType::Derived(_) | ValueType::Int(_) | ValueType::NonZero(_) | ValueType::Bool => {
                return path.is_empty().then_some((indices, ty));
            }
            _ => return None,
        }
    }
    None
}
