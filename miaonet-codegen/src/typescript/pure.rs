//! The plan's operations on values, as what JavaScript or the runtime has for them.

use super::INDENT;
use super::expr::integer;
use super::function::Printer;
use crate::plan::{Expr, Kind, Pure, Ty};
use crate::print::curly::{Curly, quoted};
use crate::print::{Code, Printed};
use miaonet_schema::layout::{Address, IntType};

/// Up to this many variants, comparing a string with each beats looking it up.
const MOST_COMPARED: usize = 16;

pub fn print(printer: &mut Printer, op: Pure, args: &[Expr], ty: &Ty) -> Printed {
    let (naming, undefined) = (printer.naming, Printed::atom("undefined"));
    let values: Vec<_> = args.iter().map(|arg| printer.expr(arg)).collect();
    let (first, of) =
        (values.first().unwrap_or(&undefined), args.first().map_or(ty, |arg| &arg.ty));
    let has_object_keys = naming.has_object_keys(of);
    match op {
        Pure::None => undefined,
        Pure::Some if ty.is_nested_option() => Printed::atom(format!("{{ some: {} }}", first.text)),
        Pure::Some => first.clone(),
        Pure::IsSome => first.infix("!==", &undefined),
        Pure::Unwrap => {
            let is_narrowed = printer.present.has(&first.text);
            let value = if is_narrowed { first.clone() } else { first.then("!") };
            if of.is_nested_option() { value.then(".some") } else { value }
        }
        Pure::Len => first.then(if let Ty::List(_) = of { ".length" } else { ".size" }),
        Pure::Item => {
            first.then(format!("[{}]{}", values[1].text, if ty.is_option() { "" } else { "!" }))
        }
        Pure::Lookup => {
            let found = first.then(format!(".get({})", values[1].text));
            if ty.is_nested_option() {
                first
                    .then(format!(".has({})", values[1].text))
                    .select(&Printed::atom(format!("{{ some: {} }}", found.text)), &undefined)
            } else {
                found
            }
        }
        Pure::Insert => {
            let add = if args.len() == 2 { "addItem" } else { "addEntry" };
            let is_added = printer.shared.call(add, &values.iter().collect::<Vec<_>>());
            if has_object_keys {
                printer.shared.call("isNewKey", &[first, &values[1]]).infix("&&", &is_added)
            } else {
                is_added
            }
        }
        Pure::HasRepeats if has_object_keys => printer.shared.call("hasRepeats", &[first]),
        Pure::HasRepeats => Printed::atom("false"),
        Pure::Builder => match ty {
            Ty::Builder { is_sized: false, .. } => Printed::atom("[]"),
            Ty::Builder { item, .. } if **item == Ty::BYTE => {
                Printed::call("new Uint8Array", &[first])
            }
            _ => Printed::call("new Array", &[first]),
        },
        Pure::Build if ty.is_bytes() && matches!(of, Ty::Builder { is_sized: false, .. }) => {
            Printed::call("Uint8Array.from", &[first])
        }
        Pure::Build => first.clone(),
        Pure::Same if matches!(of, Ty::Float(_)) => {
            Printed::call("Object.is", &[first, &values[1]])
        }
        Pure::Same if naming.is_primitive(of) => first.infix("===", &values[1]),
        Pure::Same => {
            let [a, b] = [first, &values[1]].map(|value| printer.shared.call("identity", &[value]));
            a.infix("===", &b)
        }
        Pure::IsInvalid => is_invalid(printer, first, of),
        Pure::FromId => {
            let key = if of.is_wide() { Printed::call("String", &[first]) } else { first.clone() };
            Printed::atom(format!("{}[{}]", naming.by_id[ty.declared().0], key.text))
        }
        Pure::IdOf => id_of(printer, first, of).then("!"),
        Pure::Utf8Len => printer.shared.call("utf8Length", &[first]),
        Pure::Utf16Len => first.then(".length"),
        Pure::HasZero => first.then(".includes(\"\\0\")"),
        Pure::FloatBits => {
            printer.shared.call(if ty.is_wide() { "bitsOf64" } else { "bitsOf32" }, &[first])
        }
        Pure::FloatOf => {
            printer.shared.call(if of.is_wide() { "floatOf64" } else { "floatOf32" }, &[first])
        }
        Pure::Round => printer.shared.call("roundEven", &[first]),
        Pure::AddressOf(Address::Ipv4) => first.then(".join(\".\")"),
        Pure::AddressOf(Address::Ipv6) => printer.shared.call("ipv6Text", &[first]),
        Pure::AddressOf(Address::SocketV4) => Printed::atom(format!(
            "{{ address: {}, port: {} }}",
            first.then(".join(\".\")").text,
            values[1].text
        )),
        Pure::AddressOf(_) => printer.shared.call("uuidText", &[first]),
        Pure::Octets(address) => octets(printer, first, address).then("!"),
        Pure::Port => first.then(".port"),
    }
}

/// It gives `undefined` for a string that is no variant.
fn id_of(printer: &mut Printer, value: &Printed, ty: &Ty) -> Printed {
    let naming = printer.naming;
    let Some(Kind::Enum { id, variants }) = naming.plan.kind(ty) else {
        unreachable!("only an enum has IDs")
    };
    let (enumeration, id) = (naming.ty(ty), Ty::Num(*id));
    let name = format!("$idOf{enumeration}");
    printer.shared.helpers.entry(name.clone()).or_insert_with(|| {
        let (mut code, number) = (Code::new(INDENT), naming.ty(&id));
        code.open(format!("function {name}(value: {enumeration}): {number} | undefined {{"));
        if variants.len() > MOST_COMPARED {
            code.line(format!("const id = {enumeration}.ids[value];"));
            code.line(format!("return typeof id === {} ? id : undefined;", quoted(&number)));
        } else {
            for variant in variants {
                let own = integer(&variant.id().expect("each has one ID").into(), &id).text;
                code.line(format!("if (value === {}) return {own};", quoted(variant.name)));
            }
            code.line("return undefined;");
        }
        code.close("}");
        code.finish()
    });
    Printed::call(&name, &[value])
}

/// It gives `undefined` for text that is no such address.
fn octets(printer: &mut Printer, value: &Printed, address: Address) -> Printed {
    match address {
        Address::Ipv4 => printer.shared.call("ipv4Octets", &[value]),
        Address::Ipv6 => printer.shared.call("ipv6Octets", &[value]),
        Address::SocketV4 => printer.shared.call("ipv4Octets", &[&value.then(".address")]),
        _ => printer.shared.call("uuidOctets", &[value]),
    }
}

fn is_invalid(printer: &mut Printer, value: &Printed, ty: &Ty) -> Printed {
    let naming = printer.naming;
    match (ty, naming.plan.kind(ty)) {
        (Ty::Int(int), _) | (_, Some(Kind::Flags { int, .. })) => is_outside(value, *int),
        (Ty::Address(address), _) => {
            let is_none =
                octets(printer, value, *address).infix("===", &Printed::atom("undefined"));
            if *address != Address::SocketV4 {
                return is_none;
            }
            is_none
                .infix("||", &is_outside(&value.then(".port"), IntType { bits: 16, signed: false }))
        }
        (_, Some(Kind::Enum { .. })) => {
            id_of(printer, value, ty).infix("===", &Printed::atom("undefined"))
        }
        _ => is_outside(value, IntType { bits: 32, signed: true }),
    }
}

/// Whether `value` is out of the type's range, or is not whole.
pub fn is_outside(value: &Printed, IntType { bits, signed }: IntType) -> Printed {
    let number = |value: u64| Printed::atom(value.to_string());
    let wrapped = match (bits, signed) {
        (33.., _) => Printed::call(
            if signed { "BigInt.asIntN" } else { "BigInt.asUintN" },
            &[&number(bits.into()), value],
        ),
        (32, _) => value.infix(if signed { "|" } else { ">>>" }, &number(0)),
        (_, true) => {
            value.infix("<<", &number((32 - bits).into())).infix(">>", &number((32 - bits).into()))
        }
        _ => value.infix("&", &Printed::atom(format!("{:#x}", (1u32 << bits) - 1))),
    };
    wrapped.infix("!==", value)
}
