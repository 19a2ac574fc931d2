//! Walks two outlines side by side. Fields are paired by position and variants by ID; names count
//! only when they turn up in another place.

use super::Break;
use super::flatten::{Leaf, Name, Run, Side, join, name_of};
use super::rules::{self, Guards, MISREAD};
use crate::views::outline::{Key, Layer, Outline, Part, Phrase};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ptr;

pub(super) fn breaks(old: &Outline, new: &Outline) -> Vec<Break> {
    let mut walk = Walk {
        old: Side::new(old),
        new: Side::new(new),
        seen: BTreeSet::new(),
        found: Vec::new(),
        root: String::new(),
    };
    for (was, now) in old.messages.iter().zip(&new.messages) {
        walk.root = was.inner().type_name().unwrap_or_default().into();
        walk.values(Leaf::new(was, walk.root.clone()), Leaf::new(now, walk.root.clone()));
    }
    walk.found.into_iter().map(|(_, found)| found).collect()
}

#[derive(Clone)]
struct Walk<'a> {
    old: Side<'a>,
    new: Side<'a>,
    /// The pairs of layers whose contents have been compared, or are being. This ends recursion.
    seen: BTreeSet<[*const Layer; 2]>,
    /// Each break, with the declaration that it is in.
    found: Vec<(*const Part, Break)>,
    /// The name of the outermost type.
    root: String,
}

impl<'a> Walk<'a> {
    fn report(&mut self, part: &Part, path: &str, change: String, effect: impl Into<String>) {
        let is_known =
            |(at, known): &&mut (*const Part, Break)| ptr::eq(*at, part) && known.change == change;
        match self.found.iter_mut().find(is_known) {
            Some((_, known)) => known.also_at.push(path.into()),
            None => {
                let found =
                    Break { path: path.into(), change, effect: effect.into(), also_at: Vec::new() };
                self.found.push((part, found));
            }
        }
    }

    fn is_new(&mut self, old: &Layer, new: &Layer) -> bool {
        self.seen.insert([old, new])
    }

    fn values(&mut self, old: Leaf<'a>, new: Leaf<'a>) {
        let (old, new) = (self.old.run_of(old), self.new.run_of(new));
        self.runs(&old, &new);
    }

    fn runs(&mut self, old: &Run<'a>, new: &Run<'a>) {
        if old.leaves.len() != new.leaves.len() {
            return self.report_misalignment(old, new);
        }
        if let Some((_, at, path)) = moves(&old.names, &new.names).next() {
            let leaf = &old.leaves[*at];
            let depth = path.split('.').count();
            let [was, now] = [leaf, &new.leaves[*at]]
                .map(|leaf| leaf.path.splitn(depth, '.').last().unwrap_or_default());
            let effect = format!("old peers would read `{now}` as `{was}`");
            return self.report(leaf.part, path, "is in another position".into(), effect);
        }
        let pairs = || old.leaves.iter().zip(&new.leaves);
        let guarded = pairs().find_map(|(old, new)| {
            let nests = matches!(old.part.inner().kind.key, Key::Type | Key::Tuple);
            Some((old, old.guards.judge(new.guards, nests)?))
        });
        if let Some((leaf, (change, effect))) = guarded {
            self.report(leaf.part, &leaf.path, change, effect);
        }
        pairs().for_each(|(old, new)| self.leaves(old, new));
    }

    /// Names the field that came or went. All after it is out of step, so there is no more to say.
    fn report_misalignment(&mut self, old: &Run<'a>, new: &Run<'a>) {
        let has_grown = new.leaves.len() > old.leaves.len();
        let (short, long) =
            if has_grown { (&old.leaves, &new.leaves) } else { (&new.leaves, &old.leaves) };
        let is_later =
            |leaf: &Leaf<'_>, at: usize| long[at + 1..].iter().any(|later| later.path == leaf.path);
        let at = (0..short.len())
            .find(|&at| {
                is_later(&short[at], at)
                    || short[at].layers[0].kind.key != long[at].layers[0].kind.key
            })
            .unwrap_or(short.len());
        let (change, effect) = match (has_grown, at == short.len()) {
            (true, true) => {
                ("is new", "old peers would not send it, and would refuse or misread its bytes")
            }
            (true, false) => ("is new", "old peers would read it as the field that follows it"),
            (false, _) => ("was removed", "old peers would still send it and expect it"),
        };
        self.report(long[at].part, &long[at].path, change.into(), effect);
    }

    fn leaves(&mut self, old: &Leaf<'a>, new: &Leaf<'a>) {
        let (was, now) = (&old.layers[0], &new.layers[0]);
        let is_same =
            |was: &Phrase, now: &Phrase| self.old.meaning(was, old) == self.new.meaning(now, new);
        if let Some((change, effect)) = rules::judge(was, now, is_same) {
            return self.report(old.part, &old.path, change, effect);
        }
        if let (Some(old), Some(new)) = (old.contents(), new.contents()) {
            if self.is_new(was, now) {
                self.values(old, new);
            }
        } else if let (Some(was), Some(now)) =
            (self.old.outline.definition(was), self.new.outline.definition(now))
        {
            if self.is_new(was.outer(), now.outer()) {
                self.definitions([was, now], [&old.path, &new.path]);
            }
        } else {
            self.flags(old, new);
        }
    }

    fn flags(&mut self, old: &Leaf<'a>, new: &Leaf<'a>) {
        for was in old.part.all(Key::Flag) {
            let now = new.part.all(Key::Flag).find(|now| now.name == was.name);
            if let Some(now) = now.filter(|now| key(now) != key(was)) {
                let change =
                    format!("the flag `{}` was {}, and is now {}", was.name, key(was), key(now));
                self.report(was, &old.path, change, "old peers would see another flag, or none");
            }
        }
    }

    /// Compares two types that are more than a group of fields.
    fn definitions(&mut self, [old, new]: [&'a Part; 2], paths: [&str; 2]) {
        if old.is(Key::Enum) != new.is(Key::Enum) {
            return self.report(
                old,
                paths[0],
                "changed between a struct and an enum".into(),
                MISREAD,
            );
        }
        let [was, now] = [old, new].map(|definition| Guards::default().within(definition));
        if let Some((change, effect)) = was.judge(now, true) {
            self.report(old, paths[0], change, effect);
        }
        let (was, now) = (self.old.run_within(old, paths[0]), self.new.run_within(new, paths[1]));
        self.runs(&was, &now);
        // A path starts with its packet, as that of an error does.
        let is_root = paths[0] == self.root;
        self.variants([old, new], if is_root { ["", ""] } else { paths });
    }

    fn variants(&mut self, [old, new]: [&'a Part; 2], [old_path, new_path]: [&str; 2]) {
        let with_id = |holder: &'a Part, id: &str| {
            holder.all(Key::Variant).find(|variant| key(variant) == id)
        };
        let (old_names, new_names) = (variant_names(old), variant_names(new));
        let seen = self.seen.clone();
        for was in old.all(Key::Variant) {
            let (id, path) = (key(was), join(old_path, &was.name));
            let moved = moves(&old_names, &new_names).find(|(_, at, _)| *at == id);
            let moved_to = moved.and_then(|moved| new_names.iter().find(|now| now.0 == moved.0));
            match (moved_to, with_id(new, id)) {
                (Some((name, new_id, ())), _) => {
                    let what = if let Name::OfType(name) = name {
                        format!("its `{name}`")
                    } else {
                        "it".into()
                    };
                    let effect = match with_id(old, new_id).or(with_id(old, Layer::CATCH_ALL)) {
                        Some(other) => format!("old peers would read it as `{}`", other.name),
                        None => "old peers would refuse it as unknown".into(),
                    };
                    self.report(
                        was,
                        &path,
                        format!("{what} had ID {id}, and now has {new_id}"),
                        effect,
                    );
                }
                (None, None) => {
                    let change = format!("was removed (ID {id})");
                    self.report(
                        was,
                        &path,
                        change,
                        "old peers may still send it, and it would not be understood",
                    );
                }
                (None, Some(now)) => {
                    // Each packet is walked afresh, so that all that a change reaches are named.
                    if old_path.is_empty() {
                        self.seen.clone_from(&seen);
                    }
                    if let Some((change, effect)) =
                        rules::judge(was.outer(), now.outer(), Phrase::eq)
                    {
                        self.report(was, &path, change, effect);
                    }
                    let was = self.old.run_within(was, &path);
                    let now = self.new.run_within(now, &join(new_path, &now.name));
                    self.runs(&was, &now);
                }
            }
        }
        let Some(catch_all) = with_id(old, Layer::CATCH_ALL) else { return };
        for added in new.all(Key::Variant).filter(|now| with_id(old, key(now)).is_none()) {
            let paths = [join(old_path, &added.name), join(new_path, &added.name)];
            if !self.clone().catches(catch_all, added, &paths) {
                let change = format!(
                    "is new, with the ID {} that `{}` used to take",
                    key(added),
                    catch_all.name
                );
                let effect = format!(
                    "old peers would read it as `{}`, which has other fields",
                    catch_all.name
                );
                self.report(added, &paths[1], change, effect);
            }
        }
    }

    /// Whether the old `catch_all` reads exactly the bytes of the `added` variant.
    fn catches(mut self, catch_all: &'a Part, added: &'a Part, paths: &[String; 2]) -> bool {
        let (mut old, mut new) =
            (self.old.run_within(catch_all, &paths[0]), self.new.run_within(added, &paths[1]));
        // Unbounded bytes hold anything that has the same `len`; with `rest`, any number of fields.
        let blob = old.leaves.iter().enumerate().find_map(|(at, leaf)| match leaf.layers {
            [layer] if layer.kind.key == Key::Bytes && layer.facts.len() == 1 => {
                Some((at, layer.get(Key::Len)?))
            }
            _ => None,
        });
        if let Some((at, len)) = blob
            && let Some(held) = (new.leaves.len() + 1).checked_sub(old.leaves.len())
        {
            let has_same_len = |leaf: &Leaf<'_>| {
                let own = leaf.layers[0].get(Key::Len).map(|own| self.new.meaning(own, leaf));
                own == Some(self.old.meaning(len, &old.leaves[at]))
            };
            if len.as_str() == "rest" || held == 1 && has_same_len(&new.leaves[at]) {
                old.leaves.remove(at);
                new.leaves.drain(at..at + held);
            }
        }
        old.names.clear();
        self.found.clear();
        self.runs(&old, &new);
        self.found.is_empty()
    }
}

/// A variant's ID, or a flag's bits.
fn key(part: &Part) -> &str {
    part.outer().kind.value.as_str()
}

/// Each variant is known by its name, and by the type that is all that it holds.
fn variant_names(definition: &Part) -> Vec<(Name<'_>, &str, ())> {
    let names = definition.all(Key::Variant).flat_map(|variant| {
        let names = [name_of(variant), variant.sole_field().and_then(name_of)];
        names.into_iter().flatten().map(|name| (name, key(variant), ()))
    });
    names.collect()
}

/// The old entries whose name has left its place and turned up in a new one. A name that has only
/// left was changed, which is harmless.
fn moves<'n, 'a, P: PartialEq, T>(
    old: &'n [(Name<'a>, P, T)],
    new: &'n [(Name<'a>, P, T)],
) -> impl Iterator<Item = &'n (Name<'a>, P, T)> {
    let lacks = |list: &[(Name<'a>, P, T)], (name, place, _): &(Name<'a>, P, T)| {
        !list.iter().any(|entry| entry.0 == *name && entry.1 == *place)
    };
    old.iter().filter(move |was| {
        lacks(new, was) && new.iter().any(|now| now.0 == was.0 && lacks(old, now))
    })
}
