//! The stub of the hooks file.

use super::syntax::{KEYWORDS, comment, member_keys};
use crate::plan::*;
use crate::print::{Code, Names, snake};
use miaonet_schema::layout::Address;

const INTRODUCTION: &str = "\
-- What the protocol says in Rust code. This file is yours: it is never generated again. Keep it beside
-- the dissector, and take the dashes from the functions that you fill in.
--
-- To throw the wire error, which refuses the message, `return nil, \"why\"`. Without a hook that only
-- checks, the dissector goes on and says so. Without any other, it shows the message up to there.

-- It has `crc`, `internet_sum`, `utf8` and `wide`. Wireshark also runs this file by itself, without it.
local helpers = ...
if type(helpers) ~= \"table\" then
    return
end";

fn wanted(plan: &Plan) -> impl Iterator<Item = &Hook> {
    plan.hooks.iter().filter(|hook| super::encodings::replacing(hook).is_none())
}

pub fn are_needed(plan: &Plan) -> bool {
    let is_context = |ty: &TypeDef| matches!(ty.kind, Kind::Foreign { is_context: true, .. });
    wanted(plan).next().is_some() || plan.types.iter().any(is_context)
}

pub fn name(hook: &Hook) -> String {
    Names::new(KEYWORDS).claim(&snake(&hook.name))
}

/// The name of the hook that makes a context.
pub fn constructor(context: &TypeDef) -> String {
    format!("new_{}", snake(&context.name))
}

pub fn stub(plan: &Plan) -> String {
    let mut code = Code::new("    ");
    code.line(INTRODUCTION);
    code.gap();
    code.line("local hooks = {}");
    for id in plan.type_ids() {
        let context = &plan[id];
        let Kind::Foreign { rust_name, members, is_context: true } = &context.kind else {
            continue;
        };
        let mut doc =
            vec![format!("Makes the `{rust_name}` that a direction starts with, as a table.")];
        let keys = member_keys(&Ty::Named(id), members);
        for (key, member) in keys.iter().zip(members) {
            doc.push(format!("Expressions read its `{key}`: {}.", annotation(plan, &member.ty)));
        }
        let lines = [r#"@param way "to_server"|"to_client""#.into(), "@return table".into()];
        signature(&mut code, &doc, &lines, &constructor(context), &["way".into()]);
    }
    for hook in wanted(plan) {
        let mut names = Names::new(KEYWORDS);
        let input = hook.io.map(|_| ("input", String::from("Input")));
        let given = hook.params.iter().map(|(name, ty)| (name.as_str(), annotation(plan, ty)));
        let (mut params, mut lines) = (Vec::new(), Vec::new());
        for (param, ty) in input.into_iter().chain(given) {
            params.push(names.claim(&snake(param)));
            lines.push(format!("@param {} {ty}", params[params.len() - 1]));
        }
        lines.extend(hook.returns.iter().map(|ty| format!("@return {}", annotation(plan, ty))));
        signature(&mut code, &hook.doc, &lines, &name(hook), &params);
    }
    code.gap();
    code.line("return hooks");
    code.finish()
}

fn signature(
    code: &mut Code,
    doc: &[String],
    annotations: &[String],
    name: &str,
    params: &[String],
) {
    code.gap();
    comment(code, doc);
    annotations.iter().for_each(|line| code.line(format!("---{line}")));
    code.line(format!("-- function hooks.{name}({})\n-- end", params.join(", ")));
}

/// A type, as Lua's language server writes it.
fn annotation(plan: &Plan, ty: &Ty) -> String {
    let of = |ty| annotation(plan, ty);
    match ty {
        Ty::Bool => "boolean".into(),
        Ty::Float(_) => "number".into(),
        Ty::Address(Address::SocketV4) => "{ address: string, port: integer }".into(),
        Ty::Text | Ty::Address(_) => "string".into(),
        _ if ty.is_bytes() => "string".into(),
        Ty::List(item) | Ty::Set(item) | Ty::Builder { item, .. } => format!("{}[]", of(item)),
        Ty::Map(key, value) => format!("[{}, {}][]", of(key), of(value)),
        Ty::Tuple(members) => {
            format!("[{}]", members.iter().map(of).collect::<Vec<_>>().join(", "))
        }
        Ty::Option(inner) if inner.is_option() => format!("[{}]?", of(inner)),
        Ty::Option(inner) => format!("{}?", of(inner)),
        Ty::Named(id) | Ty::Variant(id, _) => plan[*id].name.clone(),
        _ if ty.is_wide() => "Wide".into(),
        _ => "integer".into(),
    }
}
