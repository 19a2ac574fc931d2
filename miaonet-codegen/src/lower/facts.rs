//! What is true of a shape, with all the types that it holds.

use super::types::fields;
use miaonet_schema::layout::*;

/// The depth that a message may have if no type says otherwise.
const DEFAULT_MAX_DEPTH: usize = 128;

/// Each list has an entry for each type.
#[derive(Default)]
pub struct Facts {
    sees_end: Vec<bool>,
    has_codec: Vec<bool>,
    is_lossy: Vec<bool>,
    /// Whether no bound is known on how deep its values nest.
    is_endless: Vec<bool>,
    /// Whether any value could be too deep.
    pub counts_depth: bool,
    /// Whether any bytes could be made from far fewer.
    pub inflates: bool,
}

pub fn all_steps(of: &Definition) -> impl Iterator<Item = &[Step]> {
    [&of.steps[..]].into_iter().chain(of.variants.iter().map(|variant| &variant.steps[..]))
}

fn shapes(of: &Definition) -> impl Iterator<Item = &Shape> {
    all_steps(of).flat_map(fields).map(|field| &field.shape)
}

/// Whether `shape`, or one in it, passes `test`. It does not look into derived types.
pub fn any(shape: &Shape, test: &dyn Fn(&Shape) -> bool) -> bool {
    test(shape) || shape.children().iter().any(|inner| any(inner, test))
}

fn holds(marked: &[bool], shape: &Shape) -> bool {
    matches!(shape, Shape::Derived { of, .. } if marked[of.0])
}

impl Facts {
    pub fn of(table: &Table) -> Self {
        let all = |value| vec![value; table.types.len()];
        let mut facts = Self {
            sees_end: all(false),
            has_codec: all(false),
            is_lossy: all(false),
            is_endless: all(true),
            ..Self::default()
        };
        // Each fact changes at most once for a type, so this ends.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, of) in table.types.iter().enumerate().rev() {
                let found = [
                    facts.type_sees_end(of),
                    shapes(of).any(|shape| facts.has_codec(shape)),
                    shapes(of).any(|shape| facts.is_lossy(shape)),
                    shapes(of).any(|shape| facts.is_endless(shape)),
                ];
                let lists = [
                    &mut facts.sees_end,
                    &mut facts.has_codec,
                    &mut facts.is_lossy,
                    &mut facts.is_endless,
                ];
                for (list, found) in lists.into_iter().zip(found) {
                    has_changed |= std::mem::replace(&mut list[index], found) != found;
                }
            }
        }
        let everywhere = || table.types.iter().flat_map(shapes);
        let limits = table.types.iter().filter_map(|of| of.max_depth).map(|max| max as usize);
        let least_limit = limits.fold(DEFAULT_MAX_DEPTH, usize::min);
        let mut heights = vec![None; table.types.len()];
        facts.counts_depth = facts.is_endless.contains(&true)
            || everywhere().any(|shape| height(table, shape, &mut heights) > least_limit);
        facts.inflates = everywhere().any(|shape| any(shape, &inflates));
        facts
    }

    /// Whether it depends on where the enclosing region ends.
    pub fn sees_end(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Text { ending, .. } | Shape::List { ending, .. } => match ending {
                Ending::Len(len, _) => is_rest(len),
                Ending::Until(until) => until.or_end,
                _ => false,
            },
            Shape::Region { len, .. } => is_rest(len),
            Shape::Delimited(until, _) => until.or_end,
            Shape::Transformed { .. } => false,
            Shape::Option(Presence::Remaining, _)
            | Shape::Defaulted { presence: Presence::Remaining, .. } => true,
            _ => {
                holds(&self.sees_end, shape)
                    || shape.children().iter().any(|inner| self.sees_end(inner))
            }
        }
    }

    fn type_sees_end(&self, of: &Definition) -> bool {
        let is_measured = |step: &Step| match step {
            Step::FrameLen { len, .. } => Some(!is_rest(len)),
            Step::Length { over: Over { end: None, .. }, .. } => Some(true),
            _ => None,
        };
        let own = |steps: &[Step]| {
            steps.iter().find_map(is_measured).map_or_else(|| self.fields_see_end(steps), |it| !it)
        };
        of.steps
            .iter()
            .find_map(is_measured)
            .map_or_else(|| all_steps(of).any(own), |is_measured| !is_measured)
    }

    /// Whether a field among `steps` looks past any `length` that ends before they do.
    pub fn fields_see_end(&self, steps: &[Step]) -> bool {
        let place =
            |mark| steps.iter().position(|step| matches!(step, Step::Mark(own) if *own == mark));
        let closed = steps.iter().filter_map(|step| match step {
            Step::Length { over, .. } => {
                Some(over.start.and_then(place).unwrap_or(0)..place(over.end?)?)
            }
            _ => None,
        });
        let closed: Vec<_> = closed.collect();
        steps.iter().enumerate().any(|(index, step)| {
            matches!(step, Step::Field(field) if self.sees_end(&field.shape))
                && !closed.iter().any(|range| range.contains(&index))
        })
    }

    pub fn has_codec(&self, shape: &Shape) -> bool {
        any(shape, &|shape| matches!(shape, Shape::Custom { .. }) || holds(&self.has_codec, shape))
    }

    pub fn type_has_codec(&self, of: TypeRef) -> bool {
        self.has_codec[of.0]
    }

    /// Whether writing it may seal its region, or leave a terminator there to drop.
    pub fn may_seal(&self, shape: &Shape) -> bool {
        self.sees_end(shape) || self.has_codec(shape)
    }

    /// Whether a value may decode as another.
    pub fn is_lossy(&self, shape: &Shape) -> bool {
        any(shape, &|shape| {
            matches!(shape, Shape::Scaled { .. } | Shape::Defaulted { ignorable: true, .. })
                || holds(&self.is_lossy, shape)
        })
    }

    pub fn is_endless(&self, shape: &Shape) -> bool {
        any(shape, &|shape| matches!(shape, Shape::Custom { .. }) || holds(&self.is_endless, shape))
    }
}

pub fn is_rest(source: &Source) -> bool {
    matches!(source.origin, Origin::Rest(_))
}

pub fn inflates(shape: &Shape) -> bool {
    use TransformKind::{Cobs, Slip, Xor};

    matches!(shape, Shape::Transformed { kind, .. } if !matches!(kind, Cobs | Slip | Xor))
}

/// How many containers can nest in a shape that does not hold itself.
fn height(table: &Table, shape: &Shape, known: &mut Vec<Option<usize>>) -> usize {
    let Shape::Derived { of, .. } = shape else {
        let inner = shape.children().iter().map(|inner| height(table, inner, known)).max();
        return usize::from(shape.nests()) + inner.unwrap_or(0);
    };
    known[of.0].unwrap_or_else(|| {
        let found = shapes(&table[*of]).map(|shape| height(table, shape, known)).max().unwrap_or(0);
        *known[of.0].insert(found)
    })
}

pub fn least_int_bits(int: Int) -> usize {
    match int.form {
        IntForm::Fixed => int.bits as usize,
        IntForm::Custom(_) => 0,
        _ => 8,
    }
}

/// A number of bits that no value is shorter than.
pub fn least_bits(table: &Table, shape: &Shape, is_in_bits: bool) -> usize {
    let part = |shape| least_bits(table, shape, is_in_bits);
    let prefix = |source: &Source| {
        if let Origin::Prefix(int) = source.origin { least_int_bits(int) } else { 0 }
    };
    let length = |source: &Source| {
        if let Origin::Const(len) = source.origin { 8 * len as usize } else { prefix(source) }
    };
    match shape {
        Shape::Int(number) | Shape::NonZero(number) | Shape::Char(number) => {
            least_int_bits(number.repr.int)
        }
        Shape::Bool { repr, .. }
        | Shape::Scaled { repr, .. }
        | Shape::Derived { repr: Some(repr), .. } => least_int_bits(repr.int),
        Shape::Float(int, _) => int.bits as usize,
        Shape::Address(..) => 32,
        Shape::Text { ending, .. } | Shape::List { ending, .. } => match ending {
            Ending::Len(source, _) => length(source),
            Ending::Count(source) => prefix(source),
            Ending::Until(Until { or_end: false, within: None, .. }) => 8,
            _ => 0,
        },
        Shape::Region { len, .. } => length(len),
        Shape::Delimited(until, _) => 8 * usize::from(!until.or_end),
        Shape::Array(len, item) => len.saturating_mul(part(item)),
        Shape::Tuple(members) => members.iter().map(part).sum(),
        Shape::Option(Presence::Byte, _) if is_in_bits => 1,
        Shape::Option(Presence::Byte, _) => 8,
        Shape::Pointer(inner) | Shape::Aligned(_, inner) | Shape::Magic(_, inner) => part(inner),
        Shape::Derived { tag: Some(tag), .. } => prefix(tag),
        Shape::Derived { of, .. } if !is_in_bits || table[*of].bits.is_none() => {
            8 * table[*of].min_len
        }
        // Inside another `bits` type it may take as little as the first bit of its last byte.
        Shape::Derived { of, .. } => (8 * table[*of].min_len).saturating_sub(7),
        _ => 0,
    }
}
