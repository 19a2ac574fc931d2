//! What a dissector shows. For other targets these do nothing.

use super::body::{Body, INDEX};
use super::build::small;
use super::facts::{all_steps, is_rest};
use super::ranged::{Ranged, signed, unsigned};
use super::ranges::{Part, Walk};
use super::types::doc;
use crate::plan::{Binary, Expr, Item, ItemId, Kind, Mask, Note, Num, Shown, Stmt, Ty, TypeId};
use miaonet_schema::Role;
use miaonet_schema::layout::{
    Definition, Endian, Ending, Int, IntForm, IntType, Origin, Shape, Source, Step, Variant,
};

/// What the code at hand reads, as a filter names it.
#[derive(Clone, Default)]
pub struct Site {
    owner: &'static str,
    field: Vec<String>,
    label: String,
    is_own: bool,
    doc: Vec<String>,
    /// If its length is what tells where a framed type ends, how many bytes come after it.
    frame_tail: Option<Ranged>,
}

impl Site {
    pub fn of_type(of: &Definition) -> Self {
        let (owner, label) = (of.name, of.name.into());
        Self { owner, label, is_own: true, doc: doc(of.doc), ..Self::default() }
    }

    pub fn of_variant(variant: &Variant) -> Self {
        let (owner, label) = (variant.name, variant.name.into());
        Self { owner, label, doc: doc(variant.doc), ..Self::default() }
    }

    /// That of a field or a slot of the same owner. The one field of a tuple has no `name`.
    pub fn field(&self, name: &str, doc: Vec<String>) -> Self {
        if name.is_empty() {
            let doc = if doc.is_empty() { self.doc.clone() } else { doc };
            return Self { field: vec!["value".into()], doc, ..self.clone() };
        }
        Self { field: vec![name.into()], label: name.into(), is_own: false, doc, ..self.clone() }
    }

    /// That of a key, a value or a tuple's member.
    pub fn part(&self, name: &str) -> Self {
        let field = self.field.iter().cloned().chain([name.into()]).collect();
        Self { field, label: name.into(), is_own: false, ..self.clone() }
    }
}

impl Body<'_, '_> {
    /// Makes code for `site`, which paths call `segment`.
    pub fn part<T>(&mut self, segment: &str, site: Site, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.site, site);
        let is_shown = self.shared.target.dissects && !segment.is_empty();
        if is_shown {
            let note = match segment.strip_prefix('[').map(|rest| rest.trim_end_matches(']')) {
                _ if segment == INDEX => Note::OpenItem(self.index().1),
                Some(index) => {
                    Note::OpenItem(small(index.parse::<usize>().expect("it is an index")))
                }
                None => Note::Open(self.item(None, Shown::Nothing, None), segment.into()),
            };
            self.show(note);
        }
        let result = self.within(segment, make);
        if is_shown {
            self.show(Note::Close);
        }
        self.site = outer;
        result
    }

    /// Makes code for something of an enum's own that lies among the steps of the variant at hand.
    pub fn outside_variant<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let (is_shown, segment) = (self.shared.target.dissects, self.path.pop());
        let site = std::mem::replace(&mut self.site, Site::of_type(self.scope.of));
        if is_shown {
            self.show(Note::Close);
        }
        let result = make(self);
        self.site = site;
        self.path.extend(segment);
        if is_shown {
            let variant = self.item(None, Shown::Nothing, None);
            self.show(Note::Open(variant, self.scope.variant.into()));
        }
        result
    }

    /// Makes code for an item of the list at hand.
    pub fn item_part<T>(&mut self, segment: &str, make: impl FnOnce(&mut Self) -> T) -> T {
        self.part(segment, self.site.clone(), make)
    }

    /// Says what the bits since the last note were. `int` is how they were stored, if the value is
    /// just that integer.
    pub fn note(&mut self, role: Role, value: Option<&Expr>, int: Option<Int>) {
        let is_flags = matches!(self.shared.plan[self.scope.id].kind, Kind::Flags { .. });
        self.note_named(
            role,
            value,
            int,
            (is_flags && role == Role::Value).then_some(self.scope.id),
        )
    }

    /// Likewise, for a number to which the type `names` gives names.
    pub fn note_named(
        &mut self,
        role: Role,
        value: Option<&Expr>,
        int: Option<Int>,
        names: Option<TypeId>,
    ) {
        if !self.shared.target.dissects {
            return;
        }
        let int = int.filter(|int| !matches!(int.form, IntForm::Custom(_)));
        let mask = int.and_then(|int| self.mask(int));
        let shown = value.map_or(Shown::Nothing, |value| {
            let number = match value.ty {
                Ty::Int(own) if mask.is_none() => Some(own),
                Ty::Int(_) => int.map(IntType::from),
                Ty::Num(num) => Some(int.map_or(widest(num, role), IntType::from)),
                _ => None,
            };
            match (number, names) {
                (Some(number), Some(names)) => Shown::Named(names, number),
                _ => Shown::Value(number.map_or(value.ty.clone(), Ty::Int)),
            }
        });
        let item = self.item(Some(role), shown, mask);
        self.show(Note::Span(item, value.cloned()));
        if let (Role::Len, Some(len), Some(tail)) = (role, value, self.site.frame_tail.take()) {
            let end = Ranged::size(&self.position()).apply(Binary::Add, &Ranged::any(len));
            self.note_frame_end(&end.apply(Binary::Add, &tail));
        }
    }

    /// Says what a codec has read. A value with parts is shown as its bytes.
    pub fn note_coded(&mut self, value: &Expr) {
        use Ty::*;

        let is_simple = matches!(value.ty, Bool | Int(_) | Char | Float(_) | Text | Address(_));
        self.note(Role::Value, Some(value).filter(|_| is_simple || value.ty.is_bytes()), None);
    }

    /// That of `int`, which has just been read.
    fn mask(&self, int: Int) -> Option<Mask> {
        let skip = self.skipped_before(int).filter(|_| matches!(int.form, IntForm::Fixed))?;
        let width = (skip + int.bits).next_multiple_of(8);
        let shift = if int.endian == Endian::Big { width - skip - int.bits } else { skip };
        (int.bits < width && width <= 64)
            .then(|| Mask { width, bits: ((1 << int.bits) - 1) << shift })
    }

    /// Says where a framed type ends, if that can first be told at `gap`.
    pub fn note_frame(&mut self, walk: &mut Walk, gap: usize) {
        let of = self.scope.of;
        let is_measured = |step: &Step| matches!(step, Step::FrameLen { .. } | Step::Length { .. });
        // A variant's steps may be walked apart from those that all variants have.
        let is_apart = !of.variants.is_empty()
            && !walk.parts.iter().any(|part| matches!(part, Part::Step(Step::Tag(_))));
        let is_open = self.shared.target.dissects && of.framed && of.fixed_len.is_none();
        if !is_open || walk.has_awaited || is_apart && of.steps.iter().any(is_measured) {
            return;
        }
        let trailer = all_steps(of).flatten().find_map(|step| match step {
            Step::Checksum { int, is_trailer: true, .. } if is_apart => Some(int.bits / 8),
            _ => None,
        });
        let after = |from: usize| {
            let distance = self.distance(&walk.parts[from.min(walk.parts.len())..]);
            let is_known = walk.is_whole || from > walk.parts.len();
            Some(distance.filter(|_| is_known)?.with(Binary::Add, trailer.unwrap_or(0)))
        };
        let measured = walk.lengths.iter().filter(|it| !is_rest(&it.len)).find_map(|length| {
            let start = Ranged::size(walk.positions.get(&length.start)?);
            let end = start.apply(Binary::Add, walk.sizes.get(&length.place)?);
            Some(end.apply(Binary::Add, &after(length.end)?))
        });
        let counted = || Some(Ranged::size(&self.position()).apply(Binary::Add, &after(gap)?));
        if let Some(end) = measured.or_else(|| counted().filter(|_| of.bits.is_none())) {
            walk.has_awaited = true;
            self.note_frame_end(&end);
        } else if let Some(Part::Step(Step::Field(field))) = walk.parts.get(gap) {
            self.site.frame_tail = after(gap + 1).filter(|_| starts_with_its_length(&field.shape));
            walk.has_awaited = self.site.frame_tail.is_some();
        }
    }

    pub fn note_frame_end(&mut self, end: &Ranged) {
        if self.shared.target.dissects {
            self.show(Note::FrameEnd(end.expr.clone()));
        }
    }

    pub fn show(&mut self, note: Note) {
        self.end_run();
        self.emit(Stmt::Note(note));
    }

    fn item(&mut self, role: Option<Role>, shown: Shown, mask: Option<Mask>) -> ItemId {
        let Site { owner, field, label, is_own, doc, .. } = self.site.clone();
        let items = &mut self.shared.plan.items;
        items.push(Item { owner, field, label, is_own, doc, role, shown, mask });
        ItemId(items.len() - 1)
    }
}

/// A type that holds a computed number.
fn widest(num: Num, role: Role) -> IntType {
    let bits = match num {
        Num::I32 => 32,
        Num::Big => 128,
        _ => 64,
    };
    if num == Num::U64 || matches!(role, Role::Len | Role::Count) {
        unsigned(bits)
    } else {
        signed(bits)
    }
}

fn starts_with_its_length(shape: &Shape) -> bool {
    match shape {
        Shape::Region { len, .. }
        | Shape::Text { ending: Ending::Len(len, _), .. }
        | Shape::List { ending: Ending::Len(len, _), .. } => {
            matches!(len, Source { origin: Origin::Prefix(_), .. })
        }
        _ => false,
    }
}
