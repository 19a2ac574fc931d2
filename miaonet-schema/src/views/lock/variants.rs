//! Compares the variants of two enums.

use super::compare::{Walk, has_own_end};
use super::flatten::{Leaf, Name, Subject, join, moves, name_of};
use super::guards::Guards;
use super::meaning;
use super::rules::{self, Verdict};
use crate::layout::Interval;
use crate::views::outline::{Key, Part, index_by};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

/// A variant's first and last ID, or `None` for the catch-all.
type Ids = Option<(i128, i128)>;

fn ids(variant: &Part) -> Ids {
    variant.outer().kind.value.exact.as_ids().map(|Interval { first, last }| (first, last))
}

/// The IDs that `variant` had: its own, unless it has grown from one of the `old_ranges`.
fn former_ids(variant: &Part, old_ranges: &[(i128, i128)]) -> Ids {
    let own @ (least, most) = ids(variant)?;
    old_ranges.iter().copied().find(|&(first, last)| least <= first && last <= most).or(Some(own))
}

/// Each variant is known by its name, and by the type that is all that it holds.
fn names<'a>(definition: &'a Part, old_ranges: &[(i128, i128)]) -> Vec<(Name<'a>, Ids, &'a Part)> {
    let names = definition.all(Key::Variant).flat_map(|variant| {
        let names = [name_of(variant), variant.sole_field().and_then(name_of)];
        names
            .into_iter()
            .flatten()
            .map(move |name| (name, former_ids(variant, old_ranges), variant))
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
        let old_ranges: Vec<_> =
            old.all(Key::Variant).filter_map(ids).filter(|(first, last)| first < last).collect();
        let [old_names, new_names] = [old, new].map(|definition| names(definition, &old_ranges));
        let old_by_ids = index_by(old.all(Key::Variant), |was| ids(was));
        let new_by_ids = index_by(new.all(Key::Variant), |now| former_ids(now, &old_ranges));
        let new_by_name = index_by(&new_names, |(name, ..)| *name);
        let moved_from = index_by(moves(&old_names, &new_names), |(_, ids, _)| *ids);
        let seen_before_packets = paths[0].is_empty().then(|| self.seen.clone());
        for was in old.all(Key::Variant) {
            let path = join(paths[0], &was.name);
            let moved_to = moved_from.get(&ids(was)).map(|(name, ..)| new_by_name[name]);
            match (moved_to, new_by_ids.get(&ids(was)).copied()) {
                (Some((name, new_ids, now)), _) => {
                    let what = if let Name::OfType(name) = name {
                        format!("its `{name}`")
                    } else {
                        "it".into()
                    };
                    let effect = match old_by_ids.get(new_ids).or(old_by_ids.get(&None)) {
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
                    if let Some(seen) = &seen_before_packets {
                        self.seen.clone_from(seen);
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
        let Some(&catch_all) = old_by_ids.get(&None) else { return };
        for added in new.all(Key::Variant).filter(|now| !old_by_ids.contains_key(&ids(now))) {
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
