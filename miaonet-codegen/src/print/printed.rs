//! Expressions as text, with no more parentheses than they need.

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

    pub fn call(function: &str, args: &[&Self]) -> Self {
        let args: Vec<_> = args.iter().map(|arg| arg.text.as_str()).collect();
        Self::atom(format!("{function}({})", args.join(", ")))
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

    /// It, an operator of the C family such as `+`, `===` or `>>>`, and `right`.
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
