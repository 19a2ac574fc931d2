//! Expressions in attributes, as data.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

/// An expression from a `when`, a source or `args`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// An earlier field: its position in the declaration, and its name.
    Field(usize, &'static str),
    /// One of the type's `args`: its position, and its name.
    Arg(usize, &'static str),
    /// The context.
    Context,
    /// A literal or a named constant as written, and its value.
    Const(&'static str, Constant),
    /// `!` or `-`, and its operand.
    Unary(&'static str, Box<Expr>),
    /// An operator such as `&`, `==` or `&&`, and its operands. A range in a pattern is one too.
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// A field of a value.
    Member(Box<Expr>, &'static str),
    /// A method call such as `flags.contains(…)`: the receiver, the name and the arguments.
    Method(Box<Expr>, &'static str, Vec<Expr>),
    /// `matches!`, with the alternatives of its pattern.
    Matches(Box<Expr>, Vec<Expr>),
    /// Anything else: its text, in which `$0`, `$1`… stand for the listed parts.
    Other(&'static str, Vec<Expr>),
}

/// The value of an [`Expr::Const`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    /// An integer, a `bool`, a `char`, a set of flags or a variant of a derived enum.
    Int(i128),
    /// Anything else that implements `Debug`, as that prints it.
    Debug(String),
    /// A value known only by its name.
    Unknown,
}
