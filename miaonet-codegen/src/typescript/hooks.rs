//! The hooks file.

use super::naming::Naming;
use super::{INDENT, doc};
use crate::plan::{Hook, Kind, Plan, Purpose, Side, Ty, TypeId};
use crate::print::curly::quoted;
use crate::print::{Code, camel};

/// No such name is declared, so the file does not compile while one is left.
const UNFILLED: &str = "fillThisIn();";

const IMPORT: &str = "import * as wire from ";

/// What the module must export of its runtime, for the hooks that come filled in.
pub fn helpers(plan: &Plan) -> Vec<&'static str> {
    let helper = |hook: &Hook| match hook.purpose {
        Purpose::Flate(_, Side::Read) => Some("inflate"),
        Purpose::Encoding(_, Side::Read) => Some("decodeText"),
        Purpose::Encoding(_, Side::Write) => Some("encodeText"),
        _ => None,
    };
    plan.hooks.iter().filter_map(helper).collect()
}

/// A file that is `filled` in already, made to import the module `stem`.
pub fn moved(filled: &str, stem: &str) -> String {
    match filled.lines().find(|line| line.starts_with(IMPORT)) {
        Some(old) => filled.replacen(old, &import(stem), 1),
        None => filled.into(),
    }
}

fn import(stem: &str) -> String {
    format!("{IMPORT}\"./{stem}.js\";")
}

pub fn stub(naming: &Naming, stem: &str) -> String {
    let (plan, mut code) = (naming.plan, Code::new(INDENT));
    let ty = |ty: &Ty| {
        naming.ty_with(ty, &|id| {
            if let Kind::Foreign { .. } = plan[id].kind {
                naming.types[id.0].clone()
            } else {
                format!("wire.{}", plan[id].name)
            }
        })
    };
    for (id, def) in plan.types.iter().enumerate() {
        let Kind::Foreign { members, .. } = &def.kind else {
            continue;
        };
        code.gap();
        doc(&mut code, &def.doc);
        code.open(format!("export class {} {{", naming.types[id]));
        let names = naming.members.of(&Ty::Named(TypeId(id)));
        members.iter().zip(names).for_each(|(member, name)| {
            code.line(format!("{name}: {} = {UNFILLED}", ty(&member.ty)))
        });
        code.close("}");
    }
    for (hook, name) in plan.hooks.iter().zip(&naming.hooks) {
        let mut names = Naming::parameters();
        let io = hook.io.map(|side| {
            if side == Side::Read { "r: wire.Reader" } else { "w: wire.Writer" }.to_owned()
        });
        let params = hook
            .params
            .iter()
            .map(|(name, own)| format!("{}: {}", names.claim(&camel(name)), ty(own)));
        let params: Vec<_> = io.into_iter().chain(params).collect();
        code.gap();
        doc(&mut code, &hook.doc);
        code.open(format!(
            "export function {name}({}): {} {{",
            params.join(", "),
            hook.returns.as_ref().map_or("void".into(), ty)
        ));
        code.line(body(hook));
        code.close("}");
    }
    let (declarations, mut file) = (code.finish(), Code::new(INDENT));
    file.line(
        "// What is Rust code in the declaration. This file is yours: it is written once, and never replaced.\n\
         // To refuse a value or some bytes, throw `new wire.WireError(reason)`.",
    );
    file.gap();
    if plan.hooks.iter().any(|hook| matches!(hook.purpose, Purpose::Flate(_, Side::Write))) {
        file.line("import * as fflate from \"fflate\";");
    }
    if !plan.hooks.is_empty() {
        file.line(import(stem));
    }
    file.gap();
    file.line(declarations);
    file.finish()
}

fn body(hook: &Hook) -> String {
    match hook.purpose {
        Purpose::Flate(format, Side::Read) => {
            format!("return wire.inflate(\"{format:?}\", stored, limit);")
        }
        Purpose::Flate(format, Side::Write) => {
            format!("return fflate.{}Sync(plain);", format!("{format:?}").to_lowercase())
        }
        Purpose::Encoding(encoding, Side::Read) => {
            format!("return wire.decodeText({}, bytes);", quoted(encoding))
        }
        // `encodeText` cannot do these: one has sequences of four bytes, and the other shift states.
        Purpose::Encoding(encoding, Side::Write)
            if !matches!(encoding, "gb18030" | "ISO-2022-JP") =>
        {
            format!("return wire.encodeText({}, text);", quoted(encoding))
        }
        _ => UNFILLED.into(),
    }
}
