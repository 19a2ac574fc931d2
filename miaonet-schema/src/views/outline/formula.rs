//! Puts expressions into words.
//!
//! The exact form is the expression's own tokens, with places and values for its names. After them
//! comes what the tokens do not show: the functions that they call, the widths that they compute
//! in, and the order of any enum. Each is stated only where it can matter, so that a change which
//! the expression cannot see still passes.

use super::path::{Path, relative_to};
use super::phrase::say;
use super::terms::{Holder, THE_TAG, byte_string, field_name, fields};
use super::{Piece, Statement};
use crate::layout::{BinaryOp, Constant, Definition, Expr, ExprKind, Formula, Literal, Shape};
use crate::layout::{IntType, Step, TypeRef, ValueType};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// What an expression does with one mention of a leaf.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It hands it on, tests which value it is, or asks how much it holds.
    Identity,
    /// It matches it against patterns, which may bind what it holds.
    Match,
    /// It puts it beside `<`, `<=`, `>` or `>=`.
    Order,
    /// It inverts it, or asks about every flag that has a name.
    AllBits,
    /// It calls another method of it.
    Method,
    Any,
}

impl Use {
    /// From the tokens on either side, since a hook has nothing else.
    fn between(before: &str, after: &str) -> Self {
        const OPENERS: [&str; 6] = ["(", "&&", "||", "{", "=>", "if"];
        const CLOSERS: [&str; 6] = [")", "&&", "||", "{", "}", ","];

        let (before, after) = (before.trim_end(), after.trim_start());
        let ends = |tokens: &[&str]| tokens.iter().any(|token| before.ends_with(token));
        let starts = |tokens: &[&str]| tokens.iter().any(|token| after.starts_with(token));
        let is_first = before.is_empty() || ends(&OPENERS);
        let is_last = after.is_empty() || starts(&CLOSERS);
        let is_operand = |of: &[&str]| is_first && starts(of) || is_last && ends(of);
        let is_matched = ends(&["matches!(", "matches! (", "match"]) && is_last;
        let is_asked = starts(&[".len()", ".is_empty()", ".is_some()", ".is_none()"]);
        let is_whole = matches!(before, "" | "&") && after.is_empty();
        if is_whole || is_asked || is_operand(&["==", "!="]) {
            Self::Identity
        } else if is_matched {
            Self::Match
        } else if is_operand(&["<", "<=", ">", ">="]) && !is_operand(&["<<", ">>", "=>"]) {
            Self::Order
        } else if starts(&[".is_all", ".complement"]) || ends(&["!"]) && !starts(&["."]) {
            Self::AllBits
        } else if starts(&["."]) && !starts(&[".."]) {
            Self::Method
        } else {
            Self::Any
        }
    }
}

/// A stretch of text and, unless it is the last, the leaf after it and the text after that.
fn split_at_leaf(template: &str) -> (String, Option<(usize, &str)>) {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, hole)) = rest.split_once('$') {
        text.push_str(before);
        let after = hole.trim_start_matches(|c: char| c.is_ascii_digit());
        if let Ok(index) = hole[..hole.len() - after.len()].parse() {
            return (text, Some((index, after)));
        }
        text.push('$');
        rest = hole.strip_prefix('$').unwrap_or(hole);
    }
    (text + rest, None)
}

/// `template` with spaces around each operator that follows a leaf or a bracket. A simple expression
/// is then its own wording, and a record need not have it twice.
fn spaced(template: &str) -> String {
    const OPERATORS: [&str; 18] = [
        "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "<", ">", "+", "-", "*", "/", "%", "&",
        "|", "^",
    ];

    let (mut text, mut rest) = (String::new(), template);
    while let Some(next) = rest.chars().next() {
        let follows_an_operand =
            text.ends_with([')', ']']) || text.ends_with(|c: char| c.is_ascii_digit());
        match OPERATORS.iter().find(|operator| follows_an_operand && rest.starts_with(**operator)) {
            Some(operator) => {
                text.extend([" ", operator, " "]);
                rest = rest[operator.len()..].trim_start();
            }
            None => {
                text.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    text
}

/// Each mention of a leaf in `template`.
fn uses(template: &str) -> Vec<(usize, Use)> {
    let (mut found, mut rest) = (Vec::new(), template);
    while let (before, Some((index, after))) = split_at_leaf(rest) {
        // An empty `before` stands for the start, and not for a neighbouring leaf.
        let before = if found.is_empty() { before } else { format!("${before}") };
        found.push((index, Use::between(&before, after)));
        rest = after;
    }
    found
}

impl<'a> Holder<'a> {
    pub fn formula(self, formula: &Formula) -> Statement {
        let leaves: Vec<_> = formula.leaves.iter().map(|leaf| self.leaf(leaf)).collect();
        let fill = |mut template: &str| {
            let mut filled = Statement::default();
            loop {
                let (text, leaf) = split_at_leaf(template);
                filled = filled.then(&*text);
                let Some((index, after)) = leaf else { return filled };
                (filled, template) = (filled.then(leaves[index].clone()), after);
            }
        };
        let unseen = self.unseen(formula);
        let mut exact = fill(&spaced(formula.text));
        if !unseen.is_empty() {
            exact = say![exact, " given ", Statement::join(unseen, ", ")];
        }
        Statement::both(fill(formula.wording), exact)
    }

    /// A user's transform: the expression with the index `wanted`, and its type.
    pub fn own_transform(self, wanted: usize) -> Statement {
        let path = self.steps.iter().find_map(|step| match step {
            Step::Let { index, formula } if *index == wanted => match formula.expr.ty {
                ValueType::Foreign(path) => Some(path),
                ValueType::Derived(of) => Some(self.table[of].rust_name),
                _ => None,
            },
            _ => None,
        });
        say![
            self.cell(wanted),
            Statement::aside(say![" of ", &*Path::new(path.unwrap_or_default()).0])
        ]
    }

    /// What the tokens of `formula` mean that they do not say.
    fn unseen(self, formula: &Formula) -> Vec<Statement> {
        let function = |path| Path::new(&relative_to(self.definition.rust_name, path)).0;
        // A size is a leaf, with its value.
        let functions = formula
            .functions
            .iter()
            .map(|path| function(path))
            .filter(|path| !path.starts_with("size_of<"));
        let mut unseen: Vec<Statement> = functions.map(|path| (&*path).into()).collect();
        let mut operands = Vec::new();
        for (index, usage) in uses(formula.text) {
            let leaf = &formula.leaves[index];
            let is_constant = matches!(leaf.kind, ExprKind::Const(_));
            let shows_its_width = match usage {
                Use::Identity | Use::Order => false,
                Use::AllBits | Use::Method => true,
                // A constant has its value, and the operand that it meets has the rest.
                Use::Match | Use::Any => !is_constant,
            };
            operands.extend(shows_its_width.then_some(&leaf.ty));
            if !is_constant || usage == Use::AllBits {
                self.note_observable(&leaf.ty, usage, &mut Vec::new(), &mut unseen);
            }
        }
        let operators = (!matches!(formula.expr.kind, ExprKind::Hook)).then(|| {
            let mut operators = Vec::new();
            operator_types(&formula.expr, &mut operators);
            widths(operators).unwrap_or_else(|| "none".into())
        });
        unseen.extend(widths(operands).map(|operands| Piece::Widths(operands, operators).into()));
        unseen
    }

    /// Adds what `usage` can observe of the derived types in `ty`: the order of their variants, what
    /// `as` makes of them, or which flags have names.
    fn note_observable(
        self,
        ty: &ValueType,
        usage: Use,
        seen: &mut Vec<TypeRef>,
        found: &mut Vec<Statement>,
    ) {
        let ValueType::Derived(of) = ty else {
            return contents(ty)
                .into_iter()
                .for_each(|inner| self.note_observable(inner, usage, seen, found));
        };
        if matches!(usage, Use::Identity | Use::Match) || seen.contains(of) {
            return;
        }
        seen.push(*of);
        let Definition { variants, flags, steps, .. } = &self.table[*of];
        let mut ranks: Vec<_> = variants
            .iter()
            .filter_map(|variant| Some((variant.ids?.first, variant.discriminant)))
            .collect();
        ranks.sort_by_key(|(_, discriminant)| *discriminant);
        match usage {
            Use::Order if variants.is_empty() => {
                fields(steps).for_each(|field| {
                    self.note_observable(&field.shape.value_type(), usage, seen, found)
                });
            }
            Use::AllBits if !flags.is_empty() => {
                let all = flags.iter().fold(0, |all, (_, bits)| all | bits);
                found.push(Piece::text(format_args!("flags {all:#x}")).into());
            }
            _ if ranks.is_empty() => {}
            Use::Order => {
                found.push(Piece::Order(ranks.iter().map(|(id, _)| *id).collect()).into())
            }
            _ => found.push(Piece::Casts(ranks).into()),
        }
    }

    fn leaf(self, leaf: &Expr) -> Statement {
        if let Some((path, _)) = self.place(leaf) {
            return Piece::Part(path).into();
        }
        match &leaf.kind {
            // The only field without a step is the one that takes a variant's ID.
            ExprKind::Field(_, name) => Piece::named(name, THE_TAG).into(),
            ExprKind::Arg(index, name) => Piece::named(name, format_args!("arg {index}")).into(),
            ExprKind::Context => "ctx".into(),
            ExprKind::Item => "item".into(),
            ExprKind::Const(constant) => self::constant(constant),
            ExprKind::Member(of, name) => {
                let position = self.definition_of(&of.ty).and_then(|definition| {
                    fields(&definition.steps).position(|field| field_name(field) == *name)
                });
                let exact =
                    position.map_or(Piece::text(name), |at| Piece::Member((*name).into(), at));
                say![self.leaf(of), ".", Statement::both(*name, exact)]
            }
            ExprKind::Local(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Cast(_)
            | ExprKind::Index(..)
            | ExprKind::Query(..)
            | ExprKind::Match(..)
            | ExprKind::Hook => unreachable!("a leaf is a constant or a path"),
        }
    }

    fn definition_of(self, ty: &ValueType) -> Option<&'a Definition> {
        if let ValueType::Derived(of) = ty { Some(&self.table[*of]) } else { None }
    }

    /// The path of the field that `expr` is, at any depth, and its shape.
    fn place(self, expr: &Expr) -> Option<(String, &'a Shape)> {
        match &expr.kind {
            ExprKind::Field(index, _) => {
                let field = fields(self.steps).find(|field| field.index == *index)?;
                Some((field_name(field), &field.shape))
            }
            ExprKind::Member(of, name) => {
                let (outer, shape) = self.place(of)?;
                let Shape::Derived { of, .. } = shape.core() else { return None };
                let steps = &self.table[*of].steps;
                let field = fields(steps).find(|field| field_name(field) == *name)?;
                // The field of a newtype has the path of the newtype.
                let is_sole = matches!(&steps[..], [Step::Field(sole)] if sole.name.is_none());
                Some((if is_sole { outer } else { format!("{outer}.{name}") }, &field.shape))
            }
            _ => None,
        }
    }
}

fn constant(Constant { text, value, debug }: &Constant) -> Statement {
    let worded = match (value, debug) {
        (Literal::Int(int), _) => Piece::named(text, int),
        (_, Some(debug)) => Piece::named(text, debug),
        (_, None) => Piece::text(text),
    };
    let exact = match value {
        Literal::Float(float) if debug.is_none() => format!("{float:?}"),
        Literal::Text(text) => format!("{text:?}"),
        Literal::Bytes(bytes) | Literal::Encoded(bytes) | Literal::Hashed(bytes) => {
            byte_string(bytes).to_string()
        }
        Literal::Int(_) | Literal::Float(_) | Literal::Unknown => return worded.into(),
    };
    Statement::both(worded, Piece::named(text, exact))
}

/// Adds the type of each operator whose result, or whose overflow, depends on its width.
fn operator_types<'e>(expr: &'e Expr, types: &mut Vec<&'e ValueType>) {
    use BinaryOp::{Add, Div, Mul, Rem, Shl, Shr, Sub};

    if matches!(
        expr.kind,
        ExprKind::Unary(..)
            | ExprKind::Cast(_)
            | ExprKind::Binary(Add | Sub | Mul | Div | Rem | Shl | Shr, ..)
    ) {
        types.push(&expr.ty);
    }
    let operands: Vec<&Expr> = match &expr.kind {
        ExprKind::Member(of, _)
        | ExprKind::Unary(_, of)
        | ExprKind::Cast(of)
        | ExprKind::Query(_, of) => [&**of].into(),
        ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => [&**left, right].into(),
        ExprKind::Match(value, arms) => {
            let arms = arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.value]));
            [&**value].into_iter().chain(arms).collect()
        }
        ExprKind::Field(..)
        | ExprKind::Arg(..)
        | ExprKind::Context
        | ExprKind::Item
        | ExprKind::Local(_)
        | ExprKind::Const(_)
        | ExprKind::Hook => Vec::new(),
    };
    operands.into_iter().for_each(|operand| operator_types(operand, types));
}

/// The Rust types of the numbers in `types`, if there are any.
fn widths(types: Vec<&ValueType>) -> Option<String> {
    let width = |ty: &ValueType| match *ty {
        ValueType::Int(IntType { bits, signed }) | ValueType::NonZero(IntType { bits, signed }) => {
            Some(format!("{}{bits}", if signed { 'i' } else { 'u' }))
        }
        ValueType::Float(bits) => Some(format!("f{bits}")),
        _ => widths(contents(ty)),
    };
    types.into_iter().filter_map(width).reduce(|all, next| format!("{all} {next}"))
}

/// What a built-in container holds.
fn contents(ty: &ValueType) -> Vec<&ValueType> {
    match ty {
        ValueType::List(item)
        | ValueType::Set(item)
        | ValueType::Array(_, item)
        | ValueType::Option(item) => [&**item].into(),
        ValueType::Map(key, value) => [&**key, value].into(),
        ValueType::Tuple(members) => members.iter().collect(),
        ValueType::Int(_)
        | ValueType::NonZero(_)
        | ValueType::Wide
        | ValueType::Float(_)
        | ValueType::Bool
        | ValueType::Char
        | ValueType::Text
        | ValueType::Address(_)
        | ValueType::Derived(_)
        | ValueType::Foreign(_) => Vec::new(),
    }
}
