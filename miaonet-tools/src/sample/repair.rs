//! Answers the encoder, when it refuses a value for a reason that the layout does not show: it changes
//! the part that the error names, and keeps the rest.

use miaonet_schema::reflect::{Declaration, Type, Value};
use miaonet_schema::{Error, ErrorKind, Unit};

use super::Defeated;
use super::chance::Chance;
use super::draw::Drawer;
use super::lists::MAX_ITEMS;
use crate::layout::table_of;
use crate::value::{all_parts, len_of, part_at, resize, spread};

/// How often one part is tried again before what holds it is, too.
const PATIENCE: usize = 12;

pub(super) struct Repairer {
    ty: Type,
    /// How many refusals there have been since all was drawn afresh.
    refusals: usize,
    /// The latest, and how many before it in a row have had its path.
    latest: Option<(Error, usize)>,
    /// The latest that a hook is to blame for.
    blamed: Option<Defeated>,
}

/// The part of a value that an error names.
#[derive(Default)]
pub(super) struct Spot {
    /// The way to it, for [`Value::get`].
    indices: Vec<usize>,
    /// If it is bytes, the one at fault.
    byte: Option<usize>,
    /// The derived types on that way, each with its variant and the field that leads on.
    pub records: Vec<(&'static Declaration, usize, Option<usize>)>,
}

impl Repairer {
    pub fn new(ty: Type) -> Self {
        Self { ty, refusals: 0, latest: None, blamed: None }
    }

    pub fn give_up(self) -> Defeated {
        self.blamed.unwrap_or_else(|| Defeated::by_rules(self.ty, self.latest.map(|it| it.0)))
    }

    /// The wish to draw from next.
    pub fn repair(&mut self, mut value: Value, error: Error, drawer: &mut Drawer<'_>) -> Value {
        let spot = Spot::find(self.ty, &value, &error);
        let repeats = match &self.latest {
            Some((latest, repeats)) if latest.path() == error.path() => repeats + 1,
            _ => 0,
        };
        self.refusals += 1;
        self.blamed = Defeated::by_hook(self.ty, &spot, &error).or(self.blamed.take());
        // No other item would take more bytes: it is the list that must go.
        let levels_up = repeats / PATIENCE + usize::from(*error.kind() == ErrorKind::EmptyItem);
        let depth = spot.indices.len().saturating_sub(levels_up);
        // Repairs may undo each other, and a whole value's faults have no one part to blame.
        let is_stuck = self.refusals > 16 * PATIENCE
            || matches!(error.kind(), ErrorKind::TooDeep(_) | ErrorKind::TooMuchMemory(_));
        if depth == spot.indices.len() && !is_stuck {
            value = self.mend(value, &spot, error.kind(), drawer);
        } else if depth == 0 || is_stuck {
            (value, self.refusals) = (blank(&value), 0);
        } else if let Some(part) = part_at(&mut value, &spot.indices[..depth]) {
            *part = Value::Absent;
        }
        self.latest = Some((error, if self.refusals == 0 { 0 } else { repeats }));
        value
    }

    fn mend(
        &self,
        mut value: Value,
        spot: &Spot,
        kind: &ErrorKind,
        drawer: &mut Drawer<'_>,
    ) -> Value {
        if let ErrorKind::Mismatch { found, .. } = *kind {
            // An earlier field may be able to say how long this one is.
            drawer.measured = part_at(&mut value, &spot.indices).map(|it| (&raw const *it, found));
            let drawn = drawer.root(self.ty, &value);
            drawer.measured = None;
            if drawn != value && drawer.lost.is_none() {
                return drawn;
            }
        }
        let fresh = if spot.indices.is_empty() { blank(&value) } else { Value::Absent };
        let default = spot.records.iter().rev().find_map(|&(declaration, variant, field)| {
            Some(declaration.variant(variant).fields[field?].default)
        });
        let Some(part) = part_at(&mut value, &spot.indices) else { return blank(&value) };
        let is_mended = match *kind {
            ErrorKind::PresenceMismatch { present } if matches!(part, Value::Option(_)) => {
                *part = Value::Option((!present).then(|| Box::new(Value::Absent)));
                true
            }
            ErrorKind::NotDefault => default.flatten().map(|default| *part = default()).is_some(),
            ErrorKind::Mismatch { expected, found } if spot.has_id(found) => {
                *part = Value::Int(expected);
                true
            }
            ErrorKind::Mismatch { expected: wanted, found }
            | ErrorKind::BelowMin { min: wanted, found, unit: Unit::Bytes }
            | ErrorKind::AboveMax { max: wanted, found, unit: Unit::Bytes } => {
                stretch(part, found, wanted, &mut drawer.chance)
            }
            _ => spot.byte.is_some_and(|index| {
                spread(part);
                part.get_mut(index).map(|byte| *byte = Value::Absent).is_some()
            }),
        };
        if !is_mended {
            *part = fresh;
        }
        value
    }
}

/// A wish for the same variant, and no more.
pub(super) fn blank(value: &Value) -> Value {
    if let Value::Record(variant, _) = value {
        Value::Record(*variant, Vec::new())
    } else {
        Value::Absent
    }
}

/// Makes a list or text in `value` longer or shorter, so that a size of `found` may become `wanted`.
fn stretch(value: &mut Value, found: i128, wanted: i128, chance: &mut Chance<'_>) -> bool {
    let parts = all_parts(value).into_iter();
    let sized: Vec<_> =
        parts.filter_map(|(way, part)| Some((way, len_of(part)? as i128))).collect();
    let is_whole =
        len_of(value).is_some() || matches!(value, Value::Option(Some(it)) if len_of(it).is_some());
    let Some((way, len)) = sized.get(if is_whole { 0 } else { chance.below(sized.len()) }) else {
        return false;
    };
    let change = wanted.saturating_sub(found);
    let scaled = len.saturating_mul(wanted).checked_div(found).filter(|it| is_whole && it != len);
    let len = usize::try_from(scaled.unwrap_or(len.saturating_add(change)).max(0));
    let len = len.ok().filter(|len| *len <= MAX_ITEMS / 16);
    part_at(value, way).zip(len).map(|(part, len)| resize(part, len)).is_some()
}

impl Spot {
    /// Follows the path of `error` as far as it leads into `value`.
    fn find(mut ty: Type, mut value: &Value, error: &Error) -> Self {
        let mut path = error.path().split(['.', '[', ']']).filter(|it| !it.is_empty()).peekable();
        if let Type::Derived(root) = ty {
            path.next_if(|first| *first == root.name && !root.is_registry);
        }
        let is_invalid = matches!(error.kind(), ErrorKind::Invalid(_));
        let mut spot = Self::default();
        loop {
            let next = match (ty, value) {
                (Type::Option(inner), _) if path.peek().is_some() || is_invalid => {
                    Some((0, inner()))
                }
                (Type::List(item, _) | Type::Set(item), _) => {
                    position(path.next()).zip(Some(item()))
                }
                (Type::Bytes(_), _) => return Self { byte: position(path.next()), ..spot },
                (Type::Map(key, item), _) => position(path.next()).map(|index| match path.next() {
                    Some("value") => (2 * index + 1, item()),
                    _ => (2 * index, key()),
                }),
                (Type::Tuple(members), _) => {
                    position(path.next()).and_then(|index| Some((index, members.get(index)?())))
                }
                (Type::Derived(declaration), &Value::Record(index, _)) => {
                    let variant = declaration.variant(index);
                    let is_within =
                        !declaration.is_enum() || path.next_if_eq(&variant.name).is_some();
                    let is_own = is_invalid
                        && path.peek().is_none()
                        && table_of(declaration).table.root().validate.is_some();
                    let is_next = |field: &usize| {
                        let label = variant.label(*field);
                        is_within
                            && !is_own
                            && (label.is_empty() || path.next_if_eq(&label).is_some())
                    };
                    let field = (0..variant.fields.len()).find(is_next);
                    spot.records.push((declaration, index, field));
                    field.and_then(|field| Some((field, variant.fields[field].ty?())))
                }
                _ => None,
            };
            let Some((index, inner, part)) =
                next.and_then(|(at, ty)| Some((at, ty, value.get(at)?)))
            else {
                return spot;
            };
            spot.indices.push(index);
            (ty, value) = (inner, part);
        }
    }

    /// Whether it is a variant that has this ID.
    fn has_id(&self, id: i128) -> bool {
        matches!(self.records.last(), Some(&(of, variant, None)) if of.variant_for(id) == Some(variant))
    }
}

fn position(segment: Option<&str>) -> Option<usize> {
    segment?.parse().ok()
}
