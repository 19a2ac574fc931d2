//! Each type, and the object of the same name that has its constants and methods.

use super::expr::integer;
use super::naming::{Naming, key};
use super::{INDENT, doc};
use crate::plan::{Kind, Message, Ty, TypeId, Variant, flag_value};
use crate::print::curly::quoted;
use crate::print::{Code, Names, shouty};

/// What [`methods`] uses of the runtime.
pub const RUNTIME: [&str; 4] = ["wireDecode", "wireDecodePrefix", "wireEncode", "wireBytes"];

/// A variant whose members take more characters is spread over several lines.
const MOST_INLINE: usize = 80;

pub fn declare(code: &mut Code, naming: &Naming, id: TypeId) {
    let (def, name) = (&naming.plan[id], &naming.types[id.0]);
    if let Kind::Foreign { .. } = def.kind {
        return;
    }
    let is_renamed = *name != def.name;
    let export = if is_renamed { "" } else { "export " };
    code.gap();
    doc(code, &def.doc);
    match &def.kind {
        Kind::Flags { int, .. } => {
            code.line(format!("{export}type {name} = {};", naming.ty(&Ty::Int(*int))))
        }
        Kind::Union(variants) if variants.is_empty() => {
            code.line(format!("{export}type {name} = never;"))
        }
        Kind::Enum { .. } | Kind::Union(_) => {
            code.open(format!("{export}type {name} ="));
            alternatives(code, naming, id);
            code.close("");
        }
        Kind::Record(own) if own.is_empty() => {
            code.line(format!("{export}type {name} = Record<string, never>;"))
        }
        _ => {
            code.open(format!("{export}interface {name} {{"));
            code.line(members(naming, &Ty::Named(id)));
            code.close("}");
        }
    }

    let mut object = Code::new(INDENT);
    constants(&mut object, naming, id);
    def.message.iter().for_each(|message| methods(&mut object, naming, name, message));
    let object = object.finish();
    if !object.is_empty() {
        code.gap();
        code.open(format!("{export}const {name} = {{"));
        code.line(&object);
        code.close("} as const;");
    }
    if is_renamed {
        let only_type = if object.is_empty() { "type " } else { "" };
        code.line(format!("export {only_type}{{ {name} as {} }};", def.name));
    }
    if naming.plan.looked_up.contains(&id) {
        let entry = |variant: &Variant| {
            Some(format!("{}: {}", key(&variant.id()?.to_string()), quoted(variant.name)))
        };
        let entries: Vec<_> = def.variants().iter().filter_map(entry).collect();
        let head = format!("const {}: Record<string, {name}> = {{ ", naming.by_id[id.0]);
        code.gap();
        code.list(&head, &entries, " };");
    }
}

/// The variants of an enum or a union.
fn alternatives(code: &mut Code, naming: &Naming, id: TypeId) {
    let def = &naming.plan[id];
    for (index, variant) in def.variants().iter().enumerate() {
        let (tag, own) = (quoted(variant.name), members(naming, &Ty::Variant(id, index)));
        let end = if index + 1 == def.variants().len() { ";" } else { "" };
        let has_docs = variant.members.iter().any(|member| !member.doc.is_empty());
        doc(code, &variant.doc);
        if let Kind::Enum { .. } = def.kind {
            code.line(format!("| {tag}{end}"));
        } else if own.len() <= MOST_INLINE && !has_docs {
            let all = format!("kind: {tag}; {}", own.replace('\n', " "));
            code.line(format!("| {{ {} }}{end}", all.trim_end_matches([';', ' '])));
        } else {
            code.open("| {");
            code.open(format!("  kind: {tag};"));
            code.line(&own);
            code.close("");
            code.line(format!("}}{end}"));
            code.close("");
        }
    }
}

fn members(naming: &Naming, of: &Ty) -> String {
    let mut code = Code::new(INDENT);
    for (member, name) in naming.plan.members(of).iter().zip(naming.members.of(of)) {
        let optional = if member.ty.is_option() { "?" } else { "" };
        doc(&mut code, &member.doc);
        code.line(format!("{name}{optional}: {};", naming.ty(&member.ty)));
    }
    code.finish()
}

fn constants(code: &mut Code, naming: &Naming, id: TypeId) {
    let def = &naming.plan[id];
    if let Kind::Flags { int, flags } = &def.kind {
        let mut names = Names::default();
        for (name, bits) in flags {
            let value = flag_value(*int, *bits);
            code.line(format!(
                "{}: {},",
                names.claim(&shouty(name)),
                integer(&value, &Ty::Int(*int)).text
            ));
        }
    }
    let id_ty = Ty::Num(def.id_num());
    let entry = |variant: &Variant| {
        Some(format!("{}: {}", key(variant.name), integer(&variant.id()?.into(), &id_ty).text))
    };
    let entries: Vec<_> = def.variants().iter().filter_map(entry).collect();
    if !entries.is_empty() {
        code.line("/** The ID of each variant that has just one. */");
        code.list("ids: { ", &entries, " },");
    }
}

fn methods(code: &mut Code, naming: &Naming, name: &str, message: &Message) {
    let (param, arg) = match message.context {
        Some(context) => (format!(", context: {}", naming.ty(&Ty::Named(context))), ", context"),
        None => (String::new(), ""),
    };
    code.line(format!(
        "/** Decodes all of `bytes`, or throws a `WireError`. */\n\
         decode: (bytes: Uint8Array{param}): {name} => wireDecode({name}, bytes{arg}),\n\
         /** Decodes the start of `bytes`. It gives null if they end too soon, and throws if they are malformed. */\n\
         decodePrefix: (bytes: Uint8Array{param}): WirePrefix<{name}> | null => wireDecodePrefix({name}, bytes{arg}),\n\
         /** Adds `value` to `writer`, or throws a `WireError` and adds nothing. */\n\
         encode: (value: {name}, writer: Writer{param}): void => wireEncode({name}, value, writer{arg}),\n\
         /** Encodes `value` into a new array, or throws a `WireError`. */\n\
         toBytes: (value: {name}{param}): Uint8Array<ArrayBuffer> => wireBytes({name}, value{arg}),"
    ));
    let ends_by = match (message.is_streamable(), message.is_framed) {
        (false, _) => "nothing",
        (true, true) => "header",
        (true, false) => "content",
    };

    let codec = [
        format!("label: {}", quoted(message.label)),
        format!("isRegistry: {}", message.is_registry),
        format!("endsBy: {}", quoted(ends_by)),
        format!("read: {}", naming.functions[message.read.0]),
        format!("write: {}", naming.functions[message.writer().0]),
    ];
    code.list("codec: { ", &codec, " },");
}
