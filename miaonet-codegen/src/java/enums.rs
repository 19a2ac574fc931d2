//! Enums with no data.

use super::package::Package;
use super::source::{Source, code, method};
use super::{codec, doc};
use crate::File;
use crate::plan::{Num, Ty, TypeId};
use crate::print::Code;

/// How many constants one class can make, within the 64 KiB of its initializer.
const MAX_CONSTANTS: usize = 2000;

/// A longer switch would make a method too long for the JIT compiler.
const MAX_CASES: usize = 400;

struct Enum<'e> {
    package: &'e Package<'e>,
    id: TypeId,
    name: &'e str,
    id_ty: Ty,
}

pub fn files(package: &Package<'_>, id: TypeId, num: Num) -> Vec<File> {
    let it = Enum { package, id, name: &package.plan[id].name, id_ty: Ty::Num(num) };
    if package.variants(id).len() <= MAX_CONSTANTS { vec![it.native()] } else { it.spread() }
}

impl Enum<'_> {
    /// The name, the doc comment and the ID of each.
    fn constants(&self, source: &Source<'_>) -> Vec<(&str, &[String], String)> {
        let variants =
            self.package.variants(self.id).iter().zip(self.package.plan[self.id].variants());
        let literal =
            |id: Option<i128>| source.int(&id.expect("each has one ID").into(), &self.id_ty).text;
        variants.map(|(name, variant)| (&**name, &variant.doc[..], literal(variant.id()))).collect()
    }

    fn native(&self) -> File {
        let (source, mut code, name) = (Source::new(self.package), code(), self.name);
        let (constants, id_ty) = (self.constants(&source), source.ty(&self.id_ty));
        doc::comment(&mut code, &self.package.plan[self.id].doc, &[]);
        code.open(format!("public enum {name} {{"));
        for (index, (constant, doc, id)) in constants.iter().enumerate() {
            doc::comment(&mut code, doc, &[]);
            code.line(format!(
                "{constant}({id}){}",
                if index + 1 < constants.len() { "," } else { ";" }
            ));
        }
        if constants.is_empty() {
            code.line(";");
        }
        code.gap();
        code.line(format!("private final {id_ty} id;"));
        method(&mut code, "", &format!("{name}({id_ty} id)"), "this.id = id;");
        let lookup = if let Some(first) = self.first_of_a_run() {
            // A switch would cost a branch that no processor can predict.
            code.gap();
            code.line(format!("private static final {name}[] BY_ID = values();"));
            let index = if first == 0 { "id".into() } else { format!("id - {first}") };
            format!("return id >= {first} && {index} < BY_ID.length ? BY_ID[{index}] : null;")
        } else if self.id_ty == Ty::I32 && constants.len() <= MAX_CASES {
            let cases =
                constants.iter().flat_map(|(name, _, id)| ["    case ", id, " -> ", name, ";\n"]);
            format!("return switch (id) {{\n{}    default -> null;\n}};", cases.collect::<String>())
        } else {
            self.index(&source, &mut code)
        };
        self.shared_methods(&source, &mut code, &lookup);
        code.close("}");
        source.finish(name, code)
    }

    /// The first ID, if they are `int`s that count up from it, and none is negative.
    fn first_of_a_run(&self) -> Option<i128> {
        let variants = self.package.plan[self.id].variants();
        let first = variants.first()?.id()?;
        let counts_up = variants.iter().zip(first..).all(|(variant, id)| variant.id() == Some(id));
        (self.id_ty == Ty::I32 && first >= 0 && counts_up).then_some(first)
    }

    /// Adds a map of the values by ID, and gives the statement that looks one up.
    fn index(&self, source: &Source<'_>, code: &mut Code) -> String {
        let map = source.generic(source.class("java.util.Map"), [&self.id_ty, &Ty::Named(self.id)]);
        code.gap();
        code.line(format!(
            "private static final {map} BY_ID = new {}<>();",
            source.class("java.util.HashMap")
        ));
        let fill = format!("for ({} value : values()) BY_ID.put(value.id, value);", self.name);
        method(code, "", "static", &fill);
        "return BY_ID.get(id);".into()
    }

    fn shared_methods(&self, source: &Source<'_>, code: &mut Code, lookup: &str) {
        let id_ty = source.ty(&self.id_ty);
        method(
            code,
            "/** {@return its number on the wire} */",
            &format!("public {id_ty} id()"),
            "return id;",
        );
        let head = format!("public static {} fromId({id_ty} id)", self.name);
        method(code, "/** {@return the value with this {@code id}, or null} */", &head, lookup);
        codec::methods(source, code, self.id);
    }

    /// A class that is used as an enum is, and that inherits its constants from several interfaces.
    fn spread(&self) -> Vec<File> {
        let (source, mut code, name) = (Source::new(self.package), code(), self.name);
        let (mut files, mut holders) = (Vec::new(), Vec::new());
        let (constants, id_ty) = (self.constants(&source), source.ty(&self.id_ty));
        for (number, chunk) in constants.chunks(MAX_CONSTANTS).enumerate() {
            let holder = self.package.claim_class(&format!("{name}Constants{}", number + 1));
            let mut code = super::source::code();
            code.line(format!("/** Some of the constants of {{@link {name}}}. */"));
            code.open(format!("public sealed interface {holder} permits {name} {{"));
            for (index, (constant, doc, _)) in chunk.iter().enumerate() {
                doc::comment(&mut code, doc, &[]);
                code.line(format!(
                    "{name} {constant} = {name}.at({});",
                    number * MAX_CONSTANTS + index
                ));
            }
            code.close("}");
            files.push(self.package.file(&holder, &code.finish()));
            holders.push(holder);
        }

        let (string, overrides) = (source.class("java.lang.String"), source.overrides());
        let comparable = source.class("java.lang.Comparable");
        doc::comment(&mut code, &self.package.plan[self.id].doc, &[]);
        code.open(format!(
            "public final class {name} implements {comparable}<{name}>, {} {{",
            holders.join(", ")
        ));
        code.line(format!(
            "private static final {name}[] values = new {name}[{}];\n",
            constants.len()
        ));
        self.table(&source, &mut code);
        code.gap();
        code.line(format!(
            "private final int ordinal;\nprivate final {string} name;\nprivate final {id_ty} id;"
        ));
        let head = format!("private {name}(int ordinal, {string} name, {id_ty} id)");
        method(&mut code, "", &head, "this.ordinal = ordinal;\nthis.name = name;\nthis.id = id;");
        let lookup = self.index(&source, &mut code);
        let value_of = format!(
            "for ({name} value : values) if (value.name.equals(name)) return value;\n\
             throw new {}(\"{name} has no constant \" + name);",
            source.class("java.lang.IllegalArgumentException")
        );
        for (before, head, body) in [
            ("", format!("static {name} at(int ordinal)"), "return values[ordinal];"),
            (
                "/** {@return all of them, in order} */",
                format!("public static {name}[] values()"),
                "return values.clone();",
            ),
            (
                "/** {@return the one with this {@code name}} */",
                format!("public static {name} valueOf({string} name)"),
                &value_of,
            ),
            (
                "/** {@return how many come before it} */",
                "public int ordinal()".into(),
                "return ordinal;",
            ),
            (
                "/** {@return the name of its constant} */",
                format!("public {string} name()"),
                "return name;",
            ),
            (&overrides, format!("public {string} toString()"), "return name;"),
            (
                &overrides,
                format!("public int compareTo({name} other)"),
                "return ordinal - other.ordinal;",
            ),
        ] {
            method(&mut code, before, &head, body);
        }
        self.shared_methods(&source, &mut code, &lookup);
        code.close("}");
        files.push(source.finish(name, code));
        files
    }

    /// Makes the values from text, which takes no code for each.
    fn table(&self, source: &Source<'_>, code: &mut Code) {
        const PER_LINE: usize = 8;

        let variants =
            self.package.variants(self.id).iter().zip(self.package.plan[self.id].variants());
        let pairs: Vec<_> =
            variants.map(|(name, it)| format!("{name} {}", it.id().unwrap_or(0))).collect();
        let (name, string) = (self.name, source.class("java.lang.String"));
        let big = format!("new {}(words[i + 1])", source.class("java.math.BigInteger"));
        let id = super::source::primitive(&self.id_ty)
            .map_or(big.clone(), |it| format!("{big}.{it}Value()"));
        code.gap();
        code.open("static {");
        code.open(format!("{string}[] words = {string}.join(\" \","));
        let lines: Vec<_> =
            pairs.chunks(PER_LINE).map(|line| format!("\"{}\"", line.join(" "))).collect();
        code.line(lines.join(",\n"));
        code.close(").split(\" \");");
        code.line(format!("for (int i = 0; i < words.length; i += 2) values[i / 2] = new {name}(i / 2, words[i], {id});"));
        code.close("}");
    }
}
