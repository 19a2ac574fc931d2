//! What a dissector shows. For other targets these do nothing.

use super::body::{Body, INDEX};
use crate::plan::{Expr, Item, ItemId, Note, Shown, Stmt, TypeId};
use miaonet_schema::Role;
use miaonet_schema::layout::Int;

/// What the code at hand reads, as a filter names it.
#[derive(Clone, Default)]
pub struct Site {
    pub owner: String,
    pub field: Vec<String>,
    pub doc: Vec<String>,
    /// The flags whose integer it is.
    pub flags: Option<TypeId>,
}

impl Site {
    pub fn of(owner: &str) -> Self {
        Self { owner: owner.into(), ..Self::default() }
    }

    /// That of a field or a slot of the same owner.
    pub fn field(&self, name: &str, doc: Vec<String>) -> Self {
        Self { field: vec![name.into()], doc, ..Self::of(&self.owner) }
    }

    /// That of a key, a value or a tuple's member.
    pub fn part(&self, name: &str) -> Self {
        Self { field: self.field.iter().cloned().chain([name.into()]).collect(), ..self.clone() }
    }
}

impl Body<'_, '_> {
    /// Makes code for `site`, which paths call `segment`.
    pub fn part<T>(&mut self, segment: &str, site: Site, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.site, site);
        let is_shown = self.shared.target.dissects && !segment.is_empty();
        if is_shown {
            let (item, index) = (
                self.item(None, Shown::Nothing, None, None),
                (segment == INDEX).then(|| self.index().1),
            );
            self.show(Note::Open { item, segment: segment.into(), index });
        }
        let result = self.within(segment, make);
        if is_shown {
            self.show(Note::Close);
        }
        self.site = outer;
        result
    }

    /// Makes code for an item of the list at hand.
    pub fn item_part<T>(&mut self, segment: &str, make: impl FnOnce(&mut Self) -> T) -> T {
        self.part(segment, self.site.clone(), make)
    }

    /// Says what the bits since the last note were. `int` is how they were stored, if as an integer.
    pub fn note(&mut self, role: Role, value: Option<&Expr>, int: Option<Int>) -> Option<ItemId> {
        let names = self.site.flags.filter(|_| role == Role::Value);
        self.note_named(role, value, int, names)
    }

    /// Likewise, for a number to which the type `names` gives names.
    pub fn note_named(
        &mut self,
        role: Role,
        value: Option<&Expr>,
        int: Option<Int>,
        names: Option<TypeId>,
    ) -> Option<ItemId> {
        if !self.shared.target.dissects {
            return None;
        }
        let (shown, value) = match (value, names.zip(value.and_then(|value| value.ty.num()))) {
            (Some(value), Some((names, num))) => {
                let number = value.converted(crate::plan::Ty::Num(num));
                (Shown::Named(names, number.ty.clone()), Some(number))
            }
            (Some(value), None) => (Shown::Value(value.ty.clone()), Some(value.clone())),
            (None, _) => (Shown::Nothing, None),
        };
        let skip = int.and_then(|int| self.skipped_before(int));
        let item = self.item(Some(role), shown, int, skip);
        self.show(Note::Span { item, value });
        Some(item)
    }

    pub fn show(&mut self, note: Note) {
        self.end_run();
        self.emit(Stmt::Note(note));
    }

    fn item(
        &mut self,
        role: Option<Role>,
        shown: Shown,
        int: Option<Int>,
        skip: Option<u32>,
    ) -> ItemId {
        let Site { owner, field, doc, .. } = self.site.clone();
        self.shared.plan.items.push(Item { owner, field, doc, role, shown, int, skip });
        ItemId(self.shared.plan.items.len() - 1)
    }
}
