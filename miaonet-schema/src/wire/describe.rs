//! From a derived type's constants to its layout.

use super::packet::Packet;
use super::parts::PartKind;
use super::*;
use crate::checksum::Summer;
use crate::layout::builder::{Site, Unfinished};
use crate::layout::syntax::Draft;
use crate::layout::*;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::type_name;

/// What the layout needs of a type, and the codec has as code rather than as constants.
#[derive(Default)]
pub struct Details {
    validate: Option<Hook>,
    pub flags: Vec<(&'static str, u128)>,
    pub arguments: Vec<Result<Probed, i128>>,
    pub args: Vec<(&'static str, Probed)>,
    /// Each expression, with its variant unless it is in the head or the tail.
    pub formulas: Vec<(Option<usize>, Use, Draft)>,
    /// How each checksum is computed, by its wrapper's number.
    sums: Vec<(usize, Sum)>,
}

/// What an expression is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Let(usize),
    /// The next arg of the field with this index.
    Arg(usize),
    /// The `with` of the checksum with this number.
    Sum(usize),
}

type SumFn = fn(&[u8]) -> i128;

impl Details {
    pub fn validate(&mut self, path: &'static str, text: &'static str) {
        self.validate = Some(Hook { path, text });
    }

    /// Says how the checksum `id` is computed. `summer` is missing if it sees fields or args.
    pub fn sum(&mut self, id: usize, summer: Option<(&dyn Summer, SumFn)>) {
        let own = || Sum::Own { formula: Formula::PENDING, call: summer.map(|summer| summer.1) };
        self.sums.push((id, summer.and_then(|summer| summer.0.built_in()).unwrap_or_else(own)));
    }
}

pub(super) fn mention<T: Packet>(types: &mut Builder) -> TypeRef {
    types.mention::<T>(define::<T>)
}

fn define<T: Packet>(types: &mut Builder) -> Unfinished {
    let mut details = Details::default();
    T::details(types, &mut details);
    let definition = Definition {
        rust_name: type_name::<T>(),
        fixed_len: T::FIXED_LEN,
        min_len: T::layout().min_len,
        framed: T::FRAMED,
        open_ended: T::OPEN_ENDED,
        context: T::FACTS.defaults.context.map(|name| name()),
        ..Definition::default()
    };
    Describer { types, facts: &T::FACTS, details, formulas: Vec::new() }
        .finish(definition, &T::PARTS)
}

struct Describer<'a> {
    types: &'a mut Builder,
    facts: &'a Facts,
    details: Details,
    formulas: Vec<(Site, Draft)>,
}

impl Describer<'_> {
    fn finish(mut self, definition: Definition, parts: &Parts) -> Unfinished {
        let Facts { name, doc, defaults, tags, skips, registry, to_server, to_client, .. } =
            *self.facts;
        let own_tail = if tags.is_some() { &[] } else { parts.tail };
        let steps = self.steps(None, parts.head.iter().chain(own_tail));
        let rows = tags.iter().flat_map(|tags| tags.rows).zip(parts.variants).enumerate();
        let variants = rows.map(|(index, (row, own))| {
            let Row { name, doc, ids, keeps_id, discriminant, direction } = *row;
            let steps = self.steps(Some(index), own.iter().chain(parts.tail));
            Variant { name, doc, ids, keeps_id, discriminant, direction, steps }
        });
        let variants = variants.collect();
        let Details { validate, flags, arguments, args, .. } = self.details;
        let definition = Definition {
            name,
            doc,
            bits: defaults.bits.then_some(defaults.endian),
            validate,
            max_depth: defaults.max_depth,
            max_memory: defaults.max_memory,
            registry,
            to_server,
            to_client,
            flags,
            skips,
            steps,
            variants,
            wrong_way: tags
                .iter()
                .flat_map(|tags| tags.wrong_way)
                .filter_map(|row| row.ids)
                .collect(),
            ..definition
        };
        Unfinished { definition, formulas: self.formulas, arguments, args }
    }

    fn steps<'p>(
        &mut self,
        variant: Option<usize>,
        parts: impl Iterator<Item = &'p Part>,
    ) -> Vec<Step> {
        let mut steps = Vec::new();
        for part in parts {
            let step = self.step(part, variant, steps.len());
            steps.extend(step);
        }
        steps
    }

    /// Notes where the formulas for `wanted` go, and returns how many there are.
    fn claim(&mut self, wanted: Use, variant: Option<usize>, step: usize) -> usize {
        let all = self.details.formulas.iter();
        let drafts =
            all.filter(|(of, used, _)| *used == wanted && (*of == variant || of.is_none()));
        let before = self.formulas.len();
        self.formulas.extend(
            drafts.enumerate().map(|(arg, found)| (Site { variant, step, arg }, found.2.clone())),
        );
        self.formulas.len() - before
    }

    fn step(&mut self, part: &Part, variant: Option<usize>, at: usize) -> Option<Step> {
        Some(match part.kind {
            PartKind::Field(stored, label) => {
                let mut shape = (stored.shape)(self.types);
                if let Some(&Defaulted { presence, default, ignorable }) = label.defaulted {
                    shape =
                        Shape::Defaulted { presence, default, ignorable, inner: Box::new(shape) };
                }
                Step::Field(Field {
                    index: label.index,
                    name: Some(label.name).filter(|name| !name.is_empty()),
                    doc: label.doc,
                    args: alloc::vec![Formula::PENDING; self.claim(Use::Arg(label.index), variant, at)],
                    shape,
                    min_bits: part.size.min_bits,
                    fixed: part.size.is_fixed(),
                })
            }
            PartKind::Hidden { id, point, step, .. } => {
                let mut step = step(id, point)?;
                if let Step::Checksum { sum, .. } = &mut step {
                    *sum = self.details.sums.iter().find(|sum| sum.0 == id)?.1.clone();
                    if matches!(sum, Sum::Own { .. }) {
                        self.claim(Use::Sum(id), variant, at);
                    }
                }
                step
            }
            PartKind::Let(index) => {
                self.claim(Use::Let(index), variant, at);
                Step::Let { index, formula: Formula::PENDING }
            }
            PartKind::Tag => Step::Tag(self.facts.tags().int.allowing(self.facts.tags().signed)),
            PartKind::Variants => return None,
        })
    }
}
