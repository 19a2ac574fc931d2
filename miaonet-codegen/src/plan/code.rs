//! Functions, statements and expressions.
//!
//! # Paths
//!
//! An error has the path of its field, and that must cost nothing on success. So each operation that
//! can fail takes its field's name as a constant. A constant cannot name what a callee reads, or a
//! list's index. For those a function has a *label*, which starts empty and which [`Stmt::Label`]
//! sets. Such a function catches the wire error and puts the label in front of its path, with each
//! `#` replaced by the next of [`Function::indexes`]. Parts of a path are joined by a dot, unless one
//! is empty or the second starts with `[`. An error from a hook gets the current position as its
//! offset at the same point.

use super::{FunctionId, HookId, Note, Op, Pure, Side, Ty};
use num_bigint::BigInt;

/// It is handed the reader or the writer, and then its parameters.
#[derive(Debug)]
pub struct Function {
    /// Such as `readPlayer`. It differs from the others in more than letter case.
    pub name: String,
    /// The type that it belongs to.
    pub owner: super::TypeId,
    pub side: Side,
    pub params: Vec<LocalId>,
    pub returns: Option<Ty>,
    pub locals: Vec<Local>,
    /// The indexes of its loops, from the outside in. They are `I32`s that no statement declares.
    pub indexes: Vec<LocalId>,
    /// Whether it has a [`Stmt::Label`].
    pub has_labels: bool,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalId(pub usize);

#[derive(Debug)]
pub struct Local {
    /// A hint, which other locals may share.
    pub name: String,
    pub ty: Ty,
    /// Whether a [`Stmt::Set`] names it.
    pub is_mutable: bool,
}

/// Nothing follows a statement that [`diverges`], and every local is read.
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(LocalId, Expr),
    /// A local with no value yet. Every path sets it before reading it.
    Declare(LocalId),
    Set(LocalId, Expr),
    /// A call, for its effect.
    Do(Expr),
    If(Expr, Block, Block),
    /// For `index` from 0 up to `count`, which is a local or a constant.
    Count {
        index: LocalId,
        count: Expr,
        body: Block,
    },
    /// For each item of a set, or each key and value of a map, in order.
    Each {
        of: Expr,
        key: LocalId,
        value: Option<LocalId>,
        body: Block,
    },
    /// Until a [`Stmt::Break`], which is within no other loop, switch or match.
    Loop(Block),
    Break,
    /// On an `I32`.
    Switch {
        value: Expr,
        cases: Vec<(i32, Block)>,
        default: Block,
    },
    /// On a union, with an arm for each variant in order. `otherwise` is for a value that is none of them.
    Match {
        value: Expr,
        arms: Vec<Arm>,
        otherwise: Block,
    },
    /// Puts `value` at `index`, which is the builder's next.
    Push {
        builder: Expr,
        index: Expr,
        value: Expr,
    },
    Return(Option<Expr>),
    Fail(Failure),
    Label(String),
    /// Only a dissector has these.
    Note(Note),
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// The value as a [`Ty::Variant`], if the body reads that.
    pub bound: Option<LocalId>,
    pub body: Block,
}

/// Throws the wire error, for input that is malformed or a value that cannot be sent.
#[derive(Clone, Debug)]
pub struct Failure {
    pub name: String,
    /// A position of the reader or the writer.
    pub at: Expr,
    /// Any `{}` in it stands for `number`.
    pub message: String,
    /// It is of any [`Num`](super::Num).
    pub number: Option<Expr>,
}

/// An expression that has an effect or can fail is always the whole value of a `Let`, `Set`, `Do` or `Return`.
#[derive(Clone, Debug)]
pub struct Expr {
    /// For a call that gives nothing, the empty tuple.
    pub ty: Ty,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Local(LocalId),
    Bool(bool),
    /// Of a `Num`, an `Int` or a `Char`.
    Int(BigInt),
    /// It may be infinite or NaN.
    Float(f64),
    Text(String),
    /// Bytes that nothing changes or keeps, so they can be made once.
    Bytes(Vec<u8>),
    /// One of [`Plan::crcs`](super::Plan::crcs), as the runtime's object for it.
    Crc(usize),
    /// A record, flags, a variant of a union, a tuple or a list, from its parts. A set or a map has none.
    New(Vec<Expr>),
    /// The variant at this index of a [`Kind::Enum`](super::Kind::Enum).
    Constant(usize),
    /// Of a record, flags, a foreign type, a variant or a tuple.
    Member(Box<Expr>, usize),
    Not(Box<Expr>),
    /// The operands have one type, but a shift's count is an `I32` below the width.
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// If the first, then the second, else the third. Only one of those is evaluated.
    Select(Box<[Expr; 3]>),
    /// The same number in another type, among `Num`, `Int`, `Char` and `Float`, which holds it.
    /// To a float it rounds to the nearest. From one it drops the fraction. From `Float(32)` to the
    /// same it does nothing, unless the language keeps those in doubles.
    Convert(Box<Expr>),
    /// The same low bits: of any `Num` as an `I32`; of a `U64` or `Big` as an `I64`; of an `I32` as an
    /// unsigned `I53`; or of an `I64` as a `U64`.
    Wrap(Box<Expr>),
    Pure(Pure, Vec<Expr>),
    /// A method of the reader or the writer.
    Io(Op, Vec<Expr>),
    /// The reader or the writer goes first.
    Call(FunctionId, Vec<Expr>),
    Hook(HookId, Vec<Expr>),
}

/// On integers, nothing overflows or divides by zero, except that `Shl` drops bits past the top of an
/// `I32` or `I64`. `Div` and `Rem` round towards zero, and `Shr` down. Floats of 32 bits round to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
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
    And,
    Or,
    /// It and `Ne` also take `Bool`s.
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// Whether control never passes the end of `block`.
pub fn diverges(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::Return(_) | Stmt::Fail(_) | Stmt::Break) => true,
        Some(Stmt::If(_, then, otherwise)) => diverges(then) && diverges(otherwise),
        Some(Stmt::Switch { cases, default, .. }) => {
            diverges(default) && cases.iter().all(|case| diverges(&case.1))
        }
        Some(Stmt::Match { arms, otherwise, .. }) => {
            diverges(otherwise) && arms.iter().all(|arm| diverges(&arm.body))
        }
        _ => false,
    }
}

impl Binary {
    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor)
    }
}

impl Expr {
    pub fn as_i32(&self) -> Option<i32> {
        if let ExprKind::Int(value) = &self.kind { value.try_into().ok() } else { None }
    }

    pub fn is_local(&self, id: LocalId) -> bool {
        matches!(self.kind, ExprKind::Local(local) if local == id)
    }

    /// The option that it tests, if it is a [`Pure::IsSome`].
    pub fn tested_option(&self) -> Option<&Self> {
        if let ExprKind::Pure(Pure::IsSome, args) = &self.kind { args.first() } else { None }
    }

    /// Whether it, or any expression inside it, passes `test`.
    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |expr| is_found |= test(expr));
        is_found
    }

    /// The expressions directly inside it.
    pub fn operands(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Member(of, _)
            | ExprKind::Not(of)
            | ExprKind::Convert(of)
            | ExprKind::Wrap(of) => vec![of],
            ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Select(parts) => parts.iter().collect(),
            ExprKind::New(parts)
            | ExprKind::Pure(_, parts)
            | ExprKind::Io(_, parts)
            | ExprKind::Call(_, parts)
            | ExprKind::Hook(_, parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ExprKind::Member(of, _)
            | ExprKind::Not(of)
            | ExprKind::Convert(of)
            | ExprKind::Wrap(of) => vec![of],
            ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Select(parts) => parts.iter_mut().collect(),
            ExprKind::New(parts)
            | ExprKind::Pure(_, parts)
            | ExprKind::Io(_, parts)
            | ExprKind::Call(_, parts)
            | ExprKind::Hook(_, parts) => parts.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` for it, and for each expression inside it.
    pub fn walk<'e>(&'e self, visit: &mut dyn FnMut(&'e Self)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }
}

impl Stmt {
    /// The parts of `local = local op operand` on integers, if it is that.
    pub fn as_update(&self) -> Option<(LocalId, Binary, &Expr)> {
        match self {
            Self::Set(id, Expr { kind: ExprKind::Binary(op, left, right), ty: Ty::Num(_) })
                if left.is_local(*id) =>
            {
                Some((*id, *op, right))
            }
            _ => None,
        }
    }

    /// Its expressions, but not those of its blocks.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Let(_, value)
            | Self::Set(_, value)
            | Self::Do(value)
            | Self::If(value, ..)
            | Self::Count { count: value, .. }
            | Self::Each { of: value, .. }
            | Self::Switch { value, .. }
            | Self::Match { value, .. }
            | Self::Return(Some(value)) => vec![value],
            Self::Push { builder, index, value } => vec![builder, index, value],
            Self::Fail(Failure { at, number, .. }) => [at].into_iter().chain(number).collect(),
            Self::Note(note) => note.exprs(),
            _ => Vec::new(),
        }
    }

    /// Like [`exprs`](Self::exprs), but without those of a note.
    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Let(_, value)
            | Self::Set(_, value)
            | Self::Do(value)
            | Self::If(value, ..)
            | Self::Count { count: value, .. }
            | Self::Each { of: value, .. }
            | Self::Switch { value, .. }
            | Self::Match { value, .. }
            | Self::Return(Some(value)) => vec![value],
            Self::Push { builder, index, value } => vec![builder, index, value],
            Self::Fail(Failure { at, number, .. }) => [at].into_iter().chain(number).collect(),
            _ => Vec::new(),
        }
    }

    /// The blocks directly inside it.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Count { body, .. } | Self::Each { body, .. } | Self::Loop(body) => vec![body],
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|case| &case.1).chain([default]).collect()
            }
            Self::Match { arms, otherwise, .. } => {
                arms.iter().map(|arm| &arm.body).chain([otherwise]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Count { body, .. } | Self::Each { body, .. } | Self::Loop(body) => vec![body],
            Self::Switch { cases, default, .. } => {
                cases.iter_mut().map(|case| &mut case.1).chain([default]).collect()
            }
            Self::Match { arms, otherwise, .. } => {
                arms.iter_mut().map(|arm| &mut arm.body).chain([otherwise]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Calls `visit` for it, and for each statement inside it.
    pub fn walk<'s>(&'s self, visit: &mut dyn FnMut(&'s Self)) {
        visit(self);
        self.blocks().into_iter().flatten().for_each(|stmt| stmt.walk(visit));
    }

    /// Calls `visit` for each expression in it, at any depth.
    pub fn walk_exprs<'s>(&'s self, visit: &mut dyn FnMut(&'s Expr)) {
        self.walk(&mut |stmt| stmt.exprs().into_iter().for_each(|expr| expr.walk(visit)));
    }
}

impl Function {
    /// Calls `visit` for each expression in it.
    pub fn walk<'f>(&'f self, visit: &mut dyn FnMut(&'f Expr)) {
        self.body.iter().for_each(|stmt| stmt.walk_exprs(visit));
    }

    /// Whether any expression in it passes `test`.
    pub fn any(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |expr| is_found |= test(expr));
        is_found
    }

    /// Whether a local keeps its first value.
    pub fn is_fixed(&self, id: LocalId) -> bool {
        !self.locals[id.0].is_mutable && !self.indexes.contains(&id)
    }
}
