//! Expressions as the derive sees them, before they have types.

#![allow(missing_docs, reason = "hidden, and named as in `ExprKind` and `Pattern`")]

use super::{BinaryOp, Constant, Probed, Query, UnaryOp};
use alloc::vec::Vec;

/// A [`Formula`](super::Formula) whose types are yet to be worked out.
#[derive(Clone)]
pub struct Draft {
    pub text: &'static str,
    pub wording: &'static str,
    /// `None` if it is plainly outside the closed set.
    pub syntax: Option<&'static Syntax>,
    pub leaves: Vec<Leaf>,
    pub functions: Vec<&'static str>,
    /// The types of its casts.
    pub casts: Vec<Probed>,
    pub gives: Gives,
}

/// What the attribute needs of an expression.
#[derive(Clone)]
pub enum Gives {
    Condition,
    Wide,
    Value(Probed),
}

#[derive(Clone)]
pub enum Leaf {
    /// A root, and the name and type of each member in turn.
    Path(Root, Probed, Vec<(&'static str, Probed)>),
    /// An integer literal with no suffix has no type of its own.
    Const(Constant, Option<Probed>),
    /// The path in a pattern with fields, and the leaf that it is matched against.
    Variant(&'static str, usize),
}

#[derive(Clone, Copy)]
pub enum Root {
    Field(usize, &'static str),
    Arg(usize, &'static str),
    Context,
    Item,
}

pub enum Syntax {
    Leaf(usize),
    Local(usize),
    Member(&'static Syntax, &'static str),
    Unary(UnaryOp, &'static Syntax),
    Binary(BinaryOp, &'static Syntax, &'static Syntax),
    /// The operand, and an index into [`Draft::casts`].
    Cast(&'static Syntax, usize),
    /// An operand of a source's own arithmetic.
    Widen(&'static Syntax),
    Index(&'static Syntax, &'static Syntax),
    Query(Query, &'static Syntax),
    Match(&'static Syntax, &'static [(Case, Option<&'static Syntax>, &'static Syntax)]),
    Bool(bool),
}

pub enum Case {
    Any,
    Bind(usize),
    Bool(bool),
    Leaf(usize),
    /// The leaves at its ends, and whether it includes the last.
    Range(Option<usize>, Option<usize>, bool),
    None,
    Some(&'static Case),
    Or(&'static [Case]),
}
