//! Puts integers, sources, conditions and ranges into words.

use super::phrase::say;
use super::stored::Form;
use super::{Piece, Statement, Stored};
use crate::layout::{Definition, Field, Int, IntForm, KeptId, Magic, Origin, Over, Place};
use crate::layout::{Presence, Repr, Scale, Shape, Source, Step, Table, Terminator};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// A struct or variant, in which its sources and expressions find what they name.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub table: &'a Table,
    pub definition: &'a Definition,
    pub steps: &'a [Step],
    pub keeps_id: Option<KeptId>,
}

/// The condition of `when = remaining`.
pub(super) const REMAINING: &str = "when bytes remain";
/// The source of `len = rest`.
pub(super) const REST: &str = "rest";
/// What a variant's own ID is to an expression or a source.
pub(super) const THE_TAG: &str = "the tag";

pub(super) fn int(int: Int) -> Statement {
    let order = (int.is_ordered() || int.place == Place::Streamed).then_some(int.endian);
    let stored = |form| Stored { form, bits: int.bits, signed: int.signed, order }.into();
    match int.form {
        IntForm::Fixed => stored(Form::Fixed),
        IntForm::Varint => stored(Form::Varint),
        IntForm::Zigzag => stored(Form::Zigzag),
        IntForm::Custom(own) => {
            say!["with(", own.name, Statement::aside(say![" ", Piece::code(own.path())]), ")"]
        }
    }
}

pub(super) fn is_byte(stored: Int) -> bool {
    int(stored).exact.stored() == Some(Stored::BYTE)
}

pub(super) fn repr(repr: Repr) -> Statement {
    scaled(int(repr.int), repr.scale, repr.scale.add != 0)
}

/// `is_grouped` puts what a division applies to in parentheses.
fn scaled(
    mut text: Statement,
    Scale { unit, mul, add, div }: Scale,
    is_grouped: bool,
) -> Statement {
    if unit != 1 {
        text = say!["(", text, " + ", unit - 1, ") / ", unit, Statement::aside(" rounded")];
    }
    if mul != 1 {
        text = say![text, " * ", mul];
    }
    if add != 0 {
        text = say![text, if add < 0 { " - " } else { " + " }, Piece::text(add.unsigned_abs())];
    }
    match div {
        1 => text,
        _ if is_grouped => say!["(", text, ") / ", div],
        _ => say![text, " / ", div],
    }
}

pub(super) fn magic(magic: Magic) -> Statement {
    match magic {
        Magic::Bytes(bytes) => byte_string(bytes).into(),
        Magic::Int(stored, value) => say![int(stored), "(", value, ")"],
    }
}

pub(super) fn terminator(terminator: Terminator) -> Statement {
    match terminator {
        Terminator::Unit(unit) => unit.into(),
        Terminator::Bytes(bytes) => byte_string(bytes).into(),
    }
}

pub(super) fn byte_string(bytes: &[u8]) -> Piece {
    Piece::text(format_args!("b\"{}\"", bytes.escape_ascii()))
}

pub(super) fn field_name(field: &Field) -> String {
    field.name.map_or_else(|| field.index.to_string(), String::from)
}

pub(super) fn fields(steps: &[Step]) -> impl Iterator<Item = &Field> {
    steps.iter().filter_map(|step| if let Step::Field(field) = step { Some(field) } else { None })
}

impl Holder<'_> {
    pub fn source(self, source: Source) -> Statement {
        let origin = match source.origin {
            Origin::Prefix(prefix) => int(prefix),
            Origin::Slot(index, _) | Origin::Expr(index) => self.cell(index),
            Origin::Const(value) => value.into(),
            Origin::Rest(0) => REST.into(),
            Origin::Rest(left) => say![REST, " - ", left as i128],
        };
        scaled(origin, source.scale, true)
    }

    pub fn presence(self, presence: Presence) -> Statement {
        match presence {
            Presence::Byte => "after a bool".into(),
            Presence::Bit { slot, bit, when_set } => {
                say![if when_set { "when " } else { "when !" }, self.cell(slot), Piece::Bit(bit)]
            }
            Presence::Expr(index) => say!["when ", self.cell(index)],
            Presence::Remaining => REMAINING.into(),
            Presence::Unless(none) => say!["unless ", none],
        }
    }

    /// The slot or expression with this index.
    pub fn cell(self, wanted: usize) -> Statement {
        let found = self.steps.iter().find_map(|step| match step {
            Step::Slot { index, name, .. } if *index == wanted => {
                Some(Piece::Part((*name).into()).into())
            }
            Step::Let { index, formula } if *index == wanted => Some(self.formula(formula)),
            _ => None,
        });
        match (found, self.keeps_id) {
            (Some(found), _) => found,
            (None, Some(KeptId::Slot(index, name))) if index == wanted => {
                Piece::named(name, THE_TAG).into()
            }
            _ => unreachable!("a layout has a step for every other cell"),
        }
    }

    /// A field's `args`. The exact form also says where those of a map's keys end.
    pub fn args(self, field: &Field) -> Option<Statement> {
        fn starts(shape: &Shape) -> Vec<usize> {
            match shape {
                Shape::Derived { args, .. } | Shape::Custom { args, .. } => [args.start].into(),
                _ => shape.children().iter().flat_map(starts).collect(),
            }
        }

        let starts = starts(&field.shape);
        let args = field.args.iter().map(|arg| self.formula(arg)).enumerate();
        let between = |index| {
            Statement::both(", ", if starts.contains(&index) { " and then " } else { ", " })
        };
        args.reduce(|(_, all), (index, arg)| (index, say![all, between(index), arg]))
            .map(|(_, all)| all)
    }

    /// A range, by the fields or slots at its ends.
    pub fn over(self, Over { start, end }: Over) -> Statement {
        let name = |step: &Step| match step {
            Step::Field(field) => Some(field_name(field)),
            Step::Slot { name, .. } => Some(String::from(*name)),
            _ => None,
        };
        let split = |wanted| {
            let at = self
                .steps
                .iter()
                .position(|step| matches!(step, Step::Mark(mark) if *mark == wanted));
            self.steps.split_at(at.expect("a layout has every mark that it names"))
        };
        let first = start.and_then(|mark| split(mark).1.iter().find_map(name));
        let last = end.and_then(|mark| split(mark).0.iter().rev().find_map(name));
        let first = first.map_or_else(Statement::default, |first| Piece::Start(first).into());
        match last {
            Some(last) => say![first, "..=", Piece::End(last)],
            None => say![first, ".."],
        }
    }
}
