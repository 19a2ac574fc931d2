//! Finds the new fields that are absent from all that old peers send.

use super::flatten::{Leaf, Row};
use crate::views::outline::{Key, Piece};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// The leaves of `new` that are such, if they account for all that it has more than `old`.
/// `is_at_an_end` is whether a region ends where the rows do.
pub(super) fn find(old: &Row<'_>, new: &Row<'_>, is_at_an_end: bool) -> Option<BTreeSet<usize>> {
    let extra = new.leaves.len().checked_sub(old.leaves.len())?;
    let mut added = BTreeSet::new();
    for (index, leaf) in new.leaves.iter().enumerate() {
        if added.len() < extra
            && let Some((slot, bit)) = presence_bit(leaf, new)
            && is_spare(old, slot - added.range(..slot).count(), bit)
        {
            added.insert(index);
        }
    }
    let last: Vec<_> = (0..end_of_data(new)).rev().filter(|index| !added.contains(index)).collect();
    for &index in last.get(..extra - added.len())? {
        if !is_at_an_end || !new.leaves[index].layer().is_when_bytes_remain() {
            return None;
        }
        added.insert(index);
    }
    Some(added)
}

/// How many leaves come before any last checksum, for which what runs to the end leaves room.
pub(super) fn end_of_data(row: &Row<'_>) -> usize {
    let is_trailer =
        |leaf: &Leaf<'_>| leaf.layer().is(Key::Checksum) && !leaf.layer().has(Key::Over);
    row.leaves.len() - usize::from(row.leaves.last().is_some_and(is_trailer))
}

/// The leaf of the slot, and the bit, if `leaf` is there just when that is set.
fn presence_bit(leaf: &Leaf<'_>, row: &Row<'_>) -> Option<(usize, u32)> {
    match &leaf.layer().kind.value.exact.0[..] {
        [Piece::Text(when), Piece::Part(slot), Piece::Bit(bit)]
            if leaf.layer().is(Key::Optional) && when == "when " =>
        {
            Some((row.extent(&leaf.resolve(slot))?.leaves.start, *bit))
        }
        _ => None,
    }
}

/// Whether the leaf at `slot` is a slot whose `bit` is always written as 0.
fn is_spare(row: &Row<'_>, slot: usize, bit: u32) -> bool {
    let takes_it = |leaf: &Leaf<'_>| {
        let is_the_slot = |name| {
            row.extent(&leaf.resolve(name)).is_some_and(|extent| extent.leaves.start == slot)
        };
        let facts = leaf
            .part
            .all_layers()
            .into_iter()
            .flat_map(|layer| layer.facts.iter().chain([&layer.kind]));
        facts.map(|fact| &fact.value.exact.0).any(|pieces| {
            pieces.iter().enumerate().any(|(index, piece)| {
                matches!(piece, Piece::Part(name) if is_the_slot(name))
                    && !matches!(pieces.get(index + 1), Some(Piece::Bit(other)) if *other != bit)
            })
        })
    };
    row.leaves.get(slot).is_some_and(|leaf| leaf.layer().is(Key::Slot))
        && !row.leaves.iter().any(takes_it)
}
