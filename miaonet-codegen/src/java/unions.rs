//! Enums with data, as sealed interfaces.

use super::package::Package;
use super::records::Record;
use super::source::{Source, code};
use super::{codec, doc};
use crate::File;
use crate::plan::{Ty, TypeId, Variant};
use crate::print::Code;
use miaonet_schema::layout::Direction;

/// Up to this many variants, testing for each in turn is faster than asking the value which it is.
const MAX_TESTED: usize = 16;

/// Whether a union of this many variants has `variantIndex()`.
pub fn is_indexed(variants: usize) -> bool {
    variants > MAX_TESTED
}

pub fn file(package: &Package<'_>, id: TypeId) -> File {
    let (ty, names) = (&package.plan[id], package.variants(id));
    let (source, mut code, variants) = (Source::nesting(package, names), code(), ty.variants());
    let id_ty = Ty::Num(ty.id_num());
    let (id_name, all_have_ids) = (source.ty(&id_ty), ty.ids().count() == variants.len());

    doc::comment(&mut code, &ty.doc, &[]);
    let sealed = if variants.is_empty() { "" } else { "sealed " };
    code.open(format!("public {sealed}interface {} {{", ty.name));
    codec::methods(&source, &mut code, id);
    if all_have_ids {
        code.gap();
        code.line("/** {@return the {@code ID} of this variant} */");
        code.line(format!("{id_name} variantId();"));
    }
    if is_indexed(variants.len()) {
        code.gap();
        code.line(
            "/** {@return how many variants are declared before this one} */\nint variantIndex();",
        );
    }
    for (index, (variant, name)) in variants.iter().zip(names).enumerate() {
        code.gap();
        let doc = described(variant);
        let record = Record { ty: Ty::Variant(id, index), name, doc: &doc, union: Some(&ty.name) };
        record.print(&source, &mut code, |code| {
            if let Some(value) = variant.id() {
                let value = source.int(&value.into(), &id_ty).text;
                code.line(format!("public static final {id_name} ID = {value};"));
            }
            if all_have_ids {
                getter(&source, code, &format!("{id_name} variantId"), "ID");
            }
            if is_indexed(variants.len()) {
                getter(&source, code, "int variantIndex", &index.to_string());
            }
        });
    }
    code.close("}");
    source.finish(&ty.name, code)
}

fn getter(source: &Source<'_>, code: &mut Code, head: &str, value: &str) {
    code.gap();
    code.line(format!("{}\npublic {head}() {{ return {value}; }}", source.overrides()));
}

/// Its doc comment, and which way it travels.
fn described(variant: &Variant) -> Vec<String> {
    let receiver = match variant.direction {
        Direction::ToServer => "the server",
        Direction::ToClient => "a client",
        Direction::Both => return variant.doc.clone(),
    };
    [&variant.doc[..], &[String::new(), format!("It is sent only to {receiver}.")]].concat()
}
