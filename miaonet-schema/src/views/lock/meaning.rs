//! Whether an old phrase means what a new one does.

use super::flatten::{Leaf, Row};
use crate::views::outline::{Phrase, Piece};
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

/// Where the parts that have been reached lie, on one side of a comparison.
#[derive(Clone, Default)]
pub(super) struct Places {
    /// For each path: the number of its row, and its leaves there.
    known: BTreeMap<String, (usize, Range<usize>)>,
    /// Two rows that are compared get the same number.
    rows: usize,
}

/// A phrase with places and values for its names.
pub(super) struct Meaning<'p>(Vec<Term<'p>>);

#[derive(PartialEq)]
enum Term<'p> {
    Text(String),
    Place(usize, Range<usize>),
    /// One that may change in some ways.
    Piece(&'p Piece),
}

impl Places {
    pub fn enter(&mut self, row: &Row<'_>) {
        self.rows += 1;
        for extent in &row.extents {
            self.known.entry(extent.path.clone()).or_insert((self.rows, extent.leaves.clone()));
        }
    }

    pub fn meaning<'p>(&self, phrase: &'p Phrase, leaf: &Leaf<'_>) -> Meaning<'p> {
        let place = |path: &str, part_of: fn(&Range<usize>) -> Range<usize>| match self
            .known
            .get(&leaf.resolve(path))
        {
            Some((row, leaves)) => Term::Place(*row, part_of(leaves)),
            None => Term::Text(path.into()),
        };
        let mut terms = Vec::new();
        for piece in &phrase.0 {
            let term = match piece {
                Piece::Text(text) | Piece::Named(_, text) => Term::Text(text.clone()),
                Piece::Whole(_) | Piece::Float(_) | Piece::Ids(_) | Piece::Bit(_) => {
                    Term::Text(piece.to_string())
                }
                Piece::Part(path) => place(path, Range::clone),
                Piece::Start(path) => place(path, |leaves| leaves.start..leaves.start),
                Piece::End(path) => place(path, |leaves| leaves.end..leaves.end),
                Piece::Stored(_)
                | Piece::Member(..)
                | Piece::Code(_)
                | Piece::Order(_)
                | Piece::Casts(_)
                | Piece::Widths(..) => Term::Piece(piece),
            };
            match (terms.last_mut(), term) {
                (Some(Term::Text(last)), Term::Text(text)) => last.push_str(&text),
                (_, term) => terms.push(term),
            }
        }
        Meaning(terms)
    }
}

impl Meaning<'_> {
    /// Whether `new` does the same with all that old peers send.
    pub fn is_kept_by(&self, new: &Meaning<'_>) -> bool {
        let is_kept = |pair| match pair {
            (&Term::Piece(old), &Term::Piece(new)) => piece_is_kept(old, new),
            (old, new) => old == new,
        };
        self.0.len() == new.0.len() && self.0.iter().zip(&new.0).all(is_kept)
    }
}

/// The same, for phrases that name no part.
pub(super) fn is_kept(old: &Phrase, new: &Phrase) -> bool {
    old.0.len() == new.0.len() && old.0.iter().zip(&new.0).all(|(old, new)| piece_is_kept(old, new))
}

fn piece_is_kept(old: &Piece, new: &Piece) -> bool {
    match (old, new) {
        (Piece::Stored(old), Piece::Stored(new)) => old.is_read_by(*new),
        (Piece::Member(old_name, old_at), Piece::Member(name, at)) => {
            old_name == name || old_at == at
        }
        (Piece::Code(old), Piece::Code(new)) => old.may_be(new),
        (Piece::Widths(_, Some(old)), Piece::Widths(_, Some(new))) => old == new,
        // A closed expression becomes a hook when an enum that it compares gains a variant with data.
        (Piece::Widths(old, _), Piece::Widths(new, _)) => old == new,
        // Old peers send no new variant.
        (Piece::Order(old), Piece::Order(new)) => new.iter().filter(|id| old.contains(id)).eq(old),
        (Piece::Casts(old), Piece::Casts(new)) => old.iter().all(|pair| new.contains(pair)),
        _ => old == new,
    }
}
