//! Hooks are partial methods: generated code declares them, and does not compile until each has a body.

use super::naming::{Naming, parameters};
use super::{doc, in_namespace};
use crate::plan::{Hook, Kind, Purpose, Side, Ty, TypeId};
use crate::print::curly::quoted;
use crate::print::{Code, Names, upper_half};

const STUB_START: &str = "\
// The parts of the protocol that are Rust code, to be written again in C#. This file is yours: it is never replaced.
// A hook fails with `throw new WireException(\"why\")`.
#nullable enable

";

/// The multi-byte encodings, by their WHATWG names. The others get their exact tables.
const CODE_PAGES: [(&str, u32); 7] = [
    ("Big5", 950),
    ("EUC-JP", 51932),
    ("EUC-KR", 949),
    ("GBK", 936),
    ("ISO-2022-JP", 50220),
    ("Shift_JIS", 932),
    ("gb18030", 54936),
];

pub fn declare(code: &mut Code, naming: &Naming<'_>) {
    each_hook(code, naming, |code, _, signature, _| code.line(format!("{signature};")));
}

pub fn stub(naming: &Naming<'_>) -> String {
    let body = in_namespace(naming, |code| {
        naming.plan.type_ids().for_each(|id| foreign(code, naming, id));
        each_hook(code, naming, |code, hook, signature, names| {
            code.open(format!("{signature}\n{{"));
            code.line(ready_body(hook, names).unwrap_or_else(|| "#error Write this hook.".into()));
            code.close("}");
        });
    });
    format!("{STUB_START}{body}")
}

/// A file that is filled in already, in the namespace of the rest.
pub fn moved(source: &str, naming: &Naming<'_>) -> String {
    let move_line = |line: &str| match line.split_once("namespace ") {
        Some((start @ ("" | "\u{feff}"), rest)) => {
            let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "._ ".contains(c));
            format!("{start}namespace {}{after}", naming.namespace)
        }
        _ => line.into(),
    };
    source.split_inclusive('\n').map(move_line).collect()
}

/// Prints the class, with `finish` for each hook, its signature and the names of its parameters.
fn each_hook(
    code: &mut Code,
    naming: &Naming<'_>,
    finish: impl Fn(&mut Code, &Hook, &str, &[String]),
) {
    if naming.hooks.is_empty() {
        return;
    }
    let scope = naming.outside();
    code.gap();
    code.open("internal static partial class Hooks\n{");
    for (hook, name) in naming.plan.hooks.iter().zip(&naming.hooks) {
        let (io, taken) = match hook.io {
            Some(Side::Read) => (Some("ref WireReader r".into()), "r"),
            Some(Side::Write) => (Some("ref WireWriter w".into()), "w"),
            None => (None, ""),
        };
        let names = parameters(hook.params.iter().map(|it| it.0.as_str()), Names::new(taken));
        let typed =
            hook.params.iter().zip(&names).map(|(it, name)| format!("{} {name}", scope.ty(&it.1)));
        let typed = io.into_iter().chain(typed).collect::<Vec<_>>().join(", ");
        let returns = hook.returns.as_ref().map_or("void".into(), |ty| scope.ty(ty));
        code.gap();
        doc::summary(code, &hook.doc);
        finish(code, hook, &format!("internal static partial {returns} {name}({typed})"), &names);
    }
    code.close("}");
}

/// The body of a hook that needs nothing from the user.
fn ready_body(hook: &Hook, names: &[String]) -> Option<String> {
    let Purpose::Encoding(name, side) = hook.purpose else { return None };
    let table = match CODE_PAGES.into_iter().find(|page| page.0 == name) {
        Some((_, page)) => page.to_string(),
        None => quoted(&String::from_iter(upper_half(name)?)),
    };
    let method = if side == Side::Read { "Decode" } else { "Encode" };
    Some(format!("return Wire.{method}({}, {table});", names.first()?))
}

fn foreign(code: &mut Code, naming: &Naming<'_>, id: TypeId) {
    let ty = &naming.plan[id];
    let Kind::Foreign { rust_name, members, is_context } = &ty.kind else { return };
    let advice = match is_context {
        true => "Make one for each direction of a connection.",
        false => "Override Equals and GetHashCode, since the types that hold it compare by value.",
    };
    code.gap();
    doc::summary(code, &[format!("What Rust calls `{rust_name}`. {advice}")]);
    code.open(format!("public sealed class {}\n{{", ty.name));
    code.line("#error Give this class its state, and the values that it starts with.");
    for (member, name) in members.iter().zip(naming.members.of(&Ty::Named(id))) {
        code.gap();
        doc::summary(code, &member.doc);
        code.line(format!("public {} {name} {{ get; set; }}", naming.outside().ty(&member.ty)));
    }
    code.close("}");
}
