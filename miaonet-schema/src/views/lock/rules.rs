//! Which differences between two layers break peers, and what they would see.

use super::Version;
use crate::views::outline::{Fact, Key, Layer, Phrase, Piece, Rule, Shown, effects};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;

/// A breaking change.
pub(super) struct Verdict {
    pub change: String,
    /// What old peers would see.
    pub effect: &'static str,
}

/// Compares two layers. `is_kept` tells whether an old phrase means what a new one does.
pub(super) fn judge(
    old: &Layer,
    new: &Layer,
    version: Version,
    is_kept: impl Fn(&Phrase, &Phrase) -> bool,
) -> Option<Verdict> {
    let facts = || old.facts.iter().chain(&new.facts);
    if version == Version::One
        && let Some(fact) = facts().find(|fact| fact.key.shown() == Shown::Correction)
    {
        let change =
            "has other bytes than under the miaonet-schema that wrote the version 1 record";
        return Some(Verdict { change: change.into(), effect: fact.key.effect() });
    }
    let broken = |effect| Some(Verdict { change: describe_change(old, new), effect });
    // A list of anything that is one byte is compared with bytes, and then its items are.
    let is_bytewise = [old, new].iter().any(|layer| layer.is(Key::Bytes))
        && [old, new].iter().any(|layer| layer.is(Key::List));
    if old.kind.key != new.kind.key && !is_bytewise {
        return broken(effects::MISREAD);
    }
    if version > Version::One && new.is(Key::Custom) {
        let change = format!("is whatever `{}` writes", new.kind.value.worded.plain());
        return Some(Verdict { change, effect: effects::UNVOUCHED });
    }
    let judge_fact = |key: Key, was: Option<&Phrase>, now: Option<&Phrase>| {
        let limit = |was: Option<&Phrase>, now, is_looser: fn(Ordering) -> bool| {
            let was = was.map_or_else(|| end_of_range(old, key), |was| was.0.first().cloned());
            was.and_then(|was| compare(now, &was)).is_some_and(is_looser)
        };
        let is_harmless = match (key.rule(), was, now) {
            (Rule::Free, ..)
            | (Rule::Restricts | Rule::Least | Rule::Most | Rule::Covers, _, None)
            | (Rule::Permits, None, _) => true,
            (Rule::Least, _, Some(now)) => limit(was, now, Ordering::is_le),
            (Rule::Most, _, Some(now)) => limit(was, now, Ordering::is_ge),
            (Rule::Covers, Some(was), Some(now)) => was
                .as_ids()
                .zip(now.as_ids())
                .is_some_and(|(was, now)| now.contains(was.first) && now.contains(was.last)),
            (_, Some(was), Some(now)) => is_kept(was, now),
            (_, None, _) | (_, _, None) => false,
        };
        let stored = was.and_then(Phrase::stored).zip(now.and_then(Phrase::stored));
        match stored {
            _ if is_harmless => None,
            Some((was, now)) if was.is_reverse_of(now) => {
                broken("old peers would read it in the other byte order")
            }
            _ => broken(key.effect()),
        }
    };
    let get = |layer, key| match key {
        Key::Len | Key::Count if is_bytewise => {
            Layer::get(layer, Key::Len).or(layer.get(Key::Count))
        }
        _ => layer.get(key),
    };
    judge_fact(old.kind.key, Some(&old.kind.value.exact), Some(&new.kind.value.exact)).or_else(
        || facts().find_map(|fact| judge_fact(fact.key, get(old, fact.key), get(new, fact.key))),
    )
}

/// `new`, stored as `old` is, if both are integers and it holds all that `old` does.
pub(super) fn stored_as(new: &Layer, old: &Layer) -> Layer {
    let ends = |layer| end_of_range(layer, Key::Min).zip(end_of_range(layer, Key::Max));
    match (ends(old), ends(new)) {
        (
            Some((Piece::Whole(least), Piece::Whole(most))),
            Some((Piece::Whole(min), Piece::Whole(max))),
        ) if min <= least && most <= max => {
            Layer { kind: old.kind.clone(), facts: new.facts.clone() }
        }
        _ => new.clone(),
    }
}

/// The least or the greatest integer that `layer` can hold, which is a bound that it need not state.
fn end_of_range(layer: &Layer, key: Key) -> Option<Piece> {
    let (Key::Number, [Piece::Stored(stored)]) = (layer.kind.key, &layer.kind.value.exact.0[..])
    else {
        return None;
    };
    let range = stored.range().filter(|_| !layer.has(Key::Scaled))?;
    Some(Piece::Whole(if key == Key::Min { *range.start() } else { *range.end() }))
}

fn compare(left: &Phrase, right: &Piece) -> Option<Ordering> {
    match (&left.0[..], right) {
        ([Piece::Whole(left)], Piece::Whole(right)) => Some(left.cmp(right)),
        ([Piece::Float(left)], Piece::Float(right)) => left.partial_cmp(right),
        _ => None,
    }
}

/// In the words of a reference if those show the change, and otherwise exactly.
fn describe_change(old: &Layer, new: &Layer) -> String {
    let worded =
        |layer: &Layer| [&layer.kind].into_iter().chain(layer.shown()).map(Fact::plain).collect();
    let exact = |layer: &Layer| {
        [&layer.kind]
            .into_iter()
            .chain(&layer.facts)
            .map(|fact| fact.keyed(fact.value.exact.plain()))
            .collect()
    };
    let ways: [fn(&Layer) -> Vec<String>; 2] = [worded, exact];
    let [worded, exact] = ways.map(|way| [old, new].map(|layer| way(layer).join("; ")));
    match [&worded, &exact].into_iter().find(|[old, new]| old != new) {
        Some([old, new]) => format!("was `{old}`, and is now `{new}`"),
        None => format!("`{}` now refers to another field", worded[0]),
    }
}
