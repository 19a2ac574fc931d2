//! Functions, and the constants and helpers that they share.

use super::naming::Naming;
use super::ops;
use crate::plan::*;
use crate::print::curly::{Curly, Printed, local_names};
use crate::print::{Code, quoted};
use std::collections::{BTreeMap, BTreeSet};

/// What is declared once for all functions. Their names have a `$`, which no other has.
#[derive(Default)]
pub struct Shared {
    bytes: Vec<Vec<u8>>,
    pub helpers: BTreeMap<String, String>,
}

impl Shared {
    pub fn bytes(&mut self, bytes: &[u8]) -> String {
        let index = self.bytes.iter().position(|known| known == bytes).unwrap_or_else(|| {
            self.bytes.push(bytes.into());
            self.bytes.len() - 1
        });
        format!("$bytes{index}")
    }

    pub fn finish(self, plan: &Plan) -> String {
        let mut code = Code::new(super::INDENT);
        for (index, bytes) in self.bytes.iter().enumerate() {
            code.list(
                &format!("const $bytes{index} = new Uint8Array(["),
                &bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>(),
                "]);",
            );
        }
        plan.crcs.iter().enumerate().for_each(|(index, crc)| {
            code.line(format!(
                "/** {}, once it has been used. */\nlet $crc{index}: Crc | undefined;",
                crc.name
            ))
        });
        for helper in self.helpers.values() {
            code.gap();
            code.line(helper);
        }
        code.finish()
    }
}

pub struct Printer<'a> {
    pub naming: &'a Naming<'a>,
    pub shared: &'a mut Shared,
    pub function: &'a Function,
    locals: Vec<String>,
    /// `r` or `w`.
    pub io: &'static str,
}

pub fn define(code: &mut Code, naming: &Naming, shared: &mut Shared, index: usize) {
    let function = &naming.plan.functions[index];
    let (io, io_type) = if function.side == Side::Read { ("r", "Reader") } else { ("w", "Writer") };
    let mut printer = Printer {
        naming,
        shared,
        function,
        locals: local_names(function, naming.taken.clone()),
        io,
    };
    let mut body = Code::new(super::INDENT);
    let indexes: Vec<_> =
        function.indexes.iter().map(|index| printer.locals[index.0].clone()).collect();
    indexes.iter().for_each(|index| body.line(format!("let {index} = 0;")));
    if function.has_labels {
        body.line("let field = \"\";");
        body.open("try {");
        printer.block(&mut body, &function.body);
        let indexes: String = indexes.iter().map(|index| format!(", {index}")).collect();
        body.close(format!("}} catch (error) {{\n  throw {io}.within(error, field{indexes});\n}}"));
    } else {
        printer.block(&mut body, &function.body);
    }
    let body = body.finish();
    let used: BTreeSet<_> = super::runtime::words(&body).collect();
    let param = |name: &str, ty: &str| {
        format!("{}{name}: {ty}", if used.contains(name) { "" } else { "_" })
    };
    let params = function
        .params
        .iter()
        .map(|local| param(&printer.locals[local.0], &naming.ty(&function.locals[local.0].ty)));
    let params: Vec<_> = [param(io, io_type)].into_iter().chain(params).collect();
    let returns = function.returns.as_ref().map_or("void".into(), |ty| naming.ty(ty));
    code.gap();
    code.open(format!("function {}({}): {returns} {{", naming.functions[index], params.join(", ")));
    code.line(&body);
    code.close("}");
}

impl Curly for Printer<'_> {
    const BRACE: &'static str = " {";

    fn function(&self) -> &Function {
        self.function
    }

    fn local(&self, id: LocalId) -> &str {
        &self.locals[id.0]
    }

    fn expr(&mut self, expr: &Expr) -> Printed {
        super::expr::print(self, expr)
    }

    fn declaration(&mut self, id: LocalId, _: bool) -> String {
        let (local, name) = (&self.function.locals[id.0], &self.locals[id.0]);
        // Without its type, an object's `kind` would be any string, and a pair any array.
        let is_inferred = !local.is_mutable
            && (self.naming.is_primitive(&local.ty) && !matches!(local.ty, Ty::Named(_))
                || matches!(local.ty, Ty::Outer | Ty::Float(_)));
        let ty =
            if is_inferred { String::new() } else { format!(": {}", self.naming.ty(&local.ty)) };
        format!("{} {name}{ty}", if local.is_mutable { "let" } else { "const" })
    }

    fn throw(&mut self, Failure { name, at, message, number }: &Failure) -> String {
        let number = number
            .as_ref()
            .map(|number| format!(", {}", self.expr(number).text))
            .unwrap_or_default();
        let io = self.io;
        format!(
            "throw {io}.fail({}, {}, {}{number})",
            quoted(name),
            self.expr(at).text,
            quoted(message)
        )
    }

    fn push(&mut self, builder: &Expr, index: &Expr, value: &Expr) -> String {
        let (items, index, value) =
            (self.expr(builder).text, self.expr(index).text, self.expr(value).text);
        if let Ty::Builder { is_sized: true, .. } = builder.ty {
            format!("{items}[{index}] = {value}")
        } else {
            format!("{items}.push({value})")
        }
    }

    fn each(
        &mut self,
        code: &mut Code,
        of: &Expr,
        key: LocalId,
        value: Option<LocalId>,
        body: &Block,
    ) {
        let bound = value.map_or(self.locals[key.0].clone(), |value| {
            format!("[{}, {}]", self.locals[key.0], self.locals[value.0])
        });
        let head = format!("for (const {bound} of {})", self.expr(of).text);
        self.braced(code, &head, body);
    }

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block) {
        let (Ty::Named(of) | Ty::Variant(of, _)) = value.ty else {
            unreachable!("only a union is matched")
        };
        if arms.is_empty() {
            return self.block(code, otherwise);
        }
        let subject = self.expr(value);
        code.open(format!("switch ({}) {{", subject.then(".kind").text));
        for (arm, variant) in arms.iter().zip(self.naming.plan[of].variants()) {
            if let Some(bound) = arm.bound {
                // The compiler narrows a name by itself.
                let is_a_name = matches!(value.kind, ExprKind::Local(_));
                let ty = self.naming.ty(&self.function.locals[bound.0].ty);
                self.locals[bound.0] = if is_a_name {
                    subject.text.clone()
                } else {
                    format!("({} as {ty})", subject.text)
                };
            }
            self.case(code, &format!("case {}", quoted(variant.name)), &arm.body);
        }
        self.case(code, "default", otherwise);
        code.close("}");
    }

    fn ending_with(&mut self, code: &mut Code, head: &str, value: &Expr) {
        match (ops::parts(self, value), &value.kind) {
            (Some((open, parts, close)), _) if !parts.is_empty() => {
                code.list(&format!("{head}{open}"), &parts, &format!("{close};"))
            }
            _ => code.line(format!("{head}{};", self.expr(value).text)),
        }
    }
}
