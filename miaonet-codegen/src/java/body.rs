//! Functions and their statements.

use super::package::KEYWORDS;
use super::source::{Source, array_item, code, is_growing_array, primitive};
use super::split::{Split, split, with_switches};
use crate::plan::*;
use crate::print::curly::{Curly, cursor, operator, quoted};
use crate::print::fold::folded;
use crate::print::{Binds, Code, Names, Pool, Printed, camel, pascal};
use std::collections::{BTreeMap, BTreeSet};

/// A longer check takes a block, so that it fits a line once it is indented.
const MAX_CHECK_LEN: usize = 108;

/// The values that a class makes once: the type and the expression of each.
#[derive(Default)]
pub struct Constants(Pool<(String, String)>);

impl Constants {
    pub fn hoist(&mut self, ty: String, value: String) -> Printed {
        Printed::atom(format!("CONSTANT_{}", self.0.number((ty, value))))
    }

    pub fn print(&self, code: &mut Code) {
        for (index, (ty, value)) in self.0.numbered() {
            code.line(format!("private static final {ty} CONSTANT_{index} = {value};"));
        }
    }
}

pub struct Body<'b> {
    pub source: &'b Source<'b>,
    pub constants: &'b mut Constants,
    pub function: &'b Function,
    names: Names,
    locals: Vec<String>,
    /// The variable that says how much is filled, for each array that grows.
    pub lens: BTreeMap<LocalId, String>,
    /// The locals that are fields, if the function has been split.
    shared: Option<BTreeSet<LocalId>>,
}

pub fn print_function(
    source: &Source<'_>,
    code: &mut Code,
    constants: &mut Constants,
    id: FunctionId,
) {
    let (plan, name) = (source.package.plan, source.package.function_name(id));
    let function = &plan[id];
    let folded = folded(source, plan, function);
    let mut names = Names::new(KEYWORDS).reserving("r w field error result java yield");
    let locals = folded.variables(&mut names);
    let statements = with_switches(folded.body, function);
    let mut claim = |wanted: &str| names.claim_numbered(&camel(wanted));
    let lens = (0..locals.len())
        .filter(|index| is_growing_array(&function.locals[*index].ty))
        .map(|index| (LocalId(index), claim(&format!("{}_len", locals[index]))))
        .collect();
    let mut body = Body { source, constants, function, names, locals, lens, shared: None };

    let params = function.params.iter().map(|param| body.declaration(*param, true));
    let params: Vec<_> = params.collect();
    let params = [&[body.cursor_declaration()][..], &params].concat();
    let returns = function.returns.as_ref().map_or("void".into(), |ty| source.ty(ty));
    code.gap();
    code.open(format!("static {returns} {name}({}) {{", params.join(", ")));
    match split(source.package, id, &statements) {
        None => {
            body.label_variables(code);
            body.labelled(code, "", |body, code| body.block(code, &statements));
            code.close("}");
        }
        Some(split) => body.in_parts(code, &format!("{}_Parts", pascal(name)), split),
    }
}

impl Body<'_> {
    /// The reader or the writer.
    pub fn cursor(&self) -> &'static str {
        cursor(self.function.side)
    }

    fn cursor_declaration(&self) -> String {
        match self.function.side {
            Side::Read => "WireReader r".into(),
            Side::Write => "WireWriter w".into(),
        }
    }

    fn label_variables(&mut self, code: &mut Code) {
        if self.function.has_labels {
            code.line(format!("{} field = \"\";", self.source.class("java.lang.String")));
        }
        self.function
            .indexes
            .iter()
            .for_each(|index| code.line(format!("int {} = 0;", self.local(*index))));
    }

    /// Prints `inside`, and puts the label in front of its errors. `holder` is the object that has the
    /// label and the indexes, with its dot, or is empty if they are locals.
    fn labelled(
        &mut self,
        code: &mut Code,
        holder: &str,
        inside: impl FnOnce(&mut Self, &mut Code),
    ) {
        if !self.function.has_labels {
            return inside(self, code);
        }
        code.open("try {");
        inside(self, code);
        code.close("");
        code.open("} catch (WireException error) {");
        let indexes = self.index_arguments(&self.function.indexes, holder);
        code.line(format!("throw error.within({holder}field, {}.pos{indexes});", self.cursor()));
        code.close("}");
    }

    /// Ends the method that is open, and adds the class that does its work.
    fn in_parts(&mut self, code: &mut Code, class: &str, Split { parts, shared }: Split) {
        let function = self.function;
        let holder = self.names.claim_numbered("parts");
        code.line(format!("{class} {holder} = new {class}();"));
        for param in
            [self.cursor()].into_iter().chain(function.params.iter().map(|id| self.local(*id)))
        {
            code.line(format!("{holder}.{param} = {param};"));
        }
        self.labelled(code, &format!("{holder}."), |_, code| {
            code.line(format!("{holder}.part{}();", parts.len() - 1));
        });
        if function.returns.is_some() {
            code.line(format!("return {holder}.result;"));
        }
        code.close("}");

        code.gap();
        code.line("/** The method above, in parts that suit the virtual machine. Each says whether it has returned. */");
        code.open(format!("private static final class {class} {{"));
        code.line(self.cursor_declaration() + ";");
        self.label_variables(code);
        if let Some(returns) = &function.returns {
            code.line(format!("{} result;", self.source.ty(returns)));
        }
        for id in shared.iter().filter(|id| !function.indexes.contains(id)) {
            code.line(self.declaration(*id, false) + ";");
            if let Some(len) = self.lens.get(id) {
                code.line(format!("int {len};"));
            }
        }
        self.shared = Some(shared);
        for (index, part) in parts.iter().enumerate() {
            code.gap();
            code.open(format!("boolean part{index}() {{"));
            self.block(code, part);
            if !diverges(part) {
                code.line("return false;");
            }
            code.close("}");
        }
        code.close("}");
    }

    fn is_field(&self, id: LocalId) -> bool {
        self.shared.as_ref().is_some_and(|shared| shared.contains(&id))
    }

    /// Lets other parts see a variable that a loop or a pattern has declared.
    fn publish(&self, code: &mut Code, id: LocalId) {
        if self.is_field(id) {
            code.line(format!("this.{0} = {0};", self.local(id)));
        }
    }

    fn typed(&self, id: LocalId) -> String {
        let ty = match (&self.function.locals[id.0].ty, self.function.side) {
            (Ty::Outer, Side::Read) => "Reader.Outer".into(),
            (Ty::Outer, Side::Write) => "Writer.Outer".into(),
            (ty, _) => self.source.ty(ty),
        };
        format!("{ty} {}", self.local(id))
    }

    /// `stmt` as a compound assignment, such as `has |= 1`, if it can be one.
    fn compound(&mut self, stmt: &Stmt) -> Option<String> {
        let (id, op, right) = stmt.as_update()?;
        if primitive(&right.ty).is_none() || !matches!(op, Binary::Add | Binary::BitOr) {
            return None;
        }
        Some(match (operator(op), self.print(right).text) {
            ("+", one) if one == "1" => format!("{}++", self.local(id)),
            (operator, right) => format!("{} {operator}= {right}", self.local(id)),
        })
    }

    fn check(&mut self, code: &mut Code, condition: &Expr, failure: &Failure) {
        let (condition, throw) = (self.print(condition).text, self.throw(failure));
        match format!("if ({condition}) {throw};") {
            _ if condition == "false" => {}
            line if line.len() <= MAX_CHECK_LEN => code.line(line),
            _ => code.line(format!("if ({condition}) {{\n    {throw};\n}}")),
        }
    }

    /// The name of the part that `expr` calls, if it calls one.
    fn part(&self, expr: &Expr) -> Option<String> {
        let ExprKind::Call(id, _) = expr.kind else { return None };
        id.0.checked_sub(self.source.package.plan.functions.len())
            .map(|index| format!("part{index}()"))
    }
}

/// The locals that are `List`s, and whose item at `index` a loop's `body` takes.
fn lists_walked(index: LocalId, body: &Block) -> BTreeSet<LocalId> {
    let mut lists = BTreeSet::new();
    for expr in body.iter().flat_map(Stmt::exprs) {
        expr.walk(&mut |expr| {
            if let ExprKind::Pure(Pure::Item, args) = &expr.kind
                && let (ExprKind::Local(list), ExprKind::Local(at)) = (&args[0].kind, &args[1].kind)
                && *at == index
                && array_item(&expr.ty).is_none()
            {
                lists.insert(*list);
            }
        });
    }
    lists
}

impl Curly for Body<'_> {
    const BRACE: &'static str = " {";

    fn local(&self, id: LocalId) -> &str {
        &self.locals[id.0]
    }

    fn expr(&mut self, expr: &Expr) -> Printed {
        self.print(expr)
    }

    fn declaration(&mut self, id: LocalId, _: bool) -> String {
        if self.is_field(id) { self.local(id).into() } else { self.typed(id) }
    }

    fn throw(&mut self, Failure { name, at, message, number }: &Failure) -> String {
        let mut args = vec![quoted(name), self.print(at).text, quoted(message)];
        args.extend(
            number.iter().map(|number| self.source.shown(&self.print(number), &number.ty).text),
        );
        format!("throw new WireException({})", args.join(", "))
    }

    fn push(&mut self, builder: &Expr, index: &Expr, value: &Expr) -> String {
        let (items, item) = (self.print(builder).text, self.stored(value));
        let len = match builder.kind {
            ExprKind::Local(id) => self.lens.get(&id).cloned(),
            _ => None,
        };
        match (&builder.ty, len) {
            (_, Some(len)) => {
                let arrays = self.source.class("java.util.Arrays");
                format!(
                    "if ({len} == {items}.length) {items} = {arrays}.copyOf({items}, Wire.grown({len}));\n\
                     {items}[{len}++] = {item}"
                )
            }
            (Ty::Builder { item: ty, .. }, _) if array_item(ty).is_some() => {
                format!("{items}[{}] = {item}", self.print(index).text)
            }
            _ => format!("{items}.add({})", self.print(value).text),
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
        let items = self.print(of);
        if let Some(value) = value {
            let entry = self.names.claim_numbered("entry");
            code.open(format!("for (var {entry} : {}) {{", items.then(".entrySet()").text));
            code.line(format!("{} = {entry}.getKey();", self.declaration(key, true)));
            code.line(format!("{} = {entry}.getValue();", self.declaration(value, true)));
        } else {
            code.open(format!("for ({} : {}) {{", self.typed(key), items.text));
            self.publish(code, key);
        }
        self.block(code, body);
        code.close("}");
    }

    fn matching(&mut self, code: &mut Code, value: &Expr, arms: &[Arm], otherwise: &Block) {
        let union = value.ty.declared();
        let mut subject = self.print(value).at(Binds::Prefix);
        if !matches!(value.kind, ExprKind::Local(_) | ExprKind::Member(..))
            || value.ty != Ty::Named(union)
        {
            // The compiler refuses a test whose outcome it can tell.
            subject = format!("({}) {subject}", self.source.class("java.lang.Object"));
        }
        for (index, arm) in arms.iter().enumerate() {
            let pattern = arm
                .bound
                .map_or_else(|| self.source.ty(&Ty::Variant(union, index)), |id| self.typed(id));
            code.open(format!(
                "{}if ({subject} instanceof {pattern}) {{",
                if index == 0 { "" } else { "} else " }
            ));
            arm.bound.iter().for_each(|bound| self.publish(code, *bound));
            self.block(code, &arm.body);
            code.close("");
        }
        self.braced(code, if arms.is_empty() { "" } else { "} else" }, otherwise);
    }

    fn ending_with(&mut self, code: &mut Code, head: &str, value: &Expr) {
        match &value.kind {
            ExprKind::New(parts) => {
                let (open, parts, close) = self.construction(&value.ty, parts);
                code.list(&format!("{head}{open}"), &parts, &format!("{close};"));
            }
            // An assignment boxes and unboxes.
            ExprKind::Pure(Pure::Some | Pure::Unwrap, args)
                if primitive(&value.ty).or(primitive(&args[0].ty)).is_some() =>
            {
                code.line(format!("{head}{};", self.print(&args[0]).text));
            }
            _ => code.line(format!("{head}{};", self.print(value).text)),
        }
    }

    fn case(&mut self, out: &mut Code, label: &str, body: &Block) {
        let mut inside = code();
        self.block(&mut inside, body);
        let inside = inside.finish();
        match inside.lines().collect::<Vec<_>>()[..] {
            [] => out.line(format!("{label} -> {{}}")),
            [line] if line.starts_with("throw ") => out.line(format!("{label} -> {line}")),
            [line] => out.line(format!("{label} -> {{ {line} }}")),
            _ => {
                out.open(format!("{label} -> {{"));
                out.line(inside);
                out.close("}");
            }
        }
    }

    fn stmt(&mut self, code: &mut Code, stmt: &Stmt) {
        match stmt {
            Stmt::Count { index, body, .. } if self.function.side == Side::Write => {
                for list in lists_walked(*index, body) {
                    code.line(format!("{0} = Wire.indexed({0});", self.local(list)));
                }
                self.usual_stmt(code, stmt);
            }
            Stmt::Declare(id) if self.is_field(*id) => {}
            _ if let Some(assignment) = self.compound(stmt) => code.line(assignment + ";"),
            Stmt::If(condition, then, otherwise)
                if let ([Stmt::Fail(failure)], []) = (&then[..], &otherwise[..]) =>
            {
                self.check(code, condition, failure)
            }
            Stmt::Do(call) if let Some(part) = self.part(call) => {
                code.line(format!("if ({part}) return true;"))
            }
            Stmt::Return(Some(call)) if let Some(part) = self.part(call) => {
                code.line(format!("return {part};"))
            }
            Stmt::Return(value) if self.shared.is_some() => {
                value.iter().for_each(|value| self.ending_with(code, "result = ", value));
                code.line("return true;");
            }
            _ => self.usual_stmt(code, stmt),
        }
        if let Stmt::Let(id, _) = stmt
            && let Some(len) = self.lens.get(id)
        {
            code.line(format!("{}{len} = 0;", if self.is_field(*id) { "" } else { "int " }));
        }
    }
}
