//! What the types around a value do to it, which flattening would otherwise lose.

use super::meaning::is_kept;
use super::rules::Verdict;
use crate::views::outline::{Key, Layer, Outline, Part, Phrase};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Default)]
pub(super) struct Guards<'a> {
    /// Version 1 says only that there is one.
    validators: Vec<Option<&'a Phrase>>,
    codecs: Vec<&'a Phrase>,
    max_depth: Option<i128>,
    /// How many pointers it is behind.
    boxes: i128,
    /// The `max_memory` of the outermost type in its row.
    outer_max_memory: Option<i128>,
    /// The type that declares it.
    owner: Option<&'a Layer>,
    /// Whether the facts of `owner` have been judged further out.
    is_owner_judged: bool,
    /// Whether it is the integer of a newtype that a `repr` further out stores.
    pub has_outer_repr: bool,
}

fn max_memory(definition: &Layer) -> i128 {
    whole(definition, Key::MaxMemory).unwrap_or(Outline::USUAL_MAX_MEMORY)
}

fn whole(layer: &Layer, key: Key) -> Option<i128> {
    layer.get(key)?.as_whole()
}

impl<'a> Guards<'a> {
    /// Those of a value whose outermost layer is `layer`.
    pub fn under(mut self, layer: &'a Layer) -> Self {
        self.codecs.extend(layer.get(Key::Codec));
        self.boxes = self.boxes.saturating_add(whole(layer, Key::Boxed).unwrap_or(0));
        self
    }

    /// Those of the fields of `definition`.
    pub fn within(mut self, definition: &'a Part) -> Self {
        let own = definition.outer();
        let validator =
            own.facts.iter().find(|fact| fact.key == Key::Validate).map(|fact| &fact.value);
        self.validators
            .extend(validator.map(|function| (!function.is_exact()).then_some(&function.exact)));
        self.max_depth = self.max_depth.into_iter().chain(whole(own, Key::MaxDepth)).min();
        self.outer_max_memory.get_or_insert(max_memory(own));
        Self { owner: Some(own), is_owner_judged: false, ..self }
    }

    /// What is left to judge further in, once these have been judged.
    pub fn inherited(&self) -> Self {
        Self { owner: self.owner, is_owner_judged: true, ..Self::default() }
    }

    fn bits(&self) -> Option<&Phrase> {
        self.owner?.get(Key::Bits)
    }

    pub fn is_in_bits(&self) -> bool {
        self.bits().is_some()
    }

    /// `nests` is whether the value holds derived types, without which depth means nothing.
    /// `may_reach_the_limit` is asked only if it has come to lie deeper.
    pub fn judge(
        &self,
        new: &Self,
        nests: bool,
        may_reach_the_limit: impl FnOnce() -> bool,
    ) -> Option<Verdict> {
        let verdict = |key: Key, change: String| Some(Verdict { change, effect: key.effect() });
        let lowered = |key: Key, limits: Option<(i128, i128)>| {
            let (was, now) = limits.filter(|(was, now)| now < was)?;
            verdict(key, format!("`{}` was {was}, and is now {now}", key.word()))
        };
        let functions =
            |guards: &Self| guards.validators.iter().flatten().copied().collect::<Vec<_>>();
        let judges_owners = !(self.is_owner_judged && new.is_owner_judged);
        let owners = self.owner.zip(new.owner).filter(|_| judges_owners);
        let depth = |guards: &Self| guards.max_depth.unwrap_or(Outline::USUAL_MAX_DEPTH);
        if let Some((was, now)) = replaced(&self.codecs, &new.codecs) {
            verdict(Key::Codec, format!("its codec was `{was}`, and is now `{now}`"))
        } else if new.validators.len() > self.validators.len() {
            verdict(Key::Validate, "a `validate` function now checks it".into())
        } else if let Some((was, now)) = replaced(&functions(self), &functions(new)) {
            verdict(
                Key::Validate,
                format!("its `validate` function was `{was}`, and is now `{now}`"),
            )
        } else if judges_owners && self.bits() != new.bits() {
            verdict(Key::Bits, "its type has gained or lost `bits`, or changed their order".into())
        } else if new.boxes > self.boxes && may_reach_the_limit() {
            verdict(
                Key::Boxed,
                "is behind one more pointer, which counts towards `max_depth`".into(),
            )
        } else {
            lowered(Key::MaxDepth, nests.then(|| (depth(self), depth(new))))
                .or_else(|| {
                    lowered(Key::MaxMemory, self.outer_max_memory.zip(new.outer_max_memory))
                })
                .or_else(|| {
                    lowered(
                        Key::MaxMemory,
                        owners.map(|(old, new)| (max_memory(old), max_memory(new))),
                    )
                })
        }
    }
}

/// A piece of the user's code, and another that has taken its place.
fn replaced(old: &[&Phrase], new: &[&Phrase]) -> Option<(String, String)> {
    let gone = old.iter().find(|old| !new.iter().any(|new| is_kept(old, new)))?;
    let come = new.iter().find(|new| !old.iter().any(|old| is_kept(old, new)))?;
    Some((gone.plain(), come.plain()))
}

/// Whether values of `part` can nest without end, or those of any type beyond its `max_depth`.
pub(super) fn may_reach_the_limit(outline: &Outline, part: &Part) -> bool {
    let mut depths = Depths { outline, known: BTreeMap::new() };
    depths.of(part).is_none()
        || outline.types.iter().any(|definition| {
            let limit =
                whole(definition.outer(), Key::MaxDepth).unwrap_or(Outline::USUAL_MAX_DEPTH);
            depths.of(definition).is_some_and(|depth| depth > limit)
        })
}

/// How many lists and pointers may lie around a derived type; `None` if there is no end to them.
struct Depths<'a> {
    outline: &'a Outline,
    known: BTreeMap<&'a str, Option<i128>>,
}

impl Depths<'_> {
    fn of(&mut self, part: &Part) -> Option<i128> {
        let mut deepest = 0;
        for member in &part.parts {
            deepest = deepest.max(self.of(member)?);
        }
        if let Some(definition) = self.outline.definition(part.inner()) {
            if !self.known.contains_key(&*definition.name) {
                // To meet it again before it is known is to find that it holds itself.
                self.known.insert(&definition.name, None);
                let depth = self.of(definition);
                self.known.insert(&definition.name, depth);
            }
            deepest = self.known[&*definition.name]?;
        }
        let nests = part.all_layers().iter().any(|layer| layer.is(Key::Type));
        let levels = |layer: &Layer| {
            whole(layer, Key::Boxed)
                .unwrap_or(0)
                .saturating_add((nests && layer.is(Key::List)).into())
        };
        Some(part.layers.iter().map(levels).fold(deepest, i128::saturating_add))
    }
}
