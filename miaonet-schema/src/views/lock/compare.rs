//! Walks two outlines side by side. Fields are paired by position and variants by ID; names count
//! only when they turn up in another place.

use super::flatten::{Extent, Flattener, Leaf, Row, Subject, moves};
use super::guards::{self, Guards};
use super::meaning::Places;
use super::rules::{self, Verdict};
use super::{Break, Version, additions};
use crate::views::outline::{Key, Layer, Outline, Part, Phrase, effects};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ptr;

/// `version` is that of the words in both.
pub(super) fn breaks(old: &Outline, new: &Outline, version: Version) -> Vec<Break> {
    let byte = Flattener::byte();
    let mut walk = Walk {
        version,
        outlines: [old, new],
        places: Default::default(),
        byte: &byte,
        seen: BTreeSet::new(),
        found: Vec::new(),
        retyped: Vec::new(),
        root: String::new(),
        allows_additions: true,
    };
    for (was, now) in old.messages.iter().zip(&new.messages) {
        walk.root = was.inner().type_name().unwrap_or_default().into();
        let message = |part| Subject::Value(Leaf::new(part, walk.root.clone(), Guards::default()));
        walk.subjects([was, now].map(message), true);
    }
    walk.report_swapped_types();
    walk.found.into_iter().map(|(_, found)| found).collect()
}

/// In each pair, the old comes before the new. `is_at_an_end` is always whether a region ends
/// where the things compared do.
#[derive(Clone)]
pub(super) struct Walk<'a> {
    pub version: Version,
    outlines: [&'a Outline; 2],
    pub places: [Places; 2],
    byte: &'a Part,
    /// The pairs of layers whose contents have been compared, or are being. This ends recursion.
    pub seen: BTreeSet<([*const Layer; 2], bool)>,
    /// Each break, with the declaration that it is in.
    pub found: Vec<(*const Part, Break)>,
    /// Each field whose type has another name, with both names.
    retyped: Vec<(Extent<'a>, [&'a str; 2])>,
    /// The name of the outermost type.
    root: String,
    pub allows_additions: bool,
}

impl<'a> Walk<'a> {
    pub fn report(&mut self, part: &Part, path: &str, change: String, effect: impl Into<String>) {
        let is_known =
            |(at, known): &&mut (*const Part, Break)| ptr::eq(*at, part) && known.change == change;
        // In a type that holds itself, the shortest way to a field is enough.
        let is_through = |long: &str, short: &str| {
            let holder = &short[..short.rfind('.').map_or(short.len(), |dot| dot + 1)];
            long.len() > short.len()
                && long.starts_with(holder)
                && long.ends_with(&short[holder.len()..])
                && holder != short
        };
        match self.found.iter_mut().find(is_known) {
            Some((_, known)) if is_through(&known.path, path) => known.path = path.into(),
            Some((_, known)) if is_through(path, &known.path) => {}
            Some((_, known)) => known.also_at.push(path.into()),
            None => {
                let found =
                    Break { path: path.into(), change, effect: effect.into(), also_at: Vec::new() };
                self.found.push((part, found));
            }
        }
    }

    pub fn rows(&self, subjects: &[Subject<'a>; 2], unrolls: bool) -> [Row<'a>; 2] {
        [0, 1].map(|side| {
            Flattener::row(self.outlines[side], self.byte, subjects[side].clone(), unrolls)
        })
    }

    /// Lines two things up, with arrays as their items if nothing else does it, and compares them.
    pub fn subjects(&mut self, subjects: [Subject<'a>; 2], is_at_an_end: bool) {
        let lined_up = |unrolls| {
            let [old, mut new] = self.rows(&subjects, unrolls);
            if self.allows_additions
                && let Some(added) = additions::find(&old, &new, is_at_an_end)
            {
                new.remove(&added);
            }
            [old, new]
        };
        let is_alike = |[old, new]: &[Row<'_>; 2]| {
            let kind = |leaf: &Leaf<'_>| {
                if leaf.layer().is(Key::Bytes) { Key::List } else { leaf.layer().kind.key }
            };
            old.leaves.iter().map(kind).eq(new.leaves.iter().map(kind))
        };
        let whole = lined_up(false);
        let unrolled = (!is_alike(&whole)).then(|| lined_up(true)).filter(is_alike);
        let rows = unrolled.unwrap_or(whole);
        self.enter(&rows);
        self.compare_rows(&rows, is_at_an_end);
    }

    pub fn enter(&mut self, rows: &[Row<'a>; 2]) {
        self.places.iter_mut().zip(rows).for_each(|(places, row)| places.enter(row));
    }

    pub fn compare_rows(&mut self, [old, new]: &[Row<'a>; 2], is_at_an_end: bool) {
        if old.leaves.len() != new.leaves.len() {
            return self.report_misalignment(old, new);
        }
        if let Some(&(_, Some(at), path)) = moves(&old.names(), &new.names()).next() {
            let leaf = &old.leaves[at];
            let depth = path.split('.').count();
            let [was, now] = [leaf, &new.leaves[at]]
                .map(|leaf| leaf.path.splitn(depth, '.').last().unwrap_or_default());
            let effect = format!("old peers would read `{now}` as `{was}`");
            return self.report(leaf.part, path, "is in another position".into(), effect);
        }
        self.note_retyped(old, new);
        let mut reported = BTreeSet::new();
        for (old, new) in old.leaves.iter().zip(&new.leaves) {
            let nests = matches!(old.part.inner().kind.key, Key::Type | Key::Tuple);
            let is_deep = || guards::may_reach_the_limit(self.outlines[1], new.part);
            // One type's guards are those of all its fields.
            if let Some(Verdict { change, effect }) = old.guards.judge(&new.guards, nests, is_deep)
                && reported.insert(change.clone())
            {
                self.report(old.part, &old.path, change, effect);
            }
        }
        let end = additions::end_of_data(old);
        for (index, (old, new)) in old.leaves.iter().zip(&new.leaves).enumerate() {
            self.leaves([old, new], is_at_an_end && index + 1 == end);
        }
    }

    /// Notes each field whose leaves now belong to a type of another name.
    fn note_retyped(&mut self, old: &Row<'a>, new: &Row<'a>) {
        let span = |extent: &Extent<'_>| (extent.leaves.start, extent.leaves.end);
        let typed = |extent: &Extent<'a>| Some((span(extent), extent.part.inner().type_name()?));
        let [before, after]: [BTreeSet<_>; 2] =
            [old, new].map(|row| row.extents.iter().filter_map(typed).collect());
        let mut arrived = BTreeMap::<_, Vec<_>>::new();
        for (at, now) in new.extents.iter().filter_map(typed).filter(|now| !before.contains(now)) {
            arrived.entry(at).or_default().push(now);
        }
        for field in old.extents.iter().filter(|field| !field.leaves.is_empty()) {
            if let Some((at, was)) = typed(field).filter(|was| !after.contains(was)) {
                let here = arrived.get(&at).into_iter().flatten();
                self.retyped.extend(here.map(|&now| (field.clone(), [was, now])));
            }
        }
    }

    /// A type whose name has only gone was renamed. One whose name turns up in another place was swapped.
    fn report_swapped_types(&mut self) {
        let retyped = core::mem::take(&mut self.retyped);
        let arrived: BTreeSet<_> = retyped.iter().map(|(_, [_, now])| now).collect();
        for (field, [was, now]) in &retyped {
            if arrived.contains(was) {
                let change = format!("was a `{was}`, and is now a `{now}`");
                self.report(
                    field.part,
                    &field.path,
                    change,
                    format!("old peers would send a `{was}`, and read one"),
                );
            }
        }
    }

    /// Names the field that came or went. All after it is out of step, so there is no more to say.
    fn report_misalignment(&mut self, old: &Row<'a>, new: &Row<'a>) {
        let has_grown = new.leaves.len() > old.leaves.len();
        let (short, long) =
            if has_grown { (&old.leaves, &new.leaves) } else { (&new.leaves, &old.leaves) };
        let last_place: BTreeMap<_, _> = long.iter().map(|leaf| &leaf.path).zip(0..).collect();
        let is_later =
            |leaf: &Leaf<'_>, at: usize| last_place.get(&leaf.path).is_some_and(|last| *last > at);
        let at = (0..short.len())
            .find(|&at| {
                is_later(&short[at], at) || !short[at].layer().is(long[at].layer().kind.key)
            })
            .unwrap_or(short.len());
        let is_last = short[at..].iter().all(|leaf| leaf.layer().is(Key::Padding));
        let (change, effect) = match (has_grown, is_last) {
            (true, true) => {
                ("is new", "old peers would not send it, and would refuse or misread its bytes")
            }
            (true, false) => ("is new", "old peers would read it as the field that follows it"),
            (false, _) => ("was removed", "old peers would still send it and expect it"),
        };
        self.report(long[at].part, &long[at].path, change.into(), effect);
    }

    /// Whether a phrase of the old leaf means what one of the new leaf does.
    pub fn is_kept(&self, [old, new]: [&Leaf<'_>; 2], was: &Phrase, now: &Phrase) -> bool {
        self.places[0].meaning(was, old).is_kept_by(&self.places[1].meaning(now, new))
    }

    fn leaves(&mut self, pair @ [old, new]: [&Leaf<'a>; 2], is_at_an_end: bool) {
        let [was, now] = pair.map(Leaf::layer);
        let stored = if old.guards.has_outer_repr { &rules::stored_as(now, was) } else { now };
        if let Some(Verdict { change, effect }) =
            rules::judge(was, stored, self.version, |was, now| self.is_kept(pair, was, now))
        {
            return self.report(old.part, &old.path, change, effect);
        }
        if now.has(Key::Unique) && self.key_len(1, new) < self.key_len(0, old) {
            self.report(
                old.part,
                &old.path,
                "less of each item is now its key".into(),
                Key::Map.effect(),
            );
        }
        if let (Some(old), Some(new)) = (old.contents(self.byte), new.contents(self.byte)) {
            let is_at_an_end = was.ends_its_contents(is_at_an_end);
            if self.seen.insert(([was, now], is_at_an_end)) {
                self.subjects([old, new].map(Subject::Value), is_at_an_end);
            }
        } else if let (Some(old_type), Some(new_type)) =
            (self.outlines[0].definition(was), self.outlines[1].definition(now))
        {
            // Under a `repr` a newtype is judged otherwise than elsewhere.
            let layers =
                if was.has(Key::Repr) { [was, now] } else { [old_type.outer(), new_type.outer()] };
            if self.seen.insert((layers.map(ptr::from_ref), is_at_an_end)) {
                self.definitions([old_type, new_type], pair, is_at_an_end);
            }
        } else {
            self.flags(old, new);
        }
    }

    /// How many values make the key of a map, or `usize::MAX` for all of an item.
    fn key_len(&self, side: usize, list: &Leaf<'a>) -> usize {
        let count = |leaf| {
            Flattener::row(self.outlines[side], self.byte, Subject::Value(leaf), true).leaves.len()
        };
        match (list.part.parts.first(), list.contents(self.byte)) {
            (Some(key), Some(entry)) if list.layer().has(Key::Map) => {
                let key = count(Leaf::new(key, String::new(), Guards::default()));
                if key == count(entry) { usize::MAX } else { key }
            }
            _ => usize::MAX,
        }
    }

    fn flags(&mut self, old: &Leaf<'a>, new: &Leaf<'a>) {
        let bits = |flag: &'a Part| &flag.outer().kind.value.exact;
        for was in old.part.all(Key::Flag) {
            let now = new.part.all(Key::Flag).find(|now| now.name == was.name);
            if let Some(now) = now.filter(|now| bits(now) != bits(was)) {
                let change =
                    format!("the flag `{}` was {}, and is now {}", was.name, bits(was), bits(now));
                self.report(was, &old.path, change, Key::Flag.effect());
            }
        }
    }

    /// Compares two types that are more than a group of fields.
    fn definitions(
        &mut self,
        pair @ [old, new]: [&'a Part; 2],
        leaves: [&Leaf<'a>; 2],
        is_at_an_end: bool,
    ) {
        let paths = leaves.map(|leaf| &*leaf.path);
        if old.is(Key::Enum) != new.is(Key::Enum) {
            return self.report(
                old,
                paths[0],
                "changed between a struct and an enum".into(),
                effects::MISREAD,
            );
        }
        let [was, now] = pair.map(|definition| Guards::default().within(definition));
        if let Some(Verdict { change, effect }) = was.judge(&now, true, || false) {
            self.report(old, paths[0], change, effect);
        }
        let mut guards = [was, now].map(|guards| guards.inherited());
        guards[0].has_outer_repr =
            leaves[0].layer().has(Key::Repr) || leaves[0].guards.has_outer_repr;
        let is_at_an_end = is_at_an_end || has_own_end(old);
        let members = [0, 1].map(|side| {
            Subject::Members(Leaf::new(pair[side], paths[side].into(), guards[side].clone()))
        });
        self.subjects(members, is_at_an_end && old.is(Key::Struct));
        // A path starts with its packet, as that of an error does.
        let paths = if paths[0] == self.root { ["", ""] } else { paths };
        self.variants(pair, paths, &guards, is_at_an_end);
    }
}

/// Whether a region ends where this type or variant does, whatever holds it.
pub(super) fn has_own_end(holder: &Part) -> bool {
    holder.members().any(|part| part.outer().ends_its_type())
}
