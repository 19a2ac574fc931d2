//! Each type, and the object of the same name that has its constants and methods.

use super::doc;
use super::expr::integer;
use super::naming::{Naming, key};
use crate::plan::{Kind, Message, Num, Ty, TypeId, Variant};
use crate::print::{Code, Names, quoted, shouty};

pub fn declare(code: &mut Code, naming: &Naming, id: TypeId) {
    let (def, name) = (&naming.plan[id], &naming.types[id.0]);
    if let Kind::Foreign { .. } = def.kind {
        return;
    }
    let export = if *name == def.name { "export " } else { "" };
    code.gap();
    doc(code, &def.doc);
    match &def.kind {
        Kind::Flags { int, .. } => {
            code.line(format!("{export}type {name} = {};", naming.ty(&Ty::Int(*int))))
        }
        Kind::Union(variants) if variants.is_empty() => {
            code.line(format!("{export}type {name} = never;"))
        }
        Kind::Enum { variants, .. } | Kind::Union(variants) => {
            code.open(format!("{export}type {name} ="));
            for (index, variant) in variants.iter().enumerate() {
                let (tag, end) =
                    (quoted(variant.name), if index + 1 == variants.len() { ";" } else { "" });
                doc(code, &variant.doc);
                match (&def.kind, &variant.members[..]) {
                    (Kind::Enum { .. }, _) => code.line(format!("| {tag}{end}")),
                    (_, []) => code.line(format!("| {{ kind: {tag} }}{end}")),
                    _ => {
                        code.open(format!("| {{\n  kind: {tag};"));
                        members(code, naming, &Ty::Variant(id, index));
                        code.close(format!("}}{end}"));
                    }
                }
            }
            code.close("");
        }
        Kind::Record(own) if own.is_empty() => {
            code.line(format!("{export}type {name} = Record<string, never>;"))
        }
        _ => {
            code.open(format!("{export}interface {name} {{"));
            members(code, naming, &Ty::Named(id));
            code.close("}");
        }
    }
    code.gap();
    code.open(format!("{export}const {name} = {{"));
    constants(code, naming, id);
    def.message.iter().for_each(|message| methods(code, naming, name, message));
    code.close("} as const;");
    if export.is_empty() {
        code.line(format!("export {{ {name} as {} }};", def.name));
    }
    if let (Kind::Enum { variants, .. }, true) = (&def.kind, naming.plan.looked_up.contains(&id)) {
        let entry = |variant: &Variant| {
            Some(format!("{}: {}", quoted(&variant.id()?.to_string()), quoted(variant.name)))
        };
        code.gap();
        code.list(
            &format!("const {}: Record<string, {name}> = {{ ", naming.by_id[id.0]),
            &variants.iter().filter_map(entry).collect::<Vec<_>>(),
            " };",
        );
    }
}

fn members(code: &mut Code, naming: &Naming, of: &Ty) {
    for (member, name) in naming.plan.members(of).iter().zip(naming.members(of)) {
        doc(code, &member.doc);
        code.line(format!(
            "{name}{}: {};",
            if matches!(member.ty, Ty::Option(_)) { "?" } else { "" },
            naming.ty(&member.ty)
        ));
    }
}

fn constants(code: &mut Code, naming: &Naming, id: TypeId) {
    let def = &naming.plan[id];
    if let Kind::Flags { int, flags } = &def.kind {
        let mut names = Names::default();
        for (name, bits) in flags {
            let unused = 128 - int.bits;
            let value = if int.signed {
                ((bits << unused) as i128 >> unused).into()
            } else {
                (*bits).into()
            };
            code.line(format!(
                "{}: {},",
                names.claim(&shouty(name)),
                integer(&value, &Ty::Int(*int)).text
            ));
        }
    }
    let ids: Vec<_> =
        def.variants().iter().filter_map(|variant| Some((variant.name, variant.id()?))).collect();
    let (least, most) = (ids.iter().map(|id| id.1).min(), ids.iter().map(|id| id.1).max());
    if let Some(num) =
        least.zip(most).map(|(least, most)| Num::holding(&least.into(), &most.into()))
    {
        let entries: Vec<_> = ids
            .iter()
            .map(|(name, id)| {
                format!("{}: {}", key(name), integer(&(*id).into(), &Ty::Num(num)).text)
            })
            .collect();
        code.line("/** The ID of each variant that has just one. */");
        code.list("ids: { ", &entries, " },");
    }
}

fn methods(code: &mut Code, naming: &Naming, name: &str, message: &Message) {
    let (read, write) = (
        &naming.functions[message.read.0],
        &naming.functions[message.write.expect("only a dissector writes nothing").0],
    );
    let context = message
        .context
        .map(|context| format!(", context: {}", naming.ty(&Ty::Named(context))))
        .unwrap_or_default();
    let rest = format!(
        "{}, {}, {}",
        quoted(message.label),
        message.is_registry,
        if context.is_empty() { "undefined" } else { "context" }
    );
    code.line(format!(
        "isFramed: {},\n\
         /** Decodes all of `bytes`, or throws a `WireError`. */\n\
         decode: (bytes: Uint8Array{context}): {name} => wireDecode(bytes, {read}, {rest}),\n\
         /** Decodes the start of `bytes`. It gives null if they end too soon, and throws if they are malformed. */\n\
         decodePrefix: (bytes: Uint8Array{context}): WirePrefix<{name}> | null => wireDecodePrefix(bytes, {read}, {rest}),\n\
         /** Adds `value` to `writer`, or throws a `WireError` and adds nothing. */\n\
         encode: (value: {name}, writer: Writer{context}): void => wireEncode(value, writer, {write}, {rest}),\n\
         toBytes: (value: {name}{context}): Uint8Array<ArrayBuffer> => wireBytes(value, {write}, {rest}),\n\
         read: {read},\n\
         write: {write},",
        message.is_framed
    ));
}
