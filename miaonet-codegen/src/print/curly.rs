//! The literals, comments, operators and statements that C#, Java and TypeScript spell alike.

use super::{Binds, Code, Printed};
use crate::plan::*;
use miaonet_schema::layout::Crc;
use std::fmt::Write;

/// A string literal in ASCII, as C#, Java and TypeScript all read it.
pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for unit in text.encode_utf16() {
        // Java replaces `\u` escapes before it finds the literal, so the line ends need their own.
        let _ = match u8::try_from(unit) {
            Ok(b'\n') => write!(out, "\\n"),
            Ok(b'\r') => write!(out, "\\r"),
            Ok(byte @ (b'"' | b'\\')) => write!(out, "\\{}", char::from(byte)),
            Ok(byte @ b' '..=b'~') => write!(out, "{}", char::from(byte)),
            _ => write!(out, "\\u{unit:04x}"),
        };
    }
    out + "\""
}

/// Each byte as a literal in hex.
pub fn byte_literals(bytes: &[u8]) -> Vec<String> {
    bytes.iter().map(|byte| format!("{byte:#04x}")).collect()
}

/// The runtime's object for `crc`. `suffix` makes a literal one of 64 bits.
pub fn new_crc(crc: &Crc, suffix: &str) -> String {
    let [poly, init, xor_out] =
        [crc.poly, crc.init, crc.xor_out].map(|it| format!("{it:#x}{suffix}"));
    format!(
        "new Crc({}, {poly}, {init}, {}, {}, {xor_out})",
        crc.width, crc.reflect_in, crc.reflect_out
    )
}

/// Whether `c` could end a comment's line, is no character in XML, or reorders what an editor shows.
pub fn upsets_comments(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Adds a `/** */` comment of `lines`, which have been escaped.
pub fn doc_comment(code: &mut Code, lines: &[String]) {
    match lines {
        [] => {}
        [line] => code.line(format!("/** {line} */")),
        _ => {
            code.line("/**");
            lines.iter().for_each(|line| code.line(format!(" * {line}").trim_end()));
            code.line(" */");
        }
    }
}

/// The variable that holds the reader or the writer.
pub fn cursor(side: Side) -> &'static str {
    match side {
        Side::Read => "r",
        Side::Write => "w",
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

/// Prints the body of one function. Its label is the variable `field`.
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

    /// `value` where a parameter gives its type.
    fn argument(&mut self, value: &Expr) -> String {
        self.expr(value).text
    }

    fn arguments(&mut self, args: &[Expr]) -> String {
        args.iter().map(|arg| self.argument(arg)).collect::<Vec<_>>().join(", ")
    }

    /// A call of a function or a hook, which is first handed any `cursor`.
    fn call(&mut self, name: &str, cursor: Option<&str>, args: &[Expr]) -> Printed {
        let args = args.iter().map(|arg| self.argument(arg));
        let all: Vec<_> = cursor.map(String::from).into_iter().chain(args).collect();
        Printed::atom(format!("{name}({})", all.join(", ")))
    }

    /// The variable of each of `indexes`, after a comma and `holder`.
    fn index_arguments(&self, indexes: &[LocalId], holder: &str) -> String {
        indexes.iter().flat_map(|index| [", ", holder, self.local(*index)]).collect()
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
