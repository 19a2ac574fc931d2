//! Puts integers, sources and conditions into words.

use super::Phrase;
use super::phrase::phrase;
use crate::layout::{Constant, Endian, Expr, Int, IntForm, Magic, Origin, Presence};
use crate::layout::{Scale, Shape, Source, Step, Type, Until};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// The steps of a struct or variant, in which its sources and expressions find what they name.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a>(pub &'a [Step]);

pub(super) fn int(int: Int) -> Phrase {
    let fixed = Int { form: IntForm::Fixed, ..int };
    match int.form {
        IntForm::Fixed => phrase!("{int}{}", order(int)),
        IntForm::Varint | IntForm::Zigzag => phrase!("{int}({fixed})"),
        IntForm::Custom(own) => phrase!("with({})", Phrase::text(own.name)),
    }
}

pub(super) fn order(int: Int) -> &'static str {
    match int.endian {
        _ if !int.is_ordered() => "",
        Endian::Little => "le",
        Endian::Big => "be",
    }
}

pub(super) fn magic(magic: Magic) -> Phrase {
    match magic {
        Magic::Bytes(bytes) => byte_string(bytes),
        Magic::Int(stored, value) => phrase!("{}({value})", int(stored)),
    }
}

pub(super) fn until(until: Until) -> Phrase {
    match until {
        Until::Unit(unit) => unit.into(),
        Until::Bytes(bytes) => byte_string(bytes),
    }
}

fn byte_string(bytes: &[u8]) -> Phrase {
    Phrase::text(format_args!("b\"{}\"", bytes.escape_ascii()))
}

pub(super) fn field_name(index: usize, name: Option<&str>) -> String {
    name.map_or_else(|| index.to_string(), String::from)
}

impl Scope<'_> {
    pub fn source(self, source: Source) -> Phrase {
        let Scale { mul, add, div } = source.scale;
        let mut text = match source.origin {
            Origin::Prefix(prefix) => int(prefix),
            Origin::Slot(index) | Origin::Expr(index) => self.cell(index),
            Origin::Const(value) => value.into(),
            Origin::Rest => "rest".into(),
        };
        if mul != 1 {
            text = phrase!("{text} * {mul}");
        }
        if add != 0 {
            text = phrase!("{text} {} {}", if add < 0 { '-' } else { '+' }, add.unsigned_abs());
        }
        if div != 1 { phrase!("({text}) / {div}") } else { text }
    }

    pub fn presence(self, presence: Presence) -> Phrase {
        match presence {
            Presence::Byte => "after a bool".into(),
            Presence::Bit { slot, bit, when_set } => {
                phrase!("when {}{}.bit({bit})", if when_set { "" } else { "!" }, self.cell(slot))
            }
            Presence::Expr(index) => phrase!("when {}", self.cell(index)),
            Presence::Remaining => "when bytes remain".into(),
            Presence::Unless(none) => phrase!("unless {none}"),
        }
    }

    fn cell(self, wanted: usize) -> Phrase {
        let found = self.0.iter().find_map(|step| match step {
            Step::Slot { index, name, .. } if *index == wanted => Some(Phrase::part(name)),
            Step::Let { index, expr } if *index == wanted => Some(self.expr(expr)),
            _ => None,
        });
        found.unwrap_or_else(|| phrase!("cell {wanted}"))
    }

    pub fn list(self, exprs: &[Expr]) -> Phrase {
        Phrase(exprs.iter().map(|expr| self.expr(expr).0).collect::<Vec<_>>().join(", "))
    }

    fn expr(self, expr: &Expr) -> Phrase {
        if let Some((path, _)) = self.place(expr) {
            return Phrase::part(&path);
        }
        match expr {
            // The only field without a step is the one that takes a catch-all's ID.
            Expr::Field(_, name) => Phrase::named(name, "the tag"),
            Expr::Arg(index, name) => Phrase::named(name, format_args!("arg {index}")),
            Expr::Context => "ctx".into(),
            Expr::Const(name, Constant::Int(value)) => Phrase::named(name, value),
            Expr::Const(name, Constant::Debug(value)) => Phrase::named(name, value),
            Expr::Const(name, Constant::Unknown) => Phrase::text(name),
            Expr::Unary(op, operand) => phrase!("{op}{}", self.operand(operand)),
            Expr::Binary(op, left, right) => {
                phrase!("{} {op} {}", self.operand(left), self.operand(right))
            }
            Expr::Member(of, name) => phrase!("{}.{name}", self.operand(of)),
            Expr::Method(of, name, args) => {
                phrase!("{}.{name}({})", self.operand(of), self.list(args))
            }
            Expr::Matches(value, cases) => {
                let cases: Vec<_> = cases.iter().map(|case| self.case(value, case).0).collect();
                phrase!("matches!({}, {})", self.expr(value), cases.join(" | "))
            }
            Expr::Other(template, parts) => self.fill(template, parts),
        }
    }

    fn operand(self, expr: &Expr) -> Phrase {
        match expr {
            Expr::Binary(..) | Expr::Other(..) => phrase!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    /// A pattern such as `Kind::Data(_)` is no constant, so its ID comes from the enum of `value`.
    fn case(self, value: &Expr, case: &Expr) -> Phrase {
        let by_id = || {
            let Expr::Other(template, parts) = case else { return None };
            let (path, fields) = template.split_at(template.find(['(', '{'])?);
            let (name, of) = (path.rsplit("::").next()?, self.place(value)?.1?);
            let id = of.variants.iter().find(|variant| variant.name == name)?.id?;
            Some(phrase!("{}{}", Phrase::named(path, id), self.fill(fields, parts)))
        };
        by_id().unwrap_or_else(|| self.expr(case))
    }

    fn fill(self, template: &str, parts: &[Expr]) -> Phrase {
        let mut pieces = template.split('$');
        let first = Phrase::text(pieces.next().unwrap_or_default());
        pieces.fold(first, |text, piece| {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let index = piece[..piece.len() - rest.len()].parse::<usize>().ok();
            match index.and_then(|index| parts.get(index)) {
                Some(part) => phrase!("{text}{}{}", self.operand(part), Phrase::text(rest)),
                None => phrase!("{text}${}", Phrase::text(piece)),
            }
        })
    }

    /// The path of the field that `expr` is, at any depth, and its type if that is derived.
    fn place(self, expr: &Expr) -> Option<(String, Option<Type>)> {
        match expr {
            Expr::Field(wanted, _) => self.field(|index, _| index == *wanted),
            Expr::Member(of, wanted) => {
                let (outer, of) = self.place(of)?;
                let steps = of?.steps;
                let (name, ty) = Scope(&steps).field(|_, name| name == *wanted)?;
                // The field of a newtype has the path of the newtype.
                let is_sole = matches!(steps[..], [Step::Field { name: None, .. }]);
                Some((if is_sole { outer } else { [outer, name].join(".") }, ty))
            }
            _ => None,
        }
    }

    fn field(self, is_wanted: impl Fn(usize, &str) -> bool) -> Option<(String, Option<Type>)> {
        self.0.iter().find_map(|step| {
            let Step::Field { index, name, shape, .. } = step else { return None };
            let name = field_name(*index, *name);
            is_wanted(*index, &name).then(|| (name, derived(shape)))
        })
    }
}

fn derived(shape: &Shape) -> Option<Type> {
    match shape {
        Shape::Derived { layout, .. } => Some(layout()),
        Shape::Region { inner, .. } | Shape::Aligned(_, inner) | Shape::Magic(_, inner) => {
            derived(inner)
        }
        _ => None,
    }
}
