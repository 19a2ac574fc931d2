//! The versions of a record, and how the latest is compared with the first.

use super::WireRecord;
use crate::views::outline::{Key, Layer, Outline, Part, Phrase, Piece, Shown, short_name};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// Any change to what a word means needs a new one, and a way to read the old ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Version {
    One = 1,
    /// The same words, with [details](Shown::Detail) and the exact form of each phrase.
    Two = 2,
}

impl Version {
    pub const LATEST: Self = Self::Two;
}

impl WireRecord {
    /// What version 1 would have held, for a comparison with `other`. Corrections stay in it.
    pub(super) fn in_version_1(&self, other: &Self) -> Outline {
        let opaque = other.outline.layers().filter(|layer| layer.is(Key::Custom));
        let opaque: Vec<_> = opaque.filter_map(|layer| layer.kind.value.worded.as_text()).collect();
        let reduce = |layer: &mut Layer| {
            // A codec that has gained a `layout` is the same codec.
            if let Some(Phrase(pieces)) = layer.get(Key::Codec)
                && let [Piece::Code(path)] = &pieces[..]
                && let name = short_name(&path.0)
                && opaque.contains(&&*name)
            {
                layer.kind = Layer::new(Key::Custom, &*name).kind;
                layer.facts.retain(|fact| fact.key == Key::Args);
            }
            // Version 1 took types with the same full name for one type.
            let definition = self.outline.definition(layer);
            if let Some(first) = definition.and_then(|twin| twin.outer().get(Key::Twin)) {
                layer.kind.value = first.clone().into();
            }
            layer.facts.retain(|fact| fact.key.shown() != Shown::Detail);
            for fact in layer.facts.iter_mut().chain([&mut layer.kind]) {
                fact.value.exact.clone_from(&fact.value.worded);
            }
        };
        let mut outline = self.outline.clone();
        outline.messages.iter_mut().chain(&mut outline.types).for_each(|part| edit(part, &reduce));
        without_unused_types(&outline)
    }
}

fn edit(part: &mut Part, change: &impl Fn(&mut Layer)) {
    part.layers.iter_mut().for_each(change);
    part.parts.iter_mut().for_each(|part| edit(part, change));
}

fn without_unused_types(outline: &Outline) -> Outline {
    let (mut used, mut names) = (Vec::from_iter(&outline.messages), BTreeSet::new());
    let mut visited = 0;
    while let Some(&holder) = used.get(visited) {
        let held = holder.all_layers().into_iter().filter_map(|layer| outline.definition(layer));
        used.extend(held.filter(|definition| names.insert(&definition.name)));
        visited += 1;
    }
    let types = used.into_iter().skip(outline.messages.len()).cloned().collect();
    Outline::new(outline.messages.clone(), types)
}
