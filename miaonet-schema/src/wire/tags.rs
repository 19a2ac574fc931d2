//! An enum's IDs.

use super::*;
use crate::error::{Error, ErrorKind};
use crate::layout::{Direction, Int, Interval, KeptId, Source};

/// A derived enum.
pub trait Identified {
    /// The ID of the value's variant.
    fn tag(&self) -> i128;
}

/// What the derive saw of an enum.
#[derive(Clone, Copy)]
pub struct Tags {
    /// Its own tag.
    pub int: Int,
    pub rows: &'static [Row],
    /// The packets that a direction enum leaves out.
    pub wrong_way: &'static [Row],
    /// Whether an ID can be negative.
    pub signed: bool,
    /// Whether a field's `tag` can replace its own.
    pub replaceable: bool,
    /// Whether the tag is all that there is.
    pub bare: bool,
    /// Whether an ID was given as bytes, which only a tag like its own would keep in order.
    pub spelled: bool,
}

/// What it saw of a variant.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub doc: &'static [&'static str],
    /// `None` for the catch-all.
    pub ids: Option<Interval>,
    pub keeps_id: Option<KeptId>,
    pub discriminant: i128,
    pub direction: Direction,
}

impl Row {
    /// A variant with one ID, which is its discriminant too.
    pub const fn new(name: &'static str, id: i128, direction: Direction) -> Self {
        let ids = Some(Interval { first: id, last: id });
        Self { name, doc: &[], ids, keeps_id: None, discriminant: id, direction }
    }
}

impl Tags {
    #[track_caller]
    pub const fn check_spelling(&self, bytes: &[u8]) {
        assert!(
            self.int.is_fixed() && self.int.bits as usize == 8 * bytes.len(),
            "an ID of bytes needs a tag of just that width, such as `tag = u32` for four"
        );
    }

    /// The ID that is these `bytes` under `tag`.
    pub const fn spell(mut bytes: &[u8], tag: Int) -> i128 {
        let (mut raw, mut shift) = (0, 0);
        while let [byte, rest @ ..] = bytes {
            raw = if tag.endian.is_big() {
                raw << 8 | *byte as u128
            } else {
                raw | (*byte as u128).unbounded_shl(shift)
            };
            (bytes, shift) = (rest, shift + 8);
        }
        tag.wrap(raw)
    }

    /// The name of the variant that takes this ID, which may be the catch-all, or else nothing.
    pub const fn name_of(&self, id: i128) -> &'static str {
        if let Some(name) = name_in(self.rows, id) {
            return name;
        }
        let mut rows = self.rows;
        while let [row, rest @ ..] = rows {
            if row.ids.is_none() && name_in(self.wrong_way, id).is_none() {
                return row.name;
            }
            rows = rest;
        }
        ""
    }

    pub(super) const fn fit(&self, int: Int) -> bool {
        let mut rows = self.rows;
        while let [row, rest @ ..] = rows {
            if matches!(row.ids, Some(ids) if !(int.holds(ids.first) && int.holds(ids.last))) {
                return false;
            }
            rows = rest;
        }
        true
    }

    /// Checks the IDs of the variant at `index`. `fits_id` is whether `id()` can return them.
    #[track_caller]
    pub const fn check_id(&self, index: usize, fits_id: bool) {
        let (Some(ids), int) = (self.rows[index].ids, self.int.allowing(self.signed)) else {
            return;
        };
        assert!(ids.first <= ids.last, "this range of IDs is empty: put the lower end first");
        assert!(
            int.holds(ids.first) && int.holds(ids.last),
            "this ID does not fit the enum's tag: give the enum a wider `tag`"
        );
        assert!(
            fits_id,
            "this ID does not fit the type of `id()`: a `u32` in a registry, else that of the field that keeps it or of the enum's `tag`"
        );
    }

    /// Checks that no variant before that at `index` has any of its IDs.
    #[track_caller]
    pub const fn check_unique(&self, index: usize) {
        let Some(own) = self.rows[index].ids else { return };
        let mut earlier = self.rows.split_at(index).0;
        while let [row, rest @ ..] = earlier {
            if let Some(ids) = row.ids {
                assert!(
                    ids.last < own.first || own.last < ids.first,
                    "an earlier variant has this ID: give it another"
                );
            }
            earlier = rest;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<M: Mode>(
        &self,
        tag: &Source,
        r: &mut Reader<'_, M>,
        cells: &[Cell],
    ) -> Got<i128, M> {
        tag.get(r, cells, Role::Tag, |id| Datum::Variant(name_in(self.rows, id), id))
    }

    /// Puts the name of the variant with `id` at the front of an error's path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn within<M: Mode>(&self, result: Done<M>, id: i128) -> Done<M> {
        result.map_err(|error| M::amend(error, |error| error.within(self.name_of(id))))
    }

    /// The error for an ID that no variant takes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unknown<M: Mode>(&self, tag: &Source, id: i128, offset: usize) -> M::Error {
        M::fail(|| match name_in(self.wrong_way, id) {
            Some(name) => Error::new(ErrorKind::WrongDirection(name), offset),
            None => Error::about_number(ErrorKind::UnknownTag, id, tag.is_beyond_i128(id), offset),
        })
    }

    /// The first field of the catch-all, for an ID that no other variant takes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn other<T: Operand>(&self, id: i128) -> Option<T> {
        T::from_wide(id).filter(|_| name_in(self.wrong_way, id).is_none())
    }

    /// Checks that `id`, which the variant at `index` holds, would decode to that variant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_kept<M: Mode>(&self, w: &Writer<'_, M>, index: usize, id: i128) -> Done<M> {
        let kind = match self.rows[index].ids {
            Some(ids) => (!ids.contains(id)).then_some(ErrorKind::IdOutOfRange(id)),
            None => name_in(self.rows, id)
                .or_else(|| name_in(self.wrong_way, id))
                .map(ErrorKind::KnownId),
        };
        kind.map_or(Ok(()), |kind| Err(w.fail(kind)))
    }
}

#[inline]
const fn name_in(mut rows: &[Row], id: i128) -> Option<&'static str> {
    while let [row, rest @ ..] = rows {
        if matches!(row.ids, Some(ids) if ids.contains(id)) {
            return Some(row.name);
        }
        rows = rest;
    }
    None
}

/// The error of converting an integer to the enum `name`, which has no such ID.
#[cold]
pub fn unknown_id(name: &str, id: i128) -> Error {
    Error::from(ErrorKind::UnknownTag(id)).within(name)
}
