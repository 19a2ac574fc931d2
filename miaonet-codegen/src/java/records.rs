//! Structs, variants and flags, as records.

use super::number::Carrier;
use super::package::{OWN_CONSTANTS, Package};
use super::source::{Source, code, exposes_array, method, primitive};
use super::{codec, doc};
use crate::File;
use crate::plan::{Binary, Member, Num, Ty, TypeId, flag_value};
use crate::print::curly::quoted;
use crate::print::{Code, Names, Printed, shouty};
use miaonet_schema::layout::IntType;

/// A method takes at most 255 slots, and those that the platform makes for a record add a few.
const MAX_SLOTS: usize = 250;

/// A struct or a variant.
pub struct Record<'r> {
    pub ty: Ty,
    pub name: &'r str,
    pub doc: &'r [String],
    /// The interface that it is nested in, and implements.
    pub union: Option<&'r str>,
}

/// Whether there are too many for a constructor. The type is then a class with a builder.
pub fn is_wide(members: &[Member]) -> bool {
    let slots =
        |member: &Member| 1 + usize::from(matches!(primitive(&member.ty), Some("long" | "double")));
    members.iter().map(slots).sum::<usize>() > MAX_SLOTS
}

pub fn record_file(package: &Package<'_>, id: TypeId) -> File {
    let (source, mut code, ty) = (Source::new(package), code(), &package.plan[id]);
    let record = Record { ty: Ty::Named(id), name: &ty.name, doc: &ty.doc, union: None };
    record.print(&source, &mut code, |code| codec::methods(&source, code, id));
    source.finish(&ty.name, code)
}

impl Record<'_> {
    /// `more` adds members of its own to the body.
    pub fn print(&self, source: &Source<'_>, code: &mut Code, more: impl FnOnce(&mut Code)) {
        let (members, names) =
            (source.package.plan.members(&self.ty), source.package.members.of(&self.ty));
        let fields: Vec<_> = names.iter().map(String::as_str).zip(members).collect();
        let implements = self.union.map(|union| format!(" implements {union}")).unwrap_or_default();
        let access = if self.union.is_some() { "" } else { "public " };
        let mut body = super::source::code();
        more(&mut body);
        if is_wide(members) {
            self.wide_members(source, &mut body, &fields);
            doc::comment(code, self.doc, &[]);
            let base = source.own("WireWide");
            code.line(format!("{access}final class {} extends {base}{implements} {{", self.name));
            return close(code, &body.finish());
        }
        if members.iter().any(|member| exposes_array(&member.ty)) {
            let types = members.iter().map(|member| &member.ty);
            value_methods(
                source,
                &mut body,
                self.name,
                self.name,
                names.iter().map(String::as_str).zip(types),
            );
        }
        let docs: Vec<_> = fields.iter().map(|(name, member)| (*name, &member.doc[..])).collect();
        doc::comment(code, self.doc, &docs);
        let components: Vec<_> = fields
            .iter()
            .map(|(name, member)| format!("{} {name}", source.ty(&member.ty)))
            .collect();
        let body = body.finish();
        let tail = format!("){implements} {{{}", if body.is_empty() { "}" } else { "" });
        code.list(&format!("{access}record {}(", self.name), &components, &tail);
        if !body.is_empty() {
            close(code, &body);
        }
    }

    fn wide_members(&self, source: &Source<'_>, code: &mut Code, fields: &[(&str, &Member)]) {
        let (name, object) = (self.name, source.class("java.lang.Object"));
        // A nested class hides any other of its name, and may not have that of a class around it.
        let mut builder = format!("{name}Builder");
        while source.package.declares(&builder) || source.own(&builder) != builder {
            builder.push('_');
        }
        let zeros: Vec<_> = fields.iter().map(|(_, member)| zero(source, &member.ty)).collect();
        method(code, "", &format!("{name}({object}[] parts)"), "super(parts);");
        method(
            code,
            "/** {@return a builder in which each field is zero, false or null} */",
            &format!("public static {builder} builder()"),
            &format!("return new {builder}(new {object}[] {{{}}});", zeros.join(", ")),
        );
        method(
            code,
            "/** {@return a builder that starts with these fields} */",
            &format!("public {builder} toBuilder()"),
            &format!("return new {builder}(parts.clone());"),
        );
        for (index, (field, member)) in fields.iter().enumerate() {
            code.gap();
            doc::comment(code, &member.doc, &[]);
            code.line(format!(
                "public {} {field}() {{ return part({index}); }}",
                source.ty(&member.ty)
            ));
        }
        let names: Vec<_> = fields.iter().map(|field| field.0).collect();
        let head = format!("public {} toString()", source.class("java.lang.String"));
        method(
            code,
            &source.overrides(),
            &head,
            &format!("return toString({});", quoted(&names.join(" "))),
        );

        code.gap();
        code.line(
            "/** Takes the fields one by one, since there are too many for a constructor. */",
        );
        code.open(format!("public static final class {builder} {{"));
        code.line(format!("private final {object}[] parts;"));
        method(code, "", &format!("private {builder}({object}[] parts)"), "this.parts = parts;");
        code.gap();
        for (index, (field, member)) in fields.iter().enumerate() {
            let ty = source.ty(&member.ty);
            code.line(format!(
                "public {builder} {field}({ty} value) {{ parts[{index}] = value; return this; }}"
            ));
        }
        let head = format!("public {name} build()");
        method(
            code,
            "/** {@return the value} */",
            &head,
            &format!("return new {name}(parts.clone());"),
        );
        code.close("}");
    }
}

/// Adds `body`, indented, and the brace that ends it.
fn close(code: &mut Code, body: &str) {
    code.open("");
    code.line(body);
    code.close("}");
}

fn zero(source: &Source<'_>, ty: &Ty) -> String {
    match (ty, primitive(ty)) {
        (_, None) => "null".into(),
        (Ty::Bool, _) => "false".into(),
        (Ty::Float(_), _) => source.float(0.0, ty).text,
        _ => source.int(&0.into(), ty).text,
    }
}

/// `equals`, `hashCode` and `toString`, in place of a record's own, which do not look inside arrays.
pub fn value_methods<'f>(
    source: &Source<'_>,
    code: &mut Code,
    name: &str,
    pattern: &str,
    fields: impl Iterator<Item = (&'f str, &'f Ty)>,
) {
    let (mut tests, mut parts, mut shown) = (String::new(), Vec::new(), Vec::new());
    for (field, ty) in fields {
        tests += &match primitive(ty) {
            None | Some("float" | "double") => {
                format!("\n    && Wire.same(this.{field}, that.{field})")
            }
            Some(_) => format!("\n    && this.{field} == that.{field}"),
        };
        let label = if parts.is_empty() { format!("{name}[") } else { ", ".into() };
        let text =
            if primitive(ty).is_some() { field.into() } else { format!("Wire.text({field})") };
        shown.push(format!("\"{label}{field}=\" + {text}"));
        parts.push(field);
    }
    let overrides = source.overrides();
    let head = format!("public boolean equals({} other)", source.class("java.lang.Object"));
    method(code, &overrides, &head, &format!("return other instanceof {pattern} that{tests};"));
    method(
        code,
        &overrides,
        "public int hashCode()",
        &format!("return Wire.hashOf({});", parts.join(", ")),
    );
    let head = format!("public {} toString()", source.class("java.lang.String"));
    method(code, &overrides, &head, &format!("return {} + \"]\";", shown.join("\n    + ")));
}

pub fn flags_file(package: &Package<'_>, id: TypeId, int: IntType, flags: &[(&str, u128)]) -> File {
    let (source, mut code, def) = (Source::new(package), code(), &package.plan[id]);
    let (name, ty) = (&def.name, Ty::Int(int));
    doc::comment(
        &mut code,
        &def.doc,
        &[("bits", &["those that are set, with a name or not".into()])],
    );
    code.open(format!("public record {name}({} bits) {{", source.ty(&ty)));
    let mut names = Names::new(OWN_CONSTANTS);
    for (flag, bits) in flags {
        let value = flag_value(int, *bits);
        let (flag, value) = (names.claim(&shouty(flag)), source.int(&value, &ty).text);
        code.line(format!("public static final {name} {flag} = new {name}({value});"));
    }
    codec::methods(&source, &mut code, id);

    let (own, other) = (Printed::atom("bits"), Printed::atom("other.bits"));
    let binary = |op, left: &Printed, right: &Printed| source.binary(op, &ty, left, right);
    let made = |bits: Printed| {
        let promoted = Carrier::of(&Ty::Num(Num::of(int)));
        format!("return new {name}({});", source.cast(&bits, promoted, Carrier::of(&ty)).text)
    };
    let (both, zero) = (binary(Binary::BitAnd, &own, &other), source.int(&0.into(), &ty));
    let test = |op, right| format!("return {};", binary(op, &both, right).text);
    for (doc, returns, verb, body) in [
        ("whether all of {@code other} are set", "boolean", "contains", test(Binary::Eq, &other)),
        ("whether any of {@code other} is set", "boolean", "intersects", test(Binary::Ne, &zero)),
        ("these, and {@code other}", name, "with", made(binary(Binary::BitOr, &own, &other))),
        ("these, less {@code other}", name, "without", made(binary(Binary::BitXor, &own, &both))),
    ] {
        let head = format!("public {returns} {verb}({name} other)");
        method(&mut code, &format!("/** {{@return {doc}}} */"), &head, &body);
    }
    code.close("}");
    source.finish(name, code)
}
