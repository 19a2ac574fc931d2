//! Expressions in attributes, as data.

use super::{Interval, ValueType};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

data! {
    /// An expression in an attribute: what it means, and how it was written.
    ///
    /// In both texts, `$0`, `$1`… stand for the [`leaves`](Self::leaves), and `$$` for a `$`.
    #[non_exhaustive]
    pub struct Formula {
        /// What it means. If any part is outside the closed set, all of it is an [`ExprKind::Hook`].
        pub expr: Expr,
        /// Its tokens. Formulas with the same text, leaves and functions are the same Rust.
        pub text: &'static str,
        /// Its words in a reference, which may leave parentheses out and constants unevaluated.
        pub wording: &'static str,
        /// The constants, and the fields, args, context and members of those, that it mentions.
        pub leaves: Vec<Expr>,
        /// The [full names](core::any::type_name) of the functions that it calls by a path.
        pub functions: Vec<&'static str>,
    }

    /// Rust code that the layout can only name.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Hook {
        /// Its [full name](core::any::type_name), with generic arguments.
        pub path: &'static str,
        /// What the attribute calls it.
        pub text: &'static str,
    }

    /// An expression, and its type.
    #[non_exhaustive]
    pub struct Expr {
        /// The type of its value. An operator works in the type of its operands.
        pub ty: ValueType,
        /// What it is.
        pub kind: ExprKind,
    }

    /// The closed set of expressions. Operands are evaluated from left to right.
    #[non_exhaustive]
    pub enum ExprKind {
        /// An earlier field: its position in the declaration, and its name.
        Field(usize, &'static str),
        /// One of the type's `args`: its position, and its name.
        Arg(usize, &'static str),
        /// The context.
        Context,
        /// In the `until` of a list, the latest item.
        Item,
        /// What the [`Pattern::Bind`] with this number bound.
        Local(usize),
        /// A constant.
        Const(Constant),
        /// A field of a struct, a tuple or the context, by its name or position.
        Member(Box<Expr>, &'static str),
        /// An operator.
        Unary(UnaryOp, Box<Expr>),
        /// An operator.
        Binary(BinaryOp, Box<Expr>, Box<Expr>),
        /// Rust's `as`, from a number, a `bool`, a `char` or an enum's discriminant.
        Cast(Box<Expr>),
        /// An item of a sequence, or the value for a key. It is an error if there is none.
        Index(Box<Expr>, Box<Expr>),
        /// A method with no arguments.
        Query(Query, Box<Expr>),
        /// The first arm that matches. `if`, `if let` and `matches!` are this too.
        Match(Box<Expr>, Vec<Arm>),
        /// Any other Rust: a function of the [`Formula::leaves`].
        Hook,
    }

    /// An operator with one operand.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum UnaryOp {
        /// `!`, on a `bool` or on each bit of an integer.
        Not,
        /// `-`. Overflow is an error.
        Neg,
    }

    /// An operator with two operands.
    ///
    /// On integers, overflow and division by zero are errors, as are a shift by the width or more
    /// and a left shift that loses bits. Division rounds towards zero. Floats follow IEEE 754.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    #[allow(missing_docs, reason = "named as in `core::ops` and `core::cmp`")]
    pub enum BinaryOp {
        Add,
        Sub,
        Mul,
        Div,
        Rem,
        Shl,
        Shr,
        BitAnd,
        BitOr,
        BitXor,
        /// `&&`, which may leave its right operand unevaluated.
        And,
        /// `||`, likewise.
        Or,
        /// `==`. Variants without data are compared by their IDs, and flags by their bits.
        Eq,
        Ne,
        Lt,
        Le,
        Gt,
        Ge,
        /// Whether the left flags have all of the right.
        Contains,
        /// Whether the left flags have any of the right.
        Intersects,
    }

    /// A method with no arguments.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Query {
        /// The number of items, or of bytes in UTF-8.
        Len,
        /// Whether there are no items, no text or no flags.
        IsEmpty,
        /// Whether an `Option` is there.
        IsSome,
        /// Whether it is not.
        IsNone,
        /// The integer of a set of flags, or of a `NonZero`.
        Bits,
    }

    /// An arm of an [`ExprKind::Match`].
    #[non_exhaustive]
    pub struct Arm {
        /// What it matches.
        pub pattern: Pattern,
        /// What must also be true.
        pub guard: Option<Expr>,
        /// Its value.
        pub value: Expr,
    }

    /// A pattern.
    #[non_exhaustive]
    pub enum Pattern {
        /// Anything.
        Any,
        /// Anything, which [`ExprKind::Local`] then names by this number.
        Bind(usize),
        /// An integer, a `bool`, a `char` or the ID of a variant, in this range.
        Within(Interval),
        /// This text.
        Text(String),
        /// `None`.
        None,
        /// `Some`.
        Some(Box<Pattern>),
        /// Any of these.
        Or(Vec<Pattern>),
    }

    /// A literal, a named constant, or an expression of those.
    #[derive(PartialEq)]
    #[non_exhaustive]
    pub struct Constant {
        /// How it was written.
        pub text: &'static str,
        /// Its value.
        pub value: Literal,
        /// What `Debug` prints, if it has that and is no [`Literal::Int`].
        pub debug: Option<String>,
    }

    /// The value of a [`Constant`].
    #[derive(PartialEq)]
    #[non_exhaustive]
    pub enum Literal {
        /// An integer, a `bool`, a `char`, a set of flags, or the ID of a derived enum's variant.
        Int(i128),
        /// A float.
        Float(f64),
        /// Text.
        Text(String),
        /// Bytes.
        Bytes(Vec<u8>),
        /// Any other value that has a wire format, as its bytes.
        Encoded(Vec<u8>),
        /// Any other value that has `Hash` and no `Debug`, as what it hashes.
        Hashed(Vec<u8>),
        /// A value known only by its text and, perhaps, by `Debug`.
        Unknown,
    }
}
