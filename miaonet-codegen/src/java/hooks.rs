//! The interface of the hooks, and the class that the user writes for it.

use super::doc;
use super::package::{KEYWORDS, Package};
use super::source::{Source, code};
use crate::File;
use crate::plan::{Hook, Kind, Purpose, Side, Ty, TypeId};
use crate::print::curly::quoted;
use crate::print::{Code, Names, camel, upper_half};

const STUB_DOC: &str = "\
/**
 * The parts of the protocol that are Rust code. This file is yours: it is written once, and never replaced.
 *
 * <p>Give each method a body. To refuse bytes or a value, throw a new {@link WireException}. One instance
 * serves all threads. {@link WireHooks} always has the current signatures.
 */";

/// `filled` is the text of a hooks file that takes the stub's place.
pub fn files(package: &Package<'_>, filled: Option<&str>) -> [File; 2] {
    let text = match filled {
        Some(filled) => in_package(filled, &package.name),
        None => format!("package {};\n\n{}", package.name, stub(package)),
    };
    [interface(package), File { path: package.path("Hooks"), text, is_stub: true }]
}

/// `text`, with `package` in place of any that it declares.
fn in_package(text: &str, package: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let declared = text.lines().find_map(|line| {
        line.trim_start()
            .split_inclusive(';')
            .next()
            .filter(|it| it.starts_with("package ") && it.ends_with(';'))
    });
    match declared {
        Some(declared) => text.replacen(declared, &format!("package {package};"), 1),
        None => format!("package {package};\n\n{text}"),
    }
}

fn interface(package: &Package<'_>) -> File {
    let (source, mut code) = (Source::new(package), code());
    code.line("/** What {@link Hooks} must do. */");
    code.open("interface WireHooks {");
    code.line("WireHooks INSTANCE = new Hooks();");
    for (hook, name) in package.plan.hooks.iter().zip(&package.hooks) {
        code.gap();
        doc::comment(&mut code, &hook.doc, &[]);
        code.line(signature(&source, hook, name) + ";");
    }
    code.close("}");
    source.finish("WireHooks", code)
}

/// Its methods have no bodies, so it does not compile until the user writes them.
fn stub(package: &Package<'_>) -> String {
    let (source, mut code, plan) = (Source::new(package), code(), package.plan);
    code.line(STUB_DOC);
    code.open("public final class Hooks implements WireHooks {");
    code.line("Hooks() {}");
    plan.type_ids().for_each(|id| foreign_class(&source, &mut code, id));
    for (hook, name) in plan.hooks.iter().zip(&package.hooks) {
        code.gap();
        doc::comment(&mut code, &hook.doc, &[]);
        code.line(source.overrides());
        let head = format!("public {}", signature(&source, hook, name));
        if let Purpose::Encoding(encoding, side) = hook.purpose {
            code.open(head + " {");
            code.line(conversion(encoding, side, &param_names(hook)[0]));
            code.close("}");
        } else {
            code.line(head + ";");
        }
    }
    code.close("}");
    source.text(code)
}

fn foreign_class(source: &Source<'_>, code: &mut Code, id: TypeId) {
    let ty = &source.package.plan[id];
    let Kind::Foreign { rust_name, members, is_context } = &ty.kind else { return };
    let role = if *is_context {
        "It is the context: make one for each direction of a connection."
    } else {
        "Give it `equals` and `hashCode`, as a record has."
    };
    code.gap();
    doc::comment(code, &[format!("Stands for Rust's `{rust_name}`. {role}")], &[]);
    code.open(format!("public static final class {} {{", ty.name));
    for (member, name) in members.iter().zip(source.package.members.of(&Ty::Named(id))) {
        code.gap();
        doc::comment(code, &member.doc, &[]);
        code.line(format!("public {} {name}();", source.ty(&member.ty)));
    }
    code.close("}");
}

fn param_names(hook: &Hook) -> Vec<String> {
    let mut names = Names::new(KEYWORDS).reserving("in out");
    hook.params.iter().map(|(name, _)| names.claim(&camel(name))).collect()
}

fn signature(source: &Source<'_>, hook: &Hook, name: &str) -> String {
    let io = hook
        .io
        .map(|side| if side == Side::Read { "WireReader in" } else { "WireWriter out" }.to_owned());
    let params = hook.params.iter().zip(param_names(hook));
    let params = params.map(|((_, ty), name)| format!("{} {name}", source.ty(ty)));
    let returns = hook.returns.as_ref().map_or("void".into(), |ty| source.ty(ty));
    format!("{returns} {name}({})", io.into_iter().chain(params).collect::<Vec<_>>().join(", "))
}

/// The statement that converts `input` to or from the WHATWG's `encoding`.
fn conversion(encoding: &str, side: Side, input: &str) -> String {
    let verb = if side == Side::Read { "decode" } else { "encode" };
    // Java lacks some encodings of one byte, and leaves gaps in others.
    if let Some(high) = upper_half(encoding) {
        let rows = high.chunks(16).map(|row| quoted(&String::from_iter(row)));
        let table = rows.collect::<Vec<_>>().join("\n    + ");
        return format!("return WireText.{verb}ByTable({input},\n    {table});");
    }
    // The WHATWG's are often supersets of their namesakes.
    let charset = match (encoding, side) {
        ("Shift_JIS", _) => "windows-31j",
        ("EUC-KR", _) => "x-windows-949",
        ("Big5", Side::Read) => "Big5-HKSCS",
        ("GBK", Side::Read) => "GB18030",
        _ => encoding,
    };
    format!("return WireText.{verb}({input}, {});", quoted(charset))
}
