//! Which differences in a fact break peers, and what they would see.

use crate::views::outline::{Key, Layer, Part, Phrase};
use crate::wire::DEFAULT_MAX_DEPTH;
use alloc::format;
use alloc::string::String;
use core::cmp::Ordering;

/// A breaking change, and what old peers would see.
pub(super) type Verdict = (String, &'static str);

const REFUSED: &str = "old peers may send values that are now refused";
pub(super) const MISREAD: &str = "old peers would misread it and all that follows";

/// What the types around a value may refuse.
#[derive(Clone, Copy, Default)]
pub(super) struct Guards {
    validators: usize,
    max_depth: Option<u32>,
}

impl Guards {
    pub fn within(self, definition: &Part) -> Self {
        let own = definition.outer();
        let max_depth = own.get(Key::MaxDepth).and_then(|depth| depth.as_str().parse().ok());
        Self {
            validators: self.validators + usize::from(own.get(Key::Validate).is_some()),
            max_depth: self.max_depth.into_iter().chain(max_depth).min(),
        }
    }

    /// `nests` is whether the value holds derived types, without which depth means nothing.
    pub fn judge(self, new: Self, nests: bool) -> Option<Verdict> {
        let [was, now] = [self, new].map(|guards| guards.max_depth.unwrap_or(DEFAULT_MAX_DEPTH));
        if new.validators > self.validators {
            Some(("a `validate` function now checks it".into(), REFUSED))
        } else {
            (nests && now < was)
                .then(|| (format!("`max_depth` was {was}, and is now {now}"), REFUSED))
        }
    }
}

/// Compares two layers. `is_same` tells whether an old phrase means what a new one does.
pub(super) fn judge(
    old: &Layer,
    new: &Layer,
    is_same: impl Fn(&Phrase, &Phrase) -> bool,
) -> Option<Verdict> {
    let changed = |key, was: &Phrase, now: &Phrase| {
        let [old, new] = [old, new].map(describe);
        let change = if old == new {
            format!("`{old}` now refers to another field")
        } else {
            format!("was `{old}`, and is now `{new}`")
        };
        let is_reversed = was.as_str().replace("le", "be") == now.as_str().replace("le", "be");
        let reversed = "old peers would read it in the other byte order";
        Some((change, if is_reversed && was != now { reversed } else { effect(key) }))
    };
    let (was, now, none) = (&old.kind, &new.kind, Phrase::default());
    if was.key != now.key {
        return changed(Key::Number, &none, &none);
    }
    // A type is compared by its definition, and a variant is found by its ID.
    if !matches!(was.key, Key::Type | Key::Variant) && !is_same(&was.value, &now.value) {
        return changed(was.key, &was.value, &now.value);
    }
    old.facts.iter().chain(&new.facts).find_map(|fact| {
        let (was, now) = (old.get(fact.key), new.get(fact.key));
        let is_harmless = match (fact.key, was, now) {
            (key, _, None) => effect(key) == REFUSED,
            (_, None, _) => false,
            (Key::Min, Some(was), Some(now)) => compare(now, was).is_some_and(Ordering::is_le),
            (Key::Max | Key::MaxUtf16, Some(was), Some(now)) => {
                compare(now, was).is_some_and(Ordering::is_ge)
            }
            (_, Some(was), Some(now)) => is_same(was, now),
        };
        if is_harmless {
            None
        } else {
            changed(fact.key, was.unwrap_or(&none), now.unwrap_or(&none))
        }
    })
}

fn describe(layer: &Layer) -> String {
    Phrase(format!("{layer}")).plain()
}

fn compare(left: &Phrase, right: &Phrase) -> Option<Ordering> {
    let (left, right) = (left.as_str(), right.as_str());
    match (left.parse::<i128>(), right.parse()) {
        (Ok(left), Ok(right)) => Some(left.cmp(&right)),
        _ => left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?),
    }
}

fn effect(key: Key) -> &'static str {
    match key {
        Key::Min | Key::Max | Key::MaxUtf16 | Key::NonZero | Key::Char | Key::Unique => REFUSED,
        Key::Direction => {
            "old and new peers would disagree on who may send it, and refuse it from the other"
        }
        Key::Optional => "old peers would expect it when it is absent, or miss it when it is there",
        Key::Len | Key::Count | Key::Until | Key::Pad | Key::Aligned => {
            "old peers would look for its end in the wrong place"
        }
        Key::Text => "old peers would read other characters, or refuse the text",
        Key::Tag => "old peers would take it for another variant",
        Key::Magic | Key::Checksum | Key::Check => "old peers would refuse the message",
        Key::Custom => "nothing shows that old peers would read it: give the codec a `layout`",
        _ => MISREAD,
    }
}
