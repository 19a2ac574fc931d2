//! The statements and operators that C#, Java and TypeScript spell alike.

use super::{Code, quoted};
use crate::plan::*;

/// An expression as text, and how tightly it binds.
#[derive(Clone, Debug)]
pub struct Printed {
    pub text: String,
    binds: Binds,
}

/// From the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binds {
    Select,
    Or,
    And,
    /// Within another operator these always get parentheses, since few readers know their order.
    Bitwise,
    Comparison,
    Sum,
    Product,
    /// A sign, a `!` or a cast.
    Prefix,
    /// A name, a literal with no sign, a call, a member or an index.
    Atom,
}

impl Printed {
    pub fn new(text: impl Into<String>, binds: Binds) -> Self {
        Self { text: text.into(), binds }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(text, Binds::Atom)
    }

    /// A number, which may have a sign.
    pub fn literal(text: String) -> Self {
        let binds = if text.starts_with('-') { Binds::Prefix } else { Binds::Atom };
        Self { text, binds }
    }

    /// Its text, in parentheses if it binds less than `least`.
    pub fn at(&self, least: Binds) -> String {
        if self.binds < least { format!("({})", self.text) } else { self.text.clone() }
    }

    /// `operator` before it: a `!`, or a cast.
    pub fn prefixed(&self, operator: &str) -> Self {
        // C# would take `(T)-1` for a subtraction.
        let least = if self.text.starts_with('-') { Binds::Atom } else { Binds::Prefix };
        Self::new(format!("{operator}{}", self.at(least)), Binds::Prefix)
    }

    /// `rest` after it: a member, a method or an index.
    pub fn then(&self, rest: impl AsRef<str>) -> Self {
        Self::atom(self.at(Binds::Atom) + rest.as_ref())
    }

    /// It, an operator such as `+`, `===` or `>>>`, and `right`.
    pub fn infix(&self, operator: &str, right: &Self) -> Self {
        use Binds::*;

        let (binds, left_least, right_least) = match operator {
            "||" => (Or, Or, And),
            "&&" => (And, And, Comparison),
            "+" | "-" => (Sum, Sum, Product),
            "*" | "/" | "%" => (Product, Product, Prefix),
            "&" | "|" | "^" | "<<" | ">>" | ">>>" => (Bitwise, Prefix, Prefix),
            _ => (Comparison, Sum, Sum),
        };
        Self::new(format!("{} {operator} {}", self.at(left_least), right.at(right_least)), binds)
    }

    pub fn select(&self, then: &Self, otherwise: &Self) -> Self {
        let [condition, then] = [self, then].map(|part| part.at(Binds::Or));
        Self::new(format!("{condition} ? {then} : {}", otherwise.text), Binds::Select)
    }
}

pub fn operator(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Sub => "-",
        Binary::Mul => "*",
        Binary::Div => "/",
        Binary::Rem => "%",
        Binary::Shl => "<<",
        Binary::Shr => ">>",
        Binary::BitAnd => "&",
        Binary::BitOr => "|",
        Binary::BitXor => "^",
        Binary::And => "&&",
        Binary::Or => "||",
        Binary::Eq => "==",
        Binary::Ne => "!=",
        Binary::Lt => "<",
        Binary::Le => "<=",
        Binary::Gt => ">",
        Binary::Ge => ">=",
    }
}

/// Prints the body of one function. The reader is `r`, the writer `w`, and the label `field`.
pub trait Curly {
    /// What starts a block after its head: `" {"`, or `"\n{"` for a brace on a line of its own.
    const BRACE: &'static str;

    fn local(&self, id: LocalId) -> &str;

    fn expr(&mut self, expr: &Expr) -> Printed;

    /// What comes before the `=` or `;` of a declaration, such as `int count`.
    fn declaration(&mut self, id: LocalId, has_value: bool) -> String;

    /// The statement that throws, less its `;`.
    fn throw(&mut self, failure: &Failure) -> String;

    /// The statement for [`Stmt::Push`], less its `;`.
    fn push(&mut self, builder: &Expr, index: &Expr, value: &Expr) -> String;

    fn each(
        &mut self,
        code: &mut Code,
        of: &Expr,
        key: LocalId,
        value: Option<LocalId>,
        body: &Block,
    );

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block);

    /// Prints the statement that is `head`, `value` and `;`. A language may break a long value up here.
    fn ending_with(&mut self, code: &mut Code, head: &str, value: &Expr) {
        code.line(format!("{head}{};", self.expr(value).text));
    }

    /// Prints one case of a switch. `label` is `case 1` or `default`.
    fn case(&mut self, code: &mut Code, label: &str, body: &Block) {
        code.open(format!("{label}:{}", Self::BRACE));
        self.block(code, body);
        if !diverges(body) {
            code.line("break;");
        }
        code.close("}");
    }

    fn arguments(&mut self, args: &[Expr]) -> String {
        args.iter().map(|arg| self.expr(arg).text).collect::<Vec<_>>().join(", ")
    }

    fn block(&mut self, code: &mut Code, block: &[Stmt]) {
        block.iter().for_each(|stmt| self.stmt(code, stmt));
    }

    fn braced(&mut self, code: &mut Code, head: &str, block: &[Stmt]) {
        code.open(format!("{head}{}", Self::BRACE));
        self.block(code, block);
        code.close("}");
    }

    fn stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        self.usual_stmt(code, stmt);
    }

    /// What [`stmt`](Self::stmt) does, for a language that overrides that for a few cases.
    fn usual_stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        match stmt {
            Stmt::Let(id, value) => {
                let head = self.declaration(*id, true) + " = ";
                self.ending_with(code, &head, value);
            }
            Stmt::Declare(id) => code.line(self.declaration(*id, false) + ";"),
            Stmt::Set(id, value) => {
                self.ending_with(code, &format!("{} = ", self.local(*id)), value)
            }
            Stmt::Do(value) => self.ending_with(code, "", value),
            Stmt::If(condition, then, otherwise) => {
                self.conditional(code, condition, then, otherwise)
            }
            Stmt::Count { index, count, body } => {
                let (count, index) = (self.expr(count).at(Binds::Sum), self.local(*index));
                self.braced(
                    code,
                    &format!("for ({index} = 0; {index} < {count}; {index}++)"),
                    body,
                );
            }
            Stmt::Each { of, key, value, body } => self.each(code, of, *key, *value, body),
            Stmt::Loop(body) => self.braced(code, "for (;;)", body),
            Stmt::Break => code.line("break;"),
            Stmt::Switch { value, cases, default } => {
                code.open(format!("switch ({}){}", self.expr(value).text, Self::BRACE));
                cases.iter().for_each(|(id, body)| self.case(code, &format!("case {id}"), body));
                self.case(code, "default", default);
                code.close("}");
            }
            Stmt::Match { value, arms, otherwise } => self.matching(code, value, arms, otherwise),
            Stmt::Push { builder, index, value } => {
                code.line(self.push(builder, index, value) + ";")
            }
            Stmt::Return(Some(value)) => self.ending_with(code, "return ", value),
            Stmt::Return(None) => code.line("return;"),
            Stmt::Fail(failure) => code.line(self.throw(failure) + ";"),
            Stmt::Label(label) => code.line(format!("field = {};", quoted(label))),
            Stmt::Note(_) => unreachable!("only a dissector has notes"),
        }
    }

    /// Leaves out a check that the language's types have made already, whose condition prints as `false`.
    fn conditional(
        &mut self,
        code: &mut Code,
        condition: &Expr,
        then: &[Stmt],
        otherwise: &[Stmt],
    ) {
        let condition = self.expr(condition).text;
        match (then, otherwise) {
            (_, []) if condition == "false" => {}
            ([Stmt::Fail(failure)], []) => {
                code.line(format!("if ({condition}) {};", self.throw(failure)))
            }
            ([Stmt::Break], []) => code.line(format!("if ({condition}) break;")),
            (_, []) => self.braced(code, &format!("if ({condition})"), then),
            _ => {
                code.open(format!("if ({condition}){}", Self::BRACE));
                self.block(code, then);
                code.close("");
                let between = if Self::BRACE.starts_with('\n') { "\n" } else { " " };
                self.braced(code, &format!("}}{between}else"), otherwise);
            }
        }
    }
}
