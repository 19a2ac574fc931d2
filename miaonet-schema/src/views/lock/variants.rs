//! Compares the variants of two enums.

use super::compare::{Walk, has_own_end};
use super::flatten::{Leaf, Name, Subject, join, moves, name_of};
use super::guards::Guards;
use super::meaning;
use super::rules::{self, Verdict};
use crate::layout::Interval;
use crate::views::outline::{Key, Part};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

/// A variant's IDs, or `None` for the catch-all.
fn ids(variant: &Part) -> Option<Interval> {
    variant.outer().kind.value.exact.as_ids()
}

fn with_ids(definition: &Part, wanted: Option<Interval>) -> Option<&Part> {
    definition.all(Key::Variant).find(|variant| ids(variant) == wanted)
}

/// The IDs that `variant` had in `old`: its own, unless its range has grown.
fn former_ids(variant: &Part, old: &Part) -> Option<Interval> {
    let own = ids(variant)?;
    let is_within = |range: &Interval| {
        range.first < range.last && own.contains(range.first) && own.contains(range.last)
    };
    old.all(Key::Variant).filter_map(ids).find(is_within).or(Some(own))
}

/// Each variant is known by its name, and by the type that is all that it holds.
fn names<'a>(definition: &'a Part, old: &Part) -> Vec<(Name<'a>, Option<Interval>, &'a Part)> {
    let names = definition.all(Key::Variant).flat_map(|variant| {
        let names = [name_of(variant), variant.sole_field().and_then(name_of)];
        names.into_iter().flatten().map(move |name| (name, former_ids(variant, old), variant))
    });
    names.collect()
}

impl<'a> Walk<'a> {
    pub(super) fn variants(
        &mut self,
        [old, new]: [&'a Part; 2],
        paths: [&str; 2],
        guards: &[Guards<'a>; 2],
        is_at_an_end: bool,
    ) {
        let id = |variant: &'a Part| &variant.outer().kind.value.exact;
        let members = |pair: [&'a Part; 2], names: [&str; 2]| {
            [0, 1].map(|side| {
                Subject::Members(Leaf::new(
                    pair[side],
                    join(paths[side], names[side]),
                    guards[side].clone(),
                ))
            })
        };
        let (old_names, new_names) = (names(old, old), names(new, old));
        let seen = self.seen.clone();
        for was in old.all(Key::Variant) {
            let path = join(paths[0], &was.name);
            let moved = moves(&old_names, &new_names).find(|(_, at, _)| *at == ids(was));
            let moved_to = moved.and_then(|moved| new_names.iter().find(|now| now.0 == moved.0));
            match (moved_to, new.all(Key::Variant).find(|now| former_ids(now, old) == ids(was))) {
                (Some((name, new_ids, now)), _) => {
                    let what = if let Name::OfType(name) = name {
                        format!("its `{name}`")
                    } else {
                        "it".into()
                    };
                    let effect = match with_ids(old, *new_ids).or(with_ids(old, None)) {
                        Some(other) => format!("old peers would read it as `{}`", other.name),
                        None => "old peers would refuse it as unknown".into(),
                    };
                    self.report(
                        was,
                        &path,
                        format!("{what} had ID {}, and now has {}", id(was), id(now)),
                        effect,
                    );
                }
                (None, None) => {
                    let effect = "old peers may still send it, and it would not be understood";
                    self.report(was, &path, format!("was removed (ID {})", id(was)), effect);
                }
                (None, Some(now)) => {
                    // Each packet is walked afresh, so that all that a change reaches are named.
                    if paths[0].is_empty() {
                        self.seen.clone_from(&seen);
                    }
                    if let Some(Verdict { change, effect }) =
                        rules::judge(was.outer(), now.outer(), self.version, meaning::is_kept)
                    {
                        self.report(was, &path, change, effect);
                    }
                    self.subjects(
                        members([was, now], [&was.name, &now.name]),
                        is_at_an_end || has_own_end(was),
                    );
                }
            }
        }
        let Some(catch_all) = with_ids(old, None) else { return };
        for added in new.all(Key::Variant).filter(|now| with_ids(old, ids(now)).is_none()) {
            if !self.clone().catches(members([catch_all, added], [&added.name; 2])) {
                let change = format!(
                    "is new, with the ID {} that `{}` used to take",
                    id(added),
                    catch_all.name
                );
                let effect = format!(
                    "old peers would read it as `{}`, which has other fields",
                    catch_all.name
                );
                self.report(added, &join(paths[1], &added.name), change, effect);
            }
        }
    }

    /// Whether an old catch-all reads exactly the bytes of an added variant.
    fn catches(mut self, variants: [Subject<'a>; 2]) -> bool {
        let mut rows = self.rows(&variants, false);
        self.enter(&rows);
        let [old, new] = &mut rows;
        // Unbounded bytes hold anything that has the same `len`; with `rest`, any number of fields.
        let is_blob = |leaf: &Leaf<'_>| matches!(leaf.layers, [layer] if layer.is(Key::Bytes) && layer.shown().count() == 1);
        if let Some(at) = old.leaves.iter().position(is_blob)
            && let Some(len) = old.leaves[at].layer().get(Key::Len)
            && let Some(held) = (new.leaves.len() + 1).checked_sub(old.leaves.len())
        {
            let has_same_len = |leaf: &Leaf<'_>| {
                leaf.layer()
                    .get(Key::Len)
                    .is_some_and(|own| self.is_kept([&old.leaves[at], leaf], len, own))
            };
            if old.leaves[at].layer().takes_the_rest() || held == 1 && has_same_len(&new.leaves[at])
            {
                old.remove(&BTreeSet::from([at]));
                new.remove(&(at..at + held).collect());
            }
        }
        old.extents.clear();
        self.found.clear();
        self.allows_additions = false;
        self.compare_rows(&rows, false);
        self.found.is_empty()
    }
}
